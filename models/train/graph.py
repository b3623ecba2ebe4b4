"""Trains DR-GCN and TMP for every rule and writes them to models/graph.

python -m models.train.graph --corpus FOLDER
"""

import argparse
import hashlib
import json
import pickle
import zlib
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import asdict
from multiprocessing import get_context
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn

from . import dataset, fitting, metrics, thresholds
from .binary import NOTE, WARNING
from .dataset import Bag
from .fitting import DR_GCN, RAW_TMP, TMP, VARIANTS, Variant
from .networks import Calibrated, Vocabulary
from .places import MODELS, RULES, WORK
from .thresholds import Scored

FOLDS = 4
OUTPUT = MODELS / "graph"
INPUTS = ["nodes", "senders", "receivers", "types"]


def fold_of(bag: Bag) -> int:
    return zlib.crc32(bag.family.encode()) % FOLDS


def _fit(job: tuple[Variant, Vocabulary, list[Bag]]) -> dict[str, Tensor]:
    """Each finished network is kept, so that an interrupted run goes on where it stopped."""
    torch.set_num_threads(1)
    code = b"".join(Path(__file__).with_name(name).read_bytes() for name in ("fitting.py", "networks.py"))
    checkpoint = WORK / "checkpoints" / hashlib.sha256(code + pickle.dumps(job)).hexdigest()
    if not checkpoint.exists():
        checkpoint.parent.mkdir(parents=True, exist_ok=True)
        torch.save(fitting.fit(*job).state_dict(), checkpoint.with_suffix(".draft"))
        checkpoint.with_suffix(".draft").rename(checkpoint)
    weights: dict[str, Tensor] = torch.load(checkpoint)
    return weights


def cross_validate(variant: Variant, vocabulary: Vocabulary, bags: list[Bag]) -> tuple[Calibrated, list[Scored]]:
    """The network trained on all bags, and each bag's scores from a network that never saw its family."""
    jobs = [(variant, vocabulary, [bag for bag in bags if fold_of(bag) != fold]) for fold in range(FOLDS + 1)]
    networks = [variant.network(vocabulary).eval() for _ in jobs]
    with ProcessPoolExecutor(2, get_context("spawn")) as pool:
        for network, weights in zip(networks, pool.map(_fit, jobs), strict=True):
            network.load_state_dict(weights)
    by_fold = [fitting.predict(it, variant, vocabulary, [bag.sites for bag in bags]) for it in networks[:FOLDS]]
    logits = [by_fold[fold_of(bag)][index] for index, bag in enumerate(bags)]
    scale, shift = fitting.calibrate(logits, bags)
    scored = [
        [
            (site, flaw, textbook)
            for site, (flaw, textbook) in zip(bag.sites, (own * scale + shift).sigmoid().tolist(), strict=True)
        ]
        for bag, own in zip(bags, logits, strict=True)
    ]
    return Calibrated(networks[FOLDS], scale, shift).eval(), scored


def export(model: nn.Module, example: list[Tensor], path: Path) -> None:
    """Scripting keeps TMP's loop a loop, so the file takes a graph of any size."""
    axes = {name: {1: "steps", 2: "count"} for name in INPUTS} | {"nodes": {1: "count"}, "types": {1: "steps"}}
    traced = torch.jit.script(model)
    torch.onnx.export(
        traced, tuple(example), path, input_names=INPUTS, output_names=["scores"], dynamic_axes=axes, dynamo=False
    )


def report(rule: str, bags: Sequence[Bag], scored: dict[str, list[Scored]], chosen: dict[str, Any]) -> None:
    origins = {
        origin: sum(len(bag.sites) for bag in bags if bag.origin == origin) for origin in {it.origin for it in bags}
    }
    print(f"## {rule}: {len(bags)} examples; sites by origin: {sorted(origins.items())}\n")
    shipped = chosen["shipped"]
    for head, lowest in (("flaw", WARNING), ("textbook", NOTE)):

        def row(name: str, fires: Any, head: str = head) -> metrics.Counts:
            return thresholds.counts(thresholds.labelled(bags, scored[name], head), fires)

        rows = [("facts alone", row("shipped", lambda site, *_, lowest=lowest: site.facts >= lowest))]
        for variant in VARIANTS:
            column, at = ("flaw", "textbook").index(head), chosen[variant.name][head]
            rows.append(
                (variant.name, row(variant.name, lambda _, *scores, column=column, at=at: scores[column] >= at))
            )
        if head == "flaw":
            both = row(
                "shipped", lambda site, flaw, _: thresholds.is_shown(site, flaw, shipped["keep"], shipped["raise"])
            )
        else:
            both = row(
                "shipped",
                lambda site, _, score: thresholds.is_noted(site, score, shipped["keep_note"], shipped["add_note"]),
            )
        print(
            metrics.table(f"{head}, {FOLDS}-fold cross-validation by family", [*rows, ("combination", both)]),
            flush=True,
        )


def train(rule: str, bags: list[Bag]) -> tuple[dict[str, Any], dict[str, Any]]:
    """Writes the rule's models. Returns its entries for the manifest and for the ablations."""
    scored: dict[str, list[Scored]] = {}
    vocabularies = {it.name: Vocabulary.of([it.graph(site) for bag in bags for site in bag.sites]) for it in VARIANTS}
    for variant in VARIANTS:
        vocabulary = vocabularies[variant.name]
        model, scored[variant.name] = cross_validate(variant, vocabulary, bags)
        if variant is RAW_TMP:
            torch.save(model.state_dict(), OUTPUT / "ablation" / f"{rule}-{variant.name}.pt")
        else:
            example = vocabulary.encode([next(bag.sites[0].normalized for bag in bags if bag.sites)])
            export(model, example, OUTPUT / f"{rule}-{variant.name}.onnx")
    chosen = {variant.name: thresholds.alone(bags, scored[variant.name]) for variant in VARIANTS}
    scored["shipped"] = [
        [
            (site, (flaw + other[1]) / 2, (textbook + other[2]) / 2)
            for (site, flaw, textbook), other in zip(*pair, strict=True)
        ]
        for pair in zip(scored[DR_GCN.name], scored[TMP.name], strict=True)
    ]
    shipped = thresholds.combined(bags, scored["shipped"])
    report(rule, bags, scored, chosen | {"shipped": shipped})
    ablation = {"thresholds": chosen, "vocabulary": asdict(vocabularies[RAW_TMP.name])}
    return asdict(vocabularies[TMP.name]) | {"thresholds": shipped}, ablation


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpus", type=Path, required=True, help="the folder that holds vuln/")
    bags = dataset.load(parser.parse_args().corpus)
    (OUTPUT / "ablation").mkdir(parents=True, exist_ok=True)
    results = {rule: train(rule, bags[rule]) for rule in RULES}
    for index, path in enumerate((OUTPUT / "manifest.json", OUTPUT / "ablation/manifest.json")):
        path.write_text(json.dumps({rule: result[index] for rule, result in results.items()}, indent=1) + "\n")


if __name__ == "__main__":
    main()
