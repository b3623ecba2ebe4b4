"""How often the whole gate flags the function that was blamed for a real incident, and how often any other.

python -m models.train.incidents --corpus FOLDER [--test]
"""

import argparse
import re
from collections import defaultdict
from pathlib import Path

from . import binary, corpus

GROUPS = {
    "reentrancy": re.compile(r"reentran"),
    "access control": re.compile(r"access-control|auth"),
    "arbitrary call": re.compile(r"arbitrary|external-call"),
}
"""The incidents' tags that the rules are meant for."""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpus", type=Path, required=True, help="the folder that holds clones/")
    parser.add_argument("--test", action="store_true", help="use the test split")
    args = parser.parse_args()
    path = args.corpus / "clones" / ("test" if args.test else "") / "exploited_functions.jsonl.zst"
    incidents = [row for row in corpus.rows(path) if row["selector"]]
    codes = [row["runtime"] for row in incidents]
    caught: dict[str, list[bool]] = defaultdict(list)
    others: list[bool] = []
    missed = []
    for row, functions, flagged in zip(incidents, binary.functions(codes), binary.flagged(codes), strict=True):
        blamed, tags = row["selector"].removeprefix("0x"), " ".join(row["classes"])
        groups = [name for name, pattern in GROUPS.items() if pattern.search(tags)]
        for group in [*(groups or ["other classes"]), *["any of those three"] * bool(groups)]:
            caught[group].append(blamed in flagged)
        others += [function in flagged for function in functions - {blamed}]
        missed += [f"{row['incident']} {row['signature']}"] * (bool(groups) and blamed not in flagged)
    print("| functions | flagged |\n|---|---|")
    for name, own in [*sorted(caught.items()), ("not blamed", others)]:
        print(f"| {name} | {sum(own)}/{len(own)} ({sum(own) / len(own):.1%}) |")
    if not args.test:
        print("\nMissed:", "; ".join(missed))


if __name__ == "__main__":
    main()
