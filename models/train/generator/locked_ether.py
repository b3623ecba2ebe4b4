"""Contracts that take ether, with and without a way out."""

import random
from collections.abc import Iterator

from ..places import LOCKED_ETHER
from ..solc import Unit
from .sample import CONTRACT, PRELUDE, Sample, assemble, pick_settings

STATE = """address owner = msg.sender; mapping(address => uint256) book; Token token; event Note(address who, uint256 amount);
modifier onlyOwner() { require(msg.sender == owner); _; }
function adopt(Token next) external onlyOwner { token = next; }"""
ENTRANCES = {
    "receive": "receive() external payable {}",
    "fallback": "fallback() external payable { emit Note(msg.sender, msg.value); }",
    "deposit": "function act() external payable { book[msg.sender] += msg.value; }",
    "sale": "function act(uint256 n) external payable { require(msg.value == n * 1e15); token.transfer(msg.sender, n); }",
    "empty": "function act() external payable {}",
}
HARMLESS_ENTRANCES = {
    "refusal": "receive() external payable { revert Refused(); }",
    "zero only": "function act() external payable { require(msg.value == 0); book[msg.sender] = 1; }",
    "saves gas": "function act(address next) external payable onlyOwner { owner = next; }",
}
EXITS = (
    "payable(owner).transfer(address(this).balance);",
    "require(payable(to).send(n));",
    '(bool ok,) = to.call{value: n}(""); require(ok);',
    "assembly { if iszero(call(gas(), to, n, 0, 0, 0, 0)) { revert(0, 0) } }",
    "selfdestruct(payable(to));",
    '(bool ok,) = to.delegatecall(""); require(ok);',
    "assembly { pop(create(n, 0, 0)) }",
)
DEAD_EXIT = "address heir; function inherit() external { require(msg.sender == heir); payable(heir).transfer(1); }"
DECOYS = (
    "",
    "token.transfer(to, token.balanceOf(address(this)));",
    '(bool ok,) = to.call(""); require(ok);',
    "Listener(to).notify(address(this).balance);",
    "book[to] = 0; emit Note(to, n);",
    "assembly { pop(call(gas(), to, 0, 0, 0, 0, 0)) }",
)


def samples(rng: random.Random, count: int) -> Iterator[Sample]:
    for _ in range(count // 3):
        (name, entrance), (other, harmless) = (rng.choice(list(it.items())) for it in (ENTRANCES, HARMLESS_ENTRANCES))
        settings, decoy = pick_settings(rng), rng.choice(DECOYS)
        for family, way_in, way_out, flaw in (
            (name, entrance, "", True),
            (name, entrance, rng.choice(EXITS), False),
            (other, harmless, "", False),
        ):
            functions = [
                f"function step{index}(address to, uint256 n) external onlyOwner {{ {body} }}"
                for index, body in enumerate(rng.sample([decoy, way_out], 2))
            ]
            if name == "empty" and decoy:
                functions.append(DEAD_EXIT)
            unit = Unit(assemble([*STATE.split("\n"), way_in, *functions], [PRELUDE], rng), settings, CONTRACT)
            yield Sample(LOCKED_ETHER, f"ether {family}", unit, flaw, None if way_in is harmless else flaw, function="")
