"""The interchangeable parts of a reentrancy sample: ledgers, ways to hand over control, and locks."""

import random
from dataclasses import dataclass, field
from typing import Literal

from .sample import require


@dataclass(frozen=True)
class Ledger:
    """A number for each account. In `reader` and `writer`, WHO and VALUE are filled in."""

    name: str
    members: tuple[str, ...]
    reader: str
    writer: str

    def get(self, who: str = "msg.sender") -> str:
        return self.reader.replace("WHO", who)

    def set(self, value: str, who: str = "msg.sender") -> str:
        return self.writer.replace("WHO", who).replace("VALUE", value)


def _plain(name: str, declaration: str, place: str, width: int = 256) -> Ledger:
    return Ledger(name, (declaration,), f"uint256({place})", f"{place} = uint{width}(VALUE);")


LEDGERS = (
    _plain("mapping", "mapping(address => uint256) public book;", "book[WHO]"),
    _plain("nested", "mapping(uint256 => mapping(address => uint256)) book; uint256 round;", "book[round][WHO]"),
    _plain("struct", "struct Row { uint256 tag; uint256 sum; } mapping(address => Row) book;", "book[WHO].sum"),
    _plain(
        "packed",
        "struct Row { uint32 tag; uint128 sum; bool seen; } mapping(address => Row) public book;",
        "book[WHO].sum",
        128,
    ),
    _plain("hashed", "mapping(bytes32 => uint256) book;", "book[keccak256(abi.encode(WHO, uint256(7)))]"),
    _plain(
        "namespaced",
        "struct Space { uint256 tag; mapping(address => uint256) book; }"
        'function space() private pure returns (Space storage s) { bytes32 at = keccak256("subject.space");'
        " assembly { s.slot := at } }",
        "space().book[WHO]",
    ),
    Ledger(
        "assembly",
        (
            "function slotOf(address who) private pure returns (uint256 s) {"
            " assembly { mstore(0x0c, 0x5eed5eed) mstore(0, who) s := keccak256(0x0c, 0x20) } }",
            "function load(address who) private view returns (uint256 v) {"
            " uint256 s = slotOf(who); assembly { v := sload(s) } }",
            "function save(address who, uint256 v) private { uint256 s = slotOf(who); assembly { sstore(s, v) } }",
        ),
        "load(WHO)",
        "save(WHO, VALUE);",
    ),
)

Runs = Literal["attacker", "hook", "trusted", "nothing"]


@dataclass(frozen=True)
class Payout:
    """Pays `amount` to the caller."""

    code: str
    runs: Runs
    top_level: tuple[str, ...] = ()
    members: tuple[str, ...] = ()
    pays_tokens: bool = False


STIPEND = "payable(msg.sender).transfer(amount);"
TOKEN = ("Token token = Token(msg.sender);",)
SAFE_TRANSFER = """library Safely { function send(Token token, address to, uint256 amount) internal {
    (bool ok, bytes memory answer) = address(token).call(abi.encodeWithSelector(Token.transfer.selector, to, amount));
    require(ok && (answer.length == 0 || abi.decode(answer, (bool)))); } }"""
TIGHT_TRANSFER = """library Tightly { function send(Token token, address to, uint256 amount) internal {
    assembly ("memory-safe") { let p := mload(0x40) mstore(p, shl(224, 0xa9059cbb)) mstore(add(p, 4), to)
    mstore(add(p, 36), amount) if iszero(call(gas(), token, 0, p, 68, 0, 32)) { revert(0, 0) } } } }"""
WIRE = """library Wire { function send(address to, uint256 amount) internal {
    require(address(this).balance >= amount); (bool ok, ) = to.call{value: amount}(""); require(ok, "wire"); } }"""
PAYOUTS = (
    Payout('{ (bool ok, ) = msg.sender.call{value: amount}(""); require(ok); }', "attacker"),
    Payout('{ (bool ok, ) = to.call{value: amount, gas: 400000}(""); if (!ok) revert Refused(); }', "attacker"),
    Payout("Wire.send(msg.sender, amount);", "attacker", (WIRE,)),
    Payout("assembly { if iszero(call(gas(), caller(), amount, 0, 0, 0, 0)) { revert(0, 0) } }", "attacker"),
    Payout("Listener(to).notify(amount); " + STIPEND, "attacker"),
    Payout(STIPEND + " if (to.code.length > 0) { try Listener(to).notify(amount) {} catch {} }", "attacker"),
    Payout(
        "Wire.send(payee[msg.sender] == address(0) ? msg.sender : payee[msg.sender], amount);",
        "attacker",
        (WIRE,),
        ("mapping(address => address) payee; function route(address to) external { payee[msg.sender] = to; }",),
    ),
    Payout("require(token.transfer(msg.sender, amount));", "hook", (), TOKEN, True),
    Payout("Safely.send(token, to, amount);", "hook", (SAFE_TRANSFER,), TOKEN, True),
    Payout("Tightly.send(token, msg.sender, amount);", "hook", (TIGHT_TRANSFER,), TOKEN, True),
    Payout(STIPEND, "nothing"),
    Payout("require(payable(to).send(amount));", "nothing"),
    Payout("require(Listener(to).quote(amount) > 0); " + STIPEND, "nothing"),
    Payout(
        "registry.notify(amount); " + STIPEND, "trusted", (), ("Listener immutable registry = Listener(msg.sender);",)
    ),
    Payout(
        "Listener(registry).notify(amount); " + STIPEND,
        "trusted",
        (),
        ("address registry = msg.sender; function point(address to) external onlyOwner { registry = to; }",),
    ),
    Payout(
        "if (known[to]) Listener(to).notify(amount); " + STIPEND,
        "trusted",
        (),
        ("mapping(address => bool) known; function admit(address to) external onlyOwner { known[to] = true; }",),
    ),
)


@dataclass(frozen=True)
class Lock:
    check: str = ""
    take: str = ""
    release: str = ""
    holds: bool = False
    members: list[str] = field(default_factory=list)
    as_modifier: bool = False

    def function(self, header: str, body: str, *, locked: bool = True, returns: str = "") -> str:
        if not locked or not (self.check or self.take):
            return f"function {header} {returns} {{ {body} }}"
        if self.as_modifier:
            return f"function {header} guarded {returns} {{ {body} }}"
        return f"function {header} {returns} {{ {self.check} {self.take} {body} {self.release} }}"


def pick_lock(rng: random.Random, *, transient: bool) -> Lock:
    """No lock, one that holds, or one that is broken in one of four ways."""
    if rng.random() < 0.4:
        return Lock()
    forms = [
        ("bool busy;", "!busy", "busy = true;", "busy = false;"),
        ("uint256 state = 1;", "state != 2", "state = 2;", "state = 1;"),
        ("struct Pack { uint64 at; bool free; uint96 fee; } Pack pack = Pack(1, true, 3);", "pack.free",
         "pack.free = false;", "pack.free = true;"),
        ("enum Phase { Idle, Paying } Phase phase;", "phase == Phase.Idle", "phase = Phase.Paying;", "phase = Phase.Idle;"),
        ("uint256 bits;", "bits & 4 == 0", "bits |= 4;", "bits &= ~uint256(4);"),
        ("address inside;", "inside == address(0)", "inside = msg.sender;", "inside = address(0);"),
    ]  # fmt: skip
    if transient:
        reader = "function held() private view returns (bool b) { assembly { b := tload(9) } }"
        forms += 2 * [(reader, "!held()", "assembly { tstore(9, 1) }", "assembly { tstore(9, 0) }")]
    declaration, free, take, release = rng.choice(forms)
    check, members = require(free, rng), [declaration]
    fault = rng.choices(["none", "unchecked", "never taken", "released early", "open switch"], [8, 1, 1, 1, 1])[0]
    if fault == "unchecked":
        check = ""
    elif fault == "never taken":
        take = ""
    elif fault == "released early":
        take, release = f"{take} {release}", ""
    elif fault == "open switch":
        members.append(f"function unstick() external {{ {release} }}")
    elif rng.random() < 0.2:
        members.append(f"function unstick() external onlyOwner {{ {release} }}")
    if rng.random() < 0.3:
        members += [f"function enter() private {{ {check} {take} }}", f"function leave() private {{ {release} }}"]
        check, take, release = "enter();", "", "leave();"
    members.append(f"modifier guarded() {{ {check} {take} _; {release} }}")
    return Lock(check, take, release, fault == "none", members, rng.random() < 0.6)
