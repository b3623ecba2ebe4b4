//! Going on without an answer that a node will not give.
//!
//! Whoever sends a transaction decides how costly its trace, its receipt or a call to it is, and providers switch
//! whole methods off with the words of a rate limit. So waiting for such an answer must end while the node is up.

use std::sync::atomic::AtomicBool;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use alloy_primitives::B256;
use serde_json::json;

use crate::activity::Header;
use crate::retry::Patience;
use crate::{At, Error, Fault, Node};

/// Enough for a passing refusal, or for one node of a pool that lacks a method.
pub(crate) const BRIEF: Duration = Duration::from_millis(1500);
/// After giving up on a kind of request, the next ones are still made, but for this long they are not waited for.
const REMEMBERED: Duration = Duration::from_secs(60);

/// The requests that a check can do without, at the price of a gap or of other requests.
#[derive(Clone, Copy)]
pub(crate) enum Optional {
    Traces,
    Logs,
    OldLogs,
    BlockReceipts,
    Receipt,
    State,
}

/// What is known of the node's optional methods.
#[derive(Default)]
pub(crate) struct Offers {
    /// By kind of trace: whether it has ever worked.
    pub traces: [AtomicBool; 2],
    given_up: Mutex<[Option<Instant>; 6]>,
}

impl Node {
    pub(crate) fn has_given_up(&self, kind: Optional) -> bool {
        let given_up = self.offers.given_up.lock().unwrap_or_else(PoisonError::into_inner);
        given_up[kind as usize].is_some_and(|at| at.elapsed() < REMEMBERED)
    }

    /// The inner error is for a node that is up, still has the block (with this hash, if one is given), and fails
    /// `read` all the same. The outer one is for everything else.
    pub(crate) fn optional<T>(
        &self,
        kind: Optional,
        block: (At, Option<B256>),
        mut read: impl FnMut(&Self) -> Result<T, Error>,
    ) -> Result<Result<T, Error>, Error> {
        let is_expected = self.has_given_up(kind);
        let wait = |longest: Duration| if is_expected { Duration::ZERO } else { self.patience.load.min(longest) };
        let patience = Patience {
            load: if self.is_hurried { wait(Duration::MAX) } else { self.patience.load },
            error: wait(if self.is_hurried { BRIEF } else { Duration::MAX }),
            refusal: wait(BRIEF),
        };
        let mut result = read(&Self { patience, ..self.clone() });
        let is_doubtful = |error: &Error| error.may_pass() || error.fault == Fault::Unsupported && !is_expected;
        if result.as_ref().is_err_and(is_doubtful) && (self.is_hurried || !is_from_load(&result)) {
            self.confirm(block)?;
            // The node may have been down until just now.
            result = read(&self.with_patience(Duration::ZERO));
        }
        match result {
            Err(error) if error.fault == Fault::Reorganised || error.is_from_load() && !self.is_hurried => Err(error),
            Err(error) if error.may_pass() || error.fault == Fault::Unsupported => {
                let mut given_up = self.offers.given_up.lock().unwrap_or_else(PoisonError::into_inner);
                given_up[kind as usize] = Some(Instant::now());
                Ok(Err(error))
            }
            result => Ok(result),
        }
    }

    /// Reads a contract's state at `at`, or today's where the node has dropped that.
    pub fn optional_state<T>(
        &self,
        at: At,
        read: impl Fn(&Self, At) -> Result<T, Error>,
    ) -> Result<Result<T, Error>, Error> {
        self.optional(Optional::State, (at, None), |node| match read(node, at) {
            Err(error) if error.fault == Fault::Pruned => read(node, At::Latest),
            result => result,
        })
    }

    fn confirm(&self, (at, hash): (At, Option<B256>)) -> Result<(), Error> {
        let header: Option<Header> = self.call_or_null("eth_getBlockByNumber", json!([at.tag(), false]))?;
        match at {
            At::Block(number) if header.is_none_or(|it| hash.is_some_and(|hash| hash != it.hash)) => {
                Err(Error::left_chain(number))
            }
            _ => Ok(()),
        }
    }
}

fn is_from_load<T>(result: &Result<T, Error>) -> bool {
    result.as_ref().is_err_and(Error::is_from_load)
}
