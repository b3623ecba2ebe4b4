//! Looks for an input on which a loop makes no progress, by running the lifted code on made-up inputs. Only
//! the values that bear on the loop are computed, and checks that have nothing to do with it are taken to pass.

use std::hash::BuildHasher;

use evmgate_plugin_api::{Access, Block, Function, Id, U256, Value, abi, op};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::shape::{Shape, closure};

const TRIALS: u64 = 40;
/// Further trials, on inputs at the edges: negative, huge, or next to a constant that the code tests for.
const EDGE_TRIALS: u64 = 12;
/// Enough for an 8-bit counter to wrap twice.
const MOST_PASSES: usize = 560;
/// Operations for all trials of one loop.
const BUDGET: usize = 400_000;
const SAMPLES: [u64; 16] = [0, 0, 0, 1, 1, 1, 2, 2, 3, 3, 4, 5, 7, 10, 100, 255];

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

/// What to compute for one loop.
struct Plan<'a, 's> {
    shape: &'s Shape<'a>,
    function: &'a Function<'a>,
    computed: Vec<bool>,
    /// The blocks whose branch is followed as computed.
    obeyed: Vec<bool>,
    leads_to_loop: Vec<bool>,
    /// Variables that something sets to zero or lets the caller set so.
    may_be_zero: &'s dyn Fn(Access<'a>) -> bool,
    is_data_driven: bool,
    links: Vec<Value<'a>>,
    /// For each variable, the fields that the function reads.
    fields: FxHashMap<Id, Vec<Field<'a>>>,
    /// Whether the exits depend on other contracts or on balances.
    looks_outside: bool,
    /// The large constants that inputs are compared with on the way to the loop.
    limits: Vec<U256>,
    /// The loads of calldata from which the loop takes one byte, and the bytes that it tests for.
    byte_loads: Vec<Value<'a>>,
    alphabet: Vec<U256>,
}

/// A read, and those of its bytes that hold one number.
type Field<'a> = (Access<'a>, u32);

struct Trial<'a, 'p> {
    plan: &'p Plan<'a, 'p>,
    seed: u64,
    words: &'p mut [U256],
    storage: FxHashMap<(u16, U256), U256>,
    /// Counts the events after which the outside world may answer differently.
    epoch: u64,
    budget: &'p mut usize,
}

fn is_input(value: &Value) -> bool {
    matches!(
        value.op(),
        op::CALLDATALOAD
            | op::SLOAD
            | op::TLOAD
            | op::MLOAD
            | op::RESULT
            | op::CALLVALUE
            | op::IMMUTABLE
            | op::TIMESTAMP
    )
}

/// The load of calldata whose first byte this takes.
fn first_byte_of<'a>(value: Value<'a>) -> Option<Value<'a>> {
    let (word, constant) = value
        .with_constant()
        .filter(|(word, _)| matches!(word.op(), op::CALLDATALOAD | op::MLOAD) && word.comes_from(abi::FROM_CALLDATA))?;
    let picks = match value.op() {
        op::BYTE => U256::ZERO,
        op::SHR => U256::from(248),
        op::AND => U256::from(0xff) << 248,
        _ => return None,
    };
    (constant == picks).then_some(word)
}

fn input_identity(value: Value) -> (u16, Id, u32) {
    value.as_access().map_or((value.op(), value.class(), 0), |read| (value.op(), read.variable_id(), read.bytes()))
}

pub fn search<'a>(shape: &Shape<'a>, may_be_zero: &dyn Fn(Access<'a>) -> bool) -> Outcome {
    let plan = Plan::new(shape, may_be_zero);
    let (mut words, mut budget) = (vec![U256::ZERO; plan.function.values.len()], BUDGET);
    let mut worst = Outcome::Untried;
    for seed in 0..TRIALS + if plan.is_data_driven { 0 } else { EDGE_TRIALS } {
        let mut trial = Trial {
            plan: &plan,
            seed,
            words: &mut words,
            storage: FxHashMap::default(),
            epoch: 0,
            budget: &mut budget,
        };
        // On a huge input, a loop that is only long looks like a drift.
        let outcome = trial.run().filter(|&outcome| seed < TRIALS || outcome == Outcome::Repeats);
        worst = worst.max(outcome.unwrap_or(Outcome::Untried));
        if worst >= Outcome::Drifts || budget == 0 {
            break;
        }
    }
    worst
}

impl<'a, 's> Plan<'a, 's> {
    fn new(shape: &'s Shape<'a>, may_be_zero: &'s dyn Fn(Access<'a>) -> bool) -> Self {
        let header = shape.header;
        let function = header.function();
        let mut leads_to_loop = header.earlier_blocks(|_, _| true);
        leads_to_loop[header.index()] = true;
        let on_the_way = || function.all_blocks().filter(|block| leads_to_loop[block.index()]);
        let writes: Vec<Access> =
            function.writes().filter(|write| leads_to_loop[write.value().block().index()]).collect();
        // Inside the loop every fork counts. Elsewhere, and for guards, only those that share an input with these.
        let is_fork = |block: &Block| header.loop_range().contains(&block.id()) && !block.is(abi::BLOCK_GUARD);
        let core = closure(on_the_way().filter(is_fork).filter_map(Block::condition), &writes);
        let is_shared = |value: &&Value| is_input(value) || value.op() == op::PHI;
        let inputs: FxHashSet<_> = core.iter().filter(is_shared).map(|&value| input_identity(value)).collect();
        let related = function.flow_from(
            |value| inputs.contains(&input_identity(value)),
            |user, _| op::is_pure(user.op()) || user.op() == op::PHI,
        );
        let mut obeyed = vec![false; function.blocks.len()];
        for block in on_the_way() {
            let is_decoding = |condition: Value| {
                block.is(abi::BLOCK_BOILERPLATE)
                    && (condition.comes_from(abi::FROM_SIZE) || !block.is(abi::BLOCK_GUARD))
            };
            obeyed[block.index()] =
                is_fork(&block) || block.condition().is_some_and(|it| it.is_in(&related) && !is_decoding(it));
        }
        let mut computed = vec![false; function.values.len()];
        let conditions = on_the_way().filter(|block| obeyed[block.index()]).filter_map(Block::condition);
        closure(conditions, &writes).into_iter().for_each(|value| computed[value.index()] = true);
        let is_data_driven = shape.drivers.iter().any(|&value| {
            let looks_up = matches!(value.op(), op::SLOAD | op::MLOAD | op::RESULT | op::KECCAK256);
            looks_up
                && shape.holds(value)
                && value.operands().take(if value.op() == op::KECCAK256 { 8 } else { 1 }).any(|it| shape.varies(it))
        });
        let mut fields: FxHashMap<Id, Vec<Field>> = FxHashMap::default();
        for value in function.all_values().filter(|value| value.is_in(&computed)) {
            let Some(read) = value.uncast().as_access().filter(|read| !read.is_write()) else { continue };
            // The optimizer reads a slot once for all of its fields, and only the shifts tell them apart.
            let bytes = read.bytes() & u32::MAX.unbounded_shl(value.cast_shift().max(0) as u32 / 8);
            let known = fields.entry(read.variable_id()).or_default();
            if bytes != 0 && known.iter().all(|field| field.1 != bytes) {
                known.push((read, bytes));
            }
        }
        let looks_outside =
            shape.drivers.iter().any(|&it| it.comes_from(abi::FROM_CALL | abi::FROM_BALANCE) && shape.holds(it));
        let checks = on_the_way().filter(|block| obeyed[block.index()] && !block.is(abi::BLOCK_BOILERPLATE));
        let limits =
            (checks.filter(|block| block.id() < header.id()).filter_map(Block::condition).flat_map(Value::tests))
                .filter(|test| matches!(test.op(), op::LT | op::GT))
                .filter_map(|test| Some(test.with_constant()?.1).filter(|limit| limit.bit_len() > 8))
                .collect();
        let byte_loads = core.iter().filter_map(|&value| first_byte_of(value)).filter(|&it| shape.holds(it)).collect();
        let alphabet = (header.loop_blocks().filter(|block| !block.is(abi::BLOCK_BOILERPLATE)))
            .filter_map(Block::condition)
            .flat_map(Value::tests)
            .filter_map(|test| test.with_constant())
            .map(|(_, word)| if word.trailing_zeros() >= 248 { word >> 248 } else { word })
            .filter(|byte| byte.bit_len() <= 8)
            .collect();
        Self {
            shape,
            byte_loads,
            alphabet,
            limits,
            function,
            fields,
            looks_outside,
            computed,
            obeyed,
            leads_to_loop,
            may_be_zero,
            is_data_driven,
            links: shape.links(),
        }
    }
}

impl<'a> Trial<'a, '_> {
    fn word(&self, value: Value) -> U256 {
        value.constant().unwrap_or_else(|| self.words[value.index()])
    }

    fn hash(&self, key: impl std::hash::Hash) -> u64 {
        let hash = FxBuildHasher.hash_one((self.seed, key)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        hash ^ hash >> 29
    }

    fn sample(&self, key: impl std::hash::Hash) -> U256 {
        U256::from(SAMPLES[(self.hash(key) >> 20) as usize % SAMPLES.len()])
    }

    fn positive(&self, key: impl std::hash::Hash) -> U256 {
        self.sample(key) + U256::from(2)
    }

    /// In every other edge trial, all inputs lie just above one limit.
    fn limit(&self) -> Option<U256> {
        let round = self.seed.checked_sub(TRIALS).filter(|round| round % 2 == 0)?;
        self.plan.limits.get((round / 2) as usize % self.plan.limits.len().max(1)).copied()
    }

    fn byte(&self, offset: U256) -> U256 {
        let pick = (self.hash(offset) >> 20) as usize % (self.plan.alphabet.len() * 3 / 2 + 1);
        self.plan.alphabet.get(pick).copied().unwrap_or_else(|| self.sample(offset))
    }

    fn argument(&self, offset: U256) -> U256 {
        let small = self.sample((op::CALLDATALOAD, offset));
        match self.limit() {
            Some(limit) => limit.wrapping_add(small),
            None if self.seed >= TRIALS && self.hash(offset) >> 20 & 1 == 0 => !small,
            None => small,
        }
    }

    /// `None` if the trial does not get to the loop.
    fn run(&mut self) -> Option<Outcome> {
        let (shape, header) = (self.plan.shape, self.plan.shape.header);
        let (mut block, mut from) = (self.plan.function.block(0), None);
        let mut seen: FxHashMap<u64, usize> = FxHashMap::default();
        let mut nearest: Vec<Option<U256>> = vec![None; shape.exits.len()];
        let (mut passes, mut last_progress, mut steps) = (0, 0, 0);
        let mut visited = Vec::new();
        loop {
            self.execute(block, from)?;
            steps += 1;
            if block == header {
                (passes, steps) = (passes + 1, 0);
                if let Some(earlier) = seen.insert(self.state(), passes) {
                    // A link that points to itself is a ring too.
                    let is_followed = |link: &Value<'a>| {
                        visited.contains(&link.block().id()) && !self.is_left_unused(*link, &visited)
                    };
                    let is_stuck = passes - earlier == 1 && !self.plan.links.iter().any(is_followed);
                    return Some(if is_stuck || !self.plan.is_data_driven {
                        Outcome::Repeats
                    } else {
                        Outcome::Cycles
                    });
                }
                visited.clear();
                if passes == MOST_PASSES {
                    let stalled = last_progress < MOST_PASSES / 2;
                    return Some(if stalled && !self.plan.is_data_driven { Outcome::Drifts } else { Outcome::Ends });
                }
            }
            if !self.plan.links.is_empty() {
                visited.push(block.id());
            }
            if let Some(exit) = shape.exits.iter().position(|&exit| exit == block) {
                let distance = self.distance(block);
                if nearest[exit].is_none_or(|nearest| distance < nearest) {
                    (nearest[exit], last_progress) = (Some(distance), passes);
                }
            }
            let next =
                self.next(block, passes > 0, steps).filter(|_| steps < 4 * self.plan.function.blocks.len() + 2000);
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
        let stored = self.storage.iter().fold(0, |all: u64, entry| all.wrapping_add(self.hash(entry)));
        phis.fold(self.hash((stored, self.epoch)), |all, phi| self.hash((all, self.word(phi))))
    }

    /// How far an exit's test is from going the other way.
    fn distance(&self, exit: Block) -> U256 {
        let tests = exit.condition().map(Value::tests).unwrap_or_default();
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
        let mut open = block.successors().filter(is_open);
        let count = open.clone().count();
        open.nth((self.hash((block.id(), if is_inside { 0 } else { steps })) >> 20) as usize % count.max(1))
    }

    /// `None` once the budget is spent.
    fn execute(&mut self, block: Block<'a>, from: Option<Block>) -> Option<()> {
        let (computed, cost) = (&self.plan.computed, 1 + block.record().values.len as usize / 4);
        *self.budget = self.budget.saturating_sub(cost);
        if *self.budget == 0 {
            return None;
        }
        let edge = block.predecessors().position(|predecessor| Some(predecessor) == from).unwrap_or(0);
        let choose =
            |phi: Value| (phi.index(), phi.operands().nth(edge).map_or(U256::ZERO, |choice| self.word(choice)));
        let chosen: Vec<(usize, U256)> = block.phis().filter(|phi| phi.is_in(computed)).map(choose).collect();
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
        Some(())
    }

    fn compute(&mut self, value: Value<'a>) -> U256 {
        let operand = |index: usize| value.operands().nth(index).map_or(U256::ZERO, |operand| self.word(operand));
        match value.op() {
            operation if op::is_pure(operation) => {
                op::evaluate(operation, [operand(0), operand(1), operand(2)]).unwrap_or_default()
            }
            op::KECCAK256 => {
                let hash = value.operands().fold(0, |all, word| self.hash((all, self.word(word))));
                U256::from_limbs([hash, self.hash(hash), self.hash(!hash), self.hash(hash ^ 1)])
            }
            op::SSTORE | op::TSTORE => {
                self.storage.insert((value.op() - 1, operand(0)), operand(1));
                U256::ZERO
            }
            op::SLOAD | op::TLOAD => {
                self.storage.get(&(value.op(), operand(0))).copied().unwrap_or_else(|| self.initial(value, operand(0)))
            }
            op::MLOAD if value.inputs().any(|content| self.plan.shape.holds(content)) => {
                let word = self.sample((operand(0), self.epoch));
                self.epoch += 1;
                word
            }
            op::CALLDATALOAD | op::MLOAD if self.plan.byte_loads.contains(&value) => self.byte(operand(0)) << 248,
            op::CALLDATALOAD => self.argument(operand(0)),
            op::CALLVALUE => self.sample((value.op(), operand(0))),
            op::MLOAD => self.sample(operand(0)),
            op::CALL => U256::from(self.hash((value.id(), self.epoch)) >> 20 & 1),
            op::STATICCALL => {
                U256::from(value.operands().skip(1).fold(1, |all, word| self.hash((all, self.word(word)))) | 1)
            }
            op::RESULT if value.is(abi::VALUE_BOOLEAN) => {
                self.sample((operand(0), value.detail(), self.epoch)) & U256::ONE
            }
            op::RESULT | op::BALANCE | op::SELFBALANCE => self.positive((operand(0), value.detail(), self.epoch)),
            op::GAS => {
                self.epoch += 1;
                U256::from(3_000_000u64.saturating_sub(20_000 * self.epoch))
            }
            op::CALLDATASIZE | op::RETURNDATASIZE => U256::from(100),
            _ => self.positive((value.op(), value.detail())),
        }
    }

    /// A slot before the function writes it. Each field that the contract reads gets a number of its own.
    fn initial(&self, read: Value<'a>, slot: U256) -> U256 {
        let Some(access) = read.as_access() else { return U256::ZERO };
        // An amount that is counted up to a cap may have got there.
        let is_room = |room: &&Value| {
            room.op() == op::SUB
                && room.operand(1).as_access().is_some_and(|it| it.overlaps(access))
                && access.bytes() == u32::MAX
        };
        let room = (self.seed % 4 == 3).then(|| self.plan.shape.drivers.iter().find(is_room)).flatten();
        if let Some(cap) = room.and_then(|room| room.operand(0).constant()).filter(|cap| !cap.is_zero()) {
            return cap;
        }
        self.plan.fields.get(&access.variable_id()).into_iter().flatten().fold(U256::ZERO, |word, &(field, bytes)| {
            let (position, size) = (bytes.trailing_zeros() as usize, bytes.count_ones());
            let mask = field.mask() & U256::MAX << (8 * position);
            let number = if size == 1 || (self.plan.may_be_zero)(field) {
                self.sample((slot, position))
            } else {
                self.positive((slot, position))
            };
            let number = if size == 1 {
                number & U256::from(if number > U256::from(3) { 1 } else { 3 })
            } else {
                number.wrapping_add(self.limit().unwrap_or_default())
            };
            word & !mask | (number << (8 * position)) & mask
        })
    }
}
