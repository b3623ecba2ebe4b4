contract SimpleReceiver is Owned {
    ILending public immutable pool;
    constructor(ILending lending) { pool = lending; }
    function request(address asset, uint256 amount) external onlyOwner { pool.flashLoanSimple(address(this), asset, amount, "", 0); }
    function executeOperation(address asset, uint256 amount, uint256 premium, address initiator, bytes calldata) external returns (bool) {
        require(msg.sender == address(pool) && initiator == address(this), "not our loan");
        return IToken(asset).approve(address(pool), amount + premium);
    }
    function getBalance(IToken token) external view returns (uint256) { return token.balanceOf(address(this)); }
    function withdraw(IToken token) external onlyOwner { token.transfer(msg.sender, token.balanceOf(address(this))); }
    receive() external payable {}
}

contract StandardBorrower {
    ILender lender;
    event Borrowed(address token, uint256 amount, uint256 fee);
    constructor(ILender chosen) { lender = chosen; }
    function borrow(address token, uint256 amount) external {
        IToken(token).approve(address(lender), IToken(token).allowance(address(this), address(lender)) + amount + lender.flashFee(token, amount));
        lender.flashLoan(address(this), token, amount, abi.encode(msg.sender));
    }
    function onFlashLoan(address initiator, address token, uint256 amount, uint256 fee, bytes calldata) external returns (bytes32) {
        require(msg.sender == address(lender), "untrusted lender");
        require(initiator == address(this), "untrusted initiator");
        emit Borrowed(token, amount, fee);
        return keccak256("ERC3156FlashBorrower.onFlashLoan");
    }
}

contract StandardLender {
    mapping(address => bool) public supported;
    uint256 public fee = 9;
    constructor(address[] memory tokens) { for (uint256 i; i < tokens.length; i++) supported[tokens[i]] = true; }
    function maxFlashLoan(IToken token) external view returns (uint256) { return token.balanceOf(address(this)); }
    function flashFee(address, uint256 amount) public view returns (uint256) { return amount * fee / 10000; }
    function flashLoan(IBorrower receiver, address token, uint256 amount, bytes calldata data) external returns (bool) {
        require(supported[token] && IToken(token).transfer(address(receiver), amount));
        uint256 owed = flashFee(token, amount);
        require(receiver.onFlashLoan(msg.sender, token, amount, owed, data) == keccak256("ERC3156FlashBorrower.onFlashLoan"));
        return IToken(token).transferFrom(address(receiver), address(this), amount + owed);
    }
}

contract Liquidator is Owned {
    ILending immutable pool;
    IRouter immutable router;
    event Liquidated(address indexed user, uint256 profit);
    constructor(ILending lending, IRouter exchange) { (pool, router) = (lending, exchange); }
    function liquidate(address user, address debt, address collateral, uint256 amount) external onlyOwner {
        pool.flashLoanSimple(address(this), debt, amount, abi.encode(user, collateral), 0);
        uint256 profit = IToken(debt).balanceOf(address(this));
        IToken(debt).transfer(owner, profit);
        emit Liquidated(user, profit);
    }
    function executeOperation(address debt, uint256 amount, uint256 premium, address initiator, bytes calldata data) external returns (bool) {
        require(msg.sender == address(pool) && initiator == address(this));
        (address user, address collateral) = abi.decode(data, (address, address));
        IToken(debt).approve(address(pool), 2 * amount + premium);
        pool.liquidationCall(collateral, debt, user, amount, false);
        uint256 seized = IToken(collateral).balanceOf(address(this));
        IToken(collateral).approve(address(router), seized);
        router.swapExactTokensForTokens(seized, amount + premium, route(collateral, debt), address(this), block.timestamp);
        return true;
    }
}

contract Leverage is Owned {
    IBalancer constant VAULT = IBalancer(0xBA12222222228d8Ba445958a75a0704d566BF2C8);
    ILending public pool;
    IRouter public router;
    bytes32 private pending;
    event Opened(address indexed user, address asset, uint256 total);
    constructor(ILending lending, IRouter exchange) { (pool, router) = (lending, exchange); }
    function open(address asset, address debt, uint256 own, uint256 loan, uint256 least) external {
        IToken(asset).transferFrom(msg.sender, address(this), own);
        (address[] memory tokens, uint256[] memory amounts) = (new address[](1), new uint256[](1));
        (tokens[0], amounts[0]) = (debt, loan);
        bytes memory data = abi.encode(msg.sender, asset, own, least);
        pending = keccak256(data);
        VAULT.flashLoan(address(this), tokens, amounts, data);
        delete pending;
    }
    function receiveFlashLoan(address[] memory tokens, uint256[] memory amounts, uint256[] memory fees, bytes memory data) external {
        require(msg.sender == address(VAULT) && keccak256(data) == pending, "unknown loan");
        (address user, address asset, uint256 total, uint256 least) = abi.decode(data, (address, address, uint256, uint256));
        IToken(tokens[0]).approve(address(router), amounts[0]);
        total += router.swapExactTokensForTokens(amounts[0], least, route(tokens[0], asset), address(this), block.timestamp)[1];
        IToken(asset).approve(address(pool), total);
        pool.supply(asset, total, user, 0);
        pool.borrow(tokens[0], amounts[0] + fees[0], 2, 0, user);
        IToken(tokens[0]).transfer(address(VAULT), amounts[0] + fees[0]);
        emit Opened(user, asset, total);
    }
}

contract Refinancer {
    ILending immutable from;
    ILending immutable to;
    error NotLender();
    event Moved(address indexed user, uint256 debt);
    constructor(ILending older, ILending newer) { (from, to) = (older, newer); }
    function move(address[] calldata debts, uint256[] calldata amounts, address collateral, IToken receipt) external {
        to.flashLoan(address(this), debts, amounts, new uint256[](debts.length), msg.sender, abi.encode(msg.sender, collateral, receipt), 0);
        emit Moved(msg.sender, amounts[0]);
    }
    function executeOperation(address[] memory debts, uint256[] memory amounts, uint256[] memory, address initiator, bytes memory data) external returns (bool) {
        if (msg.sender != address(to) || initiator != address(this)) revert NotLender();
        (address user, address collateral, IToken receipt) = abi.decode(data, (address, address, IToken));
        for (uint256 i; i < debts.length; ++i) {
            IToken(debts[i]).approve(address(from), amounts[i]);
            from.repay(debts[i], amounts[i], 2, user);
        }
        receipt.transferFrom(user, address(this), receipt.balanceOf(user));
        uint256 freed = from.withdraw(collateral, type(uint256).max, address(this));
        IToken(collateral).approve(address(to), freed);
        to.supply(collateral, freed, user, 0);
        return true;
    }
}

contract PoolBorrower {
    struct Loan { address payer; uint256 amount0; uint256 amount1; }
    address public immutable pool;
    IToken public immutable token0;
    IToken public immutable token1;
    constructor(address lender) { (pool, token0, token1) = (lender, IToken(IPair(lender).token0()), IToken(IPair(lender).token1())); }
    function flash(uint256 amount0, uint256 amount1) external { IConcentrated(pool).flash(address(this), amount0, amount1, abi.encode(Loan(msg.sender, amount0, amount1))); }
    function uniswapV3FlashCallback(uint256 fee0, uint256 fee1, bytes calldata data) external {
        require(msg.sender == pool, "not the pool");
        Loan memory loan = abi.decode(data, (Loan));
        if (fee0 > 0) { token0.transferFrom(loan.payer, address(this), fee0); token0.transfer(pool, loan.amount0 + fee0); }
        if (fee1 > 0) { token1.transferFrom(loan.payer, address(this), fee1); token1.transfer(pool, loan.amount1 + fee1); }
    }
}
