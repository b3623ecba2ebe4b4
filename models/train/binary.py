"""Runs the evmgate binary."""

import json
import subprocess
import sys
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


@dataclass(frozen=True)
class SliceSite(Site):
    tokens: tuple[str, ...]
    score: dict[str, float] | None


@dataclass(frozen=True)
class GraphSite(Site):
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
        run = subprocess.run([BINARY, *command, "."], cwd=folder, capture_output=True, text=True)
    if run.returncode not in (0, 1):
        raise RuntimeError(f"evmgate failed: {run.stderr}")
    return json.loads(run.stdout)


def graph_sites(codes: Sequence[Code], *, scored: bool = False) -> list[list[GraphSite]]:
    found: list[list[GraphSite]] = [[] for _ in codes]
    for start in range(0, len(codes), CHUNK):
        parts = ["--show", "graphs"] + ["--show", "scores"] * scored
        for contract in _run(codes[start : start + CHUNK], ["graph", "--format", "json", *parts]):
            found[start + int(Path(contract["path"]).stem)] = [
                GraphSite(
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


def slice_sites(codes: Sequence[Code], *, scored: bool = False) -> list[list[SliceSite]]:
    found: list[list[SliceSite]] = [[] for _ in codes]
    for contract in _run(codes, ["slices", *["--scores"] * scored]):
        found[int(Path(contract["path"]).stem)] = [
            SliceSite(
                site["rule"],
                site["function"].split("(")[0],
                LEVELS[site["facts"]],
                site["doubtful"],
                tuple(map(sys.intern, site["tokens"])),
                site["score"],
            )
            for site in contract["sites"]
        ]
    return found


def whole_codes(codes: Sequence[Code]) -> list[list[str]]:
    """Each input's simplified opcodes."""
    tokens = {int(Path(it["path"]).stem): it["tokens"] for it in _run(codes, ["slices", "--whole"])}
    return [tokens.get(index, []) for index in range(len(codes))]


def levels(codes: Sequence[Code], rule: str, detector: str | None = None) -> list[int]:
    """For each input, the highest level at which `evmgate check` reports the rule."""
    highest, chosen = [0] * len(codes), ["--detector", detector] if detector else []
    for finding in _run(codes, ["check", "--format", "json", "--min-level", "note", "--rule", rule, *chosen])[
        "findings"
    ]:
        index = int(Path(finding["location"]["path"]).stem)
        if finding["rule"] == rule:
            highest[index] = max(highest[index], LEVELS[finding["level"]])
    return highest


def reported(codes: Sequence[Code]) -> list[dict[str, int]]:
    """For each input, the highest level of each rule that has an error or a warning."""
    found: list[dict[str, int]] = [{} for _ in codes]
    for finding in _run(codes, ["check", "--format", "json"])["findings"]:
        own = found[int(Path(finding["location"]["path"]).stem)]
        own[finding["rule"]] = max(own.get(finding["rule"], 0), LEVELS[finding["level"]])
    return found
