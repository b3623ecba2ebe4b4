//! `evmgate rules` and `evmgate explain`.

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result};
use evmgate_project::Discovery;

use crate::analysis::incomplete_rule;
use crate::args::PluginArgs;
use crate::finding::Rule;
use crate::host::worker::{self, Job};
use crate::host::{Description, Plugin};
use crate::{Status, output};

/// Every rule once, in order of id.
pub fn catalogue(detectors: &[Description]) -> Vec<Rule> {
    let mut rules = vec![incomplete_rule()];
    rules.extend(detectors.iter().flat_map(|detector| detector.rules.iter().cloned()));
    rules.sort_by(|a, b| a.id.cmp(&b.id));
    rules.dedup_by(|a, b| a.id == b.id);
    rules
}

/// Asks a library what it is.
pub fn describe(library: &Path, timeout: u64) -> Result<Description> {
    let (description, outcome) =
        worker::run(&Job::plain(library, &Discovery::default())?, Duration::from_secs(timeout));
    match outcome.problems.into_iter().next() {
        Some(problem) => Err(problem.into()),
        None => description.context("the plugin did not describe itself"),
    }
}

pub fn detectors(args: &PluginArgs) -> Result<Vec<Description>> {
    let mut detectors = args.all()?.iter().map(|it| describe(it, args.plugin_timeout)).collect::<Result<Vec<_>>>()?;
    for plugin in Plugin::built_in(&Default::default())? {
        if detectors.iter().all(|loaded| loaded.name != plugin.description.name) {
            detectors.push(plugin.description);
        }
    }
    Ok(detectors)
}

pub fn list(args: &PluginArgs) -> Result<Status> {
    let detectors = detectors(args)?;
    let mut rows = vec![["RULE", "UP TO", "DETECTOR", "FINDS"].map(str::to_owned)];
    for rule in catalogue(&detectors) {
        let owners = detectors.iter().filter(|detector| detector.rules.iter().any(|own| own.id == rule.id));
        let owners = owners.map(|detector| detector.name.as_str()).collect::<Vec<_>>().join(",");
        let owners = if owners.is_empty() { "-".to_owned() } else { owners };
        rows.push([rule.id, rule.level.name().to_owned(), owners, output::one_line(&rule.summary)]);
    }
    let [id, level, owners] = [0, 1, 2].map(|column| rows.iter().map(|row| row[column].len()).max().unwrap_or(0));
    let lines = rows.iter().map(|row| format!("{:id$}  {:level$}  {:owners$}  {}\n", row[0], row[1], row[2], row[3]));
    output::write(&output::defuse(&lines.collect::<String>()), None)?;
    Ok(Status::Passed)
}

pub fn explain(id: &str, args: &PluginArgs) -> Result<Status> {
    let rules = catalogue(&detectors(args)?);
    let known = || rules.iter().map(|rule| rule.id.as_str()).collect::<Vec<_>>().join(", ");
    let rule = rules
        .iter()
        .find(|rule| rule.id.eq_ignore_ascii_case(id))
        .with_context(|| format!("there is no rule `{id}`; there are: {}", known()))?;
    let text = format!("{}: {}\n\n{}", rule.id, rule.summary, rule.explanation);
    output::write(&output::defuse(&text.lines().map(|line| output::one_line(line) + "\n").collect::<String>()), None)?;
    Ok(Status::Passed)
}
