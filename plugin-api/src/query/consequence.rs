//! What a value decides, by flowing into an effect or by steering the code to one.

use super::{Access, Block, Value};
use crate::payment::{is_query, pays_out};
use crate::{Function, abi, op};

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
    const MOST_READ_BACKS: usize = 3;
    let carries = |user: Value, _: Value| !op::is_call(user.op()) || user.as_call().is_some_and(is_query);
    let mut reached = function.flow_from(&is_seed, carries);
    for _ in 0..MOST_READ_BACKS {
        let stored: Vec<Access> =
            function.writes().filter(|write| write.stored().is_some_and(|it| it.is_in(&reached))).collect();
        let reads_back = |read: &Access| {
            stored.iter().any(|write| write.value().id() < read.value().id() && write.same_place(*read))
        };
        let new: Vec<Value> =
            function.reads().filter(reads_back).map(Access::value).filter(|read| !read.is_in(&reached)).collect();
        if new.is_empty() {
            break;
        }
        reached = function.flow_from(|value| value.is_in(&reached) || new.contains(&value), carries);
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
    for fork in forks.iter().take(16) {
        let sides = fork.successors().map(|side| {
            let mut later = side.later_blocks(|from, to| from.id() < to.id());
            later[side.index()] = !side.reverts();
            later
        });
        let sides: Vec<Vec<bool>> = sides.collect();
        let kind = if fork.is(abi::BLOCK_GUARD) { Way::Require } else { Way::If };
        for block in (0..blocks).filter(|&block| sides[0][block] != sides[1][block]) {
            steered[block] = steered[block].filter(|&known| known == Way::If).or(Some(kind));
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
