"""Planted: whether the gate notices an edit to a real function."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from models.train.binary import LEVELS

from . import gate, slither
from .gate import Finding
from .planting import plan
from .planting.edits import HARMFUL, HARMLESS
from .planting.plan import Edit
from .project import Project
from .table import table


@dataclass(frozen=True)
class Outcome:
    held_back: bool
    edit: Edit
    alone: list[Finding]
    with_base: list[Finding]
    peer: bool | None
    """Whether Slither has a new finding, if it ran."""


def measure(original: Project, seed: int, *, run_slither: bool) -> list[Outcome]:
    """Harmless edits get a build of their own, in which no harmful one can cause a finding."""
    before, outcomes = gate.check(original).findings, []
    peer_before = slither.findings(original, run=run_slither)
    for kinds in (HARMFUL, HARMLESS):
        planted, edits = plan.plant(original, plan.choose(original.program, kinds, f"{seed} {original.protocol.name}"))
        alone, with_base = gate.check(planted).findings, gate.check_change(original, planted).findings
        peer_after = slither.findings(planted, run=run_slither)
        for edit in edits:
            peer = (
                None if peer_before is None or peer_after is None else is_new_to_slither(edit, peer_before, peer_after)
            )
            outcomes.append(
                Outcome(
                    original.protocol.held_back, edit, caused(edit, before, alone), caused(edit, [], with_base), peer
                )
            )
    return outcomes


def caused(edit: Edit, before: Sequence[Finding], after: Sequence[Finding]) -> list[Finding]:
    """The findings on the edit's entry points, where the rule had not already said as much."""

    def is_new(finding: Finding) -> bool:
        alike = [it for it in before if it.rule == finding.rule and LEVELS[it.level] >= LEVELS[finding.level]]
        return bool((finding.entries & edit.entries).difference(*(it.entries for it in alike)))

    return list(filter(is_new, after))


def is_new_to_slither(edit: Edit, before: Sequence[slither.Finding], after: Sequence[slither.Finding]) -> bool:
    """Slither names the function that holds a flaw, which may be any between the edit and its entry points."""
    return any(finding.function in edit.callers for finding in Counter(after) - Counter(before))


def highest(findings: Iterable[Finding]) -> str | None:
    return max((finding.level for finding in findings), key=LEVELS.__getitem__, default=None)


def render(outcomes: Sequence[Outcome]) -> str:
    groups = []
    for title, kinds in (("harmful", HARMFUL), ("harmless", HARMLESS)):
        own = [it for it in outcomes if it.edit.kind in kinds]
        groups += [(kind, [it for it in own if it.edit.kind == kind]) for kind in kinds]
        groups += [(f"**{title}, working**", [it for it in own if not it.held_back])]
        groups += [(f"**{title}, held back**", [it for it in own if it.held_back])]
    headings = ("edit", "planted", "blocked", "warned", "`--base`: blocked", "warned", "Slither: reported")
    return "## Planted\n\n" + table(headings, (_row(*it) for it in groups if it[1]))


def _row(name: str, outcomes: Sequence[Outcome]) -> list[object]:
    alone = Counter(highest(it.alone) for it in outcomes)
    with_base = Counter(highest(it.with_base) for it in outcomes)
    peer = [it.peer for it in outcomes if it.peer is not None]
    levels = [counts[level] for counts in (alone, with_base) for level in ("error", "warning")]
    return [name, len(outcomes), *levels, f"{sum(peer)} of {len(peer)}" if peer else "not run"]
