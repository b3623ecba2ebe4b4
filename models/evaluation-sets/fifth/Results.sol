// SPDX-License-Identifier: MIT
// These cases are model-labelled: a language model wrote them and chose each verdict. A label speaks only for the rule it names.
pragma solidity ^0.8.24;

interface ICoin {
    function balanceOf(address) external view returns (uint256);
    function transfer(address, uint256) external returns (bool);
    function transferFrom(address, address, uint256) external returns (bool);
}
interface IDeed { function transferFrom(address, address, uint256) external; }
interface IWrappedNative is ICoin { function deposit() external payable; }
interface IMailbox {
    function quote(uint32 chain) external view returns (uint256);
    function dispatch(uint32 chain, bytes calldata body) external payable;
}
interface IEntropy { function request() external returns (uint256); }

library Native {
    error SendFailed();
    function trySend(address to, uint256 n) internal returns (bool ok) {
        assembly ("memory-safe") { ok := call(50000, to, n, 0, 0, 0, 0) }
    }
    function mustSend(address to, uint256 n) internal {
        (bool ok,) = to.call{value: n}("");
        if (!ok) revert SendFailed();
    }
}

abstract contract Operated {
    error NotOperator();
    address public operator = msg.sender;
    modifier operatorOnly() { if (msg.sender != operator) revert NotOperator(); _; }
}

abstract contract Batchable {
    function batch(bytes[] calldata calls) external payable {
        for (uint256 i; i < calls.length; ++i) {
            (bool ok, bytes memory ret) = address(this).delegatecall(calls[i]);
            if (!ok) assembly ("memory-safe") { revert(add(ret, 32), mload(ret)) }
        }
    }
}

// ---- unchecked-call ----

// flag: unchecked-call
contract UnbondingQueue {
    struct Exit { uint128 amount; uint64 readyAt; }
    mapping(address => Exit) public exits;
    function bond() external payable { exits[msg.sender] = Exit(exits[msg.sender].amount + uint128(msg.value), uint64(block.timestamp + 7 days)); }
    function complete(address to) external {
        Exit memory e = exits[msg.sender];
        require(block.timestamp >= e.readyAt, "bonded");
        delete exits[msg.sender];
        to.call{value: e.amount}("");
    }
}

// The helper returns the result and its caller drops it.
// flag: unchecked-call
contract OutbidAuction {
    address public leader;
    uint96 public top;
    event Bid(address who, uint256 amount);
    function bid() external payable {
        require(msg.value > top, "too low");
        (address previous, uint256 owed) = (leader, top);
        (leader, top) = (msg.sender, uint96(msg.value));
        if (previous != address(0)) Native.trySend(previous, owed);
        emit Bid(msg.sender, msg.value);
    }
}

// The first result is overwritten before the check.
// flag: unchecked-call
contract RoyaltyCheckout {
    address public immutable artist;
    address public immutable gallery;
    constructor(address a, address g) { artist = a; gallery = g; }
    function settle() external payable {
        uint256 royalty = msg.value / 10;
        (bool ok,) = artist.call{value: royalty}("");
        (ok,) = gallery.call{value: msg.value - royalty}("");
        require(ok, "payment failed");
    }
}

// The message is consumed whether or not it was delivered.
// flag: unchecked-call
contract FireAndForgetRelay is Operated {
    mapping(bytes32 => bool) public delivered;
    event Delivered(bytes32 id);
    function deliver(bytes32 id, address to, bytes memory body) external payable operatorOnly {
        require(!delivered[id], "replay");
        delivered[id] = true;
        assembly ("memory-safe") { pop(call(gas(), to, callvalue(), add(body, 32), mload(body), 0, 0)) }
        emit Delivered(id);
    }
}

// The returned bytes are kept and the success flag is not.
// flag: unchecked-call
contract SilentMigrationRunner is Operated {
    uint256 public schema;
    event Migrated(uint256 schema, bytes report);
    function migrate(address script) external operatorOnly {
        require(script.code.length != 0, "no code");
        (, bytes memory report) = script.delegatecall(abi.encodeWithSignature("run(uint256)", schema));
        ++schema;
        emit Migrated(schema, report);
    }
}

// pass: unchecked-call
contract WrappingRefundAuction {
    IWrappedNative public immutable wrapped;
    address public leader;
    uint96 public top;
    constructor(IWrappedNative w) { wrapped = w; }
    function bid() external payable {
        require(msg.value > top, "too low");
        (address previous, uint256 owed) = (leader, top);
        (leader, top) = (msg.sender, uint96(msg.value));
        if (previous == address(0) || Native.trySend(previous, owed)) return;
        wrapped.deposit{value: owed}();
        require(wrapped.transfer(previous, owed), "refund");
    }
}

// The result is only logged.
// pass: unchecked-call
contract LoggedUpkeep is Operated {
    event Performed(address indexed job, bool success, uint256 gasUsed);
    function perform(address[] calldata jobs, uint256 gasEach) external operatorOnly {
        for (uint256 i; i < jobs.length; ++i) {
            uint256 start = gasleft();
            (bool success,) = jobs[i].call{gas: gasEach}(abi.encodeWithSignature("upkeep()"));
            emit Performed(jobs[i], success, start - gasleft());
        }
    }
}

// pass: unchecked-call
contract AllOrNothingPayout is Operated {
    error SomeFailed();
    function payAll(address[] calldata to, uint256 each) external payable operatorOnly {
        require(msg.value == to.length * each, "value");
        bool all = true;
        for (uint256 i; i < to.length; ++i) {
            address who = to[i];
            assembly ("memory-safe") { all := and(all, call(gas(), who, each, 0, 0, 0, 0)) }
        }
        if (!all) revert SomeFailed();
    }
}

// The results are packed into the return value.
// pass: unchecked-call
contract FailureMapExecutor is Operated {
    struct Action { address to; bytes data; }
    function execute(Action[] calldata actions) external operatorOnly returns (uint256 successMap) {
        require(actions.length <= 256, "too many");
        for (uint256 i; i < actions.length; ++i) {
            (bool ok,) = actions[i].to.call(actions[i].data);
            assembly { successMap := or(successMap, shl(i, ok)) }
        }
    }
}

// The result is stored, and decides whether a retry is allowed.
// pass: unchecked-call
contract RetryableRelay is Operated {
    struct Receipt { bool delivered; uint32 attempts; }
    mapping(bytes32 => Receipt) public receipts;
    function deliver(uint256 serial, address to, bytes calldata body) external operatorOnly {
        Receipt storage r = receipts[keccak256(abi.encode(serial, to, body))];
        require(!r.delivered, "done");
        ++r.attempts;
        (r.delivered,) = to.call(body);
    }
}

// ---- unchecked-transfer ----

// flag: unchecked-transfer
contract AnyTokenLocker {
    mapping(ICoin => mapping(address => uint256)) public held;
    function lock(ICoin token, uint256 n) external {
        token.transferFrom(msg.sender, address(this), n);
        held[token][msg.sender] += n;
    }
    function unlock(ICoin token, uint256 n) external {
        held[token][msg.sender] -= n;
        require(token.transfer(msg.sender, n), "transfer");
    }
}

// The wrapper checks only that the call did not revert.
// flag: unchecked-transfer
contract HalfSafeCashier {
    error TransferFailed();
    address public immutable token;
    mapping(address => uint256) public chips;
    constructor(address t) { token = t; }
    function buy(uint256 n) external { _safeTransferFrom(msg.sender, n); chips[msg.sender] += n; }
    function _safeTransferFrom(address from, uint256 n) private {
        (bool ok,) = token.call(abi.encodeCall(ICoin.transferFrom, (from, address(this), n)));
        if (!ok) revert TransferFailed();
    }
}

// The catch sees reverts, not false.
// flag: unchecked-transfer
contract TryCatchRewards is Operated {
    ICoin public immutable reward;
    mapping(address => uint256) public owed;
    constructor(ICoin r) { reward = r; }
    function accrue(address who, uint256 n) external operatorOnly { owed[who] += n; }
    function claim() external {
        uint256 n = owed[msg.sender];
        owed[msg.sender] = 0;
        try reward.transfer(msg.sender, n) {} catch { owed[msg.sender] = n; }
    }
}

// The assembly tests the size of the answer and not its value.
// flag: unchecked-transfer
contract SizeOnlyPayer is Operated {
    mapping(uint256 => bool) public paid;
    function payInvoice(uint256 id, address token, address to, uint256 n) external operatorOnly {
        require(!paid[id], "paid");
        paid[id] = true;
        assembly ("memory-safe") {
            let p := mload(0x40)
            mstore(p, shl(224, 0xa9059cbb))
            mstore(add(p, 4), to)
            mstore(add(p, 36), n)
            let ok := call(gas(), token, 0, p, 68, 0, 32)
            if iszero(and(ok, or(iszero(returndatasize()), eq(returndatasize(), 32)))) { revert(0, 0) }
        }
    }
}

// The helper passes the answer up, and one caller drops it.
// flag: unchecked-transfer
contract InstalmentLoans is Operated {
    ICoin public immutable usd;
    mapping(address => uint256) public debt;
    constructor(ICoin u) { usd = u; }
    function _move(address from, address to, uint256 n) private returns (bool) { return usd.transferFrom(from, to, n); }
    function lend(address to, uint256 n) external operatorOnly { debt[to] += n; require(_move(msg.sender, to, n), "funding"); }
    function repay(uint256 n) external {
        debt[msg.sender] -= n;
        _move(msg.sender, operator, n);
    }
}

// Only what arrived is credited.
// pass: unchecked-transfer
contract MeasuredDeposits {
    ICoin public immutable token;
    mapping(address => uint256) public held;
    bool private entered;
    constructor(ICoin t) { token = t; }
    modifier once() { require(!entered, "reentered"); entered = true; _; entered = false; }
    function deposit(uint256 n) external once {
        uint256 start = token.balanceOf(address(this));
        token.transferFrom(msg.sender, address(this), n);
        uint256 got = token.balanceOf(address(this)) - start;
        require(got != 0, "nothing received");
        held[msg.sender] += got;
    }
}

// The typed call has no return value; the answer is read from the return buffer afterwards.
// pass: unchecked-transfer
contract ReturnBufferCashier {
    address public immutable token;
    mapping(address => uint256) public chips;
    constructor(address t) { token = t; }
    function buy(uint256 n) external {
        IDeed(token).transferFrom(msg.sender, address(this), n);
        require(_lastAnswer(), "transfer");
        chips[msg.sender] += n;
    }
    function _lastAnswer() private pure returns (bool ok) {
        assembly ("memory-safe") {
            switch returndatasize()
            case 0 { ok := 1 }
            case 32 { returndatacopy(0, 0, 32) ok := eq(mload(0), 1) }
        }
    }
}

// ERC-721's transferFrom shares the selector and returns nothing.
// pass: unchecked-transfer
contract DeedStaking {
    IDeed public immutable deeds;
    mapping(uint256 => address) public staker;
    constructor(IDeed d) { deeds = d; }
    function stake(uint256 id) external { deeds.transferFrom(msg.sender, address(this), id); staker[id] = msg.sender; }
    function unstake(uint256 id) external {
        require(staker[id] == msg.sender, "not yours");
        delete staker[id];
        deeds.transferFrom(address(this), msg.sender, id);
    }
}

// pass: unchecked-transfer
contract DeferringDistributor is Operated {
    ICoin public immutable reward;
    mapping(address => uint256) public deferred;
    constructor(ICoin r) { reward = r; }
    function distribute(address[] calldata to, uint256 each) external operatorOnly {
        for (uint256 i; i < to.length; ++i) {
            bool sent;
            try reward.transfer(to[i], each) returns (bool ok) { sent = ok; } catch {}
            if (!sent) deferred[to[i]] += each;
        }
    }
}

// pass: unchecked-transfer
contract ScratchSpacePayer is Operated {
    error PaymentFailed();
    function pay(address token, address to, uint256 n) external operatorOnly {
        if (!_tryTransfer(token, to, n)) revert PaymentFailed();
    }
    function _tryTransfer(address token, address to, uint256 n) private returns (bool ok) {
        assembly ("memory-safe") {
            let saved := mload(0x40)
            mstore(0, shl(224, 0xa9059cbb))
            mstore(4, to)
            mstore(36, n)
            ok := call(gas(), token, 0, 0, 68, 0, 32)
            let saidYes := and(gt(returndatasize(), 31), eq(mload(0), 1))
            ok := and(ok, or(saidYes, and(iszero(returndatasize()), gt(extcodesize(token), 0))))
            mstore(0x40, saved)
        }
    }
}

// ---- msg-value-loop ----

// flag: msg-value-loop
contract BatchedCommitSale is Batchable {
    mapping(address => uint256) public committed;
    uint256 public total;
    function commit(address beneficiary) external payable { committed[beneficiary] += msg.value; total += msg.value; }
    function cancel() external {
        uint256 n = committed[msg.sender];
        committed[msg.sender] = 0;
        total -= n;
        Native.mustSend(msg.sender, n);
    }
}

// One payment satisfies the price check of every item.
// flag: msg-value-loop
contract FloorSweepMarket {
    struct Lot { address seller; uint96 price; }
    IDeed public immutable deeds;
    mapping(uint256 => Lot) public lots;
    mapping(address => uint256) public proceeds;
    constructor(IDeed d) { deeds = d; }
    function list(uint256 id, uint96 price) external { deeds.transferFrom(msg.sender, address(this), id); lots[id] = Lot(msg.sender, price); }
    function buyMany(uint256[] calldata ids) external payable { for (uint256 i; i < ids.length; ++i) _buy(ids[i]); }
    function _buy(uint256 id) private {
        Lot memory lot = lots[id];
        require(lot.seller != address(0) && msg.value >= lot.price, "underpaid");
        delete lots[id];
        proceeds[lot.seller] += msg.value;
        deeds.transferFrom(address(this), msg.sender, id);
    }
    function collect() external { uint256 n = proceeds[msg.sender]; proceeds[msg.sender] = 0; Native.mustSend(msg.sender, n); }
}

// flag: msg-value-loop
contract MultiChainAnnouncer {
    IMailbox public immutable mailbox;
    constructor(IMailbox m) { mailbox = m; }
    receive() external payable {}
    function announce(uint32[] calldata chains, bytes calldata body) external payable {
        uint256 fee = msg.value;
        for (uint256 i; i < chains.length;) {
            mailbox.dispatch{value: fee}(chains[i], abi.encode(msg.sender, body));
            unchecked { ++i; }
        }
    }
}

// The native asset may appear in the list many times.
// flag: msg-value-loop
contract BasketDepositor {
    struct Leg { address asset; uint256 amount; }
    mapping(address => mapping(address => uint256)) public held;
    function deposit(Leg[] calldata legs) external payable {
        for (uint256 i; i < legs.length; ++i) held[msg.sender][legs[i].asset] += _receive(legs[i]);
    }
    function _receive(Leg calldata leg) private returns (uint256) {
        if (leg.asset == address(0)) return msg.value;
        require(ICoin(leg.asset).transferFrom(msg.sender, address(this), leg.amount), "transfer");
        return leg.amount;
    }
    function withdrawNative(uint256 n) external { held[msg.sender][address(0)] -= n; Native.mustSend(msg.sender, n); }
}

// flag: msg-value-loop
contract GiftLockups {
    struct Lockup { address holder; uint96 amount; uint40 until; }
    Lockup[] public lockups;
    function gift(address[] calldata holders, uint40 until) external payable {
        uint256 left = holders.length;
        while (left != 0) lockups.push(Lockup(holders[--left], uint96(msg.value), until));
    }
    function release(uint256 id) external {
        Lockup memory l = lockups[id];
        require(block.timestamp >= l.until, "locked");
        delete lockups[id];
        Native.mustSend(l.holder, l.amount);
    }
}

// pass: msg-value-loop
contract WeightedTipSplitter {
    mapping(address => uint256) public owed;
    function tip(address[] calldata to, uint16[] calldata bps) external payable {
        uint256 sum;
        for (uint256 i; i < to.length; ++i) {
            sum += bps[i];
            owed[to[i]] += msg.value * bps[i] / 10_000;
        }
        require(sum == 10_000, "weights");
    }
    function collect() external { uint256 n = owed[msg.sender]; owed[msg.sender] = 0; Native.mustSend(msg.sender, n); }
}

// pass: msg-value-loop
contract BudgetedAnnouncer {
    error OverBudget();
    IMailbox public immutable mailbox;
    constructor(IMailbox m) { mailbox = m; }
    function announce(uint32[] calldata chains, bytes calldata body) external payable {
        uint256 spent;
        for (uint256 i; i < chains.length; ++i) {
            uint256 fee = mailbox.quote(chains[i]);
            if ((spent += fee) > msg.value) revert OverBudget();
            mailbox.dispatch{value: fee}(chains[i], body);
        }
        if (spent < msg.value) Native.mustSend(msg.sender, msg.value - spent);
    }
}

// The delegating loop is not payable.
// pass: msg-value-loop
contract ValuelessMulticallBank {
    mapping(address => uint256) public held;
    function deposit() external payable { held[msg.sender] += msg.value; }
    function withdraw(uint256 n) external { held[msg.sender] -= n; Native.mustSend(msg.sender, n); }
    function multicall(bytes[] calldata calls) external {
        for (uint256 i; i < calls.length; ++i) {
            (bool ok,) = address(this).delegatecall(calls[i]);
            require(ok, "call failed");
        }
    }
}

// Assets must strictly ascend, so the native leg occurs at most once.
// pass: msg-value-loop
contract SortedBasketDepositor {
    struct Leg { address asset; uint256 amount; }
    address constant NATIVE = address(type(uint160).max);
    mapping(address => mapping(address => uint256)) public held;
    function deposit(Leg[] calldata legs) external payable {
        address last;
        for (uint256 i; i < legs.length; ++i) {
            Leg calldata leg = legs[i];
            require(leg.asset > last, "unsorted");
            last = leg.asset;
            if (leg.asset == NATIVE) require(leg.amount == msg.value, "value");
            else require(ICoin(leg.asset).transferFrom(msg.sender, address(this), leg.amount), "transfer");
            held[msg.sender][leg.asset] += leg.amount;
        }
    }
    function withdrawNative(uint256 n) external { held[msg.sender][NATIVE] -= n; Native.mustSend(msg.sender, n); }
}

// The loop is a search: it credits one seat and returns.
// pass: msg-value-loop
contract FirstFreeSeat {
    struct Seat { address holder; uint96 bond; }
    Seat[16] public seats;
    function take() external payable returns (uint256) {
        for (uint256 i; i < seats.length; ++i) {
            if (seats[i].holder != address(0)) continue;
            seats[i] = Seat(msg.sender, uint96(msg.value));
            return i;
        }
        revert("full");
    }
    function leave(uint256 i) external {
        Seat memory s = seats[i];
        require(s.holder == msg.sender, "not yours");
        delete seats[i];
        Native.mustSend(msg.sender, s.bond);
    }
}

// ---- weak-randomness ----

// flag: weak-randomness
contract InstantRaffle {
    address[] public entrants;
    function enter() external payable { require(msg.value == 0.1 ether, "price"); entrants.push(msg.sender); }
    function draw() external {
        require(entrants.length >= 10, "too few");
        address winner = entrants[_random() % entrants.length];
        delete entrants;
        Native.mustSend(winner, address(this).balance);
    }
    function _random() private view returns (uint256) { return uint256(keccak256(abi.encode(block.prevrandao, entrants.length))); }
}

// flag: weak-randomness
contract RarityRollMint is Operated {
    struct Item { address holder; uint8 tier; }
    Item[] public items;
    function mint() external payable {
        require(msg.value == 0.02 ether, "price");
        uint256 roll = uint256(keccak256(abi.encodePacked(blockhash(block.number - 1), msg.sender, items.length))) % 1000;
        items.push(Item(msg.sender, roll < 5 ? 3 : roll < 100 ? 2 : 1));
    }
    function collect() external operatorOnly { Native.mustSend(operator, address(this).balance); }
}

// A lazy shuffle, seeded in assembly, picks the token that the buyer gets.
// flag: weak-randomness
contract LazyShuffleDrop {
    uint256 public remaining = 10_000;
    mapping(uint256 => uint256) private moved;
    mapping(uint256 => address) public ownerOf;
    function mint() external returns (uint256 id) {
        uint256 n = remaining--;
        uint256 pick;
        assembly ("memory-safe") {
            mstore(0, xor(coinbase(), number()))
            mstore(32, caller())
            pick := add(mod(keccak256(0, 64), n), 1)
        }
        id = moved[pick] == 0 ? pick : moved[pick];
        moved[pick] = moved[n] == 0 ? n : moved[n];
        ownerOf[id] = msg.sender;
    }
}

// The seed is stored by one open function and used by another.
// flag: weak-randomness
contract StoredSeedLootBox {
    ICoin public immutable gold;
    bytes32 private seed;
    constructor(ICoin g) { gold = g; }
    function stir() external { seed = keccak256(abi.encode(seed, blockhash(block.number - 1))); }
    function open() external {
        require(gold.transferFrom(msg.sender, address(this), 10e18), "price");
        seed = keccak256(abi.encode(seed, msg.sender));
        require(gold.transfer(msg.sender, (uint256(seed) % 19 + 1) * 1e18), "prize");
    }
}

// flag: weak-randomness
contract ParityCoinFlip {
    event Flipped(address player, bool won);
    constructor() payable {}
    function flip(bool heads) external payable {
        require(msg.value != 0 && msg.value <= 1 ether, "stake");
        bool won = (block.prevrandao & 1 == 1) == heads;
        emit Flipped(msg.sender, won);
        if (won) Native.mustSend(msg.sender, msg.value * 195 / 100);
    }
}

// The hash is only a unique id.
// pass: weak-randomness
contract HashedTicketEscrow {
    struct Ticket { address payer; uint96 amount; }
    mapping(bytes32 => Ticket) public tickets;
    uint256 private serial;
    function open() external payable returns (bytes32 id) {
        id = keccak256(abi.encode(blockhash(block.number - 1), block.number, msg.sender, serial++));
        tickets[id] = Ticket(msg.sender, uint96(msg.value));
    }
    function cancel(bytes32 id) external {
        Ticket memory t = tickets[id];
        require(t.payer == msg.sender, "payer");
        delete tickets[id];
        Native.mustSend(msg.sender, t.amount);
    }
}

// The remainder finds the epoch's boundary.
// pass: weak-randomness
contract BlockEpochUnbonding {
    uint256 constant EPOCH = 7200;
    mapping(address => uint256) public bonded;
    mapping(address => uint256) public freeAt;
    function bond() external payable {
        bonded[msg.sender] += msg.value;
        freeAt[msg.sender] = block.number - block.number % EPOCH + 2 * EPOCH;
    }
    function exit() external {
        require(block.number >= freeAt[msg.sender], "bonded");
        uint256 n = bonded[msg.sender];
        bonded[msg.sender] = 0;
        Native.mustSend(msg.sender, n);
    }
}

// Chance comes from the oracle; the block number is a deadline.
// pass: weak-randomness
contract OracleRaffle {
    IEntropy public immutable oracle;
    uint256 public immutable closesAt = block.number + 50_000;
    uint256 public requestId;
    address[] public entrants;
    address public winner;
    constructor(IEntropy o) { oracle = o; }
    function enter() external payable { require(block.number < closesAt && msg.value == 0.1 ether, "entry"); entrants.push(msg.sender); }
    function draw() external { require(block.number >= closesAt && requestId == 0, "draw"); requestId = oracle.request(); }
    function fulfil(uint256 id, uint256 word) external {
        require(msg.sender == address(oracle) && id == requestId && winner == address(0), "oracle");
        winner = entrants[word % entrants.length];
    }
    function claim() external { require(msg.sender == winner, "winner"); Native.mustSend(winner, address(this).balance); }
}

// The block hash anchors a checkpoint to this chain, in a ring buffer.
// pass: weak-randomness
contract AnchoredCheckpoints is Operated {
    error Reorged();
    struct Checkpoint { bytes32 root; bytes32 anchor; }
    Checkpoint[256] public ring;
    function submit(bytes32 root, uint256 height, bytes32 expected) external operatorOnly {
        bytes32 anchor = blockhash(height);
        if (anchor == 0 || anchor != expected) revert Reorged();
        ring[block.number % 256] = Checkpoint(root, anchor);
    }
}

// Block values only salt the address.
// pass: weak-randomness
contract SaltedDeployer {
    error DeployFailed();
    mapping(address => address) public creatorOf;
    uint256 private serial;
    function deploy(bytes memory initCode) external returns (address made) {
        bytes32 salt = keccak256(abi.encode(msg.sender, block.prevrandao, block.coinbase, block.number, serial++));
        assembly ("memory-safe") { made := create2(0, add(initCode, 32), mload(initCode), salt) }
        if (made == address(0)) revert DeployFailed();
        creatorOf[made] = msg.sender;
    }
}
