//! One spelling for arithmetic and for comparisons.

use evmgate_plugin_api::{U256, Value, op};
use smallvec::SmallVec;

use super::DETAIL_ROLE;
use super::draw::{Choices, Drawing};
use super::label::{self, Label};

const DEEPEST_SUM: u32 = 4;
const MOST_TERMS: usize = 4;

/// Terms that are added or subtracted, and a constant.
#[derive(Default)]
struct Sum<'a> {
    terms: SmallVec<[(Value<'a>, bool); 8]>,
    offset: U256,
}

impl<'a> Sum<'a> {
    fn add(&mut self, value: Value<'a>, is_added: bool, depth: u32) {
        match (value.constant(), value.op()) {
            (Some(word), _) => {
                self.offset = self.offset.wrapping_add(if is_added { word } else { word.wrapping_neg() })
            }
            (_, op::ADD | op::SUB) if depth > 0 => {
                self.add(value.operand(0), is_added, depth - 1);
                self.add(value.operand(1), is_added == (value.op() == op::ADD), depth - 1);
            }
            (_, op::NOT) if depth > 0 => {
                self.add(value.operand(0), !is_added, depth - 1);
                self.offset = self.offset.wrapping_add(if is_added { U256::MAX } else { U256::ONE });
            }
            _ => match self.terms.iter().position(|&(term, sign)| sign != is_added && term.class() == value.class()) {
                Some(opposite) => drop(self.terms.remove(opposite)),
                None => self.terms.push((value, is_added)),
            },
        }
    }
}

fn is_cast(mask: U256) -> bool {
    mask.trailing_ones() == mask.bit_len() && mask.bit_len().is_multiple_of(8)
}

/// The bytes of a slot that a mask keeps, once the slot has been shifted right by `shift` bits.
fn field(mask: U256, shift: i32) -> u32 {
    let bytes = (0..32).filter(|&at| mask.byte(at) != 0).fold(0u32, |bytes, at| bytes | 1 << at);
    if shift >= 0 { bytes.unbounded_shl(shift as u32 / 8) } else { bytes.unbounded_shr(shift.unsigned_abs() / 8) }
}

/// For a pair that the ABI decoder compares, the raw value and the mask of its type.
fn validation<'a>(raw: Value<'a>, clean: Value<'a>) -> Option<(Value<'a>, U256)> {
    let (inner, mask) = match clean.op() {
        op::AND => clean.with_constant()?,
        op::ISZERO if clean.operand(0).op() == op::ISZERO => (clean.operand(0).operand(0), U256::ONE),
        _ => return None,
    };
    (inner.class() == raw.class()).then_some((raw, mask))
}

impl<'a> Drawing<'a> {
    pub fn expression(&mut self, value: Value<'a>) -> Choices {
        let (operation, first) = (value.op(), value.operand(0));
        let constant = value.with_constant();
        if let Some((inner, word)) = constant {
            match value.uncast().as_access() {
                Some(read) if operation == op::AND => {
                    return self.access(read, field(word, value.cast_shift()) & read.bytes());
                }
                read if read.is_some() || self.of(inner).is_empty() => return self.of(inner),
                _ => {}
            }
        }
        let scaled = |kind, count: U256| Label::word(kind, U256::ONE << count.saturating_to::<usize>());
        let (label, inner) = match (operation, constant) {
            (op::ISZERO, _) => return self.test(first).0,
            (op::ADD | op::SUB, _) => return self.sum(value),
            (op::EQ, _) => return self.equality(first, value.operand(1)),
            (op::LT | op::SLT, _) => return self.order(operation, first, value.operand(1)),
            (op::GT, _) => return self.order(op::LT, value.operand(1), first),
            (op::SGT, _) => return self.order(op::SLT, value.operand(1), first),
            (op::AND, Some((inner, mask))) if is_cast(mask) => return self.of(inner),
            (op::SIGNEXTEND, Some((inner, _))) => return self.of(inner),
            (op::SHL, Some((inner, count))) if first.is_constant() => (scaled(op::MUL, count), inner),
            (op::SHR, Some((inner, count))) if first.is_constant() => (scaled(op::DIV, count), inner),
            (op::MOD, Some((inner, size))) if inner == first && size.is_power_of_two() => {
                (Label::word(op::AND, size - U256::ONE), inner)
            }
            (op::MUL | op::DIV | op::MOD | op::AND | op::OR, Some((inner, word))) if inner == first => {
                (Label::word(operation, word), inner)
            }
            _ => {
                let commutes = matches!(operation, op::MUL | op::AND | op::OR | op::XOR);
                value.operands().zip(0..).for_each(|(operand, at)| self.link(if commutes { 0 } else { at }, operand));
                return self.node(Label::plain(operation));
            }
        };
        self.link(0, inner);
        self.node(label)
    }

    /// What a condition tests, and whether the condition is true when that is.
    pub fn test(&mut self, condition: Value<'a>) -> (Choices, bool) {
        let (value, is_same) = condition.unnegated();
        let has_constant = |at: usize| value.operand(at).is_constant();
        match value.op() {
            // The optimizer tests a difference to learn whether two values differ.
            op::SUB | op::XOR => (self.equality(value.operand(0), value.operand(1)), !is_same),
            op::ADD if value.with_constant().is_some_and(|(_, word)| word.bit(255)) => (
                self.compare(op::EQ, value.operand(0), value.operand(1).constant().unwrap_or_default().wrapping_neg()),
                !is_same,
            ),
            // `c < x` is drawn as `x < c + 1`, and `x < 1` as `x`.
            op::GT if has_constant(1) => (self.computed(value), is_same == value.operand(1).is_zero()),
            op::LT if has_constant(0) => (self.computed(value), is_same == value.operand(0).is_zero()),
            op::LT if value.operand(1).small() == Some(1) => (self.computed(value), !is_same),
            _ => (self.computed(value), is_same),
        }
    }

    fn sum(&mut self, value: Value<'a>) -> Choices {
        let mut sum = Sum::default();
        sum.add(value, true, DEEPEST_SUM);
        if let ([(only, true)], true) = (sum.terms.as_slice(), sum.offset.is_zero()) {
            return self.of(*only);
        }
        sum.terms.iter().take(MOST_TERMS).for_each(|&(term, is_added)| self.link(u8::from(!is_added), term));
        if !sum.offset.is_zero() {
            let offset = self.leaf(Label::word(label::CONSTANT, sum.offset));
            // Most offsets of a word or more depend on where something lies in memory, or on a slot.
            let is_layout = sum.offset.min(sum.offset.wrapping_neg()) > U256::from(27);
            self.link_choices(if is_layout { DETAIL_ROLE } else { 0 }, &[offset]);
        }
        self.node(Label::plain(label::SUM))
    }

    fn equality(&mut self, left: Value<'a>, right: Value<'a>) -> Choices {
        if let Some((raw, mask)) = validation(left, right).or_else(|| validation(right, left)) {
            self.link(0, raw);
            return self.node(Label::word(label::VALID, mask));
        }
        match (left.constant(), right.constant()) {
            (Some(word), _) => self.compare(op::EQ, right, word),
            (_, Some(word)) => self.compare(op::EQ, left, word),
            _ => {
                self.link(0, left);
                self.link(0, right);
                self.node(Label::plain(op::EQ))
            }
        }
    }

    fn order(&mut self, operation: u16, low: Value<'a>, high: Value<'a>) -> Choices {
        let (inner, bound) = match (low.constant(), high.constant()) {
            (Some(word), _) if operation == op::LT => (high, word.wrapping_add(U256::ONE)),
            (_, Some(word)) if operation == op::LT => (low, word),
            _ => {
                self.link_all([low, high].into_iter());
                return self.node(Label::plain(operation));
            }
        };
        match u64::try_from(bound) {
            Ok(1) => self.of(inner),
            Ok(4) if inner.op() == op::CALLDATASIZE => Choices::new(),
            _ => self.compare(label::BELOW, inner, bound),
        }
    }

    /// Drawn with its constant and without, so that the same check with another limit is still partly seen.
    fn compare(&mut self, kind: u16, inner: Value<'a>, word: U256) -> Choices {
        let (inner, mut both) = (self.computed(inner), Choices::new());
        for label in [Label::word(kind, word), Label::plain(kind)].into_iter().filter(|_| !inner.is_empty()) {
            self.link_choices(0, &inner);
            both.extend(self.node(label));
        }
        both
    }
}
