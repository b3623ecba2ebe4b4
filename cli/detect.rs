//! Runs the chosen detectors, built in and loaded, on all contracts.

use std::path::PathBuf;
use std::sync::{Arc, Once};
use std::time::{Duration, Instant};

use anyhow::{Result, bail, ensure};
use evmgate_project::{Discovery, Problem};
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

use crate::analysis::{self, INCOMPLETE, Outcome};
use crate::args::{PluginArgs, ScopeArgs};
use crate::commands::rules::catalogue;
use crate::finding::Finding;
use crate::host::worker::{self, Job};
use crate::host::{Data, Description, Plugin, installed};
use crate::output::did_you_mean;
use crate::paths::Paths;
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
pub struct Detection {
    pub detectors: Vec<Description>,
    pub sightings: Vec<Sighting>,
    pub problems: Vec<Problem>,
}

impl ScopeArgs {
    /// A function that was not analysed was not checked for the chosen rules either.
    pub fn chooses(&self, rule: &str) -> bool {
        self.rules.is_empty() || rule == INCOMPLETE || self.rules.iter().any(|id| id == rule)
    }
}

pub fn detect(args: &ScopeArgs, discovery: &mut Discovery, policies: &Policies, paths: &Paths) -> Result<Detection> {
    let mut detection = Detection::default();
    // Projects may each have their own files for the detectors.
    let mut pending = std::mem::take(&mut discovery.contracts);
    let mut done = Vec::new();
    loop {
        let data_of = |file: usize| &policies.of(&discovery.files[file].path).data;
        let data = pending.first().map_or_else(Data::default, |first| Arc::clone(data_of(first.file)));
        discovery.contracts = pending.extract_if(.., |it| Arc::ptr_eq(data_of(it.file), &data)).collect();
        detection.run(args, discovery, &data, paths)?;
        done.append(&mut discovery.contracts);
        if pending.is_empty() {
            break;
        }
    }
    discovery.contracts = done;
    detection.sightings.retain(|sighting| args.chooses(&sighting.finding.rule));
    Ok(detection)
}

impl PluginArgs {
    /// The named libraries, then the installed ones.
    pub fn all(&self) -> Result<Vec<PathBuf>> {
        Ok([self.libraries.clone(), installed::libraries()?].concat())
    }
}

impl Detection {
    fn add(&mut self, mut outcome: Outcome, contract_file: Option<usize>, plugin: Option<&String>) {
        let sighting = |finding| Sighting { finding, contract_file, plugin: plugin.cloned() };
        self.sightings.extend(outcome.findings.into_iter().map(sighting));
        self.problems.append(&mut outcome.problems);
    }

    fn run(&mut self, args: &ScopeArgs, discovery: &Discovery, data: &Data, paths: &Paths) -> Result<()> {
        self.detectors.clear();
        let mut built_in = Plugin::built_in(data)?;
        let own: Vec<Description> = built_in.iter().map(|it| it.description.clone()).collect();
        for (index, library) in args.plugins.all()?.iter().enumerate() {
            let job = Job {
                library: paths.absolute(library),
                detectors: args.detectors.clone(),
                rules: args.rules.clone(),
                jobs: args.input.jobs,
                data: data.clone(),
                discovery,
            };
            let (description, found) = worker::run(&job, Duration::from_secs(args.plugins.plugin_timeout));
            let is_known = |it: &Description| self.detectors.iter().any(|known| known.name == it.name);
            let refusal = match &description {
                // A library that is named wins over an installed one.
                Some(it) if is_known(it) && index >= args.plugins.libraries.len() => continue,
                Some(it) if is_known(it) => Some(format!("another plugin is also named `{}`", it.name)),
                Some(it) => it.clash(&own, &self.detectors),
                None => None,
            };
            if let Some(cause) = refusal {
                self.problems.push(Problem::new(&job.library, cause, "rename it, or load only one of them"));
                continue;
            }
            self.add(found, None, description.as_ref().map(|it| &it.name));
            self.detectors.extend(description);
        }
        built_in.retain(|plugin| self.detectors.iter().all(|loaded| loaded.name != plugin.description.name));
        self.detectors.extend(built_in.iter().map(|plugin| plugin.description.clone()));
        let selected: Vec<&Plugin> =
            built_in.iter().filter(|it| it.description.is_selected(&args.detectors, &args.rules)).collect();

        let style = ProgressStyle::with_template("Checking [{bar:30}] {pos}/{len} contracts")?.progress_chars("=> ");
        let bar = ProgressBar::with_draw_target(Some(discovery.contracts.len() as u64), ProgressDrawTarget::hidden())
            .with_style(style);
        let (started, shown) = (Instant::now(), Once::new());
        let check = |index: usize| {
            let outcome = analysis::check(&discovery.contracts[index], discovery, &selected, true);
            if started.elapsed() > QUIET_TIME {
                shown.call_once(|| bar.set_draw_target(ProgressDrawTarget::stderr()));
            }
            bar.inc(1);
            outcome
        };
        for (contract, outcome) in discovery.contracts.iter().zip(threads::map(discovery.contracts.len(), check)) {
            self.add(outcome, Some(contract.file), None);
        }
        bar.finish_and_clear();
        Ok(())
    }
}

/// A misspelt or empty selection would pass without checking anything.
pub fn check_names(args: &ScopeArgs, policies: &Policies, detectors: &[Description]) -> Result<()> {
    let rules = catalogue(detectors);
    let names: Vec<&str> = detectors.iter().map(|detector| detector.name.as_str()).collect();
    for name in &args.detectors {
        ensure!(names.contains(&name.as_str()), "there is no detector `{name}`; there are: {}", names.join(", "));
    }
    for id in &args.rules {
        if rules.iter().all(|rule| rule.id != *id) {
            let help = did_you_mean(id, rules.iter().map(|rule| &*rule.id));
            bail!("there is no rule `{id}`; {}", help.as_deref().unwrap_or("`evmgate rules` lists them"));
        }
        let is_applied =
            id == INCOMPLETE || detectors.iter().any(|it| it.is_selected(&args.detectors, std::slice::from_ref(id)));
        ensure!(is_applied, "none of the chosen detectors has the rule `{id}`");
    }
    Ok(policies.iter().try_for_each(|policy| policy.settings.check_rules(detectors, &rules))?)
}
