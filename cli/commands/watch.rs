//! `evmgate watch`.

use anyhow::{Result, bail};
use clap::Args;

use crate::Status;

#[derive(Args)]
pub struct WatchArgs {}

pub fn run(_: &WatchArgs) -> Result<Status> {
    bail!("this command is not built yet")
}
