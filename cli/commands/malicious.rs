//! `evmgate malicious`.

use anyhow::{Result, bail};
use clap::Args;

use crate::Status;

#[derive(Args)]
pub struct MaliciousArgs {}

pub fn run(_: &MaliciousArgs) -> Result<Status> {
    bail!("this command is not built yet")
}
