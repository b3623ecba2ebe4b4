import "access/TimelockController.sol"; //@ <4
import "governance/TimelockController.sol"; //@ >=4

contract First is TimelockController {
    constructor(address[] memory all)
        public //@ <4
        TimelockController(1 days, all, all) //@ <4.8
        TimelockController(1 days, all, all, msg.sender) //@ >=4.8
    {}
}

contract Ahead {
    uint256[3] internal gap;
}

contract Second is Ahead, TimelockController {
    constructor(address[] memory all)
        public //@ <4
        TimelockController(0, all, all) //@ <4.8
        TimelockController(0, all, all, msg.sender) //@ >=4.8
    {}
}

contract Trial is Ahead, TimelockController {
    address public guardian;

    constructor(uint256 delay, address[] memory a, address[] memory b)
        public //@ <4
        TimelockController(delay, a, b) //@ <4.8
        TimelockController(delay, a, b, address(0)) //@ >=4.8
    {
        guardian = msg.sender;
    }
}
