//! One comment that could stand for several bugs.

use super::BASELINE;
use super::changed::contracts;
use crate::project::Project;
use crate::tools::Mode;

const BASE: [&str; 2] = ["--base", "main"];
const FILE: &str = "src/Subject.sol";

fn with(name: &str, mark: &str) -> Project {
    let (project, text) =
        (Project::foundry(Mode::Plain, ""), contracts().into_iter().find(|it| it.0 == name).unwrap().1);
    project.write(FILE, text.replace("//@", mark));
    project
}

#[test]
fn a_comment_in_a_helper_stands_for_one_caller() {
    let project = with("Tap", "// evmgate-ignore arbitrary-send: one wei //");
    project.start().run(&[]).exits(0);
    // A contract that only inherits the function has the same bug.
    project.write("src/Heir.sol", "pragma solidity ^0.8.0; import './Subject.sol'; contract Heir is Tap {}");
    project.run(&BASE).exits(0);
    project.remove("src/Heir.sol");

    project.edit(FILE, "to) external onlyOwner", "to) external");
    project.run(&[]).exits(1).prints("Tap.sweep(address)").prints("a comment in it stands for one");
    assert_eq!(project.check(&BASE).exits(1).new_entries(), ["Tap.sweep(address)"]);
    // Nor does a new comment there stand for both.
    project.edit(FILE, "one wei", "one wei, or all").run(&BASE).exits(1);
    project.edit(FILE, "one wei, or all", "one wei");

    let call = "pay(to, address(this).balance); }";
    project.edit(FILE, call, &format!("{call} // evmgate-ignore arbitrary-send: a giveaway")).run(&[]).exits(0);
    assert_eq!(project.check(&BASE).exits(0).listed("accepted", "by"), ["new-comment"]);

    project
        .edit(FILE, "// evmgate-ignore arbitrary-send: a giveaway", "")
        .run(&["baseline"])
        .exits(0)
        .says("Accepted 1 finding");
    assert_eq!(project.check(&[]).exits(0).listed("accepted", "by"), ["comment"]);
    let recorded = project.read(BASELINE);
    project.run(&["baseline"]).exits(0).says("Accepted 0 findings");
    assert_eq!(project.read(BASELINE), recorded);
    // The baseline accepts nothing of it without the comment.
    project.edit(FILE, "evmgate-ignore", "").run(&[]).exits(1);
}

#[test]
fn rewording_a_comment_accepts_the_changed_bug_in_plain_sight() {
    let project = with("Faucet", "// evmgate-ignore arbitrary-send: a few wei //");
    project.start().edit(FILE, "DROP = 1", "DROP = 1 ether").run(&BASE).exits(1).prints("reword this one");
    project.edit(FILE, "a few wei", "a few ether");
    assert_eq!(project.check(&BASE).exits(0).listed("accepted", "by"), ["new-comment"]);
}

#[test]
fn a_slither_region_covers_no_later_bug() {
    let second = "function take() external { (bool ok, ) = msg.sender.call{value: bonuses[msg.sender]}(''); \
                  require(ok); bonuses[msg.sender] = 0; }\n    function withdraw";
    for end in ["", "// slither-disable-end reentrancy-eth\n"] {
        let project = with("Bank", "//");
        project.edit(FILE, "\ncontract", "\n// slither-disable-start reentrancy-eth\ncontract");
        project.write(FILE, project.read(FILE) + end).start().run(&[]).exits(0);
        project.run(&["baseline", "--baseline", "../kept.json"]).exits(0);
        project.edit(FILE, "function withdraw", second).git("add src");
        for command in [&["check", "--base=main"][..], &["hook", "run"], &["check", "--baseline", "../kept.json"]] {
            let outcome = project.run(&[command, &["--format=json"]].concat()).exits(1);
            assert_eq!(outcome.new_entries(), ["Bank.take()"], "{command:?}");
            assert_eq!(outcome.listed("accepted", "by"), ["comment"]);
        }
        // With nothing to compare with, only a region that is closed says what it is for.
        project.run(&[]).exits(i32::from(end.is_empty()));
        project.commit().run(&["hook", "run", FILE]).exits(i32::from(end.is_empty()));
    }
}

#[test]
fn beside_a_baseline_an_unclosed_region_covers_only_what_that_records() {
    let project = with("Bank", "//");
    project.edit(FILE, "\ncontract", "\n// slither-disable-start all\ncontract");
    let flawed = project.read(FILE);
    project.write(BASELINE, r#"{"version": 1, "findings": []}"#).run(&[]).exits(0);
    project.run(&["baseline", "--prune"]).exits(0);
    assert_eq!(project.check(&[]).exits(0).listed("accepted", "by"), ["comment"]);

    project.edit(FILE, "balances[msg.sender] = 0;", "").edit(FILE, "(bool ok", "balances[msg.sender] = 0; (bool ok");
    project.run(&["baseline", "--prune"]).exits(0);
    assert!(!project.read(BASELINE).contains("ignored"));
    project.write(FILE, flawed).run(&[]).exits(1).prints("has no `slither-disable-end`");
}
