//! Memory on one path. A store to a known address is exact; any other blurs the rest of its object.

use std::rc::Rc;

use evmgate_plugin_api::{Id, NONE, U256, op};
use smallvec::SmallVec;

use super::FreePointer;
use super::builder::Builder;
use super::cells::{Cell, Cells, Content, Extent, OPEN_END, Parts};
use crate::words::{ZERO, is_constant};

pub const FREE_POINTER: Extent = Extent { base: NONE, start: 0x40, end: 0x60 };
/// solc sets up its free memory pointer before this point.
const PROLOGUE_END: u32 = 64;

#[derive(Clone, Default)]
pub struct Memory {
    pub cells: Rc<Cells>,
    /// Sorted. Each place where the free memory pointer has stood, and so where an object starts.
    pub boundaries: Rc<Vec<(Id, i32)>>,
}

/// Bytes on their way between memory and calldata or return data. They start at address zero.
#[derive(Clone)]
pub struct Data {
    pub cells: Cells,
    pub size: Id,
}

impl Data {
    pub fn loose(value: Id, size: Id) -> Self {
        Self { cells: Cells(vec![Cell::loose(Extent::new(NONE, 0, None), value)]), size }
    }

    pub fn output(call: Id, skip: i64, size: Id) -> Self {
        let cell = Cell { extent: Extent::new(NONE, 0, None), value: call, content: Content::Output(skip as i32) };
        Self { cells: Cells(vec![cell]), size }
    }

    pub fn slice(&self, offset: Id, size: Id, builder: &mut Builder) -> Self {
        match builder.words.size(offset) {
            Some(start) => {
                Self { cells: self.cells.moved(Extent::new(NONE, start, builder.words.size(size)), (NONE, 0)), size }
            }
            None => {
                let rest = Extent::new(NONE, builder.linear(offset).1.max(0), None);
                Self::loose(self.cells.describe(rest, builder), size)
            }
        }
    }
}

impl Memory {
    fn cells_mut(&mut self, builder: &mut Builder) -> &mut Cells {
        if Rc::strong_count(&self.cells) > 1 {
            builder.budget = builder.budget.saturating_sub(self.cells.0.len() / 16);
        }
        Rc::make_mut(&mut self.cells)
    }

    /// From `start` to the end of the object that holds `anchor`.
    fn rest_of_object(&self, base: Id, anchor: i64, start: i64) -> Extent {
        let anchor = Extent::new(base, anchor, None).start;
        let after = self.boundaries.partition_point(|&boundary| boundary <= (base, anchor));
        let own = |index: usize| self.boundaries.get(index).filter(|it| it.0 == base).map(|it| it.1);
        let first = own(after.wrapping_sub(1)).unwrap_or(anchor.min(0));
        let start = Extent::new(base, start, None).start.max(first);
        let end = own(after).unwrap_or(OPEN_END);
        if start < end { Extent { base, start, end } } else { self.rest_of_object(base, start.into(), start.into()) }
    }

    /// The bytes that an access of this size may touch, where its address is not exact.
    fn extents(&self, address: Id, size: Option<i64>, builder: &mut Builder) -> SmallVec<[Extent; 2]> {
        let extents = builder.targets(address).into_iter().map(|target| match size {
            Some(size) if !target.is_indexed => Extent::new(target.base, target.offset, Some(size)),
            _ => self.rest_of_object(target.base, target.anchor, target.offset),
        });
        extents.collect()
    }

    fn exact_extent(&self, address: Id, size: Option<i64>, builder: &Builder) -> Option<Extent> {
        let (base, start) = builder.exact_address(address)?;
        Some(size.map_or_else(|| self.rest_of_object(base, start, start), |size| Extent::new(base, start, Some(size))))
    }

    /// Where an address that is not exact starts, if only one place is possible.
    pub fn sole_extent(&self, address: Id, builder: &mut Builder) -> Option<Extent> {
        let extents = self.extents(address, None, builder);
        (builder.exact_address(address).is_none() && extents.len() == 1).then(|| extents[0])
    }

    pub fn load(&mut self, address: Id, builder: &mut Builder) -> Id {
        let mut parts = Parts::new();
        if let Some(extent) = self.exact_extent(address, Some(32), builder) {
            if let Some(word) = self.cells.exact(extent, builder) {
                return word;
            }
            self.cells.collect(extent, &mut parts, builder);
        } else {
            for extent in self.extents(address, Some(32), builder) {
                self.cells.collect(extent, &mut parts, builder);
            }
            if let [only] = parts[..]
                && builder.op(only) == op::RESULT
            {
                return only;
            }
        }
        parts.insert(0, address);
        let loaded = builder.emit(op::MLOAD, &parts, NONE);
        let is_free_pointer = builder.function.is_solidity && builder.linear(address) == (NONE, 0x40);
        builder.shapes[loaded as usize].is_allocation = is_free_pointer;
        // Assembly that borrows the pointer's word on one path blurs it. The next load must give this same pointer,
        // or what is written at one would be missing at the other.
        if is_free_pointer && builder.free_pointer == FreePointer::Kept {
            self.allocate(loaded, builder);
            self.cells_mut(builder).replace(FREE_POINTER, &[Cell::word(FREE_POINTER, loaded)]);
        }
        loaded
    }

    pub fn store(&mut self, address: Id, value: Id, builder: &mut Builder) {
        let Some(extent) = self.exact_extent(address, Some(32), builder) else {
            let mut added = Parts::new();
            // The pointer will come back inexact, so what it points to travels with it.
            if let Some(pointee) = self.exact_extent(value, None, builder).filter(|_| builder.is_pointer(value)) {
                self.cells.collect(pointee, &mut added, builder);
            }
            added.retain(|part| !is_constant(*part));
            added.push(value);
            return self.smear(address, Some(32), &added, builder);
        };
        if extent == FREE_POINTER {
            self.allocate(value, builder);
        }
        let cell = match patched_selector(address, value, builder) {
            Some(selector) => Cell::word(Extent { end: extent.start + 4, ..extent }, selector),
            None => Cell::word(extent, value),
        };
        self.cells_mut(builder).replace(cell.extent, &[cell]);
    }

    pub fn store_byte(&mut self, address: Id, value: Id, builder: &mut Builder) {
        match self.exact_extent(address, Some(1), builder) {
            Some(extent) => {
                self.cells_mut(builder).replace(extent, &[Cell { extent, value, content: Content::Word(31) }])
            }
            None => self.smear(address, Some(1), &[value], builder),
        }
    }

    pub fn smear(&mut self, address: Id, size: Option<i64>, added: &[Id], builder: &mut Builder) {
        for extent in self.extents(address, size, builder) {
            self.cells_mut(builder).smear(extent, added, builder);
        }
    }

    /// Divides memory as solc does: scratch space, the free memory pointer and, since 0.4.22, an empty array.
    pub fn lay_out(&mut self, has_empty_array: bool, builder: &mut Builder) {
        builder.function.is_solidity = true;
        self.boundaries = Rc::new(vec![(NONE, 0), (NONE, 0x40), (NONE, 0x60)]);
        if has_empty_array {
            let empty_array = Extent::word(NONE, 0x60);
            self.cells_mut(builder).replace(empty_array, &[Cell::word(empty_array, ZERO)]);
            Rc::make_mut(&mut self.boundaries).push((NONE, 0x80));
        }
    }

    /// Notes a new value of the free memory pointer.
    pub fn allocate(&mut self, pointer: Id, builder: &mut Builder) {
        let (base, offset) = builder.linear(pointer);
        if self.boundaries.is_empty() {
            // In a constructor, the optimizer may put the initial values of state variables first, or start the
            // pointer past the arguments at once.
            let is_prologue = builder.pc <= PROLOGUE_END || builder.function.blocks.len() == 1 && offset % 32 == 0;
            if !is_prologue || offset < if base == NONE { 0x60 } else { 0x80 } {
                return;
            }
            self.lay_out(offset > 0x60, builder);
        }
        // Assembly also uses the pointer's word as scratch space, for values that are no pointers.
        // A constructor moves it by the size of its arguments, which it counts back from the end of the code.
        let is_sum = || matches!(builder.op(base), op::ADD | op::PHI | op::SUB | op::UNKNOWN | op::CODESIZE);
        if !is_constant(base) && (offset > 0 || is_sum()) {
            builder.shapes[base as usize].is_allocation = true;
        }
        let boundary = (base, Extent::new(base, offset, None).start);
        if let Err(place) = self.boundaries.binary_search(&boundary) {
            Rc::make_mut(&mut self.boundaries).insert(place, boundary);
        }
    }

    pub fn read(&self, address: Id, size: Id, builder: &mut Builder) -> Data {
        let length = builder.words.size(size);
        if let Some(extent) = self.exact_extent(address, length, builder) {
            return Data { cells: self.cells.moved(extent, (NONE, 0)), size };
        }
        let mut parts = Parts::new();
        for extent in self.extents(address, length, builder) {
            self.cells.collect(extent, &mut parts, builder);
        }
        if parts.is_empty() { Data { cells: Cells::default(), size } } else { Data::loose(builder.blend(&parts), size) }
    }

    pub fn write(&mut self, address: Id, data: &Data, builder: &mut Builder) {
        let length = builder.words.size(data.size);
        let source = Extent::new(NONE, 0, length);
        if length == Some(0) {
            return;
        }
        let exact = self.exact_extent(address, length, builder);
        // A copy of unknown length that starts an object's data, or unallocated space, leaves nothing of worth behind.
        let starts_object = |extent: &Extent| {
            let starts = |offset: i32| self.boundaries.binary_search(&(extent.base, extent.start - offset)).is_ok();
            !self.boundaries.is_empty() && (extent.end == OPEN_END || starts(0) || starts(32))
        };
        match exact.filter(|extent| length.is_some() || starts_object(extent)) {
            Some(extent) => {
                let size = (extent.end != OPEN_END).then_some(extent.len().into());
                let moved = data.cells.moved(Extent::new(NONE, 0, size), (extent.base, extent.start));
                self.cells_mut(builder).replace(extent, &moved.0);
            }
            None => {
                let mut parts = Parts::new();
                data.cells.collect(source, &mut parts, builder);
                match exact {
                    Some(extent) => self.cells_mut(builder).smear(extent, &parts, builder),
                    None => self.smear(address, length, &parts, builder),
                }
            }
        }
    }

    /// After code that was not followed: the objects that it was given may have changed, and it may have allocated.
    pub fn forget(&mut self, arguments: &[Id], call: Id, builder: &mut Builder) {
        let changed = builder.emit_repeatable(op::RESULT, Some(call), NONE);
        if self.boundaries.is_empty() {
            return self.cells_mut(builder).smear(Extent::new(NONE, 0, None), &[changed], builder);
        }
        self.cells_mut(builder).replace(Extent::new(NONE, 0, Some(0x40)), &[]);
        for &argument in arguments {
            if let Some(object) = self.exact_extent(argument, None, builder).filter(|_| builder.is_pointer(argument)) {
                self.cells_mut(builder).smear(object, &[changed], builder);
            }
        }
        let free = builder.emit(op::UNKNOWN, &[], NONE);
        self.allocate(free, builder);
        self.cells_mut(builder).replace(FREE_POINTER, &[Cell::word(FREE_POINTER, free)]);
    }
}

/// `abi.encodeWithSelector` reads the first word back and replaces its top four bytes. Returns that selector's word.
fn patched_selector(address: Id, value: Id, builder: &Builder) -> Option<Id> {
    let (op::OR, &[rest, selector]) = (builder.op(value), builder.operands(value)) else { return None };
    let (op::AND, &[loaded, mask]) = (builder.op(rest), builder.operands(rest)) else { return None };
    let is_patch = builder.words.get(mask)? == U256::MAX >> 32usize
        && builder.words.get(selector)?.trailing_zeros() >= 224
        && builder.op(loaded) == op::MLOAD
        && builder.linear(builder.operands(loaded)[0]) == builder.linear(address);
    is_patch.then_some(selector)
}
