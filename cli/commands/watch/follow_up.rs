//! What is found out about a suspicious contract after its alert, so that no slow search delays that.

use std::collections::VecDeque;
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result};
use evmgate_chain::{Error, Funding};
use serde::{Deserialize, Serialize};

use super::Follower;
use super::store::Checkpoint;
use crate::commands::scan::alert::Alert;
use crate::commands::scan::{lock, say};

/// Source is mostly published within minutes of a deployment.
const SOURCE_PAUSES: [u64; 6] = [5, 25, 90, 480, 3000, 18_000];
const SOURCE_TIMEOUT: Duration = Duration::from_secs(5);
const LONGEST_FUNDING_PAUSE: u64 = 300;
const MOST_FUNDING_TRIES: u32 = 24;
/// Beyond this, the oldest that has been tried is given up; beyond four times this, the oldest of all.
const CAPACITY: usize = 500;

#[derive(Clone, Serialize, Deserialize)]
pub struct FollowUp {
    question: Question,
    pub alert: Alert,
    tries: u32,
    /// In seconds since 1970.
    due: u64,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Question {
    Funding,
    Source,
}

enum Answer {
    Funded(Funding),
    Verified,
}

fn now() -> u64 {
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs()
}

impl FollowUp {
    fn is(&self, other: &Self) -> bool {
        self.question == other.question && self.alert.id == other.alert.id
    }

    /// The contracts of one transaction share their deployer, and so one search.
    fn shares_answer(&self, other: &Self) -> bool {
        let origin = |it: &Self| (it.question, it.alert.subject.block_hash, it.alert.subject.transaction);
        self.is(other) || self.question == Question::Funding && origin(self) == origin(other)
    }

    fn is_waiting(&self) -> bool {
        self.question == Question::Funding && self.tries == 0
    }
}

impl Checkpoint {
    pub fn follow_up(&mut self, question: Question, alert: &Alert) {
        let due = if question == Question::Source { now() + SOURCE_PAUSES[0] } else { 0 };
        self.follow_ups.push_back(FollowUp { question, alert: alert.clone(), tries: 0, due });
        let is_full = self.follow_ups.len() > 4 * CAPACITY;
        if self.follow_ups.len() > CAPACITY
            && let Some(at) = self.follow_ups.iter().position(|it| !it.is_waiting()).or(is_full.then_some(0))
            && let Some(oldest) = self.follow_ups.remove(at)
            && oldest.question == Question::Funding
        {
            say(&format!("{:#x}: gave up tracing its deployer's funding", oldest.alert.subject.address));
        }
    }

    /// Whether blocks should wait for the funding searches to catch up.
    pub fn is_backed_up(&self) -> bool {
        self.follow_ups.iter().filter(|it| it.is_waiting()).count() > CAPACITY / 2
    }
}

impl Follower<'_> {
    /// Answers every open question, or fails.
    pub fn settle_all(&self) -> Result<()> {
        while let Some(open) = { lock(&self.checkpoint).follow_ups.front().cloned() } {
            let address = open.alert.subject.address;
            let answer = self.ask(&open).with_context(|| format!("cannot trace the funding of {address:#x}"))?;
            self.close(&open, answer, None)?;
        }
        Ok(())
    }

    /// Tries the question that has been due longest. False if none is due.
    pub fn settle_one(&self) -> Result<bool> {
        let due =
            lock(&self.checkpoint).follow_ups.iter().filter(|it| it.due <= now()).min_by_key(|it| it.due).cloned();
        let Some(open) = due else { return Ok(false) };
        match (self.ask(&open), open.question) {
            (Ok(None), Question::Source) => {
                self.close(&open, None, SOURCE_PAUSES.get(open.tries as usize + 1).copied())?
            }
            (Ok(answer), _) => self.close(&open, answer, None)?,
            (Err(error), _) if open.tries >= MOST_FUNDING_TRIES => {
                say(&format!("{:#x}: gave up tracing its deployer's funding: {error}", open.alert.subject.address));
                self.close(&open, None, None)?;
            }
            (Err(error), _) => {
                say(&format!(
                    "{:#x}: its deployer's funding will be traced again: {error}",
                    open.alert.subject.address
                ));
                self.close(&open, None, Some(LONGEST_FUNDING_PAUSE.min(1 << open.tries.min(16))))?;
            }
        }
        Ok(true)
    }

    fn ask(&self, open: &FollowUp) -> Result<Option<Answer>, Error> {
        let subject = &open.alert.subject;
        Ok(match (open.question, subject.deployer, subject.block.zip(subject.transaction_index)) {
            (Question::Funding, Some(deployer), Some(moment)) => {
                self.inspector.tracer.trace(subject.chain, deployer, moment)?.map(Answer::Funded)
            }
            (Question::Funding, ..) => None,
            (Question::Source, ..) => {
                (self.inspector.is_verified(subject, SOURCE_TIMEOUT) == Some(true)).then_some(Answer::Verified)
            }
        })
    }

    /// Sends the answer, or puts the question off for `pause` seconds.
    fn close(&self, asked: &FollowUp, answer: Option<Answer>, pause: Option<u64>) -> Result<()> {
        let mut checkpoint = lock(&self.checkpoint);
        // A reorganisation may have taken them away in the meantime.
        let (closed, open): (VecDeque<_>, _) = checkpoint.follow_ups.drain(..).partition(|it| it.shares_answer(asked));
        checkpoint.follow_ups = open;
        for follow_up in closed {
            if let Some(answer) = &answer {
                let amended = follow_up.alert.amended(|dossier| match answer {
                    Answer::Funded(funding) => dossier.funding = Some(funding.clone()),
                    Answer::Verified => dossier.verified = Some(true),
                });
                self.raise(&mut checkpoint, amended);
            }
            let again = |pause| FollowUp { tries: follow_up.tries + 1, due: now() + pause, ..follow_up };
            checkpoint.follow_ups.extend(pause.map(again));
        }
        self.flush(&mut checkpoint)
    }
}
