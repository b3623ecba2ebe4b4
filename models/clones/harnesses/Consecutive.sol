import "token/ERC721/extensions/ERC721Consecutive.sol";

contract First is ERC721Consecutive {
    constructor(address to, uint96 count) ERC721("", "") {
        _mintConsecutive(to, count);
    }
}

contract Second is ERC721Consecutive {
    constructor(uint96[] memory counts) payable ERC721("Second", "S") {
        for (uint256 i; i < counts.length; i++) {
            _mintConsecutive(msg.sender, counts[i]);
        }
    }
}

contract Trial is ERC721Consecutive {
    address public owner = msg.sender;

    constructor(address[] memory holders, uint96[] memory counts) ERC721("Trial", "T") {
        require(holders.length == counts.length, "lengths");
        for (uint256 i; i < holders.length; i++) {
            _mintConsecutive(holders[i], counts[i]);
        }
    }
}
