//! The JSON-RPC client.

use std::sync::Arc;
use std::time::Duration;

use alloy_json_rpc::{Id, Request, Response, ResponsePayload};
use alloy_primitives::{Address, B256, Bytes, U64, U256};
use anyhow::Context;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::value::RawValue;
use serde_json::{Value, json};

use crate::optional::Offers;
use crate::retry::Patience;
use crate::{Backoff, Endpoint, Error, Fault};

const TIMEOUT: Duration = Duration::from_secs(5);
const DEFAULT_PATIENCE: Duration = Duration::from_secs(30);
/// A URL that has never answered is more likely wrong than down.
const FIRST_CONTACT: Duration = Duration::from_secs(1);
/// Shorter trouble is not worth a message.
const QUIET_FAILURES: u32 = 3;

/// One node of one chain. Clones share connections and what is known of the node's methods.
#[derive(Clone)]
pub struct Node {
    pub(crate) endpoint: Arc<Endpoint>,
    pub(crate) chain: u64,
    pub(crate) patience: Patience,
    pub(crate) is_hurried: bool,
    pub(crate) wants_traces: bool,
    pub(crate) say: fn(&str),
    pub(crate) offers: Arc<Offers>,
}

/// Which state to read.
#[derive(Clone, Copy)]
pub enum At {
    Latest,
    /// After this block.
    Block(u64),
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Log {
    pub address: Address,
    pub data: Bytes,
    pub topics: Vec<B256>,
    pub block_number: U64,
    pub block_hash: B256,
    pub transaction_hash: B256,
    pub transaction_index: U64,
}

impl At {
    pub(crate) fn tag(self) -> Value {
        match self {
            Self::Latest => json!("latest"),
            Self::Block(number) => json!(U64::from(number)),
        }
    }
}

impl Node {
    /// Connects with default patience and no messages.
    pub fn connect(url: &str) -> anyhow::Result<Self> {
        let endpoint = Endpoint::new(url).context("cannot use the node's URL")?;
        Ok(Self::open(endpoint, DEFAULT_PATIENCE, |_| {})?)
    }

    /// A request fails once it has met faults for `patience`. `say` hears of trouble that lasts.
    pub fn open(endpoint: Endpoint, patience: Duration, say: fn(&str)) -> Result<Self, Error> {
        let (endpoint, patience, offers) = (Arc::new(endpoint), Patience::new(patience), Arc::default());
        let node = Self { endpoint, chain: 0, patience, is_hurried: false, wants_traces: true, say, offers };
        let chain: U64 = node.call("eth_chainId", json!([]))?;
        Ok(Self { chain: chain.to(), ..node })
    }

    #[must_use]
    pub fn with_patience(&self, patience: Duration) -> Self {
        Self { patience: Patience::new(patience), ..self.clone() }
    }

    /// A hurried client follows the head. It goes without an optional answer, even under a rate limit, rather than
    /// fail while the node is up.
    #[must_use]
    pub fn hurried(&self, is_hurried: bool) -> Self {
        Self { is_hurried, ..self.clone() }
    }

    /// Without traces, a block's activity is only what its transactions did themselves.
    #[must_use]
    pub fn with_traces(&self, wants_traces: bool) -> Self {
        Self { wants_traces, ..self.clone() }
    }

    pub fn chain(&self) -> u64 {
        self.chain
    }

    pub fn head(&self) -> Result<u64, Error> {
        Ok(self.call::<U64>("eth_blockNumber", json!([]))?.to())
    }

    /// Empty for an address without code.
    pub fn code(&self, address: Address, at: At) -> Result<Bytes, Error> {
        self.call("eth_getCode", json!([address, at.tag()]))
    }

    pub fn storage(&self, address: Address, slot: U256, at: At) -> Result<U256, Error> {
        self.call("eth_getStorageAt", json!([address, slot, at.tag()]))
    }

    pub fn balance(&self, address: Address, at: At) -> Result<U256, Error> {
        self.call("eth_getBalance", json!([address, at.tag()]))
    }

    /// What a call returns, or `None` if it reverts.
    pub fn view(&self, from: Address, to: Address, input: &[u8], at: At) -> Result<Option<Bytes>, Error> {
        let call =
            json!({ "from": from, "to": to, "data": Bytes::copy_from_slice(input), "gas": U64::from(1_000_000) });
        match self.call("eth_call", json!([call, at.tag()])) {
            Err(error) if error.fault == Fault::Reverted => Ok(None),
            result => result.map(Some),
        }
    }

    /// The number of the block that holds a transaction; `None` if the node knows of none.
    pub fn block_of(&self, transaction: B256) -> Result<Option<u64>, Error> {
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase")]
        struct Mined {
            block_number: Option<U64>,
        }
        let mined: Option<Mined> = self.call_or_null("eth_getTransactionByHash", json!([transaction]))?;
        Ok(mined.and_then(|mined| Some(mined.block_number?.to())))
    }

    /// Providers refuse a wide range in many ways, time-outs among them, so a fault that lasts counts as too wide.
    pub(crate) fn logs(&self, emitters: &[Address], topic: B256, first: u64, last: u64) -> Result<Vec<Log>, Error> {
        let (from, to) = (At::Block(first).tag(), At::Block(last).tag());
        let filter = json!([{ "address": emitters, "topics": [topic], "fromBlock": from, "toBlock": to }]);
        self.retry(|backoff| {
            self.ask("eth_getLogs", &filter, backoff).map_err(|error| match error.fault {
                Fault::TooWide if first == last => Error { fault: Fault::Other, ..error },
                Fault::Other if first < last => Error { fault: Fault::TooWide, ..error },
                Fault::Busy if first < last && (backoff.failures() > 1 || backoff.elapsed() >= self.patience.load) => {
                    Error { fault: Fault::TooWide, ..error }
                }
                _ => error,
            })
        })
    }

    pub(crate) fn call<T: DeserializeOwned>(&self, method: &'static str, params: Value) -> Result<T, Error> {
        self.retry(|backoff| self.ask(method, &params, backoff))
    }

    /// For what may not exist. Null is believed only when it lasts, since one node of a pool may lag.
    pub(crate) fn call_or_null<T: DeserializeOwned>(
        &self,
        method: &'static str,
        params: Value,
    ) -> Result<Option<T>, Error> {
        let mut nulls = 0;
        self.retry(|backoff| {
            let found: Option<T> = self.ask(method, &params, backoff)?;
            nulls += 1;
            if found.is_none() && nulls < 7 {
                Err(self.error(Fault::Busy, method, "it answered null"))
            } else {
                Ok(found)
            }
        })
    }

    /// Repeats `attempt` while its faults may pass and patience lasts.
    pub(crate) fn retry<T>(&self, mut attempt: impl FnMut(&Backoff) -> Result<T, Error>) -> Result<T, Error> {
        let mut backoff = Backoff::default();
        loop {
            let error = match attempt(&backoff) {
                Err(error) => error,
                result => return result,
            };
            let is_first_contact = self.chain == 0 && error.fault == Fault::Unreachable;
            if backoff.elapsed() >= if is_first_contact { FIRST_CONTACT } else { self.patience.with(error.fault) } {
                return Err(error);
            }
            if backoff.failures() == QUIET_FAILURES && !is_first_contact && error.may_pass() {
                (self.say)(&format!("{error}; backing off"));
            }
            backoff.pause(&error);
        }
    }

    /// One request. Null, unless `T` allows it, means "not known here yet".
    pub(crate) fn ask<T: DeserializeOwned>(
        &self,
        method: &'static str,
        params: &Value,
        backoff: &Backoff,
    ) -> Result<T, Error> {
        let result = self.send(method, params, backoff.timeout(TIMEOUT))?;
        serde_json::from_str(result.get()).map_err(|cause| self.malformed(method, &result, &cause))
    }

    pub(crate) fn send(&self, method: &'static str, params: &Value, timeout: Duration) -> Result<Box<RawValue>, Error> {
        let name =
            |error: Error| Error { retry_after: error.retry_after, ..self.error(error.fault, method, &error.message) };
        let request = serde_json::to_vec(&Request::new(method, Id::Number(1), params)).expect("JSON values serialize");
        let reply = self.endpoint.post_json(&request, timeout).map_err(name)?;
        match serde_json::from_slice::<Response>(&reply.body).map(|response| response.payload) {
            Ok(ResponsePayload::Success(result)) if reply.is_success() => Ok(result),
            Ok(ResponsePayload::Failure(error)) => {
                let fault = match Fault::of_reply(method, &error) {
                    Fault::Reverted => Fault::Reverted,
                    _ if reply.status == 429 => Fault::Busy,
                    Fault::Other if !reply.is_success() && reply.status != 400 => Fault::of_status(reply.status),
                    fault => fault,
                };
                let message = format!("{} (code {})", self.endpoint.scrub(&error.message), error.code);
                Err(name(Error { fault, message, retry_after: reply.retry_after }))
            }
            _ if reply.is_success() => Err(self.error(Fault::Busy, method, "its reply is not JSON-RPC")),
            _ => Err(name(reply.refusal())),
        }
    }

    pub(crate) fn malformed(&self, method: &str, result: &RawValue, cause: &serde_json::Error) -> Error {
        match result.get() {
            "null" => self.error(Fault::Busy, method, "it answered null"),
            _ => self.error(Fault::Other, method, &self.endpoint.scrub(&format!("its reply is malformed: {cause}"))),
        }
    }

    pub(crate) fn error(&self, fault: Fault, method: &str, cause: &str) -> Error {
        Error::new(fault, format!("the node at {} failed `{method}`: {cause}", self.endpoint.name()))
    }
}
