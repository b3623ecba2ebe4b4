"""Where things are."""

import os
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
MODELS = ROOT / "models"
WORK = Path(os.environ.get("EVMGATE_WORK", MODELS / "work"))
TOOLS = Path(os.environ.get("EVMGATE_TOOLS", ROOT / ".tools"))
BINARY = Path(os.environ.get("EVMGATE_BINARY", ROOT / "target/release/evmgate"))

REENTRANCY = "reentrancy"
TIMESTAMP = "timestamp-dependence"
LOOP = "infinite-loop"
RULES = (REENTRANCY, TIMESTAMP, LOOP)
