"""What all the networks share: folds, the loss, the optimizer, checkpoints and calibration."""

import hashlib
import math
import zlib
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn

from .binary import Site
from .dataset import Bag
from .places import WORK
from .thresholds import Scored

FOLDS = 4
HEADS = ("flaw", "textbook")


def fold_of(bag: Bag[Site]) -> int:
    return zlib.crc32(bag.family.encode()) % FOLDS


def targets(bags: Sequence[Bag[Site]]) -> Tensor:
    """One column for each head; NaN where the label is unknown."""
    return torch.tensor([[math.nan if it is None else float(it) for it in (bag.flaw, bag.textbook)] for bag in bags])


def loss(logits: Tensor, labels: Tensor) -> Tensor:
    losses = nn.functional.binary_cross_entropy_with_logits(logits, labels.nan_to_num(), reduction="none")
    return (losses * ~labels.isnan()).sum() / len(labels)


def optimize(network: nn.Module, next_loss: Callable[[], Tensor], steps: int) -> None:
    optimizer = torch.optim.AdamW(network.parameters(), weight_decay=0.05)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, 1e-2, total_steps=steps)
    for _ in range(steps):
        optimizer.zero_grad()
        torch.autograd.backward(next_loss())
        nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        optimizer.step()
        schedule.step()


def fit_all(
    fit: Callable[..., dict[str, Tensor]], jobs: Iterable[tuple[Any, ...]], code: Iterable[Path]
) -> list[dict[str, Tensor]]:
    """Each job's weights. They are kept under the job and the code, so that an interrupted run goes on."""
    # These networks are too small to gain from threads, and denormal numbers slow an LSTM down.
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    source = b"".join(path.read_bytes() for path in [Path(__file__), *sorted(code)])
    weights = []
    for job in jobs:
        checkpoint = WORK / "checkpoints" / hashlib.sha256(source + repr(job).encode()).hexdigest()
        if not checkpoint.exists():
            checkpoint.parent.mkdir(parents=True, exist_ok=True)
            torch.manual_seed(0)
            torch.save(fit(*job), checkpoint.with_suffix(".draft"))
            checkpoint.with_suffix(".draft").rename(checkpoint)
        weights.append(torch.load(checkpoint))
    return weights


def calibrated(logits: Sequence[Tensor], bags: Sequence[Bag[Site]]) -> tuple[tuple[Tensor, Tensor], list[Scored]]:
    """Platt's scale and shift for each head, and each bag's probabilities, from logits of unseen bags."""
    pooled = torch.stack([own.max(0).values for own in logits if len(own)])
    labels = targets([bag for bag in bags if bag.sites])
    # Platt's softened targets keep the scale finite where the classes separate.
    positives, negatives = (labels == 1).sum(0), (labels == 0).sum(0)
    labels = labels * (positives + 1) / (positives + 2) + (1 - labels) / (negatives + 2)
    scale, shift = torch.ones(2, requires_grad=True), torch.zeros(2, requires_grad=True)
    optimizer = torch.optim.Adam([scale, shift], 0.02)
    for _ in range(600):
        optimizer.zero_grad()
        torch.autograd.backward(loss(pooled * scale + shift, labels))
        optimizer.step()
    probabilities = [(own * scale + shift).sigmoid().tolist() for own in logits]
    scored = [
        [(site, flaw, textbook) for site, (flaw, textbook) in zip(bag.sites, own, strict=True)]
        for bag, own in zip(bags, probabilities, strict=True)
    ]
    return (scale.detach(), shift.detach()), scored
