// SPDX-License-Identifier: MIT
// These cases are model-labelled: a language model wrote them and chose each verdict. A label speaks only for the rule it names.
pragma solidity ^0.8.24;

interface IPrize { function transfer(address to, uint256 amount) external returns (bool); }
interface IFeed { function latest() external view returns (int256 answer, uint256 updatedAt); }

library Dice {
    struct Source { uint256 state; }
    function start(uint256 seed) internal pure returns (Source memory) { return Source(seed); }
    function roll(Source memory s, uint256 sides) internal pure returns (uint256) {
        s.state = uint256(keccak256(abi.encode(s.state)));
        return s.state % sides;
    }
}

abstract contract Clocked {
    function _now() internal view virtual returns (uint48) { return uint48(block.timestamp); }
}

// flag: timestamp-dependence
contract WeeklyRaffle {
    // The winner's index is a hash of block time.
    address[] public entrants;
    uint256 public closes = block.timestamp + 7 days;
    function enter() external payable { require(msg.value == 0.01 ether); entrants.push(msg.sender); }
    function draw() external {
        require(block.timestamp >= closes);
        address winner = entrants[uint256(keccak256(abi.encode(block.timestamp, entrants.length))) % entrants.length];
        delete entrants;
        closes = block.timestamp + 7 days;
        payable(winner).transfer(address(this).balance);
    }
}

// pass: timestamp-dependence
contract OracleRaffle {
    // Time only closes the round; chance comes from the coordinator.
    address[] public entrants;
    address immutable coordinator = msg.sender;
    uint256 public closes = block.timestamp + 7 days;
    function enter() external payable { require(msg.value == 0.01 ether && block.timestamp < closes); entrants.push(msg.sender); }
    function fulfil(uint256 word) external {
        require(msg.sender == coordinator && block.timestamp >= closes);
        address winner = entrants[word % entrants.length];
        delete entrants;
        closes = block.timestamp + 7 days;
        payable(winner).transfer(address(this).balance);
    }
}

// flag: timestamp-dependence
contract CreatureTraits {
    // A generator seeded with block time rolls the stored traits.
    using Dice for Dice.Source;
    struct Creature { address owner; uint8 power; uint8 rarity; }
    Creature[] public creatures;
    function hatch() external {
        Dice.Source memory s = Dice.start(block.timestamp + creatures.length);
        creatures.push(Creature(msg.sender, uint8(s.roll(100)), uint8(s.roll(5))));
    }
}

// pass: timestamp-dependence
contract BredCreature {
    // The traits come from the parents' genes; time is only the birthday.
    using Dice for Dice.Source;
    struct Creature { address owner; uint8 power; uint40 born; }
    Creature[] public creatures;
    function hatch(uint256 mother, uint256 father) external {
        Dice.Source memory s = Dice.start(mother ^ father);
        creatures.push(Creature(msg.sender, uint8(s.roll(100)), uint40(block.timestamp)));
    }
}

// flag: timestamp-dependence
contract ExactMaturityBond {
    // Redemption works only in the very second of maturity.
    struct Bond { uint208 amount; uint48 matures; }
    mapping(address => Bond) public bonds;
    function buy() external payable { bonds[msg.sender] = Bond(uint208(msg.value), uint48(block.timestamp + 90 days)); }
    function redeem() external {
        Bond memory b = bonds[msg.sender];
        require(block.timestamp == b.matures, "not mature");
        delete bonds[msg.sender];
        payable(msg.sender).transfer(b.amount);
    }
}

// pass: timestamp-dependence
contract MaturedBond {
    // Maturity is a deadline; the equality tests only whether a bond exists.
    struct Bond { uint208 amount; uint48 matures; }
    mapping(address => Bond) public bonds;
    function buy() external payable {
        require(bonds[msg.sender].matures == 0, "open");
        bonds[msg.sender] = Bond(uint208(msg.value), uint48(block.timestamp + 90 days));
    }
    function redeem() external {
        Bond memory b = bonds[msg.sender];
        require(block.timestamp >= b.matures, "not mature");
        delete bonds[msg.sender];
        payable(msg.sender).transfer(b.amount);
    }
}

// flag: timestamp-dependence
contract LowBitFlip {
    // The lowest bit of block time is the coin.
    receive() external payable {}
    function flip(bool heads) external payable {
        bool landed;
        assembly { landed := and(timestamp(), 1) }
        if (landed == heads) payable(msg.sender).transfer(msg.value * 2);
    }
}

// pass: timestamp-dependence
contract PackedStamp {
    // Assembly masks the time to pack it beside a price.
    mapping(address => uint256) public word;
    function report(uint128 price) external {
        uint256 packed;
        assembly { packed := or(shl(40, price), and(timestamp(), 0xffffffffff)) }
        word[msg.sender] = packed;
    }
}

// flag: timestamp-dependence
contract LuckyRebate is Clocked {
    // One trade in twenty, chosen by the clock, pays no fee.
    mapping(address => uint256) public credit;
    uint256 public fees;
    function _lucky() internal view returns (bool) { return (uint256(_now()) ^ uint160(msg.sender)) % 20 == 7; }
    function trade() external payable {
        uint256 fee = _lucky() ? 0 : msg.value / 10;
        fees += fee;
        credit[msg.sender] += msg.value - fee;
    }
}

// pass: timestamp-dependence
contract DecayingFee is Clocked {
    // The launch fee falls linearly over the first day.
    mapping(address => uint256) public credit;
    uint48 immutable launch = _now();
    function trade() external payable {
        uint256 age = _now() - launch;
        uint256 fee = age >= 1 days ? 0 : msg.value * (1 days - age) / 10 days;
        credit[msg.sender] += msg.value - fee;
    }
}

// flag: timestamp-dependence
contract ShuffledSeats {
    // The shuffle that assigns stored seats is driven by block time.
    address[] public seats;
    function join() external { seats.push(msg.sender); }
    function shuffle() external {
        for (uint256 i = seats.length; i > 1; --i) {
            uint256 j = uint256(keccak256(abi.encodePacked(block.timestamp, i))) % i;
            (seats[i - 1], seats[j]) = (seats[j], seats[i - 1]);
        }
    }
}

// pass: timestamp-dependence
contract WeeklyBuckets {
    // The remainder only rounds time down to the start of an epoch.
    mapping(uint256 => uint256) public feesOfWeek;
    function checkpoint() external payable {
        uint256 week = block.timestamp - block.timestamp % 1 weeks;
        feesOfWeek[week] += msg.value;
    }
}

// flag: timestamp-dependence
contract SealedChest {
    // Block time is stored as a seed and later decides the prize.
    mapping(address => uint256) seeds;
    IPrize immutable prize;
    constructor(IPrize p) { prize = p; }
    function buy() external payable { require(msg.value == 0.1 ether); seeds[msg.sender] = block.timestamp; }
    function open() external {
        uint256 seed = seeds[msg.sender];
        require(seed != 0);
        delete seeds[msg.sender];
        require(prize.transfer(msg.sender, (uint256(keccak256(abi.encode(seed))) % 100) * 1e18));
    }
}

// pass: timestamp-dependence
contract CooldownChest {
    // The stored time starts a cooldown, after which the prize is fixed.
    mapping(address => uint256) boughtAt;
    IPrize immutable prize;
    constructor(IPrize p) { prize = p; }
    function buy() external payable { require(msg.value == 0.1 ether); boughtAt[msg.sender] = block.timestamp; }
    function open() external {
        uint256 since = boughtAt[msg.sender];
        require(since != 0 && block.timestamp - since > 3 days);
        delete boughtAt[msg.sender];
        require(prize.transfer(msg.sender, 50e18));
    }
}

// flag: timestamp-dependence
contract OpeningBell {
    // A modifier lets the sale open only in one exact second.
    error NotNow();
    uint256 immutable bell;
    bool public open;
    constructor(uint256 at) { bell = at; }
    modifier precisely(uint256 at) { if (block.timestamp != at) revert NotNow(); _; }
    function ring() external precisely(bell) { open = true; }
}

// pass: timestamp-dependence
contract PhasedSale {
    // The equality is between phases, each of which is a span of time.
    enum Phase { Waiting, Open, Closed }
    uint256 immutable start;
    mapping(address => uint256) public paid;
    constructor(uint256 at) { start = at; }
    function phase() public view returns (Phase) {
        if (block.timestamp < start) return Phase.Waiting;
        return block.timestamp < start + 2 days ? Phase.Open : Phase.Closed;
    }
    modifier during(Phase p) { require(phase() == p); _; }
    function buy() external payable during(Phase.Open) { paid[msg.sender] += msg.value; }
}

// flag: timestamp-dependence
contract JuryPicker {
    // The arbiter of a dispute is drawn by block time modulo the panel size.
    address[] public panel;
    mapping(bytes32 => address) public arbiter;
    function volunteer() external { panel.push(msg.sender); }
    function dispute(bytes32 deal) external {
        require(arbiter[deal] == address(0));
        arbiter[deal] = panel[(block.timestamp + uint256(deal)) % panel.length];
    }
}

// pass: timestamp-dependence
contract DisputeIds {
    // Time is hashed only to make an identifier.
    struct Dispute { address claimant; uint96 bond; }
    mapping(bytes32 => Dispute) public disputes;
    function dispute(bytes32 deal) external payable returns (bytes32 id) {
        id = keccak256(abi.encode(deal, msg.sender, block.timestamp));
        require(disputes[id].claimant == address(0), "exists");
        disputes[id] = Dispute(msg.sender, uint96(msg.value));
    }
}

// flag: timestamp-dependence
contract ForgeUpgrade {
    // A hash of block time under a threshold decides whether the item improves or breaks.
    mapping(address => uint256) public level;
    function temper() external {
        bytes32 h = keccak256(abi.encodePacked(msg.sender, block.timestamp));
        if (uint256(h) < type(uint256).max / 4) level[msg.sender] += 1;
        else level[msg.sender] = 0;
    }
}

// pass: timestamp-dependence
contract InterestIndex {
    // Interest accrues in proportion to elapsed time.
    struct Reserve { uint128 index; uint88 rate; uint40 updated; }
    Reserve public reserve = Reserve(1e18, 1e9, uint40(block.timestamp));
    function accrue() external {
        Reserve memory r = reserve;
        uint256 elapsed = block.timestamp - r.updated;
        r.index += uint128(uint256(r.index) * r.rate * elapsed / 1e18);
        r.updated = uint40(block.timestamp);
        reserve = r;
    }
}

// flag: timestamp-dependence
contract RevealOffset {
    // The offset that maps tokens to artwork comes from block time.
    uint256 public offset;
    bool public revealed;
    function reveal() external {
        require(!revealed);
        revealed = true;
        assembly {
            mstore(0, timestamp())
            mstore(32, caller())
            sstore(offset.slot, mod(keccak256(0, 64), 10000))
        }
    }
    function artwork(uint256 id) external view returns (uint256) { return (id + offset) % 10000; }
}

// pass: timestamp-dependence
contract ObservationRing {
    // The modulo turns a counter into a ring position; time is just the recorded value.
    struct Observation { uint32 time; uint224 price; }
    Observation[64] public ring;
    uint256 public cursor;
    function observe(uint224 price) external {
        cursor = (cursor + 1) % 64;
        ring[cursor] = Observation(uint32(block.timestamp % 2 ** 32), price);
    }
}

// flag: timestamp-dependence
contract GuessTheSecond {
    // The pot goes to whoever names the block's exact time.
    function guess(uint256[] calldata picks) external payable {
        require(msg.value == picks.length * 0.01 ether);
        for (uint256 i; i < picks.length; ++i) {
            if (picks[i] == block.timestamp) { payable(msg.sender).transfer(address(this).balance); return; }
        }
    }
}

// pass: timestamp-dependence
contract TrancheVesting {
    // Tranches unlock once their dates have passed.
    struct Tranche { uint64 date; uint192 amount; }
    Tranche[] public tranches;
    uint256 public next;
    address payable immutable beneficiary = payable(msg.sender);
    function add(uint64 date) external payable { tranches.push(Tranche(date, uint192(msg.value))); }
    function release() external {
        uint256 due;
        while (next < tranches.length && tranches[next].date <= block.timestamp) due += tranches[next++].amount;
        beneficiary.transfer(due);
    }
}

// flag: timestamp-dependence
contract PrizeWheel {
    // A byte of the time's SHA-256 picks the multiplier.
    uint8[8] multipliers = [0, 0, 0, 1, 1, 1, 2, 3];
    mapping(address => uint256) public winnings;
    function spin() external payable {
        uint8 slot = uint8(sha256(abi.encodePacked(block.timestamp))[0]) & 7;
        winnings[msg.sender] += msg.value * multipliers[slot];
    }
}

// pass: timestamp-dependence
contract LockTiers {
    // Whole months already staked choose the multiplier.
    uint8[4] multipliers = [10, 12, 15, 20];
    mapping(address => uint256) public since;
    mapping(address => uint256) public boost;
    function start() external { since[msg.sender] = block.timestamp; }
    function refresh() external {
        require(since[msg.sender] != 0);
        uint256 months = (block.timestamp - since[msg.sender]) / 30 days;
        boost[msg.sender] = multipliers[months > 3 ? 3 : months];
    }
}

// flag: timestamp-dependence
contract CongruentialDuel {
    // A linear generator stirred with block time settles the duel.
    uint64 state;
    mapping(address => uint256) public trophies;
    function _next() private returns (uint64) {
        unchecked { state = state * 6364136223846793005 + uint64(block.timestamp); }
        return state;
    }
    function duel(address rival) external {
        trophies[_next() % 100 < 50 ? msg.sender : rival] += 1;
    }
}

// pass: timestamp-dependence
contract SignedDeadline {
    // The signed hash holds a deadline, and block time is only ordered against it.
    mapping(address => uint256) public nonces;
    mapping(address => address) public delegateOf;
    function delegate(address to, uint256 deadline, uint8 v, bytes32 r, bytes32 s, address owner) external {
        require(block.timestamp <= deadline, "expired");
        bytes32 digest = keccak256(abi.encode(address(this), to, nonces[owner]++, deadline));
        require(owner != address(0) && ecrecover(digest, v, r, s) == owner, "signature");
        delegateOf[owner] = to;
    }
}

// flag: timestamp-dependence
contract AnniversaryBonus is Clocked {
    // The bonus is paid only if the elapsed time is exactly one year, to the second.
    mapping(address => uint48) public hired;
    mapping(address => uint256) public bonus;
    function enrol() external { hired[msg.sender] = _now(); }
    function claim() external {
        if (_now() - hired[msg.sender] == 365 days) bonus[msg.sender] += 1000e18;
    }
}

// pass: timestamp-dependence
contract DailyLimit is Clocked {
    // The equality compares day numbers, to reset an epoch's allowance.
    struct Usage { uint48 day; uint208 spent; }
    mapping(address => Usage) public usage;
    function spend(uint208 amount) external {
        Usage storage u = usage[msg.sender];
        uint48 today = _now() / 1 days;
        if (u.day != today) { u.day = today; u.spent = 0; }
        u.spent += amount;
        require(u.spent <= 100e18, "limit");
    }
}

// flag: timestamp-dependence
contract WeightedDraw {
    // A point taken from block time walks the stakes to choose the winner.
    struct Stake { address who; uint96 weight; }
    Stake[] public stakes;
    uint256 public total;
    address public champion;
    function stake() external payable { stakes.push(Stake(msg.sender, uint96(msg.value))); total += msg.value; }
    function draw() external {
        uint256 point = mulmod(block.timestamp, 0x9e3779b97f4a7c15f39cc0605cedc835, total);
        for (uint256 i; i < stakes.length; ++i) {
            if (point < stakes[i].weight) { champion = stakes[i].who; return; }
            point -= stakes[i].weight;
        }
    }
}

// pass: timestamp-dependence
contract FreshPrice {
    // Time only rejects a stale answer and is logged.
    event Synced(int256 price, uint256 at);
    IFeed immutable feed;
    int256 public price;
    constructor(IFeed f) { feed = f; }
    function sync() external {
        (int256 answer, uint256 updatedAt) = feed.latest();
        require(updatedAt != 0 && block.timestamp - updatedAt <= 1 hours, "stale");
        price = answer;
        emit Synced(answer, block.timestamp);
    }
}

// flag: timestamp-dependence
contract TieBreakAuction {
    // Equal bids are settled by the parity of block time.
    address public leader;
    uint256 public best;
    mapping(address => uint256) public refunds;
    function bid() external payable {
        bool wins = msg.value > best || (msg.value == best && block.timestamp % 2 == 0);
        if (!wins) { refunds[msg.sender] += msg.value; return; }
        refunds[leader] += best;
        (leader, best) = (msg.sender, msg.value);
    }
}

// pass: timestamp-dependence
contract ExtendingAuction {
    // A late bid pushes the deadline back.
    address public leader;
    uint256 public best;
    uint256 public end = block.timestamp + 1 days;
    mapping(address => uint256) public refunds;
    function bid() external payable {
        require(block.timestamp < end && msg.value > best);
        if (end - block.timestamp < 15 minutes) end = block.timestamp + 15 minutes;
        refunds[leader] += best;
        (leader, best) = (msg.sender, msg.value);
    }
}

// flag: timestamp-dependence
contract MysteryPack {
    // Entropy from block time passes through transient storage and picks each card.
    mapping(address => mapping(uint256 => uint256)) public cards;
    modifier seeded() { assembly { tstore(0, timestamp()) } _; }
    function _card(uint256 salt) private view returns (uint256) {
        uint256 seed;
        assembly { seed := tload(0) }
        return uint256(keccak256(abi.encode(seed, salt))) % 52;
    }
    function open() external payable seeded {
        require(msg.value == 0.02 ether);
        for (uint256 i; i < 5; ++i) cards[msg.sender][_card(i)] += 1;
    }
}

contract Receipt { address public immutable maker = msg.sender; }

// pass: timestamp-dependence
contract SaltedReceipts {
    // The hash of the time is only a deployment salt.
    mapping(address => Receipt[]) public receipts;
    function issue() external {
        bytes32 salt = keccak256(abi.encode(msg.sender, block.timestamp, receipts[msg.sender].length));
        receipts[msg.sender].push(new Receipt{salt: salt}());
    }
}
