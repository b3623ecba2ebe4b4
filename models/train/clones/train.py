"""Trains the embedding: python -m models.train.clones.train CORPUS"""

import argparse
import hashlib
import random
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional

from ..binary import Code
from . import builds, data
from .network import SHARED_ROWS, Embedding, export

DEPLOYED_CONTRACTS = 1200
VOCABULARY = 12_288
NAMES = 600
STEPS = 700
PAIRS_PER_STEP = 256
NAMED_PER_STEP = 192
TEMPERATURE = 0.06
NAME_WEIGHT = 0.3
DROPOUT = 0.1


@dataclass(frozen=True)
class Body:
    selector: int
    facts: NDArray[np.uint32]
    counts: NDArray[np.float32]
    key: int
    """Equal for equal tokens."""


Twins = list[list[Body]]
"""For each function of one contract, its builds."""


def bodies(codes: Sequence[Code]) -> list[dict[int, Body]]:
    def body(function: data.Function) -> Body:
        facts, counts = function.data
        return Body(function.selector, np.array(facts, np.uint32), np.array(counts, np.float32), hash(tuple(facts)))

    return [{key: body(it) for key, it in each.items() if it.data[0]} for each in data.functions(codes, "tokens")]


def twins(groups: list[list[Code]]) -> list[Twins]:
    lifted = iter(bodies([code for group in groups for code in group]))
    contracts = [[next(lifted) for _ in group] for group in groups]
    shared = [[key for key in each[0] if all(key in other for other in each)] for each in contracts]
    return [[[build[key] for build in each] for key in keys] for each, keys in zip(contracts, shared, strict=True)]


def embed(model: Embedding, vocabulary: NDArray[np.uint32], batch: list[Body], dropout: float) -> Tensor:
    facts = np.concatenate([body.facts for body in batch])
    at = np.searchsorted(vocabulary, facts).clip(max=len(vocabulary) - 1)
    rows = np.where(vocabulary[at] == facts, at, len(vocabulary) + facts % SHARED_ROWS)
    counts = torch.from_numpy(np.concatenate([body.counts for body in batch]))
    offsets = torch.tensor([0, *(len(body.facts) for body in batch[:-1])]).cumsum(0)
    vectors: Tensor = model(torch.from_numpy(rows), counts * (torch.rand(len(counts)) >= dropout), offsets)
    return vectors


def contrast(left: Tensor, right: Tensor, pairs: list[list[Body]]) -> Tensor:
    """Each build should pick its twin. Other pairs with the same tokens are no wrong answer."""
    keys = torch.tensor([[body.key for body in pair] for pair in pairs])
    is_copy = (keys[:, None, :] == keys[None, :, :]).any(2) & ~torch.eye(len(pairs), dtype=torch.bool)
    scores = (left @ right.T / TEMPERATURE).masked_fill(is_copy, -1e4)
    own = torch.arange(len(pairs))
    return (functional.cross_entropy(scores, own) + functional.cross_entropy(scores.T, own)) / 2


def train(corpus: Path) -> None:
    torch.manual_seed(0)
    rng = random.Random(0)
    sources = [twins(data.recompiled(corpus, "training")), twins(data.built(builds.training(corpus)))]
    deployed = bodies([record["runtime"] for record in data.deployed(corpus, DEPLOYED_CONTRACTS)])
    paired = [body for source in sources for contract in source for each in contract for body in each]
    every = paired + [body for contract in deployed for body in contract.values()]
    distinct = list({(body.key, body.selector): body for body in every}.values())

    facts, frequency = np.unique(np.concatenate([body.facts for body in distinct]), return_counts=True)
    kept = np.sort(np.argsort(-frequency, kind="stable")[:VOCABULARY])
    vocabulary = facts[kept]
    known = data.names(corpus)
    common = Counter(known[body.selector] for body in distinct if body.selector in known).most_common(NAMES)
    classes = {name: index for index, (name, _) in enumerate(common)}
    named = [body for body in distinct if body.selector in known]
    print(f"{len(paired)} builds of paired functions, {len(distinct)} distinct functions, {len(named)} named")

    model = Embedding(torch.from_numpy(np.log1p(len(distinct) / frequency[kept])).float(), len(classes))
    layers = [*model.hidden.parameters(), *model.back.parameters()]
    optimizer = torch.optim.Adam(
        [
            {"params": [model.own], "lr": 2e-3},
            {"params": [model.own_weights, model.kind_weights], "lr": 2e-2},
            {"params": layers, "lr": 5e-4},
            {"params": list(model.names.parameters()), "lr": 1e-2},
        ],
        fused=True,
    )
    schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimizer, STEPS)
    for step in range(STEPS):
        # Whole contracts, as a function's neighbours are the hardest to tell from it.
        pairs: list[list[Body]] = []
        while len(pairs) < PAIRS_PER_STEP:
            pairs += [rng.sample(each, 2) for each in rng.choice(rng.choice(sources))[:48]]
        singles = rng.sample(named, NAMED_PER_STEP)
        batch = [pair[0] for pair in pairs] + [pair[1] for pair in pairs] + singles
        left, right, alone = torch.split(
            embed(model, vocabulary, batch, DROPOUT), [len(pairs), len(pairs), len(singles)]
        )
        labels = torch.tensor([classes.get(known[body.selector], len(classes)) for body in singles])
        losses = contrast(left, right, pairs), functional.cross_entropy(model.name_scores(alone), labels)
        optimizer.zero_grad()
        (losses[0] + NAME_WEIGHT * losses[1]).backward()  # type: ignore[no-untyped-call]
        optimizer.step()
        schedule.step()
        if step % 100 == 0:
            print(f"step {step}: twins {losses[0].item():.3f}, names {losses[1].item():.3f}", flush=True)

    export(model, data.FOLDER)
    (data.FOLDER / "names.txt").write_text("".join(f"{name}\n" for name in classes))
    (data.FOLDER / "vocabulary.bin").write_bytes(vocabulary.astype("<u4").tobytes())
    weights = b"".join((data.FOLDER / name).read_bytes() for name in ("embedding.onnx", "vocabulary.bin"))
    (data.FOLDER / "id.txt").write_text(hashlib.sha256(weights).hexdigest()[:12] + "\n")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    train(parser.parse_args().corpus)
