//! Spreading contracts over the cores.

use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::Result;

pub fn configure(jobs: Option<NonZeroUsize>) -> Result<()> {
    Ok(rayon::ThreadPoolBuilder::new().num_threads(jobs.map_or(0, usize::from)).build_global()?)
}

/// The results of `work` for `0..count`, in order.
///
/// Not on rayon's threads: one of those that waits for a model starts on the next contract, and so on until its
/// stack overflows.
pub fn map<Output: Send>(count: usize, work: impl Fn(usize) -> Output + Sync) -> Vec<Output> {
    let next = AtomicUsize::new(0);
    let take_turns = || {
        let indices =
            std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed)).take_while(|&index| index < count);
        indices.map(|index| (index, work(index))).collect::<Vec<_>>()
    };
    let mut results = std::thread::scope(|scope| {
        let helpers: Vec<_> = (1..rayon::current_num_threads().min(count)).map(|_| scope.spawn(take_turns)).collect();
        let mut results = take_turns();
        for helper in helpers {
            results.extend(helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        }
        results
    });
    results.sort_by_key(|(index, _)| *index);
    results.into_iter().map(|(_, result)| result).collect()
}
