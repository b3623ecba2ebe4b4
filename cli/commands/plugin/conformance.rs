//! `evmgate plugin check`: runs a library on an ordinary contract and on odd code.

use std::path::Path;

use anyhow::{Result, bail, ensure};
use evmgate_project::{Code, Contract, Discovery, SourceFile};

use super::TIMEOUT;
use crate::host::worker::{self, Job, describe};
use crate::host::{Brief, Description, Plugin, installed};

const ARTIFACT: &str = include_str!("../../../examples/vault/out/Vault.sol/Vault.json");
/// A lone `STOP`, a cut-off push, an endless loop, a computed jump, and a minimal proxy.
const ODD_CODE: [&str; 5] = [
    "00",
    "7f01",
    "5b600056",
    "60003556",
    "363d3d373d3d3d363d73bebebebebebebebebebebebebebebebebebebebe5af43d82803e903d91602b57fd5bf3",
];

pub fn check(library: &Path) -> Result<Description> {
    let plugin = describe(library, TIMEOUT)?;
    let (name, path) = (&plugin.name, library.display());
    ensure!(!plugin.rules.is_empty(), "{path}: the plugin `{name}` has no rule");
    let built_in: Vec<Description> =
        Plugin::built_in(&Brief::default())?.into_iter().map(|it| it.description).collect();
    let others: Vec<Description> = installed::libraries()?.iter().filter_map(|it| describe(it, TIMEOUT).ok()).collect();
    if let Some(clash) = plugin.clash(&built_in, &others) {
        bail!("{path}: {clash}");
    }
    let samples = samples(library)?;
    let run = || -> Result<String> {
        let (_, outcome) = worker::run(&Job::plain(library, &samples)?, TIMEOUT);
        let findings = serde_json::to_string(&outcome.findings)?;
        outcome.problems.into_iter().next().map_or(Ok(findings), |problem| Err(problem.into()))
    };
    ensure!(run()? == run()?, "{path}: the plugin `{name}` reports other findings on a second run");
    Ok(plugin)
}

fn samples(library: &Path) -> Result<Discovery> {
    let artifact: serde_json::Value = serde_json::from_str(ARTIFACT)?;
    let ordinary = ["deployedBytecode", "bytecode"].map(|part| artifact[part]["object"].as_str().unwrap_or_default());
    let contract = |hex: &str| -> Result<Contract> {
        let runtime = Code { bytes: alloy_primitives::hex::decode(hex)?, ..Code::default() };
        Ok(Contract { runtime, may_be_creation: true, ..Contract::default() })
    };
    Ok(Discovery {
        contracts: ordinary.into_iter().chain(ODD_CODE).map(contract).collect::<Result<_>>()?,
        files: vec![SourceFile::bare(library.to_owned())],
        ..Discovery::default()
    })
}
