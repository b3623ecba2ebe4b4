//! Whose code runs during a call.

use evmgate_plugin_api::abi::{
    self, FROM_CALLDATA, FROM_CALLER, FROM_ORIGIN, FROM_PLANTED, REACH_LISTED, REACH_SIGNED,
};
use evmgate_plugin_api::{Access, Call, Stranger, Value, op};

use evmgate_plugin_api::payment::{is_self, token_transfer};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Runs {
    /// The callee has too little gas to call back.
    Nothing,
    Trusted,
    /// A trusted token, which may run a hook of its holder's.
    Hook,
    Attacker,
}

pub struct Control<'a> {
    pub runs: Runs,
    /// The most privileged code that the attacker can get to, as a `REACH_*` value.
    pub standing: u16,
    /// Set if the attacker is an account that the privileged have listed. Such an account is an attacker only toward
    /// its own entitlement: the state under one of these keys.
    pub listed_under: Option<Vec<Value<'a>>>,
    /// Whether the caller names the target, but from a trusted list.
    pub is_vetted: bool,
}

enum Chooser<'a> {
    Trusted { is_vetted: bool },
    Anyone,
    Listed(Vec<Value<'a>>),
}

fn chooser<'a>(address: Value<'a>, call: Call<'a>, is_payee: bool) -> Chooser<'a> {
    let (site, reach) = (call.value(), call.value().block().reach());
    let by_sender = address.comes_from(FROM_CALLDATA | FROM_CALLER | FROM_ORIGIN) && reach <= REACH_LISTED;
    // Code that the caller supplies is as good as their own account.
    let is_caller = call.is_creation()
        || matches!(address.uncast().op(), op::CALLER | op::ORIGIN)
        || address.sources() & FROM_CALLER != 0 && address.uncast().op() == op::PHI;
    // A pair's address that is computed from a trusted factory's holds that factory's code.
    if is_self(address) || !by_sender && !address.comes_from(FROM_PLANTED) || address.is_trusted_creation() {
        return Chooser::Trusted { is_vetted: false };
    }
    if !is_caller && Stranger::is_vetted(address, site) {
        return if is_payee && reach <= REACH_SIGNED {
            Chooser::Listed(vec![address])
        } else {
            Chooser::Trusted { is_vetted: true }
        };
    }
    if reach <= REACH_SIGNED || address.comes_from(FROM_PLANTED) {
        return Chooser::Anyone;
    }
    // A listed caller that is also asked questions is a part of the protocol rather than a user.
    let is_asked = |other: Call| other.is_static() && other.selector().is_some() && other.target().equals(address);
    if is_caller && !is_payee && site.function().calls().any(is_asked) {
        return Chooser::Trusted { is_vetted: true };
    }
    let checks =
        site.block().dominators().filter(|block| block.is(abi::BLOCK_PRIVILEGE)).filter_map(|block| block.condition());
    let keys = checks.flat_map(Value::reads).flat_map(Access::keys).filter(|key| !key.is_constant());
    Chooser::Listed(keys.chain(is_caller.then_some(address)).collect())
}

impl<'a> Control<'a> {
    pub fn of(call: Call<'a>) -> Self {
        let mut control = Self { runs: Runs::Trusted, standing: REACH_SIGNED, listed_under: None, is_vetted: false };
        if call.has_only_stipend() {
            return Self { runs: Runs::Nothing, ..control };
        }
        // Code that is delegated to needs no way back in, so choosing it is a flaw of another kind.
        let code = call.target();
        if call.is_delegated() || is_self(code) || call.is_creation() && code.sources() != FROM_CALLDATA {
            return control;
        }
        let callee = chooser(call.target(), call, call.sends_ether() && call.selector().is_none());
        let (runs, party) = match (callee, token_transfer(call)) {
            (Chooser::Trusted { is_vetted }, Some(transfer)) => {
                control.is_vetted = is_vetted;
                let mut holders = [transfer.to]
                    .into_iter()
                    .chain(transfer.from)
                    .map(|holder| chooser(holder, call, transfer.from.is_none()));
                (
                    Runs::Hook,
                    holders.find(|it| !matches!(it, Chooser::Trusted { .. })).unwrap_or(Chooser::Trusted { is_vetted }),
                )
            }
            (callee, _) => (Runs::Attacker, callee),
        };
        match party {
            Chooser::Trusted { is_vetted } => Self { is_vetted, ..control },
            Chooser::Anyone => {
                // Someone who is paid by a listed caller may be that caller.
                let is_own_record = call.value().block().reach() == REACH_LISTED
                    && call.target().uncast().as_access().is_some_and(is_callers);
                Self { runs, standing: if is_own_record { REACH_LISTED } else { REACH_SIGNED }, ..control }
            }
            Chooser::Listed(keys) => Self { runs, standing: REACH_LISTED, listed_under: Some(keys), ..control },
        }
    }

    pub fn is_hostile(&self) -> bool {
        matches!(self.runs, Runs::Attacker | Runs::Hook)
    }

    /// Whether the attacker has anything to gain from this state.
    pub fn covers(&self, write: Access) -> bool {
        self.listed_under
            .as_ref()
            .is_none_or(|keys| write.keys().any(|key| keys.iter().any(|listed| listed.equals(key))))
    }
}

pub fn is_callers(access: Access) -> bool {
    access.keys().any(|key| key.comes_from(FROM_CALLER))
}
