"""Trains DR-GCN and TMP for every rule and writes them to models/graph.

python -m models.train.graphs --corpus FOLDER
"""

import argparse
import json
from dataclasses import asdict
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn

from .. import binary, dataset, learning, thresholds
from ..binary import GraphSite
from ..dataset import Bag
from ..learning import FOLDS, fold_of
from ..places import GRAPH_RULES, MODELS
from ..thresholds import Scored
from . import fitting
from .fitting import DR_GCN, RAW_TMP, TMP, VARIANTS, Variant
from .networks import Calibrated, Vocabulary

OUTPUT = MODELS / "graph"
INPUTS = ["nodes", "senders", "receivers", "types"]


def cross_validate(
    variant: Variant, vocabulary: Vocabulary, bags: list[Bag[GraphSite]]
) -> tuple[Calibrated, list[Scored]]:
    """The network trained on all bags, and each bag's scores from a network that never saw its family."""
    jobs = [(variant, vocabulary, [bag for bag in bags if fold_of(bag) != fold]) for fold in range(FOLDS + 1)]
    networks = [variant.network(vocabulary).eval() for _ in jobs]
    code = [Path(__file__).with_name(name) for name in ("fitting.py", "networks.py")]
    for network, weights in zip(networks, learning.fit_all(fitting.fit, jobs, code), strict=True):
        network.load_state_dict(weights)
    by_fold = [fitting.predict(it, variant, vocabulary, [bag.sites for bag in bags]) for it in networks[:FOLDS]]
    logits = [by_fold[fold_of(bag)][index] for index, bag in enumerate(bags)]
    (scale, shift), scored = learning.calibrated(logits, bags)
    return Calibrated(networks[FOLDS], scale, shift).eval(), scored


def export(model: nn.Module, example: list[Tensor], path: Path) -> None:
    """Scripting keeps TMP's loop a loop, so the file takes a graph of any size."""
    axes = {name: {1: "steps", 2: "count"} for name in INPUTS} | {"nodes": {1: "count"}, "types": {1: "steps"}}
    traced = torch.jit.script(model)
    torch.onnx.export(
        traced, tuple(example), path, input_names=INPUTS, output_names=["scores"], dynamic_axes=axes, dynamo=False
    )


def train(rule: str, bags: list[Bag[GraphSite]]) -> tuple[dict[str, Any], dict[str, Any]]:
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
    shipped = thresholds.combined(bags, scored["shipped"], adds_notes=True)
    models = {name: (scored[name], own) for name, own in chosen.items()}
    thresholds.report(rule, bags, models, scored["shipped"], shipped)
    ablation = {"thresholds": chosen, "vocabulary": asdict(vocabularies[RAW_TMP.name])}
    return asdict(vocabularies[TMP.name]) | {"thresholds": shipped}, ablation


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpus", type=Path, required=True, help="the folder that holds vuln/")
    bags = dataset.load(parser.parse_args().corpus, GRAPH_RULES, binary.graph_sites)
    (OUTPUT / "ablation").mkdir(parents=True, exist_ok=True)
    results = {rule: train(rule, bags[rule]) for rule in GRAPH_RULES}
    for index, path in enumerate((OUTPUT / "manifest.json", OUTPUT / "ablation/manifest.json")):
        path.write_text(json.dumps({rule: result[index] for rule, result in results.items()}, indent=1) + "\n")


if __name__ == "__main__":
    main()
