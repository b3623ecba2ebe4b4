// SPDX-License-Identifier: MIT
// These cases are model-labelled: written and judged by a language model, apart from the detector and its
// training generator. A label speaks only for the rule it names. Do not deploy any of this code.
pragma solidity ^0.8.24;

interface IUpkeep { function perform() external; }

library Readers {
    struct Reader { bytes data; uint256 at; }
    function done(Reader memory r) internal pure returns (bool) { return r.at >= r.data.length; }
    function peek(Reader memory r) internal pure returns (uint8) { return uint8(r.data[r.at]); }
    function take(Reader memory r) internal pure returns (uint8) { return uint8(r.data[r.at++]); }
}

library Deques {
    struct Deque { uint128 front; uint128 back; mapping(uint128 => uint256) items; }
    function empty(Deque storage d) internal view returns (bool) { return d.front == d.back; }
    function first(Deque storage d) internal view returns (uint256) { return d.items[d.front]; }
    function push(Deque storage d, uint256 v) internal { d.items[d.back++] = v; }
    function pop(Deque storage d) internal returns (uint256 v) { v = d.items[d.front]; delete d.items[d.front++]; }
}

// pass: infinite-loop
contract VarintHeader {
    // Each turn consumes a byte through the reader, and reading past the end reverts.
    using Readers for Readers.Reader;
    function height(bytes calldata header) external pure returns (uint256 value) {
        Readers.Reader memory r = Readers.Reader(header, 0);
        uint256 shift;
        for (;;) {
            uint8 b = r.take();
            value |= uint256(b & 0x7f) << shift;
            if (b < 0x80) return value;
            shift += 7;
        }
    }
}

// flag: infinite-loop
contract MemoParser {
    // A space is only peeked at, never consumed.
    using Readers for Readers.Reader;
    function amountIn(bytes calldata memo) external pure returns (uint256 value) {
        Readers.Reader memory r = Readers.Reader(memo, 0);
        while (!r.done()) {
            uint8 c = r.peek();
            if (c >= 48 && c <= 57) value = value * 10 + (r.take() - 48);
            else if (c != 32) revert("bad character");
        }
    }
}

// pass: infinite-loop
contract FifoTaxLots {
    // Each turn removes a lot or finishes the sale.
    using Deques for Deques.Deque;
    mapping(address => Deques.Deque) lots;
    function acquire(uint256 size) external { lots[msg.sender].push(size); }
    function dispose(uint256 size) external {
        Deques.Deque storage d = lots[msg.sender];
        while (size != 0 && !d.empty()) {
            if (d.first() <= size) size -= d.pop();
            else { d.items[d.front] -= size; size = 0; }
        }
    }
}

// flag: infinite-loop
contract LoanRequestQueue {
    // A request larger than the cash is popped and pushed back, so the queue never empties.
    using Deques for Deques.Deque;
    Deques.Deque waiting;
    uint256 cash;
    event Funded(uint256 amount);
    function lend() external payable { cash += msg.value; }
    function ask(uint256 amount) external { waiting.push(amount); }
    function clear() external {
        while (!waiting.empty()) {
            uint256 amount = waiting.pop();
            if (amount > cash) waiting.push(amount);
            else { cash -= amount; emit Funded(amount); }
        }
    }
}

// pass: infinite-loop
contract JurorSampling {
    // Rejected draws are retried with a new counter, and at most 64 draws are made.
    mapping(uint256 => bool) public empanelled;
    error NoLuck();
    function pick(bytes32 seed, uint256 pool) external returns (uint256 id) {
        uint256 tries;
        do {
            if (++tries > 64) revert NoLuck();
            id = uint256(keccak256(abi.encode(seed, tries))) % pool;
        } while (empanelled[id]);
        empanelled[id] = true;
    }
}

// flag: infinite-loop
contract UniqueTraitRoller {
    // On a collision the same inputs are hashed again, giving the same taken value.
    mapping(uint256 => bool) taken;
    mapping(address => uint256) public traitsOf;
    function roll(bytes32 seed) external {
        uint256 dna;
        do {
            dna = uint256(keccak256(abi.encode(seed, msg.sender))) % 4096;
        } while (taken[dna]);
        taken[dna] = true;
        traitsOf[msg.sender] = dna;
    }
}

// pass: infinite-loop
contract FenwickDeposits {
    // The index starts above zero, so adding or clearing its lowest bit always moves it.
    uint256[1025] tree;
    function deposit(uint256 bucket) external payable {
        require(bucket < 1024);
        for (uint256 i = bucket + 1; i <= 1024; i += i & (~i + 1)) tree[i] += msg.value;
    }
    function below(uint256 bucket) external view returns (uint256 sum) {
        for (uint256 i = bucket; i > 0; i -= i & (~i + 1)) {
            sum += tree[i];
        }
    }
}

// flag: infinite-loop
contract PrefixPeakIndex {
    // Bucket zero has no lowest set bit, so the step is zero.
    mapping(uint256 => uint256) peak;
    uint256 constant SIZE = 4096;
    function quote(uint256 bucket, uint256 size) external {
        require(bucket <= SIZE);
        uint256 i = bucket;
        while (i <= SIZE) {
            if (peak[i] < size) peak[i] = size;
            unchecked { i += i & (0 - i); }
        }
    }
}

// pass: infinite-loop
contract SignedMagnitude {
    // The value is made unsigned before shifting, so it reaches zero.
    mapping(address => uint256) public riskBand;
    function classify(int128 exposure) external {
        uint256 rest = uint256(exposure < 0 ? -int256(exposure) : int256(exposure));
        uint256 band;
        while (rest != 0) {
            rest >>= 4;
            band++;
        }
        riskBand[msg.sender] = band;
    }
}

// flag: infinite-loop
contract PnlEncoder {
    // An arithmetic shift takes a negative value to minus one, never to zero.
    mapping(address => bytes32) public digest;
    function record(int256 pnl) external {
        bytes32 acc;
        while (pnl != 0) {
            acc = keccak256(abi.encode(acc, uint8(uint256(pnl) & 0x7f)));
            pnl >>= 7;
        }
        digest[msg.sender] = acc;
    }
}

// pass: infinite-loop
contract SubdomainOwners {
    // A node's parent always has a smaller id, so the climb ends at the root.
    struct Node { uint96 parent; address owner; }
    Node[] nodes;
    constructor() { nodes.push(Node(0, msg.sender)); }
    function create(uint96 parent) external { require(parent < nodes.length); nodes.push(Node(parent, msg.sender)); }
    function controls(address who, uint256 id) external view returns (bool) {
        while (nodes[id].owner != who) {
            if (id == 0) return false;
            id = nodes[id].parent;
        }
        return true;
    }
}

// flag: infinite-loop
contract NestedCollectibles {
    // Two tokens can be nested in each other, after which the mutually recursive lookups never return.
    struct Token { address keeper; uint96 inside; }
    mapping(uint256 => Token) tokens;
    uint256 minted;
    function mint() external { tokens[++minted].keeper = msg.sender; }
    function nest(uint256 id, uint96 into) external { require(tokens[id].keeper == msg.sender && id != into); tokens[id].inside = into; }
    function rootOwner(uint256 id) public view returns (address) {
        return tokens[id].inside == 0 ? tokens[id].keeper : _containerOwner(id);
    }
    function _containerOwner(uint256 id) private view returns (address) { return rootOwner(tokens[id].inside); }
}

// pass: infinite-loop
contract CommitmentTree {
    // Both recursive calls get a strictly smaller, non-empty range.
    function root(bytes32[] calldata leaves) external pure returns (bytes32) {
        require(leaves.length != 0);
        return _hash(leaves, 0, leaves.length);
    }
    function _hash(bytes32[] calldata leaves, uint256 from, uint256 to) private pure returns (bytes32) {
        if (to - from == 1) return leaves[from];
        uint256 split = from + (to - from) / 2;
        return keccak256(abi.encode(_hash(leaves, from, split), _hash(leaves, split, to)));
    }
}

// flag: infinite-loop
contract BidRanking {
    // The partition swaps two values equal to the pivot without moving either cursor.
    function partition(uint256[] memory bids) external pure returns (uint256[] memory, uint256) {
        (uint256 i, uint256 j) = (0, bids.length - 1);
        uint256 pivot = bids[j / 2];
        while (i < j) {
            while (bids[i] < pivot) i++;
            while (bids[j] > pivot) j--;
            (bids[i], bids[j]) = (bids[j], bids[i]);
        }
        return (bids, i);
    }
}

// pass: infinite-loop
contract SignerOrdering {
    // The flag is set only when a strict inversion is removed, and there are finitely many.
    function sorted(address[] memory signers) external pure returns (address[] memory) {
        bool swapped = true;
        while (swapped) {
            swapped = false;
            for (uint256 i = 1; i < signers.length; ++i) {
                if (signers[i - 1] <= signers[i]) continue;
                (signers[i - 1], signers[i]) = (signers[i], signers[i - 1]);
                swapped = true;
            }
        }
        return signers;
    }
}

// flag: infinite-loop
contract LeaderboardSorter {
    // Equal scores count as out of order, so every pass swaps them and asks for another.
    uint256[] scores;
    function submit(uint256 score) external { scores.push(score); }
    function ranked() external view returns (uint256[] memory list) {
        list = scores;
        bool dirty;
        do {
            dirty = false;
            for (uint256 k = 1; k < list.length; ++k) {
                if (list[k] >= list[k - 1]) { (list[k], list[k - 1]) = (list[k - 1], list[k]); dirty = true; }
            }
        } while (dirty);
    }
}

// pass: infinite-loop
contract YieldBisection {
    // The loop stops while the gap is above one, so the midpoint is always strictly inside it.
    function impliedRate(uint128 price, uint128 face) external pure returns (uint256) {
        (uint256 lo, uint256 hi) = (0, 1e18);
        while (hi - lo > 1) {
            uint256 guess = (lo + hi) >> 1;
            uint256 value = uint256(face) * 1e18 / (1e18 + guess) * 1e18 / (1e18 + guess);
            if (value > price) lo = guess;
            else hi = guess;
        }
        return lo;
    }
}

// flag: infinite-loop
contract PegNudger {
    // Fixed steps jump back and forth over a target that is not a whole number of steps away.
    uint256 public rate = 1e18;
    uint256 constant STEP = 1e14;
    function converge(uint256 target) external {
        require(target > 0.9e18 && target < 1.1e18);
        uint256 r = rate;
        while (r != target) {
            r = r < target ? r + STEP : r - STEP;
        }
        rate = r;
    }
}

// flag: infinite-loop
contract RangeLadder {
    // The pool's creator may choose a spacing of zero, which keeps the tick where it is.
    struct Pool { int24 spacing; mapping(int24 => bool) active; }
    mapping(bytes32 => Pool) pools;
    function create(bytes32 id, int24 spacing) external { require(spacing >= 0 && spacing < 1000); pools[id].spacing = spacing; }
    function activate(bytes32 id, int24 lower, int24 upper) external {
        Pool storage p = pools[id];
        for (int24 tick = lower; tick < upper; tick += p.spacing) {
            p.active[tick] = true;
        }
    }
}

// pass: infinite-loop
contract StrikeLadder {
    // The stored step starts positive and its only setter refuses zero.
    uint256 step = 50;
    address immutable admin = msg.sender;
    mapping(uint256 => bool) public listed;
    function setStep(uint256 s) external { require(msg.sender == admin && s != 0); step = s; }
    function list(uint256 low, uint256 high) external {
        for (uint256 strike = low; strike <= high; strike += step) {
            listed[strike] = true;
        }
    }
}

// flag: infinite-loop
contract ModuleRing {
    // The ring closes on a sentinel, but the search waits for zero and circles when the module is absent.
    address constant SENTINEL = address(1);
    mapping(address => address) next;
    constructor() { next[SENTINEL] = SENTINEL; }
    function enable() external { require(next[msg.sender] == address(0)); next[msg.sender] = next[SENTINEL]; next[SENTINEL] = msg.sender; }
    function predecessor(address module) external view returns (address at) {
        at = SENTINEL;
        while (at != address(0) && next[at] != module) {
            at = next[at];
        }
    }
}

// pass: infinite-loop
contract KeeperRing {
    // Members are inserted once each, and the walk stops on returning to the sentinel.
    address constant HEAD = address(1);
    mapping(address => address) next;
    mapping(address => uint256) bond;
    constructor() { next[HEAD] = HEAD; }
    function join() external payable {
        require(next[msg.sender] == address(0));
        (next[msg.sender], next[HEAD], bond[msg.sender]) = (next[HEAD], msg.sender, msg.value);
    }
    function richest() external view returns (address best) {
        for (address at = next[HEAD]; at != HEAD; at = next[at]) if (bond[at] > bond[best]) best = at;
    }
}

// flag: infinite-loop
contract UpkeepRunner {
    // The catch branch steps the index back, so a job that always reverts is retried without end.
    IUpkeep[] jobs;
    event Failed(uint256 index);
    function register(IUpkeep job) external { jobs.push(job); }
    function runAll() external {
        for (uint256 n = 1; n <= jobs.length; ++n) {
            try jobs[n - 1].perform{gas: 50_000}() {} catch {
                emit Failed(n);
                --n;
            }
        }
    }
}

// pass: infinite-loop
contract WebhookRetries {
    // A failing job repeats the same index, but only three times before it is skipped.
    event GaveUp(uint256 index);
    function deliver(IUpkeep[] calldata hooks) external {
        uint256 i;
        uint256 failures;
        while (i < hooks.length) {
            try hooks[i].perform{gas: 50_000}() { i++; failures = 0; } catch {
                if (++failures < 3) continue;
                emit GaveUp(i++);
                failures = 0;
            }
        }
    }
}

// flag: infinite-loop
contract CommandInterpreter {
    // The jump command can set the program counter to itself, and there is no step budget.
    mapping(address => uint256) public register;
    function execute(bytes calldata program) external {
        uint256 pc;
        uint256 acc;
        while (pc + 1 < program.length) {
            (uint8 op, uint8 arg) = (uint8(program[pc]), uint8(program[pc + 1]));
            if (op == 1) acc ^= arg;
            pc = op == 2 ? arg : pc + 2;
        }
        register[msg.sender] = acc;
    }
}

// pass: infinite-loop
contract PolicyScript {
    // Jumps may go backwards, but each step burns one unit of checked fuel.
    function evaluate(bytes calldata program) external pure returns (uint256 acc) {
        uint256 pc;
        uint256 fuel = 1000;
        while (pc + 1 < program.length) {
            fuel -= 1;
            (uint8 op, uint8 arg) = (uint8(program[pc]), uint8(program[pc + 1]));
            if (op == 1) acc += arg;
            pc = op == 2 && acc < 500 ? arg : pc + 2;
        }
    }
}

// flag: infinite-loop
contract DecimalNormaliser {
    // Zero is divisible by ten forever, and the assembly counter cannot overflow into a revert.
    struct Price { uint256 mantissa; uint256 exponent; }
    mapping(address => Price) public prices;
    function publish(uint256 value) external {
        uint256 exponent;
        assembly {
            for {} iszero(mod(value, 10)) {} {
                value := div(value, 10)
                exponent := add(exponent, 1)
            }
        }
        prices[msg.sender] = Price(value, exponent);
    }
}

// flag: infinite-loop
contract TurnOrder {
    // Once every player has folded, the search for the next seat goes round the table forever.
    address[6] seats;
    uint8 folded;
    uint8 public turn;
    constructor(address[6] memory players) { seats = players; }
    function fold() external {
        require(msg.sender == seats[turn]);
        folded |= uint8(1) << turn;
        uint8 seat = turn;
        do { seat = seat == 5 ? 0 : seat + 1; } while (folded >> seat & 1 == 1);
        turn = seat;
    }
}

// pass: infinite-loop
contract ObservationRing {
    // The index wraps, but it steps by one toward a head that is always inside the ring.
    uint256[32] samples;
    uint256 head;
    function observe(uint128 value) external { samples[head] = value; head = (head + 1) % 32; }
    function sumFrom(uint256 start) external view returns (uint256 total) {
        uint256 end = head % 32;
        for (uint256 i = start % 32; i != end; i = (i + 1) % 32) {
            total += samples[i];
        }
    }
}

// flag: infinite-loop
contract AmortisationPlanner {
    // When the payment only covers the interest, the balance stays the same each month.
    function lastPayment(uint256 principal, uint256 monthlyBps, uint256 payment) external pure returns (uint256) {
        require(payment > 0 && monthlyBps <= 500);
        uint256 balance = principal;
        while (true) {
            balance += balance * monthlyBps / 10_000;
            if (balance <= payment) break;
            balance -= payment;
        }
        return balance;
    }
}

// pass: infinite-loop
contract LeverageLooper {
    // The amount shrinks to at most four fifths each turn until it is under the floor.
    mapping(address => uint256) public supplied;
    mapping(address => uint256) public borrowed;
    function lever(uint256 ltvBps) external payable {
        require(ltvBps <= 8000);
        uint256 amount = msg.value;
        while (amount > 0.001 ether) {
            supplied[msg.sender] += amount;
            amount = amount * ltvBps / 10_000;
            borrowed[msg.sender] += amount;
        }
    }
}

// pass: infinite-loop
contract TrustGraphSearch {
    // The work list grows during the walk, but a visited mask admits each node once.
    uint32[32] edges;
    function trust(uint8 from, uint8 to) external { edges[from] |= uint32(1) << to; }
    function reach(uint8 start) external view returns (uint32 seen) {
        uint8[32] memory work;
        uint256 size = 1;
        (work[0], seen) = (start, uint32(1) << start);
        for (uint256 i; i < size; ++i) {
            for (uint8 n; n < 32; ++n) {
                if ((edges[work[i]] & ~seen) >> n & 1 == 0) continue;
                seen |= uint32(1) << n;
                work[size++] = n;
            }
        }
    }
}

// flag: infinite-loop
contract BlobCapacity {
    // Shifting does not revert on overflow, so a request above the top bit sends the capacity to zero for good.
    mapping(address => uint256) public reserved;
    event Reserved(address who, uint256 capacity);
    function reserve(uint256 bytesWanted) external {
        uint256 capacity = 32;
        while (capacity < bytesWanted) {
            capacity <<= 1;
        }
        reserved[msg.sender] = capacity;
        emit Reserved(msg.sender, capacity);
    }
}

// pass: infinite-loop
contract ExperienceLevels {
    // The cost of a level is at least 100, so the remaining experience falls each turn.
    struct Avatar { uint128 xp; uint128 level; }
    mapping(address => Avatar) public avatars;
    function train() external payable {
        Avatar storage a = avatars[msg.sender];
        a.xp += uint128(msg.value / 1e13);
        while (a.xp >= _cost(a.level)) {
            a.xp -= _cost(a.level);
            a.level++;
        }
    }
    function _cost(uint128 level) private pure returns (uint128) { return 100 + level * level; }
}

// flag: infinite-loop
contract ChangeMaker {
    // The greedy search has no exit for a remainder smaller than the smallest note.
    event Note(uint256 value);
    function dispense(uint256 amount) external {
        uint8[3] memory notes = [50, 20, 5];
        while (amount > 0) {
            for (uint256 k; k < notes.length; ++k) {
                if (notes[k] > amount) continue;
                amount -= notes[k];
                emit Note(notes[k]);
                break;
            }
        }
    }
}

// pass: infinite-loop
contract SwapPathDecoder {
    // The calldata slice loses 23 bytes each turn.
    event Hop(address tokenIn, uint24 fee, address tokenOut);
    function route(bytes calldata path) external returns (address last) {
        while (true) {
            last = address(bytes20(path[23:43]));
            emit Hop(address(bytes20(path[:20])), uint24(bytes3(path[20:23])), last);
            if (path.length < 66) break;
            path = path[23:];
        }
    }
}

// pass: infinite-loop
contract CensusSnapshot {
    // Anyone can lengthen the list, so the nested loops may be long, but both indices always advance.
    struct Household { address head; uint16[] ages; }
    Household[] households;
    function enrol(uint16[] calldata ages) external { households.push(Household(msg.sender, ages)); }
    function adults() external view returns (uint256 count) {
        for (uint256 h; h != households.length;) {
            uint16[] storage ages = households[h].ages;
            for (uint256 a = ages.length; a != 0; --a) if (ages[a - 1] >= 18) ++count;
            unchecked { ++h; }
        }
    }
}

// pass: infinite-loop
contract CrossingEngine {
    // Each match fills at least one of the two orders, whose cursor then advances.
    uint256[] buys;
    uint256[] sells;
    uint256 b;
    uint256 s;
    event Matched(uint256 size);
    function place(bool buy, uint256 size) external { if (buy) buys.push(size); else sells.push(size); }
    function cross() external {
        while (b < buys.length && s < sells.length) {
            uint256 size = buys[b] < sells[s] ? buys[b] : sells[s];
            if ((buys[b] -= size) == 0) b++;
            if ((sells[s] -= size) == 0) s++;
            emit Matched(size);
        }
    }
}
