//! Loads a project, building it first if it must.

use std::path::Path;

use crate::build::{self, Failure};
use crate::files::Files;
use crate::locate::Request;
use crate::survey::{Stale, Survey, Surveyor};
use crate::toolchain::{self, Toolchain};
use crate::{Build, Discovery, Options, Problem};

/// The second is for what the tool's cache overlooked in the first.
const MOST_BUILDS: usize = 2;

/// What cannot be loaded becomes a [`Problem`] and does not stop the rest.
pub fn load_project(request: &Request, options: &Options) -> Discovery {
    load_fresh(request, options).unwrap_or_else(Discovery::from)
}

/// The tools that the project's contracts come from. With no contracts in sight, a build may yet show some.
fn tools_in_use<'a>(surveyor: &Surveyor<'a>, survey: &Survey) -> Vec<&'a dyn Toolchain> {
    let used = surveyor.toolchains.iter().filter(|it| survey.tools.contains(it.name())).map(|it| &**it);
    if survey.tools.is_empty() { vec![&*surveyor.toolchains[0]] } else { used.collect() }
}

fn load_fresh(request: &Request, options: &Options) -> Result<Discovery, Problem> {
    let (mut builds, mut failure): (Vec<&str>, Option<Problem>) = (Vec::new(), None);
    loop {
        let toolchains = toolchain::open(&request.root, &builds)?;
        let surveyor = Surveyor::new(&toolchains, request, options.selection);
        let mut survey = surveyor.survey();
        let (tools, earlier_builds) = (tools_in_use(&surveyor, &survey), builds.len());
        for &tool in tools.iter().filter(|_| options.build != Build::Never) {
            let stale: Vec<&Stale> = survey.stale.iter().filter(|it| it.tool == tool.name()).collect();
            let count = builds.iter().filter(|name| **name == tool.name()).count();
            let is_needed = !stale.is_empty() || count == 0 && !survey.has_sources;
            let is_wanted = tool.wants_build() || count == 0 && options.build == Build::Always;
            if count == MOST_BUILDS || !is_needed && !is_wanted {
                continue;
            }
            let sources: Vec<&Path> = stale.iter().map(|it| &*it.source).collect();
            // Hardhat 2 keeps the artifacts of files that it no longer compiles.
            let has_leftovers = options.build == Build::Always && survey.rests_on_last_build;
            let is_afresh = if count == 0 { has_leftovers } else { stale.iter().any(|it| it.has_artifact) };
            match build::run(tool, &sources, is_afresh, options) {
                Ok(()) => builds.push(tool.name()),
                Err(Failure::ToolMissing(_)) if !is_needed => {}
                Err(Failure::ToolMissing(problem) | Failure::Failed(problem)) => failure = Some(problem),
            }
        }
        if builds.len() > earlier_builds && failure.is_none() {
            continue;
        }
        let help = |tool: &str| match () {
            () if failure.is_some() => format!("its contracts are checked once `{tool}` passes"),
            () if builds.contains(&tool) => format!(
                "`{tool}` did not mend this: delete the build output and build again, or list the file under `exclude` in `evmgate.toml`"
            ),
            () => format!("leave out `--no-build`, or run `{tool}`, with `--force` if that changes nothing"),
        };
        let stale = std::mem::take(&mut survey.stale);
        survey.problems.extend(stale.into_iter().map(|it| Problem { help: help(it.tool), ..it.problem }));
        survey.problems.extend(failure);
        let (files, wants_build) = (Files::default(), tools.iter().any(|tool| tool.wants_build()));
        let found = surveyor.conclude(survey, &files);
        return Ok(Discovery { files: files.into_list(), wants_build, ..found });
    }
}
