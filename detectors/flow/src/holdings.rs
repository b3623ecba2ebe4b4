//! Signs that a contract has something to lose. A router or a forwarder that keeps nothing shows none.

use evmgate_plugin_api::payment::{is_query, is_self, pulls_in, token_transfer};
use evmgate_plugin_api::{Contract, Function, Value, abi, op};

/// It takes plain transfers from anyone, or records what it is paid, is given ether at birth, or has a
/// privileged way to pay it out.
pub fn keeps_ether<'a>(contract: &Contract<'a>) -> bool {
    let takes = |function: &'a Function<'a>| match function.kind {
        abi::FUNCTION_SELECTED if !function.is(abi::FUNCTION_VIEW) => {
            function.calls().all(|call| !call.sends_ether())
                || is_sale(function)
                || function.writes().any(|write| write.stored().is_some_and(|it| it.comes_from(abi::FROM_CALLVALUE)))
        }
        _ => function.all_blocks().all(|block| block.reach() == abi::REACH_ANYONE) && function.calls().next().is_none(),
    };
    contract.functions.iter().any(|function| function.is(abi::FUNCTION_PAYABLE) && takes(function))
        || contract.calls().any(|call| call.sends_ether() && call.value().block().reach() >= abi::REACH_LISTED)
}

/// It moves a token that it was set up with, keeps books, takes tokens in for good, or has a privileged way to
/// move tokens.
pub fn keeps_tokens(contract: &Contract) -> bool {
    contract.calls().filter(|&call| token_transfer(call).is_some()).any(|call| {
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
        None => call.selector().is_some() && !call.target().comes_from(abi::FROM_CHOICE),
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
