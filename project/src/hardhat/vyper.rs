//! The artifacts of Hardhat's Vyper plugin, which writes no build-info.

use std::collections::HashSet;
use std::path::Path;

use serde::Deserialize;

use super::Hardhat;
use crate::artifact::{AbiItem, CodeJson, EvmJson};
use crate::files::{has_extension, is_newer, parse_json, read_text};
use crate::toolchain::{Artifact, Toolchain, Unavailable};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct VyperArtifactJson {
    abi: Vec<AbiItem>,
    bytecode: String,
    deployed_bytecode: String,
}

impl Hardhat {
    pub(super) fn load_vyper(&self, path: &Path, source: &Path) -> Result<Artifact, Unavailable> {
        let on_disk = self.source(source)?;
        let hash = self.compiled_files().get(source).and_then(|entry| entry.content_hash.as_ref());
        if !hash.map_or_else(|| !is_newer(source, path), |hash| on_disk.has_content_hash(hash)) {
            return Err(Unavailable::changed(source));
        }
        // The plugin's cache knows nothing of `import module`.
        let lines = on_disk.text.lines().filter(|line| line.starts_with("import ") || line.starts_with("from "));
        let words: HashSet<&str> = lines.flat_map(|line| line.split([' ', '.', ','])).collect();
        let is_imported =
            |file: &Path| file.file_stem().and_then(|it| it.to_str()).is_some_and(|it| words.contains(it));
        let mut modules = self.compiled_files().keys().filter(|it| has_extension(it, &["vy"]) && is_imported(it));
        if let Some(module) = modules.find(|module| is_newer(module, path)) {
            return Err(Unavailable::changed(module));
        }
        let json: VyperArtifactJson = parse_json(path, &read_text(path)?)?;
        let code = |object: String| CodeJson { object, ..CodeJson::default() };
        let evm = EvmJson {
            bytecode: code(json.bytecode),
            deployed_bytecode: code(json.deployed_bytecode),
            method_identifiers: json.abi.iter().filter_map(AbiItem::method).collect(),
        };
        Ok(Artifact { path: path.to_owned(), evm, sources: Vec::new(), flavour: String::new() })
    }
}
