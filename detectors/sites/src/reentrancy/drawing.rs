//! A call's contract graph. Calls, late writes and the function are major nodes; variables are secondary; the fallback
//! node is the attacker's turn.

use evmgate_plugin_api::{Access, Call, Value};

use super::control::{Control, Runs, is_callers};
use super::holdings::Outside;
use super::influence::{AGAINST, WITH};
use super::stale::LateWrite;
use super::timeline::Timeline;
use crate::ContractGraph;
use crate::features::Feature::*;
use crate::features::{EdgeKind, Features};
use crate::graph::{GraphBuilder, Role, SITE};
use evmgate_plugin_api::payment::{is_query, is_self, pays_out, pulls_in};

const MOST_WRITES: usize = 6;
const MOST_OTHER_CALLS: usize = 2;

fn call_features(call: Call) -> Features {
    Features::of([
        (Call, true),
        (SendsEther, call.sends_ether()),
        (Stipend, call.has_only_stipend()),
        (HasSelector, call.selector().is_some()),
        (PaysTokens, pays_out(call) && !call.sends_ether()),
        (PullsTokens, pulls_in(call)),
        (Delegated, call.is_delegated()),
        (ToSelf, is_self(call.target())),
        (InLoop, call.value().block().loop_header().is_some()),
    ])
}

fn place_features(access: Access) -> Features {
    Features::of([
        (Keyed, access.keys().len() > 0),
        (KeyedByCaller, is_callers(access)),
        (Transient, access.variable().transient != 0),
        (Packed, access.bytes() != u32::MAX),
    ])
}

fn write_features(late: &LateWrite, control: &Control) -> Features {
    Features::of([
        (Write, true),
        (Falls, late.staleness == WITH),
        (Rises, late.staleness == AGAINST),
        (Clears, late.write.stored().is_some_and(Value::is_zero)),
        (Constant, late.write.stored().is_some_and(Value::is_constant)),
        (FromStale, late.from_stale),
        (Checked, late.is_checked),
        (ThroughLoop, late.through_loop),
        (Releases, late.releases),
        (Settled, late.is_settled),
        (Rechecked, late.is_rechecked),
        (MatchesPayment, late.matches_payment),
        (SharesKey, control.listed_under.is_some() && control.covers(late.write)),
    ])
}

fn variable_features(late: &LateWrite, timeline: &Timeline) -> Features {
    let reliance = late.reliance;
    place_features(late.write)
        | Features::of([
            (Read, late.read.is_some()),
            (GateWantsHigh, reliance.gates & WITH != 0),
            (GateWantsLow, reliance.gates & AGAINST != 0),
            (GateWantsAny, reliance.gates != 0 && reliance.gates_on_existence),
            (PaysMore, reliance.pays & WITH != 0),
            (PaysLess, reliance.pays & AGAINST != 0),
            (Credits, late.stale_credit()),
            (CreditsEarly, reliance.first_credit.is_some_and(|credit| timeline.is_before(credit))),
            (Selects, reliance.selects),
            (FavoursStale, late.stale_gate() || late.stale_payment()),
            (Reenters, late.reenters),
            (Locked, !late.reenters && !late.releases),
            (OtherWrites, late.other_write.is_some()),
            (OtherRelies, late.other_reliance.is_some()),
            (OtherMixes, late.other_mix.is_some()),
            (ViewMixes, late.view_mix.is_some()),
            (ShownApart, late.is_shown_apart),
        ])
}

pub fn draw(timeline: &Timeline, control: &Control, late_writes: &[LateWrite], outside: &Outside) -> ContractGraph {
    let (call, now) = (timeline.call, timeline.site().id());
    let who = Features::of([
        (Vetted, control.is_vetted),
        (ChosenTarget, control.runs == Runs::Attacker),
        (ChosenHolder, control.runs == Runs::Hook),
        (Listed, control.listed_under.is_some()),
    ]);
    let mut graph = GraphBuilder::new("call", call_features(call) | Features::sources(call.target()) | who);
    let function = graph.node(Role::Major, "function", Features::function(call.value()));
    graph.edge(0, function, EdgeKind::Forward, SITE);

    let turn = Features::of([
        (Measures, outside.measured.is_some()),
        (Bounds, outside.bounded.is_some()),
        (Refills, outside.refill.is_some()),
        (ForeignState, outside.foreign.is_some()),
        (ViewMixes, outside.view_mix.is_some()),
    ]);
    let fallback = graph.node(Role::Fallback, "fallback", turn);
    graph.edge(now, SITE, EdgeKind::Fallback, fallback);
    if late_writes.iter().any(|late| late.reenters) {
        graph.edge(now, fallback, EdgeKind::Fallback, function);
    }

    // Writes that look alike add nothing, and those that something relies on come first.
    let mut drawn = Vec::new();
    let mut late_writes: Vec<&LateWrite> = late_writes.iter().collect();
    late_writes.sort_by_key(|it| {
        (
            it.releases || it.is_rechecked,
            !(it.stale_gate() || it.stale_payment() || it.from_stale),
            it.other_mix.or(it.view_mix).is_none(),
        )
    });
    for late in late_writes {
        let features = (write_features(late, control), variable_features(late, timeline));
        if drawn.len() == MOST_WRITES || drawn.contains(&features) {
            continue;
        }
        drawn.push(features);
        let (write, variable) =
            (graph.node(Role::Major, "write", features.0), graph.node(Role::Secondary, "variable", features.1));
        let then = late.write.value().id().max(now + 1);
        if let Some(read) = late.read {
            let kind = if late.reliance.gates == 0 { EdgeKind::Access } else { EdgeKind::Require };
            graph.edge(read.value().id(), variable, kind, SITE);
        }
        graph.edge(then, SITE, if late.through_loop { EdgeKind::Loop } else { EdgeKind::Forward }, write);
        graph.edge(then, write, EdgeKind::Assign, variable);
    }

    if let Some(early) = timeline.earlier_writes().next_back() {
        let variable = graph.node(Role::Secondary, "variable", place_features(early) | Write);
        graph.edge(early.value().id(), function, EdgeKind::Assign, variable);
    }
    let earlier =
        timeline.effects.calls.iter().copied().filter(|&other| !is_query(other) && timeline.is_before(other.value()));
    for other in earlier.rev().take(MOST_OTHER_CALLS).chain(timeline.later_calls().take(MOST_OTHER_CALLS)) {
        let (node, time) = (graph.node(Role::Major, "call", call_features(other)), other.value().id());
        let (from, to) = if time < now { (node, SITE) } else { (SITE, node) };
        graph.edge(time, from, EdgeKind::Forward, to);
    }
    graph.finish()
}
