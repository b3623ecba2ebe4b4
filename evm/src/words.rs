//! The contract's constants, each stored once.

use evmgate_plugin_api::abi::{CONSTANT, Word};
use evmgate_plugin_api::{Id, U256};
use rustc_hash::FxHashMap;

/// Numbers below this are their own index, which spares most look-ups.
const PRESET: u64 = 512;

pub const ZERO: Id = CONSTANT;
pub const ONE: Id = CONSTANT | 1;

pub struct Words {
    list: Vec<Word>,
    ids: FxHashMap<U256, Id>,
}

impl Default for Words {
    fn default() -> Self {
        Self { list: (0..PRESET).map(|number| Word { limbs: [number, 0, 0, 0] }).collect(), ids: FxHashMap::default() }
    }
}

pub fn is_constant(id: Id) -> bool {
    id & CONSTANT != 0
}

impl Words {
    pub fn intern(&mut self, word: U256) -> Id {
        if let [number @ 0..PRESET, 0, 0, 0] = *word.as_limbs() {
            return CONSTANT | number as Id;
        }
        *self.ids.entry(word).or_insert_with(|| {
            self.list.push(Word { limbs: word.into_limbs() });
            CONSTANT | (self.list.len() - 1) as Id
        })
    }

    pub fn intern_signed(&mut self, number: i64) -> Id {
        let magnitude = U256::from(number.unsigned_abs());
        self.intern(if number < 0 { magnitude.wrapping_neg() } else { magnitude })
    }

    #[inline]
    pub fn get(&self, id: Id) -> Option<U256> {
        is_constant(id).then(|| U256::from_limbs(self.list[(id & !CONSTANT) as usize].limbs))
    }

    /// The constant as a signed number, if it is small enough to be an offset.
    #[inline]
    pub fn offset(&self, id: Id) -> Option<i64> {
        const LIMIT: u64 = 1 << 28;
        if !is_constant(id) {
            return None;
        }
        match self.list[(id & !CONSTANT) as usize].limbs {
            [low @ 0..LIMIT, 0, 0, 0] => Some(low as i64),
            [low, u64::MAX, u64::MAX, u64::MAX] if low > u64::MAX - LIMIT => Some(low as i64),
            _ => None,
        }
    }

    /// The constant, if it is small enough to be a length or a position.
    pub fn size(&self, id: Id) -> Option<i64> {
        self.offset(id).filter(|&size| size >= 0)
    }

    pub fn list(&self) -> &[Word] {
        &self.list
    }
}
