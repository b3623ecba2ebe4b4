"""Times evmgate, Slither and `forge lint` side by side on built Foundry projects, and prints ratios and peak memory.

python3 scripts/benchmark.py PROJECT...     with evmgate, forge and slither on PATH

Slither needs forge's build-info, so each project is copied and built again for it; that is not timed.
"""

import argparse
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

RUNS = 21
OWN = {
    "`--no-cache`": ["evmgate", "--no-cache"],
    "warm cache": ["evmgate"],
    "`--no-cache --min-level note`": ["evmgate", "--no-cache", "--min-level", "note"],
}
LINT, SLITHER = "`forge lint`", "Slither"


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float


def run(command: list[str], project: Path, statuses: tuple[int, ...] = (0, 1)) -> Cost:
    started = time.perf_counter()
    child = subprocess.Popen(command, cwd=project, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    seconds = time.perf_counter() - started
    if os.waitstatus_to_exitcode(status) not in statuses:
        sys.exit(f"{project}: `{' '.join(command)}` failed")
    return Cost(seconds, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3))


def in_turns(commands: dict[str, list[str]], project: Path) -> dict[str, Cost]:
    """Medians. Taking turns spreads the machine's moods over all commands."""
    rounds = [{name: run(command, project) for name, command in commands.items()} for _ in range(RUNS + 1)][1:]
    return {
        name: Cost(statistics.median(it[name].seconds for it in rounds), max(it[name].megabytes for it in rounds))
        for name in commands
    }


def slither(project: Path, scratch: Path) -> Cost:
    copy = Path(shutil.copytree(project, scratch / project.name, symlinks=True))
    run(["forge", "build", "--force", "--build-info"], copy, (0,))
    # It exits with 255 on findings, and with 1 when it crashes.
    return run(["slither", ".", "--ignore-compile"], copy, (0, 255))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("projects", type=Path, nargs="+")
    parser.add_argument("--no-slither", action="store_true", help="leave Slither out, which saves minutes")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        os.environ |= {"EVMGATE_CACHE": f"{scratch}/cache", "FOUNDRY_OFFLINE": "true"}
        costs = [in_turns({**OWN, LINT: ["forge", "lint"]}, project) for project in args.projects]
        for project, own in zip([] if args.no_slither else args.projects, costs, strict=False):
            own[SLITHER] = slither(project, Path(scratch))
    peers = [name for name in costs[0] if name not in OWN]
    heads = ["", *(project.name for project in args.projects), *(f"against {peer}" for peer in peers)]
    print(f"| {' | '.join(heads)} |\n|{' --- |' * len(heads)}")
    for name in costs[0]:
        cells = [f"{it[name].seconds * 1000:,.0f} ms, {it[name].megabytes:,.0f} MB" for it in costs]
        ratios = [statistics.geometric_mean(it[peer].seconds / it[name].seconds for it in costs) for peer in peers]
        print(f"| {' | '.join([name, *cells, *(f'{it:,.2f}x' if name in OWN else '' for it in ratios)])} |")


if __name__ == "__main__":
    main()
