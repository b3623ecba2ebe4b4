// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

import {Governor} from "./governance/Governor.sol";
import {GovernorCountingSimple} from "./governance/extensions/GovernorCountingSimple.sol";
import {GovernorVotes, IVotes} from "./governance/extensions/GovernorVotes.sol";
import {ERC20, IERC20} from "./token/ERC20/ERC20.sol";
import {ERC20FlashMint} from "./token/ERC20/extensions/ERC20FlashMint.sol";
import {ERC20Permit} from "./token/ERC20/extensions/ERC20Permit.sol";
import {ERC4626} from "./token/ERC20/extensions/ERC4626.sol";

contract Token is ERC20Permit, ERC20FlashMint {
    constructor() ERC20("Token", "T") ERC20Permit("Token") { _mint(msg.sender, 1 ether); }
}

contract Vault is ERC4626 {
    constructor(IERC20 token) ERC20("Vault", "V") ERC4626(token) {}
}

contract Dao is GovernorCountingSimple, GovernorVotes {
    constructor(IVotes token) Governor("Dao") GovernorVotes(token) {}
    function votingDelay() public pure override returns (uint256) { return 100; }
    function votingPeriod() public pure override returns (uint256) { return 10_000; }
    function quorum(uint256) public pure override returns (uint256) { return 1 ether; }
}
