//! Which paths of a function remain under some assumptions. Locks, privileges and initializers are all told
//! this way, by what the code does.

use std::ops::Range;
use std::rc::Rc;

use super::work::{give_up, spend};
use super::{Access, Block, Known, Value};
use crate::{Function, Id, NONE, abi, op};

/// What a [`Run`] may take for granted.
pub trait Assumptions {
    /// Overrides what is known of a value.
    fn assume(&self, _value: Value) -> Option<Known> {
        None
    }

    /// Whether two values that the code compares are taken to differ. It is asked both ways round.
    fn differ(&self, _left: Value, _right: Value) -> bool {
        false
    }

    /// What `assume` and `differ` together say of a value. The optimizer compares by subtraction too.
    #[inline]
    fn verdict(&self, value: Value) -> Option<Known> {
        let differs = || (0..2).any(|side| self.differ(value.operand(side), value.operand(1 - side)));
        match value.op() {
            op::EQ if differs() => Some(Known::ZERO),
            op::SUB | op::XOR if differs() => Some(Known::NON_ZERO),
            _ => self.assume(value),
        }
    }

    /// Overrides what is known of the word that a write stores.
    fn stored(&self, _write: Access, known: Known) -> Known {
        known
    }
}

impl Assumptions for () {}

/// Both at once.
impl<First: Assumptions, Second: Assumptions> Assumptions for (First, Second) {
    fn verdict(&self, value: Value) -> Option<Known> {
        self.0.verdict(value).or_else(|| self.1.verdict(value))
    }

    fn stored(&self, write: Access, known: Known) -> Known {
        self.1.stored(write, self.0.stored(write, known))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Entry {
    variable: Id,
    /// The write that set it, or `NONE` if it holds under every key.
    write: Id,
    known: Known,
}

/// What is known of storage at some point. The entries are in order of variable.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct StorageState(Rc<Vec<Entry>>);

/// A run gives up once the states that it keeps have this many entries together, which is some 400 MB.
const MOST_ENTRIES: usize = 4_000_000;

impl StorageState {
    /// Each of these variables holds the first word that is given for it, under every key.
    pub fn of(variables: impl IntoIterator<Item = (Id, Known)>) -> Self {
        let mut entries: Vec<_> =
            variables.into_iter().map(|(variable, known)| Entry { variable, write: NONE, known }).collect();
        entries.sort_by_key(|entry| entry.variable);
        entries.dedup_by_key(|entry| entry.variable);
        Self(Rc::new(entries))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The writes of `function` whose result still stands, with what is known of their slots.
    pub fn writes<'a>(&self, function: &'a Function<'a>) -> impl Iterator<Item = (Access<'a>, Known)> {
        self.0.iter().filter(|entry| entry.write != NONE).map(|entry| (function.access(entry.write), entry.known))
    }

    /// Where the variable's entries are.
    fn range(&self, variable: Id) -> Range<usize> {
        let range =
            self.0.partition_point(|it| it.variable < variable)..self.0.partition_point(|it| it.variable <= variable);
        spend(range.len());
        range
    }

    fn get(&self, access: Access) -> Known {
        let function = access.value().function();
        let holds = |entry: &&Entry| entry.write == NONE || function.access(entry.write).slot().equals(access.slot());
        self.0[self.range(access.variable_id())].iter().find(holds).map_or(Known::NOTHING, |entry| entry.known)
    }

    fn set(&mut self, write: Access, known: Known) {
        let known = self.get(write).overwritten(write.mask(), known);
        let range = self.range(write.variable_id());
        if known == Known::NOTHING && range.is_empty() {
            return;
        }
        let function = write.value().function();
        let apart = |other: Access| {
            other.keys().zip(write.keys()).any(|(a, b)| a.is_constant() && b.is_constant() && a.id() != b.id())
        };
        let kept = self.0[range.clone()].iter().filter(|it| it.write != NONE && apart(function.access(it.write)));
        let new = Entry { variable: write.variable_id(), write: write.value().detail(), known };
        let kept: Vec<Entry> = kept.copied().collect();
        spend(self.0.len());
        Rc::make_mut(&mut self.0).splice(range, kept.into_iter().chain((known != Known::NOTHING).then_some(new)));
    }

    fn either(self, other: &Self, function: &Function) -> Self {
        if Rc::ptr_eq(&self.0, &other.0) {
            return self;
        }
        let joined = self.0.iter().filter_map(|entry| {
            let twin = other.0[other.range(entry.variable)].iter().find(|twin| {
                let slot = |entry: &Entry| function.access(entry.write).slot();
                twin.write == NONE || entry.write == NONE || slot(twin).equals(slot(entry))
            })?;
            let known = entry.known.either(twin.known);
            (known != Known::NOTHING).then_some(Entry { known, write: entry.write.min(twin.write), ..*entry })
        });
        Self(Rc::new(joined.collect()))
    }
}

/// One pass over a function that follows only the branches that the assumptions leave open. Calls are taken to
/// leave storage alone.
pub struct Run<'a> {
    function: &'a Function<'a>,
    /// For each value, an index into `knowns`; 0 is "nothing".
    facts: Vec<u32>,
    knowns: Vec<Known>,
    /// For each block that is reached, storage at its end.
    storage: Vec<Option<StorageState>>,
    at_calls: Vec<(Id, StorageState)>,
}

impl<'a> Run<'a> {
    pub fn new(function: &'a Function<'a>, initial: &StorageState, assumptions: &impl Assumptions) -> Self {
        let mut run = Self {
            function,
            facts: vec![0; function.values.len()],
            knowns: vec![Known::NOTHING],
            storage: vec![None; function.blocks.len()],
            at_calls: Vec::new(),
        };
        let mut entries = 0;
        for block in function.all_blocks().filter(|block| !block.reverts()) {
            let Some(mut storage) = run.storage_on_entry(block, initial) else { continue };
            for value in block.values() {
                let known = assumptions.verdict(value).or_else(|| run.step(value, &mut storage, assumptions));
                if let Some(known) = known.filter(|known| *known != Known::NOTHING) {
                    run.facts[value.index()] = run.knowns.len() as u32;
                    run.knowns.push(known);
                }
            }
            entries += if Rc::strong_count(&storage.0) == 1 { storage.0.len() } else { 0 };
            if entries > MOST_ENTRIES {
                give_up();
            }
            run.storage[block.index()] = Some(storage);
        }
        run
    }

    fn storage_on_entry(&self, block: Block, initial: &StorageState) -> Option<StorageState> {
        let mut incoming = block.predecessors().filter(|&from| self.takes(from, block));
        let at_end = |from: Block| self.storage[from.index()].as_ref().expect("an edge is taken from a reached block");
        let entered_sideways = || block.loop_blocks().any(|to| to.predecessors().any(|from| self.takes(from, to)));
        let mut storage = match incoming.next() {
            Some(first) => incoming.fold(at_end(first).clone(), |all, from| all.either(at_end(from), self.function)),
            None if block.id() == 0 => initial.clone(),
            None if entered_sideways() => StorageState::default(),
            None => return None,
        };
        if !storage.is_empty() {
            let accesses = block.loop_blocks().flat_map(Block::values).filter_map(Value::as_access);
            accesses.filter(|access| access.is_write()).for_each(|write| storage.set(write, Known::NOTHING));
        }
        Some(storage)
    }

    #[inline]
    fn step(&mut self, value: Value<'a>, storage: &mut StorageState, assumptions: &impl Assumptions) -> Option<Known> {
        match value.op() {
            op::SLOAD | op::TLOAD => value.as_access().map(|read| storage.get(read)),
            op::SSTORE | op::TSTORE => {
                let write = value.as_access()?;
                storage.set(write, assumptions.stored(write, self.known(value.operand(1))));
                None
            }
            call if op::is_call(call) => {
                self.at_calls.push((value.id(), storage.clone()));
                None
            }
            op::PHI if !value.block().is_loop_header() => (value.block().predecessors().zip(value.operands()))
                .filter(|&(from, _)| self.takes(from, value.block()))
                .map(|(from, choice)| self.known_on_edge(choice, from, value.block()))
                .reduce(Known::either),
            op::ADDMOD | op::MULMOD => None,
            operation if op::is_pure(operation) && value.operands().any(|of| self.has_fact(of)) => {
                let second = value.operands().nth(1).map_or(Known::ZERO, |second| self.known(second));
                Some(Known::apply(operation, &self.known(value.operand(0)), &second))
            }
            // Packing makes some bits known even where the old word is not.
            operation @ (op::AND | op::OR)
                if value.comes_from(abi::FROM_STORAGE) || operation == op::OR && value.operand(1).is_constant() =>
            {
                Some(Known::apply(operation, &self.known(value.operand(0)), &self.known(value.operand(1))))
            }
            _ => None,
        }
    }

    /// `a && b` joins `b` with `a`, which is false on its own edge.
    fn known_on_edge(&self, choice: Value, mut from: Block<'a>, mut to: Block<'a>) -> Known {
        while let (None, 1, Some(before)) = (from.condition(), from.predecessors().len(), from.predecessors().next())
            && before.id() < from.id()
        {
            spend(1);
            (from, to) = (before, from);
        }
        let (subject, choice_agrees) = choice.unnegated();
        match from.condition().map(Value::unnegated) {
            Some((tested, agrees)) if tested == subject && self.known(choice).truth().is_none() => {
                let is_set = (from.successors().next() == Some(to)) == (agrees == choice_agrees);
                if is_set { Known::NON_ZERO } else { Known::ZERO }
            }
            _ => self.known(choice),
        }
    }

    fn has_fact(&self, value: Value) -> bool {
        self.facts.get(value.index()).is_some_and(|&fact| fact != 0)
    }

    pub fn known(&self, value: Value) -> Known {
        value.constant().map_or_else(|| self.knowns[self.facts[value.index()] as usize], Known::exactly)
    }

    /// Whether the block can run. Blocks that always revert are never reached.
    pub fn reaches(&self, block: Block) -> bool {
        self.storage[block.index()].is_some()
    }

    /// Which way the block's branch goes, if only one is left.
    pub fn outcome(&self, block: Block) -> Option<bool> {
        block.condition().filter(|&condition| self.has_fact(condition)).and_then(|of| self.known(of).truth())
    }

    pub fn takes(&self, from: Block, to: Block) -> bool {
        self.reaches(from)
            && self.outcome(from).is_none_or(|truth| from.successors().nth(usize::from(!truth)) == Some(to))
    }

    /// For each block, whether it lies on a path that ends in success.
    pub fn succeeding(&self) -> Vec<bool> {
        let mut succeeds = vec![false; self.storage.len()];
        let mut pending: Vec<Block> = self.exits().collect();
        while let Some(block) = pending.pop() {
            if !std::mem::replace(&mut succeeds[block.index()], true) {
                pending.extend(block.predecessors().filter(|&from| self.takes(from, block)));
            }
        }
        succeeds
    }

    fn exits(&self) -> impl Iterator<Item = Block<'a>> {
        self.function.all_blocks().filter(|&block| self.reaches(block) && block.successors().len() == 0)
    }

    /// Storage while a call or creation runs; `None` if it is not reached.
    pub fn storage_during(&self, call: Value) -> Option<&StorageState> {
        let found = self.at_calls.binary_search_by_key(&call.id(), |(id, _)| *id);
        found.ok().map(|index| &self.at_calls[index].1)
    }

    /// Storage after a successful end; `None` if there is none.
    pub fn storage_after(&self) -> Option<StorageState> {
        let ends = self.exits().filter_map(|block| self.storage[block.index()].clone());
        ends.reduce(|all, end| all.either(&end, self.function))
    }
}
