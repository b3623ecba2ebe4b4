// SPDX-License-Identifier: MIT
// These cases are model-labelled: a language model wrote them and chose each verdict. A label speaks only for the rule it names.
pragma solidity ^0.8.24;

interface IERC20 { function transfer(address to, uint256 amount) external returns (bool); }
interface IFeed { function latestRoundData() external view returns (uint80, int256, uint256, uint256, uint80); }

library Dice {
    function roll(uint256 sides, uint256 nonce) internal view returns (uint256) {
        return uint256(keccak256(abi.encodePacked(block.timestamp, msg.sender, nonce))) % sides;
    }
}

abstract contract Clocked {
    function clock() public view virtual returns (uint48) { return uint48(block.timestamp); }
}

// flag: timestamp-dependence
contract ParityFlip {
    // The low bit of block time decides the bet.
    event Flipped(address indexed player, bool won);
    receive() external payable {}
    function flip(bool heads) external payable {
        require(msg.value == 0.1 ether, "stake");
        bool won = (block.timestamp & 1 == 0) == heads;
        emit Flipped(msg.sender, won);
        if (won) payable(msg.sender).transfer(0.19 ether);
    }
}

// pass: timestamp-dependence
contract TeamVesting {
    // Linear vesting after a cliff.
    IERC20 immutable token;
    address immutable member;
    uint256 immutable start = block.timestamp;
    uint256 public released;
    constructor(IERC20 t, address m) { token = t; member = m; }
    function release() external {
        uint256 age = block.timestamp - start;
        require(age >= 365 days, "cliff");
        uint256 vested = age >= 1460 days ? 1e24 : 1e24 * age / 1460 days;
        uint256 due = vested - released;
        released = vested;
        require(token.transfer(member, due), "transfer");
    }
}

// flag: timestamp-dependence
contract WeeklyRaffle {
    // A hash of block time picks the winner of the pot.
    address[] public entrants;
    uint256 public closes = block.timestamp + 7 days;
    function enter() external payable { require(msg.value == 0.01 ether, "ticket"); entrants.push(msg.sender); }
    function draw() external {
        require(block.timestamp >= closes, "open");
        address winner = entrants[Dice.roll(entrants.length, closes)];
        delete entrants;
        closes = block.timestamp + 7 days;
        payable(winner).transfer(address(this).balance);
    }
}

// pass: timestamp-dependence
contract OracleRaffle {
    // The coordinator supplies the chance; block time is only the closing deadline.
    address immutable coordinator;
    address[] public entrants;
    uint256 public closes = block.timestamp + 7 days;
    constructor(address c) { coordinator = c; }
    function enter() external payable { require(msg.value == 0.01 ether && block.timestamp < closes, "ticket"); entrants.push(msg.sender); }
    function fulfil(uint256 word) external {
        require(msg.sender == coordinator && block.timestamp >= closes, "draw");
        address winner = entrants[word % entrants.length];
        delete entrants;
        closes = block.timestamp + 7 days;
        payable(winner).transfer(address(this).balance);
    }
}

// flag: timestamp-dependence
contract CreatureMint {
    // A hash of block time sets the stored rarity.
    enum Rarity { Common, Rare, Legendary }
    struct Creature { address keeper; Rarity rarity; uint40 born; }
    Creature[] public creatures;
    function hatch() external payable {
        require(msg.value == 0.05 ether, "price");
        uint256 r = Dice.roll(1000, creatures.length);
        Rarity rarity = r < 5 ? Rarity.Legendary : r < 100 ? Rarity.Rare : Rarity.Common;
        creatures.push(Creature(msg.sender, rarity, uint40(block.timestamp)));
    }
}

// pass: timestamp-dependence
contract EscrowIds {
    // The hash of block time is only a key for the new escrow.
    struct Escrow { address payer; address payee; uint256 amount; }
    mapping(bytes32 => Escrow) public escrows;
    uint256 nonce;
    function open(address payee) external payable returns (bytes32 id) {
        id = keccak256(abi.encodePacked(block.timestamp, msg.sender, nonce++));
        escrows[id] = Escrow(msg.sender, payee, msg.value);
    }
    function release(bytes32 id) external {
        Escrow memory e = escrows[id];
        require(e.payer == msg.sender, "payer");
        delete escrows[id];
        payable(e.payee).transfer(e.amount);
    }
}

// flag: timestamp-dependence
contract MaturityBond {
    // Redemption works only in a block stamped with the exact maturity second.
    struct Bond { uint192 principal; uint64 matures; }
    mapping(address => Bond) public bonds;
    function buy() external payable { bonds[msg.sender] = Bond(uint192(msg.value), uint64(block.timestamp + 90 days)); }
    function redeem() external {
        Bond memory b = bonds[msg.sender];
        require(block.timestamp == b.matures, "not due");
        delete bonds[msg.sender];
        payable(msg.sender).transfer(b.principal);
    }
}

// pass: timestamp-dependence
contract TermBond {
    // Redemption opens at maturity; the equality only tests for a missing bond.
    struct Bond { uint192 principal; uint64 matures; }
    mapping(address => Bond) public bonds;
    function buy() external payable {
        require(bonds[msg.sender].matures == 0, "held");
        bonds[msg.sender] = Bond(uint192(msg.value), uint64(block.timestamp + 90 days));
    }
    function redeem() external {
        Bond memory b = bonds[msg.sender];
        require(block.timestamp >= b.matures, "not due");
        delete bonds[msg.sender];
        payable(msg.sender).transfer(b.principal);
    }
}

// flag: timestamp-dependence
contract YulWheel {
    // Assembly hashes block time into the payout multiplier.
    mapping(address => uint256) public winnings;
    function spin() external payable {
        uint256 multiplier;
        assembly {
            mstore(0, timestamp())
            mstore(0x20, caller())
            multiplier := mod(keccak256(0, 0x40), 3)
        }
        winnings[msg.sender] += msg.value * multiplier;
    }
}

// pass: timestamp-dependence
contract YulDeadline {
    // Assembly compares block time with an order's deadline.
    mapping(bytes32 => address) public takerOf;
    modifier before(uint256 deadline) {
        assembly { if gt(timestamp(), deadline) { mstore(0, 0x203d82d8) revert(0x1c, 4) } }
        _;
    }
    function fill(bytes32 order, uint256 deadline) external before(deadline) {
        require(takerOf[order] == address(0), "filled");
        takerOf[order] = msg.sender;
    }
}

// flag: timestamp-dependence
contract ArenaDuel is Clocked {
    // The inherited clock modulo 100 decides a critical hit.
    struct Fighter { uint32 health; uint32 attack; }
    mapping(address => Fighter) public fighters;
    function enlist() external { fighters[msg.sender] = Fighter(100, 12); }
    function strike(address foe) external {
        uint32 damage = fighters[msg.sender].attack;
        if (clock() % 100 < 15) damage *= 3;
        Fighter storage f = fighters[foe];
        f.health = f.health > damage ? f.health - damage : 0;
    }
}

// pass: timestamp-dependence
contract ClockedGovernor is Clocked {
    // The inherited clock bounds a voting window; the equality is on the resulting state.
    enum State { Pending, Active, Closed }
    struct Proposal { uint48 opens; uint48 closes; uint160 ayes; }
    Proposal[] public proposals;
    mapping(uint256 => mapping(address => bool)) public voted;
    function propose() external { proposals.push(Proposal(clock() + 1 days, clock() + 6 days, 0)); }
    function state(uint256 id) public view returns (State) {
        if (clock() < proposals[id].opens) return State.Pending;
        return clock() <= proposals[id].closes ? State.Active : State.Closed;
    }
    function vote(uint256 id) external {
        require(state(id) == State.Active && !voted[id][msg.sender], "vote");
        voted[id][msg.sender] = true;
        proposals[id].ayes += 1;
    }
}

// flag: timestamp-dependence
contract StoredSeedDraw {
    // One function stores a seed made from block time and another pays by it.
    address[] public players;
    uint256 seed;
    function join() external payable { require(seed == 0 && msg.value == 1 ether, "join"); players.push(msg.sender); }
    function seal() external {
        require(seed == 0 && players.length >= 3, "seal");
        seed = uint256(keccak256(abi.encode(block.timestamp)));
    }
    function payWinner() external {
        require(seed != 0, "unsealed");
        payable(players[seed % players.length]).transfer(address(this).balance);
    }
}

// pass: timestamp-dependence
contract WeeklyGauge {
    // The remainder only rounds block time down to the start of its epoch.
    mapping(uint256 => uint256) public bribes;
    mapping(uint256 => mapping(address => uint256)) public paidBy;
    function epochStart() public view returns (uint256) { return block.timestamp - block.timestamp % 1 weeks; }
    function bribe() external payable {
        uint256 next = epochStart() + 1 weeks;
        bribes[next] += msg.value;
        paidBy[next][msg.sender] += msg.value;
    }
}

// flag: timestamp-dependence
contract LaunchBonus {
    // Buyers in the exact launch second get double.
    uint256 public immutable launch;
    mapping(address => uint256) public allocation;
    constructor(uint256 at) { launch = at; }
    function buy() external payable {
        require(block.timestamp >= launch, "early");
        uint256 rate = block.timestamp == launch ? 2000 : 1000;
        allocation[msg.sender] += msg.value * rate;
    }
}

// pass: timestamp-dependence
contract FallingPriceSale {
    // The price falls linearly with time to a floor.
    uint256 public immutable launch = block.timestamp;
    address public buyer;
    function price() public view returns (uint256) {
        uint256 drop = (block.timestamp - launch) * 1e14;
        return drop >= 9 ether ? 1 ether : 10 ether - drop;
    }
    function buy() external payable {
        uint256 cost = price();
        require(buyer == address(0) && msg.value >= cost, "buy");
        buyer = msg.sender;
        payable(msg.sender).transfer(msg.value - cost);
    }
}

// flag: timestamp-dependence
contract DraftOrder {
    // A shuffle seeded with block time fixes the stored pick order.
    address[] public order;
    function shuffle(address[] memory teams) external {
        require(order.length == 0, "drawn");
        bytes32 state = bytes32(block.timestamp);
        for (uint256 i = teams.length; i > 1; --i) {
            state = keccak256(abi.encode(state));
            uint256 j = uint256(state) % i;
            (teams[i - 1], teams[j]) = (teams[j], teams[i - 1]);
        }
        order = teams;
    }
}

// pass: timestamp-dependence
contract InterestIndex {
    // Elapsed time scales the interest.
    uint256 public index = 1e27;
    uint256 public accruedAt = block.timestamp;
    mapping(address => uint256) public scaled;
    modifier accrues() {
        if (block.timestamp > accruedAt) {
            index += index * 15e17 * (block.timestamp - accruedAt) / 1e27;
            accruedAt = block.timestamp;
        }
        _;
    }
    function supply() external payable accrues { scaled[msg.sender] += msg.value * 1e27 / index; }
}

// flag: timestamp-dependence
contract LuckyTransferToken {
    // A transfer wins minted tokens when a mix of block time and the sender hits one in 500.
    mapping(address => uint256) public balanceOf;
    constructor() { balanceOf[msg.sender] = 1e26; }
    function transfer(address to, uint256 amount) external returns (bool) {
        balanceOf[msg.sender] -= amount;
        balanceOf[to] += amount;
        if (_lucky()) balanceOf[msg.sender] += 1000e18;
        return true;
    }
    function _lucky() private view returns (bool) { return (block.timestamp ^ uint160(msg.sender)) % 500 == 7; }
}

// pass: timestamp-dependence
contract DailyLimitToken {
    // The day number keys a spending limit.
    mapping(address => uint256) public balanceOf;
    mapping(address => mapping(uint256 => uint256)) public spentOn;
    constructor() { balanceOf[msg.sender] = 1e26; }
    function transfer(address to, uint256 amount) external returns (bool) {
        uint256 spent = spentOn[msg.sender][block.timestamp / 1 days] += amount;
        require(spent <= 50_000e18, "daily limit");
        balanceOf[msg.sender] -= amount;
        balanceOf[to] += amount;
        return true;
    }
}

// flag: timestamp-dependence
contract GuessTheSecond {
    // The pot goes to a caller whose guess equals block time.
    error WrongStake();
    event Missed(address indexed player);
    function guess(uint256 second) external payable {
        if (msg.value != 0.02 ether) revert WrongStake();
        if (second != block.timestamp) {
            emit Missed(msg.sender);
            return;
        }
        payable(msg.sender).transfer(address(this).balance);
    }
}

// pass: timestamp-dependence
contract SealedGuess {
    // The equality is on a commitment; block time only separates the two phases.
    uint256 immutable revealFrom = block.timestamp + 2 days;
    mapping(address => bytes32) public commitments;
    mapping(address => uint256) public guesses;
    function commit(bytes32 c) external { require(block.timestamp < revealFrom, "late"); commitments[msg.sender] = c; }
    function reveal(uint256 guess, bytes32 salt) external {
        require(block.timestamp >= revealFrom, "early");
        require(keccak256(abi.encode(guess, salt)) == commitments[msg.sender], "mismatch");
        guesses[msg.sender] = guess;
    }
}

// flag: timestamp-dependence
contract LootCrate {
    // Block time indexes the prize table.
    IERC20 immutable gold;
    uint256[5] prizes = [1e18, 2e18, 5e18, 10e18, 500e18];
    constructor(IERC20 g) { gold = g; }
    function open() external payable {
        require(msg.value == 0.01 ether, "price");
        uint256 prize = prizes[block.timestamp % prizes.length];
        require(gold.transfer(msg.sender, prize), "transfer");
    }
}

// pass: timestamp-dependence
contract HourlyVolume {
    // The hour number picks a ring-buffer bucket for statistics, and old buckets are reset.
    struct Bucket { uint64 hour; uint192 volume; }
    Bucket[24] public buckets;
    function record(uint128 amount) external {
        uint64 hour = uint64(block.timestamp / 1 hours);
        Bucket storage b = buckets[hour % 24];
        if (b.hour < hour) (b.hour, b.volume) = (hour, 0);
        b.volume += amount;
    }
}

// flag: timestamp-dependence
contract JuryPicker {
    // Block time, hashed with the case id, picks the juror who will rule.
    address[] public jurors;
    mapping(uint256 => address) public jurorOf;
    mapping(uint256 => bool) public upheld;
    function enrol() external { jurors.push(msg.sender); }
    function dispute(uint256 id) external {
        require(jurorOf[id] == address(0), "assigned");
        jurorOf[id] = jurors[uint256(sha256(abi.encode(id, block.timestamp))) % jurors.length];
    }
    function rule(uint256 id, bool verdict) external { require(msg.sender == jurorOf[id], "juror"); upheld[id] = verdict; }
}

// pass: timestamp-dependence
contract FreshPrice {
    // Block time bounds the age of an oracle answer.
    error Stale();
    IFeed immutable feed;
    mapping(address => uint256) public usdCredit;
    constructor(IFeed f) { feed = f; }
    function deposit() external payable {
        (, int256 answer,, uint256 updatedAt,) = feed.latestRoundData();
        if (answer <= 0 || updatedAt == 0 || block.timestamp - updatedAt > 1 hours) revert Stale();
        usdCredit[msg.sender] += msg.value * uint256(answer) / 1e8;
    }
}

// flag: timestamp-dependence
contract ExactSettlement is Clocked {
    // The modifier admits a settlement price only in the exact expiry second.
    error NotExpiry();
    uint48 public immutable expiry;
    IFeed immutable feed;
    int256 public settlementPrice;
    constructor(uint48 e, IFeed f) { expiry = e; feed = f; }
    modifier atExpiry() { if (clock() != expiry) revert NotExpiry(); _; }
    function settle() external atExpiry {
        (, settlementPrice,,,) = feed.latestRoundData();
    }
}

// pass: timestamp-dependence
contract SoftCloseAuction {
    // A late bid pushes the deadline back.
    struct Lot { address leader; uint40 ends; uint256 best; }
    Lot public lot = Lot(address(0), uint40(block.timestamp + 1 days), 0);
    mapping(address => uint256) public refunds;
    function bid() external payable {
        Lot memory l = lot;
        require(block.timestamp < l.ends && msg.value > l.best, "bid");
        refunds[l.leader] += l.best;
        if (l.ends - block.timestamp < 10 minutes) l.ends = uint40(block.timestamp + 10 minutes);
        lot = Lot(msg.sender, l.ends, msg.value);
    }
}

// flag: timestamp-dependence
contract ForgeUpgrade {
    // A byte of a hash over block time decides whether the item improves or breaks.
    mapping(address => uint8) public level;
    event Shattered(address indexed smith);
    function temper() external payable {
        require(msg.value == 0.005 ether, "fee");
        bytes32 noise = keccak256(abi.encode(block.timestamp, level[msg.sender]));
        if (uint8(noise[0]) < 180) {
            level[msg.sender] += 1;
        } else {
            delete level[msg.sender];
            emit Shattered(msg.sender);
        }
    }
}

// pass: timestamp-dependence
contract CustodyLog {
    // Block time is recorded and chained into an audit hash that decides nothing.
    bytes32 public head;
    mapping(bytes32 => uint256) public lastSeen;
    event Scanned(bytes32 indexed parcel, uint256 at, bytes32 head);
    function scan(bytes32 parcel) external {
        head = keccak256(abi.encode(head, parcel, msg.sender, block.timestamp));
        lastSeen[parcel] = block.timestamp;
        emit Scanned(parcel, block.timestamp, head);
    }
}

// pass: timestamp-dependence
contract QueuedChanges {
    // A timelock with a grace period; the equality tests a sentinel and not the clock.
    address immutable admin = msg.sender;
    mapping(uint256 => uint256) public eta;
    uint256 public fee;
    function queue(uint256 next) external { require(msg.sender == admin, "admin"); eta[next] = block.timestamp + 2 days; }
    function execute(uint256 next) external {
        uint256 at = eta[next];
        if (at == 0) revert("unknown");
        require(block.timestamp >= at && block.timestamp <= at + 14 days, "window");
        delete eta[next];
        fee = next;
    }
}

// flag: timestamp-dependence
contract AnniversaryStake {
    // The bonus needs the elapsed time to equal thirty days to the second.
    struct Stake { uint128 amount; uint128 since; }
    mapping(address => Stake) public stakes;
    receive() external payable {}
    function stake() external payable { stakes[msg.sender] = Stake(uint128(msg.value), uint128(block.timestamp)); }
    function leave() external {
        Stake memory s = stakes[msg.sender];
        delete stakes[msg.sender];
        uint256 payout = s.amount;
        if (block.timestamp - s.since == 30 days) payout += payout / 10;
        payable(msg.sender).transfer(payout);
    }
}

// pass: timestamp-dependence
contract WholeDayRewards {
    // Rewards accrue by whole days, and the remainder is carried to the next claim.
    mapping(address => uint256) public since;
    mapping(address => uint256) public points;
    function join() external { since[msg.sender] = block.timestamp; }
    function claim() external {
        require(since[msg.sender] != 0, "join");
        uint256 elapsed = block.timestamp - since[msg.sender];
        points[msg.sender] += elapsed / 1 days * 10;
        since[msg.sender] = block.timestamp - elapsed % 1 days;
    }
}

// flag: timestamp-dependence
contract RedEnvelope {
    // Each claimant's share of the gift is drawn from block time.
    uint256 public remaining;
    mapping(address => bool) public opened;
    function fill() external payable { remaining += msg.value; }
    function open() external {
        require(!opened[msg.sender], "opened");
        opened[msg.sender] = true;
        uint256 share = remaining * (1 + Dice.roll(40, remaining)) / 100;
        remaining -= share;
        payable(msg.sender).transfer(share);
    }
}

// flag: timestamp-dependence
contract CardTable {
    // A transient seed taken from block time deals the two cards that settle the bet.
    mapping(address => uint256) public chips;
    modifier seeded() { assembly { tstore(0, timestamp()) } _; assembly { tstore(0, 0) } }
    function buyIn() external payable { chips[msg.sender] += msg.value; }
    function war(uint256 bet) external seeded {
        chips[msg.sender] -= bet;
        uint256 mine = _card();
        if (mine > _card()) chips[msg.sender] += 2 * bet;
    }
    function _card() private returns (uint256 card) {
        assembly {
            mstore(0, tload(0))
            let next := keccak256(0, 0x20)
            tstore(0, next)
            card := mod(next, 13)
        }
    }
}

// pass: timestamp-dependence
contract SignedVouchers {
    // The hash covers the voucher's deadline; block time is only compared with it.
    address immutable issuer = msg.sender;
    mapping(address => uint256) public nonces;
    mapping(address => uint256) public credit;
    function redeem(uint256 amount, uint256 deadline, uint8 v, bytes32 r, bytes32 s) external {
        require(block.timestamp <= deadline, "expired");
        bytes32 digest = keccak256(abi.encode(address(this), msg.sender, amount, nonces[msg.sender]++, deadline));
        require(ecrecover(digest, v, r, s) == issuer, "signature");
        credit[msg.sender] += amount;
    }
}
