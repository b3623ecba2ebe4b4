use evmgate_plugin_api::{Contract, Host, Rule, op};

pub const RULE: Rule = rule!(
    "unprotected-selfdestruct",
    "Anyone can reach `selfdestruct`",
    "restrict the caller, or remove `selfdestruct`"
);

pub fn check(contract: &Contract, host: &Host) {
    let values = contract.entry_points().flat_map(|function| function.all_values());
    for site in values.filter(|value| value.op() == op::SELFDESTRUCT && value.is_open()) {
        host.report(&RULE.at(site, "anyone can destroy this contract and send away its ether"));
    }
}
