//! What can go wrong with a request, sorted by what to do about it.

use std::fmt;
use std::time::Duration;

use alloy_json_rpc::ErrorPayload;

/// How nodes say that called code failed without a `REVERT`.
const HALTS: [&str; 9] = [
    "evm error",
    "vm exception",
    "invalid opcode",
    "invalid jump",
    "stack underflow",
    "stack overflow",
    "stack limit",
    "write protection",
    "return data out of bounds",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    /// No connection could be made.
    Unreachable,
    /// A rate limit, a time-out, a null or a broken reply: it may well work later.
    Busy,
    /// The node does not offer the method, or not to this user.
    Unsupported,
    /// The node no longer has the block or its state.
    Pruned,
    /// The node wants a smaller range of logs.
    TooWide,
    /// The code that was called reverted.
    Reverted,
    /// The code that was called needs more gas than it was given.
    OutOfGas,
    /// The block has left the chain.
    Reorganised,
    Other,
}

#[derive(Clone, Debug)]
pub struct Error {
    pub fault: Fault,
    pub message: String,
    /// How long the server asked to be left alone.
    pub retry_after: Option<Duration>,
}

impl Error {
    pub fn new(fault: Fault, message: impl Into<String>) -> Self {
        Self { fault, message: message.into(), retry_after: None }
    }

    pub(crate) fn left_chain(block: u64) -> Self {
        Self::new(Fault::Reorganised, format!("block {block} has left the chain"))
    }

    /// Whether the request never got a proper answer.
    pub fn is_from_load(&self) -> bool {
        matches!(self.fault, Fault::Unreachable | Fault::Busy)
    }

    /// Whether asking again can help.
    pub fn may_pass(&self) -> bool {
        self.is_from_load() || self.fault == Fault::Other
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.message)
    }
}

impl std::error::Error for Error {}

impl Fault {
    pub(crate) fn of_status(status: u16) -> Self {
        match status {
            413 => Self::TooWide,
            408 | 425 | 429 | 500 | 502.. => Self::Busy,
            _ => Self::Unsupported,
        }
    }

    /// Providers agree on few codes, so the words count too.
    pub(crate) fn of_reply(method: &str, error: &ErrorPayload) -> Self {
        let message = error.message.to_lowercase();
        let says = |phrases: &[&str]| phrases.iter().any(|phrase| message.contains(phrase));
        // A revert's message ends in words that the contract chose, as in `revert("rate limit")`, so it comes first.
        if method == "eth_call" {
            let data = error.data.as_ref().map_or("", |data| data.get()).to_lowercase();
            if message.contains("revert") || data.contains("revert") || error.code == 3 {
                return Self::Reverted;
            } else if says(&["out of gas", "outofgas"]) {
                return Self::OutOfGas;
            } else if error.code == -32015 || says(&HALTS) {
                return Self::Reverted;
            }
        }
        // geth gives each transaction's trace five seconds, however idle it is.
        if message.contains("execution timeout") && method.contains("trace") {
            return Self::Other;
        }
        // anvil has one message for a block that is yet to come and for state that it has dropped.
        if let Some((_, numbers)) = message.split_once("block height is ") {
            let mut numbers = numbers.split(' ').filter_map(|word| word.parse::<u64>().ok());
            return if numbers.next() < numbers.next() { Self::Busy } else { Self::Pruned };
        }
        if says(&["rate limit", "rate-limit", "too many requests", "per second", "capacity", "credits"]) {
            Self::Busy
        } else if method == "eth_getLogs" && says(&["range", "results", "response size", "too large", "too many"]) {
            Self::TooWide
        } else if error.code == 4444
            || says(&[
                "prun",
                "missing trie",
                "historical",
                "archive",
                "state is not",
                "state not",
                "no state",
                "state unavailable",
            ])
        {
            Self::Pruned
        } else if error.is_retry_err() || says(&["timeout", "timed out", "try again", "temporar", "header not found"]) {
            Self::Busy
        } else if matches!(error.code, -32601 | -32004)
            || says(&[
                "not supported",
                "unsupported",
                "not allowed",
                "not enabled",
                "disabled",
                "whitelist",
                "tier",
                " plan",
            ])
            || says(&["method", "tracer"])
                && says(&["not found", "not exist", "not available", "unavailable", "unknown"])
        {
            Self::Unsupported
        } else {
            Self::Other
        }
    }
}
