//! Whether the receiver of a payment has a claim to it.

use evmgate_plugin_api::payment::{holding, is_query, token_transfer};
use evmgate_plugin_api::{Access, Call, Contract, Level, Nobody, Value, abi, op};

use crate::consent::{has_consented, is_debit};

/// The amount rests on a number that the caller declares, and that is held against nothing of the contract's.
pub fn is_declared<'a>(amount: Value<'a>, payment: Call<'a>) -> bool {
    // A multiple of what was sent is a bet's odds.
    let is_scaled =
        |it: Value| it.op() == op::MUL && !it.comes_from(abi::FROM_CALLVALUE | abi::FROM_STORAGE | abi::FROM_CALL);
    let terms = amount.uncast().slice(|it| matches!(it.op(), op::ADD | op::SUB) || is_scaled(it));
    let is_taken_off = |term: Value| terms.iter().any(|it| it.op() == op::SUB && it.operand(1) == term);
    terms.iter().copied().filter(|&term| !is_taken_off(term) && holding(term).is_none()).any(|number| {
        // The answer of a contract that the caller picks is the caller's word too.
        let asked = number.result_of().map(Call::target).filter(|it| !it.equals(payment.target()));
        let told = asked.or((number.op() == op::CALLDATALOAD).then_some(number));
        told.is_some_and(|it| it.is_picked_at(payment.value())) && !is_backed(number, payment)
    })
}

/// Whether the number is limited, debited, or handed to another contract.
fn is_backed<'a>(number: Value<'a>, payment: Call<'a>) -> bool {
    let (site, function) = (payment.value(), payment.value().function());
    let is_loan = is_rechecked(site);
    // Memory that was not followed may hold the number. After the payment it is read for the token's answer.
    let is_answer = |it: Value| it.op() == op::MLOAD && it.id() > site.id() && !is_loan;
    let mentions = |value: Value<'a>| {
        let parts = value.slice(|it| !op::is_call(it.op()) && !is_answer(it));
        parts.into_iter().any(|it| it.equals(number) || it.op() == op::MLOAD && !is_answer(it))
    };
    // Telling the receiver how much it got takes nothing from it.
    let is_receipt = |call: Call| {
        let is_receiver = token_transfer(payment).is_some_and(|it| it.to.is_argument() && it.to.equals(call.target()));
        is_receiver && !is_loan
    };
    let is_handed = |call: Call<'a>| {
        call.value() != site && !call.is_precompile() && call.known_arguments().any(mentions) && !is_receipt(call)
    };
    let limits = |test: Value<'a>| {
        let held = abi::FROM_STORAGE | abi::FROM_BALANCE | abi::FROM_DEPLOYMENT | abi::FROM_CALL;
        let is_own_signature = test.comes_from(abi::FROM_HASH) && test.operands().any(Value::is_argument);
        let is_against_state = test.comes_from(held) && !number.comes_from(abi::FROM_CALL) && !is_own_signature;
        let is_cap = matches!(test.op(), op::LT | op::GT)
            && !test.is(abi::VALUE_BOILERPLATE)
            && test.with_constant().is_some_and(|(_, cap)| cap.bit_len() > 1);
        (is_against_state || is_cap || test.comes_from(abi::FROM_CALLVALUE)) && mentions(test)
    };
    function.all_blocks().filter_map(|block| block.condition()).flat_map(Value::tests).any(limits)
        || function.calls().any(is_handed)
        || function.writes().any(|write| write.stored().is_some_and(|it| is_debit(it) && mentions(it)))
}

/// The amount is a part of what was sent, another contract's answer, or a change in the balance.
pub fn is_earned<'a>(amount: Value<'a>, site: Value<'a>) -> bool {
    let parts = amount.slice(|_| true);
    let balances = parts.iter().filter(|&&it| holding(it).is_some()).count();
    let is_answer =
        |&part: &Value| part.result_of().is_some_and(|it| !it.target().is_argument()) && holding(part).is_none();
    amount.comes_from(abi::FROM_CALLVALUE) || balances > 1 || parts.iter().any(is_answer) || amount.is_vouched_at(site)
}

/// The amount is what the contract holds beyond a total that it keeps.
pub fn is_surplus(amount: Value) -> bool {
    let is_total = |it: Value| it.uncast().as_access().is_some_and(|read| read.keys().len() == 0);
    amount.op() == op::SUB && amount.operand(0).copies().any(|it| holding(it).is_some()) && is_total(amount.operand(1))
}

/// The caller pays, hands in or burns something, or the balance is checked afterwards, as after a loan or a swap.
pub fn gives_something(payment: Call) -> bool {
    let (site, function) = (payment.value(), payment.value().function());
    let is_taken = |call: Call| {
        let takes = token_transfer(call)
            .map_or_else(|| call.known_arguments().any(Value::is_surely_caller), |it| it.from.is_some());
        takes && !is_query(call) && call.value() != site
    };
    let is_paid =
        function.is(abi::FUNCTION_PAYABLE) && own_conditions(site).any(|it| it.comes_from(abi::FROM_CALLVALUE));
    function.calls().any(is_taken) || is_paid || is_rechecked(site)
}

fn own_conditions(site: Value) -> impl Iterator<Item = Value> {
    site.function().all_blocks().filter(|it| !it.is(abi::BLOCK_BOILERPLATE)).filter_map(|it| it.condition())
}

/// Whether a balance is read after the payment, and tested.
fn is_rechecked(site: Value) -> bool {
    own_conditions(site).flat_map(|it| it.slice(|_| true)).any(|part| holding(part).is_some() && part.id() > site.id())
}

/// `None` if the function uses up a record of the caller's or the recipient's. Another record may be a bounty.
pub fn by_records<'a>(
    payment: Call<'a>,
    to: Value<'a>,
    amount: Option<Value<'a>>,
    contract: &Contract<'a>,
) -> Option<Level> {
    let (site, function) = (payment.value(), payment.value().function());
    let guards = function.all_blocks().filter(|it| !it.is(abi::BLOCK_BOILERPLATE | abi::BLOCK_LOCK));
    let consulted: Vec<Access> = guards.filter_map(|it| it.condition()).chain(amount).flat_map(Value::reads).collect();
    let is_used_up =
        |write: &Access| write.stored().is_some_and(is_debit) || consulted.iter().any(|it| it.overlaps_field(*write));
    let records: Vec<Access> = function.writes().filter(is_used_up).collect();
    // Some contracts keep the caller in storage while they run.
    let holds_caller = |read: Access| {
        let sets =
            |write: Access| write.overlaps_field(read) && write.stored_fields().into_iter().any(Value::is_caller);
        read.keys().len() == 0 && function.writes().any(sets)
    };
    let is_callers = |key: Value<'a>| {
        key.comes_from(abi::FROM_CALLER)
            || key.copies().filter_map(Value::as_access).any(holds_caller)
            || key.equals(to)
            || key.is_argument() && has_consented(key, site, false, contract)
    };
    let is_restricted = || !site.succeeds_if(&Nobody::CALLER);
    let is_owner =
        || is_restricted() && site.conditions().flat_map(Value::tests).any(|it| it.operands().any(Value::is_caller));
    if records.iter().any(|record| record.keys().any(is_callers))
        || !records.is_empty() && is_restricted()
        || is_owner()
    {
        return None;
    }
    let is_account =
        |key: Value| key.is_argument() && key.with_constant().is_some_and(|(_, mask)| mask.bit_len() == 160);
    let is_others = |it: &Access| {
        it.keys().any(is_account) || it.keys().any(|key| function.argument_type(key).as_deref() == Some("address"))
    };
    let is_pool = |it: &Access| it.keys().len() == 0 && it.stored().is_some_and(is_debit);
    // A bounty is for doing something, or for waiting. This hands over a depositor's record for nothing.
    let ever_holds = |place: Access<'a>, is_wanted: fn(Value<'a>) -> bool| {
        contract.writes_to(place).flat_map(Access::stored_fields).any(is_wanted)
    };
    let names_depositor = |&record: &Access<'a>| ever_holds(record, Value::is_caller);
    let is_deposit =
        |read: Access<'a>| read.keys().len() > 0 && ever_holds(read, |it| it.uncast().op() == op::CALLVALUE);
    let pays_deposit = || amount.and_then(|it| it.uncast().as_access()).is_some_and(is_deposit);
    let is_for_nothing = function.calls().count() == 1
        && !site.conditions().any(|it| it.comes_from(abi::FROM_TIMESTAMP | abi::FROM_BLOCK | abi::FROM_HASH));
    let is_theft = is_for_nothing && (records.iter().any(names_depositor) || pays_deposit())
        || records.iter().all(is_pool)
        || records.iter().any(is_others);
    Some(if is_theft { Level::Error } else { Level::Note })
}
