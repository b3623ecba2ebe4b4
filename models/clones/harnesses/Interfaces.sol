import "introspection/ERC165Checker.sol"; //@ <4
import "utils/introspection/ERC165Checker.sol"; //@ >=4

contract First {
    function use(address account, bytes4 id) external view returns (bool) {
        return ERC165Checker.supportsInterface(account, id);
    }
}

contract Second {
    address target;

    function use() external payable {
        require(ERC165Checker.supportsERC165(target));
    }
}

contract Trial {
    mapping(address => uint8) public kind;

    function use(address collection) external {
        if (ERC165Checker.supportsInterface(collection, 0x80ac58cd)) kind[collection] = 1;
        else if (ERC165Checker.supportsInterface(collection, 0xd9b67a26)) kind[collection] = 2;
        else revert("unknown");
    }
}
