"""Holds the findings on a few protocols, planted ones too, against a committed list."""

import difflib
from collections.abc import Iterable

from . import gate, planted, verdicts
from .gate import Finding
from .project import Project
from .protocols import HERE

FILE = HERE / "snapshot.txt"
SEED = 0
NO_VERDICT = "NO VERDICT"


def take(projects: Iterable[Project]) -> str:
    lines = []
    for project in projects:
        name, report = project.protocol.name, gate.check(project)
        lines.append(f"{name}: {report.contracts} contracts{'' if report.complete else ', not complete'}")
        lines += sorted(
            f"{name}: {it.level} {verdicts.key(project, it)}, line {it.line}: {verdicts.of(project, it) or NO_VERDICT}"
            for it in report.findings
        )
        for trial in planted.measure(project, SEED, run_slither=False):
            lines += sorted(
                f"{name}: {it.edit.kind} in {it.edit.function}: {_rules(it.alone)}; with --base: {_rules(it.with_base)}"
                for it in trial.outcomes
                if trial.harm == "harmful" or it.alone or it.with_base
            )
            lines.append(f"{name}: {len(trial.outcomes)} {trial.harm} edits; elsewhere: {_rules(trial.elsewhere)}")
    return "".join(f"{line}\n" for line in lines)


def difference(committed: str, taken: str) -> str:
    return "".join(difflib.unified_diff(committed.splitlines(True), taken.splitlines(True), "committed", "now", n=0))


def _rules(findings: Iterable[Finding]) -> str:
    return ", ".join(sorted({f"{finding.level} {finding.rule}" for finding in findings})) or "silent"
