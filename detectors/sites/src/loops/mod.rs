//! Infinite loops. A site is a loop or a recursive call, other than a plain count toward a bound; it is a flaw if
//! some input makes it repeat with no progress toward an exit.

mod inputs;
mod plan;
mod recursion;
mod shape;
mod state;
mod trial;

use std::cell::RefCell;

use evmgate_plugin_api::{Access, Block, Contract, Evidence, Level, Value, abi, op};
use rustc_hash::{FxHashMap, FxHashSet};

use self::recursion::Recursion;
use self::shape::Shape;
use self::trial::Outcome;
use crate::features::{EdgeKind, Feature, Features};
use crate::graph::{GraphBuilder, Role, SITE};
use crate::{RuleKind, Site};

/// How many a graph shows.
const MOST_EXITS: usize = 4;
const MOST_DRIVERS: usize = 6;

pub fn sites<'a>(contract: &Contract<'a>) -> Vec<Site<'a>> {
    let zeroable = RefCell::new(FxHashMap::default());
    let may_be_zero = |read: Access<'a>| {
        *zeroable
            .borrow_mut()
            .entry((read.variable_id(), read.bytes()))
            .or_insert_with(|| state::may_be_zero(contract, read))
    };
    let (mut sites, mut seen) = (Vec::new(), FxHashSet::default());
    for function in contract.entry_points() {
        for header in function.all_blocks().filter(|block| block.is_loop_header() && !block.reverts()) {
            let shape = Shape::of(header);
            let is_compilers =
                !shape.exits.is_empty() && shape.exits.iter().all(|exit| exit.is(abi::BLOCK_BOILERPLATE));
            if !is_compilers && !shape.counts_to_bound() && !shape.burns_fuel() {
                let place = (function.frames.at(header.record().frame).code, header.record().pc);
                sites.extend(loop_site(contract, &shape, trial::search(&shape, !seen.insert(place), &may_be_zero)));
            }
        }
        let calls =
            function.all_values().filter(|value| matches!(value.op(), op::INTERNAL_CALL | op::CALL | op::STATICCALL));
        sites.extend(calls.filter_map(|call| recursion::find(contract, call)).map(|found| recursion_site(&found)));
    }
    sites
}

fn loop_site<'a>(contract: &Contract<'a>, shape: &Shape<'a>, outcome: Outcome) -> Option<Site<'a>> {
    let tests = || shape.exits.iter().filter_map(|exit| exit.condition()).map(|condition| condition.unnegated().0);
    let inside = || shape.header.loop_blocks().flat_map(Block::values);
    let site = (tests().find(|&test| shape.holds(test) && test.op() != op::PHI))
        .or_else(|| shape.exits.iter().find_map(|exit| exit.branch()))
        .or_else(|| inside().find(|value| !value.is(abi::VALUE_BOILERPLATE) && value.op() != op::PHI))
        .or_else(|| inside().next())
        .or_else(|| shape.header.dominators().find_map(|block| block.values().next_back()))?;
    let is_length =
        |bound: Value| bound.uncast().as_access().is_some_and(|length| state::grows_freely(contract, length));
    let wraps = shape.wraps_below_bound(|bound| bound.comes_from(abi::FROM_CALLDATA) || is_length(bound));
    let can_ring = outcome == Outcome::Cycles && !shape.searches_for_entry() && can_ring(contract, shape);
    let (facts, message) = match outcome {
        _ if shape.exits.is_empty() => (Some(Level::Error), "this loop has no exit but failure"),
        _ if wraps => (Some(Level::Warning), "this loop's counter wraps around before it reaches its bound"),
        Outcome::Repeats => (Some(Level::Warning), "for some input this loop repeats the same pass forever"),
        Outcome::Drifts => (Some(Level::Warning), "for some input this loop never gets nearer to its exit"),
        Outcome::Cycles if can_ring => {
            (Some(Level::Warning), "callers can arrange the data that this loop walks so that it goes round forever")
        }
        Outcome::Cycles => (Some(Level::Note), "this loop does not end if the data that it walks forms a ring"),
        Outcome::Ends | Outcome::Untried => (None, "this loop may not end"),
    };
    let result = Features::of([
        (Feature::Repeats, outcome == Outcome::Repeats),
        (Feature::Drifts, outcome == Outcome::Drifts),
        (Feature::Cycles, outcome == Outcome::Cycles),
        (Feature::Ends, outcome == Outcome::Ends),
        (Feature::Untried, outcome == Outcome::Untried),
        (Feature::Narrow, wraps),
        (Feature::FromPlanted, can_ring),
        (Feature::Nested, shape.header.loop_blocks().skip(1).any(Block::is_loop_header)),
    ]);
    let mut graph = GraphBuilder::new("loop", result);
    let function = graph.node(Role::Major, "function", Features::function(site));
    graph.edge(0, function, EdgeKind::Forward, SITE);
    for &exit in shape.exits.iter().take(MOST_EXITS) {
        let node = graph.node(Role::Major, "exit", shape.exit_features(exit));
        graph.edge(exit.record().values.start, SITE, EdgeKind::If, node);
    }
    let mut drawn = Vec::new();
    for (driver, features) in shape.drivers.iter().filter_map(|&driver| Some((driver, shape.driver_features(driver)?)))
    {
        if drawn.len() < MOST_DRIVERS && !drawn.contains(&features) {
            drawn.push(features);
            let node = graph.node(Role::Secondary, "variable", features);
            graph.edge(driver.id(), node, EdgeKind::Access, SITE);
        }
    }
    graph.edge(u32::MAX, SITE, EdgeKind::Loop, SITE);
    let label =
        if shape.exits.is_empty() { "this is repeated until the gas runs out" } else { "this test never lets it out" };
    Some(Site {
        rule: RuleKind::Loop,
        value: site,
        facts,
        is_doubtful: outcome == Outcome::Cycles,
        message: message.to_owned(),
        evidence: vec![Evidence::new(site, label)],
        graph: graph.finish(),
    })
}

/// Whether anyone can close the links that the loop follows, or fill the table that it probes.
fn can_ring<'a>(contract: &Contract<'a>, shape: &Shape<'a>) -> bool {
    let links = shape.links();
    if !links.is_empty() {
        return links.iter().filter_map(|link| link.as_access()).any(|link| state::can_close_ring(contract, link));
    }
    let is_count = |read: Access| {
        read.variable().is_scalar() && !shape.drivers.iter().filter_map(|it| it.as_access()).any(|it| it.overlaps(read))
    };
    let mut guards = shape
        .header
        .dominators()
        .filter(|block| !block.is(abi::BLOCK_BOILERPLATE | abi::BLOCK_PRIVILEGE))
        .filter_map(Block::condition);
    let mut slots =
        shape.drivers.iter().filter_map(|driver| driver.as_access()).filter(|slot| shape.varies(slot.value()));
    slots.any(|slot| slot.variable().open_bytes & slot.bytes() != 0) && !guards.any(|guard| guard.reads().any(is_count))
}

fn recursion_site<'a>(found: &Recursion<'a>) -> Site<'a> {
    let mut graph = GraphBuilder::new(
        "recursion",
        Features::of([(Feature::Recursion, true), (Feature::Invariant, !found.makes_progress)]),
    );
    let function = graph.node(Role::Major, "function", Features::function(found.call));
    graph.edge(0, function, EdgeKind::Forward, SITE);
    for condition in found.forks.iter().filter_map(|fork| fork.condition()).take(MOST_EXITS) {
        let node = graph.node(Role::Major, "exit", Features::sources(condition) | Feature::Exit);
        graph.edge(condition.id(), node, EdgeKind::If, SITE);
    }
    graph.edge(u32::MAX, SITE, EdgeKind::Loop, function);
    let facts = match (found.makes_progress, found.forks.is_empty()) {
        (true, _) => None,
        (false, true) => Some(Level::Error),
        (false, false) => Some(Level::Warning),
    };
    Site {
        rule: RuleKind::Loop,
        value: found.call,
        facts,
        is_doubtful: false,
        message: if found.makes_progress {
            "this recursion may not end"
        } else {
            "for some input this recursion comes back to where it started"
        }
        .to_owned(),
        evidence: vec![Evidence::new(found.call, "no test on the way here can come out differently next time")],
        graph: graph.finish(),
    }
}
