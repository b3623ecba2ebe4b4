//! The quick answer for most arithmetic: a check right beside it, by the compiler or a library, rejects every wrap.

use evmgate_plugin_api::{Block, U256, Value, abi, op};

use super::arithmetic::Arithmetic;

const BLOCKS_BEFORE: usize = 8;
const BLOCKS_AFTER: usize = 14;
const DEPTH: u32 = 7;

/// The operation run on two words, with nothing else known.
struct Probe<'a> {
    operation: Arithmetic<'a>,
    words: [U256; 2],
}

pub fn is_checked(operation: Arithmetic) -> bool {
    let samples = [U256::from(2), U256::ONE << (operation.bits / 2), operation.largest()];
    let fixed = operation.operands().map(Value::constant);
    let mut probes = (0..2).filter(|&side| fixed[side].is_none()).flat_map(|side| {
        samples.into_iter().filter_map(move |sample| {
            let mut words = fixed.map(|word| word.unwrap_or(sample));
            words[side] = operation.wrapping_word(side, words)?;
            Some(Probe { operation, words })
        })
    });
    probes.all(|probe| probe.is_rejected())
}

impl Probe<'_> {
    fn is_rejected(&self) -> bool {
        let start = self.operation.value.block();
        let fails = |guard: Block| guard.requirement().is_some_and(|(_, must)| self.outcome(guard) == Some(!must));
        if start.dominators().take(BLOCKS_BEFORE).any(fails) {
            return true;
        }
        let next = |block: &Block<'_>| match block.successors().len() {
            2 if !block.is(abi::BLOCK_GUARD) => None,
            _ => block.successors().find(|next| !next.reverts() && next.id() > block.id()).map(Block::id),
        };
        let function = start.function();
        std::iter::successors(Some(start), |block| next(block).map(|id| function.block(id)))
            .take(BLOCKS_AFTER)
            .any(fails)
    }

    /// A limit on one number alone may suit other wraps than these few, unless the compiler has set it.
    fn outcome(&self, guard: Block) -> Option<bool> {
        let mut mentioned = 0u8;
        let word = self.word(guard.condition()?, DEPTH, &mut mentioned)?;
        let is_compilers = guard.is(abi::BLOCK_BOILERPLATE) && guard.successors().any(|it| it.is(abi::BLOCK_PANICS));
        (is_compilers || mentioned.count_ones() > 1).then_some(!word.is_zero())
    }

    fn word(&self, value: Value, depth: u32, mentioned: &mut u8) -> Option<U256> {
        if value.is_constant() {
            return value.constant();
        }
        let operands = self.operation.operands();
        if let Some(side) = operands.iter().position(|it| it.class() == value.class()) {
            *mentioned |= 1 << side;
            return Some(self.words[side]);
        }
        if depth == 0 || !op::is_pure(value.op()) {
            return None;
        }
        let (mut words, mut inner) = ([U256::ZERO; 3], 0);
        for (word, operand) in words.iter_mut().zip(value.operands()) {
            *word = self.word(operand, depth - 1, &mut inner)?;
        }
        *mentioned |= if value.class() == self.operation.value.class() { 4 } else { inner };
        op::evaluate(value.op(), words)
    }
}
