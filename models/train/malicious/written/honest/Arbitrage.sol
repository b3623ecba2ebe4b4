contract TwoRouters is Owned {
    event Traded(address indexed token, uint256 profit);
    function leg(IRouter router, address from, address to, uint256 amount) private returns (uint256) {
        IToken(from).approve(address(router), amount);
        return router.swapExactTokensForTokens(amount, 1, route(from, to), address(this), block.timestamp + 300)[1];
    }
    function estimate(IRouter buy, IRouter sell, address a, address b, uint256 amount) external view returns (uint256) {
        return sell.getAmountsOut(buy.getAmountsOut(amount, route(a, b))[1], route(b, a))[1];
    }
    function trade(IRouter buy, IRouter sell, address a, address b, uint256 amount) external onlyOwner {
        uint256 back = leg(sell, b, a, leg(buy, a, b, amount));
        require(back > amount, "no profit");
        emit Traded(a, back - amount);
    }
    function recover(IToken token) external onlyOwner { token.transfer(msg.sender, token.balanceOf(address(this))); }
    function recoverEther() external onlyOwner { payable(msg.sender).transfer(address(this).balance); }
}

contract FlashSwapper is Owned {
    IFactory immutable factory;
    IRouter immutable router;
    constructor(IFactory pairs, IRouter exchange) { (factory, router) = (pairs, exchange); }
    function start(address a, address b, uint256 amount, uint256 owed) external onlyOwner {
        IPair pair = IPair(factory.getPair(a, b));
        require(address(pair) != address(0), "no such pair");
        pair.swap(a < b ? amount : 0, a < b ? 0 : amount, address(this), abi.encode(a, b, owed));
    }
    function uniswapV2Call(address sender, uint256 amount0, uint256 amount1, bytes calldata data) external {
        (address a, address b, uint256 owed) = abi.decode(data, (address, address, uint256));
        require(msg.sender == factory.getPair(a, b) && sender == address(this), "not the pair");
        IToken(a).approve(address(router), amount0 + amount1);
        uint256 got = router.swapExactTokensForTokens(amount0 + amount1, owed, route(a, b), address(this), block.timestamp)[1];
        IToken(b).transfer(msg.sender, owed);
        IToken(b).transfer(owner, got - owed);
    }
}

contract LoanedArbitrage is Owned {
    struct Plan { IRouter first; IRouter second; address via; uint256 leastProfit; }
    ILending public immutable pool;
    mapping(IRouter => bool) public allowed;
    event Profit(address indexed asset, uint256 amount);
    constructor(ILending lending) { pool = lending; }
    function allow(IRouter router, bool yes) external onlyOwner { allowed[router] = yes; }
    function run(address asset, uint256 amount, Plan calldata plan) external onlyOwner {
        require(allowed[plan.first] && allowed[plan.second], "unknown router");
        pool.flashLoanSimple(address(this), asset, amount, abi.encode(plan), 0);
    }
    function executeOperation(address asset, uint256 amount, uint256 premium, address initiator, bytes memory data) external returns (bool) {
        require(msg.sender == address(pool), "not the pool");
        require(initiator == address(this), "not ours");
        Plan memory plan = abi.decode(data, (Plan));
        IToken(asset).approve(address(plan.first), amount);
        uint256 got = plan.first.swapExactTokensForTokens(amount, 0, route(asset, plan.via), address(this), block.timestamp)[1];
        IToken(plan.via).approve(address(plan.second), got);
        got = plan.second.swapExactTokensForTokens(got, 0, route(plan.via, asset), address(this), block.timestamp)[1];
        require(got >= amount + premium + plan.leastProfit, "too little profit");
        emit Profit(asset, got - amount - premium);
        return IToken(asset).approve(address(pool), amount + premium);
    }
    function withdraw(IToken token, uint256 amount) external onlyOwner { token.transfer(owner, amount); }
}

contract BundleExecutor {
    address private immutable owner = msg.sender;
    address private immutable executor;
    IWrapped private constant WETH = IWrapped(0xC02aaA39b223FE8D0A0e5C4F27eAD9083C756Cc2);
    constructor(address searcher) payable { executor = searcher; if (msg.value > 0) WETH.deposit{value: msg.value}(); }
    receive() external payable {}
    function backrun(uint256 amount, uint256 tip, address[] memory markets, bytes[] memory swaps) external {
        require(msg.sender == executor);
        uint256 before = WETH.balanceOf(address(this));
        WETH.transfer(markets[0], amount);
        for (uint256 i; i < markets.length; i++) { (bool done, ) = markets[i].call(swaps[i]); require(done); }
        require(WETH.balanceOf(address(this)) > before + tip);
        WETH.withdraw(tip);
        block.coinbase.transfer(tip);
    }
    function collect(uint256 amount) external { require(msg.sender == owner); WETH.transfer(owner, amount); }
}

contract Cycle is Owned {
    struct Hop { IPair pair; bool sellsFirst; }
    mapping(address => bool) public keepers;
    error Unprofitable(uint256 got);
    function setKeeper(address keeper, bool yes) external onlyOwner { keepers[keeper] = yes; }
    function cycle(IToken token, uint256 amount, Hop[] calldata hops) external returns (uint256 got) {
        require(keepers[msg.sender], "not a keeper");
        token.transfer(address(hops[0].pair), got = amount);
        for (uint256 i; i < hops.length; i++) {
            (uint256 held, uint256 offered, ) = hops[i].pair.getReserves();
            if (!hops[i].sellsFirst) (held, offered) = (offered, held);
            got = got * 997 * offered / (held * 1000 + got * 997);
            hops[i].pair.swap(hops[i].sellsFirst ? 0 : got, hops[i].sellsFirst ? got : 0, i + 1 < hops.length ? address(hops[i + 1].pair) : address(this), "");
        }
        if (got <= amount) revert Unprofitable(got);
    }
    function sweep(IToken token, address to) external onlyOwner { token.transfer(to, token.balanceOf(address(this))); }
}
