"""The list of measured protocols, and their source files."""

import posixpath
import re
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from models.train.clones import packages
from models.train.real import without_comments

HERE = Path(__file__).parent
HARNESS = "src/Harness.sol"
IMPORT = re.compile(r"""^\s*import\b[^;"']*["']([^"']+)["']""", re.MULTILINE)
TEST_FOLDERS = {"test", "tests", "mock", "mocks"}

Sources = dict[str, str]
"""The text of each file, by its path in the project."""


@dataclass(frozen=True)
class Protocol:
    name: str
    kind: str
    package: str
    solc: str
    runs: int
    folder: str = "."
    sources: Sequence[str] = ()
    dependencies: Sequence[str] = ()
    via_ir: bool = False
    held_back: bool = False
    in_snapshot: bool = False

    @property
    def version(self) -> tuple[int, ...]:
        return tuple(map(int, self.solc.split(".")))

    def files(self) -> Sources:
        """The listed sources and the harness under `src/`, with all that they import."""
        own = _fetch(self.package) / self.folder
        harness = HERE / "harnesses" / f"{self.name}.sol"
        files = {HARNESS: harness.read_text()} if harness.exists() else {}
        for pattern in self.sources:
            paths = [path.relative_to(own) for path in own.glob(pattern) if path.is_file()]
            if not paths:
                raise FileNotFoundError(f"{self.package} has no {pattern}")
            files |= {f"src/{path}": self._read(f"src/{path}") for path in paths if not TEST_FOLDERS & {*path.parts}}
        pending = list(files)
        while pending:
            importer = pending.pop()
            for name in IMPORT.findall(without_comments(files[importer])):
                base = posixpath.dirname(importer) if name.startswith(".") else "node_modules"
                path = posixpath.normpath(f"{base}/{name}")
                if path not in files:
                    files[path] = self._read(path)
                    pending.append(path)
        return dict(sorted(files.items()))

    def _read(self, path: str) -> str:
        folders = {f"node_modules/{package_name(it)}/": (it, ".") for it in self.dependencies}
        for prefix, (package, folder) in (folders | {"src/": (self.package, self.folder)}).items():
            if path.startswith(prefix):
                return (_fetch(package) / folder / path.removeprefix(prefix)).read_text(encoding="utf-8")
        raise FileNotFoundError(f"{self.name} imports {path}, which is in none of its dependencies")


def package_name(package: str) -> str:
    return package.rsplit("@", 1)[0]


def _fetch(package: str) -> Path:
    return packages.fetch(*package.rsplit("@", 1))


def load() -> list[Protocol]:
    table = tomllib.loads((HERE / "protocols.toml").read_text())
    return [Protocol(name, **settings) for name, settings in table.items()]
