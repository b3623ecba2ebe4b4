//! The user's own plugin folder. Its libraries load in every run.

use std::env::consts::DLL_EXTENSION;
use std::path::PathBuf;

use anyhow::{Context, Result};

const FOLDER_VARIABLE: &str = "EVMGATE_PLUGINS";

pub fn folder() -> Option<PathBuf> {
    crate::paths::user_folder(FOLDER_VARIABLE, ("XDG_DATA_HOME", ".local/share"), "plugins")
}

pub fn libraries() -> Result<Vec<PathBuf>> {
    let Some(folder) = folder().filter(|folder| folder.exists()) else { return Ok(Vec::new()) };
    let list = || folder.read_dir()?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>();
    let mut libraries = list().with_context(|| format!("{}: cannot read the plugin folder", folder.display()))?;
    libraries.retain(|path| path.extension().is_some_and(|it| it == DLL_EXTENSION));
    libraries.sort();
    Ok(libraries)
}
