//! From command-line paths to lifted contracts.

use std::io::IsTerminal;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;
use evmgate_evm::{Bytecode, Input, Lifted};
use evmgate_project::{
    Build, Code, Contract, Discovery, Disk, Found, Options, Problem, Request, Selection, load_loose, load_project,
    locate,
};
use indicatif::{ProgressBar, ProgressStyle};

use crate::args::InputArgs;
use crate::output;
use crate::paths::Paths;
use crate::policy::{Policies, Tree, named_on_disk};

/// For commands that need the contracts and no verdict.
pub fn discover(inputs: &[PathBuf], args: &InputArgs, paths: &Paths) -> Result<Discovery> {
    let mut found = locate(inputs, &paths.current);
    let policies = Policies::load(&found, Tree::Disk, &named_on_disk(args.config.as_deref(), paths), &None, paths)?;
    let selection = |root: &Path| policies.of(root).settings.selection.clone();
    found.narrow(&Disk, selection);
    let mut discovery = load_projects(&found, |request| in_place(request, &selection(&request.root), args, paths));
    discovery.append(load_loose(&found.loose, false));
    Ok(discovery)
}

/// Loads a project from the work tree, and builds it there if it must and may.
pub fn in_place(request: &Request, selection: &Selection, args: &InputArgs, paths: &Paths) -> Discovery {
    let build = if args.no_build { Build::Never } else { Build::IfStale };
    load_one(request, selection, build, &paths.for_reader(&request.root))
}

pub fn load_projects(found: &Found, project: impl FnMut(&Request) -> Discovery) -> Discovery {
    let mut discovery =
        Discovery { problems: found.problems.clone(), skipped: found.skipped.clone(), ..Discovery::default() };
    found.projects.iter().map(project).for_each(|project| discovery.append(project));
    discovery.skipped.sort();
    discovery
}

/// `place` is what to call the folder in which a build runs.
pub fn load_one(request: &Request, selection: &Selection, build: Build, place: &str) -> Discovery {
    let style = ProgressStyle::with_template("{spinner} building ({elapsed})");
    let spinner = ProgressBar::new_spinner().with_style(style.unwrap_or_else(|_| ProgressStyle::default_spinner()));
    let on_build = |command: &str| {
        let place = output::one_line(place);
        spinner.suspend(|| output::say(&format!("Running `{command}` in {place}")));
        if std::io::stderr().is_terminal() {
            spinner.enable_steady_tick(Duration::from_millis(120));
        }
    };
    let discovery = load_project(request, &Options { build, selection, on_build: &on_build });
    spinner.finish_and_clear();
    discovery
}

pub fn report_problems(problems: &[Problem], paths: &Paths) {
    for Problem { path, cause, help } in problems {
        output::complain(&format!("{}: {cause}", output::one_line(&paths.for_reader(path))), help);
    }
}

pub fn lift(contract: &Contract) -> Lifted {
    lift_with(contract, evmgate_evm::lift)
}

pub fn lift_with(contract: &Contract, lifter: fn(&Input) -> Lifted) -> Lifted {
    fn bytecode(code: &Code) -> Bytecode<'_> {
        Bytecode { bytes: &code.bytes, immutables: &code.immutables, links: &code.links }
    }
    let given = bytecode(&contract.runtime);
    let deployed = contract.may_be_creation.then(|| evmgate_evm::deployed_code(given.bytes)).flatten();
    lifter(&Input {
        name: &contract.name,
        runtime: deployed.map_or(given, |bytes| Bytecode { bytes, ..Bytecode::default() }),
        creation: deployed.map(|_| given).or(contract.creation.as_ref().map(bytecode)),
        libraries: contract.libraries.iter().map(|library| library.as_ref().map(bytecode)).collect(),
        signatures: &contract.signatures,
    })
}
