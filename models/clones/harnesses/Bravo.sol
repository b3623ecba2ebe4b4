import "governance/compatibility/GovernorCompatibilityBravo.sol";

abstract contract Senate is GovernorCompatibilityBravo {
    mapping(address => uint256) weights;

    constructor() Governor("Senate") {}

    function quorum(uint256) public pure override returns (uint256) { return 10; }
    function getVotes(address who, uint256) public view override returns (uint256) { return weights[who]; } //@ <4.6
    function _getVotes(address who, uint256, bytes memory) internal view override returns (uint256) { return weights[who]; } //@ >=4.6
    function timelock() public pure override returns (address) { return address(0); }
    function proposalEta(uint256) public pure override returns (uint256) { return 0; }
    function queue(address[] memory, uint256[] memory, bytes[] memory, bytes32) public pure override returns (uint256) { return 0; }
    function clock() public view override returns (uint48) { return uint48(block.number); } //@ >=4.9
    function CLOCK_MODE() public pure override returns (string memory) { return ""; } //@ >=4.9
}

contract First is Senate {
    function votingDelay() public pure override returns (uint256) { return 1; }
    function votingPeriod() public pure override returns (uint256) { return 50400; }
    function proposalThreshold() public pure override returns (uint256) { return 0; }
}

contract Second is Senate {
    uint256 delay;
    uint256 period;
    uint256 threshold;

    function votingDelay() public view override returns (uint256) { return delay; }
    function votingPeriod() public view override returns (uint256) { return period; }
    function proposalThreshold() public view override returns (uint256) { return threshold; }
}

contract Trial is Senate {
    uint32 period = 7200;

    function votingDelay() public pure override returns (uint256) { return 0; }
    function votingPeriod() public view override returns (uint256) { return period; }
    function proposalThreshold() public pure override returns (uint256) { return 1e18; }
}
