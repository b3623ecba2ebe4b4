"""Fills an index and times `similar` on it: python -m models.train.clones.benchmark CORPUS LOCATION SIZE..."""

import argparse
import json
import os
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np

from ..places import BINARY, ROOT, WORK
from . import data

CONTRACTS = 1500
QUERIES = 20


def real_vectors(corpus: Path) -> Path:
    """The distinct vectors of deployed functions, shuffled."""
    file = WORK / f"vectors-{(data.FOLDER / 'id.txt').read_text().strip()}.bin"
    if not file.exists():
        contracts = data.functions([record["runtime"] for record in data.deployed(corpus, CONTRACTS)], "vector")
        vectors = np.unique(np.array([it.data for each in contracts for it in each.values()], np.int8), axis=0)
        file.write_bytes(np.random.default_rng(0).permutation(vectors).tobytes())
    return file


def filler() -> str:
    build = ["cargo", "build", "--release", "--workspace", "--bench", "scale", "--message-format", "json"]
    messages = map(json.loads, subprocess.check_output(build, cwd=ROOT).splitlines())
    return next(str(it["executable"]) for it in messages if it.get("target", {}).get("name") == "scale")


def time_queries(corpus: Path, location: str) -> None:
    """The whole process, for one function of each of some contracts."""
    codes = [record["runtime"] for record in data.deployed(corpus, CONTRACTS + QUERIES * 2)[-QUERIES:]]
    walls, cpus = [], []
    with tempfile.TemporaryDirectory() as folder:
        data.write_codes(codes, Path(folder))
        for index, contract in enumerate(data.functions(codes, "vector")):
            for selector in list(contract)[:1]:
                target, start = f"{folder}/{index}.hex:{selector:08x}", time.perf_counter()
                command = [str(BINARY), "similar", target, "--top", "10", "--index", location]
                _, status, usage = os.wait4(subprocess.Popen(command, stdout=subprocess.DEVNULL).pid, 0)
                assert status == 0
                walls.append(time.perf_counter() - start)
                cpus.append(usage.ru_utime + usage.ru_stime)
    wall, cpu = (statistics.median(times) * 1e3 for times in (walls, cpus))
    print(f"a query: median {wall:.0f} ms, of CPU {cpu:.0f} ms", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("location", help="a new folder, or the URL of an empty database")
    parser.add_argument("sizes", type=int, nargs="+")
    parser.add_argument("--filler", help="index/benches/scale.rs, if it is already built")
    arguments = parser.parse_args()
    program, vectors = arguments.filler or filler(), real_vectors(arguments.corpus)
    for before, size in zip([0, *arguments.sizes], arguments.sizes, strict=False):
        subprocess.run([program, arguments.location, vectors, str(before), str(size)], check=True)
        time_queries(arguments.corpus, arguments.location)
