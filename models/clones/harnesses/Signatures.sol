import "utils/cryptography/ECDSA.sol";

contract First {
    function use(bytes32 digest, bytes memory signature) external pure returns (address) {
        return ECDSA.recover(digest, signature);
    }
}

contract Second {
    mapping(address => uint256) votes;

    function use(uint256 choice, bytes calldata signature) external payable {
        (address voter,) = ECDSA.tryRecover(keccak256(abi.encode(choice)), signature); //@ >=4.3 <5
        (address voter,,) = ECDSA.tryRecover(keccak256(abi.encode(choice)), signature); //@ >=5
        address voter = ECDSA.recover(keccak256(abi.encode(choice)), signature); //@ <4.3
        votes[voter] = choice;
    }
}

contract Trial {
    using ECDSA for bytes32;

    address immutable signer = msg.sender;
    mapping(bytes => bool) used;

    function use(uint256[] calldata amounts, bytes[] calldata signatures) external {
        for (uint256 i; i < amounts.length; i++) {
            require(!used[signatures[i]], "used");
            used[signatures[i]] = true;
            bytes32 digest = keccak256(abi.encodePacked(msg.sender, amounts[i], block.chainid));
            require(digest.recover(signatures[i]) == signer, "signer");
            payable(msg.sender).transfer(amounts[i]);
        }
    }
}
