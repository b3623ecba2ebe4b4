//! What a trial of one operation has to compute: its operands, the branches that bear on them, and where its
//! result goes.

use evmgate_plugin_api::payment::{is_query, token_transfer};
use evmgate_plugin_api::{Block, Contract, Value, abi, op, spend};
use rustc_hash::FxHashMap;

use super::arithmetic::{Arithmetic, Kind};
use super::inputs::Input;
use super::intent::is_on_bits;
use super::uses::{Cell, Uses, is_computed, is_store};

/// What a wrapped number can do harm through, from the least to the most.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Sink {
    Call,
    Guard,
    Write,
    Payment,
}

impl Sink {
    pub fn of(value: Value) -> Option<Self> {
        match (value.op(), value.as_call()) {
            _ if value.block().reverts() => None,
            (_, Some(call)) if call.sends_ether() || token_transfer(call).is_some() => Some(Self::Payment),
            (_, Some(call)) => (!is_query(call)).then_some(Self::Call),
            (op::SSTORE | op::TSTORE, _) => Some(Self::Write),
            (op::JUMPI, _) => (is_obeyed(value) && !value.block().is(abi::BLOCK_BOILERPLATE)).then_some(Self::Guard),
            _ => None,
        }
    }
}

/// Whether a wrong operand makes a wrong result. Taking a remainder or some of the bits is meant to lose the rest.
pub fn passes_on(value: Value) -> bool {
    match value.op() {
        op::MOD | op::SMOD => false,
        // Packing, and a test for equality.
        op::BLEND | op::OR | op::XOR => true,
        _ => is_computed(value) && !is_on_bits(value),
    }
}

/// The operation's result and all that it flows into.
pub fn effects<'a>(operation: Arithmetic<'a>, uses: &Uses<'a>) -> Vec<Value<'a>> {
    uses.flow([operation.value], |value| passes_on(value) || value.as_access().is_some())
}

pub struct Plan<'a, 'u> {
    pub operation: Arithmetic<'a>,
    pub uses: &'u Uses<'a>,
    pub inputs: FxHashMap<Cell, Input>,
    /// The first input of the operands that the caller picks.
    pub choice: Option<Value<'a>>,
    pub computed: Vec<bool>,
    /// For each block: whether it has a computed value, whether its branch is followed as computed, and whether it
    /// leads to the operation or on to a sink.
    pub has_work: Vec<bool>,
    pub obeyed: Vec<bool>,
    pub leads_to_site: Vec<bool>,
    pub leads_to_sink: Vec<bool>,
    /// No later block matters.
    pub last_block: u32,
}

impl<'a, 'u> Plan<'a, 'u> {
    /// `None` if the caller picks no input of the operands, unless `needs_choice` is false.
    pub fn new(
        operation: Arithmetic<'a>,
        sinks: &[Value<'a>],
        needs_choice: bool,
        uses: &'u Uses<'a>,
        contract: &Contract<'a>,
    ) -> Option<Self> {
        let (function, site) = (operation.value.function(), operation.value.block());
        let mut inputs = FxHashMap::default();
        let mut inputs_of = |seeds: &[Value<'a>]| -> Vec<(Value<'a>, Input)> {
            let loads = uses.cone(seeds.iter().copied()).into_iter().filter(|&it| !is_computed(it) && !is_store(it));
            loads
                .map(|it| {
                    (it, *inputs.entry(uses.cell(it)).or_insert_with(|| Input::of(it, operation, uses, contract)))
                })
                .collect()
        };
        let own = inputs_of(&[operation.value]);
        // Lengths alone cannot fill a word.
        let can_be_small = operation.bits < 256 || matches!(operation.kind, Kind::Subtract | Kind::Power);
        let choice = own
            .iter()
            .filter(|(_, input)| input.is_chosen && (can_be_small || !input.is_size()))
            .map(|it| it.0)
            .min_by_key(|it| it.id());
        if needs_choice && choice.is_none() {
            return None;
        }
        // Branches on the operands' inputs matter, and so do those on the other arguments that these mention.
        let consumers = |loads: &[(Value<'a>, Input)]| -> Vec<Value<'a>> {
            let twins = loads.iter().flat_map(|&(load, _)| uses.alike(load));
            let flow = uses.flow(twins, |it| it.op() != op::KECCAK256 && !op::is_call(it.op()));
            flow.into_iter().filter(|&it| is_obeyed(it) || Sink::of(it) == Some(Sink::Payment)).collect()
        };
        let read_by = |consumers: &[Value<'a>]| -> Vec<Value<'a>> {
            consumers.iter().flat_map(|it| it.operands().skip(if op::is_call(it.op()) { 2 } else { 0 })).collect()
        };
        let mut mentioned = inputs_of(&read_by(&consumers(&own)));
        mentioned.retain(|(_, input)| input.is_chosen);
        let mut watched = consumers(&[own, mentioned].concat());
        watched.extend(sinks);
        let mut needed = read_by(&watched);
        needed.push(operation.value);
        inputs_of(&needed);

        let blocks = || vec![false; function.blocks.len()];
        let (mut computed, mut has_work, mut obeyed) = (vec![false; function.values.len()], blocks(), blocks());
        let mut last_block = site.id();
        let mut work = uses.cone(needed);
        // `a && b` branches on `a` and then yields it, and the two must agree.
        let tests =
            work.iter().filter(|it| it.op() == op::PHI).flat_map(|phi| phi.operands().map(|it| it.unnegated().0));
        let mut forks: Vec<Value> = tests.filter(|it| !it.is_constant()).collect();
        while let Some(test) = forks.pop() {
            let users = uses.users(test).filter(|&it| it.op() == op::ISZERO || is_obeyed(it));
            forks.extend(users.clone());
            work.extend(users);
        }
        for value in work.into_iter().chain(watched) {
            let block = value.block();
            (computed[value.index()], has_work[block.index()]) = (true, true);
            obeyed[block.index()] |= value.op() == op::JUMPI;
            last_block = last_block.max(block.loop_header().map_or(block.id(), |header| header.loop_range().end));
        }
        // A loop around the site makes one pass, so the way to the site does not go round it.
        let is_first_pass = |from: Block, to: Block| from.id() < to.id() || !to.loop_range().contains(&site.id());
        let leads_to_site = leading_to([site], is_first_pass);
        let leads_to_sink = leading_to(sinks.iter().map(|it| it.block()), |_, _| true);
        Some(Self {
            operation,
            uses,
            inputs,
            choice,
            computed,
            has_work,
            obeyed,
            leads_to_site,
            leads_to_sink,
            last_block,
        })
    }
}

/// Lengths and offsets are taken to fit the calldata, and gas to suffice.
fn is_obeyed(branch: Value) -> bool {
    branch.op() == op::JUMPI
        && !branch.block().reverts()
        && !branch.operand(0).comes_from(abi::FROM_SIZE | abi::FROM_GAS)
}

fn leading_to<'a>(targets: impl IntoIterator<Item = Block<'a>>, follow: impl Fn(Block, Block) -> bool) -> Vec<bool> {
    let mut pending = Vec::from_iter(targets);
    let mut leads = vec![false; pending.first().map_or(0, |block| block.function().blocks.len())];
    while let Some(block) = pending.pop() {
        if !std::mem::replace(&mut leads[block.index()], true) {
            spend(1);
            pending.extend(block.predecessors().filter(|&from| follow(from, block)));
        }
    }
    leads
}
