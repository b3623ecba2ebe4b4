//! Looks for inputs on which an operation wraps and does harm. Each failed trial says which value was wrong, and
//! that wish is passed back through the computation to an input.

use evmgate_plugin_api::{NONE, U256, Value, op, spend};
use rustc_hash::{FxHashMap, FxHashSet};

use super::arithmetic::{Kind, low_mask};
use super::error::Slot;
use super::intent::Change;
use super::plan::{Plan, Sink};
use super::trial::{Outcome, Trial};
use super::uses::{Cell, hash, is_computed};

/// What the contract's own numbers, and the caller's, start as in each attempt.
const STARTS: [(u64, u64); 6] = [(1000, 2), (2, 3), (0, 2), (1_000_000_000_000_000_000, 100), (1, 1), (100, 20)];
/// An attempt ends after this many repairs that get the run no further than it has been.
const VAIN_REPAIRS: usize = 14;
/// For so many steps of one wish, a value may be asked for several words. After that each is asked once.
const FREE_STEPS: usize = 60;

pub struct Witness<'a> {
    pub sink: Sink,
    pub at: Value<'a>,
    /// The operation's two numbers.
    pub numbers: [U256; 2],
    /// False if it takes many calls to build the stored number up, or a payment larger than any balance.
    pub is_sure: bool,
}

struct Search<'a, 'p> {
    trial: Trial<'a, 'p>,
    /// The input that was changed last, which the next wish leaves alone if it can.
    spared: Option<Cell>,
    /// A stored field that may be filled up, and its bits.
    filled: Option<(Cell, U256)>,
    choices: u64,
    steps: usize,
}

pub fn witness<'a>(plan: &Plan<'a, '_>, slots: &mut [Slot]) -> Option<Witness<'a>> {
    let operation = plan.operation;
    let stored = Change::of(operation.value).map(|change| (plan.uses.cell(change.old.value()), change.old.mask()));
    let counter = stored.filter(|_| operation.kind == Kind::Add && operation.bits <= 32 && !operation.is_signed);
    let attempts = STARTS.iter().map(|start| (start, None)).chain(counter.map(|field| (&STARTS[5], Some(field))));
    attempts.zip(0..).find_map(|((&(state, choice), filled), seed)| {
        let inputs = plan.inputs.iter().map(|(&cell, it)| (cell, it.filled(if it.is_chosen { choice } else { state })));
        let mut inputs: FxHashMap<_, _> = inputs.collect();
        if let Some((cell, field)) = stored.filter(|_| operation.is_signed && seed % 3 == 1) {
            // Minus one.
            inputs.entry(cell).and_modify(|word| *word |= field);
        }
        let trial = Trial { plan, inputs, slots, seed, goes_on: false, reached: 0, operands: [U256::ZERO; 2] };
        Search { trial, spared: None, filled, choices: seed, steps: 0 }.run()
    })
}

impl<'a> Search<'a, '_> {
    fn run(&mut self) -> Option<Witness<'a>> {
        let operation = self.trial.plan.operation;
        let (mut furthest, mut vain_repairs) = (0, 0);
        while vain_repairs < VAIN_REPAIRS {
            let outcome = self.trial.run();
            vain_repairs += usize::from(self.trial.reached <= furthest);
            furthest = furthest.max(self.trial.reached);
            let is_repaired = match outcome {
                Outcome::Harm { sink, at, pays_too_much } => {
                    let (numbers, is_gradual) = (operation.numbers(self.trial.operands), self.filled.is_some());
                    return (!is_gradual || self.can_build_up(numbers)).then_some(Witness {
                        sink,
                        at,
                        numbers,
                        is_sure: !is_gradual && !pays_too_much,
                    });
                }
                Outcome::InRange => self.sparing(Self::make_wrap),
                Outcome::Needs(value, word) => self.sparing(|search| search.wish(value, word)),
                Outcome::Harmless | Outcome::Stuck => false,
            };
            if !is_repaired {
                break;
            }
        }
        None
    }

    fn sparing(&mut self, repair: impl Fn(&mut Self) -> bool) -> bool {
        self.steps = 0;
        repair(self)
            || self.spared.take().is_some() && {
                self.steps = 0;
                repair(self)
            }
    }

    /// Whether a few hundred calls get the counter there: the step is large, and the call before this one succeeds.
    fn can_build_up(&mut self, numbers: [U256; 2]) -> bool {
        let (Some((cell, field)), bits) = (self.filled, self.trial.plan.operation.bits) else { return false };
        let step = numbers[0].min(numbers[1]);
        self.trial.inputs.entry(cell).and_modify(|word| *word = word.wrapping_sub(step << field.trailing_zeros()));
        self.trial.goes_on = true;
        step > U256::ONE << (bits - 8) && matches!(self.trial.run(), Outcome::Harmless)
    }

    fn sides(&mut self) -> [usize; 2] {
        self.choices = hash(self.choices + 1);
        if self.choices >> 8 & 1 == 0 { [0, 1] } else { [1, 0] }
    }

    fn make_wrap(&mut self) -> bool {
        let (operation, words) = (self.trial.plan.operation, self.trial.operands);
        let operands = operation.operands();
        let sides = self.sides();
        // Two halves leave room for the checked sums that either of them goes into.
        let half = operation.largest() / U256::from(2) + U256::ONE;
        if operation.kind == Kind::Add && self.trial.seed % 2 == 1 && !words.contains(&half) {
            let before = self.trial.inputs.clone();
            if sides.iter().all(|&side| self.wish(operands[side], half)) {
                return true;
            }
            self.trial.inputs = before;
        }
        let wraps = sides
            .iter()
            .any(|&side| operation.wrapping_word(side, words).is_some_and(|word| self.wish(operands[side], word)));
        // Where neither operand can do it alone, one goes as far as it can.
        wraps
            || operation.kind != Kind::Subtract
                && sides.iter().any(|&side| {
                    let sizes = [operation.bits - 1, operation.bits * 3 / 4, operation.bits / 2, 88, 15, 4];
                    let mut larger = sizes
                        .into_iter()
                        .filter(|&bits| bits < operation.bits)
                        .map(low_mask)
                        .filter(|&it| it > words[side]);
                    larger.any(|word| self.wish(operands[side], word))
                })
    }

    /// Changes one input so that the value becomes this word, or comes near. False if it finds none.
    fn wish(&mut self, value: Value<'a>, word: U256) -> bool {
        let (mut pending, mut asked) = (vec![(value, word)], FxHashSet::default());
        while let Some((value, word)) = pending.pop() {
            if value.is_constant() || self.steps >= FREE_STEPS && !asked.insert(value.id()) {
                continue;
            }
            spend(4);
            self.steps += 1;
            let source = self.trial.slots[value.index()].source;
            if source != NONE {
                pending.extend(self.other_path(value));
                pending.push((value.function().value(source), word));
            } else if is_computed(value) {
                let sides = self.sides().into_iter().rev();
                pending.extend(sides.filter_map(|side| self.wish_for_operand(value, side, word)));
            } else if self.set_input(value, word) {
                return true;
            }
        }
        false
    }

    fn wish_for_operand(&self, value: Value<'a>, side: usize, result: U256) -> Option<(Value<'a>, U256)> {
        let operation = self.trial.plan.operation;
        if value == operation.value {
            return Some((operation.operands()[side], operation.word_for(side, self.trial.operands, result)?));
        }
        let words = [0, 1].map(|side| value.operands().nth(side).map_or(U256::ZERO, |it| self.trial.word(it)));
        let operand = value.operands().nth(side)?;
        operand_for(value, side, words, result).filter(|&wanted| wanted != words[side]).map(|wanted| (operand, wanted))
    }

    /// A phi that has taken a constant, or a limit, can only change by the other way to it.
    fn other_path(&self, phi: Value<'a>) -> Option<(Value<'a>, U256)> {
        let fork = phi.block().dominators().next().filter(|_| phi.op() == op::PHI && !phi.block().is_loop_header());
        let condition = fork.filter(|fork| self.trial.plan.obeyed[fork.index()])?.condition()?;
        Some((condition, U256::from(self.trial.word(condition).is_zero())))
    }

    fn set_input(&mut self, value: Value, word: U256) -> bool {
        let cell = self.trial.plan.uses.cell(value);
        let field = self.filled.filter(|&(filled, _)| filled == cell).map_or(U256::ZERO, |(_, field)| field);
        let fits = self
            .trial
            .plan
            .inputs
            .get(&cell)
            .is_some_and(|it| !it.allowed.is_zero() && word & (it.allowed | field) == word);
        let is_set = fits && self.spared != Some(cell);
        if is_set {
            self.trial.inputs.insert(cell, word);
            self.spared = Some(cell);
        }
        is_set
    }
}

/// A word for one operand that gives this result, with the other operand as it is.
fn operand_for(value: Value, side: usize, words: [U256; 2], result: U256) -> Option<U256> {
    let (own, other, is_true) = (words[side], words[1 - side], !result.is_zero());
    let keeping = |mask: U256, bits: U256| own & !mask | bits & mask;
    Some(match (value.op(), side) {
        (op::ADD, _) => result.wrapping_sub(other),
        (op::SUB, 0) => result.wrapping_add(other),
        (op::SUB, _) => other.wrapping_sub(result),
        (op::MUL, _) if !other.is_zero() => result.div_ceil(other),
        (op::DIV, 0) => {
            result.checked_mul(other)? + if value.uncast() == value { U256::ZERO } else { own.checked_rem(other)? }
        }
        (op::DIV, _) => other.checked_div(result)?,
        (op::MOD, 0) if result < other => result,
        (op::SHL, 1) => result.div_ceil(U256::ONE.checked_shl(other.saturating_to())?),
        (op::SHR | op::SAR, 1) => keeping(U256::MAX << other, result.checked_shl(other.saturating_to())?),
        (op::SIGNEXTEND, 1) if value.operand(1).uncast().as_access().is_some() => {
            keeping(low_mask(8 * (other.saturating_to::<usize>().min(31) + 1)), result)
        }
        (op::SIGNEXTEND, 1) => result,
        (op::ISZERO, _) => U256::from(!is_true),
        (op::EQ, _) => other.wrapping_add(U256::from(!is_true)),
        (op::LT | op::SLT | op::GT | op::SGT, _) if !is_true => other,
        (op::LT, 0) | (op::GT, 1) => other.checked_sub(U256::ONE)?,
        (op::LT, _) | (op::GT, _) => other.checked_add(U256::ONE)?,
        (op::SLT, 0) | (op::SGT, 1) => other.wrapping_sub(U256::ONE),
        (op::SLT | op::SGT, _) => other.wrapping_add(U256::ONE),
        (op::AND, _) if value.with_constant().is_some() => {
            (result & other == result).then(|| keeping(other, result))?
        }
        (op::AND | op::OR, _) => result,
        (op::XOR, _) => result ^ other,
        (op::NOT, _) => !result,
        _ => return None,
    })
}
