//! Links, pipes, disks and line ends that misbehave, and interruptions.

use std::os::unix::fs::{PermissionsExt, symlink};
use std::process::{Command, Stdio};

use crate::inputs::example_code;
use crate::plugins::with_c_plugin;
use crate::project::{Project, vault};
use crate::tools::{Mode, Outcome, command, evmgate};

#[test]
fn links_in_a_circle_change_nothing_and_a_dead_one_is_not_passed_over() {
    let project = Project::example();
    symlink(".", project.root.join("src/again")).unwrap();
    symlink("..", project.root.join("up")).unwrap();
    assert_eq!(project.check(&["--no-build"]).exits(1).places().len(), 1);

    let folder = Project::empty();
    folder.write("codes/vault.hex", example_code("deployedBytecode"));
    symlink(".", folder.root.join("codes/again")).unwrap();
    assert_eq!(folder.check(&["codes"]).exits(1).checked().len(), 1);
    symlink("gone.hex", folder.root.join("codes/dead.hex")).unwrap();
    folder.run(&["codes"]).exits(2).says("dead.hex");
}

#[test]
fn a_closed_pipe_keeps_the_verdict() {
    let (project, (reader, writer)) = (Project::example(), std::io::pipe().unwrap());
    drop(reader);
    let mut command = evmgate(&project.root);
    let status = command.arg("--no-build").stdout(writer.try_clone().unwrap()).stderr(writer).status().unwrap();
    assert_eq!(status.code(), Some(1));
}

#[cfg(target_os = "linux")]
#[test]
fn a_report_that_cannot_be_written_is_exit_2_and_the_old_file_stays() {
    let project = Project::example();
    let full = std::fs::File::create("/dev/full").unwrap();
    let status = evmgate(&project.root).arg("--no-build").stdout(full).stderr(Stdio::null()).status().unwrap();
    assert_eq!(status.code(), Some(2));

    // With no room for any file, each write fails as on a full disk.
    project.write("report.sarif", "earlier");
    let script = r#"trap '' XFSZ; ulimit -f 0; exec "$0" --no-build --format sarif --output report.sarif"#;
    let mut shell = command("sh", &project.root);
    shell.args(["-c", script, env!("CARGO_BIN_EXE_evmgate")]);
    Outcome::of(&mut shell, "").exits(2).says("report.sarif: cannot write it");
    assert_eq!(project.read("report.sarif"), "earlier");
    assert!(project.root.read_dir().unwrap().all(|it| !it.unwrap().file_name().to_string_lossy().starts_with(".tmp")));
}

#[test]
fn a_lone_carriage_return_ends_a_line_and_what_a_comment_covers() {
    let project = Project::foundry(Mode::Plain, "");
    let source =
        vault("Vault", true).replace("    mapping", "    // evmgate-ignore reentrancy: elsewhere\n    mapping");
    project.write("src/Vault.sol", source.replace('\n', "\r"));
    assert_eq!(project.check(&[]).exits(1).places(), ["src/Vault.sol:10:23"]);
}

/// The permissions of what a command that gets killed leaves in the temporary folder.
fn left_by(command: &mut Command) -> Vec<u32> {
    let temporary = Project::empty();
    assert_eq!(command.env("TMPDIR", &temporary.root).output().unwrap().status.code(), None);
    let entries = temporary.root.read_dir().unwrap();
    entries.map(|entry| entry.unwrap().metadata().unwrap().permissions().mode() & 0o777).collect()
}

#[test]
fn an_interrupted_check_keeps_the_old_report_and_leaves_nothing_for_other_users() {
    let folder = with_c_plugin("MISBEHAVE=extern int kill(int, int); kill(getppid(), 9)");
    folder.write("report.txt", "earlier");
    assert_eq!(left_by(evmgate(&folder.root).args(["code.hex", "--plugin=sample.so", "--output=report.txt"])), [0o600]);
    assert_eq!(folder.read("report.txt"), "earlier");

    let (project, shims) = (Project::repository(), Project::empty());
    project.write("src/New.sol", vault("New", true));
    let forge = shims.write("forge", "#!/bin/sh\nkill -9 $PPID").root.join("forge");
    std::fs::set_permissions(forge, PermissionsExt::from_mode(0o755)).unwrap();
    let path = format!("{}:{}", shims.root.display(), std::env::var("PATH").unwrap());
    assert_eq!(left_by(evmgate(&project.root).env("PATH", path).args(["--base=main", "--no-cache"])), [0o700]);
}
