//! `evmgate init`.

mod workflow;

use std::path::Path;

use anyhow::{Result, bail};
use clap::Args;
use evmgate_project::{Disk, locate};

use super::baseline;
use crate::args::ScopeArgs;
use crate::output::{self, one_line, say};
use crate::paths::Paths;
use crate::policy::{Policies, SETTINGS_FILE, Tree, named_on_disk};
use crate::{Status, hook, inputs, threads};

const WORKFLOW_FILE: &str = ".github/workflows/evmgate.yml";

#[derive(Args)]
pub struct InitArgs {
    /// Where GitHub finds evmgate's action [default: where this release came from; else left for you to fill
    /// in]
    #[arg(long, value_name = "OWNER/REPO@REF", value_parser = action)]
    action: Option<String>,
    /// Install no git hook
    #[arg(long)]
    no_hook: bool,
    /// Write no GitHub workflow
    #[arg(long)]
    no_workflow: bool,
    #[command(flatten)]
    scope: ScopeArgs,
}

fn action(text: &str) -> Result<String, &'static str> {
    let is_plain = text.chars().all(|c| c.is_ascii_alphanumeric() || "-_./@".contains(c));
    let is_address =
        text.starts_with("./") || text.split_once('@').is_some_and(|(name, at)| name.contains('/') && !at.is_empty());
    if is_plain && is_address { Ok(text.to_owned()) } else { Err("write it as OWNER/REPO@REF") }
}

fn keep(path: &Path, paths: &Paths) {
    say(&format!("Kept {}.", one_line(&paths.for_reader(path))));
}

/// Whether the file was made.
fn create(path: &Path, text: &str, paths: &Paths) -> Result<bool> {
    if Tree::Disk.has(path) {
        keep(path, paths);
        return Ok(false);
    }
    output::write(text, Some(path))?;
    say(&format!("Wrote {}.", one_line(&paths.for_reader(path))));
    Ok(true)
}

pub fn run(args: &InitArgs) -> Result<Status> {
    let (scope, paths) = (&args.scope, Paths::new(&args.scope.paths)?);
    threads::configure(scope.input.jobs)?;
    let mut found = locate(&scope.paths, &paths.current);
    inputs::report_problems(&found.problems, &paths);
    if found.projects.is_empty() || !found.problems.is_empty() {
        bail!("run `evmgate init` in a Foundry or Hardhat project, or in a folder of them");
    }
    let [config, baseline] = [&scope.input.config, &scope.baseline].map(|path| named_on_disk(path.as_deref(), &paths));
    let policies = Policies::load(&found, Tree::Disk, &config, &baseline, &paths)?;
    found.narrow(&Disk, |root| policies.of(root).settings.selection.clone());
    match policies.iter().find(|policy| policy.settings.path.as_os_str().is_empty()) {
        Some(policy) => {
            _ = create(&policy.baseline.with_file_name(SETTINGS_FILE), include_str!("evmgate.toml"), &paths)?
        }
        None => keep(&policies.of(&paths.start).settings.path, &paths),
    }
    // Running this again must not accept what has come since.
    let status = match policies.iter().find(|policy| Tree::Disk.has(&policy.baseline)) {
        Some(policy) => {
            keep(&policy.baseline, &paths);
            Status::Passed
        }
        None => baseline::update(scope, false, "")?,
    };
    if !paths.root.join(".git").exists() {
        say("This is no git repository, so there is no hook and no workflow.");
        return Ok(status);
    }
    if !args.no_workflow {
        // The release workflow builds its binaries with their own address.
        let action = args.action.as_deref().or(option_env!("EVMGATE_ACTION"));
        let text = workflow::text(&found.projects, action, &paths);
        if create(&paths.root.join(WORKFLOW_FILE), &text, &paths)? && action.is_none() {
            say("Fill in EVMGATE_REPOSITORY and EVMGATE_REF at its top, to name your copy of evmgate.");
        }
    }
    if !args.no_hook {
        hook::install(&paths)?;
    }
    Ok(status)
}
