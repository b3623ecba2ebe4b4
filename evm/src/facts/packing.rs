//! Packed slots: which bytes a write changes and a read uses. Sets of bytes are masks, bit 0 the least significant.

use evmgate_plugin_api::{Function, Id, U256, Value, abi, op};

use crate::words::ZERO;

const ALL: u32 = u32::MAX;
/// A slot has at most 32 fields, each of which adds an `AND` and an `OR`.
const MOST_VISITS: u32 = 160;

fn bytes_where(word: U256, test: impl Fn(u8) -> bool) -> u32 {
    word.to_le_bytes::<32>().iter().rev().fold(0, |mask, &byte| mask << 1 | u32::from(test(byte)))
}

/// For a shift by whole bytes, or the multiplication or division that stands for one: the operand, and how many
/// bytes it moves left.
fn byte_shift(value: Value<'_>) -> Option<(Value<'_>, i32)> {
    let (inner, word) = value.with_constant()?;
    let bits = match value.op() {
        op::SHL | op::SHR if value.operand(0).is_constant() => word.saturating_to::<u16>().into(),
        op::MUL | op::DIV if word.is_power_of_two() && value.operand(1).is_constant() => word.trailing_zeros() as i32,
        _ => return None,
    };
    (bits % 8 == 0 && bits < 256)
        .then(|| (inner, if matches!(value.op(), op::SHL | op::MUL) { bits / 8 } else { -bits / 8 }))
}

fn shift(mask: u32, left: i32) -> u32 {
    if left >= 0 { mask << left } else { mask >> -left }
}

/// Of a value that is about to be stored: the bytes that are zero, and those that are the slot's old contents.
#[derive(Clone, Copy, Default)]
struct Layout {
    zero: u32,
    kept: u32,
}

/// The slot that is written, and the last call before the write. What was read before that call may be outdated.
#[derive(Clone, Copy)]
struct Target<'a> {
    slot: Value<'a>,
    last_call: Id,
}

fn layout(value: Value, target: Target, visits: &mut u32) -> Layout {
    *visits += 1;
    if let Some(word) = value.constant() {
        return Layout { zero: bytes_where(word, |byte| byte == 0), kept: 0 };
    }
    match (value.op(), value.with_constant()) {
        _ if *visits > MOST_VISITS => Layout::default(),
        (op::SLOAD | op::TLOAD, _) if value.id() >= target.last_call && value.operand(0).equals(target.slot) => {
            Layout { zero: 0, kept: ALL }
        }
        (op::AND, Some((inner, mask))) => {
            let inner = layout(inner, target, visits);
            Layout {
                zero: inner.zero | bytes_where(mask, |byte| byte == 0),
                kept: inner.kept & bytes_where(mask, |byte| byte == 255),
            }
        }
        (op::OR, _) => {
            let (a, b) = (layout(value.operand(0), target, visits), layout(value.operand(1), target, visits));
            // A field that goes into a cleared gap fits it, though the code that made sure may be elsewhere.
            let fitted = |field: Layout, rest: Layout| {
                let has_gap = rest.kept != 0 && rest.zero != 0 && rest.kept | rest.zero == ALL;
                if has_gap && field.kept == 0 { field.zero | rest.kept } else { field.zero }
            };
            Layout { zero: a.zero & b.zero, kept: a.kept & fitted(b, a) | b.kept & fitted(a, b) }
        }
        (op::LT..=op::ISZERO, _) => Layout { zero: ALL << 1, kept: 0 },
        (op::CALLER | op::ORIGIN | op::ADDRESS, _) => Layout { zero: ALL << 20, kept: 0 },
        _ => byte_shift(value).map_or_else(Layout::default, |(inner, left)| Layout {
            zero: !shift(!layout(inner, target, visits).zero, left),
            kept: 0,
        }),
    }
}

/// The bytes that a write changes, and the value that supplies them.
pub fn written(write: Value, last_call: Id) -> (u32, Id) {
    let (target, word) = (Target { slot: write.operand(0), last_call }, write.operand(1));
    let whole = layout(word, target, &mut 0);
    let adds_nothing = |part: Value| {
        let part = layout(part, target, &mut 0);
        part.kept | part.zero == ALL
    };
    let stored = match word.op() {
        _ if whole.kept == 0 || whole.kept == ALL => return (ALL, word.id()),
        _ if whole.kept | whole.zero == ALL => ZERO,
        op::OR if adds_nothing(word.operand(0)) => word.operand(1).id(),
        op::OR if adds_nothing(word.operand(1)) => word.operand(0).id(),
        _ => word.id(),
    };
    (!whole.kept, stored)
}

/// For each value, the bytes that anything uses. `changed` gives each write's bytes.
pub fn used_bytes(function: &Function, changed: impl Fn(Value) -> u32) -> Vec<u32> {
    let mut used = vec![0; function.values.len()];
    let demand =
        |used: &mut [u32], value: Value, bytes: u32| used.get_mut(value.index()).map_or((), |mask| *mask |= bytes);
    for phi in function.all_blocks().filter(|block| block.is_loop_header()).flat_map(|block| block.phis()) {
        phi.operands().for_each(|choice| demand(&mut used, choice, ALL));
    }
    let reads_storage = |value: &Value| value.operands().any(|of| of.comes_from(abi::FROM_STORAGE));
    for value in function.all_values().rev().filter(reads_storage) {
        let wanted = used[value.index()];
        match (value.op(), value.with_constant(), byte_shift(value)) {
            (op::AND, Some((inner, mask)), _) => demand(&mut used, inner, wanted & bytes_where(mask, |byte| byte != 0)),
            (op::SIGNEXTEND, Some((inner, top)), _) => {
                demand(&mut used, inner, ALL >> 31u32.saturating_sub(top.saturating_to()))
            }
            (_, _, Some((inner, left))) => demand(&mut used, inner, shift(wanted, -left)),
            (op::OR | op::PHI, ..) => value.operands().for_each(|part| demand(&mut used, part, wanted)),
            (op::SSTORE | op::TSTORE, ..) => {
                demand(&mut used, value.operand(0), ALL);
                demand(&mut used, value.operand(1), changed(value));
            }
            _ => value.operands().for_each(|operand| demand(&mut used, operand, ALL)),
        }
    }
    used
}
