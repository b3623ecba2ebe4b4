"""Audited 0.8 contracts from the corpus, made to compile under the installed compilers."""

import random
import re
from dataclasses import dataclass
from pathlib import Path

from . import corpus
from .solc import Settings, Unit

LARGEST_SOURCE = 90_000
COMMENT = re.compile(r"""("(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*')|//[^\n]*|/\*.*?\*/""", re.DOTALL)
MOVES_VALUE = re.compile(r"\.call\s*\{|safeTransfer|_safeMint|\bwhile\b|timestamp\s*%|keccak256\([^;]*timestamp")


@dataclass(frozen=True)
class RealContract:
    family: str
    name: str
    source: str
    settings: Settings

    def unit(self, source: str | None = None) -> Unit:
        return Unit(source or self.source, self.settings, self.name)


def without_comments(source: str) -> str:
    return COMMENT.sub(lambda match: match.group(1) or "", source)


def contracts(folder: Path, count: int, *, test: bool = False) -> list[RealContract]:
    """One for each family. Most of the corpus is plain tokens, so those with the most calls and loops come first."""
    chosen: dict[str, tuple[int, RealContract]] = {}
    for record in corpus.read(folder, "modern-unlabelled", test=test):
        source = re.sub(r"pragma solidity[^;]*;", "", without_comments(record.source or "").replace("\r", ""))
        declarations = list(re.finditer(r"^\s*contract\s+(\w+)", source, re.MULTILINE))
        if not declarations or len(source) > LARGEST_SOURCE or record.family in chosen:
            continue
        rng = random.Random(record.family)
        mode = rng.choices(["plain", "optimized", "via-ir"], [3, 6, 1])[0]
        settings = Settings(rng.choice(["0.8.19", "0.8.24"]), mode)
        interest = len(MOVES_VALUE.findall(source, declarations[-1].start()))
        chosen[record.family] = (
            min(interest, 3),
            RealContract(record.family, declarations[-1].group(1), source, settings),
        )
    return [contract for _, contract in sorted(chosen.values(), key=lambda it: (-it[0], it[1].family))[:count]]
