use evmgate_plugin_api::{Access, Contract, Function, Host, Level, Rule, abi};

use crate::roles::role_of;
use crate::setters::{is_unearned, is_unguarded};

pub const RULE: Rule = rule!(
    "unprotected-privilege",
    "Anyone can make themselves the owner, take a role or replace the code",
    "restrict the caller; let an initializer run only once, and lock an implementation in its constructor"
);

/// `proxiableUUID()`.
const UUPS_MARK: u32 = 0x52d1_902d;

pub fn check<'a>(contract: &Contract<'a>, host: &Host) {
    let is_open = |&write: &Access<'a>| is_unearned(write) && is_unguarded(write, contract);
    for write in contract.entry_points().flat_map(Function::writes).filter(is_open) {
        let Some((level, what, proof)) = role_of(write, contract) else { continue };
        let finding = RULE.at(write.value(), format!("anyone can set {what}")).level(level);
        host.report(&finding.because(proof, "the contract relies on it here"));
    }
    let constructor = contract.functions.iter().find(|it| it.kind == abi::FUNCTION_CONSTRUCTOR);
    let Some(constructor) = constructor.filter(|_| contract.entry_points().any(|it| it.selector == UUPS_MARK)) else {
        return;
    };
    let accounts = |write: Access<'a>| write.stored_fields().into_iter().chain(write.keys());
    let is_open = |initializer: &&'a Function<'a>| {
        initializer.is(abi::FUNCTION_INITIALIZER)
            && !initializer.reads().any(|read| constructor.writes().any(|it| it.overlaps(read)))
            && initializer.writes().flat_map(accounts).any(|it| it.is_caller() || it.is_argument())
    };
    let mut first_writes = contract.entry_points().filter(is_open).filter_map(|it| it.writes().next());
    if let Some(write) = first_writes.find(|it| it.value().block().reach() == abi::REACH_ANYONE) {
        let finding = RULE.at(write.value(), "anyone can initialize this upgradeable implementation itself");
        host.report(&finding.level(Level::Warning));
    }
}
