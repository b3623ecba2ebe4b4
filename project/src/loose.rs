//! Code that comes without a project: artifacts, hex files and standard input.

use std::collections::BTreeMap;
use std::path::Path;

use rayon::prelude::*;
use serde::Deserialize;

use crate::artifact::{AbiItem, CodeJson, EvmJson, Reference, decode_hex};
use crate::files::{Files, has_extension, parse_json, read_text, without_bom};
use crate::locate::LooseFile;
use crate::{Code, Contract, Discovery, Problem, Skipped};

pub const STDIN: &str = "-";
pub const HEX_EXTENSIONS: [&str; 3] = ["hex", "bin", "bin-runtime"];

#[derive(Deserialize)]
#[serde(untagged)]
enum AnyCode {
    Digits(String),
    Described(CodeJson),
}

/// forge's, Hardhat's, Truffle's or solc's output for one contract.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct AnyArtifact {
    contract_name: Option<String>,
    #[serde(default)]
    abi: Vec<AbiItem>,
    bytecode: Option<AnyCode>,
    #[serde(alias = "bytecode_runtime")]
    deployed_bytecode: Option<AnyCode>,
    #[serde(default)]
    immutable_references: BTreeMap<String, Vec<Reference>>,
    evm: Option<EvmJson>,
    #[serde(default)]
    metadata: serde_json::Value,
}

/// Whether a file found in a folder is meant as input. Other JSON files are not.
pub fn may_hold_code(path: &Path) -> bool {
    let is_artifact = |text: String| {
        let is_damaged =
            || text.contains("\"abi\"") && serde_json::from_str::<serde::de::IgnoredAny>(without_bom(&text)).is_err();
        text.contains("ytecode\"") || text.trim().is_empty() || is_damaged()
    };
    has_extension(path, &HEX_EXTENSIONS) || has_extension(path, &["json"]) && read_text(path).map_or(true, is_artifact)
}

/// `follows_code` says whether files that were loaded earlier have held some.
pub fn load_loose(inputs: &[LooseFile], follows_code: bool) -> Discovery {
    let (files, mut discovery) = (Files::default(), Discovery::default());
    let loaded: Vec<_> = inputs.par_iter().map(|(path, _)| load_file(path, &files)).collect();
    let any_has_code = follows_code || loaded.iter().any(|contract| matches!(contract, Ok(Some(_))));
    for ((path, is_named), contract) in inputs.iter().zip(loaded) {
        match contract {
            Ok(Some(contract)) => discovery.contracts.push(contract),
            Ok(None) if any_has_code && !is_named => discovery.skipped.push(Skipped::new(path, "", "empty file")),
            Ok(None) => {
                let help =
                    "interfaces and abstract contracts have none: give the code of a contract that can be deployed";
                discovery.problems.push(Problem::new(path, "it holds no bytecode", help));
            }
            Err(problem) => discovery.problems.push(problem),
        }
    }
    Discovery { files: files.into_list(), ..discovery }
}

/// `None` if the code is empty.
fn load_file(path: &Path, files: &Files) -> Result<Option<Contract>, Problem> {
    let text = if path == Path::new(STDIN) {
        let unreadable = |error| {
            Problem::new(path, format!("cannot read standard input: {error}"), "pipe in hex bytecode or an artifact")
        };
        std::io::read_to_string(std::io::stdin()).map_err(unreadable)?
    } else {
        read_text(path)?
    };
    let text = without_bom(&text).trim();
    let mut contract = Contract {
        name: String::new(),
        file: files.add(path, "", true, true),
        name_range: (0, 0),
        runtime: Code::default(),
        may_be_creation: true,
        creation: None,
        libraries: Vec::new(),
        signatures: Vec::new(),
        imports: Vec::new(),
    };
    if text.starts_with('{') || has_extension(path, &["json"]) {
        read_artifact(path, text, &mut contract)?;
    } else {
        // solc lists unlinked libraries in comments after the code.
        let digits: String =
            text.lines().filter(|line| !line.starts_with("//")).flat_map(str::split_whitespace).collect();
        let help = "the file must hold EVM bytecode as hex digits, with or without `0x`";
        contract.runtime.bytes = decode_hex(&digits)
            .map_err(|error| Problem::new(path, format!("it is not hex bytecode: {error}"), help))?;
    }
    Ok(Some(contract).filter(|contract| !contract.runtime.bytes.is_empty()))
}

fn read_artifact(path: &Path, text: &str, contract: &mut Contract) -> Result<(), Problem> {
    let json: AnyArtifact = parse_json(path, text)?;
    let described = |code: Option<AnyCode>| match code {
        Some(AnyCode::Described(code)) => code,
        Some(AnyCode::Digits(object)) => CodeJson { object, ..CodeJson::default() },
        None => CodeJson::default(),
    };
    let mut evm = json.evm.unwrap_or_else(|| EvmJson {
        bytecode: described(json.bytecode),
        deployed_bytecode: described(json.deployed_bytecode),
        ..EvmJson::default()
    });
    evm.deployed_bytecode.immutable_references.extend(json.immutable_references);
    evm.method_identifiers.extend(json.abi.iter().filter_map(AbiItem::method));
    let target =
        json.metadata["settings"]["compilationTarget"].as_object().and_then(|target| target.values().next()?.as_str());
    let stem = path.file_stem().filter(|_| path != Path::new(STDIN)).unwrap_or_default().to_string_lossy();
    contract.name = json.contract_name.unwrap_or_else(|| target.unwrap_or(&stem).to_owned());
    contract.signatures = evm.signatures();
    let mut libraries = Vec::new();
    let (runtime, creation) =
        (evm.deployed_bytecode.decode(path, &mut libraries)?, evm.bytecode.decode(path, &mut libraries)?);
    contract.libraries = vec![None; libraries.len()];
    contract.may_be_creation = runtime.bytes.is_empty();
    (contract.runtime, contract.creation) = if runtime.bytes.is_empty() {
        (creation, None)
    } else {
        (runtime, Some(creation).filter(|it| !it.bytes.is_empty()))
    };
    Ok(())
}
