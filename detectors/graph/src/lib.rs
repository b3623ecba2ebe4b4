//! The `graph` detector: DR-GCN and TMP score the contract graph of each site that data flow proposes.

mod model;

use evmgate_plugin_api::{Contract, Detector, Error, Host, Rule, give_up};
use evmgate_sites::RuleKind;
pub use evmgate_sites::{ContractGraph, Site};

pub use crate::model::Scores;

const RULES: [RuleKind; 3] = [RuleKind::Reentrancy, RuleKind::Timestamp, RuleKind::Loop];

pub struct Graph;

impl Detector for Graph {
    const NAME: &'static str = "graph";
    const VERSION: &'static str = env!("CARGO_PKG_VERSION");
    const RULES: &'static [Rule] = &[RuleKind::Reentrancy.rule(), RuleKind::Timestamp.rule(), RuleKind::Loop.rule()];

    fn check(contract: &Contract, host: &Host) -> Result<(), Error> {
        let found = evmgate_sites::find(contract, &RULES, host);
        for site in found.sites {
            let judgement = Scores::of(&site, host)?.judge(&site);
            site.report(&judgement, host);
        }
        if found.is_whole { Ok(()) } else { give_up() }
    }
}

pub fn sites<'a>(contract: &Contract<'a>, host: &Host) -> Vec<Site<'a>> {
    evmgate_sites::find(contract, &RULES, host).sites
}
