"""Planted: whether the gate notices an edit to a real function."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from models.train.binary import LEVELS

from . import gate, slither
from .gate import Finding
from .planting import plan
from .planting.edits import HARMFUL, HARMLESS
from .planting.plan import Edit
from .project import Project
from .table import table

KINDS = {"harmful": HARMFUL, "harmless": HARMLESS}
"""Each set gets a build of its own, so that no harmful edit can cause a finding beside a harmless one."""


@dataclass(frozen=True)
class Outcome:
    edit: Edit
    alone: list[Finding]
    with_base: list[Finding]
    peer: bool | None
    """Whether Slither has a new finding, if it ran."""


@dataclass(frozen=True)
class Trial:
    """One build with many edits."""

    harm: str
    held_back: bool
    outcomes: list[Outcome]
    elsewhere: list[Finding]
    """What `--base` reports on entry points that run no edit, as when an open setter exposes them."""


def measure(original: Project, seed: int, *, run_slither: bool) -> list[Trial]:
    before, trials = gate.check(original).findings, []
    peer_before = slither.findings(original, run=run_slither)
    for harm, kinds in KINDS.items():
        planted, edits = plan.plant(original, plan.choose(original.program, kinds, f"{seed} {original.protocol.name}"))
        alone, with_base = new(before, gate.check(planted).findings), gate.check_change(original, planted).findings
        peer_after = slither.findings(planted, run=run_slither)
        outcomes = [
            Outcome(edit, about(edit, alone), about(edit, with_base), _is_new_to_slither(edit, peer_before, peer_after))
            for edit in edits
        ]
        elsewhere = [it for it in with_base if not any(it in outcome.with_base for outcome in outcomes)]
        trials.append(Trial(harm, original.protocol.held_back, outcomes, elsewhere))
    return trials


def new(before: Sequence[Finding], after: Sequence[Finding]) -> list[Finding]:
    """Each finding with only those entry points on which its rule had not already said as much."""

    def old(finding: Finding) -> Iterable[Finding]:
        return (it for it in before if it.rule == finding.rule and LEVELS[it.level] >= LEVELS[finding.level])

    return [replace(it, entries=it.entries.difference(*(known.entries for known in old(it)))) for it in after]


def about(edit: Edit, findings: Iterable[Finding]) -> list[Finding]:
    return [finding for finding in findings if finding.entries & edit.entries]


def _is_new_to_slither(
    edit: Edit, before: list[slither.Finding] | None, after: list[slither.Finding] | None
) -> bool | None:
    """Slither names the function that holds a flaw, which may be any between the edit and its entry points."""
    if before is None or after is None:
        return None
    return any(finding.functions & edit.callers for finding in Counter(after) - Counter(before))


def render(trials: Sequence[Trial]) -> str:
    rows, elsewhere = [], ""
    for harm, kinds in KINDS.items():
        own = [trial for trial in trials if trial.harm == harm]
        outcomes = [(trial.held_back, it) for trial in own for it in trial.outcomes]
        groups = {kind: [it for _, it in outcomes if it.edit.kind == kind] for kind in kinds}
        groups[f"**{harm}, working**"] = [it for held_back, it in outcomes if not held_back]
        groups[f"**{harm}, held back**"] = [it for held_back, it in outcomes if held_back]
        rows += [_row(name, group) for name, group in groups.items() if group]
        levels = Counter(finding.level for trial in own for finding in trial.elsewhere)
        elsewhere += f"- {harm}: errors {levels['error']}, warnings {levels['warning']}\n"
    headings = ("edit", "planted", "blocked", "warned", "`--base`: blocked", "warned", "Slither: reported")
    return f"## Planted\n\n{table(headings, rows)}\nReported by `--base` on functions that run no edit:\n\n{elsewhere}"


def _row(name: str, outcomes: Sequence[Outcome]) -> list[object]:
    alone = Counter(_highest(it.alone) for it in outcomes)
    with_base = Counter(_highest(it.with_base) for it in outcomes)
    peer = [it.peer for it in outcomes if it.peer is not None]
    levels = [counts[level] for counts in (alone, with_base) for level in ("error", "warning")]
    return [name, len(outcomes), *levels, f"{sum(peer)} of {len(peer)}" if peer else "not run"]


def _highest(findings: Iterable[Finding]) -> str | None:
    return max((finding.level for finding in findings), key=LEVELS.__getitem__, default=None)
