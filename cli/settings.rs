//! `evmgate.toml`.

use std::path::Path;

use anyhow::{Context, Result};
use evmgate_project::Selection;
use serde::Deserialize;

const FILE_NAME: &str = "evmgate.toml";

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Settings {
    #[serde(default)]
    targets: Vec<String>,
    #[serde(default)]
    exclude: Vec<String>,
}

/// Reads the named file, or else the nearest one from `start` up to `root`.
pub fn load(named: Option<&Path>, start: &Path, root: &Path) -> Result<Selection> {
    let folders = start.ancestors().take_while(|folder| folder.starts_with(root));
    let nearest = || folders.map(|folder| folder.join(FILE_NAME)).find(|path| path.exists());
    let Some(path) = named.map(Path::to_owned).or_else(nearest) else { return Ok(Selection::default()) };
    let read = || -> Result<Selection> {
        let settings: Settings = toml::from_str(&std::fs::read_to_string(&path)?)?;
        Ok(Selection::new(path.parent().unwrap_or(root), &settings.targets, &settings.exclude)?)
    };
    read().with_context(|| format!("{}: cannot use these settings", path.display()))
}
