//! Scores contract graphs with the shipped DR-GCN and TMP models.

use std::collections::HashMap;
use std::sync::{LazyLock, Mutex, PoisonError};

use evmgate_plugin_api::{Error, Host, Tensor};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::features::{EdgeKind, Feature};
use crate::{ContractGraph, RuleKind, Site};

/// Past this many, remembered scores are dropped.
const MOST_REMEMBERED: usize = 20_000;

/// Calibrated probabilities.
#[derive(Clone, Copy, Serialize)]
pub struct Score {
    /// That the site is a flaw by the rule's own definition.
    pub flaw: f32,
    /// That it matches the wider definition of the public data sets.
    pub textbook: f32,
}

#[derive(Clone, Copy, Serialize)]
pub struct Scores {
    pub dr_gcn: Score,
    pub tmp: Score,
}

impl Scores {
    pub fn combined(self) -> Score {
        Score {
            flaw: self.dr_gcn.flaw.midpoint(self.tmp.flaw),
            textbook: self.dr_gcn.textbook.midpoint(self.tmp.textbook),
        }
    }
}

/// Chosen on validation data.
#[derive(Clone, Copy, Deserialize)]
pub struct Thresholds {
    /// Below this, a verdict of the facts drops one level.
    pub keep: f32,
    /// From this on, a doubtful site is a warning.
    pub raise: f32,
    /// On the textbook score: from these on, a note of the facts stands, and any other site becomes one.
    pub keep_note: f32,
    pub add_note: f32,
}

/// What training writes beside a rule's two models.
#[derive(Deserialize)]
struct Manifest {
    features: Vec<String>,
    edge_kinds: Vec<String>,
    thresholds: Thresholds,
}

static MANIFESTS: LazyLock<HashMap<String, Manifest>> = LazyLock::new(|| {
    serde_json::from_str(include_str!("../../../models/graph/manifest.json")).expect("training writes a valid manifest")
});

/// Many sites have equal graphs, in one contract and across contracts.
static REMEMBERED: LazyLock<[Mutex<FxHashMap<ContractGraph, Scores>>; 3]> = LazyLock::new(Default::default);

pub fn thresholds(rule: RuleKind) -> Thresholds {
    MANIFESTS[rule.id()].thresholds
}

/// DR-GCN, then TMP.
fn models(rule: RuleKind) -> [(&'static str, &'static [u8]); 2] {
    macro_rules! pair {
        ($rule:literal) => {
            [pair!($rule, "dr-gcn"), pair!($rule, "tmp")]
        };
        ($rule:literal, $model:literal) => {
            (
                concat!($rule, "-", $model),
                include_bytes!(concat!("../../../models/graph/", $rule, "-", $model, ".onnx")),
            )
        };
    }
    match rule {
        RuleKind::Reentrancy => pair!("reentrancy"),
        RuleKind::Timestamp => pair!("timestamp-dependence"),
        RuleKind::Loop => pair!("infinite-loop"),
    }
}

pub fn score(sites: &mut [Site], host: &Host) -> Result<(), Error> {
    for rule in RuleKind::ALL {
        let remembered = || REMEMBERED[rule as usize].lock().unwrap_or_else(PoisonError::into_inner);
        for site in sites.iter_mut().filter(|site| site.rule == rule) {
            let graph = site.graph.normalized();
            let known = remembered().get(&graph).copied();
            let scores = known.map_or_else(|| run(rule, &graph, host), Ok)?;
            let mut remembered = remembered();
            if remembered.len() >= MOST_REMEMBERED {
                remembered.clear();
            }
            site.scores = Some(*remembered.entry(graph).or_insert(scores));
        }
    }
    Ok(())
}

/// One graph at a time, so that a score does not depend on what else is being checked.
fn run(rule: RuleKind, graph: &ContractGraph, host: &Host) -> Result<Scores, Error> {
    let manifest = &MANIFESTS[rule.id()];
    let (count, steps, width, kinds) =
        (graph.nodes.len(), graph.edges.len(), manifest.features.len(), manifest.edge_kinds.len());
    let mut nodes = vec![0.0; count * 3 * width];
    for (row, features) in graph.nodes.iter().flat_map(|node| [node.own, node.inflow, node.outflow]).enumerate() {
        let columns =
            features.indices().filter_map(|index| manifest.features.iter().position(|it| it == Feature::NAMES[index]));
        columns.for_each(|column| nodes[row * width + column] = 1.0);
    }
    let (mut senders, mut receivers, mut types) =
        (vec![0.0; steps * count], vec![0.0; steps * count], vec![0.0; steps * kinds]);
    for (step, edge) in graph.edges.iter().enumerate() {
        (senders[step * count + edge.from], receivers[step * count + edge.to]) = (1.0, 1.0);
        let kind = manifest.edge_kinds.iter().position(|it| it == EdgeKind::name(edge.kind));
        kind.into_iter().for_each(|kind| types[step * kinds + kind] = 1.0);
    }
    let inputs = [
        Tensor::Floats("nodes", &[1, count, 3 * width], &nodes),
        Tensor::Floats("senders", &[1, steps, count], &senders),
        Tensor::Floats("receivers", &[1, steps, count], &receivers),
        Tensor::Floats("types", &[1, steps, kinds], &types),
    ];
    let infer = |(name, model): (&str, &[u8]), inputs| {
        host.infer(name, model, inputs, 2).map(|it| Score { flaw: it[0], textbook: it[1] })
    };
    let [dr_gcn, tmp] = models(rule);
    // DR-GCN sees neither the order nor the types of edges.
    Ok(Scores { dr_gcn: infer(dr_gcn, &inputs[..3])?, tmp: infer(tmp, &inputs)? })
}
