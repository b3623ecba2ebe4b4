//! Searching the past for an account's funding.

use std::time::Duration;

use alloy_primitives::Address;

use super::{Sight, Tracer};
use crate::mixers::WITHDRAWAL;
use crate::optional::Optional;
use crate::{At, Error, Funding, Moment, Node, networks};

/// For one search of a chain's logs. The next search goes on where this one stopped.
const LOG_REQUESTS: u32 = 2000;
const BALANCE_REQUESTS: u32 = 120;
/// Of one account's credits and payers, so many are looked into.
const MOST_LEADS: usize = 8;
/// geth keeps the state of 128 blocks.
const KEPT_STATES: u64 = 100;
/// A node of another chain must not hold up this chain's alerts.
const FOREIGN_PATIENCE: Duration = Duration::from_secs(3);

impl Tracer {
    /// Searches every chain. It fails only if it finds nothing and a node's fault may have hidden something.
    pub fn trace(&self, chain: u64, account: Address, until: Moment) -> Result<Option<Funding>, Error> {
        let mut nodes: Vec<Node> = self.chains().values().filter_map(|watched| watched.node.clone()).collect();
        if nodes.iter().all(|node| self.mixer_addresses(node.chain()).is_empty()) {
            return Ok(None);
        }
        nodes.sort_by_key(|node| node.chain() != chain);
        let (mut failure, mut reached) = (None, Vec::new());
        for node in nodes {
            let (node, last) = match node.chain() == chain {
                true => (node, Ok(until.0)),
                false => (node.with_patience(FOREIGN_PATIENCE), node.with_patience(FOREIGN_PATIENCE).head()),
            };
            match last.and_then(|last| self.search_logs(&node, last).map(|()| last)) {
                Ok(last) => reached.push((node, last)),
                Err(error) => failure = Some(error),
            }
            if let Some(funding) = self.known(chain, account, until) {
                return Ok(Some(funding));
            }
        }
        for (node, last) in reached {
            failure = self.search_payers(&node, account, last).err().or(failure);
            if let Some(funding) = self.known(chain, account, until) {
                return Ok(Some(funding));
            }
        }
        failure.map_or(Ok(None), Err)
    }

    /// Reads the withdrawals in the window that ends with block `last`, newest first, except those already read.
    pub fn search_logs(&self, node: &Node, last: u64) -> Result<(), Error> {
        let (chain, mixers) = (node.chain(), self.mixer_addresses(node.chain()));
        if mixers.is_empty() {
            return Ok(());
        }
        let first = self.window_start(node, last)?;
        self.with_ledger(chain, |ledger| {
            if ledger.searched.is_empty() || ledger.searched.end < first || ledger.searched.start > last + 1 {
                ledger.searched = last + 1..last + 1;
            }
        });
        for _ in 0..LOG_REQUESTS {
            let (searched, widest) = self.with(chain, |it| (it.ledger.searched.clone(), it.widest.unwrap_or(u64::MAX)));
            let range = match searched {
                _ if searched.end <= last => searched.end..(last + 1).min(searched.end.saturating_add(widest)),
                _ if searched.start > first => first.max(searched.start.saturating_sub(widest))..searched.start,
                _ => return Ok(()),
            };
            let width = range.end - range.start;
            let read = |node: &Node| node.logs(&mixers, WITHDRAWAL, range.start, range.end - 1);
            // A node that refuses even one block's logs has the method switched off, whatever its words.
            let logs = match width {
                1 => node.hurried(true).optional(Optional::OldLogs, (At::Latest, None), read)?,
                _ => read(node),
            };
            match logs {
                Ok(logs) => {
                    self.note_withdrawals(chain, &logs);
                    self.with(chain, |it| {
                        // A refusal may have come from load rather than from a cap.
                        it.widest = it.widest.map(|widest| widest.saturating_add(widest.div_ceil(16)));
                        let known = &mut it.ledger.searched;
                        if range.start <= known.end && known.start <= range.end {
                            *known = known.start.min(range.start)..known.end.max(range.end);
                        }
                    });
                }
                Err(_) if width == 1 => break,
                Err(error) if error.may_pass() => return Err(error),
                // The range is too wide, or its older part is gone.
                Err(_) => self.with(chain, |it| it.widest = Some(width / 2)),
            }
        }
        let start = self.with_ledger(chain, |ledger| ledger.searched.start);
        (self.say)(&format!(
            "{}: the node's limits stopped the search for withdrawals at block {start}",
            networks::name(chain)
        ));
        Ok(())
    }

    fn window_start(&self, node: &Node, last: u64) -> Result<u64, Error> {
        let known = self.with(node.chain(), |it| it.depth).filter(|&(at, depth)| at.abs_diff(last) <= depth / 100);
        if let Some((_, depth)) = known {
            return Ok(last.saturating_sub(depth));
        }
        let first = node.block_before(last, self.window.as_secs())?;
        self.with(node.chain(), |it| it.depth = Some((last, last - first)));
        Ok(first)
    }

    /// Notes the blocks in which the account was paid, after those in which its payers were.
    fn search_payers(&self, node: &Node, account: Address, last: u64) -> Result<(), Error> {
        let sights = self.credits(node, account, last)?;
        let mixers = self.mixer_addresses(node.chain());
        let payers = sights.iter().flat_map(|sight| sight.payments.iter().map(|payment| (sight.block, payment)));
        for (block, payment) in payers.filter(|(_, payment)| !mixers.contains(&payment.from)).take(MOST_LEADS) {
            if self.find(node.chain(), payment.from, (block, payment.index), true).is_none() {
                self.credits(node, payment.from, block)?.iter().for_each(|sight| self.note(node.chain(), sight));
            }
        }
        sights.iter().for_each(|sight| self.note(node.chain(), sight));
        Ok(())
    }

    /// The blocks that raised the account's balance, with only the payments to it.
    fn credits(&self, node: &Node, account: Address, last: u64) -> Result<Vec<Sight>, Error> {
        let search = |first| node.credits(account, first, last, BALANCE_REQUESTS);
        let blocks = match search(self.window_start(node, last)?) {
            Err(error) if !error.may_pass() => {
                let chain = networks::name(node.chain());
                (self.say)(&format!(
                    "{chain}: the node lacks old state, so payments before the blocks read are traced only in part"
                ));
                search(last.saturating_sub(KEPT_STATES))
                    .or_else(|error| if error.may_pass() { Err(error) } else { Ok(Vec::new()) })?
            }
            blocks => blocks?,
        };
        let sight = |&number: &u64| {
            let block = node.block(number)?;
            let mut payments = node.activity(&block)?.payments;
            payments.retain(|payment| payment.to == account);
            self.look(node, &block, payments)
        };
        blocks.iter().take(MOST_LEADS).map(sight).collect()
    }
}
