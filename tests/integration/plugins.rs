//! Loaded plugins.

use std::process::Command;

use crate::inputs::example_code;
use crate::project::Project;
use crate::tools::{Mode, Outcome, fixture, repository};

fn with_c_plugin(define: &str) -> Project {
    let folder = Project::empty();
    let mut compiler = Command::new("cc");
    compiler.current_dir(&folder.root).args([
        "-std=c11",
        "-Wall",
        "-Werror",
        "-shared",
        "-fPIC",
        "-o",
        "sample.so",
        "-D",
        define,
        "-I",
    ]);
    Outcome::of(compiler.arg(repository("plugin-api/include")).arg(repository("tests/fixtures/plugins/sample.c")), "")
        .exits(0);
    folder.write("code.hex", example_code("deployedBytecode"));
    folder
}

/// Builds a detector's `cdylib`, and gives its path.
pub fn built_library(package: &str) -> String {
    let mut cargo = Command::new(env!("CARGO"));
    // With the whole workspace chosen, features are as in the test build, and nothing is compiled again.
    cargo.current_dir(repository("")).args(["build", "--workspace", "--lib", "--tests", "--message-format", "json"]);
    let messages = Outcome::of(&mut cargo, "").exits(0).stdout;
    let name = package.replace('-', "_");
    let mut built = messages.lines().map(|line| serde_json::from_str::<serde_json::Value>(line).unwrap());
    let library = built.find(|it| it["target"]["name"] == *name && it["profile"]["test"] == false).unwrap();
    library["filenames"][0].as_str().unwrap().to_owned()
}

#[test]
fn the_learned_detectors_find_the_same_linked_in_and_loaded() {
    let [graph, bilstm] = ["evmgate-graph-plugin", "evmgate-bilstm-plugin"].map(built_library);
    let project = Project::foundry(Mode::Optimized, "");
    for file in ["Reentrancy.sol", "Timestamp.sol", "Loops.sol", "Overflow.sol", "LockedEther.sol"] {
        project.write(&format!("src/{file}"), fixture(&format!("rules/{file}")));
    }
    let linked = project.check(&["--min-level", "note"]).exits(1);
    assert!(linked.places().len() > 20);
    // A loaded detector takes the place of the built-in one with its name.
    for libraries in [&["--plugin", &graph, "--plugin", &bilstm][..], &["--plugin", &bilstm]] {
        assert_eq!(project.check(&[&["--min-level", "note"], libraries].concat()).exits(1).stdout, linked.stdout);
    }
}

#[test]
fn a_c_plugin_reports_and_may_print() {
    let folder = with_c_plugin(r#"MISBEHAVE=puts("noise")"#);
    let report = folder.check(&["code.hex", "--plugin", "sample.so", "--detector", "sample"]).exits(0).json();
    let rules: Vec<_> = report["findings"].as_array().unwrap().iter().map(|finding| &finding["rule"]).collect();
    assert_eq!(rules, ["any-write", "any-write"]);
    assert!(folder.run(&["rules", "--plugin", "sample.so"]).exits(0).stdout.contains("any-write"));
}

#[test]
fn a_failing_plugin_is_exit_2_and_the_other_findings_remain() {
    let cases = [
        ("MISBEHAVE=abort()", "crashed or exited early"),
        ("MISBEHAVE=exit(0)", "crashed or exited early"),
        ("MISBEHAVE=for (;;) sleep(1)", "was stopped"),
        ("MISBEHAVE=return 7", "returned status 7"),
        ("MISBEHAVE=finding.value = 99999", "a place that the code does not have"),
        ("MISBEHAVE=finding.level = 9", "no valid level"),
        ("MISBEHAVE=finding.rule.len = 3", "not one of its rules"),
        ("VERSION=99", "built for plugin ABI 99"),
        ("evmgate_plugin_v1=other", "no evmgate plugin"),
    ];
    for (define, cause) in cases {
        let timeout = if cause == "was stopped" { "1" } else { "60" };
        let args = ["code.hex", "--plugin", "sample.so", "--plugin-timeout", timeout, "--fail-on", "never"];
        assert_eq!(
            with_c_plugin(define).check(&args).exits(2).says("sample").says(cause).json()["findings"][0]["rule"],
            "reentrancy"
        );
    }
    let folder = with_c_plugin("UNUSED");
    folder.check(&["code.hex", "--plugin", "absent.so"]).exits(2).says("absent.so: ").says("cannot read it");
    folder.check(&["code.hex", "--plugin", "code.hex"]).exits(2).says("cannot be loaded as a shared library");
}
