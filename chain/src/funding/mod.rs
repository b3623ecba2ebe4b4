//! Tracing an account's money to a mixer, on any of several chains.
//!
//! Blocks that pass are noted as they come. The past is searched on demand: logs give Tornado Cash's withdrawals,
//! and bisecting an account's balance gives the blocks in which others paid it.

mod search;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use alloy_primitives::Address;

use crate::mixers::WITHDRAWAL;
use crate::node::Log;
use crate::optional::Optional;
use crate::{Block, Error, Fault, Funding, Labels, Ledger, Moment, Node, Payment};

pub struct Tracer {
    labels: Arc<Labels>,
    /// How far back the past is searched.
    window: Duration,
    chains: Mutex<BTreeMap<u64, Watched>>,
    /// Hears of what a node keeps from being searched.
    say: fn(&str),
}

#[derive(Default)]
struct Watched {
    node: Option<Node>,
    ledger: Ledger,
    /// The widest range of logs that the node has not refused.
    widest: Option<u64>,
    /// A block, and how many blocks before it the window began.
    depth: Option<(u64, u64)>,
}

/// What one block shows of where money went.
pub struct Sight {
    block: u64,
    /// `None` if the node gives no logs.
    withdrawals: Option<Vec<Log>>,
    payments: Vec<Payment>,
}

impl Tracer {
    pub fn new(labels: Arc<Labels>, window: Duration, say: fn(&str)) -> Self {
        Self { labels, window, chains: Mutex::default(), say }
    }

    fn chains(&self) -> MutexGuard<'_, BTreeMap<u64, Watched>> {
        self.chains.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn with<R>(&self, chain: u64, work: impl FnOnce(&mut Watched) -> R) -> R {
        work(self.chains().entry(chain).or_default())
    }

    /// Makes the node's chain one that is searched.
    pub fn add_node(&self, node: &Node) {
        self.with(node.chain(), |watched| watched.node = Some(node.clone()));
    }

    /// For loading and saving.
    pub fn with_ledger<R>(&self, chain: u64, work: impl FnOnce(&mut Ledger) -> R) -> R {
        self.with(chain, |watched| work(&mut watched.ledger))
    }

    /// Reads what [`Tracer::note`] needs. Blocks can be read in any order.
    pub fn look(&self, node: &Node, block: &Block, payments: Vec<Payment>) -> Result<Sight, Error> {
        let (number, mixers) = (block.number(), self.mixer_addresses(node.chain()));
        if block.is_empty() || mixers.is_empty() {
            return Ok(Sight { block: number, withdrawals: Some(Vec::new()), payments });
        }
        let read = |node: &Node| {
            let logs = node.logs(&mixers, WITHDRAWAL, number, number)?;
            let is_own = logs.iter().all(|log| log.block_hash == block.hash);
            if is_own { Ok(logs) } else { Err(node.error(Fault::Busy, "eth_getLogs", "it answered for another block")) }
        };
        let withdrawals = match node.briefly(Optional::Logs, block, read)? {
            Ok(logs) => Some(logs),
            Err(error) => {
                let receipts = node.block_receipts(block)?;
                if receipts.is_none() {
                    (self.say)(&format!("{error}; withdrawals from mixers are seen only as payments in traces"));
                }
                let is_withdrawal =
                    |log: &Log| log.topics.first() == Some(&WITHDRAWAL) && mixers.contains(&log.address);
                receipts.map(|all| all.into_iter().flat_map(|receipt| receipt.logs).filter(is_withdrawal).collect())
            }
        };
        Ok(Sight { block: number, withdrawals, payments })
    }

    /// Records whom a block shows to be funded. Blocks must come in order.
    pub fn note(&self, chain: u64, sight: &Sight) {
        let mixers = self.labels.mixers(chain);
        let logs = sight.withdrawals.as_deref().unwrap_or_default();
        self.note_withdrawals(chain, logs);
        // A pool also pays the relayer its fee.
        let logged: BTreeSet<_> = logs.iter().map(|log| (log.transaction_hash, log.address)).collect();
        for payment in sight.payments.iter().filter(|it| !mixers.contains_key(&it.to) && it.from != it.to) {
            let source = match mixers.get(&payment.from) {
                Some(_) if logged.contains(&(payment.transaction, payment.from)) => None,
                Some(name) => Some((name.clone(), payment.from, None)),
                None => (self.find(chain, payment.from, (sight.block, payment.index), true))
                    .map(|first| (first.mixer, first.mixer_address, Some(payment.from))),
            };
            if let Some((mixer, mixer_address, via)) = source {
                let (block, transaction_index, transaction) = (sight.block, payment.index, payment.transaction);
                let funding = Funding { mixer, mixer_address, via, chain, block, transaction_index, transaction };
                self.with_ledger(chain, |ledger| ledger.add(payment.to, funding));
            }
        }
        self.with_ledger(chain, |ledger| {
            if sight.withdrawals.is_some() && ledger.searched.end == sight.block {
                ledger.searched.end += 1;
            }
        });
    }

    fn note_withdrawals(&self, chain: u64, logs: &[Log]) {
        let mixers = self.labels.mixers(chain);
        for log in logs.iter().filter(|log| log.topics.first() == Some(&WITHDRAWAL)) {
            let (Some(mixer), Some(recipient)) = (mixers.get(&log.address), log.data.get(12..32)) else { continue };
            let funding = Funding {
                mixer: mixer.clone(),
                mixer_address: log.address,
                via: None,
                chain,
                block: log.block_number.to(),
                transaction_index: log.transaction_index.to(),
                transaction: log.transaction_hash,
            };
            self.with_ledger(chain, |ledger| ledger.add(Address::from_slice(recipient), funding));
        }
    }

    /// Forgets a chain's blocks from this one on.
    pub fn rewind(&self, chain: u64, block: u64) {
        self.with_ledger(chain, |ledger| ledger.rewind(block));
    }

    /// From what is recorded, without a request. On `chain` itself only funding up to `until` counts.
    pub fn known(&self, chain: u64, account: Address, until: Moment) -> Option<Funding> {
        self.find(chain, account, until, false)
    }

    fn find(&self, chain: u64, account: Address, until: Moment, only_direct: bool) -> Option<Funding> {
        let chains = self.chains();
        let on = |(&id, watched): (&u64, &Watched)| {
            watched.ledger.get(account, (id == chain).then_some(until), only_direct).cloned()
        };
        chains.get_key_value(&chain).and_then(on).or_else(|| chains.iter().find_map(on))
    }

    fn mixer_addresses(&self, chain: u64) -> Vec<Address> {
        self.labels.mixers(chain).into_keys().collect()
    }
}
