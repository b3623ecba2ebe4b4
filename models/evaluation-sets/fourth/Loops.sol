// SPDX-License-Identifier: MIT
// These cases are model-labelled: a language model wrote them and chose each verdict. A label speaks only for the rule it names.
pragma solidity ^0.8.24;

library Step {
    function next(uint256 i) internal pure returns (uint256) { unchecked { return i + 1; } }
}

// flag: infinite-loop
contract SkippingPayroll {
    // The continue jumps over the increment at the foot of the loop.
    struct Worker { address who; uint88 wage; bool away; }
    Worker[] public staff;
    mapping(address => uint256) public owed;
    function hire(Worker calldata w) external { staff.push(w); }
    function accrue() external {
        for (uint256 i; i < staff.length;) {
            if (staff[i].away) continue;
            owed[staff[i].who] += staff[i].wage;
            unchecked { ++i; }
        }
    }
}

// pass: infinite-loop
contract SteppingPayroll {
    // The index moves before the continue can be taken.
    struct Worker { address who; uint88 wage; bool away; }
    Worker[] public staff;
    mapping(address => uint256) public owed;
    function hire(Worker calldata w) external { staff.push(w); }
    function accrue() external {
        for (uint256 i; i < staff.length;) {
            Worker memory w = staff[i];
            unchecked { ++i; }
            if (w.away) continue;
            owed[w.who] += w.wage;
        }
    }
}

// flag: infinite-loop
contract ByteIndexedAllowlist {
    // The unchecked 8-bit index wraps before it reaches a length of 256.
    mapping(address => mapping(address => bool)) public allowed;
    function allow(address[] calldata who) external {
        unchecked {
            for (uint8 i; i < who.length; ++i) allowed[msg.sender][who[i]] = true;
        }
    }
}

// pass: infinite-loop
contract ShortAllowlist {
    // The length is capped well inside the 8-bit index.
    mapping(address => mapping(address => bool)) public allowed;
    function allow(address[] calldata who) external {
        require(who.length <= 100, "too many");
        unchecked {
            for (uint8 i; i < who.length; ++i) allowed[msg.sender][who[i]] = true;
        }
    }
}

// flag: infinite-loop
contract StuckCheckpoints {
    // With the midpoint rounded down, low = mid stalls on two neighbours.
    uint256[] public blocks;
    function mark() external { blocks.push(block.number); }
    function find(uint256 target) external view returns (uint256 low) {
        uint256 high = blocks.length - 1;
        while (low < high) {
            uint256 mid = (low + high) / 2;
            if (blocks[mid] <= target) low = mid;
            else high = mid - 1;
        }
    }
}

// pass: infinite-loop
contract UpperCheckpoints {
    // With the midpoint rounded up, both branches shrink the range.
    uint256[] public blocks;
    function mark() external { blocks.push(block.number); }
    function find(uint256 target) external view returns (uint256 low) {
        uint256 high = blocks.length - 1;
        while (low < high) {
            uint256 mid = high - (high - low) / 2;
            if (blocks[mid] <= target) low = mid;
            else high = mid - 1;
        }
    }
}

// flag: infinite-loop
contract DiscardedStep {
    // The helper's result is thrown away, so the index stays at zero.
    function highest(uint256[] memory bids) external pure returns (uint256 best) {
        for (uint256 i; i < bids.length; Step.next(i)) {
            if (bids[i] > best) best = bids[i];
        }
    }
}

// pass: infinite-loop
contract AssignedStep {
    // The helper's result becomes the next index.
    function highest(uint256[] memory bids) external pure returns (uint256 best) {
        for (uint256 i; i < bids.length; i = Step.next(i)) {
            if (bids[i] > best) best = bids[i];
        }
    }
}

// flag: infinite-loop
contract DuplicateSigners {
    // The inner loop steps the outer index, so its own condition never changes.
    function repeats(address[] calldata signers, address probe) external pure returns (bool seen) {
        for (uint256 i; i < signers.length; ++i) {
            for (uint256 j; j < signers.length;) {
                if (signers[j] == probe) seen = true;
                unchecked { ++i; }
            }
        }
    }
}

// pass: infinite-loop
contract SortedSigners {
    // Insertion sort: the outer index rises and the inner one falls to zero.
    function sort(address[] memory a) external pure returns (address[] memory) {
        for (uint256 i = 1; i < a.length; ++i) {
            address key = a[i];
            uint256 j = i;
            while (j != 0 && a[j - 1] > key) { a[j] = a[j - 1]; unchecked { --j; } }
            a[j] = key;
        }
        return a;
    }
}

// flag: infinite-loop
contract BidLadder {
    // A cancelled node is skipped without following its link.
    struct Node { uint128 size; uint64 next; bool cancelled; }
    mapping(uint64 => Node) public nodes;
    uint64 public head;
    function add(uint128 size) external { nodes[head + 1] = Node(size, head, false); head += 1; }
    function cancel(uint64 id) external { nodes[id].cancelled = true; }
    function depth() external view returns (uint256 total) {
        uint64 at = head;
        while (at != 0) {
            Node storage n = nodes[at];
            if (!n.cancelled) { total += n.size; at = n.next; }
        }
    }
}

// pass: infinite-loop
contract WalkedLadder {
    // Each link points to an older node and is followed on every pass.
    struct Node { uint128 size; uint64 next; bool cancelled; }
    mapping(uint64 => Node) public nodes;
    uint64 public head;
    function add(uint128 size) external { nodes[head + 1] = Node(size, head, false); head += 1; }
    function cancel(uint64 id) external { nodes[id].cancelled = true; }
    function depth() external view returns (uint256 total) {
        for (uint64 at = head; at != 0; at = nodes[at].next) {
            if (nodes[at].cancelled) continue;
            total += nodes[at].size;
        }
    }
}

// flag: infinite-loop
contract ChunkedSwap {
    // A chunk size of zero leaves the remainder unchanged.
    event Slice(uint256 size);
    function split(uint256 remaining, uint256 chunk) external {
        while (remaining > 0) {
            uint256 size = remaining < chunk ? remaining : chunk;
            emit Slice(size);
            remaining -= size;
        }
    }
}

// pass: infinite-loop
contract PositiveChunkSwap {
    // A zero chunk is refused, so every pass lowers the remainder.
    error EmptyChunk();
    event Slice(uint256 size);
    function split(uint256 remaining, uint256 chunk) external {
        if (chunk == 0) revert EmptyChunk();
        while (remaining > 0) {
            uint256 size = remaining < chunk ? remaining : chunk;
            emit Slice(size);
            remaining -= size;
        }
    }
}

// flag: infinite-loop
contract RecordScanner {
    // A record that declares length zero never moves the cursor.
    function contains(bytes calldata data, uint8 tag) external pure returns (bool found) {
        assembly {
            let end := add(data.offset, data.length)
            for { let p := data.offset } lt(p, end) {} {
                let word := calldataload(p)
                if eq(byte(0, word), tag) { found := 1 }
                p := add(p, byte(1, word))
            }
        }
    }
}

// pass: infinite-loop
contract HeaderedScanner {
    // The cursor always passes the two header bytes.
    function contains(bytes calldata data, uint8 tag) external pure returns (bool found) {
        assembly {
            let end := add(data.offset, data.length)
            for { let p := data.offset } lt(p, end) {} {
                let word := calldataload(p)
                if eq(byte(0, word), tag) { found := 1 }
                p := add(p, add(2, byte(1, word)))
            }
        }
    }
}

// flag: infinite-loop
contract ProxyVotes {
    // Anyone may point at themselves, and the walk then never ends.
    mapping(address => address) public delegateOf;
    function delegate(address to) external { delegateOf[msg.sender] = to; }
    function finalVoter(address who) external view returns (address) {
        while (delegateOf[who] != address(0)) who = delegateOf[who];
        return who;
    }
}

// pass: infinite-loop
contract ShallowProxyVotes {
    // Cycles are possible, but the walk reverts after eight hops.
    mapping(address => address) public delegateOf;
    function delegate(address to) external { delegateOf[msg.sender] = to; }
    function finalVoter(address who) external view returns (address) {
        uint256 hops;
        while (delegateOf[who] != address(0)) {
            require(++hops <= 8, "too deep");
            who = delegateOf[who];
        }
        return who;
    }
}

abstract contract Transferable {
    mapping(uint256 => address) public ownerOf;
    function mint(uint256 id) external { require(ownerOf[id] == address(0)); ownerOf[id] = msg.sender; }
    function give(address to, uint256 id) external { require(ownerOf[id] == msg.sender); _move(to, id); }
    function _move(address to, uint256 id) internal virtual { ownerOf[id] = to; }
}

// flag: infinite-loop
contract ForgotSuper is Transferable {
    // The override calls itself with the same arguments where it meant the base.
    function _move(address to, uint256 id) internal override {
        require(to != address(0), "zero");
        if (id > 100) _move(to, id);
    }
}

// pass: infinite-loop
contract CallsSuper is Transferable {
    // The override hands on to the base, which does not recurse.
    function _move(address to, uint256 id) internal override {
        require(to != address(0), "zero");
        if (id > 100) super._move(to, id);
    }
}

// flag: infinite-loop
contract MutualQuotes {
    // With neither side priced, the two quotes call each other with the same market.
    mapping(uint256 => uint256) public asks;
    mapping(uint256 => uint256) public bids;
    function post(uint256 market, uint256 a, uint256 b) external { asks[market] = a; bids[market] = b; }
    function ask(uint256 market) public view returns (uint256) { return asks[market] != 0 ? asks[market] : bid(market) + 1; }
    function bid(uint256 market) public view returns (uint256) { return bids[market] != 0 ? bids[market] : ask(market) - 1; }
}

// pass: infinite-loop
contract RecursiveCompound {
    // The exponent halves on each call and stops at zero.
    function grow(uint256 rate, uint256 periods) public pure returns (uint256) {
        if (periods == 0) return 1e18;
        uint256 half = grow(rate, periods / 2);
        uint256 square = half * half / 1e18;
        return periods % 2 == 0 ? square : square * rate / 1e18;
    }
}

// flag: infinite-loop
contract ClearedQueue {
    // Deleting the last element does not shorten the array.
    uint256[] public pending;
    uint256 public settled;
    function request(uint256 amount) external { pending.push(amount); }
    function flush() external {
        while (pending.length > 0) {
            settled += pending[pending.length - 1];
            delete pending[pending.length - 1];
        }
    }
}

// pass: infinite-loop
contract PrunedQueue {
    // Each pass either advances the index or shortens the array.
    uint256[] public expiries;
    function request(uint256 expiry) external { expiries.push(expiry); }
    function prune() external {
        uint256 i;
        while (i < expiries.length) {
            if (expiries[i] < block.timestamp) {
                expiries[i] = expiries[expiries.length - 1];
                expiries.pop();
            } else {
                ++i;
            }
        }
    }
}

// flag: infinite-loop
contract RedrawnTicket {
    // The retry hashes the same inputs, so a taken number is drawn for ever.
    mapping(uint256 => address) public holder;
    function pick(uint256 seed) external returns (uint256 number) {
        do {
            number = uint256(keccak256(abi.encode(seed, msg.sender))) % 1000;
        } while (holder[number] != address(0));
        holder[number] = msg.sender;
    }
}

// pass: infinite-loop
contract ProbedTicket {
    // The probe gives up after one lap of the table.
    mapping(uint256 => address) public holder;
    function pick(uint256 seed) external returns (uint256 number) {
        number = seed % 1000;
        uint256 tries;
        do {
            number = (number + 1) % 1000;
            if (holder[number] == address(0)) { holder[number] = msg.sender; return number; }
        } while (++tries < 1000);
        revert("sold out");
    }
}

// flag: infinite-loop
contract SignedBitLength {
    // An arithmetic shift of a negative tick settles at minus one, never zero.
    function parity(int256 tick) external pure returns (bool odd) {
        while (tick != 0) {
            if (tick & 1 == 1) odd = !odd;
            tick >>= 1;
        }
    }
}

// pass: infinite-loop
contract CollateralBitmap {
    // Every pass clears the lowest set bit.
    mapping(address => uint256) public entered;
    function enter(uint8 market) external { entered[msg.sender] |= 1 << market; }
    function markets(address who) external view returns (uint256 count) {
        for (uint256 bits = entered[who]; bits != 0; bits &= bits - 1) ++count;
    }
}

// flag: infinite-loop
contract PriceNormaliser {
    // A price of zero stays zero however often it is scaled.
    mapping(address => uint256) public mantissa;
    function report(uint256 price) external {
        while (price < 1e18) price *= 10;
        mantissa[msg.sender] = price;
    }
}

// pass: infinite-loop
contract PoolRoot {
    // The Babylonian estimate falls strictly for as long as the loop runs.
    function root(uint256 y) external pure returns (uint256 z) {
        if (y <= 3) return y == 0 ? 0 : 1;
        z = y;
        uint256 x = y / 2 + 1;
        while (x < z) { z = x; x = (y / x + x) / 2; }
    }
}

// flag: infinite-loop
contract EpochCatchUp {
    // The condition reads storage while the body advances only a memory copy.
    struct Clock { uint64 end; uint64 number; }
    Clock public clock = Clock(uint64(block.timestamp), 0);
    function roll() external {
        Clock memory c = clock;
        while (clock.end < block.timestamp) {
            c.end = clock.end + 7 days;
            c.number = clock.number + 1;
        }
        clock = c;
    }
}

// pass: infinite-loop
contract StoredCatchUp {
    // A helper moves the stored end a week forward on every pass.
    struct Clock { uint64 end; uint64 number; }
    Clock public clock = Clock(uint64(block.timestamp), 0);
    function _advance(Clock storage c) private { c.end += 7 days; c.number += 1; }
    function roll() external {
        while (clock.end < block.timestamp) _advance(clock);
    }
}

// flag: infinite-loop
contract BackwardRewards {
    // The unchecked unsigned index is always at least zero, and the body has no other exit.
    mapping(uint256 => uint256) public rewardAt;
    function fund(uint256 epoch, uint256 amount) external { rewardAt[epoch] = amount; }
    function peak(uint32 epoch) external view returns (uint256 best) {
        unchecked {
            for (uint32 e = epoch; e >= 0; --e) {
                if (rewardAt[e] > best) best = rewardAt[e];
            }
        }
    }
}

// pass: infinite-loop
contract CountdownRewards {
    // The test comes before the decrement, so the loop ends when the index was zero.
    mapping(uint256 => uint256) public rewardAt;
    function fund(uint256 epoch, uint256 amount) external { rewardAt[epoch] = amount; }
    function peak(uint32 epoch) external view returns (uint256 best) {
        unchecked {
            for (uint32 e = epoch; e-- > 0;) {
                if (rewardAt[e] > best) best = rewardAt[e];
            }
        }
    }
}

// flag: infinite-loop
contract PartialLiquidator {
    // Once the debt is below ten, a tenth of it is zero and the debt stops falling.
    mapping(address => uint256) public debt;
    function borrow(uint256 amount) external { debt[msg.sender] += amount; }
    function unwind(address who, uint256 target) external {
        uint256 owed = debt[who];
        while (owed > target) owed -= owed / 10;
        debt[who] = owed;
    }
}

// pass: infinite-loop
contract TokenIdText {
    // The open-ended assembly loop divides by ten and breaks at zero.
    function digits(uint256 id) external pure returns (bytes32 text) {
        assembly {
            for {} 1 {} {
                text := or(shr(8, text), shl(248, add(48, mod(id, 10))))
                id := div(id, 10)
                if iszero(id) { break }
            }
        }
    }
}

interface IStrategy { function ready() external view returns (bool); }

// flag: infinite-loop
contract PollingAllocator {
    // A strategy that reverts or is not ready is asked again with nothing changed.
    function check(IStrategy[] calldata list) external view returns (uint256 i) {
        while (i < list.length) {
            try list[i].ready() returns (bool ok) { if (ok) ++i; } catch {}
        }
    }
}

// pass: infinite-loop
contract SkippingAllocator {
    // Every outcome of the call advances the index or leaves the loop.
    function check(IStrategy[] calldata list) external view returns (uint256 i) {
        while (true) {
            if (i == list.length) return i;
            try list[i].ready() returns (bool ok) {
                if (!ok) break;
                ++i;
            } catch { i += 1; }
        }
    }
}

// flag: infinite-loop
contract WithdrawalDrain {
    // When the cash runs out before the queue does, each pass pays zero and the head stays put.
    uint256[] public requests;
    uint256 public head;
    function request(uint256 amount) external { requests.push(amount); }
    function serve(uint256 cash) external {
        while (head < requests.length) {
            uint256 paid = requests[head] < cash ? requests[head] : cash;
            requests[head] -= paid;
            cash -= paid;
            if (requests[head] == 0) ++head;
        }
    }
}

// pass: infinite-loop
contract CashBoundDrain {
    // Each pass either finishes a request or spends the last of the cash, which ends the loop.
    uint256[] public requests;
    uint256 public head;
    function request(uint256 amount) external { requests.push(amount); }
    function serve(uint256 cash) external {
        while (head < requests.length && cash != 0) {
            uint256 paid = requests[head] < cash ? requests[head] : cash;
            requests[head] -= paid;
            cash -= paid;
            if (requests[head] == 0) ++head;
        }
    }
}
