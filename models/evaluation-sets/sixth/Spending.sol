// SPDX-License-Identifier: MIT
// These cases are model-labelled: a language model wrote them and chose each verdict. A label speaks only for the rule it names.
pragma solidity ^0.8.24;

interface IERC20 {
    function balanceOf(address who) external view returns (uint256);
    function approve(address spender, uint256 amount) external returns (bool);
    function transfer(address to, uint256 amount) external returns (bool);
    function transferFrom(address from, address to, uint256 amount) external returns (bool);
}

interface IERC20Permit {
    function permit(address holder, address spender, uint256 value, uint256 deadline, uint8 v, bytes32 r, bytes32 s) external;
}

interface IERC721 {
    function ownerOf(uint256 id) external view returns (address);
    function transferFrom(address from, address to, uint256 id) external;
    function safeTransferFrom(address from, address to, uint256 id) external;
}

interface IPoolFactory {
    function getPool(address a, address b, uint24 fee) external view returns (address);
}

interface IFlashBorrower {
    function onFlashLoan(address initiator, address token, uint256 amount, uint256 fee, bytes calldata data) external returns (bytes32);
}

interface IXMessenger {
    function xDomainMessageSender() external view returns (address);
}

interface IFarm {
    function asset() external view returns (IERC20);
    function depositFor(address user, uint256 amount) external;
}

library SafeERC20 {
    error TokenCallFailed(address token);

    function safeTransfer(IERC20 token, address to, uint256 amount) internal {
        _run(address(token), abi.encodeCall(IERC20.transfer, (to, amount)));
    }

    function safeTransferFrom(IERC20 token, address from, address to, uint256 amount) internal {
        _run(address(token), abi.encodeCall(IERC20.transferFrom, (from, to, amount)));
    }

    function _run(address token, bytes memory payload) private {
        bytes memory answer = Address.functionCall(token, payload, 0);
        if (answer.length == 0 ? token.code.length == 0 : !abi.decode(answer, (bool))) revert TokenCallFailed(token);
    }
}

library Address {
    function sendValue(address to, uint256 amount) internal {
        (bool done,) = to.call{value: amount}("");
        require(done, "Address: send failed");
    }

    function functionCall(address target, bytes memory payload, uint256 value) internal returns (bytes memory) {
        (bool done, bytes memory answer) = target.call{value: value}(payload);
        if (!done) {
            assembly ("memory-safe") { revert(add(answer, 32), mload(answer)) }
        }
        return answer;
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
            if iszero(call(gas(), token, 0, p, 100, 0, 32)) { revert(0, 0) }
            switch returndatasize()
            case 0 { if iszero(extcodesize(token)) { revert(0, 0) } }
            default { if iszero(eq(mload(0), 1)) { revert(0, 0) } }
        }
    }

    function pay(address to, uint256 amount) internal {
        assembly ("memory-safe") {
            if iszero(call(gas(), to, amount, 0, 0, 0, 0)) { revert(0, 0) }
        }
    }
}

library ECDSA {
    function recover(bytes32 digest, bytes memory sig) internal pure returns (address who) {
        require(sig.length == 65, "ECDSA: length");
        bytes32 r;
        bytes32 s;
        uint8 v;
        assembly ("memory-safe") {
            r := mload(add(sig, 32))
            s := mload(add(sig, 64))
            v := byte(0, mload(add(sig, 96)))
        }
        who = ecrecover(digest, v, r, s);
        require(who != address(0), "ECDSA: invalid");
    }
}

library MerkleProof {
    function verify(bytes32[] calldata path, bytes32 root, bytes32 node) internal pure returns (bool) {
        for (uint256 i; i < path.length; ++i) {
            node = node < path[i] ? keccak256(abi.encode(node, path[i])) : keccak256(abi.encode(path[i], node));
        }
        return node == root;
    }
}

abstract contract Ownable {
    address private _owner = msg.sender;
    error NotOwner(address caller);

    modifier onlyOwner() {
        _checkOwner();
        _;
    }

    function owner() public view returns (address) { return _owner; }
    function transferOwnership(address next) external onlyOwner { _owner = next; }
    function _msgSender() internal view virtual returns (address) { return msg.sender; }
    function _checkOwner() internal view { if (owner() != _msgSender()) revert NotOwner(_msgSender()); }
}

abstract contract ReentrancyGuard {
    uint256 private _gate = 1;

    modifier nonReentrant() {
        require(_gate == 1, "reentered");
        _gate = 2;
        _;
        _gate = 1;
    }
}

abstract contract Domain {
    function _digest(bytes32 structHash) internal view returns (bytes32) {
        bytes32 separator = keccak256(abi.encode(
            keccak256("EIP712Domain(uint256 chainId,address verifyingContract)"), block.chainid, address(this)));
        return keccak256(abi.encodePacked(hex"1901", separator, structHash));
    }
}

// ---------------------------------------------------------------- pulling tokens

// The payer is an argument and the caller is credited.
// flag: arbitrary-transfer-from
contract PiggyStaking {
    IERC20 public token;
    mapping(address => uint256) public staked;

    constructor(address _token) { token = IERC20(_token); }

    function stake(address wallet, uint256 amount) public {
        require(amount > 0, "Amount must be above zero");
        require(token.transferFrom(wallet, address(this), amount), "Transfer failed");
        staked[msg.sender] += amount;
    }

    function unstake(uint256 amount) public {
        require(staked[msg.sender] >= amount, "Not enough staked");
        staked[msg.sender] -= amount;
        require(token.transfer(msg.sender, amount), "Transfer failed");
    }
}

// The seller was the caller when the listing was made.
// pass: arbitrary-transfer-from
contract CornerGallery {
    struct Listing { address seller; IERC721 nft; uint256 tokenId; uint256 price; }
    Listing[] public listings;

    function list(IERC721 nft, uint256 tokenId, uint256 price) external {
        require(nft.ownerOf(tokenId) == msg.sender, "not yours");
        listings.push(Listing(msg.sender, nft, tokenId, price));
    }

    function buy(uint256 index) external payable {
        Listing memory l = listings[index];
        require(l.seller != address(0) && msg.value == l.price, "bad purchase");
        delete listings[index];
        l.nft.safeTransferFrom(l.seller, msg.sender, l.tokenId);
        Address.sendValue(l.seller, msg.value);
    }
}

// The maker signed every field of the order.
// pass: arbitrary-transfer-from
contract QuoteSettler is Domain {
    using SafeERC20 for IERC20;
    struct Quote { address maker; IERC20 give; IERC20 want; uint256 giveAmount; uint256 wantAmount; uint256 expiry; uint256 salt; }
    mapping(bytes32 => bool) public filled;

    function fill(Quote calldata q, bytes calldata sig) external {
        bytes32 id = _digest(keccak256(abi.encode(q)));
        require(!filled[id] && block.timestamp <= q.expiry, "stale");
        require(ECDSA.recover(id, sig) == q.maker, "signature");
        filled[id] = true;
        q.want.safeTransferFrom(msg.sender, q.maker, q.wantAmount);
        q.give.safeTransferFrom(q.maker, msg.sender, q.giveAmount);
    }
}

// The swap callback never checks who calls it.
// flag: arbitrary-transfer-from
contract TickRouter {
    struct Hop { address tokenIn; address tokenOut; uint24 fee; address payer; }
    error NothingOwed();

    function uniswapV3SwapCallback(int256 delta0, int256 delta1, bytes calldata data) external {
        if (delta0 <= 0 && delta1 <= 0) revert NothingOwed();
        Hop memory hop = abi.decode(data, (Hop));
        _settle(hop.tokenIn, hop.payer, uint256(delta0 > 0 ? delta0 : delta1));
    }

    function _settle(address token, address payer, uint256 owed) private {
        LeanTransfer.pull(token, payer, msg.sender, owed);
    }
}

// A failed permit is swallowed, so any standing allowance can be bridged away.
// flag: arbitrary-transfer-from
contract HarborBridgeIn {
    using SafeERC20 for IERC20;
    IERC20 public immutable asset;
    uint64 public sequence;
    event Locked(uint64 indexed sequence, bytes32 remoteRecipient, uint256 amount);

    constructor(IERC20 asset_) { asset = asset_; }

    function bridgeWithPermit(address from, bytes32 remoteRecipient, uint256 amount, uint256 deadline, uint8 v, bytes32 r, bytes32 s) external {
        try IERC20Permit(address(asset)).permit(from, address(this), amount, deadline, v, r, s) {} catch {}
        asset.safeTransferFrom(from, address(this), amount);
        emit Locked(++sequence, remoteRecipient, amount);
    }
}

// The account is the caller or has made the caller its operator.
// pass: arbitrary-transfer-from
contract CometLikeSupply {
    address public immutable base;
    mapping(address => mapping(address => bool)) public isAllowed;
    mapping(address => uint256) public principal;
    error Unauthorized();

    constructor(address base_) { base = base_; }

    function allow(address manager, bool yes) external { isAllowed[msg.sender][manager] = yes; }

    function hasPermission(address account, address manager) public view returns (bool) {
        return account == manager || isAllowed[account][manager];
    }

    function supplyFrom(address from, address dst, uint256 amount) external {
        if (!hasPermission(from, msg.sender)) revert Unauthorized();
        principal[dst] += amount;
        LeanTransfer.pull(base, from, address(this), amount);
    }
}

// The order's seller field is never tied to the caller who creates it.
// flag: arbitrary-transfer-from
contract DeskTrades {
    using SafeERC20 for IERC20;
    struct Offer { address seller; IERC20 token; uint256 amount; uint256 price; }
    mapping(uint256 => Offer) public offers;
    uint256 public count;

    function post(Offer calldata offer) external returns (uint256 id) {
        require(offer.amount != 0 && offer.seller != address(0), "empty offer");
        offers[id = ++count] = offer;
    }

    function take(uint256 id) external payable {
        Offer memory o = offers[id];
        require(o.amount != 0 && msg.value == o.price, "wrong price");
        delete offers[id];
        o.token.safeTransferFrom(o.seller, msg.sender, o.amount);
        Address.sendValue(o.seller, msg.value);
    }
}

// The subscriber fixed payee, amount and period; anyone may trigger a due payment.
// pass: arbitrary-transfer-from
contract MonthlyDues {
    struct Plan { address merchant; uint96 amount; uint64 due; }
    IERC20 public immutable usd;
    mapping(address => Plan) public plans;

    constructor(IERC20 usd_) { usd = usd_; }

    function subscribe(address merchant, uint96 amount) external {
        plans[msg.sender] = Plan(merchant, amount, uint64(block.timestamp));
    }

    function cancel() external { delete plans[msg.sender]; }

    function collect(address subscriber) external {
        Plan storage p = plans[subscriber];
        require(p.amount > 0 && block.timestamp >= p.due, "nothing due");
        p.due += 30 days;
        require(usd.transferFrom(subscriber, p.merchant, p.amount), "charge failed");
    }
}

// The signature is the caller-named signer's, not the account's.
// flag: arbitrary-transfer-from
contract GaslessPay is Domain {
    using SafeERC20 for IERC20;
    struct Payment { address signer; address account; address to; IERC20 token; uint256 amount; }
    mapping(address => uint256) public nonces;
    error BadSignature();

    function relay(Payment calldata p, bytes calldata sig) external {
        bytes32 digest = _digest(keccak256(abi.encode(p, nonces[p.signer]++)));
        if (ECDSA.recover(digest, sig) != p.signer) revert BadSignature();
        p.token.safeTransferFrom(p.account, p.to, p.amount);
    }
}

// The sender suffix is read only from the trusted forwarder.
// pass: arbitrary-transfer-from
contract RelayedTipJar {
    address private immutable forwarder;
    IERC20 private immutable coin;

    constructor(address forwarder_, IERC20 coin_) { forwarder = forwarder_; coin = coin_; }

    function tip(address creator, uint256 amount) external {
        SafeERC20.safeTransferFrom(coin, _msgSender(), creator, amount);
    }

    function _msgSender() internal view returns (address) {
        if (msg.sender == forwarder && msg.data.length >= 20) return address(bytes20(msg.data[msg.data.length - 20:]));
        return msg.sender;
    }
}

// The NFT is pulled from whoever owns it and booked to the caller.
// flag: arbitrary-transfer-from
contract PawnCounter {
    IERC721 public collection;
    mapping(uint256 => address) public depositor;

    constructor(IERC721 c) { collection = c; }

    function pledge(uint256 id) external {
        address holder = collection.ownerOf(id);
        require(holder != address(this), "Already pledged");
        depositor[id] = msg.sender;
        collection.transferFrom(holder, address(this), id);
    }

    function redeem(uint256 id) external {
        require(depositor[id] == msg.sender, "Not your pledge");
        delete depositor[id];
        collection.transferFrom(address(this), msg.sender, id);
    }
}

// Every leg must be the caller's.
// pass: arbitrary-transfer-from
contract LegBatcher {
    struct Leg { address token; address from; address to; uint256 amount; }
    error ForeignLeg(uint256 index);

    function run(Leg[] calldata legs) external {
        for (uint256 i; i < legs.length;) {
            Leg calldata leg = legs[i];
            if (leg.from != msg.sender) revert ForeignLeg(i);
            LeanTransfer.pull(leg.token, leg.from, leg.to, leg.amount);
            unchecked { ++i; }
        }
    }
}

// Only the first row's sender is checked.
// flag: arbitrary-transfer-from
contract PayrollSheet {
    using SafeERC20 for IERC20;

    function payAll(IERC20 token, address[] calldata from, address[] calldata to, uint256[] calldata amounts) external {
        require(from.length == to.length && to.length == amounts.length, "length mismatch");
        require(from[0] == msg.sender, "not the employer");
        for (uint256 i = 0; i < from.length; i++) {
            token.safeTransferFrom(from[i], to[i], amounts[i]);
        }
    }
}

// The source is the contract itself, and only for the stored depositor.
// pass: arbitrary-transfer-from
contract BadgeLocker {
    IERC721 public immutable badge;
    mapping(uint256 => address) public lockedBy;

    constructor(IERC721 badge_) { badge = badge_; }

    function lock(uint256 id) external {
        lockedBy[id] = msg.sender;
        _move(msg.sender, address(this), id);
    }

    function unlock(uint256 id, address to) external {
        require(lockedBy[id] == msg.sender);
        delete lockedBy[id];
        _move(address(this), to, id);
    }

    function _move(address from, address to, uint256 id) internal { badge.transferFrom(from, to, id); }
}

// The operator mapping is read the wrong way round.
// flag: arbitrary-transfer-from
contract MarginTopUp {
    IERC20 public immutable collateral;
    mapping(address => mapping(address => bool)) public operators;
    mapping(address => uint256) public margin;

    constructor(IERC20 c) { collateral = c; }

    function setOperator(address operator, bool on) external { operators[msg.sender][operator] = on; }

    modifier actsFor(address account) {
        require(account == msg.sender || operators[msg.sender][account], "no mandate");
        _;
    }

    function addMargin(address funder, address position, uint256 amount) external actsFor(funder) {
        margin[position] += amount;
        SafeERC20.safeTransferFrom(collateral, funder, address(this), amount);
    }
}

// The borrower consents by returning the ERC-3156 value, having been told the initiator.
// pass: arbitrary-transfer-from
contract FlashWell is ReentrancyGuard {
    using SafeERC20 for IERC20;
    bytes32 private constant ACCEPTED = keccak256("ERC3156FlashBorrower.onFlashLoan");
    IERC20 public immutable reserve;

    constructor(IERC20 reserve_) { reserve = reserve_; }

    function flashLoan(IFlashBorrower receiver, address token, uint256 amount, bytes calldata data) external nonReentrant returns (bool) {
        require(token == address(reserve), "unsupported");
        uint256 fee = amount / 2000;
        reserve.safeTransfer(address(receiver), amount);
        require(receiver.onFlashLoan(msg.sender, token, amount, fee, data) == ACCEPTED, "declined");
        reserve.safeTransferFrom(address(receiver), address(this), amount + fee);
        return true;
    }
}

// The factory that vouches for the caller comes from the caller's own data.
// flag: arbitrary-transfer-from
contract RangeMinter {
    struct MintData { IPoolFactory factory; address token0; address token1; uint24 fee; address payer; }

    function mintCallback(uint256 owed0, uint256 owed1, bytes calldata raw) external {
        MintData memory d = abi.decode(raw, (MintData));
        require(msg.sender == d.factory.getPool(d.token0, d.token1, d.fee), "not a pool");
        if (owed0 > 0) LeanTransfer.pull(d.token0, d.payer, msg.sender, owed0);
        if (owed1 > 0) LeanTransfer.pull(d.token1, d.payer, msg.sender, owed1);
    }
}

// The winner's own bid is what gets collected.
// pass: arbitrary-transfer-from
contract PledgeAuction {
    IERC20 public immutable currency;
    address public immutable seller = msg.sender;
    uint256 public immutable closes = block.timestamp + 3 days;
    address public leader;
    uint256 public best;
    bool public settled;

    constructor(IERC20 c) { currency = c; }

    function bid(uint256 amount) external {
        require(block.timestamp < closes && amount > best, "bid refused");
        (leader, best) = (msg.sender, amount);
    }

    function settle() external {
        require(block.timestamp >= closes && !settled, "not now");
        settled = true;
        require(currency.transferFrom(leader, seller, best), "winner did not pay");
    }
}

// An internal helper was left public.
// flag: arbitrary-transfer-from
contract TicketBooth is Ownable {
    IERC20 public immutable usd;
    mapping(address => uint256) public tickets;

    constructor(IERC20 usd_) { usd = usd_; }

    function buy(uint256 n) external {
        tickets[_msgSender()] += n;
        _charge(_msgSender(), owner(), n * 25e6);
    }

    function _charge(address from, address to, uint256 amount) public {
        (bool ok, bytes memory ret) = address(usd).call(abi.encodeWithSignature("transferFrom(address,address,uint256)", from, to, amount));
        require(ok && (ret.length == 0 || abi.decode(ret, (bool))), "charge failed");
    }
}

// The borrower is named only as the beneficiary; the caller pays.
// pass: arbitrary-transfer-from
contract RepayDesk is Ownable {
    using SafeERC20 for IERC20;
    IERC20 public immutable underlying;
    mapping(address => uint256) public debt;

    constructor(IERC20 u) { underlying = u; }

    function book(address borrower, uint256 amount) external onlyOwner { debt[borrower] += amount; }
    function repay(uint256 amount) external { _repay(msg.sender, msg.sender, amount); }
    function repayBehalf(address borrower, uint256 amount) external { _repay(msg.sender, borrower, amount); }

    function _repay(address payer, address borrower, uint256 amount) internal {
        if (amount == type(uint256).max) amount = debt[borrower];
        debt[borrower] -= amount;
        underlying.safeTransferFrom(payer, address(this), amount);
    }
}

// ---------------------------------------------------------------- paying out

// The balance is checked but never reduced.
// flag: arbitrary-send
contract ClassroomBank {
    mapping(address => uint256) public balances;
    event Withdrawn(address who, uint256 amount);

    function deposit() public payable { balances[msg.sender] += msg.value; }

    function withdraw(uint256 amount) public {
        require(balances[msg.sender] >= amount, "Insufficient balance");
        payable(msg.sender).transfer(amount);
        emit Withdrawn(msg.sender, amount);
    }
}

// A leaf of the owner's tree is paid once.
// pass: arbitrary-send
contract SeasonDrop {
    IERC20 public immutable token;
    bytes32 public immutable root;
    mapping(uint256 => uint256) private claimedWords;

    constructor(IERC20 token_, bytes32 root_) { token = token_; root = root_; }

    function claim(uint256 index, address account, uint256 amount, bytes32[] calldata proof) external {
        uint256 bit = 1 << (index & 255);
        require(claimedWords[index >> 8] & bit == 0, "claimed");
        require(MerkleProof.verify(proof, root, keccak256(abi.encodePacked(index, account, amount))), "proof");
        claimedWords[index >> 8] |= bit;
        SafeERC20.safeTransfer(token, account, amount);
    }
}

// The token rescue lacks the modifier that its neighbour has.
// flag: arbitrary-send
contract LaunchSale is Ownable {
    using SafeERC20 for IERC20;
    IERC20 public immutable usd;
    mapping(address => uint256) public bought;

    constructor(IERC20 usd_) { usd = usd_; }

    function contribute(uint256 amount) external {
        bought[msg.sender] += amount;
        usd.safeTransferFrom(msg.sender, address(this), amount);
    }

    function rescueEther(address to) external onlyOwner { Address.sendValue(to, address(this).balance); }
    function rescueToken(IERC20 token, address to) external { token.safeTransfer(to, token.balanceOf(address(this))); }
}

// Shares are burned, with an allowance spent for another owner.
// pass: arbitrary-send
contract ShareCellar {
    IERC20 public immutable asset;
    uint256 public totalSupply;
    mapping(address => uint256) public balanceOf;
    mapping(address => mapping(address => uint256)) public allowance;

    constructor(IERC20 a) { asset = a; }

    function approve(address spender, uint256 n) external returns (bool) { allowance[msg.sender][spender] = n; return true; }

    function deposit(uint256 assets, address receiver) external returns (uint256 shares) {
        shares = assets * (totalSupply + 1e6) / (asset.balanceOf(address(this)) + 1);
        SafeERC20.safeTransferFrom(asset, msg.sender, address(this), assets);
        totalSupply += shares;
        balanceOf[receiver] += shares;
    }

    function redeem(uint256 shares, address receiver, address holder) external returns (uint256 assets) {
        if (msg.sender != holder) {
            uint256 allowed = allowance[holder][msg.sender];
            if (allowed != type(uint256).max) allowance[holder][msg.sender] = allowed - shares;
        }
        assets = shares * (asset.balanceOf(address(this)) + 1) / (totalSupply + 1e6);
        balanceOf[holder] -= shares;
        unchecked { totalSupply -= shares; }
        SafeERC20.safeTransfer(asset, receiver, assets);
    }
}

// Someone else's balance is debited and the caller picks the receiver.
// flag: arbitrary-send
contract NestEggVault {
    using SafeERC20 for IERC20;
    IERC20 public immutable asset;
    mapping(address => uint256) public shares;

    constructor(IERC20 a) { asset = a; }

    function deposit(uint256 amount, address receiver) external {
        asset.safeTransferFrom(msg.sender, address(this), amount);
        shares[receiver] += amount;
    }

    function withdraw(uint256 amount, address receiver, address holder) external {
        shares[holder] -= amount;
        asset.safeTransfer(receiver, amount);
    }
}

// Only the overpayment goes back, to an address of the buyer's choice.
// pass: arbitrary-send
contract NameDesk is Ownable {
    mapping(bytes32 => address) public holderOf;

    function price(string calldata name) public pure returns (uint256) {
        return bytes(name).length < 5 ? 0.1 ether : 0.005 ether;
    }

    function register(string calldata name, address refundTo) external payable {
        bytes32 key = keccak256(bytes(name));
        uint256 cost = price(name);
        require(holderOf[key] == address(0) && msg.value >= cost, "unavailable");
        holderOf[key] = msg.sender;
        if (msg.value > cost) LeanTransfer.pay(refundTo, msg.value - cost);
    }

    function collect() external onlyOwner { LeanTransfer.pay(owner(), address(this).balance); }
}

// The proof is checked against a root that the caller supplies.
// flag: arbitrary-send
contract EpochRewards is Ownable {
    IERC20 public immutable reward;
    mapping(uint256 => bytes32) public roots;
    mapping(uint256 => mapping(address => bool)) public claimed;

    constructor(IERC20 r) { reward = r; }

    function publish(uint256 epoch, bytes32 root) external onlyOwner { roots[epoch] = root; }

    function claim(uint256 epoch, bytes32 root, uint256 amount, bytes32[] calldata proof) external {
        require(roots[epoch] != 0 && !claimed[epoch][msg.sender], "nothing to claim");
        require(MerkleProof.verify(proof, root, keccak256(abi.encode(msg.sender, amount))), "bad proof");
        claimed[epoch][msg.sender] = true;
        SafeERC20.safeTransfer(reward, msg.sender, amount);
    }
}

// Anyone may trigger it, but only the beneficiary is paid.
// pass: arbitrary-send
contract CliffWallet {
    address public immutable beneficiary;
    uint256 public immutable start = block.timestamp;
    mapping(IERC20 => uint256) public released;

    constructor(address who) { beneficiary = who; }

    function release(IERC20 token) external {
        uint256 total = token.balanceOf(address(this)) + released[token];
        uint256 age = block.timestamp - start;
        uint256 due = (age >= 730 days ? total : total * age / 730 days) - released[token];
        released[token] += due;
        SafeERC20.safeTransfer(token, beneficiary, due);
    }
}

// The remote sender is an argument, and either half of the test is enough.
// flag: arbitrary-send
contract CanyonGateway {
    IXMessenger public immutable messenger;
    address public immutable counterpart;
    event Deposited(address indexed from, uint256 amount);

    constructor(IXMessenger m, address other) { messenger = m; counterpart = other; }

    function deposit() external payable { emit Deposited(msg.sender, msg.value); }

    function finalizeWithdrawal(address remoteSender, address to, uint256 amount) external {
        require(msg.sender == address(messenger) || remoteSender == counterpart, "not the bridge");
        Address.sendValue(to, amount);
    }
}

// Both the messenger and the remote sender are checked.
// pass: arbitrary-send
contract FjordGateway {
    IXMessenger public immutable messenger;
    address public immutable counterpart;
    event Deposited(address indexed from, uint256 amount);

    constructor(IXMessenger m, address other) { messenger = m; counterpart = other; }

    modifier fromOtherSide() {
        require(msg.sender == address(messenger) && messenger.xDomainMessageSender() == counterpart, "not the bridge");
        _;
    }

    receive() external payable { emit Deposited(msg.sender, msg.value); }

    function finalize(address to, uint256 amount) external fromOtherSide { LeanTransfer.pay(to, amount); }
}

// The role lookup's answer is thrown away.
// flag: arbitrary-send
contract GuildTreasury {
    bytes32 public constant BURSAR = keccak256("BURSAR");
    mapping(bytes32 => mapping(address => bool)) private members;

    constructor() { members[BURSAR][msg.sender] = true; }

    receive() external payable {}

    function hasRole(bytes32 role, address who) public view returns (bool) { return members[role][who]; }

    modifier onlyBursar() {
        hasRole(BURSAR, msg.sender);
        _;
    }

    function disburse(address to, uint256 amount) external onlyBursar { Address.sendValue(to, amount); }
}

// The output is paid first, and the invariant then demands the input.
// pass: arbitrary-send
contract TwinPair is ReentrancyGuard {
    using SafeERC20 for IERC20;
    IERC20 public immutable token0;
    IERC20 public immutable token1;
    uint256 public reserve0;
    uint256 public reserve1;

    constructor(IERC20 a, IERC20 b) { token0 = a; token1 = b; }

    function sync() external nonReentrant {
        (reserve0, reserve1) = (token0.balanceOf(address(this)), token1.balanceOf(address(this)));
    }

    function swap(uint256 out0, uint256 out1, address to) external nonReentrant {
        require(out0 < reserve0 && out1 < reserve1, "LIQUIDITY");
        if (out0 > 0) token0.safeTransfer(to, out0);
        if (out1 > 0) token1.safeTransfer(to, out1);
        uint256 b0 = token0.balanceOf(address(this));
        uint256 b1 = token1.balanceOf(address(this));
        require(b0 * b1 >= reserve0 * reserve1, "K");
        (reserve0, reserve1) = (b0, b1);
    }
}

// Anyone can set the address that the fees are flushed to.
// flag: arbitrary-send
contract TollCollector is Ownable {
    address payable public feeWallet = payable(msg.sender);
    uint256 public toll = 0.01 ether;
    mapping(address => uint256) public passes;

    function buyPass() external payable {
        require(msg.value == toll, "Wrong toll");
        passes[msg.sender]++;
    }

    function setToll(uint256 t) external onlyOwner { toll = t; }
    function setFeeWallet(address payable w) external { feeWallet = w; }
    function flush() external { feeWallet.transfer(address(this).balance); }
}

// The issuer signed the recipient, the amount and a one-time serial.
// pass: arbitrary-send
contract VoucherTill is Domain {
    address public immutable issuer;
    mapping(uint256 => bool) public spent;

    constructor(address issuer_) payable { issuer = issuer_; }

    function cash(address to, uint256 amount, uint256 serial, bytes calldata sig) external {
        require(!spent[serial], "spent");
        require(ECDSA.recover(_digest(keccak256(abi.encode(to, amount, serial))), sig) == issuer, "forged");
        spent[serial] = true;
        Address.sendValue(to, amount);
    }
}

// The change is the whole balance, which includes the other players' stakes.
// flag: arbitrary-send
contract TournamentEntry is Ownable {
    uint256 public constant FEE = 0.05 ether;
    address[] public players;

    function enter() external payable {
        require(msg.value >= FEE, "Fee too low");
        players.push(msg.sender);
        if (msg.value > FEE) _giveChange();
    }

    function award(uint256 winner) external onlyOwner { Address.sendValue(players[winner], address(this).balance); }
    function _giveChange() private { Address.sendValue(msg.sender, address(this).balance - FEE); }
}

// The amount is the caller's accrued reward, which is then cleared.
// pass: arbitrary-send
contract DripFarm {
    struct Farmer { uint128 stake; uint64 since; uint256 owed; }
    IERC20 public immutable lp;
    IERC20 public immutable crop;
    mapping(address => Farmer) public farmers;

    constructor(IERC20 lp_, IERC20 crop_) { lp = lp_; crop = crop_; }

    modifier accrue() {
        Farmer storage f = farmers[msg.sender];
        f.owed += uint256(f.stake) * (block.timestamp - f.since) / 365 days;
        f.since = uint64(block.timestamp);
        _;
    }

    function plant(uint128 amount) external accrue {
        farmers[msg.sender].stake += amount;
        SafeERC20.safeTransferFrom(lp, msg.sender, address(this), amount);
    }

    function harvest(address to) external accrue {
        uint256 owed = farmers[msg.sender].owed;
        delete farmers[msg.sender].owed;
        SafeERC20.safeTransfer(crop, to, owed);
    }
}

// A caller-named farm is trusted with the whole balance.
// flag: arbitrary-send
contract OrchardMigrator {
    using SafeERC20 for IERC20;
    IERC20 public immutable asset;
    mapping(address => uint256) public deposits;

    constructor(IERC20 a) { asset = a; }

    function deposit(uint256 amount) external {
        deposits[msg.sender] += amount;
        asset.safeTransferFrom(msg.sender, address(this), amount);
    }

    function migrate(IFarm next, uint256 amount) external {
        require(next.asset() == asset, "asset mismatch");
        deposits[msg.sender] = 0;
        asset.safeTransfer(address(next), amount);
        next.depositFor(msg.sender, amount);
    }
}

// The previous leader gets back exactly their own bid.
// pass: arbitrary-send
contract CandleLot {
    address payable public immutable seller = payable(msg.sender);
    uint256 public immutable end = block.timestamp + 1 days;
    address payable public leader;
    uint256 public highest;

    function bid(address payable onBehalfOf) external payable {
        require(block.timestamp < end && msg.value > highest, "too low or too late");
        (address payable loser, uint256 back) = (leader, highest);
        (leader, highest) = (onBehalfOf, msg.value);
        if (back != 0) loser.transfer(back);
    }

    function close() external {
        require(block.timestamp >= end, "still open");
        seller.transfer(address(this).balance);
    }
}

// The assembly guard is inverted.
// flag: arbitrary-send
contract SearcherPurse {
    address private boss = msg.sender;

    receive() external payable {}

    function skim(address to) external payable {
        assembly {
            if eq(caller(), sload(boss.slot)) {
                mstore(0x00, 0x82b42900)
                revert(0x1c, 0x04)
            }
            if iszero(call(gas(), to, selfbalance(), 0, 0, 0, 0)) { revert(0, 0) }
        }
    }
}

// The holder of the position's NFT collects its deposit once.
// pass: arbitrary-send
contract BondCoupons {
    IERC721 public immutable bonds;
    mapping(uint256 => uint256) public accrued;

    constructor(IERC721 b) { bonds = b; }

    function fund(uint256 id) external payable { accrued[id] += msg.value; }

    function clip(uint256 id, address to) external {
        require(bonds.ownerOf(id) == msg.sender, "not the bondholder");
        uint256 amount = accrued[id];
        accrued[id] = 0;
        LeanTransfer.pay(to, amount);
    }
}

// ---------------------------------------------------------------- calling out

// Users approve this router, and it calls any target with any data.
// flag: arbitrary-call
contract ZapAggregator is ReentrancyGuard {
    using SafeERC20 for IERC20;

    function swap(IERC20 src, IERC20 dst, uint256 amount, uint256 minOut, address venue, bytes calldata route) external nonReentrant {
        src.safeTransferFrom(msg.sender, address(this), amount);
        require(src.approve(venue, amount), "approve");
        Address.functionCall(venue, route, 0);
        uint256 out = dst.balanceOf(address(this));
        require(out >= minOut, "slippage");
        dst.safeTransfer(msg.sender, out);
    }
}

// A stateless batcher that holds nothing.
// pass: arbitrary-call
contract PlainBatcher {
    struct Call { address target; bool mayFail; bytes data; }
    struct Outcome { bool ok; bytes data; }

    function aggregate(Call[] calldata calls) external returns (Outcome[] memory out) {
        out = new Outcome[](calls.length);
        for (uint256 i; i < calls.length; ++i) {
            (out[i].ok, out[i].data) = calls[i].target.call(calls[i].data);
            require(out[i].ok || calls[i].mayFail, "call failed");
        }
    }
}

// The batch entry forgot the caller check.
// flag: arbitrary-call
contract PocketAccount {
    address public immutable entryPoint;
    address public owner;

    constructor(address ep, address o) { entryPoint = ep; owner = o; }

    receive() external payable {}

    function execute(address to, uint256 value, bytes calldata data) external {
        require(msg.sender == entryPoint || msg.sender == owner, "account: not authorised");
        Address.functionCall(to, data, value);
    }

    function executeBatch(address[] calldata to, bytes[] calldata data) external {
        require(to.length == data.length, "account: lengths");
        for (uint256 i = 0; i < to.length; i++) Address.functionCall(to[i], data[i], 0);
    }
}

// Anyone may execute, but only what the proposer queued.
// pass: arbitrary-call
contract SlowExecutor is Ownable {
    mapping(bytes32 => uint256) public readyAt;

    receive() external payable {}

    function idOf(address target, uint256 value, bytes calldata data, bytes32 salt) public pure returns (bytes32) {
        return keccak256(abi.encode(target, value, data, salt));
    }

    function schedule(bytes32 id) external onlyOwner { readyAt[id] = block.timestamp + 2 days; }

    function execute(address target, uint256 value, bytes calldata data, bytes32 salt) external {
        bytes32 id = idOf(target, value, data, salt);
        require(readyAt[id] > 1 && readyAt[id] <= block.timestamp, "not ready");
        readyAt[id] = 1;
        Address.functionCall(target, data, value);
    }
}

// An operation that was never queued has time zero, which counts as ready.
// flag: arbitrary-call
contract CouncilDelay is Ownable {
    mapping(bytes32 => uint256) public eta;
    mapping(bytes32 => bool) public done;

    receive() external payable {}

    function queue(address target, uint256 value, bytes calldata data) external onlyOwner {
        eta[keccak256(abi.encode(target, value, data))] = block.timestamp + 3 days;
    }

    function execute(address target, uint256 value, bytes calldata data) external {
        bytes32 id = keccak256(abi.encode(target, value, data));
        require(block.timestamp >= eta[id], "too early");
        require(!done[id], "already done");
        done[id] = true;
        Address.functionCall(target, data, value);
    }
}

// A quorum of distinct signers signed the call.
// pass: arbitrary-call
contract QuorumSafe is Domain {
    mapping(address => bool) public isSigner;
    uint256 public immutable quorum;
    uint256 public nonce;

    constructor(address[] memory signers, uint256 q) {
        require(q > 0 && q <= signers.length);
        for (uint256 i; i < signers.length; ++i) isSigner[signers[i]] = true;
        quorum = q;
    }

    receive() external payable {}

    function exec(address to, uint256 value, bytes calldata data, bytes[] calldata sigs) external {
        bytes32 digest = _digest(keccak256(abi.encode(to, value, keccak256(data), nonce++)));
        address last;
        for (uint256 i; i < quorum; ++i) {
            address who = ECDSA.recover(digest, sigs[i]);
            require(who > last && isSigner[who], "bad signer");
            last = who;
        }
        Address.functionCall(to, data, value);
    }
}

// An empty list of signatures passes the loop.
// flag: arbitrary-call
contract PartnersWallet is Domain {
    mapping(address => bool) public partner;
    uint256 public nonce;

    constructor(address a, address b) { partner[a] = true; partner[b] = true; }

    receive() external payable {}

    function submit(address to, uint256 value, bytes calldata data, bytes[] calldata sigs) external {
        bytes32 digest = _digest(keccak256(abi.encode(to, value, keccak256(data), nonce++)));
        for (uint256 i = 0; i < sigs.length; i++) {
            require(partner[ECDSA.recover(digest, sigs[i])], "Not a partner");
        }
        (bool ok,) = to.call{value: value}(data);
        require(ok, "Call failed");
    }
}

// Target and selector must both be on the owner's list.
// pass: arbitrary-call
contract CuratedSwapper is Ownable, ReentrancyGuard {
    using SafeERC20 for IERC20;
    mapping(address => mapping(bytes4 => bool)) public vetted;

    function vet(address venue, bytes4 selector, bool on) external onlyOwner { vetted[venue][selector] = on; }

    function swap(IERC20 src, IERC20 dst, uint256 amount, address venue, bytes calldata route) external nonReentrant {
        require(vetted[venue][bytes4(route[:4])], "route not vetted");
        src.safeTransferFrom(msg.sender, address(this), amount);
        require(src.approve(venue, amount));
        Address.functionCall(venue, route, 0);
        dst.safeTransfer(msg.sender, dst.balanceOf(address(this)));
    }
}

// The loan's callback can be an approval on the pool's own token.
// flag: arbitrary-call
contract QuickLender is ReentrancyGuard {
    IERC20 public immutable token;

    constructor(IERC20 t) { token = t; }

    function borrow(uint256 amount, address borrower, address callback, bytes calldata data) external nonReentrant {
        uint256 held = token.balanceOf(address(this));
        SafeERC20.safeTransfer(token, borrower, amount);
        Address.functionCall(callback, data, 0);
        require(token.balanceOf(address(this)) >= held, "loan not repaid");
    }
}

// The target is the caller's choice but the function is a fixed hook.
// pass: arbitrary-call
contract NotifyingCredits {
    mapping(address => uint256) public credit;

    function topUp() external payable { credit[msg.sender] += msg.value; }

    function cashOut(uint256 amount) external {
        credit[msg.sender] -= amount;
        Address.sendValue(msg.sender, amount);
    }

    function moveAndNotify(address to, uint256 amount, bytes calldata note) external {
        credit[msg.sender] -= amount;
        credit[to] += amount;
        (bool ok,) = to.call(abi.encodeWithSignature("onCreditReceived(address,uint256,bytes)", msg.sender, amount, note));
        require(ok, "hook failed");
    }
}

// Actions are decoded from bytes; one kind calls anything, and users' approvals are held here.
// flag: arbitrary-call
contract RecipeKitchen {
    address public immutable asset;
    mapping(address => uint256) public pantry;

    constructor(address a) { asset = a; }

    function cook(uint8[] calldata kinds, bytes[] calldata args) external {
        for (uint256 i; i < kinds.length; ++i) {
            if (kinds[i] == 1) {
                uint256 amount = abi.decode(args[i], (uint256));
                pantry[msg.sender] += amount;
                LeanTransfer.pull(asset, msg.sender, address(this), amount);
            } else if (kinds[i] == 30) {
                (address callee, bytes memory payload) = abi.decode(args[i], (address, bytes));
                require(callee != address(this), "no self call");
                Address.functionCall(callee, payload, 0);
            }
        }
    }
}

// Stored calls run only after enough owners confirm.
// pass: arbitrary-call
contract FamilyMultisig {
    struct Txn { address to; uint256 value; bytes data; uint256 votes; bool sent; }
    mapping(address => bool) public isOwner;
    mapping(uint256 => mapping(address => bool)) public voted;
    Txn[] public txns;

    constructor(address a, address b, address c) { isOwner[a] = true; isOwner[b] = true; isOwner[c] = true; }

    receive() external payable {}

    function propose(address to, uint256 value, bytes memory data) public { txns.push(Txn(to, value, data, 0, false)); }

    function confirm(uint256 id) public {
        require(isOwner[msg.sender] && !voted[id][msg.sender], "Cannot confirm");
        voted[id][msg.sender] = true;
        txns[id].votes += 1;
    }

    function run(uint256 id) public {
        Txn storage t = txns[id];
        require(t.votes >= 2 && !t.sent, "Cannot run");
        t.sent = true;
        (bool ok,) = t.to.call{value: t.value}(t.data);
        require(ok, "Failed");
    }
}

// Anyone registers a job and anyone runs it, from the contract that holds the bounties.
// flag: arbitrary-call
contract CronBounties {
    struct Job { address target; bytes data; uint256 bounty; }
    IERC20 public immutable payToken;
    Job[] public jobs;

    constructor(IERC20 t) { payToken = t; }

    function register(address target, bytes calldata data, uint256 bounty) external {
        jobs.push(Job(target, data, bounty));
        SafeERC20.safeTransferFrom(payToken, msg.sender, address(this), bounty);
    }

    function work(uint256 id) external {
        Job memory job = jobs[id];
        delete jobs[id];
        Address.functionCall(job.target, job.data, 0);
        SafeERC20.safeTransfer(payToken, msg.sender, job.bounty);
    }
}

// The account's owner is whoever holds its NFT.
// pass: arbitrary-call
contract TokenBoundPurse {
    IERC721 private immutable parent;
    uint256 private immutable parentId;
    uint256 public state;

    constructor(IERC721 p, uint256 id) { parent = p; parentId = id; }

    receive() external payable {}

    function _isValidSigner(address who) internal view returns (bool) { return who == parent.ownerOf(parentId); }

    function execute(address to, uint256 value, bytes calldata data) external payable returns (bytes memory) {
        require(_isValidSigner(msg.sender), "invalid signer");
        ++state;
        return Address.functionCall(to, data, value);
    }
}

// The signature covers only the nonce and deadline, so it can be lifted onto any call.
// flag: arbitrary-call
contract SponsoredWallet is Domain {
    address public immutable keyholder;
    uint256 public nonce;

    constructor(address k) { keyholder = k; }

    receive() external payable {}

    function relay(address to, uint256 value, bytes calldata data, uint256 deadline, bytes calldata sig) external {
        require(block.timestamp <= deadline, "expired");
        require(ECDSA.recover(_digest(keccak256(abi.encode(nonce++, deadline))), sig) == keyholder, "bad signature");
        Address.functionCall(to, data, value);
    }
}

// An assembly check of the caller against a fixed slot.
// pass: arbitrary-call
contract TinyAgent {
    uint256 private constant PILOT = 0x9f1c55aa01;

    constructor() { assembly { sstore(PILOT, caller()) } }

    receive() external payable {}

    function act(address to, uint256 value, bytes calldata data) external payable {
        assembly {
            if xor(caller(), sload(PILOT)) { revert(0, 0) }
            calldatacopy(0, data.offset, data.length)
            if iszero(call(gas(), to, value, 0, data.length, 0, 0)) { revert(0, 0) }
            stop()
        }
    }
}

// The fallback reads a target from packed calldata, and the contract holds swap profits.
// flag: arbitrary-call
contract PackedArbBot is Ownable {
    function takeProfit(IERC20 token) external onlyOwner {
        SafeERC20.safeTransfer(token, owner(), token.balanceOf(address(this)));
    }

    receive() external payable {}

    fallback() external payable {
        assembly {
            let n := sub(calldatasize(), 20)
            calldatacopy(0, 20, n)
            if iszero(call(gas(), shr(96, calldataload(0)), 0, 0, n, 0, 0)) { revert(0, 0) }
        }
    }
}

// The open entry always reverts with the result, so nothing it does lasts.
// pass: arbitrary-call
contract DryRunTreasury is Ownable {
    error Simulated(bool ok, bytes result);

    receive() external payable {}

    function perform(address to, uint256 value, bytes calldata data) external onlyOwner {
        Address.functionCall(to, data, value);
    }

    function simulate(address to, uint256 value, bytes calldata data) external {
        (bool ok, bytes memory result) = to.call{value: value}(data);
        revert Simulated(ok, result);
    }
}

// The list of venues is checked for the spender, not for the address called.
// flag: arbitrary-call
contract HopSwapFacet is Ownable {
    struct Step { address callTo; address approveTo; IERC20 token; uint256 amount; bytes callData; }
    mapping(address => bool) public knownDex;

    function addDex(address dex) external onlyOwner { knownDex[dex] = true; }

    function swapTokens(Step[] calldata steps) external {
        for (uint256 i; i < steps.length; ++i) _step(steps[i]);
    }

    function _step(Step calldata s) private {
        require(knownDex[s.approveTo], "unknown dex");
        SafeERC20.safeTransferFrom(s.token, msg.sender, address(this), s.amount);
        require(s.token.approve(s.approveTo, s.amount));
        Address.functionCall(s.callTo, s.callData, 0);
    }
}

// The inner executor accepts only the contract itself, reached after the operator check.
// pass: arbitrary-call
contract TryingOperator {
    address public immutable dispatcher = msg.sender;
    event Skipped(uint256 index);

    receive() external payable {}

    function dispatch(address[] calldata to, bytes[] calldata data) external {
        require(msg.sender == dispatcher, "dispatcher only");
        for (uint256 i; i < to.length; ++i) {
            try this.dispatchOne(to[i], data[i]) {} catch { emit Skipped(i); }
        }
    }

    function dispatchOne(address to, bytes calldata data) external {
        require(msg.sender == address(this), "self only");
        Address.functionCall(to, data, 0);
    }
}
