//! From command-line paths to lifted contracts.

use std::io::IsTerminal;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use evmgate_evm::{Bytecode, Input, Lifted};
use evmgate_project::{
    Code, Contract, Discovery, Found, Options, Problem, Request, Selection, load_loose, load_project, locate,
};
use indicatif::{ProgressBar, ProgressStyle};

use crate::args::InputArgs;
use crate::output;
use crate::paths::Paths;
use crate::policy::{Policies, Tree, named_on_disk};

/// For commands that need the contracts and no verdict.
pub fn discover(inputs: &[PathBuf], args: &InputArgs, paths: &Paths) -> Result<Discovery> {
    let found = locate(inputs, &paths.current);
    let policies = Policies::load(&found, Tree::Disk, &named_on_disk(args.config.as_deref(), paths), &None, paths)?;
    let mut discovery = load_projects(&found, from_disk(&policies, !args.no_build, paths));
    discovery.append(load_loose(&found.loose, false));
    Ok(discovery)
}

pub fn from_disk(policies: &Policies, may_build: bool, paths: &Paths) -> impl FnMut(&Request) -> Discovery {
    move |request| {
        let place = may_build.then(|| paths.for_reader(&request.root));
        load_one(request, &policies.of(&request.root).settings.selection, place.as_deref())
    }
}

pub fn load_projects(found: &Found, project: impl FnMut(&Request) -> Discovery) -> Discovery {
    let mut discovery = Discovery { problems: found.problems.clone(), ..Discovery::default() };
    found.projects.iter().map(project).for_each(|project| discovery.append(project));
    discovery
}

/// Builds the project, if that is needed and `build_in` says what to call the place.
pub fn load_one(request: &Request, selection: &Selection, build_in: Option<&str>) -> Discovery {
    let style = ProgressStyle::with_template("{spinner} building ({elapsed})");
    let spinner = ProgressBar::new_spinner().with_style(style.unwrap_or_else(|_| ProgressStyle::default_spinner()));
    let on_build = |command: &str| {
        let place = output::one_line(build_in.unwrap_or_default());
        spinner.suspend(|| output::say(&format!("Running `{command}` in {place}")));
        if std::io::stderr().is_terminal() {
            spinner.enable_steady_tick(Duration::from_millis(120));
        }
    };
    let discovery = load_project(request, &Options { build: build_in.is_some(), selection, on_build: &on_build });
    spinner.finish_and_clear();
    discovery
}

pub fn report_problems(problems: &[Problem], paths: &Paths) {
    for Problem { path, cause, help } in problems {
        output::complain(&format!("{}: {cause}", output::one_line(&paths.for_reader(path))), help);
    }
}

pub fn lift(contract: &Contract) -> Lifted {
    fn bytecode(code: &Code) -> Bytecode<'_> {
        Bytecode { bytes: &code.bytes, immutables: &code.immutables, links: &code.links }
    }
    let given = bytecode(&contract.runtime);
    let deployed = contract.may_be_creation.then(|| evmgate_evm::deployed_code(given.bytes)).flatten();
    evmgate_evm::lift(&Input {
        name: &contract.name,
        runtime: deployed.map_or(given, |bytes| Bytecode { bytes, ..Bytecode::default() }),
        creation: deployed.map(|_| given).or(contract.creation.as_ref().map(bytecode)),
        libraries: contract.libraries.iter().map(|library| library.as_ref().map(bytecode)).collect(),
        signatures: &contract.signatures,
    })
}
