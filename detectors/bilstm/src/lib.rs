//! The `bilstm` detector: a bidirectional LSTM with attention scores the opcode slice of each site that data flow
//! proposes.

mod model;
mod slice;
mod tokens;

use evmgate_plugin_api::{Contract, Detector, Error, Evidence, Host, Rule, Value, abi, give_up, op};
use evmgate_sites::RuleKind::{self, LockedEther, Overflow, Reentrancy, Timestamp};
pub use evmgate_sites::Site;

pub use crate::model::Reading;
pub use crate::slice::Slice;
pub use crate::tokens::whole_code;

/// In the order of the model's outputs.
const RULES: [RuleKind; 4] = [Overflow, LockedEther, Timestamp, Reentrancy];
const MOST_PICKS: usize = 2;

pub struct Bilstm;

impl Detector for Bilstm {
    const NAME: &'static str = "bilstm";
    const VERSION: &'static str = env!("CARGO_PKG_VERSION");
    const RULES: &'static [Rule] = &[Overflow.rule(), LockedEther.rule(), Timestamp.rule(), Reentrancy.rule()];

    fn check(contract: &Contract, host: &Host) -> Result<(), Error> {
        let found = evmgate_sites::find(contract, &RULES, host);
        // Only for timestamps does this model find notes that the facts do not.
        for mut site in found.sites.into_iter().filter(|site| site.facts.is_some() || site.rule == Timestamp) {
            let slice = Slice::of(&site, contract);
            let reading = Reading::of(site.rule, &slice, host)?;
            add_evidence(&mut site, &slice, &reading.attention);
            let judgement = reading.judge(&site);
            site.report(&judgement, host);
        }
        if found.is_whole { Ok(()) } else { give_up() }
    }
}

pub fn sites<'a>(contract: &Contract<'a>, host: &Host) -> Vec<Site<'a>> {
    evmgate_sites::find(contract, &RULES, host).sites
}

/// Adds the statements that drew more than their share of the model's attention.
fn add_evidence<'a>(site: &mut Site<'a>, slice: &Slice<'a>, attention: &[f32]) {
    let share = 1.0 / attention.len() as f32;
    let mut weighed: Vec<_> = slice.values.iter().zip(attention).filter(|(_, weight)| **weight > share).collect();
    weighed.sort_by(|a, b| b.1.total_cmp(a.1));
    let mut picks: Vec<Evidence> = Vec::new();
    for (&value, label) in weighed.into_iter().filter_map(|(value, _)| Some((value, label(*value)?))) {
        if picks.len() < MOST_PICKS && site.evidence.iter().chain(&picks).all(|step| step.at != value) {
            picks.push(Evidence::new(value, label));
        }
    }
    for pick in picks {
        let is_later = |step: &Evidence| step.at.function().id == pick.at.function().id && step.at.id() > pick.at.id();
        site.evidence.insert(site.evidence.iter().position(is_later).unwrap_or(site.evidence.len()), pick);
    }
}

fn label(value: Value) -> Option<&'static str> {
    match value.op() {
        op::JUMPI if value.block().is(abi::BLOCK_BOILERPLATE) => None,
        op::JUMPI => Some("this check does not prevent it"),
        op::SLOAD | op::TLOAD => Some("this state bears on it"),
        op::SSTORE | op::TSTORE => Some("this write bears on it"),
        operation => op::is_call(operation).then_some("this call bears on it"),
    }
}
