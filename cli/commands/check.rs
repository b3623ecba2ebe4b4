//! `evmgate check`.

use std::path::Path;

use anyhow::Result;
use evmgate_project::Problem;

use crate::args::{CheckArgs, Format};
use crate::gate::{self, Verdict};
use crate::paths::Paths;
use crate::report::{self, Report};
use crate::{Status, inputs, output, threads};

pub fn run(args: &CheckArgs) -> Result<Status> {
    let paths = Paths::new(&args.scope.paths)?;
    threads::configure(args.scope.input.jobs)?;
    let verdict = match &args.base {
        Some(base) => gate::check_since(args, &paths, base),
        None => gate::check(args, &paths),
    };
    deliver(args, &paths, verdict)
}

/// Writes the reports. A check that could not start has them too, or an earlier run's would be taken for its own.
pub fn deliver(args: &CheckArgs, paths: &Paths, verdict: Result<Verdict>) -> Result<Status> {
    let has_started = verdict.is_ok();
    let verdict = verdict.unwrap_or_else(|error| {
        let problem = error.downcast().unwrap_or_else(|error| Problem::new(&paths.start, format!("{error:#}"), ""));
        Verdict { discovery: Problem::into(problem), ..Verdict::default() }
    });
    let Verdict { discovery, rules, findings, changes, fails, .. } = &verdict;
    inputs::report_problems(&discovery.problems, paths);
    let report = Report { changes, ..Report::new(findings, rules, discovery, paths) };
    let file = args.output.as_deref().filter(|file| *file != Path::new("-"));
    let also_text = (file.is_some() && args.format != Format::Text).then_some((Format::Text, None));
    let others = args.reports.iter().map(|(format, file)| (*format, Some(file.as_path())));
    let mut outputs: Vec<_> = [(args.format, file)].into_iter().chain(also_text).chain(others).collect();
    outputs.retain(|&output| has_started || output != (Format::Text, None));
    // One file that cannot be written does not hold back the others.
    let written: Vec<Result<()>> =
        outputs.into_iter().map(|(format, file)| output::write(&report.render(format)?, file)).collect();
    if has_started {
        output::say(&report::summary(&report, args.verbose));
    }
    written.into_iter().collect::<Result<()>>()?;
    Ok(match (discovery.problems.is_empty(), fails) {
        (false, _) => Status::Incomplete,
        (true, true) => Status::Failed,
        (true, false) => Status::Passed,
    })
}
