//! Which projects a commit concerns.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::Result;
use evmgate_project::{is_build_input, is_project, settings_files};

use crate::git::{Repository, Snapshot};
use crate::policy::is_policy_file;

/// A changed path, and whether it is a submodule or a link.
pub type Change = (PathBuf, bool);

pub struct Touched {
    /// What is staged, as it is built.
    pub staged: Snapshot,
    /// The changed files that can matter.
    pub changed: Vec<PathBuf>,
    pub is_sources_only: bool,
    /// The files that some project's build settings are read from.
    pub settings: BTreeSet<PathBuf>,
    pub affected: BTreeSet<PathBuf>,
    pub unaffected: Vec<PathBuf>,
    /// Projects that the commit removes. They may leave their contracts behind.
    pub removed: Vec<PathBuf>,
}

/// Whether its name alone shows that a change can matter.
pub fn is_input((path, is_special): &Change) -> bool {
    *is_special || is_build_input(path) || is_policy_file(path)
}

/// The names by which another project can import from this one.
fn names(project: &Path, staged: &Snapshot) -> Vec<String> {
    let package: Option<serde_json::Value> = serde_json::from_str(&staged.text(&project.join("package.json"))).ok();
    let package = package.and_then(|package| Some(package["name"].as_str()?.to_owned()));
    let folder = project.file_name().map(|name| name.to_string_lossy());
    package.into_iter().chain(folder.into_iter().flat_map(|name| [format!("/{name}"), format!("{name}/")])).collect()
}

/// The projects that hold a changed file, and those that may use it.
fn affected(
    repository: &Repository,
    staged: &Snapshot,
    all: &BTreeSet<PathBuf>,
    changed: &[PathBuf],
) -> BTreeSet<PathBuf> {
    let holder = |path: &Path| path.ancestors().find(|folder| all.contains(*folder)).map(Path::to_owned);
    let mut affected = BTreeSet::new();
    let mut pending: Vec<PathBuf> = changed.to_vec();
    while let Some(path) = pending.pop().filter(|_| affected.len() < all.len()) {
        // A file outside all projects, such as a shared library or lock file, may matter to any.
        let Some(project) = holder(&path) else { return all.clone() };
        if affected.insert(project.clone()) && all.len() > 1 {
            pending.extend(
                all.iter().filter(|inner| inner.starts_with(&project) && path.parent() == Some(&project)).cloned(),
            );
            pending.extend(repository.staged_mentions(&names(&project, staged)).iter().filter_map(|path| holder(path)));
        }
    }
    affected
}

/// Vyper's artifacts do not list their imports.
fn has_imports_listed(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "sol")
}

impl Touched {
    /// `None` if no project is concerned. `named` are files that count as changed though they are not.
    pub fn of(
        repository: &Repository,
        (index, before): (&Snapshot, &[&Snapshot]),
        mut changes: Vec<Change>,
        named: Vec<PathBuf>,
    ) -> Result<Option<Self>> {
        // A project's settings file may be on disk only.
        let mut projects = index.projects(|folder| index.is_project(folder) || is_project(folder), before);
        let by_project: Vec<_> = projects.iter().map(|root| (root.clone(), settings_files(root, index))).collect();
        let settings: BTreeSet<PathBuf> = by_project.iter().flat_map(|(_, files)| files).cloned().collect();
        changes.retain(|change| is_input(change) || settings.contains(&change.0));
        let is_sources_only = changes.iter().all(|(path, is_special)| !is_special && has_imports_listed(path));
        let changed: Vec<PathBuf> = changes.into_iter().map(|it| it.0).chain(named).collect();
        if changed.is_empty() {
            return Ok(None);
        }

        let staged = index.for_building(repository, &Vec::from_iter(projects.clone()))?;
        projects.retain(|root| staged.is_project(root));
        let mut affected = affected(repository, &staged, &projects, &changed);
        let reconfigured = by_project.into_iter().filter(|(_, files)| files.iter().any(|file| changed.contains(file)));
        affected.extend(reconfigured.map(|(root, _)| root).filter(|root| projects.contains(root)));
        let unaffected = projects.difference(&affected).cloned().collect();
        let earlier = before.iter().flat_map(|commit| commit.projects(|folder| commit.is_project(folder), &[]));
        let removed: Vec<PathBuf> = earlier.filter(|root| !projects.contains(root)).collect();
        let is_concerned = !affected.is_empty() || !removed.is_empty();
        Ok(is_concerned.then_some(Self { staged, changed, is_sources_only, settings, affected, unaffected, removed }))
    }
}
