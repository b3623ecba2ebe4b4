"""Quiet: what the gate says about audited protocols as they were published."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from . import gate, slither, verdicts
from .project import Project
from .table import table

COLUMNS = ("contracts", "errors", "warnings")


@dataclass(frozen=True)
class Result:
    project: Project
    report: gate.Report
    peer: list[slither.Finding] | None

    def counts(self) -> Counter[str]:
        counts = Counter(f"{finding.level}s" for finding in self.report.findings)
        counts["contracts"] = self.report.contracts
        counts["failing"] = int(counts["errors"] > 0 or not self.report.complete)
        counts["high"] = sum(it.impact == "High" for it in self.peer or [])
        counts["medium"] = sum(it.impact == "Medium" for it in self.peer or [])
        counts["alike"] = sum(it.detector in slither.LIKE_OUR_RULES for it in self.peer or [])
        return counts


def measure(project: Project, *, run_slither: bool) -> Result:
    return Result(project, gate.check(project), slither.findings(project, run=run_slither))


def unjudged(result: Result) -> list[str]:
    """Nothing for a held-back protocol, whose findings nobody may read."""
    project = result.project
    return [
        f"{project.protocol.name}: {verdicts.key(project, it)} ({it.level}, {project.folder / it.path}:{it.line})"
        for it in result.report.findings
        if not project.protocol.held_back and not verdicts.of(project, it)
    ]


def render(results: Sequence[Result]) -> str:
    working = [it for it in results if not it.project.protocol.held_back]
    held_back = [it for it in results if it.project.protocol.held_back]
    groups = [(it.project.protocol.name, [it]) for it in working]
    groups += [(f"**{len(working)} working**", working), (f"**{len(held_back)} held back**", held_back)]
    headings = ("protocols", "fail the gate", *COLUMNS, "Slither: high", "medium", "like our rules")
    parts = ["## Quiet\n", table(headings, (_row(*it) for it in groups if it[1])), _by_verdict(working)]
    if incomplete := sum(not it.report.complete for it in results):
        parts.append(f"The check was not complete on {incomplete} of the protocols. They count as failing.\n")
    if missing := [line for result in results for line in unjudged(result)]:
        parts.append("Findings without a verdict:\n\n" + "".join(f"- {line}\n" for line in missing))
    return "\n".join(parts)


def _row(name: str, results: Sequence[Result]) -> list[object]:
    counts = sum((result.counts() for result in results), Counter[str]())
    compared = sum(result.peer is not None for result in results)
    note = "" if compared == len(results) else f" (on {compared})"
    peer = [f"{counts[key]}{note}" if compared else "not run" for key in ("high", "medium", "alike")]
    return [name, counts["failing"], *(counts[key] for key in COLUMNS), *peer]


def _by_verdict(results: Sequence[Result]) -> str:
    """Functions are counted too, since one flaw can be reported on many lines."""
    places = defaultdict(list)
    for result in results:
        for finding in result.report.findings:
            place = (result.project.protocol.name, verdicts.key(result.project, finding))
            for rule in (finding.rule, "**all**"):
                places[finding.level, rule, verdicts.of(result.project, finding)].append(place)

    def cell(own: list[tuple[str, str]]) -> str:
        return f"{len(own)} in {len(set(own))}" if len(set(own)) < len(own) else str(len(own))

    rows = [
        (level, rule, *(cell(places[level, rule, verdict]) for verdict in (*verdicts.VERDICTS, None)))
        for level, rule in sorted({key[:2] for key in places})
    ]
    legend = 'Verdicts on the working protocols. "6 in 1" is six findings of one rule in one function.\n\n'
    return legend + table(("level", "rule", *verdicts.VERDICTS, "no verdict"), rows)
