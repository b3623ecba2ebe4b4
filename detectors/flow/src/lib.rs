//! The `flow` detector: rules on who can move funds or take control, by data flow alone. Each is one file.

mod claims;
mod consent;
mod holdings;
mod roles;
mod setters;

use evmgate_plugin_api::{Contract, Detector, Error, Host, Rule};

pub struct Flow;

macro_rules! rules {
    ($($module:ident),* $(,)?) => {
        impl Detector for Flow {
            const NAME: &'static str = "flow";
            const VERSION: &'static str = env!("CARGO_PKG_VERSION");
            const RULES: &'static [Rule] = &[$($module::RULE),*];

            fn check(contract: &Contract, host: &Host) -> Result<(), Error> {
                $($module::check(contract, host);)*
                Ok(())
            }
        }
    };
}

/// A rule whose explanation is its page in the manual.
macro_rules! rule {
    ($id:literal, $summary:literal, $fix:literal) => {
        evmgate_plugin_api::Rule {
            id: $id,
            summary: $summary,
            fix: $fix,
            explanation: include_str!(concat!("../../../docs/rules/", $id, ".md")),
            level: evmgate_plugin_api::Level::Error,
        }
    };
}

mod arbitrary_call;
mod arbitrary_send;
mod arbitrary_transfer_from;
mod controlled_delegatecall;
mod msg_value_loop;
mod tx_origin;
mod unchecked_call;
mod unchecked_transfer;
mod unprotected_privilege;
mod unprotected_selfdestruct;
mod weak_randomness;

rules![
    arbitrary_call,
    arbitrary_send,
    arbitrary_transfer_from,
    controlled_delegatecall,
    msg_value_loop,
    tx_origin,
    unchecked_call,
    unchecked_transfer,
    unprotected_privilege,
    unprotected_selfdestruct,
    weak_randomness,
];
