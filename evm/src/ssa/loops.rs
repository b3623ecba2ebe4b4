//! Loops. The body is first run as if nothing changed between passes; whatever does change gets a phi, and the body
//! is run again until that holds.

use std::ops::Range;
use std::rc::Rc;

use evmgate_plugin_api::{Id, NONE, op};
use rustc_hash::FxHashSet;

use super::builder::{Builder, Way};
use super::cells::{Cell, Content, Extent, Parts};
use super::join::join;
use super::memory::FREE_POINTER;
use super::walk::{Incoming, Returned, State, Walker};
use crate::words::{ZERO, is_constant};

/// After this many passes, everything is taken to change.
const MOST_PASSES: usize = 8;

/// What changes from one pass to the next.
#[derive(Clone, Default, PartialEq)]
pub struct Changes {
    /// Stack positions, and whether the value there descends.
    stack: Vec<(usize, bool)>,
    /// Stack positions, each with a pointer from before the loop that a later pass may have there.
    aliases: Vec<(usize, Id)>,
    /// Whole words, rewritten in place.
    words: Vec<Extent>,
    /// Disjoint.
    blurred: Vec<Extent>,
}

/// The pointers from before the loop that a value can be.
fn earlier_pointers(value: Id, first_value: Id, builder: &Builder) -> Vec<Id> {
    let (mut pending, mut seen, mut pointers) = (vec![value], FxHashSet::default(), Vec::new());
    while let Some(value) = pending.pop() {
        if is_constant(value) || value < first_value {
            pointers.extend(builder.is_pointer(value).then_some(value));
        } else if builder.op(value) == op::PHI && seen.insert(value) {
            pending.extend(builder.operands(value).iter().rev());
        }
    }
    pointers
}

impl Changes {
    fn blur(&mut self, mut extent: Extent) {
        for other in
            self.blurred.iter().chain(&self.words).filter(|other| other.overlaps(extent)).copied().collect::<Vec<_>>()
        {
            extent = Extent { start: extent.start.min(other.start), end: extent.end.max(other.end), ..extent };
        }
        if !self.blurred.contains(&extent) {
            self.blurred.retain(|&other| !extent.covers(other));
            self.words.retain(|&other| !extent.covers(other));
            self.blurred.push(extent);
        }
    }

    /// Adds what differs between the state at the top of a pass and at its end.
    fn compare(&mut self, top: &State, end: &State, first_value: Id, builder: &Builder) {
        for (position, (&before, &after)) in top.stack.iter().zip(&end.stack).enumerate() {
            if builder.class(before) == builder.class(after) {
                continue;
            }
            if self.stack.iter().all(|known| known.0 != position) {
                let ((base, from), (same, to)) = (builder.linear(before), builder.linear(after));
                self.stack.push((position, base == same && to < from));
            } else if builder.op(before) == op::PHI && before >= first_value {
                for pointer in earlier_pointers(after, first_value, builder) {
                    if pointer != builder.operands(before)[0] && !self.aliases.contains(&(position, pointer)) {
                        self.aliases.push((position, pointer));
                    }
                }
            }
        }
        let (before, after) = (&top.memory.cells, &end.memory.cells);
        if Rc::ptr_eq(before, after) {
            return;
        }
        for cell in before.0.iter().filter(|&cell| after.filling(cell.extent) != Some(*cell)) {
            if cell.is_word() && after.filling(cell.extent).is_some_and(|new| new.is_word()) {
                if !self.words.contains(&cell.extent) && !self.blurred.iter().any(|it| it.overlaps(cell.extent)) {
                    self.words.push(cell.extent);
                }
            } else {
                self.blur(cell.extent);
            }
        }
        // Objects that the body allocates, and scratch space that it fills, are not there when a pass starts.
        let free = top.memory.cells.filling(FREE_POINTER).filter(|_| !top.memory.boundaries.is_empty());
        for cell in after.0.iter().filter(|cell| cell.extent.base == NONE || cell.extent.base < first_value) {
            let is_scratch = free.is_some_and(|free| {
                let (base, offset) = builder.linear(free.value);
                cell.extent.base == NONE && cell.extent.end <= 0x40
                    || cell.extent.base == base && i64::from(cell.extent.start) >= offset
            });
            if (cell.content == Content::Loose || !is_scratch) && before.filling(cell.extent).is_none() {
                self.blur(cell.extent);
            }
        }
    }

    fn assume_all(&mut self, top: &State) {
        self.stack = (0..top.stack.len()).map(|at| (at, self.stack.contains(&(at, true)))).collect();
        for cell in &top.memory.cells.0 {
            self.blur(cell.extent);
        }
    }

    /// What each phi gets from a state, in a fixed order.
    fn inputs(&self, state: &State, builder: &mut Builder) -> Vec<Id> {
        let mut inputs: Vec<Id> = self.stack.iter().map(|&(position, _)| state.stack[position]).collect();
        for &extent in self.words.iter().chain(&self.blurred) {
            let mut parts = Parts::new();
            state.memory.cells.collect(extent, &mut parts, builder);
            inputs.push(if parts.is_empty() { ZERO } else { builder.blend(&parts) });
        }
        inputs
    }

    /// Puts phis into the state. They are consecutive values; the first is returned.
    fn apply(&self, state: &mut State, inputs: &[Id], builder: &mut Builder) -> Id {
        let first = builder.function.values.len() as Id;
        let phis: Vec<Id> = inputs.iter().map(|&input| builder.emit(op::PHI, &[input], NONE)).collect();
        let mut phis = phis.into_iter();
        for (&(position, descends), phi) in self.stack.iter().zip(&mut phis) {
            state.stack[position] = phi;
            builder.shapes[phi as usize].descends = descends;
            let aliases = self.aliases.iter().filter(|alias| alias.0 == position).map(|alias| alias.1);
            let choices: Parts = builder.operands(phi).iter().copied().chain(aliases).collect();
            builder.function.values[phi as usize].operands = builder.function.list(&choices);
        }
        for (&extent, phi) in self.words.iter().zip(&mut phis) {
            Rc::make_mut(&mut state.memory.cells).replace(extent, &[Cell::word(extent, phi)]);
            if extent == FREE_POINTER && !state.memory.boundaries.is_empty() {
                state.memory.allocate(phi, builder);
            }
        }
        for (&extent, phi) in self.blurred.iter().zip(phis) {
            Rc::make_mut(&mut state.memory.cells).replace(extent, &[Cell::loose(extent, phi)]);
        }
        first
    }
}

impl Walker<'_, '_> {
    /// Walks the loop at these positions of the order.
    pub fn walk_loop(&mut self, positions: Range<usize>) -> Option<()> {
        let header = self.order.nodes[positions.start];
        let body = positions.start + 1..positions.end;
        if self.pending[header as usize].is_empty() {
            // Entered only in the middle: that first part of a pass comes before the loop.
            self.walk_range(body.clone())?;
        }
        let mut entering = std::mem::take(&mut self.pending[header as usize]);
        if entering.is_empty() {
            return Some(());
        }
        let sideways: Vec<_> = (self.order.nodes[body.clone()].iter())
            .filter(|&&node| !self.pending[node as usize].is_empty())
            .map(|&node| (node, self.pending[node as usize].clone()))
            .collect();
        // A block of its own joins the ways in, so that each of the header's phis has one operand from outside.
        self.open(header, &mut entering);
        let entry = join(&mut entering, self.builder);
        let (before, start) = (self.builder.block_id(), self.progress());
        let mut changes = self.learned.get(&header).cloned().unwrap_or_default();
        changes.words.retain(|&word| entry.memory.cells.filling(word).is_some_and(|cell| cell.is_word()));
        for pass in 0.. {
            self.builder.spend(positions.len() + entry.memory.cells.0.len())?;
            let first_inputs = changes.inputs(&entry, self.builder);
            let block = self.builder.open_block(self.code.start(self.graph.nodes[header as usize].block), entry.frame);
            self.builder.block().loop_end = block;
            self.builder.link(before, Way::Taken, block);
            let mut top = State { returned: Returned::Unknown, ..entry.clone() };
            let first_phi = changes.apply(&mut top, &first_inputs, self.builder);
            self.execute(header, top.clone())?;
            self.walk_range(body.clone())?;
            let returning = std::mem::take(&mut self.pending[header as usize]);
            let assumed = changes.clone();
            if pass < MOST_PASSES {
                returning
                    .iter()
                    .for_each(|edge| changes.compare(&top, &edge.state, start.builder.values as Id, self.builder));
            }
            if changes == assumed {
                self.close_loop(block, first_phi, &changes, &first_inputs, &returning);
                break;
            }
            if pass + 1 == MOST_PASSES {
                changes.assume_all(&entry);
            }
            self.roll_back(start);
            sideways.iter().for_each(|(node, edges)| self.pending[*node as usize] = edges.clone());
        }
        // An outer loop's next pass will see the same stack changes, but other addresses.
        changes.words.retain(|&word| word == FREE_POINTER);
        changes.blurred.clear();
        changes.aliases.clear();
        self.learned.insert(header, changes);
        Some(())
    }

    fn close_loop(
        &mut self,
        header: Id,
        first_phi: Id,
        changes: &Changes,
        first_inputs: &[Id],
        returning: &[Incoming],
    ) {
        let builder = &mut *self.builder;
        builder.forget_pointers(first_phi);
        let last_block = builder.block_id();
        let later_inputs: Vec<Vec<Id>> = returning.iter().map(|edge| changes.inputs(&edge.state, builder)).collect();
        for (index, &first) in first_inputs.iter().enumerate() {
            let choices: Parts =
                std::iter::once(first).chain(later_inputs.iter().map(|inputs| inputs[index])).collect();
            builder.function.values[first_phi as usize + index].operands = builder.function.list(&choices);
        }
        returning.iter().for_each(|edge| builder.link(edge.from, edge.way, header));
        let blocks = &mut builder.function.blocks[header as usize..];
        blocks[0].loop_end = if returning.is_empty() { NONE } else { last_block + 1 };
        if !returning.is_empty() {
            blocks.iter_mut().filter(|block| block.loop_header == NONE).for_each(|block| block.loop_header = header);
        }
    }
}
