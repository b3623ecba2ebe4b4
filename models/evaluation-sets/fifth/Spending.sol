// SPDX-License-Identifier: MIT
// These cases are model-labelled: a language model wrote them and chose each verdict. A label speaks only for the rule it names.
pragma solidity ^0.8.24;

interface IAsset {
    function balanceOf(address) external view returns (uint256);
    function transfer(address, uint256) external returns (bool);
    function transferFrom(address, address, uint256) external returns (bool);
    function approve(address, uint256) external returns (bool);
    function permit(address, address, uint256, uint256, uint8, bytes32, bytes32) external;
}
interface ICollectible {
    function ownerOf(uint256) external view returns (address);
    function safeTransferFrom(address, address, uint256) external;
}
interface IEditions { function safeTransferFrom(address, address, uint256, uint256, bytes calldata) external; }
interface IPair {
    function swap(address to, bool zeroForOne, int256 amount, bytes calldata data) external;
    function token0() external view returns (address);
    function factory() external view returns (address);
}
interface IWallet1271 { function isValidSignature(bytes32, bytes calldata) external view returns (bytes4); }
interface IGatekeeper { function canCall(address who, address target, bytes4 selector) external view returns (bool); }
interface IFlashBorrower { function onFlashLoan(address, address, uint256, uint256, bytes calldata) external returns (bytes32); }
interface IFlashLender { function flashLoan(address, address, uint256, bytes calldata) external returns (bool); }
interface IStakeSource { function stakeOf(address) external view returns (uint256); }
interface IMessenger { function xDomainMessageSender() external view returns (address); }

library AssetOps {
    error AssetCallFailed(address token);
    function safeTransfer(IAsset t, address to, uint256 n) internal { _run(t, abi.encodeCall(t.transfer, (to, n))); }
    function safeTransferFrom(IAsset t, address from, address to, uint256 n) internal { _run(t, abi.encodeCall(t.transferFrom, (from, to, n))); }
    function safeApprove(IAsset t, address to, uint256 n) internal { _run(t, abi.encodeCall(t.approve, (to, n))); }
    function _run(IAsset t, bytes memory data) private {
        (bool ok, bytes memory ret) = address(t).call(data);
        if (!ok || (ret.length == 0 ? address(t).code.length == 0 : !abi.decode(ret, (bool)))) revert AssetCallFailed(address(t));
    }
}

library LeanOps {
    function pull(address token, address from, address to, uint256 n) internal {
        assembly ("memory-safe") {
            let p := mload(0x40)
            mstore(p, shl(224, 0x23b872dd))
            mstore(add(p, 4), shr(96, shl(96, from)))
            mstore(add(p, 36), shr(96, shl(96, to)))
            mstore(add(p, 68), n)
            let ok := call(gas(), token, 0, p, 100, 0, 32)
            switch returndatasize()
            case 0 { ok := and(ok, gt(extcodesize(token), 0)) }
            default { ok := and(ok, and(gt(returndatasize(), 31), eq(mload(0), 1))) }
            if iszero(ok) { revert(0, 0) }
        }
    }
    function push(address token, address to, uint256 n) internal {
        assembly ("memory-safe") {
            let p := mload(0x40)
            mstore(p, shl(224, 0xa9059cbb))
            mstore(add(p, 4), shr(96, shl(96, to)))
            mstore(add(p, 36), n)
            let ok := call(gas(), token, 0, p, 68, 0, 32)
            switch returndatasize()
            case 0 { ok := and(ok, gt(extcodesize(token), 0)) }
            default { ok := and(ok, and(gt(returndatasize(), 31), eq(mload(0), 1))) }
            if iszero(ok) { revert(0, 0) }
        }
    }
    function pay(address to, uint256 n) internal {
        assembly ("memory-safe") { if iszero(call(gas(), to, n, 0, 0, 0, 0)) { revert(0, 0) } }
    }
}

library Calls {
    function invoke(address target, uint256 value, bytes memory data) internal returns (bytes memory ret) {
        bool ok;
        (ok, ret) = target.call{value: value}(data);
        if (!ok) assembly ("memory-safe") { revert(add(ret, 32), mload(ret)) }
    }
}

library Branches {
    function rootOf(bytes32[] calldata proof, bytes32 node) internal pure returns (bytes32) {
        for (uint256 i; i < proof.length; ++i) {
            node = node < proof[i] ? keccak256(abi.encode(node, proof[i])) : keccak256(abi.encode(proof[i], node));
        }
        return node;
    }
}

abstract contract Stewarded {
    error NotSteward(address caller);
    address public steward = msg.sender;
    modifier stewardOnly() { _checkSteward(); _; }
    function _checkSteward() internal view { if (msg.sender != steward) revert NotSteward(msg.sender); }
    function handOver(address next) external stewardOnly { steward = next; }
}

abstract contract Latched {
    error Reentered();
    uint256 private latch = 1;
    modifier locked() { if (latch != 1) revert Reentered(); latch = 2; _; latch = 1; }
}

abstract contract TypedData {
    error BadSignature();
    mapping(address => uint256) public nonces;
    function _digest(bytes32 structHash) internal view returns (bytes32) {
        bytes32 domain = keccak256(abi.encode(keccak256("EIP712Domain(uint256 chainId,address verifyingContract)"), block.chainid, address(this)));
        return keccak256(abi.encodePacked(hex"1901", domain, structHash));
    }
    function _recover(bytes32 digest, bytes calldata sig) internal pure returns (address who) {
        if (sig.length != 65) revert BadSignature();
        who = ecrecover(digest, uint8(sig[64]), bytes32(sig[:32]), bytes32(sig[32:64]));
        if (who == address(0)) revert BadSignature();
    }
}

// ---- arbitrary-transfer-from ----

// The caller names both who pays and who gets the shares.
// flag: arbitrary-transfer-from
contract SponsoredShareVault {
    using AssetOps for IAsset;
    IAsset public immutable asset;
    mapping(address => uint256) public shares;
    constructor(IAsset a) { asset = a; }
    function deposit(uint256 n, address funder, address receiver) external { _deposit(funder, receiver, n); }
    function redeem(uint256 n) external { shares[msg.sender] -= n; asset.safeTransfer(msg.sender, n); }
    function _deposit(address funder, address receiver, uint256 n) internal {
        asset.safeTransferFrom(funder, address(this), n);
        shares[receiver] += n;
    }
}

// The callback trusts whoever calls it.
// flag: arbitrary-transfer-from
contract SingleHopRouter {
    struct Leg { address token; address payer; }
    function swap(IPair pair, int256 amount) external {
        pair.swap(msg.sender, true, amount, abi.encode(Leg(pair.token0(), msg.sender)));
    }
    function swapCallback(int256 d0, int256 d1, bytes calldata data) external {
        require(d0 > 0 || d1 > 0, "no delta");
        Leg memory leg = abi.decode(data, (Leg));
        LeanOps.pull(leg.token, leg.payer, msg.sender, uint256(d0 > 0 ? d0 : d1));
    }
}

// The permit does not bind the destination, and its failure is swallowed.
// flag: arbitrary-transfer-from
contract PermitBridgeInlet {
    using AssetOps for IAsset;
    struct Permit { uint256 deadline; uint8 v; bytes32 r; bytes32 s; }
    event Outbound(address token, bytes32 recipient, uint256 amount);
    address public immutable custody;
    constructor(address c) { custody = c; }
    function bridge(IAsset token, address from, bytes32 recipient, uint256 n, Permit calldata p) external {
        try token.permit(from, address(this), n, p.deadline, p.v, p.r, p.s) {} catch {}
        token.safeTransferFrom(from, custody, n);
        emit Outbound(address(token), recipient, n);
    }
}

// The signature is the taker's, yet the maker's tokens move.
// flag: arbitrary-transfer-from
contract QuoteSettler is TypedData {
    struct Quote { address maker; address taker; address sell; address buy; uint128 sellAmount; uint128 buyAmount; }
    bytes32 constant QUOTE = keccak256("Quote(address maker,address taker,address sell,address buy,uint128 sellAmount,uint128 buyAmount,uint256 nonce)");
    function settle(Quote calldata q, bytes calldata sig) external {
        bytes32 digest = _digest(keccak256(abi.encode(QUOTE, q, nonces[q.taker]++)));
        if (_recover(digest, sig) != q.taker) revert BadSignature();
        LeanOps.pull(q.buy, q.taker, q.maker, q.buyAmount);
        LeanOps.pull(q.sell, q.maker, q.taker, q.sellAmount);
    }
}

// The operator lookup has its keys swapped, so a caller authorises themselves.
// flag: arbitrary-transfer-from
contract DelegatedPayDesk {
    error NotOperator();
    address public immutable token;
    mapping(address holder => mapping(address operator => bool)) public isOperator;
    constructor(address t) { token = t; }
    modifier actsFor(address holder) {
        if (msg.sender != holder && !isOperator[msg.sender][holder]) revert NotOperator();
        _;
    }
    function setOperator(address operator, bool on) external { isOperator[msg.sender][operator] = on; }
    function pay(address holder, address to, uint256 n) external actsFor(holder) { LeanOps.pull(token, holder, to, n); }
}

// The payer is named in one transaction and charged in another, and never agrees.
// flag: arbitrary-transfer-from
contract InvoiceBook {
    using AssetOps for IAsset;
    struct Invoice { address payer; uint96 amount; address payee; uint40 due; }
    IAsset public immutable usd;
    Invoice[] public invoices;
    constructor(IAsset u) { usd = u; }
    function issue(address payer, uint96 amount, uint40 due) external { invoices.push(Invoice(payer, amount, msg.sender, due)); }
    function collect(uint256 id) external {
        Invoice memory v = invoices[id];
        require(msg.sender == v.payee && block.timestamp >= v.due, "not collectable");
        delete invoices[id];
        usd.safeTransferFrom(v.payer, v.payee, v.amount);
    }
}

// Anyone can pawn a token that another holder approved to the shop, and walk off with the ticket.
// flag: arbitrary-transfer-from
contract PawnTicketShop {
    ICollectible public immutable collection;
    mapping(uint256 => address) public ticket;
    constructor(ICollectible c) { collection = c; }
    function pawn(address holder, uint256 id) external {
        require(collection.ownerOf(id) == holder, "wrong holder");
        ticket[id] = msg.sender;
        collection.safeTransferFrom(holder, address(this), id);
    }
    function redeem(uint256 id) external {
        require(ticket[id] == msg.sender, "no ticket");
        delete ticket[id];
        collection.safeTransferFrom(address(this), msg.sender, id);
    }
    function onERC721Received(address, address, uint256, bytes calldata) external pure returns (bytes4) { return 0x150b7a02; }
}

// Only the first item's source is checked.
// flag: arbitrary-transfer-from
contract BatchConduit {
    struct Item { address token; address from; address to; uint256 amount; }
    error ForeignSource();
    function move(Item[] calldata items) external {
        if (items[0].from != msg.sender) revert ForeignSource();
        for (uint256 i; i < items.length; ++i) {
            Item calldata it = items[i];
            LeanOps.pull(it.token, it.from, it.to, it.amount);
        }
    }
}

// The caller vouches for itself by reporting the factory's address.
// flag: arbitrary-transfer-from
contract RangeMinter {
    using AssetOps for IAsset;
    error UnknownPool();
    address public immutable factory;
    constructor(address f) { factory = f; }
    modifier fromPool() { if (IPair(msg.sender).factory() != factory) revert UnknownPool(); _; }
    function mintCallback(uint256 owed, bytes calldata data) external fromPool {
        address payer = abi.decode(data, (address));
        IAsset(IPair(msg.sender).token0()).safeTransferFrom(payer, msg.sender, owed);
    }
}

// An internal helper was left public.
// flag: arbitrary-transfer-from
contract EditionStall is Latched {
    IEditions public immutable editions;
    mapping(address => mapping(uint256 => uint256)) public ask;
    constructor(IEditions e) { editions = e; }
    function list(uint256 id, uint256 price) external { ask[msg.sender][id] = price; }
    function buy(address seller, uint256 id) external payable locked {
        require(msg.value != 0 && msg.value == ask[seller][id], "price");
        delete ask[seller][id];
        _deliver(seller, msg.sender, id, 1);
        LeanOps.pay(seller, msg.value);
    }
    function _deliver(address from, address to, uint256 id, uint256 n) public { editions.safeTransferFrom(from, to, id, n, ""); }
}

// The sender suffix is believed from any caller.
// flag: arbitrary-transfer-from
contract GaslessTipJar {
    address public immutable token;
    address public immutable forwarder;
    constructor(address t, address f) { token = t; forwarder = f; }
    function tip(address creator, uint256 n) external { LeanOps.pull(token, _msgSender(), creator, n); }
    function _msgSender() internal view returns (address) {
        if (forwarder != address(0) && msg.data.length >= 88) return address(bytes20(msg.data[msg.data.length - 20:]));
        return msg.sender;
    }
}

// The lender is checked, but anyone may start a loan with this receiver and their own data.
// flag: arbitrary-transfer-from
contract LeverageAssistant {
    using AssetOps for IAsset;
    address public immutable lender;
    mapping(address => mapping(address => uint256)) public margin;
    constructor(address l) { lender = l; }
    function onFlashLoan(address, address token, uint256 n, uint256 fee, bytes calldata data) external returns (bytes32) {
        require(msg.sender == lender, "lender");
        (address payer, address account, uint256 extra) = abi.decode(data, (address, address, uint256));
        IAsset(token).safeTransferFrom(payer, address(this), extra + fee);
        margin[account][token] += extra;
        IAsset(token).safeApprove(lender, n + fee);
        return keccak256("ERC3156FlashBorrower.onFlashLoan");
    }
    function release(address token, uint256 n) external { margin[msg.sender][token] -= n; IAsset(token).safeTransfer(msg.sender, n); }
}

// The shared helper takes any source, but each entry point passes the caller.
// pass: arbitrary-transfer-from
contract ReceiverShareVault {
    using AssetOps for IAsset;
    IAsset public immutable asset;
    mapping(address => uint256) public shares;
    constructor(IAsset a) { asset = a; }
    function deposit(uint256 n, address receiver) external { _deposit(_msgSender(), receiver, n); }
    function deposit(uint256 n) external { _deposit(_msgSender(), _msgSender(), n); }
    function redeem(uint256 n) external { shares[msg.sender] -= n; asset.safeTransfer(msg.sender, n); }
    function _msgSender() internal view virtual returns (address) { return msg.sender; }
    function _deposit(address funder, address receiver, uint256 n) internal {
        asset.safeTransferFrom(funder, address(this), n);
        shares[receiver] += n;
    }
}

// The caller must be the factory's CREATE2 pool, which calls back only the account that started the swap.
// pass: arbitrary-transfer-from
contract DerivedPoolRouter {
    struct Leg { address tokenIn; address tokenOut; address payer; }
    address public immutable factory;
    bytes32 public immutable poolCodeHash;
    constructor(address f, bytes32 h) { factory = f; poolCodeHash = h; }
    function swap(address a, address b, int256 n) external { IPair(_pool(a, b)).swap(msg.sender, a < b, n, abi.encode(Leg(a, b, msg.sender))); }
    function swapCallback(int256 d0, int256 d1, bytes calldata data) external {
        Leg memory leg = abi.decode(data, (Leg));
        require(msg.sender == _pool(leg.tokenIn, leg.tokenOut), "pool");
        LeanOps.pull(leg.tokenIn, leg.payer, msg.sender, uint256(d0 > 0 ? d0 : d1));
    }
    function _pool(address a, address b) internal view returns (address) {
        bytes32 salt = a < b ? keccak256(abi.encode(a, b)) : keccak256(abi.encode(b, a));
        return address(uint160(uint256(keccak256(abi.encodePacked(hex"ff", factory, salt, poolCodeHash)))));
    }
}

// pass: arbitrary-transfer-from
contract MakerSignedBook is TypedData {
    struct Order { address maker; address sell; address buy; uint128 sellAmount; uint128 buyAmount; uint40 expiry; }
    bytes32 constant ORDER = keccak256("Order(address maker,address sell,address buy,uint128 sellAmount,uint128 buyAmount,uint40 expiry,uint256 nonce)");
    function fill(Order calldata o, bytes calldata sig) external {
        require(block.timestamp <= o.expiry, "expired");
        bytes32 digest = _digest(keccak256(abi.encode(ORDER, o, nonces[o.maker]++)));
        if (_recover(digest, sig) != o.maker) revert BadSignature();
        LeanOps.pull(o.buy, msg.sender, o.maker, o.buyAmount);
        LeanOps.pull(o.sell, o.maker, msg.sender, o.sellAmount);
    }
}

// The account that pays validates the whole action itself.
// pass: arbitrary-transfer-from
contract SmartWalletCheckout is TypedData {
    using AssetOps for IAsset;
    bytes32 constant PAY = keccak256("Pay(address token,address to,uint256 amount,uint256 nonce)");
    function checkout(address from, IAsset token, address to, uint256 n, bytes calldata sig) external {
        _verify(from, _digest(keccak256(abi.encode(PAY, token, to, n, nonces[from]++))), sig);
        token.safeTransferFrom(from, to, n);
    }
    function _verify(address who, bytes32 digest, bytes calldata sig) private view {
        bool good = who.code.length == 0 ? _recover(digest, sig) == who : IWallet1271(who).isValidSignature(digest, sig) == 0x1626ba7e;
        if (!good) revert BadSignature();
    }
}

// pass: arbitrary-transfer-from
contract RelayerApprovalDesk {
    error NotRelayer();
    struct Layout { mapping(address => mapping(address => bool)) approved; }
    bytes32 constant SLOT = keccak256(abi.encode(uint256(keccak256("desk.storage.Relayers")) - 1)) & ~bytes32(uint256(0xff));
    function _layout() private pure returns (Layout storage $) { bytes32 s = SLOT; assembly { $.slot := s } }
    modifier authenticateFor(address user) {
        if (msg.sender != user && !_layout().approved[user][msg.sender]) revert NotRelayer();
        _;
    }
    function setRelayer(address relayer, bool on) external { _layout().approved[msg.sender][relayer] = on; }
    function pay(address token, address user, address to, uint256 n) external authenticateFor(user) { LeanOps.pull(token, user, to, n); }
}

// Anyone may trigger a charge, on terms that the subscriber stored.
// pass: arbitrary-transfer-from
contract RecurringPlans {
    using AssetOps for IAsset;
    struct Plan { address merchant; uint64 price; uint32 next; }
    IAsset public immutable usd;
    mapping(address => Plan) public plans;
    constructor(IAsset u) { usd = u; }
    function subscribe(address merchant, uint64 price) external { plans[msg.sender] = Plan(merchant, price, uint32(block.timestamp)); }
    function cancel() external { delete plans[msg.sender]; }
    function charge(address subscriber) external {
        Plan storage p = plans[subscriber];
        require(p.merchant != address(0) && block.timestamp >= p.next, "not due");
        p.next += 30 days;
        usd.safeTransferFrom(subscriber, p.merchant, p.price);
    }
}

// The seller in the listing was the caller who made it.
// pass: arbitrary-transfer-from
contract FixedPriceGallery is Latched {
    struct Listing { address seller; uint96 price; }
    mapping(ICollectible => mapping(uint256 => Listing)) public listings;
    function list(ICollectible c, uint256 id, uint96 price) external {
        require(c.ownerOf(id) == msg.sender, "not holder");
        listings[c][id] = Listing(msg.sender, price);
    }
    function buy(ICollectible c, uint256 id) external payable locked {
        Listing memory l = listings[c][id];
        require(l.seller != address(0) && msg.value == l.price, "price");
        delete listings[c][id];
        c.safeTransferFrom(l.seller, msg.sender, id);
        LeanOps.pay(l.seller, msg.value);
    }
}

// pass: arbitrary-transfer-from
contract ForwardedDonations {
    address public immutable token;
    address private immutable forwarder;
    constructor(address t, address f) { token = t; forwarder = f; }
    function isTrustedForwarder(address who) public view returns (bool) { return who == forwarder; }
    function donate(address cause, uint256 n) external { LeanOps.pull(token, _msgSender(), cause, n); }
    function _msgSender() internal view returns (address who) {
        who = msg.sender;
        if (isTrustedForwarder(who) && msg.data.length >= 20) assembly { who := shr(96, calldataload(sub(calldatasize(), 20))) }
    }
}

// pass: arbitrary-transfer-from
contract SpendingLimitHub {
    mapping(address => mapping(address => mapping(address => uint256))) public limit;
    event Limit(address indexed holder, address indexed token, address indexed spender, uint256 amount);
    function grant(address token, address spender, uint256 n) external {
        limit[msg.sender][token][spender] = n;
        emit Limit(msg.sender, token, spender, n);
    }
    function spend(address token, address from, address to, uint256 n) external {
        uint256 left = limit[from][token][msg.sender];
        if (left != type(uint256).max) limit[from][token][msg.sender] = left - n;
        LeanOps.pull(token, from, to, n);
    }
}

// Every item's source is checked in a first pass.
// pass: arbitrary-transfer-from
contract ScreenedConduit {
    struct Item { address token; address from; address to; uint256 amount; }
    error ForeignSource(uint256 index);
    function move(Item[] calldata items) external {
        _screen(items);
        for (uint256 i; i < items.length; ++i) LeanOps.pull(items[i].token, items[i].from, items[i].to, items[i].amount);
    }
    function _screen(Item[] calldata items) private view {
        for (uint256 i; i < items.length; ++i) if (items[i].from != msg.sender) revert ForeignSource(i);
    }
}

// ERC-3156: the borrower accepts the loan with the magic value before repayment is pulled.
// pass: arbitrary-transfer-from
contract FlashReserve is Latched {
    using AssetOps for IAsset;
    error Declined();
    IAsset public immutable asset;
    constructor(IAsset a) { asset = a; }
    function flashLoan(IFlashBorrower receiver, uint256 n, bytes calldata data) external locked returns (bool) {
        uint256 fee = n / 2000;
        asset.safeTransfer(address(receiver), n);
        if (receiver.onFlashLoan(msg.sender, address(asset), n, fee, data) != keccak256("ERC3156FlashBorrower.onFlashLoan")) revert Declined();
        asset.safeTransferFrom(address(receiver), address(this), n + fee);
        return true;
    }
}

// The lender and the initiator are both checked, so the payer in the data is this contract's own caller.
// pass: arbitrary-transfer-from
contract RefinanceAssistant {
    using AssetOps for IAsset;
    IFlashLender public immutable lender;
    constructor(IFlashLender l) { lender = l; }
    function start(address token, uint256 n) external { require(lender.flashLoan(address(this), token, n, abi.encode(msg.sender))); }
    function onFlashLoan(address initiator, address token, uint256 n, uint256 fee, bytes calldata data) external returns (bytes32) {
        require(msg.sender == address(lender) && initiator == address(this), "untrusted");
        IAsset(token).safeTransferFrom(abi.decode(data, (address)), address(this), fee);
        IAsset(token).safeApprove(address(lender), n + fee);
        return keccak256("ERC3156FlashBorrower.onFlashLoan");
    }
}

// ---- arbitrary-send ----

// One of two rescue functions lost its modifier.
// flag: arbitrary-send
contract FeeReservoir is Stewarded {
    using AssetOps for IAsset;
    event Rescued(address token, address to, uint256 amount);
    receive() external payable {}
    function rescueEther(address to) external stewardOnly { LeanOps.pay(to, address(this).balance); }
    function rescueToken(IAsset token, address to) external {
        uint256 n = token.balanceOf(address(this));
        token.safeTransfer(to, n);
        emit Rescued(address(token), to, n);
    }
}

// The holder's allowance is never spent.
// flag: arbitrary-send
contract OpenRedeemVault {
    address public immutable asset;
    mapping(address => uint256) public balanceOf;
    mapping(address => mapping(address => uint256)) public allowance;
    constructor(address a) { asset = a; }
    function approve(address spender, uint256 n) external { allowance[msg.sender][spender] = n; }
    function deposit(uint256 n) external { LeanOps.pull(asset, msg.sender, address(this), n); balanceOf[msg.sender] += n; }
    function withdraw(uint256 n, address receiver, address holder) external {
        balanceOf[holder] -= n;
        LeanOps.push(asset, receiver, n);
    }
}

// The predicate's answer is dropped.
// flag: arbitrary-send
contract GrantsTreasury {
    IGatekeeper public immutable authority;
    event Granted(address to, uint256 amount);
    constructor(IGatekeeper a) payable { authority = a; }
    modifier restricted() { authority.canCall(msg.sender, address(this), msg.sig); _; }
    receive() external payable {}
    function grant(address to, uint256 n) external restricted {
        LeanOps.pay(to, n);
        emit Granted(to, n);
    }
}

// The caller supplies the root that the proof is checked against.
// flag: arbitrary-send
contract SeasonalDrop {
    using AssetOps for IAsset;
    IAsset public immutable token;
    mapping(bytes32 => mapping(address => bool)) public claimed;
    constructor(IAsset t) { token = t; }
    function claim(bytes32 root, uint256 n, bytes32[] calldata proof) external {
        require(!claimed[root][msg.sender], "claimed");
        require(Branches.rootOf(proof, keccak256(abi.encode(msg.sender, n))) == root, "proof");
        claimed[root][msg.sender] = true;
        token.safeTransfer(msg.sender, n);
    }
}

// The voucher names its own signer.
// flag: arbitrary-send
contract RebateVouchers is TypedData {
    struct Voucher { address issuer; address to; uint256 amount; }
    bytes32 constant VOUCHER = keccak256("Voucher(address issuer,address to,uint256 amount,uint256 nonce)");
    receive() external payable {}
    function redeem(Voucher calldata v, bytes calldata sig) external {
        bytes32 digest = _digest(keccak256(abi.encode(VOUCHER, v, nonces[v.to]++)));
        if (_recover(digest, sig) != v.issuer) revert BadSignature();
        LeanOps.pay(v.to, v.amount);
    }
}

// The entitlement is read from a contract that the caller names.
// flag: arbitrary-send
contract LegacyStakeRedeemer {
    using AssetOps for IAsset;
    IAsset public immutable reward;
    mapping(IStakeSource => mapping(address => bool)) public migrated;
    constructor(IAsset r) { reward = r; }
    function migrate(IStakeSource oldPool) external {
        require(!migrated[oldPool][msg.sender], "done");
        migrated[oldPool][msg.sender] = true;
        reward.safeTransfer(msg.sender, oldPool.stakeOf(msg.sender));
    }
}

// The messenger is checked, but not who sent the message on the other chain.
// flag: arbitrary-send
contract HomeChainEscrow {
    IMessenger public immutable messenger;
    address public immutable token;
    event Locked(address from, uint256 amount);
    constructor(IMessenger m, address t) { messenger = m; token = t; }
    modifier viaBridge() { require(msg.sender == address(messenger), "messenger"); _; }
    function lock(uint256 n) external { LeanOps.pull(token, msg.sender, address(this), n); emit Locked(msg.sender, n); }
    function finalizeWithdrawal(address to, uint256 n) external viaBridge {
        LeanOps.push(token, to, n);
    }
}

// Anyone sets the destination that a later harvest pays.
// flag: arbitrary-send
contract RoyaltyHarvester is Stewarded {
    struct Config { address sink; uint16 keepBps; }
    Config public config = Config(msg.sender, 500);
    receive() external payable {}
    function setKeep(uint16 bps) external stewardOnly { require(bps <= 10_000); config.keepBps = bps; }
    function setSink(address sink) external { require(sink != address(0), "zero"); config.sink = sink; }
    function harvest() external {
        Config memory c = config;
        LeanOps.pay(c.sink, address(this).balance * (10_000 - c.keepBps) / 10_000);
    }
}

// The debit goes to a memory copy, so one deposit can be withdrawn without end.
// flag: arbitrary-send
contract CopiedPositionFarm is Latched {
    struct Position { uint128 staked; uint64 since; }
    address public immutable token;
    mapping(address => Position) public positions;
    constructor(address t) { token = t; }
    function stake(uint128 n) external locked {
        LeanOps.pull(token, msg.sender, address(this), n);
        positions[msg.sender].staked += n;
        positions[msg.sender].since = uint64(block.timestamp);
    }
    function unstake(uint128 n, address to) external locked {
        Position memory p = positions[msg.sender];
        p.staked -= n;
        LeanOps.push(token, to, n);
    }
}

// The refund is reckoned from a declared payment, not from msg.value.
// flag: arbitrary-send
contract DeclaredValueMint is Stewarded {
    uint256 public constant PRICE = 0.05 ether;
    mapping(address => uint256) public minted;
    function mint(uint256 count, uint256 paid) external payable {
        uint256 cost = count * PRICE;
        require(msg.value >= cost, "underpaid");
        minted[msg.sender] += count;
        if (paid > cost) LeanOps.pay(msg.sender, paid - cost);
    }
    function collect() external stewardOnly { LeanOps.pay(steward, address(this).balance); }
}

// The role test uses OR where it needs AND, so it always passes.
// flag: arbitrary-send
contract BitmapPayroll {
    error Unauthorized();
    uint256 constant PAYMASTER = 1 << 2;
    mapping(address => uint256) public rolesOf;
    address public immutable usd;
    constructor(address u) { usd = u; rolesOf[msg.sender] = PAYMASTER; }
    modifier withRoles(uint256 roles) { if ((rolesOf[msg.sender] | roles) == 0) revert Unauthorized(); _; }
    function run(address[] calldata staff, uint256[] calldata wages) external withRoles(PAYMASTER) {
        for (uint256 i; i < staff.length; ++i) LeanOps.push(usd, staff[i], wages[i]);
    }
}

// An unauthenticated callback pays out of the strategy's own inventory.
// flag: arbitrary-send
contract InventoryRebalancer is Stewarded {
    using AssetOps for IAsset;
    IAsset public immutable base;
    IAsset public immutable quote;
    IPair public immutable pool;
    constructor(IAsset b, IAsset q, IPair p) { base = b; quote = q; pool = p; }
    function rebalance(bool sell, int256 n) external stewardOnly { pool.swap(address(this), sell, n, ""); }
    function swapCallback(int256 d0, int256 d1, bytes calldata) external {
        if (d0 > 0) base.safeTransfer(msg.sender, uint256(d0));
        if (d1 > 0) quote.safeTransfer(msg.sender, uint256(d1));
    }
}

// pass: arbitrary-send
contract AllowanceRedeemVault is Latched {
    using AssetOps for IAsset;
    IAsset public immutable asset;
    uint256 public supply;
    mapping(address => uint256) public balanceOf;
    mapping(address => mapping(address => uint256)) public allowance;
    constructor(IAsset a) { asset = a; }
    function approve(address spender, uint256 n) external { allowance[msg.sender][spender] = n; }
    function deposit(uint256 n) external locked {
        uint256 s = n * (supply + 1e6) / (asset.balanceOf(address(this)) + 1);
        asset.safeTransferFrom(msg.sender, address(this), n);
        supply += s;
        balanceOf[msg.sender] += s;
    }
    function redeem(uint256 s, address receiver, address holder) external locked returns (uint256 n) {
        if (msg.sender != holder && allowance[holder][msg.sender] != type(uint256).max) allowance[holder][msg.sender] -= s;
        n = s * (asset.balanceOf(address(this)) + 1) / (supply + 1e6);
        balanceOf[holder] -= s;
        unchecked { supply -= s; }
        asset.safeTransfer(receiver, n);
    }
}

// pass: arbitrary-send
contract BitmapClaimDrop {
    address public immutable token;
    bytes32 public immutable root;
    mapping(uint256 => uint256) private taken;
    constructor(address t, bytes32 r) { token = t; root = r; }
    function claim(uint256 index, address account, uint256 n, bytes32[] calldata proof) external {
        uint256 bit = 1 << (index & 255);
        require(taken[index >> 8] & bit == 0, "claimed");
        require(Branches.rootOf(proof, keccak256(abi.encode(index, account, n))) == root, "proof");
        taken[index >> 8] |= bit;
        LeanOps.push(token, account, n);
    }
}

// pass: arbitrary-send
contract AttestedRelease is TypedData, Stewarded {
    bytes32 constant RELEASE = keccak256("Release(bytes32 id,address to,uint256 amount)");
    mapping(address => bool) public attester;
    mapping(bytes32 => bool) public done;
    receive() external payable {}
    function setAttester(address who, bool on) external stewardOnly { attester[who] = on; }
    function release(bytes32 id, address to, uint256 n, bytes calldata sig) external {
        require(!done[id], "replay");
        if (!attester[_recover(_digest(keccak256(abi.encode(RELEASE, id, to, n))), sig)]) revert BadSignature();
        done[id] = true;
        LeanOps.pay(to, n);
    }
}

// pass: arbitrary-send
contract DecliningPriceMint is Stewarded, Latched {
    uint256 public immutable opensAt = block.timestamp;
    mapping(address => uint256) public minted;
    function price() public view returns (uint256) {
        uint256 drop = (block.timestamp - opensAt) * 1e13;
        return drop > 0.9 ether ? 0.1 ether : 1 ether - drop;
    }
    function mint(uint256 count, address refundTo) external payable locked {
        uint256 cost = count * price();
        require(msg.value >= cost, "underpaid");
        minted[msg.sender] += count;
        unchecked { if (msg.value != cost) LeanOps.pay(refundTo, msg.value - cost); }
    }
    function collect() external stewardOnly { LeanOps.pay(steward, address(this).balance); }
}

// Anyone picks the token and the time, but not the destination.
// pass: arbitrary-send
contract ProtocolFeeSweeper is Stewarded {
    using AssetOps for IAsset;
    address public treasury = msg.sender;
    receive() external payable {}
    function setTreasury(address t) external stewardOnly { treasury = t; }
    function sweep(IAsset[] calldata tokens) external {
        for (uint256 i; i < tokens.length; ++i) {
            if (address(tokens[i]) == address(0)) LeanOps.pay(treasury, address(this).balance);
            else tokens[i].safeTransfer(treasury, tokens[i].balanceOf(address(this)));
        }
    }
}

// Output is sent first; the invariant afterwards proves that it was paid for.
// pass: arbitrary-send
contract OptimisticProductPool is Latched {
    using AssetOps for IAsset;
    IAsset public immutable x;
    IAsset public immutable y;
    uint112 public reserveX;
    uint112 public reserveY;
    constructor(IAsset a, IAsset b) { x = a; y = b; }
    function swap(uint256 outX, uint256 outY, address to) external locked {
        require(outX < reserveX && outY < reserveY, "liquidity");
        if (outX != 0) x.safeTransfer(to, outX);
        if (outY != 0) y.safeTransfer(to, outY);
        (uint256 bx, uint256 by) = (x.balanceOf(address(this)), y.balanceOf(address(this)));
        require(bx * by >= uint256(reserveX) * reserveY, "invariant");
        _store(bx, by);
    }
    function sync() external locked { _store(x.balanceOf(address(this)), y.balanceOf(address(this))); }
    function _store(uint256 bx, uint256 by) private {
        require((bx | by) >> 112 == 0, "range");
        (reserveX, reserveY) = (uint112(bx), uint112(by));
    }
}

// pass: arbitrary-send
contract AuthorityReserve {
    error Denied();
    IGatekeeper public immutable authority;
    constructor(IGatekeeper a) { authority = a; }
    modifier gated() {
        (bool ok, bytes memory ret) = address(authority).staticcall(abi.encodeCall(IGatekeeper.canCall, (msg.sender, address(this), msg.sig)));
        if (!ok || ret.length < 32 || !abi.decode(ret, (bool))) revert Denied();
        _;
    }
    receive() external payable {}
    function disburse(address token, address to, uint256 n) external gated {
        if (token == address(0)) LeanOps.pay(to, n);
        else LeanOps.push(token, to, n);
    }
}

// The claim grows a withdrawn counter rather than shrinking a balance.
// pass: arbitrary-send
contract LinearStreams {
    struct Stream { address recipient; uint40 start; uint40 length; uint128 total; uint128 withdrawn; }
    address public immutable token;
    Stream[] public streams;
    constructor(address t) { token = t; }
    function open(address recipient, uint128 total, uint40 length) external {
        require(length != 0, "length");
        LeanOps.pull(token, msg.sender, address(this), total);
        streams.push(Stream(recipient, uint40(block.timestamp), length, total, 0));
    }
    function withdraw(uint256 id, address to, uint128 n) external {
        Stream storage s = streams[id];
        require(msg.sender == s.recipient, "recipient");
        uint256 run = block.timestamp - s.start;
        require((s.withdrawn += n) <= (run >= s.length ? s.total : s.total * run / s.length), "unvested");
        LeanOps.push(token, to, n);
    }
}

// The caller pays one stablecoin in for the other.
// pass: arbitrary-send
contract PegSwapModule {
    using AssetOps for IAsset;
    IAsset public immutable sixDecimals;
    IAsset public immutable eighteenDecimals;
    constructor(IAsset a, IAsset b) { sixDecimals = a; eighteenDecimals = b; }
    function sell(address to, uint256 n) external {
        sixDecimals.safeTransferFrom(msg.sender, address(this), n);
        eighteenDecimals.safeTransfer(to, n * 1e12);
    }
    function buy(address to, uint256 n) external {
        eighteenDecimals.safeTransferFrom(msg.sender, address(this), n * 1e12);
        sixDecimals.safeTransfer(to, n);
    }
}

// The balance lives in a hand-computed slot and is debited in assembly.
// pass: arbitrary-send
contract SeededSlotWrapper {
    uint256 private constant SEED = 0x5be1a7c3;
    function wrap() external payable {
        assembly ("memory-safe") {
            mstore(0, or(shl(96, caller()), SEED))
            let slot := keccak256(0, 32)
            sstore(slot, add(sload(slot), callvalue()))
        }
    }
    function unwrapTo(address to, uint256 n) external {
        assembly ("memory-safe") {
            mstore(0, or(shl(96, caller()), SEED))
            let slot := keccak256(0, 32)
            let held := sload(slot)
            if gt(n, held) { revert(0, 0) }
            sstore(slot, sub(held, n))
        }
        LeanOps.pay(to, n);
    }
}

// The claim is the receipt token, and each receipt pays once.
// pass: arbitrary-send
contract ReceiptExitQueue is Stewarded {
    ICollectible public immutable receipts;
    mapping(uint256 => uint256) public payout;
    constructor(ICollectible r) { receipts = r; }
    function finalize(uint256 id) external payable stewardOnly { payout[id] += msg.value; }
    function claim(uint256 id, address to) external {
        require(receipts.ownerOf(id) == msg.sender, "not holder");
        uint256 n = payout[id];
        delete payout[id];
        LeanOps.pay(to, n);
    }
}

// pass: arbitrary-send
contract PairedChainEscrow {
    IMessenger public immutable messenger;
    address public immutable counterpart;
    event Locked(address from, uint256 amount);
    constructor(IMessenger m, address c) { messenger = m; counterpart = c; }
    modifier fromCounterpart() {
        require(msg.sender == address(messenger) && messenger.xDomainMessageSender() == counterpart, "origin");
        _;
    }
    function lock() external payable { emit Locked(msg.sender, msg.value); }
    function finalizeWithdrawal(address to, uint256 n) external fromCounterpart { LeanOps.pay(to, n); }
}

// ---- arbitrary-call ----

// Users approve this router, and a route can be a token's transferFrom.
// flag: arbitrary-call
contract OpenRouteAggregator is Latched {
    using AssetOps for IAsset;
    struct Route { IAsset tokenIn; IAsset tokenOut; uint256 amountIn; uint256 minOut; address venue; bytes data; }
    function swap(Route calldata r) external locked returns (uint256 out) {
        r.tokenIn.safeTransferFrom(msg.sender, address(this), r.amountIn);
        r.tokenIn.safeApprove(r.venue, r.amountIn);
        Calls.invoke(r.venue, 0, r.data);
        out = r.tokenOut.balanceOf(address(this));
        require(out >= r.minOut, "slippage");
        r.tokenOut.safeTransfer(msg.sender, out);
    }
}

// The batch variant lacks the guard.
// flag: arbitrary-call
contract HalfGuardedAccount is Stewarded {
    struct Execution { address target; uint256 value; bytes data; }
    address public immutable entryPoint;
    constructor(address e) { entryPoint = e; }
    receive() external payable {}
    modifier entryPointOrSteward() { if (msg.sender != entryPoint) _checkSteward(); _; }
    function execute(Execution calldata e) external entryPointOrSteward { Calls.invoke(e.target, e.value, e.data); }
    function executeBatch(Execution[] calldata es) external {
        for (uint256 i; i < es.length; ++i) Calls.invoke(es[i].target, es[i].value, es[i].data);
    }
}

// The balance check does not stop a call to approve.
// flag: arbitrary-call
contract CallbackLoanPool is Latched {
    using AssetOps for IAsset;
    IAsset public immutable asset;
    mapping(address => uint256) public supplied;
    constructor(IAsset a) { asset = a; }
    function supply(uint256 n) external locked { asset.safeTransferFrom(msg.sender, address(this), n); supplied[msg.sender] += n; }
    function exit(uint256 n) external locked { supplied[msg.sender] -= n; asset.safeTransfer(msg.sender, n); }
    function borrow(uint256 n, address target, bytes calldata data) external locked {
        uint256 held = asset.balanceOf(address(this));
        asset.safeTransfer(msg.sender, n);
        Calls.invoke(target, 0, data);
        require(asset.balanceOf(address(this)) >= held, "unpaid");
    }
}

// An operation that was never scheduled has time zero, which counts as ready.
// flag: arbitrary-call
contract ZeroEtaTimelock is Stewarded {
    mapping(bytes32 => uint256) public readyAt;
    receive() external payable {}
    function schedule(bytes32 id) external stewardOnly { readyAt[id] = block.timestamp + 2 days; }
    function execute(address target, uint256 value, bytes calldata data, bytes32 salt) external {
        bytes32 id = keccak256(abi.encode(target, value, data, salt));
        require(readyAt[id] <= block.timestamp, "not ready");
        readyAt[id] = type(uint256).max;
        Calls.invoke(target, value, data);
    }
}

// The allowlist covers the spender, not the address that is called.
// flag: arbitrary-call
contract SpenderListZap is Stewarded {
    using AssetOps for IAsset;
    struct Step { address spender; address callTo; bytes callData; }
    mapping(address => bool) public listed;
    function list(address venue, bool on) external stewardOnly { listed[venue] = on; }
    function zap(IAsset token, uint256 n, Step calldata s) external {
        require(listed[s.spender], "venue");
        token.safeTransferFrom(msg.sender, address(this), n);
        token.safeApprove(s.spender, n);
        Calls.invoke(s.callTo, 0, s.callData);
    }
}

// The signature covers only the nonce and deadline, so any observer swaps in another call.
// flag: arbitrary-call
contract LooseIntentWallet is TypedData, Stewarded {
    bytes32 constant INTENT = keccak256("Intent(uint256 nonce,uint256 deadline)");
    event Executed(address target, uint256 value);
    receive() external payable {}
    function relay(address target, uint256 value, bytes calldata data, uint256 deadline, bytes calldata sig) external {
        require(block.timestamp <= deadline, "expired");
        if (_recover(_digest(keccak256(abi.encode(INTENT, nonces[steward]++, deadline))), sig) != steward) revert BadSignature();
        Calls.invoke(target, value, data);
        emit Executed(target, value);
    }
}

// The token's own address can call anything, and it holds the sale's stablecoins.
// flag: arbitrary-call
contract NotifyingSaleToken is Stewarded {
    address public immutable usd;
    mapping(address => uint256) public balanceOf;
    mapping(address => mapping(address => uint256)) public allowance;
    constructor(address u) { usd = u; }
    function buy(uint256 n) external { LeanOps.pull(usd, msg.sender, address(this), n); balanceOf[msg.sender] += n; }
    function collect(uint256 n) external stewardOnly { LeanOps.push(usd, steward, n); }
    function approveAndCall(address spender, uint256 n, bytes calldata data) external {
        require(spender != address(this), "self");
        allowance[msg.sender][spender] = n;
        Calls.invoke(spender, 0, data);
    }
}

// Packed commands are run in assembly by a contract that users approve.
// flag: arbitrary-call
contract PackedCommandRouter {
    function run(address token, uint256 n, bytes calldata program) external {
        LeanOps.pull(token, msg.sender, address(this), n);
        assembly {
            for { let at := program.offset } lt(at, add(program.offset, program.length)) {} {
                let head := calldataload(at)
                let size := and(shr(80, head), 0xffff)
                let p := mload(0x40)
                calldatacopy(p, add(at, 22), size)
                if iszero(call(gas(), shr(96, head), 0, p, size, 0, 0)) { revert(0, 0) }
                at := add(at, add(22, size))
            }
        }
    }
}

// Anyone stores a job, and anyone runs it from the contract that holds all the prepaid tokens.
// flag: arbitrary-call
contract PrepaidJobBoard {
    struct Job { address target; uint40 notBefore; uint56 bounty; bytes data; }
    address public immutable feeToken;
    Job[] private jobs;
    constructor(address t) { feeToken = t; }
    function post(Job calldata j) external { LeanOps.pull(feeToken, msg.sender, address(this), j.bounty); jobs.push(j); }
    function work(uint256 id) external {
        Job memory j = jobs[id];
        require(j.target != address(0) && block.timestamp >= j.notBefore, "not due");
        delete jobs[id];
        Calls.invoke(j.target, 0, j.data);
        LeanOps.push(feeToken, msg.sender, j.bounty);
    }
}

// There is no threshold, so an empty list of signatures passes.
// flag: arbitrary-call
contract ElasticQuorumSafe is TypedData {
    mapping(address => bool) public isSigner;
    constructor(address[] memory signers) { for (uint256 i; i < signers.length; ++i) isSigner[signers[i]] = true; }
    receive() external payable {}
    function exec(address target, uint256 value, bytes calldata data, bytes[] calldata sigs) external {
        _check(_digest(keccak256(abi.encode(target, value, keccak256(data), nonces[address(this)]++))), sigs);
        Calls.invoke(target, value, data);
    }
    function _check(bytes32 digest, bytes[] calldata sigs) private view {
        address last;
        for (uint256 i; i < sigs.length; ++i) {
            address who = _recover(digest, sigs[i]);
            if (who <= last || !isSigner[who]) revert BadSignature();
            last = who;
        }
    }
}

// The public multicall reaches the self-only executor as the contract itself.
// flag: arbitrary-call
contract SelfBatchingTreasury is Stewarded {
    receive() external payable {}
    modifier selfOrSteward() { if (msg.sender != address(this)) _checkSteward(); _; }
    function execute(address target, uint256 value, bytes calldata data) external selfOrSteward returns (bytes memory) {
        return Calls.invoke(target, value, data);
    }
    function multicall(bytes[] calldata calls) external returns (bytes[] memory out) {
        out = new bytes[](calls.length);
        for (uint256 i; i < calls.length; ++i) out[i] = Calls.invoke(address(this), 0, calls[i]);
    }
}

// Blocking the collateral token leaves the users' approvals of the debt token exposed.
// flag: arbitrary-call
contract HookedCreditDesk is Latched {
    address public immutable collateral;
    address public immutable debtToken;
    mapping(address => uint256) public pledged;
    mapping(address => uint256) public repaid;
    constructor(address c, address d) { collateral = c; debtToken = d; }
    function repay(uint256 n) external locked { LeanOps.pull(debtToken, msg.sender, address(this), n); repaid[msg.sender] += n; }
    function pledge(uint256 n, bytes calldata hook) external locked {
        if (hook.length != 0) {
            (address target, bytes memory data) = abi.decode(hook, (address, bytes));
            require(target != collateral && target != address(this), "blocked");
            Calls.invoke(target, 0, data);
        }
        LeanOps.pull(collateral, msg.sender, address(this), n);
        pledged[msg.sender] += n;
    }
}

// pass: arbitrary-call
contract EntryPointAccount {
    struct Execution { address target; uint256 value; bytes data; }
    struct Layout { address holder; }
    error Unauthorized();
    bytes32 constant SLOT = keccak256(abi.encode(uint256(keccak256("account.storage.Core")) - 1)) & ~bytes32(uint256(0xff));
    address public immutable entryPoint;
    constructor(address e, address holder) { entryPoint = e; _layout().holder = holder; }
    function _layout() private pure returns (Layout storage $) { bytes32 s = SLOT; assembly { $.slot := s } }
    receive() external payable {}
    function executeBatch(Execution[] calldata es) external payable {
        bool allowed = msg.sender == entryPoint || msg.sender == _layout().holder || msg.sender == address(this);
        if (!allowed) revert Unauthorized();
        for (uint256 i; i < es.length; ++i) Calls.invoke(es[i].target, es[i].value, es[i].data);
    }
}

// pass: arbitrary-call
contract OpenExecutorTimelock is Stewarded {
    enum Phase { Unset, Waiting, Ready, Done }
    mapping(bytes32 => uint256) public readyAt;
    receive() external payable {}
    function phase(bytes32 id) public view returns (Phase) {
        uint256 t = readyAt[id];
        return t == 0 ? Phase.Unset : t == 1 ? Phase.Done : t > block.timestamp ? Phase.Waiting : Phase.Ready;
    }
    function schedule(bytes32 id) external stewardOnly { require(phase(id) == Phase.Unset); readyAt[id] = block.timestamp + 2 days; }
    function execute(address target, uint256 value, bytes calldata data, bytes32 salt) external {
        bytes32 id = keccak256(abi.encode(target, value, data, salt));
        require(phase(id) == Phase.Ready, "not ready");
        readyAt[id] = 1;
        Calls.invoke(target, value, data);
    }
}

// pass: arbitrary-call
contract FixedQuorumSafe is TypedData {
    mapping(address => bool) public isSigner;
    uint256 public immutable threshold;
    constructor(address[] memory signers) {
        threshold = signers.length / 2 + 1;
        for (uint256 i; i < signers.length; ++i) isSigner[signers[i]] = true;
    }
    receive() external payable {}
    function exec(address target, uint256 value, bytes calldata data, bytes[] calldata sigs) external {
        _check(_digest(keccak256(abi.encode(target, value, keccak256(data), nonces[address(this)]++))), sigs);
        Calls.invoke(target, value, data);
    }
    function _check(bytes32 digest, bytes[] calldata sigs) private view {
        require(sigs.length >= threshold, "quorum");
        address last;
        for (uint256 i; i < sigs.length; ++i) {
            address who = _recover(digest, sigs[i]);
            if (who <= last || !isSigner[who]) revert BadSignature();
            last = who;
        }
    }
}

// It holds nothing: all value that comes in goes out in the same call.
// pass: arbitrary-call
contract StatelessBatcher {
    struct Request { address target; bool mayFail; uint256 value; bytes data; }
    struct Outcome { bool ok; bytes ret; }
    function aggregate(Request[] calldata rs) external payable returns (Outcome[] memory out) {
        out = new Outcome[](rs.length);
        uint256 spent;
        for (uint256 i; i < rs.length; ++i) {
            spent += rs[i].value;
            (out[i].ok, out[i].ret) = rs[i].target.call{value: rs[i].value}(rs[i].data);
            require(out[i].ok || (rs[i].mayFail && rs[i].value == 0), "call failed");
        }
        require(spent == msg.value, "value mismatch");
    }
}

// pass: arbitrary-call
contract VettedVenueRouter is Stewarded, Latched {
    using AssetOps for IAsset;
    mapping(address => mapping(bytes4 => bool)) public vetted;
    function vet(address venue, bytes4 selector, bool on) external stewardOnly { vetted[venue][selector] = on; }
    function swap(IAsset token, uint256 n, address venue, bytes calldata data) external locked {
        require(vetted[venue][bytes4(data[:4])], "venue");
        token.safeTransferFrom(msg.sender, address(this), n);
        token.safeApprove(venue, n);
        Calls.invoke(venue, 0, data);
        token.safeApprove(venue, 0);
    }
}

// The calldata is the caller's, but the target is fixed.
// pass: arbitrary-call
contract SingleVenueAdapter is Latched {
    using AssetOps for IAsset;
    address public immutable venue;
    constructor(address v) { venue = v; }
    function trade(IAsset token, uint256 n, bytes calldata quote) external locked {
        token.safeTransferFrom(msg.sender, address(this), n);
        token.safeApprove(venue, n);
        Calls.invoke(venue, 0, quote);
        token.safeApprove(venue, 0);
        token.safeTransfer(msg.sender, token.balanceOf(address(this)));
    }
}

// The target is the caller's, but the function is a fixed receiver hook.
// pass: arbitrary-call
contract HookedCreditLedger is Latched {
    address public immutable token;
    mapping(address => uint256) public credit;
    constructor(address t) { token = t; }
    function fund(uint256 n) external locked { LeanOps.pull(token, msg.sender, address(this), n); credit[msg.sender] += n; }
    function cashOut(uint256 n) external locked { credit[msg.sender] -= n; LeanOps.push(token, msg.sender, n); }
    function transferAndCall(address to, uint256 n, bytes calldata data) external locked {
        credit[msg.sender] -= n;
        credit[to] += n;
        bytes memory ret = Calls.invoke(to, 0, abi.encodeWithSignature("onCreditReceived(address,uint256,bytes)", msg.sender, n, data));
        require(abi.decode(ret, (bytes4)) == bytes4(keccak256("onCreditReceived(address,uint256,bytes)")), "refused");
    }
}

// The simulation always reverts.
// pass: arbitrary-call
contract SimulatingWallet is Stewarded {
    error Simulated(bool ok, uint256 gasUsed, bytes ret);
    receive() external payable {}
    function execute(address target, uint256 value, bytes calldata data) external stewardOnly { Calls.invoke(target, value, data); }
    function simulate(address target, uint256 value, bytes calldata data) external {
        uint256 start = gasleft();
        (bool ok, bytes memory ret) = target.call{value: value}(data);
        revert Simulated(ok, start - gasleft(), ret);
    }
}

// Each whole call is a leaf under a root that the steward set.
// pass: arbitrary-call
contract RootedActionRunner is Stewarded {
    bytes32 public root;
    mapping(bytes32 => bool) public ran;
    receive() external payable {}
    function publish(bytes32 r) external stewardOnly { root = r; }
    function run(uint256 index, address target, uint256 value, bytes calldata data, bytes32[] calldata proof) external {
        bytes32 leaf = keccak256(abi.encode(index, target, value, keccak256(data)));
        require(!ran[leaf] && Branches.rootOf(proof, leaf) == root, "not approved");
        ran[leaf] = true;
        Calls.invoke(target, value, data);
    }
}

// pass: arbitrary-call
contract CouncilProposals {
    struct Proposal { address target; uint8 ayes; bool executed; uint256 value; bytes data; }
    mapping(address => bool) public seated;
    mapping(uint256 => mapping(address => bool)) public voted;
    Proposal[] private proposals;
    constructor(address[5] memory council) { for (uint256 i; i < 5; ++i) seated[council[i]] = true; }
    receive() external payable {}
    function propose(address target, uint256 value, bytes calldata data) external { proposals.push(Proposal(target, 0, false, value, data)); }
    function vote(uint256 id) external {
        require(seated[msg.sender] && !voted[id][msg.sender], "no vote");
        voted[id][msg.sender] = true;
        ++proposals[id].ayes;
    }
    function execute(uint256 id) external {
        Proposal storage p = proposals[id];
        require(p.ayes >= 3 && !p.executed, "not passed");
        p.executed = true;
        Calls.invoke(p.target, p.value, p.data);
    }
}

// pass: arbitrary-call
contract TokenBoundLocker {
    error NotHolder();
    ICollectible public immutable collection;
    uint256 public immutable tokenId;
    uint256 public state;
    constructor(ICollectible c, uint256 id) { collection = c; tokenId = id; }
    receive() external payable {}
    function holder() public view returns (address) { return collection.ownerOf(tokenId); }
    function execute(address to, uint256 value, bytes calldata data) external payable returns (bytes memory) {
        if (msg.sender != holder()) revert NotHolder();
        ++state;
        return Calls.invoke(to, value, data);
    }
}

// The sender signs the whole request, and is appended to it.
// pass: arbitrary-call
contract SignedMetaForwarder is TypedData {
    struct Request { address from; address to; uint256 value; uint48 deadline; bytes data; }
    bytes32 constant REQUEST = keccak256("Request(address from,address to,uint256 value,uint48 deadline,bytes data,uint256 nonce)");
    function forward(Request calldata r, bytes calldata sig) external payable returns (bytes memory) {
        require(msg.value == r.value && block.timestamp <= r.deadline, "request");
        if (_recover(_digest(_hash(r, nonces[r.from]++)), sig) != r.from) revert BadSignature();
        return Calls.invoke(r.to, r.value, abi.encodePacked(r.data, r.from));
    }
    function _hash(Request calldata r, uint256 nonce) private pure returns (bytes32) {
        return keccak256(abi.encode(REQUEST, r.from, r.to, r.value, r.deadline, keccak256(r.data), nonce));
    }
}
