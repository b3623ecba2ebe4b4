//! Checks the work tree against the commit that it branched from.

use std::path::PathBuf;

use anyhow::Result;
use evmgate_project::{Disk, Problem, locate};

use super::compiled::Compiled;
use super::earlier::{Earlier, Version};
use super::examination::Examination;
use super::matching::Today;
use super::workshop::Workshop;
use super::{Notice, Scope, Verdict, judge};
use crate::args::CheckArgs;
use crate::git::{Repository, Snapshot};
use crate::inputs;
use crate::paths::Paths;
use crate::policy::{Named, Tree, is_policy_file};

/// A named file that git holds is read from the snapshot. One that it does not hold is not the change's to edit.
pub fn named<'a>(
    args: &CheckArgs,
    paths: &Paths,
    repository: &Repository,
    snapshot: &'a Snapshot,
) -> Result<[Named<'a>; 2]> {
    let name = |path: &Option<PathBuf>| {
        let Some(path) = path.as_ref().map(|path| paths.absolute(path)) else { return anyhow::Ok(None) };
        let is_held = Tree::Git(snapshot).has(&path) || repository.tracks(std::slice::from_ref(&path))?;
        Ok(Some((path, if is_held { Tree::Git(snapshot) } else { Tree::Disk })))
    };
    Ok([name(&args.scope.input.config)?, name(&args.scope.baseline)?])
}

pub fn conclude(
    args: &CheckArgs,
    scope: &Scope,
    examination: Examination,
    today: &Today,
    mut earlier: Earlier,
) -> Verdict {
    let mut verdict = judge::judge(args, scope, &examination, today, Some(&earlier));
    let notices = earlier.versions.iter_mut().flat_map(|version| std::mem::take(&mut version.notices));
    for notice in notices {
        let failing = args.failing(&scope.policies.of(&notice.path).settings);
        verdict.fails |= notice.is_error() && failing.is_some();
        verdict.changes.notices.push(notice);
    }
    examination.finish(verdict)
}

/// An edit to the policy has no effect on the change that makes it, which its author should hear.
fn policy_edits(before: &Snapshot, now: &Snapshot) -> Vec<Notice> {
    let is_own = |path: &PathBuf| {
        !path.ancestors().any(|part| now.submodules.contains_key(part) || before.submodules.contains_key(part))
    };
    let paths = before.entries.keys().chain(now.entries.keys()).filter(|path| is_policy_file(path) && is_own(path));
    let edited = paths.filter(|path| !before.text(path).lines().eq(now.text(path).lines()));
    let message = "this change edits the policy; the edit counts only once it is in the base";
    edited.map(|path| Notice { path: path.clone(), line: 1, kind: "policy-edited", message: message.into() }).collect()
}

pub fn check_since(args: &CheckArgs, paths: &Paths, name: &str) -> Result<Verdict> {
    let repository = Repository::open(&paths.root)?;
    let commit = repository.merge_base(name)?;
    let snapshots = [(commit.clone(), Snapshot::of_commit(&repository, &commit)?)];
    let base = &snapshots[0].1;
    let found = locate(&args.scope.paths, &paths.current);
    if let Some(outside) = found.projects.iter().find(|request| !request.root.starts_with(&repository.root)) {
        return Err(Problem::new(
            &outside.root,
            "it is not in the repository of the first path",
            "check it in a run of its own",
        )
        .into());
    }
    let in_base = |error: anyhow::Error| match error.downcast::<Problem>() {
        Ok(problem) => Problem { cause: format!("in the base commit, {}", problem.cause), ..problem }.into(),
        Err(error) => error,
    };
    let scope = Scope::new(&args.scope, paths, found, Tree::Git(base), named(args, paths, &repository, base)?)
        .map_err(in_base)?
        .since(&[base], &Disk)
        .for_check(args);

    let work_tree = Snapshot::of_work_tree(&repository)?;
    let mut workshop = Workshop::new(&repository, &scope);
    let now = work_tree.for_building(&repository, &workshop.roots())?;
    // The base goes first, so that the copy is left as the next run needs it.
    let compiled = Compiled::of(&mut workshop, &snapshots[0], &now, &work_tree)?;
    let discovery =
        inputs::load_projects(&scope.found, |request| workshop.current(request, true, &now, "the work tree"));
    workshop.close()?;
    let mut examination = Examination::with_loose(discovery, &scope)?;
    let version = Version::of(compiled, &now, &examination, &scope, true)?;

    let edits = policy_edits(base, &work_tree);
    // Once merged, a broken policy would fail every later change.
    if !edits.is_empty()
        && let Err(error) = Scope::on_disk(&args.scope, paths)
    {
        examination.discovery.problems.push(error.downcast()?);
    }
    let earlier = Earlier { snapshots: &snapshots, versions: vec![version] };
    let mut verdict = conclude(args, &scope, examination, &Today::new(Tree::Disk), earlier);
    verdict.changes.notices.extend(edits);
    Ok(verdict)
}
