"""Measures the binary and the baselines on the test split: `python -m models.train.malicious.evaluate CORPUS`."""

import argparse
import json
import subprocess
from dataclasses import replace
from pathlib import Path

from ..places import BINARY
from . import baselines, data
from .figures import figures, shipped_threshold


def shipped_scores(name: str, contracts: list[data.Contract]) -> list[float]:
    """What is skipped, or too low to be a note, scores 0."""
    command = ["check", ".", "--detector", "tfidf", "--min-level", "note", "--fail-on", "never", "--format", "json"]
    folder = data.lay_out(name, contracts, by_family=False)
    report = json.loads(subprocess.run([BINARY, *command], cwd=folder, check=True, capture_output=True).stdout)
    scores = {Path(it["location"]["path"]).name: it["scores"]["tfidf"] for it in report["findings"] if it["scores"]}
    return [scores.get(path.name, 0.0) for path in folder.glob("*.json")]


def runtime_only(contracts: list[data.Contract]) -> list[data.Contract]:
    return [replace(contract, creation="") for contract in contracts if contract.runtime]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    corpus: Path = parser.parse_args().corpus
    exploits, benign = (data.public(corpus, label, test=True) for label in ("exploit", "benign"))
    passed, threshold = shipped_scores("test-benign", benign), shipped_threshold()
    print("shipped, with creation code:", figures(shipped_scores("test-exploit", exploits), passed, threshold))
    caught = shipped_scores("test-exploit", runtime_only(exploits))
    print("shipped, runtime code only:", figures(caught, passed, threshold), flush=True)

    training = [data.lay_out(f"runtime-{it}", runtime_only(data.public(corpus, it))) for it in ("exploit", "benign")]
    test = (data.FOLDER / "test-exploit", data.FOLDER / "test-benign")
    for name, of_exploits, of_benign in baselines.scores((training[0], training[1]), test):
        print(f"{name}:", figures(of_exploits, of_benign, 0.5))


if __name__ == "__main__":
    main()
