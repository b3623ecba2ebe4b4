// SPDX-License-Identifier: MIT
// These cases are model-labelled: a language model wrote them and chose each verdict. A label speaks only for the rule it names.
pragma solidity ^0.8.24;

interface IERC20 {
    function transfer(address to, uint256 amount) external returns (bool);
    function transferFrom(address from, address to, uint256 amount) external returns (bool);
}

library Funds {
    error Failed();
    function pay(address to, uint256 amount) internal {
        (bool ok,) = to.call{value: amount}("");
        if (!ok) revert Failed();
    }
    function pull(IERC20 token, uint256 amount) internal {
        if (!token.transferFrom(msg.sender, address(this), amount)) revert Failed();
    }
    function push(IERC20 token, address to, uint256 amount) internal {
        if (!token.transfer(to, amount)) revert Failed();
    }
}

library RawMath {
    function plus(uint256 a, uint256 b) internal pure returns (uint256) { unchecked { return a + b; } }
    function minus(uint256 a, uint256 b) internal pure returns (uint256) { unchecked { return a - b; } }
    function mulWad(uint256 a, uint256 b) internal pure returns (uint256 c) {
        assembly { c := div(mul(a, b), 1000000000000000000) }
    }
}

library GuardedMath {
    function mulWad(uint256 a, uint256 b) internal pure returns (uint256 c) {
        assembly {
            if mul(b, gt(a, div(not(0), b))) { mstore(0, 0xbac65e5b) revert(0x1c, 4) }
            c := div(mul(a, b), 1000000000000000000)
        }
    }
    function tryMul(uint256 a, uint256 b) internal pure returns (bool, uint256) {
        unchecked {
            if (a == 0) return (true, 0);
            uint256 c = a * b;
            return (c / a == b, c);
        }
    }
    function floorSub(uint256 a, uint256 b) internal pure returns (uint256 c) {
        assembly { c := mul(gt(a, b), sub(a, b)) }
    }
}

abstract contract Owned {
    error NotOwner();
    address public owner = msg.sender;
    modifier onlyOwner() { if (msg.sender != owner) revert NotOwner(); _; }
}

abstract contract FixedSupply {
    error Insufficient();
    event Transfer(address indexed from, address indexed to, uint256 amount);
    uint256 public totalSupply = 1e27;
    mapping(address => uint256) public balanceOf;
    constructor() { balanceOf[msg.sender] = 1e27; }
}

// flag: integer-overflow
contract PayrollToken is FixedSupply {
    // The running total wraps, so huge credits pass the balance check.
    function disperse(address[] calldata staff, uint256[] calldata wages) external {
        uint256 total;
        for (uint256 i; i < staff.length; ++i) {
            unchecked { total += wages[i]; }
            balanceOf[staff[i]] += wages[i];
        }
        if (balanceOf[msg.sender] < total) revert Insufficient();
        balanceOf[msg.sender] -= total;
    }
}

// pass: integer-overflow
contract StipendToken is FixedSupply {
    // Each unchecked credit mirrors a checked debit of the same amount.
    function disperse(address[] calldata staff, uint256[] calldata wages) external {
        for (uint256 i; i < staff.length;) {
            uint256 wage = wages[i];
            balanceOf[msg.sender] -= wage;
            unchecked {
                balanceOf[staff[i]] += wage;
                ++i;
            }
        }
    }
}

// flag: integer-overflow
contract DelegatedSpendToken is FixedSupply {
    // The allowance is compared with the amount but the balance is not.
    mapping(address => mapping(address => uint256)) public allowance;
    function approve(address spender, uint256 amount) external { allowance[msg.sender][spender] = amount; }
    function transferFrom(address from, address to, uint256 amount) external returns (bool) {
        uint256 allowed = allowance[from][msg.sender];
        if (allowed < amount) revert Insufficient();
        unchecked {
            allowance[from][msg.sender] = allowed - amount;
            balanceOf[from] -= amount;
            balanceOf[to] += amount;
        }
        emit Transfer(from, to, amount);
        return true;
    }
}

// pass: integer-overflow
contract CommunityToken is FixedSupply {
    // Allowance and balance are both compared first; the credit and the supply cut mirror the debit.
    mapping(address => mapping(address => uint256)) public allowance;
    function approve(address spender, uint256 amount) external { allowance[msg.sender][spender] = amount; }
    function transferFrom(address from, address to, uint256 amount) external returns (bool) {
        uint256 allowed = allowance[from][msg.sender];
        uint256 held = balanceOf[from];
        if (allowed < amount || held < amount) revert Insufficient();
        unchecked {
            if (allowed != type(uint256).max) allowance[from][msg.sender] = allowed - amount;
            balanceOf[from] = held - amount;
            if (to == address(0)) totalSupply -= amount;
            else balanceOf[to] += amount;
        }
        emit Transfer(from, to, amount);
        return true;
    }
}

// flag: integer-overflow
contract EditionSale {
    // Only a minimum order is enforced, so the cost wraps to almost nothing.
    error BadOrder();
    uint256 constant PRICE = 0.08 ether;
    mapping(uint256 => mapping(address => uint256)) public copies;
    function collect(uint256 edition, uint256 quantity) external payable {
        if (quantity < 2) revert BadOrder();
        uint256 cost;
        unchecked { cost = quantity * PRICE; }
        if (msg.value < cost) revert BadOrder();
        copies[edition][msg.sender] += quantity;
    }
}

// pass: integer-overflow
contract PosterSale {
    // The modifier bounds the quantity before the unchecked product.
    error BadOrder();
    uint256 constant PRICE = 0.08 ether;
    mapping(uint256 => mapping(address => uint256)) public copies;
    modifier sane(uint256 quantity) { if (quantity == 0 || quantity > 25) revert BadOrder(); _; }
    function collect(uint256 edition, uint256 quantity) external payable sane(quantity) {
        uint256 cost;
        unchecked { cost = quantity * PRICE; }
        if (msg.value != cost) revert BadOrder();
        copies[edition][msg.sender] += quantity;
    }
}

// flag: integer-overflow
contract EscrowLock {
    // A large extension wraps the 40-bit end time into the past.
    struct Lock { uint216 amount; uint40 end; }
    mapping(address => Lock) public locks;
    function open() external payable {
        require(locks[msg.sender].amount == 0, "open");
        locks[msg.sender] = Lock(uint216(msg.value), uint40(block.timestamp + 180 days));
    }
    function extend(uint40 extra) external {
        Lock storage l = locks[msg.sender];
        unchecked { l.end += extra; }
    }
    function release() external {
        Lock memory l = locks[msg.sender];
        require(block.timestamp >= l.end, "locked");
        delete locks[msg.sender];
        Funds.pay(msg.sender, l.amount);
    }
}

// pass: integer-overflow
contract TermLock {
    // The 40-bit sum is compared with its old value before it is stored.
    struct Lock { uint216 amount; uint40 end; }
    mapping(address => Lock) public locks;
    function open() external payable {
        require(locks[msg.sender].amount == 0, "open");
        locks[msg.sender] = Lock(uint216(msg.value), uint40(block.timestamp + 180 days));
    }
    function extend(uint40 extra) external {
        Lock storage l = locks[msg.sender];
        uint40 end;
        unchecked { end = l.end + extra; }
        require(end > l.end, "not later");
        l.end = end;
    }
    function release() external {
        Lock memory l = locks[msg.sender];
        require(block.timestamp >= l.end, "locked");
        delete locks[msg.sender];
        Funds.pay(msg.sender, l.amount);
    }
}

// pass: integer-overflow
contract YulLedger {
    // The assembly debit is guarded and the credit mirrors it.
    uint256 constant SEED = 0x5c1e9a07;
    constructor() {
        assembly { mstore(0x0c, SEED) mstore(0, caller()) sstore(keccak256(0x0c, 0x20), 1000000000000000000000000) }
    }
    function transfer(address to, uint256 amount) external returns (bool) {
        assembly {
            mstore(0x0c, SEED)
            mstore(0, caller())
            let fromSlot := keccak256(0x0c, 0x20)
            let held := sload(fromSlot)
            if gt(amount, held) { mstore(0, 0xf4d678b8) revert(0x1c, 4) }
            sstore(fromSlot, sub(held, amount))
            mstore(0, to)
            let toSlot := keccak256(0x0c, 0x20)
            sstore(toSlot, add(sload(toSlot), amount))
        }
        return true;
    }
}

// flag: integer-overflow
contract YulCredits {
    // The guard is a signed comparison, so an amount with its top bit set passes and the debit wraps.
    mapping(address => uint256) public credits;
    constructor() { credits[msg.sender] = 1e24; }
    function transfer(address to, uint256 amount) external returns (bool) {
        assembly {
            mstore(0, caller())
            mstore(0x20, credits.slot)
            let fromSlot := keccak256(0, 0x40)
            let held := sload(fromSlot)
            if sgt(amount, held) { revert(0, 0) }
            sstore(fromSlot, sub(held, amount))
            mstore(0, to)
            let toSlot := keccak256(0, 0x40)
            sstore(toSlot, add(sload(toSlot), amount))
        }
        return true;
    }
}

// flag: integer-overflow
contract ReserveAccount {
    // The subtraction wraps before it is compared with the minimum balance.
    uint256 constant MINIMUM = 0.01 ether;
    mapping(address => uint256) public deposits;
    function deposit() external payable { deposits[msg.sender] += msg.value; }
    function withdraw(uint256 amount) external {
        unchecked {
            uint256 left = deposits[msg.sender] - amount;
            require(left >= MINIMUM, "keep the minimum");
            deposits[msg.sender] = left;
        }
        Funds.pay(msg.sender, amount);
    }
}

// pass: integer-overflow
contract CurrentAccount {
    // A wrapped difference exceeds the old balance, and that is rejected.
    mapping(address => uint256) public deposits;
    function deposit() external payable { deposits[msg.sender] += msg.value; }
    function withdraw(uint256 amount) external {
        uint256 held = deposits[msg.sender];
        unchecked {
            uint256 left = held - amount;
            require(left <= held, "overdrawn");
            deposits[msg.sender] = left;
        }
        Funds.pay(msg.sender, amount);
    }
}

// flag: integer-overflow
contract PerpBook {
    // The signed position wraps from very long to very short.
    struct Position { int128 size; uint64 updated; }
    mapping(bytes32 => mapping(address => Position)) public positions;
    event Traded(bytes32 indexed market, int128 size);
    function trade(bytes32 market, int128 delta) external {
        require(delta != 0, "empty");
        Position storage p = positions[market][msg.sender];
        unchecked { p.size += delta; }
        p.updated = uint64(block.timestamp);
        emit Traded(market, p.size);
    }
}

// pass: integer-overflow
contract FuturesBook {
    // Two int128 values are added in 256 bits and the sum is range-checked.
    error OutOfRange();
    struct Position { int128 size; uint64 updated; }
    mapping(bytes32 => mapping(address => Position)) public positions;
    function trade(bytes32 market, int128 delta) external {
        Position storage p = positions[market][msg.sender];
        int256 next;
        unchecked { next = int256(p.size) + int256(delta); }
        if (next > type(int128).max || next < type(int128).min) revert OutOfRange();
        p.size = int128(next);
        p.updated = uint64(block.timestamp);
    }
}

// flag: integer-overflow
contract SeatLicences {
    // Both factors are 64-bit, so the product wraps before it is widened.
    uint64 constant SEAT_PRICE = 0.05 ether;
    mapping(address => uint256) public seats;
    function subscribe(uint64 count) external payable {
        require(msg.value == _quote(count), "price");
        seats[msg.sender] += count;
    }
    function _quote(uint64 count) private pure returns (uint256) {
        unchecked { return uint256(count * SEAT_PRICE); }
    }
}

// pass: integer-overflow
contract NodeLicences {
    // The factors are widened first; 64 by 96 bits fits a word.
    uint96 public nodePrice;
    mapping(address => uint256) public nodes;
    constructor(uint96 price) { nodePrice = price; }
    function subscribe(uint64 count) external payable {
        require(msg.value == _quote(count), "price");
        nodes[msg.sender] += count;
    }
    function _quote(uint64 count) private view returns (uint256) {
        unchecked { return uint256(count) * nodePrice; }
    }
}

// flag: integer-overflow
contract RelayedToken is FixedSupply {
    // Amount plus tip wraps inside the library and passes the balance check.
    using RawMath for uint256;
    function transferWithTip(address to, uint256 amount, address relayer, uint256 tip) external {
        uint256 debit = amount.plus(tip);
        if (balanceOf[msg.sender] < debit) revert Insufficient();
        balanceOf[msg.sender] -= debit;
        balanceOf[to] += amount;
        balanceOf[relayer] += tip;
        emit Transfer(msg.sender, to, amount);
    }
}

// pass: integer-overflow
contract TippedToken is FixedSupply {
    // Each raw library subtraction follows its own comparison; the adds are checked.
    using RawMath for uint256;
    function transferWithTip(address to, uint256 amount, address relayer, uint256 tip) external {
        uint256 held = balanceOf[msg.sender];
        if (held < amount) revert Insufficient();
        held = held.minus(amount);
        if (held < tip) revert Insufficient();
        balanceOf[msg.sender] = held.minus(tip);
        balanceOf[to] += amount;
        balanceOf[relayer] += tip;
    }
}

// flag: integer-overflow
contract ShareWindow {
    // The assembly fixed-point product has no guard, so many shares cost few assets.
    IERC20 immutable asset;
    uint256 public sharePrice = 1.07e18;
    mapping(address => uint256) public shares;
    constructor(IERC20 a) { asset = a; }
    function mint(uint256 wanted, address receiver) external returns (uint256 assets) {
        assets = RawMath.mulWad(wanted, sharePrice);
        Funds.pull(asset, assets);
        shares[receiver] += wanted;
    }
}

// pass: integer-overflow
contract UnitWindow {
    // The assembly product is preceded by a division-based bound.
    IERC20 immutable asset;
    uint256 public unitPrice = 1.07e18;
    mapping(address => uint256) public units;
    constructor(IERC20 a) { asset = a; }
    function mint(uint256 wanted, address receiver) external returns (uint256 assets) {
        assets = GuardedMath.mulWad(wanted, unitPrice);
        Funds.pull(asset, assets);
        units[receiver] += wanted;
    }
}

// flag: integer-overflow
contract HeroSheet {
    // The three bytes are summed in 8 bits, so 200 + 50 + 6 fits a budget of 30.
    struct Stats { uint8 strength; uint8 agility; uint8 wisdom; }
    mapping(address => Stats) public heroes;
    event Rolled(address indexed player);
    function create(Stats calldata s) external {
        unchecked { require(s.strength + s.agility + s.wisdom <= 30, "budget"); }
        heroes[msg.sender] = s;
        emit Rolled(msg.sender);
    }
}

// pass: integer-overflow
contract PilotSheet {
    // The first byte is widened, so the sum is at most 765 in 16 bits.
    struct Stats { uint8 aim; uint8 nerve; uint8 repair; }
    mapping(address => Stats) public pilots;
    event Rolled(address indexed player);
    function create(Stats calldata s) external {
        unchecked { require(uint16(s.aim) + s.nerve + s.repair <= 30, "budget"); }
        pilots[msg.sender] = s;
        emit Rolled(msg.sender);
    }
}

// flag: integer-overflow
contract GaugeBallot {
    // The 16-bit total of the weights wraps below 10000.
    mapping(address => bool) public voted;
    mapping(uint256 => uint256) public gaugeWeight;
    function vote(uint16[] memory weights) external {
        require(!voted[msg.sender] && weights.length <= 12, "ballot");
        voted[msg.sender] = true;
        uint16 used;
        for (uint256 g; g < weights.length; ++g) {
            unchecked { used += weights[g]; }
            gaugeWeight[g] += weights[g];
        }
        require(used <= 10_000, "over 100%");
    }
}

// pass: integer-overflow
contract PoolBallot {
    // At most twelve 16-bit weights are summed in a full word.
    mapping(address => bool) public voted;
    mapping(uint256 => uint256) public poolWeight;
    function vote(uint16[] memory weights) external {
        require(!voted[msg.sender] && weights.length <= 12, "ballot");
        voted[msg.sender] = true;
        uint256 used;
        for (uint256 g; g < weights.length; ++g) {
            unchecked { used += weights[g]; }
            poolWeight[g] += weights[g];
        }
        require(used <= 10_000, "over 100%");
    }
}

// flag: integer-overflow
contract StorageRental {
    // The addition-style check misses a product that wraps to a value above the price.
    mapping(address => uint256) public bytesRented;
    uint256 public weiPerByte = 3 gwei;
    function rent(uint256 size) external payable {
        uint256 cost;
        unchecked { cost = size * weiPerByte; }
        require(cost >= weiPerByte, "overflow");
        require(msg.value >= cost, "underpaid");
        bytesRented[msg.sender] += size;
    }
}

// pass: integer-overflow
contract BandwidthRental {
    // The product is divided back and compared with its factor.
    mapping(address => uint256) public byteDays;
    function rent(uint256 size, uint256 term) external payable {
        require(size != 0, "empty");
        uint256 volume;
        unchecked { volume = size * term; }
        require(volume / size == term, "overflow");
        require(msg.value >= volume * 3 gwei, "underpaid");
        byteDays[msg.sender] += volume;
    }
}

// flag: integer-overflow
contract LimitOrders {
    // The success flag of tryMul is dropped and the wrapped product is escrowed.
    struct Order { address maker; uint256 lots; uint256 price; }
    Order[] public orders;
    IERC20 immutable quote;
    constructor(IERC20 q) { quote = q; }
    function bid(uint256 lots, uint256 price) external {
        (, uint256 notional) = GuardedMath.tryMul(lots, price);
        orders.push(Order(msg.sender, lots, price));
        Funds.pull(quote, notional);
    }
}

// pass: integer-overflow
contract StandingOrders {
    // The success flag of tryMul is enforced by the caller.
    error TooLarge();
    struct Order { address maker; uint256 lots; uint256 price; }
    Order[] public orders;
    IERC20 immutable quote;
    constructor(IERC20 q) { quote = q; }
    function bid(uint256 lots, uint256 price) external {
        (bool fits, uint256 notional) = GuardedMath.tryMul(lots, price);
        if (!fits) revert TooLarge();
        orders.push(Order(msg.sender, lots, price));
        Funds.pull(quote, notional);
    }
}

// flag: integer-overflow
contract ExitFeeStaking {
    // The check covers the amount, but amount plus fee is subtracted.
    uint256 constant EXIT_FEE = 0.002 ether;
    mapping(address => uint256) public staked;
    function stake() external payable { staked[msg.sender] += msg.value; }
    function unstake(uint256 amount) external {
        uint256 held = staked[msg.sender];
        require(amount <= held, "too much");
        unchecked { staked[msg.sender] = held - amount - EXIT_FEE; }
        Funds.pay(msg.sender, amount);
    }
}

// pass: integer-overflow
contract HaircutStaking {
    // The fee is a fraction of the amount, so the payout cannot go below zero.
    mapping(address => uint256) public staked;
    uint256 public fees;
    function stake() external payable { staked[msg.sender] += msg.value; }
    function unstake(uint256 amount) external {
        staked[msg.sender] -= amount;
        uint256 fee = amount / 200;
        fees += fee;
        uint256 net;
        unchecked { net = amount - fee; }
        Funds.pay(msg.sender, net);
    }
}

// flag: integer-overflow
contract ItemBurner {
    // Every id is checked before any is debited, so a repeated id wraps its balance.
    mapping(uint256 => mapping(address => uint256)) public balanceOf;
    function buy(uint256 id) external payable { balanceOf[id][msg.sender] += msg.value / 1e15; }
    function burnBatch(uint256[] calldata ids, uint256[] calldata amounts) external {
        for (uint256 i; i < ids.length; ++i) {
            require(balanceOf[ids[i]][msg.sender] >= amounts[i], "short");
        }
        for (uint256 i; i < ids.length; ++i) {
            unchecked { balanceOf[ids[i]][msg.sender] -= amounts[i]; }
        }
    }
}

// pass: integer-overflow
contract ItemSmelter {
    // Each pass reads, checks and debits the same balance.
    error Short(uint256 id);
    mapping(uint256 => mapping(address => uint256)) public balanceOf;
    function buy(uint256 id) external payable { balanceOf[id][msg.sender] += msg.value / 1e15; }
    function burnBatch(uint256[] calldata ids, uint256[] calldata amounts) external {
        unchecked {
            for (uint256 i; i < ids.length; ++i) {
                if (balanceOf[ids[i]][msg.sender] < amounts[i]) revert Short(ids[i]);
                balanceOf[ids[i]][msg.sender] -= amounts[i];
            }
        }
    }
}

// flag: integer-overflow
contract FlashBudget {
    // The transient running total wraps back under the per-transaction limit.
    uint256 constant LIMIT = 1_000_000e18;
    mapping(address => uint256) public minted;
    function draw(uint256 amount, address to) external {
        assembly {
            let used := add(tload(0x11), amount)
            if gt(used, LIMIT) { revert(0, 0) }
            tstore(0x11, used)
        }
        minted[to] += amount;
    }
}

// pass: integer-overflow
contract FlashQuota {
    // The transient sum is tested for a carry as well as against the limit.
    uint256 constant LIMIT = 1_000_000e18;
    mapping(address => uint256) public minted;
    function draw(uint256 amount, address to) external {
        assembly {
            let used := add(tload(0x11), amount)
            if or(lt(used, amount), gt(used, LIMIT)) { revert(0, 0) }
            tstore(0x11, used)
        }
        minted[to] += amount;
    }
}

// flag: integer-overflow
contract FaucetAllowance {
    // The 96-bit sum wraps under the wallet cap.
    struct Wallet { uint96 taken; uint32 visits; }
    uint96 constant CAP = 500e18;
    mapping(address => Wallet) public wallets;
    mapping(address => uint256) public balanceOf;
    modifier withinCap(uint96 amount) {
        Wallet storage w = wallets[msg.sender];
        unchecked { w.taken += amount; }
        require(w.taken <= CAP, "cap");
        _;
    }
    function drip(uint96 amount) external withinCap(amount) { balanceOf[msg.sender] += amount; }
}

// pass: integer-overflow
contract FaucetHeadroom {
    // The amount is compared with the checked headroom, so the sum stays under the cap.
    struct Wallet { uint96 taken; uint64 visits; }
    uint96 constant CAP = 500e18;
    mapping(address => Wallet) public wallets;
    mapping(address => uint256) public balanceOf;
    function drip(uint96 amount) external {
        Wallet storage w = wallets[msg.sender];
        require(amount <= CAP - w.taken, "cap");
        unchecked { w.taken += amount; ++w.visits; }
        balanceOf[msg.sender] += amount;
    }
}

// flag: integer-overflow
contract FundingLedger {
    // The signed check covers only positive deltas; a negative one wraps the total upward.
    mapping(address => int256) public exposure;
    event Adjusted(address indexed trader, int256 exposure);
    function adjust(int256 delta) external {
        int256 old = exposure[msg.sender];
        int256 next;
        unchecked { next = old + delta; }
        require(delta < 0 || next >= old, "overflow");
        exposure[msg.sender] = next;
        emit Adjusted(msg.sender, next);
    }
}

// pass: integer-overflow
contract HedgeLedger {
    // The signed check covers both directions.
    mapping(address => int256) public exposure;
    event Adjusted(address indexed trader, int256 exposure);
    function adjust(int256 delta) external {
        int256 old = exposure[msg.sender];
        int256 next;
        unchecked { next = old + delta; }
        require((delta >= 0 && next >= old) || (delta < 0 && next < old), "overflow");
        exposure[msg.sender] = next;
        emit Adjusted(msg.sender, next);
    }
}

// flag: integer-overflow
contract QuadraticPoll {
    // The square of 2**128 votes costs nothing.
    mapping(address => uint256) public voice;
    mapping(uint256 => uint256) public tally;
    function topUp() external payable { voice[msg.sender] += msg.value / 1 gwei; }
    function vote(uint256 option, uint256 votes) external {
        uint256 cost;
        unchecked { cost = votes ** 2; }
        voice[msg.sender] -= cost;
        tally[option] += votes;
    }
}

// pass: integer-overflow
contract QuadraticGrants {
    // The square of a 128-bit number fits a word.
    mapping(address => uint256) public voice;
    mapping(uint256 => uint256) public tally;
    function topUp() external payable { voice[msg.sender] += msg.value / 1 gwei; }
    function vote(uint256 option, uint128 votes) external {
        uint256 cost = votes;
        unchecked { cost *= cost; }
        voice[msg.sender] -= cost;
        tally[option] += votes;
    }
}

// flag: integer-overflow
contract CollateralDesk {
    // The debt times the ratio wraps, so a huge loan looks covered.
    struct Loan { uint256 collateral; uint256 debt; }
    mapping(address => Loan) public loans;
    mapping(address => uint256) public stable;
    function post() external payable { loans[msg.sender].collateral += msg.value; }
    function borrow(uint256 amount) external {
        Loan storage l = loans[msg.sender];
        l.debt += amount;
        require(_healthy(l), "undercollateralised");
        stable[msg.sender] += amount;
    }
    function _healthy(Loan memory l) internal pure returns (bool) {
        unchecked { return l.debt * 150 / 100 <= l.collateral; }
    }
}

// pass: integer-overflow
contract PawnDesk {
    // The debt is a checked 128-bit field, widened before the product.
    struct Loan { uint128 collateral; uint128 debt; }
    mapping(address => Loan) public loans;
    mapping(address => uint256) public stable;
    function post() external payable { loans[msg.sender].collateral += uint128(msg.value); }
    function borrow(uint128 amount) external {
        Loan storage l = loans[msg.sender];
        l.debt += amount;
        require(_healthy(l), "undercollateralised");
        stable[msg.sender] += amount;
    }
    function _healthy(Loan memory l) internal pure returns (bool) {
        unchecked { return uint256(l.debt) * 150 / 100 <= l.collateral; }
    }
}

// flag: integer-overflow
contract VoteMover {
    // The guard reads the recipient's votes while the sender's are debited.
    mapping(address => uint224) public votes;
    event Moved(address indexed from, address indexed to, uint224 amount);
    constructor() { votes[msg.sender] = 1e26; }
    function move(address to, uint224 amount) external { _move(msg.sender, to, amount); }
    function _move(address from, address to, uint224 amount) private {
        require(votes[to] >= amount, "not enough votes");
        unchecked { votes[from] -= amount; }
        votes[to] += amount;
        emit Moved(from, to, amount);
    }
}

// pass: integer-overflow
contract VoteLender {
    // The amount is clamped to the sender's votes, and the credit mirrors the debit.
    mapping(address => uint224) public votes;
    constructor() { votes[msg.sender] = 1e26; }
    function move(address to, uint224 wanted) external returns (uint224 amount) {
        uint224 held = votes[msg.sender];
        amount = wanted < held ? wanted : held;
        unchecked {
            votes[msg.sender] = held - amount;
            votes[to] += amount;
        }
    }
}

// flag: integer-overflow
contract CreditRepayment {
    // Paying more than is owed wraps the 112-bit debt.
    struct Line { uint112 debt; uint112 limit; uint32 opened; }
    mapping(address => Line) public lines;
    IERC20 immutable usd;
    constructor(IERC20 t) { usd = t; }
    function borrow(uint112 amount) external {
        lines[msg.sender].debt += amount;
        require(lines[msg.sender].debt <= 1000e6, "limit");
        Funds.push(usd, msg.sender, amount);
    }
    function repayFor(address borrower, uint112 amount) external {
        Funds.pull(usd, amount);
        unchecked { lines[borrower].debt -= amount; }
    }
}

// pass: integer-overflow
contract CreditWriteDown {
    // The branchless subtraction is multiplied by zero whenever it would wrap.
    mapping(address => uint256) public debt;
    IERC20 immutable usd;
    constructor(IERC20 t) { usd = t; }
    function borrow(uint256 amount) external {
        debt[msg.sender] += amount;
        require(debt[msg.sender] <= 1000e6, "limit");
        Funds.push(usd, msg.sender, amount);
    }
    function repayFor(address borrower, uint256 amount) external {
        Funds.pull(usd, amount);
        debt[borrower] = GuardedMath.floorSub(debt[borrower], amount);
    }
}

// flag: integer-overflow
contract StreamOpener {
    // A stop before the start wraps the stored duration.
    struct Stream { address to; uint48 start; uint48 duration; uint256 deposit; }
    Stream[] public streams;
    function open(address to, uint48 start, uint48 stop) external payable returns (uint256) {
        require(start >= block.timestamp && stop != start, "times");
        uint48 duration;
        unchecked { duration = stop - start; }
        streams.push(Stream(to, start, duration, msg.value));
        return streams.length - 1;
    }
}

// pass: integer-overflow
contract CliffOpener {
    // Start, cliff and stop are ordered, so stop is above start by transitivity.
    struct Grant { address to; uint48 start; uint48 duration; uint256 deposit; }
    Grant[] public grants;
    function open(address to, uint48 start, uint48 cliff, uint48 stop) external payable returns (uint256) {
        require(start <= cliff, "cliff");
        require(cliff < stop, "stop");
        unchecked {
            grants.push(Grant(to, start, stop - start, msg.value));
            return grants.length - 1;
        }
    }
}

// flag: integer-overflow
contract RangeMaker {
    // The 24-bit signed width wraps negative and passes the maximum.
    struct Range { int24 lower; int24 upper; uint128 liquidity; }
    mapping(address => Range) public ranges;
    int24 constant MAX_WIDTH = 2000;
    function place(int24 lower, int24 upper) external payable {
        require(lower < upper && ranges[msg.sender].liquidity == 0, "range");
        unchecked { require(upper - lower <= MAX_WIDTH, "too wide"); }
        ranges[msg.sender] = Range(lower, upper, uint128(msg.value));
    }
}

// pass: integer-overflow
contract BandMaker {
    // Both ticks lie within 887272 of zero, so their difference fits 24 signed bits.
    struct Range { int24 lower; int24 upper; uint128 liquidity; }
    mapping(address => Range) public ranges;
    int24 constant MAX_TICK = 887272;
    function place(int24 lower, int24 upper) external payable {
        require(lower < upper && ranges[msg.sender].liquidity == 0, "range");
        require(lower >= -MAX_TICK && upper <= MAX_TICK, "tick");
        unchecked { require(upper - lower <= 2000, "too wide"); }
        ranges[msg.sender] = Range(lower, upper, uint128(msg.value));
    }
}

// flag: integer-overflow
contract ComputeMarket {
    // Rounding up adds to the raw amount first, so the largest orders cost zero blocks.
    uint256 constant BLOCK_UNITS = 1024;
    mapping(address => uint256) public units;
    function reserve(uint256 amount) external payable {
        require(msg.value == _blocks(amount) * 1 gwei, "price");
        units[msg.sender] += amount;
    }
    function _blocks(uint256 amount) internal pure returns (uint256 n) {
        assembly { n := div(add(amount, sub(BLOCK_UNITS, 1)), BLOCK_UNITS) }
    }
}

// pass: integer-overflow
contract RenderMarket {
    // Rounding up subtracts one from a non-zero amount and adds one to a quotient.
    uint256 constant BLOCK_UNITS = 1024;
    mapping(address => uint256) public units;
    function reserve(uint256 amount) external payable {
        require(msg.value == _blocks(amount) * 1 gwei, "price");
        units[msg.sender] += amount;
    }
    function _blocks(uint256 amount) internal pure returns (uint256) {
        unchecked { return amount == 0 ? 0 : (amount - 1) / BLOCK_UNITS + 1; }
    }
}

// flag: integer-overflow
contract CouponCheckout {
    // The caller's rebate in basis points is never bounded, so the seller's share wraps.
    mapping(address => uint256) public earnings;
    event Paid(address indexed seller, uint256 amount);
    function checkout(address seller, uint256 rebateBps) external payable {
        uint256 rebate = msg.value * rebateBps / 10_000;
        uint256 net;
        unchecked { net = msg.value - rebate; }
        earnings[seller] += net;
        earnings[msg.sender] += rebate;
        emit Paid(seller, net);
    }
}

// pass: integer-overflow
contract ReferralCheckout {
    // The rate is capped, so its complement is positive and the product is checked.
    mapping(address => uint256) public earnings;
    function checkout(address seller, address referrer, uint256 cutBps) external payable {
        require(cutBps <= 1_500, "cut");
        uint256 keepBps;
        unchecked { keepBps = 10_000 - cutBps; }
        uint256 net = msg.value * keepBps / 10_000;
        earnings[seller] += net;
        earnings[referrer] += msg.value - net;
    }
}

// flag: integer-overflow
contract PotionBelt {
    // Drinking with an empty belt wraps the byte to 255.
    struct Player { uint8 potions; uint16 health; uint32 level; }
    mapping(address => Player) public players;
    function buy() external payable {
        require(msg.value == 0.001 ether, "price");
        players[msg.sender].potions += 1;
    }
    function drink(uint8 count) external {
        Player memory p = players[msg.sender];
        require(count > 0 && count <= 3, "sip");
        unchecked { p.potions -= count; }
        p.health = 100;
        players[msg.sender] = p;
    }
}

// pass: integer-overflow
contract ArrowQuiver {
    // The short branch returns early, so the byte is debited only when it covers the count.
    struct Player { uint8 arrows; uint16 health; uint32 level; }
    mapping(address => Player) public players;
    function buy() external payable {
        require(msg.value == 0.001 ether, "price");
        players[msg.sender].arrows += 1;
    }
    function shoot(uint8 count) external returns (bool) {
        Player memory p = players[msg.sender];
        if (count > p.arrows) return false;
        unchecked { p.arrows -= count; }
        players[msg.sender] = p;
        return true;
    }
}

// flag: integer-overflow
contract EtherScatter {
    // The assembly total wraps to msg.value while the single credits stay huge.
    mapping(address => uint256) public owed;
    function scatter(address[] calldata to, uint256[] calldata amounts) external payable {
        require(to.length == amounts.length, "length");
        assembly {
            let total := 0
            for { let i := 0 } lt(i, amounts.length) { i := add(i, 1) } {
                total := add(total, calldataload(add(amounts.offset, shl(5, i))))
            }
            if xor(total, callvalue()) { revert(0, 0) }
        }
        for (uint256 i; i < to.length; ++i) owed[to[i]] += amounts[i];
    }
}

// pass: integer-overflow
contract EtherSprinkle {
    // Each assembly step tests for a carry; the other adds are pointer arithmetic.
    mapping(address => uint256) public owed;
    function scatter(address[] calldata to, uint256[] calldata amounts) external payable {
        require(to.length == amounts.length, "length");
        assembly {
            let total := 0
            for { let i := 0 } lt(i, amounts.length) { i := add(i, 1) } {
                let next := add(total, calldataload(add(amounts.offset, shl(5, i))))
                if lt(next, total) { revert(0, 0) }
                total := next
            }
            if xor(total, callvalue()) { revert(0, 0) }
        }
        for (uint256 i; i < to.length; ++i) owed[to[i]] += amounts[i];
    }
}

// flag: integer-overflow
contract OtcDesk {
    // Either bound alone satisfies the size check, so the product still wraps.
    IERC20 immutable usd;
    struct Deal { uint256 size; uint256 price; }
    mapping(address => Deal) public deals;
    constructor(IERC20 t) { usd = t; }
    function commit(Deal calldata d) external {
        require(d.size <= type(uint128).max || d.price <= type(uint128).max, "too large");
        deals[msg.sender] = d;
        unchecked { Funds.pull(usd, d.size * d.price); }
    }
}

// pass: integer-overflow
contract BlockTradeDesk {
    // One shift of the or-ed factors shows that both are below 2**128.
    IERC20 immutable usd;
    struct Deal { uint256 size; uint256 price; }
    mapping(address => Deal) public deals;
    constructor(IERC20 t) { usd = t; }
    function commit(uint256 size, uint256 price) external {
        require((size | price) >> 128 == 0, "too large");
        deals[msg.sender] = Deal(size, price);
        unchecked { Funds.pull(usd, size * price); }
    }
}

// flag: integer-overflow
contract ProposalClock {
    // Only a minimum delay is enforced; a huge one wraps the execution time into the past.
    mapping(bytes32 => uint256) public readyAt;
    mapping(bytes32 => bool) public enacted;
    function schedule(bytes32 id, uint256 delay) external {
        require(readyAt[id] == 0 && delay >= 2 days, "schedule");
        unchecked { readyAt[id] = block.timestamp + delay; }
    }
    function enact(bytes32 id) external {
        require(readyAt[id] != 0 && block.timestamp >= readyAt[id], "early");
        enacted[id] = true;
    }
}

// pass: integer-overflow
contract MotionClock {
    // Block time plus a 32-bit delay is far from the top of a word.
    mapping(bytes32 => uint256) public readyAt;
    mapping(bytes32 => bool) public enacted;
    function schedule(bytes32 id, uint32 delay) external {
        require(readyAt[id] == 0 && delay >= 2 days, "schedule");
        unchecked { readyAt[id] = block.timestamp + delay; }
    }
    function enact(bytes32 id) external {
        require(readyAt[id] != 0 && block.timestamp >= readyAt[id], "early");
        enacted[id] = true;
    }
}

// flag: integer-overflow
contract PrepaidMeter {
    // The balance is checked, then reduced by a service charge, then debited on the stale check.
    mapping(address => uint256) public prepaid;
    uint256 public revenue;
    function topUp() external payable { prepaid[msg.sender] += msg.value; }
    function cashOut(uint256 amount) external {
        require(prepaid[msg.sender] >= amount, "short");
        _charge(msg.sender);
        unchecked { prepaid[msg.sender] -= amount; }
        Funds.pay(msg.sender, amount);
    }
    function _charge(address user) private {
        uint256 fee = prepaid[user] / 100;
        prepaid[user] -= fee;
        revenue += fee;
    }
}

// pass: integer-overflow
contract PostpaidMeter {
    // The service charge comes first, and an internal function then checks the fresh balance.
    error Short();
    mapping(address => uint256) public prepaid;
    uint256 public revenue;
    function topUp() external payable { prepaid[msg.sender] += msg.value; }
    function cashOut(uint256 amount) external {
        uint256 fee = prepaid[msg.sender] / 100;
        prepaid[msg.sender] -= fee;
        revenue += fee;
        _mustCover(msg.sender, amount);
        unchecked { prepaid[msg.sender] -= amount; }
        Funds.pay(msg.sender, amount);
    }
    function _mustCover(address user, uint256 amount) private view { if (prepaid[user] < amount) revert Short(); }
}

// flag: integer-overflow
contract DecimalBridge {
    // The caller's exponent wraps the scale to zero, so whole tokens are booked for free.
    IERC20 immutable token;
    mapping(address => uint256) public wholeTokens;
    constructor(IERC20 t) { token = t; }
    function lock(uint256 whole, uint256 decimals) external {
        require(decimals >= 18, "precision");
        uint256 raw;
        unchecked { raw = whole * 10 ** decimals; }
        Funds.pull(token, raw);
        wholeTokens[msg.sender] += whole;
    }
}

// pass: integer-overflow
contract TicketDesk {
    // The ids, nonces and per-owner counts only ever rise by one.
    uint256 public nextId;
    mapping(uint256 => address) public ownerOf;
    mapping(address => uint256) public balanceOf;
    mapping(address => uint256) public nonces;
    function issue(address to) external returns (uint256 id) {
        unchecked {
            id = ++nextId;
            balanceOf[to]++;
        }
        ownerOf[id] = to;
    }
    function cancelSignatures() external returns (uint256) { unchecked { return nonces[msg.sender]++; } }
}

// flag: integer-overflow
contract SwapPointsPool {
    // The debit is checked, but the credit is a different, caller-chosen amount that can wrap the recipient's points.
    mapping(address => uint256) public points;
    function buy() external payable { points[msg.sender] += msg.value; }
    function gift(address friend, uint256 amount, uint256 bonus) external {
        points[msg.sender] -= amount;
        unchecked {
            points[friend] += amount + bonus;
        }
    }
}

// pass: integer-overflow
contract CumulativeOracle is Owned {
    // The 32-bit clock and the price accumulator wrap on purpose; only differences are read.
    uint32 public lastTime;
    uint224 public lastPrice;
    uint256 public cumulative;
    function report(uint224 price) external onlyOwner {
        uint32 clock = uint32(block.timestamp % 2 ** 32);
        unchecked {
            uint32 elapsed = clock - lastTime;
            cumulative += uint256(lastPrice) * elapsed;
        }
        lastTime = clock;
        lastPrice = price;
    }
}

// flag: integer-overflow
contract PlotRegistry {
    // First plus count wraps in 32 bits and passes the map boundary.
    struct Claim { address holder; uint32 first; uint32 count; }
    uint32 constant PLOTS = 100_000;
    Claim[] public claims;
    function claim(uint32 first, uint32 count) external payable {
        require(msg.value == 0.1 ether && first < PLOTS, "claim");
        uint32 end;
        unchecked { end = first + count; }
        require(end <= PLOTS, "off the map");
        claims.push(Claim(msg.sender, first, count));
    }
}

// pass: integer-overflow
contract GenomeMixer {
    // A linear congruential step: arithmetic modulo 2**64 is the point.
    mapping(address => uint64) public genome;
    event Mutated(address indexed pet, uint64 genome);
    function mutate(uint64 salt) external {
        uint64 g = genome[msg.sender] ^ salt;
        unchecked { g = g * 6364136223846793005 + 1442695040888963407; }
        g ^= g >> 29;
        genome[msg.sender] = g;
        emit Mutated(msg.sender, g);
    }
}

// flag: integer-overflow
contract OptionWriter {
    // The signed 64-bit product wraps, so a large short needs little margin.
    struct Short { int64 contracts; int64 strike; }
    mapping(address => Short) public shorts;
    function write(int64 contracts, int64 strike) external payable {
        require(contracts > 0 && strike > 0, "positive");
        int64 margin;
        unchecked { margin = contracts * strike; }
        require(int256(msg.value / 1 gwei) >= margin, "margin");
        shorts[msg.sender] = Short(contracts, strike);
    }
}

// pass: integer-overflow
contract MedianQuote {
    // The overflow-free average and a distance taken in the right order.
    struct Quote { uint256 mid; uint256 spread; }
    mapping(address => Quote) public quotes;
    function post(uint256 a, uint256 b) external {
        Quote storage q = quotes[msg.sender];
        unchecked {
            q.mid = (a & b) + ((a ^ b) >> 1);
            q.spread = a > b ? a - b : b - a;
        }
    }
}

// flag: integer-overflow
contract PackedOrderRouter {
    // The fee decoded from calldata can exceed the deposit, and the wrapped rest is stored.
    mapping(address => uint256) public funded;
    uint256 public fees;
    function submit(bytes calldata order) external payable {
        require(order.length == 32, "order");
        uint256 fee;
        uint256 rest;
        assembly {
            fee := shr(160, calldataload(order.offset))
            rest := sub(callvalue(), fee)
        }
        fees += fee;
        funded[msg.sender] += rest;
    }
}

// pass: integer-overflow
contract WrappedCoin {
    // Each balance is bounded by the checked total, and the total falls with a checked debit.
    uint256 public totalSupply;
    mapping(address => uint256) public balanceOf;
    function deposit() external payable {
        totalSupply += msg.value;
        unchecked { balanceOf[msg.sender] += msg.value; }
    }
    function withdraw(uint256 amount) external {
        balanceOf[msg.sender] -= amount;
        unchecked { totalSupply -= amount; }
        Funds.pay(msg.sender, amount);
    }
}

// flag: integer-overflow
contract ScoreKeeper {
    // The carry test uses 256-bit operands but the stored sum is computed in 128 bits.
    struct Entry { uint128 pledged; uint128 paid; }
    mapping(uint256 => Entry) public campaigns;
    event Pledged(uint256 indexed id, uint128 amount);
    function pledge(uint256 id, uint128 amount) external {
        Entry storage e = campaigns[id];
        unchecked {
            require(uint256(e.pledged) + amount >= e.pledged, "overflow");
            e.pledged += amount;
        }
        emit Pledged(id, amount);
    }
}

// pass: integer-overflow
contract ReputationMeter {
    // The sum saturates: a wrapped result is replaced with the maximum.
    mapping(address => uint256) public reputation;
    event Endorsed(address indexed who, uint256 total);
    function endorse(address who, uint256 weight) external {
        uint256 total = _saturatingAdd(reputation[who], weight);
        reputation[who] = total;
        emit Endorsed(who, total);
    }
    function _saturatingAdd(uint256 a, uint256 b) private pure returns (uint256) {
        unchecked { uint256 c = a + b; return c < a ? type(uint256).max : c; }
    }
}

// flag: integer-overflow
contract SponsoredWithdrawals {
    // The balance check runs on only one of the two branches that reach the debit.
    mapping(address => uint256) public balances;
    mapping(address => uint256) public queued;
    function deposit() external payable { balances[msg.sender] += msg.value; }
    function withdraw(uint256 amount, bool instant) external {
        if (instant) require(balances[msg.sender] >= amount, "short");
        else queued[msg.sender] += amount;
        unchecked { balances[msg.sender] -= amount; }
        if (instant) Funds.pay(msg.sender, amount);
    }
}

// pass: integer-overflow
contract AliasInbox {
    // Cross-chain address aliasing is defined modulo 2**160.
    uint160 constant OFFSET = uint160(0x1111000000000000000000000000000000001111);
    struct Message { address sender; bytes32 payload; }
    Message[] public queue;
    function enqueueFor(address origin, bytes32 payload) external {
        queue.push(Message(_alias(origin), payload));
    }
    function _alias(address a) internal pure returns (address) {
        unchecked { return address(uint160(a) + OFFSET); }
    }
}

// flag: integer-overflow
contract RebalanceLimiter {
    // Negating the lowest int256 wraps to itself, which passes the size limit.
    int256 constant MAX_STEP = 1000e18;
    mapping(address => int256) public target;
    function rebalance(int256 delta) external {
        require(_abs(delta) <= MAX_STEP, "step");
        target[msg.sender] += delta;
    }
    function _abs(int256 x) private pure returns (int256) {
        unchecked { return x < 0 ? 0 - x : x; }
    }
}

// pass: integer-overflow
contract FeeGrowthPosition {
    // Fee growth is a modular counter: it may wrap, and only its difference is used.
    struct Position { uint128 liquidity; uint256 growthLast; uint256 owed; }
    uint256 public growth;
    mapping(address => Position) public positions;
    function donate() external payable {
        unchecked { growth += (uint256(uint96(msg.value)) << 128) / 1e18; }
    }
    function update(uint64 added) external {
        Position storage p = positions[msg.sender];
        uint256 delta;
        unchecked { delta = growth - p.growthLast; }
        p.owed += delta * p.liquidity >> 128;
        p.growthLast = growth;
        p.liquidity += added;
    }
}
