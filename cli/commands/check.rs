//! `evmgate check`.

use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use evmgate_project::{Discovery, Problem, normalize};
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

use super::rules::catalogue;
use crate::analysis::{self, INCOMPLETE, Outcome};
use crate::args::CheckArgs;
use crate::finding::{self, Rule};
use crate::host::worker::{self, Job};
use crate::host::{Description, Plugin};
use crate::paths::Paths;
use crate::report::{self, Report};
use crate::{Status, inputs, output, threads};

/// Quicker work shows no progress bar.
const QUIET_TIME: Duration = Duration::from_millis(300);

pub fn run(args: &CheckArgs) -> Result<Status> {
    let paths = Paths::new(&args.paths)?;
    threads::configure(args.input.jobs)?;
    let mut discovery = inputs::discover(&args.paths, &args.input, &paths)?;
    let (detectors, mut outcome) = detect(args, &discovery, &paths)?;
    let rules = catalogue(&detectors);
    if outcome.problems.is_empty() {
        check_selection(args, &detectors, &rules)?;
    }
    discovery.problems.append(&mut outcome.problems);
    inputs::report_problems(&discovery.problems, &paths);

    // A function that was not analysed was not checked for the chosen rules either.
    let is_chosen = |rule: &str| args.rules.is_empty() || rule == INCOMPLETE || args.rules.iter().any(|id| id == rule);
    outcome.findings.retain(|finding| is_chosen(&finding.rule));
    let lowest = args.fail_on.level().map_or(args.min_level, |failing| failing.min(args.min_level));
    let (findings, hidden): (Vec<_>, Vec<_>) =
        finding::merge(outcome.findings, &discovery.files).into_iter().partition(|it| it.level >= lowest);
    let rules: Vec<Rule> = rules.into_iter().filter(|rule| is_chosen(&rule.id)).collect();
    let report = Report::new(&findings, hidden.len(), &rules, &discovery, &paths);
    output::write(&report.render(args.format)?, args.output.as_deref())?;
    output::say(&report::summary(&report, args.verbose));

    let fails = args.fail_on.level().is_some_and(|failing| findings.iter().any(|finding| finding.level >= failing));
    Ok(match (discovery.problems.is_empty(), fails) {
        (false, _) => Status::Incomplete,
        (true, true) => Status::Failed,
        (true, false) => Status::Passed,
    })
}

fn detect(args: &CheckArgs, discovery: &Discovery, paths: &Paths) -> Result<(Vec<Description>, Outcome)> {
    let (mut detectors, mut outcome) = (Vec::<Description>::new(), Outcome::default());
    let data = crate::data::load(paths)?;
    for library in &args.plugins.libraries {
        let library = normalize(&paths.current.join(library));
        let job = Job {
            library,
            detectors: args.detectors.clone(),
            rules: args.rules.clone(),
            jobs: args.input.jobs,
            data: data.clone(),
            discovery,
        };
        let (description, found) = worker::run(&job, Duration::from_secs(args.plugins.plugin_timeout));
        outcome.extend([found]);
        match description {
            Some(it) if detectors.iter().any(|known| known.name == it.name) => {
                outcome.problems.push(Problem::new(
                    &job.library,
                    format!("another plugin is also named `{}`", it.name),
                    "load only one of them",
                ));
            }
            description => detectors.extend(description),
        }
    }
    let mut built_in = Plugin::built_in(&data)?;
    built_in.retain(|plugin| detectors.iter().all(|loaded| loaded.name != plugin.description.name));
    detectors.extend(built_in.iter().map(|plugin| plugin.description.clone()));
    let selected: Vec<&Plugin> =
        built_in.iter().filter(|it| it.description.is_selected(&args.detectors, &args.rules)).collect();

    let style = ProgressStyle::with_template("Checking [{bar:30}] {pos}/{len} contracts")?.progress_chars("=> ");
    let bar = ProgressBar::with_draw_target(Some(discovery.contracts.len() as u64), ProgressDrawTarget::hidden())
        .with_style(style);
    let (started, shown) = (Instant::now(), std::sync::Once::new());
    let check = |index: usize| {
        let outcome = analysis::check(&discovery.contracts[index], discovery, &selected, true);
        if started.elapsed() > QUIET_TIME {
            shown.call_once(|| bar.set_draw_target(ProgressDrawTarget::stderr()));
        }
        bar.inc(1);
        outcome
    };
    outcome.extend(threads::map(discovery.contracts.len(), check));
    bar.finish_and_clear();
    Ok((detectors, outcome))
}

/// A misspelt or empty selection would pass without checking anything.
fn check_selection(args: &CheckArgs, detectors: &[Description], rules: &[Rule]) -> Result<()> {
    let names: Vec<&str> = detectors.iter().map(|detector| detector.name.as_str()).collect();
    for name in &args.detectors {
        ensure!(names.contains(&name.as_str()), "there is no detector `{name}`; there are: {}", names.join(", "));
    }
    for id in &args.rules {
        ensure!(rules.iter().any(|rule| rule.id == *id), "there is no rule `{id}`; `evmgate rules` lists them");
        let is_applied =
            id == INCOMPLETE || detectors.iter().any(|it| it.is_selected(&args.detectors, std::slice::from_ref(id)));
        ensure!(is_applied, "none of the chosen detectors has the rule `{id}`");
    }
    Ok(())
}
