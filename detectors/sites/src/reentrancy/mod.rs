//! Reentrancy. A site is a call; it is a flaw if an attacker runs during it, some state is stale then, and the
//! attacker can get to code that relies on that state.

mod across;
mod control;
mod drawing;
mod effects;
mod holdings;
mod influence;
mod locks;
mod reentry;
mod slots;
mod stale;
mod timeline;
mod turn;
mod update;
mod verdict;

use evmgate_plugin_api::{Contract, abi};

use self::control::Control;
use self::reentry::Reentry;
use self::timeline::Timeline;
use crate::{RuleKind, Site};
use evmgate_plugin_api::payment::is_query;

pub fn sites<'a>(contract: &Contract<'a>, with_notes: bool) -> Vec<Site<'a>> {
    let (mut sites, reentry) = (Vec::new(), Reentry::new(contract));
    for function in contract.entry_points().filter(|function| !function.is(abi::FUNCTION_VIEW)) {
        let controlled = function.calls().filter(|&call| !is_query(call)).map(|call| (call, Control::of(call)));
        for (call, control) in controlled.filter(|(_, control)| with_notes || control.is_hostile()) {
            let effects = reentry.effects(function);
            let timeline = Timeline::new(call, &effects);
            if !timeline.has_later_effects() && !call.is_delegated() {
                continue;
            }
            let late_writes = stale::late_writes(&timeline, &control, &reentry);
            let outside = holdings::examine(&timeline, &control, &reentry);
            let verdict = verdict::judge(&timeline, &control, &late_writes, &outside);
            sites.push(Site {
                rule: RuleKind::Reentrancy,
                value: call.value(),
                facts: verdict.level,
                is_doubtful: verdict.is_doubtful,
                message: verdict.message,
                evidence: verdict.evidence,
                graph: drawing::draw(&timeline, &control, &late_writes, &outside),
            });
        }
    }
    sites
}
