import "crosschain/arbitrum/CrossChainEnabledArbitrumL2.sol";

contract First is CrossChainEnabledArbitrumL2 {
    uint256 count;

    function gated() external onlyCrossChain {
        count++;
    }
}

contract Second {
    function gated(address system) external payable returns (bool) {
        return LibArbitrumL2.isCrossChain(system);
    }
}

contract Trial is CrossChainEnabledArbitrumL2 {
    address public governor;
    uint256 public fee;

    function gated(uint256 next) external onlyCrossChainSender(governor) {
        fee = next;
    }
}
