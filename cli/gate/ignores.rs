//! Which comments set which findings aside.

use std::collections::BTreeSet;

use super::comments::{self, Comment};
use super::examination::Examination;
use super::outline::{Outline, Statement};
use super::record::{Sources, is_whole_contract};
use super::{Notice, Scope};
use crate::detect::Sighting;
use crate::finding::{Finding, Level, Place};
use crate::output::did_you_mean;

pub struct Ignore {
    pub file: usize,
    pub comment: Comment,
    /// Whether the change under check adds it.
    pub is_new: bool,
    /// Why it is not honoured.
    pub refusal: Option<&'static str>,
}

pub struct Ignores<'a> {
    examination: &'a Examination,
    sources: Sources<'a>,
    pub all: Vec<Ignore>,
}

impl<'a> Ignores<'a> {
    /// `earlier` gives the texts from which a file's comments may have come, if a change is under check.
    pub fn new(examination: &'a Examination, scope: &Scope, earlier: Option<&dyn Fn(usize) -> Vec<String>>) -> Self {
        let (sources, mut all) = (Sources::new(&examination.discovery.files), Vec::new());
        for (file, source) in
            sources.files.iter().enumerate().filter(|(_, it)| it.is_owned && comments::may_be_in(&it.text))
        {
            let settings = &scope.policies.of(&source.path).settings;
            let own = comments::parse(&source.text, sources.outline(file));
            let mut before: Option<Vec<Comment>> = earlier
                .map(|texts| texts(file).iter().flat_map(|text| comments::parse(text, &Outline::of(text))).collect());
            // Of several that read the same, there is no telling which was added.
            let count = |comments: &[Comment], like: &Comment| {
                comments.iter().filter(|it| it.identity == like.identity).count()
            };
            let added: Vec<bool> = own
                .iter()
                .map(|it| before.as_mut().is_some_and(|before| count(&own, it) > count(before, it)))
                .collect();
            for (comment, is_new) in own.into_iter().zip(added) {
                let refusal = match comment.is_slithers {
                    true if !settings.honours_slither() => continue,
                    true if is_new => Some(
                        "a `slither-disable` comment that a change adds is not honoured; write `evmgate-ignore RULE: reason`",
                    ),
                    false if comment.names.is_empty() || comment.reason.is_empty() => Some(
                        "this comment is not honoured without a rule and a reason; write `evmgate-ignore RULE: reason`",
                    ),
                    false if is_new && !settings.allows_new_ignores() => {
                        Some("this comment is not honoured, as the settings have `allow-new-ignores = false`")
                    }
                    _ => None,
                };
                all.push(Ignore { file, comment, is_new, refusal });
            }
        }
        Self { examination, sources, all }
    }

    /// The statements at which a comment speaks of this report. Slither also reads comments at the evidence, and above
    /// the function.
    fn statements(
        &self,
        Sighting { finding, contract_file, .. }: &Sighting,
        is_slithers: bool,
    ) -> Vec<(usize, &Statement)> {
        let evidence = finding.evidence.iter().filter(|_| is_slithers).map(|step| step.place);
        let at = |place: Place| Some((place.file, self.sources.statement(place)?));
        let mut statements: Vec<_> =
            finding.call_chain.iter().chain([&finding.site]).filter_map(|&it| at(it)).collect();
        if is_slithers {
            let header = |&(file, it): &(usize, &Statement)| (file, &self.sources.outline(file).statements[it.header]);
            statements.extend(statements.iter().map(header).collect::<Vec<_>>());
            let functions: Vec<_> = statements.iter().map(|(file, it)| (*file, it.header)).collect();
            let is_cause = |place: &Place| finding.evidence.iter().any(|step| step.identifies && step.place == *place);
            let is_near = |place: &Place| {
                is_cause(place) || at(*place).is_some_and(|(file, it)| functions.contains(&(file, it.header)))
            };
            statements.extend(evidence.filter(is_near).filter_map(at));
        }
        if is_whole_contract(finding) {
            let file = contract_file.unwrap_or(finding.site.file);
            let is_own = |it: &&Statement| finding.entry_points.iter().any(|entry| entry.contract == it.contract);
            statements.extend(self.sources.outline(file).statements.iter().find(is_own).map(|it| (file, it)));
        }
        statements
    }

    /// For each way to reach the finding, the comments that cover it.
    pub fn covering(&self, finding: &Finding, record: usize) -> Vec<BTreeSet<usize>> {
        let mut ways = std::collections::BTreeMap::<_, BTreeSet<usize>>::new();
        let named = || self.all.iter().enumerate().filter(|(_, it)| it.comment.names(&finding.rule, finding.level));
        if named().next().is_none() {
            return Vec::new();
        }
        let counts = |it: &&Sighting| {
            it.finding.facts >= finding.facts.min(Level::Warning)
                && it.finding.entry_points.iter().any(|entry| finding.entry_points.contains(entry))
        };
        for sighting in self.examination.sightings[record].iter().filter(counts) {
            let covers = |ignore: &Ignore| {
                let is_in = |file: usize| self.sources.files[file].path == self.sources.files[ignore.file].path;
                self.statements(sighting, ignore.comment.is_slithers)
                    .iter()
                    .any(|(file, it)| is_in(*file) && ignore.comment.covers(it))
            };
            let way = ways.entry((&sighting.finding.entry_points, self.sources.route(&sighting.finding))).or_default();
            way.extend(named().filter(|(_, ignore)| covers(ignore)).map(|(index, _)| index));
        }
        ways.into_values().collect()
    }

    /// If every way is covered by a comment that is honoured, one of them: a new one, if any is needed.
    pub fn honoured(&self, ways: &[BTreeSet<usize>]) -> Option<&Ignore> {
        let best = |way: &BTreeSet<usize>| {
            way.iter().map(|&it| &self.all[it]).filter(|it| it.refusal.is_none()).min_by_key(|it| it.is_new)
        };
        ways.iter().map(best).collect::<Option<Vec<_>>>()?.into_iter().max_by_key(|ignore| ignore.is_new)
    }

    pub fn notice(&self, ignore: &Ignore, kind: &'static str, message: String) -> Notice {
        let source = &self.sources.files[ignore.file];
        let line = source.text[..ignore.comment.span.start].matches('\n').count() + 1;
        Notice { path: source.path.clone(), line, kind, message }
    }

    /// evmgate's own comments that are malformed, or name a rule that reports nothing there.
    pub fn idle(&self, used: &BTreeSet<(usize, &str)>, scope: &Scope) -> Vec<Notice> {
        let (mut notices, rules) = (Vec::new(), &self.examination.rules);
        let is_asked = |ignore: &Ignore| !ignore.comment.is_slithers && self.sources.files[ignore.file].is_in_scope;
        for (index, ignore) in self.all.iter().enumerate().filter(|(_, ignore)| is_asked(ignore)) {
            if let Some(refusal) =
                ignore.refusal.filter(|_| ignore.comment.names.is_empty() || ignore.comment.reason.is_empty())
            {
                notices.push(self.notice(ignore, "refused-ignore", refusal.to_owned()));
                continue;
            }
            for name in ignore.comment.names.iter().filter(|name| !used.contains(&(index, name))) {
                let message = if self.examination.applied(name, scope) {
                    format!("this `evmgate-ignore {name}` is unused: remove it")
                } else if scope.args.rules.is_empty() && rules.iter().all(|rule| rule.id != *name) {
                    let help = did_you_mean(name, rules.iter().map(|rule| &*rule.id));
                    format!(
                        "this comment is unused, as there is no rule `{name}`{}",
                        help.map(|it| format!("; {it}")).unwrap_or_default()
                    )
                } else {
                    continue;
                };
                notices.push(self.notice(ignore, "unused-ignore", message));
            }
        }
        notices
    }
}
