//! Where in memory an address can point.

use std::rc::Rc;

use evmgate_plugin_api::{Id, NONE, op};
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::builder::Builder;
use crate::words::is_constant;

/// solc's pointer to an empty array; nothing is ever stored there.
const EMPTY_ARRAY: i64 = 0x60;
const FIRST_ALLOCATION: i64 = 0x80;
/// Most searches are shorter than this, and keep no record of where they have been.
const SHORT_SEARCH: usize = 48;
/// So many visits cost one step of the budget.
const VISITS_PER_STEP: usize = 16;
/// A deeper search could overflow the stack, so it uses up the function's budget instead.
const DEEPEST_SEARCH: usize = 1000;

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
    pub fn targets(&mut self, address: Id) -> Targets {
        let mut search = Search::new(self, false, 0);
        search.visit(address, 0, false);
        if search.found.is_empty() {
            search = Search::new(self, true, search.earlier_visits + search.visits);
            search.visit(address, 0, false);
        }
        let Search { mut found, visits, earlier_visits, .. } = search;
        self.budget = self.budget.saturating_sub((earlier_visits + visits) / VISITS_PER_STEP);
        if found.is_empty() {
            // A constant pointer plus an index; or, below any object, the scratch space.
            let offset = self.constant_part(address, 4).max(0);
            found.push(Target { base: NONE, anchor: offset, offset, is_indexed: true });
        }
        found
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
    visits: usize,
    earlier_visits: usize,
    depth: usize,
    seen: FxHashSet<(Id, i64, bool)>,
    through_loads: bool,
}

impl<'a> Search<'a> {
    fn new(builder: &'a Builder<'a>, through_loads: bool, earlier_visits: usize) -> Self {
        let (found, seen) = Default::default();
        Self { builder, found, visits: 0, earlier_visits, depth: 0, seen, through_loads }
    }

    /// Takes one step deeper, unless it has been taken before or the budget is gone.
    fn visit(&mut self, pointer: Id, extra: i64, is_indexed: bool) {
        let most_visits = self.builder.budget * VISITS_PER_STEP;
        self.visits += if self.depth < DEEPEST_SEARCH { 1 } else { most_visits + SHORT_SEARCH };
        if self.visits <= SHORT_SEARCH || self.visits <= most_visits && self.seen.insert((pointer, extra, is_indexed)) {
            self.depth += 1;
            self.follow(pointer, extra, is_indexed);
            self.depth -= 1;
        }
    }

    fn follow(&mut self, pointer: Id, extra: i64, is_indexed: bool) {
        let builder = self.builder;
        let (base, offset) = builder.linear(pointer);
        if builder.is_base(base) {
            let is_empty_array = base == NONE && offset == EMPTY_ARRAY && builder.function.is_solidity;
            let target = Target { base, anchor: offset, offset: offset + extra, is_indexed };
            if is_empty_array && (extra > 0 || is_indexed) && extra < FIRST_ALLOCATION {
                return;
            }
            let lowest_constant = if builder.function.is_solidity { EMPTY_ARRAY } else { 0 };
            if (base != NONE || offset >= lowest_constant) && !self.found.contains(&target) {
                self.found.push(target);
            }
            return;
        }
        if is_constant(base) {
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
        self.pointers_in(content).iter().for_each(|&pointer| self.visit(pointer, extra, is_indexed));
    }

    /// The pointers among what memory may hold. Contents are mostly made of earlier contents, so each answer is kept.
    fn pointers_in(&mut self, content: Id) -> Rc<[Id]> {
        let (builder, mut known) = (self.builder, self.builder.held_pointers.borrow_mut());
        if let Some(pointers) = known.get(&content) {
            return Rc::clone(pointers);
        }
        let (mut pending, mut seen, mut pointers) = (vec![content], FxHashSet::default(), Vec::new());
        while let Some(part) = pending.pop() {
            self.visits += 1;
            let is_pointer = builder.is_pointer(part);
            if !is_pointer && !matches!(builder.op(part), op::BLEND | op::PHI) || !seen.insert(part) {
                continue;
            }
            if is_pointer {
                pointers.push(part);
            } else {
                pending.extend(known.get(&part).map_or(builder.operands(part), |held| held).iter().rev());
            }
        }
        Rc::clone(known.entry(content).or_insert(pointers.into()))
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
