// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

import {ERC721A} from "./ERC721A.sol";
import {ERC721ABurnable} from "./extensions/ERC721ABurnable.sol";
import {ERC4907A} from "./extensions/ERC4907A.sol";

contract Burnable is ERC721ABurnable {
    constructor() ERC721A("Burnable", "B") { _mintERC2309(msg.sender, 100); }
}

contract Rentable is ERC4907A {
    constructor() ERC721A("Rentable", "R") { _mintERC2309(msg.sender, 100); }
}
