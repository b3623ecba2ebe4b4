//! Partial knowledge of a word.

use crate::{U256, op};

/// The bits of a word that are known.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Known {
    mask: U256,
    /// Zero outside `mask`.
    bits: U256,
    /// If not empty, at least one of these bits is set.
    some_set: U256,
}

impl Known {
    pub const NOTHING: Self = Self { mask: U256::ZERO, bits: U256::ZERO, some_set: U256::ZERO };
    pub const ZERO: Self = Self::exactly(U256::ZERO);
    pub const NON_ZERO: Self = Self { some_set: U256::MAX, ..Self::NOTHING };

    pub const fn exactly(bits: U256) -> Self {
        Self { mask: U256::MAX, bits, some_set: U256::ZERO }
    }

    pub fn word(&self) -> Option<U256> {
        (self.mask == U256::MAX).then_some(self.bits)
    }

    /// The bits under `mask`, if all of them are known.
    pub fn field(&self, mask: U256) -> Option<U256> {
        (self.mask & mask == mask).then_some(self.bits & mask)
    }

    pub fn truth(&self) -> Option<bool> {
        if !self.bits.is_zero() || !self.some_set.is_zero() { Some(true) } else { self.word().map(|_| false) }
    }

    /// With the bits under `mask` known to hold something other than zero.
    #[must_use]
    pub fn with_non_zero(self, mask: U256) -> Self {
        Self { some_set: mask & !self.mask, ..self }
    }

    /// With the bits under `mask` taken from `new`.
    #[must_use]
    pub fn overwritten(self, mask: U256, new: Self) -> Self {
        let within = |set: U256, mask: U256| if set & mask == set { set } else { U256::ZERO };
        Self {
            mask: self.mask & !mask | new.mask & mask,
            bits: self.bits & !mask | new.bits & mask,
            some_set: within(new.some_set, mask).max(within(self.some_set, !mask)),
        }
    }

    /// What holds of a word that is one or the other.
    #[must_use]
    pub fn either(self, other: Self) -> Self {
        let mask = self.mask & other.mask & !(self.bits ^ other.bits);
        let bits = self.bits & mask;
        let both_true = self.truth() == Some(true) && other.truth() == Some(true) && bits.is_zero();
        let some_set = if both_true { self.bits | self.some_set | other.bits | other.some_set } else { U256::ZERO };
        Self { mask, bits, some_set }
    }

    fn flag(truth: Option<bool>) -> Self {
        truth.map_or(Self { mask: !U256::ONE, ..Self::NOTHING }, |truth| Self::exactly(U256::from(truth)))
    }

    fn zeros(&self) -> U256 {
        self.mask & !self.bits
    }

    fn least(&self) -> U256 {
        if self.some_set.is_zero() { self.bits } else { self.bits.max(U256::ONE) }
    }

    fn less_than(&self, other: &Self) -> Option<bool> {
        if !self.zeros() < other.least() { Some(true) } else { (self.least() >= !other.zeros()).then_some(false) }
    }

    fn differs(&self, other: &Self) -> bool {
        let set_where_zero = |a: &Self, b: &Self| !a.some_set.is_zero() && a.some_set & b.zeros() == a.some_set;
        !((self.bits ^ other.bits) & self.mask & other.mask).is_zero()
            || set_where_zero(self, other)
            || set_where_zero(other, self)
    }

    fn shifted(&self, count: usize, left: bool) -> Self {
        let shift = |word: U256| if left { word << count } else { word >> count };
        let keeps_all = shift(self.some_set).count_ones() == self.some_set.count_ones();
        let some_set = if keeps_all { shift(self.some_set) } else { U256::ZERO };
        Self { mask: !shift(!self.mask), bits: shift(self.bits), some_set }
    }

    /// What is known of the result of a pure operation on one or two operands.
    pub(super) fn apply(operation: u16, a: &Self, b: &Self) -> Self {
        if let (Some(a), Some(b)) = (a.word(), b.word()) {
            return op::evaluate(operation, [a, b, U256::ZERO]).map_or(Self::NOTHING, Self::exactly);
        }
        let count = || a.word().map(|count| count.saturating_to::<usize>().min(256));
        let exponent = |scale: &Self| scale.word().filter(|word| word.is_power_of_two()).map(|w| w.trailing_zeros());
        match operation {
            op::AND => {
                let kept = |a: &Self, b: &Self| if a.some_set & b.bits == a.some_set { a.some_set } else { U256::ZERO };
                let bits = a.bits & b.bits;
                Self { mask: a.zeros() | b.zeros() | bits, bits, some_set: kept(a, b).max(kept(b, a)) }
            }
            op::OR => {
                let bits = a.bits | b.bits;
                Self { mask: a.zeros() & b.zeros() | bits, bits, some_set: a.some_set.max(b.some_set) }
            }
            op::NOT => Self { bits: a.zeros(), some_set: U256::ZERO, ..*a },
            op::SHL | op::SHR => count().map_or(Self::NOTHING, |count| b.shifted(count, operation == op::SHL)),
            op::MUL | op::DIV if a.truth() == Some(false) || b.truth() == Some(false) => Self::ZERO,
            op::DIV => exponent(b).map_or(Self::NOTHING, |count| a.shifted(count, false)),
            op::MUL => (exponent(b).map(|count| a.shifted(count, true)))
                .or_else(|| exponent(a).map(|count| b.shifted(count, true)))
                .unwrap_or(Self::NOTHING),
            op::ISZERO => Self::flag(a.truth().map(|truth| !truth)),
            op::EQ => Self::flag(a.differs(b).then_some(false)),
            op::SUB | op::XOR if a.differs(b) => Self::NON_ZERO,
            op::LT => Self::flag(a.less_than(b)),
            op::GT => Self::flag(b.less_than(a)),
            _ => Self::NOTHING,
        }
    }
}
