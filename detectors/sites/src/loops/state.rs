//! What the contract's other functions can make of the state that a loop depends on.

use evmgate_plugin_api::{Access, Assumptions, Block, Contract, Known, Run, StorageState, U256, Value, abi, op};

use super::shape::is_limited;

/// The writes to the same bytes after the contract has been set up.
fn later_writes<'a>(contract: &Contract<'a>, read: Access<'a>) -> impl Iterator<Item = Access<'a>> {
    read.variable().writes.iter().map(|place| contract.access(place)).filter(move |write| {
        let function = write.value().function();
        write.overlaps(read) && function.kind != abi::FUNCTION_CONSTRUCTOR && !function.is(abi::FUNCTION_INITIALIZER)
    })
}

struct IsZero<'a>(Value<'a>);

impl Assumptions for IsZero<'_> {
    fn assume(&self, value: Value) -> Option<Known> {
        (value.class() == self.0.class()).then_some(Known::ZERO)
    }
}

/// Whether the state can be zero: it is an entry that may never have been written, a count, or something that a
/// function lets its caller set to zero.
pub fn may_be_zero<'a>(contract: &Contract<'a>, read: Access<'a>) -> bool {
    let can_store_zero = |write: Access| match write.stored().map(Value::uncast) {
        Some(stored) if stored.op() == op::CALLDATALOAD => {
            Run::new(stored.function(), &StorageState::default(), &IsZero(stored)).succeeding()
                [write.value().block().index()]
        }
        Some(stored) if matches!(stored.op(), op::ADD | op::SUB) => stored.reads().any(|old| old.overlaps(read)),
        stored => stored.is_some_and(Value::is_zero),
    };
    let is_entry = read.variable().path.as_slice().last() == Some(&abi::STEP_KEY);
    is_entry && read.variable().open_bytes != 0 || later_writes(contract, read).any(can_store_zero)
}

/// Whether anyone can add to the count, with no cap on it.
pub fn grows_freely<'a>(contract: &Contract<'a>, count: Access<'a>) -> bool {
    later_writes(contract, count).filter(|write| write.value().block().reach() == abi::REACH_ANYONE).any(|write| {
        let sum = write.stored().map(Value::uncast).filter(|sum| sum.op() == op::ADD);
        let old = sum.and_then(|sum| sum.reads().find(|old| old.overlaps(count)));
        old.is_some_and(|old| !is_limited(old.value(), write.value().block().dominators(), U256::from(u32::MAX)))
    })
}

/// Whether a caller can point a link anywhere. It cannot if the code that sets it walks the chain first, wants the
/// target to be lower or higher, or sets it only once and to something that exists.
pub fn can_close_ring<'a>(contract: &Contract<'a>, link: Access<'a>) -> bool {
    later_writes(contract, link).any(|write| {
        let (function, block) = (write.value().function(), write.value().block());
        let Some(target) = write.stored().map(Value::uncast).filter(|it| it.op() == op::CALLDATALOAD) else {
            return false;
        };
        let walks = function.reads().any(|read| read.overlaps(link) && read.value().block().loop_header().is_some())
            || function.all_values().any(|value| value.op() == op::INTERNAL_CALL);
        let guards =
            || block.dominators().filter(|guard| !guard.is(abi::BLOCK_BOILERPLATE)).filter_map(Block::condition);
        let is_ordered = guards()
            .flat_map(Value::tests)
            .any(|test| matches!(test.op(), op::LT | op::GT) && test.operands().any(|it| it.equals(target)));
        let is_looked_up =
            |key: Value| guards().flat_map(Value::reads).any(|read| read.keys().any(|own| own.equals(key)));
        let is_new_entry = write.keys().any(|key| key.comes_from(abi::FROM_STORAGE));
        let is_tree = is_looked_up(target) && (is_new_entry || write.keys().any(is_looked_up));
        block.reach() == abi::REACH_ANYONE && !walks && !is_ordered && !is_tree
    })
}
