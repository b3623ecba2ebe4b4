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

use evmgate_plugin_api::{Contract, Evidence, Level, Value};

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

pub fn find<'a>(contract: &Contract<'a>, rules: &[RuleKind]) -> Vec<Site<'a>> {
    let of_rule = |rule: &RuleKind| match rule {
        RuleKind::Reentrancy => reentrancy::sites(contract),
        RuleKind::Timestamp => timestamp::sites(contract),
        RuleKind::Loop => loops::sites(contract),
        RuleKind::Overflow => overflow::sites(contract),
        RuleKind::LockedEther => locked_ether::sites(contract),
    };
    rules.iter().flat_map(of_rule).collect()
}
