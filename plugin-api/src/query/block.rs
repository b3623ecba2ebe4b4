//! Blocks and control flow.

use std::ops::Range;

use super::Value;
use super::work::spend;
use crate::abi::{self, BlockRecord, Span};
use crate::{Function, Id, NONE, op};

/// A basic block in one calling context.
#[derive(Clone, Copy)]
pub struct Block<'a> {
    function: &'a Function<'a>,
    id: Id,
}

impl PartialEq for Block<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

impl<'a> Block<'a> {
    #[inline]
    pub(super) fn new(function: &'a Function<'a>, id: Id) -> Self {
        Self { function, id }
    }

    #[inline]
    pub fn id(self) -> Id {
        self.id
    }

    #[inline]
    pub fn function(self) -> &'a Function<'a> {
        self.function
    }

    #[inline]
    pub fn index(self) -> usize {
        self.id as usize
    }

    #[inline]
    pub fn record(self) -> &'a BlockRecord {
        self.function.blocks.at(self.id)
    }

    /// Whether any of these `BLOCK_*` bits is set.
    #[inline]
    pub fn is(self, flags: u16) -> bool {
        self.record().flags & flags != 0
    }

    #[inline]
    pub fn reverts(self) -> bool {
        self.is(abi::BLOCK_REVERTS)
    }

    /// One of the `REACH_*` values.
    #[inline]
    pub fn reach(self) -> u16 {
        self.record().reach
    }

    #[inline]
    pub fn values(self) -> impl DoubleEndedIterator<Item = Value<'a>> + Clone {
        spend(1 + self.record().values.len as usize);
        self.record().values.range().map(move |id| self.function.value(id as Id))
    }

    #[inline]
    pub fn phis(self) -> impl Iterator<Item = Value<'a>> {
        self.values().take_while(|value| value.op() == op::PHI)
    }

    /// The `JUMPI` that ends the block, if both ways can be taken. Its operand is the condition.
    #[inline]
    pub fn branch(self) -> Option<Value<'a>> {
        self.values().next_back().filter(|last| last.op() == op::JUMPI)
    }

    #[inline]
    pub fn condition(self) -> Option<Value<'a>> {
        let id = self.record().condition;
        (id != NONE).then(|| self.function.value(id))
    }

    /// For a guard, its condition and whether that must be true to go on.
    #[inline]
    pub fn requirement(self) -> Option<(Value<'a>, bool)> {
        let condition = self.condition().filter(|_| self.is(abi::BLOCK_GUARD))?;
        Some((condition, !self.successors().next()?.reverts()))
    }

    /// As `requirement`, beneath any negations: the test, and whether it must be true.
    pub fn required_test(self) -> Option<(Value<'a>, bool)> {
        let (condition, holds) = self.requirement()?;
        let (test, same) = condition.unnegated();
        Some((test, same == holds))
    }

    #[inline]
    pub fn successors(self) -> impl ExactSizeIterator<Item = Block<'a>> + Clone {
        self.listed(self.record().successors)
    }

    #[inline]
    pub fn predecessors(self) -> impl ExactSizeIterator<Item = Block<'a>> + Clone {
        self.listed(self.record().predecessors)
    }

    #[inline]
    fn listed(self, span: Span) -> impl ExactSizeIterator<Item = Block<'a>> + Clone {
        self.function.edges.as_slice()[span.range()].iter().map(move |&id| self.function.block(id))
    }

    #[inline]
    fn linked(self, id: Id) -> Option<Block<'a>> {
        (id != NONE).then(|| self.function.block(id))
    }

    /// The other blocks that every path to this one goes through, nearest first.
    #[inline]
    pub fn dominators(self) -> impl Iterator<Item = Block<'a>> {
        std::iter::successors(self.linked(self.record().dominator), |block| {
            spend(1);
            block.linked(block.record().dominator)
        })
    }

    /// Whether every path to `other` goes through this block. A block dominates itself.
    #[inline]
    pub fn dominates(self, other: Block) -> bool {
        self.record().dominated.range().contains(&(other.record().dominated.start as usize))
    }

    #[inline]
    pub fn is_loop_header(self) -> bool {
        self.record().loop_header == self.id
    }

    /// The header of the innermost loop that holds this block.
    #[inline]
    pub fn loop_header(self) -> Option<Block<'a>> {
        self.linked(self.record().loop_header)
    }

    /// For a header, the ids of its loop's blocks; otherwise empty.
    #[inline]
    pub fn loop_range(self) -> Range<Id> {
        if self.is_loop_header() { self.id..self.record().loop_end } else { 0..0 }
    }

    #[inline]
    pub fn loop_blocks(self) -> impl Iterator<Item = Block<'a>> + Clone {
        self.loop_range().map(move |id| self.function.block(id))
    }

    /// For each block, whether it can run after this one and then succeed, along edges that `follow` accepts.
    pub fn later_blocks(self, follow: impl Fn(Block, Block) -> bool) -> Vec<bool> {
        self.closure(|block| block.successors(), |from, to| !to.reverts() && follow(from, to))
    }

    /// For each block, whether it can run before this one, along edges that `follow` accepts.
    pub fn earlier_blocks(self, follow: impl Fn(Block, Block) -> bool) -> Vec<bool> {
        self.closure(|block| block.predecessors(), |to, from| follow(from, to))
    }

    fn closure<Next: Iterator<Item = Block<'a>>>(
        self,
        neighbours: impl Fn(Block<'a>) -> Next,
        follow: impl Fn(Block, Block) -> bool,
    ) -> Vec<bool> {
        spend(self.function.blocks.len());
        let (mut reached, mut pending) = (vec![false; self.function.blocks.len()], vec![self]);
        while let Some(block) = pending.pop() {
            for next in neighbours(block) {
                if !reached[next.index()] && follow(block, next) {
                    reached[next.index()] = true;
                    pending.push(next);
                }
            }
        }
        reached
    }
}
