use evmgate_plugin_api::payment::token_transfer;
use evmgate_plugin_api::{Assumptions, Call, Contract, Host, Known, Nobody, Rule, Value, abi};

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
        if let Some(write) = named_earlier
            .filter(|_| !has_consented(from, site, !is_redirected, contract) && !is_accepted(site, contract))
        {
            host.report(&finding.because(write.value(), "the account is named here"));
        } else if is_any_holder(from, site, contract)
            || is_free(from, site) && (is_redirected || !site.function().calls().any(permits))
        {
            host.report(&finding);
        }
    }
}

/// Whether the pull needs a flag that only some particular account can set.
fn is_accepted<'a>(site: Value<'a>, contract: &Contract<'a>) -> bool {
    let mut setters = site.conditions().flat_map(Value::reads).flat_map(|read| contract.writes_to(read));
    setters
        .any(|write| write.value().function().id != site.function().id && !write.value().succeeds_if(&Nobody::CALLER))
}

/// Whether the account is the holder of whichever token the caller names, with no listing or approval asked for.
fn is_any_holder<'a>(from: Value<'a>, site: Value<'a>, contract: &Contract<'a>) -> bool {
    let asked = from.uncast().result_of().filter(|_| from.comes_from(abi::FROM_PLANTED));
    asked.is_some_and(|call| call.arguments().any(|id| id.is_picked_at(site)))
        && site.conditions().flat_map(Value::reads).all(|read| read.keys().len() == 0)
        && !has_consented(from, site, false, contract)
        && site.succeeds_if(&Nobody::CALLER)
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
