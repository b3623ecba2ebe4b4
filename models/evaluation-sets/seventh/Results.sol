// SPDX-License-Identifier: MIT
// These cases are model-labelled: a language model wrote them and chose each verdict. A label speaks only for the rule it names.
pragma solidity ^0.8.24;

interface IToken {
    function balanceOf(address account) external view returns (uint256);
    function transfer(address to, uint256 amount) external returns (bool);
    function transferFrom(address from, address to, uint256 amount) external returns (bool);
}

interface ICollectible {
    function transferFrom(address from, address to, uint256 id) external;
}

interface IMailbox {
    function send(uint32 chain, bytes calldata message) external payable;
}

interface ICoordinator {
    function requestRandomWords(uint32 count) external returns (uint256);
}

library Outcome {
    function verify(bool ok, bytes memory ret) internal pure returns (bytes memory) {
        if (!ok) {
            assembly { revert(add(ret, 32), mload(ret)) }
        }
        return ret;
    }

    function trySend(address to, uint256 amount) internal returns (bool ok) {
        (ok,) = to.call{value: amount}("");
    }
}

library TokenOps {
    function safeTransfer(IToken token, address to, uint256 amount) internal {
        (bool ok, bytes memory ret) = address(token).call(abi.encodeCall(token.transfer, (to, amount)));
        require(ok && (ret.length == 0 || abi.decode(ret, (bool))), "transfer failed");
    }
}

library Currency {
    function pay(address currency, address to, uint256 amount) internal {
        if (currency == address(0)) payable(to).transfer(amount);
        else IToken(currency).transfer(to, amount);
    }
}

library Entropy {
    function next(uint256 salt) internal view returns (uint256) {
        return uint256(keccak256(abi.encode(blockhash(block.number - 1), salt)));
    }
}

abstract contract Administered {
    address public admin = msg.sender;

    modifier onlyAdmin() {
        require(msg.sender == admin, "admin");
        _;
    }
}

// flag: unchecked-call
contract AniseRoyalties {
    address public immutable artist;
    mapping(address => uint256) public proceeds;

    constructor(address artist_) { artist = artist_; }

    function settle(address seller) external payable {
        uint256 royalty = msg.value / 20;
        proceeds[seller] += msg.value - royalty;
        artist.call{value: royalty}("");
    }
}

// pass: unchecked-call
contract BasilAuction {
    address public leader;
    uint256 public highest;
    mapping(address => uint256) public owed;

    function bid() external payable {
        require(msg.value > highest, "low");
        (address previous, uint256 amount) = (leader, highest);
        (leader, highest) = (msg.sender, msg.value);
        if (amount != 0 && !payable(previous).send(amount)) owed[previous] += amount;
    }
}

// flag: unchecked-call
contract CarawayQueue is Administered {
    struct Job { address target; bytes data; bool done; }
    Job[] public jobs;
    event Executed(uint256 indexed id, bytes result);

    function add(address target, bytes calldata data) external onlyAdmin { jobs.push(Job(target, data, false)); }

    function execute(uint256 id) external {
        Job storage j = jobs[id];
        require(!j.done, "done");
        j.done = true;
        (, bytes memory result) = j.target.call(j.data);
        emit Executed(id, result);
    }
}

// pass: unchecked-call
contract DillRelayer is Administered {
    uint256 public nonce;
    event Relayed(uint256 indexed nonce, address target, bool success);

    function relay(address[] calldata targets, bytes[] calldata data) external onlyAdmin {
        for (uint256 i; i < targets.length; ++i) {
            (bool success,) = targets[i].call{gas: 200_000}(data[i]);
            emit Relayed(nonce++, targets[i], success);
        }
    }
}

// flag: unchecked-call
contract FennelRefunds {
    mapping(address => uint256) public paid;
    event Refunded(address indexed account, uint256 amount);

    function contribute() external payable { paid[msg.sender] += msg.value; }

    function refund() external {
        uint256 amount = paid[msg.sender];
        paid[msg.sender] = 0;
        Outcome.trySend(msg.sender, amount);
        emit Refunded(msg.sender, amount);
    }
}

// pass: unchecked-call
contract GingerExecutor is Administered {
    receive() external payable {}

    function execute(address to, uint256 value, bytes calldata data) external onlyAdmin returns (bytes memory) {
        (bool ok, bytes memory ret) = to.call{value: value}(data);
        return Outcome.verify(ok, ret);
    }

    function drain() external onlyAdmin returns (bool) {
        return Outcome.trySend(admin, address(this).balance);
    }
}

// flag: unchecked-call
contract HyssopUnwrapper {
    mapping(address => uint256) public balanceOf;

    receive() external payable { balanceOf[msg.sender] += msg.value; }

    function unwrap(address to, uint256 amount) external {
        balanceOf[msg.sender] -= amount;
        assembly {
            pop(call(gas(), to, amount, 0, 0, 0, 0))
        }
    }
}

// pass: unchecked-call
contract LovageSplit {
    address public immutable creator;
    address public immutable platform;
    error PayoutFailed();

    constructor(address creator_, address platform_) { creator = creator_; platform = platform_; }

    function pay() external payable {
        uint256 cut = msg.value / 10;
        (bool first,) = platform.call{value: cut}("");
        (bool second,) = creator.call{value: msg.value - cut}("");
        if (!(first && second)) revert PayoutFailed();
    }
}

// flag: unchecked-call
contract MaceCheckout {
    address public immutable treasury;
    event Sold(address indexed seller, uint256 price);

    constructor(address treasury_) { treasury = treasury_; }

    function purchase(address seller) external payable {
        uint256 fee = msg.value / 50;
        (bool ok,) = seller.call{value: msg.value - fee}("");
        (ok,) = treasury.call{value: fee}("");
        require(ok, "payment failed");
        emit Sold(seller, msg.value);
    }
}

// pass: unchecked-call
contract NigellaInbox is Administered {
    enum Status { Unknown, Failed, Delivered }
    mapping(bytes32 => Status) public status;

    function deliver(bytes32 id, address target, bytes memory message) external onlyAdmin {
        require(status[id] != Status.Delivered, "delivered");
        bool ok;
        assembly { ok := call(gas(), target, 0, add(message, 32), mload(message), 0, 0) }
        status[id] = ok ? Status.Delivered : Status.Failed;
    }
}

// flag: unchecked-call
contract OreganoDividends is Administered {
    address payable[] public holders;
    uint256 public rounds;

    function enroll(address payable holder) external onlyAdmin { holders.push(holder); }

    function distribute() external payable onlyAdmin {
        uint256 each = msg.value / holders.length;
        for (uint256 i; i < holders.length; ++i) holders[i].send(each);
        ++rounds;
    }
}

// pass: unchecked-call
contract PaprikaMetadata {
    mapping(address => uint8) public decimalsOf;

    function register(address token) external { decimalsOf[token] = _decimals(token); }

    function _decimals(address token) private view returns (uint8) {
        (bool ok, bytes memory ret) = token.staticcall(abi.encodeWithSignature("decimals()"));
        return ok && ret.length == 32 ? abi.decode(ret, (uint8)) : 18;
    }
}

// flag: unchecked-transfer
contract AllegroCollateral is Administered {
    mapping(IToken => bool) public accepted;
    mapping(IToken => mapping(address => uint256)) public posted;

    function accept(IToken token) external onlyAdmin { accepted[token] = true; }

    function post(IToken token, uint256 amount) external {
        require(accepted[token], "token");
        token.transferFrom(msg.sender, address(this), amount);
        posted[token][msg.sender] += amount;
    }
}

// pass: unchecked-transfer
contract BoleroDeposits {
    mapping(IToken => mapping(address => uint256)) public credit;

    function deposit(IToken token, uint256 amount) external {
        uint256 start = token.balanceOf(address(this));
        token.transferFrom(msg.sender, address(this), amount);
        uint256 received = token.balanceOf(address(this)) - start;
        require(received == amount, "short transfer");
        credit[token][msg.sender] += received;
    }
}

// flag: unchecked-transfer
contract CadenzaBounties is Administered {
    struct Bounty { address currency; uint256 amount; }
    mapping(uint256 => Bounty) public bounties;

    function create(uint256 id, Bounty calldata b) external payable onlyAdmin { bounties[id] = b; }

    function award(uint256 id, address winner) external onlyAdmin {
        Bounty memory b = bounties[id];
        delete bounties[id];
        Currency.pay(b.currency, winner, b.amount);
    }
}

// pass: unchecked-transfer
contract DescantRewards is Administered {
    using TokenOps for IToken;
    IToken[] public rewards;
    mapping(address => mapping(IToken => uint256)) public earned;

    function addReward(IToken token) external onlyAdmin { rewards.push(token); }
    function accrue(address account, IToken token, uint256 amount) external onlyAdmin { earned[account][token] += amount; }

    function claim() external {
        for (uint256 i; i < rewards.length; ++i) {
            uint256 amount = earned[msg.sender][rewards[i]];
            earned[msg.sender][rewards[i]] = 0;
            rewards[i].safeTransfer(msg.sender, amount);
        }
    }
}

// flag: unchecked-transfer
contract EtudePortal {
    uint256 public sequence;
    event Locked(uint256 sequence, address token, address sender, uint256 amount);

    function lock(address token, uint256 amount) external {
        (bool ok,) = token.call(abi.encodeWithSelector(IToken.transferFrom.selector, msg.sender, address(this), amount));
        require(ok, "transfer failed");
        emit Locked(++sequence, token, msg.sender, amount);
    }
}

// pass: unchecked-transfer
contract FugueStaking {
    ICollectible public immutable collection;
    mapping(uint256 => address) public staker;

    constructor(ICollectible collection_) { collection = collection_; }

    function stake(uint256 id) external {
        staker[id] = msg.sender;
        collection.transferFrom(msg.sender, address(this), id);
    }

    function unstake(uint256 id) external {
        require(staker[id] == msg.sender, "staker");
        delete staker[id];
        collection.transferFrom(address(this), msg.sender, id);
    }
}

// flag: unchecked-transfer
contract GavotteInvoices {
    struct Invoice { IToken token; address payee; uint256 amount; bool paid; }
    Invoice[] public invoices;
    error PaymentFailed();

    function issue(IToken token, uint256 amount) external { invoices.push(Invoice(token, msg.sender, amount, false)); }

    function pay(uint256 id) external {
        Invoice storage inv = invoices[id];
        try inv.token.transferFrom(msg.sender, inv.payee, inv.amount) {
            inv.paid = true;
        } catch {
            revert PaymentFailed();
        }
    }
}

// pass: unchecked-transfer
contract HymnPayouts is Administered {
    mapping(IToken => mapping(address => uint256)) public deferred;

    function payout(IToken token, address to, uint256 amount) external onlyAdmin {
        bool sent;
        try token.transfer(to, amount) returns (bool ok) {
            sent = ok;
        } catch {}
        if (!sent) deferred[token][to] += amount;
    }
}

// flag: unchecked-transfer
contract IntermezzoSale {
    IToken public immutable payment;
    IToken public immutable offered;
    uint256 public immutable rate;

    constructor(IToken payment_, IToken offered_, uint256 rate_) { payment = payment_; offered = offered_; rate = rate_; }

    function buy(uint256 amount) external {
        _collect(msg.sender, amount);
        require(offered.transfer(msg.sender, amount * rate), "delivery");
    }

    function _collect(address from, uint256 amount) internal returns (bool) {
        return payment.transferFrom(from, address(this), amount);
    }
}

// pass: unchecked-transfer
contract JigSettlement is Administered {
    function settle(IToken token, address to, uint256 amount) external onlyAdmin {
        token.transfer(to, amount);
        assembly {
            switch returndatasize()
            case 32 {
                returndatacopy(0, 0, 32)
                if iszero(mload(0)) { revert(0, 0) }
            }
            default { revert(0, 0) }
        }
    }
}

// flag: unchecked-transfer
contract LargoVesting is Administered {
    struct Grant { IToken token; uint128 amount; uint64 unlock; }
    mapping(address => Grant[]) public grants;

    function add(address account, Grant calldata g) external onlyAdmin { grants[account].push(g); }

    function claimAll() external {
        Grant[] storage list = grants[msg.sender];
        for (uint256 i; i < list.length; ++i) {
            if (list[i].unlock > block.timestamp) continue;
            uint256 amount = list[i].amount;
            list[i].amount = 0;
            list[i].token.transfer(msg.sender, amount);
        }
    }
}

// pass: unchecked-transfer
contract MinuetSwap {
    error LegFailed(uint8 leg);
    IToken public immutable legacy;
    IToken public immutable current;

    constructor(IToken legacy_, IToken current_) { legacy = legacy_; current = current_; }

    function convert(uint256 amount) external {
        bool pulled = legacy.transferFrom(msg.sender, address(this), amount);
        if (!pulled) revert LegFailed(0);
        _ensure(current.transfer(msg.sender, amount));
    }

    function _ensure(bool ok) private pure { if (!ok) revert LegFailed(1); }
}

// flag: tx-origin
contract AzureTreasury {
    address public owner = msg.sender;
    error NotOwner();

    modifier onlyOwner() {
        if (tx.origin != owner) revert NotOwner();
        _;
    }

    receive() external payable {}

    function withdraw(address payable to, uint256 amount) external onlyOwner { to.transfer(amount); }
}

// pass: tx-origin
contract BeigeMint {
    uint256 public supply;
    mapping(uint256 => address) public ownerOf;

    modifier noContracts() {
        require(tx.origin == msg.sender, "no contracts");
        _;
    }

    function mint() external noContracts {
        require(supply < 5000, "sold out");
        ownerOf[++supply] = msg.sender;
    }
}

// flag: tx-origin
contract CoralFeed is Administered {
    mapping(address => bool) public reporters;
    int256 public answer;

    function setReporter(address account, bool on) external onlyAdmin { reporters[account] = on; }

    function report(int256 next) external {
        require(reporters[msg.sender] || reporters[tx.origin], "reporter");
        answer = next;
    }
}

// pass: tx-origin
contract DenimReferrals {
    mapping(address => uint256) public volume;
    event Trade(address indexed sender, address indexed origin, bytes32 code, uint256 amount);

    function record(bytes32 code, uint256 amount) external {
        require(code != bytes32(0), "code");
        volume[msg.sender] += amount;
        emit Trade(msg.sender, tx.origin, code, amount);
    }
}

// flag: tx-origin
contract EcruItems {
    mapping(uint256 => address) public ownerOf;
    uint256 public count;

    function mint() external { ownerOf[++count] = msg.sender; }

    function move(uint256 id, address to) external {
        require(ownerOf[id] == _player(), "not yours");
        ownerOf[id] = to;
    }

    function _player() internal view returns (address) { return tx.origin; }
}

// pass: tx-origin
contract FuchsiaPortal {
    uint160 private constant OFFSET = uint160(0x1111000000000000000000000000000000001111);
    event Deposited(address indexed from, address indexed to, bytes data);

    function depositTransaction(address to, bytes calldata data) external {
        address from = msg.sender;
        if (msg.sender != tx.origin) {
            unchecked { from = address(uint160(msg.sender) + OFFSET); }
        }
        emit Deposited(from, to, data);
    }
}

// flag: tx-origin
contract GoldSavings {
    mapping(address => uint256) public balances;

    function deposit() external payable { balances[msg.sender] += msg.value; }

    function withdrawTo(address payable to, uint256 amount) external {
        address account = tx.origin;
        require(balances[account] >= amount, "balance");
        balances[account] -= amount;
        to.transfer(amount);
    }
}

// pass: tx-origin
contract HennaGate is Administered {
    mapping(address => bool) public approvedContracts;
    mapping(address => uint256) public checkIns;

    function approve(address account) external onlyAdmin { approvedContracts[account] = true; }

    function checkIn() external {
        require(_isDirect() || approvedContracts[msg.sender], "contract not approved");
        ++checkIns[msg.sender];
    }

    function _isDirect() private view returns (bool direct) {
        assembly { direct := eq(origin(), caller()) }
    }
}

// flag: tx-origin
contract IndigoSearcher {
    address private immutable operator = msg.sender;

    receive() external payable {}

    function callback(address to, uint256 amount) external {
        address expected = operator;
        assembly {
            if iszero(eq(origin(), expected)) { revert(0, 0) }
            if iszero(call(gas(), to, amount, 0, 0, 0, 0)) { revert(0, 0) }
        }
    }
}

// pass: tx-origin
contract JadeParameters is Administered {
    mapping(bytes32 => uint256) public values;
    event Changed(bytes32 indexed key, uint256 value, address submitter);

    function set(bytes32 key, uint256 value) external onlyAdmin {
        values[key] = value;
        _audit(key, value, tx.origin);
    }

    function _audit(bytes32 key, uint256 value, address submitter) private { emit Changed(key, value, submitter); }
}

// flag: tx-origin
contract KhakiRoles {
    bytes32 public constant MINTER = keccak256("MINTER");
    mapping(bytes32 => mapping(address => bool)) public hasRole;
    mapping(address => uint256) public balanceOf;
    error Missing(bytes32 role, address account);

    constructor() { hasRole[MINTER][msg.sender] = true; }

    function mint(address to, uint256 amount) external {
        _check(MINTER, tx.origin);
        balanceOf[to] += amount;
    }

    function _check(bytes32 role, address account) internal view {
        if (!hasRole[role][account]) revert Missing(role, account);
    }
}

// pass: tx-origin
contract LilacHarvester is Administered {
    mapping(address => bool) public keepers;
    uint256 public lastHarvest;
    error BadCaller(address sender, address origin);

    function setKeeper(address account, bool on) external onlyAdmin { keepers[account] = on; }

    function harvest() external {
        if (!keepers[msg.sender] || msg.sender != tx.origin) revert BadCaller(msg.sender, tx.origin);
        lastHarvest = block.timestamp;
    }
}

// flag: msg-value-loop
contract AtlasTopUps {
    mapping(address => uint256) public gasCredit;

    function topUp(address[] calldata accounts) external payable {
        for (uint256 i; i < accounts.length; ++i) gasCredit[accounts[i]] += msg.value;
    }

    function withdraw(uint256 amount) external {
        gasCredit[msg.sender] -= amount;
        payable(msg.sender).transfer(amount);
    }
}

// pass: msg-value-loop
contract BorealGifts {
    mapping(address => uint256) public credit;

    function share(address[] calldata friends) external payable {
        require(msg.value % friends.length == 0, "uneven");
        for (uint256 i; i < friends.length; ++i) {
            credit[friends[i]] += msg.value / friends.length;
        }
    }
}

// flag: msg-value-loop
contract CirrusMarket {
    struct Offer { address seller; uint256 price; }
    mapping(uint256 => Offer) public offers;
    mapping(uint256 => address) public buyerOf;
    uint256 public count;

    function offer(uint256 price) external { offers[++count] = Offer(msg.sender, price); }

    function buyMany(uint256[] calldata ids) external payable {
        for (uint256 i; i < ids.length; ++i) _buy(ids[i]);
    }

    function _buy(uint256 id) internal {
        Offer memory o = offers[id];
        require(o.seller != address(0) && msg.value == o.price, "price");
        delete offers[id];
        buyerOf[id] = msg.sender;
        payable(o.seller).transfer(msg.value);
    }
}

// pass: msg-value-loop
contract DeltaDisperse {
    error Overspent();

    function disperse(address payable[] calldata to, uint256[] calldata amounts) external payable {
        uint256 spent;
        for (uint256 i; i < to.length; ++i) {
            spent += amounts[i];
            if (spent > msg.value) revert Overspent();
            to[i].transfer(amounts[i]);
        }
        if (spent < msg.value) payable(msg.sender).transfer(msg.value - spent);
    }
}

// flag: msg-value-loop
contract EddyLaunch {
    mapping(address => uint256) public commitments;

    function commit(address beneficiary) external payable { commitments[beneficiary] += msg.value; }

    function batch(bytes[] calldata calls) external payable {
        for (uint256 i; i < calls.length; ++i) {
            (bool ok, bytes memory ret) = address(this).delegatecall(calls[i]);
            Outcome.verify(ok, ret);
        }
    }
}

// pass: msg-value-loop
contract FjordStakes {
    mapping(address => uint256) public stake;
    mapping(address => address) public delegateOf;

    function deposit() external payable { stake[msg.sender] += msg.value; }
    function delegate(address to) external { delegateOf[msg.sender] = to; }

    function multicall(bytes[] calldata calls) external {
        for (uint256 i; i < calls.length; ++i) {
            (bool ok, bytes memory ret) = address(this).delegatecall(calls[i]);
            Outcome.verify(ok, ret);
        }
    }
}

// flag: msg-value-loop
contract GlacierBroadcast {
    IMailbox public immutable mailbox;

    constructor(IMailbox mailbox_) { mailbox = mailbox_; }

    receive() external payable {}

    function broadcast(uint32[] calldata chains, bytes calldata message) external payable {
        uint256 i;
        while (i < chains.length) {
            mailbox.send{value: msg.value}(chains[i], message);
            unchecked { ++i; }
        }
    }
}

// pass: msg-value-loop
contract HarborEditions {
    uint256 public constant PRICE = 0.02 ether;
    uint256 public supply;
    mapping(uint256 => address) public ownerOf;

    function mint(uint256 quantity) external payable {
        require(msg.value == PRICE * quantity, "price");
        for (uint256 i; i < quantity; ++i) ownerOf[++supply] = msg.sender;
    }
}

// flag: msg-value-loop
contract IsthmusLocks {
    struct Lock { address holder; uint256 amount; uint256 until; }
    Lock[] public locks;

    function lockMany(uint256[] calldata durations) external payable {
        uint256 amount = msg.value;
        for (uint256 i; i < durations.length; ++i) locks.push(Lock(msg.sender, amount, block.timestamp + durations[i]));
    }

    function unlock(uint256 id) external {
        Lock memory l = locks[id];
        require(l.holder == msg.sender && block.timestamp >= l.until, "locked");
        delete locks[id];
        payable(msg.sender).transfer(l.amount);
    }
}

// pass: msg-value-loop
contract JettyRepayments is Administered {
    mapping(uint256 => uint256) public debt;

    function lend(uint256 id, uint256 amount) external onlyAdmin { debt[id] += amount; }

    function repay(uint256[] calldata ids) external payable {
        uint256 left = msg.value;
        for (uint256 i; i < ids.length && left > 0; ++i) {
            uint256 part = debt[ids[i]] < left ? debt[ids[i]] : left;
            debt[ids[i]] -= part;
            left -= part;
        }
        if (left > 0) payable(msg.sender).transfer(left);
    }
}

// flag: msg-value-loop
contract KarstBasket {
    struct Leg { address token; uint256 amount; }
    mapping(address => mapping(address => uint256)) public held;

    function deposit(Leg[] calldata legs) external payable {
        for (uint256 i; i < legs.length; ++i) {
            Leg calldata leg = legs[i];
            if (leg.token == address(0)) require(msg.value == leg.amount, "value");
            else require(IToken(leg.token).transferFrom(msg.sender, address(this), leg.amount), "pull");
            held[msg.sender][leg.token] += leg.amount;
        }
    }
}

// pass: msg-value-loop
contract LagoonPledges {
    struct Pledge { address backer; uint256 amount; }
    Pledge[] public pledges;

    function pledge() external payable {
        for (uint256 i; i < pledges.length; ++i) {
            if (pledges[i].backer == msg.sender) {
                pledges[i].amount += msg.value;
                return;
            }
        }
        pledges.push(Pledge(msg.sender, msg.value));
    }
}

// flag: weak-randomness
contract AntelopeRaffle {
    address payable[] public entrants;

    function enter() external payable {
        require(msg.value == 0.1 ether, "ticket");
        entrants.push(payable(msg.sender));
    }

    function draw() external {
        require(entrants.length >= 10, "too few");
        address payable winner = entrants[block.prevrandao % entrants.length];
        delete entrants;
        winner.transfer(address(this).balance);
    }
}

// pass: weak-randomness
contract BisonOrders {
    struct Order { address maker; uint256 amount; }
    mapping(bytes32 => Order) public orders;
    uint256 private counter;

    function place(uint256 amount) external returns (bytes32 id) {
        id = keccak256(abi.encode(msg.sender, blockhash(block.number - 1), counter++));
        orders[id] = Order(msg.sender, amount);
    }
}

// flag: weak-randomness
contract CaribouLoot {
    enum Rarity { Common, Rare, Legendary }
    mapping(uint256 => Rarity) public rarityOf;
    mapping(uint256 => address) public ownerOf;
    uint256 public supply;

    function open() external payable {
        require(msg.value == 0.03 ether, "price");
        uint256 id = ++supply;
        uint256 roll = Entropy.next(id) % 1000;
        rarityOf[id] = roll < 5 ? Rarity.Legendary : roll < 100 ? Rarity.Rare : Rarity.Common;
        ownerOf[id] = msg.sender;
    }
}

// pass: weak-randomness
contract DingoDraw is Administered {
    ICoordinator public immutable coordinator;
    address[] public players;
    address public winner;
    uint256 public requestedAt;

    constructor(ICoordinator coordinator_) { coordinator = coordinator_; }

    function join() external {
        require(requestedAt == 0, "closed");
        players.push(msg.sender);
    }

    function request() external onlyAdmin {
        requestedAt = block.number;
        coordinator.requestRandomWords(1);
    }

    function fulfill(uint256, uint256[] calldata words) external {
        require(msg.sender == address(coordinator) && block.number > requestedAt, "coordinator");
        winner = players[words[0] % players.length];
    }
}

// flag: weak-randomness
contract ElandFlip {
    event Flipped(address indexed player, bool won);

    receive() external payable {}

    function flip(bool heads) external payable {
        bytes32 seed = keccak256(abi.encodePacked(block.coinbase, block.number, msg.sender));
        bool won = (uint256(seed) & 1 == 1) == heads;
        if (won) payable(msg.sender).transfer(msg.value * 195 / 100);
        emit Flipped(msg.sender, won);
    }
}

// pass: weak-randomness
contract FerretEpochs {
    uint256 public constant LENGTH = 7200;
    mapping(uint256 => mapping(address => uint256)) public ballots;

    function vote(uint256 choice) external {
        require(block.number % LENGTH < LENGTH - 600, "tally window");
        ballots[block.number / LENGTH][msg.sender] = choice;
    }

    function nextEpochStart() external view returns (uint256) { return block.number - block.number % LENGTH + LENGTH; }
}

// flag: weak-randomness
contract GazelleShuffle {
    uint256 public remaining = 10_000;
    mapping(uint256 => uint256) private moved;
    mapping(uint256 => address) public ownerOf;

    function mint() external payable returns (uint256 id) {
        require(msg.value == 0.08 ether, "price");
        uint256 index;
        uint256 left = remaining--;
        assembly {
            mstore(0, prevrandao())
            mstore(32, caller())
            index := mod(keccak256(0, 64), left)
        }
        id = moved[index] == 0 ? index + 1 : moved[index];
        moved[index] = moved[left - 1] == 0 ? left : moved[left - 1];
        ownerOf[id] = msg.sender;
    }
}

// pass: weak-randomness
contract HyraxFactory {
    address[] public deployed;
    event Deployed(address instance, bytes32 salt);

    function deploy(bytes memory code) external returns (address instance) {
        bytes32 salt = keccak256(abi.encodePacked(msg.sender, block.number, deployed.length));
        assembly { instance := create2(0, add(code, 32), mload(code), salt) }
        require(instance != address(0), "create2");
        deployed.push(instance);
        emit Deployed(instance, salt);
    }
}

// flag: weak-randomness
contract ImpalaArena {
    mapping(address => uint256) public gold;
    uint256 private seed;

    function enlist() external payable { gold[msg.sender] += msg.value; }

    function duel(address rival) external {
        seed = uint256(keccak256(abi.encode(seed, blockhash(block.number - 1))));
        (address winner, address loser) = seed % 100 < 50 ? (msg.sender, rival) : (rival, msg.sender);
        uint256 prize = gold[loser] / 10;
        gold[loser] -= prize;
        gold[winner] += prize;
    }
}

// pass: weak-randomness
contract JackalCheckpoints is Administered {
    struct Output { bytes32 root; uint256 l1Block; }
    Output[] public outputs;

    function propose(bytes32 root, bytes32 l1Hash, uint256 l1Block) external onlyAdmin {
        require(l1Hash == bytes32(0) || blockhash(l1Block) == l1Hash, "reorganised");
        outputs.push(Output(root, block.number));
    }

    function isFinal(uint256 index) external view returns (bool) { return block.number > outputs[index].l1Block + 50_400; }
}

// flag: weak-randomness
contract KuduJackpot {
    uint256 public pot;
    event Jackpot(address indexed winner, uint256 amount);

    function play() external payable {
        require(msg.value == 0.01 ether, "stake");
        pot += msg.value;
        if (uint256(keccak256(abi.encode(block.number, pot))) % 777 == 0) {
            uint256 amount = pot;
            pot = 0;
            payable(msg.sender).transfer(amount);
            emit Jackpot(msg.sender, amount);
        }
    }
}

// pass: weak-randomness
contract LemurEmissions {
    uint256 public constant PER_BLOCK = 2e18;
    uint256 public lastBlock = block.number;
    uint256 public accPerShare;
    uint256 public totalShares;

    function join() external payable {
        if (totalShares != 0) accPerShare += (block.number - lastBlock) * PER_BLOCK * 1e12 / totalShares;
        lastBlock = block.number;
        totalShares += msg.value;
    }
}
