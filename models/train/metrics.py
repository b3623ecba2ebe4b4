"""Precision, recall and F1, and the tables that show them."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Counts:
    caught: int
    missed: int
    false_alarms: int
    silent: int

    @staticmethod
    def of(labels: Iterable[bool], verdicts: Iterable[bool]) -> "Counts":
        pairs = list(zip(labels, verdicts, strict=True))
        return Counts(*(pairs.count((label, verdict)) for label in (True, False) for verdict in (True, False)))

    def precision(self) -> float:
        return self.caught / max(1, self.caught + self.false_alarms)

    def recall(self) -> float:
        return self.caught / max(1, self.caught + self.missed)

    def f1(self) -> float:
        return 2 * self.caught / max(1, 2 * self.caught + self.missed + self.false_alarms)

    def f1_error(self) -> float:
        """The standard error of F1, taken as a proportion of the cases that it counts."""
        return math.sqrt(self.f1() * (1 - self.f1()) / max(1, self.caught + self.missed + self.false_alarms))


def table(title: str, rows: Sequence[tuple[str, Counts]]) -> str:
    lines = [f"### {title}", "", "| | precision | recall | F1 | caught | false alarms |", "|---|---|---|---|---|---|"]
    lines += [
        f"| {name} | {it.precision():.3f} | {it.recall():.3f} | {it.f1():.3f} | {it.caught}/{it.caught + it.missed}"
        f" | {it.false_alarms}/{it.false_alarms + it.silent} |"
        for name, it in rows
    ]
    return "\n".join(lines) + "\n"
