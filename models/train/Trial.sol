// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

/// Claims twice: once in turn, or with the second claim nested in the first.
contract Claimant {
    address immutable subject;
    bool armed;

    constructor(address subject_) payable { subject = subject_; }

    function play(bool nested) external {
        attempt(abi.encodeWithSignature("join()"), 1 ether);
        armed = nested;
        attempt(abi.encodeWithSignature("act(uint256,address)", 1 ether, this), 0);
        armed = false;
        claimAgain();
    }

    function claimAgain() private {
        attempt(abi.encodeWithSignature("unstick()"), 0);
        attempt(abi.encodeWithSignature("act(uint256,address)", 1 ether, this), 0);
        attempt(abi.encodeWithSignature("side(uint256,address)", 1 ether, this), 0);
    }

    function attempt(bytes memory data, uint256 value) private returns (bool ok) {
        (ok, ) = subject.call{value: value}(data);
    }

    function notify(uint256) public {
        if (gasleft() > 50_000 && armed) {
            armed = false;
            claimAgain();
        }
    }

    function quote(uint256) external pure returns (uint256) { return 1; }

    receive() external payable { notify(0); }
}

/// The subject's deployer, and so also its owner, its registry and its token, which calls the recipient.
contract World {
    uint256 tokensPaid;

    function gain(bytes memory code, bool nested) external payable returns (uint256) {
        address subject;
        assembly { subject := create(0, add(code, 32), mload(code)) }
        payable(subject).transfer(100 ether);
        Claimant claimant = new Claimant{value: 1 ether}(subject);
        claimant.play(nested);
        return address(claimant).balance + tokensPaid;
    }

    function transfer(address payable to, uint256 amount) external returns (bool) {
        tokensPaid += amount;
        Claimant(to).notify(amount);
        return true;
    }

    function notify(uint256) external {}
}

contract Trial {
    error Gains(uint256 inTurn, uint256 nested);

    constructor(bytes memory code) payable {
        revert Gains(new World().gain{value: 200 ether}(code, false), new World().gain{value: 200 ether}(code, true));
    }
}
