//! Who picks a value, and who can get to it.

use super::{Access, Assumptions, Block, Known, Run, StorageState, Stranger, Value};
use crate::abi::{self, FROM_CALLDATA, FROM_CHOICE, FROM_HASH};
use crate::{Contract, Id, U256, op};

impl<'a> Value<'a> {
    /// Whether it is `msg.sender`, or a choice between that and a relayed sender.
    pub fn is_caller(self) -> bool {
        self.comes_from(abi::FROM_CALLER) && self.copies().any(|source| source.op() == op::CALLER)
    }

    /// Whether it is an argument of the call, or part of one, as the caller gave it.
    pub fn is_argument(self) -> bool {
        // A sender that only a trusted relay can name is not the caller's choice.
        let is_given = |it: Value| {
            matches!(it.op(), op::CALLDATACOPY | op::CALLDATALOAD)
                && !(it.block().reach() > abi::REACH_SIGNED && self.is_caller())
        };
        // Assembly reads an answer from the scratch memory that held the question.
        let is_answer = || self.uncast().op() == op::MLOAD && self.copies().any(|source| source.op() == op::RESULT);
        self.comes_from(FROM_CALLDATA) && self.copies().any(is_given) && !is_answer()
    }

    /// What it may be a plain copy of, through casts, branches and memory.
    pub fn copies(self) -> impl Iterator<Item = Value<'a>> {
        let moves = |value: Value| matches!(value.op(), op::PHI | op::MLOAD | op::BLEND) || value.uncast() != value;
        self.slice(moves).into_iter().filter(move |&value| !moves(value))
    }

    /// Whether it is read from memory that was not followed, and may as well be an argument or a call's answer as
    /// anything else that has lain there.
    pub fn is_blurred(self) -> bool {
        // A relayed sender is at the end of the calldata.
        let is_foreign = |it: Value| match it.op() {
            op::CALLDATALOAD => !it.operand(0).comes_from(abi::FROM_SIZE),
            operation => matches!(operation, op::RESULT | op::CALLDATACOPY),
        };
        matches!(self.op(), op::MLOAD | op::BLEND) && self.copies().any(is_foreign)
    }

    /// As `is_caller`, but not just because the caller has once lain in the memory that it is read from.
    pub fn is_surely_caller(self) -> bool {
        let choices = || self.slice(|it| it.op() == op::PHI || it.uncast() != it).into_iter().map(Value::uncast);
        self.is_caller() && choices().any(|it| it.op() != op::PHI && it.is_caller() && !it.is_blurred())
    }

    /// Whether any account can get here once the contract has been set up.
    pub fn is_open(self) -> bool {
        self.block().reach() == abi::REACH_ANYONE && self.is_in_service() && !self.is_behind_command()
    }

    /// Whether it takes a command number for which an earlier check wants privileges.
    fn is_behind_command(self) -> bool {
        struct Commands(Vec<(Id, U256)>);
        impl Assumptions for Commands {
            fn assume(&self, value: Value) -> Option<Known> {
                self.0.iter().find(|(class, _)| *class == value.class()).map(|&(_, word)| Known::exactly(word))
            }
        }
        let (site, function) = (self.block(), self.function());
        if !function.all_blocks().take(site.index()).any(|block| block.is(abi::BLOCK_PRIVILEGE)) {
            return false;
        }
        let command = |fork: Block<'a>| {
            let (test, same) = fork.condition()?.unnegated();
            let side = fork.successors().position(|next| next.predecessors().len() == 1 && next.dominates(site))?;
            let (number, word) = match (test.op(), (side == 0) == same) {
                (op::EQ, true) | (op::SUB | op::XOR, false) => test.with_constant()?,
                (op::ADD, false) => test.with_constant().map(|(number, word)| (number, word.wrapping_neg()))?,
                (_, false) => (test, U256::ZERO),
                _ => return None,
            };
            (number.uncast().op() == op::CALLDATALOAD && number.cast_shift() == 0)
                .then(|| (number.uncast().class(), word))
        };
        let commands = Commands(site.dominators().filter_map(command).collect());
        let run =
            |commands| Run::new(function, &StorageState::default(), &(Stranger::caller(abi::REACH_ANYONE), commands));
        !commands.0.is_empty() && !run(commands).reaches(site)
    }

    /// Whether it can run, and succeed, after the constructor and the initializer.
    pub fn is_in_service(self) -> bool {
        let function = self.function();
        !self.block().reverts() && function.kind != abi::FUNCTION_CONSTRUCTOR && !function.is(abi::FUNCTION_INITIALIZER)
    }

    /// Whether anyone can get to `site` with an argument of their choice here: no list vets it, and no signature,
    /// proof or queue covers it.
    pub fn is_picked_at(self, site: Value<'a>) -> bool {
        let is_reached = match site.block().reach() {
            abi::REACH_SIGNED => site.is_in_service() && !site.function().all_values().any(|it| it.hashes(self)),
            _ => site.is_open(),
        };
        let is_given = || {
            self.is_argument() || self.chosen_makers().is_some_and(|makers| makers.into_iter().any(Value::is_argument))
        };
        is_reached && is_given() && !Stranger::is_vetted(self, site) && !self.is_vouched_at(site)
    }

    /// Whether the code gets to `site` only if a hash of this argument is on record or matches something trusted.
    pub fn is_vouched_at(self, site: Value<'a>) -> bool {
        self.unvouched_blocks().is_some_and(|unvouched| site.needs_vouching(&unvouched))
    }

    /// Whether it runs only for an argument that is vouched for, given that argument's `unvouched_blocks`.
    pub fn needs_vouching(self, unvouched: &[bool]) -> bool {
        !unvouched[self.block().index()] || self.follows_signature_loop()
    }

    /// For each block, whether it can run and succeed with no hash of this argument on record. `None` if the function
    /// takes no such hash.
    pub fn unvouched_blocks(self) -> Option<Vec<bool>> {
        struct Unknown<'a>(Value<'a>);
        impl Unknown<'_> {
            fn is_in(&self, part: Value) -> bool {
                part.comes_from(FROM_HASH) && part.slice(|_| true).iter().any(|it| it.hashes(self.0))
            }
        }
        impl Assumptions for Unknown<'_> {
            fn differ(&self, left: Value, right: Value) -> bool {
                !right.comes_from(FROM_CHOICE) && self.is_in(left)
            }

            fn assume(&self, value: Value) -> Option<Known> {
                // A key that was put together in memory, out of sight, may hold the hash.
                let may_cover = |key: Value| key.op() == op::BLEND || self.is_in(key);
                match value.op() {
                    op::SLOAD => {
                        let read = value.as_access()?;
                        let is_computed = read.variable().root == abi::NONE && self.is_in(read.slot());
                        (is_computed || read.keys().any(may_cover)).then_some(Known::ZERO)
                    }
                    op::RESULT => {
                        let call = value.result_of().filter(|call| call.is_static() && !call.is_precompile())?;
                        (!call.target().comes_from(FROM_CHOICE) && call.known_arguments().any(|it| self.is_in(it)))
                            .then_some(Known::ZERO)
                    }
                    _ => None,
                }
            }
        }
        let run = || Run::new(self.function(), &StorageState::default(), &Unknown(self)).succeeding();
        self.function().all_values().any(|it| it.hashes(self)).then(run)
    }

    /// Whether an earlier loop counts the signatures of privileged accounts, as a multisig does.
    pub fn follows_signature_loop(self) -> bool {
        let mut tests = self
            .block()
            .dominators()
            .filter(|it| !it.is(abi::BLOCK_BOILERPLATE))
            .filter_map(Block::requirement)
            .flat_map(|it| it.0.tests());
        // With no least number of them, none will do.
        let has_quorum = tests.any(|test| matches!(test.op(), op::LT | op::GT | op::EQ | op::SUB | op::CALLDATALOAD));
        let reads_signer = |it: Value| {
            it.comes_from(FROM_HASH) || it.reads().flat_map(Access::keys).any(|key| key.comes_from(FROM_HASH))
        };
        let is_fixed_count = |header: Block| {
            let is_quorum = |it: Value| it.comes_from(abi::FROM_STORAGE | abi::FROM_DEPLOYMENT) || it.is_constant();
            let is_count =
                |test: Value| !test.comes_from(FROM_CHOICE | abi::FROM_SIZE) && test.operands().any(is_quorum);
            header.condition().is_some_and(|it| is_count(it.unnegated().0))
        };
        self.function().all_blocks().take(self.block().index()).any(|block| {
            block.is(abi::BLOCK_PRIVILEGE)
                && block.loop_header().is_some_and(|header| has_quorum || is_fixed_count(header))
                && block.condition().is_some_and(reads_signer)
        })
    }

    /// Whether this is a hash over the argument, other than that of a mapping's slot. Items of an array cannot be
    /// told apart once they are copied, so a hash over any counts for all, as does one over memory that was not followed.
    fn hashes(self, argument: Value) -> bool {
        if self.op() != op::KECCAK256 {
            return false;
        }
        let is_lost = |part: Value| matches!(part.op(), op::PHI | op::BLEND) && part.sources() == 0;
        if self.operands().all(is_lost) {
            return true;
        }
        let is_slot = self.operands().len() == 2
            && !matches!(self.operand(0).op(), op::BLEND | op::MLOAD | op::PHI)
            && (self.operand(1).is_constant() || self.operand(1).op() == op::KECCAK256);
        let is_item =
            |it: Value| it.op() == op::CALLDATACOPY || it.op() == op::CALLDATALOAD && !it.operand(0).is_constant();
        self.comes_from(FROM_CALLDATA) && !is_slot && {
            let copies: Vec<Value> = argument.copies().collect();
            let parts = self.slice(|it| it == self || it.op() != op::KECCAK256);
            parts.into_iter().any(|part| copies.iter().any(|&own| own.equals(part) || is_item(own) && is_item(part)))
        }
    }

    /// Whether a call can get here and go on to succeed, under these assumptions.
    pub fn succeeds_if(self, assumptions: &impl Assumptions) -> bool {
        Run::new(self.function(), &StorageState::default(), assumptions).succeeding()[self.block().index()]
    }

    /// The conditions of the program's own branches that every path to this value goes through, nearest first.
    pub fn conditions(self) -> impl Iterator<Item = Value<'a>> {
        self.block().dominators().filter(|block| !block.is(abi::BLOCK_BOILERPLATE)).filter_map(Block::condition)
    }
}

impl<'a> Contract<'a> {
    /// Every write, in any function, that can touch the same bytes.
    pub fn writes_to(&self, access: Access<'a>) -> impl Iterator<Item = Access<'a>> + use<'a, '_> {
        access.variable().writes.iter().map(|place| self.access(place)).filter(move |it| it.overlaps_field(access))
    }

    /// Every read, in any function, that can touch the same bytes.
    pub fn reads_of(&self, access: Access<'a>) -> impl Iterator<Item = Access<'a>> + use<'a, '_> {
        access.variable().reads.iter().map(|place| self.access(place)).filter(move |it| it.overlaps_field(access))
    }

    /// The calls of all entry points.
    pub fn calls(&self) -> impl Iterator<Item = super::Call<'a>> + use<'a> {
        self.entry_points().flat_map(|function| function.calls())
    }
}

/// Assumes that some account equals no stored or returned address, and that all records under it are empty. Unlike
/// [`Stranger`], it does not ask whether that state can be trusted.
pub struct Nobody(pub fn(Value) -> bool);

impl Nobody {
    pub const CALLER: Self = Self(|value| value.is_surely_caller());
}

impl Assumptions for Nobody {
    fn differ(&self, left: Value, right: Value) -> bool {
        self.0(left)
            && !right.is_zero()
            && !right.is_argument()
            && !right.is_caller()
            && right.uncast().op() != op::ORIGIN
            && !right.is_chosen_hash()
    }

    fn assume(&self, value: Value) -> Option<Known> {
        match value.op() {
            op::SLOAD | op::TLOAD => value.as_access()?.keys().any(self.0).then_some(Known::ZERO),
            op::RESULT => {
                let call = value.result_of().filter(|call| call.is_static() && !call.target().is_argument())?;
                call.known_arguments().any(self.0).then_some(Known::ZERO)
            }
            _ => None,
        }
    }
}
