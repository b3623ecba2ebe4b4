// SPDX-License-Identifier: MIT
// These cases are model-labelled: a language model wrote them and chose each verdict. A label speaks only for the rule it names.
pragma solidity ^0.8.24;

interface IAsset {
    function transfer(address to, uint256 amount) external returns (bool);
    function transferFrom(address from, address to, uint256 amount) external returns (bool);
}

library RawRay {
    function mul(uint256 a, uint256 b) internal pure returns (uint256 c) {
        assembly { c := div(mul(a, b), 1000000000000000000000000000) }
    }
}

library GuardedRay {
    function mul(uint256 a, uint256 b) internal pure returns (uint256 c) {
        assembly {
            if iszero(or(iszero(b), iszero(gt(a, div(not(0), b))))) { revert(0, 0) }
            c := div(mul(a, b), 1000000000000000000000000000)
        }
    }
}

library Attempt {
    function add(uint256 a, uint256 b) internal pure returns (bool, uint256) {
        unchecked {
            uint256 c = a + b;
            if (c < a) return (false, 0);
            return (true, c);
        }
    }
    function mul(uint256 a, uint256 b) internal pure returns (bool, uint256) {
        unchecked {
            if (a == 0) return (true, 0);
            uint256 c = a * b;
            if (c / a != b) return (false, 0);
            return (true, c);
        }
    }
}

type Shares is uint192;
function sharesMinus(Shares a, Shares b) pure returns (Shares) {
    unchecked { return Shares.wrap(Shares.unwrap(a) - Shares.unwrap(b)); }
}
using {sharesMinus as -} for Shares global;

abstract contract Points {
    mapping(address => uint256) public balanceOf;
    uint256 public totalSupply;
    constructor() { balanceOf[msg.sender] = 1e27; totalSupply = 1e27; }
    function _pay(address to, uint256 amount) internal {
        balanceOf[msg.sender] -= amount;
        balanceOf[to] += amount;
    }
}

// flag: integer-overflow
contract PayrollRun is Points {
    // The total of the wages wraps to a small number, while each worker is credited in full.
    struct Wage { address worker; uint256 amount; }
    function run(Wage[] calldata wages) external {
        uint256 total;
        for (uint256 i; i < wages.length;) {
            balanceOf[wages[i].worker] += wages[i].amount;
            unchecked { total += wages[i].amount; ++i; }
        }
        balanceOf[msg.sender] -= total;
    }
}

// pass: integer-overflow
contract PayrollByLine is Points {
    // Only the index is unchecked; the total is checked.
    struct Wage { address worker; uint256 amount; }
    function run(Wage[] calldata wages) external {
        uint256 total;
        for (uint256 i; i < wages.length;) {
            balanceOf[wages[i].worker] += wages[i].amount;
            total += wages[i].amount;
            unchecked { ++i; }
        }
        balanceOf[msg.sender] -= total;
    }
}

// flag: integer-overflow
contract EditionSale {
    // A huge quantity wraps the cost, so the payment check passes for almost nothing.
    error Underpaid();
    mapping(uint256 => mapping(address => uint256)) public copies;
    modifier costs(uint256 quantity) {
        unchecked { if (msg.value < quantity * 0.04 ether) revert Underpaid(); }
        _;
    }
    function collect(uint256 id, uint256 quantity) external payable costs(quantity) {
        copies[id][msg.sender] += quantity;
    }
}

// pass: integer-overflow
contract SmallEditionSale {
    // A 32-bit quantity, widened first, times the price fits with room to spare.
    error Underpaid();
    mapping(uint256 => mapping(address => uint256)) public copies;
    modifier costs(uint256 quantity) {
        unchecked { if (msg.value < quantity * 0.04 ether) revert Underpaid(); }
        _;
    }
    function collect(uint256 id, uint32 quantity) external payable costs(quantity) {
        copies[id][msg.sender] += quantity;
    }
}

// flag: integer-overflow
contract DelegatedSpend is Points {
    // The allowance is lowered without being compared, so a stranger wraps it and spends freely.
    mapping(address => mapping(address => uint256)) public allowance;
    function approve(address spender, uint256 amount) external { allowance[msg.sender][spender] = amount; }
    function transferFrom(address from, address to, uint256 amount) external {
        uint256 allowed = allowance[from][msg.sender];
        require(balanceOf[from] >= amount, "balance");
        unchecked {
            if (allowed != type(uint256).max) allowance[from][msg.sender] = allowed - amount;
            balanceOf[from] -= amount;
        }
        balanceOf[to] += amount;
    }
}

// pass: integer-overflow
contract MeteredSpend is Points {
    // Both subtractions are guarded and the addition mirrors the debit.
    error Short(uint256 have, uint256 want);
    mapping(address => mapping(address => uint256)) public allowance;
    function approve(address spender, uint256 amount) external { allowance[msg.sender][spender] = amount; }
    function transferFrom(address from, address to, uint256 amount) external {
        uint256 allowed = allowance[from][msg.sender];
        if (allowed != type(uint256).max) {
            if (allowed < amount) revert Short(allowed, amount);
            unchecked { allowance[from][msg.sender] = allowed - amount; }
        }
        uint256 held = balanceOf[from];
        if (held < amount) revert Short(held, amount);
        unchecked { balanceOf[from] = held - amount; balanceOf[to] += amount; }
    }
}

// flag: integer-overflow
contract BridgeOutbox is Points {
    // Amount plus relayer fee wraps, so a huge amount is queued against a tiny debit.
    struct Message { address to; uint256 amount; uint256 fee; }
    Message[] public queue;
    function dispatch(Message memory m) external {
        uint256 debit;
        unchecked { debit = m.amount + m.fee; }
        balanceOf[msg.sender] -= debit;
        queue.push(m);
    }
}

// pass: integer-overflow
contract NarrowBridgeOutbox is Points {
    // Two 128-bit fields are added in 256 bits.
    struct Message { address to; uint128 amount; uint128 fee; }
    Message[] public queue;
    function dispatch(Message calldata m) external {
        uint256 debit;
        unchecked { debit = uint256(m.amount) + m.fee; }
        balanceOf[msg.sender] -= debit;
        queue.push(m);
    }
}

// flag: integer-overflow
contract EscrowedVotes is Points {
    // A large extension wraps the 40-bit end into the past and frees the stake at once.
    struct Lock { uint216 amount; uint40 end; }
    mapping(address => Lock) public locks;
    function lock(uint216 amount) external {
        _pay(address(this), amount);
        locks[msg.sender] = Lock(locks[msg.sender].amount + amount, uint40(block.timestamp + 365 days));
    }
    function extend(uint40 extra) external {
        Lock storage l = locks[msg.sender];
        unchecked { l.end += extra; }
    }
    function unlock() external {
        require(block.timestamp >= locks[msg.sender].end);
        balanceOf[address(this)] -= locks[msg.sender].amount;
        balanceOf[msg.sender] += locks[msg.sender].amount;
        delete locks[msg.sender];
    }
}

// pass: integer-overflow
contract NameLease {
    // Block time plus a term of at most ten years cannot wrap 256 bits.
    struct Lease { address holder; uint256 expiry; }
    mapping(bytes32 => Lease) public leases;
    function rent(bytes32 name, uint256 term) external payable {
        require(term >= 28 days && term <= 3650 days, "term");
        require(leases[name].expiry < block.timestamp, "taken");
        unchecked {
            require(msg.value == term * 1 gwei, "price");
            leases[name] = Lease(msg.sender, block.timestamp + term);
        }
    }
}

// flag: integer-overflow
contract WalletQuota {
    // The 16-bit tally wraps under the wallet limit while the full quantity is minted.
    struct Buyer { uint16 minted; uint240 held; }
    mapping(address => Buyer) public buyers;
    function mint(uint16 quantity) external {
        Buyer memory b = buyers[msg.sender];
        unchecked { b.minted += quantity; }
        require(b.minted <= 5, "limit");
        b.held += quantity;
        buyers[msg.sender] = b;
    }
}

// pass: integer-overflow
contract WideWalletQuota {
    // The sum is compared with the limit in 256 bits before the narrow addition.
    struct Buyer { uint16 minted; uint240 held; }
    mapping(address => Buyer) public buyers;
    function mint(uint16 quantity) external {
        Buyer storage b = buyers[msg.sender];
        require(uint256(b.minted) + quantity <= 5, "limit");
        unchecked { b.minted += quantity; }
        b.held += quantity;
    }
}

// flag: integer-overflow
contract SlotLedger {
    // Assembly subtracts from the balance slot with no comparison, then the tokens go out.
    IAsset immutable asset;
    constructor(IAsset a) { asset = a; }
    function deposit(uint256 amount) external {
        require(asset.transferFrom(msg.sender, address(this), amount));
        bytes32 slot = keccak256(abi.encode(msg.sender, 7));
        uint256 held;
        assembly { held := sload(slot) }
        held += amount;
        assembly { sstore(slot, held) }
    }
    function withdraw(uint256 amount) external {
        assembly {
            mstore(0, caller())
            mstore(32, 7)
            let slot := keccak256(0, 64)
            sstore(slot, sub(sload(slot), amount))
        }
        require(asset.transfer(msg.sender, amount));
    }
}

// pass: integer-overflow
contract SeededSlotToken {
    // The debit is guarded in assembly and the credit mirrors it under a fixed supply.
    constructor() {
        assembly { mstore(0x0c, 0x5eed) mstore(0, caller()) sstore(keccak256(0x0c, 0x20), 1000000000000) }
    }
    function transfer(address to, uint256 amount) external returns (bool) {
        assembly {
            mstore(0x0c, 0x5eed)
            mstore(0, caller())
            let source := keccak256(0x0c, 0x20)
            let held := sload(source)
            if gt(amount, held) { mstore(0, 0x11223344) revert(0x1c, 4) }
            sstore(source, sub(held, amount))
            mstore(0, to)
            let target := keccak256(0x0c, 0x20)
            sstore(target, add(sload(target), amount))
        }
        return true;
    }
}

// flag: integer-overflow
contract RayBond is Points {
    // The library multiplies without a guard, so a huge face value costs next to nothing.
    uint256 public discount = 0.95e27;
    mapping(address => uint256) public face;
    function purchase(uint256 amount) external {
        _pay(address(this), RawRay.mul(amount, discount));
        face[msg.sender] += amount;
    }
}

// pass: integer-overflow
contract GuardedRayBond is Points {
    // The library compares with max / b before it multiplies.
    uint256 public discount = 0.95e27;
    mapping(address => uint256) public face;
    function purchase(uint256 amount) external {
        _pay(address(this), GuardedRay.mul(amount, discount));
        face[msg.sender] += amount;
    }
}

// flag: integer-overflow
contract PerpBook {
    // Two large fills wrap the signed 128-bit size and turn a long into a short.
    struct Position { int128 size; uint64 opened; }
    mapping(address => Position) public positions;
    function fill(int128 delta) external {
        Position storage p = positions[msg.sender];
        unchecked { p.size += delta; }
        p.opened = uint64(block.timestamp);
    }
}

// pass: integer-overflow
contract RangedPerpBook {
    // The sum is taken in 256 bits and checked against the narrow range.
    struct Position { int128 size; uint64 opened; }
    mapping(address => Position) public positions;
    function fill(int128 delta) external {
        Position storage p = positions[msg.sender];
        int256 next;
        unchecked { next = int256(p.size) + int256(delta); }
        require(next >= type(int128).min && next <= type(int128).max, "range");
        p.size = int128(next);
        p.opened = uint64(block.timestamp);
    }
}

// flag: integer-overflow
contract ExposureLimit {
    // Negating the most negative order leaves it negative, so it slips under the limit.
    mapping(address => int256) public order;
    function place(int256 size) external {
        int256 magnitude;
        unchecked { magnitude = size < 0 ? -size : size; }
        require(magnitude <= 1_000_000e18, "too large");
        order[msg.sender] = size;
    }
}

// pass: integer-overflow
contract TwoSidedLimit {
    // The order is bounded on both sides before it is negated and scaled.
    mapping(address => int256) public hedge;
    function place(int256 size) external {
        require(size >= -1_000_000e18 && size <= 1_000_000e18, "too large");
        unchecked { hedge[msg.sender] = -size * 3; }
    }
}

// flag: integer-overflow
contract CollateralDesk {
    // The remainder wraps when more is taken than was posted, and then passes the health check.
    mapping(address => uint256) public posted;
    mapping(address => uint256) public debt;
    function post() external payable { posted[msg.sender] += msg.value; }
    function release(uint256 amount) external {
        uint256 left;
        unchecked { left = posted[msg.sender] - amount; }
        require(left >= debt[msg.sender] * 2, "unhealthy");
        posted[msg.sender] = left;
        payable(msg.sender).transfer(amount);
    }
}

// pass: integer-overflow
contract ClampedRelease {
    // The request is clamped to the balance before the subtraction.
    mapping(address => uint256) public posted;
    function post() external payable { posted[msg.sender] += msg.value; }
    function _min(uint256 a, uint256 b) private pure returns (uint256 z) {
        assembly { z := xor(a, mul(xor(a, b), lt(b, a))) }
    }
    function release(uint256 wanted) external {
        uint256 amount = _min(wanted, posted[msg.sender]);
        unchecked { posted[msg.sender] -= amount; }
        payable(msg.sender).transfer(amount);
    }
}

// flag: integer-overflow
contract FeeOnTop is Points {
    // Only the amount is compared with the balance; the fee then takes it below zero.
    function send(address to, uint256 amount) external {
        uint256 fee = amount / 100;
        uint256 held = balanceOf[msg.sender];
        require(held >= amount, "balance");
        unchecked { balanceOf[msg.sender] = held - amount - fee; }
        balanceOf[to] += amount;
        balanceOf[address(this)] += fee;
    }
}

// pass: integer-overflow
contract FeeFromInside is Points {
    // The fee is a fraction of the amount, so the net cannot go below zero.
    function send(address to, uint256 amount) external {
        uint256 fee = amount / 100;
        uint256 net;
        unchecked { net = amount - fee; }
        balanceOf[msg.sender] -= amount;
        balanceOf[to] += net;
        balanceOf[address(this)] += fee;
    }
}

// flag: integer-overflow
contract OperatorShares {
    // The user-defined minus is unchecked, so redeeming more than is held wraps.
    mapping(address => Shares) public held;
    function join() external payable { held[msg.sender] = Shares.wrap(Shares.unwrap(held[msg.sender]) + uint192(msg.value)); }
    function redeem(Shares amount) external {
        held[msg.sender] = held[msg.sender] - amount;
        payable(msg.sender).transfer(Shares.unwrap(amount));
    }
}

// pass: integer-overflow
contract ComparedShares {
    // The unchecked operator runs only after the operands are compared.
    mapping(address => Shares) public held;
    function join() external payable { held[msg.sender] = Shares.wrap(Shares.unwrap(held[msg.sender]) + uint192(msg.value)); }
    function redeem(Shares amount) external {
        require(Shares.unwrap(amount) <= Shares.unwrap(held[msg.sender]), "shares");
        held[msg.sender] = held[msg.sender] - amount;
        payable(msg.sender).transfer(Shares.unwrap(amount));
    }
}

// flag: integer-overflow
contract StreamOpener is Points {
    // Rate times duration is computed in 96 bits and wraps before it is widened.
    struct Stream { address to; uint96 rate; uint32 duration; uint40 start; }
    Stream[] public streams;
    function open(address to, uint96 rate, uint32 duration) external {
        uint256 funding;
        unchecked { funding = rate * duration; }
        _pay(address(this), funding);
        streams.push(Stream(to, rate, duration, uint40(block.timestamp)));
    }
}

// pass: integer-overflow
contract WideStreamOpener is Points {
    // A 96-bit rate times a 32-bit duration always fits the 128 bits it is computed in.
    struct Stream { address to; uint96 rate; uint32 duration; uint40 start; }
    Stream[] public streams;
    function open(address to, uint96 rate, uint32 duration) external {
        uint256 funding;
        unchecked { funding = uint128(rate) * duration; }
        _pay(address(this), funding);
        streams.push(Stream(to, rate, duration, uint40(block.timestamp)));
    }
}

// flag: integer-overflow
contract GaugeBallot {
    // The 16-bit weights wrap to 10000, so a voter casts many times their share.
    mapping(uint256 => uint256) public tally;
    mapping(address => bool) public voted;
    function vote(uint16[] memory weights) external {
        require(!voted[msg.sender]);
        voted[msg.sender] = true;
        uint16 used;
        for (uint256 i; i < weights.length; i++) {
            unchecked { used += weights[i]; }
            tally[i] += weights[i];
        }
        require(used == 10_000, "weights");
    }
}

// pass: integer-overflow
contract WideGaugeBallot {
    // At most 32 weights of 16 bits are summed in 256 bits.
    mapping(uint256 => uint256) public tally;
    mapping(address => bool) public voted;
    function vote(uint16[] calldata weights) external {
        require(!voted[msg.sender] && weights.length <= 32);
        voted[msg.sender] = true;
        uint256 used;
        for (uint256 i; i < weights.length; i++) {
            unchecked { used += weights[i]; }
            tally[i] += weights[i];
        }
        require(used == 10_000, "weights");
    }
}

// flag: integer-overflow
contract TransientCredit {
    // The transient debt wraps back to zero, so credit is kept without being settled.
    mapping(address => uint256) public credit;
    function draw(uint256[] calldata amounts, address[] calldata to) external payable {
        for (uint256 i; i < amounts.length; ++i) {
            uint256 amount = amounts[i];
            assembly { tstore(1, add(tload(1), amount)) }
            credit[to[i]] += amount;
        }
        uint256 owed;
        assembly { owed := tload(1) tstore(1, 0) }
        require(msg.value == owed, "unsettled");
    }
}

// pass: integer-overflow
contract CarryCheckedCredit {
    // The transient sum is tested for a carry before it is stored.
    mapping(address => uint256) public credit;
    function draw(uint256[] calldata amounts, address[] calldata to) external payable {
        for (uint256 i; i < amounts.length; ++i) {
            uint256 amount = amounts[i];
            assembly {
                let sum := add(tload(1), amount)
                if lt(sum, amount) { revert(0, 0) }
                tstore(1, sum)
            }
            credit[to[i]] += amount;
        }
        uint256 owed;
        assembly { owed := tload(1) tstore(1, 0) }
        require(msg.value == owed, "unsettled");
    }
}

// flag: integer-overflow
contract OrderFills {
    // Filled plus a huge amount wraps below the order size, which rewinds the order for reuse.
    struct Order { uint120 size; uint120 filled; bool live; }
    mapping(bytes32 => Order) public orders;
    mapping(bytes32 => mapping(address => uint256)) public bought;
    function list(uint120 size, bytes32 salt) external { orders[keccak256(abi.encode(msg.sender, salt))] = Order(size, 0, true); }
    function take(bytes32 id, uint120 amount) external {
        Order storage o = orders[id];
        unchecked {
            uint120 filled = o.filled + amount;
            require(o.live && filled <= o.size, "overfill");
            o.filled = filled;
        }
        bought[id][msg.sender] += amount;
    }
}

// pass: integer-overflow
contract HeadroomFills {
    // The amount is compared with the checked headroom, so the sum stays within the size.
    struct Order { uint120 size; uint120 filled; bool live; }
    mapping(bytes32 => Order) public orders;
    mapping(bytes32 => mapping(address => uint256)) public bought;
    function list(uint120 size, bytes32 salt) external { orders[keccak256(abi.encode(msg.sender, salt))] = Order(size, 0, true); }
    function take(bytes32 id, uint120 amount) external {
        Order storage o = orders[id];
        require(o.live && amount <= o.size - o.filled, "overfill");
        unchecked { o.filled += amount; }
        bought[id][msg.sender] += amount;
    }
}

// flag: integer-overflow
contract QuadraticGrants is Points {
    // The square of 2**128 votes wraps to a cost of zero.
    mapping(uint256 => uint256) public support;
    function back(uint256 project, uint256 votes) external {
        _pay(address(this), _cost(votes));
        support[project] += votes;
    }
    function _cost(uint256 votes) internal pure returns (uint256) {
        unchecked { return votes ** 2; }
    }
}

// pass: integer-overflow
contract CappedQuadraticGrants is Points {
    // Votes with any bit above the 64th are refused, so the square fits.
    mapping(uint256 => uint256) public support;
    function back(uint256 project, uint256 votes) external {
        require(votes >> 64 == 0, "votes");
        _pay(address(this), _cost(votes));
        support[project] += votes;
    }
    function _cost(uint256 votes) internal pure returns (uint256) {
        unchecked { return votes * votes; }
    }
}

// flag: integer-overflow
contract BasketCheckout {
    // The carry of the addition is tested, but the product that feeds it wraps first.
    struct Line { uint256 item; uint256 quantity; }
    mapping(address => mapping(uint256 => uint256)) public owned;
    function checkout(Line[] calldata lines) external payable {
        uint256 total;
        for (uint256 i; i < lines.length; ++i) {
            unchecked {
                uint256 next = total + lines[i].quantity * 2 ether;
                require(next >= total, "overflow");
                total = next;
            }
            owned[msg.sender][lines[i].item] += lines[i].quantity;
        }
        require(msg.value >= total, "payment");
    }
}

// pass: integer-overflow
contract CarefulCheckout {
    // Both steps go through try-style helpers whose flags are required.
    mapping(address => uint256) public owned;
    function checkout(uint256 quantity, uint256 tip) external payable {
        (bool fits, uint256 total) = Attempt.mul(quantity, 2 ether);
        require(fits, "product");
        (fits, total) = Attempt.add(total, tip);
        require(fits, "sum");
        require(msg.value >= total, "payment");
        owned[msg.sender] += quantity;
    }
}

// flag: integer-overflow
contract VestingDraw {
    // The guard tests an unsigned difference against zero, which always holds once it wraps.
    struct Grant { uint128 vested; uint128 drawn; }
    mapping(address => Grant) public grants;
    function fund(address who) external payable { grants[who].vested += uint128(msg.value); }
    function draw(uint128 amount) external {
        Grant storage g = grants[msg.sender];
        unchecked { require(g.vested - g.drawn - amount >= 0, "not vested"); }
        g.drawn += amount;
        payable(msg.sender).transfer(amount);
    }
}

// pass: integer-overflow
contract SaturatingRepay {
    // Each branch subtracts the smaller value from the larger.
    mapping(address => uint256) public debt;
    mapping(address => uint256) public surplus;
    function borrow(uint256 amount) external { debt[msg.sender] += amount; }
    function repay() external payable {
        uint256 owed = debt[msg.sender];
        uint256 extra;
        unchecked {
            if (msg.value > owed) { extra = msg.value - owed; owed = 0; }
            else owed -= msg.value;
        }
        debt[msg.sender] = owed;
        surplus[msg.sender] += extra;
    }
}

// flag: integer-overflow
contract PackedAirdrop is Points {
    // The count times the amount wraps in assembly, so the sender pays nothing for the drop.
    function drop(address[] calldata to, uint256 each) external {
        uint256 total;
        assembly { total := mul(to.length, each) }
        require(each > 0 && to.length <= 50, "shape");
        balanceOf[msg.sender] -= total;
        for (uint256 i; i < to.length; ++i) balanceOf[to[i]] += each;
    }
}

// pass: integer-overflow
contract DividedBackAirdrop is Points {
    // The product is divided back and compared before it is used.
    function drop(address[] calldata to, uint256 each) external {
        uint256 total;
        assembly {
            total := mul(to.length, each)
            if iszero(eq(div(total, to.length), each)) { revert(0, 0) }
        }
        balanceOf[msg.sender] -= total;
        for (uint256 i; i < to.length; ++i) balanceOf[to[i]] += each;
    }
}

// flag: integer-overflow
contract ChangeGiver {
    // Nothing compares the payment with the price, so the change wraps into a vast credit.
    mapping(address => uint256) public change;
    mapping(address => uint256) public tickets;
    function buy(uint8 count) external payable {
        uint256 price = uint256(count) * 0.01 ether;
        tickets[msg.sender] += count;
        unchecked { change[msg.sender] += msg.value - price; }
    }
    function collect(uint256 amount) external {
        change[msg.sender] -= amount;
        payable(msg.sender).transfer(amount);
    }
}

// pass: integer-overflow
contract TicketCounter {
    // Ids and per-player counts rise by one a call, and the change follows a comparison.
    uint256 public nextId;
    mapping(uint256 => address) public holder;
    mapping(address => uint256) public count;
    function buy() external payable {
        if (msg.value < 0.01 ether) revert();
        unchecked {
            holder[nextId++] = msg.sender;
            ++count[msg.sender];
            payable(msg.sender).transfer(msg.value - 0.01 ether);
        }
    }
}

// flag: integer-overflow
contract RangeOrders {
    // The 24-bit width wraps negative for far-apart ticks and passes the width limit.
    struct Range { int24 lower; int24 upper; }
    mapping(address => Range) public ranges;
    function set(int24 lower, int24 upper) external {
        require(lower < upper, "order");
        unchecked { require(upper - lower <= 600, "too wide"); }
        ranges[msg.sender] = Range(lower, upper);
    }
}

// pass: integer-overflow
contract BoundedRangeOrders {
    // Ticks are confined to a span whose width fits 24 signed bits.
    struct Range { int24 lower; int24 upper; }
    mapping(address => Range) public ranges;
    function set(int24 lower, int24 upper) external {
        require(lower < upper, "order");
        require(lower >= -887272 && upper <= 887272, "span");
        unchecked { require(upper - lower <= 600, "too wide"); }
        ranges[msg.sender] = Range(lower, upper);
    }
}

// flag: integer-overflow
contract DecimalGateway {
    // Scaling the request to 18 decimals wraps, so a small pull books a huge remote amount.
    IAsset immutable asset;
    mapping(address => uint256) public remote;
    constructor(IAsset a) { asset = a; }
    function bridge(uint256 sharedUnits) external {
        uint256 local;
        unchecked { local = sharedUnits * 1e12; }
        remote[msg.sender] += sharedUnits;
        require(asset.transferFrom(msg.sender, address(this), local));
    }
}

// pass: integer-overflow
contract DustlessGateway {
    // Multiplying a quotient by its divisor never exceeds the dividend.
    IAsset immutable asset;
    mapping(address => uint256) public remote;
    constructor(IAsset a) { asset = a; }
    function bridge(uint256 amount) external {
        uint256 local;
        unchecked { local = (amount / 1e12) * 1e12; }
        remote[msg.sender] += amount / 1e12;
        require(asset.transferFrom(msg.sender, address(this), local));
    }
}

// flag: integer-overflow
contract RoundedUpRent {
    // Rounding up by adding first wraps for a huge size, which then rents for nothing.
    mapping(address => uint256) public quota;
    function _pages(uint256 size) private pure returns (uint256 pages) {
        assembly { pages := div(add(size, 4095), 4096) }
    }
    function rent(uint256 size) external payable {
        require(msg.value == _pages(size) * 1 gwei, "rent");
        quota[msg.sender] = size;
    }
}

// pass: integer-overflow
contract CeilingRent {
    // The ceiling is taken as (a - 1) / b + 1 with zero handled apart.
    mapping(address => uint256) public quota;
    function _pages(uint256 size) private pure returns (uint256) {
        unchecked { return size == 0 ? 0 : (size - 1) / 4096 + 1; }
    }
    function rent(uint256 size) external payable {
        require(msg.value == _pages(size) * 1 gwei, "rent");
        quota[msg.sender] = size;
    }
}

// flag: integer-overflow
contract BatchUnstake {
    // Each part is compared with a balance cached before the loop, so together they go below zero.
    mapping(address => uint256) public staked;
    mapping(address => uint256[]) public exits;
    function stake() external payable { staked[msg.sender] += msg.value; }
    function queue(uint256[] calldata parts) external {
        uint256 held = staked[msg.sender];
        for (uint256 i; i < parts.length; ++i) {
            require(parts[i] <= held, "stake");
            unchecked { staked[msg.sender] -= parts[i]; }
            exits[msg.sender].push(parts[i]);
        }
    }
}

// pass: integer-overflow
contract RunningUnstake {
    // Each part is compared with what is left after the earlier ones.
    mapping(address => uint256) public staked;
    mapping(address => uint256[]) public exits;
    function stake() external payable { staked[msg.sender] += msg.value; }
    function queue(uint256[] calldata parts) external {
        uint256 held = staked[msg.sender];
        for (uint256 i; i < parts.length; ++i) {
            uint256 part = parts[i];
            require(part <= held, "stake");
            unchecked { held -= part; }
            exits[msg.sender].push(part);
        }
        staked[msg.sender] = held;
    }
}

// flag: integer-overflow
contract HeroPoints {
    // Three 8-bit stats wrap their sum under the budget.
    struct Hero { uint8 might; uint8 wit; uint8 speed; }
    mapping(address => Hero) public heroes;
    function create(Hero calldata h) external {
        unchecked { require(h.might + h.wit + h.speed <= 30, "budget"); }
        heroes[msg.sender] = h;
    }
}

// pass: integer-overflow
contract RollingChecksum {
    // The hash is meant to be taken modulo 2**64.
    mapping(address => uint64) public checksum;
    function record(bytes calldata data) external {
        uint64 h = 0xcbf29ce484222325;
        for (uint256 i; i < data.length; ++i) {
            unchecked { h = (h ^ uint8(data[i])) * 0x100000001b3; }
        }
        checksum[msg.sender] = h;
    }
}

// flag: integer-overflow
contract LiquidityDelta {
    // A negative delta larger than the position wraps the 128-bit liquidity.
    mapping(address => uint128) public liquidity;
    function _apply(uint128 x, int128 y) private pure returns (uint128 z) {
        unchecked { z = y < 0 ? x - uint128(-y) : x + uint128(y); }
    }
    function modify(int128 delta) external payable {
        if (delta > 0) require(msg.value == uint128(delta));
        liquidity[msg.sender] = _apply(liquidity[msg.sender], delta);
        if (delta < 0) payable(msg.sender).transfer(uint128(-delta));
    }
}

// pass: integer-overflow
contract CheckedLiquidityDelta {
    // The sign-extended sum reverts if any bit above the 128th is set, which covers both directions.
    mapping(address => uint128) public liquidity;
    function _apply(uint128 x, int128 y) private pure returns (uint128 z) {
        assembly {
            z := add(and(x, 0xffffffffffffffffffffffffffffffff), signextend(15, y))
            if shr(128, z) { revert(0, 0) }
        }
    }
    function modify(int128 delta) external payable {
        if (delta > 0) require(msg.value == uint128(delta));
        liquidity[msg.sender] = _apply(liquidity[msg.sender], delta);
        if (delta < 0) payable(msg.sender).transfer(uint128(-delta));
    }
}

// flag: integer-overflow
contract SignedSettlement {
    // Size times the price move wraps in 64 signed bits, so a loss is booked as a gain.
    int64 public mark = 2000e6;
    mapping(address => int256) public pnl;
    function close(int64 size, int64 entry) external {
        require(entry > 0 && entry < 1e12, "entry");
        int64 move = mark - entry;
        int64 result;
        unchecked { result = size * move; }
        pnl[msg.sender] += result;
    }
}

// pass: integer-overflow
contract CumulativePrice {
    // The 32-bit clock and the accumulator wrap by design; readers take differences.
    uint112 public base = 1e18;
    uint112 public quote = 2e18;
    uint32 public last;
    uint256 public cumulative;
    function sync() external {
        uint32 stamp = uint32(block.timestamp);
        unchecked {
            uint32 elapsed = stamp - last;
            cumulative += ((uint256(quote) << 112) / base) * elapsed;
        }
        last = stamp;
    }
}

// flag: integer-overflow
contract DailyFaucet {
    // A huge request wraps the day's total under the cap and is credited in full.
    mapping(address => uint256) public granted;
    uint256 public today;
    uint256 public day;
    function request(uint256 amount) external {
        if (block.timestamp / 1 days > day) { day = block.timestamp / 1 days; today = 0; }
        assembly {
            let used := add(sload(today.slot), amount)
            if gt(used, 1000000000000000000000) { revert(0, 0) }
            sstore(today.slot, used)
        }
        granted[msg.sender] += amount;
    }
}

// pass: integer-overflow
contract SupplyBoundMint {
    // The supply is raised with a check, and no balance can exceed the supply.
    uint256 public totalSupply;
    mapping(address => uint256) public balanceOf;
    function mint(address to, uint256 amount) external payable {
        require(msg.value == amount, "price");
        totalSupply += amount;
        unchecked { balanceOf[to] += amount; }
    }
    function burn(uint256 amount) external {
        balanceOf[msg.sender] -= amount;
        unchecked { totalSupply -= amount; }
        payable(msg.sender).transfer(amount);
    }
}
