import "metatx/ERC2771Context.sol";

contract First is ERC2771Context(msg.sender) {
    function use() external view returns (address) {
        return _msgSender();
    }
}

contract Second is ERC2771Context(address(0)) {
    mapping(address => bool) forwarders;
    mapping(address => uint256) credit;

    function isTrustedForwarder(address account) public view override returns (bool) {
        return forwarders[account];
    }

    function use(uint256 amount) external payable {
        credit[_msgSender()] = amount;
    }
}

contract Trial is ERC2771Context {
    event Posted(address indexed author, string text);

    address owner;

    constructor(address forwarder) ERC2771Context(forwarder) {}

    function use(string calldata text) external {
        require(_msgSender() != owner, "owner");
        emit Posted(_msgSender(), text);
    }
}
