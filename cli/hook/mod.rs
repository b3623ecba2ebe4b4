//! Adds evmgate to a repository's pre-commit hook, and takes it out. Every line that is added ends with a mark.

mod lefthook;
mod script;

use std::fs;
use std::path::{Path, PathBuf};

use alloy_primitives::{hex, keccak256};
use anyhow::{Context, Result};
use evmgate_project::normalize;

use crate::git::Repository;
use crate::output::{self, one_line, say};
use crate::paths::Paths;

const MARK: &str = " # added by `evmgate hook install`";
/// A graphical git client may not have evmgate on its PATH. The line may be committed, so it holds no path itself.
const COMMAND: &str = r#""$(command -v evmgate || git config evmgate.program || echo evmgate)" hook run"#;
const PROGRAM_KEY: &str = "evmgate.program";
const ID_KEY: &str = "evmgate.id";

struct Places {
    /// The hook that git runs.
    hook: PathBuf,
    /// husky and lefthook rewrite that hook, and run what these files say.
    husky: Option<PathBuf>,
    lefthook: Option<PathBuf>,
    is_managed: bool,
    /// If other repositories may share the hook, what tells this one from them.
    id: Option<String>,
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
        let is_own = [Some(&*repository.root), repository.shared_state.parent()]
            .into_iter()
            .flatten()
            .any(|it| folder.starts_with(it));
        let fresh_id = || hex::encode(&keccak256(repository.shared_state.as_os_str().as_encoded_bytes())[..4]);
        let id = (!is_own).then(|| repository.ask(["config", "--local", ID_KEY]).unwrap_or_else(|_| fresh_id()));
        Ok(Self { id, hook, husky, lefthook, is_managed: is_huskys || is_lefthooks })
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

pub fn install(paths: &Paths) -> Result<()> {
    let repository = Repository::open(&paths.root)?;
    let places = Places::of(&repository)?;
    let add = |path: &Path, sign: &str, add: &dyn Fn(&str) -> Result<()>| {
        let (text, name) = (read(path)?, one_line(&paths.for_reader(path)));
        if text.contains(sign) {
            say(&format!("evmgate is already in {name}."));
        } else {
            add(&text)?;
            say(&format!("Added evmgate to {name}."));
        }
        anyhow::Ok(())
    };
    if let Some(settings) = &places.lefthook {
        add(settings, MARK, &|text| rewrite(settings, &lefthook::with_command(settings, text)?))?;
    }
    if let Some(script) = &places.husky {
        add(script, MARK, &|text| rewrite(script, &script::with_line(text, &script::line(None))))?;
    }
    // Until husky or lefthook has set up this clone, nothing runs their files.
    if !places.is_managed {
        let line = script::line(places.id.as_deref());
        add(&places.hook, line.trim_end(), &|text| script::add(&places.hook, text, &line))?;
    }
    if repository.root.join(".pre-commit-config.yaml").exists() {
        say(
            "`pre-commit install` may rewrite the hook. To be safe from that, list evmgate in .pre-commit-config.yaml instead.",
        );
    }
    repository.ask(["config", "--local", PROGRAM_KEY, &std::env::current_exe()?.to_string_lossy()])?;
    places.id.map(|id| repository.ask(["config", "--local", ID_KEY, &id])).transpose()?;
    Ok(())
}

pub fn uninstall(paths: &Paths) -> Result<()> {
    let repository = Repository::open(&paths.root)?;
    let Places { hook, husky, lefthook, id, .. } = Places::of(&repository)?;
    // Where pre-commit and lefthook put a hook that they find.
    let displaced = ["legacy", "old"].map(|extension| hook.with_extension(extension));
    let mut is_found = false;
    for path in [hook].into_iter().chain(displaced).chain(husky).chain(lefthook) {
        if !script::remove(&path, id.as_deref())? {
            continue;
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
