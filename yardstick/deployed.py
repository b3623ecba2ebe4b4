"""Deployed: how many contracts in use, none known to be flawed, get an error."""

import random
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from models.train import binary, corpus

from .table import share, table


def measure(folder: Path, sample: int | None, seed: int, *, test: bool) -> str:
    codes = one_of_each_family(corpus.rows(folder / "malicious" / ("test" if test else "") / "benign.jsonl.zst"))
    chosen = random.Random(seed).sample(codes, sample) if sample and sample < len(codes) else codes
    errors = [[rule for rule, level in it.items() if level == binary.ERROR] for it in binary.reported(chosen)]
    text = f"## Deployed, {'test' if test else 'training'} split of {len(codes):,} families\n\n"
    text += f"Contracts with an error: {share(sum(map(bool, errors)), len(chosen))}.\n"
    by_rule = Counter(rule for rules in errors for rule in rules).most_common()
    return text if test else f"{text}\n{table(('rule', 'contracts'), by_rule)}"


def one_of_each_family(records: Sequence[dict[str, Any]]) -> list[str]:
    """Without the victims of exploits, and without SADPonzi's old games, whose errors may well be true."""
    codes: dict[str, str] = {}
    for record in records:
        if not record["victim_of"] and record["dataset"] != "sadponzi":
            codes.setdefault(record["family"], record["runtime"])
    return list(codes.values())
