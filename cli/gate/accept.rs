//! Brings baselines up to date.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use anyhow::Result;
use evmgate_project::Problem;

use super::Scope;
use super::baseline::Baseline;
use super::comparison::Comparison;
use super::cover::Cover;
use super::examination::Examination;
use super::ignores::Ignores;
use super::matching::Today;
use super::record::Record;
use crate::args::ScopeArgs;
use crate::finding::Level;
use crate::paths::Paths;
use crate::policy::Tree;

/// Counts of sites.
#[derive(Default)]
pub struct Update {
    /// Each file, and how many entries it now has.
    pub files: Vec<(PathBuf, usize)>,
    pub new: usize,
    /// How many of those are notes.
    pub new_notes: usize,
    pub fixed: usize,
    /// If there are any, nothing was written.
    pub problems: Vec<Problem>,
}

/// Records, each with the baseline that it belongs in.
type Entries<'a> = Vec<(&'a PathBuf, Record)>;

/// One of the baselines' two lists, beside today's findings.
struct Revision<'a> {
    scope: &'a Scope<'a>,
    examination: &'a Examination,
    comparison: &'a Comparison<'a>,
    homes: Vec<&'a PathBuf>,
}

impl<'a> Revision<'a> {
    fn was_sought(&self, record: &Record) -> bool {
        self.examination.looked_for(record, Tree::Disk.has(&record.path), self.scope)
    }

    fn entries(&self) -> Entries<'a> {
        self.homes.iter().copied().zip(self.comparison.old.iter().cloned()).collect()
    }

    /// Without what is fixed. An entry of format 1 gets the basis of the finding that it accepts.
    fn pruned(&self) -> Entries<'a> {
        let (mut kept, remaining) = (self.entries(), self.comparison.remaining());
        for (&(index, entry), &(before, old_entry)) in &self.comparison.pairs {
            if let Some(reach) = kept[before].1.reached.get_mut(old_entry)
                && reach.basis.is_none()
                && self.comparison.accepts(index, entry).is_some()
            {
                reach.basis.clone_from(&self.examination.records[index].reached[entry].basis);
            }
        }
        for (index, (_, record)) in kept.iter_mut().enumerate().filter(|(_, it)| self.was_sought(&it.1)) {
            record.reached.retain(|entry, reach| {
                let level = remaining.get(&(index, entry));
                level.inspect(|&&level| reach.level = reach.level.min(level)).is_some()
            });
        }
        kept
    }

    /// With `fresh` in the place of their earlier entries, and of the other earlier ones, those that it `keeps`.
    fn merged(&self, mut fresh: BTreeMap<usize, Record>, keeps: impl Fn(&Record) -> bool) -> Entries<'a> {
        let mut kept = self.entries();
        kept.iter_mut().filter(|it| !keeps(&it.1)).for_each(|it| it.1.reached.clear());
        let pairs = || self.comparison.pairs.iter();
        for (&(index, entry), &(before, old_entry)) in pairs() {
            let Some(record) = fresh.get_mut(&index).filter(|it| it.reached.contains_key(entry)) else { continue };
            let earlier = &self.comparison.old[before];
            if !record.reason.contains(&earlier.reason) {
                let is_said = earlier.reason.contains(&record.reason);
                record.reason =
                    if is_said { earlier.reason.clone() } else { format!("{}; {}", earlier.reason, record.reason) };
            }
            // A limited run may see less of the flaw than the one that accepted it.
            if let Some(reach) = record.reached.get_mut(entry).filter(|_| !self.was_sought(earlier)) {
                let before = &earlier.reached[old_entry];
                (reach.level, reach.ways) = (reach.level.max(before.level), reach.ways.max(before.ways));
                if let Some((basis, before)) = reach.basis.as_mut().zip(before.basis.as_ref()) {
                    basis.add(before);
                }
                record.plugins.extend(earlier.plugins.iter().cloned());
            }
            kept[before].1.reached.remove(old_entry);
        }
        // The entry points that were not seen stay with their site.
        for (&(index, _), &(before, _)) in pairs() {
            let Some(record) = fresh.get_mut(&index) else { continue };
            for (entry, reach) in std::mem::take(&mut kept[before].1.reached) {
                record.reached.entry(entry).or_insert(reach);
            }
        }
        let home = |record: Record| (&self.scope.policies.of(&record.path).baseline, record);
        fresh.into_values().map(home).chain(kept).collect()
    }
}

/// Adds today's findings; or with `prune`, adds nothing and drops what is fixed.
pub fn accept(args: &ScopeArgs, paths: &Paths, prune: bool, reason: &str) -> Result<Update> {
    let scope = &Scope::on_disk(args, paths)?;
    let examination = scope.examine_disk()?;
    if !examination.is_complete() {
        return Ok(Update { problems: examination.discovery.problems, ..Update::default() });
    }
    let examination = &examination;
    let today = Today::new(Tree::Disk);
    let [(homes, old), (ignored_homes, old_ignored)] = Baseline::lists(&scope.baselines);
    let [accepted, recorded] = [&old, &old_ignored].map(|old| Comparison::new(old, &examination.records, &today));
    let findings = Revision { scope, examination, comparison: &accepted, homes };
    let ignored = Revision { scope, examination, comparison: &recorded, homes: ignored_homes };
    let ignores = Ignores::new(examination, scope, None);
    let cover = Cover::new(examination, scope, &ignores, [&accepted, &recorded], |_| false);

    // What the settings set aside is not accepted, and what a comment does only for as long as the comment is there.
    let (mut new, mut fresh, mut fresh_ignored) = (BTreeMap::new(), BTreeMap::new(), BTreeMap::new());
    let mut refusing = BTreeSet::new();
    for ((finding, index), ways) in examination.findings.iter().zip(&cover.ways) {
        let record = &examination.records[*index];
        for entry in finding.entry_points.iter().filter(|_| examination.level(finding, scope).is_some()) {
            let (name, own) = (entry.name(), || ways.iter().filter(|way| way.entry == *entry));
            let comments = ignores.usable(own()).unwrap_or_default();
            let texts = || comments.iter().map(|ignore| ignore.comment.text.clone());
            let is_honoured = !comments.is_empty() && own().all(|way| cover.honoured(*index, way).is_some());
            let is_new = !is_honoured && accepted.accepts(*index, &name).is_none();
            if is_new {
                *new.entry(*index).or_insert(true) &= finding.level == Level::Note;
                refusing.extend(texts().filter(|_| prune));
            }
            let (list, is_wanted) = match comments.is_empty() {
                true => (&mut fresh, is_new),
                false => (&mut fresh_ignored, is_honoured || !prune),
            };
            if let Some(reach) = record.reached.get(&name).filter(|_| is_wanted) {
                let reason = if comments.is_empty() { reason } else { "" }.to_owned();
                let added =
                    list.entry(*index).or_insert_with(|| Record { reason, reached: [].into(), ..record.clone() });
                added.comments.extend(texts());
                added.reached.insert(name, reach.clone());
            }
        }
    }

    let accepted_entries = if prune {
        findings.pruned()
    } else {
        // A site is written with all its ways in, notes too, except those that a comment sets aside.
        for (index, record) in examination.records.iter().enumerate() {
            let is_paired = |entry: &str| accepted.pairs.contains_key(&(index, entry));
            if fresh.contains_key(&index) || record.reached.keys().any(|entry| is_paired(entry)) {
                let is_ignored =
                    |entry: &str| fresh_ignored.get(&index).is_some_and(|it| it.reached.contains_key(entry));
                let reached = record.reached.iter().filter(|it| is_paired(it.0) || !is_ignored(it.0));
                fresh.entry(index).or_insert_with(|| record.clone()).reached =
                    reached.map(|(entry, reach)| (entry.clone(), reach.clone())).collect();
            }
        }
        findings.merged(fresh, |_| true)
    };
    // Without its entry, a comment would cover whatever stands there now.
    let is_needed = |record: &Record| !ignored.was_sought(record) || !record.comments.is_disjoint(&refusing);
    let lists = [accepted_entries, ignored.merged(fresh_ignored, is_needed)];

    let mut update = Update {
        new: new.len(),
        new_notes: new.values().filter(|&&is_note| is_note).count(),
        fixed: accepted.gone().filter(|record| findings.was_sought(record)).count(),
        ..Update::default()
    };
    for baseline in scope.baselines.iter().filter(|baseline| baseline.exists || !prune) {
        let [findings, ignored] = lists.each_ref().map(|list| {
            let own = list.iter().filter(|(home, record)| **home == baseline.path && !record.reached.is_empty());
            own.map(|(_, record)| record.clone()).collect::<Vec<_>>()
        });
        update.files.push((baseline.path.clone(), findings.len()));
        baseline.save(findings, ignored)?;
    }
    Ok(update)
}
