//! What makes a finding the bug that it is: what its site does, what guards it, and what is at stake. Accepting a
//! finding accepts that, and not whatever later stands at its place.
//!
//! All of it is read from the source, so it does not depend on the compiler's settings or on the lifter. Baselines hold
//! its hashes: a change to the normal form needs a new baseline format.

mod acts;
mod assembly;
mod calls;
mod declarations;
mod evaluate;
mod fact;
mod program;
mod survey;
mod syntax;
mod term;
mod text;
mod trace;
mod unread;
mod walk;

use std::collections::{BTreeSet, HashMap};
use std::sync::{Arc, OnceLock};

use evmgate_project::{Contract, Discovery, SourceFile};
use serde::{Deserialize, Serialize};

use self::declarations::Namespace;
use self::fact::{Fact, Facts, Renaming};
use self::program::Program;
use self::survey::Survey;
use super::record::{Record, is_whole_contract};
use crate::analysis::INCOMPLETE;
use crate::detect::Sighting;
use crate::finding::{Finding, Level};
use crate::threads;

/// One way in which an entry point gets to a site.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Act {
    /// The call, write or loop, with its operands traced back to inputs, constants and state.
    #[serde(default, skip_serializing_if = "Facts::is_empty")]
    does: Facts,
    /// None of these may go. `None` for a note, of which only `does` is kept: a large protocol has many notes, with
    /// hundreds of guards each, and one that becomes a bug is new by its level.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    guards: Option<Facts>,
    /// What is stale during a call, or what a value decides. None may be added.
    #[serde(default, skip_serializing_if = "Facts::is_empty")]
    stakes: Facts,
    /// If a lock is held, the functions that use the stale state without it. None may be added.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    unlocked: Option<Facts>,
}

#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Basis {
    /// The code's own names in the acts, with spaces between them, by which a renaming is told from a change.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    names: String,
    acts: BTreeSet<Act>,
    /// All names that the code has. They are known only for code that has just been examined.
    #[serde(skip)]
    declared: Arc<BTreeSet<String>>,
}

/// How a flaw differs from an earlier one at its site, from the least to the most.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Difference {
    Unlocked,
    Guard,
    Stake,
    Act,
}

impl Difference {
    pub fn phrase(self) -> &'static str {
        match self {
            Self::Unlocked => "a function that lacks its lock now uses the stale state",
            Self::Guard => "something that guarded it is gone or has changed",
            Self::Stake => "what is at stake has changed",
            Self::Act => "what the code does has changed",
        }
    }
}

impl Act {
    fn facts(&self) -> impl Iterator<Item = &Fact> {
        [&self.does, &self.stakes].into_iter().chain(&self.guards).chain(&self.unlocked).flat_map(|facts| &facts.0)
    }

    fn before(&self, renaming: &Renaming) -> Self {
        let undo = |facts: &Facts| Facts(facts.0.iter().map(|fact| renaming.undo(fact)).collect());
        let [guards, unlocked] = [&self.guards, &self.unlocked].map(|facts| facts.as_ref().map(undo));
        Self { does: undo(&self.does), guards, stakes: undo(&self.stakes), unlocked }
    }

    fn difference(&self, now: &Self) -> Option<Difference> {
        if !now.does.0.is_subset(&self.does.0) {
            return Some(Difference::Act);
        }
        if !self.guards.as_ref()?.0.is_subset(&now.guards.as_ref()?.0) {
            Some(Difference::Guard)
        } else if !now.stakes.0.is_subset(&self.stakes.0) {
            Some(Difference::Stake)
        } else {
            let (before, now) = self.unlocked.as_ref().zip(now.unlocked.as_ref())?;
            (!now.0.is_subset(&before.0)).then_some(Difference::Unlocked)
        }
    }
}

impl Basis {
    fn new(acts: Vec<Act>, declared: Arc<BTreeSet<String>>) -> Self {
        let mut basis = Self { acts: acts.into_iter().collect(), declared, names: String::new() };
        basis.names = each_once(basis.facts().flat_map(|fact| &fact.names).map(|name| &**name));
        basis
    }

    fn of(fact: Fact) -> Self {
        Self::new(vec![Act { does: Facts([fact].into()), ..Act::default() }], Arc::default())
    }

    fn facts(&self) -> impl Iterator<Item = &Fact> {
        self.acts.iter().flat_map(Act::facts)
    }

    pub fn add(&mut self, other: &Self) {
        self.acts.extend(other.acts.iter().cloned());
        self.names = each_once(self.names.split_whitespace().chain(other.names.split_whitespace()));
        if self.declared.is_empty() {
            self.declared = other.declared.clone();
        }
    }

    /// `None` if each of the acts in `now` is one of these, or a better guarded one.
    pub fn difference(&self, now: &Self) -> Option<Difference> {
        let is_gone = |name: &str| !now.declared.contains(name) && !now.names.split(' ').any(|it| it == name);
        let mut renaming = Renaming::new(self.facts(), &self.names, is_gone);
        // The fact with the most names leaves the least doubt about which is which.
        let mut facts: Vec<&Fact> = now.facts().collect();
        facts.sort_by_key(|fact| std::cmp::Reverse(fact.names.len()));
        facts.iter().chain(&facts).for_each(|fact| renaming.learn(fact));
        let least = |new: Act| self.acts.iter().map(|old| old.difference(&new)).min();
        now.acts.iter().filter_map(|new| least(new.before(&renaming)).unwrap_or(Some(Difference::Act))).max()
    }

    /// Whether the contract is known to have no entry point of this name.
    pub fn lacks_entry(&self, function: &str) -> bool {
        !self.declared.is_empty() && !self.declared.contains(&format!("{function}:"))
    }
}

fn each_once<'a>(names: impl Iterator<Item = &'a str>) -> String {
    let mut seen = BTreeSet::new();
    names.filter(|name| seen.insert(*name)).collect::<Vec<_>>().join(" ")
}

impl Survey<'_> {
    /// `None` if the source does not have the contract's code.
    fn basis(&mut self, finding: &Finding, signature: &str) -> Option<Basis> {
        let (entries, is_creation) = (self.entries_of(signature), signature == "constructor()");
        let mut acts = Vec::new();
        if finding.rule == "locked-ether" {
            acts = self.entrances();
        } else if finding.rule != INCOMPLETE && !is_whole_contract(finding) {
            let mut traces: Vec<_> = entries.iter().map(|&entry| self.trace(entry)).collect();
            traces.extend(is_creation.then(|| self.creation()));
            if !traces.iter().any(|trace| trace.is_cut_short) {
                acts.extend(traces.iter().flat_map(|trace| self.acts(finding, trace)));
            }
        }
        if acts.is_empty() {
            let mut functions: Vec<_> = entries.iter().map(|&entry| self.entries[entry]).collect();
            if functions.is_empty() {
                functions.extend(self.program.all_functions("constructor"));
                functions.extend(self.entries.iter().filter(|_| !is_creation));
            }
            acts = self.unread(functions);
        }
        (!acts.is_empty()).then(|| Basis::new(acts, self.names.clone()))
    }
}

/// Gives each record's entry points their bases. `sightings` has each record's reports. Notes that will not be
/// shown need none.
pub fn describe(records: &mut [Record], sightings: &[Vec<Sighting>], discovery: &Discovery, hides_notes: bool) {
    let files = &discovery.files;
    let mut by_name: HashMap<&str, Vec<usize>> = HashMap::new();
    let mut by_file: HashMap<usize, Vec<usize>> = HashMap::new();
    for (index, contract) in discovery.contracts.iter().enumerate() {
        by_name.entry(&contract.name).or_default().push(index);
        by_file.entry(contract.file).or_default().push(index);
    }
    let mut work: Vec<(usize, usize, &Finding)> = Vec::new();
    let is_wanted = |index: usize| {
        !hides_notes || sightings[index].iter().any(|it| it.finding.level.max(it.finding.facts) > Level::Note)
    };
    for (index, record) in records.iter().enumerate().filter(|it| is_wanted(it.0)) {
        for Sighting { finding, contract_file, .. } in &sightings[index] {
            let Some(entry) = finding.entry_points.first() else { continue };
            // A loaded plugin's report does not say which of several namesakes it is about.
            let file = contract_file.or(files[finding.site.file].text.is_empty().then_some(finding.site.file));
            let candidates = file.map_or_else(|| by_name.get(&*entry.contract), |file| by_file.get(&file));
            let contracts =
                candidates.into_iter().flatten().filter(|&&it| discovery.contracts[it].name == entry.contract);
            if record.reached.get(&entry.name()).is_some_and(|reach| reach.rests_on(finding)) {
                work.extend(contracts.map(|&contract| (contract, index, finding)));
            }
        }
    }
    work.sort_by_key(|it| it.0);

    let parsed: Vec<_> = files.iter().map(|_| OnceLock::new()).collect();
    let groups: Vec<_> = work.chunk_by(|a, b| a.0 == b.0).collect();
    let bases = threads::map(groups.len(), |index| {
        let findings = groups[index].iter().map(|it| it.2);
        bases_in(&discovery.contracts[groups[index][0].0], findings, files, &parsed)
    });
    for (&(_, record, finding), basis) in work.iter().zip(bases.iter().flatten()) {
        if let Some(reach) = records[record].reached.get_mut(&finding.entry_points[0].name()) {
            reach.basis.get_or_insert_default().add(basis);
        }
    }
}

/// `parsed` has a place for each file's declarations.
fn bases_in<'a>(
    contract: &Contract,
    findings: impl Iterator<Item = &'a Finding>,
    files: &[SourceFile],
    parsed: &[OnceLock<Vec<Namespace>>],
) -> Vec<Basis> {
    let mut imports = contract.imports.clone();
    imports.sort_by_key(|&file| &files[file].path);
    let is_vyper = |file: &&SourceFile| file.path.extension().is_some_and(|it| it.eq_ignore_ascii_case("vy"));
    let vyper = imports.first().map(|&file| &files[file]).filter(is_vyper);
    let parse = |&file: &usize| parsed[file].get_or_init(|| declarations::parse(&files[file].text, file));
    let namespaces = imports.iter().filter(|_| vyper.is_none()).flat_map(parse).collect();
    let mut survey = Survey::new(Program::new(files, namespaces, contract.file, &contract.name));
    let bytecode = OnceLock::new();
    let basis = |finding: &Finding| {
        let signature = &finding.entry_points[0].function;
        let from_source = match vyper {
            Some(file) => text::of_vyper(&file.text, signature.split('(').next().unwrap_or_default()).map(Basis::of),
            None => survey.basis(finding, signature),
        };
        from_source.unwrap_or_else(|| Basis::of(bytecode.get_or_init(|| text::of_bytecode(contract)).clone()))
    };
    findings.map(basis).collect()
}

#[cfg(test)]
mod tests;
