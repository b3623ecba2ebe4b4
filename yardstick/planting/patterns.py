"""Recognises the code that an edit is aimed at. It reads source, so that it shares no mistake with the rules."""

import re

from ..syntax import Node, Program, changes_state, name_of, type_of, walk

LOCK_NAME = re.compile("reentran|lock", re.IGNORECASE)
CALLS_OUT = re.compile("t_function_(external_(non)?payable|barecall_)")


def is_caller(node: Node) -> bool:
    """`msg.sender`, or `_msgSender()`."""
    if node["nodeType"] == "FunctionCall":
        return name_of(node["expression"]) == "_msgSender"
    return node.get("memberName") == "sender" and name_of(node["expression"]) == "msg"


def call_of(statement: Node) -> Node | None:
    expression: Node = statement.get("expression") or {}
    is_call = statement["nodeType"] == "ExpressionStatement" and expression.get("nodeType") == "FunctionCall"
    return expression if is_call else None


def condition(statement: Node) -> Node | None:
    """The `c` of `require(c)` or `if (c) revert E()`."""
    found: Node | None = None
    if (call := call_of(statement)) and name_of(call["expression"]) == "require":
        found = call["arguments"][0]
    elif statement["nodeType"] == "IfStatement" and not statement.get("falseBody"):
        body = statement["trueBody"].get("statements", [statement["trueBody"]])
        found = statement["condition"] if len(body) == 1 and _reverts(body[0]) else None
    return found


def _reverts(statement: Node) -> bool:
    call = call_of(statement)
    return statement["nodeType"] == "RevertStatement" or bool(call and "revert" in name_of(call["expression"]))


def tested_callers(code: Node) -> list[Node]:
    """The caller in `msg.sender == owner`, `admins[msg.sender]` or `hasRole(role, msg.sender)`."""
    operands = []
    for node in walk(code, "BinaryOperation", "IndexAccess", "FunctionCall"):
        if type_of(node) == "t_bool":
            operands += [node.get(key) for key in ("leftExpression", "rightExpression", "indexExpression")]
            operands += node.get("arguments", [])
    return [operand for operand in operands if operand and is_caller(operand)]


def is_caller_check(program: Program, code: Node) -> bool:
    """A modifier or a statement that does nothing but refuse some callers."""
    test = condition(code)
    if code["nodeType"] != "ModifierInvocation" and not test:
        call = call_of(code)
        if not call or not type_of(call["expression"]).startswith("t_function_internal_view"):
            return False
    # `require(operator != msg.sender)` lets every caller in.
    refusal = "==" if code["nodeType"] == "IfStatement" else "!="
    if (
        test
        and test.get("operator") == refusal
        and any(map(is_caller, (test["leftExpression"], test["rightExpression"])))
    ):
        return False
    if writes_state(program, code) or calls_out(program, code):
        return False
    parts = program.reached(code)
    # `_checkRole(role, msg.sender)` returns nothing, and tests the caller under another name.
    handed_on = [call["arguments"] for call in walk(parts, "FunctionCall") if type_of(call) == "t_tuple$__$"]
    return (
        any(map(tested_callers, parts))
        or any(is_caller(argument) for arguments in handed_on for argument in arguments)
        or "caller" in _opcodes(parts)
    )


def is_lock(program: Program, use: Node) -> bool:
    """A modifier such as `nonReentrant`, which has work left after its `_`."""
    modifier = program.declaration(use["modifierName"])
    statements = (modifier.get("body") or {}).get("statements")
    return bool(
        statements and LOCK_NAME.search(modifier["name"]) and statements[-1]["nodeType"] != "PlaceholderStatement"
    )


def is_stored(program: Program, place: Node) -> bool:
    """`total`, `accounts[a].debt`, or `account.debt` where `account` points into storage."""
    if place["nodeType"] == "Identifier":
        return bool(program.declaration(place).get("stateVariable"))
    base = place.get("baseExpression") or place.get("expression")
    return bool(base and re.search(r"^t_mapping|_storage(_ptr)?$", type_of(base)))


def written(node: Node) -> Node | None:
    """The `x` of `x = y`, `x -= y`, `x++` or `delete x`."""
    place: Node | None = node.get("leftHandSide")
    return node["subExpression"] if node.get("operator") in ("++", "--", "delete") else place


def writes_state(program: Program, code: Node) -> bool:
    parts = program.reached(code)
    places = filter(None, map(written, walk(parts, "Assignment", "UnaryOperation")))
    return any(is_stored(program, place) for place in places) or bool({"sstore", "tstore"} & _opcodes(parts))


def calls_out(program: Program, code: Node) -> bool:
    """Another contract runs, with the gas and the right to change state."""
    parts = program.reached(code)
    callees = (call["expression"] for call in walk(parts, "FunctionCall"))
    return any(CALLS_OUT.match(type_of(callee)) for callee in callees) or "call" in _opcodes(parts)


def is_open(program: Program, function: Node, *, unlocked: bool = False) -> bool:
    """An entry point that runs it has no modifier that checks the caller, nor, if asked, a lock."""

    def is_barred(use: Node) -> bool:
        return is_caller_check(program, use) or (unlocked and is_lock(program, use))

    return changes_state(function) and any(
        not any(map(is_barred, entry["modifiers"] + function["modifiers"]))
        for entry in program.entries[function["id"]].values()
    )


def _opcodes(parts: list[Node]) -> set[str]:
    return {call["functionName"]["name"] for call in walk(parts, "YulFunctionCall")}
