//! `evmgate malicious known`.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use clap::{Args, Subcommand};
use evmgate_project::is_project;
use evmgate_tfidf::{Fingerprint, KnownCode, Part};

use crate::args::InputArgs;
use crate::output::{self, counted};
use crate::paths::Paths;
use crate::policy::SETTINGS_FILE;
use crate::{inputs, threads};

#[derive(Args)]
pub struct KnownArgs {
    #[command(subcommand)]
    command: Command,
    /// The list [default: .evmgate/tfidf/known.txt of the project around the current folder]
    #[arg(long, global = true, value_name = "FILE")]
    list: Option<PathBuf>,
}

#[derive(Subcommand)]
enum Command {
    /// Add the contracts of a project, artifacts or hex files
    Add {
        /// As for `evmgate check` [default: the project around the current folder]
        #[arg(value_name = "PATH")]
        paths: Vec<PathBuf>,
        #[command(flatten)]
        input: InputArgs,
    },
    /// Show the list
    List,
    /// Remove entries
    Remove {
        /// A fingerprint or a name, as the list shows it
        #[arg(required = true, value_name = "ENTRY")]
        entries: Vec<String>,
    },
}

/// Where `evmgate check` finds the list for the current folder.
pub fn default_list() -> Result<PathBuf> {
    let Paths { current, root, .. } = Paths::new(&[])?;
    let nearest =
        |holds: fn(&Path) -> bool| current.ancestors().take_while(|it| it.starts_with(&root)).find(|it| holds(it));
    let home = nearest(|folder| folder.join(".evmgate").is_dir())
        .or_else(|| nearest(|folder| folder.join(SETTINGS_FILE).is_file() || is_project(folder)))
        .unwrap_or(&current);
    Ok(home.join(".evmgate/tfidf").join(KnownCode::FILE))
}

/// A list that does not exist is empty.
pub fn read_list(path: &Path) -> Result<KnownCode> {
    match std::fs::read(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(KnownCode::default()),
        bytes => KnownCode::parse(&bytes.with_context(|| format!("{}: cannot read it", path.display()))?)
            .map_err(|cause| anyhow!("{}: {cause}", path.display())),
    }
}

pub fn run(args: &KnownArgs) -> Result<()> {
    let path = args.list.clone().map_or_else(default_list, Ok)?;
    let mut list = read_list(&path)?;
    let before = list.0.len();
    match &args.command {
        Command::List => return output::write(&output::defuse(&list.to_string()), None),
        Command::Add { paths, input } => {
            for (fingerprint, name) in entries(paths, input)? {
                list.0.entry(fingerprint).or_insert(name);
            }
        }
        Command::Remove { entries } => {
            for entry in entries {
                let (count, fingerprint) = (list.0.len(), entry.parse().ok());
                list.0.retain(|&own, name| Some(own) != fingerprint && name.trim_end_matches(CONSTRUCTOR) != entry);
                ensure!(list.0.len() < count, "{}: it has no entry `{entry}`", path.display());
            }
        }
    }
    output::write(&list.to_string(), Some(&path))?;
    let (change, count) = (if list.0.len() < before { "Removed" } else { "Added" }, list.0.len().abs_diff(before));
    output::say(&format!("{change} {}; {} now has {}", counted(count, "entry"), path.display(), list.0.len()));
    Ok(())
}

const CONSTRUCTOR: &str = " (constructor)";

fn entries(paths: &[PathBuf], input: &InputArgs) -> Result<Vec<(Fingerprint, String)>> {
    threads::configure(input.jobs)?;
    let discovery = super::load(paths, input)?;
    let of_contract = |index: usize| {
        let contract = &discovery.contracts[index];
        let file = discovery.files[contract.file].path.file_stem().unwrap_or_default().to_string_lossy();
        let name = if contract.name.is_empty() { &*file } else { &contract.name };
        inputs::lift(contract).view(|view| {
            let constructor = Part::constructor(view).map(|part| (part.fingerprint(), format!("{name}{CONSTRUCTOR}")));
            [(Part::whole(view).fingerprint(), name.to_owned())].into_iter().chain(constructor).collect::<Vec<_>>()
        })
    };
    Ok(threads::map(discovery.contracts.len(), of_contract).into_iter().flatten().collect())
}
