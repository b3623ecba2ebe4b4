//! A candidate site, and how facts and scores decide its level.

use evmgate_plugin_api::{Evidence, Level, Value};

use crate::model::thresholds;
use crate::{ContractGraph, Scores};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum RuleKind {
    Reentrancy,
    Timestamp,
    Loop,
}

impl RuleKind {
    pub const ALL: [Self; 3] = [Self::Reentrancy, Self::Timestamp, Self::Loop];

    pub const fn id(self) -> &'static str {
        match self {
            Self::Reentrancy => "reentrancy",
            Self::Timestamp => "timestamp-dependence",
            Self::Loop => "infinite-loop",
        }
    }
}

pub struct Site<'a> {
    pub rule: RuleKind,
    pub value: Value<'a>,
    /// The level by data flow alone.
    pub facts: Option<Level>,
    /// Whether data flow leaves the question open, so that the models may raise a note to a warning.
    pub is_doubtful: bool,
    pub message: String,
    pub evidence: Vec<Evidence<'a>>,
    pub graph: ContractGraph,
    pub scores: Option<Scores>,
}

impl Site<'_> {
    /// The level to report; `None` also before scoring. The models move a verdict by one step at most, and only
    /// whole evidence makes an error.
    pub fn level(&self) -> Option<Level> {
        let (score, thresholds) = (self.scores?.combined(), thresholds(self.rule));
        match self.facts {
            Some(Level::Error) if score.flaw >= thresholds.keep => Some(Level::Error),
            Some(Level::Error) => Some(Level::Warning),
            Some(Level::Warning) if score.flaw >= thresholds.keep => Some(Level::Warning),
            Some(Level::Warning) => Some(Level::Note),
            _ if self.is_doubtful && score.flaw >= thresholds.raise => Some(Level::Warning),
            Some(Level::Note) => (score.textbook >= thresholds.keep_note).then_some(Level::Note),
            None => (score.textbook >= thresholds.add_note).then_some(Level::Note),
        }
    }
}
