"""What evmgate reports on a project."""

import json
import shutil
import tempfile
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from models.train.places import BINARY

from .project import Project
from .syntax import Entry


@dataclass(frozen=True)
class Finding:
    rule: str
    level: str
    path: str
    line: int
    entries: frozenset[Entry]


@dataclass(frozen=True)
class Report:
    contracts: int
    findings: list[Finding]
    """Errors and warnings."""
    complete: bool


def check(project: Project) -> Report:
    return _report(_run(project, "--no-build"))


def check_change(before: Project, after: Project) -> Report:
    """What `--base` reports on a pull request that turns one project into the other."""
    with tempfile.TemporaryDirectory() as folder:
        clone = replace(before, folder=Path(folder))
        shutil.copytree(before.folder, folder, dirs_exist_ok=True)
        # This run makes evmgate keep the base's artifacts, which saves compiling them again.
        _run(clone, "--base", "HEAD")
        for part in ("src", "out", "cache"):
            shutil.rmtree(clone.folder / part)
            shutil.copytree(after.folder / part, clone.folder / part)
        report = _run(clone, "--base", "HEAD")
    # Without a base every finding is new, which would pass for a catch.
    if any(notice["kind"] == "base-not-built" for notice in report["notices"]):
        raise RuntimeError(f"evmgate did not build the base of {after.folder}")
    return _report(report)


def _run(project: Project, *flags: str) -> Any:
    run = project.run(BINARY.resolve(), "check", "--format", "json", *flags)
    report = json.loads(run.stdout or "{}")
    if not report.get("checked"):
        raise RuntimeError(f"evmgate checked nothing in {project.folder}: {run.stderr}")
    return report


def _report(report: Any) -> Report:
    findings = [
        Finding(
            finding["rule"],
            finding["level"],
            finding["location"]["path"],
            finding["location"]["line"],
            frozenset((it["contract"], (it["function"] or "").split("(")[0]) for it in finding["entry_points"]),
        )
        for finding in report["findings"]
    ]
    return Report(len(report["checked"]), findings, report["complete"])
