//! Code that a change keeps, but takes out of the check.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use evmgate_project::{Contents, Discovery, Skipped, declared_contracts, is_source_file, settings_files};

use super::examination::Examination;
use super::{Notice, Scope};
use crate::git::{Entry, Snapshot};

const OUT_OF_SCOPE: &str = "out-of-scope";
const REMEDY: &str = "If that is meant, first name it under `exclude` in `evmgate.toml` on the base branch";

impl Notice {
    /// Whether it fails the check, as a finding of level `error` does.
    pub fn is_error(&self) -> bool {
        self.kind == OUT_OF_SCOPE
    }
}

type Contracts<'a> = BTreeSet<(&'a Path, &'a str)>;

fn checked(discovery: &Discovery) -> Contracts<'_> {
    discovery.contracts.iter().map(|it| (&*discovery.files[it.file].path, &*it.name)).collect()
}

/// Whether the change may have taken a contract out of the check, as far as can be told without the earlier build.
pub fn may_have(changed: &[PathBuf], before: &Snapshot, today: &Discovery) -> bool {
    let unbuilt = today.skipped.iter().filter(|it| it.reason == Skipped::UNBUILT_FILE);
    let unbuilt: Vec<_> = unbuilt.filter_map(|it| it.path.file_name()?.to_str()).collect();
    let is_test = |path: &Path| today.skipped.iter().any(|it| it.path == path && it.name.is_empty());
    let still = checked(today);
    changed.iter().any(|path| {
        if !is_source_file(path) {
            return !unbuilt.is_empty();
        }
        let text = before.text(path);
        unbuilt.iter().any(|name| text.contains(name))
            || !is_test(path) && declared_contracts(path, &text).iter().any(|it| !still.contains(&(path, &it.0)))
    })
}

/// Hardhat's source folders may be computed, and so unknown at the base. A change that edits the settings, and adds a
/// file that they leave out of a folder of checked contracts, has chosen that.
fn never_built(before: &Snapshot, now: &Snapshot, today: &Discovery, scope: &Scope) -> Vec<Notice> {
    let is_new = |it: &&Skipped| it.reason == Skipped::UNBUILT_FILE && !before.has(&it.path);
    let is_chosen = |path: &Path| {
        let roots = scope.found.projects.iter().map(|request| &request.root).filter(|root| path.starts_with(root));
        roots.max().is_some_and(|root| {
            let folder = path.ancestors().skip(1).find(|folder| folder.parent() == Some(root));
            folder.is_some_and(|folder| checked(today).iter().any(|(other, _)| other.starts_with(folder)))
                && settings_files(root, now).iter().any(|file| !before.text(file).lines().eq(now.text(file).lines()))
        })
    };
    let message = format!("this change adds the file, and build settings that leave it out of the check. {REMEDY}");
    let notice = |it: &Skipped| Notice { path: it.path.clone(), line: 1, kind: OUT_OF_SCOPE, message: message.clone() };
    today.skipped.iter().filter(is_new).filter(|it| is_chosen(&it.path)).map(notice).collect()
}

/// The contracts of the source files that are gone. Their text tells this even where the earlier commit was not built.
fn in_removed_files(before: &Snapshot, now: &Snapshot, scope: &Scope) -> Vec<(PathBuf, String)> {
    let was_checked = |path: &Path| {
        scope.layouts.values().flatten().any(|layout| layout.builds(path))
            && !scope.policies.of(path).settings.selection.excludes(path)
    };
    let gone =
        before.entries.keys().filter(|it| is_source_file(it) && !now.entries.contains_key(*it) && was_checked(it));
    gone.flat_map(|path| declared_contracts(path, &before.text(path)).into_iter().map(|it| (path.clone(), it.0)))
        .collect()
}

/// The earlier files and names of the contracts that have left. Each gets a notice at the place where it is now.
pub fn find(
    earlier: &Discovery,
    before: &Snapshot,
    now: &Snapshot,
    today: &Examination,
    scope: &Scope,
    notices: &mut Vec<Notice>,
) -> BTreeSet<(PathBuf, String)> {
    let mut departed = BTreeSet::new();
    if !today.is_complete() {
        return departed;
    }
    notices.extend(never_built(before, now, &today.discovery, scope));
    let (mut then, still) = (checked(earlier), checked(&today.discovery));
    let removed = if then.is_empty() { in_removed_files(before, now, scope) } else { Vec::new() };
    then.extend(removed.iter().map(|(path, name)| (&**path, &**name)));
    let arrivals: BTreeSet<&str> = still.difference(&then).map(|it| it.1).collect();
    // A dependency or a mock that is no longer deployed has left nothing behind.
    then.retain(|&(path, name)| !earlier.deployed.iter().any(|it| (&*it.0, &*it.1) == (path, name)));
    let is_asked = |path: &Path| scope.args.paths.is_empty() || scope.is_named(path);
    let missing: Vec<_> = then.difference(&still).filter(|(path, _)| is_asked(path)).collect();
    if missing.is_empty() {
        return departed;
    }
    // A blob that is the same as before declares nothing new, and a submodule's contracts are its own.
    let is_candidate = |(path, entry): &(&PathBuf, &Entry)| {
        is_source_file(path)
            && !path.ancestors().any(|part| now.submodules.contains_key(part))
            && (before.entries.get(*path) != Some(*entry) || missing.iter().any(|it| it.0 == *path))
            && !scope.policies.of(path).settings.selection.excludes(path)
    };
    for (path, _) in now.entries.iter().filter(is_candidate) {
        for (name, line) in declared_contracts(path, &now.text(path)) {
            let is_abstract =
                |it: &Skipped| it.path == *path && it.name == name && it.reason != Skipped::UNBUILT_CONTRACT;
            for &&(old, _) in missing.iter().filter(|it| it.1 == name && !still.contains(&(path, it.1))) {
                // It did not go to a namesake that was there all along, nor to any if it has moved within the check.
                let is_namesake = || declared_contracts(path, &before.text(path)).iter().any(|it| it.0 == name);
                if old != path && (arrivals.contains(&*name) || is_namesake())
                    || today.discovery.skipped.iter().any(is_abstract)
                {
                    continue;
                }
                let place = scope.paths.for_report(old);
                let message =
                    format!("`{name}` was checked in {place}, and this change takes it out of the check. {REMEDY}");
                notices.push(Notice { path: path.clone(), line, kind: OUT_OF_SCOPE, message });
                departed.insert((old.to_owned(), name.clone()));
            }
        }
    }
    departed
}
