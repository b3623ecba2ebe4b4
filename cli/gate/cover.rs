//! Which findings the comments at them are honoured for. A comment speaks of the bug that it was written for, and the
//! text alone does not say which that was. So where a baseline or an earlier commit shows it, the comment covers that
//! and no more; and elsewhere it covers nothing if it would have to stand for several.

use std::collections::{BTreeMap, BTreeSet};

use super::Scope;
use super::baseline::Baseline;
use super::comparison::Comparison;
use super::examination::Examination;
use super::ignores::{Ignore, Ignores, Way};
use crate::finding::Level;

/// Rules for which it depends on the caller whether a helper's statement is a bug.
const BY_CALLER: [&str; 8] = [
    "arbitrary-call",
    "arbitrary-send",
    "arbitrary-transfer-from",
    "controlled-delegatecall",
    "integer-overflow",
    "reentrancy",
    "unprotected-privilege",
    "unprotected-selfdestruct",
];

const NOT_IN_BASE: &str = "this comment was written before the finding that is now reported, or before it changed; to \
                           accept that too, write an `evmgate-ignore` for it, or reword this one";
const NOT_IN_BASELINE: &str = "the baseline shows this comment to be for another finding than the one now reported; to \
                               accept that too, write an `evmgate-ignore` for it, or run `evmgate baseline`";
const SHARED: &str = "several functions reach the flaw through this helper, and a comment in it stands for one; \
                      write it at each call that you accept, or run `evmgate baseline`";
const UNCLOSED: &str = "this region has no `slither-disable-end`, so it does not say which findings it is for; close it, \
                        or run `evmgate baseline`";

pub struct Cover<'a> {
    ignores: &'a Ignores<'a>,
    /// With what comments set aside when the baseline was written.
    recorded: &'a Comparison<'a>,
    /// For each of the examination's findings.
    pub ways: Vec<Vec<Way>>,
    /// The comments that cover only what is known to be theirs, and why.
    limited: BTreeMap<usize, &'static str>,
    /// Each comment and record where the comment would have to stand for several callers.
    shared: BTreeSet<(usize, usize)>,
}

impl<'a> Cover<'a> {
    /// `is_in_base` says whether an earlier commit shows what a comment covered.
    pub fn new(
        examination: &Examination,
        scope: &Scope,
        ignores: &'a Ignores<'a>,
        [accepted, recorded]: [&'a Comparison<'a>; 2],
        is_in_base: impl Fn(&Ignore) -> bool,
    ) -> Self {
        let ways: Vec<_> = examination.findings.iter().map(|(it, record)| ignores.covering(it, *record)).collect();
        let mut limited = BTreeMap::new();
        let (mut callers, mut functions) = (BTreeMap::<_, BTreeSet<_>>::new(), BTreeMap::<_, BTreeSet<_>>::new());
        for ((finding, index), ways) in examination.findings.iter().zip(&ways) {
            let (record, is_shown) =
                (&examination.records[*index], examination.level(finding, scope) > Some(Level::Note));
            for way in ways {
                let earlier = recorded.earlier(*index, &way.entry.name());
                let usable = || way.comments.iter().filter(|it| ignores.all[*it.0].refusal.is_none());
                let has_own = usable().any(|(&it, &is_direct)| is_direct && !ignores.all[it].comment.is_unclosed);
                let is_open = is_shown && !has_own && accepted.accepts(*index, &way.entry.name()).is_none();
                for (&comment, &is_direct) in usable() {
                    let text = &ignores.all[comment].comment.text;
                    if earlier.is_some_and(|it| it.comments.contains(text)) {
                        limited.insert(comment, NOT_IN_BASELINE);
                    }
                    if is_open && !is_direct && BY_CALLER.contains(&&*finding.rule) {
                        callers.entry((comment, *index)).or_default().insert(&way.entry.function);
                    }
                    if is_open && ignores.all[comment].comment.is_unclosed {
                        functions.entry(comment).or_default().insert((
                            &record.path,
                            &record.contract,
                            &record.function,
                        ));
                    }
                }
            }
        }
        let gone: Vec<_> = recorded.gone().collect();
        for (index, ignore) in ignores.all.iter().enumerate() {
            let (path, comment) = (ignores.path(ignore), &ignore.comment);
            let is_listed = |it: &Baseline| it.lists_ignored && it.path == scope.policies.of(path).baseline;
            let is_vague =
                || functions.get(&index).is_some_and(|it| it.len() > 1) || scope.baselines.iter().any(is_listed);
            if ignore.is_new {
                limited.remove(&index);
            } else if is_in_base(ignore) {
                limited.insert(index, NOT_IN_BASE);
            } else if comment.is_unclosed && is_vague() {
                limited.insert(index, UNCLOSED);
            } else if gone.iter().any(|it| it.path == path && it.comments.contains(&comment.text)) {
                limited.insert(index, NOT_IN_BASELINE);
            }
        }
        let shared = callers.into_iter().filter(|it| it.1.len() > 1).map(|it| it.0).collect();
        Self { ignores, recorded, ways, limited, shared }
    }

    /// Why a comment on this way to a record is not honoured for it, unless an earlier commit has the same.
    pub fn refusal(&self, record: usize, way: &Way, comment: usize) -> Option<&'static str> {
        let is_shared = !way.comments[&comment] && self.shared.contains(&(comment, record));
        let limit = self.limited.get(&comment).copied().or(is_shared.then_some(SHARED));
        let is_recorded = || self.recorded.accepts_or_inherits(record, &way.entry.name()).is_some();
        self.ignores.all[comment].refusal.or(limit.filter(|_| !is_recorded()))
    }

    /// A comment that is honoured for this way: an old one, if there is any.
    pub fn honoured(&self, record: usize, way: &Way) -> Option<&'a Ignore> {
        let honoured = way.comments.keys().filter(|&&comment| self.refusal(record, way, comment).is_none());
        honoured.map(|&comment| &self.ignores.all[comment]).min_by_key(|ignore| ignore.is_new)
    }
}
