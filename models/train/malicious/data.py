"""Lays out labelled code as `evmgate malicious train` reads it: an artifact for each contract, a folder for each family."""

import io
import json
import re
import shutil
import subprocess
import tarfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import zstandard

from .. import generated, real, solc
from ..places import MODELS, WORK

FOLDER = WORK / "malicious"
WRITTEN = Path(__file__).with_name("written")
PACKAGES = (
    "@0x/contract-artifacts@3.18.1",
    "@aave/periphery-v3@3.0.1",
    "@aave/protocol-v2@1.0.1",
    "@account-abstraction/contracts@0.7.0",
    "@arbitrum/token-bridge-contracts@1.2.5",
    "@cowprotocol/contracts@1.8.0",
    "@safe-global/safe-contracts@1.4.1",
    "@sablier/v2-core@1.2.0",
    "@uniswap/swap-router-contracts@1.3.1",
    "@uniswap/universal-router@2.1.0",
    "@uniswap/v2-core@1.0.1",
    "@uniswap/v2-periphery@1.1.0-beta.0",
    "@uniswap/v3-core@1.0.1",
    "@uniswap/v3-periphery@1.4.4",
    "@uniswap/v3-staker@1.0.2",
)
NOT_PRODUCT = re.compile(r"test|mock|build-info|\.dbg\.", re.IGNORECASE)
LIBRARY_PLACEHOLDER = re.compile(r"__.{36}__")
SHORTEST_PRODUCT = 200
"""Shorter runtime code is the stub of an internal library."""


@dataclass(frozen=True)
class Contract:
    name: str
    family: str
    runtime: str
    creation: str


def lines(path: Path) -> Iterator[str]:
    with path.open("rb") as file:
        yield from io.TextIOWrapper(zstandard.ZstdDecompressor(max_window_size=2**27).stream_reader(file), "utf-8")


def public(corpus: Path, label: str, *, test: bool = False) -> list[Contract]:
    rows = map(json.loads, lines(corpus / "malicious" / ("test" if test else "") / f"{label}.jsonl.zst"))
    return [Contract(str(it["id"]), str(it["family"]), it["runtime"] or "", it["creation"] or "") for it in rows]


def _digits(code: Any) -> str:
    text = code.get("object") if isinstance(code, dict) else code
    return LIBRARY_PLACEHOLDER.sub("0" * 40, text.removeprefix("0x")) if isinstance(text, str) else ""


def _from_artifact(artifact: Any, name: str, family: str) -> Contract:
    artifact = artifact.get("compilerOutput", artifact)
    codes = artifact.get("evm", artifact)
    return Contract(name, family, _digits(codes.get("deployedBytecode")), _digits(codes.get("bytecode")))


def packaged() -> list[Contract]:
    """The compiled contracts that protocols publish on npm. Nothing in a package is run."""
    contracts = {}
    for package in PACKAGES:
        name = re.sub(r"\W+", "-", package).strip("-")
        folder = WORK / "packed" / name
        if not any(folder.glob("*.tgz")):
            folder.mkdir(parents=True, exist_ok=True)
            subprocess.run(
                ["npm", "pack", "--silent", "--ignore-scripts", package], cwd=folder, check=True, capture_output=True
            )
        with tarfile.open(next(folder.glob("*.tgz"))) as archive:
            for member in archive:
                file = archive.extractfile(member) if member.name.endswith(".json") else None
                text = file.read() if file and not NOT_PRODUCT.search(member.name) else b""
                if b'"deployedBytecode"' in text and isinstance(artifact := json.loads(text), dict):
                    contract = _from_artifact(artifact, f"{name}-{Path(member.name).stem}", name)
                    if len(contract.runtime) >= 2 * SHORTEST_PRODUCT:
                        contracts[contract.name] = contract
    return list(contracts.values())


def _compiled(units: list[solc.Unit], kind: str) -> list[Contract]:
    """A contract's builds are one family."""
    solc.compile_all(units)
    return [
        _from_artifact(json.loads(path.read_text()), f"{kind}-{path.stem}-{path.parent.name}", f"{kind}-{path.stem}")
        for unit in units
        for path in unit.artifacts()
    ]


def _builds(sources: Iterable[str], versions: Iterable[str]) -> list[solc.Unit]:
    return [solc.Unit(text, solc.Settings(it, mode)) for text in sources for it in versions for mode in solc.MODES]


def written(kind: str) -> list[Contract]:
    """The `honest` look-alikes of attacks, or the `suspect` outlines of them."""
    shared = (WRITTEN / "Interfaces.sol").read_text()
    sources = [shared + path.read_text() for path in sorted((WRITTEN / kind).glob("*.sol"))]
    return _compiled(_builds(sources, ("0.8.19", "0.8.28")), kind)


def ordinary(corpus: Path) -> list[Contract]:
    """Small modern contracts with their constructors, which the public benign code lacks."""
    audited = [contract.unit() for contract in real.contracts(corpus, generated.REAL_CONTRACTS)]
    small = [path.read_text() for path in sorted((MODELS / "evaluation-sets/first").glob("*.sol"))]
    return _compiled(audited, "audited") + _compiled(_builds(small, ("0.8.24",)), "small")


def lay_out(name: str, contracts: Iterable[Contract], *, by_family: bool = True) -> Path:
    folder = FOLDER / name
    shutil.rmtree(folder, ignore_errors=True)
    for contract in contracts:
        path = folder / (contract.family if by_family else "") / f"{contract.name.replace('/', '-')}.json"
        path.parent.mkdir(parents=True, exist_ok=True)
        # With no name, it is judged as deployed code is, not as a team's own.
        path.write_text(
            json.dumps({"contractName": "", "deployedBytecode": contract.runtime, "bytecode": contract.creation})
        )
    return folder
