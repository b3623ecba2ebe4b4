//! The writes that follow a call, and what relies on the state that they have not yet updated.

use evmgate_plugin_api::{Access, Block, Function, Value, abi, op};

use super::control::{Control, is_callers};
use super::holdings::has_paid;
use super::influence::{AGAINST, EITHER, Reliance, Sign, WITH};
use super::reentry::{Reentry, Turn};
use super::timeline::Timeline;
use crate::payment::{holding, pays_out};

/// Only this many distinct places are examined for each call, the first that are written.
const MOST_PLACES: usize = 32;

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
    let mut late: Vec<LateWrite> = Vec::new();
    for write in writes {
        let is_new = |known: &LateWrite| {
            !known.write.same_place(write) || known.staleness != staleness(write) && !known.releases
        };
        if late.len() < MOST_PLACES && late.iter().all(is_new) {
            late.push(examine(write, timeline, control, reentry));
        }
    }
    late
}

/// For an update of a variable by an amount: the operation, the read, and the amount.
fn update(write: Access<'_>) -> Option<(Value<'_>, Access<'_>, Value<'_>)> {
    let sum = write.stored()?.uncast();
    let sides = match sum.op() {
        op::ADD => 0..2,
        op::SUB => 0..1,
        _ => return None,
    };
    sides.into_iter().find_map(|side| {
        let read = sum.operand(side).uncast().as_access().filter(|read| read.overlaps(write))?;
        Some((sum, read, sum.operand(1 - side)))
    })
}

fn staleness(write: Access) -> Sign {
    let Some(stored) = write.stored() else { return EITHER };
    match update(write) {
        Some((sum, _, amount)) if sum.op() == op::SUB || amount.constant().is_some_and(|word| word.bit(255)) => WITH,
        // A signed amount has been negated or extended on its way here.
        Some((_, _, amount))
            if amount.op() == op::SIGNEXTEND || amount.op() == op::SUB && amount.operand(0).is_zero() =>
        {
            EITHER
        }
        Some(_) => AGAINST,
        None if stored.is_zero() => WITH,
        None if matches!(stored.uncast().op(), op::TIMESTAMP | op::NUMBER) => AGAINST,
        None => EITHER,
    }
}

fn examine<'a>(
    write: Access<'a>,
    timeline: &Timeline<'a, '_>,
    control: &Control<'a>,
    reentry: &Reentry<'a>,
) -> LateWrite<'a> {
    let (function, stored) = (write.value().function(), write.stored().unwrap_or(write.value()));
    let next_pass = timeline.next_pass(write.value());
    let earlier_write =
        timeline.earlier_writes().rfind(|&early| early.same_place(write) && early.value() != write.value());
    let is_outside = |read: &Access| next_pass.is_none_or(|header| read.value().block().id() < header.id());
    let reads = || {
        timeline
            .effects
            .reads
            .iter()
            .copied()
            .filter(|&read| read.same_place(write) && timeline.is_before(read.value()))
    };
    // A check whose effect is already stored is not stale, unless the write is too little: one pass of many.
    let unsettled =
        |read: &Access| next_pass.is_some() || earlier_write.is_none_or(|early| early.value().id() < read.value().id());
    let stale_reads: Vec<Access> = reads().filter(is_outside).filter(unsettled).collect();
    let seeds: Vec<Value> = stale_reads.iter().map(|read| read.value()).collect();
    let influence = (!seeds.is_empty()).then(|| reentry.influence(function, &seeds));
    let mut reliance =
        influence.as_ref().map_or_else(Reliance::default, |it| it.reliance(Some(write), &timeline.leads_to_call));
    if next_pass.is_some() && timeline.is_before(write.value()) {
        reliance = Reliance { gates: reliance.gates & AGAINST, ..Reliance::default() };
    }
    if reliance.gates != 0 && reliance.gates_on_constants && reentry.is_repeatable_after(write, timeline.site()) {
        reliance.gates = 0;
    }
    // A stale id names a record that has just been made, and that a second run would find taken.
    let is_taken = |record: Access| {
        timeline
            .effects
            .guarded_reads
            .iter()
            .any(|(_, read)| read.same_place(record) && read.value().id() < record.value().id())
    };
    let collides = influence.as_ref().is_some_and(|influence| {
        timeline.earlier_writes().any(|record| {
            record.keys().any(|key| influence.on(key) != 0) && !record.overlaps(write) && is_taken(record)
        })
    });
    let restores =
        || stored.uncast().as_access().is_some_and(|old| old.same_place(write) && timeline.is_before(old.value()));
    let paid = std::iter::once(timeline.call.ether())
        .chain(timeline.call.arguments().filter(|_| timeline.call.selector().is_some()));
    let is_paid = |amount: Value| pays_out(timeline.call) && paid.clone().any(|paid| paid.equals(amount));
    let mut late = LateWrite {
        write,
        staleness: staleness(write),
        releases: earlier_write
            .is_some_and(|early| stored.is_constant() && early.stored().is_some_and(Value::is_constant) || restores()),
        through_loop: next_pass.is_some(),
        is_checked: update(write).is_some_and(|(sum, read, amount)| {
            timeline.is_after(read.value()) && is_underflow_checked(sum, read, amount)
        }),
        is_settled: earlier_write.is_some() && stale_reads.is_empty(),
        is_rechecked: next_pass.is_none() && is_rechecked(write, timeline),
        from_stale: influence.is_some_and(|influence| {
            influence.on(stored) != 0 && update(write).is_none_or(|(_, read, _)| seeds.contains(&read.value()))
        }) && !stored.reads().any(|read| read.same_place(write) && timeline.follows(read.value())),
        matches_payment: update(write).is_some_and(|(_, _, amount)| is_paid(amount)),
        read: stale_reads.first().copied(),
        reliance,
        reenters: false,
        other_write: None,
        other_reliance: None,
        other_mix: None,
        view_mix: None,
        is_shown_apart: false,
    };
    if !late.releases {
        // The textbook rule does not ask who runs, so trusted callees get the standing of the call itself.
        let standing = if control.is_hostile() {
            control.standing
        } else {
            timeline.site().block().reach().min(abi::REACH_LISTED)
        };
        let turn = reentry.turn(timeline, standing, &write.keys().collect::<Vec<_>>());
        late.reenters = !collides && turn.reaches(timeline.site());
        // Losing one's own deposit is no attack.
        let is_own_deposit = |other: &Access| {
            is_callers(write)
                && is_callers(*other)
                && update(*other).is_some_and(|(.., amount)| amount.uncast().op() == op::CALLVALUE)
        };
        late.other_write = turn.writes_to(write).min_by_key(is_own_deposit);
        late.from_stale &= !late.other_write.as_ref().is_some_and(is_own_deposit);
        if control.is_hostile() && !late.through_loop && !late.is_rechecked {
            look_across(&mut late, timeline, &turn);
        }
    }
    late
}

fn guards_between<'a>(first: Value<'a>, last: Value<'a>) -> impl Iterator<Item = Block<'a>> {
    let end = last.block();
    end.dominators()
        .take_while(move |block| block.id() >= first.block().id())
        .filter(|block| block.is(abi::BLOCK_GUARD))
}

fn is_underflow_checked(difference: Value, read: Access, amount: Value) -> bool {
    let after = (difference.block().id()..difference.function().blocks.len() as u32)
        .take(4)
        .map(|id| difference.function().block(id));
    let mut guards = guards_between(read.value(), difference).chain(after).filter_map(Block::requirement);
    let compares = |(condition, _): (Value, bool)| {
        let tested = condition.unnegated().0;
        matches!(tested.op(), op::LT | op::GT)
            && tested.operands().any(|side| side.equals(difference) || side.equals(amount))
    };
    difference.op() == op::SUB && guards.any(compares)
}

/// Whether the program's own guard tests a fresh read of the place. A library's underflow check is not one.
fn is_rechecked(write: Access, timeline: &Timeline) -> bool {
    let (function, written) = (write.value().function(), write.value().block());
    let helper_frame =
        update(write).map(|(sum, ..)| sum.block().record().frame).filter(|&frame| !is_within(written, frame, function));
    let fresh = timeline
        .effects
        .guarded_reads
        .iter()
        .filter(|(_, read)| read.same_place(write) && timeline.follows(read.value()));
    let mut guards = fresh
        .map(|&(guard, _)| guard)
        .filter(|&guard| helper_frame.is_none_or(|frame| !is_within(guard, frame, function)));
    guards.any(|guard| guard.dominates(written) || written.dominates(guard))
}

fn is_within(block: Block, frame: u32, function: &Function) -> bool {
    let parent = |&frame: &u32| function.frames.get(frame as usize).map(|frame| frame.parent);
    std::iter::successors(Some(block.record().frame), parent).any(|own| own == frame)
}

/// Finds the other code that the attacker can run and that relies on the place.
fn look_across<'a>(late: &mut LateWrite<'a>, timeline: &Timeline<'a, '_>, turn: &Turn<'a, '_>) {
    let reads: Vec<Access> = turn.reads_of(late.write).collect();
    let is_only_early =
        |early: Access| !timeline.effects.writes.iter().any(|it| it.same_place(early) && timeline.follows(it.value()));
    let updated: Vec<Access> = timeline.earlier_writes().filter(|&early| is_only_early(early)).collect();
    let is_shown = |read: Access| read.value().function().is(abi::FUNCTION_VIEW);
    late.is_shown_apart =
        reads.iter().copied().any(is_shown) && updated.iter().any(|&early| turn.reads_of(early).any(is_shown));
    for reads in reads.chunk_by(|a, b| a.value().function().id == b.value().function().id) {
        let (function, first) = (reads[0].value().function(), Some(reads[0]));
        let seeds: Vec<Value> = reads.iter().map(|read| read.value()).collect();
        let influence = turn.reentry.influence(function, &seeds);
        let effects = turn.reentry.effects(function);
        let is_updated =
            |read: &&Access| !read.overlaps(late.write) && updated.iter().any(|early| early.overlaps(**read));
        let is_paid_from = |read: &Value| holding(*read).is_some_and(|asset| has_paid(timeline, asset));
        let changed = effects.reads.iter().filter(is_updated).map(|read| read.value());
        let changed: Vec<Value> = changed.chain(effects.holdings.iter().copied().filter(is_paid_from)).collect();
        let changed = (!changed.is_empty()).then(|| turn.reentry.influence(function, &changed));
        if function.is(abi::FUNCTION_VIEW) {
            late.view_mix =
                late.view_mix.or(first.filter(|_| changed.is_some_and(|it| influence.is_returned_with(&it))));
        } else if turn.has_effect(function) {
            let ratios = changed.map_or_else(Vec::new, |changed| influence.ratios_with(&changed));
            if late.other_mix.is_none() && !ratios.is_empty() {
                let priced = turn.reentry.influence(function, &ratios).reliance(None, &effects.leads_to_payment);
                late.other_mix = first.filter(|_| priced.pays | priced.credits != 0);
            }
            let reliance = influence.reliance(Some(late.write), &effects.leads_to_payment);
            let gates = if reliance.gates_on_existence && late.staleness == EITHER { 0 } else { reliance.gates };
            // Spending from a balance relies on it even with no check but the compiler's.
            let spends = effects.writes.iter().any(|&it| {
                it.overlaps(late.write) && it.keys().len() > 0 && update(it).is_some() && staleness(it) == WITH
            });
            let favoured = gates | reliance.pays | reliance.credits | if spends { WITH } else { 0 };
            late.other_reliance = late.other_reliance.or(first.filter(|_| favoured & late.staleness != 0));
        }
    }
}
