"""Questions about solc's syntax trees."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import Any

from .protocols import Sources

Node = dict[str, Any]
Entry = tuple[str, str]
"""A deployed contract's name, and that of a function which can be called on it."""

INTERNAL_CALLS = ("t_function_internal", "t_function_delegatecall")
"""A linked library's function, the second kind, runs as its caller's own code."""


def walk(tree: Any, *types: str) -> Iterator[Node]:
    """The nodes of these types, or of any."""
    if isinstance(tree, dict):
        if "nodeType" in tree and (not types or tree["nodeType"] in types):
            yield tree
        tree = list(tree.values())
    if isinstance(tree, list):
        for child in tree:
            yield from walk(child, *types)


def span(node: Node) -> tuple[int, int]:
    """Offsets in the file's UTF-8 bytes."""
    start, length, _ = map(int, node["src"].split(":"))
    return start, start + length


def type_of(node: Node) -> str:
    return node.get("typeDescriptions", {}).get("typeIdentifier") or ""


def name_of(node: Node) -> str:
    """`f` for `f`, `x.f` and a declaration of `f`; `receive` and the like for the nameless functions."""
    return node.get("name") or node.get("memberName") or node.get("kind") or ""


def changes_state(function: Node) -> bool:
    return function.get("stateMutability") not in ("view", "pure")


class Program:
    def __init__(self, files: Sources, trees: dict[str, Node], *, checks_arithmetic: bool) -> None:
        self.checks_arithmetic = checks_arithmetic
        self.bytes = {path: files[path].encode() for path in trees}
        self.trees = trees
        self._paths = {tree["src"].split(":")[2]: path for path, tree in trees.items()}
        self.nodes = {node["id"]: node for node in walk(list(trees.values())) if "id" in node}
        self._calls: dict[int, list[Node]] = {}

    def path(self, node: Node) -> str:
        return self._paths[node["src"].split(":")[2]]

    def text(self, node: Node) -> str:
        return self.bytes[self.path(node)][slice(*span(node))].decode()

    def declaration(self, reference: Node) -> Node:
        """Empty for what the language declares, such as `msg`."""
        return self.nodes.get(reference.get("referencedDeclaration"), {})

    def label(self, function: Node) -> str:
        return ".".join(filter(None, [self.nodes.get(function.get("scope"), {}).get("name"), name_of(function)]))

    def enclosing(self, path: str, line: int) -> str:
        """`Contract.function` around a line, or as much of that as there is."""
        text = self.bytes.get(path, b"")
        return ".".join(
            name_of(node)
            for node in walk(self.trees.get(path), "ContractDefinition", "FunctionDefinition", "ModifierDefinition")
            if text.count(b"\n", 0, span(node)[0]) < line <= text.count(b"\n", 0, span(node)[1]) + 1
        )

    def reached(self, code: Node, contract: Node | None = None) -> list[Node]:
        """`code`, and the functions and modifiers that it runs. Given a contract, its overrides are followed."""
        found, pending = {code["id"]: code}, [code]
        while pending:
            for reference in self._references(pending.pop()):
                callee = self.declaration(reference)
                if contract and reference["nodeType"] != "MemberAccess":
                    callee = self._members[contract["id"]].get(_signature(callee), callee)
                if callee["id"] not in found:
                    found[callee["id"]] = callee
                    pending.append(callee)
        return list(found.values())

    @cached_property
    def entries(self) -> dict[int, dict[Entry, Node]]:
        """For each function's id, the entry points that run it and may change state."""
        entries: dict[int, dict[Entry, Node]] = defaultdict(dict)
        for contract_id, members in self._members.items():
            contract = self.nodes[contract_id]
            for entry in members.values():
                is_public = entry["visibility"] in ("public", "external") and entry.get("kind") != "constructor"
                if is_public and changes_state(entry):
                    for function in self.reached(entry, contract):
                        entries[function["id"]][contract["name"], name_of(entry)] = entry
        return dict(entries)

    @cached_property
    def callers(self) -> dict[int, set[str]]:
        """For each function's id, its label and those of the functions that run it."""
        callers = defaultdict(set)
        for contract_id, members in self._members.items():
            contract = self.nodes[contract_id]
            for caller in {
                it["id"]: it for member in members.values() for it in self.reached(member, contract)
            }.values():
                for function in self.reached(caller, contract):
                    callers[function["id"]].add(self.label(caller))
        return dict(callers)

    @cached_property
    def _members(self) -> dict[int, dict[tuple[str, ...], Node]]:
        """The functions and modifiers of each of the project's deployable contracts, after overriding."""
        own = [tree for path, tree in self.trees.items() if path.startswith("src/")]
        return {
            contract["id"]: {
                _signature(member): member
                for base in reversed(contract["linearizedBaseContracts"])
                for member in self.nodes[base]["nodes"]
                if member.get("body")
            }
            for contract in walk(own, "ContractDefinition")
            if contract["contractKind"] != "interface" and contract["fullyImplemented"] and not contract.get("abstract")
        }

    def _references(self, code: Node) -> list[Node]:
        if code["id"] not in self._calls:
            callees = [call["expression"] for call in walk(code, "FunctionCall")]
            references = [callee for callee in callees if type_of(callee).startswith(INTERNAL_CALLS)]
            references += [use["modifierName"] for use in walk(code, "ModifierInvocation")]
            kinds = ("FunctionDefinition", "ModifierDefinition")
            self._calls[code["id"]] = [it for it in references if self.declaration(it).get("nodeType") in kinds]
        return self._calls[code["id"]]


def _signature(member: Node) -> tuple[str, ...]:
    # An override may take in memory what its base takes in calldata.
    types = (it["typeName"]["typeDescriptions"]["typeString"] for it in member["parameters"]["parameters"])
    return (name_of(member), *types)
