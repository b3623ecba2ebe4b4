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

use evmgate_plugin_api::{Contract, Evidence, Host, Level, Value, bounded};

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

pub struct Found<'a> {
    pub sites: Vec<Site<'a>>,
    /// False if some rule took too much work. The other rules' sites are there all the same.
    pub is_whole: bool,
}

/// Only those that can come out as a warning or an error, unless the host wants notes.
///
/// Each rule has an allowance of steps to itself. With one for all, what a detector has left would depend on whether
/// another thread had already found some rule clear.
pub fn find<'a>(contract: &Contract<'a>, rules: &[RuleKind], host: &Host) -> Found<'a> {
    // Most contracts have no such site, and the second detector of a rule need not search again to learn that.
    static COUNTS: Memo<(u64, RuleKind), Option<usize>> = Memo::empty();
    let of_rule = |&rule: &RuleKind| {
        let search = || bounded(|| rule.sites(contract, host.wants_notes()));
        let mut found = None;
        let count = |_: &_| Ok(found.insert(search()).as_ref().map(Vec::len));
        match host.serial().map(|serial| COUNTS.get((serial, rule), count)) {
            Some(Ok(None)) => None,
            Some(Ok(Some(0))) => Some(Vec::new()),
            _ => found.unwrap_or_else(search),
        }
    };
    let found: Vec<_> = rules.iter().map(of_rule).collect();
    Found { is_whole: found.iter().all(Option::is_some), sites: found.into_iter().flatten().flatten().collect() }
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
