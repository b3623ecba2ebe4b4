//! Findings and rules, as every report format sees them.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use clap::ValueEnum;
use evmgate_plugin_api::abi;
use evmgate_project::SourceFile;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    Note,
    Warning,
    Error,
}

impl Level {
    pub fn from_abi(level: u32) -> Option<Self> {
        match level {
            abi::LEVEL_NOTE => Some(Self::Note),
            abi::LEVEL_WARNING => Some(Self::Warning),
            abi::LEVEL_ERROR => Some(Self::Error),
            _ => None,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Note => "note",
            Self::Warning => "warning",
            Self::Error => "error",
        }
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Rule {
    pub id: String,
    pub summary: String,
    pub fix: String,
    pub explanation: String,
    pub level: Level,
}

/// Bytes of a source file; or, where there is no source, an instruction of the code in that file.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Place {
    pub file: usize,
    pub start: u32,
    pub end: u32,
    pub pc: Option<u32>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Step {
    pub place: Place,
    pub message: String,
    pub identifies: bool,
}

/// A way to reach a finding.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct EntryPoint {
    /// Whether the site lies outside the contract's own file. The contract that owns the site sorts first.
    pub inherits: bool,
    /// Empty for bare bytecode.
    pub contract: String,
    /// Empty for the whole contract.
    pub function: String,
}

impl EntryPoint {
    pub fn name(&self) -> String {
        let separator = if self.contract.is_empty() || self.function.is_empty() { "" } else { "." };
        format!("{}{separator}{}", self.contract, self.function)
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Finding {
    pub rule: String,
    /// Tells apart several findings of the rule at one site. Usually empty.
    pub subject: String,
    pub level: Level,
    /// The level before any model moved it.
    pub facts: Level,
    pub message: String,
    pub site: Place,
    /// The calls that lead to the site, outermost first.
    pub call_chain: Vec<Place>,
    pub evidence: Vec<Step>,
    pub entry_points: Vec<EntryPoint>,
    /// Each detector's probability.
    pub scores: BTreeMap<String, f64>,
    /// Set until [`merge`] has weighed it against other detectors' reports of the same site.
    pub vote: Option<Vote>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Vote {
    /// The contract's file, a function and a value in it.
    pub on: (usize, u32, u32),
    pub certainty: f32,
    pub is_dismissed: bool,
}

/// Gives each site that models have weighed the level with the greatest certainty in all, and every detector's score.
/// No vote lowers an error.
fn count_votes(findings: Vec<Finding>) -> Vec<Finding> {
    let (mut settled, mut ballots) = (Vec::new(), BTreeMap::<_, Vec<_>>::new());
    for mut finding in findings {
        match finding.vote.take() {
            None => settled.push(finding),
            Some(vote) => {
                let site = (vote.on, finding.site, finding.kind(), finding.entry_points.clone());
                let level = (!vote.is_dismissed).then_some(finding.level);
                ballots.entry(site).or_default().push((level, vote.certainty, finding));
            }
        }
    }
    settled.extend(ballots.into_values().filter_map(|mut ballot| {
        // The order in which detectors ran must not show in the report.
        ballot.sort_by(|a, b| a.2.scores.keys().cmp(b.2.scores.keys()));
        let support = |level| ballot.iter().filter(|it| it.0 == level).map(|it| it.1).sum::<f32>();
        let is_error = ballot.iter().any(|it| it.0 == Some(Level::Error) || it.2.facts == Level::Error);
        let winner = ballot.iter().map(|it| it.0).max_by(|&a, &b| support(a).total_cmp(&support(b)))?;
        let level = if is_error { Level::Error } else { winner? };
        let scores = ballot.iter().flat_map(|it| it.2.scores.clone()).collect();
        Some(Finding { level, scores, ..ballot.pop()?.2 })
    }));
    settled
}

/// Makes one finding of those that share a rule, a site, and either their identifying evidence or their entry
/// points. The result is in order of file and position.
pub fn merge(findings: Vec<Finding>, files: &[SourceFile]) -> Vec<Finding> {
    let mut findings = count_votes(findings);
    let order = |place: Place| (&files[place.file].path, place.start, place.end, place.pc);
    findings.sort_by(|a, b| (b.level, &a.entry_points).cmp(&(a.level, &b.entry_points)));
    let by_cause = merge_by(findings, |finding| {
        let causes = finding.evidence.iter().filter(|step| step.identifies).map(|step| order(step.place));
        (order(finding.site), finding.kind(), causes.collect::<Vec<_>>())
    });
    merge_by(by_cause, |finding| (order(finding.site), finding.kind(), finding.entry_points.clone()))
}

fn merge_by<Key: Ord>(findings: Vec<Finding>, key: impl Fn(&Finding) -> Key) -> Vec<Finding> {
    let mut merged = BTreeMap::new();
    for finding in findings {
        match merged.entry(key(&finding)) {
            Entry::Vacant(slot) => drop(slot.insert(finding)),
            Entry::Occupied(mut slot) => slot.get_mut().absorb(finding),
        }
    }
    merged.into_values().collect()
}

impl Finding {
    /// Every index of a file in it.
    pub fn files(&mut self) -> impl Iterator<Item = &mut usize> {
        let steps = self.evidence.iter_mut().map(|step| &mut step.place);
        let places = std::iter::once(&mut self.site).chain(&mut self.call_chain).chain(steps);
        places.map(|place| &mut place.file).chain(self.vote.as_mut().map(|vote| &mut vote.on.0))
    }

    fn kind(&self) -> (String, String) {
        (self.rule.clone(), self.subject.clone())
    }

    fn absorb(&mut self, mut other: Self) {
        if other.level > self.level {
            std::mem::swap(self, &mut other);
        }
        // Where the site is only a note, the flaw is not reached.
        if other.level == Level::Note && self.level > Level::Note {
            return;
        }
        self.facts = self.facts.max(other.facts);
        for entry in other.entry_points {
            if !self.entry_points.contains(&entry) {
                self.entry_points.push(entry);
            }
        }
        for (detector, score) in other.scores {
            self.scores.entry(detector).and_modify(|known| *known = known.max(score)).or_insert(score);
        }
    }
}
