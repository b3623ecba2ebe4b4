//! Turns a flow graph into SSA form by abstract execution.

mod address;
mod builder;
mod cells;
mod execute;
mod join;
mod loops;
mod memory;
mod shared_calls;
mod simplify;
mod walk;

use evmgate_plugin_api::abi;

use self::builder::Builder;
use self::walk::{State, Walker};
use crate::code::{Bytecode, Code};
use crate::control::{self, Entry, Inlining};
use crate::facts;
use crate::lifted::LiftedFunction;
use crate::words::Words;

/// Work for one attempt at one function, in about one unit per instruction visited. The largest real functions take
/// a fifth of this.
const FUNCTION_BUDGET: usize = 4_000_000;
/// Work for a whole contract. Functions that come after it is spent are reported as incomplete.
const CONTRACT_BUDGET: usize = 60_000_000;

/// What becomes of solc's free memory pointer where its first store is dropped, or assembly borrows its word.
#[derive(Clone, Copy, PartialEq)]
pub enum FreePointer {
    Kept,
    Lossy,
}

/// Runtime code and its entry points.
pub struct Unit<'a> {
    pub code: Code<'a>,
    pub entries: Vec<Entry>,
}

impl<'a> Unit<'a> {
    pub fn new(source: &Bytecode<'a>, words: &mut Words) -> Self {
        let code = Code::decode(source, false, words);
        Self { entries: control::entries(&code, words), code }
    }
}

/// What the functions of one contract share.
pub struct Program<'a> {
    libraries: Vec<Option<Unit<'a>>>,
    pub words: Words,
    budget: usize,
    free_pointer: FreePointer,
}

impl<'a> Program<'a> {
    pub fn new(libraries: Vec<Option<Unit<'a>>>, words: Words, free_pointer: FreePointer) -> Self {
        Self { libraries, words, budget: CONTRACT_BUDGET, free_pointer }
    }

    /// Inlines everything if that fits the budget; else less; else gives a function marked incomplete.
    pub fn lift(&mut self, code: &Code, entry: &Entry) -> LiftedFunction {
        let may_recur = || code.summaries.borrow().values().any(|summary| summary.is_none_or(|it| it.recurs));
        let mut attempt = self.attempt(code, entry, Inlining::Whole);
        let may_share_call = |function: &LiftedFunction| shared_calls::may_share_call(function, &self.words);
        if let Some(first) = attempt.as_mut().filter(|it| self.free_pointer == FreePointer::Kept && may_share_call(it))
            && let Some(again) = self.attempt(code, entry, Inlining::BySelector)
            && shared_calls::is_clearer(&again, first)
        {
            *first = again;
        }
        let attempt = (attempt.or_else(|| may_recur().then(|| self.attempt(code, entry, Inlining::Folded))?))
            .or_else(|| self.attempt(code, entry, Inlining::Widened));
        let mut function = attempt.unwrap_or_else(|| Builder::new(&mut self.words, 0, Inlining::Whole).give_up());
        (function.kind, function.selector) = (entry.kind, entry.selector);
        facts::add_control_facts(&mut function, &self.words);
        function
    }

    fn attempt(&mut self, code: &Code, entry: &Entry, inlining: Inlining) -> Option<LiftedFunction> {
        let allowed = FUNCTION_BUDGET.min(self.budget);
        let mut builder = Builder::new(&mut self.words, allowed, inlining);
        builder.free_pointer = self.free_pointer;
        let walked = Walker::walk(&mut builder, &self.libraries, code, entry, None, State::default()).is_some();
        self.budget -= if walked { allowed - builder.budget } else { allowed };
        walked.then(|| {
            builder.function.flags |= if inlining == Inlining::Widened { abi::FUNCTION_WIDENED } else { 0 };
            builder.finish()
        })
    }
}

/// Stands for a function that takes too much work.
pub fn unknown_function(words: &mut Words) -> LiftedFunction {
    let mut function = Builder::new(words, 0, Inlining::Whole).give_up();
    facts::add_control_facts(&mut function, words);
    function
}
