//! The malicious-contract detector, `scan` and `watch`, against anvil on loopback.

pub mod anvil;
mod detector;
mod faults;
mod funding;
mod gaps;
mod hostile;
mod scan;
mod servers;
mod watch;
mod watcher;
mod webhook;

use std::sync::LazyLock;

use serde_json::Value;

use crate::tools::{self, Mode, Outcome, SOLC};

const CREATION: &str = "SUSPICIOUS-CONTRACT-CREATION";
const INCOMPLETE: &str = "analysis-incomplete";
const FUNDED: &str = "SUSPICIOUS-CONTRACT-CREATION-SUSPICIOUS-FUNDING";

fn contracts() -> &'static Value {
    static BUILT: LazyLock<Value> =
        LazyLock::new(|| tools::compile(&tools::fixture("chain/Contracts.sol"), SOLC, Mode::Optimized));
    &BUILT
}

fn creation(name: &str) -> String {
    contracts()[name]["evm"]["bytecode"]["object"].as_str().unwrap().to_owned()
}

fn runtime(name: &str) -> String {
    contracts()[name]["evm"]["deployedBytecode"]["object"].as_str().unwrap().to_owned()
}

/// Runs `evmgate scan` for the malicious-contract detector's alerts, in a folder of its own.
fn scan(url: &str, args: &[&str]) -> Outcome {
    let folder = tempfile::tempdir().unwrap();
    tools::run(folder.path(), &[&["scan", "--rpc-url", url, "--format", "json", "--detector", "tfidf"], args].concat())
}

fn alerts(outcome: &Outcome) -> Vec<Value> {
    outcome.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// The addresses of the alerts that have this name.
fn flagged(outcome: &Outcome, name: &str) -> Vec<String> {
    alerts(outcome).iter().filter(|it| it["alert"] == name).map(|it| text(&it["address"])).collect()
}

fn text(value: &Value) -> String {
    value.as_str().unwrap_or_else(|| panic!("{value} is no string")).to_owned()
}
