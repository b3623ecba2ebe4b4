//! Locks that do not simply store a constant.

use evmgate_plugin_api::{Access, Assumptions, Block, Id, Known, U256, Value, op};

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
        let mut releases =
            timeline.effects.writes.iter().copied().filter(|it| it.same_place(write) && timeline.follows(it.value()));
        let idle = releases.find_map(|release| {
            let idle = release.stored()?.constant().filter(|&idle| is_never(idle, held, write.value().block()));
            idle.or(Update::undoes(release, write).then_some(U256::ZERO))
        })?;
        let other = idle ^ U256::ONE << write.mask().trailing_zeros();
        Some((write, Known::NOTHING.overwritten(write.mask(), Known::exactly(other))))
    })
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
    let compared = guards.filter_map(Block::requirement).filter_map(|(condition, holds)| {
        let (tested, same) = condition.unnegated();
        let wants_equal = matches!((tested.op(), same == holds), (op::EQ, true) | (op::SUB | op::XOR, false));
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
