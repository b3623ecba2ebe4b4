use evmgate_plugin_api::payment::is_query;
use evmgate_plugin_api::{Call, Contract, Host, Level, Nobody, Rule, Value, abi, op};

use crate::holdings;

pub const RULE: Rule = rule!(
    "arbitrary-call",
    "Anyone chooses both the target and the data of a call",
    "allow only listed targets, restrict the caller, or make the call from a contract that holds nothing"
);

pub fn check<'a>(contract: &Contract<'a>, host: &Host) {
    for call in contract.calls().filter(|&call| !is_query(call) && !call.is_delegated() && !call.is_creation()) {
        let site = call.value();
        let has_chosen_data = call.selector().is_none()
            && (call.arguments().any(|it| it.comes_from(abi::FROM_CALLDATA))
                || call.input_size().comes_from(abi::FROM_SIZE));
        let is_chosen = has_chosen_data && call.target().is_picked_at(site) || is_stored_job(call, contract);
        if !is_chosen || !site.succeeds_if(&Nobody::CALLER) {
            continue;
        }
        let right = holdings::right(contract);
        let spends_ether = call.sends_ether() && holdings::keeps_ether(contract);
        let finding = RULE.at(site, "anyone can make this contract call any function of any contract");
        host.report(&match right {
            Some(right) => finding.because(right, "the contract has approvals or rights, which it uses here"),
            None if spends_ether || holdings::keeps_tokens(contract) => finding,
            None => finding.level(Level::Note),
        });
    }
}

/// Anyone has stored the call, and nothing but time stands between that and making it.
fn is_stored_job<'a>(call: Call<'a>, contract: &Contract<'a>) -> bool {
    let site = call.value();
    let Some(read) = call.target().uncast().as_access().filter(|_| site.is_open() && call.selector().is_none()) else {
        return false;
    };
    let is_wait = |test: Value| {
        test.comes_from(abi::FROM_TIMESTAMP | abi::FROM_BLOCK)
            || !matches!(test.op(), op::LT | op::GT | op::EQ) && !test.comes_from(abi::FROM_CALL)
    };
    call.arguments().any(|it| it.comes_from(abi::FROM_PLANTED))
        && site.conditions().flat_map(Value::tests).all(is_wait)
        && contract
            .writes_to(read)
            .any(|write| write.stored_fields().into_iter().any(|it| it.is_picked_at(write.value())))
}
