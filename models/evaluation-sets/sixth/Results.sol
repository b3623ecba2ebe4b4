// SPDX-License-Identifier: MIT
// These cases are model-labelled: a language model wrote them and chose each verdict. A label speaks only for the rule it names.
pragma solidity ^0.8.24;

interface IToken {
    function balanceOf(address who) external view returns (uint256);
    function transfer(address to, uint256 amount) external returns (bool);
    function transferFrom(address from, address to, uint256 amount) external returns (bool);
}

interface ICollectible {
    function transferFrom(address from, address to, uint256 id) external;
}

interface IWrappedEther is IToken {
    function deposit() external payable;
}

interface IRandomnessCoordinator {
    function request(uint32 words) external returns (uint256 id);
}

// ---------------------------------------------------------------- low-level results

// The result of send is dropped after the balance is cleared.
// flag: unchecked-call
contract BakeSaleRefunds {
    mapping(address => uint256) public pledged;

    function pledge() public payable { pledged[msg.sender] += msg.value; }

    function refund() public {
        uint256 amount = pledged[msg.sender];
        require(amount > 0, "Nothing pledged");
        pledged[msg.sender] = 0;
        payable(msg.sender).send(amount);
    }
}

// A failed payment falls back to wrapped ether.
// pass: unchecked-call
contract WrappingRefunder {
    IWrappedEther public immutable weth;
    mapping(address => uint256) public owed;

    constructor(IWrappedEther w) { weth = w; }

    function credit(address who) external payable { owed[who] += msg.value; }

    function push(address who) external {
        uint256 amount = owed[who];
        owed[who] = 0;
        if (!_tryPay(who, amount)) {
            weth.deposit{value: amount}();
            require(weth.transfer(who, amount));
        }
    }

    function _tryPay(address to, uint256 amount) private returns (bool ok) {
        assembly ("memory-safe") { ok := call(30000, to, amount, 0, 0, 0, 0) }
    }
}

// The second result overwrites the first before anyone looks.
// flag: unchecked-call
contract RoyaltySplit {
    address public immutable artist;
    address public immutable label;

    constructor(address a, address l) { artist = a; label = l; }

    function split() external payable {
        uint256 cut = msg.value / 5;
        (bool ok,) = label.call{value: cut}("");
        (ok,) = artist.call{value: msg.value - cut}("");
        require(ok, "payment failed");
    }
}

// The result is logged.
// pass: unchecked-call
contract WebhookFanout {
    address public immutable publisher = msg.sender;
    event Delivered(address indexed listener, bool success);

    function publish(address[] calldata listeners, bytes32 topic) external {
        require(msg.sender == publisher, "publisher only");
        for (uint256 i; i < listeners.length; ++i) {
            (bool success,) = listeners[i].call{gas: 80_000}(abi.encodeWithSignature("onTopic(bytes32)", topic));
            emit Delivered(listeners[i], success);
        }
    }
}

// The helper returns the flag and its only caller ignores it.
// flag: unchecked-call
contract StipendOffice {
    mapping(address => uint256) public stipend;
    event Paid(address indexed who, uint256 amount);

    function grant(address who) external payable { stipend[who] += msg.value; }

    function collect() external {
        uint256 amount = stipend[msg.sender];
        delete stipend[msg.sender];
        _send(msg.sender, amount);
        emit Paid(msg.sender, amount);
    }

    function _send(address to, uint256 amount) internal returns (bool sent) { (sent,) = to.call{value: amount}(""); }
}

// The results are folded together and checked once.
// pass: unchecked-call
contract FoldedDisperse {
    error SomePaymentFailed();

    function disperse(address[] calldata to) external payable {
        uint256 each = msg.value / to.length;
        bool all = true;
        for (uint256 i; i < to.length; ++i) {
            address who = to[i];
            assembly ("memory-safe") { all := and(all, call(gas(), who, each, 0, 0, 0, 0)) }
        }
        if (!all) revert SomePaymentFailed();
    }
}

// Popped in assembly after the debit.
// flag: unchecked-call
contract LeanWrapper {
    mapping(address => uint256) public balanceOf;

    receive() external payable { balanceOf[msg.sender] += msg.value; }

    function withdraw(uint256 amount) external {
        balanceOf[msg.sender] -= amount;
        assembly ("memory-safe") {
            pop(call(gas(), caller(), amount, 0, 0, 0, 0))
        }
    }
}

// The result is stored, so that a failed message can be tried again.
// pass: unchecked-call
contract RetryMailbox {
    address public immutable relayer = msg.sender;
    mapping(bytes32 => bool) public delivered;

    function deliver(address to, bytes calldata body, uint256 nonce) external {
        bytes32 id = keccak256(abi.encode(to, body, nonce));
        require(msg.sender == relayer && !delivered[id], "refused");
        (bool ok,) = to.call(body);
        delivered[id] = ok;
    }
}

// Only the returned data is kept, and the proposal is marked as executed.
// flag: unchecked-call
contract CommitteeRunner {
    address public immutable clerk = msg.sender;
    mapping(uint256 => bool) public executed;
    event Executed(uint256 indexed id, bytes result);

    function execute(uint256 id, address target, bytes calldata data) external payable {
        require(msg.sender == clerk && !executed[id], "refused");
        executed[id] = true;
        (, bytes memory result) = target.call{value: msg.value}(data);
        emit Executed(id, result);
    }
}

// The result is returned to the caller.
// pass: unchecked-call
contract ModuleAvatar {
    mapping(address => bool) public enabled;

    constructor(address module) { enabled[module] = true; }

    receive() external payable {}

    function execFromModule(address to, uint256 value, bytes calldata data) external returns (bool success, bytes memory result) {
        require(enabled[msg.sender], "module not enabled");
        (success, result) = to.call{value: value}(data);
    }
}

// ---------------------------------------------------------------- token results

// The deposit is credited whatever the token answers.
// flag: unchecked-transfer
contract AnyTokenLocker {
    mapping(address => mapping(address => uint256)) public locked;

    function deposit(address token, uint256 amount) public {
        IToken(token).transferFrom(msg.sender, address(this), amount);
        locked[token][msg.sender] += amount;
    }

    function withdraw(address token, uint256 amount) public {
        locked[token][msg.sender] -= amount;
        require(IToken(token).transfer(msg.sender, amount), "Transfer failed");
    }
}

// The credit is the measured change in balance.
// pass: unchecked-transfer
contract MeasuredIntake {
    IToken public immutable token;
    mapping(address => uint256) public credited;
    bool private busy;

    constructor(IToken t) { token = t; }

    function supply(uint256 amount) external {
        require(!busy);
        busy = true;
        uint256 held = token.balanceOf(address(this));
        token.transferFrom(msg.sender, address(this), amount);
        uint256 received = token.balanceOf(address(this)) - held;
        require(received > 0, "nothing arrived");
        credited[msg.sender] += received;
        busy = false;
    }
}

// The wrapper checks the call but not the returned false.
// flag: unchecked-transfer
contract InvoiceBook {
    mapping(bytes32 => bool) public settled;

    function pay(address token, address vendor, uint256 amount, uint256 number) external {
        _safeTransferFrom(token, msg.sender, vendor, amount);
        settled[keccak256(abi.encode(token, vendor, amount, number))] = true;
    }

    function _safeTransferFrom(address token, address from, address to, uint256 amount) private {
        (bool ok,) = token.call(abi.encodeWithSelector(IToken.transferFrom.selector, from, to, amount));
        require(ok, "TRANSFER_FROM_FAILED");
    }
}

// ERC-721 shares the selector and returns nothing.
// pass: unchecked-transfer
contract KennelStaking {
    ICollectible public immutable dogs;
    mapping(uint256 => address) public walker;

    constructor(ICollectible d) { dogs = d; }

    function board(uint256 id) external {
        walker[id] = msg.sender;
        dogs.transferFrom(msg.sender, address(this), id);
    }

    function fetch(uint256 id) external {
        require(walker[id] == msg.sender, "not your dog");
        delete walker[id];
        dogs.transferFrom(address(this), msg.sender, id);
    }
}

// The try catches reverts, but a false counts as paid.
// flag: unchecked-transfer
contract DividendRun {
    address public immutable registrar = msg.sender;
    mapping(address => uint256) public due;
    event Deferred(address holder);

    function declare(address holder, uint256 amount) external {
        require(msg.sender == registrar);
        due[holder] += amount;
    }

    function payOut(IToken token, address[] calldata holders) external {
        require(msg.sender == registrar);
        for (uint256 i; i < holders.length; ++i) {
            try token.transfer(holders[i], due[holders[i]]) { due[holders[i]] = 0; } catch { emit Deferred(holders[i]); }
        }
    }
}

// The answer is read from the return buffer after a high-level call.
// pass: unchecked-transfer
contract LegacyFriendlyPayer {
    address public immutable payer = msg.sender;

    function pay(IToken token, address to, uint256 amount) external {
        require(msg.sender == payer, "payer only");
        token.transfer(to, amount);
        bool good;
        assembly ("memory-safe") {
            if eq(returndatasize(), 32) {
                returndatacopy(0, 0, 32)
                good := mload(0)
            }
        }
        require(good, "token refused");
    }
}

// The fee leg is checked and the principal leg is not.
// flag: unchecked-transfer
contract CheckoutLane {
    address public immutable operator = msg.sender;
    event OrderPaid(uint256 indexed order, IToken token, address shop, uint256 amount);

    function checkout(uint256 order, IToken token, address shop, uint256 amount) external {
        uint256 fee = amount / 100;
        require(token.transferFrom(msg.sender, operator, fee), "fee failed");
        token.transferFrom(msg.sender, shop, amount - fee);
        emit OrderPaid(order, token, shop, amount);
    }
}

// An assembly wrapper that accepts only true or no data.
// pass: unchecked-transfer
contract GolfedSweeper {
    address private immutable sink = msg.sender;

    function sweep(address token, uint256 amount) external {
        address to = sink;
        assembly ("memory-safe") {
            let p := mload(0x40)
            mstore(p, shl(224, 0xa9059cbb))
            mstore(add(p, 4), to)
            mstore(add(p, 36), amount)
            let ok := call(gas(), token, 0, p, 68, 0, 32)
            let isTrue := and(gt(returndatasize(), 31), eq(mload(0), 1))
            let silent := and(iszero(returndatasize()), gt(extcodesize(token), 0))
            if iszero(and(ok, or(isTrue, silent))) { revert(0, 0) }
        }
    }
}

// The helper passes the answer up and the claim ignores it.
// flag: unchecked-transfer
contract AdvisorGrants {
    IToken public immutable token;
    uint256 public immutable unlocksAt = block.timestamp + 180 days;
    mapping(address => uint256) public granted;

    constructor(IToken t, address advisor, uint256 amount) { token = t; granted[advisor] = amount; }

    function claim() external {
        require(block.timestamp >= unlocksAt, "Still locked");
        uint256 amount = granted[msg.sender];
        granted[msg.sender] = 0;
        _deliver(msg.sender, amount);
    }

    function _deliver(address to, uint256 amount) internal returns (bool) { return token.transfer(to, amount); }
}

// A false puts the amount back on the books.
// pass: unchecked-transfer
contract PatientPayouts {
    IToken public immutable token;
    mapping(address => uint256) public pending;

    constructor(IToken t, address first, uint256 amount) { token = t; pending[first] = amount; }

    function settle(address who) external {
        uint256 amount = pending[who];
        pending[who] = 0;
        bool moved = token.transfer(who, amount);
        if (!moved) pending[who] += amount;
    }
}

// ---------------------------------------------------------------- value in loops

// Every recipient is credited with the whole value.
// flag: msg-value-loop
contract GiftCardShop {
    mapping(address => uint256) public card;

    function giftAll(address[] memory friends) public payable {
        for (uint256 i = 0; i < friends.length; i++) {
            card[friends[i]] += msg.value;
        }
    }

    function redeem(uint256 amount) public {
        card[msg.sender] -= amount;
        payable(msg.sender).transfer(amount);
    }
}

// Divided among the passes.
// pass: msg-value-loop
contract EvenTips {
    mapping(address => uint256) public tips;

    function tipStaff(address[] calldata staff) external payable {
        for (uint256 i; i < staff.length; ++i) tips[staff[i]] += msg.value / staff.length;
    }

    function collect() external {
        uint256 amount = tips[msg.sender];
        tips[msg.sender] = 0;
        payable(msg.sender).transfer(amount);
    }
}

// A payable batch delegates to a function that credits the value.
// flag: msg-value-loop
contract BatchableDutchSale {
    mapping(address => uint256) public commitments;
    uint256 public total;

    function commitEth(address beneficiary) external payable {
        commitments[beneficiary] += msg.value;
        total += msg.value;
    }

    function batch(bytes[] calldata calls) external payable {
        for (uint256 i; i < calls.length; ++i) {
            (bool ok,) = address(this).delegatecall(calls[i]);
            require(ok, "batch failed");
        }
    }
}

// The batch is not payable, so the value is zero in every pass.
// pass: msg-value-loop
contract BatchableSavings {
    mapping(address => uint256) public saved;
    mapping(address => uint256) public goal;

    function save() external payable { saved[msg.sender] += msg.value; }
    function setGoal(uint256 g) external { goal[msg.sender] = g; }

    function multicall(bytes[] calldata calls) external {
        for (uint256 i; i < calls.length; ++i) {
            (bool ok,) = address(this).delegatecall(calls[i]);
            require(ok, "multicall failed");
        }
    }
}

// One payment satisfies the price check of every item, and each seller is paid.
// flag: msg-value-loop
contract SweepTheFloor {
    struct Item { address holder; uint256 price; }
    mapping(uint256 => Item) public items;
    mapping(address => uint256) public proceeds;
    uint256 public count;

    function offer(uint256 price) external { items[count++] = Item(msg.sender, price); }

    function buyMany(uint256[] calldata ids) external payable {
        for (uint256 i; i < ids.length; ++i) _buyOne(items[ids[i]]);
    }

    function _buyOne(Item storage item) private {
        require(item.price != 0 && msg.value == item.price, "wrong price");
        proceeds[item.holder] += msg.value;
        (item.holder, item.price) = (msg.sender, 0);
    }
}

// A running total is checked against the value in each pass.
// pass: msg-value-loop
contract BulkRenewals {
    mapping(bytes32 => uint256) public expires;

    function renewAll(bytes32[] calldata names, uint256[] calldata terms) external payable {
        uint256 spent;
        for (uint256 i; i < names.length; ++i) {
            spent += terms[i] * 0.004 ether;
            require(spent <= msg.value, "not enough ether");
            expires[names[i]] += terms[i] * 365 days;
        }
        if (msg.value > spent) payable(msg.sender).transfer(msg.value - spent);
    }
}

// The whole value is forwarded to every chain's endpoint, out of the fee float.
// flag: msg-value-loop
contract OmniBroadcaster {
    address[] public endpoints;

    constructor(address[] memory e) { endpoints = e; }

    receive() external payable {}

    function broadcast(bytes32 root) external payable {
        uint256 fee = msg.value;
        for (uint256 i; i < endpoints.length;) {
            (bool ok,) = endpoints[i].call{value: fee}(abi.encodeWithSignature("dispatch(address,bytes32)", msg.sender, root));
            require(ok, "dispatch failed");
            unchecked { ++i; }
        }
    }
}

// The value is used up as it flows down the tranches.
// pass: msg-value-loop
contract WaterfallRepayment {
    uint256[3] public outstanding = [uint256(50 ether), 30 ether, 20 ether];
    uint256[3] public repaid;

    function repay() external payable {
        uint256 left = msg.value;
        for (uint256 i; i < 3 && left != 0; ++i) {
            uint256 part = left < outstanding[i] ? left : outstanding[i];
            outstanding[i] -= part;
            repaid[i] += part;
            left -= part;
        }
        require(left == 0, "overpaid");
    }
}

// Each native entry in the list is matched against the same value.
// flag: msg-value-loop
contract BasketDeposits {
    struct Entry { address asset; uint256 amount; }
    mapping(address => mapping(address => uint256)) public held;

    function depositBasket(Entry[] calldata entries) external payable {
        for (uint256 i; i < entries.length; ++i) {
            Entry calldata e = entries[i];
            if (e.asset == address(0)) require(msg.value == e.amount, "value mismatch");
            else require(IToken(e.asset).transferFrom(msg.sender, address(this), e.amount), "pull failed");
            held[msg.sender][e.asset] += e.amount;
        }
    }

    function withdrawEther(uint256 amount) external {
        held[msg.sender][address(0)] -= amount;
        payable(msg.sender).transfer(amount);
    }
}

// The loop is a search: it credits once and returns.
// pass: msg-value-loop
contract TeamPots {
    struct Team { bytes32 name; uint256 pot; }
    Team[] public teams;

    function addTeam(bytes32 name) external { teams.push(Team(name, 0)); }

    function back(bytes32 name) external payable {
        for (uint256 i = 0; i < teams.length; i++) {
            if (teams[i].name == name) {
                teams[i].pot += msg.value;
                return;
            }
        }
        revert("No such team");
    }
}

// ---------------------------------------------------------------- chance

// The last block's hash decides the bet.
// flag: weak-randomness
contract HeadsOrTails {
    constructor() payable {}

    function flip(bool heads) public payable {
        require(msg.value == 0.01 ether, "Bet 0.01 ether");
        bool landed = uint256(blockhash(block.number - 1)) % 2 == 0;
        if (landed == heads) {
            payable(msg.sender).transfer(0.019 ether);
        }
    }
}

// The block's values only make an id unique.
// pass: weak-randomness
contract SupportTickets {
    mapping(bytes32 => address) public openedBy;
    uint256 private serial;
    event Opened(bytes32 indexed id, string subject);

    function open(string calldata subject) external returns (bytes32 id) {
        id = keccak256(abi.encode(blockhash(block.number - 1), block.number, msg.sender, serial++));
        openedBy[id] = msg.sender;
        emit Opened(id, subject);
    }
}

// prevrandao picks the winner, in a call that anyone can time.
// flag: weak-randomness
contract FridayRaffle {
    address[] public entrants;

    function enter() external payable {
        require(msg.value == 0.1 ether, "ticket price");
        entrants.push(msg.sender);
    }

    function draw() external {
        require(entrants.length >= 5, "too few entrants");
        address winner = entrants[uint256(keccak256(abi.encodePacked(block.prevrandao, entrants.length))) % entrants.length];
        delete entrants;
        payable(winner).transfer(address(this).balance);
    }
}

// Chance comes from the coordinator; the block number is a deadline.
// pass: weak-randomness
contract OracleRaffle {
    IRandomnessCoordinator public immutable coordinator;
    uint256 public immutable lastBlock = block.number + 7200;
    address[] public entrants;
    address public winner;
    uint256 private requestId;

    constructor(IRandomnessCoordinator c) { coordinator = c; }

    function enter() external {
        require(block.number <= lastBlock, "closed");
        entrants.push(msg.sender);
    }

    function draw() external {
        require(block.number > lastBlock && requestId == 0, "cannot draw");
        requestId = coordinator.request(1);
    }

    function fulfil(uint256 id, uint256[] calldata words) external {
        require(msg.sender == address(coordinator) && id == requestId, "unexpected");
        winner = entrants[words[0] % entrants.length];
    }
}

// Coinbase and number set the item's rarity.
// flag: weak-randomness
contract LootChest {
    enum Rarity { Common, Rare, Mythic }
    mapping(uint256 => Rarity) public rarity;
    mapping(uint256 => address) public ownerOf;
    uint256 public supply;

    function open() external payable {
        require(msg.value == 0.02 ether, "price");
        uint256 id = ++supply;
        uint256 roll = _roll(id);
        ownerOf[id] = msg.sender;
        rarity[id] = roll < 5 ? Rarity.Mythic : roll < 150 ? Rarity.Rare : Rarity.Common;
    }

    function _roll(uint256 id) private view returns (uint256) {
        return uint256(keccak256(abi.encode(block.coinbase, block.number, msg.sender, id))) % 1000;
    }
}

// The block number modulo a period is a schedule, not chance.
// pass: weak-randomness
contract PhasedBallot {
    uint256 public constant PERIOD = 50_400;
    mapping(uint256 => mapping(address => bytes32)) public sealedVote;

    function inCommitPhase() public view returns (bool) { return block.number % PERIOD < PERIOD / 2; }

    function commit(bytes32 vote) external {
        require(inCommitPhase(), "reveal phase");
        sealedVote[block.number / PERIOD][msg.sender] = vote;
    }
}

// A seed stored from block values in one call decides the prize in another.
// flag: weak-randomness
contract ScratchCards {
    mapping(address => uint256) private seeds;

    constructor() payable {}

    function buy() external payable {
        require(msg.value == 0.01 ether && seeds[msg.sender] == 0, "cannot buy");
        seeds[msg.sender] = uint256(keccak256(abi.encodePacked(blockhash(block.number - 1), msg.sender)));
    }

    function scratch() external {
        uint256 seed = seeds[msg.sender];
        require(seed != 0, "no card");
        delete seeds[msg.sender];
        if (seed % 50 == 7) payable(msg.sender).transfer(0.4 ether);
    }
}

// The hash is recorded and compared as a fact about the chain.
// pass: weak-randomness
contract HeaderArchive {
    mapping(uint256 => bytes32) public hashAt;
    mapping(uint256 => bool) public proven;

    function checkpoint() external { hashAt[block.number - 1] = blockhash(block.number - 1); }

    function prove(uint256 height, bytes calldata header) external {
        bytes32 known = hashAt[height] != 0 ? hashAt[height] : blockhash(height);
        require(keccak256(header) == known, "wrong header");
        proven[height] = true;
    }
}

// An assembly shuffle seeded by prevrandao assigns the token.
// flag: weak-randomness
contract ShuffledMint {
    mapping(uint256 => uint256) private moved;
    mapping(uint256 => address) public ownerOf;
    uint256 public remaining = 5000;

    function mint() external payable returns (uint256 id) {
        require(msg.value == 0.03 ether);
        uint256 n = remaining--;
        uint256 pick;
        assembly ("memory-safe") {
            mstore(0, prevrandao())
            mstore(32, xor(caller(), n))
            pick := add(mod(keccak256(0, 64), n), 1)
        }
        id = moved[pick] == 0 ? pick : moved[pick];
        moved[pick] = moved[n] == 0 ? n : moved[n];
        ownerOf[id] = msg.sender;
    }
}

// The block number measures accrual, and the coinbase is only tipped.
// pass: weak-randomness
contract PerBlockEmitter {
    uint256 public lastBlock = block.number;
    uint256 public index;

    function poke() external payable {
        index += (block.number - lastBlock) * 2e18;
        lastBlock = block.number;
        if (msg.value != 0) block.coinbase.transfer(msg.value);
    }
}
