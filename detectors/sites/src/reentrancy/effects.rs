//! A function's effects, gathered once for all the calls and variables that ask about them.

use std::cell::OnceCell;
use std::rc::Rc;

use evmgate_plugin_api::{Access, Block, Call, Function, Id, Value, abi, op};

use super::reentry::Memo;
use super::slots::Slots;
use evmgate_plugin_api::payment::{holding, is_query, pays_out};

/// Each list is in order.
pub struct Effects<'a> {
    pub function: &'a Function<'a>,
    pub calls: Vec<Call<'a>>,
    pub reads: Vec<Access<'a>>,
    pub writes: Vec<Access<'a>>,
    /// Reads of the contract's own balances.
    pub holdings: Vec<Value<'a>>,
    /// The program's own branches.
    pub forks: Vec<Block<'a>>,
    pub slots: Slots<'a>,
    /// The tests for equality among the branches.
    equalities: OnceCell<Vec<Value<'a>>>,
    /// By a write's value.
    entry_reads: Memo<Id, Vec<Access<'a>>>,
    /// For each block, whether a payment can follow.
    pub leads_to_payment: Vec<bool>,
    /// For each block, whether the code that only it leads to does anything worth doing twice. Setting a flag is not.
    pub opens_gain: Vec<bool>,
}

impl<'a> Effects<'a> {
    pub fn of(function: &'a Function<'a>) -> Self {
        let (calls, writes): (Vec<Call>, Vec<Access>) = (function.calls().collect(), function.writes().collect());
        let forks: Vec<Block> =
            function.all_blocks().filter(|it| it.condition().is_some() && !it.is(abi::BLOCK_BOILERPLATE)).collect();
        let (mut leads_to_payment, mut opens_gain) =
            (vec![false; function.blocks.len()], vec![false; function.blocks.len()]);
        for &call in &calls {
            let block = call.value().block().index();
            leads_to_payment[block] |= pays_out(call);
            opens_gain[block] |= pays_out(call) || !is_query(call) && !call.target().comes_from(abi::FROM_CHOICE);
        }
        for write in writes.iter().filter(|write| write.stored().is_some_and(|stored| !stored.is_constant())) {
            opens_gain[write.value().block().index()] = true;
        }
        for block in function.all_blocks().rev() {
            leads_to_payment[block.index()] |= block.successors().any(|next| leads_to_payment[next.index()]);
            if let Some(dominator) = block.dominators().next() {
                opens_gain[dominator.index()] |= opens_gain[block.index()];
            }
        }
        // A check is near the reads that it is about; further back lies the rest of a long computation.
        let tested = |guard: Block<'a>| {
            guard.requirement().into_iter().flat_map(move |(it, _)| near_reads(it).map(move |read| (guard, read)))
        };
        Self {
            function,
            calls,
            reads: function.reads().collect(),
            writes,
            holdings: function
                .all_values()
                .filter(|&value| holding(value).is_some() && !value.block().reverts())
                .collect(),
            slots: Slots::new(function.live_accesses(), forks.iter().copied().flat_map(tested)),
            equalities: OnceCell::new(),
            entry_reads: Memo::new(),
            forks,
            leads_to_payment,
            opens_gain,
        }
    }

    pub fn reads_at(&self, place: Access<'a>) -> impl Iterator<Item = Access<'a>> {
        self.slots.of(place).reads.iter().copied().filter(move |it| it.overlaps_field(place))
    }

    /// As `reads_at`. A signer's entry is also the one that was read for the sender, once the two have been compared.
    pub fn reads_of_entry(&self, write: Access<'a>) -> Rc<Vec<Access<'a>>> {
        let is_signer = |key: Value| key.comes_from(abi::FROM_CALL) && key.comes_from(abi::FROM_HASH);
        let compared_with = |key: Value<'a>| -> Vec<Value<'a>> {
            let tests = || self.forks.iter().filter_map(|fork| fork.condition()).flat_map(Value::tests);
            let equalities = self.equalities.get_or_init(|| tests().filter(|test| test.op() == op::EQ).collect());
            let own = equalities.iter().filter(|test| is_signer(key) && test.operands().any(|side| side.equals(key)));
            own.flat_map(|test| test.operands()).chain([key]).collect()
        };
        self.entry_reads.get(write.value().id(), || {
            if !write.keys().any(is_signer) {
                return self.reads_at(write).collect();
            }
            let aliases: Vec<Vec<Value>> = write.keys().map(compared_with).collect();
            let is_same = |read: &Access| {
                read.overlaps(write)
                    && read.keys().zip(&aliases).all(|(key, aliases)| aliases.iter().any(|&it| key.equals(it)))
            };
            self.reads.iter().copied().filter(is_same).collect()
        })
    }

    pub fn writes_at(&self, place: Access<'a>) -> impl DoubleEndedIterator<Item = Access<'a>> {
        self.slots.of(place).writes.iter().copied().filter(move |it| it.overlaps_field(place))
    }

    /// The guards that test the place, each with its read of it.
    pub fn guards_of(&self, place: Access<'a>) -> impl Iterator<Item = (Block<'a>, Access<'a>)> {
        self.slots.of(place).guarded_reads.iter().copied().filter(move |(_, read)| read.overlaps_field(place))
    }
}

/// For a choice that includes a constant, such as a flag or a state's number: the conditions that make the choice.
pub fn deciders<'a>(phi: Value<'a>) -> Vec<Value<'a>> {
    let block = phi.block();
    if phi.op() != op::PHI
        || block.is_loop_header()
        || phi.is(abi::VALUE_BOILERPLATE)
        || !phi.operands().any(Value::is_constant)
    {
        return Vec::new();
    }
    let way_to = |from: Block<'a>| {
        std::iter::once(from).chain(from.dominators()).take_while(move |up| up.id() >= block.record().dominator)
    };
    let forks =
        block.predecessors().flat_map(way_to).filter(|fork| !fork.is(abi::BLOCK_GUARD | abi::BLOCK_BOILERPLATE));
    forks.filter_map(Block::condition).collect()
}

fn near_reads(condition: Value<'_>) -> impl Iterator<Item = Access<'_>> {
    const MOST_VALUES: usize = 64;
    let mut found = vec![condition];
    for next in 0..MOST_VALUES {
        let Some(&value) = found.get(next) else { break };
        for part in value.inputs().chain(deciders(value)) {
            if !part.is_constant() && !found.contains(&part) {
                found.push(part);
            }
        }
    }
    found.into_iter().filter_map(Value::as_access)
}
