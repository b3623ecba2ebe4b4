//! Dominators, failing paths and guards.

use evmgate_plugin_api::abi::{self, BLOCK_PANICS, BLOCK_REVERTS};
use evmgate_plugin_api::{Block, Function, NONE, op};

use crate::lifted::LiftedFunction;
use crate::words::Words;

/// `Panic(uint256)`.
const PANIC: u32 = 0x4e48_7b71;

pub fn add_control_facts(function: &mut LiftedFunction, words: &Words) {
    add_dominators(function);
    let (failures, flags) = {
        let view = function.view(0, words, &[]);
        let failures = failures(&view);
        let flags = function_flags(&view, &failures);
        (failures, flags)
    };
    function.flags |= flags;
    for (block, failure) in function.blocks.iter_mut().zip(&failures) {
        let failing = function.edges[block.successors.range()].iter().filter(|&&next| failures[next as usize] != 0);
        block.flags |= failure | if block.condition != NONE && failing.count() == 1 { abi::BLOCK_GUARD } else { 0 };
    }
}

fn add_dominators(function: &mut LiftedFunction) {
    let (blocks, has_loops) = (&function.blocks, function.blocks.iter().any(|block| block.loop_header != NONE));
    let mut dominators = vec![NONE; blocks.len()];
    dominators[0] = 0;
    loop {
        let mut changed = false;
        for (id, block) in blocks.iter().enumerate().skip(1) {
            let known =
                function.edges[block.predecessors.range()].iter().filter(|&&from| dominators[from as usize] != NONE);
            let common = known.copied().reduce(|mut a, mut b| {
                while a != b {
                    if a > b { a = dominators[a as usize] } else { b = dominators[b as usize] }
                }
                a
            });
            changed |= std::mem::replace(&mut dominators[id], common.unwrap_or(0)) != dominators[id];
        }
        if !changed || !has_loops {
            break;
        }
    }
    let blocks = &mut function.blocks;
    for (id, &dominator) in dominators.iter().enumerate().skip(1).rev() {
        blocks[id].dominator = dominator;
        // Until the pass below, `start` is the offset within the dominator's span.
        blocks[id].dominated.start = blocks[dominator as usize].dominated.len;
        blocks[dominator as usize].dominated.len += blocks[id].dominated.len;
    }
    for (id, &dominator) in dominators.iter().enumerate().skip(1) {
        blocks[id].dominated.start += blocks[dominator as usize].dominated.start;
    }
}

/// For each block, its `BLOCK_REVERTS` and `BLOCK_PANICS` bits.
fn failures(function: &Function) -> Vec<u16> {
    let mut failures = vec![BLOCK_REVERTS | BLOCK_PANICS; function.blocks.len()];
    let clear = |failures: &mut [u16], start: Block, bits: u16| {
        let mut pending = vec![start];
        while let Some(block) = pending.pop() {
            if failures[block.index()] & bits != 0 {
                failures[block.index()] &= !bits;
                pending.extend(block.predecessors());
            }
        }
    };
    for end in function.all_blocks().filter(|block| block.successors().len() == 0 || block.is(abi::BLOCK_UNRESOLVED)) {
        match end.values().next_back().map(|last| (last.op(), last.selector())) {
            Some((op::INVALID, _) | (op::REVERT, Some(PANIC))) => {}
            Some((op::REVERT, _)) => clear(&mut failures, end, BLOCK_PANICS),
            _ => clear(&mut failures, end, BLOCK_REVERTS | BLOCK_PANICS),
        }
    }
    // A loop with no good way out is a hang, unless it only builds the message of a revert.
    for header in function.all_blocks().filter(|block| block.is_loop_header()) {
        let has_effects = || header.loop_blocks().flat_map(Block::values).any(|value| op::changes_state(value.op()));
        if failures[header.index()] & BLOCK_PANICS != 0 || failures[header.index()] != 0 && has_effects() {
            clear(&mut failures, header, BLOCK_REVERTS | BLOCK_PANICS);
        }
    }
    failures
}

fn function_flags(function: &Function, failures: &[u16]) -> u16 {
    let live = || function.all_blocks().filter(|block| failures[block.index()] == 0);
    let is_effect = |value: evmgate_plugin_api::Value| op::changes_state(value.op()) && !value.is(abi::VALUE_INLINED);
    let incomplete = function.all_blocks().any(|block| block.is(abi::BLOCK_UNRESOLVED));
    let mut flags = if incomplete { abi::FUNCTION_INCOMPLETE } else { 0 };
    if !incomplete && !live().flat_map(Block::values).any(is_effect) {
        flags |= abi::FUNCTION_VIEW;
    }
    let refuses_ether = |from: Block, to: Block| {
        from.condition().map(|condition| condition.unnegated()).is_some_and(|(tested, same)| {
            tested.op() == op::CALLVALUE && from.successors().nth(usize::from(same)) == Some(to)
        })
    };
    let entry = function.block(0);
    let with_ether = entry.later_blocks(|from, to| failures[to.index()] == 0 && !refuses_ether(from, to));
    if live().any(|block| block.successors().len() == 0 && (block == entry || with_ether[block.index()])) {
        flags |= abi::FUNCTION_PAYABLE;
    }
    flags
}
