//! The assumption that an address has no privileges.

use super::{Assumptions, Call, Known, Run, StorageState, Value};
use crate::abi::{self, FROM_CHOICE, REACH_ANYONE, REACH_LISTED, REACH_SIGNED};
use crate::op;
use crate::payment::{ALLOWANCE, BALANCE_OF, IS_APPROVED_FOR_ALL};

/// Anyone can pass these. The last is ERC-1155's `balanceOf`.
const HOLDER_QUERIES: [u32; 4] = [BALANCE_OF, ALLOWANCE, IS_APPROVED_FOR_ALL, 0x00fd_d58e];

/// ERC-1271.
const IS_VALID_SIGNATURE: u32 = 0x1626_ba7e;

/// Assumes that an address equals no trusted one, is in no list that only the privileged can change, and that no
/// trusted contract vouches for it.
#[derive(Clone, Copy)]
pub struct Stranger<'a> {
    /// `None` for the caller.
    address: Option<Value<'a>>,
    /// The privileges that it has after all, as a `REACH_*` value.
    standing: u16,
}

impl<'a> Stranger<'a> {
    pub fn caller(standing: u16) -> Self {
        Self { address: None, standing }
    }

    pub(super) fn address(address: Value<'a>) -> Self {
        Self { address: Some(address.uncast()), standing: REACH_SIGNED }
    }

    /// Whether the code gets to `site` only after it has checked `address` against something trusted.
    pub fn is_vetted(address: Value<'a>, site: Value<'a>) -> bool {
        !Run::new(site.function(), &StorageState::default(), &Self::address(address)).reaches(site.block())
    }

    fn is_subject(&self, value: Value, depth: u32) -> bool {
        let value = value.uncast();
        let itself = match self.address {
            Some(address) => address.equals(value),
            None if self.standing == REACH_ANYONE && is_signer(value) => true,
            None => matches!(value.op(), op::CALLER | op::ORIGIN),
        };
        // Meta-transactions choose between the caller and a suffix; assembly packs addresses with a seed, or hashes them.
        let wraps = matches!(value.op(), op::PHI | op::BLEND | op::MLOAD | op::OR);
        let wraps = wraps || value.op() == op::KECCAK256 && depth == 3 && !value.comes_from(abi::FROM_CALLDATA);
        let is_code = value.op() == op::EXTCODEHASH && self.address.is_some() && self.is_subject(value.operand(0), 0);
        // Assembly reads a signer from the scratch memory that held the signature.
        let is_in_doubt = || self.address.is_none() && value.is_blurred() && !value.copies().any(is_signer);
        let holds_subject = || value.inputs().any(|input| self.is_subject(input, depth - 1));
        itself || is_code || wraps && depth > 0 && holds_subject() && !is_in_doubt()
    }

    fn is_authority(&self, value: Value) -> bool {
        let held_by_many = || value.reads().any(|read| read.keys().any(|key| !key.is_constant()));
        let is_deployed = || !value.comes_from(abi::FROM_CALLER) && value.is_trusted_creation();
        self.address.is_none() && self.standing < REACH_LISTED && is_deployed()
            || !value.comes_from(FROM_CHOICE) && (self.standing < REACH_LISTED || !held_by_many())
    }

    /// Whether the value is a trusted contract's answer on the subject or, for the unsigned, on a signature.
    fn is_ruling(&self, value: Value) -> bool {
        let rules = |call: Call| match call.selector() {
            Some(IS_VALID_SIGNATURE) => self.standing == REACH_ANYONE && !call.target().comes_from(FROM_CHOICE),
            _ => self.asks_authority(call),
        };
        value.comes_from(abi::FROM_CALL) && value.copies().filter_map(Value::result_of).any(rules)
    }

    fn asks_authority(&self, call: Call) -> bool {
        self.standing < REACH_LISTED
            && !call.is_precompile()
            && !call.target().comes_from(FROM_CHOICE)
            && call.selector().is_some_and(|selector| !HOLDER_QUERIES.contains(&selector))
            && call.known_arguments().any(|argument| self.is_subject(argument, 1))
    }
}

fn is_signer(value: Value) -> bool {
    value.result_of().is_some_and(|call| call.target().small() == Some(1))
}

impl Assumptions for Stranger<'_> {
    fn differ(&self, left: Value, right: Value) -> bool {
        // An authority may agree by returning a selector.
        let is_selector = || right.constant().is_some_and(|word| !word.is_zero() && word.trailing_zeros() >= 224);
        left.comes_from(FROM_CHOICE) && self.is_subject(left, 3) && self.is_authority(right)
            || is_selector() && self.is_ruling(left)
    }

    #[inline]
    fn assume(&self, value: Value) -> Option<Known> {
        match value.op() {
            op::SLOAD if self.standing < REACH_LISTED => {
                let read = value.as_access()?;
                let closed = read.variable().open_bytes & read.bytes() == 0;
                (closed && read.keys().any(|key| self.is_subject(key, 3))).then_some(Known::ZERO)
            }
            op::RESULT if value.is(abi::VALUE_BOOLEAN) && value.detail() == 0 => {
                let call = value.result_of()?;
                (call.is_static() && self.asks_authority(call)).then_some(Known::ZERO)
            }
            // A check that returns nothing can only revert.
            op::STATICCALL if !value.is(abi::VALUE_RESULT_USED) => {
                self.asks_authority(value.as_call()?).then_some(Known::ZERO)
            }
            _ => None,
        }
    }
}
