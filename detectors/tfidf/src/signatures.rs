//! Names of selectors.

use std::sync::LazyLock;

use alloy_primitives::keccak256;
use rustc_hash::FxHashMap;

/// Lenders and pools call these while their funds are out.
const CALLBACKS: [&str; 18] = [
    "uniswapV2Call(address,uint256,uint256,bytes)",
    "pancakeCall(address,uint256,uint256,bytes)",
    "BiswapCall(address,uint256,uint256,bytes)",
    "hook(address,uint256,uint256,bytes)",
    "uniswapV3FlashCallback(uint256,uint256,bytes)",
    "pancakeV3FlashCallback(uint256,uint256,bytes)",
    "algebraFlashCallback(uint256,uint256,bytes)",
    "DPPFlashLoanCall(address,uint256,uint256,bytes)",
    "DVMFlashLoanCall(address,uint256,uint256,bytes)",
    "DSPFlashLoanCall(address,uint256,uint256,bytes)",
    "receiveFlashLoan(address[],uint256[],uint256[],bytes)",
    "executeOperation(address,uint256,uint256,bytes)",
    "executeOperation(address,uint256,uint256,address,bytes)",
    "executeOperation(address[],uint256[],uint256[],address,bytes)",
    "onFlashLoan(address,address,uint256,uint256,bytes)",
    "onMorphoFlashLoan(uint256,bytes)",
    "onMoolahFlashLoan(uint256,bytes)",
    "callFunction(address,(address,uint256),bytes)",
];

pub fn selector(signature: &str) -> u32 {
    let [a, b, c, d, ..] = keccak256(signature).0;
    u32::from_be_bytes([a, b, c, d])
}

pub fn is_callback(wanted: u32) -> bool {
    static SELECTORS: LazyLock<[u32; CALLBACKS.len()]> = LazyLock::new(|| CALLBACKS.map(selector));
    SELECTORS.contains(&wanted)
}

/// The signature of a selector that is common on chain.
pub fn of(wanted: u32) -> Option<&'static str> {
    static NAMES: LazyLock<FxHashMap<u32, &str>> = LazyLock::new(|| {
        let common = include_str!("../../../models/tfidf/signatures.txt").lines();
        common.chain(CALLBACKS).map(|signature| (selector(signature), signature)).collect()
    });
    NAMES.get(&wanted).copied()
}
