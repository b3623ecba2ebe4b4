//! Sorts today's findings into new and accepted ones.

use std::collections::BTreeSet;

use super::baseline::Baseline;
use super::comparison::Comparison;
use super::cover::Cover;
use super::earlier::{Earlier, Version};
use super::examination::Examination;
use super::ignores::{Ignore, Ignores, Way};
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

/// Why one entry point's way to a finding is accepted.
struct Ground<'a> {
    by: AcceptedBy,
    reason: &'a str,
    /// Whether an earlier commit could overrule it.
    is_provisional: bool,
}

/// All that may accept one finding.
struct Judgement<'a> {
    record: usize,
    ways: &'a [Way],
    cover: &'a Cover<'a>,
    ignores: &'a Ignores<'a>,
    baseline: &'a Comparison<'a>,
    bases: &'a [(&'a Version, Comparison<'a>)],
}

impl<'a> Judgement<'a> {
    fn ground(&self, entry: &EntryPoint) -> Option<Ground<'a>> {
        let (record, name) = (self.record, entry.name());
        let ways = || self.ways.iter().filter(|way| way.entry == *entry);
        let was_ignored = |version: &Version, (old, entry): Key| version.ignored.contains(&(old, entry.to_owned()));
        // Taking a comment away asks for the finding to be reported.
        let is_covered = ways().next().is_some() && ways().all(|way| !way.comments.is_empty());
        let is_still_ignored = is_covered
            && (self.bases.iter()).any(|(version, base)| {
                base.accepts_or_inherits(record, &name).is_some_and(|it| was_ignored(version, it))
            });
        if is_still_ignored {
            let comment =
                ways().flat_map(|way| way.comments.keys()).map(|&it| &self.ignores.all[it]).min_by_key(|it| it.is_new);
            return Some(Ground { by: AcceptedBy::Comment, reason: &comment?.comment.reason, is_provisional: false });
        }
        let honoured: Option<Vec<_>> = ways().map(|way| self.cover.honoured(record, way)).collect();
        if let Some(ignore) = honoured.iter().flatten().max_by_key(|ignore| ignore.is_new) {
            let by = if ignore.is_new { AcceptedBy::NewComment } else { AcceptedBy::Comment };
            let is_provisional = honoured.iter().flatten().any(|ignore| !ignore.is_new);
            return Some(Ground { by, reason: &ignore.comment.reason, is_provisional });
        }
        if let Some((old, old_entry)) = self.baseline.accepts(record, &name) {
            // An entry of format 1 cannot see an edit to a modifier or a constant, and an earlier commit can.
            let (old, has_changed) =
                (&self.baseline.old[old], |base: &Comparison| base.change(record, &name).is_some());
            let is_provisional = old.reached[old_entry].basis.is_none();
            if !is_provisional || self.bases.is_empty() || !self.bases.iter().all(|it| has_changed(&it.1)) {
                return Some(Ground { by: AcceptedBy::Baseline, reason: &old.reason, is_provisional });
            }
        }
        let was_there = |(version, base): &(&Version, Comparison)| {
            base.accepts(record, &name).is_some_and(|it| !was_ignored(version, it))
                && !version.unknown.contains(&(record, name.clone()))
        };
        self.bases.iter().any(was_there).then_some(Ground { by: AcceptedBy::Base, reason: "", is_provisional: false })
    }
}

/// Says why a finding at an accepted site is new, and puts the new ways to it first.
fn explain(
    finding: &mut Finding,
    is_accepted: impl Fn(&EntryPoint) -> bool,
    change: impl Fn(&EntryPoint) -> Option<&'static str>,
) {
    finding.entry_points.sort_by_key(&is_accepted);
    let Some(first) = finding.entry_points.first() else { return };
    if let Some(change) = change(first) {
        finding.message += &format!(" (it was known, and {change})");
    } else if finding.entry_points.iter().any(|entry| is_accepted(entry) || change(entry).is_some()) {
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
    let [(_, accepted), (_, ignored)] = Baseline::lists(&scope.baselines);
    let [baseline, recorded] = [&accepted, &ignored].map(|old| Comparison::new(old, &examination.records, today));
    // With no earlier commit, there is no change that could have added a comment.
    let earlier = earlier.filter(|it| !it.snapshots.is_empty());
    let versions = earlier.map_or(&[][..], |earlier| &earlier.versions);
    let bases: Vec<(&Version, Comparison)> =
        versions.iter().map(|it| (it, Comparison::new(&it.records, &examination.records, today))).collect();
    let earlier_texts = |file: usize| earlier.map(|it| it.texts(&files[file].path, today)).unwrap_or_default();
    let ignores = Ignores::new(examination, scope, earlier.map(|_| &earlier_texts as _));
    let is_in_base = |ignore: &Ignore| {
        !ignore.is_new && !versions.is_empty() && versions.iter().all(|it| it.was_built(ignores.path(ignore)))
    };
    let cover = Cover::new(examination, scope, &ignores, [&baseline, &recorded], is_in_base);

    let mut verdict = Verdict::default();
    let mut changes = Changes { base: versions.first().map(|it| it.commit.clone()), ..Changes::default() };
    let mut used = BTreeSet::new();
    for ((original, index), ways) in examination.findings.iter().zip(&cover.ways) {
        let (record, level) = (&examination.records[*index], examination.level(original, scope));
        let is_shown = level.is_some_and(|level| level >= lowest(record));
        if is_shown || original.level > Level::Note {
            used.extend(ways.iter().flat_map(|way| way.comments.keys()).map(|&ignore| (ignore, &*original.rule)));
        }
        let Some(level) = level.filter(|_| is_shown) else { continue };
        let mut finding = Finding { level, ..original.clone() };

        let judgement =
            Judgement { record: *index, ways, cover: &cover, ignores: &ignores, baseline: &baseline, bases: &bases };
        let grounds: Option<Vec<Ground>> = original.entry_points.iter().map(|entry| judgement.ground(entry)).collect();
        verdict.needs_base |= earlier.is_some() && grounds.iter().flatten().any(|ground| ground.is_provisional);
        // Of the grounds for its entry points, a reviewer should see a new comment, and else the least deliberate.
        match grounds.and_then(|all| all.into_iter().rev().max_by_key(|it| (it.by == AcceptedBy::NewComment, it.by))) {
            Some(Ground { by, reason, .. }) => {
                changes.accepted.push(Accepted { finding, by, reason: reason.to_owned() })
            }
            None => {
                let is_accepted = |entry: &EntryPoint| judgement.ground(entry).is_some();
                for way in ways.iter().filter(|way| !is_accepted(&way.entry)) {
                    let refusals = way.comments.keys().filter_map(|&it| Some((it, cover.refusal(*index, way, it)?)));
                    let notice =
                        |(it, why): (usize, &str)| ignores.notice(&ignores.all[it], "refused-ignore", why.into());
                    changes.notices.extend(refusals.map(notice));
                }
                let all = || bases.iter().map(|it| &it.1).chain([&baseline, &recorded]);
                explain(&mut finding, is_accepted, |entry| all().find_map(|it| it.change(*index, &entry.name())));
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
