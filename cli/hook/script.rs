//! evmgate's line in a hook script.

use std::fs;
use std::path::Path;

use anyhow::{Result, ensure};

use super::{COMMAND, ID_KEY, MARK, read, rewrite};

const SHELLS: [&str; 6] = ["sh", "bash", "dash", "zsh", "ksh", "ash"];
/// Where a hook goes that a line cannot be added to.
const EARLIER_HOOK: &str = "pre-commit.before-evmgate";

fn is_executable(path: &Path) -> bool {
    #[cfg(unix)]
    return path.metadata().is_ok_and(|metadata| std::os::unix::fs::MetadataExt::mode(&metadata) & 0o100 != 0);
    #[cfg(not(unix))]
    path.exists()
}

/// With an id, it runs only in the repository that has it.
pub fn line(id: Option<&str>) -> String {
    let guard = id.map(|id| format!("[ \"$(git config {ID_KEY})\" != {id} ] || ")).unwrap_or_default();
    format!("{guard}{COMMAND} || exit $?{MARK}\n")
}

/// The start of a hook that evmgate makes.
fn preamble() -> String {
    let earlier = format!("\"$(dirname \"$0\")/{EARLIER_HOOK}\"");
    format!("#!/bin/sh\nif [ -x {earlier} ]; then {earlier} \"$@\" || exit $?; fi{MARK}\n")
}

/// evmgate goes first, since a script may end with `exit` or `exec`.
pub fn with_line(script: &str, line: &str) -> String {
    let (first, rest) = script.split_once('\n').unwrap_or((script, ""));
    if first.starts_with("#!") { format!("{first}\n{line}{rest}") } else { format!("{line}{script}") }
}

pub fn add(hook: &Path, script: &str, line: &str) -> Result<()> {
    let first = script.lines().next().unwrap_or_default();
    let is_shell = first.starts_with("#!") && first.split(['/', ' ']).any(|word| SHELLS.contains(&word));
    if is_shell && is_executable(hook) && !hook.is_symlink() && !script.contains('\u{fffd}') {
        return rewrite(hook, &with_line(script, line));
    }
    if hook.symlink_metadata().is_ok() {
        let earlier = hook.with_file_name(EARLIER_HOOK);
        ensure!(earlier.symlink_metadata().is_err(), "{}: it is in the way; move it", earlier.display());
        fs::rename(hook, earlier)?;
    }
    rewrite(hook, &(preamble() + line))
}

/// Takes out the marked lines, but for those of other repositories. Whether there were any.
pub fn remove(path: &Path, id: Option<&str>) -> Result<bool> {
    let (text, own) = (read(path)?, line(id));
    let is_others = |it: &str| it.contains(ID_KEY) && it != own;
    let is_shared = text.split_inclusive('\n').any(is_others);
    let is_kept = |it: &&str| if is_shared { *it != own } else { !it.trim_end().ends_with(MARK) };
    let rest: String = text.split_inclusive('\n').filter(is_kept).collect();
    let (is_made, earlier) = (text.replace(&own, "") == preamble(), path.with_file_name(EARLIER_HOOK));
    if rest == text {
        return Ok(false);
    } else if is_made && earlier.symlink_metadata().is_ok() {
        fs::rename(earlier, path)?;
    } else if is_made || rest.is_empty() && path.extension().is_none() {
        fs::remove_file(path)?;
    } else {
        rewrite(path, &rest)?;
    }
    Ok(true)
}
