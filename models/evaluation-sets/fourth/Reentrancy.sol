// SPDX-License-Identifier: MIT
// These cases are model-labelled: a language model wrote them and chose each verdict. A label speaks only for the rule it names.
pragma solidity ^0.8.24;

interface IToken {
    function transfer(address to, uint256 amount) external returns (bool);
    function transferFrom(address from, address to, uint256 amount) external returns (bool);
    function balanceOf(address who) external view returns (uint256);
}
interface ICollector { function onERC721Received(address, address, uint256, bytes calldata) external returns (bytes4); }
interface IBorrower { function onLoan(uint256 amount, bytes calldata data) external; }
interface IValidator { function isValidSignature(bytes32 digest, bytes calldata proof) external view returns (bytes4); }
interface IHook { function notify(uint256 id) external; }
interface IMarket { function harvest() external; }

library Pay {
    error Failed();
    function out(address to, uint256 amount) internal {
        (bool ok,) = to.call{value: amount}("");
        if (!ok) revert Failed();
    }
}

abstract contract Mutex {
    uint256 private status = 1;
    modifier guarded() { require(status == 1, "reentered"); status = 2; _; status = 1; }
    function _idle() internal view returns (bool) { return status == 1; }
}

abstract contract Collectible {
    mapping(uint256 => address) public ownerOf;
    uint256 public minted;
    function _safeMint(address to) internal {
        uint256 id = ++minted;
        ownerOf[id] = to;
        if (to.code.length != 0) {
            require(ICollector(to).onERC721Received(msg.sender, address(0), id, "") == ICollector.onERC721Received.selector);
        }
    }
}

// flag: reentrancy
contract PresalePass is Collectible {
    // The receiver hook runs before the wallet's allowance is used up.
    mapping(address => uint256) public taken;
    function claim(uint256 count) external {
        require(taken[msg.sender] + count <= 2, "limit");
        for (uint256 i; i < count; ++i) _safeMint(msg.sender);
        taken[msg.sender] += count;
    }
}

// pass: reentrancy
contract CountedPresalePass is Collectible {
    // The allowance, the id and the owner are all written before the hook.
    mapping(address => uint256) public taken;
    function claim() external {
        require(++taken[msg.sender] <= 2, "limit");
        _safeMint(msg.sender);
    }
}

// flag: reentrancy
contract EtherLender {
    // The loan is paid out before the debt is recorded.
    struct Account { uint128 collateral; uint128 debt; }
    mapping(address => Account) public accounts;
    function post() external payable { accounts[msg.sender].collateral += uint128(msg.value); }
    function borrow(uint128 amount) external {
        Account storage a = accounts[msg.sender];
        require((a.debt + amount) * 2 <= a.collateral, "unhealthy");
        Pay.out(msg.sender, amount);
        a.debt += amount;
    }
}

// pass: reentrancy
contract LockedLender is Mutex {
    // The debt is written late, but every entry that touches an account holds the lock.
    struct Account { uint128 collateral; uint128 debt; }
    mapping(address => Account) accounts;
    function post() external payable guarded { accounts[msg.sender].collateral += uint128(msg.value); }
    function borrow(uint128 amount) external guarded {
        Account storage a = accounts[msg.sender];
        require((a.debt + amount) * 2 <= a.collateral, "unhealthy");
        Pay.out(msg.sender, amount);
        a.debt += amount;
    }
}

// flag: reentrancy
contract MovableStake is Mutex {
    // The exit is locked, but the unlocked move hands on the stake while it is being paid.
    mapping(address => uint256) stake;
    function enter() external payable guarded { stake[msg.sender] += msg.value; }
    function move(address to, uint256 amount) external { stake[msg.sender] -= amount; stake[to] += amount; }
    function exit() external guarded {
        Pay.out(msg.sender, stake[msg.sender]);
        stake[msg.sender] = 0;
    }
}

// pass: reentrancy
contract WatchedStake is Mutex {
    // The move does not take the lock but refuses to run while it is held.
    mapping(address => uint256) stake;
    function enter() external payable guarded { stake[msg.sender] += msg.value; }
    function move(address to, uint256 amount) external {
        require(_idle(), "busy");
        stake[msg.sender] -= amount;
        stake[to] += amount;
    }
    function exit() external guarded {
        Pay.out(msg.sender, stake[msg.sender]);
        stake[msg.sender] = 0;
    }
}

// flag: reentrancy
contract WrongSlotGuard {
    // The guard tests one transient slot and sets another.
    mapping(address => uint256) wages;
    modifier once() {
        assembly { if tload(0) { revert(0, 0) } tstore(1, 1) }
        _;
        assembly { tstore(1, 0) }
    }
    function fund(address worker) external payable once { wages[worker] += msg.value; }
    function collect() external once { Pay.out(msg.sender, wages[msg.sender]); delete wages[msg.sender]; }
}

// pass: reentrancy
contract TransientGuard {
    // One transient slot is tested, set and cleared around every entry.
    bytes32 constant SLOT = keccak256("payroll.busy");
    mapping(address => uint256) wages;
    function _mark(bool busy) private {
        bytes32 slot = SLOT;
        assembly { if and(busy, tload(slot)) { revert(0, 0) } tstore(slot, busy) }
    }
    modifier once() { _mark(true); _; _mark(false); }
    function fund(address worker) external payable once { wages[worker] += msg.value; }
    function collect() external once { Pay.out(msg.sender, wages[msg.sender]); delete wages[msg.sender]; }
}

// flag: reentrancy
contract BridgeInbox {
    // A queued message is marked as spent only after its target has run.
    mapping(bytes32 => bool) public approved;
    function queue(address target, bytes calldata data) external payable { approved[keccak256(abi.encode(target, msg.value, data))] = true; }
    function deliver(address target, uint256 value, bytes calldata data) external {
        bytes32 id = keccak256(abi.encode(target, value, data));
        require(approved[id], "unknown");
        (bool ok,) = target.call{value: value}(data);
        if (ok) approved[id] = false;
    }
}

// pass: reentrancy
contract SpendFirstInbox {
    // The message is spent before its target runs; only a log follows.
    event Delivered(bytes32 id, bytes result);
    mapping(bytes32 => bool) public approved;
    function queue(address target, bytes calldata data) external payable { approved[keccak256(abi.encode(target, msg.value, data))] = true; }
    function deliver(address target, uint256 value, bytes calldata data) external {
        bytes32 id = keccak256(abi.encode(target, value, data));
        require(approved[id], "unknown");
        approved[id] = false;
        (bool ok, bytes memory result) = target.call{value: value}(data);
        require(ok);
        emit Delivered(id, result);
    }
}

// flag: reentrancy
contract OutbidRefund {
    // The old leader is refunded while still the leader, and can retract the same bid from inside.
    address public leader;
    uint256 public best;
    function retract() external {
        require(msg.sender == leader);
        uint256 amount = best;
        (leader, best) = (address(0), 0);
        payable(msg.sender).transfer(amount);
    }
    function bid() external payable {
        require(msg.value > best, "low");
        if (leader != address(0)) Pay.out(leader, best);
        leader = msg.sender;
        best = msg.value;
    }
}

// pass: reentrancy
contract StipendRefund {
    // The late writes follow a send that carries only the stipend.
    address public leader;
    uint256 public best;
    mapping(address => uint256) public unclaimed;
    function bid() external payable {
        require(msg.value > best, "low");
        if (leader != address(0) && !payable(leader).send(best)) unclaimed[leader] += best;
        leader = msg.sender;
        best = msg.value;
    }
}

// flag: reentrancy
contract MemoryCopyVesting {
    // The claim is recorded in a memory copy that reaches storage only after the payment.
    struct Grant { uint112 total; uint112 claimed; uint32 unlock; }
    mapping(address => Grant) public grants;
    function grant(address to) external payable { grants[to].total += uint112(msg.value); }
    function claim() external {
        Grant memory g = grants[msg.sender];
        require(block.timestamp >= g.unlock);
        uint112 due = g.total - g.claimed;
        g.claimed += due;
        Pay.out(msg.sender, due);
        grants[msg.sender] = g;
    }
}

// pass: reentrancy
contract PointerVesting {
    // The same update goes through a storage pointer, so it lands before the payment.
    struct Grant { uint112 total; uint112 claimed; uint32 unlock; }
    mapping(address => Grant) public grants;
    function grant(address to) external payable { grants[to].total += uint112(msg.value); }
    function claim() external {
        Grant storage g = grants[msg.sender];
        require(block.timestamp >= g.unlock);
        uint112 due = g.total - g.claimed;
        g.claimed += due;
        Pay.out(msg.sender, due);
    }
}

// flag: reentrancy
contract FlashPool {
    // The reserve cached before the callback misses a deposit made inside it, which then counts as repayment.
    uint256 public reserve;
    mapping(address => uint256) public deposits;
    receive() external payable {}
    function deposit() external payable { deposits[msg.sender] += msg.value; reserve += msg.value; }
    function withdraw(uint256 amount) external {
        deposits[msg.sender] -= amount;
        reserve -= amount;
        payable(msg.sender).transfer(amount);
    }
    function flash(uint256 amount, bytes calldata data) external {
        uint256 held = reserve;
        payable(msg.sender).transfer(amount);
        IBorrower(msg.sender).onLoan(amount, data);
        require(address(this).balance >= held, "unpaid");
        reserve = address(this).balance;
    }
}

// pass: reentrancy
contract PackedLockFlashPool {
    // A packed flag shuts deposits and withdrawals for the length of the loan.
    struct Slot0 { uint240 loans; bool open; }
    Slot0 slot0 = Slot0(0, true);
    mapping(address => uint256) deposits;
    modifier lock() { require(slot0.open, "LOK"); slot0.open = false; _; slot0.open = true; }
    receive() external payable {}
    function deposit() external payable lock { deposits[msg.sender] += msg.value; }
    function withdraw(uint256 amount) external lock { deposits[msg.sender] -= amount; payable(msg.sender).transfer(amount); }
    function flash(uint256 amount, bytes calldata data) external lock {
        uint256 held = address(this).balance;
        payable(msg.sender).transfer(amount);
        IBorrower(msg.sender).onLoan(amount, data);
        require(address(this).balance >= held, "unpaid");
        slot0.loans += 1;
    }
}

// flag: reentrancy
contract AnyTokenZap {
    // A caller-named token runs between two balance readings, so a nested deposit counts twice.
    IToken immutable asset;
    mapping(address => uint256) public shares;
    constructor(IToken a) { asset = a; }
    function deposit(IToken input, uint256 amount) external {
        uint256 held = asset.balanceOf(address(this));
        require(input.transferFrom(msg.sender, address(this), amount));
        shares[msg.sender] += asset.balanceOf(address(this)) - held;
    }
    function withdraw(uint256 amount) external { shares[msg.sender] -= amount; require(asset.transfer(msg.sender, amount)); }
}

// pass: reentrancy
contract FixedMarketHarvest {
    // The code between the two readings is a market that the deployer fixed.
    IToken immutable asset;
    IMarket immutable market;
    uint256 public yield;
    uint256 public last;
    constructor(IToken a, IMarket m) { asset = a; market = m; }
    function harvest() external {
        require(block.timestamp > last + 1 hours);
        uint256 held = asset.balanceOf(address(this));
        market.harvest();
        yield += asset.balanceOf(address(this)) - held;
        last = block.timestamp;
    }
}

// flag: reentrancy
contract SharePricePool is Mutex {
    // Read-only: during the payout the supply has fallen but the reserve has not, and the price view is open.
    uint256 supply;
    uint256 reserve;
    mapping(address => uint256) shares;
    function join() external payable guarded { shares[msg.sender] += msg.value; supply += msg.value; reserve += msg.value; }
    function leave(uint256 amount) external guarded {
        uint256 due = amount * reserve / supply;
        shares[msg.sender] -= amount;
        supply -= amount;
        Pay.out(msg.sender, due);
        reserve -= due;
    }
    function sharePrice() external view returns (uint256) { return reserve * 1e18 / supply; }
}

// pass: reentrancy
contract GuardedPricePool is Mutex {
    // The price view reverts while the lock is held.
    uint256 supply;
    uint256 reserve;
    mapping(address => uint256) shares;
    function join() external payable guarded { shares[msg.sender] += msg.value; supply += msg.value; reserve += msg.value; }
    function leave(uint256 amount) external guarded {
        uint256 due = amount * reserve / supply;
        shares[msg.sender] -= amount;
        supply -= amount;
        Pay.out(msg.sender, due);
        reserve -= due;
    }
    function sharePrice() external view returns (uint256) { require(_idle()); return reserve * 1e18 / supply; }
}

// flag: reentrancy
contract SubscriberRewards {
    // A hook that the user registered earlier runs between reading and clearing the reward.
    mapping(address => IHook) public hooks;
    mapping(address => uint256) public rewards;
    function fund(address who) external payable { rewards[who] += msg.value; }
    function subscribe(IHook hook) external { hooks[msg.sender] = hook; }
    function claim() external {
        uint256 due = rewards[msg.sender];
        if (address(hooks[msg.sender]) != address(0)) try hooks[msg.sender].notify(due) {} catch {}
        rewards[msg.sender] = 0;
        payable(msg.sender).transfer(due);
    }
}

// pass: reentrancy
contract CuratedRewards {
    // Only the owner can choose the hook.
    address immutable owner = msg.sender;
    IHook public hook;
    mapping(address => uint256) public rewards;
    function fund(address who) external payable { rewards[who] += msg.value; }
    function setHook(IHook h) external { require(msg.sender == owner); hook = h; }
    function claim() external {
        uint256 due = rewards[msg.sender];
        if (address(hook) != address(0)) try hook.notify(due) {} catch {}
        rewards[msg.sender] = 0;
        payable(msg.sender).transfer(due);
    }
}

// flag: reentrancy
contract BitmapClaims {
    // The claimed bit is set only after an assembly call with all the gas.
    address[] public members;
    mapping(uint256 => uint256) bits;
    function join() external payable { require(msg.value == 1 ether); members.push(msg.sender); }
    function claim(uint256 index) external {
        require(bits[index >> 8] & (1 << (index & 255)) == 0, "claimed");
        address to = members[index];
        assembly { if iszero(call(gas(), to, 1000000000000000000, 0, 0, 0, 0)) { revert(0, 0) } }
        bits[index >> 8] |= 1 << (index & 255);
    }
}

// pass: reentrancy
contract StipendBitmapClaims {
    // The assembly call forwards no gas beyond the stipend.
    address[] public members;
    mapping(uint256 => uint256) bits;
    function join() external payable { require(msg.value == 1 ether); members.push(msg.sender); }
    function claim(uint256 index) external {
        require(bits[index >> 8] & (1 << (index & 255)) == 0, "claimed");
        address to = members[index];
        assembly { if iszero(call(0, to, 1000000000000000000, 0, 0, 0, 0)) { revert(0, 0) } }
        bits[index >> 8] |= 1 << (index & 255);
    }
}

// flag: reentrancy
contract RefundAll {
    // The list is cleared after the loop, so a backer restarts the refunds from inside one.
    struct Pledge { address backer; uint96 amount; }
    Pledge[] public pledges;
    uint256 immutable end = block.timestamp + 14 days;
    function pledge() external payable { require(block.timestamp < end); pledges.push(Pledge(msg.sender, uint96(msg.value))); }
    function refund() external {
        require(block.timestamp >= end);
        for (uint256 i; i < pledges.length; ++i) {
            (bool ok,) = pledges[i].backer.call{value: pledges[i].amount}("");
            if (!ok) continue;
        }
        delete pledges;
    }
}

// pass: reentrancy
contract PopThenRefund {
    // Each pledge is removed before it is paid, and the next pass reads the list afresh.
    struct Pledge { address backer; uint96 amount; }
    Pledge[] public pledges;
    uint256 immutable end = block.timestamp + 14 days;
    function pledge() external payable { require(block.timestamp < end); pledges.push(Pledge(msg.sender, uint96(msg.value))); }
    function refund() external {
        require(block.timestamp >= end);
        while (pledges.length != 0) {
            Pledge memory p = pledges[pledges.length - 1];
            pledges.pop();
            Pay.out(p.backer, p.amount);
        }
    }
}

// flag: reentrancy
contract ListingMarket {
    // The collection is whatever the buyer named, and the offer is paid again from inside its transfer.
    struct Offer { address buyer; IToken collection; uint256 price; }
    mapping(uint256 => Offer) public offers;
    uint256 public count;
    function offer(IToken collection) external payable { offers[++count] = Offer(msg.sender, collection, msg.value); }
    function accept(uint256 id) external {
        Offer memory o = offers[id];
        require(o.price != 0, "gone");
        require(o.collection.transferFrom(msg.sender, o.buyer, 1));
        delete offers[id];
        payable(msg.sender).transfer(o.price);
    }
}

// pass: reentrancy
contract SettledListingMarket {
    // The offer is deleted before either untrusted call.
    struct Offer { address buyer; IToken collection; uint256 price; }
    mapping(uint256 => Offer) public offers;
    uint256 public count;
    function offer(IToken collection) external payable { offers[++count] = Offer(msg.sender, collection, msg.value); }
    function accept(uint256 id) external {
        Offer memory o = offers[id];
        require(o.price != 0, "gone");
        delete offers[id];
        require(o.collection.transferFrom(msg.sender, o.buyer, 1));
        Pay.out(msg.sender, o.price);
    }
}

// flag: reentrancy
contract WalletVoucher {
    // The wallet is asked by an ordinary call, and the voucher is spent afterwards.
    mapping(address => uint256) public vouchers;
    function issue(address wallet) external payable { vouchers[wallet] += msg.value; }
    function cash(address wallet, bytes calldata proof) external {
        uint256 worth = vouchers[wallet];
        (bool ok, bytes memory answer) = wallet.call(abi.encodeCall(IValidator.isValidSignature, (bytes32(worth), proof)));
        require(ok && abi.decode(answer, (bytes4)) == IValidator.isValidSignature.selector);
        vouchers[wallet] = 0;
        payable(msg.sender).transfer(worth);
    }
}

// pass: reentrancy
contract StaticWalletVoucher {
    // The wallet is asked by a static call.
    mapping(address => uint256) public vouchers;
    function issue(address wallet) external payable { vouchers[wallet] += msg.value; }
    function cash(address wallet, bytes calldata proof) external {
        uint256 worth = vouchers[wallet];
        require(IValidator(wallet).isValidSignature(bytes32(worth), proof) == IValidator.isValidSignature.selector);
        vouchers[wallet] = 0;
        payable(msg.sender).transfer(worth);
    }
}

// flag: reentrancy
contract TrailingCooldown {
    // The modifier records the claim after the body has paid.
    mapping(address => uint256) public nextClaim;
    receive() external payable {}
    modifier daily() {
        require(block.timestamp >= nextClaim[msg.sender], "wait");
        _;
        nextClaim[msg.sender] = block.timestamp + 1 days;
    }
    function drip() external daily { Pay.out(msg.sender, 0.1 ether); }
}

// pass: reentrancy
contract LeadingCooldown {
    // The modifier records the claim before the body pays.
    mapping(address => uint256) public nextClaim;
    receive() external payable {}
    modifier daily() {
        require(block.timestamp >= nextClaim[msg.sender], "wait");
        nextClaim[msg.sender] = block.timestamp + 1 days;
        _;
    }
    function drip() external daily { Pay.out(msg.sender, 0.1 ether); }
}

// flag: reentrancy
contract TwoLockEscrow {
    // Each exit has its own lock, so one can be entered from the other for the same deposit.
    bool cancelling;
    bool releasing;
    mapping(address => uint256) held;
    function open() external payable { held[msg.sender] += msg.value; }
    function cancel() external {
        require(!cancelling);
        cancelling = true;
        Pay.out(msg.sender, held[msg.sender]);
        held[msg.sender] = 0;
        cancelling = false;
    }
    function release(address seller) external {
        require(!releasing);
        releasing = true;
        Pay.out(seller, held[msg.sender]);
        held[msg.sender] = 0;
        releasing = false;
    }
}

// pass: reentrancy
contract StagedEscrow {
    // The deal's own stage is the lock: every entry refuses a deal that is paying.
    enum Stage { None, Funded, Paying, Done }
    struct Deal { address buyer; Stage stage; uint256 amount; }
    mapping(bytes32 => Deal) deals;
    function open(bytes32 id) external payable {
        require(deals[id].stage == Stage.None);
        deals[id] = Deal(msg.sender, Stage.Funded, msg.value);
    }
    function release(bytes32 id, address seller) external {
        Deal storage d = deals[id];
        require(d.stage == Stage.Funded && d.buyer == msg.sender);
        d.stage = Stage.Paying;
        Pay.out(seller, d.amount);
        d.stage = Stage.Done;
    }
}

// flag: reentrancy
contract NotifyingToken {
    // Balances cached before the sender's hook overwrite whatever the hook moved.
    mapping(address => uint256) public balanceOf;
    constructor() { balanceOf[msg.sender] = 1e24; }
    function transfer(address to, uint256 amount) external {
        uint256 left = balanceOf[msg.sender] - amount;
        if (msg.sender.code.length != 0) IHook(msg.sender).notify(amount);
        balanceOf[msg.sender] = left;
        balanceOf[to] += amount;
    }
}

// pass: reentrancy
contract HookFirstToken {
    // The hook runs before anything is read, so nothing is stale.
    mapping(address => uint256) public balanceOf;
    constructor() { balanceOf[msg.sender] = 1e24; }
    function transfer(address to, uint256 amount) external {
        if (msg.sender.code.length != 0) IHook(msg.sender).notify(amount);
        balanceOf[msg.sender] -= amount;
        balanceOf[to] += amount;
    }
}

// flag: reentrancy
contract DeployGrant {
    // The caller's constructor code runs with the grant before the grant is cleared.
    mapping(address => uint256) public grants;
    function award(address team) external payable { grants[team] += msg.value; }
    function launch(bytes memory code) external {
        uint256 amount = grants[msg.sender];
        address made;
        assembly { made := create(amount, add(code, 32), mload(code)) }
        require(made != address(0));
        grants[msg.sender] = 0;
    }
}

// pass: reentrancy
contract PreimageGrant {
    // The only full-gas call before the write goes to the SHA-256 precompile.
    mapping(bytes32 => uint256) public grants;
    function award(bytes32 lock) external payable { grants[lock] += msg.value; }
    function unlock(bytes32 lock, bytes calldata secret) external {
        uint256 amount = grants[lock];
        (bool ok, bytes memory digest) = address(2).call(secret);
        require(ok && bytes32(digest) == lock);
        grants[lock] = 0;
        Pay.out(msg.sender, amount);
    }
}

// flag: reentrancy
contract ChangeBeforeStock {
    // The change goes back before the stock is lowered, so the last items sell many times.
    uint256 public stock = 100;
    mapping(address => uint256) public owned;
    function buy(uint256 count) external payable {
        uint256 left = stock - count;
        uint256 change = msg.value - count * 1 ether;
        if (change != 0) Pay.out(msg.sender, change);
        stock = left;
        owned[msg.sender] += count;
    }
}

// pass: reentrancy
contract TreasuryBeforeStock {
    // The early payment goes to the deployer's treasury; the buyer is called last.
    address immutable treasury = msg.sender;
    uint256 public stock = 100;
    mapping(address => uint256) public owned;
    function buy(uint256 count) external payable {
        uint256 left = stock - count;
        uint256 change = msg.value - count * 1 ether;
        Pay.out(treasury, count * 1 ether);
        stock = left;
        owned[msg.sender] += count;
        if (change != 0) Pay.out(msg.sender, change);
    }
}

library FarmStorage {
    struct Layout { uint256 index; bool busy; mapping(address => uint256) staked; mapping(address => uint256) seen; }
    function layout() internal pure returns (Layout storage l) {
        bytes32 slot = keccak256("farm.layout");
        assembly { l.slot := slot }
    }
}

// flag: reentrancy
contract NamespacedFarm {
    // The reward checkpoint moves after a payment capped at 100000 gas, which is plenty to re-enter.
    function stake() external payable {
        FarmStorage.Layout storage l = FarmStorage.layout();
        l.staked[msg.sender] += msg.value;
        l.seen[msg.sender] = l.index;
    }
    function reward() external payable { FarmStorage.layout().index += msg.value / 1000; }
    function harvest() external {
        FarmStorage.Layout storage l = FarmStorage.layout();
        uint256 due = l.staked[msg.sender] * (l.index - l.seen[msg.sender]) / 1e18;
        (bool ok,) = msg.sender.call{value: due, gas: 100_000}("");
        require(ok);
        l.seen[msg.sender] = l.index;
    }
}

// pass: reentrancy
contract LockedNamespacedFarm {
    // A flag in the namespaced layout locks every entry.
    error Busy();
    modifier exclusive() {
        if (FarmStorage.layout().busy) revert Busy();
        FarmStorage.layout().busy = true;
        _;
        FarmStorage.layout().busy = false;
    }
    function stake() external payable exclusive {
        FarmStorage.Layout storage l = FarmStorage.layout();
        l.staked[msg.sender] += msg.value;
        l.seen[msg.sender] = l.index;
    }
    function reward() external payable exclusive { FarmStorage.layout().index += msg.value / 1000; }
    function harvest() external exclusive {
        FarmStorage.Layout storage l = FarmStorage.layout();
        Pay.out(msg.sender, l.staked[msg.sender] * (l.index - l.seen[msg.sender]) / 1e18);
        l.seen[msg.sender] = l.index;
    }
}

// flag: reentrancy
contract ResettableGuard {
    // Anyone can clear the lock from the callback by running the set-up again.
    uint256 status;
    mapping(address => uint256) bonds;
    modifier guarded() { require(status != 2); status = 2; _; status = 1; }
    function setUp() external { status = 1; }
    function bond() external payable guarded { bonds[msg.sender] += msg.value; }
    function unbond() external guarded { Pay.out(msg.sender, bonds[msg.sender]); bonds[msg.sender] = 0; }
}

// pass: reentrancy
contract CounterGuard {
    // Every entry raises a counter, and the outer call reverts if a nested one moved it.
    uint256 entries;
    mapping(address => uint256) bonds;
    modifier guarded() { uint256 mine = ++entries; _; require(mine == entries, "reentered"); }
    function bond() external payable guarded { bonds[msg.sender] += msg.value; }
    function unbond() external guarded { Pay.out(msg.sender, bonds[msg.sender]); bonds[msg.sender] = 0; }
}

// flag: reentrancy
contract RouteSwapper {
    // The caller's adapter runs while the input is checked but not yet debited, and can withdraw it.
    mapping(address => uint256) public funds;
    function deposit() external payable { funds[msg.sender] += msg.value; }
    function withdraw() external { uint256 all = funds[msg.sender]; funds[msg.sender] = 0; payable(msg.sender).transfer(all); }
    function swap(address adapter, uint256 amount, bytes calldata route) external {
        uint256 left = funds[msg.sender] - amount;
        (bool ok,) = adapter.call{value: amount}(route);
        require(ok);
        funds[msg.sender] = left;
    }
}

// pass: reentrancy
contract VettedHarvester {
    // The caller names the market, but only among those that the owner listed.
    address immutable owner = msg.sender;
    mapping(IMarket => bool) public listed;
    mapping(IMarket => uint256) public lastRun;
    mapping(address => uint256) public tips;
    function list(IMarket market) external { require(msg.sender == owner); listed[market] = true; }
    function run(IMarket market) external {
        require(listed[market] && lastRun[market] + 1 days < block.timestamp);
        market.harvest();
        lastRun[market] = block.timestamp;
        tips[msg.sender] += 1;
    }
}

// flag: reentrancy
contract HookedTokenDividends {
    // The fixed token can run its holder's hook, and the dividend is still unpaid on the books at that point.
    IToken immutable token;
    mapping(address => uint256) public earned;
    mapping(address => uint256) public paid;
    constructor(IToken t) { token = t; }
    function declare(address holder, uint256 amount) external {
        require(token.transferFrom(msg.sender, address(this), amount));
        earned[holder] += amount;
    }
    function collect() external {
        require(token.transfer(msg.sender, earned[msg.sender] - paid[msg.sender]));
        paid[msg.sender] = earned[msg.sender];
    }
}

// pass: reentrancy
contract BookedTokenDividends {
    // Both entries finish their books before the token moves.
    address immutable board = msg.sender;
    IToken immutable token;
    mapping(address => uint256) public earned;
    mapping(address => uint256) public paid;
    constructor(IToken t) { token = t; }
    function declare(address holder, uint256 amount) external {
        require(msg.sender == board);
        earned[holder] += amount;
        require(token.transferFrom(msg.sender, address(this), amount));
    }
    function collect() external {
        uint256 due = earned[msg.sender] - paid[msg.sender];
        paid[msg.sender] = earned[msg.sender];
        require(token.transfer(msg.sender, due));
    }
}
