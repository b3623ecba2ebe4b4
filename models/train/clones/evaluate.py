"""Measures the embedding against the baseline: python -m models.train.clones.evaluate CORPUS validation|test"""

import argparse
import json
import re
import subprocess
import tempfile
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ..binary import Code
from ..places import BINARY
from . import baseline, builds, data

Vectors = NDArray[np.float32]


class Side:
    """The functions of one build of each contract."""

    def __init__(self, codes: list[Code]) -> None:
        contracts, texts = list(data.functions(codes, "vector")), baseline.texts(codes)
        self.keys = [(index, selector) for index, contract in enumerate(contracts) for selector in contract]
        self.functions = [contracts[index][selector] for index, selector in self.keys]
        self.texts = [texts[index][selector] for index, selector in self.keys]

    def vectors(self, model: str) -> Vectors:
        own = np.array([it.data for it in self.functions], np.float32)
        vectors = own if model == "ours" else baseline.encode(self.texts)
        unit: Vectors = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
        return unit


def best(queries: Side, stored: Side, model: str) -> list[tuple[int, NDArray[np.intp]]]:
    """Each query that has a twin, with all that tie for first place. A tie counts as a draw among them."""
    scores, known = queries.vectors(model) @ stored.vectors(model).T, set(stored.keys)
    wanted = (at for at, key in enumerate(queries.keys) if key in known)
    return [(at, np.flatnonzero(scores[at] >= scores[at].max() - 1e-6)) for at in wanted]


def recompiled(corpus: Path, split: str, models: list[str]) -> None:
    stored, queries = (Side(list(codes)) for codes in zip(*data.recompiled(corpus, split), strict=True))
    selectors = np.array([selector for _, selector in stored.keys])
    for model in models:
        found = best(queries, stored, model)
        hits = np.array([np.mean(selectors[tied] == queries.keys[at][1]) for at, tied in found])
        is_work = np.array([not queries.functions[at].is_getter for at, _ in found])
        print(
            f"recompiled, {model}: {hits.mean():.1%} of {len(hits)}; "
            f"without getters {hits[is_work].mean():.1%} of {is_work.sum()}"
        )


def through_similar(corpus: Path, split: str) -> None:
    """As a user sees it: of equal functions, `similar` puts first the one in the most similar contract."""
    pairs = data.recompiled(corpus, split)
    with tempfile.TemporaryDirectory() as root:
        for side, name in enumerate(["deployed", "recompiled"]):
            Path(root, name).mkdir()
            data.write_codes([pair[side] for pair in pairs], Path(root, name))
        subprocess.run([BINARY, "index", "add", "deployed", "--index", "index"], cwd=root, check=True)
        similar = [str(BINARY), "similar", "./recompiled", "--index", "index", "--top", "1", "--format", "json"]
        functions, contracts = (
            json.loads(subprocess.check_output(similar + more, cwd=root)) for more in ([], ["--contracts"])
        )
    deployed = list(data.functions([pair[0] for pair in pairs], "vector"))
    hits = [
        it["matches"][0]["selector"] == it["query"]["selector"]
        for it in functions
        if int(it["query"]["selector"], 16) in deployed[int(Path(it["query"]["source"]).stem)]
    ]
    whole = [Path(it["matches"][0]["source"]).name == Path(it["query"]["source"]).name for it in contracts]
    print(f"recompiled, `similar`: {np.mean(hits):.1%} of {len(hits)}; contracts {np.mean(whole):.1%} of {len(whole)}")


def via_ir(split: str, models: list[str]) -> None:
    pairs = data.built(builds.packaged(builds.TEST_PACKAGES if split == "test" else builds.VALIDATION_PACKAGES))
    stored, queries = (Side(list(codes)) for codes in zip(*pairs, strict=True))
    # An immutable's number says only where it is declared.
    texts = np.array([re.sub(r"immutable\d+", "immutable", text) for text in stored.texts], object)
    twin = {key: at for at, key in enumerate(stored.keys)}
    for model in models:
        found = best(queries, stored, model)
        hits = [np.mean(texts[tied] == texts[twin[queries.keys[at]]]) for at, tied in found]
        print(f"via-IR against plain, {model}: {np.mean(hits):.1%} of {len(hits)} in {len(pairs)} contracts")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("split", choices=["validation", "test"])
    parser.add_argument("--no-baseline", action="store_true")
    arguments = parser.parse_args()
    chosen = ["ours"] if arguments.no_baseline else ["ours", "MiniLM"]
    recompiled(arguments.corpus, arguments.split, chosen)
    through_similar(arguments.corpus, arguments.split)
    via_ir(arguments.split, chosen)
