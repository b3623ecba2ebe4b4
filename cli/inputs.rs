//! From command-line paths to lifted contracts.

use std::io::IsTerminal;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;
use evmgate_evm::{Bytecode, Input, Lifted};
use evmgate_project::{Code, Contract, Discovery, Options, Problem, normalize};
use indicatif::{ProgressBar, ProgressStyle};

use crate::args::InputArgs;
use crate::paths::Paths;
use crate::{output, settings};

pub fn discover(inputs: &[PathBuf], args: &InputArgs, paths: &Paths) -> Result<Discovery> {
    let config = args.config.as_ref().map(|config| normalize(&paths.current.join(config)));
    let selection = settings::load(config.as_deref(), &paths.start, &paths.root)?;
    let spinner =
        ProgressBar::new_spinner().with_style(ProgressStyle::with_template("{spinner} building ({elapsed})")?);
    let on_build = |command: &str, folder: &Path| {
        spinner.suspend(|| {
            output::say(&format!("Running `{command}` in {}", output::one_line(&paths.for_reader(folder))))
        });
        if std::io::stderr().is_terminal() {
            spinner.enable_steady_tick(Duration::from_millis(120));
        }
    };
    let options = Options { build: !args.no_build, selection: &selection, on_build: &on_build };
    let discovery = evmgate_project::discover(inputs, &paths.current, &options);
    spinner.finish_and_clear();
    Ok(discovery)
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
