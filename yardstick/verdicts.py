"""Whether each finding on a protocol is true, from `verdicts.toml`."""

import tomllib
from functools import cache

from .gate import Finding
from .project import Project
from .protocols import HERE

VERDICTS = ("true", "arguable", "false")


def key(project: Project, finding: Finding) -> str:
    """The rule and the function around the finding, so that it may move to another line."""
    return f"{finding.rule} {project.program.enclosing(finding.path, finding.line) or finding.path}"


def of(project: Project, finding: Finding) -> str | None:
    return load().get(project.protocol.name, {}).get(key(project, finding))


@cache
def load() -> dict[str, dict[str, str]]:
    return parse((HERE / "verdicts.toml").read_text())


def parse(text: str) -> dict[str, dict[str, str]]:
    verdicts: dict[str, dict[str, str]] = {}
    for protocol, lines in tomllib.loads(text).items():
        for finding, line in lines.items():
            verdict, _, reason = line.partition(": ")
            if verdict not in VERDICTS or not reason:
                raise ValueError(f"verdicts.toml: {protocol}, {finding}: write one of {VERDICTS}, a colon and a reason")
            verdicts.setdefault(protocol, {})[finding] = verdict
    return verdicts
