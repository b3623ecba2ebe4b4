//! Writes that hand an address or a flag to whoever asks.

use evmgate_plugin_api::payment::token_transfer;
use evmgate_plugin_api::{Access, Assumptions, Contract, Known, Nobody, Value, abi, op};

/// Anyone can store an address or a flag here without paying, outbidding, proving or being voted in.
pub fn is_unearned(write: Access) -> bool {
    let (site, variable) = (write.value(), write.variable());
    let Some(stored) = write.stored().filter(|it| site.is_open() && !it.is_zero()) else { return false };
    let is_given = |it: Value| it.is_argument() || it.is_caller() || it.op() == op::ORIGIN;
    // An enumerable set marks a member by its place in a list.
    let is_place = || {
        !stored.comes_from(abi::FROM_CALLDATA)
            && stored.reads().next().is_some()
            && stored.reads().all(|read| !read.overlaps_field(write) && read.variable().root != abi::NONE)
            && write.keys().any(Value::is_argument)
    };
    let sets_flag =
        write.keys().len() > 0 && (stored.is_constant() || is_place() || matches!(stored.op(), op::OR | op::XOR));
    // A test against the caller's own argument proves nothing.
    let is_hurdle = |test: Value| {
        let is_own_address = || test.operands().any(Value::is_caller) && test.operands().any(Value::is_chosen_hash);
        let is_hard = test.comes_from(abi::FROM_HASH) && !is_own_address()
            || matches!(test.op(), op::LT | op::GT) && test.comes_from(abi::FROM_STORAGE);
        site.function().is(abi::FUNCTION_PAYABLE) && test.comes_from(abi::FROM_CALLVALUE)
            || test.comes_from(abi::FROM_BALANCE)
            || is_hard && !test.operands().any(Value::is_argument)
            || test.reads().any(|read| read.keys().len() > 0 && !read.overlaps_field(write))
    };
    variable.transient == 0
        && variable.root != abi::NONE
        && (sets_flag || write.stored_fields().into_iter().any(is_given))
        && !site.conditions().flat_map(Value::tests).any(is_hurdle)
        && !site.function().calls().any(|call| token_transfer(call).is_some_and(|it| it.from.is_some()))
}

struct Filled<'a>(Access<'a>);

impl Assumptions for Filled<'_> {
    fn assume(&self, value: Value) -> Option<Known> {
        let read = value.as_access().filter(|read| !read.is_write() && read.overlaps(self.0))?;
        Some(Known::NOTHING.with_non_zero(read.mask() & self.0.mask()))
    }
}

/// No check of the caller stands before it, and it is not one that works only once. A write behind a check that
/// others have broken is not the cause.
pub fn is_unguarded<'a>(write: Access<'a>, contract: &Contract<'a>) -> bool {
    let site = write.value();
    let is_cleared =
        || contract.writes_to(write).any(|it| it.value().is_in_service() && it.stored().is_some_and(Value::is_zero));
    let locks_itself =
        || write.keys().len() == 0 && !is_cleared() && !site.succeeds_if(&(Nobody::CALLER, Filled(write)));
    !locks_itself() && site.succeeds_if(&Nobody::CALLER) && !site.follows_signature_loop()
}

pub fn open_setter<'a>(read: Access<'a>, contract: &Contract<'a>) -> Option<Access<'a>> {
    contract.writes_to(read).find(|&write| is_unearned(write) && is_unguarded(write, contract))
}
