//! Searching a chain's past by bisection. What reads old state needs a node that keeps it.

use alloy_primitives::{Address, U256};
use serde_json::json;

use crate::activity::Header;
use crate::{At, Creation, Error, Node};

impl Node {
    /// The block and the creation that gave an address its code, if the node can tell.
    pub fn origin(&self, address: Address, head: u64) -> Result<Option<(u64, Creation)>, Error> {
        let number = first_block(head, |number| Ok(!self.code(address, At::Block(number))?.is_empty()))?;
        let creations = self.activity(&self.block(number)?)?.creations;
        Ok(creations.into_iter().rfind(|creation| creation.address == address).map(|creation| (number, creation)))
    }

    /// The first block that is at most `seconds` older than block `last`.
    pub fn block_before(&self, last: u64, seconds: u64) -> Result<u64, Error> {
        let time = |number| -> Result<u64, Error> {
            let header: Header = self.call("eth_getBlockByNumber", json!([At::Block(number).tag(), false]))?;
            Ok(header.timestamp.saturating_to())
        };
        let since = time(last)?.saturating_sub(seconds);
        first_block(last, |number| match time(number) {
            Err(error) if !error.may_pass() => Ok(false),
            time => Ok(time? >= since),
        })
    }

    /// The blocks of `first..=last` that changed an account's balance, oldest first, as far as `budget` requests
    /// reach. An account that was paid and then spent all of it exactly is missed.
    pub fn balance_changes(
        &self,
        account: Address,
        first: u64,
        last: u64,
        mut budget: u32,
    ) -> Result<Vec<(u64, bool)>, Error> {
        let balance = |number| Ok::<(u64, U256), Error>((number, self.balance(account, At::Block(number))?));
        let (mut changes, mut pending) = (Vec::new(), vec![(balance(first.saturating_sub(1))?, balance(last)?)]);
        while let Some((before, after)) = pending.pop() {
            if before.1 == after.1 {
                continue;
            } else if before.0 + 1 == after.0 {
                changes.push((after.0, after.1 > before.1));
            } else if budget > 0 {
                budget -= 1;
                let middle = balance(before.0.midpoint(after.0))?;
                pending.extend([(middle, after), (before, middle)]);
            }
        }
        Ok(changes)
    }
}

/// The first block up to `last` from which `holds` is true; `last` if there is none.
fn first_block(last: u64, holds: impl Fn(u64) -> Result<bool, Error>) -> Result<u64, Error> {
    // What is sought is usually recent, and recent state is what nodes keep: so step back before halving.
    let (mut low, mut high, mut step) = (0, last, 1);
    while low < high {
        let probe = low.midpoint(high).max(high.saturating_sub(step));
        if holds(probe)? {
            (high, step) = (probe, step.saturating_mul(4));
        } else {
            low = probe + 1;
        }
    }
    Ok(high)
}
