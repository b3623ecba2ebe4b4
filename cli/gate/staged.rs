//! Checks what is staged against `HEAD`, under the staged policy.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use anyhow::Result;
use evmgate_project::{Contract, Discovery, Found, Request, is_build_input, is_project};

use super::change::{conclude, named};
use super::compiled::Compiled;
use super::earlier::{Earlier, Version};
use super::examination::Examination;
use super::judge::judge;
use super::matching::Today;
use super::workshop::Workshop;
use super::{Scope, Verdict};
use crate::args::CheckArgs;
use crate::git::{Repository, Snapshot};
use crate::inputs;
use crate::paths::Paths;
use crate::policy::{Tree, is_policy_file};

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

/// Takes out the contracts that were compiled from no changed file. Files are compared by name, since a link can give
/// one two paths.
fn take_untouched(discovery: &mut Discovery, changed: &[PathBuf]) -> Vec<Contract> {
    let changed: HashSet<_> = changed.iter().filter_map(|path| path.file_name()).collect();
    let touched = discovery.inputs.iter().filter(|(_, files)| files.iter().any(|file| changed.contains(&**file)));
    let touched: HashSet<&String> = touched.map(|(name, _)| name).collect();
    discovery.contracts.extract_if(.., |contract| !touched.contains(&contract.name)).collect()
}

/// `None` if nothing that is staged concerns a project. Files in `args` that have no staged change ask for a check of
/// their projects, as on disk and against the baseline alone, as `pre-commit run --all-files` means it.
pub fn check_staged(args: &mut CheckArgs, paths: &Paths) -> Result<Option<Verdict>> {
    let repository = Repository::open(&paths.root)?;
    let base = args.base.as_ref().map(|name| repository.merge_base(name)).transpose()?;
    let changes = repository.staged_changes(base.as_deref())?;
    let mut unchanged: Vec<PathBuf> = args.scope.paths.drain(..).map(|path| paths.absolute(&path)).collect();
    unchanged.retain(|path| base.is_none() && changes.iter().all(|(changed, _)| changed != path));
    let matters = |(path, is_special): &(PathBuf, bool)| *is_special || is_build_input(path) || is_policy_file(path);
    let is_sources_only =
        changes.iter().filter(|it| matters(it)).all(|(path, is_special)| !is_special && has_imports_listed(path));
    let changed: Vec<PathBuf> = changes.into_iter().filter(matters).map(|it| it.0).chain(unchanged.clone()).collect();
    if changed.is_empty() {
        return Ok(None);
    }

    let is_commit = unchanged.is_empty();
    let index = if is_commit { Snapshot::of_index(&repository)? } else { Snapshot::of_work_tree(&repository)? };
    // A project's settings file may be on disk only.
    let mut projects = index.projects(|folder| index.is_project(folder) || is_project(folder));
    let staged = index.for_building(&repository, &Vec::from_iter(projects.clone()))?;
    projects.retain(|root| staged.is_project(root));
    let projects = affected(&repository, &staged, &projects, &changed);
    if projects.is_empty() {
        return Ok(None);
    }
    let found = Found { projects: projects.iter().map(|root| Request::whole(root)).collect(), ..Found::default() };
    args.scope.paths = Vec::from_iter(projects);
    let args = &*args;
    let scope = Scope::new(&args.scope, paths, found, Tree::Git(&index), named(args, paths, &repository, &index)?)?
        .for_check(args);

    let is_source = |path: &PathBuf| is_build_input(path) || staged.submodules.contains_key(path) || path.is_symlink();
    let is_on_disk = !is_commit
        || !repository.unstaged_changes()?.iter().any(|path| is_source(path) && staged.lender(path).is_none());
    let mut workshop = Workshop::new(&repository, &scope);
    let mut discovery = inputs::load_projects(&scope.found, |request| {
        let mut found =
            workshop.current(request, is_on_disk, &staged, if is_commit { "what is staged" } else { "the work tree" });
        // What is staged now is the next commit's `HEAD`.
        if let Some(slot) = workshop.slot(&staged, &request.root).filter(|_| is_commit && found.problems.is_empty()) {
            slot.store(&mut found);
        }
        found
    });
    let untouched = if is_commit && is_sources_only { take_untouched(&mut discovery, &changed) } else { Vec::new() };
    let mut examination = Examination::of(discovery, &scope)?;

    let commits = match base {
        _ if !is_commit => Vec::new(),
        Some(base) => vec![base],
        None => ["HEAD", "MERGE_HEAD"].into_iter().filter_map(|name| repository.commit(name)).collect(),
    };
    let snapshot = |commit: String| Ok((commit.clone(), Snapshot::of_commit(&repository, &commit)?));
    let snapshots: Vec<(String, Snapshot)> = commits.into_iter().map(snapshot).collect::<Result<_>>()?;
    let (today, mut earlier) =
        (Today::new(Tree::Git(&staged)), Earlier { snapshots: &snapshots, versions: Vec::new() });
    let mut verdict = judge(args, &scope, &examination, &today, Some(&earlier));
    // Where the baseline accepts all that the commit touches, neither the rest nor `HEAD` is needed.
    if verdict.findings.is_empty() {
        let is_untouched = |entry: &String| untouched.iter().any(|it| entry.split('.').next() == Some(&it.name));
        verdict.changes.fixed.retain(|record| !record.reached.keys().any(is_untouched));
        verdict.changes.notices.retain(|notice| untouched.is_empty() || changed.contains(&notice.path));
        workshop.close()?;
        return Ok(Some(examination.finish(verdict)));
    }
    if !untouched.is_empty() {
        examination.discovery.contracts.extend(untouched);
        examination = Examination::of(examination.discovery, &scope)?;
    }

    let version =
        |snapshot| Version::of(Compiled::of(&mut workshop, snapshot, &staged)?, &staged, &examination, &scope, false);
    earlier.versions = snapshots.iter().map(version).collect::<Result<_>>()?;
    workshop.close()?;
    Ok(Some(conclude(args, &scope, examination, &today, earlier)))
}
