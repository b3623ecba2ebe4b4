// SPDX-License-Identifier: MIT
// These cases are model-labelled: written and judged by a language model, apart from the detector and its
// training generator. A label speaks only for the rule it names. Do not deploy any of this code.
pragma solidity ^0.8.24;

interface IBeacon { function valueAt(uint256 round) external view returns (uint256); }
interface IExchange { function swap(uint256 minOut, address to, uint256 deadline) external payable returns (uint256); }

type Moment is uint48;
using {sameMoment as ==, earlier as <} for Moment global;
function sameMoment(Moment a, Moment b) pure returns (bool) { return Moment.unwrap(a) == Moment.unwrap(b); }
function earlier(Moment a, Moment b) pure returns (bool) { return Moment.unwrap(a) < Moment.unwrap(b); }
function present() view returns (Moment) { return Moment.wrap(uint48(block.timestamp)); }

library Prng {
    struct State { bytes32 word; }
    function next(State memory s, uint256 bound) internal pure returns (uint256) {
        s.word = keccak256(abi.encode(s.word));
        return uint256(s.word) % bound;
    }
}

abstract contract Entropic {
    function _entropy() internal view virtual returns (uint256) {
        return uint256(keccak256(abi.encodePacked(block.timestamp, gasleft())));
    }
}

// flag: timestamp-dependence
contract HighCardTable {
    // Both cards come from an in-memory generator seeded with the time.
    using Prng for Prng.State;
    event Dealt(uint256 player, uint256 dealer);
    receive() external payable {}
    function deal() external payable {
        Prng.State memory rng = Prng.State(bytes32(block.timestamp));
        uint256 mine = rng.next(13);
        uint256 house = rng.next(13);
        emit Dealt(mine, house);
        if (mine > house) payable(msg.sender).transfer(msg.value * 2);
    }
}

// pass: timestamp-dependence
contract BeaconRoulette {
    // Time picks a future beacon round; the outcome comes from the beacon.
    IBeacon immutable beacon;
    struct Bet { uint128 stake; uint120 round; uint8 pocket; }
    mapping(address => Bet) bets;
    constructor(IBeacon b) payable { beacon = b; }
    function place(uint8 pocket) external payable { bets[msg.sender] = Bet(uint128(msg.value), uint120(block.timestamp / 30 + 20), pocket); }
    function settle() external {
        Bet memory b = bets[msg.sender];
        require(block.timestamp >= uint256(b.round) * 30);
        delete bets[msg.sender];
        if (beacon.valueAt(b.round) % 37 == b.pocket) payable(msg.sender).transfer(uint256(b.stake) * 36);
    }
}

// flag: timestamp-dependence
contract SheepRustlers is Entropic {
    // An inherited time hash gives each claim a one-in-five chance of being stolen.
    mapping(address => uint256) wool;
    mapping(address => uint256) public barn;
    uint256 public wolvesShare;
    function graze() external payable { wool[msg.sender] += msg.value * 100; }
    function shear() external {
        uint256 amount = wool[msg.sender];
        wool[msg.sender] = 0;
        if (_entropy() < type(uint256).max / 5) wolvesShare += amount;
        else barn[msg.sender] += amount;
    }
}

// pass: timestamp-dependence
contract DecayingVotePower {
    // Time is rounded to weeks for the lock's end and then decays the power linearly.
    struct Lock { uint128 amount; uint128 end; }
    mapping(address => Lock) locks;
    mapping(uint256 => uint256) public support;
    mapping(uint256 => mapping(address => bool)) voted;
    function lock(uint256 length) external payable {
        require(locks[msg.sender].amount == 0 && length <= 208 weeks);
        locks[msg.sender] = Lock(uint128(msg.value), uint128((block.timestamp + length) / 1 weeks * 1 weeks));
    }
    function vote(uint256 id) external {
        Lock memory l = locks[msg.sender];
        require(!voted[id][msg.sender]);
        voted[id][msg.sender] = true;
        if (l.end > block.timestamp) support[id] += l.amount * (l.end - block.timestamp) / 208 weeks;
    }
}

// flag: timestamp-dependence
contract ScheduledStandingOrder {
    // An overloaded operator compares the present with the due second for equality before paying.
    struct Order { address payable to; Moment due; uint256 amount; }
    Order[] orders;
    function schedule(address payable to, Moment due) external payable { orders.push(Order(to, due, msg.value)); }
    function perform(uint256 id) external {
        Order memory o = orders[id];
        if (present() == o.due) {
            delete orders[id];
            o.to.transfer(o.amount);
        }
    }
}

// pass: timestamp-dependence
contract SocialRecovery {
    // The overloaded equality tests for an unset value; the delay is an ordering.
    address public owner = msg.sender;
    address immutable guardian;
    address candidate;
    Moment readyAt;
    constructor(address g) { guardian = g; }
    function begin(address next) external {
        require(msg.sender == guardian && readyAt == Moment.wrap(0));
        (candidate, readyAt) = (next, Moment.wrap(uint48(block.timestamp + 3 days)));
    }
    function finish() external {
        require(!(readyAt == Moment.wrap(0)) && readyAt < present());
        (owner, readyAt) = (candidate, Moment.wrap(0));
    }
}

// flag: timestamp-dependence
contract CashbackCheckout {
    // The last digit of the time picks a surprise cashback rate.
    address payable immutable merchant = payable(msg.sender);
    event Cashback(address buyer, uint256 percent);
    function checkout() external payable {
        uint256 digit = block.timestamp - block.timestamp / 10 * 10;
        uint256 percent = digit > 8 ? 50 : digit > 5 ? 10 : 1;
        uint256 back = msg.value * percent / 100;
        payable(msg.sender).transfer(back);
        merchant.transfer(msg.value - back);
        emit Cashback(msg.sender, percent);
    }
}

// pass: timestamp-dependence
contract ProratedHosting {
    // The remainder is the part of the billing period still to run, used to prorate a fee.
    uint256 constant PERIOD = 30 days;
    uint256 constant FEE = 0.03 ether;
    mapping(address => uint256) public paidUntil;
    function start() external payable {
        require(paidUntil[msg.sender] <= block.timestamp);
        uint256 remaining = PERIOD - block.timestamp % PERIOD;
        uint256 cost = FEE * remaining / PERIOD;
        paidUntil[msg.sender] = block.timestamp + remaining;
        payable(msg.sender).transfer(msg.value - cost);
    }
}

// flag: timestamp-dependence
contract SpotCheckSlasher {
    // A time hash decides whether a submission is audited, and so whether its bond is held.
    mapping(address => uint256) public frozen;
    mapping(bytes32 => address) public resultBy;
    function submit(bytes32 result) external payable {
        require(msg.value == 0.5 ether);
        resultBy[result] = msg.sender;
        if (_sampled(result)) frozen[msg.sender] += msg.value;
        else payable(msg.sender).transfer(msg.value);
    }
    function _sampled(bytes32 result) private view returns (bool) {
        return keccak256(abi.encode(result, block.timestamp))[31] < 0x20;
    }
}

// pass: timestamp-dependence
contract HeartbeatWill {
    // Time measures a year of silence before the heir may act.
    address immutable testator = msg.sender;
    address payable immutable heir;
    uint256 lastSeen = block.timestamp;
    constructor(address payable h) payable { heir = h; }
    function ping() external { require(msg.sender == testator); lastSeen = block.timestamp; }
    function inherit() external {
        bool silent;
        assembly { silent := gt(sub(timestamp(), sload(lastSeen.slot)), 31536000) }
        require(silent);
        heir.transfer(address(this).balance);
    }
}

// flag: timestamp-dependence
contract CrashMultiplier {
    // The crash point is computed from the time of the bet.
    uint256 constant ONE = 100;
    event Crashed(uint256 at);
    receive() external payable {}
    function ride(uint256 cashOutAt) external payable {
        require(cashOutAt > ONE);
        uint256 h = uint256(keccak256(abi.encode(block.timestamp))) >> 204;
        uint256 crash = (ONE * 2 ** 52 - h) / (2 ** 52 - h);
        emit Crashed(crash);
        if (crash >= cashOutAt) payable(msg.sender).transfer(msg.value * cashOutAt / ONE);
    }
}

// pass: timestamp-dependence
contract AmplifierRamp {
    // Time interpolates a parameter between two announced values.
    address immutable admin = msg.sender;
    uint64 from = 100;
    uint64 to = 100;
    uint64 begins;
    uint64 ends;
    function current() public view returns (uint64) {
        if (block.timestamp >= ends) return to;
        return uint64((from * (ends - block.timestamp) + to * (block.timestamp - begins)) / (ends - begins));
    }
    function ramp(uint64 target) external {
        require(msg.sender == admin);
        (from, to, begins, ends) = (current(), target, uint64(block.timestamp), uint64(block.timestamp + 7 days));
    }
}

// flag: timestamp-dependence
contract CouponAnniversary {
    // A coupon is credited only when the bond's age is an exact multiple of the period, to the second.
    struct Bond { uint128 face; uint64 issued; uint64 lastPaid; }
    mapping(address => Bond) bonds;
    mapping(address => uint256) public interest;
    function subscribe() external payable { bonds[msg.sender] = Bond(uint128(msg.value), uint64(block.timestamp), uint64(block.timestamp)); }
    function clip() external {
        Bond storage b = bonds[msg.sender];
        require(block.timestamp > b.lastPaid);
        if ((block.timestamp - b.issued) % 90 days != 0) return;
        b.lastPaid = uint64(block.timestamp);
        interest[msg.sender] += b.face / 80;
    }
}

// pass: timestamp-dependence
contract InstalmentLoan {
    // Whole periods are paid and the remainder is carried over, so no second is special.
    uint256 public owed;
    uint256 chargedTo = block.timestamp;
    function charge() public {
        uint256 elapsed = block.timestamp - chargedTo;
        uint256 periods = elapsed / 30 days;
        if (periods == 0) return;
        owed += periods * 0.25 ether;
        chargedTo = block.timestamp - elapsed % 30 days;
    }
    function repay() external payable { charge(); owed -= msg.value; }
}

// flag: timestamp-dependence
contract TiedBidBreaker {
    // Equal bids for a licence are separated by a coin toss on the time.
    address public licensee;
    uint256 best;
    mapping(address => uint256) public refunds;
    function bid() external payable {
        bool wins = msg.value > best;
        if (msg.value == best) wins = uint256(keccak256(abi.encode(block.timestamp, licensee, msg.sender))) % 2 == 0;
        if (!wins) { refunds[msg.sender] += msg.value; return; }
        refunds[licensee] += best;
        (licensee, best) = (msg.sender, msg.value);
    }
}

// pass: timestamp-dependence
contract RebalanceForwarder {
    // The time is only handed to an exchange as a deadline.
    IExchange immutable exchange;
    mapping(address => uint256) public received;
    event Swapped(address who, uint256 out, uint256 at);
    constructor(IExchange e) { exchange = e; }
    function rebalance(uint256 minOut) external payable {
        uint256 out = exchange.swap{value: msg.value}(minOut, msg.sender, block.timestamp + 15 minutes);
        require(out != 0);
        received[msg.sender] += out;
        emit Swapped(msg.sender, out, block.timestamp);
    }
}

// flag: timestamp-dependence
contract OreProspecting {
    // A modifier leaves a time-based roll in transient storage, and the body turns it into ore.
    mapping(address => uint256) public ore;
    modifier rolled() {
        assembly { tstore(7, mod(mul(timestamp(), 48271), 2147483647)) }
        _;
    }
    function dig() external payable rolled {
        require(msg.value == 0.004 ether);
        uint256 roll;
        assembly { roll := tload(7) }
        ore[msg.sender] += roll % 50 == 0 ? 1000 : 5;
    }
}

// pass: timestamp-dependence
contract StaminaQuests {
    // Stamina regenerates with time up to a cap; equality only tests that cap.
    struct Knight { uint64 restedAt; uint32 stamina; uint160 xp; }
    mapping(address => Knight) public knights;
    event FullyRested(address who);
    function quest() external {
        Knight storage k = knights[msg.sender];
        uint256 stamina = k.stamina + (block.timestamp - k.restedAt) / 10 minutes;
        if (stamina > 100) stamina = 100;
        if (stamina == 100) emit FullyRested(msg.sender);
        k.stamina = uint32(stamina - 20);
        k.restedAt = uint64(block.timestamp);
        k.xp += 10;
    }
}

// flag: timestamp-dependence
contract HotPotato {
    // The stored time of the last pass is later hashed to decide whether the holder loses the deposit.
    address holder;
    uint64 passedAt;
    mapping(address => uint256) public deposit;
    function grab() external payable {
        require(msg.value == 0.1 ether);
        if (holder != address(0) && uint256(keccak256(abi.encode(passedAt))) % 6 == 0) {
            deposit[msg.sender] += deposit[holder];
            deposit[holder] = 0;
        }
        deposit[msg.sender] += msg.value;
        (holder, passedAt) = (msg.sender, uint64(block.timestamp));
    }
}

// pass: timestamp-dependence
contract DelayedUpgrades {
    // The time is part of an operation's id, and execution has a two-week window.
    address immutable council = msg.sender;
    address public implementation;
    mapping(bytes32 => bool) queued;
    function queue(address next) external returns (uint256 eta) {
        require(msg.sender == council);
        eta = block.timestamp + 2 days;
        queued[keccak256(abi.encode(next, eta))] = true;
    }
    function enact(address next, uint256 eta) external {
        bytes32 id = keccak256(abi.encode(next, eta));
        require(queued[id] && block.timestamp >= eta && block.timestamp <= eta + 14 days);
        delete queued[id];
        implementation = next;
    }
}

// flag: timestamp-dependence
contract SignedRateUpdate {
    // A signed rate is accepted only in a block whose time equals the one that was signed.
    address immutable publisher = msg.sender;
    uint256 public rate;
    error WrongTime();
    function update(uint256 next, uint256 signedAt, uint8 v, bytes32 r, bytes32 s) external {
        require(ecrecover(keccak256(abi.encode(address(this), next, signedAt)), v, r, s) == publisher);
        bool exact;
        assembly { exact := iszero(sub(timestamp(), signedAt)) }
        if (!exact) revert WrongTime();
        rate = next;
    }
}

// pass: timestamp-dependence
contract UserOpWindow {
    // Two bounds unpacked from a word give a validity window; zero means no upper bound.
    mapping(address => uint256) window;
    mapping(address => uint256) public uses;
    address immutable account = msg.sender;
    function authorise(address key, uint48 from, uint48 until) external { require(msg.sender == account); window[key] = 1 | uint256(until) << 160 | uint256(from) << 208; }
    function use() external {
        uint256 word = window[msg.sender];
        uint48 until = uint48(word >> 160);
        require(word & 1 == 1 && block.timestamp >= word >> 208);
        require(until == 0 || block.timestamp <= until);
        uses[msg.sender]++;
    }
}

// flag: timestamp-dependence
contract PrizeLinkedSavings {
    // The monthly prize goes to the saver whose cumulative weight covers a time-derived point.
    address[] savers;
    mapping(address => uint256) public saved;
    uint256 total;
    uint256 nextDraw;
    function save() external payable { if (saved[msg.sender] == 0) savers.push(msg.sender); saved[msg.sender] += msg.value; total += msg.value; }
    function draw() external {
        require(block.timestamp > nextDraw);
        nextDraw = block.timestamp + 30 days;
        uint256 point = uint256(keccak256(abi.encode(block.timestamp, total))) % total;
        uint256 i;
        while (point >= saved[savers[i]]) point -= saved[savers[i++]];
        saved[savers[i]] += 1 ether;
        total += 1 ether;
    }
}

// pass: timestamp-dependence
contract FundingRateMarket {
    // A zero elapsed time only skips funding that would be zero.
    int256 public cumulativeFunding;
    int256 skew;
    uint64 touchedAt = uint64(block.timestamp);
    function trade(int128 size) external {
        uint256 dt = block.timestamp - touchedAt;
        if (dt != 0) {
            cumulativeFunding += skew * int256(dt) / 1 days;
            touchedAt = uint64(block.timestamp);
        }
        skew += size;
    }
}

// flag: timestamp-dependence
contract PhotoFinishRace {
    // Each horse's speed is a slice of one time hash, and the fastest horse's owner takes the purse.
    address payable[4] owners;
    uint256 entered;
    function enter() external payable { require(msg.value == 1 ether); owners[entered++] = payable(msg.sender); }
    function race() external {
        require(entered == 4);
        entered = 0;
        bytes32 speeds = keccak256(abi.encodePacked(block.coinbase, block.timestamp));
        uint256 best;
        for (uint256 h = 1; h < 4; ++h) if (speeds[h] > speeds[best]) best = h;
        owners[best].transfer(4 ether);
    }
}

// pass: timestamp-dependence
contract SortableShipmentIds {
    // The time fills the high bits of an id whose low bits are a counter.
    uint64 sequence;
    mapping(uint256 => address) public shipper;
    event Shipped(uint256 id, uint256 shard);
    function ship() external returns (uint256 id) {
        id = block.timestamp << 64 | ++sequence;
        shipper[id] = msg.sender;
        emit Shipped(id, uint256(keccak256(abi.encode(id))) % 16);
    }
    function handOver(uint256 id, address to) external { require(shipper[id] == msg.sender); shipper[id] = to; }
}

// flag: timestamp-dependence
contract SeasonRollover {
    // The season closes and its pot is credited only if a play lands on the exact final second.
    uint256 endsAt = block.timestamp + 28 days;
    uint256 pot;
    address leader;
    mapping(address => uint256) public score;
    mapping(address => uint256) public winnings;
    modifier rolls() {
        if (endsAt == block.timestamp) { winnings[leader] += pot; pot = 0; endsAt += 28 days; }
        _;
    }
    function play() external payable rolls {
        pot += msg.value;
        if ((score[msg.sender] += msg.value) > score[leader]) leader = msg.sender;
    }
}

// pass: timestamp-dependence
contract BatchAuctionIntake {
    // Equality is between five-minute batch numbers, so a whole epoch satisfies it.
    mapping(uint256 => mapping(address => uint256)) public committed;
    function batch() public view returns (uint256) { return block.timestamp / 300; }
    function commit(uint256 expected) external payable {
        require(expected == batch(), "batch closed");
        committed[expected][msg.sender] += msg.value;
    }
    function cancel() external {
        uint256 amount = committed[batch()][msg.sender];
        committed[batch()][msg.sender] = 0;
        payable(msg.sender).transfer(amount);
    }
}

// pass: timestamp-dependence
contract DayNightArtwork {
    // The hour of the day changes only the text that a view returns.
    mapping(uint256 => address) public ownerOf;
    uint256 minted;
    function mint() external payable { require(msg.value == 0.02 ether); ownerOf[++minted] = msg.sender; }
    function scene(uint256 id) external view returns (string memory) {
        require(ownerOf[id] != address(0));
        uint256 hour = block.timestamp / 1 hours % 24;
        if (hour == 12) return "noon";
        return hour >= 6 && hour < 18 ? "day" : "night";
    }
}

// flag: timestamp-dependence
contract ProofOfLuckMint {
    // A claim succeeds when the hash of the time and the caller falls under a target.
    uint256 target = type(uint256).max >> 6;
    mapping(address => uint256) public balanceOf;
    error Unlucky();
    function mine() external {
        bytes32 ticket = keccak256(bytes.concat(bytes20(msg.sender), bytes8(uint64(block.timestamp))));
        if (uint256(ticket) > target) revert Unlucky();
        target -= target / 1000;
        balanceOf[msg.sender] += 50e18;
    }
}

// pass: timestamp-dependence
contract EarlyExitPenalty {
    // The age of a deposit indexes a published table of falling fees.
    struct Stake { uint192 amount; uint64 since; }
    mapping(address => Stake) stakes;
    function stake() external payable { stakes[msg.sender] = Stake(stakes[msg.sender].amount + uint192(msg.value), uint64(block.timestamp)); }
    function leave() external {
        Stake memory s = stakes[msg.sender];
        delete stakes[msg.sender];
        uint16[4] memory bps = [uint16(400), 200, 50, 0];
        uint256 quarter = (block.timestamp - s.since) / 90 days;
        payable(msg.sender).transfer(uint256(s.amount) * (10_000 - bps[quarter > 3 ? 3 : quarter]) / 10_000);
    }
}

// flag: timestamp-dependence
contract CandleClose {
    // The round in which the candle went out, and so the winner, is drawn from the time.
    address[20] leaderInRound;
    uint256 immutable opened = block.number;
    uint256 top;
    address public winner;
    function bid() external payable {
        require(msg.value > top);
        top = msg.value;
        for (uint256 r = (block.number - opened) / 100; r < 20; ++r) leaderInRound[r] = msg.sender;
    }
    function snuff() external {
        require(block.number >= opened + 2000 && winner == address(0));
        winner = leaderInRound[addmod(block.timestamp, top, 20)];
    }
}

// pass: timestamp-dependence
contract HashedTimelockChannel {
    // The hash equality is on a secret; time only splits the claim and refund windows.
    struct Lock { address payable from; address payable to; uint128 amount; uint128 timeout; }
    mapping(bytes32 => Lock) locks;
    function lock(bytes32 image, address payable to) external payable {
        require(locks[image].timeout == 0);
        locks[image] = Lock(payable(msg.sender), to, uint128(msg.value), uint128(block.timestamp + 12 hours));
    }
    function close(bytes32 image, bytes32 secret) external {
        Lock memory l = locks[image];
        bool expired = block.timestamp >= l.timeout;
        require(expired || sha256(abi.encode(secret)) == image);
        delete locks[image];
        (expired ? l.from : l.to).transfer(l.amount);
    }
}

// flag: timestamp-dependence
contract ReflexChallenge {
    // The stake is doubled only if the second call comes exactly sixty seconds after the first.
    mapping(address => uint256) packed;
    receive() external payable {}
    function arm() external payable { packed[msg.sender] = msg.value << 64 | block.timestamp; }
    function fire() external {
        uint256 word = packed[msg.sender];
        delete packed[msg.sender];
        uint256 target = uint64(word) + 60;
        if (block.timestamp ^ target == 0) {
            payable(msg.sender).transfer((word >> 64) * 2);
        }
    }
}

// flag: timestamp-dependence
contract BoosterPacks {
    // Each pack stirs the time into a stored pool that picks its five cards.
    bytes32 pool;
    mapping(address => mapping(uint256 => uint256)) public cards;
    function _stir() private { pool = keccak256(abi.encode(pool, block.timestamp)); }
    function open() external payable {
        require(msg.value == 0.015 ether);
        _stir();
        for (uint256 i; i < 5; ++i) {
            cards[msg.sender][uint8(pool[i]) >> 2] += 1;
        }
    }
}

// pass: timestamp-dependence
contract RevealedTombola {
    // The draw hashes only the players' revealed secrets; time gates the phases and stamps the event.
    mapping(address => bytes32) sealedSecret;
    address payable[] revealed;
    bytes32 mix;
    uint256 immutable cutoff = block.timestamp + 1 days;
    event Won(address who, uint256 at);
    function enter(bytes32 c) external payable { require(block.timestamp < cutoff && msg.value == 1 ether); sealedSecret[msg.sender] = c; }
    function reveal(bytes32 secret) external {
        require(block.timestamp >= cutoff && block.timestamp < cutoff + 1 days);
        require(sealedSecret[msg.sender] == keccak256(abi.encode(secret, msg.sender)));
        delete sealedSecret[msg.sender];
        mix ^= secret;
        revealed.push(payable(msg.sender));
    }
    function draw() external {
        require(block.timestamp >= cutoff + 1 days);
        address payable who = revealed[uint256(mix) % revealed.length];
        emit Won(who, block.timestamp);
        who.transfer(address(this).balance);
    }
}

// pass: timestamp-dependence
contract AnnualDues {
    // Divisions and remainders turn the time into a calendar year for yearly membership.
    mapping(address => uint256) public paidYear;
    function year() public view returns (uint256) {
        uint256 d = block.timestamp / 1 days + 365;
        uint256 within = d % 1461 / 365;
        return 1969 + d / 1461 * 4 + (within == 4 ? 3 : within);
    }
    function renew() external payable {
        require(msg.value == 0.1 ether && paidYear[msg.sender] != year());
        paidYear[msg.sender] = year();
    }
}

// pass: timestamp-dependence
contract HalfLifeFee {
    // Elapsed time halves a surge fee, with a linear step for the remainder.
    uint256 surge;
    uint256 bumpedAt;
    mapping(address => uint256) public slots;
    function fee() public view returns (uint256 f) {
        uint256 age = block.timestamp - bumpedAt;
        f = surge >> (age / 12 hours);
        f -= f * (age % 12 hours) / 24 hours;
    }
    function reserve() external payable {
        uint256 f = fee();
        require(msg.value >= f);
        (surge, bumpedAt) = (f + 0.001 ether, block.timestamp);
        slots[msg.sender]++;
    }
}
