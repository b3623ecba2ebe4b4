//! Spreading contracts over the cores.

use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::Result;

pub fn configure(jobs: Option<NonZeroUsize>) -> Result<()> {
    Ok(rayon::ThreadPoolBuilder::new().num_threads(jobs.map_or(0, usize::from)).build_global()?)
}

/// How many threads are at work in a [`map`].
static BUSY: AtomicUsize = AtomicUsize::new(0);

/// The results of `work` for `0..count`, in order.
///
/// Not on rayon's threads: one of those that waits for a model starts on the next contract, and so on until its
/// stack overflows.
pub fn map<Output: Send>(count: usize, work: impl Fn(usize) -> Output + Sync) -> Vec<Output> {
    spread(count, rayon::current_num_threads() - 1, 1, work)
}

/// For parts of a [`map`]'s work: it adds only as many threads as there are idle cores.
pub fn map_on_idle<Output: Send>(count: usize, work: impl Fn(usize) -> Output + Sync) -> Vec<Output> {
    spread(count, rayon::current_num_threads().saturating_sub(BUSY.load(Ordering::Relaxed).max(1)), 0, work)
}

/// `own` is what the calling thread adds to the busy ones.
fn spread<Output: Send>(
    count: usize,
    helpers: usize,
    own: usize,
    work: impl Fn(usize) -> Output + Sync,
) -> Vec<Output> {
    let next = AtomicUsize::new(0);
    let take_turns = |busy: usize| {
        let indices =
            std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed)).take_while(|&index| index < count);
        let results = indices.map(|index| (index, work(index))).collect::<Vec<_>>();
        BUSY.fetch_sub(busy, Ordering::Relaxed);
        results
    };
    let helpers = helpers.min(count.saturating_sub(1));
    BUSY.fetch_add(helpers + own, Ordering::Relaxed);
    let mut results = std::thread::scope(|scope| {
        let helpers: Vec<_> = (0..helpers).map(|_| scope.spawn(|| take_turns(1))).collect();
        let mut results = take_turns(own);
        for helper in helpers {
            results.extend(helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        }
        results
    });
    results.sort_by_key(|(index, _)| *index);
    results.into_iter().map(|(_, result)| result).collect()
}
