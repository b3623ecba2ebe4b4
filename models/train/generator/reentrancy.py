"""Reentrancy twins: a claim on a ledger, paid before or after it is booked, with or without a lock that holds."""

import random
from collections.abc import Iterator
from dataclasses import dataclass

from ..places import REENTRANCY
from ..solc import Unit
from . import patterns
from .parts import LEDGERS, PAYOUTS, STIPEND, Ledger, pick_lock
from .sample import COMMON, CONTRACT, PRELUDE, Sample, assemble, pick_settings, require


@dataclass(frozen=True)
class Claim:
    """`check` sets `amount`, `book` records that it is paid, and `join` earns it."""

    name: str
    check: str
    book: str
    join: str = ""
    members: tuple[str, ...] = ()


def _claims(ledger: Ledger, rng: random.Random) -> list[Claim]:
    held, deposit = ledger.get(), ledger.set(f"{ledger.get()} + msg.value")
    return [
        Claim("all", f"amount = {held}; {require('amount > 0', rng)}", ledger.set("0"), deposit),
        Claim("all unchecked", f"amount = {held};", ledger.set("0"), deposit),
        Claim(
            "part",
            f"amount = n; {require(f'{held} >= amount', rng)}",
            f"unchecked {{ {ledger.set(f'{held} - amount')} }}",
            deposit,
        ),
        Claim("cached", f"rest = {held} - n; amount = n;", ledger.set("rest"), deposit),
        Claim("once", f"{require(f'{held} == 0', rng)} amount = 1 ether;", ledger.set("1")),
        Claim("quota", f"{require(f'{held} + 1 <= 1', rng)} amount = 1 ether;", ledger.set(f"{held} + 1")),
        Claim(
            "cumulative",
            f"amount = earned[msg.sender] - {held};",
            ledger.set(f"{held} + amount"),
            "earned[msg.sender] += msg.value;",
            ("mapping(address => uint256) earned;",),
        ),
        Claim(
            "cooldown",
            f"{require(f'block.timestamp >= {held} + 1 days', rng)} amount = 1 ether;",
            ledger.set("block.timestamp"),
        ),
        Claim(
            "shares",
            f"rest = {held}; amount = rest * assets / shares;",
            f"{ledger.set('0')} shares -= rest; assets -= amount;",
            f"{deposit} shares += msg.value; assets += msg.value;",
            ("uint256 shares = 50 ether; uint256 assets = 50 ether;",),
        ),
    ]


def _twins(rng: random.Random) -> Iterator[Sample]:
    settings, ledger, payout = pick_settings(rng), rng.choice(LEDGERS), rng.choice(PAYOUTS)
    claim, lock = rng.choice(_claims(ledger, rng)), pick_lock(rng, transient=settings.has_transient_storage())
    is_owners, has_side_door, is_side_door_locked = rng.random() < 0.07, rng.random() < 0.5, rng.random() < 0.5
    members = [*COMMON, *ledger.members, *payout.members, *claim.members, *lock.members]
    members.append(lock.function("join() external payable", claim.join, locked=rng.random() < 0.5))
    variables = "uint256 amount; uint256 rest;"
    if has_side_door:
        pay = "token.transfer(msg.sender, amount);" if payout.pays_tokens else STIPEND
        body = f"{variables} {claim.check} {claim.book} {pay}"
        header = "side(uint256 n, address to) external" + (" onlyOwner" if is_owners else "")
        members.append(lock.function(header, body, locked=is_side_door_locked))
    pay, book = payout.code, claim.book
    if rng.random() < 0.4:
        members.append(f"function pay(address to, uint256 amount) private {{ {pay} }}")
        pay = "pay(to, amount);"
    if rng.random() < 0.3:
        members.append(f"function note(uint256 amount, uint256 rest) private {{ {book} }}")
        book = "note(amount, rest);"
    if rng.random() < 0.15:
        pay = f"if (amount != 0) {{ {pay} }}"
    members.append("uint256 public paidOut; mapping(address => uint256) public lastSeen;")
    harmless = ["", "emit Note(msg.sender, amount);", "paidOut += amount;", "lastSeen[msg.sender] = block.number;"]
    tail = rng.choice(harmless)
    is_open = not lock.holds or (has_side_door and not is_side_door_locked)
    for is_late in (True, False):
        body = f"{variables} {claim.check} " + (f"{pay} {book}" if is_late else f"{book} {pay}") + tail
        entry = lock.function("act(uint256 n, address to) external" + (" onlyOwner" if is_owners else ""), body)
        source = assemble([*members, entry], [PRELUDE, *payout.top_level], rng)
        matches = is_late and is_open and payout.runs != "nothing"
        yield Sample(
            REENTRANCY,
            f"{claim.name}/{ledger.name}",
            Unit(source, settings, CONTRACT),
            flaw=matches and payout.runs != "trusted" and not is_owners,
            textbook=None if matches and is_owners else matches,
            can_attack=True,
        )


def samples(rng: random.Random, pairs: int) -> Iterator[Sample]:
    for index in range(pairs):
        yield from patterns.twins(rng) if index % 5 < 2 else _twins(rng)
