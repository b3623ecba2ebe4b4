use evmgate_plugin_api::payment::is_self;
use evmgate_plugin_api::{Contract, Host, Level, Rule, abi};

pub const RULE: Rule = rule!(
    "unchecked-call",
    "The success of a low-level call or `send` is dropped",
    "revert if the call fails, or handle the failure"
);

pub fn check(contract: &Contract, host: &Host) {
    for call in contract.functions.iter().flat_map(|function| function.calls()) {
        let site = call.value();
        if call.is_creation() || call.is_precompile() || site.is_used() {
            continue;
        }
        // The books say that it was paid, and it may not have been.
        let loses_funds = call.sends_ether()
            && call.target().comes_from(abi::FROM_CHOICE)
            && site.function().writes().any(|write| write.keys().len() > 0);
        // A probe of its own code or of a fixed address, or a payment to the trusted caller, who can see if it came.
        let is_probe = call.is_static() && (call.target().is_constant() || is_self(call.target()));
        let is_seen = call.target().is_caller() && site.block().reach() == abi::REACH_OWNER && !loses_funds;
        let level = match (loses_funds, is_probe || is_seen && call.selector().is_none() && call.ether().is_argument())
        {
            (true, _) => Level::Error,
            (_, true) => Level::Note,
            _ => Level::Warning,
        };
        host.report(&RULE.at(site, "nothing notices if this call fails").level(level));
    }
}
