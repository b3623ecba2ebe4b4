//! The `graph` detector. Data flow finds each rule's candidate sites and builds their contract graphs; DR-GCN and
//! TMP score the graphs; both together set the level.

mod features;
mod graph;
mod loops;
mod model;
mod payment;
mod reentrancy;
mod site;
mod timestamp;

use evmgate_plugin_api::{Contract, Detector, Error, Finding, Host, Level, Rule};

pub use crate::graph::ContractGraph;
pub use crate::model::{Scores, score};
pub use crate::site::{RuleKind, Site};

pub struct Graph;

impl Detector for Graph {
    const NAME: &'static str = "graph";
    const VERSION: &'static str = env!("CARGO_PKG_VERSION");
    const RULES: &'static [Rule] = &[
        Rule {
            id: RuleKind::Reentrancy.id(),
            summary: "An attacker's code runs while state that the contract relies on is stale",
            fix: "update the state before the call, or hold a lock that every function using this state respects",
            explanation: include_str!("../../../docs/rules/reentrancy.md"),
            level: Level::Error,
        },
        Rule {
            id: RuleKind::Timestamp.id(),
            summary: "Block time is used as chance, or compared for exact equality",
            fix: "take chance from a commit-reveal scheme or a randomness oracle, and compare times with `<` or `>=`",
            explanation: include_str!("../../../docs/rules/timestamp-dependence.md"),
            level: Level::Error,
        },
        Rule {
            id: RuleKind::Loop.id(),
            summary: "Some input makes a loop or a recursion repeat without progress",
            fix: "make every pass move toward an exit, and reject the inputs for which it cannot",
            explanation: include_str!("../../../docs/rules/infinite-loop.md"),
            level: Level::Error,
        },
    ];

    fn check(contract: &Contract, host: &Host) -> Result<(), Error> {
        let mut sites = sites(contract);
        score(&mut sites, host)?;
        for site in sites {
            if let Some(level) = site.level() {
                let score = site.scores.map(|scores| scores.combined().flaw);
                let Site { rule, value, message, evidence, .. } = site;
                host.report(&Finding { rule: rule.id(), level, score, site: Some(value), message, evidence });
            }
        }
        Ok(())
    }
}

/// Every place that a rule considers, safe or not.
pub fn sites<'a>(contract: &Contract<'a>) -> Vec<Site<'a>> {
    let mut sites = reentrancy::sites(contract);
    sites.extend(timestamp::sites(contract));
    sites.extend(loops::sites(contract));
    sites
}
