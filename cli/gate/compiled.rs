//! The contracts of an earlier commit, from the cache or from a build.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::Result;
use evmgate_project::{Build, Discovery, Request, SourceFile, without_bom};

use super::updates::Updates;
use super::workshop::Workshop;
use super::{Notice, short};
use crate::git::{Entry, Snapshot};

pub struct Compiled {
    pub commit: String,
    /// As it was built.
    pub snapshot: Snapshot,
    pub discovery: Discovery,
    /// One for each project that was not built.
    pub notices: Vec<Notice>,
}

/// Today's projects, and those that the change has moved, removed or put out of reach.
fn projects(workshop: &Workshop, before: &Snapshot, now: &Snapshot) -> Vec<PathBuf> {
    let (roots, mut earlier) = (workshop.roots(), before.projects(|folder| before.is_project(folder), &[]));
    // One that was named may lie among the tests or dependencies.
    earlier.extend(roots.iter().filter(|root| before.is_project(root)).cloned());
    let has_newcomer = roots.iter().any(|root| !earlier.contains(root));
    let is_asked = |root: &Path| workshop.scope.is_named(root) && !workshop.scope.selection(root).excludes(root);
    let is_wanted = |root: &&PathBuf| roots.contains(root) || is_asked(root) || !now.is_project(root) && has_newcomer;
    earlier.iter().filter(is_wanted).cloned().collect()
}

fn loose_files(workshop: &Workshop, before: &Snapshot, now: &Snapshot) -> Vec<PathBuf> {
    let today: HashSet<&PathBuf> = workshop.scope.found.loose.iter().map(|(path, _)| path).collect();
    let extensions: HashSet<_> = today.iter().map(|path| path.extension()).collect();
    let was_renamed = |path: &Path| !now.entries.contains_key(path) && extensions.contains(&path.extension());
    // An ignored file is not part of any commit, whatever was lent to the build.
    let committed =
        before.entries.iter().filter(|(_, entry)| matches!(entry, Entry::Blob { .. })).map(|(path, _)| path);
    committed.filter(|path| today.contains(path) || was_renamed(path)).cloned().collect()
}

impl Compiled {
    /// `change` is `now` without what the disk lends.
    pub fn of(
        workshop: &mut Workshop,
        (commit, snapshot): &(String, Snapshot),
        now: &Snapshot,
        change: &Snapshot,
    ) -> Result<Self> {
        let (scope, name) = (workshop.scope, format!("commit {}", short(commit)));
        let mut before = snapshot.for_building(workshop.repository, &workshop.roots())?;
        // Settings that are merely not added yet are part of the change, and must not be lent to its base.
        let is_new = |path: &Path| change.entries.contains_key(path) && !snapshot.entries.contains_key(path);
        before.entries.retain(|path, _| !(path.ends_with("remappings.txt") || path.ends_with(".env")) || !is_new(path));
        let updates = Updates::between(&before, now);
        let (mut discovery, mut notices) = (Discovery::default(), Vec::new());
        for root in projects(workshop, &before, now) {
            let slot = workshop.slot(&before, &root);
            // Installed packages can change with no commit.
            let is_current = |file: &SourceFile| {
                let is_same = |text: String| without_bom(&text).lines().eq(without_bom(&file.text).lines());
                before.lender(&file.path).is_none()
                    || updates.package_of(&file.path).is_some()
                    || std::fs::read_to_string(&file.path).is_ok_and(is_same)
            };
            let mut found =
                slot.as_ref().and_then(|slot| slot.load()).filter(|found| found.files.iter().all(is_current));
            if found.is_none() && !scope.args.input.no_build {
                let selection = &scope.policies.of(&root).settings.selection;
                let built =
                    found.insert(workshop.build(&Request::whole(&root), &before, &name, selection, Build::Always));
                slot.inspect(|slot| slot.store(built));
            }
            let cause = match found {
                Some(found) if found.problems.is_empty() => {
                    discovery.append(found);
                    continue;
                }
                Some(found) => found.problems[0].cause.lines().take(2).collect::<Vec<_>>().join(" "),
                None => "`--no-build` forbids it".to_owned(),
            };
            let message = format!("{name} was not built, so everything outside the baseline is new: {cause}");
            notices.push(Notice { path: root, line: 0, kind: "base-not-built", message });
        }
        let loose = loose_files(workshop, &before, now);
        if !loose.is_empty() {
            discovery.append(workshop.loose(&loose, &before)?);
        }

        Ok(Self { commit: commit.clone(), snapshot: before, discovery, notices })
    }
}
