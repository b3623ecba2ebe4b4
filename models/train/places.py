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
OVERFLOW = "integer-overflow"
LOCKED_ETHER = "locked-ether"
GRAPH_RULES = (REENTRANCY, TIMESTAMP, LOOP)
BILSTM_RULES = (OVERFLOW, LOCKED_ETHER, TIMESTAMP, REENTRANCY)
"""In the order of the model's outputs."""
RULES = (*GRAPH_RULES, OVERFLOW, LOCKED_ETHER)
