//! Which detectors there are, built in and loaded, and which of them a run uses.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, bail, ensure};
use evmgate_project::Problem;

use super::{Brief, Description, Plugin, installed, worker};
use crate::analysis::{INCOMPLETE, incomplete_rule};
use crate::args::PluginArgs;
use crate::finding::Rule;
use crate::output::did_you_mean;

pub struct Roster {
    /// The loaded ones, then the built-in ones that none of those replaces.
    pub detectors: Vec<Description>,
    /// The files of the loaded ones.
    libraries: Vec<PathBuf>,
    /// Why the other libraries were refused.
    pub problems: Vec<Problem>,
    pub timeout: Duration,
}

/// Every rule once, in order of id.
pub fn catalogue(detectors: &[Description]) -> Vec<Rule> {
    let mut rules = vec![incomplete_rule()];
    rules.extend(detectors.iter().flat_map(|detector| detector.rules.iter().cloned()));
    rules.sort_by(|a, b| a.id.cmp(&b.id));
    rules.dedup_by(|a, b| a.id == b.id);
    rules
}

impl Roster {
    pub fn new(args: &PluginArgs) -> Result<Self> {
        let mut own: Vec<_> = Plugin::built_in(&Brief::default())?.into_iter().map(|it| it.description).collect();
        let timeout = Duration::from_secs(args.plugin_timeout);
        let mut roster = Self { detectors: Vec::new(), libraries: Vec::new(), problems: Vec::new(), timeout };
        for (index, library) in args.libraries.iter().chain(&installed::libraries()?).enumerate() {
            let library = std::path::absolute(library)?;
            let is_installed = index >= args.libraries.len();
            if let Err(problem) = roster.admit(library, is_installed, &own) {
                roster.problems.push(problem);
            }
        }
        own.retain(|it| !roster.has(&it.name));
        roster.detectors.append(&mut own);
        Ok(roster)
    }

    /// For commands that have no report in which to list a refused library.
    pub fn whole(args: &PluginArgs) -> Result<Self> {
        let mut roster = Self::new(args)?;
        roster.problems.pop().map_or(Ok(roster), |problem| Err(problem.into()))
    }

    pub fn has(&self, name: &str) -> bool {
        self.detectors.iter().any(|it| it.name == name)
    }

    fn admit(&mut self, library: PathBuf, is_installed: bool, own: &[Description]) -> Result<(), Problem> {
        let description = worker::describe(&library, self.timeout)?;
        let refusal = match self.has(&description.name) {
            // A library that is named wins over an installed one.
            true if is_installed => return Ok(()),
            true => Some(format!("another plugin is also named `{}`", description.name)),
            false => description.clash(own, &self.detectors),
        };
        if let Some(cause) = refusal {
            return Err(Problem::new(&library, cause, "rename it, or load only one of them"));
        }
        self.detectors.push(description);
        self.libraries.push(library);
        Ok(())
    }

    /// The built-in detectors that have work in a run limited to these detectors and rules.
    pub fn built_in(&self, detectors: &[String], rules: &[String], brief: &Brief) -> Result<Vec<Plugin>> {
        let mut plugins = Plugin::built_in(brief)?;
        let is_kept = |name: &str| self.detectors[self.libraries.len()..].iter().any(|it| it.name == name);
        plugins.retain(|it| is_kept(&it.description.name) && it.description.is_selected(detectors, rules));
        Ok(plugins)
    }

    /// Likewise the loaded ones, with their names.
    pub fn loaded(&self, detectors: &[String], rules: &[String]) -> Vec<(&Path, &String)> {
        let selected = self.libraries.iter().zip(&self.detectors).filter(|(_, it)| it.is_selected(detectors, rules));
        selected.map(|(library, it)| (library.as_path(), &it.name)).collect()
    }

    /// A misspelt or empty selection would pass without checking anything.
    pub fn check_names(&self, detectors: &[String], ids: &[String]) -> Result<()> {
        let names: Vec<&str> = self.detectors.iter().map(|detector| detector.name.as_str()).collect();
        for name in detectors {
            ensure!(self.has(name), "there is no detector `{name}`; there are: {}", names.join(", "));
        }
        let rules = catalogue(&self.detectors);
        for id in ids {
            if rules.iter().all(|rule| rule.id != *id) {
                let help = did_you_mean(id, rules.iter().map(|rule| &*rule.id));
                bail!("there is no rule `{id}`; {}", help.as_deref().unwrap_or("`evmgate rules` lists them"));
            }
            let is_applied =
                id == INCOMPLETE || self.detectors.iter().any(|it| it.is_selected(detectors, std::slice::from_ref(id)));
            ensure!(is_applied, "none of the chosen detectors has the rule `{id}`");
        }
        Ok(())
    }
}
