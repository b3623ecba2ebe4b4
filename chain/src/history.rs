//! Searching a chain's past by bisection. What reads old state needs a node that keeps it.

use std::collections::VecDeque;

use alloy_primitives::{Address, U256};
use serde_json::json;

use crate::activity::Header;
use crate::{At, Block, Creation, Error, Node};

impl Node {
    /// The block and the creation that gave an address its code, if the node can tell.
    pub fn origin(&self, address: Address, head: u64) -> Result<Option<(Block, Creation)>, Error> {
        let has_code = |number| match self.code(address, At::Block(number)) {
            Err(error) if !error.may_pass() => Ok(false),
            code => Ok(!code?.is_empty()),
        };
        let block = self.block(first_block(head, has_code)?)?;
        let creation = self.activity(&block)?.creations.into_iter().rfind(|creation| creation.address == address);
        Ok(creation.map(|creation| (block, creation)))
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

    /// Blocks of `first..=last` that raised an account's balance, as many as `budget` requests find.
    pub fn credits(&self, account: Address, first: u64, last: u64, mut budget: u32) -> Result<Vec<u64>, Error> {
        let balance = |number| Ok::<(u64, U256), Error>((number, self.balance(account, At::Block(number))?));
        let (mut credits, mut spans) =
            (Vec::new(), VecDeque::from([(balance(first.saturating_sub(1))?, balance(last)?)]));
        while let Some((before, after)) = spans.pop_front() {
            if before.0 + 1 >= after.0 {
                credits.extend((after.1 > before.1).then_some(after.0));
            } else if before.1 != after.1 && budget > 0 {
                budget -= 1;
                let middle = balance(before.0.midpoint(after.0))?;
                // A span in which the balance rose surely holds a credit. One in which it fell only may.
                for (start, end) in [(middle, after), (before, middle)] {
                    if end.1 > start.1 { spans.push_front((start, end)) } else { spans.push_back((start, end)) }
                }
            }
        }
        Ok(credits)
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
