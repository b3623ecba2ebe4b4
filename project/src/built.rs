//! A contract's artifact, with those of its libraries.

use std::path::{Path, PathBuf};

use crate::artifact::{CodeJson, LibraryName};
use crate::toolchain::{Artifact, Toolchain, Unavailable};

/// A deployable contract with all that it needs.
pub struct Built {
    pub source: PathBuf,
    pub name: String,
    pub tool: &'static str,
    pub artifact: Artifact,
    pub libraries: Vec<(LibraryName, Option<Artifact>)>,
    /// Whether it is a dependency or a mock, and here because the project deploys it.
    pub is_deployed_only: bool,
}

impl Built {
    /// Loads the libraries that the contract links to, and those that they link to.
    pub fn new(source: &Path, name: &str, artifact: Artifact, toolchain: &dyn Toolchain) -> Result<Self, Unavailable> {
        let names = |code: &CodeJson| -> Vec<LibraryName> {
            let by_source = code.link_references.iter();
            by_source.flat_map(|(source, names)| names.keys().map(|name| (source.clone(), name.clone()))).collect()
        };
        let mut pending = [names(&artifact.evm.deployed_bytecode), names(&artifact.evm.bytecode)].concat();
        let mut libraries: Vec<(LibraryName, Option<Artifact>)> = Vec::new();
        while let Some(name) = pending.pop() {
            if libraries.iter().all(|(known, _)| *known != name) {
                let library = match toolchain.imported(&name, &artifact) {
                    Err(Unavailable::NotBuilt) => None,
                    loaded => Some(loaded?),
                };
                pending.extend(library.iter().flat_map(|library| names(&library.evm.deployed_bytecode)));
                libraries.push((name, library));
            }
        }
        let (source, name, tool) = (source.to_owned(), name.to_owned(), toolchain.name());
        Ok(Self { source, name, tool, artifact, libraries, is_deployed_only: false })
    }
}
