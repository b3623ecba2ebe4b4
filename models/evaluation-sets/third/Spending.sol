// SPDX-License-Identifier: MIT
// These cases are model-labelled: a language model wrote them and chose each verdict. A label speaks only for the rule it names.
pragma solidity ^0.8.24;

interface IERC20 {
    function balanceOf(address who) external view returns (uint256);
    function allowance(address holder, address spender) external view returns (uint256);
    function approve(address spender, uint256 amount) external returns (bool);
    function transfer(address to, uint256 amount) external returns (bool);
    function transferFrom(address from, address to, uint256 amount) external returns (bool);
    function permit(address holder, address spender, uint256 amount, uint256 deadline, uint8 v, bytes32 r, bytes32 s) external;
}
interface IERC721 {
    function ownerOf(uint256 id) external view returns (address);
    function safeTransferFrom(address from, address to, uint256 id) external;
}
interface IERC1155 { function safeTransferFrom(address from, address to, uint256 id, uint256 amount, bytes calldata data) external; }
interface IPool {
    function factory() external view returns (address);
    function swap(address to, uint256 amount, bytes calldata data) external;
}
interface IWarden { function permits(address who, address where, bytes4 what) external view returns (bool); }
interface ICampaign { function earned(address who) external view returns (uint256); }
interface IInbox { function deliver(uint256 chain, address to) external payable; }
interface IBorrower { function onLoan(uint256 amount, bytes calldata data) external; }

struct Sig { uint8 v; bytes32 r; bytes32 s; }
struct Step { address target; uint256 value; bytes data; }

library SafeToken {
    function pull(IERC20 token, address from, address to, uint256 amount) internal {
        _run(token, abi.encodeCall(token.transferFrom, (from, to, amount)));
    }
    function push(IERC20 token, address to, uint256 amount) internal {
        _run(token, abi.encodeCall(token.transfer, (to, amount)));
    }
    function _run(IERC20 token, bytes memory data) private {
        (bool ok, bytes memory answer) = address(token).call(data);
        require(ok && (answer.length == 0 ? address(token).code.length != 0 : abi.decode(answer, (bool))), "token");
    }
}

library Lean {
    function pull(address token, address from, address to, uint256 amount) internal {
        assembly {
            let free := mload(0x40)
            mstore(0x60, amount)
            mstore(0x40, to)
            mstore(0x2c, shl(96, from))
            mstore(0x0c, 0x23b872dd000000000000000000000000)
            let ok := call(gas(), token, 0, 0x1c, 0x64, 0, 0x20)
            if iszero(and(ok, or(eq(mload(0), 1), iszero(returndatasize())))) { revert(0, 0) }
            mstore(0x60, 0)
            mstore(0x40, free)
        }
    }
    function pay(address to, uint256 amount) internal {
        assembly { if iszero(call(gas(), to, amount, 0, 0, 0, 0)) { revert(0, 0) } }
    }
}

library Calls {
    function invoke(address target, uint256 value, bytes memory data) internal returns (bytes memory answer) {
        bool ok;
        (ok, answer) = target.call{value: value}(data);
        if (!ok) assembly { revert(add(answer, 32), mload(answer)) }
    }
}

library Proofs {
    function signer(bytes32 digest, Sig calldata sig) internal pure returns (address who) {
        who = ecrecover(keccak256(abi.encodePacked("\x19Ethereum Signed Message:\n32", digest)), sig.v, sig.r, sig.s);
        require(who != address(0), "signature");
    }
    function climb(bytes32[] calldata path, bytes32 node) internal pure returns (bytes32) {
        for (uint256 i; i < path.length; ++i) {
            node = node < path[i] ? keccak256(abi.encode(node, path[i])) : keccak256(abi.encode(path[i], node));
        }
        return node;
    }
}

abstract contract Stewarded {
    address public steward = msg.sender;
    error NotSteward();
    modifier stewardOnly() { _demandSteward(); _; }
    function _demandSteward() internal view { if (msg.sender != steward) revert NotSteward(); }
}

abstract contract Latched {
    uint256 private latch = 1;
    modifier guarded() { require(latch == 1, "busy"); latch = 2; _; latch = 1; }
}

// flag: arbitrary-transfer-from
contract OutboundGateway is Latched {
    // The ticket names the payer and the remote recipient; nothing ties the payer to the caller.
    using SafeToken for IERC20;
    struct Ticket { IERC20 asset; address payer; bytes32 recipient; uint128 amount; uint32 chain; }
    mapping(uint32 => uint64) public sequence;
    event Dispatched(uint32 chain, uint64 number, IERC20 asset, bytes32 recipient, uint256 amount);
    function dispatch(Ticket calldata t) external guarded {
        require(t.amount != 0 && t.chain != block.chainid, "ticket");
        t.asset.pull(t.payer, address(this), t.amount);
        emit Dispatched(t.chain, ++sequence[t.chain], t.asset, t.recipient, t.amount);
    }
}

// pass: arbitrary-transfer-from
contract InternalPayerRouter {
    // The payer field is always overwritten with the caller before the shared routine runs.
    using SafeToken for IERC20;
    struct Leg { IERC20 asset; address payer; address pool; uint256 amount; }
    function route(Leg memory leg, address to) external {
        leg.payer = msg.sender;
        _hop(leg, to);
    }
    function _hop(Leg memory leg, address to) private {
        leg.asset.pull(leg.payer, leg.pool, leg.amount);
        IPool(leg.pool).swap(to, leg.amount, "");
    }
}

// flag: arbitrary-transfer-from
contract CallbackRouter {
    // The callback asks its caller who made it, so a fake pool can name any payer.
    address immutable factory;
    constructor(address f) { factory = f; }
    function swap(IPool pool, address token, uint256 amount) external {
        pool.swap(msg.sender, amount, abi.encode(token, msg.sender));
    }
    function swapCallback(uint256 owed, bytes calldata data) external {
        require(IPool(msg.sender).factory() == factory, "pool");
        (address token, address payer) = abi.decode(data, (address, address));
        Lean.pull(token, payer, msg.sender, owed);
    }
}

// pass: arbitrary-transfer-from
contract SinglePoolRouter {
    // Only the fixed pool calls back, with the payer that this router encoded from its own caller.
    IPool immutable pool;
    address immutable token;
    constructor(IPool p, address t) { pool = p; token = t; }
    function swap(uint256 amount) external { pool.swap(msg.sender, amount, abi.encode(msg.sender)); }
    function swapCallback(uint256 owed, bytes calldata data) external {
        require(msg.sender == address(pool), "pool");
        Lean.pull(token, abi.decode(data, (address)), msg.sender, owed);
    }
}

// flag: arbitrary-transfer-from
contract TolerantPermitVault {
    // A failed permit is swallowed, so any standing allowance is pulled and credited to the receiver.
    IERC20 immutable asset;
    mapping(address => uint256) public shares;
    constructor(IERC20 a) { asset = a; }
    function depositWithPermit(address holder, address receiver, uint256 amount, Sig calldata sig) external {
        _permit(holder, amount, sig);
        SafeToken.pull(asset, holder, address(this), amount);
        shares[receiver] += amount;
    }
    function _permit(address holder, uint256 amount, Sig calldata sig) private {
        try asset.permit(holder, address(this), amount, type(uint256).max, sig.v, sig.r, sig.s) {} catch {}
    }
    function redeem(uint256 amount) external { shares[msg.sender] -= amount; SafeToken.push(asset, msg.sender, amount); }
}

// pass: arbitrary-transfer-from
contract SignedCheques {
    // The drawer signed the token, payee, amount and nonce.
    struct Cheque { IERC20 token; address drawer; address payee; uint256 amount; uint256 expiry; }
    mapping(address => uint256) public nonces;
    function cash(Cheque calldata c, Sig calldata sig) external {
        require(block.timestamp <= c.expiry, "expired");
        bytes32 digest = keccak256(abi.encode(block.chainid, address(this), c, nonces[c.drawer]++));
        require(Proofs.signer(digest, sig) == c.drawer, "drawer");
        SafeToken.pull(c.token, c.drawer, c.payee, c.amount);
    }
}

// flag: arbitrary-transfer-from
contract TakerSignedDesk {
    // Only the taker's signature is checked; the maker whose tokens move signed nothing.
    struct Deal { address maker; address taker; IERC20 token; uint256 amount; uint256 salt; }
    mapping(bytes32 => bool) public filled;
    function fill(Deal calldata d, Sig calldata sig) external {
        bytes32 digest = keccak256(abi.encode(block.chainid, address(this), d));
        require(!filled[digest] && Proofs.signer(digest, sig) == d.taker, "deal");
        filled[digest] = true;
        SafeToken.pull(d.token, d.maker, d.taker, d.amount);
    }
}

// pass: arbitrary-transfer-from
contract DelegatedSpender {
    // The account itself appointed the caller as its agent.
    mapping(address => mapping(address => bool)) public agents;
    function appoint(address agent, bool on) external { agents[msg.sender][agent] = on; }
    modifier actsFor(address account) { require(account == msg.sender || agents[account][msg.sender], "agent"); _; }
    function move(IERC20 token, address account, address to, uint256 amount) external actsFor(account) {
        SafeToken.pull(token, account, to, amount);
    }
}

// flag: arbitrary-transfer-from
contract MirroredAgents {
    // The lookup has its keys reversed: a caller who appoints the victim may spend for the victim.
    mapping(address => mapping(address => bool)) public agents;
    function appoint(address agent, bool on) external { agents[msg.sender][agent] = on; }
    modifier actsFor(address account) { require(account == msg.sender || agents[msg.sender][account], "agent"); _; }
    function move(IERC20 token, address account, address to, uint256 amount) external actsFor(account) {
        SafeToken.pull(token, account, to, amount);
    }
}

// pass: arbitrary-transfer-from
contract StandingOrders {
    // Anyone triggers a payment, but the payer created the order and fixed all its terms.
    struct Order { address payer; uint48 due; uint48 period; address payee; uint96 amount; }
    IERC20 immutable coin;
    Order[] public orders;
    constructor(IERC20 c) { coin = c; }
    function open(address payee, uint96 amount, uint48 period) external {
        orders.push(Order(msg.sender, uint48(block.timestamp), period, payee, amount));
    }
    function collect(uint256 id) external {
        Order storage o = orders[id];
        require(block.timestamp >= o.due, "early");
        o.due += o.period;
        SafeToken.pull(coin, o.payer, o.payee, o.amount);
    }
}

// flag: arbitrary-transfer-from
contract InvoiceBook {
    // The issuer stores any debtor and later settles; the debtor never accepts.
    struct Invoice { address debtor; uint96 amount; address issuer; bool paid; }
    IERC20 immutable coin;
    Invoice[] public invoices;
    constructor(IERC20 c) { coin = c; }
    function issue(address debtor, uint96 amount) external { invoices.push(Invoice(debtor, amount, msg.sender, false)); }
    function settle(uint256 id) external {
        Invoice storage bill = invoices[id];
        require(msg.sender == bill.issuer && !bill.paid, "invoice");
        bill.paid = true;
        require(coin.transferFrom(bill.debtor, bill.issuer, bill.amount));
    }
}

// pass: arbitrary-transfer-from
contract FixedPriceGallery {
    // The seller is whoever made the listing, and is paid the price they set.
    struct Listing { address seller; uint96 price; }
    mapping(IERC721 => mapping(uint256 => Listing)) public listings;
    function list(IERC721 art, uint256 id, uint96 price) external {
        require(art.ownerOf(id) == msg.sender && price != 0, "listing");
        listings[art][id] = Listing(msg.sender, price);
    }
    function buy(IERC721 art, uint256 id) external payable {
        Listing memory item = listings[art][id];
        require(item.price != 0 && msg.value == item.price, "price");
        delete listings[art][id];
        art.safeTransferFrom(item.seller, msg.sender, id);
        Lean.pay(item.seller, msg.value);
    }
}

// flag: arbitrary-transfer-from
contract CollectibleMover {
    // It checks that the named holder owns the piece, not that the caller is the holder.
    IERC721 immutable art;
    event Moved(address holder, address to, uint256 id);
    constructor(IERC721 a) { art = a; }
    function relocate(address holder, address to, uint256[] calldata ids) external {
        for (uint256 i; i < ids.length; ++i) {
            require(art.ownerOf(ids[i]) == holder, "not holder");
            art.safeTransferFrom(holder, to, ids[i]);
            emit Moved(holder, to, ids[i]);
        }
    }
}

// flag: arbitrary-transfer-from
contract FirstRowChecked {
    // Only the first row's source is compared with the caller.
    struct Row { address from; address to; uint256 amount; }
    function disperse(IERC20 token, Row[] calldata rows) external {
        require(rows.length != 0 && rows[0].from == msg.sender, "source");
        for (uint256 i; i < rows.length; ++i) {
            SafeToken.pull(token, rows[i].from, rows[i].to, rows[i].amount);
        }
    }
}

// pass: arbitrary-transfer-from
contract EveryRowChecked {
    // Each row's source must be the caller.
    struct Row { address from; address to; uint256 amount; }
    error ForeignRow(uint256 index);
    function disperse(IERC20 token, Row[] calldata rows) external {
        for (uint256 i; i < rows.length; ++i) {
            Row calldata row = rows[i];
            if (row.from != msg.sender) revert ForeignRow(i);
            SafeToken.pull(token, row.from, row.to, row.amount);
        }
    }
}

// flag: arbitrary-transfer-from
contract SuffixSenderTips {
    // The sender is read from the calldata tail without checking that a trusted relay put it there.
    IERC20 immutable coin;
    constructor(IERC20 c) { coin = c; }
    function _actor() internal view returns (address who) {
        if (msg.data.length < 88) return msg.sender;
        assembly { who := shr(96, calldataload(sub(calldatasize(), 20))) }
    }
    function tip(address creator, uint256 amount) external { SafeToken.pull(coin, _actor(), creator, amount); }
}

// pass: arbitrary-transfer-from
contract RelayedTips {
    // The calldata tail is believed only when the fixed ERC-2771 relay is calling.
    IERC20 immutable coin;
    address immutable relay;
    constructor(IERC20 c, address r) { coin = c; relay = r; }
    function _actor() internal view returns (address who) {
        if (msg.sender != relay || msg.data.length < 20) return msg.sender;
        assembly { who := shr(96, calldataload(sub(calldatasize(), 20))) }
    }
    function tip(address creator, uint256 amount) external { SafeToken.pull(coin, _actor(), creator, amount); }
}

// flag: arbitrary-transfer-from
contract SponsoredPresale {
    // A token allowance to the sale is mistaken for consent to pay for this buyer.
    IERC20 immutable usd;
    address immutable treasury = msg.sender;
    mapping(address => uint256) public bought;
    constructor(IERC20 u) { usd = u; }
    function purchase(uint256 units, address sponsor) external {
        address payer = sponsor == address(0) ? msg.sender : sponsor;
        require(usd.allowance(payer, address(this)) >= units * 25e4, "not approved");
        bought[msg.sender] += units;
        require(usd.transferFrom(payer, treasury, units * 25e4));
    }
}

// pass: arbitrary-transfer-from
contract DebtDesk {
    // The named account is only the one whose debt falls; the caller pays.
    IERC20 immutable usd;
    mapping(address => uint256) public debt;
    constructor(IERC20 u, address borrower, uint256 principal) { usd = u; debt[borrower] = principal; }
    function repay(uint256 amount) external { _repay(msg.sender, msg.sender, amount); }
    function repayFor(address from, uint256 amount) external { _repay(msg.sender, from, amount); }
    function _repay(address payer, address borrower, uint256 amount) private {
        debt[borrower] -= amount;
        SafeToken.pull(usd, payer, address(this), amount);
    }
}

// flag: arbitrary-transfer-from
contract PackedCommandRouter {
    // One opcode of the packed program takes its source from the program itself.
    function run(address token, bytes calldata program) external {
        for (uint256 at; at + 57 <= program.length; at += 57) {
            address from = program[at] == 0x01 ? msg.sender : address(bytes20(program[at + 1:at + 21]));
            address to = address(bytes20(program[at + 21:at + 41]));
            Lean.pull(token, from, to, uint128(bytes16(program[at + 41:at + 57])));
        }
    }
}

// pass: arbitrary-transfer-from
contract BudgetedPuller {
    // Each pull is taken from a budget that the source granted to this caller.
    mapping(bytes32 => uint256) budgets;
    function _key(address source, address token, address spender) private pure returns (bytes32) {
        return keccak256(abi.encode(source, token, spender));
    }
    function grant(address token, address spender, uint256 amount) external { budgets[_key(msg.sender, token, spender)] = amount; }
    function draw(address source, address token, address to, uint256 amount) external {
        budgets[_key(source, token, msg.sender)] -= amount;
        Lean.pull(token, source, to, amount);
    }
}

// flag: arbitrary-transfer-from
contract ItemGiftShop {
    // Being either party is enough, so the recipient can take items from anyone who approved the shop.
    IERC1155 immutable items;
    constructor(IERC1155 i) { items = i; }
    modifier party(address a, address b) { require(msg.sender == a || msg.sender == b, "stranger"); _; }
    function gift(address giver, address receiver, uint256 id, uint256 count) external party(giver, receiver) {
        items.safeTransferFrom(giver, receiver, id, count, "");
    }
}

// pass: arbitrary-transfer-from
contract PresignedSettlement {
    // The maker approved the hash of this exact order on chain.
    struct Order { address maker; address receiver; IERC20 token; uint256 amount; uint256 salt; }
    mapping(address => mapping(bytes32 => bool)) public presigned;
    function presign(bytes32 digest, bool on) external { presigned[msg.sender][digest] = on; }
    function settle(Order calldata o) external {
        bytes32 digest = keccak256(abi.encode(o));
        require(presigned[o.maker][digest], "unsigned");
        presigned[o.maker][digest] = false;
        SafeToken.pull(o.token, o.maker, o.receiver, o.amount);
    }
}

// pass: arbitrary-transfer-from
contract RecoveredPayer {
    // The source is the address recovered from a signature over the whole action.
    address immutable coin;
    mapping(bytes32 => bool) public spent;
    constructor(address c) { coin = c; }
    function pay(address to, uint256 amount, bytes32 salt, Sig calldata sig) external {
        bytes32 digest = keccak256(abi.encode(address(this), block.chainid, to, amount, salt));
        require(!spent[digest], "replay");
        spent[digest] = true;
        Lean.pull(coin, Proofs.signer(digest, sig), to, amount);
    }
}

// flag: arbitrary-send
contract FeeCollector is Stewarded, Latched {
    // The token rescue has a lock but lacks the steward check that its ether sibling has.
    receive() external payable {}
    function payFee(IERC20 token, uint256 amount) external { SafeToken.pull(token, msg.sender, address(this), amount); }
    function rescueEther(address to) external stewardOnly { Lean.pay(to, address(this).balance); }
    function rescueToken(IERC20 token, address to) external guarded {
        SafeToken.push(token, to, token.balanceOf(address(this)));
    }
}

// pass: arbitrary-send
contract FeeFlusher is Stewarded {
    // Anyone may flush, but only to the sink that the steward set.
    address public sink = msg.sender;
    receive() external payable {}
    function setSink(address next) external stewardOnly { sink = next; }
    function flush(IERC20 token) external {
        if (address(token) == address(0)) Lean.pay(sink, address(this).balance);
        else SafeToken.push(token, sink, token.balanceOf(address(this)));
    }
}

// flag: arbitrary-send
contract RoyaltyForwarder {
    // Anyone can redirect the payout address and then release the balance to it.
    struct Route { address payable payout; uint64 changedAt; uint32 releases; }
    Route public route;
    constructor() { route.payout = payable(msg.sender); }
    receive() external payable {}
    function redirect(address payable payout) external {
        require(payout != address(0), "zero");
        route.payout = payout;
        route.changedAt = uint64(block.timestamp);
    }
    function release() external { route.releases++; route.payout.transfer(address(this).balance); }
}

// pass: arbitrary-send
contract ShareVault {
    // The payout is the value of shares burned from the caller.
    IERC20 immutable asset;
    uint256 public supply;
    mapping(address => uint256) public shares;
    constructor(IERC20 a) { asset = a; }
    function deposit(uint256 amount) external {
        uint256 minted = amount * (supply + 1e6) / (asset.balanceOf(address(this)) + 1);
        SafeToken.pull(asset, msg.sender, address(this), amount);
        shares[msg.sender] += minted;
        supply += minted;
    }
    function redeem(uint256 count, address to) external {
        uint256 amount = count * (asset.balanceOf(address(this)) + 1) / (supply + 1e6);
        shares[msg.sender] -= count;
        supply -= count;
        SafeToken.push(asset, to, amount);
    }
}

// flag: arbitrary-send
contract CallerRootDrop {
    // The proof is checked against a root that the caller supplies.
    IERC20 immutable token;
    mapping(bytes32 => mapping(address => bool)) public claimed;
    constructor(IERC20 t) { token = t; }
    function claim(bytes32 root, uint256 amount, bytes32[] calldata path) external {
        require(!claimed[root][msg.sender], "claimed");
        require(Proofs.climb(path, keccak256(abi.encodePacked(msg.sender, amount))) == root, "proof");
        claimed[root][msg.sender] = true;
        SafeToken.push(token, msg.sender, amount);
    }
}

// pass: arbitrary-send
contract BitmapDrop {
    // Recipient and amount are proved against a fixed root, once per index.
    IERC20 immutable token;
    bytes32 immutable root;
    mapping(uint256 => uint256) taken;
    constructor(IERC20 t, bytes32 r) { token = t; root = r; }
    function claim(uint256 index, address to, uint256 amount, bytes32[] calldata path) external {
        require(taken[index >> 8] & (1 << (index & 255)) == 0, "claimed");
        require(Proofs.climb(path, keccak256(abi.encodePacked(index, to, amount))) == root, "proof");
        taken[index >> 8] |= 1 << (index & 255);
        SafeToken.push(token, to, amount);
    }
}

// flag: arbitrary-send
contract SelfAttestedExit {
    // The signature is compared with a validator named in the message itself.
    struct Exit { address validator; address to; uint256 amount; uint256 id; }
    mapping(uint256 => bool) public done;
    event Locked(address from, uint256 amount);
    function lock() external payable { emit Locked(msg.sender, msg.value); }
    function finalise(Exit calldata e, Sig calldata sig) external {
        require(!done[e.id] && Proofs.signer(keccak256(abi.encode(e)), sig) == e.validator, "exit");
        done[e.id] = true;
        Lean.pay(e.to, e.amount);
    }
}

// pass: arbitrary-send
contract QuorumExit {
    // Two distinct validators from the deployer's set must sign recipient and amount.
    mapping(address => bool) public validator;
    mapping(bytes32 => bool) public done;
    constructor(address[] memory set) { for (uint256 i; i < set.length; ++i) validator[set[i]] = true; }
    receive() external payable {}
    function finalise(address to, uint256 amount, uint256 id, Sig[2] calldata sigs) external {
        bytes32 digest = keccak256(abi.encode(block.chainid, address(this), to, amount, id));
        address first = Proofs.signer(digest, sigs[0]);
        address second = Proofs.signer(digest, sigs[1]);
        require(first < second && validator[first] && validator[second] && !done[digest], "quorum");
        done[digest] = true;
        Lean.pay(to, amount);
    }
}

// pass: arbitrary-send
contract PushRefunds {
    // Anyone may name an account, but its own balance is cleared and paid back to it.
    mapping(address => uint256) public pledged;
    uint256 immutable closes = block.timestamp + 30 days;
    function pledge() external payable { pledged[msg.sender] += msg.value; }
    function refund(address[] calldata backers) external {
        require(block.timestamp > closes, "open");
        for (uint256 i; i < backers.length; ++i) {
            uint256 amount = pledged[backers[i]];
            delete pledged[backers[i]];
            Lean.pay(backers[i], amount);
        }
    }
}

// flag: arbitrary-send
contract CampaignPayer {
    // The amount earned comes from a campaign contract that the caller chooses.
    IERC20 immutable reward;
    mapping(ICampaign => mapping(address => uint256)) public paid;
    constructor(IERC20 r) { reward = r; }
    function harvest(ICampaign campaign) external {
        uint256 due = campaign.earned(msg.sender) - paid[campaign][msg.sender];
        paid[campaign][msg.sender] += due;
        require(reward.transfer(msg.sender, due));
    }
}

// pass: arbitrary-send
contract LinearGrants is Stewarded {
    // The caller draws only the vested, undrawn part of a grant that the steward made.
    struct Grant { uint96 total; uint96 drawn; uint64 start; }
    IERC20 immutable token;
    mapping(address => Grant) public grants;
    constructor(IERC20 t) { token = t; }
    function award(address who, uint96 total) external stewardOnly { grants[who] = Grant(total, 0, uint64(block.timestamp)); }
    function draw(address to) external {
        Grant storage g = grants[msg.sender];
        uint256 age = block.timestamp - g.start;
        uint96 vested = age >= 730 days ? g.total : uint96(g.total * age / 730 days);
        uint256 due = vested - g.drawn;
        g.drawn = vested;
        SafeToken.push(token, to, due);
    }
}

// flag: arbitrary-send
contract SilentGuardTreasury {
    // The modifier computes the permission and discards it.
    IWarden immutable warden;
    constructor(IWarden w) { warden = w; }
    receive() external payable {}
    function _allowed() internal view returns (bool) { return warden.permits(msg.sender, address(this), msg.sig); }
    modifier restricted() { _allowed(); _; }
    function disburse(address to, uint256 amount) external restricted { Lean.pay(to, amount); }
}

// pass: arbitrary-send
contract WardedTreasury {
    // A fixed authority contract must permit the caller.
    IWarden immutable warden;
    error Denied();
    constructor(IWarden w) { warden = w; }
    receive() external payable {}
    function _allowed() internal view returns (bool) { return warden.permits(msg.sender, address(this), msg.sig); }
    modifier restricted() { if (!_allowed()) revert Denied(); _; }
    function disburse(address to, uint256 amount) external restricted { Lean.pay(to, amount); }
}

// flag: arbitrary-send
contract DeclaredChangeMint is Stewarded {
    // The change is worked out from a declared payment, not from the ether sent.
    uint256 constant PRICE = 0.05 ether;
    mapping(address => uint256) public minted;
    function mint(uint256 count, uint256 tendered) external payable {
        uint256 cost = count * PRICE;
        require(msg.value >= cost, "price");
        minted[msg.sender] += count;
        if (tendered > cost) payable(msg.sender).transfer(tendered - cost);
    }
    function takings() external stewardOnly { Lean.pay(steward, address(this).balance); }
}

// pass: arbitrary-send
contract DescendingMint is Stewarded {
    // The chosen address receives only the unspent part of this call's value.
    uint256 immutable opened = block.timestamp;
    mapping(address => uint256) public minted;
    function price() public view returns (uint256) { return 0.05 ether + 1 ether / (1 + (block.timestamp - opened) / 1 hours); }
    function mint(uint256 count, address changeTo) external payable {
        uint256 change = msg.value - count * price();
        minted[msg.sender] += count;
        if (change != 0) Lean.pay(changeTo, change);
    }
    function takings() external stewardOnly { Lean.pay(steward, address(this).balance); }
}

// flag: arbitrary-send
contract PayrollRun {
    // The checks are about list lengths, solvency and being a plain account; none is about authority.
    IERC20 immutable usd;
    constructor(IERC20 u) { usd = u; }
    function fund(uint256 amount) external { SafeToken.pull(usd, msg.sender, address(this), amount); }
    function run(address[] calldata staff, uint256[] calldata wages) external {
        require(msg.sender == tx.origin && staff.length == wages.length, "input");
        for (uint256 i; i < staff.length; ++i) {
            require(wages[i] <= usd.balanceOf(address(this)), "funds");
            SafeToken.push(usd, staff[i], wages[i]);
        }
    }
}

// pass: arbitrary-send
contract PrepaidDisperser {
    // It pays out exactly the total that it has just pulled from the caller.
    function disperse(IERC20 token, address[] calldata to, uint256[] calldata amounts) external {
        uint256 total;
        for (uint256 i; i < to.length; ++i) total += amounts[i];
        SafeToken.pull(token, msg.sender, address(this), total);
        for (uint256 i; i < to.length; ++i) SafeToken.push(token, to[i], amounts[i]);
    }
}

// flag: arbitrary-send
contract InvertedCashier {
    // The role test is inverted: everyone except a cashier can pay out.
    mapping(address => uint8) public flags;
    uint8 constant CASHIER = 4;
    error Unauthorised();
    constructor() { flags[msg.sender] = CASHIER; }
    receive() external payable {}
    function payOut(address to, uint256 amount) external {
        if (flags[msg.sender] & CASHIER != 0) revert Unauthorised();
        Lean.pay(to, amount);
    }
}

// flag: arbitrary-send
contract UnfundedStreams {
    // Anyone records a stream of any size for themselves without funding it, then draws on the pool.
    struct Stream { address payee; uint96 left; }
    Stream[] public streams;
    function create(address payee, uint96 amount) external payable returns (uint256) {
        streams.push(Stream(payee, amount));
        return streams.length - 1;
    }
    function draw(uint256 id) external {
        Stream memory s = streams[id];
        require(msg.sender == s.payee, "payee");
        delete streams[id];
        Lean.pay(s.payee, s.left);
    }
}

// pass: arbitrary-send
contract HashedSwap {
    // A swap pays what was locked in it, once, to the party that its funder named.
    struct Swap { address funder; address taker; uint128 amount; uint64 expiry; }
    mapping(bytes32 => Swap) public swaps;
    function lock(bytes32 digest, address taker) external payable {
        require(swaps[digest].funder == address(0), "exists");
        swaps[digest] = Swap(msg.sender, taker, uint128(msg.value), uint64(block.timestamp + 1 days));
    }
    function unlock(bytes32 secret) external { bytes32 d = sha256(abi.encode(secret)); _close(d, swaps[d].taker); }
    function lapse(bytes32 d) external { require(block.timestamp > swaps[d].expiry, "live"); _close(d, swaps[d].funder); }
    function _close(bytes32 d, address to) private {
        uint256 amount = swaps[d].amount;
        delete swaps[d];
        Lean.pay(to, amount);
    }
}

// flag: arbitrary-send
contract OpenMessageReceiver {
    // The remote peer is checked as an argument, but the caller need not be the endpoint.
    IERC20 immutable token;
    mapping(uint32 => bytes32) public peers;
    constructor(IERC20 t, uint32 chain, bytes32 peer) { token = t; peers[chain] = peer; }
    function receiveMessage(uint32 chain, bytes32 sender, bytes calldata body) external {
        require(sender != 0 && peers[chain] == sender, "peer");
        (address to, uint256 amount) = abi.decode(body, (address, uint256));
        SafeToken.push(token, to, amount);
    }
}

// pass: arbitrary-send
contract OutbidAuction {
    // A new bidder only triggers the refund of the previous bid to its bidder.
    struct Bid { address bidder; uint96 amount; }
    Bid public best;
    address immutable seller = msg.sender;
    uint256 immutable ends = block.timestamp + 3 days;
    function bid() external payable {
        Bid memory last = best;
        require(block.timestamp < ends && msg.value > last.amount, "bid");
        best = Bid(msg.sender, uint96(msg.value));
        if (last.amount != 0) Lean.pay(last.bidder, last.amount);
    }
    function close() external { require(block.timestamp >= ends, "live"); Lean.pay(seller, address(this).balance); }
}

// flag: arbitrary-send
contract ManagedPurse {
    // The manager is compared with an argument instead of the caller.
    address public manager = msg.sender;
    receive() external payable {}
    modifier by(address operator) { require(operator == manager, "manager"); _; }
    function spend(address operator, address token, address to, uint256 amount) external by(operator) {
        if (token == address(0)) Lean.pay(to, amount);
        else SafeToken.push(IERC20(token), to, amount);
    }
}

// pass: arbitrary-send
contract PeggedExchange {
    // The caller pays one fixed stablecoin in and takes slightly less of the other out.
    IERC20 immutable left;
    IERC20 immutable right;
    constructor(IERC20 l, IERC20 r) { left = l; right = r; }
    function exchange(bool leftIn, uint256 amount, address to) external {
        (IERC20 given, IERC20 taken) = leftIn ? (left, right) : (right, left);
        SafeToken.pull(given, msg.sender, address(this), amount);
        SafeToken.push(taken, to, amount * 9990 / 10_000);
    }
}

// flag: arbitrary-call
contract AggregatorZap is Latched {
    // Users approve this contract, and any caller picks the venue and its calldata.
    struct Quote { IERC20 sell; uint256 amount; address venue; bytes payload; }
    function zap(Quote calldata q) external guarded {
        SafeToken.pull(q.sell, msg.sender, address(this), q.amount);
        require(q.sell.approve(q.venue, q.amount));
        Calls.invoke(q.venue, 0, q.payload);
        require(q.sell.approve(q.venue, 0));
    }
}

// pass: arbitrary-call
contract ListedVenueZap is Stewarded {
    // The steward must have listed both the venue and the selector.
    struct Quote { IERC20 sell; uint256 amount; address venue; bytes payload; }
    mapping(address => mapping(bytes4 => bool)) public listed;
    function list(address venue, bytes4 selector, bool on) external stewardOnly { listed[venue][selector] = on; }
    function zap(Quote calldata q) external {
        require(listed[q.venue][bytes4(q.payload[:4])], "venue");
        SafeToken.pull(q.sell, msg.sender, address(this), q.amount);
        require(q.sell.approve(q.venue, q.amount));
        Calls.invoke(q.venue, 0, q.payload);
    }
}

// flag: arbitrary-call
contract OpenQueueTimelock {
    // The delay is enforced, but anyone can queue a call on the funded timelock.
    mapping(bytes32 => uint256) public readyAt;
    receive() external payable {}
    function queue(Step calldata s) external { readyAt[keccak256(abi.encode(s))] = block.timestamp + 2 days; }
    function execute(Step calldata s) external {
        bytes32 id = keccak256(abi.encode(s));
        require(readyAt[id] != 0 && block.timestamp >= readyAt[id], "not ready");
        delete readyAt[id];
        Calls.invoke(s.target, s.value, s.data);
    }
}

// pass: arbitrary-call
contract BatchTimelock is Stewarded {
    // Anyone executes, but only a batch whose hash the steward queued.
    mapping(bytes32 => uint256) public readyAt;
    receive() external payable {}
    function queue(bytes32 id) external stewardOnly { readyAt[id] = block.timestamp + 2 days; }
    function execute(Step[] calldata steps, bytes32 salt) external {
        bytes32 id = keccak256(abi.encode(steps, salt));
        require(readyAt[id] > 1 && block.timestamp >= readyAt[id], "not ready");
        readyAt[id] = 1;
        for (uint256 i; i < steps.length; ++i) Calls.invoke(steps[i].target, steps[i].value, steps[i].data);
    }
}

// flag: arbitrary-call
contract EmptyQuorumWallet {
    // Every supplied signature is checked, but an empty list is accepted.
    mapping(address => bool) public keyholder;
    uint256 public nonce;
    constructor(address a, address b) { keyholder[a] = true; keyholder[b] = true; }
    receive() external payable {}
    function submit(Step calldata s, Sig[] calldata sigs) external {
        bytes32 digest = keccak256(abi.encode(address(this), s, nonce++));
        for (uint256 i; i < sigs.length; ++i) require(keyholder[Proofs.signer(digest, sigs[i])], "signer");
        Calls.invoke(s.target, s.value, s.data);
    }
}

// pass: arbitrary-call
contract QuorumWallet {
    // At least two distinct keyholders sign the whole call.
    mapping(address => bool) public keyholder;
    uint256 public nonce;
    constructor(address a, address b) { keyholder[a] = true; keyholder[b] = true; }
    receive() external payable {}
    function submit(Step calldata s, Sig[] calldata sigs) external {
        require(sigs.length >= 2, "quorum");
        bytes32 digest = keccak256(abi.encode(block.chainid, address(this), s, nonce++));
        address last;
        for (uint256 i; i < sigs.length; ++i) {
            address who = Proofs.signer(digest, sigs[i]);
            require(who > last && keyholder[who], "signer");
            last = who;
        }
        Calls.invoke(s.target, s.value, s.data);
    }
}

// flag: arbitrary-call
contract FreeFormFlashPool {
    // The borrower's call can be an approval on the pool's own token, which the balance check misses.
    IERC20 immutable asset;
    constructor(IERC20 a) { asset = a; }
    function lend(uint256 amount, address target, bytes calldata data) external {
        uint256 held = asset.balanceOf(address(this));
        SafeToken.push(asset, msg.sender, amount);
        Calls.invoke(target, 0, data);
        require(asset.balanceOf(address(this)) >= held, "unpaid");
    }
}

// pass: arbitrary-call
contract TypedHookPool {
    // The target is free, but the selector is a fixed callback and the bytes are only its argument.
    IERC20 immutable asset;
    constructor(IERC20 a) { asset = a; }
    function lend(uint256 amount, address target, bytes calldata data) external {
        uint256 held = asset.balanceOf(address(this));
        SafeToken.push(asset, msg.sender, amount);
        Calls.invoke(target, 0, abi.encodeCall(IBorrower.onLoan, (amount, data)));
        require(asset.balanceOf(address(this)) >= held, "unpaid");
    }
}

// flag: arbitrary-call
contract DenyListedEscrow {
    // Only calls to itself are refused; the tokens in escrow can be called directly.
    mapping(address => mapping(IERC20 => uint256)) public held;
    function deposit(IERC20 token, uint256 amount, address notify, bytes calldata note) external {
        SafeToken.pull(token, msg.sender, address(this), amount);
        held[msg.sender][token] += amount;
        if (note.length == 0) return;
        require(notify != address(this) && notify.code.length != 0, "notify");
        Calls.invoke(notify, 0, note);
    }
    function withdraw(IERC20 token, uint256 amount) external { held[msg.sender][token] -= amount; SafeToken.push(token, msg.sender, amount); }
}

// pass: arbitrary-call
contract StatelessBatcher {
    // A forwarder with no funds, approvals or rights.
    struct Probe { address target; bool optional; bytes data; }
    function aggregate(Probe[] calldata probes) external returns (bytes[] memory answers) {
        answers = new bytes[](probes.length);
        for (uint256 i; i < probes.length; ++i) {
            (bool ok, bytes memory answer) = probes[i].target.call(probes[i].data);
            require(ok || probes[i].optional, "probe");
            answers[i] = answer;
        }
    }
}

// flag: arbitrary-call
contract TailTargetAccount {
    // The fallback of a funded account forwards raw calldata to an address taken from its tail.
    address immutable holder = msg.sender;
    receive() external payable {}
    function withdraw(IERC20 token, uint256 amount) external { require(msg.sender == holder); SafeToken.push(token, holder, amount); }
    fallback() external {
        assembly {
            let size := sub(calldatasize(), 20)
            calldatacopy(0, 0, size)
            if iszero(call(gas(), shr(96, calldataload(size)), 0, 0, size, 0, 0)) { revert(0, 0) }
        }
    }
}

// pass: arbitrary-call
contract SlotOwnedAccount {
    // The assembly compares the caller with the holder in a hashed slot before forwarding.
    bytes32 constant HOLDER = keccak256("account.holder");
    constructor() { bytes32 slot = HOLDER; assembly { sstore(slot, caller()) } }
    receive() external payable {}
    function act(address target, uint256 value, bytes calldata data) external {
        bytes32 slot = HOLDER;
        assembly {
            if xor(caller(), sload(slot)) { revert(0, 0) }
            let at := mload(0x40)
            calldatacopy(at, data.offset, data.length)
            if iszero(call(gas(), target, value, at, data.length, 0, 0)) { revert(0, 0) }
        }
    }
}

// flag: arbitrary-call
contract StoredJobRunner {
    // Anyone stores a target and calldata, and anyone runs it from the contract that holds the deposits.
    struct Job { address target; uint64 after_; bytes data; }
    IERC20 immutable bond;
    Job[] jobs;
    constructor(IERC20 b) { bond = b; }
    function schedule(address target, uint64 after_, bytes calldata data) external {
        SafeToken.pull(bond, msg.sender, address(this), 10e18);
        jobs.push(Job(target, after_, data));
    }
    function work(uint256 id) external {
        Job memory job = jobs[id];
        require(job.target != address(0) && block.timestamp >= job.after_, "job");
        delete jobs[id];
        Calls.invoke(job.target, 0, job.data);
        SafeToken.push(bond, msg.sender, 10e18);
    }
}

// pass: arbitrary-call
contract CouncilMotions {
    // Anyone may file a call, but it runs only after two council members endorse it.
    struct Motion { address target; uint8 votes; bool done; bytes data; }
    Motion[] motions;
    mapping(address => bool) public council;
    mapping(uint256 => mapping(address => bool)) voted;
    constructor(address[3] memory seats) { for (uint256 i; i < 3; ++i) council[seats[i]] = true; }
    receive() external payable {}
    function file(address target, bytes calldata data) external { motions.push(Motion(target, 0, false, data)); }
    function endorse(uint256 id) external {
        require(council[msg.sender] && !voted[id][msg.sender], "vote");
        voted[id][msg.sender] = true;
        motions[id].votes++;
    }
    function enact(uint256 id) external {
        Motion storage m = motions[id];
        require(m.votes >= 2 && !m.done, "motion");
        m.done = true;
        Calls.invoke(m.target, 0, m.data);
    }
}

// flag: arbitrary-call
contract HalfGuardedAccount {
    // The single call is guarded; the batch entry point is not.
    address immutable entryPoint;
    address public holder = msg.sender;
    constructor(address e) { entryPoint = e; }
    receive() external payable {}
    function _gate() private view { require(msg.sender == entryPoint || msg.sender == holder, "account"); }
    function execute(Step calldata s) external { _gate(); Calls.invoke(s.target, s.value, s.data); }
    function executeBatch(Step[] calldata steps) external {
        for (uint256 i; i < steps.length; ++i) Calls.invoke(steps[i].target, steps[i].value, steps[i].data);
    }
}

// pass: arbitrary-call
contract SessionAccount {
    // The caller needs an unexpired key, which only the holder issues.
    struct Key { uint48 until; address scope; }
    address immutable holder = msg.sender;
    mapping(address => Key) public keys;
    receive() external payable {}
    function issue(address who, Key calldata key) external { require(msg.sender == holder, "holder"); keys[who] = key; }
    function use(address target, bytes calldata data) external returns (bytes memory) {
        Key memory key = keys[msg.sender];
        require(key.until > block.timestamp && (key.scope == address(0) || key.scope == target), "key");
        return Calls.invoke(target, 0, data);
    }
}

// flag: arbitrary-call
contract AnySignerRelay {
    // The request needs only the signature of its own author, yet it runs from the relay that holds fee approvals.
    struct Request { address from; address to; uint256 fee; bytes data; }
    IERC20 immutable feeToken;
    mapping(address => uint256) public nonces;
    constructor(IERC20 t) { feeToken = t; }
    function relay(Request calldata r, Sig calldata sig) external {
        require(Proofs.signer(keccak256(abi.encode(r, nonces[r.from]++)), sig) == r.from, "signature");
        SafeToken.pull(feeToken, r.from, msg.sender, r.fee);
        Calls.invoke(r.to, 0, r.data);
    }
}

// pass: arbitrary-call
contract ReadingVault {
    // The vault holds ether, but the free-form call is static.
    mapping(address => uint256) public balances;
    function deposit() external payable { balances[msg.sender] += msg.value; }
    function withdraw(uint256 amount) external { balances[msg.sender] -= amount; Lean.pay(msg.sender, amount); }
    function read(address target, bytes calldata data) external view returns (bytes memory) {
        (bool ok, bytes memory answer) = target.staticcall(data);
        require(ok, "read");
        return answer;
    }
}

// flag: arbitrary-call
contract PluginTreasury {
    // The allow list looks like protection, but anyone can add to it.
    mapping(address => bool) public plugins;
    address immutable board = msg.sender;
    function register(address plugin) external { require(plugin.code.length != 0, "code"); plugins[plugin] = true; }
    function spend(IERC20 token, uint256 amount) external { require(msg.sender == board); SafeToken.push(token, board, amount); }
    function contribute(IERC20 token, uint256 amount) external { SafeToken.pull(token, msg.sender, address(this), amount); }
    function poke(address plugin, bytes calldata data) external returns (bytes memory) {
        require(plugins[plugin], "unknown plugin");
        return Calls.invoke(plugin, 0, data);
    }
}

// pass: arbitrary-call
contract ProvenPlaybook {
    // Target, value and calldata must be a leaf of the root fixed at deployment.
    bytes32 immutable playbook;
    mapping(bytes32 => bool) public played;
    constructor(bytes32 root) payable { playbook = root; }
    function play(Step calldata s, bytes32[] calldata path) external {
        bytes32 leaf = keccak256(abi.encode(s.target, s.value, keccak256(s.data)));
        require(!played[leaf] && Proofs.climb(path, leaf) == playbook, "leaf");
        played[leaf] = true;
        Calls.invoke(s.target, s.value, s.data);
    }
}

// flag: arbitrary-call
contract DepositHookCustody {
    // The receiver hook is open to any caller and runs a call decoded from its data, while the contract keeps collectibles.
    mapping(address => mapping(uint256 => address)) public keeper;
    function onERC721Received(address, address from, uint256 id, bytes calldata data) external returns (bytes4) {
        keeper[msg.sender][id] = from;
        if (data.length != 0) _follow(data);
        return this.onERC721Received.selector;
    }
    function _follow(bytes calldata data) private {
        (address next, bytes memory payload) = abi.decode(data, (address, bytes));
        Calls.invoke(next, 0, payload);
    }
    function take(IERC721 art, uint256 id) external {
        require(keeper[address(art)][id] == msg.sender, "keeper");
        delete keeper[address(art)][id];
        art.safeTransferFrom(address(this), msg.sender, id);
    }
}

// pass: arbitrary-call
contract PieceBoundAccount {
    // Only the present owner of one fixed collectible can act.
    IERC721 immutable art;
    uint256 immutable piece;
    uint256 public state;
    constructor(IERC721 a, uint256 id) { art = a; piece = id; }
    receive() external payable {}
    function execute(address to, uint256 value, bytes calldata data) external payable returns (bytes memory) {
        require(art.ownerOf(piece) == msg.sender, "bearer");
        ++state;
        return Calls.invoke(to, value, data);
    }
}

// pass: arbitrary-call
contract SelfCallExecutor {
    // The public runner accepts only the contract itself, which calls it from a steward's entry point.
    address immutable steward = msg.sender;
    event Failed(bytes reason);
    receive() external payable {}
    function attempt(Step calldata s) external {
        require(msg.sender == steward, "steward");
        try this.perform(s) {} catch (bytes memory reason) { emit Failed(reason); }
    }
    function perform(Step calldata s) external {
        require(msg.sender == address(this), "self");
        Calls.invoke(s.target, s.value, s.data);
    }
}

// flag: arbitrary-call
contract NamedMethodStaking {
    // The calldata is assembled from a caller's signature string and arguments, in a contract that holds stakes.
    IERC20 immutable token;
    mapping(address => uint256) public staked;
    constructor(IERC20 t) { token = t; }
    function stake(uint256 amount) external { SafeToken.pull(token, msg.sender, address(this), amount); staked[msg.sender] += amount; }
    function leave(uint256 amount) external { staked[msg.sender] -= amount; SafeToken.push(token, msg.sender, amount); }
    function claimExternal(address source, string calldata method, bytes calldata args) external {
        Calls.invoke(source, 0, abi.encodePacked(bytes4(keccak256(bytes(method))), args));
    }
}

// flag: msg-value-loop
contract SeatSale {
    // One payment satisfies the price check of every seat.
    mapping(uint256 => address) public holder;
    address immutable venue = msg.sender;
    function reserve(uint256[] calldata seats) external payable { for (uint256 i; i < seats.length; ++i) _reserve(seats[i]); }
    function _reserve(uint256 seat) private {
        require(holder[seat] == address(0) && msg.value == 0.1 ether, "seat");
        holder[seat] = msg.sender;
    }
    function collect() external { Lean.pay(venue, address(this).balance); }
}

// pass: msg-value-loop
contract TalliedSeatSale {
    // The running cost is checked against the value on every pass.
    mapping(uint256 => address) public holder;
    address immutable venue = msg.sender;
    function reserve(uint256[] calldata seats) external payable {
        uint256 cost;
        for (uint256 i; i < seats.length; ++i) {
            cost += seats[i] < 100 ? 0.3 ether : 0.1 ether;
            require(holder[seats[i]] == address(0) && msg.value >= cost, "seat");
            holder[seats[i]] = msg.sender;
        }
    }
    function collect() external { Lean.pay(venue, address(this).balance); }
}

// flag: msg-value-loop
contract BatchedCommitments {
    // Each delegated call of the payable batch commits the same value again.
    mapping(address => uint256) public committed;
    function commit(address who) external payable { committed[who] += msg.value; }
    function cancel(uint256 amount) external { committed[msg.sender] -= amount; Lean.pay(msg.sender, amount); }
    function batch(bytes[] calldata calls) external payable {
        for (uint256 i; i < calls.length; ++i) {
            (bool ok,) = address(this).delegatecall(calls[i]);
            require(ok, "batch");
        }
    }
}

// pass: msg-value-loop
contract ValuelessBatch {
    // The batch is not payable, so its delegated calls see no value.
    mapping(address => uint256) public committed;
    function commit(address who) external payable { committed[who] += msg.value; }
    function cancel(uint256 amount) external { committed[msg.sender] -= amount; Lean.pay(msg.sender, amount); }
    function batch(bytes[] calldata calls) external {
        for (uint256 i; i < calls.length; ++i) {
            (bool ok,) = address(this).delegatecall(calls[i]);
            require(ok, "batch");
        }
    }
}

// flag: msg-value-loop
contract ChainBroadcaster {
    // The whole value is forwarded once per destination, out of the fee reserve.
    IInbox immutable inbox;
    constructor(IInbox i) { inbox = i; }
    receive() external payable {}
    function broadcast(uint256[] calldata chains) external payable {
        uint256 left = chains.length;
        while (left != 0) inbox.deliver{value: msg.value}(chains[--left], msg.sender);
    }
}

// pass: msg-value-loop
contract EvenBroadcaster {
    // Each destination gets an equal part of the value.
    IInbox immutable inbox;
    constructor(IInbox i) { inbox = i; }
    function broadcast(uint256[] calldata chains) external payable {
        for (uint256 i; i < chains.length; ++i) {
            inbox.deliver{value: msg.value / chains.length}(chains[i], msg.sender);
        }
    }
}

// flag: msg-value-loop
contract BasketDeposits {
    // Every native entry in the basket is credited with the whole value.
    struct Entry { address asset; uint256 amount; }
    mapping(address => mapping(address => uint256)) public credit;
    function supply(Entry[] calldata basket) external payable {
        for (uint256 i; i < basket.length; ++i) credit[msg.sender][basket[i].asset] += _collect(basket[i]);
    }
    function _collect(Entry calldata e) private returns (uint256) {
        if (e.asset == address(0)) return msg.value;
        Lean.pull(e.asset, msg.sender, address(this), e.amount);
        return e.amount;
    }
    function takeEther(uint256 amount) external { credit[msg.sender][address(0)] -= amount; Lean.pay(msg.sender, amount); }
}

// pass: msg-value-loop
contract CountdownDeposits {
    // Each credit is subtracted from what is left of the value.
    mapping(address => uint256) public credit;
    function supply(address[] calldata who, uint256[] calldata amounts) external payable {
        uint256 left = msg.value;
        for (uint256 i; i < who.length; ++i) {
            left -= amounts[i];
            credit[who[i]] += amounts[i];
        }
        credit[msg.sender] += left;
    }
    function take(uint256 amount) external { credit[msg.sender] -= amount; Lean.pay(msg.sender, amount); }
}

// flag: msg-value-loop
contract GiftCardPress {
    // The value is cached before the loop, and each card is worth all of it.
    struct Card { address bearer; uint96 worth; }
    Card[] public cards;
    function print(address[] calldata bearers) external payable {
        uint96 worth = uint96(msg.value);
        for (uint256 i; i < bearers.length; ++i) cards.push(Card(bearers[i], worth));
    }
    function redeem(uint256 id) external {
        Card memory card = cards[id];
        delete cards[id];
        Lean.pay(card.bearer, card.worth);
    }
}

// pass: msg-value-loop
contract FirstFreeLocker {
    // The loop only searches: it returns right after the single credit.
    struct Locker { address tenant; uint96 held; }
    Locker[32] public lockers;
    function rent() external payable returns (uint256) {
        for (uint256 i; i < 32; ++i) {
            if (lockers[i].tenant != address(0)) continue;
            lockers[i] = Locker(msg.sender, uint96(msg.value));
            return i;
        }
        revert("full");
    }
    function vacate(uint256 i) external {
        Locker memory l = lockers[i];
        require(l.tenant == msg.sender, "tenant");
        delete lockers[i];
        Lean.pay(msg.sender, l.held);
    }
}

// flag: msg-value-loop
contract ParlayBook {
    // The stake, net of a fee, is booked in full on each market.
    mapping(uint256 => mapping(address => uint256)) public stakes;
    function back(uint256[] calldata markets) external payable {
        uint256 i;
        do {
            stakes[markets[i]][msg.sender] += msg.value - msg.value / 50;
            unchecked { ++i; }
        } while (i < markets.length);
    }
    function cashOut(uint256 market, uint256 amount) external { stakes[market][msg.sender] -= amount; Lean.pay(msg.sender, amount); }
}

// pass: msg-value-loop
contract WeightedSplitter {
    // Each payee gets its weight's fraction of the value.
    address[] payees;
    uint256[] weights;
    uint256 total;
    constructor(address[] memory p, uint256[] memory w) {
        payees = p;
        weights = w;
        for (uint256 i; i < w.length; ++i) total += w[i];
    }
    receive() external payable {
        for (uint256 i; i < payees.length; ++i) Lean.pay(payees[i], msg.value * weights[i] / total);
    }
}

// flag: msg-value-loop
contract AssemblyShower {
    // The assembly loop sends callvalue to each recipient from a contract that keeps a float.
    receive() external payable {}
    function shower(address[] calldata to) external payable {
        assembly {
            for { let i := 0 } lt(i, to.length) { i := add(i, 1) } {
                if iszero(call(gas(), calldataload(add(to.offset, shl(5, i))), callvalue(), 0, 0, 0, 0)) { revert(0, 0) }
            }
        }
    }
}

// pass: msg-value-loop
contract LoggedEditions {
    // The whole order is priced before the loop, which only logs the value.
    uint256 public next;
    mapping(uint256 => address) public ownerOf;
    address immutable artist = msg.sender;
    event Minted(uint256 id, uint256 orderValue);
    function mint(uint256 count) external payable {
        require(msg.value == count * 0.02 ether, "price");
        for (uint256 i; i < count; ++i) { ownerOf[++next] = msg.sender; emit Minted(next, msg.value); }
        Lean.pay(artist, msg.value);
    }
}
