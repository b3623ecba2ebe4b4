//! What each instruction does to the abstract state.

use std::rc::Rc;

use alloy_primitives::keccak256;
use evmgate_plugin_api::{Id, NONE, U256, abi, op};
use smallvec::SmallVec;

use super::builder::{Builder, Way};
use super::cells::{Cell, Cells, Content, Extent, Parts};
use super::join::join_cells;
use super::memory::Data;
use super::walk::{LibraryCall, LoopCopy, Returned, State, Walker};
use crate::code::{Instruction, PUSH};
use crate::lifted::Deployed;
use crate::words::{ONE, ZERO};

const DEEPEST_LIBRARY: usize = 8;
/// No storage slot is derived from a longer hash input.
const LONGEST_SLOT_INPUT: i64 = 128;

/// The cells' bytes, if they are all known and spell a name, whose hash may be a slot or a role.
fn text(cells: &[Cell], length: i64, builder: &Builder) -> Option<Vec<u8>> {
    let mut text = Vec::new();
    for cell in cells {
        text.extend(&cell.constant(builder)?.to_be_bytes::<32>()[32 - cell.extent.len() as usize..]);
    }
    (length > 0 && text.len() as i64 == length && text.iter().all(|byte| matches!(byte, b' '..=b'~'))).then_some(text)
}

/// The flag for a hash of these cells, if they are laid out as for the address of a new contract.
fn address_formula(cells: &[Cell], length: i64) -> u16 {
    match (length, cells) {
        // `0xff`, deployer, salt, the code's hash.
        (85, [_, .., salt, code]) if salt.extent.start >= 21 && code.extent.start == 53 => abi::VALUE_CREATE2_ADDRESS,
        // Two bytes of RLP, deployer, nonce.
        (23..=31, [_, .., nonce]) if nonce.extent.start >= 22 => abi::VALUE_CREATE_ADDRESS,
        _ => 0,
    }
}

impl Walker<'_, '_> {
    /// Runs one instruction, other than a jump. Returns whether the block goes on; `None` if the budget runs out.
    #[inline]
    pub fn step(&mut self, instruction: &Instruction, state: &mut State) -> Option<bool> {
        let stack = &mut state.stack;
        match instruction.op {
            PUSH | op::PC => stack.push(instruction.argument),
            dup @ op::DUP1..=op::DUP16 => stack.push(stack[stack.len() - 1 - usize::from(dup - op::DUP1)]),
            swap @ op::SWAP1..=op::SWAP16 => {
                let top = stack.len() - 1;
                stack.swap(top, top - 1 - usize::from(swap - op::SWAP1));
            }
            op::DUPN => stack.push(stack[stack.len() - 1 - instruction.depths()[1]]),
            op::EXCHANGE => {
                let [near, far] = instruction.depths().map(|depth| stack.len() - 1 - depth);
                stack.swap(near, far);
            }
            op::POP => stack.truncate(stack.len() - 1),
            op::JUMPDEST | op::JUMP | op::JUMPI => {}
            _ => return self.operate(instruction, state),
        }
        Some(true)
    }

    fn operate(&mut self, instruction: &Instruction, state: &mut State) -> Option<bool> {
        let operation = instruction.op;
        let (arity, results) = op::stack_effect(operation).unwrap_or((0, 1));
        let mut inputs = [ZERO; 7];
        for input in &mut inputs[..arity] {
            *input = state.stack.pop()?;
        }
        let [a, b, c, ..] = inputs;
        self.builder.pc = instruction.pc;
        let builder = &mut *self.builder;
        let result = match operation {
            pure if op::is_pure(pure) => builder.compute(pure, [a, b, c], arity),
            op::MLOAD => state.memory.load(a, builder),
            op::MSTORE => self.store(a, b, state),
            op::MSTORE8 => {
                state.memory.store_byte(a, b, builder);
                builder.emit(operation, &[a, b], NONE)
            }
            op::KECCAK256 => self.hash(a, b, state),
            op::IMMUTABLE | op::LIBRARY => builder.emit_repeatable(operation, None, instruction.argument),
            op::ADDRESS | op::ORIGIN | op::CALLER | op::COINBASE => {
                let address = builder.emit_repeatable(operation, None, NONE);
                builder.narrow(address, 160)
            }
            op::CALLDATALOAD | op::CALLDATASIZE if self.caller.is_some() => {
                let input = &self.caller.as_ref()?.input;
                let word = Extent::word(NONE, 0);
                let size = builder.words.intern(U256::from(32));
                if operation == op::CALLDATASIZE {
                    input.size
                } else {
                    input.slice(a, size, builder).cells.describe(word, builder)
                }
            }
            op::CALLDATALOAD | op::BLOCKHASH => builder.emit_repeatable(operation, Some(a), NONE),
            op::CALLVALUE
            | op::CALLDATASIZE
            | op::CODESIZE
            | op::GASPRICE
            | op::TIMESTAMP..=op::CHAINID
            | op::BASEFEE
            | op::SLOTNUM => builder.emit_repeatable(operation, None, NONE),
            op::RETURNDATASIZE => match &state.returned {
                Returned::Nothing => ZERO,
                Returned::Unknown => builder.emit(operation, &[], NONE),
                Returned::ByCall(call) => builder.emit_repeatable(operation, Some(*call), NONE),
                Returned::ByLibrary(data) => data.size,
            },
            op::CALLDATACOPY | op::CODECOPY | op::RETURNDATACOPY | op::MCOPY => self.copy(operation, [a, b, c], state),
            op::EXTCODECOPY => {
                let copy = builder.emit(operation, &inputs[..arity], NONE);
                state.memory.write(b, &Data::loose(copy, inputs[3]), builder);
                copy
            }
            op::CALL | op::CALLCODE => self.call(operation, inputs, state)??,
            op::DELEGATECALL | op::STATICCALL => {
                let [gas, target, input, input_size, output, output_size, _] = inputs;
                match self.call(operation, [gas, target, ZERO, input, input_size, output, output_size], state)? {
                    Some(success) => success,
                    None => return Some(false),
                }
            }
            op::CREATE | op::CREATE2 => {
                state.returned = Returned::Unknown;
                let data = state.memory.read(b, c, builder);
                let code = data.cells.describe(Extent::new(NONE, 0, Some(1)), builder);
                let gas = builder.words.intern(U256::MAX);
                self.emit_with_data(operation, &[gas, code, a, c], &data, false)
            }
            op::LOG0..=op::LOG4 => {
                let data = state.memory.read(a, b, builder);
                self.emit_with_data(operation, &inputs[2..arity], &data, false)
            }
            op::STOP | op::RETURN | op::REVERT => self.halt(operation, a, b, state),
            op::UNKNOWN => {
                builder.block().flags |= abi::BLOCK_UNRESOLVED;
                builder.emit(operation, &[], instruction.argument)
            }
            _ => builder.emit(operation, &inputs[..arity], NONE),
        };
        if results == 1 {
            state.stack.push(result);
        }
        Some(true)
    }

    fn store(&mut self, address: Id, value: Id, state: &mut State) -> Id {
        let (builder, memory) = (&mut *self.builder, &mut state.memory);
        if builder.op(value) == op::MLOAD
            && builder.exact_address(address).is_none()
            && let Some(to) = memory.sole_extent(address, builder)
            && let Some(from) = memory.sole_extent(builder.operands(value)[0], builder)
        {
            self.copies.push(LoopCopy { to, cells: memory.cells.moved(from, (NONE, 0)) });
        }
        memory.store(address, value, builder);
        builder.emit(op::MSTORE, &[address, value], NONE)
    }

    /// A hash's `detail` is a constant made of the input's length and fixed bytes, which names a custom storage
    /// layout. It is `ZERO` for one or two plain words, as compilers hash them, and `NONE` for a long input.
    fn hash(&mut self, address: Id, size: Id, state: &State) -> Id {
        let builder = &mut *self.builder;
        let data = state.memory.read(address, size, builder);
        let length = builder.words.size(size);
        let Some(length) = length.filter(|&length| length <= LONGEST_SLOT_INPUT) else {
            let (words, _) = data.cells.words(0, length, builder);
            return builder.emit(op::KECCAK256, &words, NONE);
        };
        let cells: SmallVec<[Cell; 4]> = data.cells.within(Extent::new(NONE, 0, Some(length))).collect();
        if let Some(name) = text(&cells, length, builder) {
            return builder.words.intern(keccak256(name).into());
        }
        let is_whole_words = cells.len() as i64 * 32 == length && cells.iter().all(|cell| cell.extent.len() == 32);
        let mut seed = U256::from(length) << 248usize;
        for cell in &cells {
            let fixed = cell.bytes_of(builder.known_ones(cell.value, 2)).unwrap_or_default();
            seed ^= fixed.rotate_left(8 * (length as usize - cell.extent.end as usize));
        }
        let seed = if is_whole_words && length <= 64 && cells.iter().all(|cell| builder.op(cell.value) != op::OR) {
            ZERO
        } else {
            builder.words.intern(seed)
        };
        let parts: Parts = cells.iter().map(|cell| cell.part(builder)).collect();
        let is_exact = cells.iter().all(|cell| cell.content != Content::Loose)
            && cells.iter().map(|cell| i64::from(cell.extent.len())).sum::<i64>() == length;
        let class = |index: usize| parts.get(index).map_or(NONE, |&part| builder.class(part));
        if is_exact && is_whole_words && parts.len() <= 2 {
            builder.emit_as((op::KECCAK256, class(0), class(1), seed), op::KECCAK256, &parts, seed)
        } else {
            let hash = builder.emit(op::KECCAK256, &parts, seed);
            builder.mark(hash, if is_exact { address_formula(&cells, length) } else { 0 });
            hash
        }
    }

    fn copy(&mut self, operation: u16, [to, from, size]: [Id; 3], state: &mut State) -> Id {
        let builder = &mut *self.builder;
        let copy = builder.emit(operation, &[to, from, size], NONE);
        let (start, length) = (builder.words.size(from), builder.words.size(size));
        let data = match (operation, &self.caller, &state.returned) {
            (op::MCOPY, ..) => state.memory.read(from, size, builder),
            (op::CALLDATACOPY, Some(caller), _) if from != caller.input.size => caller.input.slice(from, size, builder),
            // Copying from past the end of the calldata is how compilers clear memory.
            (op::CALLDATACOPY, caller, _) if caller.is_some() || builder.op(from) == op::CALLDATASIZE => match length {
                Some(length @ ..=1024) => {
                    let words = (0..length / 32).map(|index| Cell::word(Extent::word(NONE, 32 * index), ZERO));
                    Data { cells: Cells(words.collect()), size }
                }
                _ => Data::loose(ZERO, size),
            },
            (op::RETURNDATACOPY, _, Returned::ByLibrary(data)) => data.slice(from, size, builder),
            (op::RETURNDATACOPY, _, &Returned::ByCall(call)) => match start {
                Some(start) => Data::output(call, start, size),
                None => Data::loose(builder.emit_repeatable(op::RESULT, Some(call), NONE), size),
            },
            (op::CODECOPY, ..) if length == Some(32) => {
                match start.and_then(|start| self.code.bytes.get(start as usize..start as usize + 32)) {
                    Some(bytes) => {
                        let word = builder.words.intern(U256::from_be_slice(bytes));
                        Data { cells: Cells(vec![Cell::word(Extent::word(NONE, 0), word)]), size }
                    }
                    None => Data::loose(copy, size),
                }
            }
            _ => Data::loose(copy, size),
        };
        state.memory.write(to, &data, builder);
        copy
    }

    /// Adds an operation whose operands are `fixed` and then the data's words.
    fn emit_with_data(&mut self, operation: u16, fixed: &[Id], data: &Data, has_selector: bool) -> Id {
        let builder = &mut *self.builder;
        let size = builder.words.size(data.size);
        let selector = data.cells.selector(builder).filter(|_| has_selector && size.is_none_or(|size| size >= 4));
        let mut operands = Parts::from_slice(fixed);
        let (words, is_loose) = data.cells.words(if selector.is_some() { 4 } else { 0 }, size, builder);
        operands.extend(words);
        let id = builder.emit(operation, &operands, selector.unwrap_or(NONE));
        builder.mark(id, if selector.is_some() { abi::VALUE_HAS_SELECTOR } else { 0 });
        builder.mark(id, if is_loose && op::is_call(operation) { abi::VALUE_LOOSE_INPUT } else { 0 });
        id
    }

    /// The success flag; `Some(None)` if the callee is a library that never returns.
    fn call(&mut self, operation: u16, inputs: [Id; 7], state: &mut State) -> Option<Option<Id>> {
        let [gas, target, ether, input, input_size, output, output_size] = inputs;
        let data = state.memory.read(input, input_size, self.builder);
        let mut described = data.clone();
        if let Some((base, start)) = self.builder.exact_address(input)
            && data.cells.0.first().is_some_and(|cell| cell.content == Content::Loose)
            && let Some(copy) = self.copies.pop_if(|copy| (copy.to.base, i64::from(copy.to.start)) == (base, start))
        {
            described.cells = copy.cells;
        }
        let call = self.emit_with_data(operation, &[gas, target, ether, input_size], &described, true);
        if let Some(library) = self.library(target).filter(|_| operation == op::DELEGATECALL) {
            match self.library_entry(library, call) {
                Some(entry) => return self.inline_library(call, (library, entry), data, (output, output_size), state),
                // Nothing else checks the library's code.
                None => self.builder.block().flags |= abi::BLOCK_UNRESOLVED,
            }
        }
        state.returned = Returned::ByCall(call);
        // Old compilers copy memory through the identity precompile.
        let is_copy = self.builder.words.size(target) == Some(4);
        let result = if is_copy { Data { size: output_size, ..data } } else { Data::output(call, 0, output_size) };
        state.memory.write(output, &result, self.builder);
        Some(Some(self.builder.narrow(call, 1)))
    }

    /// The linked library at an address, if its code is at hand.
    fn library(&self, address: Id) -> Option<usize> {
        let builder = &*self.builder;
        let address = if builder.op(address) == op::AND { builder.operands(address)[0] } else { address };
        let library =
            (builder.op(address) == op::LIBRARY).then(|| builder.function.values[address as usize].detail as usize)?;
        self.libraries.get(library)?.as_ref().map(|_| library)
    }

    fn library_entry(&self, library: usize, call: Id) -> Option<usize> {
        let call = self.builder.function.values[call as usize];
        let can_inline = call.flags & abi::VALUE_HAS_SELECTOR != 0
            && self.caller.as_ref().is_none_or(|it| it.nesting < DEEPEST_LIBRARY);
        let entries = &self.libraries[library].as_ref().filter(|_| can_inline)?.entries;
        entries.iter().position(|it| (it.kind, it.selector) == (abi::FUNCTION_SELECTED, call.detail))
    }

    fn inline_library(
        &mut self,
        call: Id,
        (library, entry): (usize, usize),
        input: Data,
        (output, size): (Id, Id),
        state: &mut State,
    ) -> Option<Option<Id>> {
        let (unit, builder) = (self.libraries[library].as_ref()?, &mut *self.builder);
        let (pc, nesting) = (builder.pc, self.caller.as_ref().map_or(0, |caller| caller.nesting) + 1);
        builder.mark(call, abi::VALUE_INLINED);
        builder.block().last_pc = pc;
        let caller = LibraryCall { input, from: builder.block_id(), nesting };
        let inner = State { frame: builder.open_frame(state.frame, library as u32 + 1, &[]), ..State::default() };
        let returns = Walker::walk(builder, self.libraries, &unit.code, &unit.entries[entry], Some(caller), inner)?;
        let Some((_, first)) = returns.first() else { return Some(None) };
        let after = builder.open_block(pc + 1, state.frame);
        returns.iter().for_each(|&(from, _)| builder.link(from, Way::Taken, after));
        let sizes: Parts = returns.iter().map(|(_, data)| data.size).collect();
        let returned =
            if sizes.iter().all(|&size| size == first.size) { first.size } else { builder.emit(op::PHI, &sizes, NONE) };
        let cells = join_cells(&returns.iter().map(|(_, data)| &data.cells).collect::<SmallVec<[_; 2]>>(), builder);
        let data = Data { cells, size: returned };
        state.memory.write(output, &data.slice(ZERO, size, builder), builder);
        state.returned = Returned::ByLibrary(Rc::new(data));
        Some(Some(ONE))
    }

    fn halt(&mut self, operation: u16, address: Id, size: Id, state: &State) -> Id {
        let data = state.memory.read(address, size, self.builder);
        if operation != op::REVERT && self.caller.is_some() {
            self.returns.push((self.builder.block_id(), data));
            return NONE;
        }
        if operation == op::RETURN && self.code.is_creation {
            self.builder.function.deployed = self.deployed(&data);
        }
        self.emit_with_data(operation, &[], &data, operation == op::REVERT)
    }

    fn deployed(&self, data: &Data) -> Option<Deployed> {
        let builder = &*self.builder;
        let copy = data.cells.0.first().filter(|cell| builder.op(cell.value) == op::CODECOPY)?.value;
        let (start, size) =
            (builder.words.size(builder.operands(copy)[1])?, builder.words.size(builder.operands(copy)[2])?);
        let patches =
            data.cells.0.iter().filter(|cell| cell.is_word()).map(|cell| (cell.extent.start as u32, cell.value));
        Some(Deployed { code: start as usize..(start + size) as usize, patches: patches.collect() })
    }
}
