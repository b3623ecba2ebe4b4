//! A finding's identity: names and source tokens, never lines, slots, program counters or scores.

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use evmgate_project::SourceFile;
use serde::{Deserialize, Serialize};

use super::basis::Basis;
use super::outline::{Outline, Statement};
use crate::detect::Sighting;
use crate::finding::{Finding, Level, Place};

/// All that one rule finds at one site. A baseline is a list of these.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Record {
    pub path: PathBuf,
    /// The contract and function in which the site is written.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub contract: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub function: String,
    pub rule: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub subject: String,
    /// The statement.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub code: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub reason: String,
    /// What the comments say that set it aside.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub comments: BTreeSet<String>,
    /// Of the function's tokens.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub digest: String,
    /// The loaded plugins that report it.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub plugins: BTreeSet<String>,
    /// By entry point.
    pub reached: BTreeMap<String, Reach>,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Reach {
    /// What the facts give, before any model or setting.
    pub level: Level,
    /// The statements that, with the site, make the flaw.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub cause: String,
    /// Of the entry point's tokens, if the site is written elsewhere.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub digest: String,
    /// How many chains of calls lead from the entry point to the site.
    #[serde(default = "one", skip_serializing_if = "is_one")]
    pub ways: usize,
    /// `None` in a baseline of format 1, and where nothing is compared.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub basis: Option<Basis>,
}

/// Beside a warning or an error, a report that is only a note is no way to the flaw.
fn counts(finding: &Finding, level: Level) -> bool {
    finding.facts >= level.min(Level::Warning)
}

impl Reach {
    pub fn rests_on(&self, finding: &Finding) -> bool {
        counts(finding, self.level)
    }
}

fn one() -> usize {
    1
}

fn is_one(count: &usize) -> bool {
    *count == 1
}

pub fn is_whole_contract(finding: &Finding) -> bool {
    finding.entry_points.iter().all(|entry| entry.function.is_empty())
}

impl Record {
    /// Where it is, for a reader: `Vault.withdraw`, or failing that, an entry point.
    pub fn name(&self) -> String {
        let parts: Vec<&str> = [&*self.contract, &self.function].into_iter().filter(|it| !it.is_empty()).collect();
        if parts.is_empty() { self.reached.keys().next().cloned().unwrap_or_default() } else { parts.join(".") }
    }

    pub fn level(&self) -> Level {
        self.reached.values().map(|reach| reach.level).max().unwrap_or(Level::Note)
    }
}

/// The outlines of the checked files, each made when it is first needed.
pub struct Sources<'a> {
    pub files: &'a [SourceFile],
    outlines: Vec<OnceCell<Outline>>,
}

impl<'a> Sources<'a> {
    pub fn new(files: &'a [SourceFile]) -> Self {
        Self { files, outlines: files.iter().map(|_| OnceCell::new()).collect() }
    }

    pub fn outline(&self, file: usize) -> &Outline {
        self.outlines[file].get_or_init(|| Outline::of(&self.files[file].text))
    }

    pub fn statement(&self, place: Place) -> Option<&Statement> {
        self.outline(place.file).at(place.start as usize)
    }

    /// The calls that lead to a finding, in a form that does not depend on how exact the source map is.
    pub fn route(&self, finding: &Finding) -> Vec<(usize, usize)> {
        let start = |place: Place| (place.file, self.statement(place).map_or(0, |statement| statement.span.start));
        let mut route: Vec<_> = finding.call_chain.iter().map(|&call| start(call)).collect();
        route.retain(|&call| call != start(finding.site));
        route.dedup();
        route
    }

    fn cause(&self, finding: &Finding) -> String {
        let steps = finding.evidence.iter().filter(|step| step.identifies);
        steps.filter_map(|step| Some(&*self.statement(step.place)?.code)).collect::<Vec<_>>().join(" ")
    }

    /// Of the entry point's function, as the finding passes through it or else as its contract declares it.
    fn entry_digest(&self, Sighting { finding, contract_file, .. }: &Sighting) -> Option<String> {
        let entry = finding.entry_points.first()?;
        let name = entry.function.split('(').next().filter(|name| !name.is_empty())?;
        let places =
            finding.call_chain.iter().chain([&finding.site]).chain(finding.evidence.iter().map(|step| &step.place));
        let passed = places.filter_map(|&place| Some((place.file, self.statement(place)?)));
        let declared = contract_file
            .iter()
            .flat_map(|&file| self.outline(file).of_function(&entry.contract, name).map(move |it| (file, it)));
        let (file, statement) = passed.chain(declared).find(|(_, statement)| statement.function == name)?;
        Some(self.outline(file).digest(statement))
    }

    /// The record of one site, from its merged findings and from all that detectors reported there.
    pub fn record(&self, findings: &[&Finding], sightings: &[Sighting]) -> Record {
        let Finding { rule, subject, site, .. } = findings[0];
        let mut by_entry: BTreeMap<String, Vec<&Sighting>> = BTreeMap::new();
        for sighting in sightings {
            sighting.finding.entry_points.iter().for_each(|it| by_entry.entry(it.name()).or_default().push(sighting));
        }
        let highest = findings.iter().map(|finding| finding.facts).max().unwrap_or(Level::Note);
        let statement = self.statement(*site);
        let contract = statement.map(|it| it.contract.clone()).unwrap_or_default();
        // A contract's header changes with its bases, and a whole contract's flaw may be shown at any function.
        let is_own =
            |it: &&Statement| !is_whole_contract(findings[0]) && (!it.function.is_empty() || it.code.ends_with(';'));
        let statement = statement.filter(is_own);
        let text = |part: fn(&Statement) -> &String| statement.map(part).cloned().unwrap_or_default();
        let digest = statement.map(|it| self.outline(site.file).digest(it)).unwrap_or_default();
        let reach = |sightings: Vec<&Sighting>| {
            let level = sightings.iter().map(|it| it.finding.facts).fold(Level::Note, Level::max).min(highest);
            let counted = || sightings.iter().filter(|it| counts(&it.finding, level));
            let routes: BTreeSet<_> = counted().map(|it| self.route(&it.finding)).collect();
            // Contracts of one name in different files have the same entry points.
            let namesakes: BTreeSet<_> = counted().filter_map(|it| Some(&self.files[it.contract_file?].path)).collect();
            let cause = counted().map(|it| self.cause(&it.finding)).filter(|cause| !cause.is_empty()).min();
            let entry = counted().find_map(|it| self.entry_digest(it)).filter(|entry| *entry != digest);
            Reach {
                level,
                cause: cause.unwrap_or_default(),
                digest: entry.unwrap_or_default(),
                ways: routes.len().max(1) * namesakes.len().max(1),
                basis: None,
            }
        };
        Record {
            path: self.files[site.file].path.clone(),
            contract,
            function: text(|it| &it.function),
            rule: rule.clone(),
            subject: subject.clone(),
            code: text(|it| &it.code),
            reason: String::new(),
            comments: BTreeSet::new(),
            plugins: sightings.iter().filter_map(|it| it.plugin.clone()).collect(),
            reached: by_entry.into_iter().map(|(entry, sightings)| (entry, reach(sightings))).collect(),
            digest,
        }
    }
}
