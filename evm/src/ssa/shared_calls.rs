//! The legacy optimizer can give `if (x) token.transferFrom(..); else token.transfer(..);` one `CALL` for both branches.
//! Its input is then a mix of two, so the function is lifted again with the branches kept apart.

use evmgate_plugin_api::{Id, abi, op};

use crate::lifted::LiftedFunction;
use crate::words::Words;

fn has_mixed_selectors(function: &LiftedFunction, words: &Words) -> bool {
    let is_selector = |&id: &Id| {
        words.get(id).is_some_and(|it| !it.is_zero() && it.trailing_zeros() >= 224 || (17..=32).contains(&it.bit_len()))
    };
    function.values.iter().filter(|value| value.op == op::PHI).any(|phi| {
        let choices = &function.operands[phi.operands.start as usize..][..phi.operands.len as usize];
        choices.iter().filter(|id| is_selector(id)).count() > 1
    })
}

/// How many call instructions have lost their selector and input.
fn lost_calls(function: &LiftedFunction) -> usize {
    let flags = abi::VALUE_LOOSE_INPUT | abi::VALUE_HAS_SELECTOR;
    let lost = function.values.iter().filter(|it| op::is_call(it.op) && it.flags & flags == abi::VALUE_LOOSE_INPUT);
    lost.map(|call| call.pc).collect::<rustc_hash::FxHashSet<_>>().len()
}

pub fn may_share_call(function: &LiftedFunction, words: &Words) -> bool {
    lost_calls(function) > 0 && has_mixed_selectors(function, words)
}

pub fn is_clearer(again: &LiftedFunction, first: &LiftedFunction) -> bool {
    let is_whole = |function: &LiftedFunction| function.blocks.iter().all(|it| it.flags & abi::BLOCK_UNRESOLVED == 0);
    lost_calls(again) < lost_calls(first) && is_whole(again) >= is_whole(first)
}
