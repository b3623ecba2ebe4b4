"""Reads the labelled public data."""

import io
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import zstandard


@dataclass(frozen=True)
class Record:
    id: str
    family: str
    source: str | None
    contract: str | None
    pragma: str | None
    runtimes: tuple[str, ...]
    """The main contract's code first, then that of the file's other contracts."""
    labels: dict[str, bool]


def rows(path: Path) -> list[dict[str, Any]]:
    with path.open("rb") as file:
        lines = io.TextIOWrapper(zstandard.ZstdDecompressor(max_window_size=2**27).stream_reader(file), "utf-8")
        return [json.loads(line) for line in lines]


def read(corpus: Path, dataset: str, *, test: bool = False) -> list[Record]:
    records = []
    for row in rows(corpus / "vuln" / ("test" if test else "") / f"{dataset}.jsonl.zst"):
        others = row["extra"].get("other_runtimes") or []
        codes = [row["runtime"], *(others.values() if isinstance(others, dict) else others)]
        runtimes = tuple(code for code in codes if code)
        records.append(
            Record(
                row["id"], row["family"], row["source"], row["contract"], row["pragma"], runtimes, row["labels"] or {}
            )
        )
    return records
