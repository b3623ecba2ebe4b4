import "utils/cryptography/MerkleProof.sol";

contract First {
    function inMemory(bytes32[] memory proof, bool[] memory flags, bytes32[] memory leaves)
        external
        pure
        returns (bytes32)
    {
        return MerkleProof.processMultiProof(proof, flags, leaves);
    }

    function inCalldata(bytes32[] calldata proof, bool[] calldata flags, bytes32[] memory leaves)
        external
        pure
        returns (bytes32)
    {
        return MerkleProof.processMultiProofCalldata(proof, flags, leaves);
    }
}

contract Second {
    bytes32 root;

    function inMemory(bool[] calldata flags, bytes32[] calldata proof, bytes32[] calldata leaves) external payable {
        require(MerkleProof.multiProofVerify(proof, flags, root, leaves));
    }

    function inCalldata(bool[] calldata flags, bytes32[] calldata proof) external payable {
        bytes32[] memory leaves = new bytes32[](2);
        leaves[0] = keccak256(abi.encode(msg.sender));
        leaves[1] = keccak256(abi.encode(msg.value));
        require(MerkleProof.multiProofVerifyCalldata(proof, flags, root, leaves));
    }
}

contract Trial {
    bytes32 immutable root = blockhash(1);
    mapping(uint256 => bool) claimed;

    function leavesOf(uint256[] calldata ids) internal returns (bytes32[] memory leaves) {
        leaves = new bytes32[](ids.length);
        for (uint256 i; i < ids.length; i++) {
            require(!claimed[ids[i]], "claimed");
            claimed[ids[i]] = true;
            leaves[i] = keccak256(abi.encodePacked(msg.sender, ids[i]));
        }
    }

    function inMemory(uint256[] calldata ids, bytes32[] memory proof, bool[] memory flags) external {
        require(MerkleProof.multiProofVerify(proof, flags, root, leavesOf(ids)), "proof");
        payable(msg.sender).transfer(ids.length * 1 ether);
    }

    function inCalldata(uint256[] calldata ids, bytes32[] calldata proof, bool[] calldata flags) external {
        require(MerkleProof.multiProofVerifyCalldata(proof, flags, root, leavesOf(ids)), "proof");
    }
}
