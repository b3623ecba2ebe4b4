"""The published recipe, and the same with PUSH4 operands and class weights. Both read runtime code only."""

import json
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from imblearn.over_sampling import SMOTE
from numpy.typing import NDArray
from scipy.sparse import csr_matrix
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.linear_model import LogisticRegression

from ..places import BINARY

RAREST = 5
"""A term must occur in so many training contracts."""

Terms = NDArray[np.int64]


def _terms(folder: Path) -> Iterator[tuple[Terms, Terms]]:
    """Each contract's opcode 1- to 4-grams, and its PUSH4 operands."""
    dump = subprocess.run([BINARY, "malicious", "opcodes", folder], check=True, capture_output=True, text=True)
    for row in map(json.loads, dump.stdout.splitlines()):
        opcodes = np.frombuffer(bytes.fromhex(row["opcodes"]), np.uint8).astype(np.int64)
        grams = [opcodes]
        for length in (2, 3, 4):
            grams.append(grams[-1][:-1] * 256 + opcodes[length - 1 :])
        tagged = np.concatenate([gram + (length << 32) for length, gram in enumerate(grams, 1)])
        yield tagged, np.array([int(operand, 16) for operand in row["push4"]], np.int64)


def _counts(contracts: list[Terms], training: int) -> Any:
    rows = [np.unique(terms, return_counts=True) for terms in contracts]
    _, columns = np.unique(np.concatenate([terms for terms, _ in rows]), return_inverse=True)
    starts = np.cumsum([0, *(len(terms) for terms, _ in rows)])
    matrix = csr_matrix((np.concatenate([counts for _, counts in rows]).astype(np.float32), columns, starts))
    return matrix[:, matrix[:training].getnnz(axis=0) >= RAREST]


def scores(training: tuple[Path, Path], test: tuple[Path, Path]) -> Iterator[tuple[str, list[float], list[float]]]:
    """For each baseline: its name, and its scores of the test's exploits and benign code. Each pair is in that order."""
    sets = [list(_terms(folder)) for folder in (*training, *test)]
    labels = [True] * len(sets[0]) + [False] * len(sets[1])
    for name, is_published in (("published recipe", True), ("with PUSH4 and class weights", False)):
        contracts = [
            grams if is_published else np.concatenate([grams, pushed]) for own in sets for grams, pushed in own
        ]
        counts = _counts(contracts, len(labels))
        weighting = TfidfTransformer(sublinear_tf=not is_published).fit(counts[: len(labels)])
        known, unknown = weighting.transform(counts[: len(labels)]), weighting.transform(counts[len(labels) :])
        model = LogisticRegression(
            solver="liblinear", class_weight=None if is_published else "balanced", C=1 if is_published else 10
        )
        model.fit(*(SMOTE(random_state=0).fit_resample(known, labels) if is_published else (known, labels)))
        predicted: list[float] = model.predict_proba(unknown)[:, 1].tolist()
        yield name, predicted[: len(sets[2])], predicted[len(sets[2]) :]
