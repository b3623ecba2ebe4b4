"""What the facts, each model, each detector and the whole gate say of a set of cases."""

import json
from collections.abc import Sequence
from functools import partial
from itertools import islice

import torch

from . import binary, dataset
from .binary import NOTE, WARNING
from .graphs import fitting
from .graphs.networks import Calibrated, Vocabulary
from .learning import HEADS
from .places import BILSTM_RULES, GRAPH_RULES, MODELS
from .public import Case

ABLATION = MODELS / "graph/ablation"
LOWEST = {"flaw": WARNING, "textbook": NOTE}

Verdicts = dict[str, list[bool]]


def levels(cases: Sequence[Case], rule: str, detector: str | None = None) -> list[int]:
    found = iter(binary.levels([code for case in cases for code in case.codes], rule, detector))
    return [max(islice(found, len(case.codes))) for case in cases]


def _graph_parts(cases: Sequence[Case], rule: str, head: str) -> Verdicts:
    bags = dataset.sites_of_cases(cases, rule, partial(binary.graph_sites, scored=True))
    ablation = json.loads((ABLATION / "manifest.json").read_text())[rule]
    limits = {name: own[head] for name, own in ablation["thresholds"].items()}
    vocabulary = Vocabulary(**ablation["vocabulary"])
    raw_model = Calibrated(fitting.RAW_TMP.network(vocabulary), torch.ones(2), torch.zeros(2))
    raw_model.load_state_dict(torch.load(ABLATION / f"{rule}-{fitting.RAW_TMP.name}.pt"))
    raw_scores = fitting.predict(raw_model, fitting.RAW_TMP, vocabulary, bags)

    def alone(key: str, name: str) -> list[bool]:
        return [any(site.scores and site.scores[key][head] >= limits[name] for site in sites) for sites in bags]

    return {
        "facts alone": [any(site.facts >= LOWEST[head] for site in sites) for sites in bags],
        "DR-GCN alone": alone("dr_gcn", fitting.DR_GCN.name),
        "TMP alone": alone("tmp", fitting.TMP.name),
        "TMP without normalization": [
            bool((own[:, HEADS.index(head)] >= limits[fitting.RAW_TMP.name]).any()) for own in raw_scores
        ],
    }


def _bilstm_parts(cases: Sequence[Case], rule: str, head: str) -> Verdicts:
    bags = dataset.sites_of_cases(cases, rule, partial(binary.slice_sites, scored=True))
    limit = json.loads((MODELS / "bilstm/manifest.json").read_text())["thresholds_alone"][rule][head]
    return {
        "facts alone": [any(site.facts >= LOWEST[head] for site in sites) for sites in bags],
        "BiLSTM alone": [any(site.score and site.score[head] >= limit for site in sites) for sites in bags],
    }


def verdicts(cases: Sequence[Case], rule: str, head: str) -> Verdicts:
    """For the `textbook` head, notes count."""
    found: Verdicts = {}
    if rule in GRAPH_RULES:
        found |= _graph_parts(cases, rule, head)
    if rule in BILSTM_RULES:
        found |= _bilstm_parts(cases, rule, head)
    detectors = ["graph", "bilstm"] if rule in GRAPH_RULES and rule in BILSTM_RULES else []
    for name, detector in [*((f"--detector {it}", it) for it in detectors), ("shipped", None)]:
        found[name] = [level >= LOWEST[head] for level in levels(cases, rule, detector)]
    return found
