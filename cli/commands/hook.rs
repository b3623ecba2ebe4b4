//! `evmgate hook`.

use anyhow::Result;
use clap::Subcommand;

use super::check;
use crate::args::CheckArgs;
use crate::paths::Paths;
use crate::{Status, gate, hook, threads};

#[derive(Subcommand)]
pub enum HookCommand {
    /// Add evmgate to this repository's pre-commit hook, keeping what is there
    Install,
    /// Take it out again
    Uninstall,
    /// Check what is staged against HEAD and the baseline, as the hook does
    #[command(
        mut_arg("paths", |arg| arg.help("Files with no staged change ask for a check of their projects against the baseline alone")),
        mut_arg("base", |arg| arg.help("Compare with the merge base of this branch or commit, instead of HEAD")),
    )]
    Run(Box<CheckArgs>),
}

pub fn run(command: HookCommand) -> Result<Status> {
    let paths = Paths::new(&[])?;
    match command {
        HookCommand::Install => hook::install(&paths).map(|()| Status::Passed),
        HookCommand::Uninstall => hook::uninstall(&paths).map(|()| Status::Passed),
        HookCommand::Run(mut args) => {
            // Set by `pre-commit run --from-ref`, and before a push.
            args.base = args.base.or_else(|| std::env::var("PRE_COMMIT_FROM_REF").ok());
            threads::configure(args.scope.input.jobs)?;
            match gate::check_staged(&mut args, &paths).transpose() {
                Some(verdict) => check::deliver(&args, &paths, verdict),
                None => Ok(Status::Passed),
            }
        }
    }
}
