//! The operations that use block time, and what each means.

use evmgate_plugin_api::{Block, Function, U256, Value, abi, op};

use super::clock::{Clocks, Time};
use crate::features::{Feature, Features};

#[derive(Clone, Copy, PartialEq)]
pub enum Meaning {
    Chance,
    MaybeChance,
    ExactTime,
    MaybeExactTime,
    /// A deadline, an amount, a record.
    Plain,
}

pub struct Use<'a> {
    pub value: Value<'a>,
    pub meaning: Meaning,
    /// The read of the clock, or of state set from it.
    pub origin: Option<Value<'a>>,
    pub features: Features,
    pub time_features: Features,
    pub operand_features: Option<Features>,
}

struct Finder<'t> {
    clocks: &'t Clocks,
    times: &'t [Time],
}

pub fn find<'a>(function: &'a Function<'a>, clocks: &Clocks) -> Vec<Use<'a>> {
    let finder = Finder { clocks, times: &clocks.times(function) };

    // An index into memory counts as boilerplate, though a drawn one is not.
    let is_live = |value: &Value| {
        (matches!(value.op(), op::MOD | op::SMOD | op::ADDMOD | op::MULMOD) || !value.is(abi::VALUE_BOILERPLATE))
            && !value.block().reverts()
    };
    function.all_values().filter(is_live).filter_map(|value| finder.classify(value)).collect()
}

fn is_calendar(period: U256) -> bool {
    (period % U256::from(60)).is_zero()
}

/// The `n` of `x - x / n * n`.
fn spelled_modulus<'a>(difference: Value<'a>) -> Option<Value<'a>> {
    let product = Some(difference.operand(1)).filter(|it| it.op() == op::MUL)?;
    let quotient = product.operands().find(|it| it.op() == op::DIV && it.operand(0).equals(difference.operand(0)))?;
    product.operands().find(|factor| factor.equals(quotient.operand(1)))
}

impl Finder<'_> {
    fn time(&self, value: Value) -> Time {
        self.times.get(value.index()).copied().unwrap_or(Time::None)
    }

    fn classify<'a>(&self, value: Value<'a>) -> Option<Use<'a>> {
        let is_comparison =
            matches!(value.op(), op::LT..=op::EQ) || matches!(value.op(), op::SUB | op::XOR) && is_tested(value);
        let (timed, other, kind) = match value.op() {
            op::TIMESTAMP => (value, None, Feature::Read),
            op::MOD | op::SMOD => (value.operand(0), Some(value.operand(1)), Feature::Modulo),
            op::SUB if spelled_modulus(value).is_some() => (value.operand(0), spelled_modulus(value), Feature::Modulo),
            op::ADDMOD | op::MULMOD => {
                (value.operands().take(2).max_by_key(|&it| self.time(it))?, Some(value.operand(2)), Feature::Modulo)
            }
            // The hash picks bits out of another value.
            op::AND if value.operands().all(|it| !it.is_constant()) => (
                value.operands().find(|&it| self.time(it) == Time::Hashed && it.uncast().as_access().is_none())?,
                None,
                Feature::Masked,
            ),
            op::AND
                if value.operand(1).constant()?.bit_len()
                    <= if self.time(value.operand(0)) == Time::Hashed { 32 } else { 16 } =>
            {
                (value.operand(0), Some(value.operand(1)), Feature::Masked)
            }
            op::BYTE | op::SHR if value.op() == op::BYTE || value.operand(0).small()? >= 224 => {
                (value.operand(1), None, Feature::Masked)
            }
            _ if is_comparison => {
                let side = usize::from(self.time(value.operand(1)) > self.time(value.operand(0)));
                let kind = if matches!(value.op(), op::LT..=op::SGT) { Feature::Ordered } else { Feature::Equal };
                (value.operand(side), Some(value.operand(1 - side)), kind)
            }
            _ => return None,
        };
        let time = Some(self.time(timed)).filter(|&time| time != Time::None)?;
        let meaning = match (kind, other) {
            // Unpacking a field is no draw.
            (Feature::Masked, _) if timed.uncast().as_access().is_some_and(|read| !self.clocks.fills(read)) => {
                return None;
            }
            (Feature::Modulo | Feature::Masked, _) => self.draw(value, time, other),
            (Feature::Ordered, Some(limit)) if time == Time::Hashed && !limit.comes_from(abi::FROM_HASH) => {
                Meaning::Chance
            }
            (Feature::Equal, Some(other)) => match self.equality(value, timed, other) {
                Meaning::ExactTime if !is_rewarded(value) => Meaning::MaybeExactTime,
                meaning => meaning,
            },
            _ if time == Time::Stamp => return None,
            _ => Meaning::Plain,
        };
        let is_origin =
            |part: &Value| self.time(*part) != Time::None && (part.op() == op::TIMESTAMP || part.as_access().is_some());
        let origins = timed.slice(|part| self.time(part) != Time::None).into_iter().filter(is_origin);
        let shape = Features::of([
            (Feature::Rounds, kind == Feature::Modulo && rounds(value)),
            (Feature::Indexes, kind == Feature::Modulo && indexes(value)),
            (Feature::InLoop, value.block().loop_header().is_some()),
        ]);
        let operand = |other: Value| {
            let is_small = other.small().is_some_and(|number| number < 3600);
            let is_period = other.constant().is_some_and(is_calendar);
            Features::sources(other)
                | time_features(self.time(other))
                | Features::of([(Feature::Small, is_small), (Feature::Calendar, is_period)])
        };
        Some(Use {
            value,
            meaning,
            origin: origins.min_by_key(|origin| origin.op() != op::TIMESTAMP),
            features: shape | kind,
            time_features: time_features(time) | Features::sources(timed),
            operand_features: other.map(operand),
        })
    }

    fn draw(&self, value: Value, time: Time, range: Option<Value>) -> Meaning {
        let fixed =
            range.and_then(Value::constant).map(|word| if value.op() == op::AND { word + U256::ONE } else { word });
        match (time, fixed) {
            (Time::Hashed | Time::Mixed, _) => Meaning::Chance,
            (Time::Scaled, _) => Meaning::Plain,
            (Time::Clock, _)
                if value.op() == op::MULMOD
                    && value
                        .operands()
                        .take(2)
                        .filter_map(Value::constant)
                        .any(|factor| indexes(value) || factor.bit(0) && factor.bit_len() > 20) =>
            {
                Meaning::Chance
            }
            _ if rounds(value) || value.op() == op::MULMOD => Meaning::Plain,
            (_, Some(period)) if period.is_power_of_two() && period.bit_len() > 32 => Meaning::Plain,
            (Time::Clock | Time::Elapsed, Some(period)) if is_calendar(period) => {
                if is_only_matched(value) {
                    Meaning::ExactTime
                } else {
                    Meaning::Plain
                }
            }
            (Time::Clock | Time::Stamp, Some(period)) if !is_calendar(period) => Meaning::Chance,
            (Time::Clock, None)
                if range.is_none_or(|range| range.comes_from(abi::FROM_CHOICE | abi::FROM_BALANCE))
                    || indexes(value) =>
            {
                Meaning::Chance
            }
            (Time::Stamp, None) if indexes(value) => Meaning::Chance,

            _ => Meaning::MaybeChance,
        }
    }

    fn equality(&self, test: Value, timed: Value, other: Value) -> Meaning {
        let demands_difference = test
            .function()
            .all_blocks()
            .filter_map(Block::required_test)
            .any(|(tested, holds)| tested == test && holds != (test.op() == op::EQ));
        // One of two times, such as the earlier, is not the clock.
        let is_choice = timed.uncast().op() == op::PHI;
        match (self.time(timed), self.time(other)) {
            _ if other
                .constant()
                .is_some_and(|it| it.bit_len() > 63 || it.bit_len() >= 32 && (it + U256::ONE).is_power_of_two()) =>
            {
                Meaning::Plain
            }
            _ if demands_difference || is_choice || timed.uncast().class() == other.uncast().class() => Meaning::Plain,
            (Time::Clock, Time::Stamp) if other.uncast().op() == op::ADD || timed.uncast().op() == op::SUB => {
                Meaning::ExactTime
            }
            (Time::Clock, Time::None) if other.comes_from(abi::FROM_CALL) || other.uncast().op() == op::MLOAD => {
                Meaning::MaybeExactTime
            }
            (Time::Clock, Time::None) => Meaning::ExactTime,
            (Time::Elapsed, Time::None) if timed.comes_from(abi::FROM_TIMESTAMP) && !other.is_zero() => {
                Meaning::ExactTime
            }
            _ => Meaning::Plain,
        }
    }
}

/// Whether passing the test for equality does something that failing it does not, rather than skip work or pick a
/// boundary case of a computation.
fn is_rewarded(test: Value) -> bool {
    let function = test.function();
    let mut forks = function.all_blocks().filter(|block| {
        block.condition().is_some_and(|it| it.comes_from(abi::FROM_TIMESTAMP) && it.tests().contains(&test))
    });
    forks.any(|fork| {
        let is_direct = fork.condition().map(Value::unnegated).filter(|&(tested, _)| tested == test);
        let on_equal = |(index, _): &(usize, _)| {
            is_direct.is_none_or(|(_, same)| (*index == 0) == (same == (test.op() == op::EQ)))
        };
        let mut sides = fork
            .successors()
            .enumerate()
            .filter(on_equal)
            .map(|(_, side)| side)
            .filter(|side| side.predecessors().len() == 1);
        let is_reward = |value: Value, side: Block| match value.op() {
            op::PHI => {
                let mut choices = value.block().predecessors().zip(value.operands());
                choices.any(|(from, choice)| {
                    side.dominates(from)
                        && (choice.small().is_some_and(|it| it > 1)
                            || choice.with_constant().is_some()
                            || choice.op() == op::ADD
                                && choice.operands().any(|part| value.operands().any(|other| other == part)))
                })
            }
            operation => op::changes_state(operation) && side.dominates(value.block()),
        };
        fork.is(abi::BLOCK_GUARD)
            || sides.any(|side| function.all_values().skip(test.index()).any(|value| is_reward(value, side)))
    })
}

fn time_features(time: Time) -> Features {
    Features::of([
        (Feature::Clock, matches!(time, Time::Clock | Time::Mixed)),
        (Feature::Hashed, time >= Time::Mixed),
        (Feature::Stamp, time == Time::Stamp),
        (Feature::Elapsed, time == Time::Elapsed),
        (Feature::Scaled, time == Time::Scaled),
    ])
}

/// The program's own operations that take the value, directly or through a cast.
fn users<'a>(value: Value<'a>) -> impl Iterator<Item = Value<'a>> {
    let later = value.function().all_values().skip(value.index() + 1);
    later.filter(move |user| {
        !user.is(abi::VALUE_BOILERPLATE)
            && user.uncast() == *user
            && user.operands().any(|it| it.uncast() == value.uncast())
    })
}

/// The optimizer tests for inequality by subtracting.
fn is_tested(difference: Value) -> bool {
    let block = difference.block();
    block.condition().is_some_and(|condition| condition.unnegated().0 == difference.unnegated().0)
        && users(difference).count() == 1
}

/// Whether the remainder only serves to round to a period's start or end.
fn rounds(remainder: Value) -> bool {
    let mut users = users(remainder).peekable();
    users.peek().is_some()
        && users.all(|user| user.op() == op::SUB && user.operand(1).uncast() == remainder && !is_tested(user))
}

fn is_only_matched(remainder: Value) -> bool {
    let mut users = users(remainder).peekable();
    users.peek().is_some()
        && users
            .all(|user| matches!(user.op(), op::EQ | op::ISZERO | op::JUMPI) || user.op() == op::SUB && is_tested(user))
}

fn indexes(remainder: Value) -> bool {
    let is_index = |key: Value| key.slice(|part| op::is_pure(part.op())).contains(&remainder);
    remainder.function().live_accesses().any(|access| access.keys().any(is_index))
}
