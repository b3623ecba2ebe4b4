//! Addresses that are cut from a hash. Only a contract's address says who can be there, and only if its deployer is
//! trusted: anyone can be at `keccak256(0xff, factory, salt, codeHash)` for a `factory` of their own.

use rustc_hash::FxHashSet;

use super::{Stranger, Value, spend};
use crate::abi::{self, FROM_CALLDATA, FROM_CHOICE};
use crate::{U256, op};

impl<'a> Value<'a> {
    /// Whether it is computed as `CREATE2` or `CREATE` does, for a deployer and code that the caller does not pick.
    /// The salt may be anyone's.
    pub fn is_trusted_creation(self) -> bool {
        self.chosen_makers().map_or_else(|| is_loose_creation(self.uncast()), |chosen| chosen.is_empty())
    }

    /// Whether it may be cut from a hash that the caller can steer to an account of their own.
    pub fn is_chosen_hash(self) -> bool {
        let is_chosen = |it: Value| it.op() == op::KECCAK256 && it.comes_from(FROM_CHOICE) && !it.is_trusted_creation();
        self.comes_from(abi::FROM_HASH) && self.copies().any(is_chosen)
    }

    /// For a contract's computed address: those of its deployer and its code that the caller picks, and no list vets.
    /// `None` for any other value.
    pub(super) fn chosen_makers(self) -> Option<Vec<Value<'a>>> {
        let is_address = |it: Value| it.is(abi::VALUE_CREATE2_ADDRESS | abi::VALUE_CREATE_ADDRESS);
        let (mut pending, mut chosen) = (vec![Some(self.uncast()).filter(|&it| is_address(it))?], Vec::new());
        while let Some(hash) = pending.pop() {
            let mut parts = hash.operands();
            let last = parts.next_back()?;
            if hash.is(abi::VALUE_CREATE2_ADDRESS) {
                parts.next_back();
                chosen.extend(is_chosen_code(last).then_some(last));
            }
            let packs = |it: Value| it.op() == op::OR || it.uncast() != it;
            for deployer in parts.flat_map(|part| part.slice(packs)).filter(|&it| !packs(it)) {
                // CREATE3 deploys through a proxy, which is at such an address itself.
                if is_address(deployer) {
                    pending.push(deployer);
                } else if deployer.comes_from(FROM_CHOICE) {
                    chosen.push(deployer);
                }
            }
        }
        chosen.retain(|&maker| self.succeeds_if(&Stranger::address(maker)));
        Some(chosen)
    }
}

/// The caller may pick the arguments in `keccak256(abi.encodePacked(type(Pool).creationCode, token))`, but not the code.
fn is_chosen_code(hash: Value) -> bool {
    let is_all_given = || hash.sources() & !(abi::FROM_HASH | abi::FROM_SIZE) == FROM_CALLDATA;
    match hash.op() {
        op::KECCAK256 => is_all_given() && hash.operands().take(1).all(Value::is_argument),
        _ => hash.comes_from(FROM_CHOICE) && !hash.comes_from(abi::FROM_HASH),
    }
}

/// With a part of no fixed length, such as a code hash kept as `bytes`, the lifter knows only the order of the parts.
fn is_loose_creation(hash: Value) -> bool {
    let (mut pending, mut seen, mut parts) = (vec![hash], FxHashSet::default(), Vec::new());
    while let Some(value) = pending.pop().filter(|_| hash.op() == op::KECCAK256) {
        if value != hash && value.op() != op::BLEND {
            parts.push(value);
        } else if seen.insert(value.id()) {
            spend(value.operands().len());
            pending.extend(value.operands().rev());
        }
    }
    let [prefix, deployer, _, ..] = parts[..] else { return false };
    prefix.constant() == Some(U256::from(0xff) << 248)
        && !deployer.comes_from(FROM_CHOICE)
        && parts.iter().rfind(|it| !it.is_zero()).is_some_and(|&code| !is_chosen_code(code))
}
