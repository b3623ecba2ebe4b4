//! Waiting out faults.

use std::time::{Duration, Instant};

use crate::{Error, Fault};

const FIRST_PAUSE: Duration = Duration::from_millis(50);
const LONGEST_PAUSE: Duration = Duration::from_secs(5);
/// A server cannot put its client to sleep for longer.
const LONGEST_ASKED_PAUSE: Duration = Duration::from_secs(120);

/// How long a request is repeated, by the kind of fault.
#[derive(Clone, Copy)]
pub(crate) struct Patience {
    pub load: Duration,
    /// For an error that is not understood.
    pub error: Duration,
    /// For a method that is not offered.
    pub refusal: Duration,
}

impl Patience {
    pub fn new(longest: Duration) -> Self {
        Self { load: longest, error: longest, refusal: Duration::ZERO }
    }

    pub fn at_most(self, longest: Duration) -> Self {
        let [load, error, refusal] = [self.load, self.error, self.refusal].map(|it| it.min(longest));
        Self { load, error, refusal }
    }

    pub fn with(self, fault: Fault) -> Duration {
        match fault {
            Fault::Unreachable | Fault::Busy => self.load,
            Fault::Other => self.error,
            Fault::Unsupported => self.refusal,
            _ => Duration::ZERO,
        }
    }
}

/// Pauses that double with each failure in a row.
pub struct Backoff {
    since: Instant,
    failures: u32,
}

impl Default for Backoff {
    fn default() -> Self {
        Self { since: Instant::now(), failures: 0 }
    }
}

impl Backoff {
    pub fn failures(&self) -> u32 {
        self.failures
    }

    pub fn elapsed(&self) -> Duration {
        self.since.elapsed()
    }

    pub fn pause(&mut self, error: &Error) {
        let doubled = (FIRST_PAUSE * (1 << self.failures.min(16))).min(LONGEST_PAUSE);
        self.failures += 1;
        std::thread::sleep(doubled.max(error.retry_after.unwrap_or_default().min(LONGEST_ASKED_PAUSE)));
    }

    /// `first`, doubled for each failure so far up to eightfold: a reply may really be that slow.
    pub fn timeout(&self, first: Duration) -> Duration {
        first * (1 << self.failures.min(3))
    }
}
