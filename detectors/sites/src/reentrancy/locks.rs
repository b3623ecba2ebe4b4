//! Locks that do not simply store a constant.

use evmgate_plugin_api::{Access, Assumptions, Block, Contract, Id, Known, U256, Value, abi, op};

use super::timeline::Timeline;
use super::update::Update;

/// One deployment of the contract. Some locks store its address, or choose their slot by the chain.
pub struct Deployment;

impl Assumptions for Deployment {
    fn assume(&self, value: Value) -> Option<Known> {
        match value.op() {
            op::ADDRESS => Some(Known::exactly(U256::from(0x5e1f_u64) << 144usize)),
            op::CHAINID => Some(Known::exactly(U256::ONE)),
            _ => None,
        }
    }
}

/// Slots that leave their idle value before the call and go back to it after, each with a value that stands for what
/// it holds meanwhile: the caller, a value checked not to be the idle one, or a depth.
pub fn occupied_slots<'a>(timeline: &Timeline<'a, '_>) -> impl Iterator<Item = (Access<'a>, Known)> {
    timeline.earlier_writes().filter_map(|write| {
        let held = write
            .stored()
            .filter(|held| !held.is_constant() && write.value().block().dominates(timeline.site().block()))?;
        if let Some(truth) = toggled(write) {
            let flag = U256::from(truth) << write.mask().trailing_zeros();
            return Some((write, Known::NOTHING.overwritten(write.mask(), Known::exactly(flag))));
        }
        let mut releases = timeline.effects.writes_at(write).filter(|it| timeline.follows(it.value()));
        let idle = releases.find_map(|release| {
            let idle = release.stored()?.constant().filter(|&idle| is_never(idle, held, write.value().block()));
            idle.or(Update::undoes(release, write).then_some(U256::ZERO))
        })?;
        let other = idle ^ U256::ONE << write.mask().trailing_zeros();
        Some((write, Known::NOTHING.overwritten(write.mask(), Known::exactly(other))))
    })
}

/// For `flag = !flag` behind a test of that flag, what it becomes.
fn toggled(write: Access) -> Option<bool> {
    let is_flag = |value: Value| value.uncast().as_access().is_some_and(|read| read.same_place(write));
    let (old, same) = write.stored()?.uncast().unnegated();
    let mut tests = write.value().block().dominators().filter_map(Block::required_test);
    tests.find(|&(test, _)| !same && is_flag(old) && is_flag(test)).map(|(_, holds)| !holds)
}

fn is_never(idle: U256, held: Value, block: Block) -> bool {
    let is_test = |tested: Value| {
        tested.equals(held) || tested.with_constant().is_some_and(|(other, word)| other.equals(held) && word == idle)
    };
    matches!(held.uncast().op(), op::CALLER | op::KECCAK256)
        || block.dominators().filter_map(Block::requirement).flat_map(|it| it.0.tests()).any(is_test)
}

/// A counter that is compared after the call works as a lock on every function that changes it.
pub fn detected(timeline: &Timeline) -> Vec<Id> {
    let guards = timeline.effects.forks.iter().copied();
    let compared = guards.filter_map(Block::required_test).filter_map(|(tested, holds)| {
        let wants_equal = matches!((tested.op(), holds), (op::EQ, true) | (op::SUB | op::XOR, false));
        let sides = [0, 1].into_iter().filter(|_| wants_equal && timeline.follows(tested));
        sides.map(|side| (tested.operand(side), tested.operand(1 - side))).find_map(|(fresh, earlier)| {
            let read = fresh
                .uncast()
                .as_access()
                .filter(|read| timeline.follows(read.value()) && read.variable().is_scalar())?;
            earlier.reads().any(|old| old.overlaps(read) && timeline.is_before(old.value())).then_some(read)
        })
    });
    compared.flat_map(|read| read.variable().writes.iter().map(|place| place.function)).collect()
}

/// For each variable, whether some branch tests it. No other can be a lock.
pub fn tested_variables(contract: &Contract) -> Vec<bool> {
    let mut tested = vec![false; contract.variables.len()];
    for function in contract.entry_points() {
        let mut pending: Vec<Value> = function.all_blocks().filter_map(Block::condition).collect();
        let mut seen = vec![false; function.values.len()];
        while let Some(value) = pending.pop() {
            if value.comes_from(abi::FROM_STORAGE) && !std::mem::replace(&mut seen[value.index()], true) {
                value.as_access().inspect(|read| tested[read.variable_id() as usize] = true);
                pending.extend(value.inputs());
            }
        }
    }
    tested
}

/// Whether the slot is chosen by the function's selector, so that each function has a lock of its own.
pub fn is_per_function(lock: Access) -> bool {
    let is_selector = |part: &Value| part.op() == op::CALLDATALOAD && part.operand(0).is_zero();
    let is_computed = |part: Value| op::is_pure(part.op()) || part.op() == op::KECCAK256;
    lock.slot().comes_from(abi::FROM_CALLDATA) && lock.slot().slice(is_computed).iter().any(is_selector)
}

/// The running function, if it has tested and taken a lock of its own.
pub fn self_locked(timeline: &Timeline) -> Option<Id> {
    let is_tested = |lock| timeline.effects.guards_of(lock).any(|(_, read)| timeline.is_before(read.value()));
    let lock = timeline.earlier_writes().rfind(|&write| is_per_function(write))?;
    let is_taken = lock.stored()?.is_constant() && !lock.stored()?.is_zero();
    (is_taken && is_tested(lock)).then(|| timeline.site().function().id)
}

/// Once the block's number has been stored, the functions that want it to differ from the stored one.
pub fn paced<'a>(timeline: &Timeline<'a, '_>, contract: &Contract<'a>) -> Vec<Id> {
    let is_now = |value: Value| matches!(value.uncast().op(), op::NUMBER | op::SLOTNUM);
    let stamps = timeline.earlier_writes().filter(|write| {
        write.variable().is_scalar()
            && write.stored().is_some_and(is_now)
            && write.value().block().dominates(timeline.site().block())
            && write.variable().writes.iter().all(|place| contract.access(place).stored().is_some_and(is_now))
    });
    let reads = stamps.flat_map(|stamp| stamp.variable().reads.iter()).map(|place| contract.access(place).value());
    let is_refused = |read: &Value<'a>| {
        let function = read.function();
        function.all_blocks().any(|guard| {
            let Some((test, holds)) = guard.required_test() else { return false };
            matches!(test.op(), op::LT | op::GT | op::EQ | op::SUB | op::XOR)
                && (test.op() == op::EQ) != holds
                && test.operands().any(is_now)
                && test.operands().any(|side| side.uncast() == *read)
                && function.writes().all(|write| guard.dominates(write.value().block()))
        })
    };
    reads.filter(is_refused).map(|read| read.function().id).collect()
}
