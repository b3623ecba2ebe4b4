//! What happened in a block: the contracts made, and the ether paid.

use std::collections::HashMap;
use std::time::Duration;

use alloy_primitives::{Address, B256, Bytes, U64, U256};
use serde::Deserialize;
use serde_json::json;

use crate::node::Log;
use crate::optional::{BRIEF, Optional};
use crate::{At, Backoff, Error, Fault, Node};

/// A transaction that creates a contract pays 53,000 gas, and no refund has ever been more than half.
const LEAST_GAS_TO_CREATE: u64 = 26_500;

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
    nonce: Option<U256>,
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
pub(crate) struct Receipt {
    transaction_hash: B256,
    block_hash: B256,
    /// Absent before Byzantium.
    status: Option<U64>,
    contract_address: Option<Address>,
    gas_used: Option<U64>,
    #[serde(default)]
    pub logs: Vec<Log>,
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
    pub untraced: Option<Untraced>,
}

/// Transactions that were read without traces. What contracts did in them is missing.
pub struct Untraced {
    pub error: Error,
    /// Their places in the block.
    pub indices: Vec<usize>,
}

impl Block {
    pub fn number(&self) -> u64 {
        self.number.to()
    }

    pub fn is_empty(&self) -> bool {
        self.transactions.is_empty()
    }

    /// A transaction's hash, and the address that it calls or creates.
    pub fn transaction(&self, index: usize) -> (B256, Address) {
        let sent = &self.transactions[index];
        (sent.hash, sent.to.or(sent.created()).unwrap_or(sent.from))
    }

    pub fn indices(&self) -> Vec<usize> {
        (0..self.transactions.len()).collect()
    }

    pub(crate) fn place(&self) -> (At, Option<B256>) {
        (At::Block(self.number()), Some(self.hash))
    }
}

impl Transaction {
    fn created(&self) -> Option<Address> {
        Some(self.from.create(self.nonce?.saturating_to()))
    }
}

impl Receipt {
    fn has_failed(&self) -> bool {
        self.status == Some(U64::ZERO)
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
        let mut activity = if self.wants_traces { self.traced_activity(block)? } else { Activity::default() };
        let untraced = match &activity.untraced {
            Some(untraced) => untraced.indices.clone(),
            None if self.wants_traces => return Ok(activity),
            None => block.indices(),
        };
        self.add_untraced(block, &untraced, &mut activity)?;
        activity.creations.sort_by_key(|creation| creation.index);
        activity.payments.sort_by_key(|payment| payment.index);
        Ok(activity)
    }

    /// The code that a transaction began with. `None` if it failed or was too cheap to have made a contract.
    pub fn code_run_by(&self, block: &Block, index: usize) -> Result<Option<Bytes>, Error> {
        let sent = &block.transactions[index];
        let receipt = self.receipt(block, sent.hash)?;
        if receipt.has_failed() || receipt.gas_used.is_some_and(|gas| gas < U64::from(LEAST_GAS_TO_CREATE)) {
            return Ok(None);
        }
        let Some(to) = sent.to else { return Ok(Some(sent.input.clone())) };
        match self.code(to, At::Block(block.number()))? {
            code if code.is_empty() => Err(self.error(Fault::Pruned, "eth_getCode", "the code that ran is gone")),
            code => Ok(Some(code)),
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

    fn add_untraced(&self, block: &Block, indices: &[usize], activity: &mut Activity) -> Result<(), Error> {
        let sent = indices.iter().map(|&index| (index as u64, &block.transactions[index]));
        let sent: Vec<_> = sent.filter(|(_, sent)| sent.to.is_none() || !sent.value.is_zero()).collect();
        let receipts = if sent.is_empty() { None } else { self.block_receipts(block)? };
        let mut receipts: HashMap<_, _> = receipts.into_iter().flatten().map(|it| (it.transaction_hash, it)).collect();
        for (index, sent) in sent {
            let (transaction, from) = (sent.hash, sent.from);
            let mut receipt = receipts.remove(&transaction);
            // A plain payment is not worth a request of its own: it fails only if the payee has code.
            if receipt.is_none() && sent.to.is_none() {
                match self.optional(Optional::Receipt, block.place(), |node| node.receipt(block, transaction))? {
                    Err(error) if sent.created().is_none() => return Err(error),
                    read => receipt = read.ok(),
                }
            }
            if receipt.as_ref().is_some_and(Receipt::has_failed) {
                continue;
            }
            if let Some(to) = sent.to {
                activity.payments.push(Payment { from, to, transaction, index });
            } else if let Some(address) = receipt.map_or(sent.created(), |receipt| receipt.contract_address) {
                let runtime_code =
                    self.optional_state(At::Block(block.number()), |node, at| node.code(address, at))??;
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
        Ok(())
    }

    /// `None` if the node does not give them all at once.
    pub(crate) fn block_receipts(&self, block: &Block) -> Result<Option<Vec<Receipt>>, Error> {
        let read = |node: &Self| node.call("eth_getBlockReceipts", json!([block.hash]));
        Ok(self.briefly(Optional::BlockReceipts, block, read)?.ok())
    }

    /// For an answer that other requests can replace.
    pub(crate) fn briefly<T>(
        &self,
        kind: Optional,
        block: &Block,
        read: impl Fn(&Self) -> Result<T, Error>,
    ) -> Result<Result<T, Error>, Error> {
        let brief = |node: &Self| read(&Self { patience: node.patience.at_most(BRIEF), ..node.clone() });
        self.hurried(true).optional(kind, block.place(), brief)
    }

    fn receipt(&self, block: &Block, transaction: B256) -> Result<Receipt, Error> {
        const METHOD: &str = "eth_getTransactionReceipt";
        self.retry_for(block, |backoff| {
            let receipt: Receipt = self.ask(METHOD, &json!([transaction]), backoff)?;
            let elsewhere = || self.error(Fault::Busy, METHOD, "it answered for another block");
            Some(receipt).filter(|receipt| receipt.block_hash == block.hash).ok_or_else(elsewhere)
        })
    }
}
