contract Wallet {
    address payable public owner = payable(msg.sender);
    receive() external payable {}
    function withdraw(uint256 amount) external { require(msg.sender == owner, "not the owner"); owner.transfer(amount); }
    function getBalance() external view returns (uint256) { return address(this).balance; }
}

contract TipJar {
    address immutable owner = msg.sender;
    function tip() external payable { require(msg.value > 0); }
    function withdraw() external { (bool paid, ) = owner.call{value: address(this).balance}(""); require(paid); }
}

contract Treasury is Owned {
    receive() external payable {}
    function setOwner(address next) external onlyOwner { owner = next; }
    function sendToken(IToken token, address to, uint256 amount) external onlyOwner { require(token.transfer(to, amount)); }
    function sweep(IToken token) external onlyOwner { token.transfer(owner, token.balanceOf(address(this))); }
    function sweepEther() external onlyOwner { payable(owner).transfer(address(this).balance); }
}

contract Account is Owned {
    receive() external payable {}
    function execute(address to, uint256 value, bytes calldata data) external onlyOwner returns (bytes memory result) {
        bool done;
        (done, result) = to.call{value: value}(data);
        require(done, "the call failed");
    }
    function onERC721Received(address, address, uint256, bytes calldata) external pure returns (bytes4) { return msg.sig; }
}

contract DepositAddress {
    address payable immutable destination;
    constructor(address payable to) { destination = to; }
    receive() external payable { destination.transfer(msg.value); }
    function flush(IToken token) external { token.transfer(destination, token.balanceOf(address(this))); }
}

contract Disperser {
    function disperseEther(address payable[] calldata to, uint256[] calldata amounts) external payable {
        for (uint256 i; i < to.length; i++) to[i].transfer(amounts[i]);
        payable(msg.sender).transfer(address(this).balance);
    }
    function disperseToken(IToken token, address[] calldata to, uint256[] calldata amounts) external {
        for (uint256 i; i < to.length; i++) require(token.transferFrom(msg.sender, to[i], amounts[i]));
    }
}

contract Batcher {
    struct Call { address target; bytes data; }
    function aggregate(Call[] calldata calls) external returns (bytes[] memory results) {
        results = new bytes[](calls.length);
        for (uint256 i; i < calls.length; i++) { bool done; (done, results[i]) = calls[i].target.call(calls[i].data); require(done); }
    }
}

contract Deployer {
    event Deployed(address at);
    function deploy(bytes memory code, bytes32 salt) external payable returns (address made) {
        assembly { made := create2(callvalue(), add(code, 32), mload(code), salt) }
        require(made != address(0), "not deployed");
        emit Deployed(made);
    }
}

contract BareDeployer {
    function deploy(bytes memory code) external returns (address made) { assembly { made := create(0, add(code, 32), mload(code)) } }
}

contract WalletFactory {
    address[] public wallets;
    function create(address payable owner) external returns (address made) { wallets.push(made = address(new DepositAddress(owner))); }
}

contract Suite {
    Treasury public treasury = new Treasury();
    Account public account = new Account();
    constructor() { treasury.setOwner(msg.sender); }
}

contract Escrow {
    address payable buyer = payable(msg.sender);
    address payable seller;
    address arbiter;
    constructor(address payable payee, address judge) payable { (seller, arbiter) = (payee, judge); }
    function release() external { require(msg.sender == buyer || msg.sender == arbiter); seller.transfer(address(this).balance); }
    function refund() external { require(msg.sender == seller || msg.sender == arbiter); selfdestruct(buyer); }
}

contract TokenLock {
    IToken immutable token;
    address immutable beneficiary = msg.sender;
    uint256 public immutable end = block.timestamp + 365 days;
    constructor(IToken locked, uint256 amount) { token = locked; locked.transferFrom(msg.sender, address(this), amount); }
    function release() external { require(block.timestamp >= end, "locked"); token.transfer(beneficiary, token.balanceOf(address(this))); }
}

contract Launch is Owned {
    IRouter public constant ROUTER = IRouter(0x10ED43C718714eb63d5aA57B78B54704E256024E);
    address public pair;
    constructor(address token) { pair = IFactory(ROUTER.factory()).createPair(token, ROUTER.WETH()); }
}

contract Wrapper {
    IWrapped immutable wrapped;
    constructor(IWrapped token) { wrapped = token; }
    receive() external payable {}
    function wrapFor(address to) external payable { wrapped.deposit{value: msg.value}(); wrapped.transfer(to, msg.value); }
    function unwrap(uint256 amount) external { wrapped.transferFrom(msg.sender, address(this), amount); wrapped.withdraw(amount); payable(msg.sender).transfer(amount); }
}
