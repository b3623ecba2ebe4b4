//! The report formats.

use std::process::Command;

use serde_json::Value;

use crate::inputs::example_code;
use crate::project::{Project, vault};
use crate::tools::{Mode, Outcome, repository, run};

/// The SARIF 2.1.0 schema that `serde-sarif` ships.
fn sarif_schema() -> Value {
    let mut cargo = Command::new(env!("CARGO"));
    let metadata =
        Outcome::of(cargo.current_dir(repository("")).args(["metadata", "--format-version", "1"]), "").json();
    let package =
        metadata["packages"].as_array().unwrap().iter().find(|package| package["name"] == "serde-sarif").unwrap();
    let schema = std::path::Path::new(package["manifest_path"].as_str().unwrap()).with_file_name("src/schema.json");
    serde_json::from_slice(&std::fs::read(schema).unwrap()).unwrap()
}

#[test]
fn sarif_is_valid_meets_githubs_requirements_and_is_repeatable() {
    let project = Project::foundry(Mode::Plain, "");
    project
        .write("src/my vault.sol", vault("Vault", true))
        .write("code.hex", example_code("deployedBytecode"))
        .write("bad.hex", "xyz");
    let args = [".", "code.hex", "bad.hex", "--format", "sarif"];
    let outcome = project.run(&args).exits(2);
    let sarif = outcome.json();
    jsonschema::options().should_validate_formats(false).build(&sarif_schema()).unwrap().validate(&sarif).unwrap();

    let run = &sarif["runs"][0];
    assert_eq!(run["invocations"][0]["executionSuccessful"], false);
    assert!(run["invocations"][0]["toolExecutionNotifications"][0].to_string().contains("bad.hex"));
    for rule in run["tool"]["driver"]["rules"].as_array().unwrap() {
        let length = |key: &str| rule[key]["text"].as_str().unwrap().len();
        assert!(
            length("shortDescription") > 0 && length("help") > 0 && (1..=1000).contains(&length("fullDescription"))
        );
        rule["properties"]["security-severity"].as_str().unwrap().parse::<f32>().unwrap();
    }
    let expected = [("code.hex", "3ccfd60b", [1, 1, 1, 2]), ("src/my%20vault.sol", "Vault.withdraw()", [9, 23, 9, 57])];
    assert_eq!(run["results"].as_array().unwrap().len(), expected.len());
    for (result, (uri, name, region)) in run["results"].as_array().unwrap().iter().zip(expected) {
        let (location, physical) = (&result["locations"][0], &result["locations"][0]["physicalLocation"]);
        assert_eq!((&result["ruleId"], &result["level"]), (&Value::from("reentrancy"), &Value::from("error")));
        assert_eq!(run["tool"]["driver"]["rules"][result["ruleIndex"].as_u64().unwrap() as usize]["id"], "reentrancy");
        assert_eq!(physical["artifactLocation"]["uri"], uri);
        assert_eq!(
            ["startLine", "startColumn", "endLine", "endColumn"].map(|key| physical["region"][key].as_u64().unwrap()),
            region
        );
        assert_eq!(location["logicalLocations"][0]["fullyQualifiedName"], name);
        assert_eq!(result["codeFlows"][0]["threadFlows"][0]["locations"].as_array().unwrap().len(), 3);
        assert!(
            result["message"]["text"].as_str().unwrap().contains("](3)") && result["relatedLocations"][2]["id"] == 3
        );
        assert!(result["properties"]["scores"]["graph"].as_f64().unwrap() > 0.5);
    }

    project.write("out.sarif", "an earlier report");
    project.run(&[&args[..], &["--output", "out.sarif", "--jobs", "1"]].concat()).exits(2).prints("error[reentrancy]");
    assert_eq!(project.read("out.sarif"), outcome.stdout);
}

#[test]
fn names_and_source_text_stay_text() {
    let project = Project::foundry(Mode::Plain, "");
    project.write("src/Vault.sol", vault("Vault", true).replace("(bool ok", "/* ##[error]x \u{1b}[31m */ (bool ok"));
    project.write("::error::a\n::warning::##[group]\u{1b}[2J.hex", "xyz");
    for format in ["text", "json", "sarif", "markdown", "gitlab"] {
        let outcome = project
            .run(&[".", "::error::a\n::warning::##[group]\u{1b}[2J.hex", "--format", format, "--verbose"])
            .exits(2);
        for line in outcome.stdout.lines().chain(outcome.stderr.lines()) {
            assert!(
                !line.contains("##[") && !line.contains('\u{1b}') && !line.trim_start().starts_with("::"),
                "{line}"
            );
        }
        assert!(outcome.stdout.contains("withdraw()"));
    }
}

#[test]
fn one_run_writes_annotations_a_summary_and_code_quality() {
    let project = Project::foundry(Mode::Plain, "");
    project.write("src/a,b %0A <img>|[x](y).sol", vault("Vault", true)).write("src/Twin.sol", vault("Twin", true));
    let args = ["--format=github", "--report=markdown=out.md", "--report=gitlab=out.json"];
    let annotations = project.run(&args).exits(1).stdout;
    let expected = "::error file=src/a%2Cb %250A <img>|[x](y).sol,line=9,endLine=9,col=23,endColumn=57,title=evmgate%3A reentrancy::";
    assert!(
        annotations.lines().count() == 2 && annotations.lines().any(|it| it.starts_with(expected)),
        "{annotations}"
    );
    let summary = project.read("out.md");
    assert!(
        summary.contains("**2 new, 0 fixed, 0 accepted**") && summary.contains(r"&lt;img&gt;\|\[x\](y).sol:9"),
        "{summary}"
    );

    let items = || serde_json::from_str::<Vec<Value>>(&project.read("out.json")).unwrap();
    let before = items();
    assert_eq!(before[0]["location"], serde_json::json!({"path": "src/Twin.sol", "lines": {"begin": 9}}));
    assert_eq!((&before[0]["check_name"], &before[0]["severity"]), (&"reentrancy".into(), &"critical".into()));
    assert_ne!(before[0]["fingerprint"], before[1]["fingerprint"]);
    project.write("src/Twin.sol", format!("\n\n{}", vault("Twin", true))).run(&args).exits(1);
    assert_eq!(items()[0]["fingerprint"], before[0]["fingerprint"]);

    // A run that cannot start leaves no earlier report standing.
    project.write("evmgate.toml", "nonsense").run(&args).exits(2);
    assert!(project.read("out.md").contains("not complete") && items()[0]["check_name"] == "not-checked");
}

#[test]
fn every_listed_rule_is_explained() {
    let listed = run(&repository(""), &["rules"]).exits(0).stdout;
    let ids: Vec<&str> = listed.lines().skip(1).filter_map(|line| line.split(' ').next()).collect();
    let pages = repository("docs/rules").read_dir().unwrap().map(|page| page.unwrap().path());
    let mut documented: Vec<String> = pages.map(|page| page.file_stem().unwrap().display().to_string()).collect();
    documented.sort();
    assert_eq!(ids, documented);
    for id in ids {
        assert!(run(&repository(""), &["explain", id]).exits(0).stdout.contains("## How to fix"));
    }
    run(&repository(""), &["explain", "nothing"]).exits(2).says("there are: analysis-incomplete");
}
