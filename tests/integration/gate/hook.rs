//! What the hook judges.

use std::os::unix::process::CommandExt;
use std::process::Stdio;

use super::BASELINE;
use crate::project::{Project, foundry_toml, vault};
use crate::tools::{Mode, Outcome, command, evmgate, repository, tool};

const COMMIT: &str = "commit -m change";

#[test]
fn what_is_staged_decides() {
    let project = Project::repository();
    project.run(&["hook", "install"]).exits(0);
    project.write("README.md", "").git("add README.md");
    assert_eq!(project.try_git(COMMIT).exits(0).stderr, "");
    assert!(!project.root.join(".git/evmgate").exists());

    project.write("src/Vault.sol", vault("Vault", true)).git("add src").write("src/Vault.sol", vault("Vault", false));
    let state = project.state();
    project.run(&["hook", "run"]).exits(1).prints("src/Vault.sol:9");
    assert!(project.state() == state);
    project.try_git(COMMIT).exits(1).says("Vault.withdraw()");

    project
        .edit("src/Old.sol", "contract", "// harmless\ncontract")
        .git("add src")
        .write("src/Vault.sol", vault("Vault", true));
    project.write("src/Untracked.sol", "contract {");
    assert_eq!(project.try_git(COMMIT).exits(0).says("1 there before").builds(), 1);
    project.remove("src/Untracked.sol");
    project.try_git("commit --all -m change").exits(1).says("Vault.withdraw()");

    // The baseline counts once it is staged, and fresh artifacts save the build.
    project.run(&["baseline"]).exits(0);
    project.try_git("commit src/Vault.sol -m change").exits(1);
    assert_eq!(project.git(&format!("add src {BASELINE}")).try_git(COMMIT).exits(0).builds(), 0);
}

#[test]
fn a_first_commit_a_second_work_tree_and_a_merge() {
    let project = Project::empty();
    project
        .write("contracts/foundry.toml", foundry_toml(Mode::Plain, ""))
        .write("contracts/src/Vault.sol", vault("Vault", true));
    project.write("broken/foundry.toml", foundry_toml(Mode::Plain, "")).write("broken/src/A.sol", "contract {");
    project.write(".gitignore", super::IGNORED).git("init").run(&["hook", "install"]).exits(0);
    project.git("add contracts").try_git(COMMIT).exits(1).says("contracts/src/Vault.sol:9");
    project.commit().git("worktree add ../other");

    // Another package that does not build is not this commit's concern.
    project.write("../other/contracts/src/New.sol", vault("New", true)).git("-C ../other add --all");
    project.try_git("-C ../other commit -m change").exits(1).says("New.withdraw()").says("1 there before");
    project.git("-C ../other commit --no-verify -m change").git("merge --no-ff --no-commit other").git(COMMIT);
}

#[test]
fn an_interrupted_hook_leaves_the_files_and_the_next_run_whole() {
    let project = Project::repository();
    project.write("src/Vault.sol", vault("Vault", true)).git("add src").write("src/Vault.sol", vault("Vault", false));
    let state = project.state();
    let mut child =
        evmgate(&project.root).args(["hook", "run"]).process_group(0).stderr(Stdio::piped()).spawn().unwrap();
    let mut line = String::new();
    std::io::BufRead::read_line(&mut std::io::BufReader::new(child.stderr.take().unwrap()), &mut line).unwrap();
    assert!(line.starts_with("Running"), "{line}");
    Outcome::of(command("sh", &project.root).args(["-c", &format!("kill -KILL -{}", child.id())]), "").exits(0);
    child.wait().unwrap();
    assert!(project.state() == state);
    project.run(&["hook", "run"]).exits(1).prints("Vault.withdraw()");
}

#[test]
fn the_real_pre_commit_runs_the_published_hook() {
    let (hooks, project) = (Project::empty(), Project::repository());
    hooks
        .write(".pre-commit-hooks.yaml", std::fs::read(repository(".pre-commit-hooks.yaml")).unwrap())
        .start()
        .git("tag v1");
    let config = format!("repos:\n- repo: '{}'\n  rev: v1\n  hooks: [{{id: evmgate-system}}]\n", hooks.root.display());
    project.write(".pre-commit-config.yaml", config).commit();
    let run = |program: &std::path::Path, args: &str| {
        let mut shell = command("sh", &project.root);
        shell.env("PRE_COMMIT_HOME", hooks.root.with_file_name("home"));
        shell.env("EXTRA", std::path::Path::new(env!("CARGO_BIN_EXE_evmgate")).parent().unwrap());
        Outcome::of(shell.args(["-c", &format!("PATH=$EXTRA:$PATH exec \"$0\" {args}")]).arg(program), "")
    };
    let (pre_commit, git) = (tool("hook-managers/python/bin/pre-commit"), std::path::Path::new("git"));
    run(&pre_commit, "install").exits(0);
    project.write("src/Vault.sol", vault("Vault", true)).git("add src").write("src/Vault.sol", vault("Vault", false));
    run(git, COMMIT).exits(1).says("Vault.withdraw()");
    assert_eq!(project.read("src/Vault.sol"), vault("Vault", false));
    project.edit("src/Vault.sol", "contract", "// fixed\ncontract").git("add src");
    run(git, COMMIT).exits(0).says("Passed");
    run(&pre_commit, "run --all-files").exits(1).prints("Old.withdraw()");
}
