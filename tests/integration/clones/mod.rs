//! The `vulnerable-clone` rule, `index` and `similar`.

mod connections;
mod deployed;
mod pairs;
mod postgres;
mod rule;
mod similar;
mod stores;

use std::sync::LazyLock;

use serde_json::Value;

use crate::project::Project;
use crate::tools::{MODES, Mode, SOLC, compile, fixture};

/// `Bank` without the lines that its fix added, as `Old`; and that again with other names, as `Copy`.
fn source() -> String {
    let bank = fixture("clones/Bank.sol");
    let old = bank.lines().skip(2).filter(|line| !line.ends_with("// fix")).collect::<Vec<_>>().join("\n");
    let copy =
        [("extend", "prolong"), ("repay", "settle"), ("transfer", "send"), ("overdue", "late"), ("Bank", "Copy")];
    let copy = copy.iter().fold(old.clone(), |text, (from, to)| text.replace(from, to));
    let clock = fixture("clones/Clock.sol").lines().skip(2).collect::<Vec<_>>().join("\n");
    [bank, old.replace("Bank", "Old"), copy.replace("address owner;", "uint256 first; address owner;"), clock].concat()
}

fn contract(name: &str, mode: Mode) -> &'static Value {
    static BUILDS: LazyLock<[Value; 3]> = LazyLock::new(|| MODES.map(|mode| compile(&source(), SOLC, mode)));
    &BUILDS[mode as usize][name]
}

fn runtime(name: &str, mode: Mode) -> &'static str {
    contract(name, mode)["evm"]["deployedBytecode"]["object"].as_str().unwrap()
}

/// A folder with `NAME.json` for each of these contracts.
fn folder_of(contracts: &[(&str, Mode)]) -> Project {
    let folder = Project::empty();
    for &(name, mode) in contracts {
        folder.write(&format!("{name}.json"), contract(name, mode).to_string());
    }
    folder
}

/// From `similar`: one field of each match of the first function.
fn matched(answers: &Value, field: &str) -> Vec<String> {
    answers[0]["matches"].as_array().unwrap().iter().map(|found| found[field].as_str().unwrap().to_owned()).collect()
}

/// The name of the first function that reaches a finding.
fn function_of(finding: &Value) -> String {
    finding["entry_points"][0]["function"].as_str().unwrap().split('(').next().unwrap().to_owned()
}
