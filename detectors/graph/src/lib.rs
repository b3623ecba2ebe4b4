//! The `graph` detector: DR-GCN and TMP score the contract graph of each site that data flow proposes.

mod model;

use evmgate_plugin_api::{Contract, Detector, Error, Host, Rule};
use evmgate_sites::RuleKind;
pub use evmgate_sites::{ContractGraph, Site};

pub use crate::model::Scores;

pub struct Graph;

impl Detector for Graph {
    const NAME: &'static str = "graph";
    const VERSION: &'static str = env!("CARGO_PKG_VERSION");
    const RULES: &'static [Rule] = &[RuleKind::Reentrancy.rule(), RuleKind::Timestamp.rule(), RuleKind::Loop.rule()];

    fn check(contract: &Contract, host: &Host) -> Result<(), Error> {
        for site in sites(contract, host) {
            let judgement = Scores::of(&site, host)?.judge(&site);
            site.report(&judgement, host);
        }
        Ok(())
    }
}

pub fn sites<'a>(contract: &Contract<'a>, host: &Host) -> Vec<Site<'a>> {
    evmgate_sites::find(contract, &[RuleKind::Reentrancy, RuleKind::Timestamp, RuleKind::Loop], host)
}
