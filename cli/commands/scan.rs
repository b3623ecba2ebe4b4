//! `evmgate scan`.

use anyhow::{Result, bail};
use clap::Args;

use crate::Status;

#[derive(Args)]
pub struct ScanArgs {}

pub fn run(_: &ScanArgs) -> Result<Status> {
    bail!("this command is not built yet")
}
