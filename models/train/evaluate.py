"""Measures the evmgate binary, its parts, and Slither.

python -m models.train.evaluate --corpus FOLDER [--marked FILE...] [--paper] [--slither]
"""

import argparse
import re
from collections import Counter
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from . import binary, parts, public, real, slither, solc
from .binary import ERROR, WARNING
from .metrics import Counts, table
from .parts import verdicts
from .places import MODELS, RULES
from .public import Case
from .sequences import paper

MARK = re.compile(r"// (flag|pass): ([\w-]+)\s+contract (\w+)")
UNSEEN_CONTRACTS = 135


def show(title: str, cases: Sequence[Case], results: dict[str, list[bool]], peer: Sequence[bool | None]) -> None:
    labels = [case.label for case in cases]
    rows = [(name, Counts.of(labels, own)) for name, own in results.items()]
    judged = [(label, verdict) for label, verdict in zip(labels, peer, strict=False) if verdict is not None]
    if judged:
        rows.append(("Slither", Counts.of((it[0] for it in judged), (it[1] for it in judged))))
    print(table(title, rows))
    wrong = Counter(case.id for case, verdict in zip(cases, results["shipped"], strict=True) if verdict != case.label)
    print(f"Judged otherwise than labelled: {', '.join(wrong) or 'none'}\n", flush=True)


def public_sets(corpus: Path) -> None:
    for rule in public.SETS:
        cases = public.cases(corpus, rule, test=True)

        def ask_slither(case: Case, rule: str = rule) -> bool | None:
            flagged = slither.flagged_contracts(case.source, case.pragma, slither.TEXTBOOK_DETECTORS[rule])
            return None if flagged is None else bool(flagged)

        solc.install("slither", *(f"solc-{version}" for version in slither.COMPILERS.values()))
        with ThreadPoolExecutor(2) as pool:
            peer = list(pool.map(ask_slither, cases if rule in slither.TEXTBOOK_DETECTORS else []))
        show(f"{rule}: public test split, notes counted", cases, verdicts(cases, rule, "textbook"), peer)
        if public.SNIPPETS in public.SETS[rule]:
            exposed = public.exposed(cases)
            show(
                f"{rule}: the same, with internal functions made public",
                exposed,
                verdicts(exposed, rule, "textbook"),
                [],
            )


def marked_files(title: str, files: Sequence[Path], *, with_slither: bool) -> None:
    """Each contract under a `// flag: RULE` or `// pass: RULE` line, compiled in each of the three ways."""
    sources = [file.read_text() for file in files]
    units = [solc.Unit(source, solc.Settings("0.8.24", mode)) for source in sources for mode in solc.MODES]
    solc.compile_all(units)
    for rule in sorted({rule for source in sources for _, rule, _ in MARK.findall(source)}):
        cases = [
            Case(name, name, (unit.folder() / f"{name}.json",), verdict == "flag", unit.source, "0.8")
            for unit in units
            for verdict, marked_rule, name in MARK.findall(unit.source)
            if marked_rule == rule
        ]
        detectors = slither.DETECTORS.get(rule) if with_slither else None
        flagged = {
            it: detectors and slither.flagged_contracts(it, "0.8", detectors) for it in {c.source for c in cases}
        }
        peer = [None if (names := flagged[case.source]) is None else case.id in names for case in cases]
        show(f"{rule}: {title}, default level", cases, verdicts(cases, rule, "flaw"), peer)
        caught = [it for case, it in zip(cases, parts.levels(cases, rule), strict=True) if case.label and it >= WARNING]
        print(f"Of the {len(caught)} caught, {caught.count(ERROR)} are errors.\n")


def unlabelled(corpus: Path) -> None:
    units = [contract.unit() for contract in real.contracts(corpus, UNSEEN_CONTRACTS, test=True)]
    solc.compile_all(units)
    artifacts = [unit.artifacts()[0] for unit in units if unit.artifacts()]
    print(f"### Audited 0.8 contracts, test split: {len(artifacts)} contracts, unlabelled\n")
    for rule in RULES:
        levels = binary.levels(artifacts, rule)
        print(f"- {rule}: {levels.count(ERROR)} with an error, {levels.count(WARNING)} more with a warning")
    print()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpus", type=Path, help="the folder that holds vuln/")
    parser.add_argument("--marked", type=Path, nargs="+", help="Solidity files to use in place of the bundled sets")
    parser.add_argument("--paper", action="store_true", help="also train and judge whole-contract sequence models")
    parser.add_argument("--slither", action="store_true", help="also run Slither on the marked files")
    args = parser.parse_args()
    if args.corpus:
        public_sets(args.corpus)
        unlabelled(args.corpus)
        for rule, rows in (paper.results(args.corpus) if args.paper else {}).items():
            print(table(f"{rule}: public test split, the paper's set-up", rows))
    if args.marked:
        marked_files("given files", args.marked, with_slither=args.slither)
    else:
        for folder in sorted((MODELS / "evaluation-sets").iterdir()):
            marked_files(f"{folder.name} set", sorted(folder.glob("*.sol")), with_slither=args.slither)


if __name__ == "__main__":
    main()
