//! A stack that tracks jump targets and nothing else.

use evmgate_plugin_api::{NONE, op};

use crate::code::{Code, Instruction, PUSH};

/// A stack item that is no label. Any other item is a block's index.
pub const DATA: u32 = NONE;
/// A function that is explored on its own starts on this many items of its caller's.
pub const CALLER_ITEMS: u32 = 32;
/// The topmost of those; the others count up from it.
pub const CALLER: u32 = NONE - CALLER_ITEMS;
/// Creation code keeps its own label in the upper half of a function pointer.
const SHIFTED: u32 = 1 << 30;
const STACK_LIMIT: usize = 1024;
const PUSH3: u8 = 0x62;
const PUSH4: u8 = 0x63;
const PUSH32: u8 = 0x7f;

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Labels {
    pub stack: Vec<u32>,
    /// Return addresses kept in memory: the address's constant, then the label.
    pub spilled: Vec<u32>,
}

impl Labels {
    /// Runs a block up to its closing jump and returns that jump's target, or `DATA`. `None` if the stack under- or
    /// overflows, which halts the EVM.
    pub fn run(&mut self, code: &Code, block: u32) -> Option<u32> {
        let instructions = code.block(block);
        let mut target = DATA;
        for (index, instruction) in instructions.iter().enumerate() {
            let stack = &mut self.stack;
            match instruction.op {
                PUSH => stack.push(instruction.label),
                op::IMMUTABLE | op::LIBRARY => stack.push(DATA),
                dup @ op::DUP1..=op::DUP16 => {
                    stack.push(stack[stack.len().checked_sub(usize::from(dup - op::DUP1) + 1)?])
                }
                swap @ op::SWAP1..=op::SWAP16 => {
                    let other = stack.len().checked_sub(usize::from(swap - op::SWAP1) + 2)?;
                    let top = stack.len() - 1;
                    stack.swap(other, top);
                }
                op::DUPN => stack.push(stack[stack.len().checked_sub(instruction.depths()[1] + 1)?]),
                op::EXCHANGE => {
                    let [near, far] = instruction.depths().map(|depth| stack.len().checked_sub(depth + 1));
                    stack.swap(near?, far?);
                }
                op::UNKNOWN => {}
                operation => {
                    let (inputs, outputs) = op::stack_effect(operation)?;
                    let rest = stack.len().checked_sub(inputs)?;
                    let result = match (operation, &stack[rest..]) {
                        (op::JUMP | op::JUMPI, [.., top]) => {
                            target = if *top < CALLER && top & SHIFTED != 0 { DATA } else { *top };
                            DATA
                        }
                        (op::MSTORE | op::MLOAD, _) if code.spills_labels => self.spill(instructions, index),
                        (_, &[second, top]) if second & top != DATA => {
                            through(operation, top, second, code.is_creation)
                        }
                        _ => DATA,
                    };
                    self.stack.truncate(rest);
                    if outputs == 1 {
                        self.stack.push(if instruction.label == NONE { result } else { instruction.label });
                    }
                }
            }
        }
        (self.stack.len() <= STACK_LIMIT).then_some(target)
    }

    /// Keeps the selector that the block pushes last as a spilled item, which no address names, until a call uses it.
    pub fn note_selector(&mut self, code: &Code, block: u32) {
        let instructions = code.block(block);
        for (index, instruction) in instructions.iter().enumerate() {
            let is_shifted = instructions.get(index + 2).is_some_and(|it| it.op == op::SHL);
            let is_selector = instruction.op == PUSH
                && match code.bytes[instruction.pc as usize..] {
                    [PUSH4, 0xff, 0xff, 0xff, 0xff, ..] => false,
                    [PUSH4, ..] => true,
                    [PUSH3, ..] => is_shifted,
                    [PUSH32, ref rest @ ..] => {
                        rest.get(4..32).is_some_and(|tail| tail.iter().all(|&it| it == 0)) && rest[..4] != [0xff; 4]
                    }
                    _ => false,
                };
            if is_selector || op::is_call(instruction.op) {
                if let Some(place) = self.spilled.chunks(2).position(|pair| pair[0] == NONE) {
                    self.spilled.drain(2 * place..2 * place + 2);
                }
                self.spilled
                    .extend(is_selector.then_some([NONE, instruction.argument | SHIFTED]).into_iter().flatten());
            }
        }
    }

    fn spill(&mut self, instructions: &[Instruction], index: usize) -> u32 {
        let Some(address) = instructions[..index].last().filter(|push| push.op == PUSH).map(|push| push.argument)
        else {
            return DATA;
        };
        let place = self.spilled.chunks(2).position(|pair| pair[0] == address).map(|pair| 2 * pair);
        let label = place.map_or(DATA, |place| self.spilled[place + 1]);
        let stores = instructions[index].op == op::MSTORE;
        // Once a return address has left memory for good, forgetting it lets contexts join again.
        if let Some(place) = place.filter(|_| stores || instructions.get(index + 1).is_some_and(|it| it.op == op::JUMP))
        {
            self.spilled.drain(place..place + 2);
        }
        if let (true, &[.., stored, _]) = (stores, self.stack.as_slice())
            && stored != DATA
        {
            self.spilled.extend([address, stored]);
        }
        label
    }
}

/// The label that survives the masking and packing of a function pointer.
fn through(operation: u16, top: u32, second: u32, is_creation: bool) -> u32 {
    let shifted = |item: u32| item < CALLER && item & SHIFTED != 0;
    match operation {
        _ if (CALLER..DATA).contains(&top) || (CALLER..DATA).contains(&second) => DATA,
        op::AND if top == DATA || second == DATA => top & second,
        op::MUL if is_creation && (top == DATA || second == DATA) => top & second | SHIFTED,
        op::SHL if is_creation => second | SHIFTED,
        op::OR if shifted(top) => top,
        op::OR if shifted(second) => second,
        op::DIV if shifted(top) => top & !SHIFTED,
        op::SHR if shifted(second) => second & !SHIFTED,
        _ => DATA,
    }
}
