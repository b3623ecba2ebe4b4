use evmgate_plugin_api::payment::{is_query, is_self};
use evmgate_plugin_api::{Block, Call, Contract, Function, Host, Level, Nobody, Rule, Value, abi, op};

use crate::holdings;

pub const RULE: Rule = rule!(
    "arbitrary-call",
    "Anyone chooses both the target and the data of a call",
    "allow only listed targets, restrict the caller, or make the call from a contract that holds nothing"
);

pub fn check<'a>(contract: &Contract<'a>, host: &Host) {
    for call in contract.calls().filter(|&call| !is_query(call) && !call.is_delegated() && !call.is_creation()) {
        let site = call.value();
        let has_chosen_data = has_chosen_data(call);
        if has_chosen_data
            && is_self(call.target())
            && is_unrestricted(call)
            && !repeats_own_call(call)
            && let Some(check) = self_check(contract)
        {
            let finding = RULE.at(site, "anyone can make this contract call any of its own functions");
            host.report(&finding.because(check, "this check trusts such a call"));
        }
        let is_chosen = has_chosen_data && call.target().is_picked_at(site) || is_stored_job(call, contract);
        let may_be_chosen = || is_input_lost(call) && call.target().is_picked_at(site);
        if !is_chosen && !may_be_chosen() || !site.succeeds_if(&Nobody::CALLER) {
            continue;
        }
        let right = holdings::right(contract);
        let spends_ether = call.sends_ether() && holdings::keeps_ether(contract);
        let finding = match is_chosen {
            true => RULE.at(site, "anyone can make this contract call any function of any contract"),
            false => RULE
                .at(site, "anyone can make this contract call any contract, with data that could not be followed")
                .level(Level::Warning),
        };
        host.report(&match right {
            Some(right) => finding.because(right, "the contract has approvals or rights, which it uses here"),
            None if spends_ether || holdings::keeps_tokens(contract) => finding,
            None => finding.level(Level::Note),
        });
    }
}

pub fn has_chosen_data(call: Call) -> bool {
    call.selector().is_none()
        && (call.arguments().any(|it| it.comes_from(abi::FROM_CALLDATA))
            || call.input_size().copies().any(|it| it.op() == op::CALLDATASIZE)
            || is_input_lost(call) && call.input_size().is_argument())
}

/// It sends some bytes, and the lifter cannot say which.
fn is_input_lost(call: Call) -> bool {
    call.selector().is_none() && call.arguments().next().is_none() && !call.input_size().is_zero()
}

fn is_unrestricted(call: Call) -> bool {
    let site = call.value();
    let is_as_given = |it: Value| it.sources() & !(abi::FROM_CALLDATA | abi::FROM_SIZE) == 0 && !it.is_vouched_at(site);
    site.is_open() && site.succeeds_if(&Nobody::CALLER) && call.arguments().all(is_as_given)
}

/// Passing on the whole calldata gets back to the same function, as a quote that reverts its own effects does.
fn repeats_own_call(call: Call) -> bool {
    let is_whole = |it: Value| it.op() == op::CALLDATACOPY && it.operand(1).is_zero();
    call.value().function().kind == abi::FUNCTION_SELECTED && call.arguments().flat_map(Value::copies).any(is_whole)
}

/// A test that gives the contract itself a privilege over state or funds.
fn self_check<'a>(contract: &Contract<'a>) -> Option<Value<'a>> {
    let has_privileged_effect = |function: &&'a Function<'a>| {
        function.all_values().any(|it| op::changes_state(it.op()) && it.block().reach() == abi::REACH_OWNER)
    };
    let blocks = contract.entry_points().filter(has_privileged_effect).flat_map(Function::all_blocks);
    let mut tests = blocks.filter(|it| it.is(abi::BLOCK_PRIVILEGE)).filter_map(Block::condition).flat_map(Value::tests);
    tests.find(|test| test.operands().any(is_self) && test.operands().any(Value::is_caller))
}

/// Anyone has stored the call, and nothing but time stands between that and making it.
fn is_stored_job<'a>(call: Call<'a>, contract: &Contract<'a>) -> bool {
    let site = call.value();
    let Some(read) = call.target().uncast().as_access().filter(|_| site.is_open() && call.selector().is_none()) else {
        return false;
    };
    let is_wait = |test: Value| {
        let is_about_length = test.with_constant().is_some_and(|(_, word)| matches!(word.try_into(), Ok(31u8 | 32)));
        is_about_length
            || test.comes_from(abi::FROM_TIMESTAMP | abi::FROM_BLOCK)
            || !matches!(test.op(), op::LT | op::GT | op::EQ) && !test.comes_from(abi::FROM_CALL)
    };
    call.arguments().any(|it| it.comes_from(abi::FROM_PLANTED))
        && site.conditions().flat_map(Value::tests).all(is_wait)
        && contract
            .writes_to(read)
            .any(|write| write.stored_fields().into_iter().any(|it| it.is_picked_at(write.value())))
}
