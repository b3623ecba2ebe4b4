//! The `evmgate` program.

mod analysis;
mod args;
mod cache;
mod commands;
mod deployed;
mod detect;
mod finding;
mod gate;
mod git;
mod hook;
mod host;
mod inputs;
mod listing;
mod output;
mod paths;
mod places;
mod policy;
mod report;
mod secrets;
mod threads;

use std::process::ExitCode;

use evmgate_project::Problem;

use crate::args::Command;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

#[derive(Clone, Copy)]
enum Status {
    Passed = 0,
    Failed = 1,
    Incomplete = 2,
}

fn main() -> ExitCode {
    let cli = secrets::parse_arguments();
    let run = || match cli.command.unwrap_or(Command::Check(cli.check)) {
        Command::Check(args) => commands::check::run(&args),
        Command::Baseline(args) => commands::baseline::run(&args),
        Command::Init(args) => commands::init::run(&args),
        Command::Hook(command) => commands::hook::run(command),
        Command::Completions { shell } => commands::completions::run(shell),
        Command::Graph(args) => commands::graph::run(&args),
        Command::Rules(args) => commands::rules::list(&args),
        Command::Explain { rule, plugins } => commands::rules::explain(&rule, &plugins),
        Command::Scan(args) => commands::scan::run(&args),
        Command::Watch(args) => commands::watch::run(&args),
        Command::Index(args) => commands::index::run(&args),
        Command::Similar(args) => commands::similar::run(&args),
        Command::Malicious(args) => commands::malicious::run(&args),
        Command::Plugin(command) => commands::plugin::run(command),
        Command::Slices(args) => commands::slices::run(&args),
        Command::PluginWorker { results } => host::worker::serve(&results),
    };
    // A panic has printed its message; CI must still see an incomplete check.
    let status = std::panic::catch_unwind(run).unwrap_or(Ok(Status::Incomplete)).unwrap_or_else(|error| {
        let help = error.downcast_ref::<Problem>().map_or("", |problem| &problem.help);
        output::complain(&format!("{error:#}"), help);
        Status::Incomplete
    });
    ExitCode::from(status as u8)
}
