//! Runs a function on given inputs, and follows what becomes of the operation's wrapped result. Branches that have
//! nothing to do with the operation are taken to go the attacker's way, and each loop makes one pass.

use std::cmp::Ordering;

use evmgate_plugin_api::payment::{pulls_in, token_transfer};
use evmgate_plugin_api::{Block, Call, Id, NONE, U256, Value, abi, op, spend};
use rustc_hash::FxHashMap;

use super::arithmetic::{Arithmetic, Kind};
use super::error::{Error, Slot, inherited, is_flipped};
use super::inputs::is_affordable;
use super::plan::{Plan, Sink};
use super::uses::{Cell, hash, is_computed, is_store};

pub enum Outcome<'a> {
    /// The wrapped number did harm here, and the function went on to succeed.
    Harm {
        sink: Sink,
        at: Value<'a>,
        pays_too_much: bool,
    },
    /// The function succeeded with no harm done.
    Harmless,
    /// The operation did not wrap.
    InRange,
    /// This value has to be this word instead, for the run to go on.
    Needs(Value<'a>, U256),
    Stuck,
}

pub struct Trial<'a, 'p> {
    pub plan: &'p Plan<'a, 'p>,
    pub inputs: FxHashMap<Cell, U256>,
    pub slots: &'p mut [Slot],
    /// Picks among the branches that are left open.
    pub seed: u64,
    /// Whether to go on when the operation does not wrap.
    pub goes_on: bool,
    /// The last block in the function's order that the last run got to.
    pub reached: Id,
    /// The operands' words when the operation last ran.
    pub operands: [U256; 2],
}

#[derive(Default)]
struct Progress<'a> {
    stored: FxHashMap<Cell, Id>,
    /// How often each loop header has been come back to.
    repeated: FxHashMap<Id, u8>,
    /// How the tests that are not computed have come out, so that a repeated one comes out the same.
    decided: FxHashMap<Cell, bool>,
    is_past_site: bool,
    harm: Option<(Sink, Value<'a>)>,
    has_fooled_guard: bool,
    pays_too_much: bool,
}

impl<'a> Trial<'a, '_> {
    fn slot(&self, value: Value) -> Slot {
        value.constant().map_or_else(|| self.slots[value.index()], |word| Slot { word, ..Slot::default() })
    }

    pub fn word(&self, value: Value) -> U256 {
        self.slot(value).word
    }

    pub fn run(&mut self) -> Outcome<'a> {
        let function = self.plan.operation.value.function();
        let (mut block, mut from, mut progress) = (function.block(0), None::<Block>, Progress::default());
        self.reached = 0;
        loop {
            self.reached = self.reached.max(block.id());
            spend(2);
            if block.is_loop_header() && from.is_some_and(|from| from.id() >= block.id()) {
                let returns = progress.repeated.entry(block.id()).or_default();
                *returns += 1;
                // From its second pass on, a loop is left wherever it can be, and so every later pass is the same.
                if *returns > 2 {
                    return Outcome::Stuck;
                }
            }
            if self.plan.has_work[block.index()]
                && let Err(outcome) = self.execute(block, from, &mut progress)
            {
                return outcome;
            }
            if progress.is_past_site && (block.id() > self.plan.last_block || block.successors().len() == 0) {
                let harm = progress.harm.filter(|_| progress.has_fooled_guard || !progress.pays_too_much);
                return harm.map_or(Outcome::Harmless, |(sink, at)| Outcome::Harm {
                    sink,
                    at,
                    pays_too_much: progress.pays_too_much,
                });
            }
            match self.next(block, &mut progress) {
                Ok(next) => (from, block) = (Some(block), next),
                Err(outcome) => return outcome,
            }
        }
    }

    fn next(&self, block: Block<'a>, progress: &mut Progress<'a>) -> Result<Block<'a>, Outcome<'a>> {
        let plan = self.plan;
        let is_open = |next: &Block| !next.reverts() && (progress.is_past_site || plan.leads_to_site[next.index()]);
        let Some(condition) = block.condition() else { return block.successors().find(is_open).ok_or(Outcome::Stuck) };
        let header = block.loop_header();
        let leaves = |next: &Block| header.is_some_and(|header| !header.loop_range().contains(&next.id()));
        let is_done = header.is_some_and(|header| progress.repeated.contains_key(&header.id()));
        if is_done && let Some(exit) = block.successors().filter(is_open).find(leaves) {
            return Ok(exit);
        }
        // What a second pass would check says nothing of the first.
        if !plan.obeyed[block.index()] || is_done {
            let open = [0, 1].map(|side| block.successors().nth(side).filter(is_open));
            return self.choose(block, condition, open, progress).ok_or(Outcome::Stuck);
        }
        let slot @ Slot { word, .. } = self.slot(condition);
        let [taken, other] = [word.is_zero(), !word.is_zero()].map(|side| block.successors().nth(usize::from(side)));
        let misses_sink = |next: &Block| {
            progress.is_past_site
                && progress.harm.is_none()
                && !plan.leads_to_sink[next.index()]
                && other.is_some_and(|other| plan.leads_to_sink[other.index()])
        };
        let is_fooled =
            is_flipped(condition, slot, plan.operation) && other.is_some_and(|other| self.is_refusal(block, other));
        let taken = taken.filter(|next| is_open(next) && (is_fooled || !misses_sink(next)));
        let taken = taken.ok_or(Outcome::Needs(condition, U256::from(word.is_zero())))?;
        if is_fooled && let Some(branch) = block.branch() {
            progress.has_fooled_guard = true;
            progress.harm = progress.harm.or(Some((Sink::Guard, branch)));
        }
        Ok(taken)
    }

    /// One of the open ways from a branch that is not computed: into loops, toward a sink, and else by the seed.
    fn choose(
        &self,
        block: Block<'a>,
        condition: Value,
        open: [Option<Block<'a>>; 2],
        progress: &mut Progress,
    ) -> Option<Block<'a>> {
        let (test, same) = condition.unnegated();
        let is_lasting =
            !block.is(abi::BLOCK_BOILERPLATE) && block.loop_header().is_none() && !test.comes_from(abi::FROM_STORAGE);
        let (cell, truth) = (self.plan.uses.cell(test), |side: usize| (side == 0) == same);
        let decided = progress.decided.get(&cell).copied();
        let ways = (0..2)
            .filter(|&side| decided.is_none_or(|it| it == truth(side)))
            .filter_map(|side| Some((side, open[side]?)));
        let (side, next) = ways.max_by_key(|&(side, next)| {
            let stays = block.loop_header().is_none_or(|header| header.loop_range().contains(&next.id()));
            (stays, self.plan.leads_to_sink[next.index()], truth(side) == (hash((self.seed, cell)) & 1 == 0))
        })?;
        if is_lasting {
            progress.decided.insert(cell, truth(side));
        }
        Some(next)
    }

    /// Whether going this way is how the program turns a caller down: by a revert or, in old code, by doing nothing.
    /// A test of the result against its own operand is an overflow check instead.
    fn is_refusal(&self, branch: Block<'a>, way: Block<'a>) -> bool {
        let operation = self.plan.operation;
        let parts =
            || branch.condition().into_iter().flat_map(|it| it.slice(|it| is_computed(it) && it != operation.value));
        let is_operand =
            |part: Value| operation.operands().iter().any(|it| it.comes_from(abi::FROM_CHOICE) && it.equals(part));
        let does_nothing = || {
            let (function, later) = (way.function(), way.later_blocks(|_, _| true));
            let follows = |it: Value| it.block() == way || later[it.block().index()];
            !function.is(abi::FUNCTION_VIEW)
                && !function.all_values().any(|it| op::changes_state(it.op()) && follows(it))
        };
        !branch.is(abi::BLOCK_BOILERPLATE) && (way.reverts() || !parts().any(is_operand) && does_nothing())
    }

    fn execute(
        &mut self,
        block: Block<'a>,
        from: Option<Block>,
        progress: &mut Progress<'a>,
    ) -> Result<(), Outcome<'a>> {
        let plan = self.plan;
        let edge = || block.predecessors().position(|it| Some(it) == from).unwrap_or(0);
        for value in block.values().filter(|value| value.is_in(&plan.computed)) {
            let copy = |source: Value| Slot { source: source.id(), ..self.slot(source) };
            let cell = plan.uses.cell(value);
            let slot = match (value.op(), value.as_call()) {
                (op::PHI, _) => self.entered(value, copy(value.operand(edge()))),
                (operation, _) if op::is_pure(operation) => self.compute(value, progress)?,
                _ if is_store(value) => {
                    progress.stored.insert(cell, value.operand(1).id());
                    let is_wrong = matches!(self.slot(value.operand(1)).error, Error::Wrapped(_));
                    progress.note(is_wrong.then_some(Sink::Write), value);
                    continue;
                }
                (op::JUMPI, _) => continue,
                (_, call) => {
                    call.map_or(Ok(()), |call| self.pay(call, progress))?;
                    match progress.stored.get(&cell) {
                        Some(&source) => copy(value.function().value(source)),
                        None => Slot {
                            word: self.inputs.get(&cell).copied().unwrap_or(U256::ONE),
                            error: Error::None,
                            source: NONE,
                        },
                    }
                }
            };
            self.slots[value.index()] = slot;
        }
        Ok(())
    }

    /// A sum that starts at zero cannot wrap in its first pass, so it starts as if one had been made.
    fn entered(&self, phi: Value, slot: Slot) -> Slot {
        let operation = self.plan.operation;
        let is_running = phi.block().is_loop_header()
            && operation.kind != Kind::Subtract
            && operation.operands().iter().any(|it| it.uncast() == phi);
        if is_running && slot.word < U256::from(2) && slot.error == Error::None {
            let is_half_full = operation.bits < 256 && self.seed % 2 == 1;
            Slot { word: if is_half_full { operation.largest() / U256::from(2) } else { U256::from(2) }, ..slot }
        } else {
            slot
        }
    }

    fn pay(&self, call: Call<'a>, progress: &mut Progress<'a>) -> Result<(), Outcome<'a>> {
        let words = std::iter::once(call.ether()).chain(call.arguments());
        let is_wrong =
            words.clone().any(|it| it.is_in(&self.plan.computed) && matches!(self.slot(it).error, Error::Wrapped(_)));
        progress.note(Sink::of(call.value()).filter(|_| is_wrong), call.value());
        let amount = token_transfer(call).map_or(Some(call.ether()), |transfer| transfer.amount);
        match amount.filter(|it| it.is_in(&self.plan.computed)).map(|it| (it, self.slot(it))) {
            Some((amount, slot)) if slot.error == Error::None && !is_affordable(slot.word) => {
                progress.pays_too_much = true;
                if pulls_in(call) { Err(Outcome::Needs(amount, U256::ONE << 96)) } else { Ok(()) }
            }
            _ => Ok(()),
        }
    }

    fn compute(&mut self, value: Value<'a>, progress: &mut Progress) -> Result<Slot, Outcome<'a>> {
        let mut slots = [Slot::default(); 3];
        slots.iter_mut().zip(value.operands()).for_each(|(slot, operand)| *slot = self.slot(operand));
        let word = op::evaluate(value.op(), slots.map(|it| it.word)).unwrap_or_default();
        let operation = self.plan.operation;
        let mut error = inherited(value, word, [slots[0], slots[1]], operation);
        if value == operation.value && !std::mem::replace(&mut progress.is_past_site, true) {
            self.operands = operation.operands().map(|it| self.word(it));
            error = match operation.overflow(self.operands) {
                Ordering::Equal if self.goes_on => Error::None,
                Ordering::Equal => return Err(Outcome::InRange),
                // The earlier wrap is the flaw, or this one undoes it.
                _ if self.has_wrapped_operand() => return Err(Outcome::Stuck),
                way if operation.bits < 256 => Error::Uncut(way),
                way => Error::Wrapped(way),
            };
        }
        Ok(Slot { word, error, source: NONE })
    }

    fn has_wrapped_operand(&self) -> bool {
        let Arithmetic { bits, is_signed, .. } = self.plan.operation;
        let mut earlier = self.plan.operation.operands().into_iter().filter_map(|it| Arithmetic::of(it.uncast()));
        earlier.any(|it| Arithmetic { bits, is_signed, ..it }.overflow(it.operands().map(|it| self.word(it))).is_ne())
    }
}

impl<'a> Progress<'a> {
    fn note(&mut self, sink: Option<Sink>, at: Value<'a>) {
        if sink > self.harm.map(|(known, _)| known) {
            self.harm = sink.map(|sink| (sink, at));
        }
    }
}
