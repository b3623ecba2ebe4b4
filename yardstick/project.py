"""Builds a protocol as a Foundry project, and keeps the build for as long as its input is the same."""

import hashlib
import json
import os
import shutil
import subprocess
import sys
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from models.train import solc
from models.train.places import TOOLS, WORK

from .protocols import Protocol, Sources, package_name
from .syntax import Program

EVM_VERSIONS = {(0, 8, 25): "cancun", (0, 8, 7): "london", (0, 5, 14): "istanbul"}
"""By the first compiler that is given each."""


class BuildError(Exception):
    """Holds the compiler's messages."""


@dataclass(frozen=True)
class Project:
    protocol: Protocol
    folder: Path
    files: Sources

    @cached_property
    def program(self) -> Program:
        (info,) = (self.folder / "out/build-info").glob("*.json")
        trees = {path: source["ast"] for path, source in json.loads(info.read_bytes())["output"]["sources"].items()}
        return Program(self.files, trees, checks_arithmetic=self.protocol.version >= (0, 8))

    def write(self, files: Sources) -> None:
        for path, text in files.items():
            (self.folder / path).parent.mkdir(parents=True, exist_ok=True)
            (self.folder / path).write_text(text, encoding="utf-8")

    def run(self, *command: str | Path) -> subprocess.CompletedProcess[str]:
        """The user's own forge and git settings must not change a figure."""
        environment = {key: value for key, value in os.environ.items() if not key.startswith(("FOUNDRY_", "GIT_"))}
        environment |= {"PATH": f"{TOOLS}/bin:{os.environ['PATH']}", "FOUNDRY_OFFLINE": "true", "NO_COLOR": "1"}
        environment |= {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
        return subprocess.run(command, cwd=self.folder, env=environment, capture_output=True, text=True)

    def git(self, *arguments: str) -> None:
        self.run("git", "-c", "user.name=yardstick", "-c", "user.email=", *arguments).check_returncode()


def build(protocol: Protocol, files: Sources) -> Project:
    """A git repository whose one commit holds `files`, with fresh artifacts."""
    content = files | _settings(protocol)
    digest = hashlib.sha256(json.dumps(content).encode()).hexdigest()[:12]
    project = Project(protocol, WORK / "yardstick" / f"{protocol.name}-{digest}", files)
    done, failed = project.folder / "out/done", project.folder / "out/errors"
    if failed.exists():
        raise BuildError(failed.read_text())
    if not done.exists():
        print(f"Building {project.folder.name}", file=sys.stderr, flush=True)
        solc.install("forge", f"solc-{protocol.solc}")
        shutil.rmtree(project.folder, ignore_errors=True)
        project.write(content)
        run = project.run("forge", "build")
        if run.returncode != 0:
            # The compiler's refusal is final. Any other failure, such as a kill, is tried again next time.
            if "Compiler run failed" not in run.stderr:
                raise RuntimeError(f"forge failed in {project.folder}: {run.stderr}")
            project.write({"out/errors": run.stderr})
            raise BuildError(run.stderr)
        for command in (["init"], ["add", "."], ["commit", "--message", protocol.package]):
            project.git(*command)
        done.touch()
    return project


def _settings(protocol: Protocol) -> Sources:
    forge = {
        "src": "src",
        "libs": ["node_modules"],
        "solc": str((TOOLS / "bin" / f"solc-{protocol.solc}").resolve()),
        "evm_version": next(name for first, name in EVM_VERSIONS.items() if protocol.version >= first),
        "optimizer": protocol.runs > 0,
        "optimizer_runs": protocol.runs,
        "via_ir": protocol.via_ir,
        # The planter and Slither read the syntax trees from it.
        "build_info": True,
        "auto_detect_remappings": False,
        "remappings": [f"{name}/=node_modules/{name}/" for name in map(package_name, protocol.dependencies)],
    }
    keys = "".join(f"{key} = {json.dumps(value)}\n" for key, value in forge.items())
    return {
        "foundry.toml": f"[profile.default]\n{keys}\n[lint]\nlint_on_build = false\n",
        # A finding that the authors silenced for Slither still counts.
        "evmgate.toml": "slither-comments = false\n",
        ".gitignore": "/cache\n/out\n",
    }
