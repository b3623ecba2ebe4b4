//! What an earlier commit held, as far as today's check needs to know.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use anyhow::Result;
use evmgate_project::{Discovery, Request, SourceFile, is_source_file, without_bom};

use super::Notice;
use super::examination::Examination;
use super::ignores::Ignores;
use super::matching::Today;
use super::record::Record;
use super::updates::Updates;
use super::workshop::Workshop;
use crate::git::{Entry, Snapshot};

/// The commits that a change starts from: one, or none before the first, or several in a merge.
pub struct Earlier<'a> {
    pub snapshots: &'a [(String, Snapshot)],
    /// Empty until their findings are needed.
    pub versions: Vec<Version>,
}

pub struct Version {
    pub commit: String,
    pub records: Vec<Record>,
    /// The records that comments set aside.
    pub ignored: BTreeSet<usize>,
    /// Today's records and entry points of which this version can say nothing.
    pub unknown: BTreeSet<(usize, String)>,
    /// The file and name of each contract that was checked then, and is not now.
    pub left_scope: BTreeSet<(PathBuf, String)>,
    pub notices: Vec<Notice>,
}

impl Earlier<'_> {
    /// A file's earlier texts; for a new file, those of the files that it may have been renamed from.
    pub fn texts(&self, path: &Path, today: &Today) -> Vec<String> {
        let mut texts = Vec::new();
        for (_, snapshot) in self.snapshots {
            if snapshot.resolve(path).is_ok_and(|path| snapshot.entries.contains_key(&path)) {
                texts.push(snapshot.text(path));
            } else {
                let gone = snapshot.entries.keys().filter(|old| is_source_file(old) && !today.tree.has(old));
                texts.extend(gone.map(|old| snapshot.text(old)));
            }
        }
        texts
    }
}

pub fn short(commit: &str) -> &str {
    &commit[..commit.len().min(10)]
}

/// Today's projects, and those that the change has moved, removed or put out of reach.
fn projects(workshop: &Workshop, before: &Snapshot, now: &Snapshot) -> Vec<PathBuf> {
    let (roots, earlier) = (workshop.roots(), before.projects(|folder| before.is_project(folder)));
    let has_newcomer = roots.iter().any(|root| !earlier.contains(root));
    let is_asked = |root: &Path| workshop.scope.is_named(root);
    let is_outermost = |root: &Path| !root.ancestors().skip(1).any(|outer| earlier.contains(outer));
    let is_wanted = |root: &&PathBuf| {
        roots.contains(root)
            || is_asked(root) && is_outermost(root)
            || !now.is_project(root) && (has_newcomer || is_asked(root))
    };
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

impl Version {
    /// With `is_whole`, it also finds what was fixed. Without, it looks only at contracts that have findings today.
    pub fn of(
        workshop: &mut Workshop,
        (commit, snapshot): &(String, Snapshot),
        now: &Snapshot,
        today: &Examination,
        is_whole: bool,
    ) -> Result<Self> {
        let (scope, name) = (workshop.scope, format!("commit {}", short(commit)));
        let before = snapshot.for_building(workshop.repository, &workshop.roots())?;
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
                let built = found.insert(workshop.build(&Request::whole(&root), &before, &name, true));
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

        let left_scope = super::departures::find(&discovery, &before, now, today, scope, &mut notices);
        if !is_whole {
            let names: HashSet<&str> = today.discovery.contracts.iter().map(|it| &*it.name).collect();
            let flawed: HashSet<&str> =
                today.findings.iter().flat_map(|it| &it.0.entry_points).map(|it| &*it.contract).collect();
            discovery.contracts.retain(|it| flawed.contains(&*it.name) || !names.contains(&*it.name));
        }
        let examination = Examination::of(discovery, scope)?;
        let ignores = Ignores::new(&examination, scope, None);
        let is_ignored =
            |(finding, record): &&(_, usize)| ignores.honoured(&ignores.covering(finding, *record)).is_some();
        let ignored = examination.findings.iter().filter(is_ignored).map(|(_, record)| *record).collect();
        let (unknown, packages) = updates.affected(today);
        notices.extend(packages.into_iter().map(|package| Notice {
            path: now.root.clone(),
            line: 0,
            kind: "updated-dependency",
            message: format!("`{package}` is updated and its earlier version is not here, so findings that rest on its code are new unless the baseline has them"),
        }));
        Ok(Self { commit: commit.clone(), records: examination.records, ignored, unknown, left_scope, notices })
    }
}
