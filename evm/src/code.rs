//! Decoding bytes into instructions and basic blocks.

use std::cell::RefCell;
use std::ops::Range;

use evmgate_plugin_api::{Id, NONE, U256, op};

use rustc_hash::FxHashMap;

use crate::control::Summary;
use crate::words::{Words, ZERO};

/// Code with the holes that linking and deployment fill.
#[derive(Clone, Copy, Default)]
pub struct Bytecode<'a> {
    pub bytes: &'a [u8],
    /// Byte offset and identity of each use of an immutable.
    pub immutables: &'a [(u32, u32)],
    /// Byte offset of each library address, and the library's index.
    pub links: &'a [(u32, u32)],
}

/// Every push decodes to this, to `op::IMMUTABLE` or to `op::LIBRARY`.
pub const PUSH: u16 = op::PUSH32;

#[derive(Clone, Copy)]
pub struct Instruction {
    pub op: u16,
    pub pc: u32,
    /// The constant that is pushed, which immutable or library, the opcode that is not known, or for `DUPN` and
    /// `EXCHANGE` what [`Instruction::depths`] gives.
    pub argument: Id,
    /// If the result may be a jump target, that block.
    pub label: u32,
}

impl Instruction {
    /// How far below the top of the stack the two items of an `EXCHANGE` lie, the nearer first. A `DUPN` copies the
    /// second.
    pub fn depths(self) -> [usize; 2] {
        [self.argument as usize >> 8, self.argument as usize & 0xff]
    }
}

pub struct Code<'a> {
    pub bytes: &'a [u8],
    pub instructions: Vec<Instruction>,
    /// Each basic block's instructions.
    pub blocks: Vec<Range<u32>>,
    pub is_creation: bool,
    /// Whether it is known to keep memory as solc does, even where the optimizer has dropped `mstore(0x40, 0x80)`.
    pub is_solc: bool,
    /// Vyper before 0.3 keeps return addresses in memory.
    pub spills_labels: bool,
    /// What is known so far of the functions that start at these blocks.
    pub summaries: RefCell<FxHashMap<u32, Option<Summary>>>,
    /// For each byte, the block that a jump to it enters.
    destinations: Vec<u32>,
}

/// The key for the compiler's version in solc's metadata, and the selector of `Panic(uint256)`.
const MARKS_OF_SOLC: [&[u8]; 2] = [b"\x64solc\x43", b"\x4e\x48\x7b\x71"];

/// The depths that the instruction at `pc` reaches, as [`Instruction::depths`] has them. `None` unless it is one of
/// EIP-8024's with a valid second byte, which is never a push or a jump destination.
fn deep_reach(bytes: &[u8], pc: usize) -> Option<[u8; 2]> {
    let operation = Some(u16::from(bytes[pc])).filter(|it| (op::DUPN..=op::EXCHANGE).contains(it))?;
    match (operation, bytes.get(pc + 1).copied().unwrap_or(0)) {
        (_, 91..=127) | (op::EXCHANGE, 82..=90) => None,
        (op::DUPN, byte) => Some([0, byte.wrapping_add(144)]),
        (op::SWAPN, byte) => Some([0, byte.wrapping_add(145)]),
        (_, byte) => {
            let (row, column) = ((byte ^ 143) / 16, (byte ^ 143) % 16);
            Some(if row < column { [row + 1, column + 1] } else { [column + 1, 29 - row] })
        }
    }
}

fn immediate_size(bytes: &[u8], pc: usize) -> usize {
    match u16::from(bytes[pc]) {
        push @ op::PUSH0..=op::PUSH32 => usize::from(push - op::PUSH0),
        _ => usize::from(deep_reach(bytes, pc).is_some()),
    }
}

/// Where each instruction starts; a source map has one item for each.
pub fn instruction_offsets(bytes: &[u8]) -> impl Iterator<Item = u32> {
    let next = |&pc: &usize| (pc < bytes.len()).then(|| pc + 1 + immediate_size(bytes, pc));
    std::iter::successors(Some(0), next).take_while(|&pc| pc < bytes.len()).map(|pc| pc as u32)
}

/// Whether the lifter goes no further.
pub fn halts(operation: u16) -> bool {
    matches!(operation, op::STOP | op::RETURN | op::REVERT | op::INVALID | op::SELFDESTRUCT | op::UNKNOWN)
}

impl<'a> Code<'a> {
    pub fn decode(source: &Bytecode<'a>, is_creation: bool, words: &mut Words) -> Self {
        Self::decode_start(source, source.bytes.len(), is_creation, words)
    }

    /// Takes all from `end` on as data.
    pub fn decode_start(source: &Bytecode<'a>, end: usize, is_creation: bool, words: &mut Words) -> Self {
        let bytes = &source.bytes[..end];
        let holes = |list: &[(u32, u32)]| list.iter().copied().collect::<FxHashMap<_, _>>();
        let (immutables, links) = (holes(source.immutables), holes(source.links));
        let mut code = Self {
            bytes: source.bytes,
            instructions: Vec::with_capacity(bytes.len() * 2 / 3),
            blocks: Vec::new(),
            is_creation,
            is_solc: MARKS_OF_SOLC.iter().any(|mark| memchr::memmem::find(source.bytes, mark).is_some()),
            spills_labels: false,
            summaries: RefCell::default(),
            destinations: vec![NONE; bytes.len()],
        };
        for pc in instruction_offsets(bytes) {
            let byte = bytes[pc as usize];
            let (operation, argument) = match u16::from(byte) {
                op::PUSH0..=op::PUSH32 => {
                    let size = immediate_size(bytes, pc as usize);
                    let present = &bytes[pc as usize + 1..bytes.len().min(pc as usize + 1 + size)];
                    let number = match present.len() {
                        ..=8 => U256::from(present.iter().fold(0, |number, &byte| number << 8 | u64::from(byte))),
                        _ => U256::from_be_slice(present),
                    };
                    let word = words.intern(if size == present.len() {
                        number
                    } else {
                        number << (8 * (size - present.len()))
                    });
                    match size {
                        20 if links.contains_key(&(pc + 1)) => (op::LIBRARY, links[&(pc + 1)]),
                        32 if immutables.contains_key(&(pc + 1)) => (op::IMMUTABLE, immutables[&(pc + 1)]),
                        // No compiler spells zero this long: it is a hole that nobody described.
                        20 | 32 if word == ZERO => (op::IMMUTABLE, NONE - 1 - pc),
                        _ => (PUSH, word),
                    }
                }
                op::PC => (op::PC, words.intern(U256::from(pc))),
                stack @ op::DUP1..=op::SWAP16 => (stack, NONE),
                deep @ op::DUPN..=op::EXCHANGE => deep_reach(bytes, pc as usize)
                    .map_or((op::INVALID, NONE), |depths| {
                        (if deep == op::DUPN { deep } else { op::EXCHANGE }, u16::from_be_bytes(depths).into())
                    }),
                known if op::stack_effect(known).is_some() => (known, NONE),
                // A later fork, or another chain, may give it a meaning.
                _ => (op::UNKNOWN, byte.into()),
            };
            code.instructions.push(Instruction { op: operation, pc, argument, label: NONE });
        }
        code.instructions.push(Instruction { op: op::STOP, pc: bytes.len() as u32, argument: NONE, label: NONE });
        code.split_blocks();
        code.mark_labels(words);
        code
    }

    fn split_blocks(&mut self) {
        let mut start = 0;
        for (index, instruction) in (0..).zip(&self.instructions) {
            if instruction.op == op::JUMPDEST {
                if index > start {
                    self.blocks.push(start..index);
                }
                start = index;
                self.destinations[instruction.pc as usize] = self.blocks.len() as u32;
            } else if halts(instruction.op) || matches!(instruction.op, op::JUMP | op::JUMPI) {
                self.blocks.push(start..index + 1);
                start = index + 1;
            }
        }
    }

    /// Compilers push every label at one width, which tells labels from numbers that happen to equal one.
    fn mark_labels(&mut self, words: &Words) {
        let target = |code: &Self, push: &Instruction| code.destination(words.size(push.argument)?);
        let mut label_widths = [false; 256];
        for pair in self.instructions.windows(2) {
            if pair[0].op == PUSH && matches!(pair[1].op, op::JUMP | op::JUMPI) && target(self, &pair[0]).is_some() {
                label_widths[usize::from(self.bytes[pair[0].pc as usize])] = true;
            }
        }
        for index in 0..self.instructions.len() {
            let instruction = self.instructions[index];
            let label = match (instruction.op, &self.instructions[index.saturating_sub(2)..index]) {
                (PUSH, _) if label_widths[usize::from(self.bytes[instruction.pc as usize])] => {
                    target(self, &instruction)
                }
                (op::ADD, [push, here]) if push.op == PUSH && here.op == op::PC => {
                    self.spills_labels = true;
                    words.size(push.argument).and_then(|distance| self.destination(distance + i64::from(here.pc)))
                }
                _ => None,
            };
            self.instructions[index].label = label.unwrap_or(NONE);
        }
    }

    /// The block that a jump to `pc` enters, if the jump is valid.
    pub fn destination(&self, pc: i64) -> Option<u32> {
        self.destinations.get(usize::try_from(pc).ok()?).copied().filter(|&block| block != NONE)
    }

    /// Never empty.
    pub fn block(&self, block: u32) -> &[Instruction] {
        let range = &self.blocks[block as usize];
        &self.instructions[range.start as usize..range.end as usize]
    }

    pub fn start(&self, block: u32) -> u32 {
        self.block(block)[0].pc
    }

    pub fn last(&self, block: u32) -> Instruction {
        self.instructions[self.blocks[block as usize].end as usize - 1]
    }

    /// The push right before the block's closing jump.
    pub fn pushed_target(&self, block: u32) -> Option<Instruction> {
        match self.block(block) {
            [.., push, jump] if push.op == PUSH && matches!(jump.op, op::JUMP | op::JUMPI) => Some(*push),
            _ => None,
        }
    }
}
