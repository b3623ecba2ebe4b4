//! Recursion that starts again with nothing changed.

use evmgate_plugin_api::{Access, Block, Contract, NONE, Run, StorageState, Value, abi, op};

use super::shape::closure;
use super::state::can_close_ring;
use evmgate_plugin_api::payment::is_self;

pub struct Recursion<'a> {
    pub call: Value<'a>,
    /// The branches between the start of the function that recurs and the call.
    pub forks: Vec<Block<'a>>,
    /// Whether one of them tests an argument that changes, or state that is written on the way.
    pub makes_progress: bool,
}

pub fn find<'a>(contract: &Contract<'a>, call: Value<'a>) -> Option<Recursion<'a>> {
    let function = call.function();
    let (start, changed): (u32, Vec<Value>) = match call.as_call() {
        Some(external)
            if is_self(external.target())
                && function.kind == abi::FUNCTION_SELECTED
                && external.selector() == Some(function.selector) =>
        {
            let offset = |value: Value| value.operand(0).small().filter(|_| value.op() == op::CALLDATALOAD);
            let is_passed_on = |index: u64| {
                external.arguments().nth(index as usize).is_some_and(|it| {
                    it.uncast().op() == op::CALLDATALOAD && offset(it.uncast()) == Some(4 + 32 * index)
                })
            };
            let loads = function.all_values().filter(|value| matches!(value.op(), op::CALLDATALOAD | op::CALLER));
            (
                0,
                loads
                    .filter(|&load| load.op() == op::CALLER || offset(load).is_none_or(|at| !is_passed_on(at / 32)))
                    .collect(),
            )
        }
        None if call.op() == op::INTERNAL_CALL && call.detail() != NONE && call.detail() != 0 => {
            let before = function.frame_arguments(call.detail());
            // After a tail call, the frame may be that of another function.
            let pairs = Some(before).filter(|before| before.len() == call.operands().len())?.zip(call.operands());
            let is_ring = |old: Value, new: Value<'a>| {
                new.uncast()
                    .as_access()
                    .is_some_and(|link| link.keys().any(|key| key.equals(old)) && can_close_ring(contract, link))
            };
            let changed = pairs.filter(|&(old, new)| !old.equals(new) && !is_ring(old, new)).map(|(old, _)| old);
            (function.frames.at(call.detail()).call_block + 1, changed.collect())
        }
        _ => return None,
    };
    if !call.block().reverts() && !Run::new(function, &StorageState::default(), &()).reaches(call.block()) {
        return None;
    }
    let mut on_the_way = call.block().earlier_blocks(|from, _| from.id() >= start);
    on_the_way[call.block().index()] = true;
    let blocks = || function.all_blocks().filter(|block| on_the_way[block.index()]);
    let writes: Vec<Access> = blocks()
        .flat_map(Block::values)
        .filter_map(Value::as_access)
        .filter(|it| it.is_write() && it.value().id() < call.id())
        .collect();
    let has_calls = blocks().flat_map(Block::values).any(|value| value.op() == op::CALL && value.id() < call.id());
    // A checked subtraction ends a descent by reverting; a checked addition would take forever to.
    let is_increment_check = |test: &Value| {
        test.operands().any(|side| side.op() == op::ADD || side.constant().is_some_and(|it| it.bit_len() > 128))
    };
    let is_compiler_stop = |condition: Value| {
        !condition.comes_from(abi::FROM_SIZE)
            && !condition.tests().iter().any(|test| test.op() == op::ADD || is_increment_check(test))
    };
    let can_stop = |block: &Block| {
        block.successors().any(|next| !on_the_way[next.index()])
            && (!block.is(abi::BLOCK_BOILERPLATE)
                || !block.is(abi::BLOCK_GUARD)
                || block.condition().is_some_and(is_compiler_stop))
    };
    let forks: Vec<Block> =
        blocks().filter(|&block| block != call.block() && block.condition().is_some()).filter(can_stop).collect();
    let tested = closure(forks.iter().filter_map(|fork| fork.condition()), &writes);
    let changes = |value: &Value| {
        changed.iter().any(|old| old.class() == value.class())
            || matches!(value.op(), op::SSTORE | op::TSTORE | op::GAS | op::MLOAD)
            || has_calls && value.comes_from(abi::FROM_CALL | abi::FROM_BALANCE)
    };
    // A test of a constant argument has been folded away.
    let is_folded = changed.iter().any(|old| old.is_constant());
    // A redirection from one configured value to another repeats only if the two were set equal.
    let compares_settings = |test: &Value| {
        test.op() == op::EQ
            && test
                .operands()
                .all(|it| it.comes_from(abi::FROM_STORAGE | abi::FROM_DEPLOYMENT) && !it.comes_from(abi::FROM_CHOICE))
    };
    let makes_progress = is_folded || tested.iter().any(compares_settings) || tested.iter().any(changes);
    Some(Recursion { call, forks, makes_progress })
}
