//! The terms that one pass over the bytes yields.

use evmgate_plugin_api::op;
use rustc_hash::FxHashMap;

use crate::code::{Instruction, PUSH1, PUSH4, PUSH20, PUSH32, instructions};
use crate::term::{Term, Terms};

const PUSH3: u8 = PUSH4 - 1;
const DUP2: u8 = 0x81;
/// A mask, and `Panic(uint256)`.
const COMPILERS_OWN: [Term; 2] = [Term::Mentions(u32::MAX), Term::Mentions(0x4e48_7b71)];

/// Opcode 1- to 4-grams, and selectors.
pub fn terms(code: &[u8]) -> Terms {
    // Its few n-grams are in all code, and would else make every small contract look like an attack.
    if is_stub(code) {
        return Terms::from_iter([(Term::Stub, 1)]);
    }
    let mut terms = Terms::with_capacity_and_hasher(code.len().min(1 << 16) / 6, Default::default());
    let mut longest = FxHashMap::<u32, u32>::with_capacity_and_hasher(terms.capacity() / 2, Default::default());
    let (mut recent, mut length) = (0u32, 0);
    let mut rest = instructions(code);
    let mut is_data = false;
    while let Some(instruction) = rest.next() {
        // Nothing runs between the end of a block and the next jump target.
        if is_data && !instruction.is(op::JUMPDEST) {
            continue;
        }
        is_data = matches!(instruction.opcode.into(), op::STOP | op::JUMP | op::RETURN | op::REVERT | op::INVALID);
        if matches!(instruction.opcode, PUSH3 | PUSH4 | PUSH32) {
            terms.extend(
                selector(instruction, rest.clone()).filter(|it| !COMPILERS_OWN.contains(it)).map(|term| (term, 1)),
            );
        }
        if is_shuffling(instruction.opcode) {
            continue;
        }
        recent = recent << 8 | u32::from(instruction.opcode);
        if length < 3 {
            length += 1;
            count(&mut terms, recent, length, 1);
        } else {
            *longest.entry(recent).or_default() += 1;
        }
    }
    // Most 4-grams repeat, so the shorter ones are cheaper to count from them than from the code.
    longest.into_iter().for_each(|(opcodes, times)| count(&mut terms, opcodes, 4, times));
    terms
}

/// Counts the n-grams that end with the latest of `length` opcodes.
fn count(terms: &mut Terms, opcodes: u32, length: u8, times: u32) {
    for n in 1..=length {
        *terms.entry(Term::Opcodes(n, opcodes & u32::MAX >> (32 - 8 * n))).or_default() += times;
    }
}

/// Whether the code can only stop or revert.
pub fn is_stub(code: &[u8]) -> bool {
    let is_idle = |opcode: u8| {
        use op::{CALLDATASIZE, CALLVALUE, INVALID, ISZERO, JUMPI, MSTORE, REVERT, STOP};
        is_shuffling(opcode)
            || matches!(opcode.into(), MSTORE | CALLDATASIZE | CALLVALUE | ISZERO | JUMPI | STOP | REVERT | INVALID)
    };
    instructions(code).all(|instruction| is_idle(instruction.opcode))
}

/// How the stack is arranged says more of the compiler than of the program.
fn is_shuffling(opcode: u8) -> bool {
    matches!(opcode.into(), op::POP | op::JUMP | op::JUMPDEST | op::PUSH0..=op::SWAP16)
        && !matches!(opcode, PUSH4 | PUSH20 | PUSH32)
}

/// The selector that a push spells, in any of the compilers' ways.
fn selector<'a>(push: Instruction, mut rest: impl Iterator<Item = Instruction<'a>>) -> Option<Term> {
    let (digits, padding) = push.operand.split_at(push.operand.len().min(4));
    let number = digits.iter().fold(0u32, |number, &byte| number << 8 | u32::from(byte));
    let (next, then) = (rest.next()?, rest.next()?);
    let compares = |it: Instruction| matches!(it.opcode.into(), op::EQ | op::GT | op::LT | op::XOR | op::SUB);
    match push.opcode {
        PUSH32 => (number != 0 && padding == [0; 28]).then_some(Term::Mentions(number)),
        _ if next.opcode == PUSH1 && then.is(op::SHL) => {
            Some(Term::Mentions(number.checked_shl(next.operand[0].checked_sub(224)?.into())?))
        }
        PUSH4 if compares(next) || next.opcode == DUP2 && compares(then) => Some(Term::Offers(number)),
        PUSH4 => Some(Term::Mentions(number)),
        _ => None,
    }
}
