//! Arithmetic that is meant to wrap, or that the contract's bookkeeping keeps from wrapping.

use evmgate_plugin_api::{Access, Block, Contract, U256, Value, abi, op};

use super::arithmetic::{Arithmetic, Kind};
use super::uses::{Uses, is_computed, is_store};

/// Whether the operation works on bit patterns or modulo the word size, where a wrap is no error.
pub fn is_on_bits(value: Value) -> bool {
    match value.op() {
        op::XOR | op::NOT | op::BYTE | op::MULMOD | op::ADDMOD | op::KECCAK256 | op::BLOCKHASH | op::CLZ => true,
        op::AND | op::OR => value.with_constant().is_none(),
        op::SHL | op::SHR | op::SAR => !value.operand(0).is_constant(),
        _ => false,
    }
}

pub fn is_modular<'a>(operation: Arithmetic<'a>, uses: &Uses<'a>) -> bool {
    let operands = operation.operands();
    // Hashes and generators multiply by large odd numbers, and aliases add them; units and prices are round.
    let is_mixer = |word: U256| word.bit(0) && word.bit_len() > 20 && !(word % U256::from(5)).is_zero();
    let is_low_half = || {
        let mut users = operands.iter().flat_map(|&operand| uses.users(operand));
        users.any(|user| user.op() == op::MULMOD && operands.iter().all(|it| user.operands().any(|of| of.equals(*it))))
    };
    let mixes = |value: Value| {
        let constant = value.with_constant().map(|(_, word)| word).filter(|&word| is_mixer(word));
        let is_offset = |word: U256| (128..256).contains(&word.bit_len()) && word.count_ones() < word.bit_len() - 16;
        is_on_bits(value)
            || constant.is_some_and(|word| value.op() == op::MUL || value.op() == op::ADD && is_offset(word))
    };
    let is_arithmetic =
        |value: Value| matches!(value.op(), op::ADD | op::SUB | op::MUL | op::PHI) || value.uncast() != value;
    let parts = operation.value.slice(is_arithmetic);
    parts.iter().any(|&part| mixes(part) || is_rolling(part, uses)) || operation.kind == Kind::Multiply && is_low_half()
}

/// `h = h * k + x`, in a loop or in storage: a checksum. With `k` ten, it reads a number instead.
fn is_rolling<'a>(product: Value<'a>, uses: &Uses<'a>) -> bool {
    let Some((old, _)) = product.with_constant().filter(|(_, k)| product.op() == op::MUL && k.bit(0)) else {
        return false;
    };
    let is_sum =
        |value: Value| value == product || value.op() == op::ADD || value.uncast() != value || value.op() == op::OR;
    let flow = uses.flow([product], is_sum);
    let comes_back = |&it: &Value| it == old.uncast() || is_store(it) && uses.cell(it) == uses.cell(old.uncast());
    flow.iter().any(|it| it.op() == op::ADD) && flow.iter().any(comes_back)
}

/// A sum of rates or of price times time. Only differences of it are ever used, so it may wrap.
pub fn is_running_rate(operation: Arithmetic) -> bool {
    let is_rate = |part: &Value| match part.op() {
        op::DIV => part.operand(1).comes_from(abi::FROM_STORAGE),
        op::MUL => part.comes_from(abi::FROM_TIMESTAMP),
        _ => false,
    };
    let has_rate = |value: Value| value.slice(is_computed).iter().any(is_rate);
    let [first, second] = operation.operands();
    match operation.kind {
        Kind::Add => Change::of(operation.value).is_some_and(|change| has_rate(change.amount)),
        Kind::Subtract => second.uncast().as_access().is_some() && has_rate(first),
        _ => false,
    }
}

/// A stored number raised or lowered by an amount.
#[derive(Clone, Copy)]
pub struct Change<'a> {
    pub old: Access<'a>,
    amount: Value<'a>,
    rises: bool,
}

impl<'a> Change<'a> {
    pub fn of(value: Value<'a>) -> Option<Self> {
        let operation = Arithmetic::of(value).filter(|it| matches!(it.kind, Kind::Add | Kind::Subtract))?;
        let (operands, rises) = (operation.operands(), operation.kind == Kind::Add);
        (0..=usize::from(rises)).find_map(|side| {
            Some(Self { old: operands[side].uncast().as_access()?, amount: operands[1 - side], rises })
        })
    }

    fn written(write: Access<'a>) -> Option<Self> {
        let stored = write.stored()?.uncast();
        let fields = if stored.op() == op::OR { stored.slice(|it| it.uncast().op() == op::OR) } else { vec![stored] };
        let mut changes = fields.into_iter().filter_map(|field| Self::of(field.uncast()));
        changes.find(|change| change.old.variable_id() == write.variable_id())
    }
}

/// Whether both are raised by one amount somewhere, as a total and a balance are.
fn rise_together<'a>(a: Access<'a>, b: Access<'a>, contract: &Contract<'a>) -> bool {
    let rises = |of: Access<'a>| {
        contract.writes_to(of).filter_map(|write| {
            let amount =
                Change::written(write).map_or(write.stored(), |change| change.rises.then_some(change.amount))?;
            Some(amount).filter(|it| !it.is_zero())
        })
    };
    rises(a).any(|first| rises(b).any(|second| first.function().id == second.function().id && first.equals(second)))
}

/// Whether the change is safe because of another number that the function checks or changes with it: the add that
/// mirrors a subtraction, the entry of a total that is checked, or the total of an entry that is.
pub fn is_mirrored<'a>(operation: Arithmetic<'a>, uses: &Uses<'a>, contract: &Contract<'a>) -> bool {
    let Some(change) = Change::of(operation.value) else { return false };
    let (function, old) = (operation.value.function(), change.old);
    let amounts: Vec<_> = uses.cone([change.amount]).into_iter().filter(|&it| !is_computed(it)).collect();
    let shares_amount = |value: Value<'a>| {
        let is_shared = |input: &Value| amounts.iter().any(|&it| uses.cell(it) == uses.cell(*input));
        uses.cone([value]).iter().filter(|it| it.comes_from(abi::FROM_CHOICE) && it.op() != op::SLOAD).any(is_shared)
    };
    let is_itself = |other: Access| other.same_place(old);
    let others =
        function.writes().filter_map(Change::written).filter(|it| !is_itself(it.old) && shares_amount(it.amount));
    let comparisons = |read: Access<'a>| -> Vec<Block> {
        let is_term = |part: Value| part.uncast() != part || matches!(part.op(), op::ADD | op::SUB | op::PHI);
        let has_read =
            |side: Value| side.slice(is_term).iter().any(|it| it.as_access().is_some_and(|it| it.same_place(read)));
        let compares = |test: Value<'a>| {
            matches!(test.op(), op::LT | op::GT) && test.operands().any(has_read) && shares_amount(test)
        };
        function
            .all_blocks()
            .filter(|it| it.requirement().is_some_and(|(it, _)| it.tests().into_iter().any(compares)))
            .collect()
    };
    let is_compared = |read: Access<'a>| !comparisons(read).is_empty();
    // A check of the number itself shows that its author did not count on another.
    let site = operation.value.block();
    if comparisons(old).into_iter().any(|guard| guard.dominates(site) || site.dominates(guard)) {
        return false;
    }
    let keys = |access: Access| access.keys().len();
    if change.rises {
        return others.into_iter().any(|other| {
            let is_transfer =
                !other.rises && (other.old.overlaps_field(old) || rise_together(old, other.old, contract));
            let is_total = other.rises
                && keys(other.old) < keys(old)
                && other.old.bytes().count_ones() <= old.bytes().count_ones();
            (is_transfer || is_total) && is_compared(other.old)
        });
    }
    let mut entries = function.reads().filter(|read| !read.overlaps_field(old) && keys(*read) >= keys(old).max(1));
    entries.any(|entry| {
        let is_lowered = || function.writes().any(|write| write.same_place(entry));
        (keys(old) == 0 && is_lowered() || rise_together(old, entry, contract)) && is_compared(entry)
    })
}

/// A caller's own record lowered with no test of any record before: it goes below zero whatever the amount.
pub fn is_unguarded_debit(operation: Arithmetic) -> bool {
    let is_own = |change: Change| !change.rises && change.old.keys().any(|key| key.uncast().op() == op::CALLER);
    let looks =
        |condition: Value| condition.comes_from(abi::FROM_CALL) || condition.reads().any(|it| it.keys().len() > 0);
    Change::of(operation.value).is_some_and(is_own)
        && !operation.value.block().dominators().filter_map(Block::condition).any(looks)
}

/// Whether only the contract itself gets here, with numbers that it has checked elsewhere.
pub fn is_own_call(operation: Arithmetic) -> bool {
    let is_self_test = |(test, _): (Value, bool)| {
        [op::CALLER, op::ADDRESS].iter().all(|&wanted| test.operands().any(|it| it.uncast().op() == wanted))
    };
    let block = operation.value.block();
    block.reach() == abi::REACH_OWNER && block.dominators().filter_map(Block::required_test).any(is_self_test)
}

/// Whether it works out a place in the calldata, or how far an encoder has got. A length that wraps such a sum runs
/// out of gas when it is copied.
pub fn is_coding<'a>(operation: Arithmetic<'a>, uses: &Uses<'a>) -> bool {
    let terms = operation.value.slice(|term| term.op() == op::ADD);
    let is_cursor = |it: Value| {
        let is_written_at = |at: Value| uses.users(at).any(|user| user.op() == op::MSTORE && user.operand(0) == at);
        it.op() == op::PHI && uses.flow([it], |at| at == it || at.op() == op::ADD).into_iter().any(is_written_at)
    };
    operation.kind == Kind::Subtract
        && operation.value.operand(0).slice(|it| it.op() == op::ADD).into_iter().any(is_cursor)
        || terms.into_iter().any(|term| uses.users(term).any(|user| user.op() == op::CALLDATALOAD))
}
