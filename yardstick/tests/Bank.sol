// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

interface Token {
    function transfer(address to, uint256 amount) external returns (bool);
    function transferFrom(address from, address to, uint256 amount) external returns (bool);
}

// Offsets count bytes, not characters: «é».
abstract contract Base {
    address owner = msg.sender;
    uint256 fee;
    bool busy;

    modifier guarded() { _checkOwner(); _; }
    modifier nonReentrant() { require(!busy); busy = true; _; busy = false; }

    function _checkOwner() internal view { require(msg.sender == owner); }
    function setFee(uint256 next) external guarded { _setFee(next); }
    function _setFee(uint256 next) internal virtual { require(next < fee); fee = next; }
}

contract Bank is Base {
    Token token;
    uint256 cap;
    mapping(address => uint256) balances;
    mapping(address => uint256) nonces;
    mapping(address => address) delegates;

    function _setFee(uint256 next) internal override { require(next <= cap, "cap"); fee = next; }

    function setOwner(address next) external {
        if (msg.sender != owner) revert();
        require(next != address(0));
        owner = next;
    }

    function deposit(address account, uint256 amount) external {
        require(token.transferFrom(msg.sender, address(this), amount));
        balances[account] += amount;
    }

    function withdraw() external {
        uint256 amount = balances[msg.sender];
        balances[msg.sender] = 0;
        (bool sent, ) = msg.sender.call{value: amount}("");
        require(sent);
    }

    function withdrawTokens(uint256 amount) external nonReentrant {
        balances[msg.sender] -= amount;
        require(token.transfer(msg.sender, amount));
    }

    function forfeit(uint256 amount) external {
        require(balances[msg.sender] >= amount);
        balances[msg.sender] -= amount;
    }

    function delegate(address to, uint8 v, bytes32 r, bytes32 s) external {
        require(to != msg.sender);
        delegates[ecrecover(keccak256(abi.encode(to, nonces[to]++)), v, r, s)] = to;
    }
}
