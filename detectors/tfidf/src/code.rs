//! Reading bytecode without lifting it.

use evmgate_plugin_api::op;

pub const PUSH1: u8 = 0x60;
pub const PUSH4: u8 = 0x63;
pub const PUSH20: u8 = 0x73;
pub const PUSH32: u8 = 0x7f;

/// solc's longest metadata, which names a nightly build.
const LONGEST_METADATA: usize = 128;

#[derive(Clone, Copy)]
pub struct Instruction<'a> {
    pub opcode: u8,
    pub operand: &'a [u8],
}

/// Every instruction, without the compiler's metadata: neither the code's own nor that of contracts embedded in it.
pub fn instructions(mut code: &[u8]) -> impl Iterator<Item = Instruction<'_>> + Clone {
    std::iter::from_fn(move || {
        if matches!(code.first()?, 0xa1..=0xa3) {
            code = &code[metadata_length(code).unwrap_or(0)..];
        }
        let (&opcode, rest) = code.split_first()?;
        let size = if (PUSH1..=PUSH32).contains(&opcode) { usize::from(opcode - PUSH1) + 1 } else { 0 };
        let operand;
        (operand, code) = rest.split_at(size.min(rest.len()));
        Some(Instruction { opcode, operand })
    })
}

/// Metadata is a CBOR map followed by its own length.
#[cold]
fn metadata_length(code: &[u8]) -> Option<usize> {
    let keys: [&[u8]; 4] = [b"\x64ipfs", b"\x65bzzr", b"\x64solc", b"\x65vyper"];
    keys.iter().find(|key| code[1..].starts_with(key))?;
    (8..LONGEST_METADATA).find(|&length| code.get(length..length + 2) == Some(&[0, length as u8])).map(|it| it + 2)
}

impl Instruction<'_> {
    pub fn is(self, operation: u16) -> bool {
        u16::from(self.opcode) == operation
    }

    /// The account that it pushes, as a literal or an immutable. Masks and text are no accounts.
    pub fn address(self) -> Option<[u8; 20]> {
        let (padding, address) = self.operand.split_at(self.operand.len().saturating_sub(20));
        let is_address = matches!(self.opcode, 0x71..=PUSH20 | PUSH32)
            && padding.iter().all(|&byte| byte == 0)
            && address.iter().filter(|byte| matches!(byte, 0 | 0xff)).count() <= 8
            && !(address.iter().all(|byte| matches!(byte, b' '..=b'~')) && address.iter().any(|&it| it != address[0]));
        is_address.then(|| {
            let mut padded = [0; 20];
            padded[20 - address.len()..].copy_from_slice(address);
            padded
        })
    }
}

/// The accounts named in the code, in order of first appearance.
pub fn addresses(code: &[u8]) -> Vec<[u8; 20]> {
    let mut seen = rustc_hash::FxHashSet::default();
    instructions(code).filter_map(Instruction::address).filter(|&address| seen.insert(address)).collect()
}

/// Whether it starts as runtime code does, by looking at the call's data.
pub fn has_dispatcher(code: &[u8]) -> bool {
    let mut start = instructions(code).take(64).take_while(|it| !it.is(op::RETURN) && !it.is(op::CODECOPY));
    start.any(|it| it.is(op::CALLDATALOAD))
}
