"""Block time as chance or as an exact second, beside its ordinary uses."""

import random
from collections.abc import Iterator

from ..places import TIMESTAMP
from ..solc import Unit
from .sample import COMMON, CONTRACT, PRELUDE, Sample, assemble, pick_settings, require

STATE = """mapping(address => uint256) book; mapping(uint256 => address) holder; address[] players; uint256 nonce;
uint256 start = block.timestamp + 1 days; uint256 period = 3 days; uint256 last; uint32 stamp; uint256 seed;
function enter() external payable { players.push(msg.sender); }
function touch() external { last = block.timestamp; stamp = uint32(block.timestamp); }
function schedule(uint256 at, uint256 length) external onlyOwner { start = at; period = length; }
function stir() external { seed = uint256(keccak256(abi.encode(seed, block.timestamp))); }
function clock() internal view returns (uint256) { return block.timestamp; }"""
CLOCKS = ("block.timestamp", "clock()", "uint256(uint64(block.timestamp))")
ENTROPY = {
    "raw": "NOW",
    "offset": "(NOW + nonce)",
    "hashed": "uint256(keccak256(abi.encodePacked(NOW)))",
    "salted": "uint256(keccak256(abi.encode(NOW, msg.sender, nonce++)))",
    "sha": "uint256(sha256(abi.encodePacked(NOW, n)))",
    "xor": "(NOW ^ uint256(uint160(msg.sender)))",
    "block": "(NOW + block.number)",
    "stored": "seed",
    "stamped": "last",
}
DRAWS = ("ENTROPY % 2", "ENTROPY % 7", "ENTROPY % 100", "ENTROPY % 1000", "ENTROPY & 15", "uint8(ENTROPY)")
STAKES = (
    "if (roll == 1) payable(msg.sender).transfer(msg.value * 2);",
    "payable(msg.sender).transfer(roll * 1e15);",
    "if (roll < 3) book[msg.sender] += msg.value * 3;",
    "holder[roll] = msg.sender;",
    "book[msg.sender] = roll > 4 ? 1 : 9;",
    "require(roll == n); payable(msg.sender).transfer(address(this).balance);",
)
EFFECTS = (
    "payable(msg.sender).transfer(1 ether);",
    "book[msg.sender] += 1 ether;",
    "holder[n] = msg.sender;",
)
EXACT = {
    "exact start": "NOW == start",
    "exact argument": "NOW == n",
    "exact constant": "NOW == 1893456000",
    "exact interval": "NOW == last + 1 days",
    "exact elapsed": "NOW - last == period",
    "exact midnight": "NOW % 1 days == 0",
}
CONDITIONS = {
    "deadline": "NOW <= n",
    "opening": "NOW >= start",
    "window": "NOW > start && NOW < start + period",
    "cooldown": "NOW - last >= 1 hours",
    "new block": "NOW != last",
    "new stamp": "uint32(NOW) != stamp",
    "office hours": "NOW % 1 days >= 9 hours",
    "weekday": "(NOW / 1 days + 4) % 7 < 5",
    "phase": "(NOW - start) % period < 1 hours",
    "epoch": "(NOW - start) / period == n",
    "turn": "players[(NOW / 1 days) % players.length] == msg.sender",
    "set phase": "NOW % period < 2 hours",
}
BODIES = {
    "interest": "book[msg.sender] += book[msg.sender] * (NOW - last) / 365 days; last = NOW;",
    "skip accrual": "if (NOW == last) return; nonce += (NOW - last) * 7; last = NOW;",
    "vesting": "uint256 t = NOW > start + period ? period : NOW - start; uint256 due = 1e18 * t / period - book[msg.sender];"
    " book[msg.sender] += due; payable(msg.sender).transfer(due);",
    "week floor": "book[msg.sender] = (NOW + n) - (NOW + n) % 1 weeks;",
    "period floor": "last = NOW - NOW % period;",
    "whole periods": "uint256 gone = NOW - last; book[msg.sender] += gone / period; last = NOW - gone % period;",
    "oracle stamp": "uint32 t = uint32(NOW % 2**32); unchecked { nonce += (t - stamp) * n; } stamp = t;",
    "id": "holder[uint256(keccak256(abi.encode(msg.sender, NOW, n)))] = msg.sender;",
    "log": "emit Note(msg.sender, NOW); book[msg.sender] += msg.value;",
    "logged roll": "emit Note(msg.sender, NOW % 7); book[msg.sender] += msg.value;",
    "power": "uint256 r = 1e18; uint256 f = 1e18 + 5; for (uint256 e = NOW - last; e != 0; e >>= 1) {"
    " if (e & 1 == 1) r = r * f / 1e18; f = f * f / 1e18; } nonce = r; last = NOW;",
    "dust": "uint256 due = (NOW - last) * n; book[msg.sender] += due / 1e9; nonce = due % 1e9;",
    "ring buffer": "holder[(NOW / 1 hours) % 24] = msg.sender;",
    "price decay": "require(msg.value >= 1 ether - (NOW - start) * 1e9); holder[n] = msg.sender;",
}


def _gated(condition: str, rng: random.Random) -> str:
    effect = rng.choice(EFFECTS)
    forms = [
        f"{require(condition, rng)} {effect}",
        f"if ({condition}) {{ {effect} }}",
        f"if (!({condition})) return; {effect}",
    ]
    return rng.choice(forms)


def _flawed(rng: random.Random) -> tuple[str, str]:
    if rng.random() < 0.3:
        family, condition = rng.choice(list(EXACT.items()))
        return family, _gated(condition, rng)
    family, entropy = rng.choice(list(ENTROPY.items()))
    if rng.random() < 0.2:
        return family, f"payable(players[{entropy} % players.length]).transfer(address(this).balance);"
    if rng.random() < 0.1:
        return family, f"uint256 roll = {entropy} % (players.length + 2); {rng.choice(STAKES)}"
    return family, f"uint256 roll = {rng.choice(DRAWS).replace('ENTROPY', entropy)}; {rng.choice(STAKES)}"


def _safe(rng: random.Random) -> tuple[str, str]:
    family, text = rng.choice(list((CONDITIONS | BODIES).items()))
    return family, _gated(text, rng) if family in CONDITIONS else text


def samples(rng: random.Random, pairs: int) -> Iterator[Sample]:
    for _ in range(pairs):
        settings, clock, in_helper = pick_settings(rng), rng.choice(CLOCKS), rng.random() < 0.3
        preamble = rng.choice(["", "", require("msg.value == 1 ether", rng), require("block.timestamp > start", rng)])
        for (family, body), flaw in ((_flawed(rng), True), (_safe(rng), False)):
            code = body.replace("NOW", clock)
            members = [f"function act(uint256 n) external payable {{ {preamble} {'step(n);' if in_helper else code} }}"]
            members += [f"function step(uint256 n) private {{ {code} }}"] * in_helper
            unit = Unit(assemble([*COMMON, STATE, *members], [PRELUDE], rng), settings, CONTRACT)
            yield Sample(TIMESTAMP, family, unit, flaw, textbook=True if flaw else None)
