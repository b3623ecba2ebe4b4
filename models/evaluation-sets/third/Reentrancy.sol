// SPDX-License-Identifier: MIT
// These cases are model-labelled: a language model wrote them and chose each verdict. A label speaks only for the rule it names.
pragma solidity ^0.8.24;

interface IERC20 {
    function transfer(address to, uint256 amount) external returns (bool);
    function transferFrom(address from, address to, uint256 amount) external returns (bool);
    function balanceOf(address who) external view returns (uint256);
}
interface INftReceiver { function onERC721Received(address, address, uint256, bytes calldata) external returns (bytes4); }
interface IBorrower { function onLoan(uint256 amount, bytes calldata data) external; }
interface IHook { function notify(uint256 value) external; }
interface IPolicy { function allows(address who) external view returns (bool); }
interface IStrategy { function harvest() external returns (uint256); }

library Ether {
    error SendFailed();
    function pay(address to, uint256 amount) internal {
        (bool ok,) = to.call{value: amount}("");
        if (!ok) revert SendFailed();
    }
}

abstract contract Guarded {
    error Reentered();
    uint256 private status = 1;
    modifier nonReentrant() { _enter(); _; status = 1; }
    function _enter() private { if (status == 2) revert Reentered(); status = 2; }
    function _entered() internal view returns (bool) { return status == 2; }
}

abstract contract Collectible {
    uint256 public supply;
    mapping(uint256 => address) public ownerOf;
    function _safeMint(address to) internal {
        uint256 id = ++supply;
        ownerOf[id] = to;
        if (to.code.length != 0) {
            require(INftReceiver(to).onERC721Received(msg.sender, address(0), id, "") == INftReceiver.onERC721Received.selector, "receiver");
        }
    }
}

// flag: reentrancy
contract GrantStream {
    // The released amount is recorded only after the payment.
    struct Grant { uint112 total; uint112 released; uint32 start; }
    mapping(address => Grant) public grants;
    function fund(address to) external payable {
        require(grants[to].total == 0, "exists");
        grants[to] = Grant(uint112(msg.value), 0, uint32(block.timestamp));
    }
    function release() external {
        Grant storage g = grants[msg.sender];
        uint256 age = block.timestamp - g.start;
        uint256 vested = age >= 100 days ? g.total : uint256(g.total) * age / 100 days;
        Ether.pay(msg.sender, vested - g.released);
        g.released = uint112(vested);
    }
}

// pass: reentrancy
contract SalaryStream {
    // The released amount is recorded first; only a log follows the payment.
    struct Grant { uint112 total; uint112 released; uint32 start; }
    mapping(address => Grant) public grants;
    event Released(address indexed to, uint256 amount);
    function fund(address to) external payable {
        require(grants[to].total == 0, "exists");
        grants[to] = Grant(uint112(msg.value), 0, uint32(block.timestamp));
    }
    function release() external {
        Grant storage g = grants[msg.sender];
        uint256 age = block.timestamp - g.start;
        uint256 due = (age >= 100 days ? g.total : uint256(g.total) * age / 100 days) - g.released;
        g.released += uint112(due);
        Ether.pay(msg.sender, due);
        emit Released(msg.sender, due);
    }
}

// flag: reentrancy
contract OnePerWallet is Collectible {
    // The receiver hook runs before the wallet is marked.
    error AlreadyMinted();
    mapping(address => bool) public minted;
    event Claimed(address indexed wallet);
    function claim() external {
        if (minted[msg.sender]) revert AlreadyMinted();
        _safeMint(msg.sender);
        minted[msg.sender] = true;
        emit Claimed(msg.sender);
    }
}

// pass: reentrancy
contract OnePerMember is Collectible {
    // The modifier marks the wallet before the body reaches the receiver hook.
    error AlreadyMinted();
    mapping(address => bool) public minted;
    modifier once() {
        if (minted[msg.sender]) revert AlreadyMinted();
        minted[msg.sender] = true;
        _;
    }
    function claim() external once { _safeMint(msg.sender); }
}

// flag: reentrancy
contract HalfGuardedVault is Guarded {
    // The exit is locked, but the unlocked transfer moves the stale balance during the payment.
    mapping(address => uint256) public shares;
    function deposit() external payable nonReentrant { shares[msg.sender] += msg.value; }
    function transfer(address to, uint256 amount) external {
        shares[msg.sender] -= amount;
        shares[to] += amount;
    }
    function exit() external nonReentrant {
        Ether.pay(msg.sender, shares[msg.sender]);
        shares[msg.sender] = 0;
    }
}

// pass: reentrancy
contract FullyGuardedVault is Guarded {
    // Every function that touches the private balances shares one lock.
    mapping(address => uint256) private shares;
    function deposit() external payable nonReentrant { shares[msg.sender] += msg.value; }
    function transfer(address to, uint256 amount) external nonReentrant {
        shares[msg.sender] -= amount;
        shares[to] += amount;
    }
    function exit() external nonReentrant {
        Ether.pay(msg.sender, shares[msg.sender]);
        shares[msg.sender] = 0;
    }
}

// flag: reentrancy
contract MismatchedTransientLock {
    // The lock tests one transient slot and sets another.
    mapping(address => uint256) private deposits;
    modifier lock() {
        assembly { if tload(0) { revert(0, 0) } tstore(1, 1) }
        _;
        assembly { tstore(1, 0) }
    }
    function deposit() external payable lock { deposits[msg.sender] += msg.value; }
    function withdraw() external lock {
        Ether.pay(msg.sender, deposits[msg.sender]);
        delete deposits[msg.sender];
    }
}

// pass: reentrancy
contract TransientSafe {
    // A transient lock in a hashed slot covers both entry points.
    bytes32 constant SLOT = keccak256("safe.busy");
    mapping(address => uint256) private deposits;
    modifier alone() {
        bytes32 slot = SLOT;
        assembly { if tload(slot) { revert(0, 0) } tstore(slot, caller()) }
        _;
        assembly { tstore(slot, 0) }
    }
    function deposit() external payable alone { deposits[msg.sender] += msg.value; }
    function withdraw() external alone {
        Ether.pay(msg.sender, deposits[msg.sender]);
        delete deposits[msg.sender];
    }
}

// flag: reentrancy
contract OutbidRefund {
    // The old leader is refunded while still recorded as leader, and can be refunded again.
    struct Lot { address leader; uint96 best; }
    mapping(uint256 => Lot) public lots;
    function bid(uint256 id) external payable {
        Lot storage l = lots[id];
        require(msg.value > l.best, "low");
        if (l.leader != address(0)) Ether.pay(l.leader, l.best);
        l.leader = msg.sender;
        l.best = uint96(msg.value);
    }
}

// pass: reentrancy
contract StipendRefund {
    // The refund before the write is a transfer, which forwards only the stipend.
    struct Lot { address leader; uint96 best; }
    mapping(uint256 => Lot) public lots;
    function bid(uint256 id) external payable {
        Lot storage l = lots[id];
        require(msg.value > l.best, "low");
        if (l.leader != address(0)) payable(l.leader).transfer(l.best);
        l.leader = msg.sender;
        l.best = uint96(msg.value);
    }
}

// flag: reentrancy
contract CopiedPosition {
    // The early write clears only a memory copy; storage changes after the payment.
    struct Position { uint128 principal; uint128 reward; }
    mapping(address => Position) public positions;
    function stake() external payable {
        positions[msg.sender].principal += uint128(msg.value);
        positions[msg.sender].reward += uint128(msg.value / 100);
    }
    function harvest() external {
        Position memory p = positions[msg.sender];
        uint256 due = p.reward;
        p.reward = 0;
        Ether.pay(msg.sender, due);
        positions[msg.sender] = p;
    }
}

// pass: reentrancy
contract SavedPosition {
    // The memory copy is written back before the payment.
    struct Position { uint128 principal; uint128 reward; }
    mapping(address => Position) public positions;
    function stake() external payable {
        positions[msg.sender].principal += uint128(msg.value);
        positions[msg.sender].reward += uint128(msg.value / 100);
    }
    function harvest() external {
        Position memory p = positions[msg.sender];
        uint256 due = p.reward;
        p.reward = 0;
        positions[msg.sender] = p;
        Ether.pay(msg.sender, due);
    }
}

// flag: reentrancy
contract EpochDividends {
    // Each epoch is paid before its bit is set.
    mapping(address => uint256) public claimedBits;
    mapping(address => bool) public holder;
    constructor(address[] memory h) payable { for (uint256 i; i < h.length; ++i) holder[h[i]] = true; }
    function claim(uint8[] calldata epochs, address to) external {
        require(holder[msg.sender], "holder");
        for (uint256 i; i < epochs.length; ++i) {
            uint256 bit = 1 << epochs[i];
            require(claimedBits[msg.sender] & bit == 0, "claimed");
            Ether.pay(to, 0.01 ether);
            claimedBits[msg.sender] |= bit;
        }
    }
}

// pass: reentrancy
contract EpochCoupons {
    // All bits are set in the loop, and one payment follows it.
    mapping(address => uint256) public claimedBits;
    mapping(address => bool) public holder;
    constructor(address[] memory h) payable { for (uint256 i; i < h.length; ++i) holder[h[i]] = true; }
    function claim(uint8[] calldata epochs, address to) external {
        require(holder[msg.sender], "holder");
        for (uint256 i; i < epochs.length; ++i) {
            uint256 bit = 1 << epochs[i];
            require(claimedBits[msg.sender] & bit == 0, "claimed");
            claimedBits[msg.sender] |= bit;
        }
        Ether.pay(to, epochs.length * 0.01 ether);
    }
}

// flag: reentrancy
contract OpenProposals {
    // An approved proposal calls its author's target before it is marked executed.
    struct Proposal { address target; bool approved; bool executed; uint256 value; }
    Proposal[] public proposals;
    address immutable council = msg.sender;
    receive() external payable {}
    function propose(address target, uint256 value) external { proposals.push(Proposal(target, false, false, value)); }
    function approve(uint256 id) external { require(msg.sender == council, "council"); proposals[id].approved = true; }
    function execute(uint256 id) external {
        Proposal storage p = proposals[id];
        require(p.approved && !p.executed, "state");
        Ether.pay(p.target, p.value);
        p.executed = true;
    }
}

// pass: reentrancy
contract StagedProposals {
    // The status leaves Approved before the call, so the later write protects nothing.
    enum Status { Proposed, Approved, Running, Done }
    struct Proposal { address target; Status status; uint256 value; }
    Proposal[] private proposals;
    address immutable council = msg.sender;
    receive() external payable {}
    function propose(address target, uint256 value) external { proposals.push(Proposal(target, Status.Proposed, value)); }
    function approve(uint256 id) external {
        require(msg.sender == council && proposals[id].status == Status.Proposed, "approve");
        proposals[id].status = Status.Approved;
    }
    function execute(uint256 id) external {
        Proposal storage p = proposals[id];
        require(p.status == Status.Approved, "state");
        p.status = Status.Running;
        Ether.pay(p.target, p.value);
        p.status = Status.Done;
    }
}

// flag: reentrancy
contract AnyTokenDeposit {
    // A caller-chosen token runs after the credit is cached, and the cached value then overwrites a withdrawal.
    mapping(address => uint256) public credit;
    function deposit() external payable { credit[msg.sender] += msg.value; }
    function withdraw(uint256 amount) external {
        credit[msg.sender] -= amount;
        payable(msg.sender).transfer(amount);
    }
    function list(IERC20 token, uint256 amount) external {
        uint256 held = credit[msg.sender];
        require(token.transferFrom(msg.sender, address(this), amount), "pull");
        credit[msg.sender] = held - 0.001 ether;
    }
}

// pass: reentrancy
contract PolicyGate {
    // The caller picks the policy, but it is reached by static call.
    mapping(address => bool) public admitted;
    mapping(address => uint256) public passes;
    event Admitted(address indexed who, address policy);
    function enter(IPolicy policy) external {
        require(!admitted[msg.sender], "admitted");
        require(policy.allows(msg.sender), "policy");
        admitted[msg.sender] = true;
        passes[msg.sender] += 1;
        emit Admitted(msg.sender, address(policy));
    }
}

// flag: reentrancy
contract YulRebates {
    // The assembly call forwards all gas before the slot is cleared.
    mapping(address => uint256) public rebates;
    function credit(address to) external payable { rebates[to] += msg.value; }
    function collect() external {
        assembly {
            mstore(0, caller())
            mstore(0x20, rebates.slot)
            let slot := keccak256(0, 0x40)
            if iszero(call(gas(), caller(), sload(slot), 0, 0, 0, 0)) { revert(0, 0) }
            sstore(slot, 0)
        }
    }
}

// pass: reentrancy
contract YulStipends {
    // The assembly call passes zero gas, so the callee has only the stipend.
    mapping(address => uint256) public rebates;
    function credit(address to) external payable { rebates[to] += msg.value; }
    function collect() external {
        assembly {
            mstore(0, caller())
            mstore(0x20, rebates.slot)
            let slot := keccak256(0, 0x40)
            if iszero(call(0, caller(), sload(slot), 0, 0, 0, 0)) { revert(0, 0) }
            sstore(slot, 0)
        }
    }
}

// flag: reentrancy
contract CooldownFaucet {
    // The modifier records the cooldown after the body has paid.
    mapping(address => uint256) public nextDrip;
    receive() external payable {}
    modifier throttled() {
        require(block.timestamp >= nextDrip[msg.sender], "wait");
        _;
        nextDrip[msg.sender] = block.timestamp + 1 days;
    }
    function drip() external throttled { Ether.pay(msg.sender, 0.05 ether); }
}

// pass: reentrancy
contract KeeperVault {
    // The late writes follow a call to a strategy that only the owner can set.
    address immutable owner = msg.sender;
    IStrategy public strategy;
    uint256 public lastHarvest;
    uint256 public profit;
    function setStrategy(IStrategy s) external { require(msg.sender == owner, "owner"); strategy = s; }
    function harvest() external {
        require(block.timestamp >= lastHarvest + 6 hours, "wait");
        uint256 gained = strategy.harvest();
        profit += gained;
        lastHarvest = block.timestamp;
    }
}

// flag: reentrancy
contract ShareQuotePool is Guarded {
    // Read-only: during the payment the shares are burned but the assets are not, so the price is inflated.
    uint256 public totalShares;
    uint256 public totalAssets;
    mapping(address => uint256) public shares;
    function join() external payable nonReentrant {
        uint256 minted = totalShares == 0 ? msg.value : msg.value * totalShares / totalAssets;
        shares[msg.sender] += minted;
        totalShares += minted;
        totalAssets += msg.value;
    }
    function leave(uint256 amount) external nonReentrant {
        uint256 assets = amount * totalAssets / totalShares;
        shares[msg.sender] -= amount;
        totalShares -= amount;
        Ether.pay(msg.sender, assets);
        totalAssets -= assets;
    }
    function pricePerShare() external view returns (uint256) { return totalAssets * 1e18 / totalShares; }
}

// pass: reentrancy
contract CheckedQuotePool is Guarded {
    // The state is private and the price view refuses to answer while the lock is held.
    uint256 private totalShares;
    uint256 private totalAssets;
    mapping(address => uint256) private shares;
    function join() external payable nonReentrant {
        uint256 minted = totalShares == 0 ? msg.value : msg.value * totalShares / totalAssets;
        shares[msg.sender] += minted;
        totalShares += minted;
        totalAssets += msg.value;
    }
    function leave(uint256 amount) external nonReentrant {
        uint256 assets = amount * totalAssets / totalShares;
        shares[msg.sender] -= amount;
        totalShares -= amount;
        Ether.pay(msg.sender, assets);
        totalAssets -= assets;
    }
    function pricePerShare() external view returns (uint256) {
        if (_entered()) revert Reentered();
        return totalAssets * 1e18 / totalShares;
    }
}

// flag: reentrancy
contract HookedRewards {
    // The trusted token can run its holder's hook, and the reward is cleared only afterwards.
    IERC20 immutable reward;
    address immutable distributor = msg.sender;
    mapping(address => uint256) public pending;
    constructor(IERC20 erc777) { reward = erc777; }
    function allot(address to, uint256 amount) external { require(msg.sender == distributor, "distributor"); pending[to] += amount; }
    function claim() external {
        require(reward.transfer(msg.sender, pending[msg.sender]), "transfer");
        pending[msg.sender] = 0;
    }
}

// pass: reentrancy
contract PlainStaking {
    // The pull precedes a fresh increment, and the payout follows its debit.
    IERC20 immutable token;
    mapping(address => uint256) public staked;
    constructor(IERC20 t) { token = t; }
    function stake(uint256 amount) external {
        require(token.transferFrom(msg.sender, address(this), amount), "pull");
        staked[msg.sender] += amount;
    }
    function unstake(uint256 amount) external {
        staked[msg.sender] -= amount;
        require(token.transfer(msg.sender, amount), "push");
    }
}

// flag: reentrancy
contract CreditLineLender {
    // The borrower's callback runs before the debt that the limit relies on is raised.
    mapping(address => uint256) public collateral;
    mapping(address => uint256) public debt;
    IERC20 immutable usd;
    constructor(IERC20 t) { usd = t; }
    function post() external payable { collateral[msg.sender] += msg.value; }
    function borrow(uint256 amount, bytes calldata data) external {
        require(debt[msg.sender] + amount <= collateral[msg.sender] * 1500, "limit");
        require(usd.transfer(msg.sender, amount), "transfer");
        if (data.length != 0) IBorrower(msg.sender).onLoan(amount, data);
        debt[msg.sender] += amount;
    }
}

// pass: reentrancy
contract LeverageLender {
    // The debt is raised and checked before the transfer and the callback.
    mapping(address => uint256) public collateral;
    mapping(address => uint256) public debt;
    IERC20 immutable usd;
    constructor(IERC20 t) { usd = t; }
    function post() external payable { collateral[msg.sender] += msg.value; }
    function borrow(uint256 amount, bytes calldata data) external {
        debt[msg.sender] += amount;
        require(debt[msg.sender] <= collateral[msg.sender] * 1500, "limit");
        require(usd.transfer(msg.sender, amount), "transfer");
        if (data.length != 0) IBorrower(msg.sender).onLoan(amount, data);
    }
}

// flag: reentrancy
contract EarlyUnlock {
    // The lock belongs to the quoting helper and is released before the payment.
    bool private busy;
    mapping(address => uint256) private tickets;
    modifier noReentry() { require(!busy, "busy"); busy = true; _; busy = false; }
    function buy() external payable noReentry { tickets[msg.sender] += msg.value / 0.01 ether; }
    function refund() external {
        Ether.pay(msg.sender, _quote(msg.sender));
        tickets[msg.sender] = 0;
    }
    function _quote(address who) private noReentry returns (uint256) { return tickets[who] * 0.01 ether; }
}

// pass: reentrancy
contract FlagWordOffice {
    // One bit of a packed flag word locks both entry points.
    uint8 private flags;
    uint64 private sold;
    mapping(address => uint256) private tickets;
    function buy() external payable {
        require(flags & 4 == 0, "busy");
        tickets[msg.sender] += msg.value / 0.01 ether;
        sold += 1;
    }
    function refund() external {
        require(flags & 4 == 0, "busy");
        flags |= 4;
        Ether.pay(msg.sender, tickets[msg.sender] * 0.01 ether);
        tickets[msg.sender] = 0;
        flags &= ~uint8(4);
    }
}

// flag: reentrancy
contract SubscriberHooks {
    // A hook that any user registers runs, inside try, between reading and clearing the balance.
    mapping(address => IHook) public hooks;
    mapping(address => uint256) public earned;
    function setHook(IHook h) external { hooks[msg.sender] = h; }
    function tip(address creator) external payable { earned[creator] += msg.value; }
    function cashOut() external {
        uint256 amount = earned[msg.sender];
        if (address(hooks[msg.sender]) != address(0)) {
            try hooks[msg.sender].notify(amount) {} catch {}
        }
        earned[msg.sender] = 0;
        payable(msg.sender).transfer(amount);
    }
}

// pass: reentrancy
contract AnalyticsHooks {
    // The same ordering, but the hook is fixed by the deployer.
    IHook immutable analytics;
    mapping(address => uint256) public earned;
    constructor(IHook h) { analytics = h; }
    function tip(address creator) external payable { earned[creator] += msg.value; }
    function cashOut() external {
        uint256 amount = earned[msg.sender];
        try analytics.notify(amount) {} catch {}
        earned[msg.sender] = 0;
        payable(msg.sender).transfer(amount);
    }
}

// flag: reentrancy
contract ChangeGivingSale {
    // Change is returned after the cap check and before the sold count rises.
    uint256 constant CAP = 1000;
    uint256 public sold;
    mapping(address => uint256) public units;
    function buy(uint256 count) external payable {
        require(sold + count <= CAP, "sold out");
        uint256 change = msg.value - count * 0.1 ether;
        if (change != 0) Ether.pay(msg.sender, change);
        sold += count;
        units[msg.sender] += count;
    }
}

// pass: reentrancy
contract RefundOrFill {
    // The call and the writes lie on different branches.
    uint256 constant CAP = 1000;
    uint256 public sold;
    mapping(address => uint256) public units;
    function buy(uint256 count) external payable {
        require(msg.value == count * 0.1 ether, "price");
        if (sold + count > CAP) {
            Ether.pay(msg.sender, msg.value);
            return;
        }
        sold += count;
        units[msg.sender] += count;
    }
}

library BankStorage {
    struct Layout { uint256 entered; mapping(address => uint256) owed; }
    function layout() internal pure returns (Layout storage l) {
        bytes32 slot = keccak256("bank.storage.v1");
        assembly { l.slot := slot }
    }
}

// flag: reentrancy
contract NamespacedBank {
    // The namespaced lock is set and cleared but never tested.
    function deposit() external payable { BankStorage.layout().owed[msg.sender] += msg.value; }
    function withdraw() external {
        BankStorage.Layout storage l = BankStorage.layout();
        l.entered = 1;
        Ether.pay(msg.sender, l.owed[msg.sender]);
        l.owed[msg.sender] = 0;
        l.entered = 0;
    }
}

// pass: reentrancy
contract NamespacedSafe {
    // The namespaced lock is tested, set and cleared around both entry points.
    modifier exclusive() {
        BankStorage.Layout storage l = BankStorage.layout();
        require(l.entered == 0, "entered");
        l.entered = 1;
        _;
        l.entered = 0;
    }
    function deposit() external payable exclusive { BankStorage.layout().owed[msg.sender] += msg.value; }
    function withdraw() external exclusive {
        Ether.pay(msg.sender, BankStorage.layout().owed[msg.sender]);
        BankStorage.layout().owed[msg.sender] = 0;
    }
}

// flag: reentrancy
contract TwinLocks {
    // Cancelling and settling hold different locks, so an order can be settled while it is being refunded.
    struct Order { address buyer; address seller; uint256 amount; }
    mapping(bytes32 => Order) private orders;
    bool private cancelling;
    bool private settling;
    function open(bytes32 id, address seller) external payable {
        require(orders[id].buyer == address(0), "exists");
        orders[id] = Order(msg.sender, seller, msg.value);
    }
    function cancel(bytes32 id) external {
        require(!cancelling && orders[id].buyer == msg.sender, "cancel");
        cancelling = true;
        Ether.pay(msg.sender, orders[id].amount);
        delete orders[id];
        cancelling = false;
    }
    function settle(bytes32 id) external {
        require(!settling && orders[id].buyer == msg.sender, "settle");
        settling = true;
        Order memory o = orders[id];
        delete orders[id];
        Ether.pay(o.seller, o.amount);
        settling = false;
    }
}

// pass: reentrancy
contract HashLockedEscrow {
    // The only call before the write is a plain call to the SHA-256 precompile.
    struct Swap { address payee; uint96 amount; }
    mapping(bytes32 => Swap) public swaps;
    function open(bytes32 digest, address payee) external payable {
        require(swaps[digest].amount == 0, "exists");
        swaps[digest] = Swap(payee, uint96(msg.value));
    }
    function redeem(bytes32 digest, bytes calldata secret) external {
        Swap memory s = swaps[digest];
        require(s.amount != 0, "unknown");
        (bool ok, bytes memory out) = address(2).call(secret);
        require(ok && bytes32(out) == digest, "secret");
        delete swaps[digest];
        Ether.pay(s.payee, s.amount);
    }
}

// flag: reentrancy
contract CappedGasPrize {
    // A cap of 150000 gas is ample for claiming the uncleared prize again.
    mapping(uint256 => address) public winnerOf;
    mapping(uint256 => uint256) public prizeOf;
    function award(uint256 round, address winner) external payable {
        require(winnerOf[round] == address(0), "awarded");
        (winnerOf[round], prizeOf[round]) = (winner, msg.value);
    }
    function claim(uint256 round) external {
        (bool ok,) = winnerOf[round].call{value: prizeOf[round], gas: 150_000}("");
        if (ok) prizeOf[round] = 0;
    }
}

// pass: reentrancy
contract RetryablePrize {
    // The prize is cleared first and added back only when the call has reverted.
    mapping(address => uint256) private prizes;
    event Deferred(address indexed winner, uint256 amount);
    function award(address winner) external payable { prizes[winner] += msg.value; }
    function claim() external {
        uint256 amount = prizes[msg.sender];
        prizes[msg.sender] = 0;
        (bool ok,) = msg.sender.call{value: amount, gas: 150_000}("");
        if (!ok) {
            prizes[msg.sender] += amount;
            emit Deferred(msg.sender, amount);
        }
    }
}

// flag: reentrancy
contract SignedPayouts {
    // The nonce rises after the payment, so one signature can be replayed from inside it.
    address immutable signer = msg.sender;
    mapping(address => uint256) public nonces;
    receive() external payable {}
    function cash(uint256 amount, uint8 v, bytes32 r, bytes32 s) external {
        bytes32 digest = keccak256(abi.encode(address(this), msg.sender, amount, nonces[msg.sender]));
        require(ecrecover(digest, v, r, s) == signer, "signature");
        Ether.pay(msg.sender, amount);
        nonces[msg.sender] += 1;
    }
}

// pass: reentrancy
contract SignedCheques {
    // The nonce is consumed while the digest is built.
    address immutable signer = msg.sender;
    mapping(address => uint256) public nonces;
    receive() external payable {}
    function cash(uint256 amount, uint8 v, bytes32 r, bytes32 s) external {
        bytes32 digest = keccak256(abi.encode(address(this), msg.sender, amount, _useNonce(msg.sender)));
        require(ecrecover(digest, v, r, s) == signer, "signature");
        Ether.pay(msg.sender, amount);
    }
    function _useNonce(address who) private returns (uint256) { return nonces[who]++; }
}

// flag: reentrancy
contract UnbondingList {
    // Every entry is paid and the list is deleted only after the loop.
    struct Entry { uint192 amount; uint64 ready; }
    mapping(address => Entry[]) private entries;
    function unbond() external payable { entries[msg.sender].push(Entry(uint192(msg.value), uint64(block.timestamp + 7 days))); }
    function withdrawAll() external {
        Entry[] memory list = entries[msg.sender];
        for (uint256 i; i < list.length; ++i) {
            require(list[i].ready <= block.timestamp, "bonding");
            Ether.pay(msg.sender, list[i].amount);
        }
        delete entries[msg.sender];
    }
}

// pass: reentrancy
contract UnbondingStack {
    // Each pass reads fresh state and pops its entry before paying.
    struct Entry { uint192 amount; uint64 ready; }
    mapping(address => Entry[]) private entries;
    function unbond() external payable { entries[msg.sender].push(Entry(uint192(msg.value), uint64(block.timestamp + 7 days))); }
    function withdrawAll() external {
        Entry[] storage list = entries[msg.sender];
        while (list.length != 0) {
            Entry memory e = list[list.length - 1];
            require(e.ready <= block.timestamp, "bonding");
            list.pop();
            Ether.pay(msg.sender, e.amount);
        }
    }
}

abstract contract HookedToken {
    mapping(address => uint256) public balanceOf;
    constructor() { balanceOf[msg.sender] = 1e24; }
    function _announce(address to, uint256 amount) internal virtual {
        if (to.code.length != 0) IHook(to).notify(amount);
    }
}

// flag: reentrancy
contract PreNotifyToken is HookedToken {
    // The recipient's hook runs between reading the sender's balance and writing it back.
    event Transfer(address indexed from, address indexed to, uint256 amount);
    function transfer(address to, uint256 amount) external returns (bool) {
        uint256 held = balanceOf[msg.sender];
        require(held >= amount, "balance");
        _announce(to, amount);
        balanceOf[msg.sender] = held - amount;
        balanceOf[to] += amount;
        emit Transfer(msg.sender, to, amount);
        return true;
    }
}

// pass: reentrancy
contract QuietToken is HookedToken {
    // The override replaces the recipient's hook with a log, so no call is made.
    event Announced(address indexed to, uint256 amount);
    function transfer(address to, uint256 amount) external returns (bool) {
        uint256 held = balanceOf[msg.sender];
        require(held >= amount, "balance");
        _announce(to, amount);
        balanceOf[msg.sender] = held - amount;
        balanceOf[to] += amount;
        return true;
    }
    function _announce(address to, uint256 amount) internal override { emit Announced(to, amount); }
}

// flag: reentrancy
contract PerCallerLock {
    // The lock is per caller, so an accomplice can claim the same bounty during the payment.
    mapping(address => bool) private inside;
    mapping(bytes32 => uint256) private bounties;
    function post(bytes32 digest) external payable { bounties[digest] += msg.value; }
    function solve(bytes calldata answer) external {
        require(!inside[msg.sender], "inside");
        inside[msg.sender] = true;
        bytes32 digest = keccak256(answer);
        Ether.pay(msg.sender, bounties[digest]);
        delete bounties[digest];
        inside[msg.sender] = false;
    }
}

// pass: reentrancy
contract CurrentSolver {
    // A stored solver address is a contract-wide lock on both entry points.
    address private solver;
    mapping(bytes32 => uint256) private bounties;
    modifier idle() { require(solver == address(0), "in use"); _; }
    function post(bytes32 digest) external payable idle { bounties[digest] += msg.value; }
    function solve(bytes calldata answer) external idle {
        solver = msg.sender;
        bytes32 digest = keccak256(answer);
        Ether.pay(msg.sender, bounties[digest]);
        delete bounties[digest];
        delete solver;
    }
}
