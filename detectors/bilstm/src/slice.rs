//! The operations that matter to one site, in the order in which they run.

use std::collections::VecDeque;

use evmgate_plugin_api::{Access, Block, Contract, Value, abi, op};
use evmgate_sites::{RuleKind, Site};
use rustc_hash::FxHashSet;

use crate::tokens;

/// A slice grows outward from the site and its evidence, so what is left out is what lies furthest from them.
const MOST_OPERATIONS: usize = 40;
const MOST_OF_A_KIND: usize = 4;
/// How many operations after the site are searched for its uses.
const HORIZON: usize = 1500;

pub struct Slice<'a> {
    pub tokens: Vec<&'static str>,
    /// The operation that each token stands for.
    pub values: Vec<Value<'a>>,
}

impl<'a> Slice<'a> {
    pub fn of(site: &Site<'a>, contract: &Contract<'a>) -> Self {
        let function = site.value.function();
        let (own, elsewhere): (Vec<_>, Vec<_>) =
            site.evidence.iter().map(|step| step.at).partition(|it| it.function().id == function.id);
        let anchors: Vec<Value> = std::iter::once(site.value).chain(own).collect();
        let state: Vec<Access> = anchors.iter().filter_map(|it| it.as_access()).chain(site.value.reads()).collect();
        let mut operations = with_inputs(anchors.into_iter().chain(neighbours(site.value)));
        operations.sort_by_key(|value| value.id());

        let mut slice = Self { tokens: Vec::new(), values: Vec::new() };
        let of_value = |value: Value| {
            tokens::of_value(value, value.as_access().is_some_and(|own| state.iter().any(|it| it.overlaps_field(own))))
        };
        slice.push(site.value, tokens::of_function(site.value));
        for value in operations {
            slice.push(value, (value == site.value).then_some("SITE").into_iter().chain(of_value(value)));
        }
        // Whether ether is locked depends on every call that the contract can make.
        let calls =
            contract.entry_points().filter(|_| site.rule == RuleKind::LockedEther).flat_map(|it| it.all_values());
        let calls = calls.filter(|it| (it.as_call().is_some() || it.op() == op::SELFDESTRUCT) && !it.block().reverts());
        let mut seen = FxHashSet::default();
        for value in elsewhere.into_iter().chain(calls) {
            if seen.insert(of_value(value)) {
                slice.push(value, std::iter::once("ELSEWHERE").chain(of_value(value)));
            }
        }
        slice
    }

    fn push(&mut self, value: Value<'a>, tokens: impl Iterator<Item = &'static str>) {
        self.tokens.extend(tokens);
        self.values.resize(self.tokens.len(), value);
    }
}

/// The site's uses, and the nearest branches before it and effects around it.
fn neighbours(site: Value<'_>) -> Vec<Value<'_>> {
    let function = site.function();
    let is_live = |value: &Value| !value.block().reverts();
    let is_effect = |value: &Value| matches!(value.op(), op::SSTORE | op::TSTORE) || value.as_call().is_some();
    let later = || function.all_values().skip(site.index() + 1).take(HORIZON).filter(is_live);
    let mut reached = FxHashSet::from_iter([site.id()]);
    let uses =
        later().filter(|value| value.operands().any(|it| reached.contains(&it.id())) && reached.insert(value.id()));
    let uses = uses.filter(|&it| is_shown(it)).take(3 * MOST_OF_A_KIND);
    let branches = site.block().dominators().filter(|it| !it.is(abi::BLOCK_BOILERPLATE)).filter_map(Block::branch);
    let earlier = site.block().dominators().flat_map(|block| block.values().rev());
    let earlier = site.block().values().rev().skip_while(|&it| it != site).skip(1).chain(earlier).filter(is_effect);
    let effects = later().filter(is_effect).take(MOST_OF_A_KIND).chain(earlier.take(MOST_OF_A_KIND / 2));
    uses.chain(branches.take(MOST_OF_A_KIND)).chain(effects).collect()
}

/// Casts, negations and the compiler's own work differ between compilers, and say nothing of the program.
fn is_shown(value: Value) -> bool {
    !value.is(abi::VALUE_BOILERPLATE)
        && value.uncast() == value
        && !matches!(value.op(), op::ISZERO | op::BLEND | op::MLOAD)
}

fn with_inputs<'a>(seeds: impl Iterator<Item = Value<'a>>) -> Vec<Value<'a>> {
    let (mut pending, mut seen, mut found) = (VecDeque::from_iter(seeds), FxHashSet::default(), Vec::new());
    while let Some(value) = pending.pop_front().filter(|_| found.len() < MOST_OPERATIONS) {
        if value.is_constant() || !seen.insert(value.class()) {
            continue;
        }
        if found.is_empty() || is_shown(value) {
            found.push(value);
        }
        match (value.as_call(), value.as_access()) {
            (Some(call), _) => pending.extend([call.target(), call.ether()]),
            (_, Some(access)) => pending.extend(access.stored()),
            _ if value.op() == op::JUMPI => pending.push_back(value.operand(0)),
            _ => pending.extend(value.inputs()),
        }
    }
    found
}
