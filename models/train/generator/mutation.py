"""Harmful and harmless changes to real contracts."""

import random
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from ..places import LOOP, REENTRANCY, TIMESTAMP
from ..real import RealContract
from .sample import COMMON, CONTRACT, Sample

FUNCTION = re.compile(r"function\s+(\w+)\s*\([^{;]*?\b(?:public|external)\b[^{;]*\{")
SPENDS = re.compile(r"^\w[\w.\[\]()]*\[(?:msg\.sender|_msgSender\(\))\][\w.\[\]]*\s*(?:=\s*(?:0|true)|-=[^;]+);$")
PAYS_CALLER = re.compile(
    r"(?:msg\.sender|_msgSender\(\))\)?\.call\s*\{\s*value|(?:sendValue|\.safeTransfer|\.transfer)\(\s*(?:payable\()?"
    r"(?:msg\.sender|_msgSender\(\))\)?\s*,"
)


@dataclass(frozen=True)
class Body:
    function: str
    header: str
    statements: list[str]
    start: int
    end: int

    def rewritten(self, source: str, header: str, statements: list[str]) -> str:
        return source[: self.start] + header + "\n".join(statements) + source[self.end :]


def bodies(source: str) -> Iterator[Body]:
    """Public functions, each split into its outermost statements."""
    for match in FUNCTION.finditer(source):
        statements: list[str] = []
        depth, start = 0, match.end()
        for position in range(start, len(source)):
            character = source[position]
            depth += (character in "({") - (character in ")}")
            if depth < 0:
                yield Body(match.group(1), match.group(0), statements, match.start(), position)
                break
            closes = character == "}" and not source[position + 1 :].lstrip().startswith(("(", "else"))
            if depth == 0 and (character == ";" or closes):
                statements.append(source[start : position + 1].strip())
                start = position + 1


def reorder(contract: RealContract) -> Iterator[Sample]:
    """Drops a function's lock. That is harmless until its booking is also moved past its payment."""
    for body in bodies(contract.source):
        pairs = [
            (book, pay)
            for book, statement in enumerate(body.statements)
            for pay in range(book + 1, len(body.statements))
            if SPENDS.match(statement) and PAYS_CALLER.search(body.statements[pay])
        ]
        if not pairs or "only" in body.header:
            continue
        (book, pay), header = pairs[0], re.sub(r"\bnonReentrant\b(\(\))?", "", body.header)
        moved = [*body.statements[:book], *body.statements[book + 1 : pay + 1], body.statements[book]]
        for statements, flaw in ((moved + body.statements[pay + 1 :], True), (body.statements, False)):
            unit = contract.unit(body.rewritten(contract.source, header, statements))
            yield Sample(REENTRANCY, contract.family, unit, flaw, True if flaw else None, body.function)


def _replace_once(contract: RealContract, rule: str, pattern: str, harmful: str, harmless: str) -> Iterator[Sample]:
    """Rewrites the first outermost statement that matches, in a function of the main contract that has an effect."""
    main = max(match.start() for match in re.finditer(rf"\bcontract\s+{contract.name}\b", contract.source))
    for body in bodies(contract.source):
        if body.start < main or re.search(r"\b(view|pure)\b", body.header):
            continue
        for index, statement in enumerate(body.statements):
            if re.match(pattern, statement):
                for replacement, flaw in ((harmful, True), (harmless, False)):
                    statements = [*body.statements[:index], re.sub(pattern, replacement, statement, count=1)]
                    source = body.rewritten(contract.source, body.header, statements + body.statements[index + 1 :])
                    yield Sample(rule, contract.family, contract.unit(source), flaw, flaw or None, body.function)
                return


def sharpen_deadline(contract: RealContract) -> Iterator[Sample]:
    """A deadline becomes one exact second, or just strict."""
    pattern = r"(require\s*\(\s*block\.timestamp\s*)([<>])=?(?=\s*[A-Za-z_][\w.\[\]]*\s*[,)])"
    return _replace_once(contract, TIMESTAMP, pattern, r"\1==", r"\1\2")


def drop_increment(contract: RealContract) -> Iterator[Sample]:
    """A counted loop loses its step, or stops at its bound by inequality."""
    pattern = r"(for\s*\(\s*uint(?:256)? (\w+)\s*=\s*0\s*;\s*\2\s*)<([^=;][^;]*;)\s*(?:\2\s*\+\+|\+\+\2)\s*\)"
    return _replace_once(contract, LOOP, pattern, r"\1<\3)", r"\1!=\3 ++\2)")


def graft(contract: RealContract, twins: list[Sample], rng: random.Random) -> Iterator[Sample]:
    """Makes generated twins, with their names made private, part of a real contract."""
    declaration = re.search(rf"\bcontract\s+{contract.name}\b(\s+is\b)?", contract.source)
    if declaration is None or contract.settings.mode == "via-ir":
        return
    suffix = f"_{rng.randrange(1000)}"
    for sample in twins:
        text = sample.unit.source.replace(COMMON[-1], "").replace(
            f"contract {CONTRACT}", f"abstract contract {CONTRACT}"
        )
        text = re.sub(r"\b(" + "|".join(_declared(text)) + r")\b", rf"\1{suffix}", text)
        parents = f"contract {contract.name} is {CONTRACT}{suffix}" + ("," if declaration.group(1) else "")
        source = text + "\n" + contract.source[: declaration.start()] + parents + contract.source[declaration.end() :]
        unit = replace(sample.unit, source=source, contract=contract.name)
        yield replace(sample, family=contract.family, unit=unit, function=sample.function + suffix, can_attack=False)


def _declared(text: str) -> set[str]:
    body = text[text.index(f"contract {CONTRACT}") :]
    names = set(re.findall(r"\b(?:function|modifier|event|struct|enum)\s+(\w+)", body))
    names |= set(
        re.findall(
            r"(?:^|[;}]\s*)(?:mapping\(.*?\)+|\w+(?:\[\])?)(?: public| immutable)? (\w+)(?= =|;)", body, re.MULTILINE
        )
    )
    top_level = set(re.findall(r"\b(?:interface|library|error|contract)\s+(\w+)", text))
    return (names | top_level) - {"true", "false"}
