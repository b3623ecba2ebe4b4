//! The other functions that rely on a stale place.

use std::cell::LazyCell;
use std::rc::Rc;

use evmgate_plugin_api::payment::holding;
use evmgate_plugin_api::{Access, Value, abi};

use super::control::is_callers;
use super::holdings::has_paid;
use super::influence::{EITHER, Influence, WITH};
use super::stale::LateWrite;
use super::timeline::Timeline;
use super::turn::{Field, Turn};
use super::update::{Update, staleness};

/// Whose entries the reads may be of.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Accounts {
    Any,
    /// Not `balances[msg.sender]`.
    Named,
}

/// The reads of a place that the attacker can reach, whichever call it is stale during.
#[derive(Default)]
pub struct Readers<'a> {
    /// As `other_reliance` and `other_pledge` in [`LateWrite`].
    reliance: Option<Access<'a>>,
    pledge: Option<Access<'a>>,
    /// For each view, and each function that divides with the place: its first read, and where its reads go.
    combiners: Vec<(Access<'a>, Rc<Influence<'a>>)>,
}

pub fn look<'a>(late: &mut LateWrite<'a>, accounts: Accounts, timeline: &Timeline<'a, '_>, turn: &Turn<'a, '_>) {
    let key = (Field::of(late.write), late.staleness, accounts);
    let readers = turn.scope.readers.get(key, || readers(late, accounts, turn));
    late.other_reliance = late.other_reliance.or(readers.reliance);
    late.other_pledge = late.other_pledge.or(readers.pledge);
    let is_shown = |read: Access| read.value().function().is(abi::FUNCTION_VIEW);
    late.is_shown_apart = late.is_shown_apart
        || readers.combiners.iter().any(|&(read, _)| is_shown(read))
            && timeline.settled_writes().iter().any(|&early| turn.shows(early));
    for &(read, ref influence) in &readers.combiners {
        let mix = if is_shown(read) { &mut late.view_mix } else { &mut late.other_mix };
        if mix.is_some() {
            continue;
        }
        let function = read.value().function();
        let effects = turn.reentry.effects(function);
        let settled = timeline.settled_reads(&effects);
        let is_paid_from = |&read: &Value| holding(read).is_some_and(|asset| has_paid(timeline, asset));
        let changed = settled.iter().filter(|read| !read.overlaps(late.write)).map(|read| read.value());
        let changed: Vec<Value> = changed.chain(effects.holdings.iter().copied().filter(is_paid_from)).collect();
        if changed.is_empty() {
            continue;
        }
        let changed = turn.reentry.influence(function, &changed);
        let prices = |ratios: Vec<Value>| {
            let priced = (!ratios.is_empty()).then(|| turn.reentry.influence(function, &ratios));
            priced.map(|it| it.reliance(None, &effects.leads_to_payment)).is_some_and(|it| it.pays | it.credits != 0)
        };
        let mixes =
            if is_shown(read) { influence.is_returned_with(&changed) } else { prices(influence.ratios_with(&changed)) };
        *mix = mixes.then_some(read);
    }
}

fn readers<'a>(late: &LateWrite<'a>, accounts: Accounts, turn: &Turn<'a, '_>) -> Readers<'a> {
    let reads: Vec<Access> =
        turn.reads_of(late.write).filter(|&read| accounts == Accounts::Any || !is_callers(read)).collect();
    let mut readers = Readers::default();
    for reads in reads.chunk_by(|a, b| a.value().function().id == b.value().function().id) {
        let (function, first) = (reads[0].value().function(), reads[0]);
        let is_view = function.is(abi::FUNCTION_VIEW);
        if !is_view && !turn.has_effect(function) {
            continue;
        }
        let influence = turn.reentry.influence(function, &reads.iter().map(|read| read.value()).collect::<Vec<_>>());
        if is_view || influence.is_divided() {
            readers.combiners.push((first, Rc::clone(&influence)));
        }
        if is_view || readers.reliance.is_some() && readers.pledge.is_some() {
            continue;
        }
        let effects = turn.reentry.effects(function);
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
        readers.reliance = readers.reliance.or((favoured & late.staleness != 0).then_some(first));
        let is_left_alone = || !effects.writes.iter().any(|write| write.overlaps(late.write));
        readers.pledge =
            readers.pledge.or((gates == WITH && late.staleness == WITH && is_left_alone()).then_some(first));
    }
    readers
}
