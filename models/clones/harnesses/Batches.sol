import "utils/Multicall.sol";

contract First is Multicall {}

contract Second is Multicall {
    uint256 public count;
}

contract Trial is Multicall {
    mapping(address => uint256) public credit;

    function give(address to, uint256 amount) external {
        credit[msg.sender] -= amount;
        credit[to] += amount;
    }
}
