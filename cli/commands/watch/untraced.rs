//! Blocks that the node gave no traces of, in which contracts may have made contracts unseen.
//!
//! `scan` fails on them. `watch` must not fall behind, so it moves on, raises an alert, and asks again later.

use std::cmp::Reverse;
use std::time::{Duration, Instant};

use anyhow::Result;
use evmgate_chain::{Activity, Address, Block, Error, Fault, Untraced, networks};
use serde::{Deserialize, Serialize};

use super::Follower;
use super::store::Checkpoint;
use crate::commands::scan::alert::{Alert, Subject};
use crate::commands::scan::{lock, may_create, say, say_once};
use crate::output;

const MISSED: &str = "contracts made by factories are not seen";
const FIRST_PAUSE: Duration = Duration::from_secs(1);
const LONGEST_PAUSE: Duration = Duration::from_secs(300);
const MOST_TRIES: u32 = 16;
/// Beyond this, the oldest block is given up.
const CAPACITY: usize = 4096;
/// How often a node is asked again while it traces nothing at all.
const OUTAGE_PAUSE: Duration = Duration::from_secs(5);

#[derive(Clone, Serialize, Deserialize)]
pub struct Retrace {
    pub block: u64,
    /// The block's contracts that have been checked.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    checked: Vec<Address>,
    tries: u32,
    /// Whether an alert has told of it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    is_told: bool,
    #[serde(skip, default = "Instant::now")]
    due: Instant,
}

impl Follower<'_> {
    /// The first of these transactions that may have made a contract.
    fn first_maker(&self, block: &Block, indices: &[usize]) -> Option<usize> {
        let may_make = |&index: &usize| {
            self.node.code_run_by(block, index).map_or(true, |code| code.is_some_and(|code| may_create(&code)))
        };
        indices.iter().copied().find(may_make)
    }

    /// For `scan`: makes it incomplete if one of these transactions can hide a contract, and says whether it did.
    pub fn note_untraced(&self, block: &Block, Untraced { error, indices }: &Untraced) -> bool {
        let (chain, number) = (networks::name(self.node.chain()), block.number());
        let cause = match error.fault {
            _ if indices.is_empty() => return false,
            Fault::Unsupported | Fault::Pruned if lock(&self.outage).is_some() => return true,
            Fault::Unsupported | Fault::Pruned => {
                let Some(index) = self.first_maker(block, indices) else { return false };
                *lock(&self.outage) = Some(Instant::now());
                let (transaction, _) = block.transaction(index);
                format!("{chain}: no traces, so {MISSED}, and {transaction} may have made some: {error}")
            }
            _ => format!("{chain}: no traces of block {number}, so there {MISSED}: {error}"),
        };
        self.note_gap(
            &cause,
            "use a node with traces, or give --no-traces to check only what transactions create directly",
        );
        true
    }

    /// For `watch`: notes whether a block must be traced again.
    pub(super) fn put_off(&self, checkpoint: &mut Checkpoint, block: &Block, activity: &Activity) {
        let (chain, number) = (networks::name(self.node.chain()), block.number());
        let Some(Untraced { error, .. }) = &activity.untraced else {
            lock(&self.outage).take_if(|_| !block.is_empty());
            return;
        };
        match error.fault {
            Fault::Unsupported | Fault::Pruned => say_once(&format!("{chain}: no traces, so {MISSED}: {error}")),
            _ => say(&format!(
                "{chain}: no traces of block {number}, so there {MISSED} until the node gives them: {error}"
            )),
        }
        let checked = activity.creations.iter().map(|creation| creation.address).collect();
        let due = Instant::now() + FIRST_PAUSE;
        checkpoint.retraces.push_back(Retrace { block: number, checked, tries: 0, is_told: false, due });
        if checkpoint.retraces.len() > CAPACITY {
            checkpoint.retraces.pop_front();
            say_once(&format!("{chain}: the oldest blocks without traces are given up; `evmgate scan` can check them"));
        }
    }

    /// Asks again for one block's traces. False if none is due.
    pub(super) fn retrace_one(&self) -> Result<bool> {
        if lock(&self.outage).is_some_and(|asked| asked.elapsed() < OUTAGE_PAUSE) {
            return Ok(false);
        }
        let (open, reorganisations) = {
            let checkpoint = lock(&self.checkpoint);
            let due = checkpoint.retraces.iter().filter(|it| it.due <= Instant::now());
            let Some(open) = due.min_by_key(|it| (it.tries, Reverse(it.block))) else { return Ok(false) };
            (open.clone(), checkpoint.reorganisations)
        };
        let retraced = self.retrace(&open);
        let mut checkpoint = lock(&self.checkpoint);
        let at = checkpoint.retraces.iter().position(|it| it.block == open.block);
        // What was read may be of a branch that has been withdrawn since.
        let Some(at) = at.filter(|_| checkpoint.reorganisations == reorganisations) else { return Ok(true) };
        let is_done = retraced.is_ok_and(|apply| apply(&mut checkpoint, at));
        let chain = networks::name(self.node.chain());
        if is_done {
            checkpoint.retraces.remove(at);
        } else if open.tries + 1 >= MOST_TRIES {
            output::complain(
                &format!("{chain}: gave up on the traces of block {}", open.block),
                "`evmgate scan` can check it",
            );
            checkpoint.retraces.remove(at);
        } else {
            let retrace = &mut checkpoint.retraces[at];
            retrace.tries += 1;
            retrace.due = Instant::now() + LONGEST_PAUSE.min(FIRST_PAUSE * (1 << retrace.tries));
        }
        self.flush(&mut checkpoint).map(|()| true)
    }

    /// Does the slow part. What it returns records the result, and says whether the block is done.
    fn retrace(&self, open: &Retrace) -> Result<impl FnOnce(&mut Checkpoint, usize) -> bool, Error> {
        let block = self.node.block(open.block)?;
        if lock(&self.checkpoint).recent.iter().any(|done| done.number == open.block && done.hash != block.hash) {
            return Err(Error::new(Fault::Reorganised, ""));
        }
        let mut activity = self.node.hurried(false).activity(&block).unwrap_or_else(|error| Activity {
            untraced: Some(Untraced { error, indices: block.indices() }),
            ..Activity::default()
        });
        activity.creations.retain(|creation| !open.checked.contains(&creation.address));
        let made: Vec<_> = activity.creations.iter().map(|creation| (&block, creation)).collect();
        let inspections = self.inspect_all(&made).into_iter().collect::<Result<Vec<_>, _>>()?;
        let sight = self.inspector.tracer.look(self.node, &block, std::mem::take(&mut activity.payments))?;
        let maker = activity.untraced.as_ref().and_then(|untraced| self.first_maker(&block, &untraced.indices));
        let alert = maker.map(|index| {
            let (transaction, address) = block.transaction(index);
            let subject = Subject {
                transaction: Some(transaction),
                transaction_index: Some(index as u64),
                ..self.inspector.subject(self.node.chain(), address, Some(&block), self.returns(&block))
            };
            let message = "the node gives no traces, so the contracts that this transaction may have made are not \
                           checked, nor those of later ones until it does";
            Alert::incomplete(&subject, message.to_owned(), "traces")
        });
        let is_traced = activity.untraced.is_none();
        Ok(move |checkpoint: &mut Checkpoint, at: usize| {
            checkpoint.retraces[at].checked.extend(activity.creations.iter().map(|creation| creation.address));
            self.inspector.tracer.note(self.node.chain(), &sight);
            self.take_all(checkpoint, inspections);
            let mut outage = lock(&self.outage);
            let (is_done, is_told) = (alert.is_none(), std::mem::replace(&mut checkpoint.retraces[at].is_told, true));
            match alert {
                _ if is_traced => *outage = None,
                // One alert stands for all blocks until traces work again.
                Some(alert) if !is_told && outage.is_none() => {
                    self.raise(checkpoint, alert);
                    *outage = Some(Instant::now());
                }
                _ => *outage = outage.map(|_| Instant::now()),
            }
            is_done
        })
    }
}
