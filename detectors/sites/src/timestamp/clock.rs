//! What each value has to do with block time.

use evmgate_plugin_api::{Access, Contract, Function, Value, abi, op};

/// From the least to the most like chance.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Time {
    None,
    /// An amount or a count computed from time: interest, a reward, an epoch's number.
    Scaled,
    /// The difference between two times.
    Elapsed,
    /// A time that an earlier transaction stored.
    Stamp,
    /// The time itself, perhaps cast or shifted.
    Clock,
    /// Stirred with other values.
    Mixed,
    Hashed,
}

/// What the contract's variables hold, as far as its writes tell.
#[derive(Default)]
pub struct Clocks {
    /// Variable, bytes, and what a read gives.
    stored: Vec<(u32, u32, Time)>,
    /// The variables in which such a value has a whole slot to itself.
    unpacked: Vec<u32>,
}

impl Clocks {
    pub fn of(contract: &Contract) -> Self {
        let (blank, mut clocks) = (Self::default(), Self::default());
        for function in contract.functions.iter() {
            let mut writes = function
                .writes()
                .filter(|write| write.stored().is_some_and(|it| it.comes_from(abi::FROM_TIMESTAMP)))
                .peekable();
            let times = if writes.peek().is_some() { blank.times(function) } else { Vec::new() };
            for write in writes {
                let time = match write.stored().map(|word| times[word.index()]) {
                    Some(Time::Clock) if write.variable().transient != 0 => Time::Clock,
                    Some(Time::Clock) if is_now(write) => Time::Stamp,
                    // A hash that is also a key is an id.
                    Some(Time::Hashed)
                        if function
                            .live_accesses()
                            .flat_map(Access::keys)
                            .any(|key| key.op() == op::KECCAK256 && times[key.index()] == Time::Hashed) =>
                    {
                        continue;
                    }
                    Some(time @ (Time::Mixed | Time::Hashed)) => time,
                    _ => continue,
                };
                clocks.stored.push((write.variable_id(), write.bytes(), time));
                if write.bytes() == u32::MAX && write.stored().is_some_and(|word| word.op() != op::OR) {
                    clocks.unpacked.push(write.variable_id());
                }
            }
        }
        clocks
    }

    pub fn fills(&self, read: Access) -> bool {
        self.unpacked.contains(&read.variable_id())
    }

    fn read(&self, read: Access) -> Time {
        let held = self
            .stored
            .iter()
            .filter(|(variable, bytes, _)| *variable == read.variable_id() && bytes & read.bytes() != 0);
        held.map(|&(.., time)| time).max().unwrap_or(Time::None)
    }

    pub fn touches(&self, function: &Function) -> bool {
        function.all_values().any(|value| value.op() == op::TIMESTAMP)
            || function.reads().any(|read| self.read(read) != Time::None)
    }

    /// One for each value. What comes round a loop is not followed: it is being computed with, not drawn.
    pub fn times(&self, function: &Function) -> Vec<Time> {
        let mut times = vec![Time::None; function.values.len()];
        for value in function.all_values().filter(|value| value.comes_from(abi::FROM_TIMESTAMP | abi::FROM_STORAGE)) {
            let of = |input: Value| times.get(input.index()).copied().unwrap_or(Time::None);
            let most = value.inputs().map(of).max().unwrap_or(Time::None);
            let is_scale = || {
                value
                    .inputs()
                    .all(|input| of(input) != Time::None || !input.comes_from(abi::FROM_CALLER | abi::FROM_BLOCK))
            };
            times[value.index()] = match (value.op(), most) {
                (op::TIMESTAMP, _) => Time::Clock,
                (op::SLOAD | op::TLOAD, _) => {
                    value.as_access().filter(|read| !read.is_write()).map_or(Time::None, |read| self.read(read))
                }
                (_, Time::None) | (op::LT..=op::ISZERO, _) => Time::None,
                // A stored time among a record's fields makes its hash no less an id.
                (op::KECCAK256, Time::Stamp) if value.operands().len() > 1 => Time::None,
                (op::RESULT, _) if value.result_of().is_none() => Time::Scaled,
                (op::KECCAK256 | op::RESULT, _) | (_, Time::Hashed) => Time::Hashed,
                _ if value.uncast() != value => most,
                (op::PHI, _) if value.block().is_loop_header() => Time::Scaled,
                (op::PHI | op::BLEND | op::MLOAD | op::OR, _) | (_, Time::Mixed) => most,
                (op::MOD, Time::Clock)
                    if value.operand(1).constant().is_some_and(|it| it.is_power_of_two() && it.bit_len() > 32) =>
                {
                    most
                }
                (op::XOR, Time::Clock) => Time::Mixed,
                (op::ADD | op::MUL, Time::Clock) if !is_scale() => Time::Mixed,
                (op::MUL, Time::Clock) if is_scrambled(value, 4) => Time::Mixed,
                (op::ADD, Time::Clock) if value.inputs().any(|term| is_scrambled(term, 20)) => Time::Mixed,
                (op::SUB, Time::Clock | Time::Stamp) if value.inputs().all(|input| !input.is_constant()) => {
                    Time::Elapsed
                }
                (op::ADD | op::SUB, _) => most,
                _ => Time::Scaled,
            };
        }
        times
    }
}

/// Whether it is a product with an odd constant of more than so many bits, as in a congruential generator.
fn is_scrambled(value: Value, bits: usize) -> bool {
    value.op() == op::MUL && value.with_constant().is_some_and(|(_, factor)| factor.bit(0) && factor.bit_len() > bits)
}

/// Whether the write stores the time of its own block, not one counted from it.
fn is_now(write: Access) -> bool {
    let is_packing =
        |part: Value| matches!(part.op(), op::OR | op::PHI | op::MLOAD | op::BLEND | op::MOD) || part.uncast() != part;
    write.stored().is_some_and(|word| word.slice(is_packing).iter().any(|part| part.op() == op::TIMESTAMP))
}
