"""Writes the model, the known-code list and the selector names: `python -m models.train.malicious CORPUS`."""

import argparse
import json
import re
import subprocess
from collections import Counter
from pathlib import Path

from ..places import BINARY, MODELS
from . import data
from .figures import figures, shipped_threshold

OUTPUT = MODELS / "tfidf"
FALSE_ALARMS = 0.01
RAREST_SELECTOR = 5
"""A selector is named if so many families of the training code hold it."""


def write_signatures(corpus: Path, contracts: list[data.Contract]) -> None:
    held = {(it.family, digits) for it in contracts for digits in re.findall(r"(?=63([0-9a-f]{8}))", it.runtime)}
    families = Counter(digits for _, digits in held)
    rows = (line.rstrip("\n").split("\t") for line in data.lines(corpus / "clones/signatures.tsv.zst"))
    names = {digits: text for digits, text, _ in rows if families[digits] >= RAREST_SELECTOR and digits != "ffffffff"}
    (OUTPUT / "signatures.txt").write_text("".join(f"{text}\n" for text in sorted(names.values())))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    corpus: Path = parser.parse_args().corpus
    malicious = {"exploit": data.public(corpus, "exploit"), "suspect": data.written("suspect")}
    benign = {
        "public": data.public(corpus, "benign"),
        "packaged": data.packaged(),
        "ordinary": data.ordinary(corpus),
        "honest": data.written("honest"),
    }
    write_signatures(corpus, malicious["exploit"] + benign["public"] + benign["packaged"])
    folders = {name: data.lay_out(name, contracts) for name, contracts in (malicious | benign).items()}

    (OUTPUT / "known.txt").unlink(missing_ok=True)
    subprocess.run(
        [BINARY, "malicious", "known", "add", folders["packaged"], "--list", OUTPUT / "known.txt"], check=True
    )
    held_out = data.FOLDER / "scores.json"
    command: list[str | Path] = [
        BINARY,
        "malicious",
        "train",
        "--from-scratch",
        "--false-alarms",
        str(FALSE_ALARMS),
        "--malicious",
        *(folders[name] for name in malicious),
    ]
    subprocess.run(
        [
            *command,
            "--benign",
            *(folders[name] for name in benign),
            "--output",
            OUTPUT / "model.bin",
            "--scores",
            held_out,
        ],
        check=True,
    )

    scores: dict[str, list[float]] = {name: [] for name in folders}
    for row in json.loads(held_out.read_text()):
        scores[Path(row["contract"]).parents[1].name].append(row["score"])
    threshold = shipped_threshold()
    print("held out, exploit against public benign:", figures(scores["exploit"], scores["public"], threshold))
    for name in folders:
        print(f"held out, alarms on {name}: {sum(it >= threshold for it in scores[name])} of {len(scores[name])}")


if __name__ == "__main__":
    main()
