"""Times the hook and `--base` after a one-file edit, beside forge's own incremental build.

python3 scripts/benchmark_gate.py PROJECT FILE     with evmgate, forge and git on PATH

PROJECT is a built Foundry project, which is copied. FILE is the source to edit, relative to it. Times are CPU time,
children included, so that other work on the machine matters less.
"""

import resource
import shutil
import statistics
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

RUNS = 3
GIT = ["git", "-c", "user.name=benchmark", "-c", "user.email=benchmark@example.invalid"]


def cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        project = Path(shutil.copytree(sys.argv[1], Path(scratch, "project"), symlinks=True))
        times: dict[str, list[float]] = defaultdict(list)
        base_builds = 0

        def run(*command: str, name: str = "") -> str:
            started = cpu_seconds()
            done = subprocess.run(command, cwd=project, capture_output=True, text=True)
            if done.returncode != 0:
                sys.exit(f"{' '.join(command)} failed:\n{done.stdout}{done.stderr}")
            times[name].append(cpu_seconds() - started)
            return done.stderr

        def edit(path: str) -> None:
            with (project / path).open("a") as file:
                file.write("// edited\n")
            run(*GIT, "add", path)

        (project / ".gitignore").write_text("out\ncache\nnode_modules\n")
        run("forge", "build")
        run(*GIT, "init")
        run(*GIT, "add", "--all")
        run(*GIT, "commit", "--message", "base")
        run(*GIT, "tag", "base")
        for _ in range(RUNS):
            edit("notes.txt")
            run("evmgate", "hook", "run", name="the hook, no Solidity staged")
            edit(sys.argv[2])
            run("evmgate", "hook", "run", name="the hook, building a copy")
            run("forge", "build", name="forge build")
            run("evmgate", "hook", "run", name="the hook, after forge build")
            run(*GIT, "commit", "--message", "edit")
            is_built = "copy of commit" in run("evmgate", "--base", "base", name="--base, after forge build")
            base_builds += is_built
            if is_built:
                times["--base, first run"].append(times["--base, after forge build"].pop())
        del times[""]
        print("| command | median CPU time |\n|---|---|")
        for name, seconds in times.items():
            print(f"| {name} | {1000 * statistics.median(seconds):.0f} ms |")
        print(f"\nThe base was compiled in {base_builds} of {RUNS} runs.")


if __name__ == "__main__":
    main()
