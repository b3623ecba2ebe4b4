// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

import {ERC4337} from "./accounts/ERC4337.sol";
import {OwnableRoles} from "./auth/OwnableRoles.sol";
import {ERC4626} from "./tokens/ERC4626.sol";
import {ERC721} from "./tokens/ERC721.sol";

contract Account is ERC4337 {
    function _domainNameAndVersion() internal pure override returns (string memory, string memory) { return ("A", "1"); }
}

contract Nft is ERC721, OwnableRoles {
    constructor() { _initializeOwner(msg.sender); }
    function name() public pure override returns (string memory) { return "Nft"; }
    function symbol() public pure override returns (string memory) { return "N"; }
    function tokenURI(uint256) public pure override returns (string memory) { return ""; }
    function issue(address to, uint256 id) external onlyRoles(1) { _safeMint(to, id); }
}

contract Vault is ERC4626 {
    address private immutable underlying;
    constructor(address token) { underlying = token; }
    function asset() public view override returns (address) { return underlying; }
    function name() public pure override returns (string memory) { return "Vault"; }
    function symbol() public pure override returns (string memory) { return "V"; }
}
