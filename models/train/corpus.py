"""Reads the labelled public data."""

import io
import json
from dataclasses import dataclass
from pathlib import Path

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


def read(corpus: Path, dataset: str, *, test: bool = False) -> list[Record]:
    path = corpus / "vuln" / ("test" if test else "") / f"{dataset}.jsonl.zst"
    with path.open("rb") as file:
        lines = io.TextIOWrapper(zstandard.ZstdDecompressor(max_window_size=2**27).stream_reader(file), "utf-8")
        rows = [json.loads(line) for line in lines]
    records = []
    for row in rows:
        others = row["extra"].get("other_runtimes") or []
        codes = [row["runtime"], *(others.values() if isinstance(others, dict) else others)]
        runtimes = tuple(code for code in codes if code)
        records.append(
            Record(
                row["id"], row["family"], row["source"], row["contract"], row["pragma"], runtimes, row["labels"] or {}
            )
        )
    return records
