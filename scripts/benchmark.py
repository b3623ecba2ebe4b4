"""Times `evmgate` and `forge lint` side by side on built Foundry or Hardhat projects.

python3 scripts/benchmark.py PROJECT...     with evmgate and forge on PATH
"""

import json
import statistics
import subprocess
import sys
import time
from pathlib import Path

RUNS = 15


def milliseconds(command: list[str], project: Path) -> float:
    times = []
    for _ in range(RUNS):
        started = time.perf_counter()
        subprocess.run(command, cwd=project, capture_output=True)
        times.append(time.perf_counter() - started)
    return 1000 * statistics.median(times)


def main() -> None:
    print("| project | contracts | findings | evmgate | forge lint |\n|---|---|---|---|---|")
    for project in map(Path, sys.argv[1:]):
        report = json.loads(subprocess.run(["evmgate", "--format", "json"], cwd=project, capture_output=True).stdout)
        if not report["complete"]:
            sys.exit(f"{project}: the check is not complete")
        peer = f"{milliseconds(['forge', 'lint'], project):.0f} ms" if (project / "foundry.toml").exists() else ""
        own = f"{milliseconds(['evmgate'], project):.0f} ms"
        print(f"| {project.name} | {len(report['checked'])} | {len(report['findings'])} | {own} | {peer} |")


if __name__ == "__main__":
    main()
