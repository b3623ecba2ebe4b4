"""Builds the catalogue of known bugs: python -m models.train.clones.catalogue CORPUS common|bugs

The binary holds the result of each step, so build it again after each.
"""

import argparse
import json
import subprocess
import tempfile
import tomllib
from collections import Counter
from pathlib import Path
from typing import Any

import numpy as np

from ..places import BINARY, WORK
from ..solc import compile_all
from . import data, harnesses

COMMON_CONTRACTS = 400
COMMON_SHARE = 0.02
CHANGELOG = "https://github.com/OpenZeppelin/openzeppelin-contracts/blob/master/CHANGELOG.md"
DESCRIPTION = ("id", "name", "aliases", "severity", "harm", "missing", "fixed_in", "link")


def bugs() -> list[dict[str, Any]]:
    listed: list[dict[str, Any]] = tomllib.loads((data.FOLDER / "bugs.toml").read_text())["bug"]
    return listed


def write_common(corpus: Path) -> None:
    codes = [record["runtime"] for record in data.deployed(corpus, COMMON_CONTRACTS)]
    distinct = {tuple(sorted(it.data)) for contract in data.functions(codes, "facts") for it in contract.values()}
    counts = Counter(fact for facts in distinct for fact in facts)
    common = sorted(fact for fact, count in counts.items() if count >= COMMON_SHARE * len(distinct))
    (data.FOLDER / "common.bin").write_bytes(np.array(common, "<u4").tobytes())


def from_advisory(advisory: dict[str, Any]) -> dict[str, Any]:
    package = advisory["affected"][0]["package"]
    versions = [it["first_fixed"] for it in advisory["affected"] if it["package"] == package]
    is_github = advisory["id"].startswith("GHSA")
    return {
        "aliases": advisory["aliases"],
        "severity": advisory["severity"],
        "fixed_in": f"{package} {' and '.join(versions)}",
        "link": f"https://github.com/advisories/{advisory['id']}" if is_github else CHANGELOG,
    }


def deployed_files(corpus: Path) -> dict[str, str]:
    """A file of each fork's code, by address."""
    folder = WORK / "forks"
    folder.mkdir(exist_ok=True)
    for record in data.records(corpus / "clones/fork_bugs.jsonl.zst"):
        (folder / f"{record['address']}.hex").write_text(record["runtime"])
    return {file.stem: str(file) for file in folder.iterdir()}


def planned(form: dict[str, Any], forks: dict[str, str]) -> list[dict[str, Any]]:
    def files(version: str, harness: str = "harness") -> list[str]:
        units = harnesses.examples(form[harness], version)
        return [str(harnesses.artifact(it)) for it in units if it.settings.mode != "via-ir" or "not_via_ir" not in form]

    safe = [files(version) for version in form.get("safe", [])]
    if "guarded" in form:
        safe.append(files(form["vulnerable"][0], "guarded"))
    records = [[forks[address], form["selector"]] for address in form.get("records", [])]
    safe_records = [[[forks[address], form["selector"]] for address in form.get("safe_records", [])]]
    if "harness" not in form:
        return [{"vulnerable": records, "safe": safe_records, "beside": [], "is_library": False}]
    return [
        {
            "vulnerable": [[file, function] for file in files(version)] + records,
            "safe": [[[file, function] for file in builds] for builds in safe] + safe_records,
            "beside": [[file, form["beside"]] for file in files(version) if "beside" in form],
            "is_library": True,
        }
        for version in form["vulnerable"]
        for function in form["functions"]
    ]


def write_bugs(corpus: Path) -> None:
    advisories = {it["id"]: it for it in json.loads((corpus / "clones/advisories.json").read_text())}
    built = [form for bug in bugs() for form in bug["form"] if "harness" in form]
    versions = [(form["harness"], version) for form in built for version in form["vulnerable"] + form["safe"]]
    versions += [(form["guarded"], form["vulnerable"][0]) for form in built if "guarded" in form]
    compile_all(unit for harness, version in versions for unit in harnesses.examples(harness, version))
    forks = deployed_files(corpus)
    plan = [
        (from_advisory(advisories[bug["id"]]) if bug["id"] in advisories else {})
        | {key: bug[key] for key in DESCRIPTION if key in bug}
        | {"forms": [each for form in bug["form"] for each in planned(form, forks)]}
        for bug in bugs()
    ]
    with tempfile.NamedTemporaryFile("w", suffix=".json") as file:
        json.dump(plan, file)
        file.flush()
        (data.FOLDER / "catalogue.json").write_bytes(subprocess.check_output([BINARY, "index", "learn", file.name]))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("step", choices=["common", "bugs"])
    arguments = parser.parse_args()
    {"common": write_common, "bugs": write_bugs}[arguments.step](arguments.corpus)
