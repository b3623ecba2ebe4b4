//! Tells a privilege from other state, by what the contract does with it.

use evmgate_plugin_api::payment::is_query;
use evmgate_plugin_api::{Access, Assumptions, Call, Contract, Known, Level, Nobody, U256, Value, abi, op};

use crate::consent::has_consented;

/// ERC-1967.
const IMPLEMENTATION_SLOT: U256 =
    U256::from_limbs([0x20a3_ca50_5d38_2bbc, 0xca3e_2076_cc37_35a9, 0x0667_c828_492d_b98d, 0x3608_94a1_3ba1_a321]);

/// The entry is empty, or differs from whoever is compared with it.
struct Vacant<'a>(Access<'a>);

impl Vacant<'_> {
    fn is_entry(&self, value: Value) -> bool {
        value.uncast().as_access().is_some_and(|it| it.overlaps_field(self.0))
    }
}

fn is_party(value: Value) -> bool {
    value.is_caller() || value.copies().any(|it| it.op() == op::ORIGIN || it.result_of().is_some_and(is_query))
}

impl Assumptions for Vacant<'_> {
    fn differ(&self, left: Value, right: Value) -> bool {
        self.is_entry(left) && is_party(right)
    }

    fn assume(&self, value: Value) -> Option<Known> {
        match value.op() {
            op::SLOAD => (self.is_entry(value) && value.as_access()?.keys().any(is_party)).then_some(Known::ZERO),
            op::RESULT => {
                let call = value.result_of()?;
                (self.is_entry(call.target())
                    && call.arguments().any(Value::is_caller)
                    && value.is(abi::VALUE_BOOLEAN)
                    && call.is_static())
                .then_some(Known::ZERO)
            }
            _ => None,
        }
    }
}

/// What the written state is to the rest of the contract, and where that shows.
pub fn role_of<'a>(write: Access<'a>, contract: &Contract<'a>) -> Option<(Level, &'static str, Value<'a>)> {
    let (site, is_keyed) = (write.value(), write.keys().any(|key| !key.is_constant()));
    let is_own = |write: Access<'a>| {
        let has_agreed = |key: Value<'a>| key.is_argument() && has_consented(key, write.value(), false, contract);
        write.keys().any(|key| key.comes_from(abi::FROM_CALLER) || has_agreed(key))
    };
    let appoints = |it: Access<'a>| {
        !it.stored().is_some_and(Value::is_zero)
            && (!it.value().is_open() || !is_own(it) && !it.value().succeeds_if(&Nobody::CALLER))
    };
    let (is_appointed, is_own_entry) = (contract.writes_to(write).any(appoints), is_own(write));
    let is_new_entry = write.keys().any(|key| !key.is_constant() && !key.is_argument() && !key.is_caller())
        || is_keyed
            && site.conditions().flat_map(Value::reads).any(|it| it.overlaps_field(write))
            && (!is_appointed || write.stored_fields().into_iter().any(|it| it.is_caller() || it.is_argument()));
    // A list that anyone may join, a record of one's own, or a new item's owner.
    if is_new_entry
        || is_own_entry
            && (!is_appointed
                || write.keys().len() > 1 && write.keys().any(Value::is_argument)
                || write.stored().is_some_and(Value::is_argument))
    {
        return None;
    }
    let holds = |address: Value| address.copies().any(|it| it.as_access().is_some_and(|it| it.overlaps_field(write)));
    if let Some(call) = contract.calls().find(|call| call.is_delegated() && holds(call.target())) {
        return Some((Level::Error, "the code that this contract runs", call.value()));
    }
    if write.slot().constant() == Some(IMPLEMENTATION_SLOT) {
        return Some((Level::Error, "the code that this contract runs", site));
    }
    let gates = |read: &Access| {
        let function = read.value().function();
        let last = function.all_values().rfind(|it| op::changes_state(it.op()) && !it.block().reverts());
        last.is_some_and(|effect| effect.succeeds_if(&()) && !effect.succeeds_if(&Vacant(write)))
    };
    let mut last_asked = abi::NONE;
    let is_first_of_function = |read: &Access| {
        let function = read.value().function().id;
        std::mem::replace(&mut last_asked, function) != function
    };
    if let Some(read) = contract.reads_of(write).filter(is_first_of_function).find(gates) {
        return Some((
            Level::Error,
            if is_keyed { "who has this role" } else { "who controls this contract" },
            read.value(),
        ));
    }
    let relies = |call: &Call| {
        call.value().function().id != site.function().id && call.selector().is_some() && holds(call.target())
    };
    let call = contract
        .calls()
        .find(relies)
        .filter(|_| !is_keyed && write.stored().is_some_and(|it| !it.comes_from(abi::FROM_CALLER)))?;
    Some((Level::Warning, "an address that this contract trusts", call.value()))
}
