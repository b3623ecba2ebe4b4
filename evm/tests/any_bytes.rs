//! The lifter accepts any bytes, keeps its promises about them, and bounds its work.

use evmgate_evm::{Bytecode, Input, deployed_code, lift};
use evmgate_plugin_api::{NONE, abi, op};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

/// The flags of all functions together.
fn lift_and_verify(bytes: &[u8]) -> u16 {
    let code = Bytecode { bytes, ..Bytecode::default() };
    assert!(deployed_code(bytes).is_none_or(|deployed| deployed.len() <= bytes.len()));
    lift(&Input { runtime: code, creation: Some(code), ..Input::default() }).view(|contract| {
        for function in contract.functions.iter() {
            for block in function.all_blocks() {
                assert!(
                    block.successors().all(|next| next.id() > block.id() || next.loop_range().contains(&block.id()))
                );
                assert!(block.record().condition == NONE || block.successors().len() == 2);
                assert!(function.block(0).dominates(block));
                assert!(block.phis().all(|phi| phi.operands().len() == block.predecessors().len()));
            }
            for value in function.all_values() {
                assert!(
                    value.op() == op::PHI
                        || value.operands().all(|operand| operand.is_constant() || operand.id() < value.id())
                );
                assert!(value.as_access().is_none_or(|access| access.value() == value));
            }
        }
        contract.functions.iter().fold(0, |all, function| all | function.flags)
    })
}

/// Code that gets somewhere: a deep stack, then blocks of one length that jump to each other.
fn program() -> impl Strategy<Value = Vec<u8>> {
    const BLOCKS: u8 = 6;
    const LENGTH: u8 = 40;
    const START: u8 = 13;
    let operation = prop_oneof![
        3 => prop::sample::select(vec![0u8, 1, 4, 0x20, 0x40, 0x60, 0x80, 0xa0, 0xff]).prop_map(|number| [0x60, number]),
        2 => (0x80..0x86u8, 0x90..0x94u8).prop_map(|(dup, swap)| [dup, swap]),
        4 => prop::sample::select(b"\x01\x02\x03\x04\x10\x14\x16\x17\x1b\x1c\x20\x52\x52\x53\x55".to_vec()).prop_map(|op| [0x81, op]),
        3 => prop::sample::select(b"\x15\x19\x35\x51\x51\x54".to_vec()).prop_map(|op| [op, 0x5b]),
        1 => prop::sample::select(b"\x37\x39\x3e\x5e\xf0\xf1\xf4\xa1".to_vec()).prop_map(|op| [0x33, op]),
    ];
    let block = (
        prop::collection::vec(operation, usize::from(LENGTH - 4) / 2),
        0..BLOCKS,
        prop::sample::select(vec![0x56, 0x57, 0x57, 0xf3]),
    );
    prop::collection::vec(block, usize::from(BLOCKS)).prop_map(|blocks| {
        let mut code = b"\x60\x80\x60\x40\x52\x36\x33\x34\x42\x36\x33\x34\x42".to_vec();
        for (operations, target, end) in blocks {
            code.push(0x5b);
            code.extend(operations.concat());
            code.extend([0x60, START + target * LENGTH, end]);
        }
        code
    })
}

/// Each of `depth` functions calls the next one twice, so inlining doubles at each level.
fn doubling(depth: u16, leaf: &[u8]) -> Vec<u8> {
    let push = |target: u16| [0x61, (target >> 8) as u8, target as u8];
    let mut code = [&push(7)[..], &push(9), &[0x56, 0x5b, 0x00]].concat();
    for _ in 0..depth {
        let (start, next) = (code.len() as u16, code.len() as u16 + 18);
        code.extend(
            [
                &[0x5b][..],
                &push(start + 8),
                &push(next),
                &[0x56, 0x5b],
                &push(start + 16),
                &push(next),
                &[0x56, 0x5b, 0x56],
            ]
            .concat(),
        );
    }
    [&code, &[0x5b][..], leaf, &[0x56]].concat()
}

#[test]
fn code_that_explodes_is_widened_or_marked_incomplete() {
    let (pure, writes) = ([0x33, 0x50], [0x33, 0x5f, 0x55]);
    let limits = abi::FUNCTION_WIDENED | abi::FUNCTION_INCOMPLETE;
    assert_eq!(lift_and_verify(&doubling(5, &writes)) & limits, 0);
    assert_eq!(lift_and_verify(&doubling(30, &pure)) & limits, abi::FUNCTION_WIDENED);
    assert_eq!(lift_and_verify(&doubling(30, &writes)) & limits, abi::FUNCTION_INCOMPLETE);
}

fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig { cases, rng_seed: RngSeed::Fixed(3), failure_persistence: None, ..ProptestConfig::default() }
}

proptest! {
#![proptest_config(seeded(2000))]

#[test]
fn random_bytes(bytes in prop::collection::vec(any::<u8>(), 0..300)) {
    lift_and_verify(&bytes);
}

}

proptest! {
    #![proptest_config(seeded(120))]

    #[test]
    fn random_programs(code in program()) {
        lift_and_verify(&code);
    }
}
