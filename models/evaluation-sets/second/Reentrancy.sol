// SPDX-License-Identifier: MIT
// These cases are model-labelled: written and judged by a language model, apart from the detector and its
// training generator. A label speaks only for the rule it names. Do not deploy any of this code.
pragma solidity ^0.8.24;

interface ICoin {
    function transfer(address to, uint256 amount) external returns (bool);
    function transferFrom(address from, address to, uint256 amount) external returns (bool);
    function transferAndCall(address to, uint256 amount) external returns (bool);
    function balanceOf(address who) external view returns (uint256);
}
interface ICollectible {
    function transferFrom(address from, address to, uint256 id) external;
    function safeTransferFrom(address from, address to, uint256 id) external;
}
interface IItems { function safeTransferFrom(address from, address to, uint256 id, uint256 count, bytes calldata data) external; }
interface IWrapped { function deposit() external payable; function transfer(address to, uint256 amount) external returns (bool); }
interface IRecipient { function onReceived(address from, uint256 idOrAmount) external returns (bytes4); }
interface IPlugin { function run(bytes calldata data) external; }
interface ISwapHook { function beforeSwap(address trader, uint256 amountIn) external; }
interface IIntrospect { function supportsInterface(bytes4 id) external view returns (bool); }
interface IRiskModel { function refresh(address who) external returns (uint256); }
interface IVerifier { function verify(bytes calldata proof, bytes32 statement) external view returns (bool); }

error PaymentRejected();

function pay(address to, uint256 amount) {
    bool ok;
    assembly ("memory-safe") { ok := call(gas(), to, amount, 0, 0, 0, 0) }
    if (!ok) revert PaymentRejected();
}

library Latches {
    struct Latch { bool closed; }
    function close(Latch storage l) internal { require(!l.closed); l.closed = true; }
    function open(Latch storage l) internal { l.closed = false; }
    function seal(Latch memory l) internal pure { require(!l.closed); l.closed = true; }
}

library AppStorage {
    struct Layout { uint256 gate; mapping(address => uint256) credit; mapping(address => uint256) rebate; }
    function layout() internal pure returns (Layout storage l) {
        bytes32 slot = keccak256("app.storage.v1");
        assembly { l.slot := slot }
    }
}

abstract contract Governed {
    address public governor = msg.sender;
    address nominee;
    modifier governed() { require(msg.sender == governor, "governor"); _; }
    function nominate(address next) external governed { nominee = next; }
    function takeOffice() external { require(msg.sender == nominee); governor = nominee; }
}

abstract contract Serialised {
    modifier alone() {
        assembly { if tload(0x51) { revert(0, 0) } tstore(0x51, caller()) }
        _;
        assembly { tstore(0x51, 0) }
    }
}

abstract contract TicketDesk {
    mapping(address => uint256) tickets;
    function buyTickets() external payable { tickets[msg.sender] += msg.value / 0.01 ether; }
    function returnTickets() external {
        uint256 count = tickets[msg.sender];
        _beforeReturn(msg.sender, count);
        delete tickets[msg.sender];
        _afterReturn(msg.sender, count);
    }
    function _beforeReturn(address who, uint256 count) internal virtual {}
    function _afterReturn(address who, uint256 count) internal virtual {}
}

// pass: reentrancy
contract CropCover is Governed {
    // The policy leaves the approved state and the reserve falls before the farmer is paid.
    enum State { None, Active, Approved, Paid }
    struct Policy { address farmer; State state; uint88 cover; }
    Policy[] policies;
    uint256 reserved;
    function insure() external payable { policies.push(Policy(msg.sender, State.Active, uint88(msg.value * 5))); reserved += msg.value * 5; }
    function approve(uint256 id) external governed { require(policies[id].state == State.Active); policies[id].state = State.Approved; }
    function settle(uint256 id) external {
        Policy storage p = policies[id];
        require(p.state == State.Approved);
        p.state = State.Paid;
        reserved -= p.cover;
        pay(p.farmer, p.cover);
    }
}

// flag: reentrancy
contract BinaryOutcomes is Governed {
    // Both outcome holdings are wiped only after the winnings are sent.
    struct Market { uint256[2] pool; uint8 result; bool resolved; }
    mapping(bytes32 => Market) markets;
    mapping(bytes32 => mapping(address => uint256[2])) held;
    function back(bytes32 id, uint8 side) external payable {
        require(!markets[id].resolved);
        markets[id].pool[side] += msg.value; held[id][msg.sender][side] += msg.value;
    }
    function resolve(bytes32 id, uint8 side) external governed { markets[id].result = side; markets[id].resolved = true; }
    function redeem(bytes32 id) external {
        Market storage m = markets[id];
        require(m.resolved);
        pay(msg.sender, held[id][msg.sender][m.result] * (m.pool[0] + m.pool[1]) / m.pool[m.result]);
        delete held[id][msg.sender];
    }
}

// pass: reentrancy
contract CompleteSets {
    // Every outcome is burnt in a loop that ends before the collateral is returned.
    mapping(uint256 => mapping(address => uint256)) public outcome;
    function split(uint256 market) external payable {
        for (uint256 k; k < 3; ++k) outcome[market * 3 + k][msg.sender] += msg.value;
    }
    function give(uint256 id, address to, uint256 n) external { outcome[id][msg.sender] -= n; outcome[id][to] += n; }
    function merge(uint256 market, uint256 n, address to) external {
        for (uint256 k; k < 3; ++k) outcome[market * 3 + k][msg.sender] -= n;
        pay(to, n);
    }
}

// flag: reentrancy
contract CreatorKeys {
    // Change is returned before supply rises, so nested buys all pay the old, lower price.
    uint256 supply;
    mapping(address => uint256) keys;
    function priceAt(uint256 n) public pure returns (uint256) { return (n + 1) ** 2 * 1e14; }
    function buy() external payable {
        uint256 change = msg.value - priceAt(supply);
        if (change != 0) pay(msg.sender, change);
        keys[msg.sender]++;
        supply++;
    }
    function sell() external { keys[msg.sender]--; payable(msg.sender).transfer(priceAt(--supply)); }
}

// pass: reentrancy
contract CurveLaunchpad {
    // The curve has moved before the creator's fee and the change go out.
    struct Launch { address creator; uint96 sold; }
    Launch[] launches;
    mapping(uint256 => mapping(address => uint256)) public bought;
    function create() external { launches.push(Launch(msg.sender, 0)); }
    function buy(uint256 id, uint96 n) external payable {
        Launch storage l = launches[id];
        uint256 cost = (2 * uint256(l.sold) + n) * n * 1 gwei;
        l.sold += n;
        bought[id][msg.sender] += n;
        pay(l.creator, cost / 100);
        pay(msg.sender, msg.value - cost - cost / 100);
    }
}

// flag: reentrancy
contract FractionalLocks {
    // The series id advances after the hook, so a nested call reprices units that were minted for nothing.
    uint256 nextSeries;
    mapping(uint256 => uint256) unitValue;
    mapping(uint256 => mapping(address => uint256)) units;
    function createSeries(uint256 count) external payable {
        uint256 id = nextSeries;
        unitValue[id] = msg.value / count;
        units[id][msg.sender] += count;
        if (msg.sender.code.length != 0) IRecipient(msg.sender).onReceived(address(0), id);
        nextSeries = id + 1;
    }
    function redeem(uint256 id, uint256 count) external {
        units[id][msg.sender] -= count;
        payable(msg.sender).transfer(count * unitValue[id]);
    }
}

// pass: reentrancy
contract BadgeBatches {
    // The whole id range is reserved and assigned before the first hook of the loop.
    uint256 nextId;
    mapping(uint256 => address) public holderOf;
    function mintBatch(address to, uint256 count) external payable {
        require(count <= 10 && nextId + count <= 4000 && msg.value == count * 0.01 ether);
        uint256 first = nextId;
        nextId = first + count;
        for (uint256 i; i < count; ++i) holderOf[first + i] = to;
        if (to.code.length == 0) return;
        for (uint256 i; i < count; ++i) {
            require(IRecipient(to).onReceived(address(0), first + i) == IRecipient.onReceived.selector);
        }
    }
}

// flag: reentrancy
contract PawnShop {
    // The trusted collection runs the receiver's hook while the pledge still stands, so it can be borrowed against.
    ICollectible immutable art;
    struct Pledge { address owner; bool drawn; }
    mapping(uint256 => Pledge) pledges;
    constructor(ICollectible a) payable { art = a; }
    function pledge(uint256 id) external { art.transferFrom(msg.sender, address(this), id); pledges[id] = Pledge(msg.sender, false); }
    function borrow(uint256 id) external {
        require(pledges[id].owner == msg.sender && !pledges[id].drawn);
        pledges[id].drawn = true;
        payable(msg.sender).transfer(5 ether);
    }
    function retrieve(uint256 id) external {
        require(pledges[id].owner == msg.sender && !pledges[id].drawn);
        art.safeTransferFrom(address(this), msg.sender, id);
        delete pledges[id];
    }
}

// pass: reentrancy
contract ArtConsignment {
    // Any collection may be used, but each record is keyed by it and deleted before its token is sent.
    mapping(ICollectible => mapping(uint256 => address)) consignor;
    event Returned(ICollectible collection, uint256 id);
    function onERC721Received(address, address from, uint256 id, bytes calldata) external returns (bytes4) {
        consignor[ICollectible(msg.sender)][id] = from;
        return this.onERC721Received.selector;
    }
    function retrieve(ICollectible collection, uint256 id) external {
        require(consignor[collection][id] == msg.sender);
        delete consignor[collection][id];
        collection.safeTransferFrom(address(this), msg.sender, id);
        emit Returned(collection, id);
    }
}

// flag: reentrancy
contract MicropaymentHub {
    // The cumulative amount already paid is stored after the difference is sent.
    struct Channel { address payer; address payee; uint128 funded; uint128 paid; }
    Channel[] channels;
    function open(address payee) external payable { channels.push(Channel(msg.sender, payee, uint128(msg.value), 0)); }
    function redeem(uint256 id, uint128 total, bytes32 r, bytes32 vs) external {
        Channel storage c = channels[id];
        bytes32 digest = keccak256(abi.encode(address(this), id, total));
        address signer = ecrecover(digest, uint8(uint256(vs) >> 255) + 27, r, vs & bytes32(type(uint256).max >> 1));
        require(signer == c.payer && total <= c.funded);
        pay(c.payee, total - c.paid);
        c.paid = total;
    }
}

// pass: reentrancy
contract RentalDeposits {
    // Both parties are paid with transfer, whose stipend cannot re-enter before the lease is deleted.
    struct Lease { address payable tenant; address payable landlord; uint256 deposit; }
    mapping(uint256 => Lease) leases;
    uint256 count;
    function sign(address payable landlord) external payable { leases[count++] = Lease(payable(msg.sender), landlord, msg.value); }
    function end(uint256 id, uint256 damages) external {
        Lease storage l = leases[id];
        require(msg.sender == l.landlord);
        l.tenant.transfer(l.deposit - damages);
        l.landlord.transfer(damages);
        delete leases[id];
    }
}

// flag: reentrancy
contract SongRoyalties {
    // Anyone can register a split; its pot is zeroed only after the loop has paid every member.
    struct Split { address[] members; uint256 pot; }
    mapping(bytes32 => Split) splits;
    function register(bytes32 song, address[] calldata members) external {
        require(splits[song].members.length == 0);
        splits[song].members = members;
    }
    function play(bytes32 song) external payable { splits[song].pot += msg.value; }
    function distribute(bytes32 song) external {
        Split storage s = splits[song];
        uint256 each = s.pot / s.members.length;
        for (uint256 i; i < s.members.length; ++i) pay(s.members[i], each);
        s.pot = 0;
    }
}

// pass: reentrancy
contract BandRevenue {
    // Each turn works out a member's due from fresh state and records it before paying that member.
    address[] members;
    mapping(address => uint256) taken;
    uint256 income;
    receive() external payable { income += msg.value; }
    function join() external { require(income == 0 && members.length < 8); members.push(msg.sender); }
    function distribute() external {
        for (uint256 i; i < members.length; ++i) {
            address m = members[i];
            uint256 due = income / members.length - taken[m];
            taken[m] += due;
            if (due != 0) pay(m, due);
        }
    }
}

// flag: reentrancy
contract RebateFacet {
    // A rebate in namespaced storage is cleared after it is sent.
    event Traded(address trader, uint256 fee);
    function trade() external payable {
        AppStorage.layout().rebate[msg.sender] += msg.value / 5;
        emit Traded(msg.sender, msg.value);
    }
    function claimRebate(address to) external {
        AppStorage.Layout storage l = AppStorage.layout();
        pay(to, l.rebate[msg.sender]);
        l.rebate[msg.sender] = 0;
    }
}

// pass: reentrancy
contract CreditFacet {
    // A gate in namespaced storage is held around both functions.
    modifier gated() {
        AppStorage.Layout storage l = AppStorage.layout();
        require(l.gate < 2);
        l.gate = 2;
        _;
        l.gate = 1;
    }
    function load() external payable gated { AppStorage.layout().credit[msg.sender] += msg.value; }
    function unload() external gated {
        pay(msg.sender, AppStorage.layout().credit[msg.sender]);
        AppStorage.layout().credit[msg.sender] = 0;
    }
}

// flag: reentrancy
contract RestakingExits {
    // The two exits use different locks, so one can run inside the other's payout.
    bool slowBusy;
    bool fastBusy;
    mapping(address => uint256) restaked;
    modifier slowLock() { require(!slowBusy); slowBusy = true; _; slowBusy = false; }
    modifier fastLock() { require(!fastBusy); fastBusy = true; _; fastBusy = false; }
    function restake() external payable slowLock { restaked[msg.sender] += msg.value; }
    function exit() external slowLock { pay(msg.sender, restaked[msg.sender]); restaked[msg.sender] = 0; }
    function emergencyExit() external fastLock {
        uint256 amount = restaked[msg.sender];
        restaked[msg.sender] = 0;
        pay(msg.sender, amount * 9 / 10);
    }
}

// pass: reentrancy
contract StorageRent {
    // Any nested entry bumps the counter, which makes the outer call revert.
    uint256 entries = 1;
    mapping(address => uint256) prepaid;
    modifier counted() { uint256 mine = ++entries; _; require(mine == entries, "reentered"); }
    function prepay() external payable counted { prepaid[msg.sender] += msg.value; }
    function assign(address to, uint256 n) external counted { prepaid[msg.sender] -= n; prepaid[to] += n; }
    function leave() external counted {
        pay(msg.sender, prepaid[msg.sender]);
        prepaid[msg.sender] = 0;
    }
}

// flag: reentrancy
contract ComputeCredits {
    // The latch is passed to the library as a memory copy, so the stored one never closes.
    Latches.Latch latch;
    mapping(address => uint256) credits;
    function purchase() external payable { Latches.seal(latch); credits[msg.sender] += msg.value; }
    function refund(uint256 amount) external {
        Latches.seal(latch);
        require(credits[msg.sender] >= amount);
        pay(msg.sender, amount);
        unchecked { credits[msg.sender] -= amount; }
        Latches.open(latch);
    }
}

// pass: reentrancy
contract BandwidthCredits {
    // A library closes a stored latch for the length of each function.
    using Latches for Latches.Latch;
    mapping(address => uint256) credits;
    Latches.Latch latch;
    function purchase() external payable { latch.close(); credits[msg.sender] += msg.value; latch.open(); }
    function refund(uint256 amount) external {
        latch.close();
        uint256 left = credits[msg.sender] - amount;
        pay(msg.sender, amount);
        credits[msg.sender] = left;
        latch.open();
    }
}

// flag: reentrancy
contract MagazineSubscriptions {
    // The transient lock is keyed by selector, so the plan can be gifted away while it is being refunded.
    mapping(address => uint256) issuesLeft;
    modifier once() {
        bytes4 key = msg.sig;
        assembly { if tload(key) { revert(0, 0) } tstore(key, 1) }
        _;
        assembly { tstore(key, 0) }
    }
    function subscribe() external payable once { issuesLeft[msg.sender] += msg.value / 0.001 ether; }
    function gift(address to, uint256 n) external once { issuesLeft[msg.sender] -= n; issuesLeft[to] += n; }
    function cancel() external once { pay(msg.sender, issuesLeft[msg.sender] * 0.001 ether); issuesLeft[msg.sender] = 0; }
}

// pass: reentrancy
contract GymMemberships is Serialised {
    // An inherited transient lock, which stores the caller, covers all three functions.
    struct Member { uint128 visits; uint128 paid; }
    mapping(address => Member) members;
    function join() external payable alone { members[msg.sender].paid += uint128(msg.value); }
    function visit() external alone {
        Member storage m = members[msg.sender];
        require(++m.visits * 0.002 ether <= m.paid);
    }
    function quit() external alone {
        pay(msg.sender, members[msg.sender].paid - members[msg.sender].visits * 0.002 ether);
        delete members[msg.sender];
    }
}

// flag: reentrancy
contract CarbonOffsets {
    // The refund only checks that no batch is running; it never takes the lock itself.
    bool batching;
    mapping(address => uint256) unretired;
    modifier notBatching() { require(!batching); _; }
    function fund() external payable notBatching { unretired[msg.sender] += msg.value; }
    function retire(uint256[] calldata lots) external notBatching {
        batching = true;
        for (uint256 i; i < lots.length; ++i) unretired[msg.sender] -= lots[i];
        batching = false;
    }
    function refund() external notBatching { pay(msg.sender, unretired[msg.sender]); delete unretired[msg.sender]; }
}

// pass: reentrancy
contract EnergyCertificates {
    // The only function that calls out sets the flag, and the others refuse to run while it is set.
    bool paying;
    mapping(address => uint256) certificates;
    modifier quiet() { require(!paying); _; }
    function issue() external payable quiet { certificates[msg.sender] += msg.value; }
    function hand(address to, uint256 n) external quiet { certificates[msg.sender] -= n; certificates[to] += n; }
    function surrender() external quiet {
        paying = true;
        pay(msg.sender, certificates[msg.sender]);
        delete certificates[msg.sender];
        paying = false;
    }
}

// flag: reentrancy
contract ZapRouter is Serialised {
    // The unlocked receive function credits ether that the zap's balance difference then credits again.
    mapping(address => uint256) proceeds;
    receive() external payable { proceeds[msg.sender] += msg.value; }
    function zap(IPlugin venue, bytes calldata route) external alone {
        uint256 opening = address(this).balance;
        venue.run(route);
        proceeds[msg.sender] += address(this).balance - opening;
    }
    function sweep() external alone {
        uint256 amount = proceeds[msg.sender];
        proceeds[msg.sender] = 0;
        pay(msg.sender, amount);
    }
}

// pass: reentrancy
contract TaxedTokenLocker is Serialised {
    // The caller picks the token, but the balance difference and the release share one lock.
    mapping(ICoin => mapping(address => uint256)) locked;
    function lock(ICoin coin, uint256 amount) external alone {
        uint256 opening = coin.balanceOf(address(this));
        require(coin.transferFrom(msg.sender, address(this), amount));
        locked[coin][msg.sender] += coin.balanceOf(address(this)) - opening;
    }
    function release(ICoin coin) external alone {
        require(coin.transfer(msg.sender, locked[coin][msg.sender]));
        locked[coin][msg.sender] = 0;
    }
}

// flag: reentrancy
contract AffiliatePayouts {
    // A function pointer selects a full-gas payment that runs before the commission is cleared.
    mapping(address => uint256) commission;
    function sale(address affiliate) external payable { commission[affiliate] += msg.value / 20; }
    function withdraw(bool smartWallet) external {
        function(address, uint256) internal deliver = smartWallet ? _rich : _plain;
        deliver(msg.sender, commission[msg.sender]);
        commission[msg.sender] = 0;
    }
    function _plain(address to, uint256 n) private { payable(to).transfer(n); }
    function _rich(address to, uint256 n) private { pay(to, n); }
}

// pass: reentrancy
contract AdRevenue {
    // The branch that calls out has cleared the earnings and returns; the later writes belong to the other branch.
    mapping(address => uint256) earnings;
    mapping(address => uint256) adBudget;
    function impression(address publisher) external payable { earnings[publisher] += msg.value; }
    function settle(bool reinvest) external {
        uint256 amount = earnings[msg.sender];
        if (!reinvest) {
            earnings[msg.sender] = 0;
            return pay(msg.sender, amount);
        }
        adBudget[msg.sender] += amount;
        earnings[msg.sender] = 0;
    }
}

// flag: reentrancy
contract ConcertBoxOffice is TicketDesk {
    // The override pays in the hook that the base runs before it deletes the tickets.
    uint256 immutable doorsOpen;
    event Refunded(address who, uint256 count);
    constructor(uint256 t) { doorsOpen = t; }
    function _beforeReturn(address who, uint256 count) internal override {
        require(block.timestamp < doorsOpen, "too late");
        pay(who, count * 0.009 ether);
    }
    function _afterReturn(address who, uint256 count) internal override {
        emit Refunded(who, count);
    }
}

// pass: reentrancy
contract FerryBookings is TicketDesk {
    // The payment is in the hook that the base runs after it deletes the tickets.
    uint256 public returned;
    error NothingBooked();
    function _afterReturn(address who, uint256 count) internal override {
        pay(who, count * 0.01 ether);
    }
    function _beforeReturn(address, uint256 count) internal override {
        if (count == 0) revert NothingBooked();
        returned += count;
    }
}

// flag: reentrancy
contract NotifyingToken {
    // The sender's cached balance is stored after the recipient's hook, undoing anything spent inside it.
    mapping(address => uint256) public balanceOf;
    event Transfer(address indexed from, address indexed to, uint256 amount);
    constructor() { balanceOf[msg.sender] = 1e26; }
    function transfer(address to, uint256 amount) external returns (bool) {
        uint256 rest = balanceOf[msg.sender] - amount;
        balanceOf[to] += amount;
        if (to.code.length > 0) IRecipient(to).onReceived(msg.sender, amount);
        balanceOf[msg.sender] = rest;
        emit Transfer(msg.sender, to, amount);
        return true;
    }
}

// pass: reentrancy
contract FlashMintToken {
    // The loan is minted before the callback and burnt from a freshly read balance after it.
    mapping(address => uint256) public balanceOf;
    constructor() { balanceOf[msg.sender] = 1e26; }
    function transfer(address to, uint256 amount) external returns (bool) {
        balanceOf[msg.sender] -= amount;
        balanceOf[to] += amount;
        return true;
    }
    function flashMint(uint128 amount, bytes calldata data) external {
        balanceOf[msg.sender] += amount;
        IPlugin(msg.sender).run(data);
        balanceOf[msg.sender] -= amount;
    }
}

// flag: reentrancy
contract UnbondingEntries {
    // The entry is removed after it is paid, so a large entry is paid twice and a tiny one popped instead.
    mapping(address => uint256[]) entries;
    function queue() external payable { entries[msg.sender].push(msg.value); }
    function finish(uint256 index) external {
        uint256[] storage mine = entries[msg.sender];
        pay(msg.sender, mine[index]);
        _remove(mine, index);
    }
    function _remove(uint256[] storage list, uint256 index) private {
        list[index] = list[list.length - 1];
        list.pop();
    }
}

// pass: reentrancy
contract CouponStack {
    // Each coupon is popped before it is paid, and the loop rereads the length.
    mapping(address => uint256[]) coupons;
    event Cashed(address holder, uint256 amount);
    function issue(address to) external payable { coupons[to].push(msg.value); }
    function cashAll() external {
        uint256[] storage mine = coupons[msg.sender];
        while (mine.length != 0) {
            uint256 amount = mine[mine.length - 1];
            mine.pop();
            pay(msg.sender, amount);
            emit Cashed(msg.sender, amount);
        }
    }
}

// flag: reentrancy
contract NodeOperatorPay is Governed {
    // The fixed token calls its recipient, and the paid round is recorded afterwards.
    ICoin immutable coin;
    uint256 round;
    mapping(address => uint256) paidThrough;
    constructor(ICoin c) { coin = c; }
    function admit(address node) external governed { paidThrough[node] = ++round; }
    function closeRound() external governed { round++; }
    function collect() external {
        uint256 from = paidThrough[msg.sender];
        require(from != 0 && from < round);
        require(coin.transferAndCall(msg.sender, (round - from) * 25e18));
        paidThrough[msg.sender] = round;
    }
}

// pass: reentrancy
contract WrappedRefunds {
    // Refunds are wrapped and sent as a fixed wrapper token, after the debt has been cleared.
    IWrapped constant WRAPPED = IWrapped(0x4200000000000000000000000000000000000006);
    mapping(address => uint256) due;
    uint256 wrappedSoFar;
    function overpay() external payable { due[msg.sender] += msg.value; }
    function refund(address who) external {
        uint256 amount = due[who];
        due[who] = 0;
        WRAPPED.deposit{value: amount}();
        wrappedSoFar += amount;
        require(WRAPPED.transfer(who, amount));
    }
}

// flag: reentrancy
contract QuestChests is Governed {
    // The fixed item contract runs the player's receiver hook before the quest is marked looted.
    IItems immutable items;
    mapping(address => uint256) completed;
    mapping(address => uint256) looted;
    constructor(IItems i) { items = i; }
    function complete(address player, uint8 quest) external governed { completed[player] |= uint256(1) << quest; }
    function loot(uint8 quest) external {
        uint256 bit = uint256(1) << quest;
        require(completed[msg.sender] & ~looted[msg.sender] & bit != 0);
        items.safeTransferFrom(address(this), msg.sender, quest, 3, "");
        looted[msg.sender] |= bit;
    }
}

// pass: reentrancy
contract LandDeeds {
    // The fixed token is pulled first; the cap check and the new id are read only afterwards.
    ICoin immutable coin;
    address immutable treasury = msg.sender;
    address[] public deeds;
    constructor(ICoin c) { coin = c; }
    function purchase() external returns (uint256 id) {
        require(coin.transferFrom(msg.sender, treasury, 500e18));
        id = deeds.length;
        require(id < 2500, "sold out");
        deeds.push(msg.sender);
    }
}

// flag: reentrancy
contract LiquidStakeMinter is Serialised {
    // Read-only: pooled ether rises before the referrer is called and shares after, inflating the public rate.
    uint256 pooled = 1 ether;
    uint256 shares = 1 ether;
    mapping(address => uint256) sharesOf;
    function submit(address referrer) external payable alone {
        uint256 tip = msg.value / 1000;
        uint256 minted = (msg.value - tip) * shares / pooled;
        pooled += msg.value - tip;
        pay(referrer, tip);
        shares += minted;
        sharesOf[msg.sender] += minted;
    }
    function etherPerShare() external view returns (uint256) { return pooled * 1e18 / shares; }
}

// pass: reentrancy
contract ValidatorShares {
    // Both sides of the public rate are updated before the payout, so the view is right during it.
    struct Totals { uint128 pooled; uint128 shares; }
    Totals totals = Totals(1 ether, 1 ether);
    mapping(address => uint256) sharesOf;
    function submit() external payable {
        uint128 minted = uint128(msg.value * totals.shares / totals.pooled);
        totals = Totals(totals.pooled + uint128(msg.value), totals.shares + minted);
        sharesOf[msg.sender] += minted;
    }
    function burn(uint128 n) external {
        uint128 out = uint128(n * etherPerShare() / 1e18);
        sharesOf[msg.sender] -= n;
        totals = Totals(totals.pooled - out, totals.shares - n);
        pay(msg.sender, out);
    }
    function etherPerShare() public view returns (uint256) { return uint256(totals.pooled) * 1e18 / totals.shares; }
}

// flag: reentrancy
contract IndexBasket is Serialised {
    // Read-only: ether has left but units are not yet burnt, so the unguarded unit value is too low.
    mapping(address => uint256) units;
    uint256 outstanding;
    function issue() external payable alone {
        uint256 n = outstanding == 0 ? msg.value : msg.value * outstanding / (address(this).balance - msg.value);
        units[msg.sender] += n; outstanding += n;
    }
    function redeem(uint256 n) external alone {
        pay(msg.sender, n * address(this).balance / outstanding);
        units[msg.sender] -= n;
        outstanding -= n;
    }
    function unitValue() external view returns (uint256) { return address(this).balance * 1e18 / outstanding; }
}

// pass: reentrancy
contract DeltaSettlement {
    // Re-entry is intended: each take is booked in transient storage first, and the debt is read afresh at the end.
    receive() external payable {}
    function unlock(bytes calldata data) external {
        assembly { if tload(0) { revert(0, 0) } tstore(0, caller()) }
        IPlugin(msg.sender).run(data);
        assembly { if tload(1) { revert(0, 0) } tstore(0, 0) }
    }
    function take(uint128 amount) external {
        assembly { if xor(tload(0), caller()) { revert(0, 0) } tstore(1, add(tload(1), amount)) }
        pay(msg.sender, amount);
    }
    function settle() external payable {
        assembly { if gt(callvalue(), tload(1)) { revert(0, 0) } tstore(1, sub(tload(1), callvalue())) }
    }
}

// flag: reentrancy
contract PerpMargin {
    // The no-position check comes before the payout and the debit after, so a position opens on margin that has left.
    mapping(address => uint256) margin;
    mapping(address => uint256) public size;
    function addMargin() external payable { margin[msg.sender] += msg.value; }
    function openLong(uint256 notional) external {
        size[msg.sender] += notional;
        require(size[msg.sender] <= margin[msg.sender] * 20, "leverage");
    }
    function removeMargin(uint256 amount) external {
        require(size[msg.sender] == 0, "position open");
        pay(msg.sender, amount);
        margin[msg.sender] -= amount;
    }
}

// pass: reentrancy
contract SolverAuctionHouse {
    // The solver's code runs first; every check and write uses state read after it returns.
    struct Intent { address maker; uint96 tip; }
    mapping(bytes32 => Intent) intents;
    mapping(address => uint256) public tips;
    function post(bytes32 image) external payable { require(intents[image].maker == address(0)); intents[image] = Intent(msg.sender, uint96(msg.value)); }
    function solve(IPlugin solver, bytes calldata plan, bytes calldata answer) external {
        solver.run(plan);
        bytes32 image = keccak256(answer);
        Intent memory it = intents[image];
        require(it.maker != address(0));
        delete intents[image];
        tips[msg.sender] += it.tip;
    }
}

// flag: reentrancy
contract AccountOnboarding {
    // The caller's setup module runs before the invitation is spent, so one invitation funds many accounts.
    address immutable sponsor = msg.sender;
    mapping(address => uint8) stage;
    mapping(address => uint256) public gasCredit;
    function invite(address who) external { require(msg.sender == sponsor); stage[who] = 1; }
    modifier initializer() { require(stage[msg.sender] == 1, "not invited"); _; stage[msg.sender] = 2; }
    function initialize(address account, IPlugin[] calldata modules, bytes calldata config) external initializer {
        gasCredit[account] += 0.05 ether;
        for (uint256 i; i < modules.length; ++i) modules[i].run(config);
    }
    function useCredit(uint256 n) external { gasCredit[msg.sender] -= n; payable(msg.sender).transfer(n); }
    receive() external payable {}
}

// pass: reentrancy
contract BootstrappedRegistry {
    // The calls before the writes are in the constructor, when there is no code to re-enter.
    mapping(IPlugin => bool) public installed;
    uint256 public count;
    constructor(IPlugin[] memory plugins, bytes memory config) {
        for (uint256 i; i < plugins.length; ++i) {
            require(!installed[plugins[i]]);
            plugins[i].run(config);
            installed[plugins[i]] = true;
            count++;
        }
    }
    function resign() external { require(installed[IPlugin(msg.sender)]); installed[IPlugin(msg.sender)] = false; count--; }
}

// flag: reentrancy
contract ChangeReturningRouter {
    // The caller's unspent change sits in transient storage and is zeroed only after it is sent.
    mapping(uint256 => uint256) public funded;
    function fund(uint256 project, uint256 amount) external payable {
        uint256 change = msg.value - amount;
        funded[project] += amount;
        assembly { tstore(caller(), add(tload(caller()), change)) }
    }
    function returnChange() external {
        uint256 change;
        assembly { change := tload(caller()) }
        pay(msg.sender, change);
        assembly { tstore(caller(), 0) }
    }
}

// pass: reentrancy
contract RouteSimulator {
    // The arbitrary call and the write after it are always undone by the revert that carries the result.
    uint256 public inventory;
    error Simulated(bool ok, uint256 inventoryAfter);
    function stock() external payable { inventory += msg.value; }
    function simulate(address venue, uint256 amount, bytes calldata data) external {
        uint256 opening = inventory;
        require(amount <= opening);
        (bool ok,) = venue.call{value: amount}(data);
        inventory = opening - amount;
        revert Simulated(ok, inventory);
    }
}

// flag: reentrancy
contract ShieldedNotes {
    // The relayer is paid with full gas before the nullifier is recorded.
    IVerifier immutable verifier;
    mapping(bytes32 => bool) spent;
    bytes32 root;
    constructor(IVerifier v) { verifier = v; }
    function shield(bytes32 note) external payable { require(msg.value == 1 ether); root = keccak256(abi.encode(root, note)); }
    function unshield(bytes calldata proof, bytes32 nullifier, address payable to, address relayer) external {
        require(!spent[nullifier] && verifier.verify(proof, keccak256(abi.encode(root, nullifier, to, relayer))));
        pay(relayer, 0.01 ether);
        spent[nullifier] = true;
        to.transfer(0.99 ether);
    }
}

// pass: reentrancy
contract FactoringBounty {
    // The non-static call before the write goes to the modular exponentiation precompile.
    struct Puzzle { uint256 modulus; uint256 target; uint256 prize; }
    Puzzle[] puzzles;
    function post(uint256 modulus, uint256 target) external payable { puzzles.push(Puzzle(modulus, target, msg.value)); }
    function solve(uint256 id, uint256 exponent) external {
        Puzzle memory p = puzzles[id];
        require(p.prize != 0);
        (bool ok, bytes memory out) = address(5).call(abi.encode(32, 32, 32, 2, exponent, p.modulus));
        require(ok && abi.decode(out, (uint256)) == p.target);
        puzzles[id].prize = 0;
        pay(msg.sender, p.prize);
    }
}

// flag: reentrancy
contract HookedSwapPool {
    // The trader's hook runs between reading and writing the reserves, so nested swaps all get the opening price.
    uint128 etherReserve;
    uint128 coinReserve = 1e24;
    mapping(address => uint256) public coins;
    constructor() payable { etherReserve = uint128(msg.value); }
    function swap(ISwapHook hook) external payable {
        (uint256 x, uint256 y) = (etherReserve, coinReserve);
        if (address(hook) != address(0)) hook.beforeSwap(msg.sender, msg.value);
        uint256 out = y * msg.value / (x + msg.value);
        (etherReserve, coinReserve) = (uint128(x + msg.value), uint128(y - out));
        coins[msg.sender] += out;
    }
}

// pass: reentrancy
contract CuratedHookPool is Governed {
    // Hooks run over cached reserves, but only the governor can add one.
    ISwapHook[] hooks;
    uint256 etherReserve = 10 ether;
    uint256 coinReserve = 1e24;
    mapping(address => uint256) public coins;
    function addHook(ISwapHook hook) external governed { hooks.push(hook); }
    function swap() external payable {
        uint256 out = coinReserve * msg.value / (etherReserve + msg.value);
        for (uint256 i; i < hooks.length; ++i) hooks[i].beforeSwap(msg.sender, msg.value);
        etherReserve += msg.value;
        coinReserve -= out;
        coins[msg.sender] += out;
    }
}

// flag: reentrancy
contract RefundedBallot is Governed {
    // The gas refund is sent before the receipt is stored, so one voter is counted many times.
    struct Poll { uint128 yes; uint128 no; mapping(address => bool) receipt; }
    mapping(uint256 => Poll) public polls;
    mapping(address => uint128) weight;
    receive() external payable {}
    function grant(address who, uint128 w) external governed { weight[who] = w; }
    function vote(uint256 id, bool support) external {
        Poll storage p = polls[id];
        require(weight[msg.sender] != 0 && !p.receipt[msg.sender]);
        if (support) p.yes += weight[msg.sender]; else p.no += weight[msg.sender];
        pay(msg.sender, 60_000 * block.basefee);
        p.receipt[msg.sender] = true;
    }
}

// pass: reentrancy
contract ResolverDirectory {
    // The caller's contract is probed only by a view call in try and by an assembly staticcall.
    mapping(bytes32 => address) public resolverOf;
    error Unsupported();
    function claim(bytes32 name, address resolver) external {
        require(resolverOf[name] == address(0));
        try IIntrospect(resolver).supportsInterface(0x3b3b57de) returns (bool yes) {
            if (!yes) revert Unsupported();
        } catch { revert Unsupported(); }
        assembly {
            mstore(0, name)
            if iszero(staticcall(gas(), resolver, 0, 32, 0, 0)) { revert(0, 0) }
        }
        resolverOf[name] = resolver;
    }
}

// pass: reentrancy
contract TournamentPurse is Governed {
    // The stage leaves Decided before the payment, and every function that reads the purse needs an earlier stage.
    enum Stage { Open, Decided, Closed }
    Stage stage;
    address champion;
    uint256 purse;
    function enter() external payable { require(stage == Stage.Open); purse += msg.value; }
    function decide(address who) external governed { require(stage == Stage.Open); champion = who; stage = Stage.Decided; }
    function award(address to) external {
        require(stage == Stage.Decided && msg.sender == champion);
        stage = Stage.Closed;
        pay(to, purse);
        purse = 0;
    }
}

// flag: reentrancy
contract DelegateKeyWallets {
    // The key's allowance is stored after its arbitrary call, so a key can spend past its limit.
    mapping(address => uint256) funds;
    mapping(address => mapping(address => uint256)) allowance;
    function fund(address key, uint256 limit) external payable { funds[msg.sender] += msg.value; allowance[msg.sender][key] = limit; }
    function spend(address account, address target, uint256 value, bytes calldata data) external {
        uint256 left = allowance[account][msg.sender] - value;
        funds[account] -= value;
        (bool ok, bytes memory reason) = target.call{value: value}(data);
        if (!ok) assembly { revert(add(reason, 32), mload(reason)) }
        allowance[account][msg.sender] = left;
    }
}

// flag: reentrancy
contract ThrottledFaucet {
    // The shared bucket is drained after the payment, so nested requests all see it full.
    struct Bucket { uint192 level; uint64 refilledAt; }
    Bucket bucket;
    receive() external payable {}
    function available() public view returns (uint256 level) {
        level = bucket.level + (block.timestamp - bucket.refilledAt) * 1e13;
        if (level > 1 ether) level = 1 ether;
    }
    function request(address to, uint256 amount) external {
        uint256 rest = available() - amount;
        pay(to, amount);
        bucket = Bucket(uint192(rest), uint64(block.timestamp));
    }
}

// pass: reentrancy
contract OneActionPerBlock {
    // Every function stamps the block number first and refuses a second action in that block.
    uint256 lastBlock;
    mapping(address => uint256) seigniorage;
    modifier paced() { require(block.number > lastBlock, "same block"); lastBlock = block.number; _; }
    function allocate(address who) external payable paced { seigniorage[who] += msg.value; }
    function collect() external paced {
        uint256 amount = seigniorage[msg.sender];
        require(amount != 0);
        pay(msg.sender, amount);
        seigniorage[msg.sender] = 0;
    }
}

// flag: reentrancy
contract HotelCancellations {
    // When the stipend send fails, the fallback forwards all gas before the booking is deleted.
    struct Booking { address payable guest; uint96 paid; }
    mapping(uint256 => mapping(uint256 => Booking)) bookings;
    function book(uint256 room, uint256 night) external payable {
        require(bookings[room][night].paid == 0);
        bookings[room][night] = Booking(payable(msg.sender), uint96(msg.value));
    }
    function cancel(uint256 room, uint256 night) external {
        Booking memory b = bookings[room][night];
        require(b.guest == msg.sender);
        if (!b.guest.send(b.paid)) pay(b.guest, b.paid);
        delete bookings[room][night];
    }
}

// pass: reentrancy
contract EvictionNotices {
    // The outgoing holder is pinged with 2,300 gas and no value, too little to change any state.
    address holder;
    uint256 price;
    mapping(address => uint256) public owed;
    event Pinged(bool heard);
    function takeOver() external payable {
        require(msg.value > price);
        (bool heard,) = holder.call{gas: 2300}("");
        owed[holder] += price;
        (holder, price) = (msg.sender, msg.value);
        emit Pinged(heard);
    }
}

// flag: reentrancy
contract HarbergerPlots {
    // The seller's deposit is returned before the plot changes hands, and can be withdrawn again meanwhile.
    struct Plot { address holder; uint128 price; uint128 deposit; }
    mapping(uint256 => Plot) plots;
    function buy(uint256 id, uint128 newPrice) external payable {
        Plot storage p = plots[id];
        uint128 deposit = uint128(msg.value) - p.price;
        if (p.holder != address(0)) pay(p.holder, p.price + p.deposit);
        plots[id] = Plot(msg.sender, newPrice, deposit);
    }
    function withdrawDeposit(uint256 id, uint128 n) external {
        require(plots[id].holder == msg.sender);
        plots[id].deposit -= n;
        payable(msg.sender).transfer(n);
    }
}

// pass: reentrancy
contract UnderwritingDesk is Governed {
    // The risk model is staged and activated in two steps, and only the governor can stage one.
    IRiskModel model;
    IRiskModel staged;
    uint256 activeFrom;
    mapping(address => uint256) public limit;
    function stage(IRiskModel next) external governed { staged = next; activeFrom = block.timestamp + 2 days; }
    function activate() external { require(block.timestamp >= activeFrom); model = staged; }
    function review() external {
        require(limit[msg.sender] == 0, "reviewed");
        limit[msg.sender] = model.refresh(msg.sender) * 1 ether;
    }
}

// flag: reentrancy
contract CoveredCalls is Governed {
    // The holder is paid while the collateral is still whole, so the writer can reclaim all of it meanwhile.
    struct Option { address writer; address holder; uint128 collateral; uint128 payoff; bool expired; }
    Option[] options;
    function write(address holder) external payable { options.push(Option(msg.sender, holder, uint128(msg.value), 0, false)); }
    function expire(uint256 id, uint128 payoff) external governed { options[id].payoff = payoff; options[id].expired = true; }
    function exercise(uint256 id) external {
        Option storage o = options[id];
        (uint128 payoff, uint128 rest) = (o.payoff, o.collateral - o.payoff);
        o.payoff = 0;
        pay(o.holder, payoff);
        o.collateral = rest;
    }
    function reclaim(uint256 id) external {
        Option storage o = options[id];
        require(o.expired && o.payoff == 0);
        uint256 amount = o.collateral;
        o.collateral = 0;
        payable(o.writer).transfer(amount);
    }
}

// pass: reentrancy
contract IsolatedBatchBook {
    // The try call goes to this contract's own function, which calls nothing else.
    mapping(address => uint256) funds;
    uint256 public batches;
    event Skipped(uint256 index);
    function deposit() external payable { funds[msg.sender] += msg.value; }
    function move(address from, address to, uint256 n) external { require(msg.sender == address(this)); funds[from] -= n; funds[to] += n; }
    function batch(address[] calldata to, uint256 each) external {
        uint256 id = batches;
        for (uint256 i; i < to.length; ++i) {
            try this.move(msg.sender, to[i], each) {} catch { emit Skipped(i); }
        }
        batches = id + 1;
    }
}

// flag: reentrancy
contract ScholarshipFund is Governed {
    // The caller must have no code, but the payee may, and it re-enters through the unrestricted entry point.
    mapping(address => uint256) award;
    function grant(address student) external payable governed { award[student] += msg.value; }
    function disburse(address student) external {
        require(msg.sender == tx.origin && msg.sender.code.length == 0, "no contracts");
        pay(student, award[student]);
        award[student] = 0;
    }
    function redirect(address school) external {
        uint256 amount = award[msg.sender];
        award[msg.sender] = 0;
        payable(school).transfer(amount);
    }
}

contract PiggyBank {
    address immutable factory = msg.sender;
    address public saver;
    function setUp(address who) external payable { require(msg.sender == factory); saver = who; }
    function smash() external { require(msg.sender == saver); pay(saver, address(this).balance); }
}

// pass: reentrancy
contract PiggyBankFactory {
    // The call before the write goes to a child just built from fixed code, whose setup calls nothing.
    mapping(address => PiggyBank) public bankOf;
    uint256 public opened;
    error AlreadyOpen();
    function open() external payable returns (PiggyBank bank) {
        if (address(bankOf[msg.sender]) != address(0)) revert AlreadyOpen();
        bank = new PiggyBank();
        bank.setUp{value: msg.value}(msg.sender);
        bankOf[msg.sender] = bank;
        opened++;
    }
}

// flag: reentrancy
contract TroveLiquidations is Governed {
    // The liquidator's callback runs before the trove is closed, so its collateral is credited once per nested call.
    struct Trove { uint128 collateral; uint128 debt; }
    mapping(address => Trove) troves;
    mapping(address => uint256) public seized;
    uint256 price = 2000;
    function setPrice(uint256 p) external governed { price = p; }
    function open() external payable { require(troves[msg.sender].debt == 0); troves[msg.sender] = Trove(uint128(msg.value), uint128(msg.value * price / 2)); }
    function liquidate(address who, bytes calldata data) external {
        Trove memory t = troves[who];
        require(t.collateral * price < uint256(t.debt) * 11 / 10);
        seized[msg.sender] += t.collateral / 20;
        if (data.length != 0) IPlugin(msg.sender).run(data);
        delete troves[who];
    }
    function collect() external { uint256 n = seized[msg.sender]; seized[msg.sender] = 0; payable(msg.sender).transfer(n); }
}

// pass: reentrancy
contract VersionedLedger {
    // Every write bumps the account's version, and the payout reverts if that version moved during the call.
    struct Account { uint192 amount; uint64 version; }
    mapping(address => Account) accounts;
    error Conflict();
    function credit() external payable { Account storage a = accounts[msg.sender]; a.amount += uint192(msg.value); a.version++; }
    function debit(address to, uint192 n) external {
        Account memory seen = accounts[msg.sender];
        require(n <= seen.amount);
        pay(to, n);
        if (accounts[msg.sender].version != seen.version) revert Conflict();
        accounts[msg.sender] = Account(seen.amount - n, seen.version + 1);
    }
}

// flag: reentrancy
contract OptimisticAssertions {
    // The asserter's chosen callback runs before the assertion is marked settled, and each run returns the bond.
    struct Assertion { address payable asserter; IPlugin callback; uint64 liveUntil; bool settled; }
    mapping(bytes32 => Assertion) assertions;
    function assertTruth(bytes32 claim, IPlugin callback) external payable {
        require(msg.value == 1 ether && assertions[claim].liveUntil == 0);
        assertions[claim] = Assertion(payable(msg.sender), callback, uint64(block.timestamp + 2 hours), false);
    }
    function settle(bytes32 claim) external {
        Assertion storage a = assertions[claim];
        require(a.liveUntil != 0 && block.timestamp > a.liveUntil && !a.settled);
        a.asserter.transfer(1 ether);
        a.callback.run(abi.encode(claim));
        a.settled = true;
    }
}

// flag: reentrancy
contract PostageMeter {
    // The lock is skipped whenever the caller is the one already holding it.
    address current;
    mapping(address => uint256) postage;
    modifier occupied() {
        require(current == address(0) || current == msg.sender, "busy");
        address outer = current;
        current = msg.sender;
        _;
        current = outer;
    }
    function load() external payable occupied { postage[msg.sender] += msg.value; }
    function unload() external occupied { pay(msg.sender, postage[msg.sender]); postage[msg.sender] = 0; }
}

// pass: reentrancy
contract TollAccounts {
    // A depth counter in a hashed slot, raised in assembly, must be zero on entry to each function.
    mapping(address => uint256) tolls;
    function _depth(bool up) private {
        bytes32 slot = bytes32(uint256(keccak256("toll.depth")) - 1);
        assembly {
            let d := sload(slot)
            switch up
            case 0 { sstore(slot, sub(d, 1)) }
            default { if d { revert(0, 0) } sstore(slot, add(d, 1)) }
        }
    }
    function load() external payable { _depth(true); tolls[msg.sender] += msg.value; _depth(false); }
    function close() external { _depth(true); pay(msg.sender, tolls[msg.sender]); tolls[msg.sender] = 0; _depth(false); }
}

// flag: reentrancy
contract BugBountyBoard is Governed {
    // The researcher's share is settled first, but the finder is paid while the tip is still owed.
    struct Report { address researcher; address finder; uint128 reward; uint128 tip; }
    mapping(uint256 => Report) reports;
    function submit(uint256 id, address finder) external { require(reports[id].researcher == address(0)); reports[id] = Report(msg.sender, finder, 0, 0); }
    function accept(uint256 id, uint128 tip) external payable governed { reports[id].reward = uint128(msg.value) - tip; reports[id].tip = tip; }
    function payOut(uint256 id) external {
        Report storage r = reports[id];
        uint256 reward = r.reward;
        r.reward = 0;
        if (reward != 0) pay(r.researcher, reward);
        if (r.tip != 0) pay(r.finder, r.tip);
        r.tip = 0;
    }
}

// pass: reentrancy
contract MatchingDonations {
    // Writes and calls alternate, but each sum is read afresh and cleared just before its own payment.
    struct Cause { address charity; address fundraiser; uint128 gifts; uint128 fees; }
    Cause[] causes;
    function create(address charity) external { causes.push(Cause(charity, msg.sender, 0, 0)); }
    function give(uint256 id) external payable { causes[id].fees += uint128(msg.value / 50); causes[id].gifts += uint128(msg.value - msg.value / 50); }
    function forward(uint256 id) external {
        Cause storage c = causes[id];
        uint256 amount = c.gifts;
        c.gifts = 0;
        pay(c.charity, amount);
        amount = c.fees;
        c.fees = 0;
        pay(c.fundraiser, amount);
    }
}
