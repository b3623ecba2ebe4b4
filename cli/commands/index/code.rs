//! From a contract to what the index stores, and back.

use alloy_primitives::{Address, Bytes, keccak256};
use anyhow::{Context, Result, anyhow};
use evmgate_chain::Node;
use evmgate_clones::Sketch;
use evmgate_clones::embedding::{self, DIMENSIONS};
use evmgate_index::{Entry, Place, Space, Unit};
use evmgate_plugin_api::{Function, abi};
use evmgate_project::{Code, Contract};
use serde::{Deserialize, Serialize};

use crate::host::Plugin;
use crate::{deployed, inputs};

/// Runtime code and its linked libraries. This is part of the index's format.
#[derive(Serialize, Deserialize)]
pub struct StoredCode {
    runtime: Part,
    libraries: Vec<Option<Part>>,
}

#[derive(Serialize, Deserialize)]
struct Part {
    bytes: Bytes,
    immutables: Vec<(u32, u32)>,
    links: Vec<(u32, u32)>,
}

impl Part {
    fn new(code: &Code) -> Self {
        Self { bytes: code.bytes.clone().into(), immutables: code.immutables.clone(), links: code.links.clone() }
    }

    fn code(self) -> Code {
        Code { bytes: self.bytes.into(), immutables: self.immutables, links: self.links, ..Code::default() }
    }
}

impl StoredCode {
    pub fn new(contract: &Contract) -> Self {
        let libraries = contract.libraries.iter().map(|library| library.as_ref().map(Part::new)).collect();
        match contract.may_be_creation.then(|| evmgate_evm::deployed_code(&contract.runtime.bytes)).flatten() {
            Some(deployed) => Self::bare(Bytes::copy_from_slice(deployed)),
            None => Self { runtime: Part::new(&contract.runtime), libraries },
        }
    }

    pub fn bare(bytes: Bytes) -> Self {
        Self { runtime: Part { bytes, immutables: Vec::new(), links: Vec::new() }, libraries: Vec::new() }
    }

    pub fn parse(bytes: &[u8]) -> Result<Self> {
        serde_json::from_slice(bytes).context("the index holds damaged code")
    }

    /// It has no names and no source.
    pub fn contract(self) -> Contract {
        let libraries = self.libraries.into_iter().map(|library| library.map(Part::code)).collect();
        Contract { runtime: self.runtime.code(), libraries, ..Contract::default() }
    }
}

/// The contract as the index knows it, so that a query and its stored copy have one embedding.
pub fn as_stored(contract: &Contract) -> Contract {
    Contract { signatures: contract.signatures.clone(), ..StoredCode::new(contract).contract() }
}

pub fn units(contract: &Contract, model: &Plugin) -> Result<Vec<Unit>> {
    inputs::lift(contract).view(|view| embed(view.entry_points(), contract, model))
}

/// A vector for each public one of these functions, and last one for them all together.
pub fn embed<'a>(
    functions: impl Iterator<Item = &'a Function<'a>>,
    contract: &Contract,
    model: &Plugin,
) -> Result<Vec<Unit>> {
    let (mut units, mut whole) = (Vec::new(), [0.0; DIMENSIONS]);
    for function in functions {
        let tokens = embedding::tokens(&Sketch::new(function), |_| true);
        let vector = model.with_host(|host| embedding::embed(&tokens, host)).map_err(|error| anyhow!(error))?;
        // Long functions say more about who wrote a contract than its getters do.
        embedding::accumulate(&mut whole, &vector, (1.0 + tokens.len() as f32).sqrt());
        if function.kind == abi::FUNCTION_SELECTED {
            let signature = contract.signatures.iter().find(|(selector, _)| *selector == function.selector);
            let name = signature.map_or_else(String::new, |(_, name)| name.clone());
            units.push(Unit { space: Space::Functions, selector: function.selector, name, vector });
        }
    }
    units.push(Unit { space: Space::Contracts, selector: 0, name: String::new(), vector: embedding::quantize(&whole) });
    Ok(units)
}

pub fn entry(place: &Place, contract: &Contract, model: &Plugin) -> Result<Entry> {
    let stored = StoredCode::new(contract);
    let parts = std::iter::once(&stored.runtime).chain(stored.libraries.iter().flatten());
    let code_hash = keccak256(parts.map(|part| &part.bytes[..]).collect::<Vec<_>>().concat()).0;
    let units = units(&as_stored(contract), model)?;
    Ok(Entry { place: place.clone(), code_hash, code: serde_json::to_vec(&stored)?, units })
}

pub fn on_chain(node: &Node, address: Address, code: &Bytes) -> (Place, Contract) {
    let place = Place { source: deployed::source(node, address), contract: String::new(), chain: node.chain() };
    (place, StoredCode::bare(code.clone()).contract())
}
