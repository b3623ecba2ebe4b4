"""Times `check`, `baseline`, `graph`, `index add` and `similar` on small and large inputs, with no cache.

python3 -m scripts.benchmark_scale PROJECT FOLDER     with evmgate and forge on PATH

PROJECT is a Foundry project whose `src` has relative imports; it is timed as it is, and with ten copies of `src`.
FOLDER holds hex files. Its first 500 are repeated to fill larger folders, each copy with other bytes after its code.
"""

import argparse
import itertools
import shutil
import tempfile
from pathlib import Path

from scripts.benchmark import run

COPIES = 10
FOLDER_SIZES = (500, 5_000, 50_000)


def show(subject: str, command: list[str], folder: Path) -> None:
    cost = run(["evmgate", *command], folder)
    print(f"| {subject} | `{' '.join(command)}` | {cost.seconds:,.2f} s | {cost.megabytes:,.0f} MB |", flush=True)


def time_project(original: Path, copies: int, scratch: Path) -> None:
    project = Path(shutil.copytree(original, scratch / f"project-{copies}", symlinks=True))
    for copy in range(1, copies):
        shutil.copytree(original / "src", project / "src" / f"copy-{copy}")
    run(["forge", "build"], project, (0,))
    for command in ("check --no-cache", "baseline --no-cache", "graph .", "index add", "similar ."):
        show(f"{original.name} x{copies}", command.split(), project)


def time_folder(codes: list[str], size: int, scratch: Path) -> None:
    folder = scratch / f"folder-{size}"
    folder.mkdir()
    for number, code in zip(range(size), itertools.cycle(codes)):
        (folder / f"{number}.hex").write_text(f"{code}fe{number:08x}")
    show(f"{size:,} hex files", ["check", ".", "--no-cache", "--format", "sarif"], folder)
    shutil.rmtree(folder)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("project", type=Path)
    parser.add_argument("folder", type=Path)
    args = parser.parse_args()
    codes = [file.read_text().strip() for file in sorted(args.folder.glob("*.hex"))[: FOLDER_SIZES[0]]]
    print("| input | command | time | memory |\n| --- | --- | --- | --- |")
    with tempfile.TemporaryDirectory() as scratch:
        for copies in (1, COPIES):
            time_project(args.project, copies, Path(scratch))
        for size in FOLDER_SIZES:
            time_folder(codes, size, Path(scratch))


if __name__ == "__main__":
    main()
