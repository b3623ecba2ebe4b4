//! The other functions that rely on a stale place.

use std::cell::LazyCell;

use evmgate_plugin_api::{Access, Value, abi};

use super::holdings::has_paid;
use super::influence::{EITHER, WITH};
use super::reentry::Turn;
use super::stale::LateWrite;
use super::timeline::Timeline;
use super::update::{Update, staleness};
use evmgate_plugin_api::payment::holding;

/// `reads` are those of the place that the attacker can reach, grouped by function.
pub fn look<'a>(late: &mut LateWrite<'a>, reads: Vec<Access<'a>>, timeline: &Timeline<'a, '_>, turn: &Turn<'a, '_>) {
    if reads.is_empty() {
        return;
    }
    let updated = timeline.settled_writes();
    let is_shown = |read: Access| read.value().function().is(abi::FUNCTION_VIEW);
    late.is_shown_apart = late.is_shown_apart
        || reads.iter().copied().any(is_shown) && updated.iter().any(|&early| turn.reads_of(early).any(is_shown));
    for reads in reads.chunk_by(|a, b| a.value().function().id == b.value().function().id) {
        let (function, first) = (reads[0].value().function(), Some(reads[0]));
        let effects = turn.reentry.effects(function);
        let influence = turn.reentry.influence(function, &reads.iter().map(|read| read.value()).collect::<Vec<_>>());
        let settled = timeline.settled_reads(&effects);
        let is_paid_from = |&read: &Value| holding(read).is_some_and(|asset| has_paid(timeline, asset));
        let changed = settled.iter().filter(|read| !read.overlaps(late.write)).map(|read| read.value());
        let changed: Vec<Value> = changed.chain(effects.holdings.iter().copied().filter(is_paid_from)).collect();
        let changed = (!changed.is_empty()).then(|| turn.reentry.influence(function, &changed));
        if function.is(abi::FUNCTION_VIEW) {
            late.view_mix =
                late.view_mix.or(first.filter(|_| changed.is_some_and(|it| influence.is_returned_with(&it))));
        } else if [late.other_mix, late.other_reliance, late.other_pledge].iter().any(Option::is_none)
            && turn.has_effect(function)
        {
            let ratios = changed.map_or_else(Vec::new, |changed| influence.ratios_with(&changed));
            if late.other_mix.is_none() && !ratios.is_empty() {
                let priced = turn.reentry.influence(function, &ratios).reliance(None, &effects.leads_to_payment);
                late.other_mix = first.filter(|_| priced.pays | priced.credits != 0);
            }
            let reliance = influence.reliance(Some(late.write), &effects.leads_to_payment);
            let gates = if reliance.gates_on_existence && late.staleness == EITHER { 0 } else { reliance.gates };
            // Spending from a balance, or moving all of it, relies on it even with no check but the compiler's.
            let is_moved = LazyCell::new(|| {
                effects.writes.iter().filter_map(|&it| Update::of(it)).any(|it| influence.on(it.amount) != 0)
            });
            let spends = |&write: &Access| {
                write.keys().len() > 0
                    && write.overlaps_field(late.write)
                    && staleness(write) == WITH
                    && (Update::of(write).is_some() || *is_moved)
                    && reads.iter().any(|read| read.same_place(write))
            };
            let favoured =
                gates | reliance.pays | reliance.credits | if effects.writes.iter().any(spends) { WITH } else { 0 };
            late.other_reliance = late.other_reliance.or(first.filter(|_| favoured & late.staleness != 0));
            let is_left_alone = || !effects.writes.iter().any(|write| write.overlaps(late.write));
            late.other_pledge =
                late.other_pledge.or(first.filter(|_| gates == WITH && late.staleness == WITH && is_left_alone()));
        }
    }
}
