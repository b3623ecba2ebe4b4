"""The figures by which models are compared."""

import struct
from collections.abc import Sequence

from sklearn.metrics import average_precision_score

from ..metrics import Counts
from ..places import MODELS


def shipped_threshold() -> float:
    _, _, header = (MODELS / "tfidf/model.bin").read_bytes().partition(b"\n")
    return round(float(struct.unpack_from("<IIf", header)[2]), 3)


def figures(exploits: Sequence[float], benign: Sequence[float], threshold: float) -> str:
    labels, scores = [True] * len(exploits) + [False] * len(benign), [*exploits, *benign]
    counts = Counts.of(labels, [score >= threshold for score in scores])
    highest_passed = sorted(benign, reverse=True)[len(benign) // 100]
    recall = sum(score > highest_passed for score in exploits) / len(exploits)
    return (
        f"recall at 1% false positives {recall:.3f}, F1 {counts.f1():.3f},"
        f" average precision {average_precision_score(labels, scores):.3f},"
        f" caught {counts.caught} of {len(exploits)}, false alarms {counts.false_alarms} of {len(benign)}"
    )
