"""Arithmetic that wraps, beside twins that are checked, bounded, mirrored or meant to wrap."""

import random
import re
from collections.abc import Iterator
from dataclasses import dataclass

from ..places import OVERFLOW
from ..solc import Settings, Unit
from .sample import CONTRACT, Sample, assemble, pick_settings

OLD_VERSIONS = ("0.4.26", "0.5.17", "0.6.12", "0.7.6")
UNSIGNED = ("uint256", "uint256", "uint256", "uint128", "uint96", "uint64", "uint32", "uint16")
SIGNED = ("int256", "int128", "int64", "int32")
STATE = """mapping(address => T) book; mapping(address => mapping(address => T)) allowed; T total; T price = 1000;
uint256 until; address owner = msg.sender; event Note(T amount);
function look(address who) public view returns (T, T) { return (book[who], total); }
function allow(address who, T amount) public { allowed[msg.sender][who] = amount; }
function reprice(T next) public { require(msg.sender == owner); price = next; }"""
HELPERS = {
    "plus(": "function plus(T x, T y) internal pure returns (T z) { <z = x + y;> require(z >= x); }",
    "minus(": "function minus(T x, T y) internal pure returns (T z) { require(y <= x); <z = x - y;> }",
    "times(": "function times(T x, T y) internal pure returns (T z) { if (x == 0) return 0; <z = x * y;> assert(z / x == y); }",
    "rawSum(": "function rawSum(T x, T y) internal pure returns (T z) { assembly { z := add(x, y) } }",
    "rawProduct(": "function rawProduct(T x, T y) internal pure returns (T z) { assembly { z := mul(x, y) } }",
    "tryPlus(": "function tryPlus(T x, T y) internal pure returns (bool ok, T z) { <z = x + y;> if (z < x) return (false, 0); ok = true; }",
}
NOISE = ("", "", "emit Note(a);", "require(to != address(0));", "require(a > 0);", "until = block.timestamp;")
PRIVILEGED = ("credit", "debit", "supply")
"""The patterns that are flaws also behind an owner check."""


@dataclass(frozen=True)
class Pattern:
    """Bodies of `act(T a, T b, address to, T[] list)`. `<...>` is unchecked, and `ME` the caller's balance."""

    name: str
    flawed: tuple[str, ...]
    safe: tuple[str, ...]
    types: tuple[str, ...] = UNSIGNED


PATTERNS = (
    Pattern(
        "credit",
        ("<ME += a;>", "ME = rawSum(ME, a);", "require(a >= b); <ME = ME + a;>"),
        (
            "ME = plus(ME, a);",
            "<require(ME + a >= ME); ME += a;>",
            "require(a <= 100); <ME += a;>",
            "T old = ME; <ME += a;> require(ME >= old);",
            "(bool ok, T sum) = tryPlus(ME, a); if (ok) ME = sum;",
            "<T sum = ME + a; ME = sum < a ? ME : sum;>",
        ),
    ),
    Pattern(
        "debit",
        ("<ME -= a;>", "<require(ME - a >= 0); ME -= a;>", "require(book[to] >= a); <ME -= a;>"),
        (
            "require(ME >= a); <ME -= a;>",
            "ME = minus(ME, a);",
            "if (a > ME) a = ME; <ME -= a;>",
            "if (ME < a) return; <ME -= a;>",
        ),
    ),
    Pattern(
        "transfer",
        (
            "require(allowed[to][msg.sender] >= a); <allowed[to][msg.sender] -= a; book[to] -= a; ME += a;>",
            "<require(ME >= a + b); ME -= a + b; book[to] += a; book[owner] += b;>",
            "require(ME >= a); <ME -= a + 1; book[to] += a;>",
        ),
        (
            "require(ME >= a); <ME -= a; book[to] += a;>",
            "require(ME >= plus(a, b)); <ME -= a + b; book[to] += a; book[owner] += b;>",
            "ME = minus(ME, a); <T fee = a / 100; book[to] += a - fee; book[owner] += fee;>",
        ),
    ),
    Pattern(
        "supply",
        ("<require(total + a <= 5000); total += a; ME += a;>", "require(total >= a); <total -= a; ME -= a;>"),
        (
            "total = plus(total, a); <ME += a;>",
            "require(ME >= a); <ME -= a; total -= a;>",
            "require(total <= 5000); <require(a <= 5000 - total); total += a; ME += a;>",
        ),
    ),
    Pattern(
        "sale",
        (
            "<require(msg.value == a * 1000);> ME = a;",
            "<require(msg.value >= price * a);> ME = a;",
            "require(msg.value >= rawProduct(a, price)); ME = a;",
        ),
        (
            "require(a <= 20); <require(msg.value == a * 1000);> ME = a;",
            "require(msg.value >= times(price, a)); ME = a;",
        ),
    ),
    Pattern(
        "batch",
        (
            "require(list.length <= 20); T sum; <sum = T(list.length) * a;> ME = minus(ME, sum); book[to] = a;",
            "T sum = 0; for (uint256 i = 0; i < list.length; i++) { <sum += list[i];> } ME = minus(ME, sum);",
        ),
        (
            "T sum = times(T(list.length), a); ME = minus(ME, sum); book[to] = a;",
            "T sum = 0; for (uint256 i = 0; i < list.length; i++) { sum = plus(sum, list[i]); } ME = minus(ME, sum);",
            "for (uint256 i = 0; i < list.length; i++) { require(ME >= list[i]); <ME -= list[i]; book[to] += list[i];> }",
        ),
    ),
    Pattern(
        "payout",
        ("<PAY(a - 100);>", "require(a <= ME); <PAY(a - b);>", "<PAY(a * b / 100);>"),
        ("require(a > 100); <PAY(a - 100);>", "require(b <= a); <PAY(a - b);>", "<PAY(a - a / 50);>"),
    ),
    Pattern(
        "time",
        ("<until = block.timestamp + a;>", "<until += a;>", "<until = block.timestamp + a * 1 days;>"),
        ("require(a <= 365 days); <until = block.timestamp + a;>", "<until = block.timestamp + 7 days;>"),
        ("uint256",),
    ),
    Pattern(
        "modular",
        ("<total = a * price;>", "<total = a * b + 7;>"),
        (
            "<total = total * 31 + a;>",
            "<total = total * 6364136223846793005 + a;>",
            "<total = (total + a) % 12;>",
            "<total = uint256(keccak256(abi.encode(a + b))) + a;>",
            "<total = (a & b) + (a ^ b) / 2;>",
            "<total++; ME += 1;>",
            "<total += msg.value;>",
        ),
        ("uint256",),
    ),
    Pattern(
        "position",
        ("<ME += a;>", "require(a < 1000); <ME += a;>", "require(a > 0); <ME = a * b;>", "<ME = a - b;>"),
        (
            "require(a > -1000 && a < 1000); <ME += a;>",
            "<T sum = ME + a; require((a >= 0 && sum >= ME) || (a < 0 && sum < ME)); ME = sum;>",
            "require(a >= 0 && b >= 0); <ME = a - b;>",
        ),
        SIGNED,
    ),
)


def _written(code: str, kind: str, *, is_old: bool) -> str:
    code = re.sub(r"<(?=[^\s=])(.*?;)>", r"\1" if is_old else r"unchecked { \1 }", code)
    code = code.replace("PAY(", "msg.sender.transfer(" if is_old else "payable(msg.sender).transfer(")
    return re.sub(r"\bT\b", kind, re.sub(r"\bME\b", "book[msg.sender]", code))


def samples(rng: random.Random, count: int) -> Iterator[Sample]:
    for _ in range(count // 2):
        pattern, is_old = rng.choice(PATTERNS), rng.random() < 0.3
        old_settings = Settings(rng.choice(OLD_VERSIONS), rng.choice(["plain", "optimized"]))
        kind, noise, settings = (
            rng.choice(pattern.types),
            rng.choice(NOISE),
            old_settings if is_old else pick_settings(rng),
        )
        if noise.startswith("until") and pattern.name in PRIVILEGED:
            noise = "require(msg.sender == owner);"
        if "a > 0" in noise and pattern.types == SIGNED:
            noise = ""
        for flaw, bodies in ((True, pattern.flawed), (False, pattern.safe)):
            body = rng.choice(bodies)
            act = f"function act(T a, T b, address to, T[] memory list) public payable {{ {noise} {body} }}"
            helpers = [helper for call, helper in HELPERS.items() if call in body]
            source = _written(assemble([*STATE.split("\n"), act, *helpers], [], rng), kind, is_old=is_old)
            yield Sample(OVERFLOW, f"overflow {pattern.name}", Unit(source, settings, CONTRACT), flaw, flaw or None)
