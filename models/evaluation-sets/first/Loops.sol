// SPDX-License-Identifier: MIT
// These cases are model-labelled: written and judged by a language model, apart from the detector and its
// training generator. A label speaks only for the rule it names. Do not deploy any of this code.
pragma solidity ^0.8.24;

library Steps {
    function inc(uint256 i) internal pure returns (uint256) { unchecked { return i + 1; } }
    function min(uint256 a, uint256 b) internal pure returns (uint256) { return a < b ? a : b; }
    function mid(uint256 a, uint256 b) internal pure returns (uint256) { return (a & b) + (a ^ b) / 2; }
}

// flag: infinite-loop
contract DividendRun {
    // A holder with no shares hits continue before the increment.
    address[] holders;
    mapping(address => uint256) shares;
    mapping(address => uint256) public owed;
    function join() external payable { holders.push(msg.sender); shares[msg.sender] += msg.value; }
    function distribute(uint256 perShare) external {
        for (uint256 i; i < holders.length;) {
            if (shares[holders[i]] == 0) continue;
            owed[holders[i]] += shares[holders[i]] * perShare / 1e18;
            unchecked { ++i; }
        }
    }
}

// pass: infinite-loop
contract CouponRun {
    // The index advances before the continue can be reached.
    address[] holders;
    mapping(address => uint256) bonds;
    mapping(address => uint256) public owed;
    function join() external payable { holders.push(msg.sender); bonds[msg.sender] += msg.value; }
    function accrue(uint256 rate) external {
        uint256 i;
        while (i < holders.length) {
            address who = holders[i++];
            if (bonds[who] == 0) continue;
            owed[who] += bonds[who] * rate / 1e18;
        }
    }
}

// flag: infinite-loop
contract SnapshotLookup {
    // With a midpoint that rounds down, low = mid stalls once the bounds are adjacent.
    struct Snap { uint64 blockNumber; uint192 value; }
    Snap[] snaps;
    function push(uint192 value) external { snaps.push(Snap(uint64(block.number), value)); }
    function valueAt(uint256 target) external view returns (uint256) {
        (uint256 low, uint256 high) = (0, snaps.length - 1);
        while (low < high) {
            uint256 mid = Steps.mid(low, high);
            if (snaps[mid].blockNumber <= target) low = mid;
            else high = mid - 1;
        }
        return snaps[low].value;
    }
}

// pass: infinite-loop
contract SupplyHistory {
    // The midpoint rounds up, so low = mid always narrows the range.
    struct Mark { uint64 blockNumber; uint192 supply; }
    Mark[] marks;
    function push(uint192 supply) external { marks.push(Mark(uint64(block.number), supply)); }
    function supplyAt(uint256 target) external view returns (uint256) {
        (uint256 low, uint256 high) = (0, marks.length - 1);
        while (high > low) {
            uint256 mid = (low + high + 1) / 2;
            if (marks[mid].blockNumber <= target) low = mid;
            else high = mid - 1;
        }
        return marks[low].supply;
    }
}

// flag: infinite-loop
contract SeatCounter {
    // The unchecked 8-bit index wraps before it reaches a length above 255.
    mapping(address => bool) public registered;
    event Counted(uint256 total);
    function register() external { registered[msg.sender] = true; }
    function count(address[] calldata guests) external returns (uint256 total) {
        unchecked {
            for (uint8 i; i < guests.length; i++) if (registered[guests[i]]) total++;
        }
        emit Counted(total);
    }
}

// pass: infinite-loop
contract CommitteeTally {
    // The unchecked 8-bit index is safe because the length is capped at 200.
    mapping(address => bool) public seated;
    error TooMany();
    function sit() external { seated[msg.sender] = true; }
    function tally(address[] calldata voters) external view returns (uint256 total) {
        if (voters.length > 200) revert TooMany();
        unchecked {
            for (uint8 i; i < voters.length; i++) if (seated[voters[i]]) total++;
        }
    }
}

// flag: infinite-loop
contract ChunkedBridge {
    // A chunk size of zero leaves the remaining amount unchanged.
    mapping(address => uint256) deposits;
    event Chunk(address indexed from, uint256 amount);
    function deposit() external payable { deposits[msg.sender] += msg.value; }
    function bridge(uint256 amount, uint256 chunkSize) external {
        deposits[msg.sender] -= amount;
        while (amount > 0) {
            uint256 part = Steps.min(amount, chunkSize);
            emit Chunk(msg.sender, part);
            amount -= part;
        }
    }
}

// pass: infinite-loop
contract SlicedOrders {
    // The slice is required to be positive, so the remainder falls every turn.
    mapping(address => uint256) deposits;
    event Slice(address indexed from, uint256 amount);
    function deposit() external payable { deposits[msg.sender] += msg.value; }
    function submit(uint256 amount, uint256 slice) external {
        require(slice >= 0.01 ether);
        deposits[msg.sender] -= amount;
        while (amount != 0) {
            uint256 part = Steps.min(amount, slice);
            emit Slice(msg.sender, part);
            amount -= part;
        }
    }
}

// flag: infinite-loop
contract LiquidDemocracy {
    // Two voters can delegate to each other, and the walk then never finds an end.
    mapping(address => address) delegateOf;
    mapping(address => uint256) public weight;
    mapping(address => bool) counted;
    function delegate(address to) external { require(to != msg.sender); delegateOf[msg.sender] = to; }
    function cast() external {
        require(!counted[msg.sender]);
        counted[msg.sender] = true;
        address at = msg.sender;
        while (delegateOf[at] != address(0)) at = delegateOf[at];
        weight[at] += 1;
    }
}

// pass: infinite-loop
contract ReferralLevels {
    // Referrers may form a cycle, but the walk stops after five levels.
    mapping(address => address) referrer;
    mapping(address => uint256) public commission;
    function setReferrer(address who) external { referrer[msg.sender] = who; }
    function purchase() external payable {
        address at = referrer[msg.sender];
        uint256 depth;
        while (at != address(0) && depth < 5) {
            commission[at] += msg.value / (20 << depth);
            at = referrer[at];
            depth++;
        }
    }
}

// flag: infinite-loop
contract AskBook {
    // The cursor moves only past live orders, so an expired one holds it in place.
    struct Ask { uint128 size; uint64 expiry; uint64 next; }
    mapping(uint64 => Ask) asks;
    uint64 head;
    function post(uint128 size, uint64 expiry) external { asks[head + 1] = Ask(size, expiry, head); head++; }
    function depth() external view returns (uint256 total) {
        uint64 id = head;
        while (id != 0) {
            Ask storage a = asks[id];
            if (a.expiry > block.timestamp) { total += a.size; id = a.next; }
        }
    }
}

// pass: infinite-loop
contract BidBook {
    // Each node links to an older one and the cursor moves on every path.
    struct Bid { uint128 size; uint64 expiry; uint64 next; }
    mapping(uint64 => Bid) bids;
    uint64 head;
    function post(uint128 size, uint64 expiry) external { bids[head + 1] = Bid(size, expiry, head); head++; }
    function depth() external view returns (uint256 total) {
        for (uint64 id = head; id != 0; id = bids[id].next) {
            if (bids[id].expiry <= block.timestamp) continue;
            total += bids[id].size;
        }
    }
}

// flag: infinite-loop
contract GeometricMeanPool {
    // Newton's iteration run until two values are equal alternates forever when the product is 3, 8, 15 and so on.
    mapping(address => uint256) public liquidity;
    function provide(uint128 a, uint128 b) external { liquidity[msg.sender] += _sqrt(uint256(a) * b); }
    function _sqrt(uint256 n) private pure returns (uint256 x) {
        if (n == 0) return 0;
        x = n;
        uint256 previous;
        while (x != previous) {
            previous = x;
            x = (x + n / x) / 2;
        }
    }
}

// pass: infinite-loop
contract QuadraticFunding {
    // The Babylonian iteration continues only while the estimate strictly falls.
    mapping(uint256 => uint256) public rootSum;
    function contribute(uint256 project) external payable { rootSum[project] += _sqrt(msg.value); }
    function _sqrt(uint256 y) private pure returns (uint256 z) {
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
contract PayoutRetrier {
    // A recipient that always rejects ether keeps the retry loop on the same entry.
    struct Payout { address payable to; uint96 amount; }
    Payout[] payouts;
    uint256 cursor;
    function add(address payable to) external payable { payouts.push(Payout(to, uint96(msg.value))); }
    function flush() external {
        while (cursor < payouts.length) {
            Payout storage p = payouts[cursor];
            if (p.to.send(p.amount)) cursor++;
        }
    }
}

// pass: infinite-loop
contract ExpiringPermits {
    // Each turn either advances the index or shortens the array.
    struct Permit { address holder; uint96 expiry; }
    Permit[] permits;
    function add(uint96 expiry) external { permits.push(Permit(msg.sender, expiry)); }
    function prune() external {
        uint256 i;
        while (i < permits.length) {
            if (permits[i].expiry < block.timestamp) {
                permits[i] = permits[permits.length - 1];
                permits.pop();
            } else i++;
        }
    }
}

// flag: infinite-loop
contract SignerCleanup {
    // delete zeroes the last element but does not shorten the array.
    address[] signers;
    address immutable admin = msg.sender;
    function add(address who) external { require(msg.sender == admin); signers.push(who); }
    function reset() external {
        require(msg.sender == admin);
        while (signers.length > 0) {
            delete signers[signers.length - 1];
        }
    }
}

// pass: infinite-loop
contract GuardianCleanup {
    // pop shortens the array on each turn although no local changes.
    address[] guardians;
    mapping(address => bool) public active;
    address immutable admin = msg.sender;
    function add(address who) external { require(msg.sender == admin); guardians.push(who); active[who] = true; }
    function reset() external {
        require(msg.sender == admin);
        while (guardians.length > 0) {
            active[guardians[guardians.length - 1]] = false;
            guardians.pop();
        }
    }
}

// flag: infinite-loop
contract RewardUnwinder {
    // An unsigned index is always at least zero, and unchecked lets it wrap over a mapping.
    mapping(uint256 => uint256) rewardOf;
    uint256 latest;
    function fund() external payable { rewardOf[++latest] = msg.value; }
    function largest() external view returns (uint256 best) {
        for (uint256 e = latest; e >= 0;) {
            if (rewardOf[e] > best) best = rewardOf[e];
            unchecked { --e; }
        }
    }
}

// pass: infinite-loop
contract LatestFundedEpoch {
    // The post-decrement test leaves at zero, before the wrapped value is used.
    mapping(uint256 => uint256) rewardOf;
    uint256 epochs;
    function fund() external payable { rewardOf[epochs++] = msg.value; }
    function find(uint256 atLeast) external view returns (bool, uint256) {
        unchecked {
            for (uint256 e = epochs; e-- > 0;) if (rewardOf[e] >= atLeast) return (true, e);
        }
        return (false, 0);
    }
}

// flag: infinite-loop
contract PackedMulticall {
    // A record whose declared length is zero does not move the offset.
    event Command(uint8 kind, uint256 offset);
    function run(bytes calldata script) external {
        uint256 offset;
        while (offset < script.length) {
            uint8 kind = uint8(script[offset]);
            uint256 length = uint16(bytes2(script[offset + 1:offset + 3]));
            emit Command(kind, offset);
            offset += length;
        }
    }
}

// pass: infinite-loop
contract TlvDecoder {
    // The offset moves by the three header bytes even when the payload is empty.
    event Field(uint8 tag, bytes value);
    function decode(bytes calldata blob) external {
        uint256 offset;
        while (offset < blob.length) {
            uint8 tag = uint8(blob[offset]);
            uint256 length = uint16(bytes2(blob[offset + 1:offset + 3]));
            emit Field(tag, blob[offset + 3:offset + 3 + length]);
            offset += 3 + length;
        }
    }
}

// flag: infinite-loop
contract RoleTree {
    // A role can be made its own parent, after which the recursive check never bottoms out.
    mapping(bytes32 => bytes32) parent;
    mapping(bytes32 => address) holder;
    function create(bytes32 role, bytes32 above) external {
        require(holder[role] == address(0));
        (holder[role], parent[role]) = (msg.sender, above);
    }
    function can(bytes32 role, address who) public view returns (bool) {
        if (role == 0) return false;
        return holder[role] == who || can(parent[role], who);
    }
}

// pass: infinite-loop
contract CompoundQuote {
    // The recursion halves its exponent down to the base case.
    uint256 constant WAD = 1e18;
    function grow(uint256 principal, uint256 rate, uint256 periods) external pure returns (uint256) {
        return principal * _pow(WAD + rate, periods) / WAD;
    }
    function _pow(uint256 base, uint256 n) private pure returns (uint256) {
        if (n == 0) return WAD;
        uint256 half = _pow(base, n / 2);
        uint256 square = half * half / WAD;
        return n % 2 == 0 ? square : square * base / WAD;
    }
}

// pass: infinite-loop
contract MedianReporter {
    // Insertion sort: the outer index rises and the inner one falls to zero.
    function median(uint256[] memory prices) external pure returns (uint256) {
        for (uint256 i = 1; i < prices.length; i = Steps.inc(i)) {
            uint256 j = i;
            while (j > 0 && prices[j - 1] > prices[j]) {
                (prices[j - 1], prices[j]) = (prices[j], prices[j - 1]);
                j--;
            }
        }
        return prices[prices.length / 2];
    }
}

// pass: infinite-loop
contract StableInvariant {
    // The iteration may not settle, but it is cut off after 255 rounds.
    error NoConvergence();
    function invariant(uint256 x, uint256 y, uint256 amp) external pure returns (uint256 d) {
        d = x + y;
        for (uint256 round; round < 255; ++round) {
            uint256 p = d * d / (x * 2) * d / (y * 2);
            uint256 previous = d;
            d = (amp * (x + y) + p * 2) * d / ((amp - 1) * d + 3 * p);
            if (d > previous ? d - previous <= 1 : previous - d <= 1) return d;
        }
        revert NoConvergence();
    }
}

// flag: infinite-loop
contract TierScaler {
    // Doubling a stake of zero never reaches the threshold.
    mapping(address => uint256) stake;
    uint256 constant TOP_TIER = 1024 ether;
    function deposit() external payable { stake[msg.sender] += msg.value; }
    function shortfall(address who) external view returns (uint256 target) {
        target = stake[who];
        while (target < TOP_TIER) {
            target *= 2;
        }
        target -= stake[who];
    }
}

// pass: infinite-loop
contract TokenIdText {
    // Division by ten takes any value to zero.
    function uri(uint256 id) external pure returns (string memory) {
        uint256 digits = 1;
        for (uint256 rest = id / 10; rest != 0; rest /= 10) digits++;
        bytes memory text = new bytes(digits);
        do {
            text[--digits] = bytes1(uint8(48 + id % 10));
            id /= 10;
        } while (id != 0);
        return string.concat("ipfs://collection/", string(text));
    }
}

// flag: infinite-loop
contract WordChecksum {
    // The assembly cursor steps by 32 and misses the end when the length is not a multiple of 32.
    mapping(address => bytes32) public checksum;
    function submit(bytes calldata data) external {
        bytes32 acc;
        assembly {
            let end := add(data.offset, data.length)
            for { let p := data.offset } iszero(eq(p, end)) { p := add(p, 32) } {
                acc := xor(acc, calldataload(p))
            }
        }
        checksum[msg.sender] = acc;
    }
}

// pass: infinite-loop
contract ProofFolder {
    // The assembly loop has no condition, but it breaks once the rising cursor reaches the end.
    function verify(bytes32[] calldata proof, bytes32 root, bytes32 leaf) external pure returns (bool) {
        assembly {
            let end := add(proof.offset, shl(5, proof.length))
            for { let p := proof.offset } 1 { p := add(p, 32) } {
                if iszero(lt(p, end)) { break }
                let side := shl(5, gt(leaf, calldataload(p)))
                mstore(side, leaf)
                mstore(xor(side, 32), calldataload(p))
                leaf := keccak256(0, 64)
            }
        }
        return leaf == root;
    }
}

// flag: infinite-loop
contract ParkingSlots {
    // Linear probing circles the table forever once all sixteen slots are taken.
    address[16] slots;
    event Parked(uint256 slot);
    function park() external returns (uint256 slot) {
        slot = uint160(msg.sender) % 16;
        while (slots[slot] != address(0)) {
            slot = (slot + 1) % 16;
        }
        slots[slot] = msg.sender;
        emit Parked(slot);
    }
}

// pass: infinite-loop
contract LockerSlots {
    // The probe reverts when it comes back to where it began.
    address[16] lockers;
    error Full();
    function rent() external returns (uint256 slot) {
        uint256 first = uint160(msg.sender) % 16;
        slot = first;
        while (lockers[slot] != address(0)) {
            slot = (slot + 1) % 16;
            if (slot == first) revert Full();
        }
        lockers[slot] = msg.sender;
    }
}

// flag: infinite-loop
contract EpochCatchUp {
    // The loop tests a memory copy while the body advances only the stored schedule.
    struct Schedule { uint128 end; uint128 length; }
    Schedule schedule = Schedule(uint128(block.timestamp), 8 hours);
    event Rolled(uint256 end);
    function roll() external {
        Schedule memory s = schedule;
        while (s.end <= block.timestamp) {
            schedule.end = s.end + s.length;
            emit Rolled(schedule.end);
        }
    }
}

// pass: infinite-loop
contract RebaseCatchUp {
    // An internal call moves the stored boundary forward by a constant each turn.
    uint256 nextRebase = block.timestamp;
    uint256 public index = 1e18;
    function catchUp() external {
        while (_due()) _rebase();
    }
    function _due() private view returns (bool) { return nextRebase <= block.timestamp; }
    function _rebase() private {
        index += index / 10_000;
        nextRebase += 8 hours;
    }
}

// flag: infinite-loop
contract GradualLiquidator {
    // A tenth of a debt below ten rounds to zero, so the debt never reaches zero.
    mapping(address => uint256) debt;
    event Tranche(address who, uint256 amount);
    function borrow(uint256 amount) external { debt[msg.sender] += amount; }
    function unwind(address who) external {
        uint256 left = debt[who];
        while (left > 0) {
            uint256 cut = left / 10;
            left -= cut;
            emit Tranche(who, cut);
        }
        debt[who] = 0;
    }
}

// pass: infinite-loop
contract RatioReducer {
    // Euclid's remainder is always smaller than the divisor.
    uint256 public numerator;
    uint256 public denominator;
    function setRatio(uint256 n, uint256 d) external {
        require(d != 0);
        (uint256 a, uint256 b) = (n, d);
        while (b != 0) (a, b) = (b, a % b);
        numerator = n / a;
        denominator = d / a;
    }
}

// flag: infinite-loop
contract RoundRobinAllocator {
    // When every vault is at its cap, the outer loop repeats without placing anything.
    uint256[4] filled;
    uint256 constant CAP = 100 ether;
    function allocate() external payable {
        uint256 left = msg.value;
        while (left != 0) {
            for (uint256 v; v < 4; ++v) {
                uint256 part = Steps.min(Steps.min(left, 10 ether), CAP - filled[v]);
                filled[v] += part;
                left -= part;
            }
        }
    }
}

// pass: infinite-loop
contract PriorityFees {
    // Sifting up halves the index until it reaches the root or breaks.
    uint256[] heap;
    function offer() external payable {
        heap.push(msg.value);
        uint256 i = heap.length - 1;
        while (true) {
            if (i == 0) break;
            uint256 up = (i - 1) / 2;
            if (heap[up] >= heap[i]) break;
            (heap[up], heap[i]) = (heap[i], heap[up]);
            i = up;
        }
    }
}
