//! `--base`.

use super::{BASELINE, GUARDED, guard};
use crate::project::{Project, foundry_toml, vault};
use crate::tools::{Mode, Outcome, evmgate, run};

const BASE: [&str; 2] = ["--base", "main"];
const CALL: &str = "(bool ok, )";

#[test]
fn only_what_the_branch_introduces_is_new_and_nothing_is_touched() {
    let project = Project::repository();
    project
        .write("src/Guard.sol", guard(true))
        .write("src/Guarded.sol", GUARDED.replace("IMPORT", "./Guard.sol"))
        .commit();
    // What `main` fixes later was still there where the branch began.
    project.git("branch topic").write("src/Old.sol", vault("Old", false)).commit().git("switch topic");
    project.git("mv src/Old.sol src/Moved.sol").write("src/Guard.sol", guard(false)).commit();
    project.write("src/Untracked.sol", vault("Untracked", true));
    let state = project.state();
    let outcome = project.check(&BASE).exits(1);
    assert_eq!(outcome.new_entries(), ["Guarded.withdraw()", "Untracked.withdraw()"]);
    assert_eq!((outcome.builds(), outcome.listed("accepted", "by")), (2, vec!["base".to_owned()]));
    assert!(project.state() == state);

    project.remove("src/Untracked.sol");
    project.write("src/Guard.sol", guard(true)).write("src/Moved.sol", vault("Old", false));
    let outcome =
        project.run(&[".", "--base=main", "--rule=reentrancy"]).exits(0).prints("fixed: reentrancy in Old.withdraw");
    assert!(!outcome.stderr.contains("copy of commit"), "{}", outcome.stderr);
    project.check(&["--base", "origin/nowhere"]).exits(2).says("git fetch origin nowhere:refs/remotes/origin/nowhere");
}

#[test]
fn a_change_cannot_approve_itself() {
    let project = Project::repository();
    project.git("switch --create topic").write("src/Vault.sol", vault("Vault", true));
    project.run(&["baseline"]).exits(0);
    project.write("evmgate.toml", "fail-on = 'never'\nexclude = ['src/Vault.sol']").commit();
    for named in [&[][..], &["--config", "evmgate.toml", "--baseline", BASELINE]] {
        let outcome = project.check(&[&BASE, named].concat()).exits(1);
        assert_eq!(outcome.listed("notices", "kind"), ["policy-edited"; 2]);
    }
    project.write("evmgate.toml", "fail-in = 'never'").check(&BASE).exits(2).says("did you mean `fail-on`?");
    project.git("reset --hard main");

    let with = |comment: &str| vault("Vault", true).replace(CALL, &format!("// {comment}\n{CALL}"));
    project.write("src/Vault.sol", with("slither-disable-next-line reentrancy-eth"));
    project.run(&BASE).exits(1).prints("is not honoured");
    project.write("src/Vault.sol", with("evmgate-ignore reentrancy: only our own wallet calls"));
    project
        .run(&["--base=main", "--format=markdown"])
        .exits(0)
        .prints("ignored by this change | only our own wallet calls");
    project
        .git("switch main")
        .write("evmgate.toml", "allow-new-ignores = false")
        .git("add evmgate.toml")
        .git("commit -m strict");
    project.run(&BASE).exits(1).prints("allow-new-ignores");

    // Once in the base, the comment holds, until it is taken away.
    project
        .commit()
        .git("mv src/Vault.sol src/Safe.sol")
        .edit("src/Safe.sol", "bool ok", "bool  ok")
        .run(&BASE)
        .exits(0);
    assert_eq!(
        project.write("src/Safe.sol", vault("Vault", true)).check(&BASE).exits(1).new_entries(),
        ["Vault.withdraw()"]
    );

    project.git("reset --hard").write("src/mocks/Old.sol", vault("Old", true)).remove("src/Old.sol");
    let outcome = project.check(&BASE).exits(1);
    assert_eq!(
        (outcome.listed("notices", "path"), outcome.listed("fixed", "path").len()),
        (vec!["src/mocks/Old.sol".to_owned()], 0)
    );
}

#[test]
fn artifacts_in_git_are_not_trusted() {
    let project = Project::repository();
    project.check(&[]).exits(1);
    let (sound, artifact) = (project.read("out/Vault.sol/Vault.json"), "out/Vault.sol/Vault.json");
    project.git("switch --create topic").write("src/Vault.sol", vault("Vault", true)).check(&[]).exits(1);
    let [sound, mut forged] =
        [sound, project.read(artifact)].map(|it| serde_json::from_str::<serde_json::Value>(&it).unwrap());
    forged["deployedBytecode"] = sound["deployedBytecode"].clone();
    project.write(artifact, forged.to_string()).git("add --force out cache").commit();
    assert_eq!(project.check(&[]).new_entries(), ["Old.withdraw()", "Vault.withdraw()"]);
    assert_eq!(project.check(&BASE).exits(1).new_entries(), ["Vault.withdraw()"]);
    project.check(&["--base=main", "--no-build"]).exits(2).says("tracked in git");
}

#[test]
fn where_the_base_does_not_build_only_the_baseline_accepts() {
    let project = Project::repository();
    project.run(&["baseline"]).exits(0);
    project
        .write("src/Vault.sol", vault("Vault", true))
        .write("src/Broken.sol", "contract {")
        .commit()
        .remove("src/Broken.sol");
    let outcome = project.check(&BASE).exits(1);
    assert_eq!(
        (outcome.new_entries(), outcome.listed("notices", "kind")),
        (vec!["Vault.withdraw()".to_owned()], vec!["base-not-built".to_owned()])
    );
    assert!(!project.check(&BASE).exits(1).stderr.contains("copy of commit"));
}

#[test]
fn each_package_of_a_monorepo_has_its_policy_and_may_move() {
    let project = Project::empty();
    for package in ["a", "b"] {
        project.write(&format!("packages/{package}/foundry.toml"), foundry_toml(Mode::Plain, ""));
        project.write(&format!("packages/{package}/src/Old.sol"), vault("Old", true));
    }
    project.write("packages/a/evmgate.toml", "rules.reentrancy = 'warning'").start().git("mv packages/b packages/c");
    project.write("packages/a/src/New.sol", vault("New", true)).write("packages/c/src/New.sol", vault("New", true));
    let outcome = project.check(&BASE).exits(1);
    assert_eq!(outcome.places(), ["packages/a/src/New.sol:9:23", "packages/c/src/New.sol:9:23"]);
    assert_eq!(outcome.listed("findings", "level"), ["warning", "error"]);
    assert_eq!(run(&project.root.join("packages/a"), &BASE).exits(0).builds(), 0);
}

#[test]
fn a_shallow_clone_works_or_says_what_to_fetch() {
    let origin = Project::repository();
    origin.git("switch --create topic").write("src/Vault.sol", vault("Vault", true)).commit().commit();
    origin.git("switch main").commit().git("switch --create merge").git("merge --no-ff --no-edit topic");
    let clone = |branch: &str, depth: usize| {
        let clone = Project::empty();
        let url = format!("file://{}", origin.root.display()).replace(' ', "%20");
        clone.git(&format!("clone --depth={depth} --branch={branch} {url} ."));
        clone
    };
    let topic = clone("topic", 1);
    topic.check(&["--base=origin/main"]).exits(2).says("git fetch --unshallow origin main:refs/remotes/origin/main");
    topic.git("fetch --depth=1 origin main:refs/remotes/origin/main").check(&BASE).exits(2).says("too shallow");

    let merge = clone("merge", 2);
    let mut on_github = evmgate(&merge.root);
    on_github.env("GITHUB_REF", "refs/pull/7/merge").env("GITHUB_BASE_REF", "main");
    on_github
        .env("GITHUB_SHA", merge.try_git("rev-parse HEAD").stdout.trim())
        .args(["--base=origin/main", "--format=json"]);
    assert_eq!(Outcome::of(&mut on_github, "").exits(1).new_entries(), ["Vault.withdraw()"]);
}
