// SPDX-License-Identifier: MIT
// These cases are model-labelled: a language model wrote them and chose each verdict. A label speaks only for the rule it names.
pragma solidity ^0.8.24;

interface IERC20 {
    function balanceOf(address account) external view returns (uint256);
    function transfer(address to, uint256 amount) external returns (bool);
    function transferFrom(address from, address to, uint256 amount) external returns (bool);
    function approve(address spender, uint256 amount) external returns (bool);
    function permit(address holder, address spender, uint256 value, uint256 deadline, uint8 v, bytes32 r, bytes32 s) external;
}

interface IERC721 {
    function ownerOf(uint256 id) external view returns (address);
    function isApprovedForAll(address holder, address operator) external view returns (bool);
    function safeTransferFrom(address from, address to, uint256 id) external;
}

interface IERC1155 {
    function safeTransferFrom(address from, address to, uint256 id, uint256 amount, bytes calldata data) external;
}

interface IAuthority {
    function canCall(address user, address target, bytes4 selector) external view returns (bool);
}

interface IPool {
    function token0() external view returns (address);
    function swap(address to, int256 amount, bytes calldata data) external;
}

interface IBorrower {
    function onFlashLoan(address initiator, uint256 amount, bytes calldata data) external;
}

interface IPosition {
    function claimable(address account) external view returns (uint256);
}

library SafeToken {
    error TokenCallFailed();

    function safeTransfer(IERC20 token, address to, uint256 amount) internal {
        _run(address(token), abi.encodeCall(token.transfer, (to, amount)));
    }

    function safeTransferFrom(IERC20 token, address from, address to, uint256 amount) internal {
        _run(address(token), abi.encodeCall(token.transferFrom, (from, to, amount)));
    }

    function _run(address token, bytes memory data) private {
        (bool ok, bytes memory ret) = token.call(data);
        if (!ok || (ret.length == 0 ? token.code.length == 0 : !abi.decode(ret, (bool)))) revert TokenCallFailed();
    }
}

library LeanTransfer {
    function pull(address token, address from, address to, uint256 amount) internal {
        assembly ("memory-safe") {
            let p := mload(0x40)
            mstore(p, shl(224, 0x23b872dd))
            mstore(add(p, 4), shr(96, shl(96, from)))
            mstore(add(p, 36), shr(96, shl(96, to)))
            mstore(add(p, 68), amount)
            let ok := call(gas(), token, 0, p, 100, 0, 32)
            if iszero(and(ok, or(eq(mload(0), 1), and(iszero(returndatasize()), gt(extcodesize(token), 0))))) { revert(0, 0) }
        }
    }

    function sendEther(address to, uint256 amount) internal {
        assembly ("memory-safe") {
            if iszero(call(gas(), to, amount, 0, 0, 0, 0)) { revert(0, 0) }
        }
    }
}

library Calls {
    function perform(address target, uint256 value, bytes memory data) internal returns (bytes memory ret) {
        bool ok;
        (ok, ret) = target.call{value: value}(data);
        if (!ok) {
            assembly ("memory-safe") { revert(add(ret, 32), mload(ret)) }
        }
    }
}

library Sig {
    function recover(bytes32 structHash, bytes memory sig) internal view returns (address signer) {
        require(sig.length == 65, "length");
        bytes32 r;
        bytes32 s;
        uint8 v;
        assembly ("memory-safe") {
            r := mload(add(sig, 32))
            s := mload(add(sig, 64))
            v := byte(0, mload(add(sig, 96)))
        }
        bytes32 domain = keccak256(abi.encode(block.chainid, address(this)));
        signer = ecrecover(keccak256(abi.encodePacked("\x19\x01", domain, structHash)), v, r, s);
        require(signer != address(0), "signature");
    }
}

library Merkle {
    function verify(bytes32[] calldata proof, bytes32 root, bytes32 node) internal pure returns (bool) {
        for (uint256 i; i < proof.length; ++i) {
            node = node < proof[i] ? keccak256(abi.encode(node, proof[i])) : keccak256(abi.encode(proof[i], node));
        }
        return node == root;
    }
}

abstract contract Owned {
    address public owner = msg.sender;
    error NotOwner();

    modifier onlyOwner() {
        if (msg.sender != owner) revert NotOwner();
        _;
    }

    function transferOwnership(address next) external onlyOwner { owner = next; }
}

abstract contract Roles {
    mapping(bytes32 => mapping(address => bool)) private members;
    error MissingRole(bytes32 role);

    constructor() { members[0][msg.sender] = true; }

    modifier onlyRole(bytes32 role) {
        if (!hasRole(role, msg.sender)) revert MissingRole(role);
        _;
    }

    function hasRole(bytes32 role, address account) public view returns (bool) { return members[role][account]; }
    function setRole(bytes32 role, address account, bool on) external onlyRole(0) { members[role][account] = on; }
}

abstract contract Locked {
    uint256 private entered = 1;

    modifier nonReentrant() {
        require(entered == 1, "reentered");
        entered = 2;
        _;
        entered = 1;
    }
}

// flag: arbitrary-transfer-from
contract AlderBridge is Locked {
    using SafeToken for IERC20;
    struct Ticket { address sender; bytes32 recipient; uint256 amount; uint32 chain; }
    IERC20 public immutable asset;
    uint64 public sequence;
    event Dispatched(uint64 indexed sequence, uint32 chain, bytes32 recipient, uint256 amount);

    constructor(IERC20 asset_) { asset = asset_; }

    function dispatch(Ticket calldata t) external nonReentrant {
        require(t.amount != 0 && t.chain != block.chainid, "ticket");
        asset.safeTransferFrom(t.sender, address(this), t.amount);
        emit Dispatched(++sequence, t.chain, t.recipient, t.amount);
    }
}

// pass: arbitrary-transfer-from
contract BirchStaking {
    using SafeToken for IERC20;
    IERC20 public immutable asset;
    mapping(address => uint256) public staked;

    constructor(IERC20 asset_) { asset = asset_; }

    function stake(uint256 amount) external { _stake(msg.sender, msg.sender, amount); }
    function stakeFor(address account, uint256 amount) external { _stake(msg.sender, account, amount); }

    function _stake(address payer, address account, uint256 amount) internal {
        asset.safeTransferFrom(payer, address(this), amount);
        staked[account] += amount;
    }
}

// pass: arbitrary-transfer-from
contract CedarPayments {
    struct Payment { address token; address from; address to; uint256 amount; uint256 deadline; }
    mapping(address => uint256) public nonces;
    error Expired();
    error WrongSigner();

    function settle(Payment calldata p, bytes calldata sig) external {
        if (block.timestamp > p.deadline) revert Expired();
        bytes32 h = keccak256(abi.encode(p, nonces[p.from]++));
        if (Sig.recover(h, sig) != p.from) revert WrongSigner();
        LeanTransfer.pull(p.token, p.from, p.to, p.amount);
    }
}

// flag: arbitrary-transfer-from
contract DogwoodRouter {
    using SafeToken for IERC20;

    function swap(IPool pool, address to, int256 amount) external {
        pool.swap(to, amount, abi.encode(pool.token0(), msg.sender));
    }

    function swapCallback(int256 delta0, int256 delta1, bytes calldata data) external {
        require(delta0 > 0 || delta1 > 0, "empty swap");
        (IERC20 token, address payer) = abi.decode(data, (IERC20, address));
        token.safeTransferFrom(payer, msg.sender, uint256(delta0 > 0 ? delta0 : delta1));
    }
}

// flag: arbitrary-transfer-from
contract ElmVault {
    using SafeToken for IERC20;
    IERC20 public immutable asset;
    mapping(address => uint256) public shares;

    constructor(IERC20 asset_) { asset = asset_; }

    function depositWithPermit(address holder, address receiver, uint256 amount, uint256 deadline, uint8 v, bytes32 r, bytes32 s) external {
        try asset.permit(holder, address(this), amount, deadline, v, r, s) {} catch {}
        asset.safeTransferFrom(holder, address(this), amount);
        shares[receiver] += amount;
    }

    function redeem(uint256 amount) external {
        shares[msg.sender] -= amount;
        asset.safeTransfer(msg.sender, amount);
    }
}

// pass: arbitrary-transfer-from
contract FirSubscriptions {
    using SafeToken for IERC20;
    struct Plan { address payer; address merchant; uint128 price; uint64 due; }
    IERC20 public immutable usd;
    Plan[] public plans;

    constructor(IERC20 usd_) { usd = usd_; }

    function subscribe(address merchant, uint128 price) external {
        plans.push(Plan(msg.sender, merchant, price, uint64(block.timestamp)));
    }

    function cancel(uint256 id) external {
        require(plans[id].payer == msg.sender, "payer");
        plans[id].due = type(uint64).max;
    }

    function charge(uint256 id) external {
        Plan storage p = plans[id];
        require(block.timestamp >= p.due, "early");
        p.due += 30 days;
        usd.safeTransferFrom(p.payer, p.merchant, p.price);
    }
}

// flag: arbitrary-transfer-from
contract GinkgoDisperser {
    error LengthMismatch();
    event Dispersed(address indexed token, address indexed source, uint256 count);

    function disperse(address token, address source, address[] calldata to, uint256[] calldata amounts) external {
        if (to.length != amounts.length) revert LengthMismatch();
        for (uint256 i; i < to.length; ++i) {
            LeanTransfer.pull(token, source, to[i], amounts[i]);
        }
        emit Dispersed(token, source, to.length);
    }
}

// pass: arbitrary-transfer-from
contract HazelLedger {
    using SafeToken for IERC20;
    mapping(address => mapping(address => bool)) public isOperator;
    mapping(IERC20 => mapping(address => uint256)) public credit;

    modifier actsFor(address account) {
        require(account == msg.sender || isOperator[account][msg.sender], "operator");
        _;
    }

    function setOperator(address operator, bool on) external { isOperator[msg.sender][operator] = on; }

    function supply(IERC20 token, address from, address to, uint256 amount) external actsFor(from) {
        token.safeTransferFrom(from, address(this), amount);
        credit[token][to] += amount;
    }
}

// flag: arbitrary-transfer-from
contract IronwoodPawn {
    IERC721 public immutable collection;
    mapping(uint256 => address) public pledgedBy;

    constructor(IERC721 collection_) { collection = collection_; }

    function pledge(address holder, uint256 id) external {
        require(collection.ownerOf(id) == holder, "not held");
        require(collection.isApprovedForAll(holder, address(this)), "not approved");
        pledgedBy[id] = msg.sender;
        collection.safeTransferFrom(holder, address(this), id);
    }

    function release(uint256 id) external {
        require(pledgedBy[id] == msg.sender, "pledger");
        delete pledgedBy[id];
        collection.safeTransferFrom(address(this), msg.sender, id);
    }

    function onERC721Received(address, address, uint256, bytes calldata) external pure returns (bytes4) { return msg.sig; }
}

// pass: arbitrary-transfer-from
contract JuniperMarket {
    struct Listing { address seller; uint96 price; }
    IERC721 public immutable collection;
    mapping(uint256 => Listing) public listings;

    constructor(IERC721 collection_) { collection = collection_; }

    function list(uint256 id, uint96 price) external {
        require(collection.ownerOf(id) == msg.sender, "holder");
        listings[id] = Listing(msg.sender, price);
    }

    function buy(uint256 id) external payable {
        Listing memory l = listings[id];
        require(l.price != 0 && msg.value == l.price, "price");
        delete listings[id];
        collection.safeTransferFrom(l.seller, msg.sender, id);
        LeanTransfer.sendEther(l.seller, msg.value);
    }
}

// flag: arbitrary-transfer-from
contract KapokDesk {
    using SafeToken for IERC20;
    struct Order { address maker; IERC20 sell; IERC20 buy; uint256 sellAmount; uint256 buyAmount; uint256 salt; }
    mapping(bytes32 => bool) public filled;

    function fill(Order calldata o, address taker, bytes calldata makerSig) external {
        bytes32 h = keccak256(abi.encode(o));
        require(!filled[h], "filled");
        require(Sig.recover(h, makerSig) == o.maker, "maker");
        filled[h] = true;
        o.buy.safeTransferFrom(taker, o.maker, o.buyAmount);
        o.sell.safeTransferFrom(o.maker, taker, o.sellAmount);
    }
}

// pass: arbitrary-transfer-from
contract LarchConduit is Owned {
    struct Item { address token; address from; address to; uint256 amount; }
    mapping(address => bool) public channels;
    error ChannelClosed(address channel);

    function updateChannel(address channel, bool open) external onlyOwner { channels[channel] = open; }

    function execute(Item[] calldata items) external {
        if (!channels[msg.sender]) revert ChannelClosed(msg.sender);
        for (uint256 i; i < items.length; ++i) {
            LeanTransfer.pull(items[i].token, items[i].from, items[i].to, items[i].amount);
        }
    }
}

// pass: arbitrary-transfer-from
contract MapleSwapper {
    using SafeToken for IERC20;
    IPool public immutable pool;
    IERC20 public immutable input;

    constructor(IPool pool_, IERC20 input_) { pool = pool_; input = input_; }

    function sell(int256 amount) external { pool.swap(msg.sender, amount, abi.encode(msg.sender)); }

    function swapCallback(int256 owed, int256, bytes calldata data) external {
        require(msg.sender == address(pool) && owed > 0, "callback");
        input.safeTransferFrom(abi.decode(data, (address)), msg.sender, uint256(owed));
    }
}

// flag: arbitrary-transfer-from
contract NutmegStreams {
    using SafeToken for IERC20;
    struct Stream { address funder; address payee; uint128 rate; uint64 last; }
    IERC20 public immutable usd;
    mapping(uint256 => Stream) public streams;
    uint256 public count;

    constructor(IERC20 usd_) { usd = usd_; }

    function open(address funder, address payee, uint128 rate) external returns (uint256 id) {
        id = ++count;
        streams[id] = Stream(funder, payee, rate, uint64(block.timestamp));
    }

    function collect(uint256 id) external {
        Stream storage s = streams[id];
        require(msg.sender == s.payee, "payee");
        uint256 due = (block.timestamp - s.last) * s.rate;
        s.last = uint64(block.timestamp);
        usd.safeTransferFrom(s.funder, s.payee, due);
    }
}

// flag: arbitrary-transfer-from
contract OakCourier is Owned {
    IERC1155 public immutable items;
    bool public paused;

    constructor(IERC1155 items_) { items = items_; }

    function setPaused(bool on) external onlyOwner { paused = on; }

    function gift(address from, address to, uint256 id, uint256 amount) external {
        require(!paused, "paused");
        require(from != to && to != address(0), "recipient");
        items.safeTransferFrom(from, to, id, amount, "");
    }
}

// pass: arbitrary-transfer-from
contract PineTips {
    using SafeToken for IERC20;
    address public immutable forwarder;
    IERC20 public immutable token;

    constructor(address forwarder_, IERC20 token_) { forwarder = forwarder_; token = token_; }

    function tip(address creator, uint256 amount) external { token.safeTransferFrom(_msgSender(), creator, amount); }

    function _msgSender() internal view returns (address) {
        if (msg.sender == forwarder && msg.data.length >= 20) return address(bytes20(msg.data[msg.data.length - 20:]));
        return msg.sender;
    }
}

// flag: arbitrary-transfer-from
contract QuinceCheckout {
    using SafeToken for IERC20;
    IERC20 public immutable usd;
    mapping(bytes32 => bool) public paid;
    error NotParty();

    constructor(IERC20 usd_) { usd = usd_; }

    function pay(bytes32 invoice, address buyer, address seller, uint256 amount) external {
        if (msg.sender != buyer && msg.sender != seller) revert NotParty();
        require(!paid[invoice], "paid");
        paid[invoice] = true;
        usd.safeTransferFrom(buyer, seller, amount);
    }
}

// pass: arbitrary-transfer-from
contract RowanAllowances {
    struct Grant { uint160 amount; uint48 expiry; }
    mapping(address => mapping(address => mapping(address => Grant))) public grants;

    function approve(address token, address spender, uint160 amount, uint48 expiry) external {
        grants[msg.sender][token][spender] = Grant(amount, expiry);
    }

    function spend(address from, address to, uint160 amount, address token) external {
        Grant storage g = grants[from][token][msg.sender];
        require(block.timestamp <= g.expiry, "expired");
        if (g.amount != type(uint160).max) g.amount -= amount;
        LeanTransfer.pull(token, from, to, amount);
    }
}

// flag: arbitrary-transfer-from
contract SpruceMigrator {
    IERC20 public immutable legacy;
    IERC20 public immutable current;

    constructor(IERC20 legacy_, IERC20 current_) { legacy = legacy_; current = current_; }

    function migrate() external { _migrate(msg.sender, msg.sender); }

    function _migrate(address holder, address receiver) public {
        uint256 amount = legacy.balanceOf(holder);
        require(legacy.transferFrom(holder, address(0xdead), amount), "burn");
        require(current.transfer(receiver, amount), "issue");
    }
}

// pass: arbitrary-transfer-from
contract TeakZap {
    using SafeToken for IERC20;
    struct Params { IERC20 token; address payer; address receiver; uint256 amount; }
    mapping(IERC20 => mapping(address => uint256)) public positions;
    error PayerMismatch();

    function enter(Params memory p) external {
        _validate(p);
        p.token.safeTransferFrom(p.payer, address(this), p.amount);
        positions[p.token][p.receiver] += p.amount;
    }

    function _validate(Params memory p) private view {
        if (p.payer != msg.sender) revert PayerMismatch();
        require(p.amount > 0, "amount");
    }
}

// flag: arbitrary-transfer-from
contract UpasRelay {
    using SafeToken for IERC20;
    mapping(address => uint256) public nonces;
    event Relayed(address indexed signer, address indexed from, address to, uint256 amount);

    function relay(IERC20 token, address from, address to, uint256 amount, bytes calldata sig) external {
        bytes32 h = keccak256(abi.encode(token, from, to, amount, nonces[from]++));
        address signer = Sig.recover(h, sig);
        require(signer != address(0), "bad signature");
        token.safeTransferFrom(from, to, amount);
        emit Relayed(signer, from, to, amount);
    }
}

// pass: arbitrary-transfer-from
contract ViburnumLocker {
    IERC721 public immutable collection;
    address public immutable custodian;
    mapping(uint256 => address) public depositor;

    constructor(IERC721 collection_, address custodian_) { collection = collection_; custodian = custodian_; }

    function lock(uint256 id) external {
        address holder = collection.ownerOf(id);
        require(holder == msg.sender || collection.isApprovedForAll(holder, msg.sender), "not allowed");
        depositor[id] = holder;
        collection.safeTransferFrom(holder, custodian, id);
    }
}

// flag: arbitrary-transfer-from
contract WalnutCommands {
    error UnknownCommand(uint8 command);

    function execute(bytes calldata commands, bytes[] calldata inputs) external {
        for (uint256 i; i < commands.length; ++i) _dispatch(uint8(commands[i]), inputs[i]);
    }

    function _dispatch(uint8 command, bytes calldata input) private {
        if (command == 1) {
            (address token, address to, uint256 amount) = abi.decode(input, (address, address, uint256));
            LeanTransfer.pull(token, msg.sender, to, amount);
        } else if (command == 2) {
            (address token, address from, address to, uint256 amount) = abi.decode(input, (address, address, address, uint256));
            LeanTransfer.pull(token, from, to, amount);
        } else {
            revert UnknownCommand(command);
        }
    }
}

// pass: arbitrary-transfer-from
contract YewDeposits {
    using SafeToken for IERC20;
    IERC20 public immutable asset;
    mapping(address => uint256) public balances;

    constructor(IERC20 asset_) { asset = asset_; }

    function depositWithPermit(address receiver, uint256 amount, uint256 deadline, uint8 v, bytes32 r, bytes32 s) external {
        try asset.permit(msg.sender, address(this), amount, deadline, v, r, s) {} catch {}
        uint256 start = asset.balanceOf(address(this));
        asset.safeTransferFrom(msg.sender, address(this), amount);
        balances[receiver] += asset.balanceOf(address(this)) - start;
    }
}

// flag: arbitrary-send
contract AmberFarm is Owned {
    using SafeToken for IERC20;
    IERC20 public immutable lp;
    mapping(address => uint256) public staked;

    constructor(IERC20 lp_) { lp = lp_; }

    function stake(uint256 amount) external {
        lp.safeTransferFrom(msg.sender, address(this), amount);
        staked[msg.sender] += amount;
    }

    function recoverToken(IERC20 token, address to) external {
        token.safeTransfer(to, token.balanceOf(address(this)));
    }
}

// pass: arbitrary-send
contract BasaltShares {
    using SafeToken for IERC20;
    IERC20 public immutable asset;
    uint256 public supply;
    mapping(address => uint256) public shares;
    mapping(address => mapping(address => uint256)) public allowance;

    constructor(IERC20 asset_) { asset = asset_; }

    function approve(address spender, uint256 amount) external { allowance[msg.sender][spender] = amount; }

    function deposit(uint256 amount) external {
        uint256 minted = amount * (supply + 1e6) / (asset.balanceOf(address(this)) + 1);
        asset.safeTransferFrom(msg.sender, address(this), amount);
        shares[msg.sender] += minted;
        supply += minted;
    }

    function redeem(uint256 amount, address receiver, address holder) external {
        if (msg.sender != holder) allowance[holder][msg.sender] -= amount;
        uint256 out = amount * (asset.balanceOf(address(this)) + 1) / (supply + 1e6);
        shares[holder] -= amount;
        supply -= amount;
        asset.safeTransfer(receiver, out);
    }
}

// flag: arbitrary-send
contract CobaltMint is Owned {
    uint256 public price = 0.05 ether;
    uint256 public minted;
    mapping(uint256 => address) public ownerOf;

    function setPrice(uint256 next) external onlyOwner { price = next; }

    function mint() external payable {
        require(msg.value == price, "price");
        ownerOf[++minted] = msg.sender;
    }

    function withdraw() external { LeanTransfer.sendEther(msg.sender, address(this).balance); }
}

// pass: arbitrary-send
contract DioriteDrop {
    using SafeToken for IERC20;
    IERC20 public immutable token;
    bytes32 public immutable root;
    mapping(uint256 => uint256) private claimed;

    constructor(IERC20 token_, bytes32 root_) { token = token_; root = root_; }

    function claim(uint256 index, address account, uint256 amount, bytes32[] calldata proof) external {
        uint256 bit = 1 << (index & 255);
        require(claimed[index >> 8] & bit == 0, "claimed");
        require(Merkle.verify(proof, root, keccak256(abi.encode(index, account, amount))), "proof");
        claimed[index >> 8] |= bit;
        token.safeTransfer(account, amount);
    }
}

// pass: arbitrary-send
contract EmeraldNames {
    uint256 public constant YEARLY = 0.01 ether;
    mapping(bytes32 => uint256) public expiry;
    mapping(bytes32 => address) public holder;

    function register(bytes32 label, uint256 term, address refundTo) external payable {
        uint256 cost = term * YEARLY;
        require(expiry[label] < block.timestamp && msg.value >= cost, "unavailable");
        holder[label] = msg.sender;
        expiry[label] = block.timestamp + term * 365 days;
        if (msg.value > cost) LeanTransfer.sendEther(refundTo, msg.value - cost);
    }
}

// flag: arbitrary-send
contract FeldsparGateway {
    using SafeToken for IERC20;
    IERC20 public immutable asset;
    mapping(uint16 => bytes32) public peers;
    mapping(bytes32 => bool) public processed;

    constructor(IERC20 asset_, uint16 chain, bytes32 peer) { asset = asset_; peers[chain] = peer; }

    function lock(uint256 amount) external { asset.safeTransferFrom(msg.sender, address(this), amount); }

    function receiveMessage(uint16 chain, bytes32 sender, bytes32 guid, bytes calldata payload) external {
        require(peers[chain] == sender, "peer");
        require(!processed[guid], "replay");
        processed[guid] = true;
        (address to, uint256 amount) = abi.decode(payload, (address, uint256));
        asset.safeTransfer(to, amount);
    }
}

// flag: arbitrary-send
contract GarnetRewards {
    using SafeToken for IERC20;
    IERC20 public immutable reward;
    event Harvested(address indexed account, uint256 amount);

    constructor(IERC20 reward_) { reward = reward_; }

    function harvest(IPosition[] calldata gauges, address to) external {
        uint256 total;
        for (uint256 i; i < gauges.length; ++i) total += gauges[i].claimable(msg.sender);
        reward.safeTransfer(to, total);
        emit Harvested(msg.sender, total);
    }
}

// pass: arbitrary-send
contract HematiteTreasury {
    IAuthority public immutable authority;

    constructor(IAuthority authority_) { authority = authority_; }

    modifier requiresAuth() {
        require(authority.canCall(msg.sender, address(this), msg.sig), "UNAUTHORIZED");
        _;
    }

    receive() external payable {}

    function disburse(address token, address to, uint256 amount) external requiresAuth {
        if (token == address(0)) LeanTransfer.sendEther(to, amount);
        else SafeToken.safeTransfer(IERC20(token), to, amount);
    }
}

// flag: arbitrary-send
contract IoliteGrants is Roles {
    bytes32 public constant PAYER = keccak256("PAYER");
    event Granted(address indexed to, uint256 amount, string memo);

    receive() external payable {}

    function grant(address to, uint256 amount, string calldata memo) external {
        hasRole(PAYER, msg.sender);
        LeanTransfer.sendEther(to, amount);
        emit Granted(to, amount, memo);
    }
}

// pass: arbitrary-send
contract JasperAuction {
    address public leader;
    uint256 public highest;
    uint256 public immutable closes = block.timestamp + 3 days;
    mapping(address => uint256) public refunds;

    function bid() external payable {
        require(block.timestamp < closes && msg.value > highest, "bid");
        refunds[leader] += highest;
        (leader, highest) = (msg.sender, msg.value);
    }

    function reclaim(address payable to) external {
        uint256 amount = refunds[msg.sender];
        delete refunds[msg.sender];
        (bool ok,) = to.call{value: amount}("");
        require(ok, "refund");
    }
}

// flag: arbitrary-send
contract KyaniteVouchers {
    using SafeToken for IERC20;
    struct Voucher { address issuer; address to; uint256 amount; uint256 serial; }
    IERC20 public immutable token;
    mapping(bytes32 => bool) public spent;

    constructor(IERC20 token_) { token = token_; }

    function redeem(Voucher calldata v, bytes calldata sig) external {
        bytes32 h = keccak256(abi.encode(v));
        require(!spent[h], "spent");
        require(Sig.recover(h, sig) == v.issuer, "issuer");
        spent[h] = true;
        token.safeTransfer(v.to, v.amount);
    }
}

// pass: arbitrary-send
contract LazuliLender is Locked {
    using SafeToken for IERC20;
    IERC20 public immutable asset;
    error NotRepaid();

    constructor(IERC20 asset_) { asset = asset_; }

    function flashLoan(address receiver, uint256 amount, bytes calldata data) external nonReentrant {
        uint256 floor = asset.balanceOf(address(this)) + amount * 9 / 10_000;
        asset.safeTransfer(receiver, amount);
        IBorrower(receiver).onFlashLoan(msg.sender, amount, data);
        if (asset.balanceOf(address(this)) < floor) revert NotRepaid();
    }
}

// flag: arbitrary-send
contract MarbleFees is Owned {
    address payable public feeRecipient;
    uint256 public feeBps = 30;

    receive() external payable {}

    function setFeeBps(uint256 bps) external onlyOwner { feeBps = bps; }

    function setFeeRecipient(address payable next) external {
        require(next != address(0), "zero");
        feeRecipient = next;
    }

    function flush() external { feeRecipient.transfer(address(this).balance); }
}

// pass: arbitrary-send
contract NephriteVesting {
    using SafeToken for IERC20;
    address public immutable beneficiary;
    uint256 public immutable start = block.timestamp;
    uint256 public constant DURATION = 730 days;
    mapping(IERC20 => uint256) public released;

    constructor(address beneficiary_) { beneficiary = beneficiary_; }

    function release(IERC20 token) external {
        uint256 total = token.balanceOf(address(this)) + released[token];
        uint256 elapsed = block.timestamp - start;
        uint256 amount = (elapsed >= DURATION ? total : total * elapsed / DURATION) - released[token];
        released[token] += amount;
        token.safeTransfer(beneficiary, amount);
    }
}

// flag: arbitrary-send
contract OnyxEscrow {
    struct Deal { address buyer; address seller; uint256 amount; bool closed; }
    Deal[] public deals;

    function open(address seller) external payable { deals.push(Deal(msg.sender, seller, msg.value, false)); }

    function release(uint256 id, address payable payout) external {
        Deal storage d = deals[id];
        require(!d.closed, "closed");
        d.closed = true;
        (bool ok,) = payout.call{value: d.amount}("");
        require(ok, "payout");
    }
}

// pass: arbitrary-send
contract PumiceCashier is Owned {
    address public signer;
    mapping(uint256 => bool) public used;

    receive() external payable {}

    function setSigner(address next) external onlyOwner { signer = next; }

    function cash(address to, uint256 amount, uint256 nonce, bytes calldata sig) external {
        require(!used[nonce], "used");
        require(Sig.recover(keccak256(abi.encode(to, amount, nonce)), sig) == signer, "signer");
        used[nonce] = true;
        LeanTransfer.sendEther(to, amount);
    }
}

// flag: arbitrary-send
contract QuartzBank {
    mapping(address => uint256) public balances;
    event Withdrawn(address indexed account, uint256 amount);

    function deposit() external payable { balances[msg.sender] += msg.value; }

    function withdraw(uint256 amount) external {
        require(amount <= address(this).balance, "liquidity");
        uint256 held = balances[msg.sender];
        balances[msg.sender] = held > amount ? held - amount : 0;
        LeanTransfer.sendEther(msg.sender, amount);
        emit Withdrawn(msg.sender, amount);
    }
}

// pass: arbitrary-send
contract RubyExchange is Locked {
    using SafeToken for IERC20;
    IERC20 public immutable base;
    IERC20 public immutable quote;

    constructor(IERC20 base_, IERC20 quote_) { base = base_; quote = quote_; }

    function swap(bool sellBase, uint256 amountIn, uint256 minOut, address to) external nonReentrant returns (uint256 out) {
        (IERC20 a, IERC20 b) = sellBase ? (base, quote) : (quote, base);
        uint256 net = amountIn * 997 / 1000;
        out = b.balanceOf(address(this)) * net / (a.balanceOf(address(this)) + net);
        require(out >= minOut, "slippage");
        a.safeTransferFrom(msg.sender, address(this), amountIn);
        b.safeTransfer(to, out);
    }
}

// flag: arbitrary-send
contract SlatePayroll {
    using SafeToken for IERC20;
    struct Line { address employee; uint256 amount; }
    IERC20 public immutable usd;
    address public immutable manager = msg.sender;

    constructor(IERC20 usd_) { usd = usd_; }

    function pay(Line calldata line) external {
        require(msg.sender == manager, "manager");
        _pay(line);
    }

    function payMany(Line[] calldata lines) external {
        for (uint256 i; i < lines.length; ++i) _pay(lines[i]);
    }

    function _pay(Line calldata line) private { usd.safeTransfer(line.employee, line.amount); }
}

// pass: arbitrary-send
contract TopazQueue is Owned {
    struct Request { uint128 amount; bool claimed; }
    IERC721 public immutable receipts;
    mapping(uint256 => Request) public requests;

    constructor(IERC721 receipts_) { receipts = receipts_; }

    function finalize(uint256 id) external payable onlyOwner { requests[id] = Request(uint128(msg.value), false); }

    function claim(uint256 id, address recipient) external {
        require(receipts.ownerOf(id) == msg.sender, "holder");
        Request storage r = requests[id];
        require(r.amount != 0 && !r.claimed, "nothing");
        r.claimed = true;
        LeanTransfer.sendEther(recipient, r.amount);
    }
}

// flag: arbitrary-send
contract UmberSponsor {
    mapping(bytes32 => uint256) public lastRun;
    event Performed(bytes32 indexed job, address keeper);

    receive() external payable {}

    function perform(bytes32 job, uint256 gasUsed, uint256 gasPrice, address refundReceiver) external {
        require(block.timestamp > lastRun[job] + 1 hours, "cooldown");
        lastRun[job] = block.timestamp;
        emit Performed(job, msg.sender);
        LeanTransfer.sendEther(refundReceiver == address(0) ? msg.sender : refundReceiver, gasUsed * gasPrice);
    }
}

// pass: arbitrary-send
contract VerditeSplitter {
    mapping(address => uint256) public weight;
    mapping(address => uint256) public paid;
    uint256 public totalPaid;

    constructor(address artist, address label) { weight[artist] = 70; weight[label] = 30; }

    receive() external payable {}

    function release(address payable account) external {
        uint256 due = (address(this).balance + totalPaid) * weight[account] / 100 - paid[account];
        require(due != 0, "nothing due");
        paid[account] += due;
        totalPaid += due;
        LeanTransfer.sendEther(account, due);
    }
}

// flag: arbitrary-send
contract WolframReserve {
    using SafeToken for IERC20;
    IERC20 public immutable asset;
    address public immutable controller;
    error Unauthorized();

    constructor(IERC20 asset_, address controller_) { asset = asset_; controller = controller_; }

    modifier onlyController() {
        if (msg.sender == controller) revert Unauthorized();
        _;
    }

    function allocate(address strategy, uint256 amount) external onlyController { asset.safeTransfer(strategy, amount); }
}

// pass: arbitrary-send
contract ZirconWrapper {
    struct Layout { mapping(address => uint256) balance; uint256 supply; }
    bytes32 private constant SLOT = keccak256("zircon.storage.wrapper");

    function _layout() private pure returns (Layout storage l) {
        bytes32 slot = SLOT;
        assembly { l.slot := slot }
    }

    receive() external payable {
        _layout().balance[msg.sender] += msg.value;
        _layout().supply += msg.value;
    }

    function withdrawTo(address to, uint256 amount) external {
        Layout storage l = _layout();
        uint256 held = l.balance[msg.sender];
        require(held >= amount, "balance");
        unchecked { l.balance[msg.sender] = held - amount; l.supply -= amount; }
        LeanTransfer.sendEther(to, amount);
    }
}

// flag: arbitrary-call
contract AvocetAggregator is Locked {
    using SafeToken for IERC20;
    struct Route { IERC20 tokenIn; IERC20 tokenOut; uint256 amountIn; uint256 minOut; address venue; bytes data; }

    function swap(Route calldata r) external nonReentrant {
        r.tokenIn.safeTransferFrom(msg.sender, address(this), r.amountIn);
        r.tokenIn.approve(r.venue, r.amountIn);
        Calls.perform(r.venue, 0, r.data);
        uint256 out = r.tokenOut.balanceOf(address(this));
        require(out >= r.minOut, "slippage");
        r.tokenOut.safeTransfer(msg.sender, out);
    }
}

// pass: arbitrary-call
contract BitternAccount {
    address public immutable entryPoint;
    address public immutable holder;

    constructor(address entryPoint_, address holder_) { entryPoint = entryPoint_; holder = holder_; }

    receive() external payable {}

    function executeBatch(address[] calldata to, uint256[] calldata value, bytes[] calldata data) external {
        _checkCaller();
        for (uint256 i; i < to.length; ++i) Calls.perform(to[i], value[i], data[i]);
    }

    function _checkCaller() internal view {
        require(msg.sender == entryPoint || msg.sender == holder || msg.sender == address(this), "caller");
    }
}

// pass: arbitrary-call
contract CurlewTimelock is Roles {
    bytes32 public constant PROPOSER = keccak256("PROPOSER");
    mapping(bytes32 => uint256) public readyAt;

    receive() external payable {}

    function schedule(address target, uint256 value, bytes calldata data, bytes32 salt) external onlyRole(PROPOSER) {
        readyAt[keccak256(abi.encode(target, value, data, salt))] = block.timestamp + 2 days;
    }

    function execute(address target, uint256 value, bytes calldata data, bytes32 salt) external {
        bytes32 id = keccak256(abi.encode(target, value, data, salt));
        require(readyAt[id] > 1 && readyAt[id] <= block.timestamp, "not ready");
        readyAt[id] = 1;
        Calls.perform(target, value, data);
    }
}

// flag: arbitrary-call
contract DunlinWallet is Owned {
    struct Call { address to; uint256 value; bytes data; }

    receive() external payable {}

    function execute(Call calldata c) external onlyOwner returns (bytes memory) {
        return Calls.perform(c.to, c.value, c.data);
    }

    function executeBatch(Call[] calldata calls) external {
        for (uint256 i; i < calls.length; ++i) Calls.perform(calls[i].to, calls[i].value, calls[i].data);
    }
}

// flag: arbitrary-call
contract EgretPool {
    using SafeToken for IERC20;
    IERC20 public immutable asset;

    constructor(IERC20 asset_) { asset = asset_; }

    function flashLoan(uint256 amount, address borrower, address target, bytes calldata data) external {
        uint256 start = asset.balanceOf(address(this));
        asset.safeTransfer(borrower, amount);
        (bool ok,) = target.call(data);
        require(ok, "callback");
        require(asset.balanceOf(address(this)) >= start, "unpaid");
    }
}

// pass: arbitrary-call
contract FulmarBatcher {
    struct Call { address target; bool allowFailure; bytes data; }
    struct Result { bool success; bytes data; }

    function aggregate(Call[] calldata calls) external returns (Result[] memory results) {
        results = new Result[](calls.length);
        for (uint256 i; i < calls.length; ++i) {
            (bool ok, bytes memory ret) = calls[i].target.call(calls[i].data);
            require(ok || calls[i].allowFailure, "call failed");
            results[i] = Result(ok, ret);
        }
    }
}

// flag: arbitrary-call
contract GannetCouncil {
    struct Action { address target; uint256 value; bytes data; uint64 eta; bool done; }
    Action[] public actions;

    receive() external payable {}

    function submit(address target, uint256 value, bytes calldata data) external returns (uint256) {
        actions.push(Action(target, value, data, uint64(block.timestamp), false));
        return actions.length - 1;
    }

    function run(uint256 id) external {
        Action storage a = actions[id];
        require(!a.done && block.timestamp >= a.eta, "state");
        a.done = true;
        Calls.perform(a.target, a.value, a.data);
    }
}

// pass: arbitrary-call
contract HeronMultisig {
    mapping(address => bool) public isSigner;
    uint256 public nonce;

    constructor(address a, address b, address c) { isSigner[a] = true; isSigner[b] = true; isSigner[c] = true; }

    receive() external payable {}

    function exec(address to, uint256 value, bytes memory data, bytes[] calldata sigs) external {
        require(sigs.length >= 2, "threshold");
        bytes32 h = keccak256(abi.encode(to, value, keccak256(data), nonce++));
        address last;
        for (uint256 i; i < sigs.length; ++i) {
            address s = Sig.recover(h, sigs[i]);
            require(s > last && isSigner[s], "signer");
            last = s;
        }
        Calls.perform(to, value, data);
    }
}

// flag: arbitrary-call
contract IbisRelayWallet {
    address public immutable holder;
    uint256 public nonce;

    constructor(address holder_) { holder = holder_; }

    receive() external payable {}

    function isValid(bytes32 h, bytes calldata sig) public view returns (bool) { return Sig.recover(h, sig) == holder; }

    function relay(address to, uint256 value, bytes calldata data, bytes calldata sig) external {
        bytes32 h = keccak256(abi.encode(to, value, keccak256(data), nonce++));
        if (sig.length > 0) require(isValid(h, sig), "signature");
        Calls.perform(to, value, data);
    }
}

// pass: arbitrary-call
contract JacanaLens is Owned {
    receive() external payable {}

    function withdraw() external onlyOwner { LeanTransfer.sendEther(owner, address(this).balance); }

    function read(address[] calldata targets, bytes[] calldata data) external view returns (bytes[] memory out) {
        out = new bytes[](targets.length);
        for (uint256 i; i < targets.length; ++i) {
            (bool ok, bytes memory ret) = targets[i].staticcall(data[i]);
            if (ok) out[i] = ret;
        }
    }
}

// flag: arbitrary-call
contract KestrelMargin {
    using SafeToken for IERC20;
    IERC20 public immutable collateral;
    mapping(address => uint256) public margin;

    constructor(IERC20 collateral_) { collateral = collateral_; }

    function deposit(uint256 amount, bytes calldata hook) external {
        collateral.safeTransferFrom(msg.sender, address(this), amount);
        margin[msg.sender] += amount;
        if (hook.length != 0) {
            (address target, bytes memory data) = abi.decode(hook, (address, bytes));
            require(target != address(this) && target.code.length > 0, "hook");
            Calls.perform(target, 0, data);
        }
    }
}

// pass: arbitrary-call
contract LapwingGovernor {
    struct Proposal { address target; bytes data; uint256 votes; uint64 ends; bool executed; }
    mapping(address => uint256) public power;
    mapping(uint256 => mapping(address => bool)) public voted;
    Proposal[] public proposals;
    uint256 public immutable quorum;

    constructor(address[] memory members) {
        for (uint256 i; i < members.length; ++i) power[members[i]] = 1;
        quorum = members.length / 2 + 1;
    }

    receive() external payable {}

    function propose(address target, bytes calldata data) external {
        proposals.push(Proposal(target, data, 0, uint64(block.timestamp + 5 days), false));
    }

    function vote(uint256 id) external {
        require(!voted[id][msg.sender] && block.timestamp < proposals[id].ends, "vote");
        voted[id][msg.sender] = true;
        proposals[id].votes += power[msg.sender];
    }

    function execute(uint256 id) external {
        Proposal storage p = proposals[id];
        require(block.timestamp >= p.ends && p.votes >= quorum && !p.executed, "state");
        p.executed = true;
        Calls.perform(p.target, 0, p.data);
    }
}

// flag: arbitrary-call
contract MerlinOperator {
    receive() external payable {}

    function onERC721Received(address, address, uint256, bytes calldata) external pure returns (bytes4) { return msg.sig; }

    function forward(address target, uint256 value, bytes calldata data) external {
        assembly {
            calldatacopy(0, data.offset, data.length)
            let ok := call(gas(), target, value, 0, data.length, 0, 0)
            returndatacopy(0, 0, returndatasize())
            if iszero(ok) { revert(0, returndatasize()) }
            return(0, returndatasize())
        }
    }
}

// pass: arbitrary-call
contract NightjarZap is Owned {
    using SafeToken for IERC20;
    mapping(address => mapping(bytes4 => bool)) public allowed;
    error RouteNotAllowed();

    function allow(address venue, bytes4 selector, bool on) external onlyOwner { allowed[venue][selector] = on; }

    function zap(IERC20 token, uint256 amount, address venue, bytes calldata data) external {
        if (!allowed[venue][bytes4(data[:4])]) revert RouteNotAllowed();
        token.safeTransferFrom(msg.sender, address(this), amount);
        token.approve(venue, amount);
        Calls.perform(venue, 0, data);
        token.approve(venue, 0);
    }
}

// flag: arbitrary-call
contract OspreyReceiver {
    using SafeToken for IERC20;
    IERC20 public immutable asset;
    mapping(bytes32 => bool) public delivered;
    event Delivered(bytes32 id, bool success);

    constructor(IERC20 asset_) { asset = asset_; }

    function provide(uint256 amount) external { asset.safeTransferFrom(msg.sender, address(this), amount); }

    function deliver(uint256 nonce, address target, bytes calldata message, uint256 gasLimit) external {
        bytes32 id = keccak256(abi.encode(nonce, target, message));
        require(!delivered[id], "delivered");
        delivered[id] = true;
        (bool ok,) = target.call{gas: gasLimit}(message);
        emit Delivered(id, ok);
    }
}

// pass: arbitrary-call
contract PetrelBoundAccount {
    IERC721 public immutable collection;
    uint256 public immutable tokenId;
    uint256 public state;

    constructor(IERC721 collection_, uint256 id) { collection = collection_; tokenId = id; }

    receive() external payable {}

    function execute(address to, uint256 value, bytes calldata data) external payable returns (bytes memory) {
        require(msg.sender == collection.ownerOf(tokenId), "signer");
        ++state;
        return Calls.perform(to, value, data);
    }
}

// flag: arbitrary-call
contract QuailModules is Owned {
    mapping(address => bool) public modules;

    receive() external payable {}

    function enableModule(address module) external { modules[module] = true; }
    function disableModule(address module) external onlyOwner { modules[module] = false; }

    function execFromModule(address to, uint256 value, bytes calldata data) external returns (bool ok) {
        require(modules[msg.sender], "module");
        (ok,) = to.call{value: value}(data);
    }
}

// pass: arbitrary-call
contract RavenToken {
    mapping(address => uint256) public balanceOf;
    event Transfer(address indexed from, address indexed to, uint256 amount);

    constructor() { balanceOf[msg.sender] = 1e27; }

    function transferAndCall(address to, uint256 amount, bytes calldata data) external {
        balanceOf[msg.sender] -= amount;
        balanceOf[to] += amount;
        emit Transfer(msg.sender, to, amount);
        Calls.perform(to, 0, abi.encodeWithSignature("onTokenTransfer(address,uint256,bytes)", msg.sender, amount, data));
    }
}

// flag: arbitrary-call
contract SiskinAgent {
    address public immutable admin = msg.sender;

    receive() external payable {}

    function invoke(address caller, address target, uint256 value, string calldata signature, bytes calldata args) external {
        require(caller == admin, "admin only");
        bytes memory data = abi.encodePacked(bytes4(keccak256(bytes(signature))), args);
        Calls.perform(target, value, data);
    }
}

// pass: arbitrary-call
contract TernExecutor {
    address public immutable endpoint;
    bytes32 public immutable remoteGovernor;
    error Untrusted();

    constructor(address endpoint_, bytes32 governor) { endpoint = endpoint_; remoteGovernor = governor; }

    receive() external payable {}

    function onMessage(bytes32 sender, bytes calldata payload) external {
        if (msg.sender != endpoint || sender != remoteGovernor) revert Untrusted();
        (address target, uint256 value, bytes memory data) = abi.decode(payload, (address, uint256, bytes));
        Calls.perform(target, value, data);
    }
}

// flag: arbitrary-call
contract VireoSweeper is Owned {
    using SafeToken for IERC20;
    mapping(address => bool) public blocked;

    function setBlocked(address market, bool on) external onlyOwner { blocked[market] = on; }

    function buy(IERC20 currency, uint256 budget, address[] calldata markets, bytes[] calldata orders) external {
        currency.safeTransferFrom(msg.sender, address(this), budget);
        for (uint256 i; i < markets.length; ++i) {
            require(!blocked[markets[i]], "blocked");
            Calls.perform(markets[i], 0, orders[i]);
        }
    }
}

// pass: arbitrary-call
contract WagtailSessions is Owned {
    struct Session { address target; uint48 until; }
    mapping(address => Session) public sessions;

    receive() external payable {}

    function grant(address key, address target, uint48 until) external onlyOwner { sessions[key] = Session(target, until); }

    function act(address target, bytes calldata data) external returns (bytes memory) {
        Session memory s = sessions[msg.sender];
        require(s.until > block.timestamp && s.target == target, "session");
        return Calls.perform(target, 0, data);
    }
}

// flag: arbitrary-call
contract XenopsLeverage {
    using SafeToken for IERC20;
    IERC20 public immutable asset;
    mapping(address => uint256) public equity;

    constructor(IERC20 asset_) { asset = asset_; }

    function fund(uint256 amount) external {
        asset.safeTransferFrom(msg.sender, address(this), amount);
        equity[msg.sender] += amount;
    }

    function executeOperation(uint256 amount, uint256 premium, address initiator, bytes calldata params) external returns (bool) {
        require(initiator == address(this), "initiator");
        (address dex, bytes memory trade) = abi.decode(params, (address, bytes));
        Calls.perform(dex, 0, trade);
        return asset.balanceOf(address(this)) >= amount + premium;
    }
}

// pass: arbitrary-call
contract YellowlegsPlan is Owned {
    bytes32 public root;
    mapping(bytes32 => bool) public done;

    receive() external payable {}

    function publish(bytes32 next) external onlyOwner { root = next; }

    function step(address target, uint256 value, bytes calldata data, bytes32[] calldata proof) external {
        bytes32 leaf = keccak256(abi.encode(target, value, keccak256(data)));
        require(!done[leaf] && Merkle.verify(proof, root, leaf), "not planned");
        done[leaf] = true;
        Calls.perform(target, value, data);
    }
}
