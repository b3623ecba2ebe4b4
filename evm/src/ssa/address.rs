//! Where in memory an address can point.

use evmgate_plugin_api::{Id, NONE, op};
use smallvec::SmallVec;

use super::builder::Builder;
use crate::words::is_constant;

/// solc's pointer to an empty array; nothing is ever stored there.
const EMPTY_ARRAY: i64 = 0x60;
const FIRST_ALLOCATION: i64 = 0x80;
const MOST_VISITS: u32 = 48;

/// A pointer, and how far past it an address lies.
#[derive(Clone, Copy, PartialEq)]
pub struct Target {
    pub base: Id,
    /// The pointer's own offset, which tells the object.
    pub anchor: i64,
    /// The least offset of the address.
    pub offset: i64,
    /// Whether an unknown amount comes on top.
    pub is_indexed: bool,
}

pub type Targets = SmallVec<[Target; 2]>;

impl Builder<'_> {
    fn is_base(&self, base: Id) -> bool {
        base == NONE || !is_constant(base) && self.shapes[base as usize].is_allocation
    }

    /// The base and offset of an address that is known exactly.
    #[inline]
    pub fn exact_address(&self, address: Id) -> Option<(Id, i64)> {
        Some(self.linear(address)).filter(|&(base, _)| self.is_base(base))
    }

    /// Whether a value that is stored in memory looks like a pointer.
    pub fn is_pointer(&self, value: Id) -> bool {
        self.exact_address(value)
            .is_some_and(|(base, offset)| base != NONE || offset >= FIRST_ALLOCATION && offset % 32 == 0)
    }

    /// Every place that an address which is not exact may name.
    pub fn targets(&self, address: Id) -> Targets {
        let lowest_constant = if self.function.is_solidity { EMPTY_ARRAY } else { 0 };
        let mut search =
            Search { builder: self, found: Targets::new(), visits: 0, through_loads: false, lowest_constant };
        search.visit(address, 0, false);
        if search.found.is_empty() {
            search = Search { visits: 0, through_loads: true, ..search };
            search.visit(address, 0, false);
        }
        if search.found.is_empty() {
            // A constant pointer plus an index; or, below any object, the scratch space.
            let offset = self.constant_part(address, 4).max(0);
            search.found.push(Target { base: NONE, anchor: offset, offset, is_indexed: true });
        }
        search.found
    }

    fn constant_part(&self, value: Id, depth: u32) -> i64 {
        let (base, offset) = self.linear(value);
        match (self.op(base), self.operands(base)) {
            (op::ADD, &[a, b]) if depth > 0 => {
                offset + self.constant_part(a, depth - 1) + self.constant_part(b, depth - 1)
            }
            _ => offset,
        }
    }
}

struct Search<'a> {
    builder: &'a Builder<'a>,
    found: Targets,
    visits: u32,
    through_loads: bool,
    lowest_constant: i64,
}

impl Search<'_> {
    fn visit(&mut self, pointer: Id, extra: i64, is_indexed: bool) {
        let builder = self.builder;
        let (base, offset) = builder.linear(pointer);
        self.visits += 1;
        if builder.is_base(base) {
            let is_empty_array = base == NONE && offset == EMPTY_ARRAY && builder.function.is_solidity;
            let target = Target { base, anchor: offset, offset: offset + extra, is_indexed };
            if is_empty_array && (extra > 0 || is_indexed) && extra < FIRST_ALLOCATION {
                return;
            }
            if (base != NONE || offset >= self.lowest_constant) && !self.found.contains(&target) {
                self.found.push(target);
            }
            return;
        }
        if self.visits > MOST_VISITS || is_constant(base) {
            return;
        }
        let extra = extra + offset;
        match (builder.op(base), builder.operands(base)) {
            (op::ADD, &[a, b]) => {
                let before = self.found.len();
                self.visit(a, extra + builder.constant_part(b, 2).max(0), true);
                if self.found.len() == before {
                    self.visit(b, extra + builder.constant_part(a, 2).max(0), true);
                }
            }
            (op::SUB, &[a, _]) => self.descending(a),
            (op::PHI, &[first, ..]) if builder.shapes[base as usize].descends => self.descending(first),
            (op::PHI, choices)
                if builder.function.blocks[builder.function.values[base as usize].block as usize].loop_end != NONE =>
            {
                choices
                    .iter()
                    .filter(|&&choice| is_constant(choice) || choice < base)
                    .for_each(|&it| self.visit(it, extra, true));
            }
            (op::PHI, choices) => choices.iter().for_each(|&choice| self.visit(choice, extra, is_indexed)),
            (op::MLOAD, [container, contents @ ..]) if self.through_loads => {
                let before = self.found.len();
                contents.iter().for_each(|&content| self.visit_stored(content, extra, is_indexed));
                // An object that is known only through its container counts as part of it.
                if self.found.len() > before
                    || extra < FIRST_ALLOCATION
                    || contents.is_empty()
                    || !builder.function.is_solidity
                {
                    let own = self.found.len();
                    self.visit(*container, 0, false);
                    self.found[own..].iter_mut().for_each(|target| target.is_indexed = true);
                }
            }
            _ => {}
        }
    }

    fn visit_stored(&mut self, content: Id, extra: i64, is_indexed: bool) {
        self.visits += 1;
        if self.builder.is_pointer(content) {
            self.visit(content, extra, is_indexed);
        } else if self.visits <= MOST_VISITS && matches!(self.builder.op(content), op::BLEND | op::PHI) {
            self.builder.operands(content).iter().for_each(|&part| self.visit_stored(part, extra, is_indexed));
        }
    }

    /// Anywhere in the object that ends at or holds the pointer.
    fn descending(&mut self, pointer: Id) {
        let before = self.found.len();
        self.visit(pointer, 0, true);
        for target in &mut self.found[before..] {
            (target.anchor, target.offset) = (target.anchor - 1, i64::from(i32::MIN));
        }
    }
}
