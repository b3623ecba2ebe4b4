//! Runs a project's own build.

use std::fs::{self, File};
use std::io::ErrorKind;
use std::path::Path;
use std::process::Stdio;
use std::time::SystemTime;

use crate::files::modified;
use crate::toolchain::Toolchain;
use crate::{Options, Problem};

const SHOWN_LINES: usize = 40;

pub enum Failure {
    ToolMissing(Problem),
    Failed(Problem),
}

/// `sources` are the files whose artifacts are wanted. With `is_afresh`, the tool compiles everything again. That is
/// not left to `--force`, with which forge also deletes the failures that its fuzzer has saved.
pub fn run(toolchain: &dyn Toolchain, sources: &[&Path], is_afresh: bool, options: &Options) -> Result<(), Failure> {
    let (root, name) = (&toolchain.layout().root, toolchain.name());
    let mut command = toolchain.build_command(sources).map_err(Failure::ToolMissing)?;
    toolchain.caches().iter().filter(|_| is_afresh).for_each(|cache| _ = fs::remove_file(cache));
    command.current_dir(root).env("NO_COLOR", "1").stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
    // In a git hook these name the commit in progress, and would mislead the git that forge runs.
    for name in ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"] {
        command.env_remove(name);
    }
    let cannot_run = |error: std::io::Error| {
        let program = name.split(' ').next().unwrap_or(name);
        let problem = Problem::new(
            root,
            format!("cannot run `{name}`: {error}"),
            format!("install {program} and put it on PATH"),
        );
        if error.kind() == ErrorKind::NotFound { Failure::ToolMissing(problem) } else { Failure::Failed(problem) }
    };
    let start = SystemTime::now();
    let child = command.spawn().map_err(cannot_run)?;
    (options.on_build)(name);
    let output = child.wait_with_output().map_err(cannot_run)?;
    if output.status.success() {
        // A build that had nothing to do has written nothing, yet it has seen the present settings.
        let mark = toolchain.build_mark();
        if modified(&mark).is_some_and(|time| time < start) {
            _ = File::open(mark).and_then(|file| file.set_modified(start));
        }
        return Ok(());
    }
    let text =
        String::from_utf8_lossy(if output.stderr.trim_ascii().is_empty() { &output.stdout } else { &output.stderr });
    // Warnings can come first and run long.
    let errors = text.lines().skip_while(|line| !line.contains("Error"));
    let lines: Vec<&str> = if text.contains("Error") { errors.collect() } else { text.lines().collect() };
    let cause = format!(
        "`{name}` failed ({}):\n{}",
        output.status,
        lines[..lines.len().min(SHOWN_LINES)].join("\n").trim_end()
    );
    Err(Failure::Failed(Problem::new(root, cause, format!("make `{name}` pass, then run evmgate again"))))
}
