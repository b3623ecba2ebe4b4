//! Brings baselines up to date.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::Result;
use evmgate_project::Problem;

use super::Scope;
use super::ignores::Ignores;
use super::judge::Comparison;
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

/// Adds today's findings; or with `prune`, adds nothing and drops what is fixed.
pub fn accept(args: &ScopeArgs, paths: &Paths, prune: bool, reason: &str) -> Result<Update> {
    let scope = Scope::on_disk(args, paths)?;
    let examination = scope.examine_disk()?;
    if !examination.is_complete() {
        return Ok(Update { problems: examination.discovery.problems, ..Update::default() });
    }
    let today = Today::new(Tree::Disk);
    let entries = scope.baselines.iter().flat_map(|it| it.records.iter().map(|record| (&it.path, record.clone())));
    let (homes, old): (Vec<&PathBuf>, Vec<Record>) = entries.unzip();
    let comparison = Comparison::new(&old, &examination.records, &today);
    let remaining = comparison.remaining();
    let was_sought = |record: &Record| examination.looked_for(record, today.tree.has(&record.path), &scope);
    let is_gone = |index: usize| old[index].reached.keys().all(|entry| !remaining.contains_key(&(index, entry)));
    let fixed = (0..old.len()).filter(|&index| is_gone(index) && was_sought(&old[index])).count();

    // What the settings or a comment set aside is not accepted for good.
    let ignores = Ignores::new(&examination, &scope, None);
    let open = examination.findings.iter().filter(|(finding, index)| {
        examination.level(finding, &scope).is_some() && ignores.honoured(&ignores.covering(finding, *index)).is_none()
    });
    let mut new = BTreeMap::new();
    for (finding, index) in open {
        if finding.entry_points.iter().any(|entry| comparison.accepts(*index, &entry.name()).is_none()) {
            *new.entry(*index).or_insert(true) &= finding.level == Level::Note;
        }
    }

    let mut kept: Vec<(&PathBuf, Record)> = homes.iter().copied().zip(old.clone()).collect();
    if prune {
        for (index, (_, record)) in kept.iter_mut().enumerate().filter(|(index, _)| was_sought(&old[*index])) {
            record.reached.retain(|entry, reach| {
                let level = remaining.get(&(index, entry));
                level.inspect(|&&level| reach.level = reach.level.min(level)).is_some()
            });
        }
    } else {
        let mut fresh = BTreeMap::new();
        let start = |index: usize| Record { reason: reason.to_owned(), ..examination.records[index].clone() };
        fresh.extend(new.keys().map(|&index| (index, start(index))));
        for (&(index, entry), &(before, old_entry)) in &comparison.pairs {
            let (record, earlier) = (fresh.entry(index).or_insert_with(|| start(index)), &old[before]);
            if !earlier.reason.is_empty() || !new.contains_key(&index) {
                record.reason.clone_from(&earlier.reason);
            }
            // A limited run may see less of the flaw than the one that accepted it.
            if let Some(reach) = record.reached.get_mut(entry).filter(|_| !was_sought(earlier)) {
                let before = &earlier.reached[old_entry];
                (reach.level, reach.ways) = (reach.level.max(before.level), reach.ways.max(before.ways));
                record.plugins.extend(earlier.plugins.iter().cloned());
            }
            kept[before].1.reached.remove(old_entry);
        }
        // The entry points that were not seen stay with their site.
        for (&(index, _), &(before, _)) in &comparison.pairs {
            for (entry, reach) in std::mem::take(&mut kept[before].1.reached) {
                fresh.entry(index).and_modify(|record| _ = record.reached.entry(entry).or_insert(reach));
            }
        }
        kept.extend(fresh.into_values().map(|record| (&scope.policies.of(&record.path).baseline, record)));
    }

    let mut update = Update {
        new: new.len(),
        new_notes: new.values().filter(|&&is_note| is_note).count(),
        fixed,
        ..Update::default()
    };
    for baseline in scope.baselines.iter().filter(|baseline| baseline.exists || !prune) {
        let own = kept.iter().filter(|(home, record)| **home == baseline.path && !record.reached.is_empty());
        let records: Vec<Record> = own.map(|(_, record)| record.clone()).collect();
        update.files.push((baseline.path.clone(), records.len()));
        baseline.save(records)?;
    }
    Ok(update)
}
