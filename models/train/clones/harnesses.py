"""Builds the contracts in `models/clones/harnesses` against versions of a library.

A line that ends in `//@ CONDITIONS` is kept only if all hold, such as `>=4.3 <5` or `solc<0.8`. The contracts `First`
and `Second` use the code in different ways, so that what they share is the library's. Nothing is learned from `Trial`.
"""

import re
from pathlib import Path

from ..places import MODELS
from ..solc import MODES, Settings, Unit
from .packages import fetch, flatten

FOLDER = MODELS / "clones" / "harnesses"
PACKAGE = "@openzeppelin/contracts"
SLOW = ("Bravo", "Quorum", "Timelock", "Consecutive", "Supply")


def _number(version: str) -> tuple[int, ...]:
    return (*map(int, version.split(".")), 0, 0)[:3]


def source(harness: str, version: str, solc: str) -> str:
    def holds(condition: re.Match[str]) -> bool:
        own, bound = _number(solc if condition[1] else version), _number(condition[3])
        return {"<": own < bound, ">=": own >= bound, "!=": own != bound}[condition[2]]

    lines = (FOLDER / f"{harness}.sol").read_text().splitlines()
    text = "\n".join(
        line for line in lines if all(map(holds, re.finditer(r"(solc)?(<|>=|!=)([\d.]+)", line.partition("//@")[2])))
    )
    flat = flatten(text, fetch(PACKAGE, version) if "import " in text else FOLDER)
    # From 0.8.14 on, an override may not move a parameter from calldata to memory, as the early Governor does.
    return re.sub(r"function hashProposal\([^)]*", lambda head: head[0].replace("calldata ", "memory "), flat)


def _is_old(version: str) -> bool:
    return version.startswith("3.")


def _unit(harness: str, version: str, contract: str, solc: str, mode: str) -> Unit:
    coder = "pragma experimental ABIEncoderV2;" if _is_old(version) and harness == "Timelock" else ""
    text = coder + source(harness, version, solc)
    if solc.startswith("0.4"):
        # It lists contracts that were not asked for, without their code.
        others = "|".join({"First", "Second", "Trial"} - {contract})
        text = re.sub(rf"\ncontract ({others}) .*?\n\}}", "", text, flags=re.DOTALL)
        return Unit(text, Settings(solc, mode))
    return Unit(text, Settings(solc, mode), contract)


def examples(harness: str, version: str) -> list[Unit]:
    """The builds to learn from: both contracts, under different compilers and settings."""
    if _is_old(version):
        builds = [("First", "0.6.12", "plain"), ("First", "0.7.6", "optimized"), ("Second", "0.6.12", "optimized")]
    else:
        early, middle = ("0.8.28", "0.8.28") if version >= "5" else ("0.8.13", "0.8.19")
        builds = [("First", early, "plain"), ("First", "0.8.28", "via-ir"), ("Second", "0.8.28", "optimized")]
        if harness not in SLOW:
            builds += [("First", early, "optimized"), ("Second", middle, "via-ir"), ("Second", "0.8.28", "plain")]
        if harness == "Airdrop":
            builds += [("First", "0.4.26", "plain"), ("Second", "0.4.26", "optimized")]
    return [_unit(harness, version, *build) for build in builds]


def trials(harness: str, version: str) -> list[Unit]:
    """`Trial` under each setting, mostly on a compiler that no example uses, and with its names and messages changed."""
    solc = "0.7.6" if _is_old(version) else "0.8.28" if version >= "5.6" else "0.8.24"
    units = [_unit(harness, version, "Trial", solc, mode) for mode in MODES[: 2 if _is_old(version) else 3]]
    return [Unit(_disguise(unit.source), unit.settings, "Trial") for unit in units]


def artifact(unit: Unit) -> Path:
    built = [path for path in unit.artifacts() if path.stem in ("First", "Second", "Trial")]
    if not built:
        raise RuntimeError(f"a harness does not compile: see {unit.folder()}")
    return built[0]


def _disguise(text: str) -> str:
    interfaces = " ".join(re.findall(r"\binterface\s[^{]*\{.*?\n\}", text, re.DOTALL))
    declared = set(re.findall(r"\b(?:function|modifier|event|error|library)\s+(\w+)", text))
    builtin = {"encode", "decode", "push", "pop", "length", "concat", "add", "sub", "mul", "div", "mod", "not"}
    names = (
        declared - set(re.findall(r"\w+", interfaces)) - builtin - {"and", "or", "xor", "eq", "balance", "min", "max"}
    )
    text = re.sub(r'"\w+: [^"\n]*"', lambda message: f'"E{sum(message[0].encode())}"', text)
    return re.sub(r'"[^"\n]*"|\w+', lambda word: f"{word[0]}Copy" if word[0] in names else word[0], text)
