//! Which comments set which findings aside.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use super::comments::{self, Comment};
use super::examination::Examination;
use super::outline::{Outline, Statement};
use super::record::{Sources, is_whole_contract};
use super::{Notice, Scope};
use crate::detect::Sighting;
use crate::finding::{EntryPoint, Finding, Level, Place};
use crate::output::did_you_mean;

pub struct Ignore {
    pub file: usize,
    pub comment: Comment,
    /// Whether the change under check adds it.
    pub is_new: bool,
    /// Why it is not honoured.
    pub refusal: Option<&'static str>,
}

/// One chain of calls from an entry point to a finding.
pub struct Way {
    pub entry: EntryPoint,
    /// The comments on it, each with whether it stands in an entry point rather than in a helper.
    pub comments: BTreeMap<usize, bool>,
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
            let before: Option<Vec<Comment>> = earlier
                .map(|texts| texts(file).iter().flat_map(|text| comments::parse(text, &Outline::of(text))).collect());
            // Editing the code under a comment does not make the comment new. Of several that read the same and are
            // attached to the same, there is no telling which was added.
            let is_added = |comment: &Comment, before: &[Comment]| {
                let has_more = |is_like: &dyn Fn(&&Comment) -> bool| {
                    own.iter().filter(is_like).count() > before.iter().filter(is_like).count()
                };
                has_more(&|it| it.text == comment.text)
                    && has_more(&|it| it.text == comment.text && it.anchor == comment.anchor)
            };
            let added: Vec<bool> =
                own.iter().map(|it| before.as_ref().is_some_and(|before| is_added(it, before))).collect();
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

    /// The ways to reach the finding, with the comments on each. Empty if no comment names its rule.
    pub fn covering(&self, finding: &Finding, record: usize) -> Vec<Way> {
        let mut ways = BTreeMap::<_, BTreeMap<usize, bool>>::new();
        let named = || self.all.iter().enumerate().filter(|(_, it)| it.comment.names(&finding.rule, finding.level));
        if named().next().is_none() {
            return Vec::new();
        }
        let sightings = &self.examination.sightings[record];
        let counted = || sightings.iter().filter(|it| it.finding.facts >= finding.facts.min(Level::Warning));
        // What calls a public function passes all its checks, so a comment there holds for its callers too.
        let entries = counted().flat_map(|it| &it.finding.entry_points);
        let public: BTreeSet<&str> = entries.filter_map(|it| it.function.split('(').next()).chain([""]).collect();
        for sighting in counted() {
            let statements = [false, true].map(|is_slithers| self.statements(sighting, is_slithers));
            let is_direct = |ignore: &Ignore| {
                let is_in = |file: usize| self.sources.files[file].path == self.path(ignore);
                let statements = statements[usize::from(ignore.comment.is_slithers)].iter();
                let covered = statements.filter(|(file, it)| is_in(*file) && ignore.comment.covers(it));
                covered.map(|(_, it)| public.contains(&*it.function)).max()
            };
            for entry in sighting.finding.entry_points.iter().filter(|it| finding.entry_points.contains(it)) {
                let way = ways.entry((entry, self.sources.route(&sighting.finding))).or_default();
                way.extend(named().filter_map(|(index, ignore)| Some((index, is_direct(ignore)?))));
            }
        }
        ways.into_iter().map(|((entry, _), comments)| Way { entry: entry.clone(), comments }).collect()
    }

    /// The comments on these ways that nothing in their text or in the settings refuses, if each way has one.
    pub fn usable<'w>(&self, ways: impl Iterator<Item = &'w Way>) -> Option<Vec<&Ignore>> {
        let usable = |way: &Way| {
            let usable: Vec<_> =
                way.comments.keys().map(|&it| &self.all[it]).filter(|it| it.refusal.is_none()).collect();
            (!usable.is_empty()).then_some(usable)
        };
        Some(ways.map(usable).collect::<Option<Vec<_>>>()?.concat()).filter(|all| !all.is_empty())
    }

    pub fn path(&self, ignore: &Ignore) -> &'a Path {
        &self.sources.files[ignore.file].path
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
