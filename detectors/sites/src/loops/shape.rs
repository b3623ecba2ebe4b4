//! A loop's exits, and what they depend on.

use evmgate_plugin_api::{Access, Block, U256, Value, abi, op};

use crate::features::{Feature, Features};

pub struct Shape<'a> {
    pub header: Block<'a>,
    /// The branches that leave the loop other than by reverting; or, if there are none, the program's own guards.
    pub exits: Vec<Block<'a>>,
    /// All that the exits' conditions are computed from, through storage written in the loop too.
    pub drivers: Vec<Value<'a>>,
    pub writes: Vec<Access<'a>>,
}

/// The operands that decide a value when code is run.
pub fn determinants<'a>(value: Value<'a>) -> impl Iterator<Item = Value<'a>> {
    let count = match value.op() {
        op::MLOAD | op::SLOAD | op::TLOAD | op::CALLDATALOAD | op::RESULT | op::BALANCE => 1,
        op::PHI | op::KECCAK256 | op::STATICCALL => usize::MAX,
        operation if op::is_pure(operation) => usize::MAX,
        _ => 0,
    };
    value
        .operands()
        .take(count)
        .filter(|operand| !operand.is_constant() && operand.op() != op::GAS || value_needs_gas(*operand))
}

fn value_needs_gas(operand: Value) -> bool {
    operand.op() == op::GAS && !operand.block().values().any(|value| op::is_call(value.op()))
}

/// The roots and all that decides them. A read brings in the `writes` that it may see.
pub fn closure<'a>(roots: impl Iterator<Item = Value<'a>>, writes: &[Access<'a>]) -> Vec<Value<'a>> {
    let (mut found, mut seen) = (Vec::new(), rustc_hash::FxHashSet::default());
    let mut pending: Vec<Value> = roots.collect();
    while let Some(value) = pending.pop() {
        if value.is_constant() || !seen.insert(value.id()) {
            continue;
        }
        found.push(value);
        match value.as_access() {
            Some(write) if write.is_write() => pending.extend(value.operands()),
            Some(read) => pending.extend(
                writes.iter().filter(|write| write.variable_id() == read.variable_id()).map(|write| write.value()),
            ),
            None => {}
        }
        pending.extend(determinants(value));
    }
    found
}

impl<'a> Shape<'a> {
    pub fn of(header: Block<'a>) -> Self {
        let leaves =
            |block: &Block| block.successors().any(|next| !header.loop_range().contains(&next.id()) && !next.reverts());
        let mut exits: Vec<Block> = header.loop_blocks().filter(leaves).collect();
        if exits.is_empty() {
            // A simulation ends by reverting with its result.
            exits.extend(
                header.loop_blocks().filter(|block| block.is(abi::BLOCK_GUARD) && !block.is(abi::BLOCK_BOILERPLATE)),
            );
        }
        let accesses = header.loop_blocks().flat_map(Block::values).filter_map(Value::as_access);
        let writes: Vec<Access> = accesses.filter(|access| access.is_write()).collect();
        let drivers = closure(exits.iter().filter_map(|exit| exit.condition()), &writes);
        Self { header, exits, drivers, writes }
    }

    pub fn holds(&self, value: Value) -> bool {
        !value.is_constant() && self.header.loop_range().contains(&value.block().id())
    }

    /// Whether the value can differ from one pass to the next.
    pub fn varies(&self, value: Value<'a>) -> bool {
        self.holds(value)
            && closure(std::iter::once(value), &self.writes).into_iter().any(|part| {
                self.holds(part)
                    && (matches!(part.op(), op::PHI | op::GAS | op::CALL) && !is_memory_phi(part)
                        || part.as_access().is_some_and(Access::is_write))
            })
    }

    /// The loaded values that say where the loop goes next, and answers from outside that made-up data cannot imitate.
    pub fn links(&self) -> Vec<Value<'a>> {
        let stored = self.writes.iter().filter_map(|write| write.stored());
        let next = self.header.phis().flat_map(|phi| phi.operands().skip(1)).chain(stored);
        let choices: Vec<Value> = next
            .flat_map(|it| it.slice(|part| part.op() == op::PHI && part.block() != self.header))
            .map(Value::uncast)
            .collect();
        let is_link = |value: &Value<'a>| {
            let is_unknown_memory =
                value.op() == op::MLOAD && !value.comes_from(abi::FROM_CALLDATA | abi::FROM_STORAGE);
            matches!(value.op(), op::SLOAD | op::MLOAD | op::RESULT)
                && self.varies(*value)
                && (choices.contains(value)
                    || is_unknown_memory
                    || value.result_of().is_some_and(|call| call.is_static()))
        };
        self.drivers.iter().copied().filter(is_link).collect()
    }

    /// Whether it halves a range until it finds a stored entry, with no other way out. Such a search counts on the
    /// entry being there, which made-up data does not honour.
    pub fn searches_for_entry(&self) -> bool {
        let halves = |it: &Value| {
            matches!(it.op(), op::DIV | op::SHR) && it.with_constant().is_some_and(|(_, by)| by.bit_len() <= 2)
        };
        let looks_up =
            |exit: &Block<'a>| exit.condition().is_some_and(|it| it.reads().any(|read| self.holds(read.value())));
        self.exits.iter().all(looks_up) && self.drivers.iter().filter(|&&it| self.holds(it)).any(halves)
    }

    /// If every pass changes the header's phi by one constant: that step, and the mask that the sum is cut to.
    fn stride(&self, phi: Value<'a>) -> Option<(U256, Option<U256>)> {
        let step = |next: Value| {
            let mask = mask_of(next);
            let sum = next.uncast();
            let (counter, step) = sum
                .with_constant()
                .filter(|_| sum.op() == op::ADD || sum.op() == op::SUB && sum.operand(1).is_constant())?;
            (counter.uncast() == phi).then(|| (if sum.op() == op::SUB { step.wrapping_neg() } else { step }, mask))
        };
        let mut steps = phi.operands().skip(1).map(step);
        let first = steps.next()??;
        (phi.op() == op::PHI && phi.block() == self.header && steps.all(|other| other == Some(first))).then_some(first)
    }

    /// Whether the header's phi takes a new value in every pass.
    pub fn is_counter(&self, phi: Value<'a>) -> bool {
        let is_uncut = phi.operands().skip(1).all(|next| next.with_constant().is_some_and(|(old, _)| old == phi));
        is_uncut && self.stride(phi).is_some_and(|(step, _)| step.trailing_zeros() < 128)
    }

    /// The exits that every pass meets and that compare a counter with a fixed bound: the counter's step and the
    /// largest value of its type, the bound, and whether the loop goes on while the counter is below it.
    fn counted_exits(&self) -> impl Iterator<Item = Counted<'a>> {
        let latches = || self.header.predecessors().filter(|from| from.id() >= self.header.id());
        self.exits.iter().filter(move |exit| latches().all(|latch| exit.dominates(latch))).filter_map(|&exit| {
            let (tested, same) = exit.condition()?.unnegated();
            let stays = self.header.loop_range().contains(&exit.successors().next()?.id()) == same;
            let sides = (0..2).filter(|_| matches!(tested.op(), op::LT..=op::SGT));
            sides.into_iter().find_map(|side| {
                let (counter, bound) = (tested.operand(side), tested.operand(1 - side));
                let (step, mask) = self.stride(counter.uncast()).filter(|_| !self.varies(bound))?;
                let mask = mask.or(mask_of(counter));
                let is_below = matches!(tested.op(), op::LT | op::SLT) == (side == 0);
                Some(Counted {
                    counter: counter.uncast(),
                    step,
                    mask,
                    bound,
                    goes_up: is_below == stays,
                    is_strict: stays,
                })
            })
        })
    }

    /// Whether a full-width counter moves toward a fixed bound on every pass, as in nearly all loops.
    pub fn counts_to_bound(&self) -> bool {
        self.counted_exits().any(|it| {
            it.mask.is_none() && it.goes_up != it.step.bit(255) && (it.goes_up || it.is_strict && it.step == U256::MAX)
        })
    }

    /// Whether every pass counts toward a fixed limit, and reverts once that is reached.
    pub fn burns_fuel(&self) -> bool {
        let guards = || self.header.loop_blocks().filter_map(Block::requirement).flat_map(|it| it.0.tests());
        self.header.phis().filter(|phi| phi.operand(0).small().is_some()).any(|phi| {
            let is_count = |side: Value| side.uncast() == phi || phi.operands().skip(1).any(|next| next == side);
            let is_capped = |test: Value| {
                test.with_constant().is_some_and(|(side, cap)| is_count(side) && cap.bit_len() <= 16)
                    && matches!(test.op(), op::LT | op::GT | op::EQ | op::SUB)
            };
            match self.stride(phi) {
                Some((step, _)) if step.bit(255) => {
                    guards().any(|test| test.uncast() == phi || test.operands().any(|side| side.uncast() == phi))
                }
                stride => stride == Some((U256::ONE, None)) && guards().any(is_capped),
            }
        })
    }

    /// A narrow counter that wraps before it reaches a bound which the caller can make large.
    pub fn wraps_below_bound(&self, is_unbounded: impl Fn(Value<'a>) -> bool) -> bool {
        self.counted_exits().any(|it| {
            let Some(largest) = it.mask.filter(|mask| mask.bit_len() <= 16 && it.goes_up && !it.step.bit(255)) else {
                return false;
            };
            let widest = it.bound.constant().or(mask_of(it.bound));
            let can_exceed = widest.is_none_or(|widest| widest > largest || widest == largest && !it.is_strict);
            let is_free = it.bound.is_constant()
                || is_unbounded(it.bound)
                    && !is_limited(
                        it.bound,
                        self.header.dominators().filter(|it| !it.is(abi::BLOCK_BOILERPLATE)),
                        largest,
                    );
            can_exceed && is_free && !is_limited(it.counter, self.header.loop_blocks(), largest)
        })
    }

    /// What the exits depend on.
    pub fn exit_features(&self, exit: Block<'a>) -> Features {
        let Some(condition) = exit.condition() else { return Feature::Exit.into() };
        let tested = condition.unnegated().0;
        Features::sources(condition)
            | Features::of([
                (Feature::Exit, true),
                (Feature::Invariant, !self.varies(condition)),
                (Feature::Ordered, matches!(tested.op(), op::LT..=op::SGT)),
                (Feature::Equal, !matches!(tested.op(), op::LT..=op::SGT)),
            ])
    }

    /// How a value that the exits depend on changes; `None` if it is not a source of change.
    pub fn driver_features(&self, value: Value<'a>) -> Option<Features> {
        let moves = || value.operands().take(1).any(|address| self.varies(address));
        match value.op() {
            _ if !self.holds(value) => None,
            op::PHI if value.block() == self.header => {
                let stride = self.stride(value);
                let parts =
                    || value.operands().skip(1).flat_map(|next| next.slice(|part| self.holds(part) && part != value));
                Some(Features::of([
                    (Feature::Counter, stride.is_some()),
                    (
                        Feature::Falls,
                        stride.is_some_and(|(step, _)| step.bit(255)) || parts().any(|part| part.op() == op::SUB),
                    ),
                    (Feature::Narrow, stride.is_some_and(|(_, mask)| mask.is_some())),
                    (
                        Feature::Conditional,
                        value.operands().any(|next| next == value)
                            || parts().any(|part| {
                                part.op() == op::PHI && part != value && part.operands().any(|it| it == value)
                            }),
                    ),
                    (Feature::Halves, parts().any(|part| matches!(part.op(), op::DIV | op::SHR))),
                    (Feature::Modulo, parts().any(|part| part.op() == op::MOD)),
                    (Feature::FromCalldata, parts().any(|part| part.op() == op::CALLDATALOAD)),
                    (Feature::FromStorage, parts().any(|part| part.op() == op::SLOAD)),
                ]))
            }
            op::SSTORE | op::TSTORE => Some(Feature::Write.into()),
            op::SLOAD if moves() => Some(Feature::Chases.into()),
            op::MLOAD | op::CALLDATALOAD | op::KECCAK256 if moves() => Some(Feature::Opaque.into()),
            op::CALL | op::STATICCALL => Some(Feature::Call.into()),
            op::GAS => Some(Feature::Gas.into()),
            _ => None,
        }
    }
}

struct Counted<'a> {
    counter: Value<'a>,
    step: U256,
    /// The largest value of a narrow counter.
    mask: Option<U256>,
    bound: Value<'a>,
    /// Whether the loop goes on while the counter is below the bound, rather than above.
    goes_up: bool,
    /// Whether it stops at the bound, rather than after.
    is_strict: bool,
}

fn mask_of(value: Value) -> Option<U256> {
    value.with_constant().filter(|_| value.op() == op::AND).map(|(_, mask)| mask)
}

/// Whether one of the blocks is a guard that holds the value to a constant of about `largest` or less, or to another
/// value.
pub fn is_limited<'a>(value: Value<'a>, blocks: impl Iterator<Item = Block<'a>>, largest: U256) -> bool {
    let tests = blocks.filter_map(|block| Some((block, block.requirement()?.0.tests())));
    let tests = tests.flat_map(|(block, tests)| tests.into_iter().map(move |test| (block, test)));
    tests.filter(|(_, test)| matches!(test.op(), op::LT..=op::EQ | op::SUB) && !test.comes_from(abi::FROM_SIZE)).any(
        |(block, test)| {
            (0..2).any(|side| {
                let is_limit = test
                    .operand(1 - side)
                    .constant()
                    .map_or(!block.is(abi::BLOCK_BOILERPLATE) && matches!(test.op(), op::LT | op::GT), |limit| {
                        !limit.is_zero() && limit <= largest.saturating_add(U256::ONE)
                    });
                is_limit
                    && test.operand(side).slice(|part| op::is_pure(part.op())).iter().any(|part| part.equals(value))
            })
        },
    )
}

/// A phi for memory whose contents are not tracked; its first operand is what was there before.
fn is_memory_phi(phi: Value) -> bool {
    phi.op() == op::PHI && phi.operands().any(|choice| choice.op() == op::BLEND)
}
