//! Builds a function's flow graph. A node is a basic block together with the return addresses on the stack, so
//! every internal call is inlined and every return has one target.

use std::hash::BuildHasher;
use std::ops::Range;

use evmgate_plugin_api::{NONE, op};
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::{SmallVec, smallvec};

use super::Entry;
use super::callees::{Shared, Summary};
use super::labels::{CALLER, CALLER_ITEMS, DATA, Labels};
use crate::code::{Code, PUSH, halts};
use crate::words::ZERO;

/// When widening, a callee without effects stays a call if inlining it takes more nodes than this.
const LARGEST_INLINED: usize = 48;
/// Of all nodes together. Code whose stack grows in a loop would take hundreds of megabytes within its budget.
const MOST_STACK_ITEMS: usize = 4_000_000;
const USUAL_NODES: usize = 400;
/// Nodes of one function's own, without its callees'.
const LARGEST_SUMMARY: usize = 4000;

/// How much is inlined, from the most to the least.
#[derive(Clone, Copy, PartialEq)]
pub enum Inlining {
    /// As `Whole`, and paths that have pushed different selectors stay apart until their external call.
    BySelector,
    /// A function that calls itself is inlined into itself once.
    Whole,
    /// It is not, which helps a router whose commands can hold commands.
    Folded,
    /// Nor are large callees without effects.
    Widened,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Exit {
    /// To the successors, if any. With several, the jump's target says which.
    Jump,
    /// To the first successor if the condition holds, else to the second. `NONE` is an invalid destination.
    Branch,
    /// Into an internal function, whose return address is at this stack position.
    Call {
        base: u32,
    },
    /// Past a call that is not inlined. For recursion, `repeats` is the depth of the activation that it repeats.
    Skip {
        base: u32,
        results: u32,
        repeats: u32,
    },
    Unresolved,
    /// The stack under- or overflows.
    Fault,
}

pub struct Node {
    pub block: u32,
    /// How many internal calls are under way.
    pub depth: u32,
    pub exit: Exit,
    pub successors: SmallVec<[u32; 2]>,
    frame: u32,
    stack: Range<u32>,
    spilled: u32,
    /// The previous node with the same hash.
    collision: u32,
}

/// Node 0 is the entry.
pub struct Graph {
    pub nodes: Vec<Node>,
}

#[derive(Clone, Copy)]
struct Frame {
    parent: u32,
    depth: u32,
    entry: u32,
    call_block: u32,
    returns_to: u32,
    base: u32,
}

#[derive(Default)]
pub(super) struct Explorer {
    nodes: Vec<Node>,
    stacks: Vec<u32>,
    by_hash: FxHashMap<u64, u32>,
    frames: Vec<Frame>,
    pending: Vec<u32>,
    /// Recursive calls that wait to learn how many results their callee leaves: node, callee, labels at the call.
    recursions: Vec<(u32, u32, Labels)>,
    results: FxHashMap<u32, u32>,
    /// Set when exploring a function on its own.
    summary: Option<Summary>,
}

/// `None` if the budget runs out.
pub fn explore(code: &Code, entry: &Entry, inlining: Inlining, budget: &mut usize) -> Option<Graph> {
    let mut shared = Shared::new(code, inlining, budget);
    let mut explorer = Explorer::default();
    explorer.by_hash.reserve(USUAL_NODES);
    explorer.nodes.reserve(USUAL_NODES);
    explorer.stacks.reserve(16 * USUAL_NODES);
    explorer.run(&mut shared, Some(entry), 0, &Labels::default())?;
    Some(Graph { nodes: explorer.nodes })
}

/// `try` joins success and failure, with stacks of different heights, and parts them again by a flag. If the edge
/// leads to such a test and fixes the flag, the block that the test goes on to.
fn settled_test(code: &Code, from: u32, to: u32) -> Option<u32> {
    let (negates, push) = match code.block(to) {
        [_, push, jump] if jump.op == op::JUMPI => (false, push),
        [_, not, push, jump] if (not.op, jump.op) == (op::ISZERO, op::JUMPI) => (true, push),
        _ => return None,
    };
    let flag = match code.block(from) {
        [.., flag] if flag.op == PUSH => flag.argument != ZERO,
        [.., flag, target, jump] if (flag.op, target.op, jump.op) == (PUSH, PUSH, op::JUMP) => flag.argument != ZERO,
        [before @ .., dup, not, target, jump]
            if (dup.op, not.op, target.label, jump.op) == (op::DUP1, op::ISZERO, to, op::JUMPI)
                && to != from + 1
                && before.iter().any(|instruction| op::is_call(instruction.op)) =>
        {
            false
        }
        _ => return None,
    };
    (code.block(to)[0].op == op::JUMPDEST && push.op == PUSH && push.label != NONE).then_some(if flag == negates {
        to + 1
    } else {
        push.label
    })
}

impl Explorer {
    /// Explores the function at `entry` without a caller. `None` if the budget runs out.
    pub(super) fn summarize(shared: &mut Shared, entry: u32) -> Option<Summary> {
        let labels = Labels { stack: (CALLER..DATA).rev().collect(), spilled: Vec::new() };
        let mut explorer = Self { summary: Some(Summary::new(entry)), ..Self::default() };
        explorer.run(shared, None, entry, &labels)?;
        let mut summary = explorer.summary?;
        summary.is_whole &= explorer.nodes.iter().all(|node| !matches!(node.exit, Exit::Unresolved | Exit::Fault));
        summary.nodes = summary.nodes.saturating_add(explorer.nodes.len());
        Some(summary)
    }

    fn run(&mut self, shared: &mut Shared, entry: Option<&Entry>, start: u32, labels: &Labels) -> Option<()> {
        self.frames.push(Frame { parent: NONE, depth: 0, entry: NONE, call_block: NONE, returns_to: DATA, base: 0 });
        self.node(shared.code, start, 0, labels);
        let mut labels = Labels::default();
        loop {
            while let Some(node) = self.pending.pop() {
                self.expand(shared, entry, node, &mut labels)?;
                if self.summary.is_some() && self.nodes.len() > LARGEST_SUMMARY || self.stacks.len() > MOST_STACK_ITEMS
                {
                    return None;
                }
            }
            let Some(ready) = self.recursions.iter().position(|(_, callee, _)| self.results.contains_key(callee))
            else {
                return Some(());
            };
            let (node, callee, mut labels) = self.recursions.swap_remove(ready);
            if let Exit::Skip { base, repeats, .. } = self.nodes[node as usize].exit {
                self.skip(shared.code, node, &mut labels, base, self.results[&callee], repeats);
            }
        }
    }

    /// The node for an edge. Where the edge settles the test that it leads to, that test gets a node of its own.
    fn follow(&mut self, code: &Code, from: u32, to: u32, frame: u32, labels: &Labels) -> u32 {
        let Some(next) = settled_test(code, from, to).filter(|_| !labels.stack.is_empty()) else {
            return self.node(code, to, frame, labels);
        };
        let mut after = labels.clone();
        after.stack.pop();
        let successors = smallvec![self.node(code, next, frame, &after)];
        let depth = self.frames[frame as usize].depth;
        self.nodes.push(Node {
            block: to,
            depth,
            exit: Exit::Jump,
            successors,
            frame,
            stack: 0..0,
            spilled: 0,
            collision: NONE,
        });
        self.nodes.len() as u32 - 1
    }

    fn node(&mut self, code: &Code, block: u32, frame: u32, labels: &Labels) -> u32 {
        let id = self.nodes.len() as u32;
        let mut collision = NONE;
        // Only a jump destination can be entered twice.
        if code.block(block)[0].op == op::JUMPDEST {
            let first = self.by_hash.entry(FxBuildHasher.hash_one((block, labels))).or_insert(NONE);
            let mut candidate = *first;
            while let Some(node) = self.nodes.get(candidate as usize) {
                let stored = &self.stacks[node.stack.start as usize..node.stack.end as usize];
                if node.block == block && stored.split_at(node.spilled as usize) == (&labels.spilled, &labels.stack) {
                    return candidate;
                }
                candidate = node.collision;
            }
            collision = std::mem::replace(first, id);
        }
        let start = self.stacks.len() as u32;
        self.stacks.extend_from_slice(&labels.spilled);
        self.stacks.extend_from_slice(&labels.stack);
        self.nodes.push(Node {
            block,
            depth: self.frames[frame as usize].depth,
            exit: Exit::Jump,
            successors: SmallVec::new(),
            frame,
            stack: start..self.stacks.len() as u32,
            spilled: labels.spilled.len() as u32,
            collision,
        });
        self.pending.push(id);
        id
    }

    fn expand(&mut self, shared: &mut Shared, entry: Option<&Entry>, id: u32, labels: &mut Labels) -> Option<()> {
        let (code, node) = (shared.code, &self.nodes[id as usize]);
        let (block, frame) = (node.block, node.frame);
        let (spilled, stack) =
            self.stacks[node.stack.start as usize..node.stack.end as usize].split_at(node.spilled as usize);
        stack.clone_into(&mut labels.stack);
        spilled.clone_into(&mut labels.spilled);
        *shared.budget = shared.budget.checked_sub(code.block(block).len() + stack.len() / 8 + 8)?;
        if let Some(summary) = &mut self.summary {
            summary.has_effects |= code.block(block).iter().any(|instruction| {
                op::changes_state(instruction.op) || matches!(instruction.op, op::STOP | op::RETURN | op::UNKNOWN)
            });
        }
        let Some(target) = labels.run(code, block) else {
            self.nodes[id as usize].exit = Exit::Fault;
            return Some(());
        };
        let route = entry.map_or(&[][..], |entry| entry.routed_from(block));
        if shared.inlining == Inlining::BySelector && self.summary.is_none() && route.is_empty() {
            labels.note_selector(code, block);
        }
        let is_invalid = || target == DATA && code.pushed_target(block).is_some();
        let (exit, blocks): (Exit, SmallVec<[u32; 2]>) = match code.last(block).op {
            _ if !route.is_empty() => (Exit::Jump, route.iter().map(|edge| edge.1).collect()),
            op::JUMPI if target < CALLER || is_invalid() => (Exit::Branch, smallvec![target, block + 1]),
            op::JUMPI => (Exit::Unresolved, smallvec![block + 1]),
            op::JUMP if is_invalid() => (Exit::Jump, smallvec![]),
            op::JUMP => {
                self.jump(shared, id, target, labels);
                return Some(());
            }
            last if halts(last) => (Exit::Jump, smallvec![]),
            _ => (Exit::Jump, smallvec![block + 1]),
        };
        let successors =
            blocks.iter().map(|&to| if to == DATA { NONE } else { self.follow(code, block, to, frame, labels) });
        self.nodes[id as usize].successors = successors.collect();
        self.nodes[id as usize].exit = exit;
        Some(())
    }

    fn chain(&self, frame: u32) -> impl Iterator<Item = &Frame> + Clone {
        std::iter::successors(self.frames.get(frame as usize), |frame| self.frames.get(frame.parent as usize))
    }

    fn jump(&mut self, shared: &mut Shared, id: u32, target: u32, labels: &mut Labels) {
        let (code, block) = (shared.code, self.nodes[id as usize].block);
        if (CALLER..DATA).contains(&target) {
            return self.leave(target - CALLER, labels);
        }
        let is_direct = code.pushed_target(block).is_some();
        let mut frame = self.nodes[id as usize].frame;
        let ended = if is_direct {
            None
        } else {
            self.chain(frame).find(|it| it.returns_to == target && it.parent != NONE).copied()
        };
        if let Some(ended) = ended {
            self.results.insert(ended.entry, (labels.stack.len() as u32).saturating_sub(ended.base));
            let next = self.node(code, target, ended.parent, labels);
            self.nodes[id as usize].successors.push(next);
            return;
        }
        // A number that only looked like a return address has been used up.
        let is_held = |label: &u32| labels.stack.contains(label) || labels.spilled.contains(label);
        while frame != 0 && !is_held(&self.frames[frame as usize].returns_to) {
            frame = self.frames[frame as usize].parent;
        }
        let base = self.return_address(shared, frame, (block, target), labels);
        let targets = match (target, base) {
            (DATA, Some(base)) => shared.pointer_targets(labels.stack.len() - base - 1),
            (DATA, None) => smallvec![],
            _ => smallvec![target],
        };
        self.nodes[id as usize].exit = if targets.is_empty() { Exit::Unresolved } else { Exit::Jump };
        for &callee in &targets {
            let next_frame = match base {
                None => Some(frame),
                Some(base) => self.call(shared, id, frame, (callee, targets.len() == 1), base as u32, labels),
            };
            if let Some(next_frame) = next_frame {
                let next = self.follow(code, block, callee, next_frame, labels);
                self.nodes[id as usize].successors.push(next);
            }
        }
    }

    /// A function that is explored on its own jumps to the item that lay this deep when it started.
    fn leave(&mut self, depth: u32, labels: &Labels) {
        let Some(summary) = &mut self.summary else { return };
        let results = (labels.stack.len() as u32).checked_sub(CALLER_ITEMS - depth - 1);
        // With a return address of its own in hand, it is calling a pointer that it was given.
        let returns = results.filter(|_| labels.stack.iter().all(|&item| item >= CALLER) || summary.arity.is_none());
        let arity = returns.map(|results| (depth, results));
        summary.is_whole &= arity.is_some() && summary.arity.is_none_or(|known| Some(known) == arity);
        summary.arity = summary.arity.or(arity);
    }

    /// If a jump is a call, the stack position of its return address: a label that no running call owns.
    fn return_address(
        &self,
        shared: &mut Shared,
        frame: u32,
        (block, target): (u32, u32),
        labels: &Labels,
    ) -> Option<usize> {
        let stack = &labels.stack;
        let is_free = |&at: &usize| {
            let held = || stack.iter().filter(|&&other| other == stack[at]).count();
            stack[at] < CALLER && held() > self.chain(frame).filter(|it| it.returns_to == stack[at]).count()
        };
        let mut free = (stack.len().saturating_sub(CALLER_ITEMS as usize)..stack.len()).rev().filter(is_free);
        let topmost = free.next()?;
        if stack[topmost] == block + 1
            || free.clone().next().is_none() && !self.holds_own_return_above(frame, topmost, stack)
        {
            return Some(topmost);
        }
        // Via-IR pushes the return addresses of several calls ahead, in any order. The callee knows its own.
        match (target != DATA).then(|| shared.summary(target)?.arity).flatten() {
            Some((arguments, _)) => stack.len().checked_sub(arguments as usize + 1).filter(is_free),
            None => free.find(|&at| stack[at] == block + 1).or(Some(topmost)),
        }
    }

    fn holds_own_return_above(&self, frame: u32, position: usize, stack: &[u32]) -> bool {
        frame != 0 && stack[position + 1..].contains(&self.frames[frame as usize].returns_to)
    }

    /// The callee's frame, unless the call is not to be inlined.
    fn call(
        &mut self,
        shared: &mut Shared,
        id: u32,
        parent: u32,
        (callee, is_only): (u32, bool),
        base: u32,
        labels: &mut Labels,
    ) -> Option<u32> {
        let call_block = self.nodes[id as usize].block;
        let running = self.chain(parent).filter(|frame| frame.entry == callee && frame.base < base);
        let from_here = running.clone().filter(|frame| frame.call_block == call_block).count();
        let repeats = from_here > 0
            || running.clone().count() > usize::from(matches!(shared.inlining, Inlining::BySelector | Inlining::Whole));
        let repeated = running.map(|frame| frame.depth).next().filter(|_| repeats);
        // Of two functions that call each other, a summary may show only one to recur.
        let repeated =
            repeated.filter(|_| from_here > 1 || shared.summary(callee).is_none_or(|summary| summary.recurs));
        if let Some(summary) = &mut self.summary {
            summary.recurs |= callee == summary.entry;
        }
        if let Some(depth) = repeated {
            // Of a pointer's possible targets, one that is already running has been seen.
            if is_only {
                self.nodes[id as usize].exit = Exit::Skip { base, results: 0, repeats: depth };
                self.recursions.push((id, callee, labels.clone()));
            }
            return None;
        }
        let arguments = &labels.stack[base as usize + 1..];
        // A summary needs only its callees' summaries. An entry point inlines all that has effects.
        if (shared.inlining == Inlining::Widened || self.summary.is_some())
            && is_only
            && arguments.iter().all(|&argument| argument >= CALLER)
            && let Some(summary) = shared.summary(callee)
            && let Some(results) = summary.results_for(arguments.len())
            && if self.summary.is_some() {
                !summary.recurs
            } else {
                !summary.has_effects && summary.nodes > LARGEST_INLINED
            }
        {
            if let Some(own) = &mut self.summary {
                own.nodes = own.nodes.saturating_add(summary.nodes);
                own.has_effects |= summary.has_effects;
            }
            self.skip(shared.code, id, labels, base, results, NONE);
            return None;
        }
        self.nodes[id as usize].exit = Exit::Call { base };
        let (depth, returns_to) = (self.frames[parent as usize].depth + 1, labels.stack[base as usize]);
        self.frames.push(Frame { parent, depth, entry: callee, call_block, returns_to, base });
        Some(self.frames.len() as u32 - 1)
    }

    fn skip(&mut self, code: &Code, id: u32, labels: &mut Labels, base: u32, results: u32, repeats: u32) {
        let returns_to = labels.stack[base as usize];
        if returns_to as usize >= code.blocks.len() {
            self.nodes[id as usize].exit = Exit::Unresolved;
            return;
        }
        labels.stack.truncate(base as usize);
        labels.stack.resize((base + results) as usize, DATA);
        let next = self.node(code, returns_to, self.nodes[id as usize].frame, labels);
        self.nodes[id as usize].exit = Exit::Skip { base, results, repeats };
        self.nodes[id as usize].successors.push(next);
    }
}
