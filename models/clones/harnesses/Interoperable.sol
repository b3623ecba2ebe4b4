import "utils/draft-InteroperableAddress.sol";

contract First {
    function inMemory(bytes memory account) external pure returns (bool, bytes2, bytes memory, bytes memory) {
        return InteroperableAddress.tryParseV1(account);
    }

    function inCalldata(bytes calldata account) external pure returns (bool, bytes2, bytes calldata, bytes calldata) {
        return InteroperableAddress.tryParseV1Calldata(account);
    }
}

contract Second {
    bytes home;
    address peer;

    function inMemory() external payable {
        (, peer) = InteroperableAddress.parseEvmV1(home);
    }

    function inCalldata(uint256, bytes calldata account) external payable {
        (, peer) = InteroperableAddress.parseEvmV1Calldata(account);
    }
}

contract Trial {
    mapping(bytes32 => bytes) routes;

    function inMemory(bytes calldata account) external {
        (bytes2 kind, bytes memory chain, bytes memory who) = InteroperableAddress.parseV1(account);
        routes[keccak256(abi.encode(kind, chain))] = who;
    }

    function inCalldata(bytes calldata account) external {
        (bytes2 kind, bytes calldata chain, bytes calldata who) = InteroperableAddress.parseV1Calldata(account);
        routes[keccak256(abi.encode(kind, chain))] = who;
    }
}
