//! Checks what is staged against `HEAD`, under the staged policy.

use std::collections::HashSet;
use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::Result;
use evmgate_project::{Contract, Discovery, is_build_input, may_be_settings};

use super::change::{conclude, named};
use super::compiled::Compiled;
use super::earlier::{Earlier, Version};
use super::examination::Examination;
use super::judge::judge;
use super::matching::Today;
use super::touched::{Touched, is_input};
use super::workshop::Workshop;
use super::{Scope, Verdict, departures};
use crate::args::CheckArgs;
use crate::git::{Repository, Snapshot, layouts};
use crate::inputs;
use crate::paths::Paths;
use crate::policy::Tree;

/// Takes out the contracts that were compiled from no changed file. Files are compared by name, since a link can give
/// one two paths.
fn take_untouched(discovery: &mut Discovery, changed: &[PathBuf]) -> Vec<Contract> {
    let changed: HashSet<_> = changed.iter().filter_map(|path| path.file_name()).collect();
    let is_changed = |files: &Vec<OsString>| files.iter().any(|file| changed.contains(&**file));
    let touched = discovery.inputs.iter().filter(|(_, files)| files.as_ref().is_none_or(is_changed));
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
    if unchanged.is_empty() && !changes.iter().any(|it| is_input(it) || may_be_settings(&it.0)) {
        return Ok(None);
    }

    let is_commit = unchanged.is_empty();
    let index = if is_commit { Snapshot::of_index(&repository)? } else { Snapshot::of_work_tree(&repository)? };
    let commits = match base {
        _ if !is_commit => Vec::new(),
        Some(base) => vec![base],
        None => ["HEAD", "MERGE_HEAD"].into_iter().filter_map(|name| repository.commit(name)).collect(),
    };
    let snapshot = |commit: String| Ok((commit.clone(), Snapshot::of_commit(&repository, &commit)?));
    let snapshots: Vec<(String, Snapshot)> = commits.into_iter().map(snapshot).collect::<Result<_>>()?;
    let before: Vec<&Snapshot> = snapshots.iter().map(|(_, snapshot)| snapshot).collect();
    let Some(touched) = Touched::of(&repository, (&index, &before), changes, unchanged)? else { return Ok(None) };
    let Touched { staged, changed, is_sources_only, settings, affected, unaffected, removed } = touched;
    let found = index.found(affected.iter().map(|root| &**root));
    args.scope.paths = affected.iter().chain(&removed).cloned().collect();
    let args = &*args;
    let mut scope = Scope::new(&args.scope, paths, found, Tree::Git(&index), named(args, paths, &repository, &index)?)?
        .since(&before, &staged)
        .for_check(args);
    scope.unaffected = unaffected;

    let is_source = |path: &PathBuf| {
        is_build_input(path) || settings.contains(path) || staged.submodules.contains_key(path) || path.is_symlink()
    };
    let is_on_disk = !is_commit
        || !repository.unstaged_changes()?.iter().any(|path| is_source(path) && staged.lender(path).is_none());
    let mut workshop = Workshop::new(&repository, &scope);
    let mut discovery = inputs::load_projects(&scope.found, |request| {
        let mut found =
            workshop.current(request, is_on_disk, &staged, if is_commit { "what is staged" } else { "the work tree" });
        // What is staged now is the next commit's `HEAD`, unless today's `HEAD` has had a say in the folders' roles.
        let own = layouts(&request.root, &[&index]);
        let is_own = scope.layouts[&request.root].iter().all(|earlier| own.contains(earlier));
        let is_kept = is_commit && is_own && found.problems.is_empty();
        if let Some(slot) = is_kept.then(|| workshop.slot(&staged, &request.root)).flatten() {
            slot.store(&mut found);
        }
        found
    });
    let untouched = if is_commit && is_sources_only { take_untouched(&mut discovery, &changed) } else { Vec::new() };
    let mut examination = Examination::of(discovery, &scope)?;

    let (today, mut earlier) =
        (Today::new(Tree::Git(&staged)), Earlier { snapshots: &snapshots, versions: Vec::new() });
    let mut verdict = judge(args, &scope, &examination, &today, Some(&earlier));
    let may_have_left = |commit: &&Snapshot| departures::may_have(&changed, commit, &examination.discovery);
    let may_have_left = examination.is_complete() && (!removed.is_empty() || before.iter().any(may_have_left));
    // Where the baseline accepts all that the commit touches, neither the rest nor `HEAD` is needed.
    if verdict.findings.is_empty() && !may_have_left && !verdict.needs_base {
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

    let version = |snapshot| {
        Version::of(Compiled::of(&mut workshop, snapshot, &staged, &index)?, &staged, &examination, &scope, false)
    };
    earlier.versions = snapshots.iter().map(version).collect::<Result<_>>()?;
    workshop.close()?;
    Ok(Some(conclude(args, &scope, examination, &today, earlier)))
}
