//! Values and their data flow.

use rustc_hash::FxHashSet;

use super::work::spend;
use super::{Access, Block, Call};
use crate::abi::{self, CONSTANT, ValueRecord};
use crate::{Function, Id, NONE, U256, op};

/// A constant, or the result of an operation.
#[derive(Clone, Copy)]
pub struct Value<'a> {
    function: &'a Function<'a>,
    id: Id,
}

impl PartialEq for Value<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id && self.function.id == other.function.id
    }
}

/// What a constant answers when asked about its operation.
const CONSTANT_RECORD: ValueRecord = ValueRecord {
    op: op::PUSH32,
    flags: 0,
    sources: 0,
    same_as: NONE,
    block: 0,
    pc: 0,
    operands: abi::Span { start: 0, len: 0 },
    detail: NONE,
};

impl<'a> Value<'a> {
    #[inline]
    pub(super) fn new(function: &'a Function<'a>, id: Id) -> Self {
        Self { function, id }
    }

    #[inline]
    fn record(self) -> &'a ValueRecord {
        if self.is_constant() { &CONSTANT_RECORD } else { self.function.values.at(self.id) }
    }

    #[inline]
    pub fn id(self) -> Id {
        self.id
    }

    /// Its place in a list with one item per operation. A constant lies past the end of any such list.
    #[inline]
    pub fn index(self) -> usize {
        self.id as usize
    }

    /// Whether it is marked in a list with one item per operation.
    #[inline]
    pub fn is_in(self, marks: &[bool]) -> bool {
        marks.get(self.index()) == Some(&true)
    }

    #[inline]
    pub fn function(self) -> &'a Function<'a> {
        self.function
    }

    #[inline]
    pub fn is_constant(self) -> bool {
        self.id & CONSTANT != 0
    }

    #[inline]
    pub fn constant(self) -> Option<U256> {
        self.is_constant().then(|| U256::from_limbs(self.function.constants.at(self.id & !CONSTANT).limbs))
    }

    /// The constant, if it fits in 64 bits.
    #[inline]
    pub fn small(self) -> Option<u64> {
        self.constant()?.try_into().ok()
    }

    #[inline]
    pub fn is_zero(self) -> bool {
        self.small() == Some(0)
    }

    #[inline]
    pub fn op(self) -> u16 {
        self.record().op
    }

    #[inline]
    pub fn pc(self) -> u32 {
        self.record().pc
    }

    #[inline]
    pub fn detail(self) -> u32 {
        self.record().detail
    }

    #[inline]
    pub fn block(self) -> Block<'a> {
        self.function.block(self.record().block)
    }

    /// Whether any of these `VALUE_*` bits is set.
    #[inline]
    pub fn is(self, flags: u16) -> bool {
        self.record().flags & flags != 0
    }

    /// Its `FROM_*` bits.
    #[inline]
    pub fn sources(self) -> u32 {
        self.record().sources
    }

    /// Whether it is computed from any of these `FROM_*` sources.
    #[inline]
    pub fn comes_from(self, sources: u32) -> bool {
        self.sources() & sources != 0
    }

    /// An id shared by the values of this function that are computed in the same way.
    #[inline]
    pub fn class(self) -> Id {
        if self.is_constant() { self.id } else { self.record().same_as }
    }

    /// The selector that a call's or a revert's data starts with.
    #[inline]
    pub fn selector(self) -> Option<u32> {
        self.is(abi::VALUE_HAS_SELECTOR).then(|| self.detail())
    }

    #[inline]
    pub fn operands(self) -> impl DoubleEndedIterator<Item = Value<'a>> + ExactSizeIterator + Clone {
        self.function.listed(self.record().operands)
    }

    /// Panics if there is no such operand.
    #[inline]
    pub fn operand(self, index: usize) -> Value<'a> {
        self.function.value(self.function.operands.as_slice()[self.record().operands.range()][index])
    }

    /// The operands whose contents end up in the result, as opposed to those that only say where to look.
    #[inline]
    pub fn inputs(self) -> impl Iterator<Item = Value<'a>> + Clone {
        let addressing = match self.op() {
            op::MLOAD => 1,
            op::PHI | op::BLEND | op::KECCAK256 | op::INTERNAL_CALL | op::BLOCKHASH => 0,
            op::RESULT if self.operand(0).computes_from_input() => 0,
            op if op::is_call(op) && self.computes_from_input() => 4,
            op if op::is_pure(op) => 0,
            _ => usize::MAX,
        };
        self.operands().skip(addressing)
    }

    #[inline]
    fn computes_from_input(self) -> bool {
        self.op() == op::INTERNAL_CALL || self.as_call().is_some_and(Call::is_precompile)
    }

    #[inline]
    pub fn as_call(self) -> Option<Call<'a>> {
        (op::is_call(self.op()) && !self.is(abi::VALUE_INLINED)).then(|| Call::new(self))
    }

    #[inline]
    pub fn as_access(self) -> Option<Access<'a>> {
        matches!(self.op(), op::SLOAD | op::SSTORE | op::TLOAD | op::TSTORE)
            .then(|| self.function.access(self.detail()))
    }

    /// The call whose return data this is.
    #[inline]
    pub fn result_of(self) -> Option<Call<'a>> {
        if self.op() == op::RESULT { self.operand(0).as_call() } else { None }
    }

    /// For an operation on one constant and one other value, those two.
    #[inline]
    pub fn with_constant(self) -> Option<(Value<'a>, U256)> {
        let record = Some(self.record()).filter(|it| op::is_pure(it.op))?;
        let &[left, right] = &self.function.operands.as_slice()[record.operands.range()] else { return None };
        let (left, right) = (self.function.value(left), self.function.value(right));
        left.constant().map(|word| (right, word)).or_else(|| Some((left, right.constant()?)))
    }

    /// The value beneath casts and packing: masks, and shifts by whole bytes.
    #[inline]
    pub fn uncast(self) -> Value<'a> {
        let may_cast = matches!(self.op(), op::AND | op::SHL..=op::SAR | op::SIGNEXTEND | op::MUL | op::DIV);
        if may_cast { self.beneath_casts() } else { self }
    }

    fn beneath_casts(self) -> Value<'a> {
        let mut value = self;
        loop {
            value = match (value.op(), value.with_constant()) {
                (op::AND, Some((inner, mask))) if mask.to_le_bytes::<32>().iter().all(|b| matches!(b, 0 | 255)) => {
                    inner
                }
                (op::SHL | op::SHR | op::SAR, Some((inner, count)))
                    if value.operand(0).is_constant() && count.byte(0) % 8 == 0 =>
                {
                    inner
                }
                (op::SIGNEXTEND, Some((inner, _))) => inner,
                (op::MUL | op::DIV, Some((inner, scale))) if inner == value.operand(0) || value.op() == op::MUL => {
                    if !scale.is_power_of_two() || scale.trailing_zeros() % 8 != 0 {
                        return value;
                    }
                    inner
                }
                _ => return value,
            };
        }
    }

    /// The value beneath any negations, and whether this one is true when that one is.
    pub fn unnegated(self) -> (Value<'a>, bool) {
        let (mut value, mut same) = (self, true);
        loop {
            (value, same) = match value.op() {
                op::ISZERO => (value.operand(0), !same),
                // The optimizer's way to write `0 != x`.
                op::SUB if value.operand(0).is_zero() => (value.operand(1), same),
                _ => return (value, same),
            };
        }
    }

    /// The single tests that a condition is made of, beneath `!`, `&&` and `||`.
    pub fn tests(self) -> Vec<Value<'a>> {
        let combines = |value: Value| match value.op() {
            op::ISZERO => true,
            op::PHI => !value.block().is_loop_header(),
            op::AND | op::OR => value.operands().all(|part| matches!(part.op(), op::LT..=op::OR | op::PHI)),
            _ => false,
        };
        let mut parts = self.slice(combines);
        parts.retain(|&part| !combines(part));
        parts
    }

    /// Whether two values of one function are equal as long as storage does not change between them.
    pub fn equals(self, other: Value) -> bool {
        /// Deeper operands are compared from a list, so that no length of computation overflows the stack.
        const RECURSION: u32 = 6;
        let (mut pair, mut deeper, mut seen) = ((self, other), Vec::new(), FxHashSet::default());
        while pair.0.equals_within(pair.1, RECURSION, &mut deeper) {
            match std::iter::from_fn(|| deeper.pop()).find(|(left, right)| seen.insert((left.id, right.id))) {
                Some(next) => pair = next,
                None => return true,
            }
        }
        false
    }

    /// Adds the pairs that lie past `depth` to `deeper`, and takes them to be equal.
    fn equals_within<'o>(self, other: Value<'o>, depth: u32, deeper: &mut Vec<(Self, Value<'o>)>) -> bool {
        if self.id == other.id {
            return true;
        }
        spend(4);
        let (left, right) = (self.uncast(), other.uncast());
        let is_read = matches!(left.op(), op::SLOAD | op::TLOAD);
        if left.op() != right.op() && left.class() != right.class()
            || is_read && self.cast_shift() != other.cast_shift()
        {
            return false;
        }
        let repeatable =
            is_read || op::is_pure(left.op()) || matches!(left.op(), op::KECCAK256 | op::CALLDATALOAD | op::MLOAD);
        left.class() == right.class()
            || repeatable
                && (left.op(), left.operands().len()) == (right.op(), right.operands().len())
                && left.operands().zip(right.operands()).all(|(a, b)| {
                    deeper.extend((depth == 0).then_some((a, b)));
                    depth == 0 || a.equals_within(b, depth - 1, deeper)
                })
    }

    /// How far right `uncast` was shifted to make this value, which tells the fields of a packed slot apart.
    pub fn cast_shift(self) -> i32 {
        let (mut value, inner, mut shift) = (self, self.uncast(), 0);
        while let Some((next, word)) = value.with_constant().filter(|_| value != inner) {
            shift += match value.op() {
                op::SHR | op::SAR => i32::from(word.byte(0)),
                op::SHL => -i32::from(word.byte(0)),
                op::DIV => word.trailing_zeros() as i32,
                op::MUL => -(word.trailing_zeros() as i32),
                _ => 0,
            };
            value = next;
        }
        shift
    }

    /// This value and all that it is computed from, going only through values that `descend` accepts.
    pub fn slice(self, descend: impl Fn(Value<'a>) -> bool) -> Vec<Value<'a>> {
        let (mut found, mut seen) = (vec![self], FxHashSet::from_iter([self.id]));
        let mut next = 0;
        while let Some(&value) = found.get(next) {
            if descend(value) {
                found.extend(value.inputs().filter(|input| !input.is_constant() && seen.insert(input.id)));
            }
            next += 1;
        }
        spend(4 * found.len());
        found
    }

    /// The storage reads that it is computed from.
    pub fn reads(self) -> impl Iterator<Item = Access<'a>> {
        self.slice(|value| value.comes_from(abi::FROM_STORAGE)).into_iter().filter_map(Value::as_access)
    }
}
