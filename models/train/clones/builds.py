"""0.8 contracts compiled in several ways: some to train on, and some from other packages to measure on."""

import random
import re
from pathlib import Path

from .. import real
from ..solc import MODES, Settings, Unit
from .packages import fetch, flatten

TRAINING_CONTRACTS = 70
LARGEST_SOURCE = 30_000
PER_PACKAGE = 9

VALIDATION_PACKAGES = [
    ("@api3/contracts", "27.0.0"),
    ("@arbitrum/nitro-contracts", "3.2.0"),
    ("@thirdweb-dev/contracts", "3.15.0"),
    ("solmate", "6.8.0"),
]
TEST_PACKAGES = [
    ("@axelar-network/axelar-gmp-sdk-solidity", "6.2.0"),
    ("@chainlink/contracts", "0.8.0"),
    ("@gnosis.pm/safe-contracts", "1.3.0"),
    ("@superfluid-finance/ethereum-contracts", "1.15.2"),
]


def training(corpus: Path) -> list[list[Unit]]:
    """Each contract under each setting."""
    contracts = [it for it in real.contracts(corpus, 500) if len(it.source) < LARGEST_SOURCE]
    random.Random(0).shuffle(contracts)
    return [
        [Unit(it.source, Settings(it.settings.version, mode), it.name) for mode in MODES]
        for it in contracts[:TRAINING_CONTRACTS]
    ]


def packaged(packages: list[tuple[str, str]]) -> list[list[Unit]]:
    """Plain and via-IR builds of a sample of the 0.8 contracts that need no other package."""
    pairs = []
    for package, version in packages:
        found = []
        for file in sorted(filter(Path.is_file, fetch(package, version).rglob("*.sol"))):
            text = file.read_text()
            names = re.findall(r"^contract (\w+)", text, re.MULTILINE)
            is_test = re.search(r"test|mock", "/".join(file.parts[-3:]), re.IGNORECASE)
            if is_test or not names or not re.search(r"pragma solidity[^;]*0\.[89]", text):
                continue
            try:
                source = flatten(text, file.parent)
            except OSError:
                continue
            if 2_000 < len(source) < LARGEST_SOURCE:
                found.append([Unit(source, Settings("0.8.24", mode), names[-1]) for mode in ("plain", "via-ir")])
        pairs += random.Random(0).sample(found, min(PER_PACKAGE, len(found)))
    return pairs
