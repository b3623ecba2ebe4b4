//! A bound on what the queries may do for one contract, so that code built to be slow cannot stall a check. It counts
//! steps rather than time, and so gives the same answer on every machine.

use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

/// A step is about one value or block visited.
const MOST_STEPS: u64 = 800_000_000;

thread_local! {
    static LEFT: Cell<u64> = const { Cell::new(u64::MAX) };
}

struct Spent;

/// Counts steps that a detector takes outside the queries. Unwinds to [`bounded`] once too many have been taken.
#[inline]
pub fn spend(steps: usize) {
    match LEFT.get().checked_sub(steps as u64) {
        Some(left) => LEFT.set(left),
        None => give_up(),
    }
}

/// Unwinds to [`bounded`], for work that cannot be finished. In a detector, that ends in `analysis-incomplete`.
#[cold]
pub fn give_up() -> ! {
    resume_unwind(Box::new(Spent))
}

/// Runs the work with a fresh allowance of steps. `None` if its queries use that up.
pub fn bounded<R>(work: impl FnOnce() -> R) -> Option<R> {
    let outer = LEFT.replace(MOST_STEPS);
    let result = catch_unwind(AssertUnwindSafe(work));
    LEFT.set(outer);
    match result {
        Err(cause) if !cause.is::<Spent>() => resume_unwind(cause),
        result => result.ok(),
    }
}
