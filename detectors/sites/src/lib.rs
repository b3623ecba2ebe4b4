//! Data flow proposes each rule's sites, and says what level the facts alone support. The `graph` and `bilstm`
//! detectors then score those sites.

mod features;
mod graph;
mod judgement;
mod locked_ether;
mod loops;
mod overflow;
mod reentrancy;
mod rules;
mod timestamp;

use evmgate_plugin_api::{Contract, Evidence, Host, Level, Value};

pub use crate::features::{EdgeKind, Feature};
pub use crate::graph::ContractGraph;
pub use crate::judgement::{Judgement, Memo, Score, Thresholds};
pub use crate::rules::RuleKind;

/// A place that a rule considers, safe or not.
pub struct Site<'a> {
    pub rule: RuleKind,
    pub value: Value<'a>,
    /// The level by data flow alone.
    pub facts: Option<Level>,
    /// Whether data flow leaves the question open, so that the models may raise a note to a warning.
    pub is_doubtful: bool,
    pub message: String,
    pub evidence: Vec<Evidence<'a>>,
    /// Empty for the rules that have no graph model.
    pub graph: ContractGraph,
}

/// Only those that can come out as a warning or an error, unless the host wants notes.
pub fn find<'a>(contract: &Contract<'a>, rules: &[RuleKind], host: &Host) -> Vec<Site<'a>> {
    // Most contracts have no such site, and the second detector of a rule need not search again to learn that.
    static IS_CLEAR: Memo<(u64, RuleKind), bool> = Memo::empty();
    let with_notes = host.wants_notes();
    let of_rule = |&rule: &RuleKind| {
        let mut found = None;
        let mut search = |_: &_| Ok(found.insert(rule.sites(contract, with_notes)).is_empty());
        match host.serial().map(|serial| IS_CLEAR.get((serial, rule), &mut search)) {
            Some(Ok(true)) => Vec::new(),
            _ => found.unwrap_or_else(|| rule.sites(contract, with_notes)),
        }
    };
    rules.iter().flat_map(of_rule).collect()
}

impl RuleKind {
    fn sites<'a>(self, contract: &Contract<'a>, with_notes: bool) -> Vec<Site<'a>> {
        let mut sites = match self {
            Self::Reentrancy => reentrancy::sites(contract, with_notes),
            Self::Timestamp => timestamp::sites(contract, with_notes),
            Self::Loop => loops::sites(contract),
            Self::Overflow => overflow::sites(contract, with_notes),
            Self::LockedEther => locked_ether::sites(contract),
        };
        sites.retain(|site| with_notes || site.is_doubtful || site.facts > Some(Level::Note));
        sites
    }
}
