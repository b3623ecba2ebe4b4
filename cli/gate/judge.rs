//! Sorts today's findings into new and accepted ones.

use std::collections::{BTreeMap, BTreeSet};

use super::earlier::{Earlier, Version};
use super::examination::Examination;
use super::ignores::Ignores;
use super::matching::{self, Key, Today};
use super::names::Names;
use super::record::Record;
use super::{Accepted, AcceptedBy, Changes, Scope, Verdict};
use crate::args::CheckArgs;
use crate::finding::{EntryPoint, Finding, Level};
use crate::policy::Settings;

impl CheckArgs {
    /// The level from which a new finding fails the check.
    pub(super) fn failing(&self, settings: &Settings) -> Option<Level> {
        self.fail_on.unwrap_or(settings.fail_on()).level()
    }

    /// The level from which a finding is shown.
    pub(super) fn lowest(&self, settings: &Settings) -> Level {
        let shown = self.min_level.unwrap_or(settings.min_level());
        self.failing(settings).map_or(shown, |failing| failing.min(shown))
    }
}

/// Earlier findings, paired with today's.
pub struct Comparison<'a> {
    old: &'a [Record],
    new: &'a [Record],
    pub pairs: BTreeMap<Key<'a>, Key<'a>>,
}

impl<'a> Comparison<'a> {
    pub fn new(old: &'a [Record], new: &'a [Record], today: &Today) -> Self {
        Self { old, new, pairs: matching::pair(old, new, today) }
    }

    /// The earlier record that holds this entry point at this site, if the flaw has not grown since.
    pub fn accepts(&self, record: usize, entry: &str) -> Option<usize> {
        let (entry, now) = self.new[record].reached.get_key_value(entry)?;
        let &(old, old_entry) = self.pairs.get(&(record, entry))?;
        let before = &self.old[old].reached[old_entry];
        (now.level <= before.level && (now.ways <= before.ways || now.level < before.level)).then_some(old)
    }

    /// The earlier ones that are still found. What has become a mere note is not.
    pub fn remaining(&self) -> BTreeMap<Key<'a>, Level> {
        let level = |records: &[Record], (index, entry): Key| records[index].reached[entry].level;
        let levels = self.pairs.iter().map(|(&new, &old)| (old, level(self.new, new)));
        levels.filter(|&(old, now)| now >= level(self.old, old).min(Level::Warning)).collect()
    }

    fn gone(&self) -> impl Iterator<Item = &'a Record> {
        let remaining: BTreeSet<usize> = self.remaining().into_keys().map(|(index, _)| index).collect();
        self.old.iter().enumerate().filter(move |(index, _)| !remaining.contains(index)).map(|(_, record)| record)
    }
}

/// Says why a finding at an accepted site is new, and puts the new ways to it first.
fn explain(finding: &mut Finding, is_accepted: impl Fn(&EntryPoint) -> bool, is_known: impl Fn(&EntryPoint) -> bool) {
    finding.entry_points.sort_by_key(&is_accepted);
    let Some(first) = finding.entry_points.first() else { return };
    if is_known(first) {
        finding.message += " (it was known, and has become worse)";
    } else if finding.entry_points.iter().any(is_known) {
        finding.message += &format!(" (it was known, and `{}` now reaches it too)", first.name());
    }
}

/// Leaves the verdict's discovery and rules to [`Examination::finish`].
pub fn judge(
    args: &CheckArgs,
    scope: &Scope,
    examination: &Examination,
    today: &Today,
    earlier: Option<&Earlier>,
) -> Verdict {
    let files = &examination.discovery.files;
    let settings = |record: &Record| &scope.policies.of(&record.path).settings;
    let failing = |record: &Record| args.failing(settings(record));
    let lowest = |record: &Record| args.lowest(settings(record));
    let accepted: Vec<Record> = scope.baselines.iter().flat_map(|baseline| baseline.records.clone()).collect();
    let baseline = Comparison::new(&accepted, &examination.records, today);
    let versions = earlier.map_or(&[][..], |earlier| &earlier.versions);
    let bases: Vec<(&Version, Comparison)> =
        versions.iter().map(|it| (it, Comparison::new(&it.records, &examination.records, today))).collect();
    let earlier_texts = |file: usize| earlier.map(|it| it.texts(&files[file].path, today)).unwrap_or_default();
    let ignores = Ignores::new(examination, scope, earlier.map(|_| &earlier_texts as _));

    let mut verdict = Verdict::default();
    let mut changes = Changes { base: versions.first().map(|it| it.commit.clone()), ..Changes::default() };
    let mut used = BTreeSet::new();
    for (original, index) in &examination.findings {
        let (record, ways) = (&examination.records[*index], ignores.covering(original, *index));
        let level = examination.level(original, scope);
        let is_shown = level.is_some_and(|level| level >= lowest(record));
        if is_shown || original.level > Level::Note {
            used.extend(ways.iter().flatten().map(|&ignore| (ignore, &*original.rule)));
        }
        let Some(level) = level else { continue };
        let mut finding = Finding { level, ..original.clone() };

        let is_covered = !ways.is_empty() && ways.iter().all(|way| !way.is_empty());
        let in_base = |entry: &EntryPoint| {
            let accepts = |(version, base): &(&Version, Comparison)| {
                let was_ignored = version.ignored.contains(&base.accepts(*index, &entry.name())?);
                // Taking a comment away asks for the finding to be reported.
                let is_known = (is_covered || !was_ignored) && !version.unknown.contains(&(*index, entry.name()));
                is_known.then_some(was_ignored)
            };
            bases.iter().find_map(accepts)
        };
        let in_baseline = |entry: &EntryPoint| baseline.accepts(*index, &entry.name());
        let is_accepted = |entry: &EntryPoint| in_baseline(entry).is_some() || in_base(entry).is_some();
        let entries = || original.entry_points.iter();
        let was_ignored = entries().all(|entry| in_base(entry) == Some(true));
        let acceptance = if let Some(ignore) = ignores.honoured(&ways) {
            let by = if ignore.is_new && !was_ignored { AcceptedBy::NewComment } else { AcceptedBy::Comment };
            Some((by, ignore.comment.reason.clone()))
        } else if let Some(old) = entries().map(in_baseline).collect::<Option<Vec<_>>>() {
            Some((AcceptedBy::Baseline, old.first().map(|&old| accepted[old].reason.clone()).unwrap_or_default()))
        } else {
            entries()
                .all(is_accepted)
                .then(|| (if was_ignored { AcceptedBy::Comment } else { AcceptedBy::Base }, String::new()))
        };
        match acceptance {
            Some((by, reason)) => changes.accepted.extend(is_shown.then_some(Accepted { finding, by, reason })),
            None if !is_shown => {}
            None => {
                let refused = ways.iter().flatten().map(|&ignore| &ignores.all[ignore]);
                changes
                    .notices
                    .extend(refused.filter_map(|it| Some(ignores.notice(it, "refused-ignore", it.refusal?.into()))));
                let is_worse = |it: &Comparison, name: &str| {
                    it.pairs.contains_key(&(*index, name)) && it.accepts(*index, name).is_none()
                };
                let is_known = |entry: &EntryPoint| {
                    is_accepted(entry)
                        || bases.iter().map(|it| &it.1).chain([&baseline]).any(|it| is_worse(it, &entry.name()))
                };
                explain(&mut finding, is_accepted, is_known);
                verdict.fails |= failing(record).is_some_and(|failing| level >= failing);
                verdict.findings.push(finding);
            }
        }
    }

    let was_sought = |record: &&Record| examination.looked_for(record, today.tree.has(&record.path), scope);
    let left_scope = |record: &Record| {
        versions.iter().any(|it| it.left_scope.contains(&(record.path.clone(), record.contract.clone())))
    };
    let is_fixed = |record: &&Record| was_sought(record) && record.level() >= lowest(record) && !left_scope(record);
    changes.fixed = baseline.gone().filter(is_fixed).cloned().collect();
    changes.can_prune = !changes.fixed.is_empty();
    if let Some((_, base)) = bases.first() {
        let fixed: Vec<Record> = base.gone().filter(is_fixed).cloned().collect();
        let listed =
            matching::pair(&changes.fixed, &fixed, today).into_keys().map(|key| key.0).collect::<BTreeSet<_>>();
        changes
            .fixed
            .extend(fixed.iter().enumerate().filter(|(index, _)| !listed.contains(index)).map(|it| it.1.clone()));
    }
    let base = bases.first().map(|(version, base)| (&version.records[..], &base.pairs));
    changes.names = Names::new(&examination.findings, &examination.records, base, &baseline.pairs, scope.paths);
    changes.notices.extend(ignores.idle(&used, scope));
    Verdict { changes, ..verdict }
}
