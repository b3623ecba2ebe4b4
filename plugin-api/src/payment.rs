//! Calls that move ether or tokens, and reads of what the contract holds.

use crate::{Call, Value, op};

pub const ALLOWANCE: u32 = 0xdd62_ed3e;
pub const IS_APPROVED_FOR_ALL: u32 = 0xe985_e9c5;
pub const BALANCE_OF: u32 = 0x70a0_8231;
pub const TRANSFER: u32 = 0xa905_9cbb;
pub const TRANSFER_FROM: u32 = 0x23b8_72dd;

/// A standard token transfer: selector, and which arguments are the sender and the recipient.
const TRANSFERS: [(u32, Option<usize>, usize); 11] = [
    (TRANSFER, None, 0),         // transfer(address,uint256)
    (0x9bd9_bbc6, None, 0),      // send(address,uint256,bytes)
    (0x1296_ee62, None, 0),      // transferAndCall(address,uint256)
    (0x4000_aea0, None, 0),      // transferAndCall(address,uint256,bytes)
    (TRANSFER_FROM, Some(0), 1), // transferFrom(address,address,uint256)
    (0x62ad_1b83, Some(0), 1),   // operatorSend(address,address,uint256,bytes,bytes)
    (0x4284_2e0e, Some(0), 1),   // safeTransferFrom(address,address,uint256)
    (0xb88d_4fde, Some(0), 1),   // safeTransferFrom(address,address,uint256,bytes)
    (0xf242_432a, Some(0), 1),   // safeTransferFrom(address,address,uint256,uint256,bytes)
    (0x2eb2_c2d6, Some(0), 1),   // safeBatchTransferFrom(address,address,uint256[],uint256[],bytes)
    (0xa144_8194, None, 0),      // safeMint(address,uint256)
];

/// The first so many of `TRANSFERS` have an amount after the recipient.
const FUNGIBLE: usize = 6;

#[derive(Clone, Copy)]
pub struct Transfer<'a> {
    /// `None` for the contract itself.
    pub from: Option<Value<'a>>,
    pub to: Value<'a>,
    /// `None` for a transfer that may name a token by its id.
    pub amount: Option<Value<'a>>,
}

pub fn is_self(address: Value) -> bool {
    address.uncast().op() == op::ADDRESS
}

pub fn token_transfer(call: Call<'_>) -> Option<Transfer<'_>> {
    let &(selector, from, to) =
        TRANSFERS.iter().find(|(selector, ..)| call.selector() == Some(*selector) && !call.is_static())?;
    let from = from.and_then(|index| call.arguments().nth(index)).filter(|&from| !is_self(from));
    let is_fungible = TRANSFERS[..FUNGIBLE].iter().any(|it| it.0 == selector);
    let amount = call.arguments().nth(to + 1).filter(|_| is_fungible);
    Some(Transfer { from, to: call.arguments().nth(to)?, amount })
}

/// Whether the call takes ether or tokens out of the contract.
pub fn pays_out(call: Call) -> bool {
    call.sends_ether() || token_transfer(call).is_some_and(|transfer| transfer.from.is_none())
}

pub fn pulls_in(call: Call) -> bool {
    token_transfer(call).is_some_and(|transfer| transfer.from.is_some() && is_self(transfer.to))
}

/// Whether the call cannot change anything. Before 0.5, views were called like any function.
pub fn is_query(call: Call) -> bool {
    call.is_static() || call.is_precompile() || call.selector() == Some(BALANCE_OF)
}

#[derive(Clone, Copy)]
pub enum Asset<'a> {
    Ether,
    Token(Value<'a>),
}

/// The asset, if the value is the contract's own balance of one.
pub fn holding(value: Value<'_>) -> Option<Asset<'_>> {
    match value.op() {
        op::SELFBALANCE => Some(Asset::Ether),
        op::BALANCE => is_self(value.operand(0)).then_some(Asset::Ether),
        _ => {
            let call = value.result_of().filter(|call| call.selector() == Some(BALANCE_OF))?;
            is_self(call.arguments().next()?).then(|| Asset::Token(call.target()))
        }
    }
}

impl Asset<'_> {
    /// For two assets of one function.
    pub fn is(self, other: Asset) -> bool {
        match (self, other) {
            (Self::Ether, Asset::Ether) => true,
            (Self::Token(a), Asset::Token(b)) => a.equals(b),
            _ => false,
        }
    }
}
