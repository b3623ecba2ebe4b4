//! The rules. In a fixture, `//~ LEVEL` marks each line that must be reported; no other line may be.

use std::collections::BTreeSet;

use crate::project::Project;
use crate::tools::{MODES, Mode, compile, fixture};

fn check(file: &str, rule: &str) {
    check_with(file, &["--rule", rule]);
}

fn check_with(file: &str, args: &[&str]) {
    let source = fixture(&format!("rules/{file}"));
    let marks =
        source.lines().zip(1u64..).filter_map(|(line, number)| Some((number, line.split_once("//~ ")?.1.to_owned())));
    let expected: BTreeSet<_> = marks.collect();
    assert!(!expected.is_empty());
    for mode in MODES {
        let report = Project::foundry(mode, "").write(&format!("src/{file}"), &source).check(args).exits(1).json();
        let findings = report["findings"].as_array().unwrap();
        let found: BTreeSet<_> = findings
            .iter()
            .map(|it| (it["location"]["line"].as_u64().unwrap(), it["level"].as_str().unwrap().to_owned()))
            .collect();
        let (missed, unexpected): (Vec<_>, Vec<_>) =
            (expected.difference(&found).collect(), found.difference(&expected).collect());
        assert!(missed.is_empty() && unexpected.is_empty(), "{mode:?}: missed {missed:?}, unexpected {unexpected:?}");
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

#[test]
fn integer_overflow() {
    check("Overflow.sol", "integer-overflow");
}

#[test]
fn locked_ether() {
    check("LockedEther.sol", "locked-ether");
}

#[test]
fn lost_inputs_and_computed_addresses() {
    check_with("Doubt.sol", &[]);
}

#[test]
fn overflow_before_checked_arithmetic() {
    let source = "contract Old {
        mapping(address => uint256) held; uint16 count; string name; bytes[] notes;
        function times(uint256 a, uint256 b) internal pure returns (uint256 c) { if (a == 0) return 0; c = a * b; assert(c / a == b); }
        function rawProduct(uint256 a, uint256 b) public { require(held[msg.sender] >= a * b); held[msg.sender] = a; }
        function safeProduct(uint256 a, uint256 b) public { held[msg.sender] = times(a, b); }
        function rawDebit(uint256 a) public { require(held[msg.sender] - a >= 0); held[msg.sender] -= a; }
        function safeDebit(uint256 a) public { if (held[msg.sender] < a) return; held[msg.sender] -= a; }
        function rawNarrow(uint16 a) public { count += a; }
        function safeNarrow(uint16 a) public { count += a; require(count >= a); }
        function copies(string memory a, bytes memory b) public returns (string memory) { notes.push(b); name = a; return name; }
    }";
    for (version, mode) in [("0.4.26", Mode::Plain), ("0.4.26", Mode::Optimized), ("0.7.6", Mode::Optimized)] {
        let folder = Project::empty();
        folder.write("Old.json", compile(source, version, mode)["Old"].to_string());
        let report = folder.check(&["Old.json", "--rule", "integer-overflow", "--min-level", "note"]).exits(1).json();
        let reported = |only_errors: bool| -> BTreeSet<String> {
            let findings =
                report["findings"].as_array().unwrap().iter().filter(|it| !only_errors || it["level"] == "error");
            findings
                .map(|it| it["entry_points"][0]["function"].as_str().unwrap().split('(').next().unwrap().to_owned())
                .collect()
        };
        let flawed = ["rawDebit", "rawNarrow", "rawProduct"].map(String::from);
        assert_eq!(reported(true), flawed.into(), "{version} {mode:?}");
        assert!(!reported(false).contains("copies"), "{version} {mode:?}");
    }
}

#[test]
fn detectors_that_agree_give_one_finding_with_both_scores() {
    let project = Project::foundry(Mode::Optimized, "");
    project.write("src/Reentrancy.sol", fixture("rules/Reentrancy.sol"));
    let run = |detectors: &[&str]| project.check(&[&["--rule", "reentrancy"], detectors].concat()).exits(1);
    let (both, alone) = (run(&[]), run(&["--detector", "bilstm"]));
    assert_eq!(both.places(), run(&["--detector", "graph"]).places());
    for (outcome, detectors) in [(both, &["bilstm", "graph"][..]), (alone, &["bilstm"])] {
        for finding in outcome.json()["findings"].as_array().unwrap() {
            assert!(finding["scores"].as_object().unwrap().keys().eq(detectors), "{finding}");
        }
    }
}
