"""Runs the rule on copies that it was not built from: python -m models.train.clones.trials CORPUS"""

import argparse
import json
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path

from ..binary import Code
from ..places import BINARY
from ..solc import compile_all
from . import data, harnesses
from .catalogue import bugs


def messages(codes: Sequence[Code]) -> list[str]:
    """For each input, all that the rule says of it."""
    with tempfile.TemporaryDirectory() as folder:
        data.write_codes(codes, Path(folder))
        command = [str(BINARY), "check", "--detector", "clones", "--fail-on", "never", "--format", "json", "."]
        report = json.loads(subprocess.check_output(command, cwd=folder))
    said = [""] * len(codes)
    for finding in report["findings"]:
        said[int(Path(finding["location"]["path"]).stem)] += finding["message"] + "\n"
    return said


def copies() -> None:
    cases = [
        (bug["id"], side, version, unit)
        for bug in bugs()
        for form in bug["form"]
        for side in ("vulnerable", "safe")
        for version in form.get(side, [])[:1]
        for unit in harnesses.trials(form["harness"], version)
    ]
    compile_all(unit for *_, unit in cases)
    said = messages([harnesses.artifact(unit) for *_, unit in cases])
    reported: dict[str, list[bool]] = {"vulnerable": [], "safe": []}
    for (bug, side, version, unit), text in zip(cases, said, strict=True):
        reported[side].append(bug in text)
        if (bug in text) != (side == "vulnerable"):
            print(f"{'missed' if side == 'vulnerable' else 'false finding'}: {bug} {version} {unit.settings.mode}")
    for side, outcomes in reported.items():
        print(f"{side}: {sum(outcomes)} of {len(outcomes)} reported")


def forks(corpus: Path) -> None:
    used = {address for bug in bugs() for form in bug["form"] for address in form.get("records", [])}
    groups = {bug["id"]: bug["id"] for bug in bugs()} | {"erc2771-multicall": "Multicall-ERC2771"}
    rows = [it for it in data.records(corpus / "clones/fork_bugs.jsonl.zst") if it["group"] in groups]
    rows = [it for it in rows if it["address"] not in used]
    found = [
        groups[row["group"]] in text for row, text in zip(rows, messages([it["runtime"] for it in rows]), strict=True)
    ]
    print(f"exploited forks that no pattern was learned from: {sum(found)} of {len(found)} reported")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    forks(parser.parse_args().corpus)
    copies()
