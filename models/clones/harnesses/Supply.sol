import "token/ERC1155/extensions/ERC1155Supply.sol";

contract First is ERC1155Supply {
    constructor() ERC1155("") {}

    function one(address to, uint256 id, uint256 amount, bytes memory data) external {
        _mint(to, id, amount, data);
    }

    function many(address to, uint256[] memory ids, uint256[] memory amounts, bytes memory data) external {
        _mintBatch(to, ids, amounts, data);
    }
}

contract Second is ERC1155Supply {
    uint256[] kinds;

    constructor() ERC1155("") {}

    function one() external payable {
        _mint(msg.sender, 7, 1, "");
    }

    function many(uint256[] calldata amounts) external payable {
        _mintBatch(msg.sender, kinds, amounts, "");
    }
}

contract Trial is ERC1155Supply {
    mapping(uint256 => uint256) public cap;
    address owner = msg.sender;

    constructor() ERC1155("x") {}

    function one(uint256 id, uint256 count) external payable {
        require(totalSupply(id) + count <= cap[id], "sold out");
        require(msg.value == count * 0.01 ether, "price");
        _mint(msg.sender, id, count, "");
    }

    function many(address to, uint256[] calldata ids, uint256[] calldata counts) external {
        require(msg.sender == owner, "owner");
        _mintBatch(to, ids, counts, "");
    }
}
