//! `evmgate baseline`.

use anyhow::Result;
use clap::Args;

use crate::args::ScopeArgs;
use crate::output::{counted, one_line, say};
use crate::paths::Paths;
use crate::{Status, gate, inputs, threads};

#[derive(Args)]
pub struct BaselineArgs {
    /// Drop the entries that are fixed, and accept nothing new
    #[arg(long)]
    prune: bool,
    /// Why the findings that this run adds are accepted
    #[arg(long, value_name = "TEXT", conflicts_with = "prune")]
    reason: Option<String>,
    #[command(flatten)]
    scope: ScopeArgs,
}

pub fn run(args: &BaselineArgs) -> Result<Status> {
    threads::configure(args.scope.input.jobs)?;
    update(&args.scope, args.prune, args.reason.as_deref().unwrap_or_default())
}

pub fn update(scope: &ScopeArgs, prune: bool, reason: &str) -> Result<Status> {
    let paths = Paths::new(&scope.paths)?;

    let update = gate::accept(scope, &paths, prune, reason)?;
    if !update.problems.is_empty() {
        inputs::report_problems(&update.problems, &paths);
        say("The check is not complete, so the baseline is left as it was.");
        return Ok(Status::Incomplete);
    }
    let (shown, fixed) = (update.new - update.new_notes, counted(update.fixed, "fixed entry"));
    if prune {
        say(&format!("Dropped {fixed}."));
        if shown > 0 {
            say(&format!("Did not accept {}; `evmgate baseline` does.", counted(shown, "new finding")));
        }
    } else {
        let notes =
            if update.new_notes > 0 { format!(" and {}", counted(update.new_notes, "note")) } else { String::new() };
        say(&format!("Accepted {}{notes}.", counted(shown, "finding")));
        if update.fixed > 0 {
            say(&format!("Kept {fixed}; `evmgate baseline --prune` drops them."));
        }
    }
    for (file, count) in &update.files {
        say(&format!("{} has {}.", one_line(&paths.for_reader(file)), counted(*count, "entry")));
    }
    Ok(Status::Passed)
}
