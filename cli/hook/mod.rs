//! Adds evmgate to a repository's pre-commit hook, and takes it out. Every line that is added ends with a mark.

mod lefthook;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use evmgate_project::normalize;

use crate::git::Repository;
use crate::output::{self, one_line, say};
use crate::paths::Paths;

const MARK: &str = " # added by `evmgate hook install`";
/// A graphical git client may not have evmgate on its PATH. The line may be committed, so it holds no path itself.
const COMMAND: &str = r#""$(command -v evmgate || git config evmgate.program || echo evmgate)" hook run"#;
const PROGRAM_KEY: &str = "evmgate.program";
const SHELLS: [&str; 6] = ["sh", "bash", "dash", "zsh", "ksh", "ash"];
/// Where a hook goes that a line cannot be added to.
const EARLIER_HOOK: &str = "pre-commit.before-evmgate";

struct Places {
    /// The hook that git runs.
    hook: PathBuf,
    /// husky and lefthook rewrite that hook, and run what these files say.
    husky: Option<PathBuf>,
    lefthook: Option<PathBuf>,
    is_managed: bool,
}

impl Places {
    fn of(repository: &Repository) -> Result<Self> {
        let folder = normalize(&repository.root.join(repository.ask(["rev-parse", "--git-path", "hooks"])?));
        let hook = folder.join("pre-commit");
        let is_huskys = folder.ends_with("_") && (folder.join("h").exists() || folder.ends_with(".husky/_"));
        let husky = if is_huskys { folder.parent().map(Path::to_owned) } else { Some(repository.root.join(".husky")) };
        let husky =
            husky.filter(|husky| (is_huskys || husky.is_dir()) && *husky != folder).map(|it| it.join("pre-commit"));
        let lefthook = lefthook::settings_file(&repository.root);
        let is_lefthooks =
            lefthook.is_some() && fs::read_to_string(&hook).is_ok_and(|text| text.contains("call_lefthook"));
        Ok(Self { hook, husky, lefthook, is_managed: is_huskys || is_lefthooks })
    }
}

fn read(path: &Path) -> Result<String> {
    let bytes = if path.exists() { fs::read(path) } else { Ok(Vec::new()) };
    Ok(String::from_utf8_lossy(&bytes.with_context(|| format!("{}: cannot read it", path.display()))?).into_owned())
}

/// Keeps the file's permissions, and a link to it.
fn rewrite(path: &Path, text: &str) -> Result<()> {
    let real = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let permissions = real.metadata().map(|metadata| metadata.permissions());
    let write = || {
        output::replace_file(&real, text.as_bytes())?;
        #[cfg(unix)]
        let permissions =
            permissions.or_else(|_| Ok::<_, std::io::Error>(std::os::unix::fs::PermissionsExt::from_mode(0o755)));
        permissions.map_or(Ok(()), |permissions| fs::set_permissions(&real, permissions))
    };
    write().with_context(|| format!("{}: cannot write it", path.display()))
}

fn is_executable(path: &Path) -> bool {
    #[cfg(unix)]
    return path.metadata().is_ok_and(|metadata| std::os::unix::fs::MetadataExt::mode(&metadata) & 0o100 != 0);
    #[cfg(not(unix))]
    path.exists()
}

fn line() -> String {
    format!("{COMMAND} || exit $?{MARK}\n")
}

fn new_hook() -> String {
    let earlier = format!("\"$(dirname \"$0\")/{EARLIER_HOOK}\"");
    format!("#!/bin/sh\nif [ -x {earlier} ]; then {earlier} \"$@\" || exit $?; fi{MARK}\n{}", line())
}

/// evmgate goes first, since a script may end with `exit` or `exec`.
fn with_line(script: &str) -> String {
    let (first, rest) = script.split_once('\n').unwrap_or((script, ""));
    if first.starts_with("#!") { format!("{first}\n{}{rest}", line()) } else { line() + script }
}

fn add_to_hook(hook: &Path, script: &str) -> Result<()> {
    let first = script.lines().next().unwrap_or_default();
    let is_shell = first.starts_with("#!") && first.split(['/', ' ']).any(|word| SHELLS.contains(&word));
    if is_shell && is_executable(hook) && !hook.is_symlink() && !script.contains('\u{fffd}') {
        return rewrite(hook, &with_line(script));
    }
    if hook.symlink_metadata().is_ok() {
        let earlier = hook.with_file_name(EARLIER_HOOK);
        anyhow::ensure!(earlier.symlink_metadata().is_err(), "{}: it is in the way; move it", earlier.display());
        fs::rename(hook, earlier)?;
    }
    rewrite(hook, &new_hook())
}

pub fn install(paths: &Paths) -> Result<()> {
    let repository = Repository::open(&paths.root)?;
    let places = Places::of(&repository)?;
    let add = |path: &Path, add: &dyn Fn(&str) -> Result<()>| {
        let (text, name) = (read(path)?, one_line(&paths.for_reader(path)));
        if text.contains(MARK) {
            say(&format!("evmgate is already in {name}."));
        } else {
            add(&text)?;
            say(&format!("Added evmgate to {name}."));
        }
        anyhow::Ok(())
    };
    if let Some(settings) = &places.lefthook {
        add(settings, &|text| rewrite(settings, &lefthook::with_command(settings, text)?))?;
    }
    if let Some(script) = &places.husky {
        add(script, &|text| rewrite(script, &with_line(text)))?;
    }
    // Until husky or lefthook has set up this clone, nothing runs their files.
    if !places.is_managed {
        add(&places.hook, &|text| add_to_hook(&places.hook, text))?;
    }
    if repository.root.join(".pre-commit-config.yaml").exists() {
        say(
            "`pre-commit install` may rewrite the hook. To be safe from that, list evmgate in .pre-commit-config.yaml instead.",
        );
    }
    repository.ask([
        "config".as_ref(),
        "--local".as_ref(),
        PROGRAM_KEY.as_ref(),
        std::env::current_exe()?.as_os_str(),
    ])?;
    Ok(())
}

pub fn uninstall(paths: &Paths) -> Result<()> {
    let repository = Repository::open(&paths.root)?;
    let Places { hook, husky, lefthook, .. } = Places::of(&repository)?;
    // Where pre-commit and lefthook put a hook that they find.
    let displaced = ["legacy", "old"].map(|extension| hook.with_extension(extension));
    let mut is_found = false;
    for path in [hook].into_iter().chain(displaced).chain(husky).chain(lefthook) {
        let text = read(&path)?;
        let rest: String = text.split_inclusive('\n').filter(|line| !line.trim_end().ends_with(MARK)).collect();
        if rest == text {
            continue;
        }
        let earlier = path.with_file_name(EARLIER_HOOK);
        if text == new_hook() && earlier.symlink_metadata().is_ok() {
            fs::rename(earlier, &path)?;
        } else if text == new_hook() || text == line() {
            fs::remove_file(&path)?;
        } else {
            rewrite(&path, &rest)?;
        }
        say(&format!("Removed evmgate from {}.", one_line(&paths.for_reader(&path))));
        is_found = true;
    }
    if !is_found {
        say("evmgate is in no hook of this repository.");
    }
    _ = repository.ask(["config", "--local", "--remove-section", "evmgate"]);
    Ok(())
}
