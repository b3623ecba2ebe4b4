//! What a value decides, by flowing into an effect or by steering the code to one.

use rustc_hash::FxHashMap;

use super::{Access, Block, Value};
use crate::payment::{is_query, pays_out};
use crate::{Function, Id, abi, op};

#[derive(Clone, Copy, PartialEq)]
pub enum Effect {
    Payment,
    Call,
    Write,
    Log,
    Return,
}

/// How a value decides an effect.
#[derive(Clone, Copy, PartialEq)]
pub enum Way {
    /// It flows into it.
    Assign,
    If,
    Require,
}

pub struct Consequences<'a> {
    /// The first effect of each kind, for each way of deciding it.
    pub effects: Vec<(Effect, Value<'a>, Way)>,
    /// The first branch on the value, and whether it is a guard.
    pub branch: Option<(Value<'a>, bool)>,
    /// Whether it decides an amount that is added to an account's record.
    pub credits_account: bool,
}

impl<'a> Consequences<'a> {
    pub fn of(source: Value<'a>) -> Self {
        let function = source.function();
        let mut reached = flow(function, |value| value == source);
        let forks: Vec<Block> = function
            .all_blocks()
            .filter(|it| !it.is(abi::BLOCK_BOILERPLATE) && it.condition().is_some_and(|c| c.is_in(&reached)))
            .collect();
        let steered = steering(&forks, function.blocks.len());
        let is_chosen = |value: Value| {
            value.op() == op::PHI && value.block().predecessors().any(|from| steered[from.index()] == Some(Way::If))
        };
        if steered.contains(&Some(Way::If)) {
            reached = flow(function, |value| {
                value == source || is_chosen(value) && steered[value.block().index()] != Some(Way::If)
            });
        }
        let mut consequences = Self {
            effects: Vec::new(),
            branch: forks.first().and_then(|fork| Some((fork.branch()?, fork.is(abi::BLOCK_GUARD)))),
            credits_account: false,
        };
        for value in function.all_values().skip(source.index()).filter(|value| !value.block().reverts()) {
            let Some(effect) = effect(value) else { continue };
            let flows = value.operands().any(|operand| operand.is_in(&reached));
            let Some(kind) = flows.then_some(Way::Assign).or(steered[value.block().index()]) else { continue };
            let is_credit =
                |write: Access| write.keys().len() > 0 && write.stored().is_some_and(|it| it.uncast().op() == op::ADD);
            consequences.credits_account |= value.as_access().is_some_and(is_credit);
            if consequences.effects.iter().all(|&(known, _, way)| (known, way) != (effect, kind)) {
                consequences.effects.push((effect, value, kind));
            }
        }
        consequences
    }

    pub fn first(&self, effect: Effect) -> Option<Value<'a>> {
        self.effects.iter().find(|(kind, ..)| *kind == effect).map(|&(_, value, _)| value)
    }
}

/// What is computed from the seeds: also what a drawn index reads, and what is stored and read back.
fn flow(function: &Function, is_seed: impl Fn(Value) -> bool) -> Vec<bool> {
    let carries = |user: Value| !op::is_call(user.op()) || user.as_call().is_some_and(is_query);
    let mut reached: Vec<bool> = function.all_values().map(is_seed).collect();
    let mut first = reached.iter().position(|&seeded| seeded);
    let mut stored = FxHashMap::<Id, Vec<Access>>::default();
    while let Some(start) = first {
        for value in function.all_values().skip(start) {
            let access = value.as_access().filter(|it| it.bytes() != 0 && !value.block().reverts());
            let reads_back = |read: Access| {
                let mut writes = stored.get(&read.variable_id()).into_iter().flatten();
                !read.is_write() && writes.any(|write| write.value().id() < value.id() && write.same_place(read))
            };
            reached[value.index()] = value.is_in(&reached)
                || value.operands().any(|it| it.is_in(&reached)) && carries(value)
                || access.is_some_and(reads_back);
            if let Some(write) = access.filter(|it| it.stored().is_some_and(|word| word.is_in(&reached))) {
                stored.entry(write.variable_id()).or_default().push(write);
            }
        }
        // Only a loop's phi can use a value that comes after it.
        let mut phis = function.all_blocks().filter(|block| block.is_loop_header()).flat_map(Block::phis);
        first = phis.find(|phi| !phi.is_in(&reached) && phi.operands().any(|it| it.is_in(&reached))).map(Value::index);
    }
    reached
}

fn effect(value: Value) -> Option<Effect> {
    match (value.op(), value.as_call()) {
        (_, Some(call)) if pays_out(call) => Some(Effect::Payment),
        (_, Some(call)) => (!is_query(call)).then_some(Effect::Call),
        (op::SELFDESTRUCT, _) => Some(Effect::Payment),
        (op::SSTORE, _) => Some(Effect::Write),
        (op::LOG0..=op::LOG4, _) => Some(Effect::Log),
        (op::RETURN, _) => (value.operands().len() > 0).then_some(Effect::Return),
        _ => None,
    }
}

/// For each block, whether one of the forks decides if it runs, and how.
fn steering(forks: &[Block], blocks: usize) -> Vec<Option<Way>> {
    let mut steered = vec![None; blocks];
    // One pass serves as many forks as a word has bits.
    for forks in forks.chunks(u128::BITS as usize) {
        // For each block, the forks whose first side leads to it, and those whose second does.
        let (mut after, mut guards) = (vec![[0u128; 2]; blocks], 0);
        for (index, fork) in forks.iter().enumerate() {
            guards |= u128::from(fork.is(abi::BLOCK_GUARD)) << index;
            fork.successors().enumerate().for_each(|(side, next)| after[next.index()][side] |= 1 << index);
        }
        for block in forks[0].function().all_blocks().filter(|block| !block.reverts()) {
            let [first, second] = after[block.index()];
            for next in block.successors().filter(|next| next.id() > block.id()) {
                after[next.index()] = [after[next.index()][0] | first, after[next.index()][1] | second];
            }
            if (first ^ second) & !guards != 0 {
                steered[block.index()] = Some(Way::If);
            } else if first != second {
                steered[block.index()].get_or_insert(Way::Require);
            }
        }
    }
    steered
}

impl Value<'_> {
    /// Whether the value itself reaches a branch of the program's, an effect or the function's result. For a call,
    /// that is its success flag.
    pub fn is_used(self) -> bool {
        let is_tested = self.block().condition().is_some_and(|condition| condition.unnegated().0 == self);
        if is_tested && self.as_call().is_some() {
            return true;
        }
        let carries =
            |user: Value, _: Value| op::is_pure(user.op()) || matches!(user.op(), op::PHI | op::BLEND | op::MLOAD);
        let reached = self.function().flow_from(|value| value == self, carries);
        self.function().all_values().skip(self.index() + 1).any(|user| {
            let is_use = match user.op() {
                op::JUMPI => {
                    self.as_call().is_some() || !user.block().is(abi::BLOCK_BOILERPLATE) || !is_validation(user)
                }
                op::RETURN | op::REVERT | op::STATICCALL | op::INTERNAL_CALL => true,
                op::MSTORE => !user.operand(0).is_constant() && self.as_call().is_some(),
                operation => op::changes_state(operation),
            };
            is_use && user.operands().any(|operand| operand.is_in(&reached))
        })
    }
}

/// The ABI decoder's check that a word fits its type.
fn is_validation(branch: Value) -> bool {
    let test = branch.operand(0).unnegated().0;
    matches!(test.op(), op::EQ | op::SUB | op::XOR) && test.operands().all(|it| !it.is_constant())
}
