"""Plants reentrancy bugs in copies of the measuring projects, and counts how many are caught."""

import re
import shutil
from dataclasses import dataclass
from pathlib import Path

from . import binary
from .places import REENTRANCY, WORK


@dataclass(frozen=True)
class Bug:
    project: str
    entry_point: str
    summary: str
    edits: tuple[tuple[str, str, str], ...]
    """File, pattern, replacement."""


BUGS = (
    Bug("openzeppelin", "Council.execute", "a proposal is marked executed after its calls", (
        ("governance/Governor.sol", r"(_proposals\[proposalId\]\.executed = true;)(.*?descriptionHash\);)", r"\2 \1"),
    )),
    Bug("openzeppelin", "TimelockController.execute", "the check after the call is gone", (
        ("governance/TimelockController.sol", r"(function _afterCall\(bytes32 id\) private \{).*?\}", r"\1"),
    )),
    Bug("openzeppelin", "ERC2771Forwarder.execute", "the nonce is used up after the call", (
        ("metatx/ERC2771Forwarder.sol", r"= _useNonce\(signer\);(.*?)(emit Executed)", r"= 0;\1 _useNonce(signer); \2"),
    )),
    Bug("openzeppelin", "VestingWallet.release", "the release is booked after the ether is sent", (
        ("finance/VestingWallet.sol", r"(_released \+= amount;)(.*?amount\);.*?amount\);)", r"\2 \1"),
    )),
    Bug("openzeppelin", "WrappedToken.withdrawTo", "the whole balance is paid, and burned afterwards", (
        ("token/ERC20/extensions/ERC20Wrapper.sol", r"_burn\(_msgSender\(\), value\);(.*?value\);)",
         r"value = balanceOf(_msgSender());\1 _burn(_msgSender(), balanceOf(_msgSender()));"),
    )),
    Bug("openzeppelin", "ShareVault.redeem", "shares are burned after the assets are paid", (
        ("token/ERC20/extensions/ERC4626.sol", r"(_burn\(owner, shares\);)(.*?assets\);)", r"\2 \1"),
    )),
    Bug("openzeppelin", "Collectible.mint", "one mint for each account is recorded after the receiver's hook", (
        ("Concrete.sol", r"(function mint\(address to, uint256 id\) external) onlyOwner \{ (_safeMint\(to, id\);)",
         r"mapping(address => bool) minted; \1 { require(!minted[msg.sender]); \2 minted[msg.sender] = true;"),
    )),
    Bug("uniswap-v4", "PoolManager.initialize", "the pool is checked to be new before its hook, not after", (
        ("libraries/Pool.sol", r"if \(self.slot0.sqrtPriceX96\(\) != 0\) PoolAlreadyInitialized[^;]*;", ""),
        ("PoolManager.sol", r"(key.hooks.beforeInitialize)", r"require(_pools[key.toId()].slot0.sqrtPriceX96() == 0); \1"),
    )),
    Bug("aave-v3", "Pool.flashLoanSimple", "the treasury's share is read before the callback and written after", (
        ("protocol/libraries/logic/FlashLoanLogic.sol", r"(IFlashLoanSimpleReceiver receiver =.*?)(_handleFlashLoan)",
         r"uint128 accrued = reserve.accruedToTreasury; \1 reserve.accruedToTreasury = accrued + 1; \2"),
    )),
    Bug("solady", "Timelock.execute", "the check after the calls is gone", (
        ("accounts/Timelock.sol", r"(_execute\(calls, id\);.*?let p := sload\(s\)).*?revert\(0x1c, 0x44\)\s*\}", r"\1"),
    )),
    Bug("solady", "ShareVault.redeem", "shares are burned after the assets are paid", (
        ("tokens/ERC4626.sol", r"(_burn\(owner, shares\);)(\s*SafeTransferLib[^;]*;)", r"\2 \1"),
    )),
)  # fmt: skip


def report(projects: Path) -> str:
    lines = ["### Planted bugs", "", "| project | entry point | bug | reported as |", "|---|---|---|---|"]
    for project in dict.fromkeys(bug.project for bug in BUGS):
        bugs, copy = [bug for bug in BUGS if bug.project == project], WORK / "planted" / project
        # The copy keeps its own build output, so that only the first run compiles.
        shutil.copytree(projects / project, copy, dirs_exist_ok=True, ignore=shutil.ignore_patterns("out", "cache"))
        for file, pattern, replacement in (edit for bug in bugs for edit in bug.edits):
            path = copy / "src" / file
            text, count = re.subn(pattern, replacement, path.read_text(), count=1, flags=re.DOTALL)
            if count == 0:
                raise ValueError(f"{path} has nothing to plant a bug in")
            path.write_text(text)
        findings = [it for it in binary.check_project(copy)["findings"] if it["rule"] == REENTRANCY]
        for bug in bugs:
            levels = [
                finding["level"]
                for finding in findings
                for entry in finding["entry_points"]
                if f"{entry['contract']}.{entry['function']}".startswith(f"{bug.entry_point}(")
            ]
            level = max(levels, key=binary.LEVELS.__getitem__, default="missed")
            lines.append(f"| {project} | `{bug.entry_point}` | {bug.summary} | {level} |")
    return "\n".join(lines) + "\n"
