use evmgate_plugin_api::payment::is_self;
use evmgate_plugin_api::{Block, Call, Contract, Host, Level, Rule, Stranger, Value, abi, op};

pub const RULE: Rule = rule!(
    "controlled-delegatecall",
    "Anyone chooses the code that runs on the contract's storage",
    "delegate only to an address that is fixed or that only the privileged can set"
);

pub fn check(contract: &Contract, host: &Host) {
    for call in contract.calls().filter(|call| call.is_delegated()) {
        let (site, code) = (call.value(), call.target());
        let asks_chosen = code.copies().filter_map(|it| it.result_of()).any(|it| it.target().is_picked_at(site));
        let is_callers_code = |it: Value| {
            it.as_call().is_some_and(|made| {
                made.is_creation() && made.target().is_picked_at(site) && made.target().sources() == abi::FROM_CALLDATA
            })
        };
        let is_chosen = |it: Value| it.is_argument() || it.is_caller();
        let beacons = code.copies().filter_map(Value::result_of).map(Call::target);
        let mut setters = beacons.chain([code]).flat_map(Value::reads).flat_map(|read| contract.writes_to(read));
        let setter = setters.find(|write| write.value().is_open() && write.stored_fields().into_iter().any(is_chosen));
        let finding = RULE.at(site, "anyone can choose the code that this runs on the contract's storage");
        let finding = finding.level(if is_lent(site, contract) { Level::Note } else { Level::Error });
        if code.is_picked_at(site)
            || asks_chosen
            || code.copies().any(is_callers_code)
            || code.is_caller() && site.is_open()
        {
            host.report(&finding);
        } else if let Some(setter) =
            setter.filter(|_| code.comes_from(abi::FROM_PLANTED) && !Stranger::is_vetted(code, site))
        {
            host.report(&finding.because(setter.value(), "the address is set here"));
        }
    }
}

/// A helper with no state of its own, which runs only when another contract delegates to it.
fn is_lent(site: Value, contract: &Contract) -> bool {
    let refuses_own_address = |(test, holds): (Value, bool)| {
        (test.op() == op::EQ) != holds
            && test.operands().any(is_self)
            && test.operands().any(|it| it.uncast().op() == op::IMMUTABLE)
    };
    contract.variables.is_empty() && site.block().dominators().filter_map(Block::required_test).any(refuses_own_address)
}
