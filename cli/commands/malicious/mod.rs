//! `evmgate malicious`.

mod known;
mod train;

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::{Args, Subcommand};
use evmgate_project::Discovery;
use serde_json::json;

pub use self::known::{default_list, read_list};
use crate::args::InputArgs;
use crate::paths::Paths;
use crate::{Status, inputs, output};

#[derive(Args)]
pub struct MaliciousArgs {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Keep the list of code that is never reported as malicious
    Known(known::KnownArgs),
    /// Train a model on your own labelled code
    Train(train::TrainArgs),
    /// Print each contract's opcodes and PUSH4 operands, for the baselines
    #[command(hide = true)]
    Opcodes {
        paths: Vec<PathBuf>,
        #[command(flatten)]
        input: InputArgs,
    },
}

pub fn run(args: &MaliciousArgs) -> Result<Status> {
    match &args.command {
        Command::Known(args) => known::run(args)?,
        Command::Train(args) => train::run(args)?,
        Command::Opcodes { paths, input } => print_opcodes(&load(paths, input)?)?,
    }
    Ok(Status::Passed)
}

/// All the code that the paths name, or an error: a list or a model made from a part of it would pass for whole.
fn load(named: &[PathBuf], input: &InputArgs) -> Result<Discovery> {
    let paths = Paths::new(named)?;
    let discovery = inputs::discover(named, input, &paths)?;
    inputs::report_problems(&discovery.problems, &paths);
    ensure!(discovery.problems.is_empty(), "some of the code could not be read, so nothing was written");
    Ok(discovery)
}

fn print_opcodes(discovery: &Discovery) -> Result<()> {
    for contract in &discovery.contracts {
        let instructions = evmgate_tfidf::code::instructions(&contract.runtime.bytes);
        let opcodes: Vec<u8> = instructions.clone().map(|it| it.opcode).collect();
        let operands: Vec<_> = instructions.filter(|it| it.operand.len() == 4).map(|it| hex(it.operand)).collect();
        let line = json!({ "path": discovery.files[contract.file].path, "opcodes": hex(&opcodes), "push4": operands });
        output::write(&output::json(&line, false)?, None)?;
    }
    Ok(())
}

fn hex(bytes: &[u8]) -> String {
    alloy_primitives::hex::encode(bytes)
}
