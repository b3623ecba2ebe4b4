//! Operations: the EVM's opcodes, the lifter's own, and what the pure ones compute.

use crate::U256;
pub use crate::abi::{
    OP_BLEND as BLEND, OP_IMMUTABLE as IMMUTABLE, OP_INTERNAL_CALL as INTERNAL_CALL, OP_LIBRARY as LIBRARY,
    OP_PHI as PHI, OP_RESULT as RESULT, OP_UNKNOWN as UNKNOWN,
};

pub const PUSH0: u16 = 0x5f;
pub const PUSH32: u16 = 0x7f;
pub const DUP1: u16 = 0x80;
pub const DUP16: u16 = 0x8f;
pub const SWAP1: u16 = 0x90;
pub const SWAP16: u16 = 0x9f;
/// EIP-8024. Each of these three is followed by a byte that says how deep it reaches into the stack.
pub const DUPN: u16 = 0xe6;
pub const SWAPN: u16 = 0xe7;
pub const EXCHANGE: u16 = 0xe8;

macro_rules! opcodes {
    ($($name:ident = $code:literal ($inputs:literal, $outputs:literal)),* $(,)?) => {
        $(pub const $name: u16 = $code;)*

        /// How many stack items an opcode takes and leaves. `None` for undefined opcodes, pushes, dups and swaps.
        #[inline]
        pub const fn stack_effect(op: u16) -> Option<(usize, usize)> {
            match op {
                $($code => Some(($inputs, $outputs)),)*
                _ => None,
            }
        }

        pub const fn name(op: u16) -> &'static str {
            match op {
                $($code => stringify!($name),)*
                PUSH0..=PUSH32 => "PUSH",
                DUP1..=DUP16 | DUPN => "DUP",
                SWAP1..=SWAP16 | SWAPN | EXCHANGE => "SWAP",
                PHI => "PHI",
                BLEND => "BLEND",
                RESULT => "RESULT",
                IMMUTABLE => "IMMUTABLE",
                LIBRARY => "LIBRARY",
                INTERNAL_CALL => "INTERNAL_CALL",
                UNKNOWN => "UNKNOWN",
                _ => "INVALID",
            }
        }
    };
}

opcodes! {
    STOP = 0x00 (0, 0), ADD = 0x01 (2, 1), MUL = 0x02 (2, 1), SUB = 0x03 (2, 1), DIV = 0x04 (2, 1),
    SDIV = 0x05 (2, 1), MOD = 0x06 (2, 1), SMOD = 0x07 (2, 1), ADDMOD = 0x08 (3, 1), MULMOD = 0x09 (3, 1),
    EXP = 0x0a (2, 1), SIGNEXTEND = 0x0b (2, 1),
    LT = 0x10 (2, 1), GT = 0x11 (2, 1), SLT = 0x12 (2, 1), SGT = 0x13 (2, 1), EQ = 0x14 (2, 1), ISZERO = 0x15 (1, 1),
    AND = 0x16 (2, 1), OR = 0x17 (2, 1), XOR = 0x18 (2, 1), NOT = 0x19 (1, 1), BYTE = 0x1a (2, 1), SHL = 0x1b (2, 1),
    SHR = 0x1c (2, 1), SAR = 0x1d (2, 1), CLZ = 0x1e (1, 1),
    KECCAK256 = 0x20 (2, 1),
    ADDRESS = 0x30 (0, 1), BALANCE = 0x31 (1, 1), ORIGIN = 0x32 (0, 1), CALLER = 0x33 (0, 1), CALLVALUE = 0x34 (0, 1),
    CALLDATALOAD = 0x35 (1, 1), CALLDATASIZE = 0x36 (0, 1), CALLDATACOPY = 0x37 (3, 0), CODESIZE = 0x38 (0, 1),
    CODECOPY = 0x39 (3, 0), GASPRICE = 0x3a (0, 1), EXTCODESIZE = 0x3b (1, 1), EXTCODECOPY = 0x3c (4, 0),
    RETURNDATASIZE = 0x3d (0, 1), RETURNDATACOPY = 0x3e (3, 0), EXTCODEHASH = 0x3f (1, 1),
    BLOCKHASH = 0x40 (1, 1), COINBASE = 0x41 (0, 1), TIMESTAMP = 0x42 (0, 1), NUMBER = 0x43 (0, 1),
    PREVRANDAO = 0x44 (0, 1), GASLIMIT = 0x45 (0, 1), CHAINID = 0x46 (0, 1), SELFBALANCE = 0x47 (0, 1),
    BASEFEE = 0x48 (0, 1), BLOBHASH = 0x49 (1, 1), BLOBBASEFEE = 0x4a (0, 1), SLOTNUM = 0x4b (0, 1),
    POP = 0x50 (1, 0), MLOAD = 0x51 (1, 1), MSTORE = 0x52 (2, 0), MSTORE8 = 0x53 (2, 0), SLOAD = 0x54 (1, 1),
    SSTORE = 0x55 (2, 0), JUMP = 0x56 (1, 0), JUMPI = 0x57 (2, 0), PC = 0x58 (0, 1), MSIZE = 0x59 (0, 1),
    GAS = 0x5a (0, 1), JUMPDEST = 0x5b (0, 0), TLOAD = 0x5c (1, 1), TSTORE = 0x5d (2, 0), MCOPY = 0x5e (3, 0),
    LOG0 = 0xa0 (2, 0), LOG1 = 0xa1 (3, 0), LOG2 = 0xa2 (4, 0), LOG3 = 0xa3 (5, 0), LOG4 = 0xa4 (6, 0),
    CREATE = 0xf0 (3, 1), CALL = 0xf1 (7, 1), CALLCODE = 0xf2 (7, 1), RETURN = 0xf3 (2, 0), DELEGATECALL = 0xf4 (6, 1),
    CREATE2 = 0xf5 (4, 1), STATICCALL = 0xfa (6, 1), REVERT = 0xfd (2, 0), INVALID = 0xfe (0, 0),
    SELFDESTRUCT = 0xff (1, 0),
}

/// Whether the result depends on the operands alone: arithmetic, comparisons and bit operations.
#[inline]
pub const fn is_pure(op: u16) -> bool {
    matches!(op, ADD..=SIGNEXTEND | LT..=CLZ)
}

/// Whether the operation runs other code: a call or a creation.
#[inline]
pub const fn is_call(op: u16) -> bool {
    matches!(op, CALL | CALLCODE | DELEGATECALL | STATICCALL | CREATE | CREATE2)
}

/// Whether the operation can change anything that outlasts the call.
#[inline]
pub const fn changes_state(op: u16) -> bool {
    matches!(op, SSTORE | TSTORE | LOG0..=LOG4 | CREATE | CREATE2 | CALL | CALLCODE | DELEGATECALL | SELFDESTRUCT)
}

/// The result of a pure operation; operands that it does not take are ignored.
pub fn evaluate(op: u16, [a, b, c]: [U256; 3]) -> Option<U256> {
    let magnitude = |x: U256| if x.bit(255) { x.wrapping_neg() } else { x };
    let signed = |x: U256, negative: bool| if negative { x.wrapping_neg() } else { x };
    let biased = |x: U256| x ^ (U256::ONE << 255usize);
    let count = || a.saturating_to::<usize>().min(256);
    Some(match op {
        ADD => a.wrapping_add(b),
        MUL => a.wrapping_mul(b),
        SUB => a.wrapping_sub(b),
        DIV => a.checked_div(b).unwrap_or_default(),
        SDIV => signed(magnitude(a).checked_div(magnitude(b)).unwrap_or_default(), a.bit(255) != b.bit(255)),
        MOD => a.checked_rem(b).unwrap_or_default(),
        SMOD => signed(magnitude(a).checked_rem(magnitude(b)).unwrap_or_default(), a.bit(255)),
        ADDMOD => a.add_mod(b, c),
        MULMOD => a.mul_mod(b, c),
        EXP => a.wrapping_pow(b),
        SIGNEXTEND if count() < 31 => (b << (248 - 8 * count())).arithmetic_shr(248 - 8 * count()),
        SIGNEXTEND => b,
        LT => U256::from(a < b),
        GT => U256::from(a > b),
        SLT => U256::from(biased(a) < biased(b)),
        SGT => U256::from(biased(a) > biased(b)),
        EQ => U256::from(a == b),
        ISZERO => U256::from(a.is_zero()),
        AND => a & b,
        OR => a | b,
        XOR => a ^ b,
        NOT => !a,
        BYTE if count() < 32 => U256::from(b.byte(31 - count())),
        BYTE => U256::ZERO,
        SHL => b << count(),
        SHR => b >> count(),
        SAR => b.arithmetic_shr(count().min(255)),
        CLZ => U256::from(a.leading_zeros()),
        _ => return None,
    })
}
