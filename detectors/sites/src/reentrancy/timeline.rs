//! What a function does before and after one of its calls.

use evmgate_plugin_api::{Access, Block, Call, Value};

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
}

impl<'a, 'e> Timeline<'a, 'e> {
    pub fn new(call: Call<'a>, effects: &'e Effects<'a>) -> Self {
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
        Self { call, effects, leads_to_call, later, same_pass }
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

    pub fn has_later_effects(&self) -> bool {
        self.effects.writes.iter().any(|write| self.is_after(write.value()))
            || self.effects.holdings.iter().any(|&read| self.follows(read))
            || self.later_calls().next().is_some()
    }
}
