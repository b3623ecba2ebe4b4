import "metatx/ERC2771Context.sol";
import "utils/Multicall.sol";

abstract contract Both is ERC2771Context, Multicall {
    function _msgSender() internal view override(Context, ERC2771Context) returns (address) { return ERC2771Context._msgSender(); } //@ >=4.9.4 !=5.0.0
    function _msgData() internal view override(Context, ERC2771Context) returns (bytes calldata) { return ERC2771Context._msgData(); } //@ >=4.9.4 !=5.0.0
    function _contextSuffixLength() internal view override(Context, ERC2771Context) returns (uint256) { return 20; } //@ >=4.9.4 !=5.0.0
}

contract First is Both {
    constructor() ERC2771Context(msg.sender) {}

    function use() external view returns (address) {
        return _msgSender();
    }
}

contract Second is Both {
    mapping(address => bool) forwarders;
    mapping(address => uint256) credit;

    constructor() ERC2771Context(address(0)) {}

    function isTrustedForwarder(address account) public view override returns (bool) {
        return forwarders[account];
    }

    function use(uint256 amount) external payable {
        credit[_msgSender()] = amount;
    }
}

contract Trial is Both {
    mapping(address => uint256) public credit;

    constructor(address forwarder) ERC2771Context(forwarder) {}

    function give(address to, uint256 amount) external {
        credit[_msgSender()] -= amount;
        credit[to] += amount;
    }
}
