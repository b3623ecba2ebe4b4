//! Whether an account that the caller names has agreed to what is done with its funds.

use evmgate_plugin_api::payment::{ALLOWANCE, BALANCE_OF, IS_APPROVED_FOR_ALL};
use evmgate_plugin_api::{Access, Assumptions, Block, Contract, Known, Value, abi, op};

/// The account is not the caller, has signed nothing, and has given the caller no approval.
struct Victim<'a, 'c> {
    account: Value<'a>,
    contract: &'c Contract<'a>,
    /// Whether it has no record of any kind either.
    is_unknown: bool,
}

/// The caller, a signer or a hash: what the account, or its own record, may be matched against.
fn is_proof(value: Value) -> bool {
    value.is_surely_caller() && !value.is_argument() || value.comes_from(abi::FROM_HASH)
}

impl Victim<'_, '_> {
    fn is(&self, value: Value) -> bool {
        let is_own = |source: Value| source.op() != op::CALLER && self.account.copies().any(|own| own.equals(source));
        value.equals(self.account) || value.copies().any(is_own)
    }

    fn is_linked(&self, parts: &[Value]) -> bool {
        parts.iter().any(|&it| self.is(it)) && (self.is_unknown || parts.iter().any(|&it| !self.is(it) && is_proof(it)))
    }

    /// An entry that only the account itself can have made.
    fn is_approval(&self, entry: Access) -> bool {
        let parts: Vec<Value> =
            entry.keys().flat_map(|key| key.slice(|it| it == key && it.op() == op::KECCAK256)).collect();
        let own = entry.keys().position(|key| self.is(key));
        let mut writes = entry.variable().writes.iter().map(|place| self.contract.access(place));
        // With its keys the other way round, it is one that the caller can make for any account.
        let mut is_forged = || {
            writes.any(|write| {
                let is_grant =
                    |it: Value| !it.is_zero() && (it.is_constant() || it.is_argument() || it.op() == op::ISZERO);
                own.and_then(|own| write.keys().nth(own)).is_some_and(Value::is_argument)
                    && write.keys().any(Value::is_caller)
                    && write.stored().is_some_and(is_grant)
                    && write.value().conditions().all(|it| !it.comes_from(abi::FROM_HASH))
            })
        };
        self.is_linked(&parts) && !is_forged()
    }
}

pub fn is_debit(stored: Value) -> bool {
    stored.uncast().op() == op::SUB
}

impl Assumptions for Victim<'_, '_> {
    fn differ(&self, left: Value, right: Value) -> bool {
        let is_record = || right.uncast().as_access().is_some_and(|it| it.keys().any(|key| self.is(key)));
        is_proof(left) && (self.is(right) && !left.is_chosen_hash() || is_record())
    }

    fn assume(&self, value: Value) -> Option<Known> {
        match value.op() {
            op::SLOAD => self.is_approval(value.as_access()?).then_some(Known::ZERO),
            op::RESULT => {
                let call = value.result_of().filter(|call| !call.is_precompile())?;
                let is_holding = matches!(call.selector(), Some(ALLOWANCE | BALANCE_OF | IS_APPROVED_FOR_ALL))
                    && !call.arguments().any(is_proof);
                let parts: Vec<Value> = call.known_arguments().chain([call.target()]).collect();
                // The account's own code may answer, as a wallet does for a signature or a borrower for a loan.
                let asks = !is_holding && parts.len() > 2 && (call.is_static() || self.is(call.target()));
                (asks && self.is_linked(&parts)).then_some(Known::ZERO)
            }
            _ => None,
        }
    }
}

/// With `any_record`, a record that the account has made here counts too, as a subscription does.
pub fn has_consented<'a>(account: Value<'a>, site: Value<'a>, any_record: bool, contract: &Contract<'a>) -> bool {
    let victim = Victim { account, contract, is_unknown: any_record };
    // An allowance is spent rather than tested.
    site.function().writes().any(|write| write.stored().is_some_and(is_debit) && victim.is_approval(write))
        || !site.succeeds_if(&victim)
        || is_screened(account, site)
}

/// Whether the account is an item of a list, and an earlier loop has required such items to be the caller.
fn is_screened(account: Value, site: Value) -> bool {
    let is_item = |it: Value| it.uncast().op() == op::CALLDATALOAD && it.uncast().block().loop_header().is_some();
    let loops = site.block().dominators().filter(|it| it.is_loop_header() && it.loop_range().end <= site.block().id());
    let mut tests = loops.flat_map(Block::loop_blocks).filter_map(Block::required_test);
    is_item(account)
        && tests.any(|(test, holds)| {
            (test.op() == op::EQ) == holds && test.operands().any(Value::is_caller) && test.operands().any(is_item)
        })
}
