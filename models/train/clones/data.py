"""Functions as the binary sees them."""

import hashlib
import io
import json
import random
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import zstandard

from ..binary import Code
from ..places import BINARY, MODELS
from ..solc import Unit, compile_all

FOLDER = MODELS / "clones"
CHUNK = 200


@dataclass(frozen=True)
class Function:
    selector: int
    is_getter: bool
    data: Any
    """Tokens and their counts, facts, or a vector: whichever was asked for."""


Contract = dict[int, Function]


def lines(path: Path) -> Iterator[str]:
    with path.open("rb") as file:
        yield from io.TextIOWrapper(zstandard.ZstdDecompressor(max_window_size=2**27).stream_reader(file), "utf-8")


def records(path: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in lines(path)]


def write_codes(codes: Sequence[Code], folder: Path) -> None:
    """Input `i` becomes the file `i.json` or `i.hex`."""
    for index, code in enumerate(codes):
        if isinstance(code, Path):
            (folder / f"{index}.json").symlink_to(code)
        else:
            (folder / f"{index}.hex").write_text(code)


def functions(codes: Sequence[Code], wanted: str) -> Iterator[Contract]:
    """The public functions of each input, with `tokens`, `facts` or a `vector`."""
    for start in range(0, len(codes), CHUNK):
        chunk: list[Contract] = [{} for _ in codes[start : start + CHUNK]]
        with tempfile.TemporaryDirectory() as folder:
            write_codes(codes[start : start + CHUNK], Path(folder))
            output = subprocess.check_output([BINARY, "index", "features", folder, wanted])
        for contract in map(json.loads, output.splitlines()):
            own = {it["selector"]: Function(it["selector"], it["getter"], it["data"]) for it in contract["functions"]}
            chunk[int(Path(contract["path"]).stem)] = own
        yield from chunk


def names(corpus: Path) -> dict[int, str]:
    """The name of each known selector, without its parameters."""
    rows = (line.split("\t") for line in lines(corpus / "clones/signatures.tsv.zst"))
    return {int(row[0], 16): row[1].partition("(")[0] for row in rows}


def deployed(corpus: Path, count: int) -> list[dict[str, Any]]:
    """Deployed contracts, one of each family."""
    path = corpus / "malicious/benign.jsonl.zst"
    families = list({record["family"]: record for record in records(path) if record["runtime"]}.values())
    return random.Random(0).sample(families, min(count, len(families)))


def recompiled(corpus: Path, split: str) -> list[list[Code]]:
    """Each contract as deployed and as recompiled. A fifth of the training families are for `validation`."""
    rows = records(corpus / "clones" / ("test" if split == "test" else "") / "recompiled_pairs.jsonl.zst")

    def is_held_out(row: dict[str, Any]) -> bool:
        return hashlib.sha256(str(row["family"]).encode()).digest()[0] % 5 == 0

    wanted = (row for row in rows if split == "test" or is_held_out(row) == (split == "validation"))
    return [[row["deployed"], row["recompiled"]] for row in wanted]


def built(groups: list[list[Unit]]) -> list[list[Code]]:
    """The artifacts of the contracts that compile in every way."""
    compile_all(group[0] for group in groups)
    groups = [group for group in groups if group[0].artifacts()]
    compile_all(unit for group in groups for unit in group)
    return [[unit.artifacts()[0] for unit in group] for group in groups if all(unit.artifacts() for unit in group)]
