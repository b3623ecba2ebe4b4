// SPDX-License-Identifier: MIT
// These cases are model-labelled: written and judged by a language model, apart from the detector and its
// training generator. A label speaks only for the rule it names. Do not deploy any of this code.
pragma solidity ^0.8.24;

interface IPrizeToken { function transfer(address to, uint256 amount) external returns (bool); }
interface IPriceFeed { function latest() external view returns (int256 answer, uint256 updatedAt); }

library Dice {
    function roll(uint256 salt, uint256 sides) internal view returns (uint256) {
        return uint256(keccak256(abi.encode(block.timestamp, salt))) % sides;
    }
}

abstract contract Clocked {
    function _now() internal view returns (uint40) { return uint40(block.timestamp); }
}

// flag: timestamp-dependence
contract WeeklyRaffle {
    // The winner's index is a hash of the block time.
    address payable[] entrants;
    uint256 closesAt = block.timestamp + 1 weeks;
    function enter() external payable { require(msg.value == 0.01 ether); entrants.push(payable(msg.sender)); }
    function draw() external {
        require(block.timestamp >= closesAt);
        address payable winner = entrants[uint256(keccak256(abi.encodePacked(block.timestamp, entrants.length))) % entrants.length];
        delete entrants;
        closesAt = block.timestamp + 1 weeks;
        winner.transfer(address(this).balance);
    }
}

// pass: timestamp-dependence
contract CoordinatorRaffle {
    // Time only closes entry; the winner comes from the coordinator's random word.
    address immutable coordinator;
    address payable[] entrants;
    uint256 closesAt = block.timestamp + 1 weeks;
    constructor(address c) { coordinator = c; }
    function enter() external payable { require(msg.value == 0.01 ether && block.timestamp < closesAt); entrants.push(payable(msg.sender)); }
    function fulfil(uint256 word) external {
        require(msg.sender == coordinator && block.timestamp >= closesAt);
        address payable winner = entrants[word % entrants.length];
        delete entrants;
        winner.transfer(address(this).balance);
    }
}

// flag: timestamp-dependence
contract DoubleOrNothing {
    // The low bit of the block time settles the wager.
    mapping(address => uint256) chips;
    error BadStake();
    function buy() external payable { chips[msg.sender] += msg.value; }
    function flip(bool heads, uint256 stake) external {
        if (stake == 0 || stake > chips[msg.sender]) revert BadStake();
        if ((block.timestamp & 1 == 1) == heads) chips[msg.sender] += stake;
        else chips[msg.sender] -= stake;
    }
    function cashOut(uint256 n) external { chips[msg.sender] -= n; payable(msg.sender).transfer(n); }
}

// pass: timestamp-dependence
contract TwapAccumulator {
    // Time is reduced modulo 2**32 only to fit a packed slot, then weights a price.
    uint112 price;
    uint32 lastTime;
    uint256 public cumulative;
    address immutable pair = msg.sender;
    function update(uint112 next) external {
        require(msg.sender == pair);
        uint32 time = uint32(block.timestamp % 2 ** 32);
        unchecked { cumulative += uint256(price) * (time - lastTime); }
        (price, lastTime) = (next, time);
    }
}

// flag: timestamp-dependence
contract CritterMint {
    // A time-based roll in a library sets the rarity of a paid mint.
    enum Rarity { Common, Rare, Legendary }
    struct Critter { address owner; Rarity rarity; }
    Critter[] public critters;
    function mint() external payable {
        require(msg.value == 0.08 ether);
        uint256 r = Dice.roll(critters.length, 1000);
        Rarity rarity = r < 5 ? Rarity.Legendary : r < 100 ? Rarity.Rare : Rarity.Common;
        critters.push(Critter(msg.sender, rarity));
    }
}

// pass: timestamp-dependence
contract InvoiceBook {
    // The hash of the time is only an identifier.
    struct Invoice { address payable payee; uint96 amount; }
    mapping(bytes32 => Invoice) invoices;
    function issue(uint96 amount) external returns (bytes32 id) {
        id = keccak256(abi.encode(msg.sender, amount, block.timestamp));
        require(invoices[id].payee == address(0));
        invoices[id] = Invoice(payable(msg.sender), amount);
    }
    function pay(bytes32 id) external payable {
        Invoice memory inv = invoices[id];
        require(msg.value == inv.amount);
        delete invoices[id];
        inv.payee.transfer(msg.value);
    }
}

// flag: timestamp-dependence
contract MaturityNote {
    // Redemption works only in a block whose time equals the maturity exactly.
    struct Note { uint192 amount; uint64 maturity; }
    mapping(address => Note) notes;
    function buy(uint64 term) external payable { require(notes[msg.sender].amount == 0); notes[msg.sender] = Note(uint192(msg.value), uint64(block.timestamp) + term); }
    function redeem() external {
        Note memory n = notes[msg.sender];
        require(block.timestamp == n.maturity, "not due");
        delete notes[msg.sender];
        payable(msg.sender).transfer(n.amount);
    }
}

// pass: timestamp-dependence
contract TimelockedSavings is Clocked {
    // Equality tests only whether a stored time is unset; the unlock is an inequality.
    struct Lock { uint216 amount; uint40 until; }
    mapping(address => Lock) locks;
    function lock() external payable { require(locks[msg.sender].until == 0); locks[msg.sender] = Lock(uint216(msg.value), _now() + 90 days); }
    function unlock() external {
        Lock memory l = locks[msg.sender];
        require(l.until != 0 && _now() >= l.until);
        delete locks[msg.sender];
        payable(msg.sender).transfer(l.amount);
    }
}

// flag: timestamp-dependence
contract LuckyTransferToken {
    // A transfer wins the fee pot when the block time is a multiple of 97.
    mapping(address => uint256) public balanceOf;
    uint256 pot;
    constructor() { balanceOf[msg.sender] = 1e27; }
    function transfer(address to, uint256 amount) external returns (bool) {
        uint256 fee = amount / 50;
        balanceOf[msg.sender] -= amount;
        balanceOf[to] += amount - fee;
        pot += fee;
        if (block.timestamp % 97 == 0) { balanceOf[msg.sender] += pot; pot = 0; }
        return true;
    }
}

// pass: timestamp-dependence
contract WeeklyGauge {
    // The remainder only rounds the time down to the start of a weekly epoch.
    mapping(uint256 => mapping(address => uint256)) votes;
    mapping(address => uint256) votedEpoch;
    mapping(address => uint256) power;
    function lock() external payable { power[msg.sender] += msg.value; }
    function vote(address pool) external {
        uint256 epoch = block.timestamp - block.timestamp % 1 weeks;
        require(votedEpoch[msg.sender] < epoch, "voted");
        votedEpoch[msg.sender] = epoch;
        votes[epoch][pool] += power[msg.sender];
    }
}

// flag: timestamp-dependence
contract SeededWheel {
    // One function stores a seed made from the time and another pays out by it.
    struct Spin { uint128 stake; uint128 seed; }
    mapping(address => Spin) spins;
    receive() external payable {}
    function spin() external payable { spins[msg.sender] = Spin(uint128(msg.value), uint128(uint256(keccak256(abi.encode(block.timestamp))))); }
    function settle() external {
        Spin memory s = spins[msg.sender];
        delete spins[msg.sender];
        uint8[6] memory multiplier = [0, 0, 0, 1, 1, 3];
        payable(msg.sender).transfer(uint256(s.stake) * multiplier[s.seed % 6]);
    }
}

// pass: timestamp-dependence
contract SalaryStream {
    // Elapsed time scales a linear payout.
    struct Stream { address payable to; uint96 rate; uint64 last; uint64 stop; }
    Stream[] streams;
    function open(address payable to, uint64 length) external payable {
        streams.push(Stream(to, uint96(msg.value / length), uint64(block.timestamp), uint64(block.timestamp) + length));
    }
    function pull(uint256 id) external {
        Stream storage s = streams[id];
        uint64 until = block.timestamp < s.stop ? uint64(block.timestamp) : s.stop;
        uint256 due = uint256(until - s.last) * s.rate;
        s.last = until;
        s.to.transfer(due);
    }
}

// flag: timestamp-dependence
contract ScratchCards {
    // Assembly hashes the time with the caller to decide a prize.
    uint256 constant PRICE = 0.002 ether;
    receive() external payable {}
    function scratch() external payable returns (bool won) {
        require(msg.value == PRICE);
        assembly {
            mstore(0, timestamp())
            mstore(32, caller())
            won := lt(byte(0, keccak256(0, 64)), 12)
        }
        if (won) payable(msg.sender).transfer(PRICE * 20);
    }
}

// pass: timestamp-dependence
contract PermitLedger {
    // The time bounds a signature's deadline; it is not part of the hash that is compared.
    mapping(address => uint256) public nonces;
    mapping(address => mapping(address => uint256)) public allowance;
    error Expired();
    function permit(address holder, address spender, uint256 value, uint256 deadline, uint8 v, bytes32 r, bytes32 s) external {
        if (block.timestamp > deadline) revert Expired();
        bytes32 digest = keccak256(abi.encode(holder, spender, value, nonces[holder]++, deadline));
        require(holder != address(0) && ecrecover(digest, v, r, s) == holder);
        allowance[holder][spender] = value;
    }
}

// flag: timestamp-dependence
contract DuelArena {
    // Block time picks the winner of a staked duel, weighted by stake.
    struct Duel { address payable host; uint96 stake; }
    mapping(uint256 => Duel) duels;
    uint256 count;
    function host() external payable { duels[count++] = Duel(payable(msg.sender), uint96(msg.value)); }
    function fight(uint256 id) external payable {
        Duel memory d = duels[id];
        require(d.stake > 0);
        delete duels[id];
        uint256 pot = d.stake + msg.value;
        (Dice.roll(id, pot) < d.stake ? d.host : payable(msg.sender)).transfer(pot);
    }
}

// pass: timestamp-dependence
contract DecayingPriceSale {
    // Time lowers a Dutch auction price along a fixed line.
    uint256 immutable start = block.timestamp;
    address public buyer;
    function price() public view returns (uint256) {
        uint256 elapsed = block.timestamp - start;
        return elapsed >= 6 hours ? 1 ether : 10 ether - 9 ether * elapsed / 6 hours;
    }
    function buy() external payable {
        require(buyer == address(0));
        buyer = msg.sender;
        payable(msg.sender).transfer(msg.value - price());
    }
}

// flag: timestamp-dependence
contract LaunchSecondBonus is Clocked {
    // Buyers whose block lands on the opening second get double the allocation.
    uint40 immutable opensAt;
    mapping(address => uint256) public allocation;
    constructor(uint40 t) { opensAt = t; }
    function buy() external payable {
        require(_now() >= opensAt);
        allocation[msg.sender] += msg.value * _rate();
    }
    function _rate() private view returns (uint256) {
        return _now() == opensAt ? 2000 : 1000;
    }
}

// pass: timestamp-dependence
contract BorrowIndex {
    // The equality only skips an accrual that would add zero.
    uint256 public index = 1e27;
    uint256 accruedAt = block.timestamp;
    uint256 constant RATE = 1.5e18;
    event Accrued(uint256 index);
    function accrue() public {
        if (block.timestamp == accruedAt) return;
        index += index * RATE * (block.timestamp - accruedAt) / 1e27;
        accruedAt = block.timestamp;
        emit Accrued(index);
    }
}

// flag: timestamp-dependence
contract JurySelector {
    // The juror who earns the fee and rules on the case is drawn from the block time.
    address[] jurors;
    mapping(uint256 => address) public judge;
    mapping(address => uint256) public fees;
    function enlist() external payable { require(msg.value == 1 ether); jurors.push(msg.sender); }
    function dispute(uint256 caseId) external payable {
        require(judge[caseId] == address(0));
        address picked = jurors[(block.timestamp ^ caseId) % jurors.length];
        judge[caseId] = picked;
        fees[picked] += msg.value;
    }
}

// pass: timestamp-dependence
contract SnipeGuardAuction {
    // Late bids extend a deadline that is tested with inequalities.
    uint256 endsAt = block.timestamp + 1 days;
    address leader;
    uint256 top;
    mapping(address => uint256) public refunds;
    function bid() external payable {
        require(block.timestamp < endsAt && msg.value > top);
        refunds[leader] += top;
        (leader, top) = (msg.sender, msg.value);
        if (endsAt - block.timestamp < 10 minutes) endsAt = block.timestamp + 10 minutes;
    }
}

// flag: timestamp-dependence
contract ShuffledReveal {
    // The lazy shuffle that assigns token ids is driven by the time.
    mapping(uint256 => uint256) moved;
    mapping(uint256 => address) public ownerOf;
    uint256 remaining = 10_000;
    function mint() external payable returns (uint256 id) {
        require(msg.value == 0.1 ether);
        uint256 pick = uint256(keccak256(abi.encodePacked(msg.sender, block.timestamp))) % remaining;
        id = moved[pick] == 0 ? pick + 1 : moved[pick];
        moved[pick] = moved[remaining - 1] == 0 ? remaining : moved[remaining - 1];
        remaining--;
        ownerOf[id] = msg.sender;
    }
}

// pass: timestamp-dependence
contract DailySpendLimit {
    // Equality is on the day number, an epoch that lasts 86,400 seconds.
    address immutable spender = msg.sender;
    uint32 day;
    uint224 spent;
    receive() external payable {}
    function spend(address payable to, uint224 amount) external {
        require(msg.sender == spender);
        uint32 today = uint32(block.timestamp / 1 days);
        if (today != day) (day, spent) = (today, 0);
        spent += amount;
        require(spent <= 5 ether);
        to.transfer(amount);
    }
}

// flag: timestamp-dependence
contract ForgeUpgrade {
    // A generator stirred with the time decides whether a paid upgrade succeeds or destroys the item.
    mapping(address => uint8) public level;
    uint64 state = 88172645463325252;
    function _next() private returns (uint64 x) {
        x = state ^ uint64(block.timestamp);
        x ^= x << 13; x ^= x >> 7; x ^= x << 17;
        state = x;
    }
    function upgrade() external payable {
        require(msg.value == 0.01 ether);
        level[msg.sender] = _next() % 100 < 60 ? level[msg.sender] + 1 : 0;
    }
}

// pass: timestamp-dependence
contract FreshPriceGate {
    // Time only rejects a stale oracle answer.
    IPriceFeed immutable feed;
    mapping(address => uint256) public minted;
    error Stale(uint256 age);
    constructor(IPriceFeed f) { feed = f; }
    function mint() external payable {
        (int256 answer, uint256 updatedAt) = feed.latest();
        if (block.timestamp - updatedAt > 1 hours) revert Stale(block.timestamp - updatedAt);
        require(answer > 0);
        minted[msg.sender] += msg.value * uint256(answer) / 1e8;
    }
}

// flag: timestamp-dependence
contract MidnightPot {
    // The pot goes to whoever calls in a block stamped exactly at midnight.
    mapping(address => bool) ticket;
    error NotMidnight();
    modifier atMidnight() { if (block.timestamp % 1 days != 0) revert NotMidnight(); _; }
    function buy() external payable { require(msg.value == 0.05 ether); ticket[msg.sender] = true; }
    function strike() external atMidnight {
        require(ticket[msg.sender]);
        ticket[msg.sender] = false;
        payable(msg.sender).transfer(address(this).balance);
    }
}

// pass: timestamp-dependence
contract MarketHours {
    // Remainders give the weekday and hour of a published trading window.
    mapping(address => uint256) public position;
    modifier whileOpen() {
        uint256 weekday = (block.timestamp / 1 days + 3) % 7;
        uint256 second = block.timestamp % 1 days;
        require(weekday < 5 && second >= 14 hours && second < 21 hours, "closed");
        _;
    }
    function buy() external payable whileOpen { position[msg.sender] += msg.value; }
    function sell(uint256 n) external whileOpen { position[msg.sender] -= n; payable(msg.sender).transfer(n); }
}

// flag: timestamp-dependence
contract MysteryAirdrop {
    // The size of each claim is a pseudo-random function of the time.
    IPrizeToken immutable token;
    mapping(address => bool) claimed;
    constructor(IPrizeToken t) { token = t; }
    function claim() external {
        require(!claimed[msg.sender]);
        claimed[msg.sender] = true;
        uint256 noise = uint256(sha256(abi.encodePacked(block.timestamp, msg.sender)));
        require(token.transfer(msg.sender, (10 + noise % 991) * 1e18));
    }
}

// flag: timestamp-dependence
contract ExpirySettlement {
    // The settlement price can be fixed only if a block has exactly the expiry time.
    IPriceFeed immutable feed;
    uint256 immutable expiry;
    int256 public settlement;
    constructor(IPriceFeed f, uint256 e) { (feed, expiry) = (f, e); }
    function poke() external {
        if (block.timestamp != expiry) return;
        (int256 answer,) = feed.latest();
        settlement = answer;
    }
    function payoff(int256 strike) external view returns (int256) { return settlement > strike ? settlement - strike : int256(0); }
}

// pass: timestamp-dependence
contract GovernanceStages {
    // Equality is on a stage derived from time ranges, not on the time itself.
    enum Stage { Pending, Active, Ended }
    uint256 immutable startsAt = block.timestamp + 1 days;
    mapping(address => bool) voted;
    uint256 public ayes;
    function stage() public view returns (Stage) {
        if (block.timestamp < startsAt) return Stage.Pending;
        return block.timestamp < startsAt + 5 days ? Stage.Active : Stage.Ended;
    }
    function vote() external { require(stage() == Stage.Active && !voted[msg.sender]); voted[msg.sender] = true; ayes++; }
}

// pass: timestamp-dependence
contract AuditTrail {
    // The time is hashed into a log chain that decides nothing.
    bytes32 public head;
    uint256 public entries;
    address immutable writer = msg.sender;
    event Logged(bytes32 head, uint256 at);
    function record(bytes32 document) external {
        require(msg.sender == writer);
        head = keccak256(abi.encode(head, document, block.timestamp));
        entries++;
        emit Logged(head, block.timestamp);
    }
}

// flag: timestamp-dependence
contract BreedingLab {
    // Bits of a time hash choose which parent each gene of a paid offspring comes from.
    struct Pet { address owner; uint64 genes; }
    Pet[] public pets;
    constructor() { pets.push(Pet(msg.sender, 0x0123456789abcdef)); pets.push(Pet(msg.sender, 0xfedcba9876543210)); }
    function breed(uint256 a, uint256 b) external payable {
        require(msg.value == 0.03 ether && a != b);
        uint64 mask = uint64(bytes8(keccak256(abi.encodePacked(block.timestamp))));
        uint64 genes = (pets[a].genes & mask) | (pets[b].genes & ~mask);
        pets.push(Pet(msg.sender, genes));
    }
}

// pass: timestamp-dependence
contract HalvingEmissions {
    // The time gives an era number that shifts a fixed emission schedule.
    uint256 immutable genesis = block.timestamp;
    address immutable distributor = msg.sender;
    uint256 lastWeek;
    mapping(address => uint256) public balanceOf;
    function emitWeek() external {
        uint256 week = (block.timestamp - genesis) / 1 weeks;
        require(week > lastWeek);
        lastWeek = week;
        balanceOf[distributor] += uint256(1_000_000 ether) >> (week / 52);
    }
}

// flag: timestamp-dependence
contract StreakRewards {
    // The streak, and so the reward, survives only if exactly one day has passed to the second.
    struct Player { uint64 last; uint32 streak; uint160 points; }
    mapping(address => Player) public players;
    function checkIn() external {
        Player storage p = players[msg.sender];
        uint256 gap = block.timestamp - p.last;
        require(gap >= 1 days);
        p.streak = gap == 1 days ? p.streak + 1 : 1;
        p.points += 100 * p.streak;
        p.last = uint64(block.timestamp);
    }
}

// pass: timestamp-dependence
contract NameRenewals {
    // Time sets and tests an expiry with a grace period.
    struct Record { address holder; uint96 expires; }
    mapping(bytes32 => Record) public records;
    function register(string calldata name, uint96 yearsPaid) external payable {
        require(msg.value == yearsPaid * 0.005 ether);
        Record storage r = records[keccak256(bytes(name))];
        if (r.holder == msg.sender && r.expires > block.timestamp) { r.expires += yearsPaid * 365 days; return; }
        require(r.expires + 30 days < block.timestamp);
        (r.holder, r.expires) = (msg.sender, uint96(block.timestamp) + yearsPaid * 365 days);
    }
}

// flag: timestamp-dependence
contract OversubscribedSale {
    // The starting point of the winning range is taken from the closing block's time.
    address[] applicants;
    mapping(address => uint256) public allotted;
    uint256 immutable closesAt = block.timestamp + 3 days;
    bool drawn;
    function applyNow() external payable { require(!drawn && msg.value == 1 ether); applicants.push(msg.sender); }
    function allot() external {
        require(!drawn && block.timestamp > closesAt);
        drawn = true;
        uint256 offset = mulmod(block.timestamp, 2654435761, applicants.length);
        for (uint256 i; i < 10; ++i) allotted[applicants[(offset + i) % applicants.length]] += 1000 ether;
    }
}

// pass: timestamp-dependence
contract HourlyVolume {
    // The hour indexes a ring of statistics buckets.
    struct Bucket { uint64 hour; uint192 volume; }
    Bucket[24] public buckets;
    address immutable exchange = msg.sender;
    function record(uint192 amount) external {
        require(msg.sender == exchange);
        uint64 hour = uint64(block.timestamp / 1 hours);
        Bucket storage b = buckets[hour % 24];
        if (b.hour != hour) (b.hour, b.volume) = (hour, 0);
        b.volume += amount;
    }
}

// pass: timestamp-dependence
contract SealedBids {
    // Time separates the commit and reveal phases; the hash that is compared holds no time.
    mapping(address => bytes32) commitments;
    uint256 immutable revealFrom = block.timestamp + 2 days;
    address public best;
    uint256 public bestBid;
    function commit(bytes32 c) external { require(block.timestamp < revealFrom); commitments[msg.sender] = c; }
    function reveal(uint256 amount, bytes32 salt) external {
        require(block.timestamp >= revealFrom && block.timestamp < revealFrom + 1 days);
        require(keccak256(abi.encode(msg.sender, amount, salt)) == commitments[msg.sender]);
        if (amount > bestBid) (best, bestBid) = (msg.sender, amount);
    }
}

// pass: timestamp-dependence
contract CloneLauncher {
    // The time only salts a deployment address.
    mapping(address => address[]) public launched;
    event Launched(address instance);
    function launch(bytes memory code) external returns (address instance) {
        bytes32 salt = keccak256(abi.encode(msg.sender, block.timestamp));
        assembly { instance := create2(0, add(code, 32), mload(code), salt) }
        require(instance != address(0));
        launched[msg.sender].push(instance);
        emit Launched(instance);
    }
}
