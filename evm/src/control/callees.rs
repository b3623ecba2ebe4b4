//! What internal functions do when explored on their own.

use evmgate_plugin_api::{NONE, op};
use smallvec::SmallVec;

use super::explore::{Explorer, Inlining};
use crate::code::{Code, PUSH, halts};

const DEEPEST_SUMMARY: usize = 64;

#[derive(Clone, Copy)]
pub struct Summary {
    pub entry: u32,
    /// Arguments and results, if it ever returns.
    pub arity: Option<(u32, u32)>,
    /// Whether every jump in it is resolved.
    pub is_whole: bool,
    pub has_effects: bool,
    pub recurs: bool,
    /// The size of its graph with everything inlined.
    pub nodes: usize,
}

impl Summary {
    pub fn new(entry: u32) -> Self {
        Self { entry, arity: None, is_whole: true, has_effects: false, recurs: false, nodes: 0 }
    }

    /// `None` unless it is a function with this many arguments.
    pub fn results_for(&self, arguments: usize) -> Option<u32> {
        self.arity.filter(|&(own, _)| self.is_whole && own as usize == arguments).map(|(_, results)| results)
    }
}

/// What the exploration of an entry point shares with those of its callees.
pub struct Shared<'a> {
    pub code: &'a Code<'a>,
    pub inlining: Inlining,
    /// Instructions and stack items that may still be processed.
    pub budget: &'a mut usize,

    address_taken: Option<Vec<u32>>,
    nesting: usize,
}

impl<'a> Shared<'a> {
    pub fn new(code: &'a Code<'a>, inlining: Inlining, budget: &'a mut usize) -> Self {
        Self { code, inlining, budget, address_taken: None, nesting: 0 }
    }

    /// `None` while it is still being worked out, or if that takes too much.
    pub fn summary(&mut self, entry: u32) -> Option<Summary> {
        if let Some(&known) = self.code.summaries.borrow().get(&entry) {
            return known;
        }
        if self.nesting >= DEEPEST_SUMMARY || entry as usize >= self.code.blocks.len() {
            return None;
        }
        self.code.summaries.borrow_mut().insert(entry, None);
        self.nesting += 1;
        let summary = Explorer::summarize(self, entry);
        self.nesting -= 1;
        self.code.summaries.borrow_mut().insert(entry, summary);
        summary
    }

    /// The functions that a pointer from memory or storage can name.
    pub fn pointer_targets(&mut self, arguments: usize) -> SmallVec<[u32; 2]> {
        let code = self.code;
        let candidates = self.address_taken.get_or_insert_with(|| address_taken(code)).clone();
        let follows_call = |block: u32| code.pushed_target(block - 1).is_some() && code.last(block - 1).op == op::JUMP;
        let mut fitting = |returns: bool| -> SmallVec<[u32; 2]> {
            let candidates = candidates.iter().copied().filter(|&block| follows_call(block) == returns);
            candidates.filter(|&block| self.summary(block).and_then(|it| it.results_for(arguments)).is_some()).collect()
        };
        // A block after a direct jump is nearly always a return site.
        let likely = fitting(false);
        if likely.is_empty() { fitting(true) } else { likely }
    }
}

/// The blocks that nothing falls into, and whose label is pushed without being jumped to: here, or only in the
/// constructor.
fn address_taken(code: &Code) -> Vec<u32> {
    let (mut pushed, mut taken) = (vec![false; code.blocks.len()], vec![false; code.blocks.len()]);
    for pair in code.instructions.windows(2).filter(|pair| pair[0].op == PUSH && pair[0].label != NONE) {
        pushed[pair[0].label as usize] = true;
        taken[pair[0].label as usize] |= !matches!(pair[1].op, op::JUMP | op::JUMPI);
    }
    let may_start_function = |&block: &u32| {
        let before = code.last(block - 1).op;
        code.block(block)[0].op == op::JUMPDEST
            && (halts(before) || before == op::JUMP)
            && (taken[block as usize] || !pushed[block as usize])
    };
    (1..code.blocks.len() as u32).filter(may_start_function).collect()
}
