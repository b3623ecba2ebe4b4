"""Slither's high and medium findings on a project. It is slow, so they are kept beside the build."""

import json
from dataclasses import dataclass

from models.train import solc
from models.train.slither import DETECTORS

from .project import Project

LIKE_OUR_RULES = {detector for detectors in DETECTORS.values() for detector in detectors}
FLAGS = (
    "--ignore-compile",
    "--show-ignored-findings",
    "--exclude-low",
    "--exclude-informational",
    "--exclude-optimization",
)


@dataclass(frozen=True)
class Finding:
    detector: str
    impact: str
    functions: frozenset[str]


def findings(project: Project, *, run: bool) -> list[Finding] | None:
    """`None` if Slither has not run on this build, or has failed on it."""
    saved = project.folder / "cache/slither.json"
    if run and not saved.exists():
        solc.install("slither")
        output = project.run("slither", ".", *FLAGS, "--json", "-").stdout
        if output:
            saved.with_suffix(".draft").write_text(output)
            saved.with_suffix(".draft").rename(saved)
    report = json.loads(saved.read_text()) if saved.exists() else {}
    if not report.get("success"):
        return None
    found = []
    for result in report["results"].get("detectors", []):
        # The first element is where the flaw is, but this detector names a variable and then all that read it.
        elements = result["elements"] if result["check"] == "uninitialized-state" else result["elements"][:1]
        places = [(it["source_mapping"]["filename_relative"], it["source_mapping"]["lines"][0]) for it in elements]
        if any(path.startswith("src/") for path, _ in places):
            functions = frozenset(project.program.enclosing(*place) for place in places)
            found.append(Finding(result["check"], result["impact"], functions))
    return found
