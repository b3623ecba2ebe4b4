//! What happened in a block: the contracts made, and the ether paid.

use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use alloy_primitives::{Address, B256, Bytes, U64, U256};
use serde::Deserialize;
use serde_json::json;

use crate::{At, Backoff, Error, Fault, Node};

/// Only the fields that every chain's blocks and transactions have, whatever their types.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Block {
    number: U64,
    pub hash: B256,
    pub parent_hash: B256,
    pub(crate) transactions: Vec<Transaction>,
}

#[derive(Deserialize)]
pub(crate) struct Transaction {
    pub hash: B256,
    pub from: Address,
    to: Option<Address>,
    #[serde(default)]
    value: U256,
    #[serde(default)]
    input: Bytes,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Header {
    pub hash: B256,
    pub timestamp: U64,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Receipt {
    transaction_hash: B256,
    block_hash: B256,
    /// Absent before Byzantium.
    status: Option<U64>,
    contract_address: Option<Address>,
}

#[derive(Clone)]
pub struct Creation {
    pub address: Address,
    /// The account that sent the transaction.
    pub deployer: Address,
    /// The contract that made it, if one did.
    pub factory: Option<Address>,
    pub transaction: B256,
    /// The transaction's place in its block.
    pub index: u64,
    pub creation_code: Bytes,
    /// Empty if the constructor left none.
    pub runtime_code: Bytes,
}

#[derive(Clone)]
pub struct Payment {
    pub from: Address,
    pub to: Address,
    pub transaction: B256,
    pub index: u64,
}

#[derive(Default)]
pub struct Activity {
    pub creations: Vec<Creation>,
    pub payments: Vec<Payment>,
    /// Why the block was read without traces, if it was. What contracts did is then missing.
    pub untraced: Option<Error>,
}

impl Block {
    pub fn number(&self) -> u64 {
        self.number.to()
    }

    pub fn is_empty(&self) -> bool {
        self.transactions.is_empty()
    }
}

impl Node {
    /// Waits out nulls, unless the chain has become too short to have the block.
    pub fn block(&self, number: u64) -> Result<Block, Error> {
        self.retry(|backoff| {
            if backoff.failures() > 3 && self.ask::<U64>("eth_blockNumber", &json!([]), backoff)? < U64::from(number) {
                return Err(Error::left_chain(number));
            }
            self.ask("eth_getBlockByNumber", &json!([At::Block(number).tag(), true]), backoff)
        })
    }

    /// `None` at once if the node does not have the block.
    pub fn block_hash(&self, number: u64) -> Result<Option<B256>, Error> {
        let header: Option<Header> = self.call("eth_getBlockByNumber", json!([At::Block(number).tag(), false]))?;
        Ok(header.map(|header| header.hash))
    }

    /// The first block's hash, if the node has kept it.
    pub fn genesis(&self) -> Result<Option<B256>, Error> {
        let brief = self.with_patience(Duration::from_secs(3));
        match brief.call_or_null::<Header>("eth_getBlockByNumber", json!([At::Block(0).tag(), false])) {
            Err(error) if !error.is_from_load() => Ok(None),
            header => Ok(header?.map(|header| header.hash)),
        }
    }

    /// From traces where the node has them, else from receipts. What was reverted is left out.
    pub fn activity(&self, block: &Block) -> Result<Activity, Error> {
        if block.is_empty() {
            return Ok(Activity::default());
        }
        match self.traced_activity(block) {
            Err(error) if error.is_from_load() || error.fault == Fault::Reorganised => Err(error),
            Err(error) => Ok(Activity { untraced: Some(error), ..self.untraced_activity(block)? }),
            traced => traced,
        }
    }

    /// Like `retry`, but gives up as soon as another block has taken this one's place.
    pub(crate) fn retry_for<T>(
        &self,
        block: &Block,
        mut attempt: impl FnMut(&Backoff) -> Result<T, Error>,
    ) -> Result<T, Error> {
        self.retry(|backoff| {
            if backoff.failures() > 1 {
                let params = json!([At::Block(block.number()).tag(), false]);
                let is_gone = match self.ask::<Option<Header>>("eth_getBlockByNumber", &params, backoff)? {
                    Some(header) => header.hash != block.hash,
                    None => self.ask::<U64>("eth_blockNumber", &json!([]), backoff)? < block.number,
                };
                if is_gone {
                    return Err(Error::left_chain(block.number()));
                }
            }
            attempt(backoff)
        })
    }

    fn untraced_activity(&self, block: &Block) -> Result<Activity, Error> {
        let mut activity = Activity::default();
        let mut receipts = None;
        for (index, sent) in (0..).zip(&block.transactions) {
            let (transaction, from) = (sent.hash, sent.from);
            if sent.to.is_some() && sent.value.is_zero() {
                continue;
            }
            // A plain payment is not worth a request of its own: it fails only if the payee has code.
            let receipts = match &mut receipts {
                Some(receipts) => receipts,
                unread => unread.insert(self.block_receipts(block)?),
            };
            let mut receipt = receipts
                .iter()
                .position(|it: &Receipt| it.transaction_hash == transaction)
                .map(|at| receipts.swap_remove(at));
            if receipt.is_none() && sent.to.is_none() {
                receipt = Some(self.receipt(block, transaction)?);
            }
            if receipt.as_ref().is_some_and(|receipt| receipt.status == Some(U64::ZERO)) {
                continue;
            }
            if let Some(to) = sent.to {
                activity.payments.push(Payment { from, to, transaction, index });
            } else if let Some(address) = receipt.and_then(|receipt| receipt.contract_address) {
                let runtime_code = self.or_latest(At::Block(block.number()), |at| self.code(address, at))?;
                let creation_code = sent.input.clone();
                activity.creations.push(Creation {
                    address,
                    deployer: from,
                    factory: None,
                    transaction,
                    index,
                    creation_code,
                    runtime_code,
                });
            }
        }
        Ok(activity)
    }

    /// Empty if the node cannot give them all at once.
    fn block_receipts(&self, block: &Block) -> Result<Vec<Receipt>, Error> {
        if self.offers.lacks_block_receipts.load(Relaxed) {
            return Ok(Vec::new());
        }
        let read =
            self.retry_for(block, |backoff| match self.ask("eth_getBlockReceipts", &json!([block.hash]), backoff) {
                Err(error) if error.fault == Fault::Other => Ok(Vec::new()),
                read => read,
            });
        match read {
            Err(error) if error.fault == Fault::Unsupported => {
                self.offers.lacks_block_receipts.store(true, Relaxed);
                Ok(Vec::new())
            }
            read => read,
        }
    }

    fn receipt(&self, block: &Block, transaction: B256) -> Result<Receipt, Error> {
        const METHOD: &str = "eth_getTransactionReceipt";
        self.retry_for(block, |backoff| {
            let receipt: Receipt = self.ask(METHOD, &json!([transaction]), backoff)?;
            let elsewhere = || self.error(Fault::Busy, METHOD, "it answered for another block");
            Some(receipt).filter(|receipt| receipt.block_hash == block.hash).ok_or_else(elsewhere)
        })
    }

    /// Reads the state at `at`, or today's where the node has dropped that.
    pub fn or_latest<T>(&self, at: At, read: impl Fn(At) -> Result<T, Error>) -> Result<T, Error> {
        match read(at) {
            Err(error) if error.fault == Fault::Pruned => read(At::Latest),
            result => result,
        }
    }
}
