import "governance/extensions/GovernorCountingSimple.sol";
import "governance/extensions/GovernorVotesQuorumFraction.sol";

abstract contract Council is GovernorCountingSimple, GovernorVotesQuorumFraction {
    constructor(address token)
        Governor("Council")
        GovernorVotes(ERC20Votes(token)) //@ <4.5
        GovernorVotes(IVotes(token)) //@ >=4.5
        GovernorVotesQuorumFraction(4)
    {}
}

contract First is Council(msg.sender) {
    function votingDelay() public pure override returns (uint256) { return 1; }
    function votingPeriod() public pure override returns (uint256) { return 50400; }
}

contract Second is Council(msg.sender) {
    uint256 delay;
    uint256 period;
    uint256 threshold;

    function votingDelay() public view override returns (uint256) { return delay; }
    function votingPeriod() public view override returns (uint256) { return period; }
    function quorumDenominator() public pure override returns (uint256) { return 1000; }
    function proposalThreshold() public view override returns (uint256) { return threshold; } //@ >=4.4
}

contract Trial is Council(msg.sender) {
    uint32 period = 7200;

    function votingDelay() public pure override returns (uint256) { return 0; }
    function votingPeriod() public view override returns (uint256) { return period; }
    function proposalThreshold() public pure override returns (uint256) { return 1e18; } //@ >=4.4
}
