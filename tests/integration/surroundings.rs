//! Links, pipes, disks and line ends that misbehave.

use std::os::unix::fs::symlink;
use std::process::Stdio;

use crate::inputs::example_code;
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
