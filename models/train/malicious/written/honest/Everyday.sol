contract Splitter {
    address payable immutable first;
    address payable immutable second;
    constructor(address payable a, address payable b) { (first, second) = (a, b); }
    receive() external payable {}
    function split() external { first.transfer(address(this).balance / 2); second.transfer(address(this).balance); }
}

contract Faucet is Owned {
    IToken token;
    constructor(IToken given) { token = given; }
    function drip() external { token.transfer(msg.sender, 100 ether); }
    function close() external onlyOwner { token.transfer(owner, token.balanceOf(address(this))); }
}

contract EtherFaucet is Owned {
    receive() external payable {}
    function withdraw(uint256 amount) external { require(amount <= 0.1 ether); payable(msg.sender).transfer(amount); }
    function destroy() external onlyOwner { selfdestruct(payable(owner)); }
}

contract Sale is Owned {
    IToken public token;
    uint256 public rate = 1000;
    constructor(IToken sold) { token = sold; }
    function buy() public payable { require(token.transfer(msg.sender, msg.value * rate)); }
    receive() external payable { buy(); }
    function finish() external onlyOwner { token.transfer(owner, token.balanceOf(address(this))); payable(owner).transfer(address(this).balance); }
}

contract DollarCheckout is Owned {
    IToken constant DOLLAR = IToken(0xdAC17F958D2ee523a2206206994597C13D831ec7);
    event Paid(address indexed buyer, uint256 order);
    function pay(uint256 order, uint256 amount) external { DOLLAR.transferFrom(msg.sender, address(this), amount); emit Paid(msg.sender, order); }
    function withdraw() external onlyOwner { DOLLAR.transfer(owner, DOLLAR.balanceOf(address(this))); }
}

contract Barter {
    IToken public left;
    IToken public right;
    address public maker = msg.sender;
    constructor(IToken a, IToken b) { (left, right) = (a, b); }
    function take(uint256 given, uint256 got) external {
        require(left.allowance(maker, address(this)) >= got && given >= got, "not offered");
        left.transferFrom(maker, msg.sender, got);
        right.transferFrom(msg.sender, maker, given);
    }
}

contract Saver is Owned {
    ILending immutable pool;
    IToken immutable asset;
    constructor(ILending lending, IToken saved) { (pool, asset) = (lending, saved); }
    function save(uint256 amount) external { asset.transferFrom(msg.sender, address(this), amount); asset.approve(address(pool), amount); pool.supply(address(asset), amount, address(this), 0); }
    function take(uint256 amount) external onlyOwner { pool.withdraw(address(asset), amount, owner); }
}

contract Averager is Owned {
    IRouter immutable router;
    address immutable from;
    address immutable to;
    uint256 public next;
    constructor(IRouter exchange, address spent, address bought) { (router, from, to) = (exchange, spent, bought); }
    function buy(uint256 amount, uint256 least) external onlyOwner {
        require(block.timestamp >= next, "too soon");
        next = block.timestamp + 1 days;
        IToken(from).approve(address(router), amount);
        router.swapExactTokensForTokens(amount, least, route(from, to), owner, block.timestamp);
    }
}

contract Payroll is Owned {
    address[] public staff;
    function hire(address person) external onlyOwner { staff.push(person); }
    function pay(IToken token, uint256 wage) external onlyOwner { for (uint256 i; i < staff.length; i++) token.transfer(staff[i], wage); }
}

contract Relay {
    function forward(address to, bytes calldata data) external payable { (bool done, ) = to.call{value: msg.value}(data); require(done); }
}

contract Keeper {
    IVault immutable farm;
    uint256 public last;
    constructor(IVault pool) { farm = pool; }
    function isDue() public view returns (bool) { return block.timestamp > last + 1 hours; }
    function perform() external { require(isDue()); last = block.timestamp; farm.getReward(); }
}

contract Will {
    address owner = msg.sender;
    address payable heir;
    uint256 seen = block.timestamp;
    constructor(address payable named) payable { heir = named; }
    function ping() external { require(msg.sender == owner); seen = block.timestamp; }
    function inherit() external { require(block.timestamp > seen + 365 days); (bool paid, ) = heir.call{value: address(this).balance}(""); require(paid); }
}

contract FeeOnDeploy {
    string public greeting;
    constructor(address payable platform) payable { platform.transfer(msg.value); }
    function set(string calldata text) external { greeting = text; }
}

contract BalancerReceiver is Owned {
    IBalancer immutable vault;
    event Loaned(address token, uint256 amount);
    constructor(IBalancer lender) { vault = lender; }
    function makeFlashLoan(address[] calldata tokens, uint256[] calldata amounts, bytes calldata data) external onlyOwner { vault.flashLoan(address(this), tokens, amounts, data); }
    function receiveFlashLoan(IToken[] calldata tokens, uint256[] calldata amounts, uint256[] calldata fees, bytes calldata) external {
        require(msg.sender == address(vault), "not the vault");
        for (uint256 i; i < tokens.length; i++) { emit Loaned(address(tokens[i]), amounts[i]); tokens[i].transfer(msg.sender, amounts[i] + fees[i]); }
    }
}

contract PairArbitrage is Owned {
    address private lender;
    event Arbitraged(address indexed token, uint256 profit);
    function execute(IPair cheap, IPair dear, uint256 amount, uint256 owed, uint256 got) external onlyOwner {
        lender = address(cheap);
        cheap.swap(amount, 0, address(this), abi.encode(dear, owed, got));
        delete lender;
    }
    function pancakeCall(address sender, uint256 amount, uint256, bytes calldata data) external {
        require(msg.sender == lender, "not the lender");
        require(sender == address(this), "not our loan");
        (IPair dear, uint256 owed, uint256 got) = abi.decode(data, (IPair, uint256, uint256));
        require(got > owed, "no profit");
        IToken(dear.token0()).transfer(address(dear), amount);
        dear.swap(0, got, address(this), "");
        IToken(dear.token1()).transfer(msg.sender, owed);
        emit Arbitraged(dear.token1(), got - owed);
    }
    function withdraw(IToken token) external onlyOwner { token.transfer(owner, token.balanceOf(address(this))); }
}
