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
    /// What goes wrong joins the problems of `discovery`.
    pub fn detect(&self, discovery: &mut Discovery, policies: &Policies) -> Result<Vec<Sighting>> {
        let mut detection = Detection { problems: self.roster.problems.clone(), ..Detection::default() };
        // Projects may each have their own files for the detectors.
        let (mut pending, mut done) = (std::mem::take(&mut discovery.contracts), Vec::new());
        while let Some(first) = pending.first() {
            let data_of = |file: usize| &policies.of(&discovery.files[file].path).data;
            let brief = Brief { data: Arc::clone(data_of(first.file)), hides_notes: self.hides_notes };
            discovery.contracts = pending.extract_if(.., |it| Arc::ptr_eq(data_of(it.file), &brief.data)).collect();
            self.run_loaded(discovery, &brief, &mut detection);
            self.run_built_in(discovery, &brief, &mut detection)?;
            done.append(&mut discovery.contracts);
        }
        discovery.contracts = done;
        discovery.append(Discovery { problems: detection.problems, ..Discovery::default() });
        detection.sightings.retain(|sighting| self.args.chooses(&sighting.finding.rule));
        Ok(detection.sightings)
    }

    /// Never cached: a library may read anything.
    fn run_loaded(&self, discovery: &Discovery, brief: &Brief, detection: &mut Detection) {
        for (library, name) in self.roster.loaded(&self.args.detectors, &self.args.rules) {
            let job = Job { library: library.to_owned(), jobs: self.args.input.jobs, brief: brief.clone(), discovery };
            detection.add(worker::run(&job, self.roster.timeout).1, None, Some(name));
        }
    }

    fn run_built_in(&self, discovery: &Discovery, brief: &Brief, detection: &mut Detection) -> Result<()> {
        let plugins = self.roster.built_in(&self.args.detectors, &self.args.rules, brief)?;
        let plugins: Vec<&Plugin> = plugins.iter().collect();
        let cache = self.cache.as_ref().map(|cache| cache.keyed(&plugins, brief, &discovery.files));
        let contracts = &discovery.contracts;

        let style = ProgressStyle::with_template("Checking [{bar:30}] {pos}/{len} contracts")?.progress_chars("=> ");
        let bar =
            ProgressBar::with_draw_target(Some(contracts.len() as u64), ProgressDrawTarget::hidden()).with_style(style);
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
        let mut order: Vec<usize> = (0..contracts.len()).collect();
        order.sort_by_key(|&index| Reverse(contracts[index].deployed().map(|code| code.bytes.len()).sum::<usize>()));
        let mut outcomes = threads::map(order.len(), |turn| (order[turn], check(&contracts[order[turn]])));
        bar.finish_and_clear();
        outcomes.sort_by_key(|(index, _)| *index);
        outcomes.into_iter().for_each(|(index, outcome)| detection.add(outcome, Some(contracts[index].file), None));
        Ok(())
    }
}
