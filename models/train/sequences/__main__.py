"""Trains the BiLSTM-attention model for its four rules and writes it to models/bilstm.

python -m models.train.sequences --corpus FOLDER
"""

import argparse
import json
import random
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import torch
from torch import Tensor, nn

from .. import binary, dataset, learning, thresholds
from ..binary import SliceSite
from ..dataset import Bag
from ..learning import FOLDS, HEADS, fold_of
from ..places import BILSTM_RULES, MODELS, TIMESTAMP
from . import word2vec
from .network import EMBEDDING, BiLstm, Shipped, padded

OUTPUT = MODELS / "bilstm"
STEPS = 1100
BAGS_OF_A_RULE = 10
SITES_OF_A_BAG = 4
TOKEN_DROPOUT = 0.02
PUBLIC_WEIGHT = 3.0

Bags = dict[str, list[Bag[SliceSite]]]
Vocabulary = dict[str, int]


def encoded(site: SliceSite, vocabulary: Vocabulary) -> tuple[int, ...]:
    return tuple(vocabulary[token] for token in site.tokens)


def outputs(network: nn.Module, sequences: Sequence[Sequence[int]], dropout: float = 0) -> Tensor:
    """Logits by sequence, rule and head."""
    tokens, lengths = padded(sequences)
    logits: Tensor = network(tokens * (torch.rand(tokens.shape) >= dropout), lengths)
    return logits.view(len(sequences), len(BILSTM_RULES), len(HEADS))


def fit(bags: Bags, vocabulary: Vocabulary) -> dict[str, Tensor]:
    rng = random.Random(0)
    pools = []
    for rule in BILSTM_RULES:
        # Equal bags are one example, drawn more often but not in proportion, so that rare shapes are learned too.
        examples = {
            (tuple(dict.fromkeys(encoded(it, vocabulary) for it in bag.sites)), bag.flaw, bag.textbook, bag.origin): bag
            for bag in bags[rule]
            if bag.sites
        }
        family_sizes = Counter(bag.family for bag in examples.values())
        weights = [
            family_sizes[bag.family] ** -0.25 * (PUBLIC_WEIGHT if bag.origin == "public" else 1)
            for bag in examples.values()
        ]
        pools.append(([(key[0], bag) for key, bag in examples.items()], weights))
    sequences = sorted({sequence for pool, _ in pools for own, _ in pool for sequence in own})
    network = BiLstm(word2vec.embeddings(sequences, len(vocabulary) + 1, EMBEDDING), len(BILSTM_RULES) * len(HEADS))

    def loss() -> Tensor:
        drawn = [
            (rule, rng.sample(own, min(len(own), SITES_OF_A_BAG)), bag)
            for rule, (pool, weights) in enumerate(pools)
            for own, bag in rng.choices(pool, weights, k=BAGS_OF_A_RULE)
        ]
        logits = outputs(network, [sequence for _, own, _ in drawn for sequence in own], TOKEN_DROPOUT)
        parts = torch.split(logits, [len(own) for _, own, _ in drawn])
        pooled = torch.stack([part[:, rule].max(0).values for part, (rule, _, _) in zip(parts, drawn, strict=True)])
        return learning.loss(pooled, learning.targets([bag for _, _, bag in drawn]))

    learning.optimize(network, loss, STEPS)
    return network.state_dict()


def predict(network: nn.Module, sites: Sequence[SliceSite], vocabulary: Vocabulary) -> dict[tuple[str, ...], Tensor]:
    distinct = sorted({site.tokens: site for site in sites}.values(), key=lambda site: len(site.tokens))
    with torch.no_grad():
        batches = [distinct[start : start + 256] for start in range(0, len(distinct), 256)]
        logits = [row for batch in batches for row in outputs(network, [encoded(it, vocabulary) for it in batch])]
    return {site.tokens: row for site, row in zip(distinct, logits, strict=True)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpus", type=Path, required=True, help="the folder that holds vuln/")
    bags = dataset.load(parser.parse_args().corpus, BILSTM_RULES, binary.slice_sites)
    tokens = sorted({token for own in bags.values() for bag in own for site in bag.sites for token in site.tokens})
    vocabulary = {token: index for index, token in enumerate(tokens, 1)}
    jobs = [
        ({rule: [bag for bag in own if fold_of(bag) != fold] for rule, own in bags.items()}, vocabulary)
        for fold in range(FOLDS + 1)
    ]
    networks = [BiLstm(torch.zeros(len(tokens) + 1, EMBEDDING), len(BILSTM_RULES) * len(HEADS)).eval() for _ in jobs]
    code = [Path(__file__).with_name(name) for name in ("__main__.py", "network.py", "word2vec.py")]
    for network, weights in zip(networks, learning.fit_all(fit, jobs, code), strict=True):
        network.load_state_dict(weights)

    calibrations, shipped, alone = [], {}, {}
    for index, (rule, own) in enumerate(bags.items()):
        by_fold = [
            predict(networks[fold], [site for bag in own if fold_of(bag) == fold for site in bag.sites], vocabulary)
            for fold in range(FOLDS)
        ]
        logits = [
            torch.stack([by_fold[fold_of(bag)][site.tokens][index] for site in bag.sites] or [torch.zeros(2)])
            for bag in own
        ]
        calibration, scored = learning.calibrated(
            [it[: len(bag.sites)] for it, bag in zip(logits, own, strict=True)], own
        )
        calibrations.append(calibration)
        alone[rule] = thresholds.alone(own, scored)
        # A second opinion raises no alarm of its own.
        shipped[rule] = thresholds.combined(own, scored, adds_notes=rule == TIMESTAMP) | {"raise": thresholds.NEVER}
        thresholds.report(rule, own, {"BiLSTM": (scored, alone[rule])}, scored, shipped[rule])

    scale, shift = (torch.cat(column) for column in zip(*calibrations, strict=True))
    torch.onnx.export(
        Shipped(networks[FOLDS], scale, shift).eval(),
        (torch.ones(1, 8, dtype=torch.int32),),
        OUTPUT / "bilstm.onnx",
        input_names=["tokens"],
        output_names=["scores"],
        dynamic_axes={"tokens": {1: "length"}, "scores": {1: "width"}},
        dynamo=False,
    )
    manifest = {"tokens": vocabulary, "thresholds": shipped, "thresholds_alone": alone}
    (OUTPUT / "manifest.json").write_text(json.dumps(manifest, indent=1) + "\n")


if __name__ == "__main__":
    main()
