"""Fits one network to bags of sites, and calibrates it."""

import math
import random
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import torch
from torch import Tensor, nn

from .binary import Graph, Site
from .dataset import Bag
from .networks import DrGcn, Tmp, Vocabulary

STEPS = 1400
BATCH = 32
FEATURE_DROPOUT = 0.02
PUBLIC_WEIGHT = 2.0


@dataclass(frozen=True)
class Variant:
    name: str
    network: Callable[[Vocabulary], nn.Module]
    is_normalized: bool

    def graph(self, site: Site) -> Graph:
        return site.normalized if self.is_normalized else site.raw


DR_GCN = Variant("dr-gcn", DrGcn, is_normalized=True)
TMP = Variant("tmp", Tmp, is_normalized=True)
RAW_TMP = Variant("tmp-unnormalized", Tmp, is_normalized=False)
VARIANTS = (DR_GCN, TMP, RAW_TMP)


def targets(bags: Sequence[Bag]) -> Tensor:
    """One column for each head; NaN where the label is unknown."""
    return torch.tensor([[math.nan if it is None else float(it) for it in (bag.flaw, bag.textbook)] for bag in bags])


def _loss(logits: Tensor, labels: Tensor) -> Tensor:
    known = ~labels.isnan()
    losses = nn.functional.binary_cross_entropy_with_logits(logits, labels.nan_to_num(), reduction="none")
    return (losses * known).sum() / len(labels)


def fit(variant: Variant, vocabulary: Vocabulary, bags: Sequence[Bag]) -> nn.Module:
    torch.manual_seed(0)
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
    labels = targets([examples[key] for key in keys])

    network = variant.network(vocabulary)
    optimizer = torch.optim.AdamW(network.parameters(), weight_decay=0.05)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, 1e-2, total_steps=STEPS)
    for _ in range(STEPS):
        batch = rng.choices(range(len(keys)), weights, k=BATCH)
        picked = [row for example in batch for row in members[example]]
        count, steps = max(sizes[row][0] for row in picked), max(sizes[row][1] for row in picked)
        features = nodes[picked, :count]
        features = features * (torch.rand_like(features) >= FEATURE_DROPOUT)
        logits = network(
            features, senders[picked, :steps, :count], receivers[picked, :steps, :count], types[picked, :steps]
        )
        pooled = torch.stack([part.max(0).values for part in logits.split([len(members[it]) for it in batch])])
        optimizer.zero_grad()
        torch.autograd.backward(_loss(pooled, labels[batch]))
        nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        optimizer.step()
        schedule.step()
    return network.eval()


def predict(
    network: nn.Module, variant: Variant, vocabulary: Vocabulary, bags: Sequence[Sequence[Site]]
) -> list[Tensor]:
    """For each bag, the network's output for each site."""
    rows = {graph: row for row, graph in enumerate(dict.fromkeys(variant.graph(it) for bag in bags for it in bag))}
    with torch.no_grad():
        outputs = network(*vocabulary.encode(list(rows))) if rows else torch.zeros(0, 2)
    return [outputs[[rows[variant.graph(site)] for site in bag]] for bag in bags]


def calibrate(logits: Sequence[Tensor], bags: Sequence[Bag]) -> tuple[Tensor, Tensor]:
    """Platt's scale and shift for each head, from predictions on bags that the network has not seen."""
    pooled = torch.stack([own.max(0).values for own in logits if len(own)])
    labels = targets([bag for bag in bags if bag.sites])
    # Platt's softened targets keep the scale finite where the classes separate.
    positives, negatives = (labels == 1).sum(0), (labels == 0).sum(0)
    labels = labels * (positives + 1) / (positives + 2) + (1 - labels) / (negatives + 2)
    scale, shift = torch.ones(2, requires_grad=True), torch.zeros(2, requires_grad=True)
    optimizer = torch.optim.Adam([scale, shift], 0.02)
    for _ in range(600):
        optimizer.zero_grad()
        torch.autograd.backward(_loss(pooled * scale + shift, labels))
        optimizer.step()
    return scale.detach(), shift.detach()
