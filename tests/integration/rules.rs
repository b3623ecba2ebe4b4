//! The rules. In a fixture, `//~ LEVEL` marks each line that must be reported; no other line may be.

use std::collections::BTreeSet;

use crate::project::Project;
use crate::tools::{MODES, fixture};

fn check(file: &str, rule: &str) {
    let source = fixture(&format!("rules/{file}"));
    let marks =
        source.lines().zip(1u64..).filter_map(|(line, number)| Some((number, line.split_once("//~ ")?.1.to_owned())));
    let expected: BTreeSet<_> = marks.collect();
    assert!(!expected.is_empty());
    for mode in MODES {
        let report = Project::foundry(mode, "").write(&format!("src/{file}"), &source).check(&[]).exits(1).json();
        let findings = report["findings"].as_array().unwrap();
        let found: BTreeSet<_> = findings
            .iter()
            .map(|it| (it["location"]["line"].as_u64().unwrap(), it["level"].as_str().unwrap().to_owned()))
            .collect();
        let (missed, unexpected): (Vec<_>, Vec<_>) =
            (expected.difference(&found).collect(), found.difference(&expected).collect());
        assert!(missed.is_empty() && unexpected.is_empty(), "{mode:?}: missed {missed:?}, unexpected {unexpected:?}");
        assert!(findings.iter().all(|finding| finding["rule"] == rule));
    }
}

#[test]
fn reentrancy() {
    check("Reentrancy.sol", "reentrancy");
}

#[test]
fn reentrancy_locks() {
    check("Locks.sol", "reentrancy");
}

#[test]
fn timestamp_dependence() {
    check("Timestamp.sol", "timestamp-dependence");
}

#[test]
fn infinite_loop() {
    check("Loops.sol", "infinite-loop");
}
