"""Solidity source from npm, flattened for the compiler cache."""

import os
import re
import subprocess
import tarfile
from pathlib import Path

from ..places import WORK
from ..real import without_comments

IMPORT = re.compile(r"""^\s*import\s+(?:\{([^}]*)\}\s*from\s*)?["']([^"']+)["']\s*;""", re.MULTILINE)
PRAGMA = re.compile(r"pragma [^;]*;")


def fetch(package: str, version: str) -> Path:
    """The folder of one published version."""
    folder = WORK / "npm" / f"{package}@{version}".replace("/", "+")
    if not folder.exists():
        folder.parent.mkdir(parents=True, exist_ok=True)
        command = ["npm", "pack", "--silent", "--no-update-notifier", f"{package}@{version}"]
        archive = folder.parent / subprocess.check_output(command, cwd=folder.parent, text=True).strip()
        draft = folder.with_name(f"{folder.name}.draft")
        with tarfile.open(archive) as tar:
            tar.extractall(draft, filter="data")
        next(draft.iterdir()).rename(folder)
        draft.rmdir()
        archive.unlink()
    return folder


def flatten(source: str, folder: Path) -> str:
    """The source after all that it imports from `folder`, without comments or pragmas."""
    seen: set[Path] = set()

    def expand(text: str, base: Path) -> str:
        text, before = PRAGMA.sub("", without_comments(text)), ""
        for names, path in IMPORT.findall(text):
            file = Path(os.path.normpath(base / path))
            if file not in seen:
                seen.add(file)
                before += expand(file.read_text(), file.parent)
            for name, alias in re.findall(r"(\w+) as (\w+)", names):
                text = re.sub(rf"\b{alias}\b", name, text)
        return before + re.sub(r"\n\s*\n", "\n", IMPORT.sub("", text))

    return expand(source, folder)
