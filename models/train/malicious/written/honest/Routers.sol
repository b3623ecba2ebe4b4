contract PairRouter {
    IFactory public immutable factory;
    constructor(IFactory pairs) { factory = pairs; }
    function quote(address from, address to, uint256 amount) public view returns (uint256) {
        (uint256 held, uint256 offered, ) = IPair(factory.getPair(from, to)).getReserves();
        if (from > to) (held, offered) = (offered, held);
        return amount * 997 * offered / (held * 1000 + amount * 997);
    }
    function swap(address from, address to, uint256 amount, uint256 least, address receiver, uint256 deadline) external returns (uint256 got) {
        require(block.timestamp <= deadline, "expired");
        require((got = quote(from, to, amount)) >= least, "slippage");
        IPair pair = IPair(factory.getPair(from, to));
        IToken(from).transferFrom(msg.sender, address(pair), amount);
        pair.swap(from < to ? 0 : got, from < to ? got : 0, receiver, "");
    }
    function add(IPair pair, uint256 amount0, uint256 amount1) external returns (uint256) {
        IToken(pair.token0()).transferFrom(msg.sender, address(pair), amount0);
        IToken(pair.token1()).transferFrom(msg.sender, address(pair), amount1);
        return pair.mint(msg.sender);
    }
    function remove(IPair pair, uint256 shares) external { IToken(address(pair)).transferFrom(msg.sender, address(pair), shares); pair.burn(msg.sender); }
}

contract FixedSwapper {
    IRouter private constant ROUTER = IRouter(0x7a250d5630B4cF539739dF2C5dAcb4c659F2488D);
    address private constant WETH = 0xC02aaA39b223FE8D0A0e5C4F27eAD9083C756Cc2;
    function swap(address from, address to, uint256 amount, uint256 least) external returns (uint256) {
        IToken(from).transferFrom(msg.sender, address(this), amount);
        IToken(from).approve(address(ROUTER), amount);
        address[] memory path = new address[](3);
        (path[0], path[1], path[2]) = (from, WETH, to);
        return ROUTER.swapExactTokensForTokens(amount, least, path, msg.sender, block.timestamp)[2];
    }
}

contract FeeRouter is Owned {
    IRouter public router;
    uint256 public fee = 30;
    event Swapped(address indexed user, address token, uint256 paid, uint256 got);
    constructor(IRouter exchange) { router = exchange; }
    function setFee(uint256 points) external onlyOwner { require(points <= 100); fee = points; }
    function buy(address token, uint256 least) external payable {
        uint256 paid = msg.value - msg.value * fee / 10000;
        uint256[] memory got = router.swapExactETHForTokens{value: paid}(least, route(router.WETH(), token), msg.sender, block.timestamp);
        emit Swapped(msg.sender, token, paid, got[1]);
    }
    function collect() external onlyOwner { payable(owner).transfer(address(this).balance); }
}

contract Zap is Owned {
    IRouter public immutable router;
    constructor(IRouter exchange) { router = exchange; }
    function zapIn(address from, address other, uint256 amount, uint256 least) external returns (uint256 shares) {
        IToken(from).transferFrom(msg.sender, address(this), amount);
        IToken(from).approve(address(router), amount);
        uint256 got = router.swapExactTokensForTokens(amount / 2, 0, route(from, other), address(this), block.timestamp)[1];
        IToken(other).approve(address(router), got);
        (, , shares) = router.addLiquidity(from, other, amount / 2, got, 0, 0, msg.sender, block.timestamp);
        require(shares >= least, "slippage");
        IToken(other).transfer(msg.sender, IToken(other).balanceOf(address(this)));
    }
    function zapOut(IPair pair, uint256 shares) external {
        IToken(address(pair)).transferFrom(msg.sender, address(this), shares);
        IToken(address(pair)).approve(address(router), shares);
        router.removeLiquidity(pair.token0(), pair.token1(), shares, 1, 1, msg.sender, block.timestamp);
    }
}

contract ConcentratedRouter {
    address private active;
    function swap(address pool, bool sellsFirst, int256 amount, uint160 limit) external returns (int256, int256) {
        active = pool;
        return IConcentrated(pool).swap(msg.sender, sellsFirst, amount, limit, abi.encode(msg.sender));
    }
    function uniswapV3SwapCallback(int256 owed0, int256 owed1, bytes calldata data) external {
        require(msg.sender == active);
        delete active;
        IToken(owed0 > 0 ? IPair(msg.sender).token0() : IPair(msg.sender).token1()).transferFrom(abi.decode(data, (address)), msg.sender, uint256(owed0 > 0 ? owed0 : owed1));
    }
}

contract Compounder is Owned {
    IVault public immutable farm;
    IRouter public immutable router;
    IToken public immutable want;
    IToken public immutable reward;
    event Harvested(uint256 amount);
    constructor(IVault pool, IRouter exchange, IToken staked, IToken earned) {
        (farm, router, want, reward) = (pool, exchange, staked, earned);
        staked.approve(address(pool), type(uint256).max);
        earned.approve(address(exchange), type(uint256).max);
    }
    function harvest(uint256 least) external onlyOwner {
        farm.getReward();
        router.swapExactTokensForTokens(reward.balanceOf(address(this)), least, route(address(reward), address(want)), address(this), block.timestamp);
        uint256 amount = want.balanceOf(address(this));
        farm.stake(amount);
        emit Harvested(amount);
    }
}

contract Migrator {
    IVault public immutable older;
    IVault public immutable newer;
    constructor(IVault from, IVault to, IToken asset) { (older, newer) = (from, to); asset.approve(address(to), type(uint256).max); }
    function migrate(uint256 shares) external returns (uint256) { return newer.deposit(older.redeem(shares, address(this), msg.sender), msg.sender); }
}
