// SPDX-License-Identifier: MIT
// These cases are model-labelled: a language model wrote them and chose each verdict. A label speaks only for the rule it names.
pragma solidity ^0.8.24;

library Search {
    function lastAtOrBelow(uint256[] storage keys, uint256 key) internal view returns (uint256 low) {
        uint256 high = keys.length - 1;
        while (low < high) {
            uint256 mid = (low + high) / 2;
            if (keys[mid] <= key) low = mid;
            else high = mid - 1;
        }
    }
    function firstAbove(uint256[] storage keys, uint256 key) internal view returns (uint256 low) {
        uint256 high = keys.length;
        while (low < high) {
            uint256 mid = (low + high) / 2;
            if (keys[mid] <= key) low = mid + 1;
            else high = mid;
        }
    }
}

// flag: infinite-loop
contract SparseAirdrop {
    // A zero address continues past the increment at the bottom of the body.
    mapping(address => uint256) public granted;
    function grant(address[] calldata wallets, uint256 amount) external {
        for (uint256 i; i < wallets.length;) {
            if (wallets[i] == address(0)) continue;
            granted[wallets[i]] += amount;
            unchecked { ++i; }
        }
    }
}

// pass: infinite-loop
contract TidyAirdrop {
    // The index moves before the continue.
    mapping(address => uint256) public granted;
    function grant(address[] calldata wallets, uint256 amount) external {
        for (uint256 i; i < wallets.length;) {
            address wallet = wallets[i];
            unchecked { ++i; }
            if (wallet == address(0)) continue;
            granted[wallet] += amount;
        }
    }
}

// flag: infinite-loop
contract SnapshotVotes {
    // The search rounds down and sets low to mid, so two adjacent bounds never meet.
    uint256[] blocks;
    uint256[] supplies;
    function record(uint256 supply) external {
        blocks.push(block.number);
        supplies.push(supply);
    }
    function supplyAt(uint256 height) external view returns (uint256) {
        return supplies[Search.lastAtOrBelow(blocks, height)];
    }
}

// pass: infinite-loop
contract CheckpointVotes {
    // Both branches of the search shrink the interval.
    uint256[] blocks;
    uint256[] supplies;
    function record(uint256 supply) external {
        blocks.push(block.number);
        supplies.push(supply);
    }
    function supplyAt(uint256 height) external view returns (uint256) {
        uint256 at = Search.firstAbove(blocks, height);
        return at == 0 ? 0 : supplies[at - 1];
    }
}

// flag: infinite-loop
contract RosterCounter {
    // The unchecked 8-bit index wraps before it reaches a length above 255.
    mapping(address => bool) public listed;
    event Listed(uint256 count);
    function list(address[] calldata members) external {
        unchecked {
            for (uint8 i; i < members.length; ++i) listed[members[i]] = true;
        }
        emit Listed(members.length);
    }
}

// pass: infinite-loop
contract SquadCounter {
    // The length is capped below the range of the unchecked 8-bit index.
    mapping(address => bool) public listed;
    event Listed(uint256 count);
    function list(address[] calldata members) external {
        require(members.length <= 200, "batch");
        unchecked {
            for (uint8 i; i < members.length; ++i) listed[members[i]] = true;
        }
        emit Listed(members.length);
    }
}

// flag: infinite-loop
contract TwapSlicer {
    // A slice of zero never reduces what remains.
    event Slice(address indexed trader, uint256 size);
    mapping(address => uint256) public scheduled;
    function schedule(uint256 total, uint256 slice) external {
        scheduled[msg.sender] += total;
        while (total > 0) {
            uint256 size = total < slice ? total : slice;
            emit Slice(msg.sender, size);
            total -= size;
        }
    }
}

// pass: infinite-loop
contract IcebergSlicer {
    // A modifier rejects a zero slice.
    error ZeroSlice();
    event Slice(address indexed trader, uint256 size);
    modifier positive(uint256 n) { if (n == 0) revert ZeroSlice(); _; }
    function schedule(uint256 total, uint256 slice) external positive(slice) {
        while (total > 0) {
            uint256 size = total < slice ? total : slice;
            emit Slice(msg.sender, size);
            total -= size;
        }
    }
}

// flag: infinite-loop
contract LiquidDemocracy {
    // Two voters can delegate to each other, and the walk then never ends.
    mapping(address => address) public delegateOf;
    mapping(address => uint256) public weight;
    function delegate(address to) external {
        require(to != msg.sender, "self");
        delegateOf[msg.sender] = to;
    }
    function representative(address voter) public view returns (address) {
        while (delegateOf[voter] != address(0)) voter = delegateOf[voter];
        return voter;
    }
    function boost() external payable { weight[representative(msg.sender)] += msg.value; }
}

// pass: infinite-loop
contract BoundedDemocracy {
    // Cycles are possible, but the walk stops after eight hops.
    mapping(address => address) public delegateOf;
    mapping(address => uint256) public weight;
    function delegate(address to) external { delegateOf[msg.sender] = to; }
    function representative(address voter) public view returns (address) {
        uint256 hops;
        while (delegateOf[voter] != address(0) && hops++ < 8) voter = delegateOf[voter];
        return voter;
    }
    function boost() external payable { weight[representative(msg.sender)] += msg.value; }
}

// flag: infinite-loop
contract RedemptionQueue {
    // A request larger than the liquidity is neither served nor skipped.
    struct Request { address who; uint96 amount; }
    Request[] public queue;
    uint256 public head;
    uint256 public liquidity;
    mapping(address => uint256) public claimable;
    function fund() external payable { liquidity += msg.value; }
    function request(uint96 amount) external { queue.push(Request(msg.sender, amount)); }
    function process() external {
        while (head < queue.length) {
            Request memory r = queue[head];
            if (r.amount <= liquidity) {
                liquidity -= r.amount;
                claimable[r.who] += r.amount;
                ++head;
            }
        }
    }
}

// pass: infinite-loop
contract ExitQueue {
    // Each pass advances the stored head or breaks.
    struct Request { address who; uint96 amount; }
    Request[] public queue;
    uint256 public head;
    uint256 public liquidity;
    mapping(address => uint256) public claimable;
    function fund() external payable { liquidity += msg.value; }
    function request(uint96 amount) external { queue.push(Request(msg.sender, amount)); }
    function process() external {
        while (head < queue.length) {
            Request memory r = queue[head];
            if (r.amount > liquidity) break;
            liquidity -= r.amount;
            claimable[r.who] += r.amount;
            ++head;
        }
    }
}

// flag: infinite-loop
contract BasketCleaner {
    // Deleting the last element does not shorten the array.
    mapping(address => uint256[]) baskets;
    function add(uint256 item) external { baskets[msg.sender].push(item); }
    function clear() external {
        uint256[] storage basket = baskets[msg.sender];
        while (basket.length != 0) {
            delete basket[basket.length - 1];
        }
    }
}

// pass: infinite-loop
contract OfferPruner {
    // Each pass either pops an element or advances the index.
    struct Offer { uint64 expires; uint192 price; }
    Offer[] public offers;
    function add(uint64 expires, uint192 price) external { offers.push(Offer(expires, price)); }
    function prune() external {
        uint256 i;
        while (i < offers.length) {
            if (offers[i].expires < block.timestamp) {
                offers[i] = offers[offers.length - 1];
                offers.pop();
            } else {
                ++i;
            }
        }
    }
}

// flag: infinite-loop
contract RecordParser {
    // A record whose declared size is zero leaves the cursor where it is.
    event Record(uint256 offset, uint256 size);
    function ingest(bytes calldata blob) external returns (bytes32 digest) {
        uint256 cursor;
        while (cursor < blob.length) {
            uint256 size = uint8(blob[cursor]);
            digest = keccak256(blob[cursor:cursor + size]);
            emit Record(cursor, size);
            cursor += size;
        }
    }
}

// pass: infinite-loop
contract FrameParser {
    // The cursor always moves past the one-byte header, even for an empty frame.
    event Frame(uint256 offset, uint256 size);
    function ingest(bytes calldata blob) external returns (bytes32 digest) {
        uint256 cursor;
        while (cursor < blob.length) {
            uint256 size = uint8(blob[cursor]);
            digest = keccak256(blob[cursor + 1:cursor + 1 + size]);
            emit Frame(cursor, size);
            cursor += 1 + size;
        }
    }
}

// flag: infinite-loop
contract YulWordHasher {
    // The pointer steps by 32 and tests for equality, so a ragged length is never hit.
    mapping(address => bytes32) public checksum;
    function commit(bytes calldata data) external {
        bytes32 acc;
        assembly {
            let end := add(data.offset, data.length)
            for { let p := data.offset } iszero(eq(p, end)) { p := add(p, 0x20) } {
                acc := xor(acc, calldataload(p))
            }
        }
        checksum[msg.sender] = acc;
    }
}

// pass: infinite-loop
contract YulProofWalker {
    // The bottom-tested assembly loop advances a pointer to a fixed end.
    bytes32 public immutable root;
    constructor(bytes32 r) { root = r; }
    function verify(bytes32[] calldata proof, bytes32 leaf) external view returns (bool) {
        assembly {
            if proof.length {
                let end := add(proof.offset, shl(5, proof.length))
                for { let p := proof.offset } 1 {} {
                    let side := shl(5, gt(leaf, calldataload(p)))
                    mstore(side, leaf)
                    mstore(xor(side, 0x20), calldataload(p))
                    leaf := keccak256(0, 0x40)
                    p := add(p, 0x20)
                    if iszero(lt(p, end)) { break }
                }
            }
        }
        return leaf == root;
    }
}

// flag: infinite-loop
contract ReferralTree {
    // A user may name themselves as sponsor, and the recursion has no depth limit.
    mapping(address => address) public sponsor;
    mapping(address => uint256) public lastActive;
    function join(address by) external { sponsor[msg.sender] = by; }
    function checkIn() external { _touch(msg.sender); }
    function _touch(address user) internal {
        if (user == address(0)) return;
        lastActive[user] = block.number;
        _touch(sponsor[user]);
    }
}

// pass: infinite-loop
contract CommissionTree {
    // The amount halves at each level and zero ends the recursion.
    mapping(address => address) public sponsor;
    mapping(address => uint256) public earned;
    function join(address by) external { sponsor[msg.sender] = by; }
    function buy() external payable { _reward(sponsor[msg.sender], msg.value / 10); }
    function _reward(address user, uint256 amount) internal {
        if (user == address(0) || amount == 0) return;
        earned[user] += amount;
        _reward(sponsor[user], amount / 2);
    }
}

abstract contract Pausable {
    bool public paused;
    mapping(address => uint256) public balanceOf;
    constructor() { balanceOf[msg.sender] = 1e24; }
    function transfer(address to, uint256 amount) external { _update(msg.sender, to, amount); }
    function _update(address from, address to, uint256 amount) internal virtual {
        balanceOf[from] -= amount;
        balanceOf[to] += amount;
    }
}

// flag: infinite-loop
contract BlocklistToken is Pausable {
    // The override calls itself where it meant to call super.
    mapping(address => bool) public blocked;
    address immutable admin = msg.sender;
    function setBlocked(address who, bool state) external { require(msg.sender == admin, "admin"); blocked[who] = state; }
    function _update(address from, address to, uint256 amount) internal override {
        require(!paused && !blocked[from], "blocked");
        if (amount != 0) _update(from, to, amount);
    }
}

// pass: infinite-loop
contract TaxedToken is Pausable {
    // The override recurses once, with the treasury as recipient, which takes the other branch.
    address constant TREASURY = address(0x7EA5);
    function _update(address from, address to, uint256 amount) internal override {
        if (to != TREASURY) {
            uint256 tax = amount / 50;
            _update(from, TREASURY, tax);
            amount -= tax;
        }
        super._update(from, to, amount);
    }
}

// flag: infinite-loop
contract CapacityPlanner {
    // Doubling a starting capacity of zero stays at zero.
    mapping(address => uint256) public capacity;
    event Grown(address indexed tenant, uint256 capacity);
    function reserve(uint256 needed) external {
        uint256 size = capacity[msg.sender];
        while (size < needed) size *= 2;
        capacity[msg.sender] = size;
        emit Grown(msg.sender, size);
    }
}

// pass: infinite-loop
contract TreeSizer {
    // Checked doubling starts from one.
    struct Tree { uint256 leaves; uint256 depth; }
    mapping(address => Tree) public trees;
    function reserve(uint256 needed) external {
        Tree memory t = Tree(1, 0);
        while (t.leaves < needed) {
            t.leaves *= 2;
            t.depth += 1;
        }
        trees[msg.sender] = t;
    }
}

// flag: infinite-loop
contract DecayingBoost {
    // Below 100 the one-percent cut rounds to zero, so a low floor is never reached.
    mapping(address => uint256) public boost;
    function acquire() external payable { boost[msg.sender] += msg.value; }
    function decayTo(uint256 floor) external {
        uint256 value = boost[msg.sender];
        while (value > floor) {
            value -= value / 100;
        }
        boost[msg.sender] = value;
    }
}

// pass: infinite-loop
contract FadingBoost {
    // Scaling by 99/100 rounds down, so a positive value always falls.
    mapping(address => uint256) public boost;
    function acquire() external payable { boost[msg.sender] += msg.value; }
    function decayTo(uint256 floor) external {
        uint256 value = boost[msg.sender];
        while (value > floor) {
            value = value * 99 / 100;
        }
        boost[msg.sender] = value;
    }
}

// flag: infinite-loop
contract SeatProber {
    // Once all 64 seats are taken the probe circles for ever.
    address[64] public seats;
    event Seated(address indexed player, uint256 seat);
    function sit(uint256 preferred) external {
        uint256 seat = preferred % 64;
        while (seats[seat] != address(0)) seat = (seat + 1) % 64;
        seats[seat] = msg.sender;
        emit Seated(msg.sender, seat);
    }
}

// pass: infinite-loop
contract TableProber {
    // The probe gives up after one lap.
    error Full();
    address[64] public seats;
    function sit(uint256 preferred) external {
        uint256 seat = preferred % 64;
        uint256 tries;
        while (seats[seat] != address(0)) {
            if (++tries == 64) revert Full();
            seat = (seat + 1) % 64;
        }
        seats[seat] = msg.sender;
    }
}

// flag: infinite-loop
contract EpochCatchUp {
    // The helper advances the stored epoch while the loop tests a stale memory copy.
    struct Epoch { uint64 ends; uint192 index; }
    Epoch public epoch = Epoch(uint64(block.timestamp), 1e18);
    function sync() external {
        Epoch memory e = epoch;
        while (e.ends <= block.timestamp) _roll(e.ends);
    }
    function _roll(uint64 from) private {
        epoch.ends = from + 7 days;
    }
}

// pass: infinite-loop
contract EpochRoller {
    // The helper advances the same stored epoch that the loop tests.
    struct Epoch { uint64 ends; uint192 index; }
    Epoch public epoch = Epoch(uint64(block.timestamp), 1e18);
    function sync() external {
        Epoch storage e = epoch;
        while (e.ends <= block.timestamp) _roll(e);
    }
    function _roll(Epoch storage e) private {
        e.ends += 7 days;
        e.index += e.index / 1000;
    }
}

// flag: infinite-loop
contract PermissionBits {
    // The mask is shifted only when its low bit is set.
    mapping(address => uint256) public roleCount;
    event Counted(address indexed who, uint256 roles);
    function declare(uint256 mask) external {
        uint256 n;
        while (mask != 0) {
            if (mask & 1 == 1) { ++n; mask >>= 1; }
        }
        roleCount[msg.sender] = n;
        emit Counted(msg.sender, n);
    }
}

// pass: infinite-loop
contract QuorumBits {
    // Each pass clears the lowest set bit.
    mapping(bytes32 => bool) public approved;
    function attest(bytes32 id, uint256 mask) external {
        uint256 n;
        unchecked {
            for (; mask != 0; ++n) mask &= mask - 1;
        }
        require(n >= 5, "quorum");
        approved[id] = true;
    }
}

// flag: infinite-loop
contract HistoryScanner {
    // An unsigned index is always at least zero, and the unchecked decrement wraps.
    mapping(uint256 => uint256) public rewardAt;
    function fund(uint256 round) external payable { rewardAt[round] += msg.value; }
    function best(uint256 latest) external view returns (uint256 top) {
        unchecked {
            for (uint256 r = latest; r >= 0; --r) {
                if (rewardAt[r] > top) top = rewardAt[r];
            }
        }
    }
}

// pass: infinite-loop
contract ArchiveScanner {
    // The post-decrement test ends the unchecked countdown at zero.
    uint256[] public rewards;
    function fund() external payable { rewards.push(msg.value); }
    function best() external view returns (uint256 top) {
        unchecked {
            for (uint256 r = rewards.length; r-- > 0;) {
                if (rewards[r] > top) top = rewards[r];
            }
        }
    }
}

// flag: infinite-loop
contract TraitRoller {
    // The retry hashes the same inputs, so a taken trait is drawn again for ever.
    mapping(uint256 => address) public holderOf;
    event Rolled(address indexed player, uint256 trait);
    function roll(bytes32 seed) external {
        uint256 trait;
        do {
            trait = uint256(keccak256(abi.encode(seed, msg.sender))) % 10_000;
        } while (holderOf[trait] != address(0));
        holderOf[trait] = msg.sender;
        emit Rolled(msg.sender, trait);
    }
}

// pass: infinite-loop
contract TokenLabel {
    // The do-while divides by ten until nothing is left.
    function label(uint256 id) external pure returns (string memory) {
        bytes memory digits;
        do {
            digits = abi.encodePacked(bytes1(uint8(48 + id % 10)), digits);
            id /= 10;
        } while (id != 0);
        return string.concat("Pass #", string(digits));
    }
}

// flag: infinite-loop
contract AllowlistMerge {
    // When the two heads are equal neither index advances.
    function overlap(uint256[] calldata a, uint256[] calldata b) external pure returns (bool shared) {
        uint256 i;
        uint256 j;
        while (i < a.length && j < b.length) {
            if (a[i] < b[j]) ++i;
            else if (a[i] > b[j]) ++j;
            else shared = true;
        }
    }
}

// pass: infinite-loop
contract SortedIntersection {
    // Every branch advances at least one index.
    function overlap(uint256[] calldata a, uint256[] calldata b) external pure returns (uint256 shared) {
        uint256 i;
        uint256 j;
        while (i < a.length && j < b.length) {
            if (a[i] < b[j]) ++i;
            else if (a[i] > b[j]) ++j;
            else { ++shared; ++i; ++j; }
        }
    }
}

// flag: infinite-loop
contract RatioReducer {
    // Euclid by subtraction makes no progress when one side is zero.
    struct Ratio { uint256 num; uint256 den; }
    mapping(address => Ratio) public ratios;
    function set(uint256 num, uint256 den) external {
        require(den != 0, "denominator");
        (uint256 a, uint256 b) = (num, den);
        while (a != b) {
            if (a > b) a -= b;
            else b -= a;
        }
        ratios[msg.sender] = Ratio(num / a, den / a);
    }
}

// pass: infinite-loop
contract OddsReducer {
    // Euclid by remainder strictly lowers the second operand.
    struct Ratio { uint256 num; uint256 den; }
    mapping(address => Ratio) public ratios;
    function set(uint256 num, uint256 den) external {
        require(den != 0, "denominator");
        (uint256 a, uint256 b) = (num, den);
        while (b != 0) (a, b) = (b, a % b);
        ratios[msg.sender] = Ratio(num / a, den / a);
    }
}

// flag: infinite-loop
contract LazyVault {
    // With a stale index, settling calls accrual and accrual calls settling before either writes.
    uint256 public accruedAt;
    mapping(address => uint256) public settledAt;
    function poke() external { _settle(msg.sender); }
    function _settle(address user) internal {
        if (accruedAt < block.number) _accrue(user);
        settledAt[user] = block.number;
    }
    function _accrue(address user) internal {
        if (settledAt[user] < block.number) _settle(user);
        accruedAt = block.number;
    }
}

// pass: infinite-loop
contract LiquiditySeeder {
    // The Babylonian square root runs only while its estimate falls.
    mapping(address => uint256) public shares;
    function seed(uint128 a, uint128 b) external { shares[msg.sender] += _sqrt(uint256(a) * b); }
    function _sqrt(uint256 y) internal pure returns (uint256 z) {
        if (y <= 3) return y == 0 ? 0 : 1;
        z = y;
        uint256 x = y / 2 + 1;
        while (x < z) {
            z = x;
            x = (y / x + x) / 2;
        }
    }
}

// flag: infinite-loop
contract TransientBatch {
    // The loop reads its cursor from one transient slot and writes the next value to another.
    mapping(bytes32 => bool) public seen;
    function markAll(bytes32[] calldata ids) external {
        while (_cursor() < ids.length) {
            uint256 at = _cursor();
            seen[ids[at]] = true;
            assembly { tstore(1, add(at, 1)) }
        }
        assembly { tstore(0, 0) }
    }
    function _cursor() private view returns (uint256 at) { assembly { at := tload(0) } }
}

// pass: infinite-loop
contract TransientSweep {
    // The transient cursor that the loop tests rises on every pass.
    mapping(bytes32 => bool) public seen;
    function markAll(bytes32[] calldata ids) external {
        while (_cursor() < ids.length) {
            uint256 at = _cursor();
            seen[ids[at]] = true;
            assembly { tstore(0, add(at, 1)) }
        }
        assembly { tstore(0, 0) }
    }
    function _cursor() private view returns (uint256 at) { assembly { at := tload(0) } }
}
