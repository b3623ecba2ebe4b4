"""Checks the generator's reentrancy labels by running the attack on revm. A sample is exploitable if a claim nested
in another gains more than the same claims made in turn.

python -m models.train.attack
"""

import json
import subprocess
import sys
from pathlib import Path

from . import generated, solc
from .places import ROOT


def _creation_code(unit: solc.Unit) -> str:
    code: str = json.loads(unit.artifacts()[0].read_text())["evm"]["bytecode"]["object"]
    return code


def main() -> None:
    samples = generated.compiled([sample for sample in generated.twins() if sample.can_attack])
    trial = solc.Unit(Path(__file__).with_name("Trial.sol").read_text(), solc.Settings("0.8.24", "optimized"), "Trial")
    solc.compile_all([trial])
    codes = [_creation_code(sample.unit) for sample in samples]
    lines = [f"{_creation_code(trial)}{32:064x}{len(code) // 2:064x}{code}{'0' * (-len(code) % 64)}" for code in codes]
    command = ["cargo", "run", "--quiet", "--example", "run-creation"]
    run = subprocess.run(command, cwd=ROOT, input="\n".join(lines), stdout=subprocess.PIPE, text=True, check=True)
    exploited = [int(line[72:], 16) > int(line[8:72], 16) for line in run.stdout.splitlines()]
    wrong = [sample for sample, outcome in zip(samples, exploited, strict=True) if sample.flaw != outcome]
    print(f"{len(samples) - len(wrong)} of {len(samples)} labels confirmed; {sum(exploited)} attacks succeeded")
    for sample in wrong:
        print(f"labelled {'flawed' if sample.flaw else 'safe'}: {sample.unit.folder()}")
    sys.exit(bool(wrong))


if __name__ == "__main__":
    main()
