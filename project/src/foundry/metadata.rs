//! What solc recorded of a build, and whether the present settings would give the same.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::Config;

#[derive(Deserialize)]
pub struct Metadata {
    #[serde(default)]
    compiler: Compiler,
    pub settings: Settings,
    pub sources: BTreeMap<String, SourceHash>,
}

#[derive(Default, Deserialize)]
struct Compiler {
    version: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Settings {
    pub compilation_target: BTreeMap<String, String>,
    /// `path:Name` to address.
    #[serde(default)]
    pub libraries: BTreeMap<String, String>,
    #[serde(default)]
    pub remappings: Vec<String>,
    #[serde(default)]
    optimizer: Optimizer,
    #[serde(default, rename = "viaIR")]
    via_ir: bool,
}

/// solc leaves out `enabled` where details are given.
#[derive(Default, Deserialize)]
struct Optimizer {
    enabled: Option<bool>,
    runs: Option<u64>,
}

#[derive(Deserialize)]
pub struct SourceHash {
    pub keccak256: String,
}

/// The `0.8.24` of `0.8.24+commit.e11b9ed9` or of `bin/solc-0.8.24`.
fn version_in(text: &str) -> Option<&str> {
    let name = text.rsplit(['/', '\\']).next()?;
    let numbers = name.split(|it: char| !it.is_ascii_digit() && it != '.').map(|it| it.trim_matches('.'));
    numbers.into_iter().find(|it| it.split('.').count() == 3)
}

impl Metadata {
    /// A setting under which it was not built. One that no profile mentions came from a flag, as in
    /// `forge build --via-ir`, and is the user's choice.
    pub fn differing_setting(&self, config: &Config) -> Option<&'static str> {
        let solc = config.value("solc").or_else(|| config.value("solc_version"));
        let versions = solc.as_deref().and_then(version_in).zip(version_in(&self.compiler.version));
        if versions.is_some_and(|(wanted, used)| wanted != used) {
            return Some("solc");
        }
        // These give each file settings of its own.
        if config.value("additional_compiler_profiles").is_some() {
            return None;
        }
        let flag = |key: &str| config.value(key).map(|value| ["true", "1"].contains(&&*value));
        let runs = config.value("optimizer_runs").and_then(|runs| runs.parse::<u64>().ok());
        let optimizes = flag("optimizer").unwrap_or(runs.is_some_and(|runs| runs > 0));
        let Settings { optimizer, via_ir, .. } = &self.settings;
        let differences = [
            ("via_ir", *via_ir != flag("via_ir").unwrap_or(false)),
            ("optimizer", optimizer.enabled == Some(!optimizes)),
            ("optimizer_runs", optimizes && runs.zip(optimizer.runs).is_some_and(|(wanted, used)| wanted != used)),
        ];
        differences.into_iter().find(|(key, differs)| *differs && config.mentions(key)).map(|(key, _)| key)
    }
}
