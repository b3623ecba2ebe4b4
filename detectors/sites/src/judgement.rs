//! How facts and scores together decide a site's level.

use std::hash::Hash;
use std::sync::{Mutex, PoisonError};

use evmgate_plugin_api::{Details, Error, Finding, Host, Level};
use rustc_hash::{FxBuildHasher, FxHashMap};
use serde::{Deserialize, Serialize};

use crate::{RuleKind, Site};

/// Calibrated probabilities.
#[derive(Clone, Copy, Serialize)]
pub struct Score {
    /// That the site is a flaw by the rule's own definition.
    pub flaw: f32,
    /// That it matches the wider definition of the public data sets.
    pub textbook: f32,
}

/// Chosen on validation data.
#[derive(Clone, Copy, Deserialize)]
pub struct Thresholds {
    /// Below this, a warning of the facts drops to a note.
    pub keep: f32,
    /// From this on, a doubtful site is a warning.
    pub raise: f32,
    /// On the textbook score: from these on, a note of the facts stands, and any other site becomes one.
    pub keep_note: f32,
    pub add_note: f32,
}

pub struct Judgement {
    pub level: Option<Level>,
    flaw: f32,
    certainty: f32,
}

fn log_odds(probability: f32) -> f32 {
    let probability = probability.clamp(1e-4, 1.0 - 1e-4);
    (probability / (1.0 - probability)).ln()
}

impl Site<'_> {
    /// A model moves a verdict by one step at most. Only whole evidence makes an error, and no model lowers one.
    pub fn judge(&self, score: Score, thresholds: Thresholds) -> Judgement {
        let (warning, note) = (Some(Level::Warning), Some(Level::Note));
        let (probability, threshold, above, below) = match self.facts {
            Some(Level::Error) => (score.flaw, thresholds.keep, self.facts, self.facts),
            Some(Level::Warning) => (score.flaw, thresholds.keep, warning, note),
            _ if self.is_doubtful && score.flaw >= thresholds.raise => (score.flaw, thresholds.raise, warning, note),
            Some(Level::Note) => (score.textbook, thresholds.keep_note, note, None),
            None => (score.textbook, thresholds.add_note, note, None),
        };
        Judgement {
            level: if probability >= threshold { above } else { below },
            flaw: score.flaw,
            certainty: (log_odds(probability) - log_odds(threshold)).abs().max(f32::MIN_POSITIVE),
        }
    }

    /// A site with no level is reported too, as a vote against another detector's note.
    pub fn report(self, judgement: &Judgement, host: &Host) {
        let Self { rule, value, facts, message, evidence, .. } = self;
        let level = judgement.level.unwrap_or(Level::Note);
        host.report_with(
            &Finding { rule: rule.id(), level, score: Some(judgement.flaw), site: Some(value), message, evidence },
            Details {
                facts: facts.or(Some(Level::Note)),
                certainty: judgement.certainty,
                is_dismissed: judgement.level.is_none(),
                is_whole_contract: rule == RuleKind::LockedEther,
                ..Details::default()
            },
        );
    }
}

/// Remembers what a model answered: many sites look alike, in one contract and across contracts.
pub struct Memo<Input, Output>(Mutex<FxHashMap<Input, Output>>);

impl<Input: Eq + Hash, Output: Clone> Memo<Input, Output> {
    const MOST_ENTRIES: usize = 20_000;

    pub const fn empty() -> Self {
        Self(Mutex::new(FxHashMap::with_hasher(FxBuildHasher)))
    }

    pub fn get(&self, input: Input, run: impl FnOnce(&Input) -> Result<Output, Error>) -> Result<Output, Error> {
        let entries = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let known = entries().get(&input).cloned();
        let output = known.map_or_else(|| run(&input), Ok)?;
        let mut entries = entries();
        if entries.len() >= Self::MOST_ENTRIES {
            entries.clear();
        }
        Ok(entries.entry(input).or_insert(output).clone())
    }
}
