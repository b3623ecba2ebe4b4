"""The kinds of edit. Each lists the ways in which it can change one function."""

import re
from collections.abc import Callable, Iterator

from ..syntax import Node, Program, name_of, span, type_of, walk
from . import patterns
from .patterns import condition

Splice = tuple[int, int, str]
"""Bytes from, to, and the text that takes their place."""
Splices = tuple[Splice, ...]
Kind = Callable[[Program, Node], Iterator[Splices]]

ZERO_TEST = re.compile(r"(address\(\w+\)|\w+) *(==|!=|>) *(0|address\(0\))")
TAKES_FROM_FIRST_ADDRESS = re.compile("transferFrom|burn", re.IGNORECASE)


def drop_caller_check(program: Program, function: Node) -> Iterator[Splices]:
    for use in function["modifiers"]:
        if patterns.is_caller_check(program, use):
            yield (_replace(use, ""),)
    for statement in _statements(function):
        if patterns.is_caller_check(program, statement):
            yield (_delete(program, statement),)


def drop_lock(program: Program, function: Node) -> Iterator[Splices]:
    if patterns.is_open(program, function) and patterns.calls_out(program, function):
        yield from ((_replace(use, ""),) for use in function["modifiers"] if patterns.is_lock(program, use))


def drop_nonce(program: Program, function: Node) -> Iterator[Splices]:
    """`nonces[owner]++` becomes `nonces[owner]`, and so does `nonces[owner] = next`."""
    for node in walk(function["body"], "Assignment", "UnaryOperation"):
        place = patterns.written(node)
        if place and patterns.is_stored(program, place) and "nonce" in program.text(place).split("[")[0].lower():
            yield (_replace(node, program.text(place)),)


def drop_require(program: Program, function: Node) -> Iterator[Splices]:
    """Not one that only looks at the arguments, or only for a zero: to drop those seldom does harm."""
    arguments = {parameter["id"] for parameter in function["parameters"]["parameters"]}
    for statement in _statements(function):
        test = condition(statement)
        if not test or patterns.is_caller_check(program, statement) or ZERO_TEST.fullmatch(program.text(test)):
            continue
        read = [program.declaration(name) for name in walk(test, "Identifier")]
        variable = any(it and it["id"] not in arguments and not it.get("constant") for it in read)
        if variable and not patterns.writes_state(program, test) and not patterns.calls_out(program, test):
            yield (_delete(program, statement),)


def write_after_call(program: Program, function: Node) -> Iterator[Splices]:
    if not patterns.is_open(program, function, unlocked=True):
        return
    for block in walk(function["body"], "Block", "UncheckedBlock"):
        writes: list[Node] = []
        for statement in block["statements"]:
            if any(walk(statement, "Return")):
                writes = []
            elif patterns.calls_out(program, statement):
                end = _extent(program, statement)[1]
                for write in writes:
                    yield _delete(program, write), (end, end, f" {program.text(write)};")
                writes = []
            elif statement["nodeType"] == "ExpressionStatement" and patterns.writes_state(program, statement):
                writes.append(statement)


def add_unchecked(program: Program, function: Node) -> Iterator[Splices]:
    """Lets a subtraction from storage wrap: by `unchecked`, or by `-` in place of SafeMath's `sub`."""
    if not patterns.is_open(program, function):
        return
    exempt = {node["id"] for block in walk(function, "UncheckedBlock") for node in walk(block, "Assignment")}
    # After `require(balance >= amount)` nothing can wrap.
    tests = [program.text(it) for it in walk(_conditions(function), "BinaryOperation") if it["operator"][0] in "<>"]
    bounds = {word for test in tests if not ZERO_TEST.fullmatch(test) for word in re.findall(r"[\w.]+", test)}
    for statement in _statements(function):
        write = statement.get("expression") or {}
        if statement["nodeType"] != "ExpressionStatement" or write["nodeType"] != "Assignment":
            continue
        amount, value = _subtracted(write), write["rightHandSide"]
        if not amount or program.text(amount) in bounds or write["id"] in exempt:
            continue
        if not patterns.is_stored(program, write["leftHandSide"]):
            continue
        if write["operator"] == "=" and value["nodeType"] == "FunctionCall":
            if not program.checks_arithmetic:
                balance = program.text(value["expression"]["expression"])
                yield (_replace(value, f"{balance} - ({program.text(amount)})"),)
        elif program.checks_arithmetic:
            yield ((*_extent(program, statement), f"unchecked {{ {program.text(write)}; }}"),)


def _subtracted(write: Node) -> Node | None:
    """The `y` of `x -= y`, `x = z - y` or `x = z.sub(y)`."""
    value: Node = write["rightHandSide"]
    if write["operator"] == "-=":
        return value
    if value["nodeType"] == "FunctionCall" and value["expression"].get("memberName") == "sub":
        return next(iter(value["arguments"]), None)
    return value.get("rightExpression") if value.get("operator") == "-" else None


def caller_to_argument(program: Program, function: Node) -> Iterator[Splices]:
    """An address argument stands for the caller where the caller is checked, or pays."""
    if function["visibility"] not in ("public", "external"):
        return
    tests = [condition(it) for it in _statements(function) if patterns.is_caller_check(program, it)]
    uses = [(test, caller) for test in filter(None, tests) for caller in patterns.tested_callers(test)]
    for call in walk(function["body"], "FunctionCall"):
        addresses = [argument for argument in call["arguments"] if type_of(argument).startswith("t_address")]
        takes = TAKES_FROM_FIRST_ADDRESS.search(name_of(call["expression"]))
        if takes and not type_of(call["expression"]).startswith("t_function_event"):
            uses += [(call, payer) for payer in addresses[:1] if patterns.is_caller(payer)]
    for context, caller in uses:
        for parameter in function["parameters"]["parameters"]:
            # `transferFrom(to, to, amount)` would move nothing.
            if type_of(parameter) == "t_address" and parameter["name"] and not _uses(context, parameter):
                yield (_replace(caller, parameter["name"]),)


def add_comment(program: Program, function: Node) -> Iterator[Splices]:
    start = span(function["body"])[0] + 1
    yield ((start, start, "\n// Nothing changes here.\n\n"),)


def rename_local(program: Program, function: Node) -> Iterator[Splices]:
    if any(walk(function, "InlineAssembly")):
        return
    for local in walk(function["body"], "VariableDeclaration"):
        if local["name"]:
            ends = [span(node)[1] for node in (local, *_uses(function, local))]
            yield tuple((end, end, "Renamed") for end in ends)


def swap_operands(program: Program, function: Node) -> Iterator[Splices]:
    """`a == b` becomes `b == a`."""
    for test in walk(function["body"], "BinaryOperation"):
        if (
            test["operator"] in ("==", "!=")
            and not patterns.writes_state(program, test)
            and not patterns.calls_out(program, test)
        ):
            left, right = test["leftExpression"], test["rightExpression"]
            yield _replace(left, program.text(right)), _replace(right, program.text(left))


def require_to_if(program: Program, function: Node) -> Iterator[Splices]:
    for statement in _statements(function):
        call = patterns.call_of(statement)
        if call and condition(statement):
            test, *reason = call["arguments"]
            if all(it["nodeType"] == "Literal" for it in reason):
                yield (_replace(call, f"if (!({program.text(test)})) revert({''.join(map(program.text, reason))})"),)


def expand_assignment(program: Program, function: Node) -> Iterator[Splices]:
    """`x += y` becomes `x = x + (y)`."""
    for write in walk(function["body"], "Assignment"):
        has_effects = any(walk(write, "FunctionCall", "UnaryOperation"))
        if write["operator"] in ("+=", "-=") and not has_effects:
            place, value = program.text(write["leftHandSide"]), program.text(write["rightHandSide"])
            yield (_replace(write, f"{place} = {place} {write['operator'][0]} ({value})"),)


def _named(*kinds: Kind) -> dict[str, Kind]:
    return {kind.__name__.replace("_", "-"): kind for kind in kinds}


# The rarer kinds come first, since they have first choice of the functions.
HARMFUL = _named(
    drop_nonce, caller_to_argument, write_after_call, add_unchecked, drop_lock, drop_caller_check, drop_require
)
HARMLESS = _named(expand_assignment, require_to_if, swap_operands, rename_local, add_comment)


def _statements(function: Node) -> list[Node]:
    """Those that stand in braces, and so can be taken out."""
    return [
        statement for block in walk(function["body"], "Block", "UncheckedBlock") for statement in block["statements"]
    ]


def _conditions(function: Node) -> list[Node]:
    return [test for statement in _statements(function) if (test := condition(statement))]


def _uses(code: Node, variable: Node) -> list[Node]:
    return [name for name in walk(code, "Identifier") if name["referencedDeclaration"] == variable["id"]]


def _replace(node: Node, text: str) -> Splice:
    return (*span(node), text)


def _delete(program: Program, statement: Node) -> Splice:
    return (*_extent(program, statement), "")


def _extent(program: Program, statement: Node) -> tuple[int, int]:
    """With the semicolon, which solc leaves out of a statement's span."""
    start, end = span(statement)
    semicolon = re.compile(rb"\s*;").match(program.bytes[program.path(statement)], end)
    return start, semicolon.end() if semicolon else end
