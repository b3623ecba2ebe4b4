//! How the error of a wrapped result spreads to what is computed from it.

use std::cmp::Ordering;

use evmgate_plugin_api::{Id, U256, Value, op};

use super::arithmetic::{Arithmetic, Kind, kept_bits};
use super::plan::passes_on;

/// How a word differs from what exact arithmetic would give.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Error {
    #[default]
    None,
    /// Still exact, but out of the range of the narrow type that it is about to be cut to.
    Uncut(Ordering),
    /// The exact number is far above it, or far below.
    Wrapped(Ordering),
    /// A comparison that would have gone the other way.
    Flipped,
}

#[derive(Clone, Copy, Default)]
pub struct Slot {
    pub word: U256,
    pub error: Error,
    /// The value that a phi or a load has copied, or `NONE`.
    pub source: Id,
}

/// Whether the value, taken as a condition, would have been the opposite. The optimizer writes `a != b` as `a - b`.
pub fn is_flipped(value: Value, slot: Slot, origin: Arithmetic) -> bool {
    let is_match = matches!(value.op(), op::SUB | op::XOR) && value != origin.value && slot.word.is_zero();
    slot.error == Error::Flipped || is_match && matches!(slot.error, Error::Wrapped(_))
}

/// The error of a result, given its operands'.
pub fn inherited(value: Value, word: U256, operands: [Slot; 2], origin: Arithmetic) -> Error {
    let Some(side) = operands.iter().position(|it| it.error != Error::None).filter(|_| passes_on(value)) else {
        return Error::None;
    };
    let (own, other) = (operands[side], operands[1 - side].word);
    let compared = |way: Ordering| match value.op() {
        op::LT | op::SLT => Some(way.is_lt() == (side == 0)),
        op::GT | op::SGT => Some(way.is_gt() == (side == 0)),
        op::EQ => Some(false),
        _ => None,
    };
    match (own.error, value.op()) {
        (_, op::MUL | op::AND) if other.is_zero() => Error::None,
        (Error::Flipped, op::AND | op::OR) => Error::Flipped,
        (Error::Uncut(way), op::AND | op::SIGNEXTEND) if word != own.word => Error::Wrapped(way),
        (Error::Uncut(way), op::SHL) if word >> other != own.word => Error::Wrapped(way),
        (Error::Uncut(_), op::ADD | op::SUB | op::MUL | op::SHL) => own.error,
        (Error::Wrapped(way), _) if let Some(exact) = compared(way) => {
            if exact == word.is_zero() {
                Error::Flipped
            } else {
                Error::None
            }
        }
        (_, op::ISZERO) if is_flipped(value.operand(0), own, origin) => Error::Flipped,
        (Error::Wrapped(_), op::XOR) if word.is_zero() => own.error,
        (Error::Wrapped(_), op::ISZERO | op::XOR) => Error::None,
        (Error::Wrapped(_), op::AND) if takes_low_bits(value, origin) => Error::None,
        (Error::Wrapped(way), op::ADD | op::SUB) => {
            let way = if value.op() == op::SUB && side == 1 { way.reverse() } else { way };
            let step =
                Arithmetic::of(value).map(|it| Arithmetic { bits: origin.bits, is_signed: origin.is_signed, ..it });
            let is_undone = matches!(origin.kind, Kind::Add | Kind::Subtract)
                && step.is_some_and(|step| step.overflow(operands.map(|it| it.word)) == way.reverse());
            if is_undone { Error::None } else { Error::Wrapped(way) }
        }
        (Error::Wrapped(_), _) => own.error,
        _ => Error::None,
    }
}

/// Whether the mask asks for a few bits of the result, as opposed to cleaning or packing a value of its type.
fn takes_low_bits(mask: Value, origin: Arithmetic) -> bool {
    let is_packing = mask.cast_shift() < 0 || mask.uncast().op() == op::OR;
    !is_packing && kept_bits(mask).is_none_or(|bits| bits < origin.bits.min(64))
}
