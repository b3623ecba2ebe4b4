//! Simplified opcodes. The model refers to them by name.

use evmgate_plugin_api::{Call, U256, Value, abi, op, payment};

/// Opcodes that play one part share a token.
pub fn simplified(operation: u16) -> &'static str {
    match operation {
        op::LT | op::GT | op::SLT | op::SGT => "COMPARE",
        op::DIV | op::SDIV => "DIV",
        op::MOD | op::SMOD => "MOD",
        op::SHR | op::SAR => "SHR",
        op::ADDMOD | op::MULMOD => "MULMOD",
        op::CALLER | op::ORIGIN => "CALLER",
        op::CALLDATALOAD | op::CALLDATACOPY => "CALLDATA",
        op::BALANCE | op::SELFBALANCE => "BALANCE",
        op::SLOTNUM => "NUMBER",
        op::BLOCKHASH | op::COINBASE | op::PREVRANDAO | op::GASLIMIT | op::BASEFEE => "BLOCK",
        op::SLOAD | op::TLOAD => "SLOAD",
        op::SSTORE | op::TSTORE => "SSTORE",
        op::LOG0..=op::LOG4 => "LOG",
        op::CREATE | op::CREATE2 => "CREATE",
        op::DELEGATECALL | op::CALLCODE => "DELEGATECALL",
        _ => op::name(operation),
    }
}

/// A whole contract as the paper reads it: every instruction, with no lifting.
pub fn whole_code(code: &[u8]) -> Vec<&'static str> {
    let operation = |pc: usize| code.get(pc).map(|&byte| u16::from(byte));
    let length =
        |operation: u16| if (op::PUSH0..=op::PUSH32).contains(&operation) { 1 + operation - op::PUSH0 } else { 1 };
    let offsets = std::iter::successors(Some(0), |&pc| Some(pc + usize::from(length(operation(pc)?))));
    offsets.filter_map(operation).map(simplified).collect()
}

fn constant(word: U256) -> &'static str {
    match word.bit_len() {
        0 => "PUSH_ZERO",
        1 => "PUSH_ONE",
        2..=32 => "PUSH_SMALL",
        33..=128 => "PUSH_LARGE",
        _ => "PUSH_HUGE",
    }
}

fn flagged<const N: usize>(flags: [(&'static str, bool); N]) -> impl Iterator<Item = &'static str> {
    flags.into_iter().filter(|&(_, is_set)| is_set).map(|(token, _)| token)
}

/// What kind of function the value is in, and who can get to it.
pub fn of_function(value: Value) -> impl Iterator<Item = &'static str> {
    let function = value.function();
    flagged([
        ("FUNCTION", function.kind == abi::FUNCTION_SELECTED),
        ("FALLBACK", matches!(function.kind, abi::FUNCTION_RECEIVE | abi::FUNCTION_FALLBACK)),
        ("SET_UP", function.kind == abi::FUNCTION_CONSTRUCTOR || function.is(abi::FUNCTION_INITIALIZER)),
        ("VIEW", function.is(abi::FUNCTION_VIEW)),
        ("PAYABLE", function.is(abi::FUNCTION_PAYABLE)),
        ("PRIVILEGED", value.block().reach() >= abi::REACH_LISTED),
    ])
}

fn of_call(call: Call) -> impl Iterator<Item = &'static str> {
    flagged([
        ("WITH_VALUE", call.sends_ether()),
        ("STIPEND", call.has_only_stipend()),
        ("TOKEN", payment::token_transfer(call).is_some()),
        ("TO_CHOSEN", call.target().comes_from(abi::FROM_CHOICE)),
    ])
}

/// An operation's token, after those of its constant operands and of what marks it out.
pub fn of_value(value: Value, is_site_state: bool) -> Vec<&'static str> {
    let (block, is_branch) = (value.block(), value.op() == op::JUMPI);
    let mut tokens = Vec::new();
    match (value.as_call(), value.as_access()) {
        (Some(call), _) => tokens.extend(of_call(call)),
        (_, Some(access)) => {
            tokens.extend(access.stored().and_then(Value::constant).map(constant));
            tokens.extend(flagged([("KEYED", access.keys().len() > 0), ("SAME_STATE", is_site_state)]));
        }
        _ if op::is_pure(value.op()) => tokens.extend(value.operands().filter_map(Value::constant).map(constant)),
        _ => tokens.extend(flagged([
            ("PRIVILEGE", is_branch && block.is(abi::BLOCK_PRIVILEGE)),
            ("LOCK", is_branch && block.is(abi::BLOCK_LOCK)),
        ])),
    }
    tokens.push(if is_branch && block.is(abi::BLOCK_GUARD) { "REQUIRE" } else { simplified(value.op()) });
    tokens
}
