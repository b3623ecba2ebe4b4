import "utils/Base64.sol";

contract First {
    function use(bytes memory data) external pure returns (string memory) {
        return Base64.encode(data);
    }

    function fixedLength(bytes32 word) external pure returns (string memory) {
        return Base64.encode(abi.encode(word));
    }
}

contract Second {
    bytes picture;

    function use() external payable returns (bytes32) {
        return keccak256(bytes(Base64.encode(picture)));
    }

    function fixedLength() external payable returns (bytes32) {
        return keccak256(bytes(Base64.encode(abi.encodePacked(msg.sender, uint8(7)))));
    }
}

contract Trial {
    mapping(uint256 => string) names;

    function use(uint256 id) external view returns (string memory) {
        bytes memory json = abi.encodePacked('{"name":"', names[id], '"}');
        return string(abi.encodePacked("data:application/json;base64,", Base64.encode(json)));
    }
}
