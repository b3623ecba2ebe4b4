//! Runs the chosen detectors, built in and loaded, on all contracts.

use std::cmp::Reverse;
use std::sync::{Arc, Once};
use std::time::{Duration, Instant};

use anyhow::Result;
use evmgate_project::{Contract, Discovery, Problem};
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

use crate::analysis::{self, INCOMPLETE, Outcome};
use crate::args::ScopeArgs;
use crate::cache::Outcomes;
use crate::finding::Finding;
use crate::host::worker::{self, Job};
use crate::host::{Brief, Plugin, Roster};
use crate::policy::Policies;
use crate::threads;

/// Quicker work shows no progress bar.
const QUIET_TIME: Duration = Duration::from_millis(300);

/// One detector's report on one contract, before reports are merged.
pub struct Sighting {
    pub finding: Finding,
    /// Known for the built-in detectors.
    pub contract_file: Option<usize>,
    /// Set for the loaded ones.
    pub plugin: Option<String>,
}

#[derive(Default)]
struct Detection {
    sightings: Vec<Sighting>,
    problems: Vec<Problem>,
}

/// The detectors of one command.
pub struct Detectors<'a> {
    pub args: &'a ScopeArgs,
    pub roster: Roster,
    pub hides_notes: bool,
    pub cache: Option<Outcomes>,
}

impl ScopeArgs {
    /// A function that was not analysed was not checked for the chosen rules either.
    pub fn chooses(&self, rule: &str) -> bool {
        self.rules.is_empty() || rule == INCOMPLETE || self.rules.iter().any(|id| id == rule)
    }
}

impl Detection {
    fn add(&mut self, mut outcome: Outcome, contract_file: Option<usize>, plugin: Option<&String>) {
        let sighting = |finding| Sighting { finding, contract_file, plugin: plugin.cloned() };
        self.sightings.extend(outcome.findings.into_iter().map(sighting));
        self.problems.append(&mut outcome.problems);
    }
}

impl Detectors<'_> {
    /// The built-in detectors judge each contract by itself, so `discovery` may be any part of what is checked. What
    /// goes wrong joins its problems.
    pub fn detect_built_in(&self, discovery: &mut Discovery, policies: &Policies) -> Result<Vec<Sighting>> {
        let mut detection = Detection::default();
        for (brief, indices) in self.briefs(discovery, policies) {
            self.run_built_in(discovery, &indices, &brief, &mut detection)?;
        }
        Ok(self.finish(detection, discovery))
    }

    /// A plugin can ask about the other contracts, so `discovery` must list all that is checked. It is never cached,
    /// as a library may read anything.
    pub fn detect_loaded(&self, discovery: &mut Discovery, policies: &Policies) -> Vec<Sighting> {
        let mut detection = Detection { problems: self.roster.problems.clone(), ..Detection::default() };
        for (library, name) in self.roster.loaded(&self.args.detectors, &self.args.rules) {
            for (brief, indices) in self.briefs(discovery, policies) {
                let job =
                    Job { library: library.to_owned(), jobs: self.args.input.jobs, brief, discovery: &*discovery };
                detection.add(worker::run_on(&job, &indices, self.roster.timeout).1, None, Some(name));
            }
        }
        self.finish(detection, discovery)
    }

    /// Projects may each have their own files for the detectors. Each set of those, with the contracts that it is for.
    fn briefs(&self, discovery: &Discovery, policies: &Policies) -> Vec<(Brief, Vec<usize>)> {
        let mut briefs: Vec<(Brief, Vec<usize>)> = Vec::new();
        for (index, contract) in discovery.contracts.iter().enumerate() {
            let data = &policies.of(&discovery.files[contract.file].path).data;
            match briefs.iter_mut().find(|(brief, _)| Arc::ptr_eq(&brief.data, data)) {
                Some((_, indices)) => indices.push(index),
                None => briefs.push((Brief { data: Arc::clone(data), hides_notes: self.hides_notes }, vec![index])),
            }
        }
        briefs
    }

    fn finish(&self, Detection { mut sightings, problems }: Detection, discovery: &mut Discovery) -> Vec<Sighting> {
        discovery.append(Discovery { problems, ..Discovery::default() });
        sightings.retain(|sighting| self.args.chooses(&sighting.finding.rule));
        sightings
    }

    fn run_built_in(
        &self,
        discovery: &Discovery,
        indices: &[usize],
        brief: &Brief,
        detection: &mut Detection,
    ) -> Result<()> {
        let plugins = self.roster.built_in(&self.args.detectors, &self.args.rules, brief)?;
        let plugins: Vec<&Plugin> = plugins.iter().collect();
        let cache = self.cache.as_ref().map(|cache| cache.keyed(&plugins, brief, &discovery.files));
        let contracts = &discovery.contracts;

        let style = ProgressStyle::with_template("Checking [{bar:30}] {pos}/{len} contracts")?.progress_chars("=> ");
        let bar =
            ProgressBar::with_draw_target(Some(indices.len() as u64), ProgressDrawTarget::hidden()).with_style(style);
        let (started, shown) = (Instant::now(), Once::new());
        let check = |contract: &Contract| {
            let analyse = || analysis::check(contract, discovery, &plugins, true);
            let outcome = cache.as_ref().map_or_else(analyse, |cache| cache.get(contract, analyse));
            if started.elapsed() > QUIET_TIME {
                shown.call_once(|| bar.set_draw_target(ProgressDrawTarget::stderr()));
            }
            bar.inc(1);
            outcome
        };
        // The largest first, so that no core waits for one at the end.
        let mut order = indices.to_vec();
        order.sort_by_key(|&index| Reverse(contracts[index].deployed().map(|code| code.bytes.len()).sum::<usize>()));
        let mut outcomes = threads::map(order.len(), |turn| (order[turn], check(&contracts[order[turn]])));
        bar.finish_and_clear();
        outcomes.sort_by_key(|(index, _)| *index);
        outcomes.into_iter().for_each(|(index, outcome)| detection.add(outcome, Some(contracts[index].file), None));
        Ok(())
    }
}
