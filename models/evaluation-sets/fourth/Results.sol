// SPDX-License-Identifier: MIT
// These cases are model-labelled: a language model wrote them and chose each verdict. A label speaks only for the rule it names.
pragma solidity ^0.8.24;

interface IToken {
    function transfer(address to, uint256 amount) external returns (bool);
    function transferFrom(address from, address to, uint256 amount) external returns (bool);
    function balanceOf(address who) external view returns (uint256);
}
interface INft { function transferFrom(address from, address to, uint256 id) external; }
interface IEntropy { function request() external returns (uint256); }

library Payout {
    function attempt(address to, uint256 amount) internal returns (bool ok) {
        assembly { ok := call(50000, to, amount, 0, 0, 0, 0) }
    }
    function tryToken(IToken token, address to, uint256 amount) internal returns (bool) {
        (bool ok, bytes memory answer) = address(token).call(abi.encodeCall(IToken.transfer, (to, amount)));
        return ok && (answer.length == 0 || abi.decode(answer, (bool)));
    }
}

library Dice {
    function roll(uint256 seed, uint256 sides) internal pure returns (uint256) { return uint256(keccak256(abi.encode(seed))) % sides; }
}

// flag: unchecked-call
contract OutbidRefunder {
    // The helper reports failure, but its answer is dropped and the refund is lost.
    address public leader;
    uint256 public best;
    function bid() external payable {
        require(msg.value > best);
        (address loser, uint256 refund) = (leader, best);
        (leader, best) = (msg.sender, msg.value);
        if (refund != 0) Payout.attempt(loser, refund);
    }
}

// pass: unchecked-call
contract OutbidCreditor {
    // A failed refund is recorded as a credit.
    address public leader;
    uint256 public best;
    mapping(address => uint256) public owed;
    function bid() external payable {
        require(msg.value > best);
        (address loser, uint256 refund) = (leader, best);
        (leader, best) = (msg.sender, msg.value);
        if (refund != 0 && !Payout.attempt(loser, refund)) owed[loser] += refund;
    }
}

// flag: unchecked-call
contract DeliveredAnyway {
    // The message is marked delivered and only the returned bytes are kept, not the success.
    address immutable relayer = msg.sender;
    mapping(bytes32 => bool) public delivered;
    event Delivered(bytes32 id, bytes answer);
    function deliver(bytes32 id, address to, bytes calldata data) external {
        require(msg.sender == relayer && !delivered[id]);
        delivered[id] = true;
        (, bytes memory answer) = to.call(data);
        emit Delivered(id, answer);
    }
}

// pass: unchecked-call
contract DeliveryLog {
    // The success is written to the log.
    address immutable relayer = msg.sender;
    mapping(bytes32 => bool) public attempted;
    event Attempted(bytes32 indexed id, bool indexed ok);
    function deliver(bytes32 id, address to, bytes calldata data) external {
        require(msg.sender == relayer && !attempted[id]);
        attempted[id] = true;
        (bool ok,) = to.call(data);
        emit Attempted(id, ok);
    }
}

// flag: unchecked-call
contract OverwrittenRoyalty {
    // The first result is overwritten by the second before it is tested.
    address immutable artist;
    address immutable gallery;
    constructor(address a, address g) { artist = a; gallery = g; }
    function split() external payable {
        uint256 royalty = msg.value / 10;
        (bool ok,) = artist.call{value: royalty}("");
        (ok,) = gallery.call{value: msg.value - royalty}("");
        require(ok);
    }
}

// pass: unchecked-call
contract CombinedRoyalty {
    // Both results are combined and tested after the second call.
    address immutable artist;
    address immutable gallery;
    constructor(address a, address g) { artist = a; gallery = g; }
    function split() external payable {
        uint256 royalty = msg.value / 10;
        (bool first,) = artist.call{value: royalty}("");
        (bool second,) = gallery.call{value: msg.value - royalty}("");
        assembly { if iszero(and(first, second)) { revert(0, 0) } }
    }
}

// flag: unchecked-call
contract CrowdRefunds {
    // Each pledge is cleared whether or not its send went through.
    struct Pledge { address payable backer; uint256 amount; }
    Pledge[] pledges;
    address immutable host = msg.sender;
    function pledge() external payable { pledges.push(Pledge(payable(msg.sender), msg.value)); }
    function refund(uint256 count) external {
        require(msg.sender == host);
        for (; count != 0; --count) {
            Pledge memory p = pledges[pledges.length - 1];
            pledges.pop();
            p.backer.send(p.amount);
        }
    }
}

// pass: unchecked-call
contract FailureMaskPayer {
    // Each result becomes one bit of the returned mask.
    address immutable host = msg.sender;
    receive() external payable {}
    function pay(address payable[] calldata staff, uint256 wage) external returns (uint256 paid) {
        require(msg.sender == host && staff.length <= 256);
        for (uint256 i; i < staff.length; ++i) {
            bool ok = staff[i].send(wage);
            assembly { paid := or(paid, shl(i, ok)) }
        }
    }
}

// flag: unchecked-call
contract SilentMigration {
    // The version moves on even if the delegated migration reverted.
    address immutable admin = msg.sender;
    uint256 public version;
    function migrate(address script) external {
        require(msg.sender == admin);
        script.delegatecall(abi.encodeWithSignature("migrate(uint256)", version));
        ++version;
    }
}

// pass: unchecked-call
contract StatusKeepingMigration {
    // The result is stored in a packed record.
    struct Run { uint64 at; bool succeeded; address script; }
    address immutable admin = msg.sender;
    Run[] public runs;
    function migrate(address script) external {
        require(msg.sender == admin);
        (bool ok,) = script.delegatecall(abi.encodeWithSignature("migrate(uint256)", runs.length));
        runs.push(Run(uint64(block.timestamp), ok, script));
    }
}

// flag: unchecked-call
contract PoppedWithdrawal {
    // The assembly pops the result after the balance has been debited.
    mapping(address => uint256) public held;
    function deposit() external payable { held[msg.sender] += msg.value; }
    function withdraw(address to, uint256 amount) external {
        held[msg.sender] -= amount;
        assembly { pop(call(gas(), to, amount, 0, 0, 0, 0)) }
    }
}

// pass: unchecked-call
contract VerifiedWithdrawal {
    // The result is passed to a helper that reverts with the callee's reason.
    mapping(address => uint256) public held;
    function deposit() external payable { held[msg.sender] += msg.value; }
    function withdraw(address to, uint256 amount) external {
        held[msg.sender] -= amount;
        (bool ok, bytes memory reason) = to.call{value: amount}("");
        _verify(ok, reason);
    }
    function _verify(bool ok, bytes memory reason) private pure {
        assembly { switch ok case 0 { revert(add(reason, 32), mload(reason)) } }
    }
}

// flag: unchecked-transfer
contract TrustingCollateral {
    // Collateral is credited even when the pull returns false.
    mapping(address => mapping(IToken => uint256)) public posted;
    function post(IToken token, uint256 amount) external {
        _collect(token, amount);
        posted[msg.sender][token] += amount;
    }
    function _collect(IToken token, uint256 amount) private returns (bool) {
        return token.transferFrom(msg.sender, address(this), amount);
    }
}

// pass: unchecked-transfer
contract MeasuredCollateral {
    // The result is ignored, but the balance afterwards must show the full amount.
    mapping(address => mapping(IToken => uint256)) public posted;
    function post(IToken token, uint256 amount) external {
        uint256 before = token.balanceOf(address(this));
        token.transferFrom(msg.sender, address(this), amount);
        require(token.balanceOf(address(this)) - before == amount);
        posted[msg.sender][token] += amount;
    }
}

// flag: unchecked-transfer
contract HalfSafeBridge {
    // The wrapper checks that the call did not revert but never reads the returned boolean.
    event Locked(address token, address from, uint256 amount);
    function lock(address token, uint256 amount) external {
        require(token.code.length != 0);
        (bool ok,) = token.call(abi.encodeWithSelector(0x23b872dd, msg.sender, address(this), amount));
        require(ok);
        emit Locked(token, msg.sender, amount);
    }
}

// pass: unchecked-transfer
contract SizeSwitchBridge {
    // The assembly accepts no data or a true word and rejects everything else.
    event Locked(address token, address from, uint256 amount);
    function lock(address token, uint256 amount) external {
        bytes memory data = abi.encodeWithSelector(0x23b872dd, msg.sender, address(this), amount);
        bool good;
        assembly {
            if call(gas(), token, 0, add(data, 32), mload(data), 0, 0) {
                switch returndatasize()
                case 0 { good := gt(extcodesize(token), 0) }
                case 32 { returndatacopy(0, 0, 32) good := eq(mload(0), 1) }
            }
        }
        require(good);
        emit Locked(token, msg.sender, amount);
    }
}

// flag: unchecked-transfer
contract TryCatchRewards {
    // The catch handles a revert, but a false return counts as paid.
    IToken immutable token;
    mapping(address => uint256) public earned;
    constructor(IToken t, address first) { token = t; earned[first] = 1e21; }
    function claim() external {
        uint256 amount = earned[msg.sender];
        earned[msg.sender] = 0;
        try token.transfer(msg.sender, amount) {} catch { earned[msg.sender] = amount; }
    }
}

// pass: unchecked-transfer
contract TryReturnsRewards {
    // Both a revert and a false return restore the reward.
    IToken immutable token;
    mapping(address => uint256) public earned;
    constructor(IToken t, address first) { token = t; earned[first] = 1e21; }
    function claim() external {
        uint256 amount = earned[msg.sender];
        earned[msg.sender] = 0;
        try token.transfer(msg.sender, amount) returns (bool ok) { if (ok) return; } catch {}
        earned[msg.sender] = amount;
    }
}

// flag: unchecked-transfer
contract CappedPayslips {
    // The balance is read before the transfer only to cap it, and the result is ignored.
    IToken immutable token;
    address immutable clerk = msg.sender;
    mapping(address => uint256) public paid;
    constructor(IToken t) { token = t; }
    function pay(address worker, uint256 wage) external {
        require(msg.sender == clerk);
        uint256 funds = token.balanceOf(address(this));
        if (wage > funds) wage = funds;
        paid[worker] += wage;
        token.transfer(worker, wage);
    }
}

// pass: unchecked-transfer
contract ArrearsPayslips {
    // A transfer that fails or returns false is booked as arrears.
    IToken immutable token;
    address immutable clerk = msg.sender;
    mapping(address => uint256) public arrears;
    constructor(IToken t) { token = t; }
    function pay(address[] calldata staff, uint256 wage) external {
        require(msg.sender == clerk);
        for (uint256 i; i < staff.length; ++i) {
            if (!Payout.tryToken(token, staff[i], wage)) arrears[staff[i]] += wage;
        }
    }
}

// flag: unchecked-transfer
contract UncheckedFeeLeg {
    // The price is checked but the fee transfer beside it is not.
    IToken immutable token;
    address immutable house = msg.sender;
    event Paid(address merchant, uint256 amount);
    constructor(IToken t) { token = t; }
    function checkout(address merchant, uint256 amount) external {
        require(token.transferFrom(msg.sender, merchant, amount));
        token.transferFrom(msg.sender, house, amount / 50);
        emit Paid(merchant, amount);
    }
}

// pass: unchecked-transfer
contract NftCloakroom {
    // The selector is the ERC-20 one, but an ERC-721 transfer returns nothing to check.
    INft immutable art;
    mapping(uint256 => address) public guest;
    constructor(INft a) { art = a; }
    function checkIn(uint256 id) external { art.transferFrom(msg.sender, address(this), id); guest[id] = msg.sender; }
    function checkOut(uint256 id) external {
        require(guest[id] == msg.sender);
        delete guest[id];
        art.transferFrom(address(this), msg.sender, id);
    }
}

// flag: unchecked-transfer
contract BasketRedeemer {
    // The wrapper works out whether each transfer succeeded, and the loop drops its answer.
    IToken[] basket;
    mapping(address => uint256) public units;
    constructor(IToken[] memory tokens) { basket = tokens; units[msg.sender] = 1e20; }
    function redeem(uint256 amount) external {
        units[msg.sender] -= amount;
        for (uint256 i; i < basket.length; ++i) Payout.tryToken(basket[i], msg.sender, amount);
    }
}

// pass: unchecked-transfer
contract AllOrNothingRedeemer {
    // The results are gathered through the loop and required at the end.
    IToken[] basket;
    mapping(address => uint256) public units;
    constructor(IToken[] memory tokens) { basket = tokens; units[msg.sender] = 1e20; }
    function redeem(uint256 amount) external {
        units[msg.sender] -= amount;
        bool all = true;
        for (uint256 i; i < basket.length; ++i) all = basket[i].transfer(msg.sender, amount) && all;
        require(all);
    }
}

// flag: weak-randomness
contract BeaconRaffle {
    // The winner is picked by prevrandao in a block of the caller's choosing.
    address payable[] entrants;
    function enter() external payable { require(msg.value == 0.1 ether); entrants.push(payable(msg.sender)); }
    function draw() external {
        require(entrants.length >= 10);
        address payable winner = entrants[Dice.roll(block.prevrandao, entrants.length)];
        delete entrants;
        winner.transfer(address(this).balance);
    }
}

// pass: weak-randomness
contract OracleRaffle {
    // The chance comes from the oracle; the block number is only a deadline.
    IEntropy immutable oracle;
    uint256 immutable closesAt = block.number + 7200;
    uint256 pending;
    address payable[] entrants;
    constructor(IEntropy o) { oracle = o; }
    function enter() external payable { require(msg.value == 0.1 ether && block.number < closesAt); entrants.push(payable(msg.sender)); }
    function draw() external { require(block.number >= closesAt && pending == 0); pending = oracle.request(); }
    function fulfil(uint256 id, uint256 word) external {
        require(msg.sender == address(oracle) && id == pending);
        entrants[Dice.roll(word, entrants.length)].transfer(address(this).balance);
    }
}

// flag: weak-randomness
contract CreatureHatchery {
    // The last block hash decides the rarity that is stored.
    struct Creature { address keeper; uint8 rarity; uint16 power; }
    Creature[] public creatures;
    function hatch() external {
        uint256 genes = uint256(keccak256(abi.encodePacked(blockhash(block.number - 1), msg.sender, creatures.length)));
        creatures.push(Creature(msg.sender, (genes & 255) < 3 ? 2 : 1, uint16(genes >> 8)));
    }
}

// pass: weak-randomness
contract TransferTicketing {
    // The block hash and number only make a unique id.
    struct Ticket { address sender; uint256 amount; }
    mapping(bytes32 => Ticket) public tickets;
    uint256 nonce;
    function open() external payable returns (bytes32 id) {
        id = keccak256(abi.encodePacked(blockhash(block.number - 1), block.number, msg.sender, nonce++));
        require(tickets[id].sender == address(0));
        tickets[id] = Ticket(msg.sender, msg.value);
    }
}

// flag: weak-randomness
contract SeededLootChest {
    // A seed stirred from the coinbase and block number in one call decides the prize in another.
    IToken immutable gold;
    mapping(address => uint256) seeds;
    constructor(IToken g) { gold = g; }
    function buy() external payable {
        require(msg.value == 0.01 ether);
        seeds[msg.sender] = uint256(keccak256(abi.encode(block.coinbase, block.number, msg.sender)));
    }
    function open() external {
        uint256 seed = seeds[msg.sender];
        require(seed != 0);
        delete seeds[msg.sender];
        require(gold.transfer(msg.sender, (seed % 100 + 1) * 1e18));
    }
}

// pass: weak-randomness
contract PerBlockFarm {
    // The block number measures elapsed blocks and the current epoch.
    mapping(address => uint256) since;
    mapping(address => uint256) public points;
    function join() external { since[msg.sender] = block.number; }
    function accrue() external {
        require(since[msg.sender] != 0);
        uint256 epochStart = block.number - block.number % 100;
        if (epochStart <= since[msg.sender]) return;
        points[msg.sender] += (epochStart - since[msg.sender]) * 5;
        since[msg.sender] = epochStart;
    }
}

// flag: weak-randomness
contract ParityToss {
    // The low bit of the last block hash settles the bet at once.
    constructor() payable {}
    function toss(bool heads) external payable {
        bool side;
        assembly { side := and(blockhash(sub(number(), 1)), 1) }
        if (side == heads) payable(msg.sender).transfer(msg.value * 2);
    }
}

// pass: weak-randomness
contract HeaderArchive {
    // The block hash authenticates a header; nothing is left to chance.
    mapping(uint256 => bytes32) public stateRoot;
    function archive(uint256 height, bytes calldata header) external {
        require(keccak256(header) == blockhash(height));
        stateRoot[height] = bytes32(header[91:123]);
    }
}

// flag: weak-randomness
contract LazyShuffleDrop {
    // Prevrandao chooses which of the remaining pieces the caller gets.
    uint256 left = 1000;
    mapping(uint256 => uint256) moved;
    mapping(uint256 => address) public ownerOf;
    function mint(uint256 count) external {
        for (uint256 i; i < count; ++i) {
            uint256 at = uint256(keccak256(abi.encode(block.prevrandao, msg.sender, i))) % left;
            ownerOf[_piece(at)] = msg.sender;
            moved[at] = _piece(--left);
        }
    }
    function _piece(uint256 at) private view returns (uint256) { return moved[at] == 0 ? at + 1 : moved[at]; }
}

// pass: weak-randomness
contract SaltedBoxFactory {
    // Prevrandao and the block number only salt a deployment.
    mapping(address => address) public boxOf;
    function create() external returns (address box) {
        bytes32 salt = keccak256(abi.encode(msg.sender, block.number, block.prevrandao));
        box = address(new Box{salt: salt}(msg.sender));
        boxOf[msg.sender] = box;
    }
}

contract Box {
    address public immutable holder;
    constructor(address h) { holder = h; }
}

// flag: weak-randomness
contract LuckyTransferToken {
    // A hash of the block number decides whether a transfer mints a bonus.
    mapping(address => uint256) public balanceOf;
    constructor() { balanceOf[msg.sender] = 1e27; }
    function transfer(address to, uint256 amount) external returns (bool) {
        balanceOf[msg.sender] -= amount;
        balanceOf[to] += amount;
        if (Dice.roll(block.number ^ uint160(to), 1000) == 7) balanceOf[to] += amount / 10;
        return true;
    }
}

// pass: weak-randomness
contract BuilderTipper {
    // The coinbase is only a payee, and the parent hash only pins the bundle to one block.
    event Tipped(address builder, uint256 amount);
    function tip(bytes32 parent) external payable {
        require(blockhash(block.number - 1) == parent);
        block.coinbase.transfer(msg.value);
        emit Tipped(block.coinbase, msg.value);
    }
}
