//! How a write changes its variable.

use evmgate_plugin_api::{Access, Block, U256, Value, op};

use super::influence::{AGAINST, EITHER, Sign, WITH};

/// A write that adds to or subtracts from what it read.
#[derive(Clone, Copy)]
pub struct Update<'a> {
    pub sum: Value<'a>,
    pub read: Access<'a>,
    pub amount: Value<'a>,
}

impl<'a> Update<'a> {
    pub fn of(write: Access<'a>) -> Option<Self> {
        let sum = write.stored()?.uncast();
        let sides = match sum.op() {
            op::ADD => 0..2,
            op::SUB => 0..1,
            _ => return None,
        };
        let updates = sides.filter_map(|side| {
            let read = sum.operand(side).uncast().as_access().filter(|read| read.overlaps(write))?;
            Some(Self { sum, read, amount: sum.operand(1 - side) })
        });
        updates.min_by_key(|update| !update.read.same_place(write))
    }

    fn step(write: Access) -> Option<U256> {
        let update = Update::of(write)?;
        update.amount.constant().map(|amount| if update.sum.op() == op::SUB { amount.wrapping_neg() } else { amount })
    }

    /// Whether `earlier` counts one up and `later` counts it down again.
    pub fn undoes(later: Access, earlier: Access) -> bool {
        (Self::step(earlier), Self::step(later)) == (Some(U256::ONE), Some(U256::MAX))
    }

    /// Assembly counts in a slot's lowest field by adding to the whole word. Whether `read` is of a higher field.
    pub fn counts_other_field(write: Access, read: Access) -> bool {
        write.bytes() & !read.bytes() & 1 == 1 && Self::step(write).is_some_and(|step| step.bit_len() <= 8)
    }

    /// Whether it subtracts, and reverts if there is too little.
    pub fn is_underflow_checked(self) -> bool {
        let (block, function) = (self.sum.block(), self.sum.function());
        let before = block.dominators().take_while(|earlier| earlier.id() >= self.read.value().block().id());
        let after = (block.id()..function.blocks.len() as u32).take(4).map(|id| function.block(id));
        let compares = |(tested, _): (Value, bool)| {
            matches!(tested.op(), op::LT | op::GT)
                && tested.operands().any(|side| side.equals(self.sum) || side.equals(self.amount))
        };
        self.sum.op() == op::SUB && before.chain(after).filter_map(Block::required_test).any(compares)
    }
}

/// Whether the old value is higher (`WITH`) or lower (`AGAINST`) than the one that the write stores.
pub fn staleness(write: Access) -> Sign {
    let Some(stored) = write.stored() else { return EITHER };
    match Update::of(write) {
        Some(Update { sum, amount, .. })
            if sum.op() == op::SUB || amount.constant().is_some_and(|word| word.bit(255)) =>
        {
            WITH
        }
        // A signed amount has been negated or extended on its way here.
        Some(Update { amount, .. })
            if amount.op() == op::SIGNEXTEND || amount.op() == op::SUB && amount.operand(0).is_zero() =>
        {
            EITHER
        }
        Some(_) => AGAINST,
        None if stored.is_zero() => WITH,
        None if matches!(stored.uncast().op(), op::TIMESTAMP | op::NUMBER | op::SLOTNUM) => AGAINST,
        None => EITHER,
    }
}
