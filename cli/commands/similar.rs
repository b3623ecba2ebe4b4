//! `evmgate similar`.

use anyhow::{Result, bail};
use clap::Args;

use crate::Status;

#[derive(Args)]
pub struct SimilarArgs {}

pub fn run(_: &SimilarArgs) -> Result<Status> {
    bail!("this command is not built yet")
}
