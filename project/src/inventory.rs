//! Every source file of a project, so that each can be checked or accounted for.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use crate::scope::{Layout, Role};
use crate::{Problem, Selection, Skipped, is_project, is_source_file};

#[derive(Default)]
pub struct Inventory {
    /// Sorted. Dependencies are among them only if `targets` might name one.
    pub files: Vec<PathBuf>,
    pub skipped: Vec<Skipped>,
    pub problems: Vec<Problem>,
}

/// A folder that holds no code of the team's own: hidden, installed by npm, or marked as a cache, as Cargo's is.
pub fn is_generated_folder(folder: &Path) -> bool {
    let name = folder.file_name().unwrap_or_default();
    name.as_encoded_bytes().starts_with(b".")
        || name == "node_modules"
        || name == "target" && folder.join("CACHEDIR.TAG").exists()
}

impl Inventory {
    pub fn of(layout: &Layout, selection: &Selection) -> Self {
        let libraries = layout.dependencies.iter().filter(|_| selection.has_targets());
        let mut configured: Vec<&PathBuf> =
            layout.sources.iter().chain(&layout.tests).chain(&layout.scripts).chain(libraries).collect();
        configured.sort();
        configured.dedup();
        let rest = (!configured.contains(&&layout.root)).then_some((&layout.root, false));
        let mut inventory = Self::default();
        for (folder, is_configured) in configured.iter().map(|&it| (it, true)).chain(rest).filter(|it| it.0.exists()) {
            let enters = |entry: &DirEntry| {
                let path = entry.path();
                if entry.depth() == 0 || !entry.file_type().is_dir() {
                    return true;
                }
                let is_listed = |folders: &[PathBuf]| folders.iter().any(|it| it == path);
                if !is_configured && is_listed(&layout.artifacts)
                    || configured.iter().any(|it| *it == path)
                    || path.ends_with(".git")
                {
                    return false;
                }
                let is_library = is_listed(&layout.dependencies) || path.ends_with("node_modules");
                if is_library && (layout.role(path, selection) != Role::Owned || path.ends_with("node_modules")) {
                    let is_among_sources = layout.sources.contains(folder) && *folder != layout.root;
                    inventory.skipped.extend(is_among_sources.then(|| Skipped::new(path, "", "dependency folder")));
                    return false;
                }
                // A build compiles all that is in its folders. Elsewhere, a project answers for its own files.
                is_configured || !is_generated_folder(path) && !is_project(path)
            };
            for entry in WalkDir::new(folder).follow_links(is_configured).into_iter().filter_entry(enters) {
                match entry {
                    Ok(entry) if entry.file_type().is_file() && is_source_file(entry.path()) => {
                        inventory.files.push(entry.into_path());
                    }
                    Ok(_) => {}
                    // A link that leads in a circle or nowhere hides no source.
                    Err(error) if error.io_error().is_none_or(|error| error.kind() == ErrorKind::NotFound) => {}
                    Err(error) => {
                        let path = error.path().unwrap_or(folder);
                        if is_configured && layout.role(path, selection) == Role::Owned {
                            inventory.problems.push(Problem::new(path, &error, "make it readable"));
                        }
                    }
                }
            }
        }
        inventory.files.sort();
        inventory.files.dedup();
        inventory
    }
}
