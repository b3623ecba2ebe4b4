//! What an earlier commit held, as far as today's check needs to know.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use anyhow::Result;
use evmgate_project::is_source_file;

use super::compiled::Compiled;
use super::examination::Examination;
use super::ignores::Ignores;
use super::matching::Today;
use super::record::Record;
use super::updates::Updates;
use super::{Notice, Scope};
use crate::git::Snapshot;

/// The commits that a change starts from: one, or none before the first, or several in a merge.
pub struct Earlier<'a> {
    pub snapshots: &'a [(String, Snapshot)],
    /// Empty until their findings are needed.
    pub versions: Vec<Version>,
}

pub struct Version {
    pub commit: String,
    pub records: Vec<Record>,
    /// The records and entry points that comments set aside.
    pub ignored: BTreeSet<(usize, String)>,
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

impl Version {
    /// Whether its findings in this file are known.
    pub fn was_built(&self, path: &Path) -> bool {
        !self.notices.iter().any(|notice| notice.kind == "base-not-built" && path.starts_with(&notice.path))
    }

    /// With `is_whole`, it also finds what was fixed. Without, it looks only at contracts that have findings today.
    pub fn of(compiled: Compiled, now: &Snapshot, today: &Examination, scope: &Scope, is_whole: bool) -> Result<Self> {
        let Compiled { commit, snapshot: before, mut discovery, mut notices } = compiled;
        let left_scope = super::departures::find(&discovery, &before, now, today, scope, &mut notices);
        if !is_whole {
            let names: HashSet<&str> = today.discovery.contracts.iter().map(|it| &*it.name).collect();
            let flawed: HashSet<&str> =
                today.findings.iter().flat_map(|it| &it.0.entry_points).map(|it| &*it.contract).collect();
            discovery.contracts.retain(|it| flawed.contains(&*it.name) || !names.contains(&*it.name));
        }
        let examination = Examination::of(discovery, scope)?;
        let ignores = Ignores::new(&examination, scope, None);
        let mut ignored = BTreeSet::new();
        for (finding, record) in &examination.findings {
            let ways = ignores.covering(finding, *record);
            let is_ignored = |entry: &&_| ignores.usable(ways.iter().filter(|way| way.entry == **entry)).is_some();
            ignored.extend(finding.entry_points.iter().filter(is_ignored).map(|entry| (*record, entry.name())));
        }
        let (unknown, causes) = Updates::between(&before, now).affected(today);
        notices.extend(causes);
        Ok(Self { commit, records: examination.records, ignored, unknown, left_scope, notices })
    }
}
