//! What `similar` takes and shows.

use serde_json::Value;

use super::{folder_of, matched, runtime};
use crate::hardhat::hardhat;
use crate::project::Project;
use crate::tools::{Mode, Outcome, evmgate, fixture, tool};

const SNIPPET: &str = "mapping(address => uint) held;
    function pay(address to, uint amount) internal returns (bool) { held[msg.sender] -= amount; held[to] += amount; return true; }";

fn indexed() -> Project {
    let folder = folder_of(&[("Bank", Mode::Plain), ("Clock", Mode::Plain)]);
    folder.run(&["index", "add", "."]).exits(0);
    folder
}

fn similar(folder: &Project, args: &[&str]) -> Value {
    folder.run(&[&["similar", "--format", "json"], args].concat()).exits(0).json()
}

#[test]
fn a_renamed_function_built_another_way_finds_its_twin_and_its_name() {
    let folder = indexed();
    folder.write("copy.hex", runtime("Copy", Mode::ViaIr));
    let answers = similar(&folder, &["copy.hex", "--top", "3"]);
    let answers = answers.as_array().unwrap();
    assert_eq!(answers.len(), 7);
    for answer in answers {
        let scores: Vec<f64> =
            answer["matches"].as_array().unwrap().iter().filter_map(|it| it["score"].as_f64()).collect();
        assert!(scores.len() == 3 && scores.is_sorted_by(|a, b| a >= b), "{answer}");
        assert_eq!((&answer["query"]["source"], &answer["query"]["name"]), (&"copy.hex".into(), &Value::Null));
    }
    for (copy, twin) in
        [("send(address,uint256)", "transfer(address,uint256)"), ("settle(uint256[])", "repay(uint256[])")]
    {
        let selector = alloy_primitives::hex::encode(&alloy_primitives::keccak256(copy)[..4]);
        let answers = similar(&folder, &[&format!("copy.hex:{selector}")]);
        assert_eq!(matched(&answers, "name")[0], twin);
        assert_eq!(matched(&answers, "source")[0], "Bank.json");
    }
    assert_eq!(matched(&similar(&folder, &["copy.hex", "--contracts"]), "name"), ["Bank", "Clock"]);
    folder.write("bank.hex", runtime("Bank", Mode::ViaIr));
    assert_eq!(similar(&folder, &["bank.hex:a9059cbb"])[0]["query"]["suggested_name"], "transfer(address,uint256)");
    folder.run(&["similar", "copy.hex:deadbeef"]).exits(2).says("names no contract or public function");
}

#[test]
fn a_selector_is_no_part_of_an_embedding() {
    let folder = indexed();
    folder.write("other.hex", runtime("Bank", Mode::Plain).replace("a9059cbb", "a9059cbc"));
    let answers = similar(&folder, &["other.hex:a9059cbc"]);
    assert_eq!((&matched(&answers, "selector")[0][..], &answers[0]["matches"][0]["score"]), ("a9059cbb", &1.0.into()));
}

#[test]
fn the_model_names_a_function_that_the_index_cannot() {
    let folder = folder_of(&[("Clock", Mode::Plain)]);
    folder.run(&["index", "add", "Clock.json"]).exits(0);
    folder.write("bank.hex", runtime("Bank", Mode::Optimized));
    assert_eq!(similar(&folder, &["bank.hex:a9059cbb"])[0]["query"]["suggested_name"], "transfer");
}

#[test]
fn a_diff_shows_the_missing_check_alone() {
    let folder = indexed();
    folder.write("old.hex", runtime("Old", Mode::Plain));
    let diff = &matched(&similar(&folder, &["old.hex:e5b64f56", "--diff", "--top", "1"]), "diff")[0];
    let changed: Vec<&str> = diff.lines().filter(|line| !line.starts_with(' ')).collect();
    assert!(matches!(changed[..], [read, guard] if read.starts_with("+ v") && guard.contains("msg.sender")), "{diff}");
}

#[test]
fn both_runtimes_give_the_same_answers() {
    let folder = indexed();
    folder.write("copy.hex", runtime("Copy", Mode::Optimized));
    let mut command = evmgate(&folder.root);
    command.env("ORT_DYLIB_PATH", tool("onnxruntime/library")).args(["similar", "copy.hex", "--format", "json"]);
    let [own, other] = [similar(&folder, &["copy.hex"]), Outcome::of(&mut command, "").exits(0).json()];
    for (own, other) in own.as_array().unwrap().iter().zip(other.as_array().unwrap()) {
        let score = |answer: &Value| answer["matches"][0]["score"].as_f64().unwrap();
        assert!(own["query"] == other["query"] && (score(own) - score(other)).abs() < 0.002, "{own} {other}");
    }
}

#[test]
fn the_projects_compiler_builds_a_snippet_or_a_file_and_leaves_nothing() {
    let projects = [(Project::foundry(Mode::Optimized, ""), "src"), (hardhat(2, Mode::Optimized, ""), "contracts")];
    for (project, sources) in projects {
        project.write(&format!("{sources}/Bank.sol"), fixture("clones/Bank.sol")).run(&["index", "add"]).exits(0);
        assert_eq!(matched(&similar(&project, &[SNIPPET]), "name")[0], "transfer(address,uint256)");
        project.write("notes/Mine.sol", format!("import '../{sources}/Bank.sol';\ncontract Mine is Bank {{}}"));
        let answers = similar(&project, &["notes/Mine.sol:repay"]);
        assert_eq!(answers[0]["query"]["source"], "notes/Mine.sol");
        assert_eq!(matched(&answers, "source")[0], format!("{sources}/Bank.sol"));
        project.run(&["similar", "function f() public { g(); }"]).exits(2).says("Undeclared identifier");
        let mut paths = walkdir::WalkDir::new(&project.root).into_iter().flatten();
        assert!(!paths.any(|entry| entry.file_name().to_string_lossy().starts_with("evmgate-query")));
    }
}
