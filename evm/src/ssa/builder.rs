//! Collects a function's values, blocks and edges, and can take back a pass over a loop.

use std::cell::RefCell;
use std::collections::hash_map::Entry;
use std::rc::Rc;

use evmgate_plugin_api::abi::{self, BlockRecord, Frame, Span, ValueRecord};
use evmgate_plugin_api::{Id, NONE, op};
use rustc_hash::FxHashMap;

use super::FreePointer;
use crate::control::Inlining;
use crate::lifted::LiftedFunction;
use crate::words::{Words, is_constant};

/// What makes two values the same: an operation, and operand classes or details.
pub type Key = (u16, Id, Id, Id);

/// What the builder knows of a value beyond its record.
#[derive(Clone, Copy)]
pub struct Shape {
    /// The value is `base + offset`, where `base` is a class.
    pub base: Id,
    pub offset: i32,
    /// No higher bit can be set.
    pub width: u16,
    /// It has been the free memory pointer, so offsets from it alias nothing else.
    pub is_allocation: bool,
    /// A loop's cursor that moves to lower addresses.
    pub descends: bool,
}

/// Which of its block's ways out an edge is.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Way {
    Taken,
    Other,
}

pub struct Builder<'w> {
    pub words: &'w mut Words,
    pub function: LiftedFunction,
    pub shapes: Vec<Shape>,
    pub budget: usize,
    pub inlining: Inlining,
    pub free_pointer: FreePointer,
    /// The instruction that new values come from.
    pub pc: u32,
    /// For some of memory's contents, the pointers among them.
    pub held_pointers: RefCell<FxHashMap<Id, Rc<[Id]>>>,
    edges: Vec<(Id, Way, Id)>,
    classes: FxHashMap<Key, Id>,
    class_log: Vec<Key>,
}

#[derive(Clone, Copy)]
pub struct Checkpoint {
    pub values: usize,
    pub blocks: usize,
    operands: usize,
    frames: usize,
    edges: usize,
    classes: usize,
}

impl<'w> Builder<'w> {
    pub fn new(words: &'w mut Words, budget: usize, inlining: Inlining) -> Self {
        let root = Frame { parent: NONE, call_block: NONE, code: 0, arguments: Span::default() };
        Self {
            words,
            function: LiftedFunction { frames: vec![root], ..LiftedFunction::default() },
            shapes: Vec::new(),
            budget,
            inlining,
            free_pointer: FreePointer::Kept,
            pc: 0,
            held_pointers: RefCell::default(),
            edges: Vec::new(),
            classes: FxHashMap::default(),
            class_log: Vec::new(),
        }
    }

    /// Makes room for a flow graph of this many nodes.
    pub fn reserve(&mut self, nodes: usize) {
        self.function.blocks.reserve(nodes);
        self.function.values.reserve(2 * nodes);
        self.function.operands.reserve(4 * nodes);
        self.shapes.reserve(2 * nodes);
        self.edges.reserve(nodes + nodes / 4);
        self.classes.reserve(nodes);
    }

    /// `None` once the budget is gone.
    pub fn spend(&mut self, work: usize) -> Option<()> {
        self.budget = self.budget.checked_sub(work)?;
        Some(())
    }

    pub fn block_id(&self) -> Id {
        self.function.blocks.len() as Id - 1
    }

    pub fn block(&mut self) -> &mut BlockRecord {
        self.function.blocks.last_mut().expect("a block is open")
    }

    pub fn open_block(&mut self, pc: u32, frame: Id) -> Id {
        self.pc = pc;
        self.function.blocks.push(BlockRecord {
            flags: 0,
            reach: abi::REACH_ANYONE,
            frame,
            pc,
            last_pc: pc,
            values: Span { start: self.function.values.len() as u32, len: 0 },
            successors: Span::default(),
            predecessors: Span::default(),
            condition: NONE,
            dominator: NONE,
            dominated: Span { start: 0, len: 1 },
            loop_header: NONE,
            loop_end: NONE,
        });
        self.block_id()
    }

    /// A block's predecessors, and so its phis' operands, keep the order of these calls.
    pub fn link(&mut self, from: Id, way: Way, to: Id) {
        self.edges.push((from, way, to));
    }

    pub fn open_frame(&mut self, parent: Id, code: u32, arguments: &[Id]) -> Id {
        let (call_block, arguments) = (self.block_id(), self.function.list(arguments));
        self.function.frames.push(Frame { parent, call_block, code, arguments });
        self.function.frames.len() as Id - 1
    }

    /// Adds a value that is like no other.
    pub fn emit(&mut self, operation: u16, operands: &[Id], detail: u32) -> Id {
        let (id, block) = (self.function.values.len() as Id, self.block_id());
        let operands = self.function.list(operands);
        self.function.values.push(ValueRecord {
            op: operation,
            flags: 0,
            sources: 0,
            same_as: id,
            block,
            pc: self.pc,
            operands,
            detail,
        });
        self.shapes.push(Shape { base: id, offset: 0, width: 256, is_allocation: false, descends: false });
        id
    }

    /// Adds a value that is like every other with this key.
    pub fn emit_as(&mut self, key: Key, operation: u16, operands: &[Id], detail: u32) -> Id {
        let id = self.emit(operation, operands, detail);
        match self.classes.entry(key) {
            Entry::Occupied(first) => {
                let first = *first.get();
                self.equate(id, first);
            }
            Entry::Vacant(slot) => {
                slot.insert(id);
                self.class_log.push(key);
            }
        }
        id
    }

    /// Adds a value that depends on nothing but its operand, if it has one, and its detail.
    pub fn emit_repeatable(&mut self, operation: u16, operand: Option<Id>, detail: u32) -> Id {
        let key = (operation, operand.map_or(NONE, |operand| self.class(operand)), detail, NONE);
        self.emit_as(key, operation, operand.as_slice(), detail)
    }

    pub fn equate(&mut self, id: Id, class: Id) {
        self.function.values[id as usize].same_as = class;
        self.shapes[id as usize] = self.shapes[class as usize];
    }

    pub fn narrow(&mut self, id: Id, width: u16) -> Id {
        self.shapes[id as usize].width = width;
        id
    }

    pub fn mark(&mut self, id: Id, flags: u16) {
        self.function.values[id as usize].flags |= flags;
    }

    /// Bytes made of these parts.
    pub fn blend(&mut self, parts: &[Id]) -> Id {
        match parts {
            [] => self.emit(op::UNKNOWN, &[], NONE),
            [only] => *only,
            _ => self.emit(op::BLEND, parts, NONE),
        }
    }

    #[inline]
    pub fn class(&self, id: Id) -> Id {
        if is_constant(id) { id } else { self.function.values[id as usize].same_as }
    }

    #[inline]
    pub fn op(&self, id: Id) -> u16 {
        if is_constant(id) { op::PUSH32 } else { self.function.values[id as usize].op }
    }

    #[inline]
    pub fn operands(&self, id: Id) -> &[Id] {
        if is_constant(id) { &[] } else { &self.function.operands[self.function.values[id as usize].operands.range()] }
    }

    pub fn width(&self, id: Id) -> u16 {
        self.words.get(id).map_or_else(|| self.shapes[id as usize].width, |word| word.bit_len() as u16)
    }

    /// The value as a class plus an offset. A small constant has the base `NONE`.
    #[inline]
    pub fn linear(&self, id: Id) -> (Id, i64) {
        if is_constant(id) {
            return self.words.offset(id).map_or((id, 0), |offset| (NONE, offset));
        }
        (self.shapes[id as usize].base, self.shapes[id as usize].offset.into())
    }

    pub fn checkpoint(&self) -> Checkpoint {
        Checkpoint {
            values: self.function.values.len(),
            blocks: self.function.blocks.len(),
            operands: self.function.operands.len(),
            frames: self.function.frames.len(),
            edges: self.edges.len(),
            classes: self.class_log.len(),
        }
    }

    /// For when the values from `first` on are taken back, or get more operands.
    pub fn forget_pointers(&mut self, first: Id) {
        self.held_pointers.get_mut().retain(|&content, _| content < first);
    }

    pub fn roll_back(&mut self, to: Checkpoint) {
        self.forget_pointers(to.values as Id);
        self.function.values.truncate(to.values);
        self.shapes.truncate(to.values);
        self.function.blocks.truncate(to.blocks);
        self.function.operands.truncate(to.operands);
        self.function.frames.truncate(to.frames);
        self.edges.truncate(to.edges);
        for key in self.class_log.drain(to.classes..) {
            self.classes.remove(&key);
        }
    }

    /// A function of which nothing is known.
    pub fn give_up(mut self) -> LiftedFunction {
        self.open_block(0, 0);
        self.block().flags = abi::BLOCK_UNRESOLVED;
        self.emit(op::UNKNOWN, &[], NONE);
        self.finish()
    }

    pub fn finish(mut self) -> LiftedFunction {
        let function = &mut self.function;
        let mut end = function.values.len() as u32;
        for block in function.blocks.iter_mut().rev() {
            block.values.len = end - block.values.start;
            end = block.values.start;
        }
        for &(from, _, to) in &self.edges {
            function.blocks[from as usize].successors.len += 1;
            function.blocks[to as usize].predecessors.len += 1;
        }
        let mut start = 0;
        for span in function.blocks.iter_mut().flat_map(|block| [&mut block.successors, &mut block.predecessors]) {
            span.start = start;
            start += std::mem::take(&mut span.len);
        }
        function.edges = vec![NONE; start as usize];
        let mut append = |span: &mut Span, block: Id| {
            function.edges[(span.start + span.len) as usize] = block;
            span.len += 1;
        };
        self.edges.iter().for_each(|&(from, _, to)| append(&mut function.blocks[to as usize].predecessors, from));
        for way in [Way::Taken, Way::Other] {
            let edges = self.edges.iter().filter(|edge| edge.1 == way);
            edges.for_each(|&(from, _, to)| append(&mut function.blocks[from as usize].successors, to));
        }
        self.function
    }
}
