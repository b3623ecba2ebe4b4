// SPDX-License-Identifier: MIT
// These cases are model-labelled: a language model wrote them and chose each verdict. A label speaks only for the rule it names.
pragma solidity ^0.8.24;

interface IERC20 {
    function balanceOf(address who) external view returns (uint256);
    function transfer(address to, uint256 amount) external returns (bool);
    function transferFrom(address from, address to, uint256 amount) external returns (bool);
}
interface IERC721 { function transferFrom(address from, address to, uint256 id) external; }
interface IListener { function notify(uint256 id) external returns (bool); }
interface IEntropy { function request() external returns (uint256); }

library Native {
    function attempt(address to, uint256 amount) internal returns (bool ok) {
        assembly { ok := call(50000, to, amount, 0, 0, 0, 0) }
    }
}

library Tokens {
    function tryTransfer(IERC20 token, address to, uint256 amount) internal returns (bool) {
        (bool ok, bytes memory answer) = address(token).call(abi.encodeCall(token.transfer, (to, amount)));
        return ok && (answer.length == 0 || abi.decode(answer, (bool)));
    }
}

library Dice {
    struct State { uint256 word; }
    function next(State memory s, uint256 sides) internal pure returns (uint256) {
        s.word = uint256(keccak256(abi.encode(s.word)));
        return s.word % sides;
    }
}

contract Satellite {
    address public immutable parent = msg.sender;
}

// flag: unchecked-call
contract UnbondingQueue {
    // The helper returns the outcome, and its caller drops it after deleting the claim.
    struct Exit { uint128 amount; uint64 ready; }
    mapping(address => Exit) public exits;
    function enqueue() external payable { exits[msg.sender] = Exit(exits[msg.sender].amount + uint128(msg.value), uint64(block.timestamp + 7 days)); }
    function claim() external {
        Exit memory e = exits[msg.sender];
        require(block.timestamp >= e.ready, "early");
        delete exits[msg.sender];
        Native.attempt(msg.sender, e.amount);
    }
}

// pass: unchecked-call
contract CreditingQueue {
    // A failed payment is credited back.
    mapping(address => uint256) public owed;
    function enqueue() external payable { owed[msg.sender] += msg.value; }
    function claim(address who) external {
        uint256 amount = owed[who];
        owed[who] = 0;
        if (!Native.attempt(who, amount)) owed[who] += amount;
    }
}

// flag: unchecked-call
contract RoyaltyThenSeller {
    // The second call's success is never read; the first call's flag is tested twice.
    address immutable artist = msg.sender;
    function settle(address seller) external payable {
        uint256 royalty = msg.value / 20;
        (bool paidArtist,) = artist.call{value: royalty}("");
        require(paidArtist, "artist");
        (bool paidSeller,) = seller.call{value: msg.value - royalty}("");
        require(paidArtist, "seller");
    }
}

// pass: unchecked-call
contract JointSettlement {
    // Both outcomes are tested together after the second call.
    address immutable artist = msg.sender;
    error Unpaid();
    function settle(address seller) external payable {
        uint256 royalty = msg.value / 20;
        (bool paidArtist,) = artist.call{value: royalty}("");
        (bool paidSeller,) = seller.call{value: msg.value - royalty}("");
        if (!(paidArtist && paidSeller)) revert Unpaid();
    }
}

// flag: unchecked-call
contract AnswerOnlyExecutor {
    // The returned bytes are logged, but the success flag is dropped and the action is marked done.
    address immutable board = msg.sender;
    mapping(uint256 => bool) public done;
    event Executed(uint256 id, bytes answer);
    function execute(uint256 id, address target, bytes calldata data) external {
        require(msg.sender == board && !done[id], "action");
        done[id] = true;
        (, bytes memory answer) = target.call(data);
        emit Executed(id, answer);
    }
}

// pass: unchecked-call
contract OutcomeLoggingExecutor {
    // The success flag goes into the log.
    address immutable board = msg.sender;
    mapping(uint256 => bool) public done;
    event Executed(uint256 id, bool success);
    function execute(uint256 id, address target, bytes calldata data) external {
        require(msg.sender == board && !done[id], "action");
        done[id] = true;
        (bool success,) = target.call(data);
        emit Executed(id, success);
    }
}

// flag: unchecked-call
contract DividendRound {
    // Each send in the loop is a bare statement.
    address payable[] holders;
    uint256 public rounds;
    constructor(address payable[] memory h) { holders = h; }
    function distribute() external payable {
        uint256 each = msg.value / holders.length;
        for (uint256 i; i < holders.length; ++i) holders[i].send(each);
        ++rounds;
    }
}

// pass: unchecked-call
contract FailureMapRound {
    // Each outcome becomes a bit of the returned word.
    address payable[] holders;
    constructor(address payable[] memory h) { holders = h; }
    function distribute() external payable returns (uint256 delivered) {
        uint256 each = msg.value / holders.length;
        for (uint256 i; i < holders.length; ++i) {
            bool ok = holders[i].send(each);
            assembly { delivered := or(delivered, shl(i, ok)) }
        }
    }
}

// flag: unchecked-call
contract PoppedWrap {
    // The assembly pops the result of wrapping and the deposit is credited anyway.
    address immutable wrapped;
    mapping(address => uint256) public credit;
    constructor(address w) { wrapped = w; }
    function deposit() external payable {
        address target = wrapped;
        assembly {
            mstore(0, shl(224, 0xd0e30db0))
            pop(call(gas(), target, callvalue(), 0, 4, 0, 0))
        }
        credit[msg.sender] += msg.value;
    }
}

// pass: unchecked-call
contract SwitchingShell {
    // The assembly switches on the result.
    address immutable logic;
    constructor(address l) { logic = l; }
    fallback() external payable {
        address target = logic;
        assembly {
            calldatacopy(0, 0, calldatasize())
            let outcome := delegatecall(gas(), target, 0, calldatasize(), 0, 0)
            returndatacopy(0, 0, returndatasize())
            switch outcome
            case 0 { revert(0, returndatasize()) }
            default { return(0, returndatasize()) }
        }
    }
}

// flag: unchecked-call
contract SilentMigration {
    // The version advances whether or not the delegated migration succeeded.
    address immutable admin = msg.sender;
    uint256 public version;
    event Migrated(uint256 version);
    function migrate(address script) external {
        require(msg.sender == admin && script.code.length != 0, "migrate");
        script.delegatecall(abi.encodeWithSignature("up(uint256)", version));
        emit Migrated(++version);
    }
}

// pass: unchecked-call
contract StoredReceipts {
    // The outcome is stored in a packed receipt for a later retry.
    struct Receipt { uint64 at; bool delivered; }
    address immutable endpoint = msg.sender;
    mapping(bytes32 => Receipt) public receipts;
    function deliver(address app, bytes calldata message) external {
        bytes32 id = keccak256(abi.encode(app, message));
        require(msg.sender == endpoint && !receipts[id].delivered, "deliver");
        (bool ok,) = app.call(message);
        receipts[id] = Receipt(uint64(block.timestamp), ok);
    }
}

// flag: unchecked-call
contract OverwrittenFlag {
    // The fee call's flag is overwritten before anything reads it.
    address immutable feeSink = msg.sender;
    mapping(address => uint256) public balances;
    function deposit() external payable { balances[msg.sender] += msg.value; }
    function withdraw(uint256 amount) external {
        balances[msg.sender] -= amount;
        (bool ok,) = feeSink.call{value: amount / 100}("");
        (ok,) = msg.sender.call{value: amount - amount / 100}("");
        require(ok, "payment");
    }
}

// pass: unchecked-call
contract TypedNotifier {
    // The ignored value belongs to a typed call, and transfer reverts by itself: no low-level success is dropped.
    IListener immutable listener;
    address payable immutable shop = payable(msg.sender);
    uint256 public orders;
    constructor(IListener l) { listener = l; }
    function order() external payable {
        listener.notify(++orders);
        shop.transfer(msg.value);
    }
}

// flag: unchecked-transfer
contract AnyAssetCollateral {
    // Collateral is credited whatever the pull returns; only the withdrawal is checked.
    mapping(address => mapping(IERC20 => uint256)) public posted;
    function post(IERC20 asset, uint256 amount) external { _take(asset, amount); posted[msg.sender][asset] += amount; }
    function _take(IERC20 asset, uint256 amount) private { asset.transferFrom(msg.sender, address(this), amount); }
    function release(IERC20 asset, uint256 amount) external {
        posted[msg.sender][asset] -= amount;
        require(asset.transfer(msg.sender, amount), "release");
    }
}

// pass: unchecked-transfer
contract MeasuredCollateral {
    // The return value is ignored, but the balance is checked afterwards.
    mapping(address => mapping(IERC20 => uint256)) public posted;
    function post(IERC20 asset, uint256 amount) external {
        uint256 held = asset.balanceOf(address(this));
        asset.transferFrom(msg.sender, address(this), amount);
        require(asset.balanceOf(address(this)) - held == amount, "short");
        posted[msg.sender][asset] += amount;
    }
}

// flag: unchecked-transfer
contract SuccessOnlyWrapper {
    // The wrapper checks that the call did not revert but never reads the returned false.
    address immutable token;
    mapping(address => uint256) public due;
    constructor(address t, address who, uint256 amount) { token = t; due[who] = amount; }
    function claim() external { uint256 amount = due[msg.sender]; due[msg.sender] = 0; _safeTransfer(msg.sender, amount); }
    function _safeTransfer(address to, uint256 amount) private {
        (bool ok,) = token.call(abi.encodeWithSelector(0xa9059cbb, to, amount));
        require(ok, "transfer failed");
    }
}

// pass: unchecked-transfer
contract SizeSwitchWrapper {
    // The typed call's value is skipped, but the assembly after it reads the return data.
    address immutable token;
    mapping(address => uint256) public due;
    constructor(address t, address who, uint256 amount) { token = t; due[who] = amount; }
    function claim() external {
        uint256 amount = due[msg.sender];
        due[msg.sender] = 0;
        IERC20(token).transfer(msg.sender, amount);
        assembly {
            returndatacopy(0, 0, 32)
            if iszero(mload(0)) { revert(0, 0) }
        }
    }
}

// flag: unchecked-transfer
contract TryOnlyRenewal {
    // The try block catches a revert, but a false return counts as payment.
    IERC20 immutable usd;
    address immutable merchant = msg.sender;
    mapping(address => uint256) public paidUntil;
    event Declined(address who);
    constructor(IERC20 u) { usd = u; }
    function renew() external {
        try usd.transferFrom(msg.sender, merchant, 10e6) { paidUntil[msg.sender] = block.timestamp + 30 days; }
        catch { emit Declined(msg.sender); }
    }
}

// pass: unchecked-transfer
contract TryAndReadRenewal {
    // The try block reads the returned flag.
    IERC20 immutable usd;
    address immutable merchant = msg.sender;
    mapping(address => uint256) public paidUntil;
    event Declined(address who);
    constructor(IERC20 u) { usd = u; }
    function renew() external {
        try usd.transferFrom(msg.sender, merchant, 10e6) returns (bool paid) {
            if (paid) paidUntil[msg.sender] = block.timestamp + 30 days;
            else emit Declined(msg.sender);
        } catch { emit Declined(msg.sender); }
    }
}

// flag: unchecked-transfer
contract MultiRewardClaim {
    // Each reward is zeroed and sent in a loop that ignores the result.
    IERC20[] rewards;
    address immutable gauge = msg.sender;
    mapping(address => mapping(uint256 => uint256)) public accrued;
    constructor(IERC20[] memory r) { rewards = r; }
    function accrue(address who, uint256 i, uint256 amount) external { require(msg.sender == gauge); accrued[who][i] += amount; }
    function claim() external {
        for (uint256 i; i < rewards.length; ++i) {
            uint256 amount = accrued[msg.sender][i];
            accrued[msg.sender][i] = 0;
            if (amount != 0) rewards[i].transfer(msg.sender, amount);
        }
    }
}

// pass: unchecked-transfer
contract SkippingRewardClaim {
    // A reward that fails to move is put back.
    IERC20[] rewards;
    address immutable gauge = msg.sender;
    mapping(address => mapping(uint256 => uint256)) public accrued;
    constructor(IERC20[] memory r) { rewards = r; }
    function accrue(address who, uint256 i, uint256 amount) external { require(msg.sender == gauge); accrued[who][i] += amount; }
    function claim() external {
        for (uint256 i; i < rewards.length; ++i) {
            uint256 amount = accrued[msg.sender][i];
            accrued[msg.sender][i] = 0;
            if (!Tokens.tryTransfer(rewards[i], msg.sender, amount)) accrued[msg.sender][i] += amount;
        }
    }
}

// flag: unchecked-transfer
contract DroppedTryResult {
    // The library decodes the flag and returns it, and the caller drops it.
    using Tokens for IERC20;
    struct Deal { IERC20 token; address seller; uint256 amount; bool closed; }
    Deal public deal;
    address immutable buyer = msg.sender;
    constructor(IERC20 token, address seller, uint256 amount) { deal = Deal(token, seller, amount, false); }
    function confirm() external {
        require(msg.sender == buyer && !deal.closed, "deal");
        deal.closed = true;
        deal.token.tryTransfer(deal.seller, deal.amount);
    }
}

// pass: unchecked-transfer
contract CollectibleStaking {
    // The ERC-721 transferFrom shares a selector with ERC-20's but returns nothing to ignore.
    IERC721 immutable art;
    mapping(uint256 => address) public staker;
    constructor(IERC721 a) { art = a; }
    function stake(uint256 id) external { art.transferFrom(msg.sender, address(this), id); staker[id] = msg.sender; }
    function unstake(uint256 id) external {
        require(staker[id] == msg.sender, "staker");
        delete staker[id];
        art.transferFrom(address(this), msg.sender, id);
    }
}

// flag: unchecked-transfer
contract LeanBridgeDeposit {
    // The assembly tests the call's success and asks for no return data.
    event Deposited(address token, address from, uint256 amount);
    function deposit(address token, uint256 amount) external {
        assembly {
            let at := mload(0x40)
            mstore(at, shl(224, 0x23b872dd))
            mstore(add(at, 4), caller())
            mstore(add(at, 36), address())
            mstore(add(at, 68), amount)
            if iszero(call(gas(), token, 0, at, 100, 0, 0)) { revert(0, 0) }
        }
        emit Deposited(token, msg.sender, amount);
    }
}

// pass: unchecked-transfer
contract StrictBridgeDeposit {
    // The assembly demands a returned true, or no data from a real contract.
    event Deposited(address token, address from, uint256 amount);
    function deposit(address token, uint256 amount) external {
        assembly {
            let at := mload(0x40)
            mstore(at, shl(224, 0x23b872dd))
            mstore(add(at, 4), caller())
            mstore(add(at, 36), address())
            mstore(add(at, 68), amount)
            let ok := call(gas(), token, 0, at, 100, 0, 32)
            let yes := and(gt(returndatasize(), 31), eq(mload(0), 1))
            let silent := and(iszero(returndatasize()), gt(extcodesize(token), 0))
            if iszero(and(ok, or(yes, silent))) { revert(0, 0) }
        }
        emit Deposited(token, msg.sender, amount);
    }
}

// flag: unchecked-transfer
contract PrecheckedSwap {
    // The balance is read only before the pull, whose result is then ignored.
    IERC20 immutable oldToken;
    IERC20 immutable newToken;
    constructor(IERC20 o, IERC20 n) { oldToken = o; newToken = n; }
    function convert(uint256 amount) external {
        require(oldToken.balanceOf(msg.sender) >= amount, "balance");
        oldToken.transferFrom(msg.sender, address(0xdead), amount);
        require(newToken.transfer(msg.sender, amount), "payout");
    }
}

// pass: unchecked-transfer
contract HelperCheckedSwap {
    // Both results are handed to a helper that reverts on false.
    IERC20 immutable oldToken;
    IERC20 immutable newToken;
    error Leg(uint8 which);
    constructor(IERC20 o, IERC20 n) { oldToken = o; newToken = n; }
    function _must(bool ok, uint8 which) private pure { if (!ok) revert Leg(which); }
    function convert(uint256 amount) external {
        _must(oldToken.transferFrom(msg.sender, address(0xdead), amount), 0);
        _must(newToken.transfer(msg.sender, amount), 1);
    }
}

// flag: weak-randomness
contract LootChest {
    // A generator seeded from prevrandao picks the stored rarity and power.
    using Dice for Dice.State;
    struct Item { address owner; uint8 rarity; uint16 power; }
    Item[] public items;
    function open() external payable {
        require(msg.value == 0.01 ether, "price");
        Dice.State memory rng = Dice.State(block.prevrandao ^ items.length);
        uint8 rarity = rng.next(100) < 3 ? 2 : 1;
        items.push(Item(msg.sender, rarity, uint16(rng.next(500)) * rarity));
    }
}

// pass: weak-randomness
contract OracleChest {
    // Chance comes from the oracle's word; the block number only times a request out.
    struct Pending { address player; uint64 expires; }
    IEntropy immutable oracle;
    mapping(uint256 => Pending) public pending;
    mapping(address => uint256) public power;
    constructor(IEntropy o) { oracle = o; }
    function open() external { pending[oracle.request()] = Pending(msg.sender, uint64(block.number + 200)); }
    function fulfil(uint256 id, uint256 word) external {
        Pending memory p = pending[id];
        require(msg.sender == address(oracle) && block.number <= p.expires, "request");
        delete pending[id];
        power[p.player] += uint256(keccak256(abi.encode(word, id))) % 500;
    }
}

// flag: weak-randomness
contract TwoStepRaffle {
    // One call stores a block hash as the seed, and another pays the winner that it picks.
    address payable[] entrants;
    bytes32 public seed;
    function enter() external payable { require(msg.value == 0.1 ether && seed == 0, "entry"); entrants.push(payable(msg.sender)); }
    function seal() external { require(entrants.length >= 10 && seed == 0, "seal"); seed = blockhash(block.number - 1); }
    function award() external {
        require(seed != 0, "unsealed");
        entrants[uint256(seed) % entrants.length].transfer(address(this).balance);
    }
}

// pass: weak-randomness
contract HashedTicketIds {
    // Block values only make a unique id for a deposit.
    struct Ticket { address holder; uint96 amount; }
    mapping(bytes32 => Ticket) public tickets;
    uint256 nonce;
    function issue() external payable returns (bytes32 id) {
        id = keccak256(abi.encode(blockhash(block.number - 1), block.prevrandao, msg.sender, nonce++));
        tickets[id] = Ticket(msg.sender, uint96(msg.value));
    }
    function redeem(bytes32 id) external {
        Ticket memory t = tickets[id];
        require(t.holder == msg.sender, "holder");
        delete tickets[id];
        payable(msg.sender).transfer(t.amount);
    }
}

// flag: weak-randomness
contract AssemblyCoinToss {
    // The low bit of a hash of coinbase and number decides a doubled payout.
    receive() external payable {}
    function toss(bool heads) external payable {
        bool landed;
        assembly {
            mstore(0, coinbase())
            mstore(32, number())
            landed := and(keccak256(0, 64), 1)
        }
        if (landed == heads) payable(msg.sender).transfer(msg.value * 2);
    }
}

// pass: weak-randomness
contract SaltedSatellites {
    // Block values only salt a deployment.
    mapping(address => Satellite[]) public launched;
    event Launched(address owner, Satellite at);
    function launch() external returns (Satellite s) {
        s = new Satellite{salt: keccak256(abi.encode(msg.sender, launched[msg.sender].length, block.prevrandao, block.number))}();
        launched[msg.sender].push(s);
        emit Launched(msg.sender, s);
    }
}

// flag: weak-randomness
contract ShuffledEditions {
    // The block hash picks which of the remaining pieces the buyer receives.
    uint256 public left = 1000;
    mapping(uint256 => uint256) moved;
    mapping(uint256 => address) public ownerOf;
    function mint() external payable {
        require(msg.value == 0.08 ether, "price");
        uint256 pick = uint256(keccak256(abi.encodePacked(blockhash(block.number - 1), msg.sender))) % left--;
        ownerOf[moved[pick] == 0 ? pick : moved[pick]] = msg.sender;
        moved[pick] = moved[left] == 0 ? left : moved[left];
    }
}

// pass: weak-randomness
contract EpochWindows {
    // The block number modulo the epoch length is a schedule that closes a voting window.
    uint256 constant EPOCH = 7200;
    mapping(uint256 => mapping(address => bytes32)) public commits;
    function commit(bytes32 digest) external {
        require(block.number % EPOCH < EPOCH / 2, "commit window over");
        commits[block.number / EPOCH][msg.sender] = digest;
    }
}

// flag: weak-randomness
contract LuckyTransferToken {
    // A hash of the block number decides whether a transfer wins the accumulated pot.
    mapping(address => uint256) public balanceOf;
    uint256 public pot;
    constructor() { balanceOf[msg.sender] = 1e27; }
    function _lucky(address who) private view returns (bool) { return uint256(keccak256(abi.encode(block.number, who))) < type(uint256).max / 500; }
    function transfer(address to, uint256 amount) external returns (bool) {
        balanceOf[msg.sender] -= amount;
        balanceOf[to] += amount - amount / 100;
        pot += amount / 100;
        if (_lucky(msg.sender)) { balanceOf[msg.sender] += pot; pot = 0; }
        return true;
    }
}

// pass: weak-randomness
contract PerBlockEmission {
    // Elapsed blocks measure a reward; nothing is left to chance.
    struct Position { uint128 stake; uint64 since; }
    mapping(address => Position) public positions;
    mapping(address => uint256) public points;
    function stake() external payable { _accrue(); positions[msg.sender].stake += uint128(msg.value); }
    function leave(uint128 amount) external { _accrue(); positions[msg.sender].stake -= amount; payable(msg.sender).transfer(amount); }
    function _accrue() private {
        Position storage p = positions[msg.sender];
        points[msg.sender] += (block.number - p.since) * p.stake / 1e6;
        p.since = uint64(block.number);
    }
}

// flag: weak-randomness
contract LaterBlockWheel {
    // The hash of a later block, zero once it is old, decides the payout.
    struct Spin { uint128 stake; uint64 at; uint8 pocket; }
    mapping(address => Spin) public spins;
    receive() external payable {}
    function place(uint8 pocket) external payable { spins[msg.sender] = Spin(uint128(msg.value), uint64(block.number + 2), pocket); }
    function resolve() external {
        Spin memory s = spins[msg.sender];
        require(block.number > s.at, "wait");
        delete spins[msg.sender];
        if (uint256(blockhash(s.at)) % 37 == s.pocket) payable(msg.sender).transfer(uint256(s.stake) * 36);
    }
}

// pass: weak-randomness
contract ForkPinnedReports {
    // The block hash only confirms that a report was made on this fork, within a deadline.
    address immutable reporter = msg.sender;
    uint256 public price;
    function report(uint256 value, uint256 height, bytes32 seen) external {
        require(msg.sender == reporter, "reporter");
        require(height < block.number && block.number - height <= 64, "stale");
        require(blockhash(height) == seen, "reorganised");
        price = value;
    }
}

// flag: weak-randomness
contract ArenaDuels {
    // Bytes of prevrandao are the blows of each round, and they decide who gains rank.
    mapping(address => uint256) public rank;
    function duel(address rival) external {
        uint256 rolls = block.prevrandao;
        int256 lead;
        for (uint256 round; round < 5; ++round) {
            lead += int256(rolls & 0xff) - int256((rolls >> 8) & 0xff);
            rolls >>= 16;
        }
        rank[lead > 0 ? msg.sender : rival] += 10;
    }
}

// pass: weak-randomness
contract RevealedDuel {
    // The winner comes from two committed secrets; the block number is a deadline and coinbase is only logged.
    address[2] players;
    bytes32[2] commits;
    uint256 immutable deadline = block.number + 1000;
    address public winner;
    event Decided(address winner, address builder);
    constructor(address[2] memory p, bytes32[2] memory c) { players = p; commits = c; }
    function reveal(uint256 a, uint256 b) external {
        require(block.number <= deadline, "late");
        require(keccak256(abi.encode(a)) == commits[0] && keccak256(abi.encode(b)) == commits[1], "secret");
        winner = players[(a ^ b) % 2];
        emit Decided(winner, block.coinbase);
    }
}
