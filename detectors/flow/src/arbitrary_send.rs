use evmgate_plugin_api::payment::{pays_out, token_transfer};
use evmgate_plugin_api::{Contract, Host, Level, Rule, op};

use crate::arbitrary_call::has_chosen_data;
use crate::claims::{by_records, gives_something, is_declared, is_earned, is_surplus};
use crate::holdings;
use crate::setters::open_setter;

pub const RULE: Rule = rule!(
    "arbitrary-send",
    "Anyone can send the contract's ether or tokens where they choose",
    "restrict the caller, or take the amount from the caller's own balance first"
);

pub fn check<'a>(contract: &Contract<'a>, host: &Host) {
    for call in contract.calls().filter(|&call| pays_out(call) && !call.is_creation() && !call.is_delegated()) {
        let (site, transfer) = (call.value(), token_transfer(call));
        let (to, amount) = transfer.map_or((call.target(), Some(call.ether())), |it| (it.to, it.amount));
        let setter = || {
            to.uncast().as_access().filter(|read| read.keys().len() == 0).and_then(|read| open_setter(read, contract))
        };
        let is_chosen = to.is_picked_at(site)
            || site.is_open() && (to.is_caller() || to.uncast().op() == op::ORIGIN || setter().is_some());
        // A call with chosen data is the other rule's.
        let is_forwarded = || has_chosen_data(call) && to.is_picked_at(site);
        if !is_chosen || is_forwarded() || site.follows_signature_loop() {
            continue;
        }
        let level = match amount {
            Some(amount) if is_declared(amount, call) => Some(Level::Error),
            Some(amount) if is_earned(amount, site) => None,
            Some(amount) if is_surplus(amount) => Some(Level::Note),
            _ => by_records(call, to, amount, contract).filter(|_| !gives_something(call)),
        };
        let Some(level) = level else { continue };
        let is_kept = holdings::keeps_ether(contract) || transfer.is_some() && holdings::keeps_tokens(contract);
        let asset = if transfer.is_some() { "tokens" } else { "ether" };
        let finding = RULE.at(site, format!("anyone can send this contract's {asset} where they choose"));
        host.report(&finding.level(if is_kept { level } else { Level::Note }));
    }
}
