//! Tells the program's arithmetic from the compiler's, which old compilers mix in with it.

use evmgate_plugin_api::{Value, abi, op};

use super::arithmetic::{Arithmetic, width};
use super::inputs::is_size;
use super::plan::effects;
use super::uses::Uses;

/// What encodings round, pad and tag lengths with.
const LAYOUT_NUMBERS: [u64; 7] = [1, 2, 4, 31, 32, 36, 63];

pub fn is_written_by_hand<'a>(operation: Arithmetic<'a>, uses: &Uses<'a>) -> bool {
    let value = operation.value;
    let terms =
        value.slice(|it| matches!(it.op(), op::ADD | op::SUB | op::MUL | op::DIV | op::SHL | op::SHR | op::PHI));
    let is_layout = |term: &Value| {
        width(*term, uses, 0) == 1
            || term.op() == op::ADD && term.operand(0).class() == term.operand(1).class()
            || term.op() == op::EXP && term.operand(0).small() == Some(256)
            || term.op() == op::AND && term.uncast() == *term
    };
    let is_padded = terms.iter().filter_map(|it| it.with_constant()).any(|(inner, word)| {
        let number = word.min(word.wrapping_neg()).saturating_to();
        LAYOUT_NUMBERS.contains(&number) && (number >= 31 && number != 32 || is_length(inner, uses))
    });
    let is_used = |it: &Value| match it.op() {
        op::SSTORE | op::TSTORE | op::RETURN | op::LOG0..=op::LOG4 => true,
        op::JUMPI => !it.block().is(abi::BLOCK_BOILERPLATE) && !it.block().is_loop_header(),
        operation => op::is_call(operation),
    };
    // The optimizer writes `a != b` as `a - b`.
    let is_comparison = uses.users(value).all(|user| matches!(user.op(), op::ISZERO | op::JUMPI));
    !is_comparison
        && !value.comes_from(abi::FROM_GAS)
        && !terms.iter().any(is_layout)
        && !is_padded
        && !is_size(value, uses, 3)
        && effects(operation, uses).iter().any(is_used)
}

fn is_length(value: Value, uses: &Uses) -> bool {
    let has_items = |own: &abi::Variable| {
        let items = [own.path.as_slice(), &[abi::STEP_INDEX]].concat();
        value.function().variables.iter().any(|it| it.root == own.root && it.path.as_slice().starts_with(&items))
    };
    value.as_access().map_or_else(|| is_size(value, uses, 3), |read| has_items(read.variable()))
}
