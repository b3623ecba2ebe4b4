// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

/// Deliberately open to reentrancy.
contract Vault {
    mapping(address => uint256) public savings;

    function deposit() external payable {
        savings[msg.sender] += msg.value;
    }

    function withdraw() external {
        uint256 amount = savings[msg.sender];
        (bool paid, ) = msg.sender.call{value: amount}("");
        require(paid, "payment failed");
        savings[msg.sender] = 0;
    }
}
