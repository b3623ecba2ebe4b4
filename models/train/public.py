"""The public data sets as cases: code, and one label for the whole record."""

import re
from dataclasses import dataclass
from pathlib import Path

from . import corpus, solc
from .binary import Code
from .places import LOCKED_ETHER, OVERFLOW, REENTRANCY, TIMESTAMP

SNIPPETS = "messi-snippets"
SETS = {
    REENTRANCY: ("reentrancy-aggregated", "reentrancy-scenarios"),
    TIMESTAMP: (SNIPPETS,),
    OVERFLOW: ("cgt", SNIPPETS),
    LOCKED_ETHER: ("cgt",),
}
CLASSES = {REENTRANCY: "reentrancy", TIMESTAMP: "timestamp", OVERFLOW: "overflow", LOCKED_ETHER: "locked-ether"}
HIDDEN_FUNCTION = re.compile(r"(function\s+\w+\s*\([^)]*\)[^{;]*?)\b(?:internal|private)\b")


@dataclass(frozen=True)
class Case:
    id: str
    family: str
    codes: tuple[Code, ...]
    label: bool
    source: str
    pragma: str | None


def cases(folder: Path, rule: str, *, test: bool = False) -> list[Case]:
    """Every labelled record that comes with bytecode, with all of its contracts."""
    records = [record for dataset in SETS.get(rule, ()) for record in corpus.read(folder, dataset, test=test)]
    return [
        Case(
            record.id, record.family, record.runtimes, record.labels[CLASSES[rule]], record.source or "", record.pragma
        )
        for record in records
        if CLASSES[rule] in record.labels and record.runtimes
    ]


def exposed(case_list: list[Case]) -> list[Case]:
    """Many snippets are one internal function, which leaves no bytecode. This compiles them with it made public."""
    units = {
        case.id: solc.Unit(HIDDEN_FUNCTION.sub(r"\1public", case.source), solc.Settings("0.4.26", "plain"))
        for case in case_list
        if case.id.startswith(SNIPPETS) and HIDDEN_FUNCTION.search(case.source)
    }
    solc.compile_all(units.values())

    def codes(case: Case) -> tuple[Code, ...]:
        return (tuple(units[case.id].artifacts()) if case.id in units else ()) or case.codes

    return [Case(case.id, case.family, codes(case), case.label, case.source, case.pragma) for case in case_list]
