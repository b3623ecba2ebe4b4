// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

import {Owned} from "./auth/Owned.sol";
import {ERC1155} from "./tokens/ERC1155.sol";
import {ERC20} from "./tokens/ERC20.sol";
import {ERC4626} from "./tokens/ERC4626.sol";
import {ERC721} from "./tokens/ERC721.sol";

contract Vault is ERC4626 {
    constructor(ERC20 token) ERC4626(token, "Vault", "V") {}
    function totalAssets() public view override returns (uint256) { return asset.balanceOf(address(this)); }
}

contract Nft is ERC721("Nft", "N"), Owned(msg.sender) {
    function tokenURI(uint256) public pure override returns (string memory) { return ""; }
    function issue(address to, uint256 id) external onlyOwner { _safeMint(to, id); }
}

contract MultiToken is ERC1155 {
    constructor() { _mint(msg.sender, 0, 100, ""); }
    function uri(uint256) public pure override returns (string memory) { return ""; }
}
