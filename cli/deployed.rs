//! Code that is named by its address on a chain.

use alloy_primitives::Address;
use anyhow::{Context, Result, bail, ensure};
use evmgate_chain::{At, Deployed, Node, foreign_format};
use evmgate_project::Discovery;

/// `None` if the text is no address, or is also a file's name.
pub fn as_address(text: &str) -> Option<Address> {
    text.parse().ok().filter(|_| text.starts_with("0x") && !std::path::Path::new(text).exists())
}

pub fn connect(url: Option<&str>, wanted: &str) -> Result<Node> {
    Node::connect(url.with_context(|| format!("`{wanted}` is on a chain: name a node with `--rpc-url URL`"))?)
}

pub fn read(node: &Node, address: Address) -> Result<Deployed> {
    let deployed = node.deployed(address, At::Latest)?;
    ensure!(!deployed.code.is_empty(), "{address:#x} has no code on chain {}", node.chain());
    let (implementation, code) = deployed.implementation();
    if let Some(format) = foreign_format(code) {
        bail!("{implementation:#x} is not EVM code but {format}");
    } else if let Some(cause) = &deployed.unfollowed {
        bail!("{address:#x}: a proxy was not followed: {cause}");
    }
    Ok(deployed)
}

pub fn source(node: &Node, address: Address) -> String {
    format!("{}:{address:#x}", node.chain())
}

/// For a TARGET that is `ADDRESS` or `ADDRESS:FUNCTION`: the code, which for a proxy is its implementation's, and the
/// function. `None` for any other TARGET.
pub fn target<'a>(text: &'a str, url: Option<&str>) -> Result<Option<(Discovery, Option<&'a str>)>> {
    let (first, function) = text.split_once(':').map_or((text, None), |(first, function)| (first, Some(function)));
    let Some(address) = as_address(first) else { return Ok(None) };
    let node = connect(url, first)?;
    let deployed = read(&node, address)?;
    let (_, code) = deployed.implementation();
    Ok(Some((Discovery::of_code(source(&node, address).into(), code, &[]), function)))
}
