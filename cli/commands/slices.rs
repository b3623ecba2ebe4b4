//! `evmgate slices`.

use anyhow::{Result, bail};
use clap::Args;

use crate::Status;

#[derive(Args)]
pub struct SlicesArgs {}

pub fn run(_: &SlicesArgs) -> Result<Status> {
    bail!("this command is not built yet")
}
