//! `evmgate plugin`.

mod conformance;
mod fixtures;
mod scaffold;

use std::env::consts::DLL_EXTENSION;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use clap::Subcommand;

use crate::args::InputArgs;
use crate::host::installed;
use crate::host::worker::describe;
use crate::{Status, output};

/// What a plugin may take for one contract.
const TIMEOUT: Duration = Duration::from_secs(60);

#[derive(Subcommand)]
pub enum PluginCommand {
    /// Make a crate with a working rule and its test
    New { folder: PathBuf },
    /// Test that a library keeps to the plugin ABI
    Check { library: PathBuf },
    /// Compare a library's findings with the `//~ LEVEL [RULE]` marks in a project's sources
    Test {
        library: PathBuf,
        project: PathBuf,
        #[command(flatten)]
        input: InputArgs,
    },
    /// Check a library and copy it to your plugin folder, so that every run loads it
    Install { library: PathBuf },
    /// Take a plugin out of your plugin folder
    Remove { name: String },
    /// List the installed plugins
    List,
}

pub fn run(command: PluginCommand) -> Result<Status> {
    match command {
        PluginCommand::New { folder } => scaffold::write(&folder)?,
        PluginCommand::Check { library } => {
            output::say(&format!("`{}` keeps to the plugin ABI.", conformance::check(&library)?.name));
        }
        PluginCommand::Test { library, project, input } => return fixtures::compare(&library, project, &input),
        PluginCommand::Install { library } => install(&library)?,
        PluginCommand::Remove { name } => {
            let is_named = |path: &PathBuf| path.file_stem().is_some_and(|stem| *stem == *name);
            let path = installed::libraries()?.into_iter().find(is_named);
            let path = path.with_context(|| format!("no plugin `{name}` is installed"))?;
            std::fs::remove_file(&path).with_context(|| format!("{}: cannot remove it", path.display()))?;
        }
        PluginCommand::List => return list(),
    }
    Ok(Status::Passed)
}

fn install(library: &Path) -> Result<()> {
    let name = conformance::check(library)?.name;
    let folder = installed::folder().context("there is no home folder; set EVMGATE_PLUGINS to an absolute path")?;
    let path = folder.join(&name).with_extension(DLL_EXTENSION);
    let copy = || -> Result<()> {
        std::fs::create_dir_all(&folder)?;
        let draft = tempfile::NamedTempFile::new_in(&folder)?.into_temp_path();
        ensure!(std::fs::copy(library, &draft)? > 0, "it is empty");
        Ok(draft.persist(&path)?)
    };
    copy().with_context(|| format!("{}: cannot write it", path.display()))?;
    output::say(&format!("Installed `{name}` as {}.", output::one_line(&path.display().to_string())));
    Ok(())
}

fn list() -> Result<Status> {
    let (mut text, mut status) = (String::new(), Status::Passed);
    for library in installed::libraries()? {
        match describe(&library, TIMEOUT) {
            Ok(plugin) => {
                let rules: Vec<&str> = plugin.rules.iter().map(|rule| &*rule.id).collect();
                let line = format!("{} {}: {} ({})", plugin.name, plugin.version, rules.join(", "), library.display());
                text += &(output::one_line(&line) + "\n");
            }
            Err(error) => {
                output::complain(&format!("{error:#}"), "`evmgate plugin remove NAME` takes it out");
                status = Status::Incomplete;
            }
        }
    }
    output::write(&output::defuse(&text), None)?;
    Ok(status)
}
