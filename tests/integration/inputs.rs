//! Code without a project, and bad input.

use serde_json::Value;

use crate::project::{Project, vault};
use crate::tools::{Outcome, evmgate, repository};

fn artifact() -> Value {
    serde_json::from_str(&std::fs::read_to_string(repository("examples/vault/out/Vault.sol/Vault.json")).unwrap())
        .unwrap()
}

pub fn example_code(kind: &str) -> String {
    artifact()[kind]["object"].as_str().unwrap().to_owned()
}

#[test]
fn the_bundled_example_needs_no_tools() {
    let outcome = Outcome::of(evmgate(&repository("")).arg("examples/vault").env("PATH", ""), "").exits(1);
    insta::assert_snapshot!(outcome.stdout);
    assert!(std::fs::read_to_string(repository("README.md")).unwrap().contains(outcome.stdout.trim_end()));
}

#[test]
fn hex_is_read_as_people_save_it() {
    let (folder, runtime) = (Project::empty(), example_code("deployedBytecode"));
    let wrapped = runtime.as_bytes()[2..]
        .chunks(64)
        .map(|line| std::str::from_utf8(line).unwrap())
        .collect::<Vec<_>>()
        .join("\r\n");
    let forms = [
        ("plain.hex", runtime.clone()),
        ("upper.HEX", runtime.to_uppercase()),
        ("wrapped.bin-runtime", format!("\u{feff}{wrapped}\r\n")),
        ("creation.bin", example_code("bytecode")),
    ];
    for (name, text) in &forms {
        let report = folder.write(name, text).check(&[name]).exits(1).json();
        assert_eq!(report["findings"][0]["entry_points"][0]["function"], "3ccfd60b", "{name}");
        assert_eq!(report["findings"][0]["location"]["path"], *name);
    }
    folder.write("Interface.bin", "").write("package.json", "{}");
    assert_eq!(folder.check(&["."]).exits(1).places().len(), forms.len());
    assert_eq!(
        Outcome::of(evmgate(&folder.root).args(["-", "--format", "json"]), &runtime).exits(1).places(),
        ["-:1:1"]
    );
}

#[test]
fn a_lone_artifact_keeps_its_names() {
    let report = Project::empty().write("copy.json", artifact().to_string()).check(&["copy.json"]).exits(1).json();
    assert_eq!(
        report["findings"][0]["entry_points"][0],
        serde_json::json!({"contract": "Vault", "function": "withdraw()"})
    );
}

#[test]
fn what_cannot_be_checked_is_exit_2_and_named() {
    let folder = Project::empty();
    folder.run(&[]).exits(2).says("no Foundry or Hardhat project");
    folder.write("good.hex", example_code("deployedBytecode"));
    let cases = [
        ("odd.hex", "0x608".to_owned(), "not hex bytecode"),
        ("words.hex", "hello!".to_owned(), "not hex bytecode"),
        ("empty.hex", "0x".to_owned(), "holds no bytecode"),
        ("delegated.hex", format!("ef0100{}", "11".repeat(20)), "delegated account"),
        ("cut.json", artifact().to_string()[..500].to_owned(), "cut off"),
        ("other.json", "{}".to_owned(), "holds no bytecode"),
        ("Lone.sol", vault("Lone", true), "in no Foundry or Hardhat project"),
    ];
    for (name, text, cause) in cases {
        let outcome = folder
            .write(name, text)
            .check(&[name, "good.hex", "--fail-on", "never"])
            .exits(2)
            .says(&format!("{name}: "))
            .says(cause);
        assert_eq!((outcome.places().len(), &outcome.json()["problems"][0]["path"]), (1, &Value::from(name)));
    }
    folder.run(&["absent.hex"]).exits(2).says("absent.hex: cannot read it");
    folder.run(&["good.hex", "--rule", "reentrance"]).exits(2).says("no rule `reentrance`");
    folder.run(&["good.hex", "--detector", "grahp"]).exits(2).says("no detector `grahp`");
    folder.run(&["good.hex", "--rule", "infinite-loop"]).exits(0);
}

#[test]
fn a_jump_that_cannot_be_followed_fails_whichever_rule_is_chosen() {
    let jump_to_calldata = "5f35565b00";
    let outcome =
        Outcome::of(evmgate(&repository("")).args(["-", "--format", "json", "--rule", "reentrancy"]), jump_to_calldata);
    assert_eq!(outcome.exits(1).json()["findings"][0]["rule"], "analysis-incomplete");
}

#[test]
fn findings_keep_their_files_in_a_folder_of_thousands() {
    let folder = Project::empty();
    (0..4200).for_each(|number| _ = folder.write(&format!("{number:04}.hex"), "5f5ffd"));
    folder.write("0007.hex", example_code("deployedBytecode")).write("4150.hex", example_code("deployedBytecode"));
    let outcome = folder.write("4199.hex", "").check(&["--rule", "reentrancy"]);
    assert_eq!(outcome.exits(1).places(), ["0007.hex:1:1", "4150.hex:1:1"]);
}

/// Each of `depth` functions calls the next one twice, and the last runs `leaf`.
fn doubling(depth: usize, leaf: &str) -> String {
    let level = |at: usize| format!("5b61{0:04x}61{2:04x}565b61{1:04x}61{2:04x}565b56", at + 8, at + 16, at + 18);
    format!("610007610009565b00{}5b{leaf}56", (0..depth).map(|index| level(9 + 18 * index)).collect::<String>())
}

#[test]
fn code_that_is_built_to_be_slow_is_never_reported_clean() {
    // Reads a slot of the caller's choice, calls the caller, and writes the slot back.
    let leaf = "5a35545f5f5f5f5f335af1505a3555";
    for depth in [13, 30] {
        let outcome = Outcome::of(evmgate(&repository("")).args(["-", "--format", "json"]), &doubling(depth, leaf));
        outcome.exits(1).prints("analysis-incomplete");
    }
}
