"""Fits one network to bags of sites."""

import random
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import torch
from torch import Tensor, nn

from .. import learning
from ..binary import Graph, GraphSite
from ..dataset import Bag
from .networks import DrGcn, Tmp, Vocabulary

STEPS = 1400
BATCH = 32
FEATURE_DROPOUT = 0.02
PUBLIC_WEIGHT = 2.0


@dataclass(frozen=True)
class Variant:
    name: str
    network: Callable[[Vocabulary], nn.Module] = field(repr=False)
    is_normalized: bool

    def graph(self, site: GraphSite) -> Graph:
        return site.normalized if self.is_normalized else site.raw


DR_GCN = Variant("dr-gcn", DrGcn, is_normalized=True)
TMP = Variant("tmp", Tmp, is_normalized=True)
RAW_TMP = Variant("tmp-unnormalized", Tmp, is_normalized=False)
VARIANTS = (DR_GCN, TMP, RAW_TMP)


def fit(variant: Variant, vocabulary: Vocabulary, bags: Sequence[Bag[GraphSite]]) -> dict[str, Tensor]:
    rng = random.Random(0)
    # Equal bags are one example, drawn more often but not in proportion, so that rare shapes are learned too.
    counts: Counter[tuple[tuple[Graph, ...], bool | None, bool | None]] = Counter()
    examples = {}
    for bag in (bag for bag in bags if bag.sites):
        key = (tuple(dict.fromkeys(map(variant.graph, bag.sites))), bag.flaw, bag.textbook)
        counts[key] += 1
        examples[key] = bag
    keys = list(counts)
    weights = [counts[key] ** 0.5 * (PUBLIC_WEIGHT if examples[key].origin == "public" else 1) for key in keys]
    rows = {graph: row for row, graph in enumerate(dict.fromkeys(graph for key in keys for graph in key[0]))}
    members = [[rows[graph] for graph in key[0]] for key in keys]
    sizes = [(len(graph.nodes), len(graph.edges)) for graph in rows]
    nodes, senders, receivers, types = vocabulary.encode(list(rows))
    labels = learning.targets([examples[key] for key in keys])

    network = variant.network(vocabulary)

    def loss() -> Tensor:
        batch = rng.choices(range(len(keys)), weights, k=BATCH)
        picked = [row for example in batch for row in members[example]]
        count, steps = max(sizes[row][0] for row in picked), max(sizes[row][1] for row in picked)
        features = nodes[picked, :count]
        features = features * (torch.rand_like(features) >= FEATURE_DROPOUT)
        logits = network(
            features, senders[picked, :steps, :count], receivers[picked, :steps, :count], types[picked, :steps]
        )
        pooled = torch.stack([part.max(0).values for part in logits.split([len(members[it]) for it in batch])])
        return learning.loss(pooled, labels[batch])

    learning.optimize(network, loss, STEPS)
    return network.state_dict()


def predict(
    network: nn.Module, variant: Variant, vocabulary: Vocabulary, bags: Sequence[Sequence[GraphSite]]
) -> list[Tensor]:
    """For each bag, the network's output for each site."""
    rows = {graph: row for row, graph in enumerate(dict.fromkeys(variant.graph(it) for bag in bags for it in bag))}
    with torch.no_grad():
        outputs = network(*vocabulary.encode(list(rows))) if rows else torch.zeros(0, 2)
    return [outputs[[rows[variant.graph(site)] for site in bag]] for bag in bags]
