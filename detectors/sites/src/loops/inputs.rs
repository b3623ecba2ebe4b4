//! The made-up inputs of a trial. Each depends only on the seed and on where it is read.

use std::hash::BuildHasher;

use evmgate_plugin_api::{U256, Value, op};
use rustc_hash::FxBuildHasher;

use super::plan::Plan;

/// The trials on small inputs. Later ones try the edges: negative, huge, or next to a constant that the code tests for.
pub const TRIALS: u64 = 40;
const SAMPLES: [u64; 16] = [0, 0, 0, 1, 1, 1, 2, 2, 3, 3, 4, 5, 7, 10, 100, 255];

#[derive(Clone, Copy)]
pub struct Inputs<'a, 'p> {
    pub plan: &'p Plan<'a, 'p>,
    pub seed: u64,
}

impl<'a> Inputs<'a, '_> {
    pub fn hash(&self, key: impl std::hash::Hash) -> u64 {
        let hash = FxBuildHasher.hash_one((self.seed, key)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        hash ^ hash >> 29
    }

    pub fn sample(&self, key: impl std::hash::Hash) -> U256 {
        U256::from(SAMPLES[(self.hash(key) >> 20) as usize % SAMPLES.len()])
    }

    pub fn positive(&self, key: impl std::hash::Hash) -> U256 {
        self.sample(key) + U256::from(2)
    }

    /// In every other edge trial, all inputs lie just above one limit.
    fn limit(&self) -> Option<U256> {
        let round = self.seed.checked_sub(TRIALS).filter(|round| round % 2 == 0)?;
        self.plan.limits.get((round / 2) as usize % self.plan.limits.len().max(1)).copied()
    }

    pub fn byte(&self, offset: U256) -> U256 {
        let pick = (self.hash(offset) >> 20) as usize % (self.plan.alphabet.len() * 3 / 2 + 1);
        self.plan.alphabet.get(pick).copied().unwrap_or_else(|| self.sample(offset))
    }

    pub fn argument(&self, offset: U256) -> U256 {
        let small = self.sample((op::CALLDATALOAD, offset));
        match self.limit() {
            Some(limit) => limit.wrapping_add(small),
            None if self.seed >= TRIALS && self.hash(offset) >> 20 & 1 == 0 => !small,
            None => small,
        }
    }

    /// A slot before the function writes it. Each field that the contract reads gets a number of its own.
    pub fn initial(&self, read: Value<'a>, slot: U256) -> U256 {
        let Some(access) = read.as_access() else { return U256::ZERO };
        // An amount that is counted up to a cap may have got there.
        let is_room = |room: &&Value| {
            room.op() == op::SUB
                && room.operand(1).as_access().is_some_and(|it| it.overlaps(access))
                && access.bytes() == u32::MAX
        };
        let room = (self.seed % 4 == 3).then(|| self.plan.shape.drivers.iter().find(is_room)).flatten();
        if let Some(cap) = room.and_then(|room| room.operand(0).constant()).filter(|cap| !cap.is_zero()) {
            return cap;
        }
        self.plan.fields.get(&access.variable_id()).into_iter().flatten().fold(U256::ZERO, |word, &(field, bytes)| {
            let (position, size) = (bytes.trailing_zeros() as usize, bytes.count_ones());
            let mask = field.mask() & U256::MAX << (8 * position);
            let number = if size == 1 || (self.plan.may_be_zero)(field) {
                self.sample((slot, position))
            } else {
                self.positive((slot, position))
            };
            let number = if size == 1 {
                number & U256::from(if number > U256::from(3) { 1 } else { 3 })
            } else {
                number.wrapping_add(self.limit().unwrap_or_default())
            };
            word & !mask | (number << (8 * position)) & mask
        })
    }
}
