"""Chooses edits by seed, and makes many of them in one build."""

import random
from collections.abc import Sequence
from dataclasses import dataclass

from ..project import BuildError, Project, build
from ..protocols import HARNESS, Sources
from ..syntax import Entry, Program, changes_state
from .edits import Kind, Splices

MOST_OF_A_KIND = 5
"""In one protocol, so that a large one does not decide the figure."""


@dataclass(frozen=True)
class Edit:
    kind: str
    path: str
    function: str
    entries: frozenset[Entry]
    callers: frozenset[str]
    """The function, and all that run it."""
    splices: Splices


def candidates(program: Program, name: str, kind: Kind) -> list[Edit]:
    edits = []
    for function_id, entries in program.entries.items():
        function = program.nodes[function_id]
        path = program.path(function)
        is_own = path.startswith("src/") and path != HARNESS
        if is_own and function["nodeType"] == "FunctionDefinition" and function.get("body") and changes_state(function):
            place = (path, program.label(function), frozenset(entries), frozenset(program.callers[function_id]))
            edits += [Edit(name, *place, splices) for splices in kind(program, function)]
    return sorted(edits, key=lambda edit: (edit.path, edit.splices))


def choose(program: Program, kinds: dict[str, Kind], seed: str) -> list[Edit]:
    """No entry point runs two of the edits, so the entry points of a finding say which edit it is about."""
    pools = [candidates(program, name, kind) for name, kind in kinds.items()]
    for name, pool in zip(kinds, pools, strict=True):
        random.Random(f"{seed} {name}").shuffle(pool)
    chosen: list[Edit] = []
    taken: set[Entry] = set()
    for pool in pools * MOST_OF_A_KIND:
        if edit := next((it for it in pool if taken.isdisjoint(it.entries)), None):
            chosen.append(edit)
            taken |= edit.entries
    return chosen


def apply(files: Sources, edits: Sequence[Edit]) -> Sources:
    edited = dict(files)
    for path in {edit.path for edit in edits}:
        text = bytearray(files[path].encode())
        for start, end, new in sorted((it for edit in edits if edit.path == path for it in edit.splices), reverse=True):
            text[start:end] = new.encode()
        edited[path] = text.decode()
    return edited


def plant(original: Project, edits: list[Edit]) -> tuple[Project, list[Edit]]:
    """The build, and the edits that are in it. One may not compile, as when it makes a stack too deep."""
    while edits:
        try:
            return build(original.protocol, apply(original.files, edits)), edits
        except BuildError as error:
            unblamed = [edit for edit in edits if edit.path not in str(error)]
            edits = unblamed if len(unblamed) < len(edits) else edits[: len(edits) // 2]
    return original, []
