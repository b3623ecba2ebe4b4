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
mod stale;
mod timeline;
mod update;
mod verdict;

use evmgate_plugin_api::{Contract, abi};
use rustc_hash::FxHashMap;

use self::control::Control;
use self::reentry::Reentry;
use self::timeline::Timeline;
use crate::{RuleKind, Site};
use evmgate_plugin_api::payment::is_query;

/// A call in a helper is examined in this many of the places where one function inlines it.
const MOST_COPIES: usize = 24;

pub fn sites<'a>(contract: &Contract<'a>, with_notes: bool) -> Vec<Site<'a>> {
    let (mut sites, reentry) = (Vec::new(), Reentry::new(contract));
    for function in contract.entry_points().filter(|function| !function.is(abi::FUNCTION_VIEW)) {
        let mut copies = FxHashMap::default();
        let controlled = function.calls().filter(|&call| !is_query(call)).map(|call| (call, Control::of(call)));
        for (call, control) in controlled.filter(|(_, control)| with_notes || control.is_hostile()) {
            let place = (function.frames.at(call.value().block().record().frame).code, call.value().pc());
            if *copies.entry(place).and_modify(|count| *count += 1).or_insert(1) > MOST_COPIES {
                continue;
            }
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
