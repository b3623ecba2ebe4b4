use evmgate_plugin_api::payment::{BALANCE_OF, TRANSFER, TRANSFER_FROM};
use evmgate_plugin_api::{Call, Contract, Host, Level, Rule, Value, op};

use crate::holdings::is_on_wrapped_ether;

pub const RULE: Rule = rule!(
    "unchecked-transfer",
    "A token transfer's `false` is ignored",
    "use a safe-transfer wrapper, or require the result"
);

pub fn check(contract: &Contract, host: &Host) {
    for call in contract.functions.iter().flat_map(|function| function.calls()) {
        let (site, function) = (call.value(), call.value().function());
        if !matches!(call.selector(), Some(TRANSFER | TRANSFER_FROM)) || call.is_delegated() || call.is_static() {
            continue;
        }
        let measures = |it: Call| {
            it.selector() == Some(BALANCE_OF) && it.value().id() > site.id() && it.target().equals(call.target())
        };
        if call.results().any(Value::is_used) || function.calls().any(measures) || returns_nothing(call) {
            continue;
        }
        // A deposit that fails is credited all the same.
        let is_credited = call.selector() == Some(TRANSFER_FROM) && !function.writes().all(|it| it.keys().len() == 0);
        let finding = RULE.at(site, "a token that returns `false` here goes unnoticed");
        // A rescue that never asks for the answer means to work with any token.
        let is_rescue = !site.is_open()
            && call.target().is_argument()
            && call.results().next().is_none()
            && function.writes().next().is_none();
        // Wrapped ether reverts when it fails, and a trusted factory's contract holds the project's own code.
        let is_known = is_on_wrapped_ether(call) || call.target().is_trusted_creation();
        host.report(&finding.level(match (is_credited, is_rescue) {
            _ if is_known => Level::Note,
            (true, _) => Level::Error,
            (_, true) => Level::Note,
            _ => Level::Warning,
        }));
    }
}

/// ERC-721 shares a selector with ERC-20. Where its interface promises no result, the compiler checks for code instead.
fn returns_nothing(call: Call) -> bool {
    let site = call.value();
    let since_last_call = site.block().dominators().take_while(|it| it.values().all(|it| it.as_call().is_none()));
    let mut earlier = since_last_call.filter_map(|block| block.required_test());
    let checks_code = earlier.any(|(test, _)| test.op() == op::EXTCODESIZE && test.operand(0).equals(call.target()));
    let reads_answer =
        |it: Value| matches!(it.op(), op::RESULT | op::RETURNDATASIZE) && it.operands().next() == Some(site);
    checks_code && !site.function().all_values().any(|it| reads_answer(it) && !it.block().reverts())
}
