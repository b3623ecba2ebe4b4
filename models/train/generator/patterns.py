"""Reentrancy beyond a plain claim: prices, loans, measured deposits, lost updates, and their harmless look-alikes."""

import random
from collections.abc import Iterator
from dataclasses import dataclass

from ..places import REENTRANCY
from ..solc import Unit
from .parts import WIRE, pick_lock
from .sample import COMMON, CONTRACT, PRELUDE, Sample, assemble, pick_settings


@dataclass(frozen=True)
class Pattern:
    """In the bodies, CALL hands control to the caller and SEND also pays them `amount`."""

    name: str
    state: str
    flawed: str | None
    safe: str
    other: str = ""
    """The body of another function, which a lock may or may not cover."""
    view: str = ""
    """An expression that a view returns."""
    needs_other: bool = False
    """Whether the flaw goes through `other` or `view`, rather than through the function itself."""


BOOK = "mapping(address => uint256) book; "
POOL = BOOK + "uint256 shares; uint256 assets; "
DEPOSIT = "book[msg.sender] += msg.value;"
PATTERNS = (
    Pattern(
        "price view", POOL,
        "amount = n * assets / shares; book[msg.sender] -= n; shares -= n; SEND assets -= amount;",
        "amount = n * assets / shares; book[msg.sender] -= n; shares -= n; assets -= amount; SEND",
        view="assets * 1e18 / shares", needs_other=True,
    ),
    Pattern(
        "balance view", POOL,
        "amount = n * address(this).balance / shares; book[msg.sender] -= n; SEND shares -= n;",
        "amount = n * address(this).balance / shares; book[msg.sender] -= n; shares -= n; SEND",
        view="address(this).balance * 1e18 / shares", needs_other=True,
    ),
    Pattern(
        "cheap mint", POOL,
        "amount = n * assets / shares; book[msg.sender] -= n; assets -= amount; SEND shares -= n;",
        "amount = n * assets / shares; book[msg.sender] -= n; assets -= amount; shares -= n; SEND",
        "uint256 made = msg.value * shares / assets; book[msg.sender] += made; shares += made; assets += msg.value;",
        needs_other=True,
    ),
    Pattern(
        "loan", BOOK + "bool lending;",
        "uint256 had = address(this).balance; amount = n; SEND require(address(this).balance >= had);",
        "require(!lending); uint256 had = address(this).balance; amount = n; lending = true; SEND lending = false;"
        " require(address(this).balance >= had);",
        "require(!lending); " + DEPOSIT, needs_other=True,
    ),
    Pattern(
        "measured", BOOK + "Token token = Token(msg.sender);",
        "uint256 had = token.balanceOf(address(this)); CALL book[msg.sender] += token.balanceOf(address(this)) - had;",
        "CALL uint256 had = token.balanceOf(address(this)); book[msg.sender] += had > n ? 0 : 1;",
    ),
    Pattern(
        "measured pull", BOOK + "Token token = Token(msg.sender);",
        "uint256 had = token.balanceOf(address(this)); token.transferFrom(msg.sender, address(this), n);"
        " book[msg.sender] += token.balanceOf(address(this)) - had;",
        "token.transferFrom(msg.sender, address(this), n); book[msg.sender] += n;",
        "book[msg.sender] -= n; token.transfer(msg.sender, n);",
    ),
    Pattern(
        "lost update", BOOK,
        "uint256 had = book[msg.sender]; CALL book[msg.sender] = had + msg.value;",
        "CALL book[msg.sender] = book[msg.sender] + msg.value;",
        "book[msg.sender] -= n; payable(msg.sender).transfer(n);", needs_other=True,
    ),
    Pattern(
        "record copy", "struct Row { uint128 debt; uint128 stake; } mapping(address => Row) rows;",
        "Row memory row = rows[msg.sender]; row.stake += uint128(msg.value); CALL rows[msg.sender] = row;",
        "Row memory row = rows[msg.sender]; row.stake += uint128(msg.value); rows[msg.sender] = row; CALL",
        "rows[msg.sender].debt += uint128(n); require(rows[msg.sender].debt < rows[msg.sender].stake);"
        " payable(msg.sender).transfer(n);", needs_other=True,
    ),
    Pattern(
        "supply cap", "uint256 made; mapping(uint256 => address) holder;",
        "require(made + n <= 100); for (uint256 i; i < n; ++i) { holder[++made] = msg.sender; CALL }",
        "for (uint256 i; i < n; ++i) { require(made < 100); holder[++made] = msg.sender; CALL }",
    ),
    Pattern(
        "batch", "mapping(uint256 => address) holder; mapping(uint256 => bool) spent;",
        "amount = 1e9; for (uint256 i; i < n; ++i) { require(holder[i] == msg.sender && !spent[i]); SEND spent[i] = true; }",
        "amount = 1e9; for (uint256 i; i < n; ++i) { require(holder[i] == msg.sender && !spent[i]); spent[i] = true; SEND }",
        "require(holder[n] == address(0) && msg.value == 1e9); holder[n] = msg.sender;",
    ),
    Pattern(
        "sale", "struct Lot { address seller; uint96 price; bool open; } mapping(uint256 => Lot) lots; uint256 count;",
        "Lot storage lot = lots[n]; require(lot.open && lot.seller == msg.sender); amount = lot.price; SEND delete lots[n];",
        "Lot storage lot = lots[n]; require(lot.open && lot.seller == msg.sender); amount = lot.price; lot.open = false;"
        " SEND delete lots[n];",
        "lots[++count] = Lot(msg.sender, uint96(msg.value), true);",
    ),
    Pattern(
        "auction", "address leader; uint256 bid;",
        "require(msg.value > bid); Wire.send(leader, bid); leader = msg.sender; bid = msg.value;",
        "require(msg.value > bid); (address old, uint256 back) = (leader, bid); leader = msg.sender; bid = msg.value;"
        " Wire.send(old, back);",
    ),
    Pattern(
        "checked again", "mapping(uint256 => bool) done; " + BOOK,
        "require(!done[n]); CALL done[n] = true; book[msg.sender] += 5;",
        "require(!done[n]); CALL require(!done[n]); done[n] = true; book[msg.sender] += 5;",
    ),
    Pattern(
        "counter", BOOK + "uint256 calls;",
        "uint256 seen = ++calls; amount = book[msg.sender]; SEND book[msg.sender] = 0; emit Note(to, seen);",
        "uint256 seen = ++calls; amount = book[msg.sender]; SEND book[msg.sender] = 0; require(seen == calls);",
        "++calls; " + DEPOSIT,
    ),
    Pattern(
        "debt", BOOK + "mapping(address => uint256) debt;",
        "require(debt[msg.sender] + n <= book[msg.sender] / 2); amount = n; SEND debt[msg.sender] += n;",
        "amount = n; SEND debt[msg.sender] += n; require(debt[msg.sender] <= book[msg.sender] / 2);",
        DEPOSIT,
    ),
    Pattern(
        "unbooked debt", BOOK + "mapping(address => uint256) debt;",
        "require(book[msg.sender] > 1 ether); amount = 1e15; SEND debt[msg.sender] += amount;",
        "require(book[msg.sender] > 1 ether); amount = 1e15; debt[msg.sender] += amount; SEND",
        "require(debt[msg.sender] == 0); uint256 back = book[msg.sender]; book[msg.sender] = msg.value;"
        " payable(msg.sender).transfer(back);", needs_other=True,
    ),
    Pattern(
        "late deposit", POOL, None,
        "uint256 made = msg.value * shares / assets; CALL book[msg.sender] += made; shares += made; assets += msg.value;",
    ),
    Pattern(
        "any token", "mapping(address => mapping(address => uint256)) kept;", None,
        "Token(to).transferFrom(msg.sender, address(this), n); kept[to][msg.sender] += n;",
        "kept[to][msg.sender] -= n; Token(to).transfer(msg.sender, n);",
    ),
    Pattern(
        "flash mint", POOL, None,
        "require(shares + n < 1e30); shares += n; book[to] += n; CALL book[to] -= n; shares -= n;",
        "book[msg.sender] -= n; book[to] += n;",
    ),
    Pattern(
        "hook first", POOL, None,
        "require(shares != 0); CALL shares = shares * 3 / 2 + n; book[msg.sender] += msg.value;",
        "book[msg.sender] -= n; payable(msg.sender).transfer(n);",
    ),
    Pattern(
        "context", "address current; uint256 runs;", None,
        "address outer = current; current = msg.sender; CALL current = outer; ++runs;",
        "require(current != address(0)); emit Note(current, n);",
    ),
    Pattern(
        "fee record", BOOK + "uint256 fees;", None,
        "book[msg.sender] -= n; amount = n - n / 100; SEND fees += n / 100;",
        "uint256 due = fees; fees = 0; payable(owner).transfer(due); " + DEPOSIT,
    ),
    Pattern(
        "proxy", "address logic = msg.sender; uint256 runs; function point(address to) external onlyOwner { logic = to; }",
        None, "(bool ok, ) = logic.delegatecall(msg.data); require(ok); ++runs;",
    ),
)  # fmt: skip

CALLS = (
    "Listener(msg.sender).notify(n);",
    "if (to.code.length != 0) Listener(to).notify(n);",
    '{ (bool fine, ) = to.call(abi.encodeWithSignature("notify(uint256)", n)); require(fine); }',
)
SENDS = ('{ (bool fine, ) = msg.sender.call{value: amount}(""); require(fine); }', "Wire.send(to, amount);")


def twins(rng: random.Random) -> Iterator[Sample]:
    pattern, settings = rng.choice(PATTERNS), pick_settings(rng)
    lock, covers_other = pick_lock(rng, transient=settings.has_transient_storage()), rng.random() < 0.5
    members = [*COMMON, *lock.members, pattern.state]
    if pattern.other:
        members.append(
            lock.function("side(uint256 n, address to) external payable", pattern.other, locked=covers_other)
        )
    if pattern.view:
        # A view can only look at the lock, which the forms with a helper do not allow.
        covers_other &= lock.check != "enter();"
        view = f"{lock.check if covers_other else ''} return {pattern.view};"
        members.append(f"function price() external view returns (uint256) {{ {view} }}")
    is_open = not lock.holds or (pattern.needs_other and not covers_other)
    call, send = rng.choice(CALLS), rng.choice(SENDS)
    for body, is_flawed in ((pattern.flawed, True), (pattern.safe, False)):
        if body:
            code = "uint256 amount; " + body.replace("CALL", call).replace("SEND", send)
            entry = lock.function("act(uint256 n, address to) external payable", code)
            unit = Unit(assemble([*members, entry], [PRELUDE, WIRE], rng), settings, CONTRACT)
            flaw = is_flawed and is_open
            yield Sample(REENTRANCY, pattern.name, unit, flaw, textbook=True if flaw else None)
