//! What each value is computed from.

use evmgate_plugin_api::abi::{self, FROM_CALL, FROM_CHOICE, FROM_PLANTED};
use evmgate_plugin_api::{Function, Value, op};

use crate::lifted::LiftedFunction;
use crate::words::Words;

/// `ownerOf(uint256)`: a trusted collection still names whoever holds the token.
const OWNER_OF: u32 = 0x6352_211e;

pub fn add_sources(function: &mut LiftedFunction, words: &Words) {
    let view = function.view(0, words, &[]);
    let sources = propagate(&view, view.all_values().map(own_source).collect(), 0);
    function.values.iter_mut().zip(sources).for_each(|(value, sources)| value.sources = sources);
}

/// The function's sources once reads of planted state count, if that changes any.
pub fn with_planted(function: &Function) -> Option<Vec<u32>> {
    let reads = function.reads().filter(|read| read.variable().planted_bytes & read.bytes() != 0);
    let mut newly = reads.map(|read| read.value()).filter(|read| !read.comes_from(FROM_PLANTED)).peekable();
    let first = newly.peek()?.index();
    let mut sources: Vec<u32> = function.all_values().map(Value::sources).collect();
    newly.for_each(|read| sources[read.index()] |= FROM_PLANTED);
    Some(propagate(function, sources, first))
}

fn propagate(function: &Function, mut sources: Vec<u32>, mut first: usize) -> Vec<u32> {
    let inherited = |sources: &[u32], value: Value| {
        let of = |input: Value| sources.get(input.index()).copied().unwrap_or(0);
        // Whoever picks the callee picks its answer.
        let answered = value.result_of().map_or(0, |call| of(call.target()) & FROM_CHOICE);
        value.inputs().fold(sources[value.index()] | answered, |all, input| all | of(input))
    };
    loop {
        for value in (first..sources.len()).map(|id| function.value(id as u32)) {
            sources[value.index()] = inherited(&sources, value);
        }
        let mut loop_phis = function.all_blocks().filter(|block| block.is_loop_header()).flat_map(|block| block.phis());
        match loop_phis.find(|&phi| inherited(&sources, phi) != sources[phi.index()]) {
            Some(phi) => first = phi.index(),
            None => return sources,
        }
    }
}

fn own_source(value: Value) -> u32 {
    match value.op() {
        op::CALLDATALOAD | op::CALLDATACOPY => abi::FROM_CALLDATA,
        op::CALLDATASIZE | op::RETURNDATASIZE => abi::FROM_SIZE,
        op::CALLER => abi::FROM_CALLER,
        op::ORIGIN => abi::FROM_ORIGIN,
        op::CALLVALUE => abi::FROM_CALLVALUE,
        op::SLOAD | op::TLOAD => abi::FROM_STORAGE,
        op::TIMESTAMP => abi::FROM_TIMESTAMP,
        op::BLOCKHASH
        | op::COINBASE
        | op::NUMBER
        | op::SLOTNUM
        | op::PREVRANDAO
        | op::GASLIMIT
        | op::BASEFEE
        | op::BLOBBASEFEE => abi::FROM_BLOCK,
        op::BALANCE | op::SELFBALANCE => abi::FROM_BALANCE,
        op::IMMUTABLE | op::LIBRARY | op::CODECOPY => abi::FROM_DEPLOYMENT,
        op::GAS => abi::FROM_GAS,
        op::KECCAK256 => abi::FROM_HASH,
        op::ADDRESS => abi::FROM_SELF,
        op::RESULT if value.operand(0).selector() == Some(OWNER_OF) => FROM_CALL | FROM_PLANTED,
        op::RESULT | op::RETURNDATACOPY | op::EXTCODESIZE | op::EXTCODEHASH | op::EXTCODECOPY => FROM_CALL,
        call if op::is_call(call) => FROM_CALL,
        _ => 0,
    }
}
