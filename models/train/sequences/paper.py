"""The paper's own set-up, for comparison: whole contracts as opcode sequences, with no lifting and no slices."""

import random
from collections.abc import Sequence
from pathlib import Path

import torch
from torch import Tensor, nn

from .. import binary, learning, public
from ..metrics import Counts
from ..places import BILSTM_RULES
from . import word2vec
from .network import EMBEDDING, BiLstm, PlainLstm, padded

LENGTH = 2300
STEPS = 400
CASES_OF_A_RULE = 4
NETWORKS: dict[str, type[BiLstm | PlainLstm]] = {"whole code, BiLSTM-attention": BiLstm, "whole code, LSTM": PlainLstm}

Examples = list[list[tuple[list[int], bool]]]
"""For each rule, each case's tokens and label."""


def _fit(name: str, examples: Examples, tokens: int) -> dict[str, Tensor]:
    rng = random.Random(0)
    embeddings = word2vec.embeddings([sequence for own in examples for sequence, _ in own], tokens, EMBEDDING)
    network = NETWORKS[name](embeddings, len(BILSTM_RULES))

    def loss() -> Tensor:
        drawn = [(rule, *case) for rule, own in enumerate(examples) for case in rng.choices(own, k=CASES_OF_A_RULE)]
        rules, sequences, labels = zip(*drawn, strict=True)
        logits = network(*padded(sequences))[range(len(drawn)), rules]
        return learning.loss(logits, torch.tensor(labels).float())

    learning.optimize(network, loss, STEPS)
    return network.state_dict()


def _verdicts(network: nn.Module, sequences: Sequence[list[int]], rule: int) -> list[bool]:
    with torch.no_grad():
        return [bool(network(*padded([sequence]))[0, rule] > 0) for sequence in sequences]


def results(corpus: Path) -> dict[str, list[tuple[str, Counts]]]:
    """Trains on the public training splits, unless that has been done, and judges the test splits."""
    vocabulary: dict[str, int] = {}

    def load(*, test: bool) -> Examples:
        loaded = []
        for rule in BILSTM_RULES:
            cases = public.cases(corpus, rule, test=test)
            codes = binary.whole_codes([case.codes[0] for case in cases])
            number = vocabulary.get if test else lambda token, _: vocabulary.setdefault(token, len(vocabulary) + 1)
            sequences = [[number(token, 0) for token in code[:LENGTH]] or [0] for code in codes]
            loaded.append([(sequence, case.label) for sequence, case in zip(sequences, cases, strict=True)])
        return loaded

    training, tests = load(test=False), load(test=True)
    jobs = [(name, training, len(vocabulary) + 1) for name in NETWORKS]
    rows: dict[str, list[tuple[str, Counts]]] = {rule: [] for rule in BILSTM_RULES}
    code = [Path(__file__).with_name(name) for name in ("paper.py", "network.py", "word2vec.py")]
    for name, weights in zip(NETWORKS, learning.fit_all(_fit, jobs, code), strict=True):
        network = NETWORKS[name](torch.zeros(len(vocabulary) + 1, EMBEDDING), len(BILSTM_RULES)).eval()
        network.load_state_dict(weights)
        for index, (rule, own) in enumerate(zip(BILSTM_RULES, tests, strict=True)):
            verdicts = _verdicts(network, [sequence for sequence, _ in own], index)
            rows[rule].append((name, Counts.of((label for _, label in own), verdicts)))
    return rows
