//! The user's own plugin folder. Its libraries load in every run.

use std::env::consts::DLL_EXTENSION;
use std::path::PathBuf;

use anyhow::{Context, Result};

const FOLDER_VARIABLE: &str = "EVMGATE_PLUGINS";

/// A relative path would lead into the project under check, so it does not count.
pub fn folder() -> Option<PathBuf> {
    let named = |variable: &str| std::env::var_os(variable).map(PathBuf::from).filter(|path| path.is_absolute());
    let data = || named("XDG_DATA_HOME").or_else(|| Some(std::env::home_dir()?.join(".local/share")));
    named(FOLDER_VARIABLE).or_else(|| Some(data()?.join("evmgate/plugins"))).filter(|path| path.is_absolute())
}

pub fn libraries() -> Result<Vec<PathBuf>> {
    let Some(folder) = folder().filter(|folder| folder.exists()) else { return Ok(Vec::new()) };
    let list = || folder.read_dir()?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>();
    let mut libraries = list().with_context(|| format!("{}: cannot read the plugin folder", folder.display()))?;
    libraries.retain(|path| path.extension().is_some_and(|it| it == DLL_EXTENSION));
    libraries.sort();
    Ok(libraries)
}
