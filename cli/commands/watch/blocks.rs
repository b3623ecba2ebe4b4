//! Moving along a chain, and back when it is reorganised.

use std::time::{Duration, Instant};

use anyhow::Result;
use evmgate_chain::{Activity, B256, Backoff, Block, Error, Fault, Sight, networks};

use super::Follower;
use super::store::Done;
use crate::commands::scan::inspect::Inspection;
use crate::commands::scan::{lock, say};
use crate::output::counted;
use crate::threads;

/// How many blocks are read at once.
const BATCH: u64 = 32;
/// A reorganisation is followed back this far.
const KEPT_BLOCKS: usize = 512;
const TIP_INTERVAL: Duration = Duration::from_millis(700);

struct Read {
    block: Block,
    activity: Activity,
    sight: Sight,
}

impl Follower<'_> {
    /// Does all blocks before `end`, calling `between` after each batch.
    pub fn catch_up(&self, end: u64, between: &dyn Fn() -> Result<()>) -> Result<()> {
        let mut backoff = Backoff::default();
        while self.next_block() < end {
            let (advanced, settled) = (self.advance(end), between());
            match advanced.and(settled).map_err(anyhow::Error::downcast::<Error>) {
                Ok(()) => backoff = Backoff::default(),
                Err(Ok(error)) if error.fault == Fault::Reorganised && backoff.failures() < 10 => backoff.pause(&error),
                Err(error) => return Err(error?.into()),
            }
        }
        Ok(())
    }

    /// Notes the blocks before a fresh start, so that a reorganisation which begins among them is scanned whole.
    pub(super) fn anchor(&self) -> Result<(), Error> {
        let next = self.next_block();
        let done = |back: usize| {
            let number = next - 1 - back as u64;
            Ok(self.node.block_hash(number)?.map(|hash| Done { number, hash, withdrawals: Vec::new() }))
        };
        let earlier = threads::map(next.min(BATCH) as usize, done).into_iter().collect::<Result<Vec<_>, Error>>()?;
        let mut checkpoint = lock(&self.checkpoint);
        earlier.into_iter().map_while(|done| done).for_each(|done| checkpoint.recent.push_front(done));
        Ok(())
    }

    /// Does the next few blocks before `end`, in order, up to the first that fails.
    pub(super) fn advance(&self, end: u64) -> Result<()> {
        let first = self.next_block();
        let reads = threads::map((end - first).min(BATCH) as usize, |offset| self.read(first + offset as u64));
        let whole = reads.iter().map_while(|read| read.as_ref().ok());
        let made: Vec<_> = whole.flat_map(|read| read.activity.creations.iter().map(|it| (&read.block, it))).collect();
        let mut inspections = self.inspect_all(&made).into_iter();
        let committed = reads.iter().try_for_each(|read| {
            let read = read.as_ref().map_err(Error::clone)?;
            let own = inspections.by_ref().take(read.activity.creations.len()).collect::<Result<_, _>>()?;
            self.commit(read, own)
        });
        self.flush(&mut lock(&self.checkpoint))?;
        if committed.as_ref().is_err_and(|error| error.fault == Fault::Reorganised) && self.realign(u64::MAX)? {
            return Ok(());
        }
        Ok(committed?)
    }

    fn read(&self, number: u64) -> Result<Read, Error> {
        let block = self.node.block(number)?;
        let mut activity = self.node.activity(&block)?;
        let sight = self.inspector.tracer.look(self.node, &block, std::mem::take(&mut activity.payments))?;
        Ok(Read { block, activity, sight })
    }

    fn commit(&self, Read { block, activity, sight }: &Read, inspections: Vec<Inspection>) -> Result<(), Error> {
        let number = block.number();
        if lock(&self.checkpoint).recent.back().is_some_and(|parent| parent.hash != block.parent_hash) {
            return Err(Error::new(Fault::Reorganised, format!("block {number} does not follow the block before it")));
        }
        if let Some(untraced) = activity.untraced.as_ref().filter(|_| self.watching.is_none()) {
            self.note_untraced(block, untraced);
        }
        self.inspector.tracer.note(self.node.chain(), sight);
        let mut checkpoint = lock(&self.checkpoint);
        if checkpoint.recent.len() == KEPT_BLOCKS {
            checkpoint.recent.pop_front();
        }
        checkpoint.withdrawn.retain(|&(gone, _)| gone + KEPT_BLOCKS as u64 >= number);
        if self.watching.is_some() {
            self.put_off(&mut checkpoint, block, activity);
        }
        checkpoint.recent.push_back(Done { number, hash: block.hash, withdrawals: Vec::new() });
        checkpoint.next_block = number + 1;
        self.take_all(&mut checkpoint, inspections);
        Ok(())
    }

    /// Withdraws the blocks that the node no longer has, and says whether there were any. A node that is merely
    /// behind, with its `head` on a block that was done, changes nothing.
    pub(super) fn realign(&self, head: u64) -> Result<bool> {
        let done: Vec<(u64, B256)> = lock(&self.checkpoint).recent.iter().map(|it| (it.number, it.hash)).collect();
        let mut fork = None;
        for &(number, hash) in done.iter().rev().filter(|(number, _)| *number <= head) {
            match self.node.block_hash(number)? {
                Some(own) if own == hash => break,
                Some(_) => fork = Some(number),
                None => {}
            }
        }
        let Some(fork) = fork else { return Ok(false) };
        let mut checkpoint = lock(&self.checkpoint);
        let kept = checkpoint.recent.iter().take_while(|it| it.number < fork).count();
        let gone = checkpoint.recent.split_off(kept);
        let (chain, blocks) = (networks::name(self.node.chain()), counted(gone.len(), "block"));
        say(&format!("{chain} was reorganised: withdrawing {blocks}, and scanning again from block {fork}"));
        if gone.len() == KEPT_BLOCKS {
            say(&format!("{chain}: blocks before {fork} may have changed too; `evmgate scan` can check them"));
        }
        let alerted = gone.iter().filter(|it| !it.withdrawals.is_empty());
        checkpoint.withdrawn.extend(alerted.map(|it| (it.number, it.hash)));
        checkpoint.reorganisations += 1;
        checkpoint.retraces.retain(|it| it.block < fork);
        checkpoint.unsent.extend(gone.into_iter().flat_map(|it| it.withdrawals));
        checkpoint.follow_ups.retain(|it| it.alert.subject.block < Some(fork));
        checkpoint.repeats.rewind(fork);
        checkpoint.next_block = fork;
        self.inspector.tracer.rewind(self.node.chain(), fork);
        self.flush(&mut checkpoint)?;
        Ok(true)
    }

    /// Follows the head for ever. Only a fault that is not the node's ends it.
    pub(super) fn follow(&self, confirmations: u64, interval: Duration) -> Result<()> {
        let (mut backoff, mut checked) = (Backoff::default(), Instant::now());
        let mut step = || -> Result<()> {
            let (head, next) = (self.node.head()?, self.next_block());
            let end = (head + 1).saturating_sub(confirmations);
            // Only old blocks wait for the funding searches, or a flood of suspects would delay the next alert.
            if next < end && (end - next <= BATCH || !lock(&self.checkpoint).is_backed_up()) {
                return self.advance(end);
            }
            // A block can be replaced without the chain growing.
            if checked.elapsed() >= TIP_INTERVAL {
                checked = Instant::now();
                if self.realign(head)? {
                    return Ok(());
                }
            }
            std::thread::sleep(interval);
            Ok(())
        };
        loop {
            match step().map_err(anyhow::Error::downcast::<Error>) {
                Ok(()) => backoff = Backoff::default(),
                Err(Ok(error)) => {
                    if error.fault != Fault::Reorganised || backoff.failures() > 3 {
                        say(&format!(
                            "{} is waiting at block {}: {error}",
                            networks::name(self.node.chain()),
                            self.next_block()
                        ));
                    }
                    backoff.pause(&error);
                }
                Err(Err(error)) => return Err(error),
            }
        }
    }
}
