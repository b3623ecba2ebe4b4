//! Stale state that is not in the contract's own storage: its balances, and what other contracts keep for it.

use std::cell::LazyCell;

use evmgate_plugin_api::{Call, Function, Value, abi, op};

use super::control::Control;
use super::influence::Reliance;
use super::reentry::Reentry;
use super::timeline::Timeline;
use super::turn::Turn;
use evmgate_plugin_api::payment::{Asset, holding, is_query, pays_out, pulls_in, token_transfer};

/// Each is an earlier value and a later one.
#[derive(Default)]
pub struct Outside<'a> {
    /// A balance is read before and after the call and the difference is credited, so a nested run counts twice.
    pub measured: Option<(Value<'a>, Value<'a>)>,
    /// Where the function is locked: another function's credit for the same payment.
    pub second_credit: Option<Value<'a>>,
    /// The two reads are only compared, as for a loan.
    pub bounded: Option<(Value<'a>, Value<'a>)>,
    /// A credit for paying in that the attacker can reach, which also passes as repayment.
    pub refill: Option<Value<'a>>,
    /// A trusted contract's answer decides the call, and that contract is updated only afterwards.
    pub foreign: Option<(Value<'a>, Value<'a>)>,
    /// A view's read of a balance that is still to be paid from, and that payment.
    pub view_mix: Option<(Value<'a>, Value<'a>)>,
}

/// Whether some of the asset has left by the time of the call. `asset` may belong to another function.
pub fn has_paid(timeline: &Timeline, asset: Asset) -> bool {
    let mut so_far = timeline
        .effects
        .calls
        .iter()
        .filter(|call| timeline.is_before(call.value()) || call.value() == timeline.site());
    so_far.any(|&call| pays(call, asset))
}

fn pays(call: Call, asset: Asset) -> bool {
    match asset {
        Asset::Ether => call.sends_ether(),
        Asset::Token(token) => {
            token_transfer(call).is_some() && pays_out(call) && is_same_contract(call.target(), token)
        }
    }
}

/// For addresses in any two functions of the contract.
fn is_same_contract(a: Value, b: Value) -> bool {
    let (a, b) = (a.uncast(), b.uncast());
    match (a.as_access(), b.as_access()) {
        (Some(a), Some(b)) => a.overlaps(b),
        _ => {
            a.is_constant() && a.id() == b.id()
                || a.op() == op::IMMUTABLE && (a.op(), a.detail()) == (b.op(), b.detail())
        }
    }
}

pub fn examine<'a>(timeline: &Timeline<'a, '_>, control: &Control<'a>, reentry: &Reentry<'a>) -> Outside<'a> {
    let mut outside = Outside::default();
    if !control.is_hostile() || control.listed_under.is_some() {
        return outside;
    }
    let caller: Vec<Value> =
        timeline.site().function().all_values().filter(|value| value.op() == op::CALLER).take(1).collect();
    let turn = reentry.turn(timeline, control.standing, None, &[]);
    compare_balances(timeline, &turn, &mut outside);
    if reentry.turn(timeline, control.standing, None, &caller).reaches(timeline.site()) {
        outside.foreign = foreign_state(timeline, reentry);
    }
    outside.view_mix = reentry
        .contract
        .entry_points()
        .filter(|it| it.is(abi::FUNCTION_VIEW))
        .find_map(|view| pending_payment(timeline, view, &turn));
    outside
}

fn compare_balances<'a>(timeline: &Timeline<'a, '_>, turn: &Turn<'a, '_>, outside: &mut Outside<'a>) {
    let (function, holdings) = (timeline.site().function(), &timeline.effects.holdings);
    for &before in holdings.iter().filter(|&&read| timeline.is_before(read)) {
        let Some(asset) = holding(before) else { continue };
        let is_again = |read: &&Value| timeline.follows(**read) && holding(**read).is_some_and(|other| other.is(asset));
        let Some(&after) = holdings.iter().find(is_again) else { continue };
        let (old, new) = (turn.reentry.influence(function, &[before]), turn.reentry.influence(function, &[after]));
        let both = |value: Value| old.on(value) != 0 && new.on(value) != 0;
        let is_credited =
            function.all_values().any(|value| value.op() == op::SUB && both(value) && new.on(value.operand(0)) != 0);
        let guards = function.all_blocks().filter(|block| !block.is(abi::BLOCK_BOILERPLATE));
        let wants_more = guards
            .filter_map(|block| block.requirement())
            .any(|(condition, _)| both(condition) && condition.unnegated().0.op() != op::EQ);
        let is_kept = timeline.effects.writes.iter().any(|write| write.stored().is_some_and(both))
            || timeline.later_calls().any(|call| !pays_out(call) && call.arguments().any(both));
        let credit = || turn.reentry.contract.entry_points().find_map(|other| credit_for(other, asset, turn));
        if is_credited && is_kept && turn.reaches(timeline.site()) {
            outside.measured = outside.measured.or(Some((before, after)));
        } else if is_credited
            && is_kept
            && outside.measured.is_none()
            && let Some(credit) = credit()
        {
            (outside.measured, outside.second_credit) = (Some((before, after)), Some(credit));
        } else if wants_more && outside.refill.is_none() {
            outside.bounded = Some((before, after));
            outside.refill = has_paid(timeline, asset).then(credit).flatten();
        }
    }
}

/// A write by which the function credits an account for paying in the asset.
fn credit_for<'a>(function: &'a Function<'a>, asset: Asset, turn: &Turn<'a, '_>) -> Option<Value<'a>> {
    let is_lent = |token: Value| match asset {
        Asset::Token(lent) => {
            is_same_contract(token, lent) || token.comes_from(abi::FROM_CHOICE) || lent.comes_from(abi::FROM_CHOICE)
        }
        Asset::Ether => false,
    };
    let pulls = function.calls().any(|call| pulls_in(call) && is_lent(call.target()));
    let is_credit = |stored: Value| {
        pulls && !stored.is_constant() || matches!(asset, Asset::Ether) && stored.comes_from(abi::FROM_CALLVALUE)
    };
    let mut credits = function.writes().filter(|write| write.keys().len() > 0 && write.stored().is_some_and(is_credit));
    credits.find(|write| turn.reaches(write.value())).map(|write| write.value())
}

fn foreign_state<'a>(timeline: &Timeline<'a, '_>, reentry: &Reentry<'a>) -> Option<(Value<'a>, Value<'a>)> {
    let function = timeline.site().function();
    let is_trusted = |call: &Call| !call.target().comes_from(abi::FROM_CHOICE) && call.selector().is_some();
    let is_answer = |it: &Value| it.result_of().is_some_and(is_query) && timeline.is_before(*it);
    let all_answers = LazyCell::new(|| function.all_values().filter(is_answer).collect::<Vec<_>>());
    timeline.later_calls().filter(is_trusted).filter(|&call| token_transfer(call).is_none()).find_map(|update| {
        let asks = |query: Call| {
            is_same_contract(query.target(), update.target())
                && query.arguments().any(|a| !a.is_constant() && update.arguments().any(|b| a.equals(b)))
        };
        let answers: Vec<Value> = all_answers.iter().copied().filter(|it| it.result_of().is_some_and(asks)).collect();
        let influence = (!answers.is_empty()).then(|| reentry.influence(function, &answers))?;
        let Reliance { gates, .. } = influence.reliance(None, &timeline.leads_to_call);
        (pays_out(timeline.call) && gates | influence.on_payment(timeline.call) != 0)
            .then(|| (answers[0], update.value()))
    })
}

/// Where state has been updated and a payment is still to come, a view that combines the two is wrong.
fn pending_payment<'a>(
    timeline: &Timeline<'a, '_>,
    view: &'a Function<'a>,
    turn: &Turn<'a, '_>,
) -> Option<(Value<'a>, Value<'a>)> {
    turn.reentry.effects(view).holdings.first()?;
    timeline.later_calls().find(|&call| pays_out(call))?;
    let updated: Vec<Value> = view
        .reads()
        .filter(|&read| timeline.earlier_writes().any(|it| it.overlaps(read)))
        .map(|it| it.value())
        .collect();
    view.all_values().filter(|_| !updated.is_empty()).find_map(|read| {
        let asset = holding(read)?;
        let payment = timeline.later_calls().find(|&call| pays(call, asset))?;
        let mixes = turn.reaches(read)
            && turn.reentry.influence(view, &[read]).is_returned_with(&turn.reentry.influence(view, &updated));
        mixes.then(|| (read, payment.value()))
    })
}
