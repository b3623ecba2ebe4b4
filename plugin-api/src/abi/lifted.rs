//! Lifted code, as the host lends it to a plugin.

use super::{Table, Text};

/// An index into one of the tables below. Where it names a value, it may instead be a `CONSTANT`.
pub type Id = u32;

/// No such item.
pub const NONE: Id = 0xffff_ffff;
/// A value id with this bit is a constant; its other bits index `constants`. Equal constants have equal ids.
pub const CONSTANT: Id = 0x8000_0000;

/// One of its operands, in the order of the block's predecessors. Operations below 256 are EVM opcodes.
pub const OP_PHI: u16 = 256;
/// Bytes put together in memory from its operands, in a way that is not tracked.
pub const OP_BLEND: u16 = 257;
/// What the call in operand 0 returned. `detail` is the byte offset, or `NONE` for any part.
pub const OP_RESULT: u16 = 258;
/// An immutable. `detail` tells one from another.
pub const OP_IMMUTABLE: u16 = 259;
/// The address of a linked library. `detail` tells one from another.
pub const OP_LIBRARY: u16 = 260;
/// An internal call that is not inlined, with its arguments. For recursion, `detail` is the frame that it repeats;
/// otherwise `NONE`, and the callee changes no state and calls no contract.
pub const OP_INTERNAL_CALL: u16 = 261;
/// A value of which nothing is known. For an opcode that the lifter does not know, `detail` is that byte.
pub const OP_UNKNOWN: u16 = 262;

/// Bits of `ValueRecord.sources`: what a value is computed from.
pub const FROM_CALLDATA: u32 = 1 << 0;
pub const FROM_CALLER: u32 = 1 << 1;
pub const FROM_ORIGIN: u32 = 1 << 2;
pub const FROM_CALLVALUE: u32 = 1 << 3;
/// Persistent or transient storage.
pub const FROM_STORAGE: u32 = 1 << 4;
pub const FROM_TIMESTAMP: u32 = 1 << 5;
/// A block's number, slot, hash, coinbase, randomness, gas limit or fee.
pub const FROM_BLOCK: u32 = 1 << 6;
pub const FROM_BALANCE: u32 = 1 << 7;
/// What another contract returned, or whether it succeeded.
pub const FROM_CALL: u32 = 1 << 8;
/// An immutable, a constructor argument or a library's address.
pub const FROM_DEPLOYMENT: u32 = 1 << 9;
pub const FROM_GAS: u32 = 1 << 10;
pub const FROM_HASH: u32 = 1 << 11;
/// The contract's own address.
pub const FROM_SELF: u32 = 1 << 12;
/// State into which an unprivileged account can put a value of its choice.
pub const FROM_PLANTED: u32 = 1 << 13;
/// The length of the calldata or of return data.
pub const FROM_SIZE: u32 = 1 << 14;
/// Everything that lets the sender of this transaction, or of an earlier one, pick a value.
pub const FROM_CHOICE: u32 = FROM_CALLDATA | FROM_CALLER | FROM_ORIGIN | FROM_CALLVALUE | FROM_PLANTED;

/// Bits of `ValueRecord.flags`. The compiler's own work: dispatch, memory management, ABI coding, slot packing.
pub const VALUE_BOILERPLATE: u16 = 1 << 0;
/// `detail` of this call or revert is the selector that its data starts with.
pub const VALUE_HAS_SELECTOR: u16 = 1 << 1;
/// The code checks that this decoded value is 0 or 1.
pub const VALUE_BOOLEAN: u16 = 1 << 2;
/// A `DELEGATECALL` to a linked library, whose code follows inline.
pub const VALUE_INLINED: u16 = 1 << 3;
/// A call whose return data is read on a path that can succeed.
pub const VALUE_RESULT_USED: u16 = 1 << 4;
/// A call whose last word stands for bytes that were not followed one by one. It holds all that they may be made of,
/// which can include what lay in that memory before.
pub const VALUE_LOOSE_INPUT: u16 = 1 << 5;
/// A `KECCAK256` of as many bytes as `CREATE2` hashes for an address. Its last operands are the salt and the code's
/// hash; those before hold the deployer.
pub const VALUE_CREATE2_ADDRESS: u16 = 1 << 6;
/// Likewise for `CREATE`. Its last operand is the nonce.
pub const VALUE_CREATE_ADDRESS: u16 = 1 << 7;

/// One operation in SSA form. Operands are in EVM order, except that memory is replaced by its contents:
///
/// - every kind of call: gas, target, value, input size, then the input's words after any selector;
/// - `CREATE`, `CREATE2`: as a call with unlimited gas, whose target is the start of the code;
/// - `LOGn`: topics, then words; `RETURN`, `REVERT`, `KECCAK256`: words;
/// - `JUMPI`: the condition alone;
/// - `MLOAD`: the address, then what may be there. A load of a known word yields that word and no operation.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct ValueRecord {
    pub op: u16,
    pub flags: u16,
    pub sources: u32,
    /// The first value that computes the same thing in the same way.
    pub same_as: Id,
    pub block: Id,
    pub pc: u32,
    /// In `operands`.
    pub operands: Span,
    /// For storage operations, an index into `accesses`. Otherwise as the operation says.
    pub detail: u32,
}

/// A run of items in a table.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct Span {
    pub start: u32,
    pub len: u32,
}

/// Bits of `BlockRecord.flags`. Every path from here reverts.
pub const BLOCK_REVERTS: u16 = 1 << 0;
/// A branch of which exactly one side always reverts.
pub const BLOCK_GUARD: u16 = 1 << 1;
/// A branch of the compiler's: dispatch, ABI decoding, overflow and bounds checks.
pub const BLOCK_BOILERPLATE: u16 = 1 << 2;
/// A branch whose outcome depends on the caller's privileges.
pub const BLOCK_PRIVILEGE: u16 = 1 << 3;
/// A guard on a flag that some function holds during a call. Whether the lock works is for a detector to say.
pub const BLOCK_LOCK: u16 = 1 << 4;
/// Jumps to a target that is not known, calls a linked library at a function that is not, or ends at an opcode that
/// is not.
pub const BLOCK_UNRESOLVED: u16 = 1 << 5;
/// Every path from here ends in a Solidity panic or an invalid instruction.
pub const BLOCK_PANICS: u16 = 1 << 6;

/// Values of `BlockRecord.reach`: the least privileged account that can get there.
pub const REACH_ANYONE: u16 = 0;
/// Whoever holds a privileged account's signature.
pub const REACH_SIGNED: u16 = 1;
/// An account that the privileged have entered in a mapping, or that an authority contract vouches for.
pub const REACH_LISTED: u16 = 2;
/// One fixed account, such as the owner or the contract itself.
pub const REACH_OWNER: u16 = 3;

/// One basic block of the bytecode in one calling context. Block 0 is the entry. An edge leads to a later block
/// unless it closes a loop, and a loop's blocks are consecutive.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct BlockRecord {
    pub flags: u16,
    pub reach: u16,
    pub frame: Id,
    /// The first and the last instruction, in the frame's code.
    pub pc: u32,
    pub last_pc: u32,
    pub values: Span,
    /// In `edges`. With a condition there are two successors: for non-zero, then for zero.
    pub successors: Span,
    pub predecessors: Span,
    pub condition: Id,
    /// The immediate dominator.
    pub dominator: Id,
    /// In a depth-first numbering of the dominator tree: this block and all that it dominates.
    pub dominated: Span,
    /// The header of the innermost loop that holds the block; a header names itself.
    pub loop_header: Id,
    /// For a header, the first block after its loop.
    pub loop_end: Id,
}

/// One activation of an internal or linked function. Frame 0 is the entry point itself.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct Frame {
    pub parent: Id,
    /// The block that ends with the call.
    pub call_block: Id,
    /// 0 for the contract's own code, then its linked libraries.
    pub code: u32,
    /// In `operands`.
    pub arguments: Span,
}

/// A read or write of storage.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct AccessRecord {
    pub value: Id,
    pub variable: Id,
    /// The bytes of the slot that are used or changed; bit 0 is the least significant byte. It is 0 for a read that
    /// only keeps a packed slot's other fields.
    pub bytes: u32,
    /// Mapping keys and array indices, outermost first, in `operands`.
    pub keys: Span,
    /// For a write, the new contents of `bytes`, in place; otherwise `NONE`.
    pub stored: Id,
}

/// Steps of `Variable.path`. Any smaller step is the slot offset of a struct member.
pub const STEP_KEY: u32 = 0xffff_fff0;
pub const STEP_INDEX: u32 = 0xffff_fff1;

/// A storage access in some function of the contract.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct Use {
    pub function: Id,
    pub access: Id,
}

/// All slots that differ only in their keys and indices.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Variable<'a> {
    /// The declared slot, as a constant; `NONE` where the slot is computed in some other way.
    pub root: Id,
    /// 1 for transient storage.
    pub transient: u32,
    /// The bytes that an unprivileged account can set to something other than zero.
    pub open_bytes: u32,
    /// The bytes that it can set to a value of its choice.
    pub planted_bytes: u32,
    pub path: Table<'a, u32>,
    pub reads: Table<'a, Use>,
    pub writes: Table<'a, Use>,
}

/// A 256-bit number, least significant limb first.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct Word {
    pub limbs: [u64; 4],
}

/// Values of `Function.kind`.
pub const FUNCTION_SELECTED: u16 = 0;
pub const FUNCTION_RECEIVE: u16 = 1;
pub const FUNCTION_FALLBACK: u16 = 2;
pub const FUNCTION_CONSTRUCTOR: u16 = 3;

/// Bits of `Function.flags`. It can succeed when sent ether.
pub const FUNCTION_PAYABLE: u16 = 1 << 0;
/// It writes no storage, logs nothing and makes only static calls.
pub const FUNCTION_VIEW: u16 = 1 << 1;
/// It succeeds once, on fresh storage. What it stores counts as the deployer's choice.
pub const FUNCTION_INITIALIZER: u16 = 1 << 2;
/// It was too large to inline whole, so it holds `OP_INTERNAL_CALL`s. The host reports this itself.
pub const FUNCTION_WIDENED: u16 = 1 << 3;
/// Some of its code is missing. The host reports this itself.
pub const FUNCTION_INCOMPLETE: u16 = 1 << 4;

/// An entry point, from the first instruction of the code, with internal calls and linked libraries inlined.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Function<'a> {
    /// Its place in `Contract.functions`.
    pub id: Id,
    pub kind: u16,
    pub flags: u16,
    pub selector: u32,
    /// The ABI signature if known, else the selector in hex; or `receive()`, `fallback()`, `constructor()`.
    pub name: Text<'a>,
    pub values: Table<'a, ValueRecord>,
    pub operands: Table<'a, Id>,
    pub blocks: Table<'a, BlockRecord>,
    pub edges: Table<'a, Id>,
    pub frames: Table<'a, Frame>,
    pub accesses: Table<'a, AccessRecord>,
    /// Shared by the contract's functions.
    pub constants: Table<'a, Word>,
    /// Shared by the contract's functions.
    pub variables: Table<'a, Variable<'a>>,
}

/// The value that the constructor gives to an immutable.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct Immutable {
    /// As in `detail` of `OP_IMMUTABLE`.
    pub detail: u32,
    /// A value of the constructor.
    pub value: Id,
}

/// A contract. It and all that it points to belong to the host, and last until `check` returns.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Contract<'a> {
    /// The size of this struct in the host's revision.
    pub size: usize,
    /// Empty for bare bytecode.
    pub name: Text<'a>,
    pub runtime_code: Table<'a, u8>,
    /// Empty where it is not known.
    pub creation_code: Table<'a, u8>,
    /// The constructor, where known, is last.
    pub functions: Table<'a, Function<'a>>,
    pub variables: Table<'a, Variable<'a>>,
    pub immutables: Table<'a, Immutable>,
}
