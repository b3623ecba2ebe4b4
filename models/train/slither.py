"""Slither's verdicts on single sources, for comparison."""

import hashlib
import json
import re
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from . import solc
from .places import LOCKED_ETHER, REENTRANCY, TIMESTAMP, TOOLS, WORK

DETECTORS = {
    REENTRANCY: ("reentrancy-eth", "reentrancy-no-eth", "reentrancy-balance"),
    TIMESTAMP: ("weak-prng", "incorrect-equality"),
    LOCKED_ETHER: ("locked-ether",),
    "arbitrary-transfer-from": ("arbitrary-send-erc20", "arbitrary-send-erc20-permit"),
    "arbitrary-send": ("arbitrary-send-eth",),
    "arbitrary-call": ("arbitrary-send-eth",),
    "controlled-delegatecall": ("controlled-delegatecall",),
    "unprotected-privilege": ("unprotected-upgrade", "protected-vars"),
    "unprotected-selfdestruct": ("suicidal",),
    "unchecked-call": ("unchecked-lowlevel", "unchecked-send"),
    "unchecked-transfer": ("unchecked-transfer",),
    "tx-origin": ("tx-origin",),
    "msg-value-loop": ("msg-value-loop", "delegatecall-loop"),
    "weak-randomness": ("weak-prng",),
}
"""Its high and medium detectors that are like our rules."""
TEXTBOOK_DETECTORS = {REENTRANCY: DETECTORS[REENTRANCY], TIMESTAMP: (*DETECTORS[TIMESTAMP], "timestamp")}
COMPILERS = {"0.4": "0.4.26", "0.5": "0.5.17", "0.6": "0.6.12", "0.7": "0.7.6", "0.8": "0.8.24"}


def flagged_contracts(source: str, pragma: str | None, detectors: tuple[str, ...]) -> set[str] | None:
    """The contracts with a finding; `None` if the source does not compile or Slither fails on it."""
    series = re.search(r"0\.\d", pragma or "0.4")
    settings = solc.Settings(COMPILERS.get(series.group() if series else "", "0.4.26"), "plain")
    saved = WORK / "slither" / hashlib.sha256(f"{detectors}{source}".encode()).hexdigest()
    if not saved.exists():
        solc.install("slither", f"solc-{settings.version}")
        saved.parent.mkdir(parents=True, exist_ok=True)
        saved.write_text(_run(re.sub(r"pragma solidity[^;]*;", "", source), settings, detectors))
    report = json.loads(saved.read_text() or "{}")
    if not report.get("success"):
        return None
    findings = report["results"].get("detectors", [])
    return {name for finding in findings if (name := _contract(finding["elements"][0]))}


def _contract(element: dict[str, Any]) -> str | None:
    if element["type"] == "contract":
        return str(element["name"])
    parent = element.get("type_specific_fields", {}).get("parent")
    return _contract(parent) if parent else None


def _run(source: str, settings: solc.Settings, detectors: tuple[str, ...]) -> str:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "S.sol").write_text(source)
        request = {"language": "Solidity", "sources": {"S.sol": {"content": source}}, "settings": settings.as_json()}
        Path(folder, "input.json").write_text(json.dumps(request))
        command = [f"{TOOLS}/bin/slither", "input.json", "--compile-force-framework", "solc-json", "--json", "-"]
        command += ["--solc", f"{TOOLS}/bin/solc-{settings.version}", "--detect", ",".join(detectors)]
        return subprocess.run(command, cwd=folder, capture_output=True, text=True).stdout
