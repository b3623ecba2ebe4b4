//! Tags the compiler's own work, and the calls whose result is used.

use evmgate_plugin_api::{Block, Function, Value, abi, op};

use crate::lifted::LiftedFunction;
use crate::words::Words;

pub fn mark(function: &mut LiftedFunction, words: &Words) {
    let view = function.view(0, words, &[]);
    let branches: Vec<bool> = view.all_blocks().map(is_compiler_branch).collect();
    let needed = needed_values(&view, &branches);
    let results = view.all_values().filter(|value| value.op() == op::RESULT && !value.block().reverts());
    let answered: Vec<usize> = results.map(|result| result.operand(0).index()).collect();
    for (block, _) in function.blocks.iter_mut().zip(branches).filter(|(_, is_compilers)| *is_compilers) {
        block.flags |= abi::BLOCK_BOILERPLATE;
    }
    for (value, _) in function.values.iter_mut().zip(needed).filter(|(_, needed)| !needed) {
        value.flags |= abi::VALUE_BOILERPLATE;
    }
    answered.into_iter().for_each(|call| function.values[call].flags |= abi::VALUE_RESULT_USED);
}

fn is_compiler_branch(block: Block) -> bool {
    let Some((tested, _)) = block.condition().map(Value::unnegated) else { return false };
    let is_guard = block.is(abi::BLOCK_GUARD);
    let checks_encoding = || match tested.op() {
        op::EQ | op::SUB | op::XOR => {
            let inner = |side: usize| tested.operand(side).uncast().unnegated().0.class();
            inner(0) == inner(1)
        }
        op::GT | op::LT => tested.operands().any(|limit| matches!(limit.small(), Some(u64::MAX | 0x1_0000_0000))),
        op::CALLVALUE => {
            block.successors().any(|next| next.reverts() && next.successors().len() == 0 && next.values().count() == 1)
        }
        op::EXTCODESIZE => {
            block.successors().any(|next| next.reverts() && next.values().all(|it| it.operands().len() == 0))
        }
        _ => false,
    };
    block.reverts()
        || tested.comes_from(abi::FROM_SIZE) && (is_guard || !tested.comes_from(abi::FROM_STORAGE))
        || is_guard && (block.successors().any(is_compiler_panic) || checks_encoding())
        || block.loop_header().is_some_and(is_copy_loop)
}

/// Whether the block leads straight to a panic other than a failed `assert`.
fn is_compiler_panic(mut block: Block) -> bool {
    if !block.is(abi::BLOCK_PANICS) {
        return false;
    }
    while let Some(next) = block.successors().next().filter(|next| next.id() > block.id()) {
        block = next;
    }
    let last = block.values().next_back();
    last.is_some_and(|last| last.op() == op::REVERT && last.operands().next().and_then(Value::small) != Some(1))
}

fn is_copy_loop(header: Block) -> bool {
    let values = || header.loop_blocks().flat_map(Block::values);
    let moves = |value: Value| match value.op() {
        op::MSTORE => matches!(value.operand(1).op(), op::MLOAD | op::SLOAD | op::CALLDATALOAD | op::RESULT),
        _ => false,
    };
    header.loop_range().len() <= 3 && values().any(moves) && !values().any(|value| op::changes_state(value.op()))
}

/// The effects, the program's own branches, and all that they are computed from.
fn needed_values(function: &Function, compiler_branches: &[bool]) -> Vec<bool> {
    let is_root = |value: &Value| match value.op() {
        op::JUMPI => !compiler_branches[value.block().index()],
        op::STOP | op::RETURN | op::REVERT | op::INVALID | op::STATICCALL | op::INTERNAL_CALL | op::JUMP => true,
        operation => op::changes_state(operation),
    };
    let mut pending: Vec<Value> = function.all_values().filter(is_root).collect();
    let mut needed = vec![false; function.values.len()];
    while let Some(value) = pending.pop() {
        if value.is_constant() || std::mem::replace(&mut needed[value.index()], true) {
            continue;
        }
        match (value.as_access(), value.op()) {
            (Some(access), _) => pending.extend(access.keys().chain(access.stored())),
            (_, op::MLOAD) => pending.extend(value.inputs()),
            (_, op::CALLDATACOPY | op::CODECOPY | op::RETURNDATACOPY) => {}
            (_, call) if op::is_call(call) => {
                pending.extend(value.operands().enumerate().filter(|(at, _)| *at != 3).map(|it| it.1))
            }
            _ => pending.extend(value.operands()),
        }
    }
    needed
}
