//! A TARGET that is an address on a chain.

use anyhow::{Context, Result, ensure};
use evmgate_chain::{Address, At, Node};
use evmgate_project::{Code, Contract, Discovery, SourceFile};

use super::Target;

/// Reads `ADDRESS` or `ADDRESS:SELECTOR`. For a proxy, the code is its implementation's.
pub fn target<'a>(text: &'a str, url: &str) -> Result<(Discovery, Target<'a>)> {
    let (address, name) = text.split_once(':').map_or((text, None), |(address, name)| (address, Some(name)));
    let address: Address = address.parse().ok().with_context(|| format!("`{address}` is no address"))?;
    let node = Node::connect(url)?;
    let deployed = node.deployed(address, At::Latest)?;
    let (address, code) = deployed.implementation();
    ensure!(!code.is_empty(), "{address} has no code on chain {}", node.chain());
    let path = format!("{}:{address}", node.chain()).into();
    let contract = Contract { runtime: Code { bytes: code.to_vec(), ..Code::default() }, ..Contract::default() };
    let file = SourceFile { path, text: String::new(), is_owned: true, is_in_scope: true };
    let discovery = Discovery { contracts: vec![contract], files: vec![file], ..Discovery::default() };
    Ok((discovery, Target { paths: Vec::new(), name }))
}
