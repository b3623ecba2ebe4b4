//! Scores contract graphs with the shipped DR-GCN and TMP models.

use std::collections::HashMap;
use std::sync::LazyLock;

use evmgate_plugin_api::{Error, Host, Tensor};
use evmgate_sites::{ContractGraph, EdgeKind, Feature, Judgement, Memo, RuleKind, Score, Site, Thresholds};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Serialize)]
pub struct Scores {
    pub dr_gcn: Score,
    pub tmp: Score,
}

impl Scores {
    pub fn of(site: &Site, host: &Host) -> Result<Self, Error> {
        static MEMO: Memo<(RuleKind, ContractGraph), Scores> = Memo::empty();
        MEMO.get((site.rule, site.graph.normalized()), |(rule, graph)| run(*rule, graph, host))
    }

    pub fn judge(self, site: &Site) -> Judgement {
        let mean = Score {
            flaw: self.dr_gcn.flaw.midpoint(self.tmp.flaw),
            textbook: self.dr_gcn.textbook.midpoint(self.tmp.textbook),
        };
        site.judge(mean, MANIFESTS[site.rule.id()].thresholds)
    }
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
        RuleKind::Overflow | RuleKind::LockedEther => unreachable!("these rules have no graphs"),
    }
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
