//! From an address to the code that runs when it is called.

use alloy_primitives::{Address, B256, Bytes, U256, b256, hex};
use serde::{Deserialize, Serialize};

use crate::{At, Error, Node};

const DELEGATION: [u8; 3] = hex!("ef0100");
/// What follows the target in ERC-1167's code and its PUSH0 and shortened forms: `GAS DELEGATECALL`.
const FORWARD: [u8; 2] = hex!("5af4");
/// Clones with arguments append them to the code, but the target is always near the start.
const MINIMAL_PREFIX: usize = 100;
const DELEGATECALL: u8 = 0xf4;
/// ERC-1967, ERC-1822 and ZeppelinOS.
const IMPLEMENTATION_SLOTS: [B256; 3] = [
    b256!("360894a13ba1a3210667c828492db98dca3e2076cc3735a920a3ca505d382bbc"),
    b256!("c5f16f0fcc639fa48a6947836d9850f504798523bf8c9a3a87d5876cf622bcf7"),
    b256!("7050c9e0f4ca769c69bd3a8ef740bc37934f8e2c036e5a723fd8ee048ed3f8c3"),
];
const BEACON_SLOT: B256 = b256!("a3f0ad74e5423aebfd80d3ef4346578335a9a72aeaee59ff6cb3582b35133d50");
const IMPLEMENTATION_CALL: [u8; 4] = hex!("5c60da1b");
const LONGEST_FORWARDER: usize = 1000;
const MAX_HOPS: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum HopKind {
    /// EIP-7702.
    DelegatedAccount,
    /// ERC-1167.
    MinimalProxy,
    UpgradeableProxy,
    BeaconProxy,
    /// Any other code that passes its calls on.
    OtherProxy,
}

/// Code that a proxy passes its calls to.
#[derive(Clone)]
pub struct Hop {
    pub kind: HopKind,
    pub address: Address,
    pub code: Bytes,
}

#[derive(Clone)]
pub struct Deployed {
    pub address: Address,
    /// The address's own code; empty if it has none.
    pub code: Bytes,
    pub hops: Vec<Hop>,
    /// Why there may be more code behind the last hop, if there may.
    pub unfollowed: Option<String>,
}

/// Whether the code only marks an account as delegated (EIP-7702).
pub fn is_delegation(code: &[u8]) -> bool {
    code.len() == DELEGATION.len() + Address::len_bytes() && code.starts_with(&DELEGATION)
}

/// What the code is, if it is for another machine than the EVM. No EVM code may start with 0xEF (EIP-3541).
pub fn foreign_format(code: &[u8]) -> Option<&'static str> {
    match code {
        [0xef, 0xf0, ..] => Some("Stylus (WebAssembly)"),
        [0xef, 0x00, ..] => Some("EOF"),
        [0xef, ..] if !is_delegation(code) => Some("an unknown format that starts with 0xEF"),
        _ => None,
    }
}

impl Deployed {
    /// The address and code at the end of all proxies.
    pub fn implementation(&self) -> (Address, &Bytes) {
        self.hops.last().map_or((self.address, &self.code), |hop| (hop.address, &hop.code))
    }
}

impl Node {
    /// The code at an address, with proxies and delegations followed.
    pub fn deployed(&self, address: Address, at: At) -> Result<Deployed, Error> {
        self.follow(address, self.code(address, at)?, at)
    }

    /// As [`Node::deployed`], for code that is already known.
    pub fn follow(&self, address: Address, code: Bytes, at: At) -> Result<Deployed, Error> {
        let mut deployed = Deployed { address, code, hops: Vec::new(), unfollowed: None };
        loop {
            let is_last = deployed.hops.len() == MAX_HOPS;
            deployed.unfollowed = match self.optional_state(at, |node, at| node.next_hop(&deployed, at))? {
                Ok(Some(hop)) if !is_last => {
                    deployed.hops.push(hop);
                    continue;
                }
                Ok(Some(_)) => Some(format!("it is behind more than {MAX_HOPS} proxies")),
                Ok(None) => None,
                Err(error) => Some(error.message),
            };
            return Ok(deployed);
        }
    }

    fn next_hop(&self, deployed: &Deployed, at: At) -> Result<Option<Hop>, Error> {
        let (Deployed { address, hops, .. }, (_, code)) = (deployed, deployed.implementation());
        // The EVM follows one delegation only.
        let is_delegated_again =
            is_delegation(code) && hops.last().is_some_and(|hop| hop.kind == HopKind::DelegatedAccount);
        if is_delegated_again || foreign_format(code).is_some() {
            return Ok(None);
        }
        let is_new =
            |&(_, target): &(HopKind, Address)| target != *address && hops.iter().all(|it| it.address != target);
        let Some((kind, address)) = self.target(*address, code, at)?.filter(is_new) else { return Ok(None) };
        Ok(Some(Hop { kind, address, code: self.code(address, at)? }).filter(|hop| !hop.code.is_empty()))
    }

    /// Where `code` sends its calls when it runs on the storage of `owner`.
    fn target(&self, owner: Address, code: &[u8], at: At) -> Result<Option<(HopKind, Address)>, Error> {
        if let Some(target) = code.strip_prefix(&DELEGATION).and_then(|rest| Address::try_from(rest).ok()) {
            return Ok(Some((HopKind::DelegatedAccount, target)));
        }
        if let Some(target) = minimal_target(code) {
            return Ok(Some((HopKind::MinimalProxy, target)));
        }
        if !code.contains(&DELEGATECALL) {
            return Ok(None);
        }
        let mentions = |bytes: &[u8]| code.windows(bytes.len()).any(|window| window == bytes);
        let stored = |slot: B256| self.storage(owner, slot.into(), at).map(low_address);
        // Code may compute a slot rather than spell it.
        let forwards = mentions(&FORWARD);
        for slot in IMPLEMENTATION_SLOTS.into_iter().filter(|slot| forwards || mentions(slot.as_slice())) {
            if let Some(target) = stored(slot)? {
                return Ok(Some((HopKind::UpgradeableProxy, target)));
            }
        }
        // A beacon may also be kept as an immutable, and then only the constructor names the slot.
        if mentions(&IMPLEMENTATION_CALL)
            && let Some(beacon) = stored(BEACON_SLOT)?
        {
            let answer = self.view(owner, beacon, &IMPLEMENTATION_CALL, at)?;
            let target = answer.and_then(|answer| low_address(U256::try_from_be_slice(answer.get(..32)?)?));
            return Ok(target.map(|target| (HopKind::BeaconProxy, target)));
        }
        // A short forwarder of another kind, such as a Safe's, has its target in its code or in a slot that it names.
        if code.len() <= LONGEST_FORWARDER && forwards {
            let named = pushes(code)
                .filter(|(operand, _)| operand.len() >= 20)
                .map(|(operand, _)| U256::from_be_slice(operand));
            for word in named.chain([U256::ZERO]) {
                let target = if (1..=160).contains(&word.bit_len()) { low_address(word) } else { stored(word.into())? };
                if let Some(target) = target
                    && !self.code(target, at)?.is_empty()
                {
                    return Ok(Some((HopKind::OtherProxy, target)));
                }
            }
        }
        Ok(None)
    }
}

fn low_address(word: U256) -> Option<Address> {
    Some(Address::from_word(word.into())).filter(|address| !address.is_zero())
}

/// Each push's operand, and the code after it.
fn pushes(mut code: &[u8]) -> impl Iterator<Item = (&[u8], &[u8])> {
    std::iter::from_fn(move || {
        let at = code.iter().position(|opcode| (0x60..=0x7f).contains(opcode))?;
        let operand;
        (operand, code) = code[at + 1..].split_at_checked(usize::from(code[at] - 0x5f))?;
        Some((operand, code))
    })
}

/// The operand of an early `PUSH target GAS DELEGATECALL`.
fn minimal_target(code: &[u8]) -> Option<Address> {
    let start = &code[..code.len().min(MINIMAL_PREFIX)];
    let (target, _) = pushes(start).find(|(operand, rest)| operand.len() <= 20 && rest.starts_with(&FORWARD))?;
    Some(Address::left_padding_from(target))
}
