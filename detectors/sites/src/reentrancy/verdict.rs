//! From the facts about a call to a level, a message and evidence.

use evmgate_plugin_api::{Evidence, Level, Value};

use super::control::{Control, Runs};
use super::holdings::Outside;
use super::influence::{AGAINST, EITHER, WITH};
use super::stale::LateWrite;
use super::timeline::Timeline;
use evmgate_plugin_api::payment::{Asset, holding, pays_out};

pub struct Verdict<'a> {
    pub level: Option<Level>,
    pub is_doubtful: bool,
    pub message: String,
    pub evidence: Vec<Evidence<'a>>,
}

/// How stale state can be used, from the weakest to the strongest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Harm {
    /// Something is written late, and nothing unprotected touches it.
    None,
    /// Unprotected code touches it, to no gain.
    Textbook,
    /// It feeds other state, which may or may not matter.
    Doubtful,
    ReadOnly,
    Foreign,
    Refilled,
    CountedTwice,
    CrossFunction,
    Overwritten,
    SameFunction,
}

struct Flaw<'a> {
    harm: Harm,
    /// Before the call, during it, and after it.
    read: Option<Value<'a>>,
    other: Option<Value<'a>>,
    late: Value<'a>,
    /// Whether a second run pays again.
    pays_again: bool,
}

fn write_flaw<'a>(late: &LateWrite<'a>, timeline: &Timeline<'a, '_>) -> Flaw<'a> {
    let is_keyed = late.write.keys().len() > 0;
    let credits_early = late.reliance.first_credit.is_some_and(|credit| timeline.is_before(credit));
    // A running total that only prices a deposit is as stale as the totals beside it, and so still consistent.
    let credit_repeats = late.stale_credit() && (is_keyed || credits_early || late.staleness != AGAINST);
    let is_relied_on = late.stale_gate() || late.stale_payment() || credit_repeats;
    let is_debit = !late.is_checked
        && !late.is_fresh
        && is_keyed
        && pays_out(timeline.call)
        && (late.matches_payment || late.staleness == WITH);
    let (harm, other) = match late {
        _ if late.releases => (Harm::None, None),
        LateWrite { is_rechecked: true, .. } => (Harm::None, None),
        LateWrite { reenters: true, .. } if is_relied_on => (Harm::SameFunction, None),
        LateWrite { from_stale: true, other_write: Some(other), .. } => (Harm::Overwritten, Some(*other)),
        LateWrite { other_reliance: Some(other), is_settled: false, .. } if is_relied_on || is_debit => {
            (Harm::CrossFunction, Some(*other))
        }
        LateWrite { other_pledge: Some(other), is_settled: false, matches_payment: true, .. } if is_keyed => {
            (Harm::CrossFunction, Some(*other))
        }
        LateWrite { other_mix: Some(other), is_settled: false, .. } => (Harm::CrossFunction, Some(*other)),
        LateWrite { view_mix: Some(other), is_settled: false, .. } => (Harm::ReadOnly, Some(*other)),
        LateWrite { reenters: true, .. } if late.stale_credit() || late.reliance.selects => (Harm::Doubtful, None),
        LateWrite { other_reliance: Some(other), is_settled: false, is_checked: false, .. } => {
            (Harm::Doubtful, Some(*other))
        }
        LateWrite { other_write: Some(_), read: Some(_), .. } | LateWrite { is_shown_apart: true, .. } => {
            (Harm::Textbook, None)
        }
        _ => (Harm::None, None),
    };
    let pays = timeline
        .effects
        .calls
        .iter()
        .any(|&call| pays_out(call) && (timeline.is_before(call.value()) || call.value() == timeline.site()));
    Flaw {
        harm,
        read: late.read.map(|read| read.value()),
        other: other.map(|other| other.value()),
        late: late.write.value(),
        pays_again: pays && (is_relied_on || is_debit)
            || is_keyed
                && late.staleness != EITHER
                && (late.stale_payment() && timeline.later_calls().any(pays_out) || credit_repeats),
    }
}

fn outside_flaws<'a>(outside: &Outside<'a>) -> impl Iterator<Item = Flaw<'a>> {
    let flaw = |harm, other, (read, late)| Flaw { harm, read: Some(read), other, late, pays_again: true };
    let flaws = [
        outside.measured.map(|pair| flaw(Harm::CountedTwice, outside.second_credit, pair)),
        outside.bounded.filter(|_| outside.refill.is_some()).map(|pair| flaw(Harm::Refilled, outside.refill, pair)),
        outside.foreign.map(|pair| flaw(Harm::Foreign, None, pair)),
        outside.view_mix.map(|(view, late)| Flaw {
            harm: Harm::ReadOnly,
            read: None,
            other: Some(view),
            late,
            pays_again: false,
        }),
    ];
    flaws.into_iter().flatten()
}

fn level(flaw: &Flaw, runs: Runs) -> Option<Level> {
    match (runs, flaw.harm) {
        (Runs::Nothing, _) | (_, Harm::None) => None,
        (Runs::Trusted, _) | (_, Harm::Textbook | Harm::Doubtful) | (Runs::Hook, Harm::ReadOnly) => Some(Level::Note),
        (Runs::Hook, harm) => {
            Some(if flaw.pays_again || harm == Harm::Overwritten { Level::Warning } else { Level::Note })
        }
        (Runs::Attacker, Harm::ReadOnly) => Some(Level::Warning),
        (Runs::Attacker, _) => Some(Level::Error),
    }
}

pub fn judge<'a>(
    timeline: &Timeline<'a, '_>,
    control: &Control<'a>,
    late_writes: &[LateWrite<'a>],
    outside: &Outside<'a>,
) -> Verdict<'a> {
    let runs_for = |late: &LateWrite| {
        if control.is_hostile() && !control.covers(late.write) { Runs::Trusted } else { control.runs }
    };
    // A token that lies about its own balance cheats only those who hold it; an honest one with hooks is the danger.
    let measures_callee = outside
        .measured
        .and_then(|(before, _)| holding(before))
        .is_some_and(|it| it.is(Asset::Token(timeline.call.target())));
    let runs_outside = if measures_callee && control.runs == Runs::Attacker { Runs::Hook } else { control.runs };
    let flaws = late_writes.iter().map(|late| (write_flaw(late, timeline), runs_for(late)));
    let flaws = flaws.chain(outside_flaws(outside).map(|flaw| (flaw, runs_outside)));
    // Of equally bad flaws, the first write tells the story best.
    let worst = flaws.min_by_key(|(flaw, runs)| std::cmp::Reverse((level(flaw, *runs), flaw.harm)));
    let Some((flaw, runs)) = worst else {
        let evidence = vec![Evidence::new(timeline.site(), "control leaves the contract here")];
        return Verdict {
            level: None,
            is_doubtful: false,
            message: "other code runs before this function has finished".to_owned(),
            evidence,
        };
    };
    let level = level(&flaw, runs);
    let is_doubtful =
        level == Some(Level::Note) && flaw.harm >= Harm::Doubtful && matches!(runs, Runs::Attacker | Runs::Hook);
    Verdict { level, is_doubtful, message: message(&flaw, runs), evidence: evidence(&flaw, runs, timeline.site()) }
}

fn message(flaw: &Flaw, runs: Runs) -> String {
    let who = match runs {
        Runs::Attacker => "an attacker",
        Runs::Hook => "a hook of this token's holder",
        Runs::Trusted | Runs::Nothing => "the callee",
    };
    let other =
        flaw.other.map_or_else(|| "this function".to_owned(), |other| format!("`{}`", other.function().name.read()));
    match flaw.harm {
        Harm::None | Harm::Textbook => "state is written after an external call".to_owned(),
        Harm::Doubtful | Harm::SameFunction | Harm::CrossFunction => {
            format!("{who} can re-enter {other} before its state is updated")
        }
        Harm::ReadOnly => format!("during this call, {other} answers from half-updated state"),
        Harm::Foreign => format!("{who} can re-enter {other} before another contract's record is updated"),
        Harm::Refilled => format!("{who} can repay through {other} and be credited for it too"),
        Harm::CountedTwice => format!("{who} can re-enter {other} and have one payment counted twice"),
        Harm::Overwritten => format!("{who} can re-enter {other}, whose update is then overwritten"),
    }
}

fn evidence<'a>(flaw: &Flaw<'a>, runs: Runs, site: Value<'a>) -> Vec<Evidence<'a>> {
    let call = match runs {
        Runs::Attacker => "control goes to code that an attacker can choose",
        Runs::Hook => "a token with hooks runs its holder's code here",
        Runs::Trusted | Runs::Nothing => "control leaves the contract here",
    };
    let (before, during, after) = match flaw.harm {
        Harm::CountedTwice | Harm::Refilled => {
            ("the balance is read here", "paying in is credited here", "the balance is read again here")
        }
        Harm::Foreign => ("the record is read here", "", "the record is updated only here"),
        Harm::Overwritten => (
            "the state is read here",
            "a nested call updates it here",
            "a value from before the call is written back here",
        ),
        _ => ("the state is read here", "the stale value is used here", "the state is updated only here"),
    };
    let read = flaw.read.map(|read| Evidence::new(read, before));
    let other = flaw
        .other
        .filter(|&other| other != flaw.late && Some(other) != flaw.read)
        .map(|other| Evidence::new(other, during));
    [read, Some(Evidence::new(site, call)), other, Some(Evidence::new(flaw.late, after).identifying())]
        .into_iter()
        .flatten()
        .collect()
}
