import "utils/Bytes.sol";

contract First {
    function use(bytes memory buffer, bytes1 wanted, uint256 from) external pure returns (uint256) {
        return Bytes.lastIndexOf(buffer, wanted, from);
    }
}

contract Second {
    bytes path;
    uint256 limit;

    function use() external payable {
        require(Bytes.lastIndexOf(path, "/", limit) > 3);
    }
}

contract Trial {
    event Split(uint256 at);

    function use(string calldata name, uint256 before) external {
        uint256 at = Bytes.lastIndexOf(bytes(name), ".", before);
        require(at != type(uint256).max, "no dot");
        emit Split(at);
    }
}
