"""Compiles single-file sources in batches, and remembers the results."""

import hashlib
import json
import subprocess
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import Any

from .places import ROOT, TOOLS, WORK

BATCH_BYTES = 300_000
OUTPUTS = ["abi", "evm.bytecode.object", "evm.deployedBytecode.object", "evm.deployedBytecode.immutableReferences"]
MODES = ("plain", "optimized", "via-ir")


@dataclass(frozen=True, order=True)
class Settings:
    version: str
    mode: str

    def as_json(self) -> dict[str, Any]:
        settings: dict[str, Any] = {"optimizer": {"enabled": self.mode != "plain", "runs": 200}}
        if self.mode == "via-ir":
            settings["viaIR"] = True
        if self.has_transient_storage():
            settings["evmVersion"] = "cancun"
        return settings

    def has_transient_storage(self) -> bool:
        return tuple(map(int, self.version.split("."))) >= (0, 8, 24)


@dataclass(frozen=True)
class Unit:
    source: str
    settings: Settings
    contract: str = "*"

    def folder(self) -> Path:
        """Holds an artifact for each contract with code. It is empty if the source does not compile."""
        digest = hashlib.sha256(f"{self.settings} {self.contract} {self.source}".encode()).hexdigest()
        return WORK / "compiled" / digest[:20]

    def artifacts(self) -> list[Path]:
        return sorted(self.folder().glob("*.json"))


def install(*tools: str) -> None:
    subprocess.run([ROOT / "scripts/install-tools", *tools], check=True)


def compile_all(units: Iterable[Unit]) -> None:
    missing = sorted({unit for unit in units if not unit.folder().exists()}, key=lambda it: (it.settings, it.source))
    install(*{f"solc-{unit.settings.version}" for unit in missing})
    batches: list[list[Unit]] = []
    for _, alike in groupby(missing, key=lambda unit: unit.settings):
        batches.append([])
        for unit in alike:
            if sum(len(other.source) for other in batches[-1]) > BATCH_BYTES:
                batches.append([])
            batches[-1].append(unit)
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(_compile_batch, batches))


def _compile_batch(batch: list[Unit]) -> None:
    if not batch:
        return
    units = {unit.folder().name: unit for unit in batch}
    selection = {name: {unit.contract: OUTPUTS} for name, unit in units.items()}
    request = {
        "language": "Solidity",
        "sources": {name: {"content": unit.source} for name, unit in units.items()},
        "settings": batch[0].settings.as_json() | {"outputSelection": selection},
    }
    solc = TOOLS / "bin" / f"solc-{batch[0].settings.version}"
    run = subprocess.run([solc, "--standard-json"], input=json.dumps(request), capture_output=True, text=True)
    output: dict[str, Any] = json.loads(run.stdout) if run.returncode == 0 else {"errors": [{"severity": "error"}]}
    errors = [error for error in output.get("errors", []) if error["severity"] == "error"]
    blamed = {error.get("sourceLocation", {}).get("file") for error in errors} & units.keys()
    if not errors:
        for name, unit in units.items():
            _store(unit, output.get("contracts", {}).get(name, {}), "")
    elif blamed or len(batch) == 1:
        for name in blamed or units:
            own = [it for it in errors if it.get("sourceLocation", {}).get("file", name) == name]
            _store(units[name], {}, "\n".join(error.get("formattedMessage", "") for error in own))
        _compile_batch([unit for unit in batch if not unit.folder().exists()])
    else:
        _compile_batch(batch[: len(batch) // 2])
        _compile_batch(batch[len(batch) // 2 :])


def _store(unit: Unit, contracts: dict[str, Any], errors: str) -> None:
    draft = unit.folder().with_suffix(".draft")
    draft.mkdir(parents=True, exist_ok=True)
    (draft / "source.txt").write_text(unit.source)
    if errors:
        (draft / "errors.txt").write_text(errors)
    for name, contract in contracts.items():
        if contract["evm"]["deployedBytecode"]["object"]:
            (draft / f"{name}.json").write_text(json.dumps(contract))
    draft.rename(unit.folder())
