// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

import {SolidStateDiamond} from "./proxy/diamond/SolidStateDiamond.sol";
import {UpgradeableProxyOwnable} from "./proxy/upgradeable/UpgradeableProxyOwnable.sol";
import {SolidStateERC20} from "./token/ERC20/SolidStateERC20.sol";
import {SolidStateERC721} from "./token/ERC721/SolidStateERC721.sol";

contract Diamond is SolidStateDiamond {}

contract TokenFacet is SolidStateERC20 {}

contract NftFacet is SolidStateERC721 {}

contract OwnedProxy is UpgradeableProxyOwnable {
    constructor() { _setOwner(msg.sender); }
    receive() external payable {}
}
