//! The JSON that solc and the build tools write for one contract.

use std::collections::BTreeMap;
use std::path::Path;

use alloy_primitives::{hex, keccak256};
use serde::Deserialize;

use crate::{Code, Problem};

/// A library, by the compiler's name for its source and its own.
pub type LibraryName = (String, String);
pub type LinkReferences = BTreeMap<String, BTreeMap<String, Vec<Reference>>>;

#[derive(Clone, Deserialize)]
pub struct Reference {
    start: u32,
}

/// solc's `evm.bytecode` or `evm.deployedBytecode`.
#[derive(Clone, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct CodeJson {
    pub object: String,
    /// An object in Vyper's output.
    pub source_map: serde_json::Value,
    pub link_references: LinkReferences,
    pub immutable_references: BTreeMap<String, Vec<Reference>>,
}

/// A contract's `evm` output. forge puts the same keys at the top of its artifacts.
#[derive(Clone, Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct EvmJson {
    #[serde(default)]
    pub bytecode: CodeJson,
    #[serde(default)]
    pub deployed_bytecode: CodeJson,
    #[serde(default)]
    pub method_identifiers: BTreeMap<String, String>,
}

#[derive(Deserialize)]
pub struct AbiItem {
    #[serde(default, rename = "type")]
    kind: String,
    #[serde(default)]
    name: Option<String>,
    #[serde(default, alias = "components")]
    inputs: Vec<AbiItem>,
}

impl AbiItem {
    fn parameters(&self) -> String {
        let canonical =
            |item: &Self| item.kind.strip_prefix("tuple").map_or(item.kind.clone(), |array| item.parameters() + array);
        format!("({})", self.inputs.iter().map(canonical).collect::<Vec<_>>().join(","))
    }

    /// A function's signature, and its selector in hex.
    pub fn method(&self) -> Option<(String, String)> {
        let signature = self.name.clone().filter(|_| self.kind == "function")? + &self.parameters();
        let selector = hex::encode(&keccak256(&signature)[..4]);
        Some((signature, selector))
    }
}

impl EvmJson {
    pub fn signatures(&self) -> Vec<(u32, String)> {
        let selector = |digits: &str| u32::from_str_radix(digits.trim_start_matches("0x"), 16).ok();
        self.method_identifiers.iter().filter_map(|(name, digits)| Some((selector(digits)?, name.clone()))).collect()
    }
}

/// Hex digits, in which a 40-character placeholder that starts with `__` stands for a library's address.
pub fn decode_hex(text: &str) -> Result<Vec<u8>, String> {
    let mut digits = text.strip_prefix("0x").or(text.strip_prefix("0X")).unwrap_or(text).as_bytes().to_vec();
    let mut from = 0;
    while let Some(start) = memchr::memchr(b'_', &digits[from..]).map(|at| from + at) {
        from = start + 40;
        digits
            .get_mut(start..from)
            .filter(|it| it.starts_with(b"__"))
            .ok_or("a library placeholder is cut off")?
            .fill(b'0');
    }
    let bytes = hex::decode(digits).map_err(|error| error.to_string())?;
    match bytes[..] {
        [0xef, 0x01, 0x00, ..] => {
            Err("it marks a delegated account; give the code of the address that it holds".to_owned())
        }
        [0xef, ..] => Err("it starts with 0xEF, which no deployable EVM code does".to_owned()),
        _ => Ok(bytes),
    }
}

impl CodeJson {
    pub fn digits(&self) -> &str {
        self.object.trim_start_matches("0x")
    }

    /// `libraries` gains those that the code links to; its links index that list.
    pub fn decode(&self, path: &Path, libraries: &mut Vec<LibraryName>) -> Result<Code, Problem> {
        let unreadable = |error| {
            Problem::new(path, format!("its bytecode is not valid: {error}"), "delete it and build the project again")
        };
        let mut code = Code { bytes: decode_hex(&self.object).map_err(unreadable)?, ..Code::default() };
        self.source_map.as_str().unwrap_or_default().clone_into(&mut code.source_map);
        for (id, uses) in (0..).zip(self.immutable_references.values()) {
            code.immutables.extend(uses.iter().map(|reference| (reference.start, id)));
        }
        for (source, by_name) in &self.link_references {
            for (name, uses) in by_name {
                let library = (source.clone(), name.clone());
                let index = libraries.iter().position(|known| *known == library).unwrap_or_else(|| {
                    libraries.push(library);
                    libraries.len() - 1
                });
                code.links.extend(uses.iter().map(|reference| (reference.start, index as u32)));
            }
        }
        Ok(code)
    }

    /// Where the compiler has already put a library's address, records that as a link.
    pub fn add_linked(&mut self, (source, name): &LibraryName, address: &str) {
        let push = format!("73{}", address.trim_start_matches("0x").to_ascii_lowercase());
        let found = self.digits().match_indices(&push).filter(|(at, _)| at % 2 == 0);
        let uses: Vec<_> = found.map(|(at, _)| Reference { start: at as u32 / 2 + 1 }).collect();
        if !uses.is_empty() {
            self.link_references.entry(source.clone()).or_default().insert(name.clone(), uses);
        }
    }
}
