//! Storage accesses and calls.

use super::Value;
use super::work::spend;
use crate::abi::{AccessRecord, VALUE_LOOSE_INPUT};
use crate::{Function, Id, NONE, U256, Variable, op};

/// A read or write of persistent or transient storage.
#[derive(Clone, Copy)]
pub struct Access<'a> {
    function: &'a Function<'a>,
    record: &'a AccessRecord,
}

impl<'a> Access<'a> {
    #[inline]
    pub(super) fn new(function: &'a Function<'a>, id: Id) -> Self {
        Self { function, record: function.accesses.at(id) }
    }

    /// The operation itself.
    #[inline]
    pub fn value(self) -> Value<'a> {
        self.function.value(self.record.value)
    }

    #[inline]
    pub fn slot(self) -> Value<'a> {
        self.value().operand(0)
    }

    #[inline]
    pub fn variable_id(self) -> Id {
        self.record.variable
    }

    #[inline]
    pub fn variable(self) -> &'a Variable<'a> {
        self.function.variables.at(self.record.variable)
    }

    /// The bytes of the slot that are used or changed; bit 0 is the least significant byte.
    #[inline]
    pub fn bytes(self) -> u32 {
        self.record.bytes
    }

    /// `bytes` as a mask over the slot's 256 bits.
    pub fn mask(self) -> U256 {
        U256::from_le_bytes::<32>(std::array::from_fn(|byte| if self.bytes() >> byte & 1 == 1 { 255 } else { 0 }))
    }

    #[inline]
    pub fn keys(self) -> impl DoubleEndedIterator<Item = Value<'a>> + ExactSizeIterator + Clone {
        self.function.listed(self.record.keys)
    }

    #[inline]
    pub fn is_write(self) -> bool {
        self.record.stored != NONE
    }

    /// What a write puts into its bytes.
    #[inline]
    pub fn stored(self) -> Option<Value<'a>> {
        self.is_write().then(|| self.function.value(self.record.stored))
    }

    /// What a write stores, taken apart into the fields that it packs.
    pub fn stored_fields(self) -> Vec<Value<'a>> {
        let packs = |value: Value| value.op() == op::OR || value.uncast() != value;
        self.stored().into_iter().flat_map(|word| word.slice(packs)).filter(|&field| !packs(field)).collect()
    }

    /// Whether the two touch the same bytes of one variable, under whatever keys.
    #[inline]
    pub fn overlaps_field(self, other: Access) -> bool {
        spend(1);
        self.variable_id() == other.variable_id() && self.bytes() & other.bytes() != 0
    }

    /// Whether the two can touch the same bytes. They may be in different functions of one contract.
    pub fn overlaps(self, other: Access) -> bool {
        let distinct = |(a, b): (Value, Value)| a.is_constant() && b.is_constant() && a.id() != b.id();
        self.overlaps_field(other)
            && if self.variable().root == NONE {
                self.function.id == other.function.id && self.slot().equals(other.slot())
            } else {
                !self.keys().zip(other.keys()).any(distinct)
            }
    }

    /// Whether two accesses of one function overlap and have the same keys.
    #[inline]
    pub fn same_place(self, other: Access) -> bool {
        self.overlaps(other) && self.keys().zip(other.keys()).all(|(a, b)| a.equals(b))
    }
}

/// A call to another account, or the creation of one.
#[derive(Clone, Copy)]
pub struct Call<'a>(Value<'a>);

/// The gas that `transfer` and `send` pass on, too little for a storage write.
const STIPEND: u64 = 2300;

impl<'a> Call<'a> {
    #[inline]
    pub(super) fn new(value: Value<'a>) -> Self {
        Self(value)
    }

    /// The operation itself, whose result is the success flag.
    #[inline]
    pub fn value(self) -> Value<'a> {
        self.0
    }

    #[inline]
    pub fn gas(self) -> Value<'a> {
        self.0.operand(0)
    }

    #[inline]
    pub fn target(self) -> Value<'a> {
        self.0.operand(1)
    }

    #[inline]
    pub fn ether(self) -> Value<'a> {
        self.0.operand(2)
    }

    #[inline]
    pub fn sends_ether(self) -> bool {
        !self.ether().is_zero()
    }

    #[inline]
    pub fn input_size(self) -> Value<'a> {
        self.0.operand(3)
    }

    #[inline]
    pub fn selector(self) -> Option<u32> {
        self.0.selector()
    }

    /// The words of the input after any selector. The last may stand for all the rest.
    #[inline]
    pub fn arguments(self) -> impl Iterator<Item = Value<'a>> + Clone {
        self.0.operands().skip(4)
    }

    /// As `arguments`, without a last word that stands for bytes which were not followed. What that may hold is no
    /// reason to clear a finding.
    pub fn known_arguments(self) -> impl Iterator<Item = Value<'a>> + Clone {
        self.0.operands().take(self.0.operands().len() - usize::from(self.0.is(VALUE_LOOSE_INPUT))).skip(4)
    }

    /// The words of the return data that the code reads, on paths that can succeed.
    pub fn results(self) -> impl Iterator<Item = Value<'a>> {
        let later = self.0.function().all_values().skip(self.0.index());
        later.filter(move |it| it.op() == op::RESULT && it.operand(0) == self.0 && !it.block().reverts())
    }

    /// Whether the code does anything with this word of the return data, counted from 0.
    pub fn uses_result(self, word: u32) -> bool {
        self.results().any(|result| (result.detail() == 32 * word || result.detail() == NONE) && result.is_used())
    }

    #[inline]
    pub fn is_static(self) -> bool {
        self.0.op() == op::STATICCALL
    }

    /// Whether the target's code runs on this contract's storage.
    #[inline]
    pub fn is_delegated(self) -> bool {
        matches!(self.0.op(), op::DELEGATECALL | op::CALLCODE)
    }

    #[inline]
    pub fn is_creation(self) -> bool {
        matches!(self.0.op(), op::CREATE | op::CREATE2)
    }

    #[inline]
    pub fn is_precompile(self) -> bool {
        !self.is_creation() && matches!(self.target().small(), Some(1..=0x11 | 0x100))
    }

    /// Whether the callee gets no more gas than the stipend.
    pub fn has_only_stipend(self) -> bool {
        let is_small = |gas: Value| match (gas.op(), gas.with_constant()) {
            (op::MUL, Some((flag, most))) => flag.op() == op::ISZERO && most <= U256::from(STIPEND),
            (operation, _) => operation == op::PHI || gas.small().is_some_and(|gas| gas <= STIPEND),
        };
        let phis = || self.gas().slice(|it| it.op() == op::PHI).into_iter().filter(|it| it.op() == op::PHI);
        is_small(self.gas()) && phis().flat_map(Value::operands).all(is_small)
    }
}
