//! The writes that follow a call, and what relies on the state that they have not yet updated.

use evmgate_plugin_api::{Access, Block, Value, abi, spend};
use rustc_hash::FxHashMap;

use super::across::{self, Accounts};
use super::control::{Control, is_callers};
use super::influence::{AGAINST, EITHER, Influence, Reliance, Sign};
use super::reentry::Reentry;
use super::timeline::Timeline;
use super::turn::is_own_deposit;
use super::update::{Update, staleness};
use evmgate_plugin_api::payment::pays_out;

/// What it costs to examine one write, beside the queries.
const STEPS_OF_WRITE: usize = 100;

pub struct LateWrite<'a> {
    pub write: Access<'a>,
    /// Whether the stale value is higher (`WITH`) or lower (`AGAINST`) than the one to be written.
    pub staleness: Sign,
    /// It only gives a lock back, or restores a saved value.
    pub releases: bool,
    /// It comes after the call only in a loop's next pass.
    pub through_loop: bool,
    /// It subtracts from a fresh read, and reverts if that is too small.
    pub is_checked: bool,
    /// The place was also written between the last read and the call.
    pub is_settled: bool,
    /// It replaces a value that was read only after the call, and so settles a later payment.
    pub is_fresh: bool,
    /// The code tests the place again after the call.
    pub is_rechecked: bool,
    /// It stores something computed from the value that the place had before the call.
    pub from_stale: bool,
    /// It books the amount that the call pays.
    pub matches_payment: bool,
    /// A read of the place before the call, and what depends on such reads.
    pub read: Option<Access<'a>>,
    pub reliance: Reliance<'a>,
    /// Whether the attacker can run this function again.
    pub reenters: bool,
    /// A write that the attacker can make, and that this one may undo.
    pub other_write: Option<Access<'a>>,
    /// A read that the attacker can reach, whose function is better for them while the value is stale.
    pub other_reliance: Option<Access<'a>>,
    /// Such a read that only passes a check, as collateral does, so that a checked debit does not notice its use.
    pub other_pledge: Option<Access<'a>>,
    /// A read that is combined with state which has already changed, in a function with effects and in a view.
    pub other_mix: Option<Access<'a>>,
    pub view_mix: Option<Access<'a>>,
    /// Whether one view shows it, and another shows state that has already changed.
    pub is_shown_apart: bool,
}

impl LateWrite<'_> {
    /// Whether a check that passed before the call would fail after the write.
    pub fn stale_gate(&self) -> bool {
        self.reliance.gates & self.staleness != 0 && !(self.reliance.gates_on_existence && self.staleness == EITHER)
    }

    pub fn stale_payment(&self) -> bool {
        self.reliance.pays & self.staleness != 0
    }

    pub fn stale_credit(&self) -> bool {
        self.reliance.credits & self.staleness != 0
    }
}

pub fn late_writes<'a>(
    timeline: &Timeline<'a, '_>,
    control: &Control<'a>,
    reentry: &Reentry<'a>,
) -> Vec<LateWrite<'a>> {
    let mut writes: Vec<Access> =
        timeline.effects.writes.iter().copied().filter(|it| timeline.is_after(it.value())).collect();
    writes.sort_by_key(|write| timeline.next_pass(write.value()).is_some());
    let (mut late, mut by_slot) = (Vec::<LateWrite>::new(), FxHashMap::<usize, Vec<usize>>::default());
    for write in writes {
        let is_new = |known: &LateWrite| {
            !known.write.overlaps_field(write) || known.staleness != staleness(write) && !known.releases
        };
        let same_slot = by_slot.entry(timeline.effects.slots.number(write)).or_default();
        if same_slot.iter().all(|&known| is_new(&late[known])) {
            same_slot.push(late.len());
            late.push(examine(write, timeline, control, reentry));
        }
    }
    late
}

fn examine<'a>(
    write: Access<'a>,
    timeline: &Timeline<'a, '_>,
    control: &Control<'a>,
    reentry: &Reentry<'a>,
) -> LateWrite<'a> {
    spend(STEPS_OF_WRITE);
    let (stored, update) = (write.stored().unwrap_or(write.value()), Update::of(write));
    let through_loop = timeline.next_pass(write.value()).is_some();
    let earlier_write = timeline
        .effects
        .writes_at(write)
        .rfind(|early| timeline.is_before(early.value()) && early.value() != write.value());
    let stale_reads = stale_reads(write, earlier_write, timeline);
    let seeds: Vec<Value> = stale_reads.iter().map(|read| read.value()).collect();
    let influence = (!seeds.is_empty()).then(|| reentry.influence(write.value().function(), &seeds));
    let influence = influence.as_deref();
    let reliance = influence.map_or_else(Reliance::default, |influence| reliance(write, influence, timeline, reentry));
    let is_old = |value: Value| {
        value.uncast().as_access().is_some_and(|old| old.same_place(write) && timeline.is_before(old.value()))
    };
    let gives_back = |early: Access| {
        stored.is_constant() && early.stored().is_some_and(Value::is_constant)
            || is_old(stored)
            || Update::undoes(write, early)
    };
    let mut paid = std::iter::once(timeline.call.ether())
        .chain(timeline.call.arguments().filter(|_| timeline.call.selector().is_some()));
    let mut late = LateWrite {
        write,
        staleness: staleness(write),
        releases: earlier_write.is_some_and(gives_back),
        through_loop,
        is_checked: update
            .is_some_and(|update| timeline.is_after(update.read.value()) && update.is_underflow_checked()),
        is_settled: earlier_write.is_some() && stale_reads.is_empty(),
        is_fresh: update.is_none()
            && stale_reads.is_empty()
            && timeline
                .effects
                .reads_at(write)
                .any(|read| timeline.follows(read.value()) && read.value().id() < write.value().id()),
        is_rechecked: !through_loop
            && is_rechecked(write, timeline, influence.filter(|it| it.on_payment(timeline.call) | it.on(stored) != 0)),
        from_stale: influence.is_some_and(|influence| influence.on(stored) != 0)
            && update.is_none_or(|update| seeds.contains(&update.read.value()))
            && !stored.reads().any(|read| read.same_place(write) && timeline.follows(read.value())),
        matches_payment: pays_out(timeline.call)
            && update.is_some_and(|update| paid.any(|paid| paid.equals(update.amount))),
        read: stale_reads.first().copied(),
        reliance,
        reenters: false,
        other_write: None,
        other_reliance: None,
        other_pledge: None,
        other_mix: None,
        view_mix: None,
        is_shown_apart: false,
    };
    if late.releases {
        return late;
    }
    // The textbook rule does not ask who runs, so trusted callees get the standing of the call itself.
    let standing =
        if control.is_hostile() { control.standing } else { timeline.site().block().reach().min(abi::REACH_LISTED) };
    let turn = reentry.turn(timeline, standing, Some(write), &write.keys().collect::<Vec<_>>());
    late.reenters =
        turn.reaches(timeline.site()) && !influence.is_some_and(|influence| collides(write, influence, timeline));
    late.other_write = turn.rival_write(write);
    late.from_stale &= !late.other_write.is_some_and(|other| is_own_deposit(write, other));
    if control.is_hostile() && !through_loop && !late.is_rechecked {
        across::look(&mut late, Accounts::Any, timeline, &turn);
        if is_callers(write) && late.other_reliance.is_none() {
            // A lock on the caller does not stop a second account that can name the first.
            let keys: Vec<Value> = write.keys().filter(|key| !key.comes_from(abi::FROM_CALLER)).collect();
            across::look(&mut late, Accounts::Named, timeline, &reentry.turn(timeline, standing, Some(write), &keys));
        }
    }
    late
}

/// The reads of the place before the call whose consequence is not stored by then.
fn stale_reads<'a>(write: Access<'a>, earlier_write: Option<Access>, timeline: &Timeline<'a, '_>) -> Vec<Access<'a>> {
    let is_stale = |&read: &Access| match timeline.next_pass(write.value()) {
        // One pass of many has stored too little for a read from before the loop.
        Some(header) => read.value().block().id() < header.id(),
        None => earlier_write
            .is_none_or(|early| early.value().id() < read.value().id() || Update::counts_other_field(early, read)),
    };
    let reads = timeline.effects.reads_of_entry(write);
    reads.iter().copied().filter(|read| timeline.is_before(read.value())).filter(is_stale).collect()
}

fn reliance<'a>(
    write: Access<'a>,
    influence: &Influence<'a>,
    timeline: &Timeline<'a, '_>,
    reentry: &Reentry<'a>,
) -> Reliance<'a> {
    let mut reliance = influence.reliance(Some(write), &timeline.leads_to_call);
    // Where each pass books its own part before its call, only a cap on the whole can be passed twice.
    if timeline.is_before(write.value()) {
        reliance = Reliance { gates: reliance.gates & AGAINST, ..Reliance::default() };
    }
    if reliance.gates != 0 && reliance.gates_on_constants && reentry.is_repeatable_after(write, timeline.site()) {
        reliance.gates = 0;
    }
    reliance
}

/// Whether the stale value is an id that names a record which has just been made, so that a second run finds it taken.
fn collides(write: Access, influence: &Influence, timeline: &Timeline) -> bool {
    let is_tested =
        |record| timeline.effects.guards_of(record).any(|(_, read)| read.value().id() < record.value().id());
    timeline
        .earlier_writes()
        .any(|record| record.keys().any(|key| influence.on(key) != 0) && !record.overlaps(write) && is_tested(record))
}

/// Whether the program's own guard tests a fresh read of the place. A library's underflow check does not count. Where
/// the stale value is paid or stored, as `used` tells, neither does a guard that ignores it.
fn is_rechecked<'a>(write: Access<'a>, timeline: &Timeline<'a, '_>, used: Option<&Influence>) -> bool {
    let written = write.value().block();
    let helper = Update::of(write).map(|it| it.sum.block().record().frame).filter(|&frame| !is_within(written, frame));
    let fresh = timeline.effects.guards_of(write).filter(|(_, read)| timeline.follows(read.value()));
    fresh.map(|(guard, _)| guard).any(|guard| {
        (guard.dominates(written) || written.dominates(guard))
            && helper.is_none_or(|frame| !is_within(guard, frame))
            && used.zip(guard.condition()).is_none_or(|(stale, condition)| stale.on(condition) != 0)
    })
}

fn is_within(block: Block, frame: u32) -> bool {
    let parent = |&frame: &u32| block.function().frames.get(frame as usize).map(|frame| frame.parent);
    std::iter::successors(Some(block.record().frame), parent).any(|own| own == frame)
}
