//! The baseline file.

use super::BASELINE;
use crate::inputs::example_code;
use crate::project::{Project, vault};
use crate::tools::Mode;

const SHARED: &str = "pragma solidity ^0.8.0;
contract Bank {
    mapping(address => uint256) balances;
    mapping(address => uint256) bonuses;
    function deposit() external payable { balances[msg.sender] += msg.value; bonuses[msg.sender] += 1; }
    function send(uint256 amount) internal { (bool ok, ) = msg.sender.call{value: amount}(''); require(ok); }
    function withdraw() external {
        send(balances[msg.sender]);
        balances[msg.sender] = 0;
    }
}
";

#[test]
fn a_team_adopts_edits_adds_a_bug_fixes_and_prunes() {
    let project = Project::repository();
    project.run(&["baseline", "--reason", "audited"]).exits(0).says("Accepted 1 finding");
    let adopted = project.read(BASELINE);
    insta::assert_snapshot!("baseline", adopted);
    assert_eq!(project.check(&[]).exits(0).listed("accepted", "reason"), ["audited"]);

    project.remove("src/Old.sol");
    project.write("src/v1/Legacy.sol", vault("Old", true).replace("amount", "owed").replace('\n', "\r\n\r\n"));
    project.write("src/Vault.sol", vault("Vault", true));
    assert_eq!(project.check(&[]).exits(1).new_entries(), ["Vault.withdraw()"]);
    project.run(&["baseline", "--prune"]).exits(0).says("Did not accept 1 new finding");
    assert_eq!(project.read(BASELINE), adopted);

    project.run(&["baseline"]).exits(0);
    let both = project.read(BASELINE);
    assert!(both.contains("src/v1/Legacy.sol") && both.matches("audited").count() == 1, "{both}");
    project.write("src/Vault.sol", vault("Vault", false));
    project.run(&[]).exits(0).prints("fixed: reentrancy in Vault.withdraw");

    // None of these looks at the fixed entry.
    for limit in [&["src/v1"][..], &["--rule", "infinite-loop"], &["--detector", "tfidf"]] {
        project.run(&[&["baseline", "--prune"], limit].concat()).exits(0);
        assert_eq!(project.read(BASELINE), both, "{limit:?}");
    }
    project.write("src/Broken.sol", "no Solidity").run(&["baseline", "--prune"]).exits(2).says("left as it was");
    assert_eq!(project.read(BASELINE), both);
    project.remove("src/Broken.sol");
    project.write(
        BASELINE,
        both.replace("\"contract\": \"Vault\",", "\"contract\": \"Vault\", \"plugins\": [\"absent\"],"),
    );
    project.run(&["baseline", "--prune"]).exits(0).says("Dropped 0 fixed");
    project.write(BASELINE, both).run(&["baseline", "--prune"]).exits(0).says("Dropped 1 fixed");
    assert!(!project.read(BASELINE).contains("Vault"));
}

#[test]
fn copies_and_new_ways_to_an_accepted_site_are_new() {
    let project = Project::foundry(Mode::Plain, "");
    let named = |name: &str| SHARED.replace("Bank", name);
    for name in ["Copied", "Entered", "Inherited", "Renamed", "Twice"] {
        project.write(&format!("src/{name}.sol"), named(name));
    }
    project.run(&["baseline"]).exits(0);
    let second = "send(bonuses[msg.sender]); bonuses[msg.sender] = 0;";
    project
        .write("src/v2/Copied.sol", named("Copied"))
        .edit(
            "src/Entered.sol",
            "function withdraw",
            &format!("function claim() external {{ {second} }} function withdraw"),
        )
        .write("src/Heir.sol", "pragma solidity ^0.8.0; import './Inherited.sol'; contract Heir is Inherited {}")
        .write("src/Renamed.sol", named("Christened"))
        .edit("src/Twice.sol", "balances[msg.sender] = 0;", &format!("balances[msg.sender] = 0; {second}"));
    let outcome = project.check(&[]).exits(1);
    assert_eq!(outcome.new_entries(), ["Entered.claim()", "Heir.withdraw()", "Twice.withdraw()", "Copied.withdraw()"]);
    assert_eq!(project.check(&["src/v2"]).exits(1).places(), ["src/v2/Copied.sol:6:60"]);
}

#[test]
fn a_rise_in_the_facts_level_is_new() {
    let project = Project::empty();
    project.write("code.hex", example_code("deployedBytecode")).run(&["baseline", "code.hex"]).exits(0);
    project.check(&["code.hex"]).exits(0);
    project.edit(BASELINE, "\"error\"", "\"warning\"").run(&["code.hex"]).exits(1).prints("has become worse");
}

#[test]
fn a_baseline_that_cannot_be_read_is_never_overwritten() {
    let project = Project::empty();
    project.write("code.hex", example_code("deployedBytecode")).run(&["baseline", "code.hex"]).exits(0);
    let good = project.read(BASELINE);
    project.write(BASELINE, format!("\u{feff}{}", good.replace('\n', "\r\n"))).check(&["code.hex"]).exits(0);
    let cases = [
        (good[..60].to_owned(), "damaged"),
        (String::new(), "damaged"),
        (good.replace("\"rule\"", "\"rul\""), "damaged"),
        (
            good.replace("    {", "<<<<<<< HEAD\n=======\n>>>>>>> other\n    {"),
            "line 4: the baseline has merge-conflict markers",
        ),
        (r#"{"version": 3, "entries": {}}"#.to_owned(), "newer format 3"),
    ];
    for (text, cause) in cases {
        for command in [&["check", "--fail-on=never"][..], &["baseline"], &["baseline", "--prune"]] {
            project.write(BASELINE, &text).run(&[command, &["code.hex"]].concat()).exits(2).says(BASELINE).says(cause);
            assert_eq!(project.read(BASELINE), text);
        }
    }
    project.run(&["code.hex", "--baseline", "absent.json"]).exits(2).says("no such baseline");
}

#[test]
fn two_branches_that_each_accept_a_finding_merge() {
    let (project, code) = (Project::empty(), example_code("deployedBytecode"));
    project.write("m.hex", &code).run(&["baseline", "."]).exits(0);
    project.start();
    for name in ["a", "z"] {
        project.git(&format!("switch --create {name} main")).write(&format!("{name}.hex"), &code);
        assert_eq!(project.check(&["--base", "main"]).exits(1).places(), [format!("{name}.hex:1:1")]);
        project.run(&["baseline"]).exits(0);
        project.commit();
    }
    assert_eq!(project.git("merge --no-edit a").check(&[]).exits(0).listed("accepted", "by").len(), 3);
}

#[test]
fn a_link_is_written_through_and_kept() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let (project, code) = (Project::empty(), example_code("deployedBytecode"));
    let link = |target: &str, name: &str| {
        _ = std::fs::remove_file(project.root.join(name));
        symlink(target, project.root.join(name)).unwrap();
    };
    project.write("a.hex", &code).write("b.hex", &code).start();
    link("policy/accepted.json", "second");
    link("second", BASELINE);
    project.run(&["baseline", "a.hex"]).exits(0);
    let real = project.root.join("policy/accepted.json");
    std::fs::set_permissions(&real, PermissionsExt::from_mode(0o640)).unwrap();
    project.run(&["baseline", "b.hex"]).exits(0);
    assert!(project.root.join(BASELINE).is_symlink() && project.root.join("second").is_symlink());
    assert_eq!(real.metadata().unwrap().permissions().mode() & 0o777, 0o640);
    project.run(&["a.hex", "b.hex"]).exits(0);

    // Outside the repository, only what is a baseline already is written to.
    link("../shared.json", BASELINE);
    project.run(&["baseline", "a.hex"]).exits(2).says("leads out of the repository");
    project.write("../shared.json", r#"{"version": 1, "findings": []}"#).run(&["baseline", "a.hex"]).exits(0);
    assert!(project.root.join(BASELINE).is_symlink() && project.read("../shared.json").contains("a.hex"));
    link("../precious", "report.json");
    project.write("../precious", "kept").check(&["a.hex", "--output", "report.json"]).exits(2).says("leads out");
    assert_eq!(project.read("../precious"), "kept");
    link("report.json", "report.json");
    project.check(&["a.hex", "--output", "report.json"]).exits(2).says("report.json: cannot write it");
}
