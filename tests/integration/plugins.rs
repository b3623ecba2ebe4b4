//! Loaded plugins.

use std::process::Command;

use crate::inputs::example_code;
use crate::project::Project;
use crate::tools::{Mode, Outcome, command, evmgate, fixture, repository};

pub fn with_c_plugin(define: &str) -> Project {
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
    Outcome::of(
        compiler
            .arg(repository(if define == "FROZEN" { "tests/fixtures/plugins/abi-1.0" } else { "plugin-api/include" }))
            .arg(repository("tests/fixtures/plugins/sample.c")),
        "",
    )
    .exits(0);
    folder.write("code.hex", example_code("deployedBytecode"));
    folder
}

/// Builds a detector's `cdylib`, and gives its path.
pub fn built_library(package: &str) -> String {
    let mut cargo = Command::new(env!("CARGO"));
    // With the whole workspace chosen, features are as in the test build, and nothing is compiled again.
    cargo.current_dir(repository("")).args(["build", "--workspace", "--lib", "--tests", "--message-format", "json"]);
    // Some build scripts watch the variables that cargo gives a test. They would run again, and the binary under test
    // would be replaced while in use.
    let names = std::env::vars().map(|(name, _)| name);
    for name in names.filter(|name| name.starts_with("CARGO_PKG_") || name.starts_with("CARGO_MANIFEST_")) {
        cargo.env_remove(name);
    }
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
    // The second is built against the header of the first release, which must load for good.
    for folder in [r#"MISBEHAVE=puts("noise")"#, "FROZEN"].map(with_c_plugin) {
        let report = folder.check(&["code.hex", "--plugin", "sample.so", "--detector", "sample"]).exits(0).json();
        let rules: Vec<_> = report["findings"].as_array().unwrap().iter().map(|finding| &finding["rule"]).collect();
        assert_eq!(rules, ["any-write", "any-write"]);
        assert!(folder.run(&["rules", "--plugin", "sample.so"]).exits(0).stdout.contains("any-write"));
        folder.run(&["plugin", "check", "sample.so"]).exits(0);
    }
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
        (r#"RULE="reentrancy""#, "which is already `graph`'s"),
        ("VERSION=99", "built for plugin ABI 99"),
        ("evmgate_plugin_v1=other", "no evmgate plugin"),
    ];
    for (define, cause) in cases {
        let timeout = if cause == "was stopped" { "1" } else { "60" };
        let args = ["code.hex", "--plugin", "sample.so", "--plugin-timeout", timeout, "--fail-on", "never"];
        let folder = with_c_plugin(define);
        assert_eq!(folder.check(&args).exits(2).says("sample").says(cause).json()["findings"][0]["rule"], "reentrancy");
        if cause != "was stopped" {
            folder.run(&["plugin", "check", "sample.so"]).exits(2).says(cause);
        }
    }
    let folder = with_c_plugin("UNUSED");
    folder.check(&["code.hex", "--plugin", "absent.so"]).exits(2).says("absent.so: ").says("cannot read it");
    folder.check(&["code.hex", "--plugin", "code.hex"]).exits(2).says("cannot be loaded as a shared library");
}

#[test]
fn the_flow_rules_report_the_marked_lines() {
    let library = built_library("evmgate-flow-plugin");
    for mode in crate::tools::MODES {
        let project = Project::foundry(mode, "");
        project.write("src/Flow.sol", fixture("rules/Flow.sol"));
        let linked = project.check(&["--detector", "flow"]).exits(1);
        assert_eq!(project.check(&["--detector", "flow", "--plugin", &library]).exits(1).stdout, linked.stdout);
        project.run(&["plugin", "test", &library, "."]).exits(0);
    }
}

#[test]
fn only_an_installed_or_named_library_loads_and_settings_can_require_it() {
    let folder = with_c_plugin("UNUSED");
    let home = Project::empty();
    let run = |args: &[&str]| Outcome::of(evmgate(&folder.root).args(args).env("EVMGATE_PLUGINS", &home.root), "");
    let check = ["code.hex", "--rule", "any-write"];
    folder.write("evmgate.toml", "require-plugins = [\"sample\"]");
    run(&["code.hex"]).exits(2).says("the required plugin `sample` is not loaded");
    run(&["plugin", "install", "code.hex"]).exits(2).says("cannot be loaded");
    run(&["plugin", "install", "sample.so"]).exits(0);
    assert!(run(&["plugin", "list"]).exits(0).stdout.starts_with("sample 1: any-write"));
    let installed = run(&check).exits(0).says("2 warnings");
    assert_eq!(run(&[&check[..], &["--plugin", "sample.so"]].concat()).exits(0).stdout, installed.stdout);
    run(&["plugin", "remove", "sample"]).exits(0);
    run(&["code.hex"]).exits(2).says("the required plugin");
}

#[test]
fn a_new_plugin_builds_passes_its_test_and_uses_the_services() {
    let folder = Project::empty();
    folder.run(&["plugin", "new", "My Rules"]).exits(0);
    folder.run(&["plugin", "new", "My Rules"]).exits(2).says("no empty folder");
    let (root, target) =
        (folder.root.join("My Rules"), std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join("plugin"));
    let cargo = |verb: &str| {
        let mut cargo = command(env!("CARGO"), &root);
        cargo.args([verb, "--offline"]).env("CARGO_TARGET_DIR", &target).env("EVMGATE", env!("CARGO_BIN_EXE_evmgate"));
        Outcome::of(&mut cargo, "")
    };
    std::fs::copy(repository("Cargo.lock"), root.join("Cargo.lock")).unwrap();
    assert!(cargo("test").exits(0).stdout.contains("1 passed"));
    let source = std::fs::read_to_string(repository("examples/plugin/src/lib.rs")).unwrap();
    assert!(std::fs::read_to_string(repository("docs/plugins.md")).unwrap().contains(&source));

    let message = r#"format!(
        "{:?} {:?} {:?} {:?}", host.setting::<u32>("age")?, host.source(call.value()).map(|it| it.statement),
        host.contracts().collect::<Vec<_>>(), host.with_contract(0, |other| other.entry_points().count()),
    )"#;
    folder.write(
        "My Rules/src/lib.rs",
        source.replace("\"this price may be stale\"", message).replace("Warning", "Error"),
    );
    cargo("build").exits(0);
    let library =
        target.join("debug").join(format!("{}my_rules{}", std::env::consts::DLL_PREFIX, std::env::consts::DLL_SUFFIX));
    let run = |args: &[&str]| Outcome::of(evmgate(&root.join("fixtures")).args(args).arg(&library), "");
    folder.write("My Rules/fixtures/evmgate.toml", "[plugins.oracle-rules]\nage = 60");
    let report = run(&["--format", "json", "--plugin"]).exits(1).json();
    assert_eq!(report["findings"][0]["message"], r#"Some(60) Some("feed.latestRoundData()") ["Prices"] Some(2)"#);
    run(&["baseline", "--plugin"]).exits(0);
    run(&["--plugin"]).exits(0);
    let marks = Outcome::of(evmgate(&root).args(["plugin", "test"]).arg(&library).arg("fixtures"), "").exits(1).stdout;
    assert!(marks.contains("Prices.sol:10: not reported: warning") && marks.contains("not marked: error stale-price"));

    // A question about another contract that takes too much work is no answer to be passed over.
    let endless = r#"format!("{:?}", host.with_contract(0, |_| evmgate_plugin_api::spend(usize::MAX)))"#;
    folder.write("My Rules/src/lib.rs", source.replace("\"this price may be stale\"", endless));
    cargo("build").exits(0);
    run(&["--plugin"]).exits(1).prints("too much work for the detector `oracle-rules`");
}
