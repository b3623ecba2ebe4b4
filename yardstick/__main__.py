"""Measures the evmgate binary on code that other people wrote: python -m yardstick --corpus FOLDER"""

import argparse
import os
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

from models.train.places import BINARY

from . import deployed, incidents, planted, protocols, quiet, snapshot
from .project import Project, build
from .protocols import Protocol

MEASURES = ("quiet", "planted", "incidents", "deployed")


def arguments(known: Sequence[Protocol]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m yardstick", description=__doc__)
    add = parser.add_argument
    add(
        "--corpus",
        type=Path,
        default=os.environ.get("EVMGATE_CORPUS"),
        help="holds clones/ and malicious/; or set EVMGATE_CORPUS",
    )
    add("--only", nargs="+", choices=MEASURES, default=MEASURES, help="take only these measures")
    add(
        "--protocol",
        nargs="+",
        choices=[it.name for it in known if not it.held_back],
        metavar="NAME",
        help="use only these working protocols",
    )
    add("--seed", type=int, default=snapshot.SEED, help="chooses the planted edits and the sample")
    add("--sample", type=int, help="check only this many deployed contracts")
    add("--test", action="store_true", help="use the corpus's test split, and print totals only")
    add("--slither", action="store_true", help="run Slither where its result is not kept yet")
    add("--snapshot", choices=("check", "bless"), help="measure nothing: compare with snapshot.txt, or rewrite it")
    args = parser.parse_args()
    if not BINARY.exists():
        parser.error(f"{BINARY} is missing: run `cargo build --release`, or set EVMGATE_BINARY")
    if not args.snapshot and not args.corpus and {"incidents", "deployed"} & set(args.only):
        parser.error("incidents and deployed need --corpus; without it, pass `--only quiet planted`")
    if args.sample is not None and args.sample < 1:
        parser.error("--sample must be at least 1")
    return args


def built(chosen: Sequence[Protocol]) -> Iterator[Project]:
    return (build(protocol, protocol.files()) for protocol in chosen)


def measure(args: argparse.Namespace, chosen: Sequence[Protocol]) -> Iterator[str]:
    if "quiet" in args.only:
        yield quiet.render([quiet.measure(project, run_slither=args.slither) for project in built(chosen)])
    if "planted" in args.only:
        trials = (planted.measure(project, args.seed, run_slither=args.slither) for project in built(chosen))
        yield planted.render([trial for own in trials for trial in own])
    if "incidents" in args.only:
        yield incidents.measure(args.corpus, test=args.test)
    if "deployed" in args.only:
        yield deployed.measure(args.corpus, args.sample, args.seed, test=args.test)


def hold_to_snapshot(chosen: Sequence[Protocol], *, bless: bool) -> None:
    taken = snapshot.take(built(chosen))
    if bless:
        snapshot.FILE.write_text(taken)
    if difference := snapshot.difference(snapshot.FILE.read_text(), taken):
        sys.exit(f"{difference}\nThe findings have changed. If each change is right: scripts/snapshot bless")
    if snapshot.NO_VERDICT in taken:
        sys.exit(f"{snapshot.FILE} has a finding with {snapshot.NO_VERDICT}: add it to verdicts.toml, and bless again")
    print(f"The findings on {len(chosen)} protocols are those of {snapshot.FILE.name}.")


def main() -> None:
    known = protocols.load()
    args = arguments(known)
    if args.snapshot:
        hold_to_snapshot([it for it in known if it.in_snapshot], bless=args.snapshot == "bless")
    else:
        for section in measure(args, [it for it in known if not args.protocol or it.name in args.protocol]):
            print(section, flush=True)


if __name__ == "__main__":
    main()
