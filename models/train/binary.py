"""Runs the evmgate binary."""

import json
import subprocess
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .places import BINARY

LEVELS = {None: 0, "note": 1, "warning": 2, "error": 3}
NOTE, WARNING, ERROR = 1, 2, 3
CHUNK = 500

Code = Path | str
"""An artifact, or runtime code in hex."""


@dataclass(frozen=True)
class Graph:
    nodes: tuple[tuple[tuple[str, ...], ...], ...]
    """For each node: its own features, those that flowed in, and those that flowed out."""
    edges: tuple[tuple[int, int, str], ...]

    @staticmethod
    def parse(graph: dict[str, Any]) -> "Graph":
        def features(node: dict[str, Any]) -> tuple[tuple[str, ...], ...]:
            role = [] if node["role"] == "major" else [node["role"]]
            return (tuple(node["own"] + role), tuple(node["inflow"]), tuple(node["outflow"]))

        edges = tuple((edge["from"], edge["to"], edge["kind"]) for edge in graph["edges"])
        return Graph(tuple(map(features, graph["nodes"])), edges)


@dataclass(frozen=True)
class Site:
    rule: str
    function: str
    facts: int
    doubtful: bool
    raw: Graph
    normalized: Graph
    scores: dict[str, dict[str, float]] | None


def _run(codes: Sequence[Code], command: list[str]) -> Any:
    """Runs a command on a folder in which input `i` is the file `i.json` or `i.hex`."""
    with tempfile.TemporaryDirectory() as folder:
        for index, code in enumerate(codes):
            if isinstance(code, Path):
                Path(folder, f"{index}.json").symlink_to(code)
            else:
                Path(folder, f"{index}.hex").write_text(code)
        run = subprocess.run([BINARY, *command, "--format", "json", "."], cwd=folder, capture_output=True, text=True)
    if run.returncode not in (0, 1):
        raise RuntimeError(f"evmgate failed: {run.stderr}")
    return json.loads(run.stdout)


def sites(codes: Sequence[Code], *, scored: bool = False) -> list[list[Site]]:
    found: list[list[Site]] = [[] for _ in codes]
    for start in range(0, len(codes), CHUNK):
        parts = ["--show", "graphs"] + ["--show", "scores"] * scored
        for contract in _run(codes[start : start + CHUNK], ["graph", *parts]):
            found[start + int(Path(contract["path"]).stem)] = [
                Site(
                    site["rule"],
                    function["name"].split("(")[0],
                    LEVELS[site["facts"]],
                    site["doubtful"],
                    Graph.parse(site["graph"]),
                    Graph.parse(site["normalized"]),
                    site["scores"],
                )
                for function in contract["functions"]
                for site in function["sites"]
            ]
    return found


def levels(codes: Sequence[Code], rule: str) -> list[int]:
    """For each input, the highest level at which `evmgate check` reports the rule."""
    highest = [0] * len(codes)
    for finding in _run(codes, ["check", "--min-level", "note", "--rule", rule])["findings"]:
        index = int(Path(finding["location"]["path"]).stem)
        if finding["rule"] == rule:
            highest[index] = max(highest[index], LEVELS[finding["level"]])
    return highest


def check_project(folder: Path) -> dict[str, Any]:
    run = subprocess.run([BINARY, "--format", "json"], cwd=folder, capture_output=True, text=True)
    if run.returncode not in (0, 1):
        raise RuntimeError(f"evmgate failed in {folder}: {run.stderr}")
    report: dict[str, Any] = json.loads(run.stdout)
    return report
