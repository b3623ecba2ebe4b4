//! Hardhat's folders: as its settings write them out, or else where a build has put its output.

use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::Settings;
use crate::files::modified;
use crate::scope::Layout;
use crate::{foundry, is_project, is_source_file};

/// Hardhat 2's, which has the name of forge's; Hardhat 3's; and the Vyper plugin's.
pub const CACHE_FILES: [&str; 3] = ["solidity-files-cache.json", "compile-cache.json", "vyper-files-cache.json"];

/// The folders within a few levels of the root, outside dependencies and the artifacts of single files.
fn folders(root: &Path) -> impl Iterator<Item = PathBuf> {
    let is_own = |entry: &walkdir::DirEntry| {
        !["node_modules", ".git", "lib", "ignition"].iter().any(|name| entry.file_name() == *name)
            && !is_source_file(entry.path())
    };
    let walk = WalkDir::new(root).min_depth(1).max_depth(3).sort_by_file_name().into_iter();
    walk.filter_entry(move |entry| entry.file_type().is_dir() && is_own(entry)).flatten().map(|entry| entry.into_path())
}

/// Whether the settings may name source folders in a way that cannot be read from their text.
pub fn has_computed_sources(settings: &Settings) -> bool {
    settings.folders("sources").is_empty() && settings.mentions("sources")
        || ["SOURCE_PATHS", "get-source-paths"].iter().any(|subtask| settings.mentions(subtask))
}

/// Of the folders in which `holds` finds its kind of output, the one that was written last.
fn output_folder(settings: &Settings, key: &str, holds: impl Fn(&Path) -> Option<PathBuf>) -> PathBuf {
    let usual = settings.root.join(key);
    let found = || {
        let is_own = |folder: &Path| !folder.ancestors().take_while(|it| *it != settings.root).any(is_project);
        let marked = folders(&settings.root).filter_map(|folder| Some((modified(&holds(&folder)?), folder)));
        marked.filter(|(_, folder)| is_own(folder)).max().map(|(_, folder)| folder)
    };
    let may_be_moved = || holds(&usual).is_none() || settings.mentions(key);
    settings.folders(key).pop().or_else(|| may_be_moved().then(found).flatten()).unwrap_or(usual)
}

pub fn cache_folder(settings: &Settings) -> PathBuf {
    output_folder(settings, "cache", |folder| {
        CACHE_FILES.iter().map(|name| folder.join(name)).find(|file| super::cache::is_hardhats(file))
    })
}

pub fn layout(settings: &Settings, forge: Option<&foundry::Config>) -> Layout {
    let root = &settings.root;
    let artifacts = output_folder(settings, "artifacts", |folder| {
        let is_forges =
            folder.ends_with("out") || forge.is_some_and(|it| it.out == folder && !folder.ends_with("artifacts"));
        // Version 3 stages its build-info in the cache.
        Some(folder.join("build-info")).filter(|it| it.is_dir() && !is_forges && !folder.join(CACHE_FILES[1]).exists())
    });
    let mut sources = settings.folders("sources");
    match forge.filter(|_| settings.mentions("hardhat-foundry")) {
        _ if !sources.is_empty() => {}
        Some(forge) => sources.clone_from(&forge.layout.sources),
        _ if settings.mentions("sources") => {}
        _ => sources.push(root.join("contracts")),
    }
    let mut tests = settings.folders("tests");
    tests.push(root.join("test"));
    Layout {
        root: root.to_owned(),
        sources,
        tests,
        scripts: ["script", "scripts"].map(|name| root.join(name)).into(),
        dependencies: vec![root.join("lib"), root.join("node_modules")],
        artifacts: vec![artifacts],
        skip: Vec::new(),
    }
}
