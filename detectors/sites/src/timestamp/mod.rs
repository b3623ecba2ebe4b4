//! Timestamp dependence. A site is a use of block time; it is a flaw if it draws a number or tests for one exact
//! second, and that decides a payment or state.

mod clock;

mod uses;

use evmgate_plugin_api::{Consequences, Contract, Effect, Evidence, Id, Level, Value, Way};
use rustc_hash::FxHashMap;

use self::clock::Clocks;

use self::uses::{Meaning, Use};
use crate::features::{EdgeKind, Feature, Features};
use crate::graph::{GraphBuilder, Role, SITE};
use crate::{ContractGraph, RuleKind, Site};

pub fn sites<'a>(contract: &Contract<'a>, with_notes: bool) -> Vec<Site<'a>> {
    let (clocks, mut sites) = (Clocks::of(contract), Vec::new());
    for function in contract.entry_points().filter(|function| clocks.touches(function)) {
        let (plain, notable): (Vec<_>, Vec<_>) =
            uses::find(function, &clocks).into_iter().partition(|it| it.meaning == Meaning::Plain);
        // A number drawn from a number that was drawn is the same flaw, unless it decides more.
        let mut drawn = FxHashMap::<Option<Id>, Option<Level>>::default();
        for found in notable.into_iter().chain(plain.into_iter().filter(|_| with_notes)) {
            let worst =
                (found.meaning == Meaning::Chance).then(|| drawn.entry(found.origin.map(Value::id)).or_default());
            if worst.as_deref() == Some(&Some(Level::Error)) {
                continue;
            }
            let site = site(&found, &Consequences::of(found.value));
            if worst.is_none_or(|worst| std::mem::replace(worst, site.facts.max(*worst)) < site.facts) {
                sites.push(site);
            }
        }
    }
    sites
}

fn site<'a>(found: &Use<'a>, consequences: &Consequences<'a>) -> Site<'a> {
    let (payment, write) = (consequences.first(Effect::Payment), consequences.first(Effect::Write));
    let decided = payment.or(write).or(consequences.first(Effect::Call));
    let facts = match (found.meaning, decided) {
        (Meaning::Chance, Some(_)) if payment.is_some() || consequences.credits_account => Some(Level::Error),
        (Meaning::Chance | Meaning::ExactTime, Some(_)) => Some(Level::Warning),
        (Meaning::Plain, None) => None,
        _ => Some(Level::Note),
    };
    let (message, label) = match found.meaning {
        Meaning::Chance | Meaning::MaybeChance => ("block time is used as chance", "a number is drawn from it here"),
        Meaning::ExactTime | Meaning::MaybeExactTime => {
            ("block time is compared for exact equality", "only one second passes this test")
        }
        Meaning::Plain => ("this function depends on block time", "it is used here"),
    };
    let origin = found.origin.filter(|&origin| origin != found.value).map(|origin| {
        Evidence::new(
            origin,
            if origin.as_access().is_some() { "this state was set from block time" } else { "block time is read here" },
        )
    });
    let effect = decided.map(|it| {
        Evidence::new(it, if payment.is_some() { "it decides this payment" } else { "it decides this effect" })
    });
    Site {
        rule: RuleKind::Timestamp,
        value: found.value,
        facts,
        is_doubtful: decided.is_some() && matches!(found.meaning, Meaning::MaybeChance | Meaning::MaybeExactTime),
        message: message.to_owned(),
        evidence: [origin, Some(Evidence::new(found.value, label)), effect].into_iter().flatten().collect(),
        graph: draw(found, consequences),
    }
}

/// The read of the time, its use and the effects are major nodes; the other operand and the branches are secondary.
fn draw(found: &Use, consequences: &Consequences) -> ContractGraph {
    let now = found.value.id();
    let mut graph = GraphBuilder::new("use", found.features);
    let function = graph.node(Role::Major, "function", Features::function(found.value));
    let origin = graph.node(Role::Major, "time", found.time_features);
    graph.edge(0, function, EdgeKind::Forward, origin);
    graph.edge(found.origin.map_or(now, Value::id), origin, EdgeKind::Access, SITE);
    if let Some(operand) = found.operand_features {
        let node = graph.node(Role::Secondary, "operand", operand);
        graph.edge(now, node, EdgeKind::Access, SITE);
    }
    if let Some((branch, is_guard)) = consequences.branch {
        let (feature, kind) =
            if is_guard { (Feature::Guard, EdgeKind::Require) } else { (Feature::Branch, EdgeKind::If) };
        let node = graph.node(Role::Secondary, "branch", feature.into());
        graph.edge(branch.id(), SITE, kind, node);
    }
    for &(effect, value, way) in &consequences.effects {
        let kind = match way {
            Way::Assign => EdgeKind::Assign,
            Way::If => EdgeKind::If,
            Way::Require => EdgeKind::Require,
        };
        let (label, feature) = match effect {
            Effect::Payment => ("payment", Feature::SendsEther),
            Effect::Call => ("call", Feature::Call),
            Effect::Write => ("write", Feature::Write),
            Effect::Log => ("log", Feature::Log),
            Effect::Return => ("return", Feature::Return),
        };
        let node = graph.node(Role::Major, label, feature.into());
        graph.edge(value.id().max(now), SITE, kind, node);
    }
    graph.finish()
}
