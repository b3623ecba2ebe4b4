import "utils/cryptography/ECDSA.sol";

contract First {
    function use(bytes32 digest, bytes memory signature) external pure returns (address) {
        require(signature.length == 65);
        return ECDSA.recover(digest, signature);
    }
}

contract Second {
    mapping(address => uint256) votes;

    function use(uint256 choice, bytes calldata signature) external payable {
        if (signature.length != 65) revert();
        votes[ECDSA.recover(keccak256(abi.encode(choice)), signature)] = choice;
    }
}
