"""Incidents: whether a rule that names the cause of a real exploit fires on the exploited contract."""

import csv
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from models.train import binary, corpus

from .table import share, table


def measure(folder: Path, *, test: bool) -> str:
    split = folder / "clones" / ("test" if test else "")
    incidents = corpus.rows(split / "exploited_functions.jsonl.zst")
    with (split / "exploited_rules.tsv").open(newline="") as file:
        labels = list(csv.DictReader(file, delimiter="\t"))
    if [it["address"] for it in labels] != [it["address"] for it in incidents]:
        raise ValueError(f"{split}: exploited_rules.tsv does not match exploited_functions row for row")
    causes = [label["rules"].split(",") for label in labels]
    return render(causes, binary.reported([incident["runtime"] for incident in incidents]), test=test)


def render(causes: Sequence[Sequence[str]], reported: Sequence[dict[str, int]], *, test: bool) -> str:
    """Every incident counts, even one whose cause no rule covers. The test split gets totals only."""
    levels = [max(rules.get(cause, 0) for cause in own) for own, rules in zip(causes, reported, strict=True)]
    caught = sum(level >= binary.WARNING for level in levels)
    text = f"## Incidents, {'test' if test else 'training'} split\n\n"
    text += f"A rule that names the cause fires in {share(caught, len(levels))}; as an error in {levels.count(binary.ERROR)}.\n"
    if test:
        return text
    first = [own[0] for own in causes]
    counts = Counter(zip(first, levels, strict=True))
    rows = [
        (it, all_, counts[it, binary.ERROR], counts[it, binary.WARNING]) for it, all_ in Counter(first).most_common()
    ]
    return f"{text}\n{table(('main cause', 'incidents', 'error', 'warning'), rows)}"
