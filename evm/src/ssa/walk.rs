//! Walks a flow graph in order, carrying the machine's state along its edges.

use std::ops::Range;
use std::rc::Rc;

use evmgate_plugin_api::{Id, NONE, abi, op};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::builder::{Builder, Checkpoint, Way};
use super::cells::{Cells, Extent};
use super::join::join;
use super::loops::Changes;
use super::memory::{Data, Memory};
use super::{FreePointer, Unit};
use crate::code::Code;
use crate::control::{self, Entry, Exit, Graph, Order};

#[derive(Clone, Default)]
pub struct State {
    pub stack: Vec<Id>,
    pub memory: Memory,
    pub returned: Returned,
    pub frame: Id,
    /// The class of the last value that was branched on, and whether it is non-zero. Via-IR tests a call's success twice.
    pub tested: Option<(Id, bool)>,
}

/// The return data buffer.
#[derive(Clone, Default)]
pub enum Returned {
    #[default]
    Nothing,
    Unknown,
    ByCall(Id),
    ByLibrary(Rc<Data>),
}

impl Returned {
    pub fn is(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Nothing, Self::Nothing) => true,
            (Self::ByCall(a), Self::ByCall(b)) => a == b,
            (Self::ByLibrary(a), Self::ByLibrary(b)) => Rc::ptr_eq(a, b),
            _ => false,
        }
    }
}

#[derive(Clone)]
pub struct Incoming {
    pub from: Id,
    pub way: Way,
    pub state: State,
}

pub type Edges = SmallVec<[Incoming; 1]>;

/// How a linked library was called.
pub struct LibraryCall {
    pub input: Data,
    pub from: Id,
    pub nesting: usize,
}

/// What a copy loop took from its source. It tells a call's selector and arguments, and is never used to fold.
pub struct LoopCopy {
    pub to: Extent,
    pub cells: Cells,
}

#[derive(Clone, Copy)]
pub struct Progress {
    pub builder: Checkpoint,
    sent: usize,
    returns: usize,
    copies: usize,
}

pub struct Walker<'a, 'w> {
    pub builder: &'a mut Builder<'w>,
    pub libraries: &'a [Option<Unit<'a>>],
    pub code: &'a Code<'a>,
    pub graph: &'a Graph,
    pub order: &'a Order,
    pub caller: Option<LibraryCall>,
    /// For each node, the edges that have reached it.
    pub pending: Vec<Edges>,
    pub learned: FxHashMap<u32, Changes>,
    pub copies: Vec<LoopCopy>,
    /// The blocks in which a library succeeds, with what it returns.
    pub returns: Vec<(Id, Data)>,
    /// The nodes that edges were sent to, in order.
    sent: Vec<u32>,
    /// The depth of each frame within this code; frames are numbered from `first_frame`.
    depths: Vec<u32>,
    first_frame: Id,
}

impl<'w> Walker<'_, 'w> {
    /// Lifts one entry point into the builder. Returns a library's successful ends; `None` if the budget runs out.
    pub fn walk(
        builder: &mut Builder<'w>,
        libraries: &[Option<Unit>],
        code: &Code,
        entry: &Entry,
        caller: Option<LibraryCall>,
        mut state: State,
    ) -> Option<Vec<(Id, Data)>> {
        let graph = control::explore(code, entry, builder.inlining, &mut builder.budget)?;
        let order = control::order(&graph)?;
        builder.reserve(graph.nodes.len());
        if code.is_solc && builder.free_pointer == FreePointer::Kept {
            state.memory.lay_out(true, builder);
        }
        let mut walker = Walker {
            builder,
            libraries,
            code,
            graph: &graph,
            order: &order,
            pending: vec![Edges::new(); graph.nodes.len()],
            learned: FxHashMap::default(),
            copies: Vec::new(),
            returns: Vec::new(),
            sent: Vec::new(),
            depths: vec![0],
            first_frame: state.frame,
            caller,
        };
        let from = walker.caller.as_ref().map_or(NONE, |caller| caller.from);
        walker.pending[0].push(Incoming { from, way: Way::Taken, state });
        walker.walk_range(0..order.nodes.len())?;
        Some(walker.returns)
    }

    pub fn walk_range(&mut self, positions: Range<usize>) -> Option<()> {
        let mut position = positions.start;
        while position < positions.end {
            let (node, loop_end) = (self.order.nodes[position], self.order.loop_end[position] as usize);
            if loop_end != 0 {
                self.walk_loop(position..loop_end)?;
            } else if !self.pending[node as usize].is_empty() {
                let mut edges = std::mem::take(&mut self.pending[node as usize]);
                self.open(node, &mut edges);
                let state = join(&mut edges, self.builder);
                self.execute(node, state)?;
            }
            position = loop_end.max(position + 1);
        }
        Some(())
    }

    /// Opens a block for the node, in the frame that the first edge is in once finished calls are left.
    pub fn open(&mut self, node: u32, edges: &mut Edges) {
        let node = &self.graph.nodes[node as usize];
        let mut frame = edges[0].state.frame;
        while self.depth(frame) > node.depth {
            frame = self.builder.function.frames[frame as usize].parent;
        }
        edges[0].state.frame = frame;
        self.builder.open_block(self.code.start(node.block), frame);
    }

    fn depth(&self, frame: Id) -> u32 {
        self.depths[(frame - self.first_frame) as usize]
    }

    pub fn progress(&self) -> Progress {
        Progress {
            builder: self.builder.checkpoint(),
            sent: self.sent.len(),
            returns: self.returns.len(),
            copies: self.copies.len(),
        }
    }

    pub fn roll_back(&mut self, to: Progress) {
        self.builder.roll_back(to.builder);
        for node in self.sent.drain(to.sent..) {
            self.pending[node as usize].retain(|edge| (edge.from as usize) < to.builder.blocks);
        }
        self.returns.truncate(to.returns);
        self.copies.truncate(to.copies);
    }

    fn send(&mut self, node: u32, way: Way, state: State) {
        self.sent.push(node);
        self.pending[node as usize].push(Incoming { from: self.builder.block_id(), way, state });
    }

    /// Runs the node's instructions in the open block, and passes the state on.
    pub fn execute(&mut self, node: u32, mut state: State) -> Option<()> {
        let node = &self.graph.nodes[node as usize];
        let instructions = self.code.block(node.block);
        self.builder.spend(instructions.len() + state.stack.len() / 8 + 8)?;
        if node.exit == Exit::Fault {
            self.builder.emit(op::INVALID, &[], NONE);
            return Some(());
        }
        for instruction in instructions {
            if !self.step(instruction, &mut state)? {
                return Some(());
            }
        }
        let last = self.code.last(node.block);
        (self.builder.pc, self.builder.block().last_pc) = (last.pc, last.pc);
        let target = if matches!(last.op, op::JUMP | op::JUMPI) { state.stack.pop()? } else { NONE };
        let condition = if last.op == op::JUMPI { state.stack.pop()? } else { NONE };
        let (words, code) = (&*self.builder.words, self.code);
        let is_invalid = last.op == op::JUMP
            && words.get(target).is_some()
            && words.size(target).and_then(|pc| code.destination(pc)).is_none();
        match node.exit {
            Exit::Branch => self.branch(condition, [node.successors[0], node.successors[1]], state),
            Exit::Skip { base, results, repeats } => {
                self.skip_call(base as usize, results, repeats, &mut state);
                node.successors.iter().for_each(|&next| self.send(next, Way::Taken, state.clone()));
            }
            _ if is_invalid && node.successors.len() != 1 => drop(self.builder.emit(op::INVALID, &[], NONE)),
            exit => {
                let is_steered = matches!(exit, Exit::Call { .. }) && self.is_from_calldata(target);
                if exit == Exit::Unresolved || is_steered || node.successors.is_empty() && last.op == op::JUMP {
                    self.builder.block().flags |= abi::BLOCK_UNRESOLVED;
                    self.builder.emit(op::JUMP, &[target], NONE);
                }
                if let Exit::Call { base } = exit {
                    let (parent, depth) = (state.frame, self.depth(state.frame) + 1);
                    let code = self.builder.function.frames[parent as usize].code;
                    state.frame = self.builder.open_frame(parent, code, &state.stack[base as usize + 1..]);
                    self.depths.resize((state.frame - self.first_frame) as usize, 0);
                    self.depths.push(depth);
                }
                self.jump(&node.successors, if last.op == op::JUMP { target } else { NONE }, state);
            }
        }
        Some(())
    }

    /// After `assembly { pointer := argument }`, a call of the pointer can go anywhere in the code.
    fn is_from_calldata(&self, value: Id) -> bool {
        match self.builder.op(value) {
            op::AND | op::SHR => self.builder.operands(value).iter().any(|&it| self.builder.op(it) == op::CALLDATALOAD),
            operation => operation == op::CALLDATALOAD,
        }
    }

    fn jump(&mut self, successors: &[u32], target: Id, state: State) {
        if let [only] = *successors {
            return self.send(only, Way::Taken, state);
        }
        let pc = (target != NONE).then(|| self.builder.words.size(target)).flatten();
        let named =
            successors.iter().find(|&&next| Some(self.code.start(self.graph.nodes[next as usize].block).into()) == pc);
        for &next in named.map_or(successors, std::slice::from_ref) {
            self.send(next, Way::Taken, state.clone());
        }
    }

    fn branch(&mut self, condition: Id, [taken, other]: [u32; 2], mut state: State) {
        let (mut subject, mut same) = (condition, true);
        while self.builder.op(subject) == op::ISZERO {
            (subject, same) = (self.builder.operands(subject)[0], !same);
        }
        let subject = self.builder.class(subject);
        let repeated = state
            .tested
            .filter(|&(class, _)| class == subject && op::is_call(self.builder.op(class)))
            .map(|(_, is_set)| is_set == same);
        let outcome = self.builder.words.get(condition).map(|word| !word.is_zero()).or(repeated);
        if outcome == Some(false) {
            return self.send(other, Way::Taken, state);
        }
        let (block, frame) = (self.builder.block_id(), state.frame);
        if outcome.is_none() {
            self.builder.block().condition = condition;
            self.builder.emit(op::JUMPI, &[condition], NONE);
            self.send(other, Way::Other, State { tested: Some((subject, !same)), ..state.clone() });
            state.tested = Some((subject, same));
        }
        if taken == NONE {
            // Before REVERT existed, code failed by jumping to an invalid place.
            let failure = self.builder.open_block(self.builder.pc, frame);
            self.builder.link(block, Way::Taken, failure);
            self.builder.emit(op::INVALID, &[], NONE);
        } else {
            self.send(taken, Way::Taken, state);
        }
    }

    fn skip_call(&mut self, base: usize, results: u32, repeats: u32, state: &mut State) {
        let frames = &self.builder.function.frames;
        let mut chain = std::iter::successors(Some(state.frame), |&frame| {
            Some(frames[frame as usize].parent).filter(|_| frame != self.first_frame)
        });
        let repeated = if repeats == NONE {
            NONE
        } else {
            chain.find(|&frame| self.depth(frame) <= repeats).unwrap_or(state.frame)
        };
        let arguments = state.stack.split_off(base + 1);
        let call = self.builder.emit(op::INTERNAL_CALL, &arguments, repeated);
        state.memory.forget(&arguments, call, self.builder);
        state.stack.truncate(base);
        state.stack.extend((0..results).map(|index| self.builder.emit(op::RESULT, &[call], 32 * index)));
        state.returned = Returned::Unknown;
    }
}
