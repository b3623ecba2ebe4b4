//! Looks for an input on which a loop makes no progress, by running the lifted code on made-up inputs.

use evmgate_plugin_api::{Access, Block, Id, U256, Value, abi, op, spend};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::inputs::{Inputs, TRIALS};
use super::plan::Plan;
use super::shape::Shape;

const EDGE_TRIALS: u64 = 12;
/// Enough for an 8-bit counter to wrap twice.
const MOST_PASSES: usize = 560;
/// One trial goes on after that, if it keeps nearing an exit that is no further off than this.
const IN_SIGHT: U256 = U256::from_limbs([1 << 16, 0, 0, 0]);
/// Blocks that the trials of one loop may spend in long counts before or inside it. A block costs over 16 gas, and a
/// transaction has at most 2^24 (EIP-7825), so an input that needs more never gets through them.
const BLOCKS_OF_TRANSACTION: usize = 1 << 20;
/// What it costs to run a block, beside its values.
const STEPS_OF_BLOCK: usize = 2;

/// From the best to the worst.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Outcome {
    /// No trial got to the loop.
    Untried,
    Ends,
    /// It went round stored or loaded data that may never be so.
    Cycles,
    /// It came no nearer to any exit.
    Drifts,
    /// Its state came back.
    Repeats,
}

struct Trial<'a, 'p> {
    plan: &'p Plan<'a, 'p>,
    inputs: Inputs<'a, 'p>,
    /// For each exit, its tests.
    tests: &'p [Vec<Value<'a>>],
    words: &'p mut [U256],
    storage: FxHashMap<(u16, U256), U256>,
    /// Counts the events after which the outside world may answer differently.
    epoch: u64,
    /// Whether no trial of this loop has yet gone past `MOST_PASSES`.
    may_go_far: &'p mut bool,
    /// What is left of `BLOCKS_OF_TRANSACTION`.
    spare_blocks: &'p mut usize,
}

/// Tries the loop as its function gets to it. That costs a run of all that comes before, which is too much for each
/// of a helper's hundreds of copies. So a later copy is first tried alone, with any values from before it, and is done
/// with if it ends on all of those.
pub fn search<'a>(shape: &Shape<'a>, is_later_copy: bool, may_be_zero: &dyn Fn(Access<'a>) -> bool) -> Outcome {
    if is_later_copy && worst_outcome(&Plan::new(shape, true, may_be_zero)) == Outcome::Ends {
        return Outcome::Ends;
    }
    worst_outcome(&Plan::new(shape, false, may_be_zero))
}

fn has_constant_bound(header: Block) -> bool {
    let is_count = |side: Value| side.uncast().op() == op::PHI;
    let is_bound = |test: &Value| test.with_constant().is_some_and(|(side, bound)| is_count(side) && !bound.is_zero());
    header.condition().is_some_and(|condition| condition.tests().iter().any(is_bound))
}

fn worst_outcome(plan: &Plan) -> Outcome {
    let (shape, mut may_go_far, mut spare_blocks) = (plan.shape, true, BLOCKS_OF_TRANSACTION);
    let mut words = vec![U256::ZERO; plan.function.values.len()];
    let tests: Vec<_> = shape.exits.iter().map(|exit| exit.condition().map(Value::tests).unwrap_or_default()).collect();
    let mut worst = Outcome::Untried;
    // The edges only show a state that comes back, which one with a counter never does.
    let has_counter = shape.header.phis().any(|phi| phi.is_in(&plan.computed) && shape.is_counter(phi));
    for seed in 0..TRIALS + if !plan.is_data_driven && !has_counter { EDGE_TRIALS } else { 0 } {
        // A huge input makes any loop long.
        spare_blocks *= usize::from(seed < TRIALS);
        let mut trial = Trial {
            plan,
            inputs: Inputs { plan, seed },
            may_go_far: &mut may_go_far,
            spare_blocks: &mut spare_blocks,
            tests: &tests,
            words: &mut words,
            storage: FxHashMap::default(),
            epoch: 0,
        };
        // On a huge input, a loop that is only long looks like a drift.
        let outcome = trial.run().filter(|&outcome| seed < TRIALS || outcome == Outcome::Repeats);
        worst = worst.max(outcome.unwrap_or(Outcome::Untried));
        if worst >= Outcome::Drifts {
            break;
        }
    }
    worst
}

impl<'a> Trial<'a, '_> {
    fn word(&self, value: Value) -> U256 {
        value.constant().unwrap_or_else(|| self.words[value.index()])
    }

    /// `None` if the trial does not get to the loop.
    fn run(&mut self) -> Option<Outcome> {
        let (shape, header) = (self.plan.shape, self.plan.shape.header);
        let (mut block, mut from) = (self.plan.function.block(0), None);
        let mut seen: FxHashMap<u64, usize> = FxHashMap::default();
        let mut nearest: Vec<Option<U256>> = vec![None; shape.exits.len()];
        let (mut passes, mut last_progress, mut steps) = (0, 0, 0);
        // Of the steps since the header, those in a long count do not use up the usual number.
        let (usual_steps, mut counted) = (4 * self.plan.function.blocks.len() + 2000, 0);
        let (mut visited, mut goes_far) = (Vec::new(), false);
        if let Some(free) = &self.plan.free {
            free.iter().for_each(|value| self.words[value.index()] = self.inputs.argument(U256::from(value.class())));
            block = header;
        }
        loop {
            self.execute(block, from);
            steps += 1;
            if block == header {
                (passes, steps, counted) = (passes + 1, 0, 0);
                if let Some(earlier) = seen.insert(self.state(), passes) {
                    // A link that points to itself is a ring too.
                    let is_followed = |link: &Value<'a>| {
                        visited.contains(&link.block().id()) && !self.is_left_unused(*link, &visited)
                    };
                    let is_stuck = passes - earlier == 1
                        && !shape.searches_for_entry()
                        && !self.plan.links.iter().any(is_followed);
                    return Some(if is_stuck || !self.plan.is_data_driven {
                        Outcome::Repeats
                    } else {
                        Outcome::Cycles
                    });
                }
                visited.clear();
                if passes >= MOST_PASSES {
                    let stalled = passes - last_progress > MOST_PASSES / 2;
                    let is_in_sight = nearest.iter().flatten().all(|&distance| distance <= IN_SIGHT);
                    goes_far = goes_far || !stalled && is_in_sight && std::mem::take(self.may_go_far);
                    if stalled || !goes_far {
                        return Some(if stalled && !self.plan.is_data_driven {
                            Outcome::Drifts
                        } else {
                            Outcome::Ends
                        });
                    }
                }
            }
            if !self.plan.links.is_empty() {
                visited.push(block.id());
            }
            if let Some(exit) = shape.exits.iter().position(|&exit| exit == block) {
                let distance = self.distance(&self.tests[exit]);
                if nearest[exit].is_none_or(|nearest| distance < nearest) {
                    (nearest[exit], last_progress) = (Some(distance), passes);
                }
            }
            // Made-up data can make any loop endless, but not `for (uint j; j < 5000; j++)`.
            let is_long = steps - counted >= usual_steps / 2;
            if is_long && *self.spare_blocks > 0 && block.loop_header().is_some_and(has_constant_bound) {
                (counted, *self.spare_blocks) = (counted + 1, *self.spare_blocks - 1);
            }
            let next = self.next(block, passes > 0, steps).filter(|_| steps - counted < usual_steps);
            match next {
                Some(next) if passes == 0 || header.loop_range().contains(&next.id()) => {
                    (from, block) = (Some(block), next)
                }
                _ => return (passes > 0).then_some(Outcome::Ends),
            }
        }
    }

    /// Whether the pass, which ran these blocks, loaded the link but kept its old position.
    fn is_left_unused(&self, link: Value<'a>, visited: &[Id]) -> bool {
        let mut choices =
            self.plan.shape.drivers.iter().filter(|it| it.op() == op::PHI && !it.block().is_loop_header());
        choices.any(|phi| {
            let came_from =
                visited.iter().position(|&id| id == phi.block().id()).and_then(|at| visited.get(at.checked_sub(1)?));
            let mut edges = phi.block().predecessors().zip(phi.operands());
            edges.any(|(from, choice)| choice.uncast() == link && Some(&from.id()) != came_from)
        })
    }

    /// All that the next passes depend on.
    fn state(&self) -> u64 {
        let phis = self.plan.shape.header.phis().filter(|phi| phi.is_in(&self.plan.computed));
        let stored = self.storage.iter().fold(0, |all: u64, entry| all.wrapping_add(self.inputs.hash(entry)));
        phis.fold(self.inputs.hash((stored, self.epoch)), |all, phi| self.inputs.hash((all, self.word(phi))))
    }

    /// How far an exit's test is from going the other way.
    fn distance(&self, tests: &[Value]) -> U256 {
        let gap = |test: &Value| match test.op() {
            op::LT | op::GT => self.word(test.operand(0)).abs_diff(self.word(test.operand(1))),
            op::SLT | op::SGT | op::EQ => {
                let difference = self.word(test.operand(0)).wrapping_sub(self.word(test.operand(1)));
                difference.min(difference.wrapping_neg())
            }
            op::SUB => self.word(*test).min(self.word(*test).wrapping_neg()),
            _ => self.word(*test),
        };
        tests.iter().map(gap).fold(U256::ZERO, U256::saturating_add)
    }

    /// `None` if the code reverts or turns away from the loop.
    fn next(&mut self, block: Block<'a>, is_inside: bool, steps: usize) -> Option<Block<'a>> {
        let is_open = |next: &Block| !next.reverts() && (is_inside || self.plan.leads_to_loop[next.index()]);
        if let Some(condition) = block.condition().filter(|_| self.plan.obeyed[block.index()]) {
            return block.successors().nth(usize::from(self.word(condition).is_zero())).filter(is_open);
        }
        if block.successors().len() == 1 {
            return block.successors().find(is_open);
        }
        let mut open = block.successors().filter(is_open);
        let skipped = block.loop_header().filter(|_| self.plan.skipped[block.index()]);
        let way_out = skipped.and_then(|header| open.clone().find(|next| !header.loop_range().contains(&next.id())));
        let (count, turn) = (open.clone().count(), if is_inside && skipped.is_none() { 0 } else { steps });
        way_out.or_else(|| open.nth((self.inputs.hash((block.id(), turn)) >> 20) as usize % count.max(1)))
    }

    fn execute(&mut self, block: Block<'a>, from: Option<Block>) {
        spend(STEPS_OF_BLOCK);
        if !self.plan.has_work[block.index()] {
            return;
        }
        let computed = &self.plan.computed;
        let edge = block.predecessors().position(|predecessor| Some(predecessor) == from).unwrap_or(0);
        let choose =
            |phi: Value| (phi.index(), phi.operands().nth(edge).map_or(U256::ZERO, |choice| self.word(choice)));
        let chosen: SmallVec<[(usize, U256); 4]> = block.phis().filter(|phi| phi.is_in(computed)).map(choose).collect();
        chosen.into_iter().for_each(|(phi, word)| self.words[phi] = word);
        for value in block.values().filter(|value| value.op() != op::PHI) {
            if value.is_in(computed) {
                self.words[value.index()] = self.compute(value);
            }
            // A call that fails changes nothing. Memory that is not tracked may have changed with any store.
            let succeeded = matches!(value.op(), op::CALL | op::DELEGATECALL)
                && (!value.is_in(computed) || !self.word(value).is_zero());
            if succeeded && self.plan.looks_outside && self.plan.shape.holds(value) {
                self.epoch += 1;
            }
        }
    }

    fn compute(&mut self, value: Value<'a>) -> U256 {
        let operand = |index: usize| value.operands().nth(index).map_or(U256::ZERO, |operand| self.word(operand));
        match value.op() {
            operation if op::is_pure(operation) => {
                op::evaluate(operation, [operand(0), operand(1), operand(2)]).unwrap_or_default()
            }
            op::KECCAK256 => {
                let hash = value.operands().fold(0, |all, word| self.inputs.hash((all, self.word(word))));
                U256::from_limbs([hash, self.inputs.hash(hash), self.inputs.hash(!hash), self.inputs.hash(hash ^ 1)])
            }
            op::SSTORE | op::TSTORE => {
                self.storage.insert((value.op() - 1, operand(0)), operand(1));
                U256::ZERO
            }
            op::SLOAD | op::TLOAD => self
                .storage
                .get(&(value.op(), operand(0)))
                .copied()
                .unwrap_or_else(|| self.inputs.initial(value, operand(0))),
            op::MSTORE => {
                self.storage.insert((op::MLOAD, operand(0)), operand(1));
                U256::ZERO
            }
            op::MLOAD if self.plan.tracks_memory => {
                let (address, unwritten) = (operand(0), self.inputs.sample(operand(0)));
                *self.storage.entry((op::MLOAD, address)).or_insert(unwritten)
            }
            op::MLOAD if value.inputs().any(|content| self.plan.shape.holds(content)) => {
                let word = self.inputs.sample((operand(0), self.epoch));
                self.epoch += 1;
                word
            }
            op::CALLDATALOAD | op::MLOAD if self.plan.byte_loads.contains(&value) => {
                self.inputs.byte(operand(0)) << 248
            }
            op::CALLDATALOAD => self.inputs.argument(operand(0)),
            op::CALLVALUE => self.inputs.sample((value.op(), operand(0))),
            op::MLOAD => self.inputs.sample(operand(0)),
            op::CALL => U256::from(self.inputs.hash((value.id(), self.epoch)) >> 20 & 1),
            op::STATICCALL => {
                U256::from(value.operands().skip(1).fold(1, |all, word| self.inputs.hash((all, self.word(word)))) | 1)
            }
            op::RESULT if value.is(abi::VALUE_BOOLEAN) => {
                self.inputs.sample((operand(0), value.detail(), self.epoch)) & U256::ONE
            }
            op::RESULT | op::BALANCE | op::SELFBALANCE => {
                self.inputs.positive((operand(0), value.detail(), self.epoch))
            }
            op::GAS => {
                self.epoch += 1;
                U256::from(3_000_000u64.saturating_sub(20_000 * self.epoch))
            }
            op::CALLDATASIZE | op::RETURNDATASIZE => U256::from(100),
            _ => self.inputs.positive((value.op(), value.detail())),
        }
    }
}
