//! A function's effects, gathered once for all the calls and variables that ask about them.

use evmgate_plugin_api::{Access, Block, Call, Function, Value, abi, op};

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
    /// Each of those that is a guard, with each read that it tests.
    pub guarded_reads: Vec<(Block<'a>, Access<'a>)>,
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
            guarded_reads: forks.iter().copied().flat_map(tested).collect(),
            forks,
            leads_to_payment,
            opens_gain,
        }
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
