//! Loads a project, building it first if it must.

use crate::build::{self, Failure};
use crate::files::Files;
use crate::locate::Request;
use crate::survey::Surveyor;
use crate::toolchain::{self, Toolchain};
use crate::{Discovery, Options, Problem};

/// What cannot be loaded becomes a [`Problem`] and does not stop the rest.
pub fn load_project(request: &Request, options: &Options) -> Discovery {
    let files = Files::default();
    match load_fresh(request, options, &files) {
        Ok(found) => Discovery { files: files.into_list(), ..found },
        Err(problem) => problem.into(),
    }
}

fn load_fresh(request: &Request, options: &Options, files: &Files) -> Result<Discovery, Problem> {
    let mut toolchain = toolchain::open(&request.root)?;
    let survey = |toolchain: &dyn Toolchain| Surveyor { toolchain, request, selection: options.selection }.survey();
    let mut surveyed = survey(&*toolchain);
    let command = toolchain.build_command_name();
    let mut help = format!("run `{command}`, or leave out `--no-build`");
    let is_needed = !surveyed.stale.is_empty() || !surveyed.has_sources;
    if options.build && (is_needed || surveyed.has_uncompiled || toolchain.settings_are_newer()) {
        match build::run(&*toolchain, options) {
            Ok(()) => {
                toolchain = toolchain::open(&request.root)?;
                surveyed = survey(&*toolchain);
                help = format!(
                    "`{command}` did not mend this: delete the build output and build again, or list the file under `exclude` in `evmgate.toml`"
                );
            }
            Err(Failure::ToolMissing(_)) if !is_needed => {}
            Err(Failure::ToolMissing(problem) | Failure::Failed(problem)) => {
                surveyed.problems.push(problem);
                help = format!("its contracts are checked once `{command}` passes");
            }
        }
    }
    let stale = std::mem::take(&mut surveyed.stale);
    surveyed.problems.extend(stale.into_iter().map(|problem| Problem { help: help.clone(), ..problem }));
    Ok(Surveyor { toolchain: &*toolchain, request, selection: options.selection }.conclude(surveyed, files))
}
