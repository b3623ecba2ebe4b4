//! What a function does before and after one of its calls.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use evmgate_plugin_api::{Access, Block, Call, Id, Value, spend};
use rustc_hash::{FxHashMap, FxHashSet};

use super::effects::Effects;
use evmgate_plugin_api::payment::is_query;

pub struct Timeline<'a, 'e> {
    pub call: Call<'a>,
    pub effects: &'e Effects<'a>,
    /// The blocks from which the call can be reached, its own included.
    pub leads_to_call: Vec<bool>,
    later: Vec<bool>,
    /// The blocks that follow without starting another pass of a loop around the call.
    same_pass: Vec<bool>,
    settled: OnceCell<Vec<Access<'a>>>,
    /// By function.
    settled_reads: RefCell<FxHashMap<Id, Rc<[Access<'a>]>>>,
}

impl<'a, 'e> Timeline<'a, 'e> {
    pub fn new(call: Call<'a>, effects: &'e Effects<'a>) -> Self {
        // What is asked of a timeline goes through these lists.
        spend(8 * (effects.calls.len() + effects.reads.len() + effects.writes.len()));
        let block = call.value().block();
        let mut leads_to_call = block.earlier_blocks(|from, to| from.id() < to.id());
        leads_to_call[block.index()] = true;
        // A call that fails has undone all that ran in it, so nothing on that path comes too late.
        let succeeded = |from: Block, to: Block| {
            let tested = from.condition().map(Value::unnegated).filter(|&(flag, _)| flag == call.value());
            tested.is_none_or(|(_, same)| from.successors().nth(usize::from(!same)) == Some(to))
        };
        let later = block.later_blocks(succeeded);
        let same_pass = if block.loop_header().is_some() {
            block.later_blocks(|from, to| to.id() > block.id() && succeeded(from, to))
        } else {
            later.clone()
        };
        Self {
            call,
            effects,
            leads_to_call,
            later,
            same_pass,
            settled: OnceCell::new(),
            settled_reads: RefCell::default(),
        }
    }

    pub fn site(&self) -> Value<'a> {
        self.call.value()
    }

    pub fn is_before(&self, value: Value) -> bool {
        !value.is_constant() && value.id() < self.site().id() && self.leads_to_call[value.block().index()]
    }

    pub fn is_after(&self, value: Value) -> bool {
        !value.is_constant()
            && (self.later[value.block().index()]
                || value.block() == self.site().block() && value.id() > self.site().id())
    }

    /// If the value comes after the call only in a later pass, the header of the innermost loop that holds both.
    pub fn next_pass(&self, value: Value) -> Option<Block<'a>> {
        let site = self.site().block();
        if value.id() > self.site().id() && (value.block() == site || self.same_pass[value.block().index()]) {
            return None;
        }
        let holds_both = |header: &Block| {
            header.loop_range().contains(&site.id()) && header.loop_range().contains(&value.block().id())
        };
        std::iter::once(site).chain(site.dominators()).find(holds_both)
    }

    /// Whether the value comes after the call, and is not just part of the next pass of a loop.
    pub fn follows(&self, value: Value) -> bool {
        self.is_after(value) && self.next_pass(value).is_none()
    }

    pub fn later_calls(&self) -> impl Iterator<Item = Call<'a>> {
        self.effects.calls.iter().copied().filter(|&call| !is_query(call) && self.follows(call.value()))
    }

    pub fn earlier_writes(&self) -> impl DoubleEndedIterator<Item = Access<'a>> + Clone {
        self.effects.writes.iter().copied().filter(|write| self.is_before(write.value()))
    }

    /// The earlier writes to places that are not written again afterwards, each place once.
    pub fn settled_writes(&self) -> &[Access<'a>] {
        self.settled.get_or_init(|| {
            let mut earlier = distinct(self.earlier_writes());
            earlier.retain(|&early| !self.effects.writes_at(early).rev().any(|it| self.follows(it.value())));
            earlier
        })
    }

    /// Another function's reads of those places.
    pub fn settled_reads(&self, other: &Effects<'a>) -> Rc<[Access<'a>]> {
        let is_settled = |&read: &Access| self.settled_writes().iter().any(|early| early.overlaps(read));
        let find = || other.reads.iter().copied().filter(is_settled).collect();
        Rc::clone(self.settled_reads.borrow_mut().entry(other.function.id).or_insert_with(find))
    }

    pub fn has_later_effects(&self) -> bool {
        self.effects.writes.iter().any(|write| self.is_after(write.value()))
            || self.effects.holdings.iter().any(|&read| self.follows(read))
            || self.later_calls().next().is_some()
    }
}

fn distinct<'a>(accesses: impl Iterator<Item = Access<'a>>) -> Vec<Access<'a>> {
    let mut seen = FxHashSet::default();
    accesses.filter(|it| seen.insert((it.slot().class(), it.bytes()))).collect()
}
