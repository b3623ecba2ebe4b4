//! One arithmetic operation, with the integer type that the code around it implies.

use std::cmp::Ordering;

use evmgate_plugin_api::{U256, Value, abi, op};

use super::uses::Uses;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Add,
    Subtract,
    Multiply,
    Power,
}

#[derive(Clone, Copy)]
pub struct Arithmetic<'a> {
    pub value: Value<'a>,
    pub kind: Kind,
    pub bits: usize,
    pub is_signed: bool,
}

pub fn low_mask(bits: usize) -> U256 {
    U256::MAX >> (256 - bits)
}

impl<'a> Arithmetic<'a> {
    /// As a `uint256` operation. The optimizer writes `x - 1` as a sum, and `x * 2` as a shift.
    pub fn of(value: Value<'a>) -> Option<Self> {
        let kind = match value.op() {
            op::ADD if value.operand(1).constant().is_some_and(|word| word.bit(255)) => Kind::Subtract,
            op::ADD => Kind::Add,
            op::SUB => Kind::Subtract,
            op::MUL if value.uncast() == value => Kind::Multiply,
            op::SHL if value.operand(0).small().is_some_and(|count| count < 32 && count % 8 != 0) => Kind::Multiply,
            op::EXP if value.operand(0).small() != Some(256) => Kind::Power,
            _ => return None,
        };
        Some(Self { value, kind, bits: 256, is_signed: false })
    }

    /// With the width that its result is cut to, and the sign with which it or its operands are used.
    pub fn typed(self, uses: &Uses<'a>, is_signed_elsewhere: &dyn Fn(Value<'a>) -> bool) -> Self {
        let operands = || self.value.operands().filter(|it| !it.is_constant());
        // Cutting down the result of wider operands is a cast, not the operation's own type.
        let is_own = |&bits: &usize| {
            let widths = || operands().map(|it| width(it, uses, 4));
            widths().all(|own| own <= bits) || widths().any(|own| own == bits)
        };
        let bits = cut_to(self.value, uses, 3).filter(is_own).unwrap_or(256);
        // SafeMath divides a product by a factor. Were they signed, it would use `SDIV`.
        let undoes = |user: Value| user.op() == op::DIV && operands().any(|it| it.equals(user.operand(1)));
        let is_unsigned = self.kind == Kind::Multiply && uses.users(self.value).any(undoes);
        let is_signed = !is_unsigned
            && (is_used_signed(self.value, uses, 2)
                || operands().any(|it| is_made_signed(it, uses, 3) || is_signed_elsewhere(it)));
        Self { bits, is_signed, ..self }
    }

    /// Negating is meant to wrap, unless the result is then compared as a signed number, as a size is with its limit.
    pub fn is_plain_negation(self, uses: &Uses<'a>) -> bool {
        let is_compared = || {
            uses.flow([self.value], |it| it == self.value || it.op() == op::PHI)
                .into_iter()
                .any(|it| matches!(it.op(), op::SLT | op::SGT))
        };
        self.value.op() == op::SUB && self.value.operand(0).is_zero() && !is_compared()
    }

    /// The operands in the order of the source's operation.
    pub fn operands(self) -> [Value<'a>; 2] {
        let (first, second) = (self.value.operand(0), self.value.operand(1));
        if self.value.op() == op::SHL { [second, first] } else { [first, second] }
    }

    /// The numbers that the source's operation works on, given the words of `operands`.
    pub fn numbers(self, [first, second]: [U256; 2]) -> [U256; 2] {
        let second = match (self.value.op(), self.kind) {
            (op::SHL, _) => U256::ONE << second,
            (op::ADD, Kind::Subtract) => second.wrapping_neg(),
            _ => second,
        };
        [first, second].map(|word| self.extended(word))
    }

    fn extended(self, word: U256) -> U256 {
        let spare = 256 - self.bits;
        if self.is_signed { (word << spare).arithmetic_shr(spare) } else { word & low_mask(self.bits) }
    }

    pub fn largest(self) -> U256 {
        low_mask(self.bits - usize::from(self.is_signed))
    }

    /// Whether the true result lies above the type's range, in it, or below it.
    pub fn overflow(self, words: [U256; 2]) -> Ordering {
        let split =
            |word: U256| if self.is_signed && word.bit(255) { (true, word.wrapping_neg()) } else { (false, word) };
        let [(a_minus, a), (b_minus, b)] = self.numbers(words).map(split);
        let (is_negative, size) = match self.kind {
            Kind::Multiply => (a_minus != b_minus, a.checked_mul(b)),
            Kind::Power => (a_minus && b.bit(0), a.checked_pow(b)),
            _ if a_minus == (b_minus != (self.kind == Kind::Subtract)) => (a_minus, a.checked_add(b)),
            _ => (a_minus != (a < b), Some(a.abs_diff(b))),
        };
        let limit = match (is_negative, self.is_signed) {
            (false, _) => self.largest(),
            (true, true) => self.largest() + U256::ONE,
            (true, false) => U256::ZERO,
        };
        match size {
            Some(size) if size <= limit => Ordering::Equal,
            _ if is_negative => Ordering::Less,
            _ => Ordering::Greater,
        }
    }

    /// A word for one operand with which the operation wraps round to this result, or just past it.
    pub fn word_for(self, side: usize, words: [U256; 2], result: U256) -> Option<U256> {
        let other = self.numbers(words)[1 - side];
        let word = match (self.kind, side) {
            (Kind::Add, _) => result.wrapping_sub(other),
            (Kind::Subtract, 0) => result.wrapping_add(other),
            (Kind::Subtract, _) => other.wrapping_sub(result),
            (Kind::Multiply, _) => self.wrapping_word(side, words)?.checked_add(result.div_ceil(other))?,
            (Kind::Power, _) => return None,
        };
        Some(self.extended(word))
    }

    /// A word for one operand with which the operation only just wraps, given the words of both.
    pub fn wrapping_word(self, side: usize, words: [U256; 2]) -> Option<U256> {
        let (other, past) = (self.numbers(words)[1 - side], self.largest().wrapping_add(U256::ONE));
        let lowest = if self.is_signed { past.wrapping_neg() } else { U256::ZERO };
        let candidates = match (self.kind, side) {
            (Kind::Add, _) => [past.wrapping_sub(other), lowest],
            (Kind::Subtract, 0) => [lowest.wrapping_add(other).wrapping_sub(U256::ONE), self.largest()],
            (Kind::Subtract, _) => [other.wrapping_add(U256::ONE), lowest],
            (Kind::Multiply, _) => [self.largest().checked_div(other)?.wrapping_add(U256::ONE), self.largest()],
            (Kind::Power, 0) => [U256::ONE << (self.bits / 2), self.largest()],
            (Kind::Power, _) => [U256::from(self.bits.min(255)), U256::from(256)],
        };
        candidates.into_iter().map(|word| self.extended(word)).find(|&word| {
            let mut words = words;
            words[side] = word;
            self.overflow(words).is_ne()
        })
    }
}

/// The width that an operation keeps of its other operand, if it is a mask or a sign extension.
pub fn kept_bits(value: Value) -> Option<usize> {
    let (_, word) = value.with_constant()?;
    let bits = match value.op() {
        op::AND if word.count_ones() == word.bit_len() => word.bit_len(),
        op::SIGNEXTEND => 8 * (word.saturating_to::<usize>().min(31) + 1),
        _ => return None,
    };
    (bits % 8 == 0 && (8..256).contains(&bits)).then_some(bits)
}

/// The narrowest type that the value is cut to, also when it is packed or after more arithmetic.
fn cut_to(value: Value, uses: &Uses, depth: u32) -> Option<usize> {
    let cut = |user: Value| match user.op() {
        op::AND | op::SIGNEXTEND => kept_bits(user),
        op::SHL | op::MUL if user.uncast() != user => {
            let masks = uses.users(user).filter(|it| it.op() == op::AND).filter_map(Value::with_constant);
            let is_packed = uses.users(user).any(|it| it.op() == op::OR);
            let top = usize::try_from(256 + user.cast_shift() - value.cast_shift()).ok().filter(|_| is_packed);
            masks.map(|(_, mask)| mask.count_ones()).min().or(top).filter(|bits| bits % 8 == 0 && *bits > 0)
        }
        op::ADD | op::SUB | op::MUL | op::PHI if depth > 0 => cut_to(user, uses, depth - 1),
        _ => None,
    };
    uses.users(value).filter_map(cut).min()
}

/// The width of the value's type, as far as the code shows it.
pub fn width(value: Value, uses: &Uses, depth: u32) -> usize {
    match value.op() {
        _ if value.is_constant() => value.constant().map_or(0, |word| word.bit_len()),
        op::LT..=op::ISZERO => 1,
        op::BYTE => 8,
        op::AND | op::SIGNEXTEND => kept_bits(value).unwrap_or(256),
        op::SLOAD | op::TLOAD => value.as_access().map_or(256, |read| 8 * read.bytes().count_ones() as usize),
        op::SHR | op::SAR | op::DIV if value.uncast() != value => {
            let above = 256usize.saturating_sub(value.cast_shift().unsigned_abs() as usize);
            above.min(if depth == 0 { 256 } else { width(value.uncast(), uses, depth - 1) })
        }
        op::PHI if value.block().is_loop_header() => cut_to(value, uses, 3).unwrap_or(256),
        op::PHI | op::ADD | op::SUB | op::MUL | op::DIV if depth > 0 => {
            let widest = value.operands().map(|it| width(it, uses, depth - 1)).max().unwrap_or(256);
            // Arithmetic that is never cut down has been widened.
            if value.op() == op::PHI || cut_to(value, uses, 3).is_some() { widest } else { 256 }
        }
        // The ABI decoder compares a narrow argument with its own cleaned form.
        _ => {
            let is_compared = |cut: &Value| {
                uses.users(*cut).any(|test| {
                    matches!(test.op(), op::EQ | op::SUB | op::XOR) && test.operands().any(|side| side == value)
                })
            };
            let narrow = uses.users(value).filter(is_compared).filter_map(kept_bits).min();
            narrow.unwrap_or(if value.is(abi::VALUE_BOOLEAN) { 1 } else { 256 })
        }
    }
}

pub fn is_signed_operation(value: Value) -> bool {
    matches!(value.op(), op::SLT | op::SGT | op::SDIV | op::SMOD | op::SAR | op::SIGNEXTEND)
        && !value.comes_from(abi::FROM_SIZE)
}

fn is_used_signed(value: Value, uses: &Uses, depth: u32) -> bool {
    let passes_on = |user: Value| depth > 0 && matches!(user.op(), op::PHI | op::ADD | op::SUB);
    uses.users(value).any(|user| is_signed_operation(user) || passes_on(user) && is_used_signed(user, uses, depth - 1))
}

/// Whether the code refuses a negative value, as it does before a cast to an unsigned type.
fn is_never_negative(value: Value, uses: &Uses) -> bool {
    let is_refusal = |test: Value| {
        let is_below_zero = match test.op() {
            op::SLT => test.operand(1).is_zero(),
            op::SGT => test.operand(0).is_zero(),
            _ => false,
        };
        is_below_zero && test.block().required_test() == Some((test, false))
    };
    uses.users(value).any(is_refusal)
}

fn is_made_signed(value: Value, uses: &Uses, depth: u32) -> bool {
    if is_never_negative(value, uses) {
        return false;
    }
    let is_negation = value.op() == op::SUB && value.operand(0).is_zero();
    let passes_on = depth > 0 && matches!(value.op(), op::PHI | op::ADD | op::SUB | op::MUL);
    is_signed_operation(value)
        || is_negation
        || value.function().argument_type(value).is_some_and(|kind| kind.starts_with("int") && !kind.contains('['))
        || uses.alike(value).chain([value]).any(|twin| uses.users(twin).any(is_signed_operation))
        || passes_on && value.operands().any(|it| !it.is_constant() && is_made_signed(it, uses, depth - 1))
}
