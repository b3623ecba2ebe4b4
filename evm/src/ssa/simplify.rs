//! Pure operations: constant folding, identities, and sums kept as base plus offset.

use alloy_primitives::keccak256;
use evmgate_plugin_api::{Id, NONE, U256, abi, op};

use super::builder::Builder;
use crate::words::{ONE, ZERO, is_constant};

impl Builder<'_> {
    /// The result of a pure operation. Operands that it does not take must be `ZERO`.
    pub fn compute(&mut self, operation: u16, [a, b, c]: [Id; 3], arity: usize) -> Id {
        if is_constant(a & b & c) {
            let word = |id| self.words.get(id).unwrap_or_default();
            let result = op::evaluate(operation, [word(a), word(b), word(c)]).unwrap_or_default();
            return self.words.intern(result);
        }
        let commutes = matches!(operation, op::ADD | op::MUL | op::AND | op::OR | op::XOR | op::EQ);
        // From here on, a commutative operation's constant is its second operand.
        let (a, b) = if commutes && is_constant(a) { (b, a) } else { (a, b) };
        if let Some(same) = self.identity(operation, a, b) {
            return same;
        }
        if let (op::ADD | op::SUB, Some(step)) = (operation, self.words.offset(b)) {
            let (base, offset) = self.linear(a);
            if let Ok(offset) = i32::try_from(if operation == op::ADD { offset + step } else { offset - step }) {
                return self.displaced(operation, [a, b], base, offset);
            }
        }
        if matches!(operation, op::EQ | op::SUB | op::XOR) {
            self.note_boolean_check(a, b);
            self.note_boolean_check(b, a);
        }
        let (first, second) = (self.class(a), self.class(b));
        let (first, second) = if commutes { (first.min(second), first.max(second)) } else { (first, second) };
        let id = self.emit_as((operation, first, second, self.class(c)), operation, &[a, b, c][..arity], NONE);
        let width = self.result_width(operation, a, b);
        self.narrow(id, width)
    }

    pub fn and(&mut self, value: Id, mask: U256) -> Id {
        let mask = self.words.intern(mask);
        self.compute(op::AND, [value, mask, ZERO], 2)
    }

    fn displaced(&mut self, operation: u16, operands: [Id; 2], base: Id, offset: i32) -> Id {
        let id = self.emit_as((op::ADD, base, offset as Id, NONE), operation, &operands, NONE);
        if offset == 0 {
            self.equate(id, base);
        } else {
            (self.shapes[id as usize].base, self.shapes[id as usize].offset) = (base, offset);
        }
        id
    }

    fn identity(&mut self, operation: u16, a: Id, b: Id) -> Option<Id> {
        match (operation, a, b) {
            (op::ADD | op::SUB | op::OR | op::XOR, _, ZERO) | (op::MUL | op::DIV, _, ONE) => Some(a),
            (op::SHL | op::SHR | op::SAR, ZERO, _) => Some(b),
            (op::MUL | op::AND | op::LT, _, ZERO) | (op::GT | op::DIV, ZERO, _) => Some(ZERO),
            (op::EQ, _, ZERO) => Some(self.compute(op::ISZERO, [a, ZERO, ZERO], 1)),
            (op::EQ, ..) if self.class(a) == self.class(b) => Some(ONE),
            (op::LT | op::GT | op::SLT | op::SGT | op::XOR, ..) if self.class(a) == self.class(b) => Some(ZERO),
            (op::SUB, ..) => {
                let ((left, high), (right, low)) = (self.linear(a), self.linear(b));
                (left == right).then(|| self.words.intern_signed(high - low))
            }
            (op::ISZERO, ..) if self.op(a) == op::ISZERO => {
                Some(self.operands(a)[0]).filter(|&flag| self.width(flag) == 1)
            }
            (op::AND, ..) => {
                let mask = self.words.get(b)?;
                if let Some(slot) = self.namespace(a, mask) {
                    return Some(self.words.intern(slot));
                }
                let repeats =
                    self.op(a) == op::AND && self.words.get(self.operands(a)[1]).is_some_and(|old| old & mask == old);
                (repeats || mask.trailing_ones() >= usize::from(self.width(a))).then_some(a)
            }
            _ => None,
        }
    }

    /// solc leaves ERC-7201's formula, the hash of a constant without its last byte, to be worked out at run time.
    fn namespace(&self, hash: Id, mask: U256) -> Option<U256> {
        let (op::KECCAK256, &[name]) = (self.op(hash), self.operands(hash)) else { return None };
        let is_formula = mask == U256::MAX << 8usize && self.function.values[hash as usize].detail == ZERO;
        let name = self.words.get(name).filter(|_| is_formula)?;
        Some(U256::from_be_bytes(keccak256(name.to_be_bytes::<32>()).0) & mask)
    }

    fn result_width(&self, operation: u16, a: Id, b: Id) -> u16 {
        match operation {
            op::LT | op::GT | op::SLT | op::SGT | op::EQ | op::ISZERO => 1,
            op::AND | op::MOD => self.width(a).min(self.width(b)),
            op::OR | op::XOR => self.width(a).max(self.width(b)),
            op::DIV => self.width(a),
            op::BYTE => 8,
            op::SHR => self.width(b).saturating_sub(self.words.size(a).map_or(0, |count| count.min(256) as u16)),
            _ => 256,
        }
    }

    /// The ABI decoder compares a `bool` with its own double negation.
    fn note_boolean_check(&mut self, value: Id, negated: Id) {
        let operand = |id: Id| (self.op(id) == op::ISZERO).then(|| self.operands(id)[0]);
        if operand(negated).and_then(operand) == Some(value) {
            self.mark(value, abi::VALUE_BOOLEAN);
        }
    }

    /// The bits that are surely set in a value.
    pub fn known_ones(&self, id: Id, depth: u32) -> U256 {
        match (self.op(id), self.operands(id)) {
            (op::OR, &[a, b]) if depth > 0 => self.known_ones(a, depth - 1) | self.known_ones(b, depth - 1),
            _ => self.words.get(id).unwrap_or_default(),
        }
    }
}
