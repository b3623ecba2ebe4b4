//! What GitLab makes of two Code Quality reports: it calls new and fixed the fingerprints that only one has.

use std::collections::BTreeMap;

use crate::project::{Project, vault};

/// Each fingerprint's file.
fn report(project: &Project, args: &[&str], status: i32) -> BTreeMap<String, String> {
    let items = project.run(&[args, &["--format", "gitlab"]].concat()).exits(status).json();
    let findings = items.as_array().unwrap().iter().filter(|item| item["check_name"] == "reentrancy");
    findings.map(|it| (it["fingerprint"].to_string(), it["location"]["path"].as_str().unwrap().to_owned())).collect()
}

fn only_in(first: &BTreeMap<String, String>, second: &BTreeMap<String, String>) -> String {
    first.iter().filter(|it| !second.contains_key(it.0)).map(|it| it.1.as_str()).collect::<Vec<_>>().join(" ")
}

#[test]
fn only_what_is_fixed_is_missing_from_a_merge_requests_report() {
    let project = Project::repository();
    let target = report(&project, &[], 1);
    let compared = |args: &[&str], status| {
        let request = report(&project, args, status);
        [only_in(&request, &target), only_in(&target, &request)]
    };
    project.run(&["baseline"]).exits(0);
    assert_eq!(compared(&[], 0), ["", ""]);
    project.remove(super::BASELINE);
    project
        .git("switch --create topic")
        .edit("src/Old.sol", "withdraw", "leave")
        .write("src/Vault.sol", vault("Vault", true));
    assert_eq!(compared(&["--base", "main"], 1), ["src/Vault.sol", ""]);
    project.write("src/Old.sol", vault("Old", false));
    assert_eq!(compared(&["--base", "main"], 1), ["src/Vault.sol", "src/Old.sol"]);
}
