//! What each input of a computation can be. The caller's arguments can be anything; the contract's own numbers are
//! taken to be of the size that real balances, prices and times have.

use evmgate_plugin_api::{Access, Block, Contract, U256, Value, abi, op};

use super::arithmetic::{Arithmetic, Kind, low_mask};
use super::uses::Uses;

const AMOUNT_BITS: usize = 96;
const ETHER_BITS: usize = 88;
const LENGTH_BITS: usize = 16;
const NOW: u64 = 1_800_000_000;
const BLOCK_NUMBER: u64 = 20_000_000;

#[derive(Clone, Copy)]
pub struct Input {
    /// The bits that may be set.
    pub allowed: U256,
    /// The lowest bit of each field.
    units: U256,
    fixed: Option<U256>,
    pub is_chosen: bool,
}

/// Whether so many tokens, or so much ether, can exist.
pub fn is_affordable(amount: U256) -> bool {
    amount.bit_len() <= AMOUNT_BITS + 32
}

impl Input {
    pub fn of<'a>(value: Value<'a>, operation: Arithmetic<'a>, uses: &Uses<'a>, contract: &Contract<'a>) -> Self {
        let number = |bits, is_chosen| Self { allowed: low_mask(bits), units: U256::ONE, fixed: None, is_chosen };
        let fixed = |word: u64| Self { fixed: Some(U256::from(word)), allowed: U256::ZERO, ..number(1, false) };
        match (value.op(), value.as_access()) {
            (_, Some(read)) => {
                // One stored number is mostly taken from another because the contract keeps them in order.
                let may_be_planted = operation.kind != Kind::Subtract;
                let mut known = uses.stored_inputs.borrow_mut();
                *known
                    .entry((read.variable_id(), read.bytes(), may_be_planted))
                    .or_insert_with(|| Self::stored(read, may_be_planted, contract))
            }
            (op::CALLDATALOAD | op::MLOAD, _) if is_argument(value) && !uses.is_vouched_at(value, operation.value) => {
                let is_size = uses.alike(value).any(|twin| is_size(twin, uses, 5));
                number(if is_size { LENGTH_BITS } else { 256 }, true)
            }
            (op::CALLVALUE, _) => number(ETHER_BITS, true),
            (op::TIMESTAMP, _) => fixed(NOW),
            (op::NUMBER | op::SLOTNUM, _) => fixed(BLOCK_NUMBER),
            (op::CALLDATASIZE | op::RETURNDATASIZE | op::GAS, _) => fixed(1 << 20),
            _ => number(AMOUNT_BITS, false),
        }
    }

    fn stored<'a>(read: Access<'a>, may_be_planted: bool, contract: &Contract<'a>) -> Self {
        let variable = read.variable();
        let accesses = || variable.reads.iter().chain(variable.writes.iter()).map(|place| contract.access(place));
        // A field starts wherever some access starts or stops.
        let starts =
            accesses().fold(1u64 << 32 | 1, |all, it| all | u64::from(it.bytes()) ^ u64::from(it.bytes()) << 1);
        let mut input = Self { allowed: U256::ZERO, units: U256::ZERO, fixed: None, is_chosen: false };
        for byte in (0..32).filter(|byte| starts >> byte & 1 == 1) {
            let bits = 8 * ((starts >> (byte + 1)).trailing_zeros() as usize + 1);
            let is_free = may_be_planted
                && variable.planted_bytes >> byte & 1 == 1
                && accesses().any(|write| write.bytes() >> byte & 1 == 1 && stores_any_argument(write));
            let usual = if bits <= 40 { bits - 1 } else { AMOUNT_BITS.min(bits * 3 / 4) };
            input.allowed |= low_mask(if is_free { bits } else { usual }) << (8 * byte);
            input.units.set_bit(8 * byte, true);
            input.is_chosen |= is_free && read.bytes() >> byte & 1 == 1;
        }
        input
    }

    pub fn is_size(self) -> bool {
        self.allowed == low_mask(LENGTH_BITS) && self.units == U256::ONE
    }

    /// The word that has this number in each field, or a small one where it does not fit.
    pub fn filled(self, number: u64) -> U256 {
        let fits =
            |number: u64| Some(self.units.wrapping_mul(U256::from(number))).filter(|&it| it & self.allowed == it);
        self.fixed.or_else(|| fits(number)).or_else(|| fits(2)).unwrap_or_default()
    }
}

/// Memory that holds nothing but a copy of calldata counts too.
fn is_argument(load: Value) -> bool {
    let is_copy = |part: &Value| {
        matches!(part.op(), op::MLOAD | op::BLEND | op::PHI | op::CALLDATALOAD | op::CALLDATACOPY)
            || !part.comes_from(abi::FROM_CALLDATA)
            || part.is(abi::VALUE_BOILERPLATE)
    };
    let is_memory = |part: Value| matches!(part.op(), op::MLOAD | op::BLEND | op::PHI);
    load.op() == op::CALLDATALOAD || load.comes_from(abi::FROM_CALLDATA) && load.slice(is_memory).iter().all(is_copy)
}

/// Whether the value is a length, an offset or an index, which gas keeps small.
pub fn is_size(value: Value, uses: &Uses, depth: u32) -> bool {
    let is_test = |it: Value| it.op() != op::SUB || it.block().condition().is_some_and(|own| own.unnegated().0 == it);
    uses.users(value).any(|user| match user.op() {
        op::CALLDATALOAD | op::CALLDATACOPY | op::MCOPY => true,
        op::MLOAD | op::MSTORE => user.operand(0) == value,
        op::LT | op::GT | op::EQ | op::SUB
            if is_test(user) && user.operands().any(|side| side != value && is_count(side.uncast())) =>
        {
            true
        }
        op::ADD | op::SUB | op::MUL | op::SHL | op::AND | op::PHI => depth > 0 && is_size(user, uses, depth - 1),
        _ => false,
    })
}

/// A loop's counter, before or after its step.
fn is_count(value: Value) -> bool {
    let stepped = |next: Value<'_>| {
        next.uncast().with_constant().filter(|(_, step)| *step == U256::ONE).map(|it| it.0.uncast().id())
    };
    let phi = stepped(value).map_or(value, |id| value.function().value(id));
    phi.op() == op::PHI && phi.block().is_loop_header() && phi.operands().any(|next| stepped(next) == Some(phi.id()))
}

/// Whether anyone can store an argument here that the code has neither limited nor been paid for.
fn stores_any_argument(write: Access) -> bool {
    let (block, function) = (write.value().block(), write.value().function());
    let Some(argument) = write.stored().map(Value::uncast).filter(|it| it.op() == op::CALLDATALOAD) else {
        return false;
    };
    let mentions = |value: Value| value.slice(|it| op::is_pure(it.op())).iter().any(|it| it.equals(argument));
    let is_limit = |test: Value| {
        matches!(test.op(), op::LT..=op::EQ | op::SUB) && !test.operands().any(Value::is_zero) && mentions(test)
    };
    let is_decoder =
        |block: &Block| block.is(abi::BLOCK_BOILERPLATE) && !block.successors().any(|it| it.is(abi::BLOCK_PANICS));
    let mut tests =
        function.all_blocks().filter(|it| !is_decoder(it)).filter_map(Block::condition).flat_map(Value::tests);
    block.reach() <= abi::REACH_SIGNED
        && function.kind != abi::FUNCTION_CONSTRUCTOR
        && !function.is(abi::FUNCTION_INITIALIZER)
        && !tests.any(is_limit)
        && !function.calls().any(|call| call.ether().equals(argument) || call.known_arguments().any(mentions))
}
