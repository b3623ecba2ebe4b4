import "utils/cryptography/SignatureChecker.sol";

contract First {
    function use(address signer, bytes32 digest, bytes memory signature) external view returns (bool) {
        return SignatureChecker.isValidSignatureNow(signer, digest, signature);
    }
}

contract Second {
    address owner;
    uint256 nonce;

    function use(bytes calldata signature) external payable {
        require(SignatureChecker.isValidSignatureNow(owner, keccak256(abi.encode(nonce++)), signature));
    }
}

contract Trial {
    struct Order {
        address maker;
        uint256 price;
        bytes signature;
    }

    mapping(bytes32 => bool) filled;

    function use(Order[] calldata orders) external returns (uint256 count) {
        for (uint256 i; i < orders.length; i++) {
            bytes32 id = keccak256(abi.encode(orders[i].maker, orders[i].price));
            if (filled[id] || !SignatureChecker.isValidSignatureNow(orders[i].maker, id, orders[i].signature)) continue;
            filled[id] = true;
            count++;
        }
    }
}
