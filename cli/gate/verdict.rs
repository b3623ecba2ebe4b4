//! The outcome of the gate, as reports see it.

use std::path::PathBuf;

use evmgate_project::Discovery;

use super::names::Names;
use super::record::Record;
use crate::finding::{Finding, Rule};

#[derive(Default)]
pub struct Verdict {
    pub discovery: Discovery,
    pub rules: Vec<Rule>,
    /// The new ones.
    pub findings: Vec<Finding>,
    pub changes: Changes,
    pub fails: bool,
    /// Whether something is accepted that an earlier commit could show to be another bug by now.
    pub needs_base: bool,
}

/// All that a reviewer should know beside the new findings.
#[derive(Default)]
pub struct Changes {
    /// The commit that was compared with.
    pub base: Option<String>,
    pub names: Names,
    pub accepted: Vec<Accepted>,
    pub fixed: Vec<Record>,
    /// Whether the baseline holds any of `fixed`.
    pub can_prune: bool,
    pub notices: Vec<Notice>,
}

pub struct Accepted {
    pub finding: Finding,
    pub by: AcceptedBy,
    pub reason: String,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum AcceptedBy {
    /// A comment that the change under check adds.
    NewComment,
    Comment,
    Baseline,
    Base,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Notice {
    pub path: PathBuf,
    /// 0 for a folder.
    pub line: usize,
    pub kind: &'static str,
    pub message: String,
}

impl Notice {
    /// `file`, with the line if there is one.
    pub fn position(&self, file: String) -> String {
        if self.line == 0 { file } else { format!("{file}:{}", self.line) }
    }
}

impl AcceptedBy {
    pub fn name(self) -> &'static str {
        match self {
            Self::NewComment => "new-comment",
            Self::Comment => "comment",
            Self::Baseline => "baseline",
            Self::Base => "base",
        }
    }

    pub fn phrase(self) -> &'static str {
        match self {
            Self::NewComment => "ignored by this change",
            Self::Comment => "ignored by a comment",
            Self::Baseline => "in the baseline",
            Self::Base => "there before this change",
        }
    }
}
