//! Waiting out faults.

use std::time::{Duration, Instant};

use crate::Error;

const FIRST_PAUSE: Duration = Duration::from_millis(50);
const LONGEST_PAUSE: Duration = Duration::from_secs(5);
/// A server cannot put its client to sleep for longer.
const LONGEST_ASKED_PAUSE: Duration = Duration::from_secs(120);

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
