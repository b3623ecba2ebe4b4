//! A team's own bugs.

use super::{contract, folder_of, function_of};
use crate::project::Project;
use crate::tools::{MODES, Mode, Outcome, fixture};

const FILE: &str = ".evmgate/clones/catalogue.json";

fn add(folder: &Project, vulnerable: &str, fixed: &str, id: &str) -> Outcome {
    folder.run(&[
        "index",
        "add",
        "--vulnerable",
        vulnerable,
        "--fixed",
        fixed,
        "--id",
        id,
        "--missing",
        "a caller check",
    ])
}

/// The functions that are reported in this build.
fn reported(folder: &Project, name: &str, mode: Mode) -> Vec<String> {
    folder.write("Subject.json", contract(name, mode).to_string());
    let report = folder.check(&["Subject.json", "--rule", "vulnerable-clone", "--fail-on", "never"]).exits(0).json();
    let findings = report["findings"].as_array().unwrap().iter();
    let mut names: Vec<_> = findings.map(function_of).collect();
    names.sort();
    names
}

#[test]
fn a_pair_from_any_setting_blocks_its_bug_under_every_setting() {
    for learned in MODES {
        let folder = folder_of(&[("Old", learned), ("Bank", learned)]);
        add(&folder, "Old.json", "Bank.json", "SEC-1").exits(0).says("`setFee(uint256)` is so plain");
        for mode in MODES {
            assert_eq!(reported(&folder, "Old", mode), ["extend", "setFee"], "{learned:?} {mode:?}");
            // The copy's slots have moved, and only its slot tells the setter from `setLimit`.
            assert_eq!(reported(&folder, "Copy", mode), ["prolong"], "{learned:?} {mode:?}");
            assert_eq!(reported(&folder, "Bank", mode), [""; 0], "{learned:?} {mode:?}");
        }
    }
}

#[test]
fn a_bug_fails_the_gate_until_it_is_removed() {
    let folder = folder_of(&[("Old", Mode::Optimized), ("Bank", Mode::Optimized)]);
    let check = || folder.check(&["Old.json", "--detector", "clones"]);
    add(&folder, "Bank.json", "Bank.json", "SEC-1").exits(2).says("no function of `Bank.json` differs");
    add(&folder, "Old.json:extend", "Bank.json:extend", "SEC-1").exits(0);
    add(&folder, "Old.json:setFee", "Bank.json:setFee", "SEC-1").exits(2).says("already a bug `SEC-1`");
    let message = "this is a copy of the vulnerable `extend(uint256,uint96)` (SEC-1) and lacks a caller check";
    assert_eq!(check().exits(1).json()["findings"][0]["message"], message);
    assert!(folder.run(&["index", "list"]).exits(0).stdout.contains("SEC-1"));
    folder.run(&["index", "remove", "SEC-1"]).exits(0);
    check().exits(0);
}

#[test]
fn a_stored_catalogue_keeps_working_and_a_damaged_one_stops_the_check() {
    let (folder, stored) = (Project::empty(), fixture("clones/format-1.json"));
    folder.write(FILE, format!("\u{feff}{}", stored.replace('\n', "\r\n")));
    assert_eq!(reported(&folder, "Copy", Mode::ViaIr), ["prolong"]);
    assert_eq!(reported(&folder, "Bank", Mode::ViaIr), [""; 0]);
    folder
        .write(FILE, stored.replace("\"format\":1", "\"format\":2"))
        .check(&["Subject.json"])
        .exits(2)
        .says("format 2");
    folder.write(FILE, &stored[..200]).check(&["Subject.json"]).exits(2).says(FILE);
}
