use evmgate_plugin_api::payment::token_transfer;
use evmgate_plugin_api::{Assumptions, Call, Contract, Host, Known, Rule, Value, abi};

use crate::consent::has_consented;

pub const RULE: Rule = rule!(
    "arbitrary-transfer-from",
    "Anyone can make the contract pull tokens from an account that they name",
    "pull from `msg.sender`, or require the account's signature over the whole action"
);

/// ERC-2612's `permit`, and DAI's.
const PERMITS: [u32; 2] = [0xd505_accf, 0x8fcb_af0c];

pub fn check<'a>(contract: &Contract<'a>, host: &Host) {
    for call in contract.calls() {
        let Some((from, to)) = token_transfer(call).and_then(|it| Some((it.from?, it.to))) else { continue };
        let site = call.value();
        // What an account has signed up for, or permitted, is still not the caller's to redirect.
        let is_redirected = to.is_caller() || to.is_argument() && !to.equals(from);
        let permits = |other: Call| {
            other.selector().is_some_and(|it| PERMITS.contains(&it))
                && other.arguments().take(1).any(|it| it.equals(from))
                && !site.succeeds_if(&Fails(other.value()))
        };
        let is_free = |account: Value<'a>, at: Value<'a>| {
            account.is_picked_at(at) && !has_consented(account, at, !is_redirected, contract)
        };
        let named_earlier =
            from.uncast().as_access().filter(|_| site.is_open() && from.comes_from(abi::FROM_PLANTED)).and_then(
                |read| {
                    contract.writes_to(read).find(|write| {
                        !write.stored_fields().into_iter().any(Value::is_caller)
                            && write.stored_fields().into_iter().any(|it| is_address(it) && is_free(it, write.value()))
                    })
                },
            );
        let finding = RULE.at(site, "anyone can name the account that these tokens are pulled from");
        if let Some(write) = named_earlier.filter(|_| !has_consented(from, site, !is_redirected, contract)) {
            host.report(&finding.because(write.value(), "the account is named here"));
        } else if is_free(from, site) && (is_redirected || !site.function().calls().any(permits)) {
            host.report(&finding);
        }
    }
}

fn is_address(argument: Value) -> bool {
    argument.function().argument_type(argument).is_none_or(|kind| kind == "address")
}

struct Fails<'a>(Value<'a>);

impl Assumptions for Fails<'_> {
    fn assume(&self, value: Value) -> Option<Known> {
        (value == self.0).then_some(Known::ZERO)
    }
}
