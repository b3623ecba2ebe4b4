//! Contracts, functions and variables.

use super::work::spend;
use super::{Access, Block, Call, Value};
use crate::abi::{self, Span, Use};
use crate::{Contract, Function, Id, NONE, Variable};

impl<'a> Contract<'a> {
    /// The functions that can be called after deployment.
    pub fn entry_points(&self) -> impl Iterator<Item = &'a Function<'a>> + Clone + use<'a> {
        self.functions.iter().filter(|function| function.kind != abi::FUNCTION_CONSTRUCTOR)
    }

    #[inline]
    pub fn access(&self, place: &Use) -> Access<'a> {
        spend(1);
        self.functions.at(place.function).access(place.access)
    }
}

impl Variable<'_> {
    /// Whether it is one slot at a known place.
    #[inline]
    pub fn is_scalar(&self) -> bool {
        self.root != NONE && self.path.is_empty()
    }
}

impl<'a> Function<'a> {
    /// Whether any of these `FUNCTION_*` bits is set.
    #[inline]
    pub fn is(&self, flags: u16) -> bool {
        self.flags & flags != 0
    }

    #[inline]
    pub fn value(&'a self, id: Id) -> Value<'a> {
        Value::new(self, id)
    }

    #[inline]
    pub fn block(&'a self, id: Id) -> Block<'a> {
        Block::new(self, id)
    }

    #[inline]
    pub fn access(&'a self, id: Id) -> Access<'a> {
        Access::new(self, id)
    }

    /// Every operation, in block order.
    #[inline]
    pub fn all_values(&'a self) -> impl DoubleEndedIterator<Item = Value<'a>> + Clone {
        spend(self.values.len());
        (0..self.values.len() as Id).map(|id| self.value(id))
    }

    #[inline]
    pub fn all_blocks(&'a self) -> impl DoubleEndedIterator<Item = Block<'a>> + Clone {
        spend(self.blocks.len());
        (0..self.blocks.len() as Id).map(|id| self.block(id))
    }

    /// The reads and writes that matter: those that touch some bytes, on paths that can succeed.
    #[inline]
    pub fn live_accesses(&'a self) -> impl DoubleEndedIterator<Item = Access<'a>> + Clone {
        spend(self.accesses.len());
        let all = (0..self.accesses.len() as Id).map(|id| self.access(id));
        all.filter(|access| access.bytes() != 0 && !access.value().block().reverts())
    }

    pub fn reads(&'a self) -> impl DoubleEndedIterator<Item = Access<'a>> + Clone {
        self.live_accesses().filter(|access| !access.is_write())
    }

    pub fn writes(&'a self) -> impl DoubleEndedIterator<Item = Access<'a>> + Clone {
        self.live_accesses().filter(|access| access.is_write())
    }

    /// Calls to other contracts, on paths that can succeed. Inlined library calls are left out.
    pub fn calls(&'a self) -> impl DoubleEndedIterator<Item = Call<'a>> + Clone {
        self.all_values().filter_map(Value::as_call).filter(|call| !call.value().block().reverts())
    }

    /// The ABI type of the argument that a value is, where the signature is known and has it at a fixed place.
    pub fn argument_type(&self, value: Value) -> Option<String> {
        let offset = Some(value.uncast()).filter(|it| it.op() == crate::op::CALLDATALOAD)?.operand(0).small()?;
        let name = self.name.read();
        // A tuple or a fixed-size array moves the arguments that follow it.
        let is_one_word = |kind: &&str| !kind.contains('(') && (!kind.contains('[') || kind.contains("[]"));
        let mut kinds = name.split_once('(')?.1.strip_suffix(')')?.split(',').take_while(is_one_word);
        kinds.nth(offset as usize / 32).map(str::to_owned)
    }

    /// The arguments of an internal call.
    #[inline]
    pub fn frame_arguments(&'a self, frame: Id) -> impl ExactSizeIterator<Item = Value<'a>> {
        self.listed(self.frames.at(frame).arguments)
    }

    pub(super) fn listed(
        &'a self,
        span: Span,
    ) -> impl DoubleEndedIterator<Item = Value<'a>> + ExactSizeIterator + Clone {
        self.operands.as_slice()[span.range()].iter().map(|&id| self.value(id))
    }

    /// For each value, whether it is computed from one that `seed` accepts, along the edges that `follow` accepts.
    /// `follow` gets the user and the operand.
    pub fn flow_from(&'a self, seed: impl Fn(Value) -> bool, follow: impl Fn(Value, Value) -> bool) -> Vec<bool> {
        let mut reached: Vec<bool> = self.all_values().map(seed).collect();
        let mut first = reached.iter().position(|&seeded| seeded);
        while let Some(start) = first.take() {
            let mut waiting = Vec::new();
            for value in (start as Id..reached.len() as Id).map(|id| self.value(id)) {
                if !reached[value.index()] {
                    reached[value.index()] = value.operands().any(|of| of.is_in(&reached) && follow(value, of));
                }
            }
            // Only a loop's phi can use a value that comes after it.
            for header in self.all_blocks().filter(|block| block.is_loop_header()) {
                let unreached = header.phis().filter(|phi| !phi.is_in(&reached));
                waiting.extend(unreached.filter(|&phi| phi.operands().any(|of| of.is_in(&reached) && follow(phi, of))));
            }
            first = waiting.first().map(|phi| phi.index());
            waiting.iter().for_each(|phi| reached[phi.index()] = true);
        }
        reached
    }
}

impl Span {
    #[inline]
    pub fn range(self) -> std::ops::Range<usize> {
        self.start as usize..(self.start + self.len) as usize
    }
}
