//! Signs that a contract has something to lose. A router or a forwarder that keeps nothing shows none.

use evmgate_plugin_api::payment::{is_query, is_self, pulls_in, token_transfer};
use evmgate_plugin_api::{Call, Contract, Function, Value, abi, op};

/// From this many payable functions that ignore their ether, being payable is a habit.
const HABIT: usize = 3;
/// Wrapped ether's `deposit()` and `withdraw(uint256)`.
const WRAP: u32 = 0xd0e3_0db0;
const UNWRAP: u32 = 0x2e1a_7d4d;

/// Whether the call goes to a token that its function also wraps or unwraps.
pub fn is_on_wrapped_ether(call: Call) -> bool {
    let is_same = |other: Value| {
        other.equals(call.target()) || [other, call.target()].iter().all(|it| it.uncast().op() == op::IMMUTABLE)
    };
    let wraps = |other: Call| {
        other.selector() == Some(WRAP) && other.sends_ether()
            || other.selector() == Some(UNWRAP) && call.value().function().calls().any(Call::sends_ether)
    };
    call.value().function().calls().any(|other| wraps(other) && is_same(other.target()))
}

/// A pool calls back to be paid, from the contract's hands or straight from the payer's.
fn settles_with_caller(call: Call) -> bool {
    let pulls = |other: Call| token_transfer(other).is_some_and(|it| it.from.is_some() && it.to.is_caller());
    token_transfer(call).is_some_and(|it| it.to.is_caller()) && call.value().function().calls().any(pulls)
}

/// It takes plain transfers from anyone, or records what it is paid, is given ether at birth, or has a
/// privileged way to pay it out.
pub fn keeps_ether<'a>(contract: &Contract<'a>) -> bool {
    // Functions are made payable by the dozen so that a multicall can carry ether through them.
    let ignores_ether = |function: &Function| function.all_values().all(|it| it.op() != op::CALLVALUE);
    let payable =
        contract.entry_points().filter(|it| it.kind == abi::FUNCTION_SELECTED && it.is(abi::FUNCTION_PAYABLE));
    let is_habit = payable.filter(|it| ignores_ether(it)).count() >= HABIT;
    let takes = |function: &'a Function<'a>| match function.kind {
        abi::FUNCTION_SELECTED if is_habit && ignores_ether(function) => false,
        abi::FUNCTION_SELECTED if !function.is(abi::FUNCTION_VIEW) => {
            function.calls().all(|call| !call.sends_ether())
                || is_sale(function)
                || function.writes().any(|write| write.stored().is_some_and(|it| it.comes_from(abi::FROM_CALLVALUE)))
        }
        _ => function.all_blocks().all(|block| block.reach() == abi::REACH_ANYONE) && function.calls().next().is_none(),
    };
    contract.functions.iter().any(|function| function.is(abi::FUNCTION_PAYABLE) && takes(function))
        || contract.calls().any(|call| {
            call.sends_ether() && call.value().block().reach() >= abi::REACH_LISTED && !is_on_wrapped_ether(call)
        })
}

/// It moves a token that it was set up with, keeps books, takes tokens in for good, or has a privileged way to
/// move tokens.
pub fn keeps_tokens(contract: &Contract) -> bool {
    let is_passing = |call: Call| is_on_wrapped_ether(call) || settles_with_caller(call);
    contract.calls().filter(|&call| token_transfer(call).is_some() && !is_passing(call)).any(|call| {
        let function = call.value().function();
        let keeps_books =
            function.writes().any(|write| write.keys().len() > 0) || pulls_in(call) && function.calls().count() == 1;
        keeps_books
            || !call.target().comes_from(abi::FROM_CHOICE) && call.target().result_of().is_none()
            || !call.value().is_open()
    })
}

/// A call that only works because others have approved this contract, or trust it.
pub fn right<'a>(contract: &Contract<'a>) -> Option<Value<'a>> {
    let mut calls = contract.calls().filter(|&call| !is_query(call) && !call.is_delegated() && !is_self(call.target()));
    let right = calls.find(|&call| match token_transfer(call) {
        Some(transfer) => transfer.from.is_some(),
        None if call.selector().is_some() => !call.target().comes_from(abi::FROM_CHOICE),
        // A wallet: its owner acts in its name.
        None => {
            call.value().block().reach() >= abi::REACH_LISTED
                && call.target().is_argument()
                && call.arguments().any(|it| it.comes_from(abi::FROM_CALLDATA))
        }
    });
    right.map(|call| call.value())
}

/// Whether it wants a price of its own paid, rather than passing on what it is sent.
fn is_sale<'a>(function: &'a Function<'a>) -> bool {
    let mut tests = function.all_blocks().filter_map(|block| block.required_test()).map(|(test, _)| test);
    let is_priced =
        tests.any(|test| test.comes_from(abi::FROM_CALLVALUE) && test.operands().any(|it| it.op() == op::MUL));
    is_priced && function.writes().next().is_some()
}
