//! `hook install`, `init`, `cargo evmgate` and completions.

use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use super::BASELINE;
use crate::project::{Project, vault};
use crate::tools::{Outcome, command, repository, run, tool};

const COMMIT: &str = "commit -m change";

fn script(project: &Project, path: &str, text: &str) {
    project.write(path, text);
    std::fs::set_permissions(project.root.join(path), PermissionsExt::from_mode(0o755)).unwrap();
}

/// The team's own hook, which creates `ran`, and evmgate's both run; and `file` is restored.
fn round_trip(project: &Project, file: &str) {
    let original = project.commit().read(file);
    project.run(&["hook", "install"]).exits(0);
    let installed = project.read(file);
    project.run(&["hook", "install"]).exits(0).says("already");
    assert_eq!(project.read(file), installed);
    // A bad setting is the quickest thing for the hook to refuse.
    project
        .write("evmgate.toml", "typo = 1")
        .git("add evmgate.toml")
        .try_git(COMMIT)
        .exits(1)
        .says("unknown field `typo`");
    project.git("rm --force evmgate.toml").write("note", "").git("add note").git(COMMIT).remove("ran");

    project.run(&["hook", "uninstall"]).exits(0);
    assert_eq!(project.read(file), original);
    project.write("evmgate.toml", "typo = 1").git("add evmgate.toml").git(COMMIT).remove("ran");
}

#[test]
fn an_existing_hook_of_any_kind_is_kept() {
    for (path, text) in [
        (".git/hooks/pre-commit", "#!/usr/bin/env bash\ntouch ran\nexit 0\n"),
        (".git/hooks/pre-commit", "#!/usr/bin/env python3\nopen('ran', 'w')\n"),
        ("my-hooks/pre-commit", "#!/bin/sh\nexec touch ran"),
    ] {
        let project = Project::repository();
        script(&project, path, text);
        if path.starts_with("my-hooks") {
            project.git("config core.hooksPath my-hooks");
        }
        round_trip(&project, path);
    }
    let project = Project::repository();
    project.run(&["hook", "install"]).exits(0);
    project.run(&["hook", "uninstall"]).exits(0);
    assert!(!project.root.join(".git/hooks/pre-commit").exists() && !project.read(".git/config").contains("evmgate"));
}

#[test]
fn a_hooks_folder_that_repositories_share_checks_only_those_that_ask() {
    let (shared, projects) = (Project::empty(), [(); 3].map(|()| Project::repository()));
    for project in &projects {
        Outcome::of(command("git", &project.root).args(["config", "core.hooksPath"]).arg(&shared.root), "").exits(0);
        project.write("evmgate.toml", "typo = 1").git("add --all");
    }
    let [first, second, bystander] = &projects;
    first.run(&["hook", "install"]).exits(0);
    second.run(&["hook", "install"]).exits(0);
    bystander.git(COMMIT);
    first.try_git(COMMIT).exits(1);
    first.run(&["hook", "uninstall"]).exits(0);
    first.git(COMMIT);
    second.try_git(COMMIT).exits(1);
    second.run(&["hook", "uninstall"]).exits(0);
    assert_eq!(shared.root.read_dir().unwrap().count(), 0);
}

#[test]
fn husky_and_lefthook_run_it() {
    let set_up = |project: &Project, name: &str, args: &[&str]| {
        let program = tool("hook-managers/node_modules/.bin").join(name);
        Outcome::of(command(program, &project.root).env_remove("CI").args(args), "").exits(0);
    };
    let project = Project::repository();
    set_up(project.write(".husky/pre-commit", "touch ran\n"), "husky", &[]);
    round_trip(&project, ".husky/pre-commit");

    for (file, settings) in [
        (
            "lefthook.yml",
            "# ours\npre-commit:\n    parallel: true\n    commands:\n        own:\n            run: touch ran",
        ),
        ("lefthook.yml", "pre-commit:\n  jobs:\n  - run: touch ran\n"),
        (".lefthook.yaml", "post-commit:\n  commands:\n    own: {run: touch ran}\n"),
        ("lefthook.toml", "colors = false\n[pre-commit.commands.own]\nrun = 'touch ran'\n"),
    ] {
        let project = Project::repository();
        set_up(project.write(file, settings), "lefthook", &["install"]);
        round_trip(&project, file);
    }
}

#[test]
fn init_sets_everything_up_and_overwrites_nothing() {
    let project = Project::repository();
    project.run(&["init", "--action", "acme/evmgate@v1.0.0"]).exits(0);
    assert!(project.read(".github/workflows/evmgate.yml").ends_with("- uses: acme/evmgate@v1.0.0\n"));
    project.git("add --all").try_git(COMMIT).exits(0).says("1 in the baseline");
    project.write("src/Vault.sol", vault("Vault", true)).try_git("commit --all -m change").exits(1);

    // Every key that the template shows is a real one.
    let shown = project
        .read("evmgate.toml")
        .lines()
        .filter(|it| it.contains(['=', '[']))
        .map(|it| &it[2..])
        .collect::<Vec<_>>()
        .join("\n");
    project.write("evmgate.toml", shown).run(&["rules"]).exits(0);
    let state = project.state();
    project.run(&["init"]).exits(0).says(&format!("Kept {BASELINE}"));
    assert!(project.state() == state);
    project.run(&[]).exits(1);
    Project::empty().run(&["init"]).exits(2);
}

#[test]
fn the_workflow_reads_nothing_that_a_forks_pull_request_lacks() {
    let project = Project::repository();
    project.run(&["init", "--no-hook"]).exits(0).says("Fill in EVMGATE_REPOSITORY");
    let workflow = project.read(".github/workflows/evmgate.yml");
    assert!(workflow.contains("env:\n") && !workflow.contains("vars.") && !workflow.contains("secrets."), "{workflow}");
}

#[test]
fn cargo_runs_it_and_bash_completes_it() {
    let programs = Path::new(env!("CARGO_BIN_EXE_cargo-evmgate")).parent().unwrap();
    let mut cargo = command(env!("CARGO"), &repository(""));
    Outcome::of(cargo.env("PATH", programs).args(["evmgate", "examples/vault", "--no-build"]), "")
        .exits(1)
        .prints("reentrancy");

    let completions = run(programs, &["completions", "bash"]).exits(0).stdout;
    let ask = "COMP_WORDS=(evmgate baseline --pr); COMP_CWORD=2; _evmgate evmgate --pr baseline; echo ${COMPREPLY[@]}";
    assert_eq!(Outcome::of(&mut command("bash", programs), &format!("{completions}\n{ask}")).stdout, "--prune\n");
}
