//! One chain's alerts, from their inspection until they cannot be lost.

use std::sync::Mutex;
use std::time::Instant;

use anyhow::Result;
use evmgate_chain::{At, Block, Creation, Error, Node};

use super::Store;
use super::follow_up::Question;
use super::store::{Checkpoint, Tally};
use crate::commands::scan::alert::{Alert, State};
use crate::commands::scan::inspect::{Inspection, Inspector, Origin};
use crate::commands::scan::outlet::Outlet;
use crate::commands::scan::{flood, lock, say};
use crate::{output, threads};

pub struct Follower<'a> {
    pub inspector: &'a Inspector,
    pub node: &'a Node,
    pub outlet: &'a Outlet,
    store: &'a Store,
    /// Set when following the head, where it learns and later events matter.
    pub(super) watching: Option<Watching>,
    pub(super) checkpoint: Mutex<Checkpoint>,
    pub(super) is_resumed: bool,
    /// Set while the user has been told that the node gives no traces: when it was last asked for them.
    pub(super) outage: Mutex<Option<Instant>>,
}

#[derive(Clone, Copy)]
pub struct Watching {
    /// How many accounts must deploy some code to make it known; 0 for never.
    pub learn_after: usize,
}

impl<'a> Follower<'a> {
    /// Goes on from the store's checkpoint, or else from block `first`.
    pub fn new(
        inspector: &'a Inspector,
        node: &'a Node,
        store: &'a Store,
        outlet: &'a Outlet,
        first: u64,
        watching: Option<Watching>,
    ) -> Result<Self> {
        inspector.tracer.add_node(node);
        if let Some(saved) = store.load_ledger()? {
            inspector.tracer.with_ledger(node.chain(), |ledger| *ledger = saved);
        }
        let saved = store.load()?;
        let is_resumed = saved.is_some();
        let checkpoint = Mutex::new(saved.unwrap_or(Checkpoint { next_block: first, ..Checkpoint::default() }));
        let follower =
            Self { inspector, node, outlet, store, watching, checkpoint, is_resumed, outage: Mutex::default() };
        follower.flush(&mut lock(&follower.checkpoint))?;
        Ok(follower)
    }

    pub fn tally(&self) -> Tally {
        lock(&self.checkpoint).tally
    }

    pub fn next_block(&self) -> u64 {
        lock(&self.checkpoint).next_block
    }

    /// The first block whose alerts may not all have been sent.
    pub fn first_unsettled(&self) -> u64 {
        let checkpoint = lock(&self.checkpoint);
        checkpoint.follow_ups.iter().filter_map(|it| it.alert.subject.block).fold(checkpoint.next_block, u64::min)
    }

    /// Reads the withdrawals before the next block, so that what their recipients pay on is seen as it happens.
    pub fn recall_funding(&self) -> Result<()> {
        let Some(last) = self.next_block().checked_sub(1) else { return Ok(()) };
        Ok(self.inspector.tracer.search_logs(self.node, last)?)
    }

    pub fn publish(&self, inspections: Vec<Inspection>) -> Result<()> {
        let mut checkpoint = lock(&self.checkpoint);
        self.take_all(&mut checkpoint, inspections);
        self.flush(&mut checkpoint)
    }

    pub fn note_gap(&self, cause: &str, help: &str) {
        output::complain(cause, help);
        lock(&self.checkpoint).tally.has_gaps = true;
    }

    /// How often the block's alerts have been withdrawn.
    pub(super) fn returns(&self, block: &Block) -> usize {
        lock(&self.checkpoint).withdrawn.iter().filter(|(_, hash)| *hash == block.hash).count()
    }

    pub fn inspect(&self, block: &Block, creation: &Creation) -> Result<Inspection, Error> {
        let origin = Origin { block, creation, block_returns: self.returns(block) };
        self.inspector.inspect(
            self.node,
            creation.address,
            &creation.runtime_code,
            Some(origin),
            At::Block(block.number()),
        )
    }

    pub(super) fn inspect_all(&self, made: &[(&Block, &Creation)]) -> Vec<Result<Inspection, Error>> {
        threads::map(made.len(), |index| self.inspect(made[index].0, made[index].1))
    }

    /// For the contracts of one block.
    pub(super) fn take_all(&self, checkpoint: &mut Checkpoint, mut inspections: Vec<Inspection>) {
        if self.watching.is_some() {
            flood::fold_copies(&mut inspections);
        }
        inspections.into_iter().for_each(|inspection| self.take(checkpoint, inspection));
    }

    fn take(&self, checkpoint: &mut Checkpoint, inspection: Inspection) {
        checkpoint.tally.contracts += 1;
        checkpoint.tally.partial += usize::from(inspection.is_partial);
        checkpoint.tally.has_gaps |= !inspection.problems.is_empty();
        inspection.problems.iter().for_each(|problem| output::complain(problem, ""));
        if let Some((alert, fingerprint)) = inspection.suspicion {
            let subject = &alert.subject;
            let origin = subject.deployer.zip(subject.block.zip(subject.transaction_index));
            let funding =
                origin.and_then(|(deployer, moment)| self.inspector.tracer.known(subject.chain, deployer, moment));
            // A mixer makes accounts cheap to come by, so what it funds neither counts nor is skipped.
            let learning = self.watching.map(|it| it.learn_after).filter(|&enough| enough > 0 && funding.is_none());
            let is_common = learning.zip(origin).is_some_and(|(enough, (deployer, (block, _)))| {
                let (before, after) = checkpoint.repeats.count(fingerprint, deployer, block, enough);
                if before < enough && after == enough {
                    let code = format!("the code of {:#x} ({fingerprint})", subject.address);
                    say(&format!("{enough} accounts have deployed {code}, so it now counts as known"));
                }
                before >= enough
            });
            if !is_common {
                self.raise(checkpoint, alert.clone());
                match funding {
                    Some(funding) => self.raise(checkpoint, alert.amended(|dossier| dossier.funding = Some(funding))),
                    None => checkpoint.follow_up(Question::Funding, &alert),
                }
            }
        }
        inspection.alerts.into_iter().for_each(|alert| self.raise(checkpoint, alert));
    }

    /// Queues an alert for [`Follower::flush`].
    pub(super) fn raise(&self, checkpoint: &mut Checkpoint, alert: Alert) {
        if alert.status == State::New {
            if alert.severity.level() < self.inspector.min_level {
                return;
            }
            checkpoint.tally.alerts += 1;
            checkpoint.tally.worst = checkpoint.tally.worst.max(Some(alert.severity));
            if let Some(done) = checkpoint.recent.iter_mut().rfind(|done| Some(done.number) == alert.subject.block) {
                done.withdrawals.push(alert.withdrawal());
            }
            let is_unverified = alert.dossier.as_ref().is_some_and(|dossier| dossier.verified != Some(true));
            if is_unverified && self.watching.is_some() && self.inspector.has_source_service() {
                checkpoint.follow_up(Question::Source, &alert);
            }
        }
        checkpoint.unsent.push(alert);
    }

    /// Saves the checkpoint and sends its alerts. A kill in between sends them again after the restart.
    pub(super) fn flush(&self, checkpoint: &mut Checkpoint) -> Result<()> {
        self.inspector.tracer.with_ledger(self.node.chain(), |ledger| self.store.save_ledger(ledger))?;
        self.store.save(checkpoint)?;
        if !checkpoint.unsent.is_empty() {
            checkpoint.unsent.iter().try_for_each(|alert| self.outlet.send(alert))?;
            checkpoint.unsent.clear();
            self.store.save(checkpoint)?;
        }
        Ok(())
    }
}
