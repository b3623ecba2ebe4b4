//! `evmgate index`.

use anyhow::{Result, bail};
use clap::Args;

use crate::Status;

#[derive(Args)]
pub struct IndexArgs {}

pub fn run(_: &IndexArgs) -> Result<Status> {
    bail!("this command is not built yet")
}
