"""What the generators return."""

import random
from dataclasses import dataclass

from ..solc import MODES, Settings, Unit

VERSIONS = ("0.8.13", "0.8.19", "0.8.24", "0.8.28")
CONTRACT = "Subject"
ENTRY = "act"
"""The function that a sample's labels are about."""


@dataclass(frozen=True)
class Sample:
    rule: str
    family: str
    unit: Unit
    flaw: bool
    textbook: bool | None
    """`None` where the public data sets would not agree."""
    function: str = ENTRY
    """Empty where the labels are about the whole contract."""
    can_attack: bool = False
    """Whether it has the functions that Trial.sol calls."""


def pick_settings(rng: random.Random) -> Settings:
    return Settings(rng.choice(VERSIONS), rng.choice(MODES))


def assemble(members: list[str], top_level: list[str], rng: random.Random) -> str:
    """Shuffling the members moves the storage layout and the code."""
    shuffled = list(dict.fromkeys(member for member in members if member))
    rng.shuffle(shuffled)
    return "\n".join([*dict.fromkeys(top_level), f"contract {CONTRACT} {{", *shuffled, "}"])


def require(condition: str, rng: random.Random) -> str:
    return rng.choice(
        [f"require({condition});", f'require({condition}, "refused");', f"if (!({condition})) revert Refused();"]
    )


PRELUDE = """
error Refused();
interface Token {
    function transfer(address, uint256) external returns (bool);
    function transferFrom(address, address, uint256) external returns (bool);
    function balanceOf(address) external view returns (uint256);
}
interface Listener {
    function notify(uint256) external;
    function quote(uint256) external view returns (uint256);
}"""
COMMON = [
    "address owner = msg.sender;",
    "event Note(address indexed who, uint256 amount);",
    "modifier onlyOwner() { require(msg.sender == owner); _; }",
    "receive() external payable {}",
]
