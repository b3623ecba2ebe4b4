// SPDX-License-Identifier: MIT
// These cases are model-labelled: a language model wrote them and chose each verdict. A label speaks only for the rule it names.
pragma solidity ^0.8.24;

interface IERC20 {
    function transfer(address to, uint256 amount) external returns (bool);
    function balanceOf(address who) external view returns (uint256);
}
interface IWrapped is IERC20 { function deposit() external payable; function withdraw(uint256 amount) external; }
interface IMailbox { function dispatch(uint32 domain, bytes calldata body) external payable returns (bytes32); }
interface IFeed { function latestAnswer() external view returns (int256); }

library Native {
    error SendFailed();
    function send(address to, uint256 amount) internal {
        bool ok;
        assembly { ok := call(gas(), to, amount, 0, 0, 0, 0) }
        if (!ok) revert SendFailed();
    }
    function invoke(address to, bytes memory data, uint256 value) internal returns (bytes memory) {
        (bool ok, bytes memory result) = to.call{value: value}(data);
        if (!ok) revert SendFailed();
        return result;
    }
}

abstract contract Owned {
    error NotOwner();
    address public owner = msg.sender;
    modifier onlyOwner() { if (msg.sender != owner) revert NotOwner(); _; }
}

abstract contract Sweepable is Owned {
    function _sweep(address to) internal virtual { Native.send(to, address(this).balance); }
}

contract Locker {
    address public immutable holder;
    constructor(address h) payable { holder = h; }
    function open() external { Native.send(holder, address(this).balance); }
}

// flag: locked-ether
contract AvatarMint is Sweepable {
    // The inherited sweep is internal and nothing calls it.
    uint256 public minted;
    mapping(uint256 => address) public ownerOf;
    uint256 public price = 0.03 ether;
    function setPrice(uint256 p) external onlyOwner { price = p; }
    function mint(uint256 count) external payable {
        require(count <= 5 && msg.value == count * price, "order");
        for (uint256 i; i < count; ++i) ownerOf[++minted] = msg.sender;
    }
}

// pass: locked-ether
contract BadgeMint is Sweepable {
    // The owner reaches the inherited sweep.
    uint256 public minted;
    mapping(uint256 => address) public ownerOf;
    function mint(uint256 count) external payable {
        require(count <= 5 && msg.value == count * 0.03 ether, "order");
        for (uint256 i; i < count; ++i) ownerOf[++minted] = msg.sender;
    }
    function collect(address to) external onlyOwner { _sweep(to); }
}

// flag: locked-ether
contract AuditedTreasury is Sweepable {
    // The override replaces the sending sweep with a log.
    event Swept(address indexed to, uint256 amount);
    uint256 public received;
    receive() external payable { received += msg.value; }
    function collect(address to) external onlyOwner { _sweep(to); }
    function _sweep(address to) internal override {
        emit Swept(to, address(this).balance);
        received = 0;
    }
}

// pass: locked-ether
contract LoggedTreasury is Sweepable {
    // The override logs and then calls the sending parent.
    event Swept(address indexed to, uint256 amount);
    uint256 public received;
    receive() external payable { received += msg.value; }
    function collect(address to) external onlyOwner { _sweep(to); }
    function _sweep(address to) internal override {
        emit Swept(to, address(this).balance);
        received = 0;
        super._sweep(to);
    }
}

// flag: locked-ether
contract TokenPresale is Owned {
    // Buyers pay ether; both exits move only tokens.
    IERC20 immutable token;
    constructor(IERC20 t) { token = t; }
    function buy() external payable {
        require(msg.value >= 0.1 ether, "minimum");
        require(token.transfer(msg.sender, msg.value * 4000), "transfer");
    }
    function withdraw() external onlyOwner {
        require(token.transfer(owner, token.balanceOf(address(this))), "transfer");
    }
}

// pass: locked-ether
contract DualPresale is Owned {
    // The zero address selects ether in the rescue function.
    IERC20 immutable token;
    constructor(IERC20 t) { token = t; }
    function buy() external payable {
        require(token.transfer(msg.sender, msg.value * 4000), "transfer");
    }
    function rescue(address asset, uint256 amount) external onlyOwner {
        if (asset == address(0)) Native.send(owner, amount);
        else require(IERC20(asset).transfer(owner, amount), "transfer");
    }
}

// flag: locked-ether
contract BridgeSender {
    // The fee is demanded but not attached to the dispatch.
    IMailbox immutable mailbox;
    event Sent(bytes32 id);
    constructor(IMailbox m) { mailbox = m; }
    function send(uint32 domain, bytes calldata body) external payable {
        require(msg.value >= 0.001 ether, "fee");
        bytes32 id = mailbox.dispatch(domain, abi.encode(msg.sender, body));
        emit Sent(id);
    }
}

// pass: locked-ether
contract BridgeCourier {
    // The whole value goes with the dispatch.
    IMailbox immutable mailbox;
    event Sent(bytes32 id);
    constructor(IMailbox m) { mailbox = m; }
    function send(uint32 domain, bytes calldata body) external payable {
        require(msg.value >= 0.001 ether, "fee");
        bytes32 id = mailbox.dispatch{value: msg.value}(domain, abi.encode(msg.sender, body));
        emit Sent(id);
    }
}

// flag: locked-ether
contract CouncilExecutor is Owned {
    // The library can attach value, but its only caller passes the constant zero.
    struct Action { address target; bytes data; }
    event Executed(address indexed target);
    receive() external payable {}
    function execute(Action[] calldata actions) external onlyOwner {
        for (uint256 i; i < actions.length; ++i) {
            Native.invoke(actions[i].target, actions[i].data, 0);
            emit Executed(actions[i].target);
        }
    }
}

// pass: locked-ether
contract SenateExecutor is Owned {
    // Each action carries its own value.
    struct Action { address target; uint256 value; bytes data; }
    event Executed(address indexed target);
    receive() external payable {}
    function execute(Action[] calldata actions) external onlyOwner {
        for (uint256 i; i < actions.length; ++i) {
            Native.invoke(actions[i].target, actions[i].data, actions[i].value);
            emit Executed(actions[i].target);
        }
    }
}

// flag: locked-ether
contract LockerFactory {
    // The locker is created without the deposit.
    mapping(address => Locker) public lockerOf;
    event Created(address indexed holder, address locker, uint256 deposit);
    function create(bytes32 salt) external payable {
        require(address(lockerOf[msg.sender]) == address(0), "exists");
        Locker l = new Locker{salt: salt}(msg.sender);
        lockerOf[msg.sender] = l;
        emit Created(msg.sender, address(l), msg.value);
    }
}

// pass: locked-ether
contract FundedLockerFactory {
    // The deposit leaves as the new locker's endowment.
    mapping(address => Locker) public lockerOf;
    event Created(address indexed holder, address locker, uint256 deposit);
    function create(bytes32 salt) external payable {
        require(address(lockerOf[msg.sender]) == address(0), "exists");
        Locker l = new Locker{salt: salt, value: msg.value}(msg.sender);
        lockerOf[msg.sender] = l;
        emit Created(msg.sender, address(l), msg.value);
    }
}

// flag: locked-ether
contract GasGolfedSettings is Owned {
    // The setters are payable to save gas, accept any value, and nothing sends.
    struct Config { uint16 feeBps; uint32 delay; bool paused; }
    Config public config;
    function setFee(uint16 bps) external payable onlyOwner {
        require(bps <= 1000, "fee");
        config.feeBps = bps;
    }
    function setPaused(bool paused) external payable onlyOwner { config.paused = paused; }
}

// pass: locked-ether
contract StrictSettings is Owned {
    // Every payable setter demands zero through a modifier.
    error NoValue();
    struct Config { uint16 feeBps; uint32 delay; bool paused; }
    Config public config;
    modifier free() { if (msg.value != 0) revert NoValue(); _; }
    function setFee(uint16 bps) external payable free onlyOwner {
        require(bps <= 1000, "fee");
        config.feeBps = bps;
    }
    function setPaused(bool paused) external payable onlyOwner free { config.paused = paused; }
}

// flag: locked-ether
contract LensRouter {
    // The payable fallback forwards by static call, which cannot move ether.
    address immutable lens;
    constructor(address l) { lens = l; }
    fallback() external payable {
        address target = lens;
        assembly {
            calldatacopy(0, 0, calldatasize())
            let ok := staticcall(gas(), target, 0, calldatasize(), 0, 0)
            returndatacopy(0, 0, returndatasize())
            if iszero(ok) { revert(0, returndatasize()) }
            return(0, returndatasize())
        }
    }
}

// pass: locked-ether
contract FacetRouter is Owned {
    // The payable fallback delegates, and a facet can send.
    mapping(bytes4 => address) public facets;
    function cut(bytes4 selector, address facet) external onlyOwner { facets[selector] = facet; }
    receive() external payable {}
    fallback() external payable {
        address target = facets[msg.sig];
        require(target != address(0), "facet");
        assembly {
            calldatacopy(0, 0, calldatasize())
            let ok := delegatecall(gas(), target, 0, calldatasize(), 0, 0)
            returndatacopy(0, 0, returndatasize())
            if iszero(ok) { revert(0, returndatasize()) }
            return(0, returndatasize())
        }
    }
}

// flag: locked-ether
contract LedgerAuction {
    // Refunds are booked and cleared but never paid.
    address public leader;
    uint256 public best;
    mapping(address => uint256) public refunds;
    event Refunded(address indexed bidder, uint256 amount);
    function bid() external payable {
        require(msg.value > best, "low");
        refunds[leader] += best;
        (leader, best) = (msg.sender, msg.value);
    }
    function withdraw() external {
        emit Refunded(msg.sender, refunds[msg.sender]);
        delete refunds[msg.sender];
    }
}

// pass: locked-ether
contract PushAuction {
    // Outbid leaders and the seller are paid with send and transfer.
    address payable immutable seller = payable(msg.sender);
    uint256 immutable closes = block.timestamp + 3 days;
    address payable public leader;
    uint256 public best;
    event RefundFailed(address bidder);
    function bid() external payable {
        require(msg.value > best && block.timestamp < closes, "bid");
        (address payable last, uint256 back) = (leader, best);
        (leader, best) = (payable(msg.sender), msg.value);
        if (back != 0 && !last.send(back)) emit RefundFailed(last);
    }
    function close() external { require(block.timestamp >= closes, "open"); seller.transfer(address(this).balance); }
}

// flag: locked-ether
contract FeeUnwrapper is Owned {
    // Unwrapping brings ether in, and nothing takes it out.
    IWrapped immutable weth;
    event Harvested(uint256 amount);
    constructor(IWrapped w) { weth = w; }
    receive() external payable { require(msg.sender == address(weth), "only weth"); }
    function harvest() external onlyOwner {
        uint256 amount = weth.balanceOf(address(this));
        weth.withdraw(amount);
        emit Harvested(amount);
    }
}

// pass: locked-ether
contract FeeWrapper is Owned {
    // The balance leaves as the value of a wrapping call.
    IWrapped immutable weth;
    event Harvested(uint256 amount);
    constructor(IWrapped w) { weth = w; }
    receive() external payable {}
    function harvest() external {
        uint256 amount = address(this).balance;
        weth.deposit{value: amount}();
        require(weth.transfer(owner, amount), "transfer");
        emit Harvested(amount);
    }
}

// flag: locked-ether
contract NameRegistrar {
    // The fee is priced with an oracle read and then stays for good.
    struct Record { address holder; uint64 expires; }
    IFeed immutable feed;
    mapping(bytes32 => Record) public records;
    constructor(IFeed f) { feed = f; }
    function register(string calldata name) external payable {
        require(msg.value >= 5e26 / uint256(feed.latestAnswer()), "fee");
        Record storage r = records[keccak256(bytes(name))];
        require(r.expires < block.timestamp, "taken");
        (r.holder, r.expires) = (msg.sender, uint64(block.timestamp + 365 days));
    }
}

// pass: locked-ether
contract FreeRegistrar {
    // Both payable entry points always revert.
    error NoEther();
    error UnknownSelector(bytes4 selector);
    mapping(bytes32 => address) public holders;
    function register(string calldata name) external {
        bytes32 key = keccak256(bytes(name));
        require(holders[key] == address(0), "taken");
        holders[key] = msg.sender;
    }
    receive() external payable { revert NoEther(); }
    fallback() external payable { revert UnknownSelector(msg.sig); }
}

// flag: locked-ether
contract MixedCheckout {
    // Zero is demanded only on the credit branch; the ether branch keeps the payment.
    enum Method { Credit, Ether }
    mapping(address => uint256) public credit;
    mapping(uint256 => address) public buyerOf;
    constructor() { credit[msg.sender] = 100; }
    function order(uint256 sku, Method method) external payable {
        if (method == Method.Credit) {
            require(msg.value == 0, "no ether");
            credit[msg.sender] -= 1;
        } else {
            require(msg.value == 0.02 ether, "price");
        }
        buyerOf[sku] = msg.sender;
    }
}

// pass: locked-ether
contract CreditCheckout {
    // One branch demands zero and the other reverts.
    error Unsupported();
    enum Method { Credit, Ether }
    mapping(address => uint256) public credit;
    mapping(uint256 => address) public buyerOf;
    constructor() { credit[msg.sender] = 100; }
    function order(uint256 sku, Method method) external payable {
        if (method == Method.Credit) {
            require(msg.value == 0, "no ether");
            credit[msg.sender] -= 1;
        } else {
            revert Unsupported();
        }
        buyerOf[sku] = msg.sender;
    }
}

// flag: locked-ether
contract FrozenSavings {
    // The only send sits behind a constant that is false.
    bool constant WITHDRAWALS_ENABLED = false;
    mapping(address => uint256) public saved;
    function save() external payable { saved[msg.sender] += msg.value; }
    function withdraw(uint256 amount) external {
        require(WITHDRAWALS_ENABLED, "disabled");
        saved[msg.sender] -= amount;
        Native.send(msg.sender, amount);
    }
}

// pass: locked-ether
contract PhasedSavings is Owned {
    // The send sits behind a switch that the owner can turn on.
    bool public withdrawalsEnabled;
    mapping(address => uint256) public saved;
    function enable() external onlyOwner { withdrawalsEnabled = true; }
    function save() external payable { saved[msg.sender] += msg.value; }
    function withdraw(uint256 amount) external {
        require(withdrawalsEnabled, "disabled");
        saved[msg.sender] -= amount;
        Native.send(msg.sender, amount);
    }
}

// flag: locked-ether
contract YulTipJar {
    // The assembly payout has the amount in the input-size position and zero as the value.
    address immutable artist = msg.sender;
    event Tipped(address indexed fan, uint256 amount);
    function tip() external payable { emit Tipped(msg.sender, msg.value); }
    function payout() external {
        address to = artist;
        assembly {
            if iszero(call(gas(), to, 0, 0, selfbalance(), 0, 0)) { revert(0, 0) }
        }
    }
}

// pass: locked-ether
contract YulBuskerJar {
    // The assembly payout sends the whole balance.
    address immutable artist = msg.sender;
    event Tipped(address indexed fan, uint256 amount);
    function tip() external payable { emit Tipped(msg.sender, msg.value); }
    function payout() external {
        address to = artist;
        assembly {
            if iszero(call(gas(), to, selfbalance(), codesize(), 0, codesize(), 0)) { revert(0, 0) }
        }
    }
}

// flag: locked-ether
contract BondedProposals {
    // Bonds are taken with each proposal and no outcome returns them.
    enum State { Open, Passed, Rejected }
    struct Proposal { address author; uint88 bond; State state; }
    Proposal[] public proposals;
    address immutable chair = msg.sender;
    function propose() external payable {
        require(msg.value == 1 ether, "bond");
        proposals.push(Proposal(msg.sender, uint88(msg.value), State.Open));
    }
    function decide(uint256 id, bool passed) external {
        require(msg.sender == chair, "chair");
        proposals[id].state = passed ? State.Passed : State.Rejected;
    }
}

// pass: locked-ether
contract RefundedProposals {
    // One of the two internal function pointers pays the bond back.
    struct Proposal { address author; uint96 bond; }
    Proposal[] public proposals;
    address immutable chair = msg.sender;
    function propose() external payable {
        require(msg.value == 1 ether, "bond");
        proposals.push(Proposal(msg.sender, uint96(msg.value)));
    }
    function decide(uint256 id, bool passed) external {
        require(msg.sender == chair, "chair");
        Proposal memory p = proposals[id];
        delete proposals[id];
        function(Proposal memory) internal settle = passed ? _refund : _forfeit;
        settle(p);
    }
    function _refund(Proposal memory p) private { Native.send(p.author, p.bond); }
    function _forfeit(Proposal memory p) private { Native.send(chair, p.bond); }
}

// flag: locked-ether
contract SignedGuestbook {
    // The only outgoing calls are to precompiles.
    mapping(bytes32 => address) public signerOf;
    event Signed(bytes32 indexed entry, uint256 donation);
    function sign(bytes calldata note, uint8 v, bytes32 r, bytes32 s) external payable {
        bytes32 entry = sha256(note);
        address signer = ecrecover(entry, v, r, s);
        require(signer != address(0), "signature");
        signerOf[entry] = signer;
        emit Signed(entry, msg.value);
    }
}

// pass: locked-ether
contract PopUpFundraiser is Owned {
    // Closing self-destructs, which sends the balance to the owner.
    mapping(address => uint256) public given;
    uint256 public immutable ends = block.timestamp + 14 days;
    receive() external payable { given[msg.sender] += msg.value; }
    function close() external onlyOwner {
        require(block.timestamp > ends, "running");
        selfdestruct(payable(owner));
    }
}

// flag: locked-ether
contract TransientTill {
    // Value is credited in transient storage and spent on items, but never leaves.
    mapping(address => mapping(uint256 => uint256)) public items;
    function load() external payable {
        assembly { tstore(caller(), add(tload(caller()), callvalue())) }
    }
    function take(uint256 item) external {
        uint256 credit;
        assembly { credit := tload(caller()) }
        credit -= 0.01 ether;
        assembly { tstore(caller(), credit) }
        items[msg.sender][item] += 1;
    }
}

// pass: locked-ether
contract YulAttestations {
    // The payable fallback rejects any value in assembly.
    event Attested(address indexed by, bytes32 claim);
    mapping(address => bytes32) public latest;
    fallback() external payable {
        bytes32 claim;
        assembly {
            if or(callvalue(), lt(calldatasize(), 32)) { revert(0, 0) }
            claim := calldataload(0)
        }
        latest[msg.sender] = claim;
        emit Attested(msg.sender, claim);
    }
}

// flag: locked-ether
contract LaunchToken {
    // A plain token with a leftover empty receive function.
    mapping(address => uint256) public balanceOf;
    event Transfer(address indexed from, address indexed to, uint256 amount);
    constructor() { balanceOf[msg.sender] = 1e27; }
    function transfer(address to, uint256 amount) external returns (bool) {
        balanceOf[msg.sender] -= amount;
        balanceOf[to] += amount;
        emit Transfer(msg.sender, to, amount);
        return true;
    }
    receive() external payable {}
}

// pass: locked-ether
contract PayeeDirectory {
    // It stores payable addresses and reads balances, but no function accepts value.
    mapping(bytes32 => address payable) public payees;
    function deposit(bytes32 handle, address payable wallet) external {
        require(payees[handle] == address(0), "taken");
        payees[handle] = wallet;
    }
    function funded(bytes32 handle) external view returns (bool) {
        return payees[handle].balance > address(this).balance;
    }
}

// flag: locked-ether
contract CloneLauncher {
    // The launch fee stays: the clone is created with zero value, and its delegation is not this contract's.
    address immutable template;
    event Launched(address clone);
    constructor(address t) { template = t; }
    function launch() external payable returns (address clone) {
        require(msg.value == 0.05 ether, "fee");
        address impl = template;
        assembly {
            mstore(0, or(shr(0xe8, shl(0x60, impl)), 0x3d602d80600a3d3981f3363d3d373d3d3d363d73000000))
            mstore(0x20, or(shl(0x78, impl), 0x5af43d82803e903d91602b57fd5bf3))
            clone := create(0, 9, 0x37)
        }
        require(clone != address(0), "create");
        emit Launched(clone);
    }
}

// pass: locked-ether
contract RoyaltyFanOut {
    // A modifier shares out the balance after each payment.
    address[] public artists;
    mapping(uint256 => uint256) public plays;
    constructor(address[] memory a) { artists = a; }
    modifier thenShare() {
        _;
        uint256 each = address(this).balance / artists.length;
        for (uint256 i; i < artists.length; ++i) Native.send(artists[i], each);
    }
    function play(uint256 track) external payable thenShare { plays[track] += 1; }
}

// flag: locked-ether
contract BatchedQuests {
    // The batch entry point takes a fee and calls itself without value; no function sends.
    mapping(address => mapping(uint256 => bool)) public completed;
    function run(uint256[] calldata quests) external payable {
        require(msg.value == quests.length * 0.001 ether, "fee");
        for (uint256 i; i < quests.length; ++i) this.complete(msg.sender, quests[i]);
    }
    function complete(address player, uint256 quest) external {
        require(msg.sender == address(this), "self");
        completed[player][quest] = true;
    }
}

// pass: locked-ether
contract ModularWallet is Owned {
    // The owner can delegate to a module, which can send the balance.
    event Received(address indexed from, uint256 amount);
    receive() external payable { emit Received(msg.sender, msg.value); }
    function runModule(address module, bytes calldata data) external onlyOwner returns (bytes memory) {
        (bool ok, bytes memory result) = module.delegatecall(data);
        require(ok, "module");
        return result;
    }
}
