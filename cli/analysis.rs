//! Lifts a contract and runs detectors on it.

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicU64, Ordering};

use evmgate_clones::{Catalogue, Clones, TEAM_FILE};
use evmgate_evm::{Input, Lifted};
use evmgate_plugin_api::{self as api, Detector, Value, abi, op};
use evmgate_project::{Contract, Discovery, Problem};
use serde::{Deserialize, Serialize};

use crate::finding::{EntryPoint, Finding, Level, Rule, Step, Vote};
use crate::host::{Answer, At, Plugin, Reported, Surroundings};
use crate::places::Locator;
use crate::{inputs, threads};

pub const INCOMPLETE: &str = "analysis-incomplete";

pub fn incomplete_rule() -> Rule {
    Rule {
        id: INCOMPLETE.to_owned(),
        summary: "A function could not be analysed".to_owned(),
        fix: "Review the function by hand. To let evmgate follow it, split it up or replace the computed jump."
            .to_owned(),
        explanation: include_str!("../docs/rules/analysis-incomplete.md").to_owned(),
        level: Level::Error,
    }
}

#[derive(Default, Serialize, Deserialize)]
pub struct Outcome {
    pub findings: Vec<Finding>,
    pub problems: Vec<Problem>,
}

impl Extend<Outcome> for Outcome {
    fn extend<All: IntoIterator<Item = Self>>(&mut self, outcomes: All) {
        for mut outcome in outcomes {
            self.findings.append(&mut outcome.findings);
            self.problems.append(&mut outcome.problems);
        }
    }
}

/// Runs the plugins on one contract. With `report_gaps`, functions that could not be lifted become findings.
pub fn check(contract: &Contract, discovery: &Discovery, plugins: &[&Plugin], report_gaps: bool) -> Outcome {
    // Alone, the built-in tfidf detector clears most bare code from its bytes.
    let is_tfidf_alone =
        report_gaps && matches!(plugins, [only] if only.description.name == evmgate_tfidf::Tfidf::NAME);
    if is_tfidf_alone && contract.may_be_creation && !evmgate_tfidf::needs_lifting(&contract.runtime.bytes) {
        return Outcome::default();
    }
    let mut outcome = run(contract, discovery, plugins, report_gaps, evmgate_evm::lift);
    // A team's catalogue holds hashes, which cannot be migrated. Its old entries get the lifter that they were made with.
    let clones = plugins.iter().find(|it| it.description.name == Clones::NAME);
    if let Some((clones, ids)) = clones.map(|&it| (it, bugs_of_first_lifter(it))).filter(|(_, ids)| !ids.is_empty()) {
        let mut more = run(contract, discovery, &[clones], false, evmgate_evm::lift_as_first_release);
        more.findings.retain(|new| {
            let is_known = |old: &Finding| old.subject == new.subject && old.entry_points == new.entry_points;
            (ids.contains(&new.subject) || new.rule == INCOMPLETE) && !outcome.findings.iter().any(is_known)
        });
        outcome.extend([more]);
    }
    outcome
}

/// The ids of the team's own bugs that the first release has learned. The detector reports a damaged catalogue.
fn bugs_of_first_lifter(clones: &Plugin) -> Vec<String> {
    let file = clones.brief.data.get(&format!("{}/{TEAM_FILE}", Clones::NAME));
    let bugs = file.and_then(|bytes| Catalogue::parse(bytes).ok()).into_iter().flat_map(|it| it.bugs);
    bugs.filter(|bug| bug.lifter == 0).map(|bug| bug.id).collect()
}

fn run(
    contract: &Contract,
    discovery: &Discovery,
    plugins: &[&Plugin],
    report_gaps: bool,
    lifter: fn(&Input) -> Lifted,
) -> Outcome {
    let (files, mut outcome) = (&discovery.files, Outcome::default());
    let subject = if contract.name.is_empty() { "this code".to_owned() } else { format!("`{}`", contract.name) };
    let mut fail =
        |cause: String, help: &str| outcome.problems.push(Problem::new(&files[contract.file].path, cause, help));
    let Ok(lifted) = catch_unwind(AssertUnwindSafe(|| inputs::lift_with(contract, lifter))) else {
        fail(
            format!("evmgate crashed while lifting {subject}"),
            "this is a fault in evmgate: please report it with the file",
        );
        return outcome;
    };
    static SERIAL: AtomicU64 = AtomicU64::new(1);
    let serial = SERIAL.fetch_add(1, Ordering::Relaxed);
    let resolver = Resolver { contract, discovery, locator: Locator::new(contract, files), serial };
    let mut findings = Vec::new();
    lifted.view(|view| {
        findings.extend(view.entry_points().filter(|_| report_gaps).filter_map(|function| resolver.gap(function)));
        let reports = threads::map_on_idle(plugins.len(), |index| plugins[index].check(view, &(&resolver, view)));
        for (plugin, Answer { reported, gave_up, failure }) in plugins.iter().zip(reports) {
            let name = &plugin.description.name;
            let resolved: Option<Vec<_>> = reported.into_iter().map(|it| resolver.resolve(view, it, name)).collect();
            let failure =
                failure.or(resolved.is_none().then(|| "it reported a place that the code does not have".to_owned()));
            findings.extend(resolved.into_iter().flatten());
            if gave_up {
                let message =
                    format!("{subject} was not analysed in full: it is too much work for the detector `{name}`");
                findings.push(Finding {
                    subject: name.clone(),
                    ..resolver.finding(INCOMPLETE.to_owned(), Level::Error, message, None)
                });
            }
            if let Some(reason) = failure {
                fail(
                    format!("the detector `{name}` failed on {subject}: {reason}"),
                    "report this to the detector's authors",
                );
            }
        }
    });
    findings.retain(|finding| files[contract.file].is_in_scope || files[finding.site.file].is_in_scope);
    outcome.findings = findings;
    outcome
}

struct Resolver<'a> {
    contract: &'a Contract,
    discovery: &'a Discovery,
    locator: Locator<'a>,
    serial: u64,
}

fn value_at<'a>(view: &api::Contract<'a>, (function, value): At) -> Option<Value<'a>> {
    let function = view.functions.get(function as usize)?;
    function.values.get(value as usize).map(|_| function.value(value))
}

impl Surroundings for (&Resolver<'_>, &api::Contract<'_>) {
    fn source(&self, at: At) -> Option<(&str, u32, u32)> {
        let place = self.0.locator.evidence(value_at(self.1, at)?);
        Some((&self.0.discovery.files[place.file].text, place.start, place.end))
    }

    fn discovery(&self) -> &Discovery {
        self.0.discovery
    }

    fn serial(&self) -> u64 {
        self.0.serial
    }
}

impl Resolver<'_> {
    fn finding(&self, rule: String, level: Level, message: String, at: Option<Value>) -> Finding {
        let (site, call_chain) =
            at.map_or_else(|| (self.locator.whole_contract(), Vec::new()), |at| self.locator.site(at));
        let path = |file: usize| &self.discovery.files[file].path;
        let entry = EntryPoint {
            inherits: path(site.file) != path(self.contract.file),
            contract: self.contract.name.clone(),
            function: at.map_or_else(String::new, |at| at.function().name.read().into_owned()),
        };
        Finding {
            rule,
            subject: String::new(),
            level,
            facts: level,
            message,
            site,
            call_chain,
            evidence: Vec::new(),
            entry_points: vec![entry],
            scores: BTreeMap::new(),
            vote: None,
        }
    }

    /// The first place at which the lifter lost its way.
    fn gap(&self, function: &api::Function) -> Option<Finding> {
        let is_gap = |value: &Value| matches!(value.op(), op::JUMP | op::DELEGATECALL | op::UNKNOWN);
        let is_skipped = |value: &Value| value.op() == op::INTERNAL_CALL && value.detail() == api::NONE;
        let gap = match function.all_blocks().find(|block| block.is(abi::BLOCK_UNRESOLVED)) {
            Some(block) => block.values().rfind(is_gap),
            None if function.is(abi::FUNCTION_WIDENED) => Some(function.all_values().find(is_skipped)?),
            None => return None,
        };
        let cause = match gap.map(|it| (it.op(), it.detail())) {
            Some((op::JUMP, _)) => "the target of a jump is not known".to_owned(),
            Some((op::DELEGATECALL, _)) => "which function of a linked library it calls is not known".to_owned(),
            Some((_, opcode @ ..=0xff)) => format!("the opcode {opcode:#04x} is not known"),
            _ => "it is too large to follow".to_owned(),
        };
        let message = format!("`{}` was not analysed in full: {cause}", function.name.read());
        Some(self.finding(INCOMPLETE.to_owned(), Level::Error, message, gap))
    }

    /// `None` if the plugin named a value that does not exist.
    fn resolve(&self, view: &api::Contract, reported: Reported, detector: &str) -> Option<Finding> {
        let value = |at: At| value_at(view, at);
        let (function, is_whole_contract) = (reported.site.0, reported.site.1 == api::NONE);
        let site = if is_whole_contract { None } else { Some(value(reported.site)?) };
        let mut finding = self.finding(reported.rule, reported.level, reported.message, site);
        if is_whole_contract && function != api::NONE {
            finding.site = self.locator.function(view.functions.get(function as usize)?);
        }
        (finding.facts, finding.subject) = (reported.facts, reported.subject);
        finding.vote = (reported.certainty > 0.0 || reported.is_dismissed).then_some(Vote {
            on: (self.contract.file, reported.site.0, reported.site.1),
            certainty: reported.certainty,
            is_dismissed: reported.is_dismissed,
        });
        for (at, message, identifies) in reported.evidence {
            finding.evidence.push(Step { place: self.locator.evidence(value(at)?), message, identifies });
        }
        finding
            .scores
            .extend(reported.score.map(|score| (detector.to_owned(), (f64::from(score) * 1e3).round() / 1e3)));
        Some(finding)
    }
}
