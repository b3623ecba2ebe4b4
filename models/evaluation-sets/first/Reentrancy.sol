// SPDX-License-Identifier: MIT
// These cases are model-labelled: written and judged by a language model, apart from the detector and its
// training generator. A label speaks only for the rule it names. Do not deploy any of this code.
pragma solidity ^0.8.24;

interface IToken {
    function transfer(address to, uint256 amount) external returns (bool);
    function transferFrom(address from, address to, uint256 amount) external returns (bool);
    function balanceOf(address who) external view returns (uint256);
}
interface IHookToken { function send(address to, uint256 amount, bytes calldata data) external; }
interface INftReceiver { function onERC721Received(address, address, uint256, bytes calldata) external returns (bytes4); }
interface IMultiReceiver { function onERC1155Received(address, address, uint256, uint256, bytes calldata) external returns (bytes4); }
interface IBorrower { function onFlashLoan(uint256 amount, bytes calldata data) external; }
interface IPayer { function payCallback(uint256 owed) external; }
interface IListener { function notify(uint256 id, uint256 value) external; }
interface IStrategy { function invest() external payable; function harvest() external returns (uint256); }
interface ISigner { function isValidSignature(bytes32 digest, bytes calldata sig) external view returns (bytes4); }
interface IQuote { function quote(uint256 amount) external view returns (uint256); }
interface IMintable { function mint(address to, uint256 amount) external; }

library SafeToken {
    error TokenCallFailed();
    function safeTransfer(IToken token, address to, uint256 amount) internal {
        _invoke(address(token), abi.encodeCall(IToken.transfer, (to, amount)));
    }
    function safeTransferFrom(IToken token, address from, address to, uint256 amount) internal {
        _invoke(address(token), abi.encodeCall(IToken.transferFrom, (from, to, amount)));
    }
    function _invoke(address token, bytes memory data) private {
        (bool ok, bytes memory ret) = token.call(data);
        if (!ok || (ret.length == 0 ? token.code.length == 0 : !abi.decode(ret, (bool)))) revert TokenCallFailed();
    }
}

library Native {
    error SendFailed();
    function sendValue(address to, uint256 amount) internal {
        (bool ok,) = to.call{value: amount}("");
        if (!ok) revert SendFailed();
    }
}

library Escrows {
    struct Entry { address payee; uint96 amount; }
    function release(Entry storage self) internal {
        Native.sendValue(self.payee, self.amount);
        self.amount = 0;
    }
    function take(Entry storage self) internal returns (address payee, uint256 amount) {
        (payee, amount) = (self.payee, self.amount);
        self.amount = 0;
    }
}

abstract contract Owned {
    address public owner = msg.sender;
    error NotOwner();
    modifier onlyOwner() { if (msg.sender != owner) revert NotOwner(); _; }
}

abstract contract Guarded {
    uint256 private status = 1;
    error Reentered();
    modifier nonReentrant() { _enter(); _; status = 1; }
    function _enter() private { if (status == 2) revert Reentered(); status = 2; }
    function _entered() internal view returns (bool) { return status == 2; }
}

abstract contract NftCore {
    mapping(uint256 => address) public ownerOf;
    mapping(address => uint256) public balanceOf;
    uint256 public totalSupply;
    function _safeMint(address to) internal returns (uint256 id) {
        id = ++totalSupply;
        ownerOf[id] = to;
        balanceOf[to] += 1;
        if (to.code.length != 0) {
            require(INftReceiver(to).onERC721Received(msg.sender, address(0), id, "") == INftReceiver.onERC721Received.selector);
        }
    }
}

// flag: reentrancy
contract EtherShareVault {
    // The remaining shares are written after the payout, so nested redemptions spend the same shares.
    mapping(address => uint256) shares;
    uint256 constant SHARES_PER_WEI = 1000;
    error TooMany();
    function deposit() external payable { shares[msg.sender] += msg.value * SHARES_PER_WEI; }
    function redeem(uint256 count, address receiver) external {
        uint256 held = shares[msg.sender];
        if (count > held) revert TooMany();
        Native.sendValue(receiver, count / SHARES_PER_WEI);
        shares[msg.sender] = held - count;
    }
}

// pass: reentrancy
contract NoticeVault {
    // The request is deleted before the payout; only an event follows.
    struct Request { uint128 amount; uint64 readyAt; }
    mapping(address => uint256) funds;
    mapping(address => Request) requests;
    event Paid(address indexed who, uint256 amount, uint256 left);
    function deposit() external payable { funds[msg.sender] += msg.value; }
    function request(uint128 amount) external {
        funds[msg.sender] -= amount;
        requests[msg.sender] = Request(requests[msg.sender].amount + amount, uint64(block.timestamp + 2 days));
    }
    function complete(address to) external {
        Request memory r = requests[msg.sender];
        require(block.timestamp >= r.readyAt);
        delete requests[msg.sender];
        Native.sendValue(to, r.amount);
        emit Paid(msg.sender, r.amount, funds[msg.sender]);
    }
}

// flag: reentrancy
contract OpenOutcryAuction {
    // The outbid leader is refunded while still recorded as leader and can retract for a second refund.
    address leader;
    uint256 leadingBid;
    function bid() external payable {
        require(msg.value > leadingBid, "low");
        if (leader != address(0)) Native.sendValue(leader, leadingBid);
        leader = msg.sender;
        leadingBid = msg.value;
    }
    function retract() external {
        require(msg.sender == leader);
        uint256 amount = leadingBid;
        (leader, leadingBid) = (address(0), 0);
        Native.sendValue(msg.sender, amount);
    }
}

// pass: reentrancy
contract CandleAuction {
    // The refund uses send, which forwards only the stipend; failures become credit that is cleared before payout.
    address payable leader;
    uint256 leadingBid;
    mapping(address => uint256) credit;
    function bid() external payable {
        require(msg.value > leadingBid, "low");
        if (leader != address(0) && !leader.send(leadingBid)) credit[leader] += leadingBid;
        leader = payable(msg.sender);
        leadingBid = msg.value;
    }
    function collect() external {
        uint256 amount = credit[msg.sender];
        credit[msg.sender] = 0;
        Native.sendValue(msg.sender, amount);
    }
}

// flag: reentrancy
contract GenesisDrop is NftCore {
    // The allow-list leaf is marked used after the receiver hook, so one proof mints many tokens.
    bytes32 immutable root;
    mapping(bytes32 => bool) used;
    constructor(bytes32 r) { root = r; }
    function claim(bytes32[] calldata proof) external {
        bytes32 leaf = keccak256(abi.encode(msg.sender));
        bytes32 node = leaf;
        for (uint256 i; i < proof.length; ++i) {
            node = node < proof[i] ? keccak256(abi.encode(node, proof[i])) : keccak256(abi.encode(proof[i], node));
        }
        require(node == root && !used[leaf]);
        _safeMint(msg.sender);
        used[leaf] = true;
    }
}

// pass: reentrancy
contract FoundersPass is NftCore, Owned {
    // The quota is spent and the token recorded before the receiver hook runs.
    mapping(address => uint8) quota;
    uint256 constant CAP = 500;
    event Minted(address to, uint256 id);
    function allow(address who, uint8 count) external onlyOwner { quota[who] = count; }
    function mint() external payable {
        require(msg.value == 0.05 ether && totalSupply < CAP);
        quota[msg.sender] -= 1;
        emit Minted(msg.sender, _safeMint(msg.sender));
    }
    function sweep() external onlyOwner { Native.sendValue(owner, address(this).balance); }
}

// flag: reentrancy
contract CollectionOffers {
    // An offer is deleted only after its escrow has been returned.
    struct Offer { uint128 price; uint64 expiry; }
    mapping(address => mapping(uint256 => mapping(address => Offer))) offers;
    function make(address nft, uint256 id, uint64 expiry) external payable {
        require(offers[nft][id][msg.sender].price == 0);
        offers[nft][id][msg.sender] = Offer(uint128(msg.value), expiry);
    }
    function cancel(address nft, uint256 id) external {
        Offer storage o = offers[nft][id][msg.sender];
        require(o.price != 0, "none");
        (bool ok,) = msg.sender.call{value: o.price}("");
        require(ok);
        delete offers[nft][id][msg.sender];
    }
}

// pass: reentrancy
contract FixedPriceMarket {
    // The listing is copied and deleted before the seller and the buyer are paid.
    struct Listing { address seller; uint96 price; }
    mapping(uint256 => Listing) listings;
    mapping(uint256 => address) holder;
    uint256 nextId;
    function list(uint96 price) external { listings[nextId++] = Listing(msg.sender, price); }
    function buy(uint256 id) external payable {
        Listing memory l = listings[id];
        require(l.seller != address(0) && msg.value >= l.price);
        delete listings[id];
        holder[id] = msg.sender;
        Native.sendValue(l.seller, l.price);
        if (msg.value > l.price) Native.sendValue(msg.sender, msg.value - l.price);
    }
}

// flag: reentrancy
contract CollateralLender {
    // Debt is recorded after the loan is sent, so nested borrows all pass the collateral check.
    struct Account { uint128 collateral; uint128 debt; }
    mapping(address => Account) accounts;
    receive() external payable {}
    function supply() external payable { accounts[msg.sender].collateral += uint128(msg.value); }
    function borrow(uint128 amount) external {
        Account storage a = accounts[msg.sender];
        require(_healthy(a.collateral, a.debt + amount), "ltv");
        Native.sendValue(msg.sender, amount);
        a.debt += amount;
    }
    function _healthy(uint256 collateral, uint256 debt) private pure returns (bool) { return debt * 100 <= collateral * 75; }
}

// pass: reentrancy
contract CreditLinePool is Guarded {
    // Debt is written late, but every function that touches an account holds the same lock.
    struct Line { uint128 collateral; uint128 debt; }
    mapping(address => Line) lines;
    function supply() external payable nonReentrant { lines[msg.sender].collateral += uint128(msg.value); }
    function draw(uint128 amount) external nonReentrant {
        Line storage l = lines[msg.sender];
        require((l.debt + amount) * 2 <= l.collateral);
        Native.sendValue(msg.sender, amount);
        l.debt += amount;
    }
    function repay() external payable nonReentrant { lines[msg.sender].debt -= uint128(msg.value); }
}

// flag: reentrancy
contract BridgeInbox is Owned {
    // An attested message names any target and is marked delivered only after the call.
    enum Status { Unknown, Attested, Delivered }
    mapping(bytes32 => Status) status;
    receive() external payable {}
    function attest(bytes32 id) external onlyOwner { require(status[id] == Status.Unknown); status[id] = Status.Attested; }
    function deliver(uint64 nonce, address target, uint256 value, bytes calldata data) external {
        bytes32 id = keccak256(abi.encode(nonce, target, value, data));
        require(status[id] == Status.Attested, "not pending");
        (bool ok,) = target.call{value: value}(data);
        if (ok) status[id] = Status.Delivered;
    }
}

// pass: reentrancy
contract RollupPortal is Owned {
    // The current-sender slot doubles as a lock: it differs from its idle value for the whole call.
    address constant IDLE = address(0xdEaD);
    address remoteSender = IDLE;
    mapping(bytes32 => bool) proven;
    mapping(bytes32 => bool) finalized;
    receive() external payable {}
    function prove(bytes32 id) external onlyOwner { proven[id] = true; }
    function finalize(uint256 nonce, address from, address target, uint256 value, bytes calldata data) external {
        require(remoteSender == IDLE && from != IDLE);
        bytes32 id = keccak256(abi.encode(nonce, from, target, value, data));
        require(proven[id] && !finalized[id]);
        remoteSender = from;
        (bool ok,) = target.call{value: value}(data);
        finalized[id] = ok;
        remoteSender = IDLE;
    }
}

// flag: reentrancy
contract LinearGrants {
    // The released amount is brought up to date after the beneficiary has been paid.
    struct Grant { uint96 total; uint96 released; uint32 start; uint32 length; }
    mapping(address => Grant) grants;
    function fund(address who, uint32 length) external payable {
        require(grants[who].total == 0 && length > 0);
        grants[who] = Grant(uint96(msg.value), 0, uint32(block.timestamp), length);
    }
    function release() external {
        Grant storage g = grants[msg.sender];
        uint256 elapsed = block.timestamp - g.start;
        uint96 vested = elapsed >= g.length ? g.total : uint96(g.total * elapsed / g.length);
        Native.sendValue(msg.sender, vested - g.released);
        g.released = vested;
    }
}

// pass: reentrancy
contract CliffGrants is Owned {
    // The token may run hooks, but the released amount is updated before the transfer.
    using SafeToken for IToken;
    struct Grant { uint96 total; uint96 released; uint64 cliff; }
    IToken immutable token;
    mapping(address => Grant[]) grants;
    constructor(IToken t) { token = t; }
    function add(address who, uint96 total, uint64 cliff) external onlyOwner { grants[who].push(Grant(total, 0, cliff)); }
    function releaseAll() external {
        Grant[] storage list = grants[msg.sender];
        uint256 sum;
        for (uint256 i; i < list.length; ++i) {
            if (block.timestamp < list[i].cliff) continue;
            sum += list[i].total - list[i].released;
            list[i].released = list[i].total;
        }
        token.safeTransfer(msg.sender, sum);
    }
}

// flag: reentrancy
contract StableLpPool is Guarded {
    // Read-only: supply is burnt before the payout and the reserve after it, so the unguarded price is inflated.
    mapping(address => uint256) lp;
    uint256 supply;
    uint256 reserve;
    function add() external payable nonReentrant {
        uint256 minted = supply == 0 ? msg.value : msg.value * supply / reserve;
        lp[msg.sender] += minted; supply += minted; reserve += msg.value;
    }
    function remove(uint256 amount) external nonReentrant {
        uint256 out = amount * reserve / supply;
        lp[msg.sender] -= amount;
        supply -= amount;
        Native.sendValue(msg.sender, out);
        reserve -= out;
    }
    function virtualPrice() external view returns (uint256) { return reserve * 1e18 / supply; }
}

// pass: reentrancy
contract WeightedLpPool is Guarded {
    // The reserve is written late, but the price view reverts while the lock is held.
    mapping(address => uint256) units;
    uint256 supply;
    uint256 reserve;
    function join() external payable nonReentrant {
        uint256 minted = supply == 0 ? msg.value : msg.value * supply / reserve;
        units[msg.sender] += minted; supply += minted; reserve += msg.value;
    }
    function exit(uint256 amount) external nonReentrant {
        uint256 out = amount * reserve / supply;
        units[msg.sender] -= amount;
        supply -= amount;
        Native.sendValue(msg.sender, out - out / 200);
        reserve -= out - out / 200;
    }
    function rate() external view returns (uint256) { if (_entered()) revert Reentered(); return reserve * 1e18 / supply; }
}

// flag: reentrancy
contract GuildTreasury {
    // A leaving member is paid a share of the balance before the membership is removed.
    mapping(address => bool) member;
    uint256 members;
    receive() external payable {}
    function join() external payable {
        require(msg.value == 1 ether && !member[msg.sender]);
        member[msg.sender] = true;
        members++;
    }
    function rageQuit() external {
        require(member[msg.sender]);
        Native.sendValue(msg.sender, address(this).balance / members);
        member[msg.sender] = false;
        members--;
    }
}

// pass: reentrancy
contract ProposalExecutor is Owned {
    // The proposal is marked executed before the loop of arbitrary calls.
    mapping(bytes32 => uint256) eta;
    uint256 constant DONE = 1;
    receive() external payable {}
    function queue(bytes32 id) external onlyOwner { require(eta[id] == 0); eta[id] = block.timestamp + 2 days; }
    function execute(address[] calldata targets, uint256[] calldata values, bytes32 salt) external {
        bytes32 id = keccak256(abi.encode(targets, values, salt));
        require(eta[id] > DONE && eta[id] <= block.timestamp);
        eta[id] = DONE;
        for (uint256 i; i < targets.length; ++i) Native.sendValue(targets[i], values[i]);
    }
}

// flag: reentrancy
contract CouncilWallet {
    // Anyone may execute a confirmed payment, and the payee can execute it again before it is marked done.
    struct Payment { address to; uint8 votes; bool done; uint256 value; }
    Payment[] payments;
    mapping(address => bool) signer;
    mapping(uint256 => mapping(address => bool)) voted;
    constructor(address[3] memory s) payable { for (uint256 i; i < 3; ++i) signer[s[i]] = true; }
    function propose(address to, uint256 value) external { payments.push(Payment(to, 0, false, value)); }
    function confirm(uint256 id) external {
        require(signer[msg.sender] && !voted[id][msg.sender]);
        voted[id][msg.sender] = true;
        payments[id].votes++;
    }
    function execute(uint256 id) external {
        Payment storage p = payments[id];
        require(p.votes >= 2 && !p.done);
        (p.done,) = p.to.call{value: p.value}("");
    }
}

// pass: reentrancy
contract TwoKeyWallet {
    // The nonce that both signatures cover advances before the call.
    struct Sig { uint8 v; bytes32 r; bytes32 s; }
    address immutable first;
    address immutable second;
    uint256 public nonce;
    event Outcome(bytes32 digest, bool ok);
    constructor(address a, address b) payable { require(a != address(0) && b != address(0)); (first, second) = (a, b); }
    function exec(address to, uint256 value, bytes calldata data, Sig calldata a, Sig calldata b) external {
        bytes32 digest = keccak256(abi.encode(address(this), block.chainid, nonce++, to, value, data));
        require(_signer(digest, a) == first && _signer(digest, b) == second);
        (bool ok,) = to.call{value: value}(data);
        emit Outcome(digest, ok);
    }
    function _signer(bytes32 digest, Sig calldata s) private pure returns (address) { return ecrecover(digest, s.v, s.r, s.s); }
}

// flag: reentrancy
contract RafflePrizes is Owned {
    // The claimed bit is set after the prize has been sent.
    mapping(uint256 => address) winner;
    mapping(uint256 => uint256) claimedWords;
    function award(uint256 ticket, address who) external payable onlyOwner { winner[ticket] = who; }
    function claim(uint256 ticket) external {
        uint256 mask = 1 << (ticket & 255);
        require(winner[ticket] == msg.sender, "not yours");
        require(claimedWords[ticket >> 8] & mask == 0, "claimed");
        Native.sendValue(msg.sender, 0.5 ether);
        claimedWords[ticket >> 8] |= mask;
    }
}

// pass: reentrancy
contract BitmapAirdrop is Owned {
    // The claim bit is flipped and tested in assembly before the payout.
    mapping(uint256 => bytes32) entries;
    function publish(uint256 index, bytes32 entry) external payable onlyOwner { entries[index] = entry; }
    function claim(uint256 index, address to, uint256 amount) external {
        require(entries[index] == keccak256(abi.encode(to, amount)));
        assembly {
            mstore(0, shr(8, index))
            mstore(32, 0x6b17c3a9)
            let slot := keccak256(0, 64)
            let bit := shl(and(index, 255), 1)
            let word := xor(sload(slot), bit)
            if iszero(and(word, bit)) { revert(0, 0) }
            sstore(slot, word)
            if iszero(call(gas(), to, amount, 0, 0, 0, 0)) { revert(0, 0) }
        }
    }
}

// flag: reentrancy
contract ReceiptToken is Guarded {
    // Cross-function: unwrapAll is locked but transfer is not, so the balance moves away before it is zeroed.
    mapping(address => uint256) public balanceOf;
    function wrap() external payable nonReentrant { balanceOf[msg.sender] += msg.value; }
    function transfer(address to, uint256 amount) external returns (bool) {
        balanceOf[msg.sender] -= amount;
        balanceOf[to] += amount;
        return true;
    }
    function unwrapAll() external nonReentrant {
        Native.sendValue(msg.sender, balanceOf[msg.sender]);
        balanceOf[msg.sender] = 0;
    }
}

// pass: reentrancy
contract DepositNotes is Guarded {
    // The one unlocked function touches only a label that the payout never reads or writes.
    mapping(address => uint256) notes;
    mapping(address => bytes32) public label;
    function wrap() external payable nonReentrant { notes[msg.sender] += msg.value; }
    function setLabel(bytes32 text) external { label[msg.sender] = text; }
    function move(address to, uint256 amount) external nonReentrant { notes[msg.sender] -= amount; notes[to] += amount; }
    function unwrapAll() external nonReentrant {
        Native.sendValue(msg.sender, notes[msg.sender]);
        notes[msg.sender] = 0;
    }
}

// flag: reentrancy
contract ValidatorBonds {
    // The modifier tests and clears its flag but never sets it.
    bool locked;
    mapping(bytes32 => address) operator;
    modifier nonReentrant() { require(!locked, "reentrant"); _; locked = false; }
    function bond(bytes32 key) external payable nonReentrant {
        require(msg.value == 4 ether && operator[key] == address(0));
        operator[key] = msg.sender;
    }
    function unbond(bytes32 key) external nonReentrant {
        require(operator[key] == msg.sender);
        Native.sendValue(msg.sender, 4 ether);
        delete operator[key];
    }
}

// pass: reentrancy
contract SequencerBonds {
    // A bit in a packed flags byte, shared with the pause bit, locks both entry points.
    address admin = msg.sender;
    uint8 flags;
    mapping(bytes32 => address) operator;
    modifier live() { require(flags & 3 == 0); flags |= 2; _; flags &= ~uint8(2); }
    function togglePause() external { require(msg.sender == admin); flags ^= 1; }
    function bond(bytes32 key) external payable live {
        require(msg.value == 2 ether && operator[key] == address(0));
        operator[key] = msg.sender;
    }
    function unbond(bytes32 key) external live {
        require(operator[key] == msg.sender);
        Native.sendValue(msg.sender, 2 ether);
        delete operator[key];
    }
}

// flag: reentrancy
contract GasTank {
    // The transient lock tests slot 0 but sets slot 1.
    mapping(address => uint256) prepaid;
    modifier lock() {
        assembly { if tload(0) { revert(0, 0) } tstore(1, 1) }
        _;
        assembly { tstore(1, 0) }
    }
    function topUp(address who) external payable lock { prepaid[who] += msg.value; }
    function drain() external lock {
        Native.sendValue(msg.sender, prepaid[msg.sender]);
        delete prepaid[msg.sender];
    }
}

// pass: reentrancy
contract PaymasterDeposits {
    // One transient slot is tested and set around every function.
    bytes32 constant SLOT = keccak256("paymaster.busy");
    mapping(address => uint256) prepaid;
    modifier serial() { _swap(0, 1); _; _swap(1, 0); }
    function _swap(uint256 expected, uint256 next) private {
        bytes32 slot = SLOT;
        assembly { if xor(tload(slot), expected) { revert(0, 0) } tstore(slot, next) }
    }
    function topUp(address who) external payable serial { prepaid[who] += msg.value; }
    function drain(address to) external serial {
        Native.sendValue(to, prepaid[msg.sender]);
        delete prepaid[msg.sender];
    }
}

// flag: reentrancy
contract CallbackDeposits {
    // Balance-difference accounting around a caller callback credits a nested deposit twice.
    using SafeToken for IToken;
    IToken immutable asset;
    mapping(address => uint256) credit;
    constructor(IToken a) { asset = a; }
    function deposit(uint256 amount) external {
        uint256 start = asset.balanceOf(address(this));
        IPayer(msg.sender).payCallback(amount);
        credit[msg.sender] += asset.balanceOf(address(this)) - start;
    }
    function withdraw(uint256 amount) external { credit[msg.sender] -= amount; asset.safeTransfer(msg.sender, amount); }
}

// pass: reentrancy
contract RangeLiquidity {
    // The balance difference is measured under an inverted lock packed beside the fee.
    using SafeToken for IToken;
    struct Slot0 { uint24 fee; bool unlocked; }
    Slot0 slot0 = Slot0(3000, true);
    IToken immutable asset;
    mapping(address => uint256) liquidity;
    constructor(IToken a) { asset = a; }
    modifier lock() { require(slot0.unlocked, "LOK"); slot0.unlocked = false; _; slot0.unlocked = true; }
    function mint(uint256 amount) external lock {
        uint256 start = asset.balanceOf(address(this));
        IPayer(msg.sender).payCallback(amount);
        liquidity[msg.sender] += (asset.balanceOf(address(this)) - start) * (1e6 - slot0.fee) / 1e6;
    }
    function burn(uint256 amount) external lock { liquidity[msg.sender] -= amount; asset.safeTransfer(msg.sender, amount); }
}

// flag: reentrancy
contract FlashReserve {
    // The borrower can repay through deposit, satisfying the balance check and gaining a claim on the loan.
    mapping(address => uint256) deposits;
    receive() external payable {}
    function deposit() external payable { deposits[msg.sender] += msg.value; }
    function withdraw(uint256 amount) external { deposits[msg.sender] -= amount; Native.sendValue(msg.sender, amount); }
    function flash(uint256 amount, bytes calldata data) external {
        uint256 floor = address(this).balance;
        payable(msg.sender).transfer(amount);
        IBorrower(msg.sender).onFlashLoan(amount, data);
        require(address(this).balance >= floor, "unpaid");
    }
}

// pass: reentrancy
contract PullFlashLender {
    // Repayment is pulled after the callback, and no stored value or balance snapshot spans it.
    using SafeToken for IToken;
    IToken immutable asset;
    address immutable treasury = msg.sender;
    constructor(IToken a) { asset = a; }
    function flash(uint256 amount, bytes calldata data) external {
        asset.safeTransfer(msg.sender, amount);
        IBorrower(msg.sender).onFlashLoan(amount, data);
        asset.safeTransferFrom(msg.sender, address(this), amount + amount / 1000);
    }
    function recall(uint256 amount) external { require(msg.sender == treasury); asset.safeTransfer(treasury, amount); }
}

// flag: reentrancy
contract HarvestFarm is Owned {
    // The reward token runs the holder's hook, and the reward debt is updated after the send.
    struct User { uint256 weight; uint256 rewardDebt; }
    IHookToken immutable reward;
    mapping(address => User) users;
    uint256 accPerWeight;
    constructor(IHookToken r) { reward = r; }
    function enrol(address who, uint256 weight) external onlyOwner { users[who] = User(weight, weight * accPerWeight / 1e12); }
    function accrue(uint256 delta) external onlyOwner { accPerWeight += delta; }
    function harvest() external {
        User storage u = users[msg.sender];
        uint256 earned = u.weight * accPerWeight / 1e12;
        reward.send(msg.sender, earned - u.rewardDebt, "");
        u.rewardDebt = earned;
    }
}

// pass: reentrancy
contract SimpleStaking {
    // The fixed token is pulled first and the stake is then added to fresh storage, so a hook gains nothing.
    using SafeToken for IToken;
    IToken immutable asset;
    mapping(address => uint256) staked;
    constructor(IToken a) { asset = a; }
    function stake(uint256 amount) external {
        asset.safeTransferFrom(msg.sender, address(this), amount);
        staked[msg.sender] += amount;
    }
    function unstake(uint256 amount) external {
        staked[msg.sender] -= amount;
        asset.safeTransfer(msg.sender, amount);
    }
}

// flag: reentrancy
contract MoneyMarketSupply {
    // A sender hook can withdraw during the pull; the cached balance then overwrites that withdrawal.
    using SafeToken for IToken;
    IToken immutable asset;
    mapping(address => uint256) principal;
    constructor(IToken a) { asset = a; }
    function supply(uint256 amount) external {
        uint256 updated = principal[msg.sender] + amount;
        asset.safeTransferFrom(msg.sender, address(this), amount);
        principal[msg.sender] = updated;
    }
    function withdraw(uint256 amount) external {
        principal[msg.sender] -= amount;
        asset.safeTransfer(msg.sender, amount);
    }
}

// pass: reentrancy
contract YieldAllocator is Owned {
    // The late writes follow calls to a strategy that only the owner can choose.
    IStrategy strategy;
    uint256 idle;
    uint256 profit;
    function setStrategy(IStrategy s) external onlyOwner { strategy = s; }
    function donate() external payable { idle += msg.value; }
    function earn() external {
        require(idle >= 1 ether);
        strategy.invest{value: idle}();
        idle = 0;
    }
    function report() external { uint256 prior = profit; profit = prior + strategy.harvest(); }
}

// flag: reentrancy
contract VoucherCashier {
    // The signed nonce advances after the payment, so the voucher replays inside it.
    address immutable issuer = msg.sender;
    mapping(address => uint256) public nonces;
    error BadVoucher();
    receive() external payable {}
    function cash(uint256 amount, uint8 v, bytes32 r, bytes32 s) external {
        bytes32 digest = keccak256(abi.encode(address(this), block.chainid, msg.sender, amount, nonces[msg.sender]));
        if (ecrecover(digest, v, r, s) != issuer) revert BadVoucher();
        Native.sendValue(msg.sender, amount);
        nonces[msg.sender]++;
    }
}

// pass: reentrancy
contract SmartAccountOrders {
    // The caller-chosen signer is reached only through a static call.
    mapping(address => uint256) funds;
    mapping(bytes32 => bool) filled;
    function deposit() external payable { funds[msg.sender] += msg.value; }
    function fill(address maker, uint256 amount, uint256 salt, bytes calldata sig) external {
        bytes32 digest = keccak256(abi.encode(address(this), maker, msg.sender, amount, salt));
        require(!filled[digest] && funds[maker] >= amount);
        require(ISigner(maker).isValidSignature(digest, sig) == 0x1626ba7e);
        filled[digest] = true;
        funds[maker] -= amount;
        funds[msg.sender] += amount;
    }
}

// flag: reentrancy
contract KeeperBounties {
    // The job stays open during the try call to the keeper, so each nested run is credited the bounty.
    struct Job { uint128 bounty; bool open; }
    Job[] jobs;
    mapping(address => uint256) earned;
    event CallbackFailed(uint256 id);
    function post() external payable { jobs.push(Job(uint128(msg.value), true)); }
    function work(uint256 id) external {
        require(jobs[id].open);
        try IListener(msg.sender).notify(id, jobs[id].bounty) {} catch { emit CallbackFailed(id); }
        earned[msg.sender] += jobs[id].bounty;
        jobs[id].open = false;
    }
    function collect() external { uint256 n = earned[msg.sender]; earned[msg.sender] = 0; payable(msg.sender).transfer(n); }
}

// pass: reentrancy
contract OracleRequests is Owned {
    // The request is deleted and the fee booked before the consumer's callback.
    struct Request { IListener consumer; uint96 fee; }
    mapping(uint256 => Request) pending;
    uint256 nextId;
    uint256 fees;
    event Fulfilled(uint256 id, bool accepted);
    function ask() external payable { pending[nextId++] = Request(IListener(msg.sender), uint96(msg.value)); }
    function fulfil(uint256 id, uint256 answer) external onlyOwner {
        Request memory r = pending[id];
        delete pending[id];
        fees += r.fee;
        try r.consumer.notify{gas: 200_000}(id, answer) { emit Fulfilled(id, true); } catch { emit Fulfilled(id, false); }
    }
}

// flag: reentrancy
contract LeanTipJar {
    // In assembly, the balance slot is cleared after a call that forwards all gas.
    function tip(address creator) external payable {
        assembly {
            mstore(0, creator)
            let slot := keccak256(0, 32)
            sstore(slot, add(sload(slot), callvalue()))
        }
    }
    function cashOut() external {
        assembly {
            mstore(0, caller())
            let slot := keccak256(0, 32)
            if iszero(call(gas(), caller(), sload(slot), 0, 0, 0, 0)) { revert(0, 0) }
            sstore(slot, 0)
        }
    }
}

// pass: reentrancy
contract DustRefunder {
    // The assembly call passes zero gas, leaving the recipient only the stipend.
    mapping(address => uint256) dust;
    uint256 outstanding;
    function credit(address who) external payable { dust[who] += msg.value; outstanding += msg.value; }
    function refund(address who) external {
        uint256 amount = dust[who];
        require(amount != 0);
        assembly { if iszero(call(0, who, amount, 0, 0, 0, 0)) { revert(0, 0) } }
        dust[who] = 0;
        outstanding -= amount;
    }
}

// flag: reentrancy
contract MarginAccounts {
    // The unguarded sync function clears the lock, reopening close during its own payout.
    bool busy;
    uint256 public lastSync;
    mapping(address => uint256) margin;
    modifier exclusive() { require(!busy); busy = true; _; busy = false; }
    function open() external payable exclusive { margin[msg.sender] += msg.value; }
    function sync() external { busy = true; lastSync = block.number; busy = false; }
    function close() external exclusive {
        Native.sendValue(msg.sender, margin[msg.sender]);
        margin[msg.sender] = 0;
    }
}

// pass: reentrancy
contract SettlementDesk {
    // An enum phase acts as the lock; both entry points require the idle phase.
    enum Phase { Idle, Settling }
    Phase phase;
    mapping(address => uint256) margin;
    function open() external payable { require(phase == Phase.Idle); margin[msg.sender] += msg.value; }
    function close() external {
        require(phase == Phase.Idle);
        phase = Phase.Settling;
        Native.sendValue(msg.sender, margin[msg.sender]);
        margin[msg.sender] = 0;
        phase = Phase.Idle;
    }
}

// flag: reentrancy
contract DelegatedSavings {
    // The lock is per caller, so a second approved operator can empty the same account during the payout.
    mapping(address => bool) inCall;
    mapping(address => uint256) savings;
    mapping(address => mapping(address => bool)) operators;
    modifier guard() { require(!inCall[msg.sender]); inCall[msg.sender] = true; _; inCall[msg.sender] = false; }
    function save() external payable guard { savings[msg.sender] += msg.value; }
    function approve(address op, bool on) external guard { operators[msg.sender][op] = on; }
    function withdrawFor(address account) external guard {
        require(operators[account][msg.sender]);
        Native.sendValue(msg.sender, savings[account]);
        savings[account] = 0;
    }
}

// pass: reentrancy
contract IsolatedPositions {
    // The lock is per position, and every function that touches a position takes that position's lock.
    struct Position { address holder; bool busy; uint256 value; }
    mapping(uint256 => Position) positions;
    modifier hold(uint256 id) { require(!positions[id].busy); positions[id].busy = true; _; positions[id].busy = false; }
    function open(uint256 id) external payable hold(id) {
        require(positions[id].holder == address(0));
        positions[id].holder = msg.sender;
        positions[id].value = msg.value;
    }
    function close(uint256 id) external hold(id) {
        require(positions[id].holder == msg.sender);
        Native.sendValue(msg.sender, positions[id].value);
        positions[id].value = 0;
    }
}

// flag: reentrancy
contract ExitQueue {
    // The head moves after the payout, so a nested call pays the same entry again.
    struct Exit { address to; uint96 amount; }
    Exit[] exits;
    uint256 head;
    function enqueue() external payable { exits.push(Exit(msg.sender, uint96(msg.value))); }
    function process(uint256 limit) external {
        uint256 i = head;
        for (; i < exits.length && limit > 0; (i++, limit--)) {
            Native.sendValue(exits[i].to, exits[i].amount);
        }
        head = i;
    }
}

// pass: reentrancy
contract RedemptionLine {
    // Each turn rereads and advances the head before paying, so nested calls serve only later entries.
    struct Ticket { address to; uint96 amount; }
    mapping(uint256 => Ticket) tickets;
    uint128 head;
    uint128 tail;
    function enqueue() external payable { tickets[tail++] = Ticket(msg.sender, uint96(msg.value)); }
    function serve(uint256 limit) external {
        for (uint256 n; n < limit && head < tail; ++n) {
            Ticket memory t = tickets[head];
            delete tickets[head++];
            Native.sendValue(t.to, t.amount);
        }
    }
}

// flag: reentrancy
contract DungeonHeroes {
    // A memory copy of the hero is written back after the payout, restoring gold spent inside it.
    struct Hero { uint128 gold; uint64 level; uint64 sales; }
    mapping(address => Hero) heroes;
    function buyGold() external payable { heroes[msg.sender].gold += uint128(msg.value / 1 gwei); }
    function sellGold(uint128 amount) external {
        Hero memory h = heroes[msg.sender];
        h.gold -= amount;
        h.sales += 1;
        Native.sendValue(msg.sender, uint256(amount) * 1 gwei);
        heroes[msg.sender] = h;
    }
}

// pass: reentrancy
contract ArenaFighters {
    // The memory copy is stored before the payout and not used for any write afterwards.
    struct Fighter { uint128 coins; uint64 rank; uint64 sales; }
    mapping(address => Fighter) fighters;
    event Sold(address who, uint128 left);
    function buyCoins() external payable { fighters[msg.sender].coins += uint128(msg.value / 1 gwei); }
    function sellCoins(uint128 amount) external {
        Fighter memory f = fighters[msg.sender];
        f.coins -= amount;
        f.sales += 1;
        fighters[msg.sender] = f;
        Native.sendValue(msg.sender, uint256(amount) * 1 gwei);
        emit Sold(msg.sender, f.coins);
    }
}

// flag: reentrancy
contract OtcBuyOrders {
    // The maker picks the token; its transferFrom can cancel the order, whose escrow is then paid out too.
    using SafeToken for IToken;
    struct Order { address maker; IToken token; uint256 wanted; uint256 escrow; }
    Order[] orders;
    function place(IToken token, uint256 wanted) external payable { orders.push(Order(msg.sender, token, wanted, msg.value)); }
    function cancel(uint256 id) external {
        Order memory o = orders[id];
        require(o.maker == msg.sender);
        delete orders[id];
        payable(msg.sender).transfer(o.escrow);
    }
    function fill(uint256 id) external {
        Order memory o = orders[id];
        o.token.safeTransferFrom(msg.sender, o.maker, o.wanted);
        delete orders[id];
        payable(msg.sender).transfer(o.escrow);
    }
}

// pass: reentrancy
contract BatchDisperser {
    // Tokens and recipients are arbitrary, but the contract has no state and spends only the caller's funds.
    using SafeToken for IToken;
    event Dispersed(address indexed from, uint256 total);
    function disperse(IToken token, address[] calldata to, uint256[] calldata amounts) external {
        require(to.length == amounts.length);
        uint256 total;
        for (uint256 i; i < to.length; ++i) {
            token.safeTransferFrom(msg.sender, to[i], amounts[i]);
            total += amounts[i];
        }
        emit Dispersed(msg.sender, total);
    }
}

// flag: reentrancy
contract DailyStipend is Owned {
    // The cooldown is stamped in the tail of a modifier, after the body has paid.
    mapping(address => bool) enrolled;
    mapping(address => uint256) nextAt;
    receive() external payable {}
    modifier throttled() {
        require(block.timestamp >= nextAt[msg.sender], "wait");
        _;
        nextAt[msg.sender] = block.timestamp + 1 days;
    }
    function enrol(address who) external onlyOwner { enrolled[who] = true; }
    function draw() external throttled { require(enrolled[msg.sender]); Native.sendValue(msg.sender, 0.1 ether); }
}

// pass: reentrancy
contract MeteredMinter is Owned {
    // The payout sits in the tail of a modifier, so it runs after the body's writes despite coming first in the source.
    mapping(address => uint256) public seats;
    uint256 public sold;
    modifier costs(uint256 price) {
        require(msg.value >= price);
        _;
        if (msg.value > price) Native.sendValue(msg.sender, msg.value - price);
    }
    function buy(uint256 count) external payable costs(count * 0.02 ether) {
        require(sold + count <= 1000);
        sold += count;
        seats[msg.sender] += count;
    }
}

// flag: reentrancy
contract ReferralRewards {
    // A listener that the user registered earlier is called before the pending reward is cleared.
    mapping(address => IListener) listener;
    mapping(address => uint256) pending;
    function setListener(IListener l) external { listener[msg.sender] = l; }
    function refer(address referrer) external payable { pending[referrer] += msg.value / 10; }
    function payOut(address payable referrer) external {
        uint256 amount = pending[referrer];
        if (address(listener[referrer]) != address(0)) listener[referrer].notify(0, amount);
        pending[referrer] = 0;
        referrer.transfer(amount);
    }
}

// pass: reentrancy
contract AdapterRouter is Owned {
    // The caller names the adapter, but only from a list that the owner controls.
    mapping(IStrategy => bool) approved;
    mapping(IStrategy => uint256) allocated;
    error UnknownAdapter();
    function approve(IStrategy adapter, bool on) external onlyOwner { approved[adapter] = on; }
    function route(IStrategy adapter) external payable {
        if (!approved[adapter]) revert UnknownAdapter();
        require(allocated[adapter] + msg.value <= 1000 ether);
        adapter.invest{value: msg.value}();
        allocated[adapter] += msg.value;
    }
}

// flag: reentrancy
contract LimitedEditions {
    // The edition counter rises after the receiver hook, so nested mints exceed the cap.
    struct Edition { uint64 cap; uint64 minted; uint128 price; }
    Edition[] editions;
    mapping(uint256 => mapping(address => uint256)) public balances;
    function create(uint64 cap, uint128 price) external { editions.push(Edition(cap, 0, price)); }
    function mint(uint256 id, uint64 count) external payable {
        Edition storage e = editions[id];
        require(e.minted + count <= e.cap && msg.value == uint256(e.price) * count);
        balances[id][msg.sender] += count;
        if (msg.sender.code.length > 0) {
            require(IMultiReceiver(msg.sender).onERC1155Received(msg.sender, address(0), id, count, "") == 0xf23a6e61);
        }
        e.minted += count;
    }
}

// pass: reentrancy
contract PreimageSwap {
    // The only calls before the write go to the SHA-256 and identity precompiles.
    struct Swap { address to; uint96 amount; }
    mapping(bytes32 => Swap) swaps;
    function lock(bytes32 image, address to) external payable { require(swaps[image].amount == 0); swaps[image] = Swap(to, uint96(msg.value)); }
    function redeem(bytes32 image, bytes calldata secret) external {
        Swap memory s = swaps[image];
        (bool copied, bytes memory copy) = address(4).call(secret);
        (bool hashed, bytes memory digest) = address(2).call(copy);
        require(copied && hashed && bytes32(digest) == image);
        delete swaps[image];
        Native.sendValue(s.to, s.amount);
    }
}

// flag: reentrancy
contract CampaignBoard {
    // A gas cap of 100,000 still lets the backer re-enter before the pledge is cleared.
    struct Campaign { uint64 deadline; uint192 goal; uint256 raised; mapping(address => uint256) pledged; }
    mapping(uint256 => Campaign) campaigns;
    uint256 count;
    function launch(uint64 deadline, uint192 goal) external { Campaign storage c = campaigns[count++]; c.deadline = deadline; c.goal = goal; }
    function pledge(uint256 id) external payable {
        Campaign storage c = campaigns[id];
        require(block.timestamp < c.deadline);
        c.pledged[msg.sender] += msg.value; c.raised += msg.value;
    }
    function refund(uint256 id) external {
        Campaign storage c = campaigns[id];
        require(block.timestamp >= c.deadline && c.raised < c.goal);
        (bool ok,) = msg.sender.call{value: c.pledged[msg.sender], gas: 100_000}("");
        if (ok) c.pledged[msg.sender] = 0;
    }
}

// pass: reentrancy
contract RetryableRefunds {
    // The credit is cleared first and added back only if the call failed, which undoes all the callee did.
    mapping(uint256 => mapping(address => uint256)) owed;
    event Deferred(uint256 sale, address who);
    function book(uint256 sale, address who) external payable { owed[sale][who] += msg.value; }
    function push(uint256 sale, address who) external {
        uint256 amount = owed[sale][who];
        owed[sale][who] = 0;
        (bool ok,) = who.call{value: amount, gas: 100_000}("");
        if (!ok) {
            owed[sale][who] += amount;
            emit Deferred(sale, who);
        }
    }
}

// flag: reentrancy
contract RelayerFees {
    // The role check does not help: anyone can take the role, and fees are cleared after the payout.
    bytes32 constant RELAYER = keccak256("RELAYER");
    mapping(bytes32 => mapping(address => bool)) roles;
    mapping(address => uint256) fees;
    modifier onlyRole(bytes32 role) { require(roles[role][msg.sender]); _; }
    function register() external payable { require(msg.value == 0.1 ether); roles[RELAYER][msg.sender] = true; }
    function pay(address relayer) external payable { fees[relayer] += msg.value; }
    function collect() external onlyRole(RELAYER) {
        Native.sendValue(msg.sender, fees[msg.sender]);
        fees[msg.sender] = 0;
    }
}

// pass: reentrancy
contract ProtocolFeeSink {
    // Fees go to a treasury that only a holder of the admin role, granted by admins alone, can change.
    bytes32 constant ADMIN = keccak256("ADMIN");
    mapping(bytes32 => mapping(address => bool)) roles;
    address treasury;
    uint256 accrued;
    constructor(address t) { roles[ADMIN][msg.sender] = true; treasury = t; }
    modifier onlyRole(bytes32 role) { require(roles[role][msg.sender]); _; }
    function grant(bytes32 role, address who) external onlyRole(ADMIN) { roles[role][who] = true; }
    function setTreasury(address t) external onlyRole(ADMIN) { treasury = t; }
    function pay() external payable { accrued += msg.value; }
    function flush() external { Native.sendValue(treasury, accrued); accrued = 0; }
}

// flag: reentrancy
contract BonusLockup {
    // The principal is cleared before the call but the bonus is not, and claimBonus pays it again.
    mapping(address => uint256) principal;
    mapping(address => uint256) bonus;
    function lock() external payable { principal[msg.sender] += msg.value; }
    function sponsor(address who) external payable { bonus[who] += msg.value; }
    function claimBonus() external { uint256 b = bonus[msg.sender]; bonus[msg.sender] = 0; payable(msg.sender).transfer(b); }
    function exit() external {
        uint256 p = principal[msg.sender];
        require(p > 0);
        principal[msg.sender] = 0;
        Native.sendValue(msg.sender, p + bonus[msg.sender]);
        bonus[msg.sender] = 0;
    }
}

// pass: reentrancy
contract CountedWithdrawals {
    // Only a tally that no function reads for any decision is incremented after the call.
    mapping(address => uint256) principal;
    uint256 lifetimeWithdrawals;
    event Withdrawn(address who, uint256 amount);
    function lock() external payable { principal[msg.sender] += msg.value; }
    function exit(uint256 amount) external {
        principal[msg.sender] -= amount;
        Native.sendValue(msg.sender, amount);
        lifetimeWithdrawals += 1;
        emit Withdrawn(msg.sender, amount);
    }
}

// flag: reentrancy
contract TermDeposits is Guarded {
    // The lock covers only the internal quote and is released before the payout and the write.
    struct Term { uint128 amount; uint64 matures; }
    mapping(address => Term) terms;
    function open() external payable nonReentrant {
        require(terms[msg.sender].amount == 0);
        terms[msg.sender] = Term(uint128(msg.value), uint64(block.timestamp + 30 days));
    }
    function _due(address who) private nonReentrant returns (uint256) {
        Term storage t = terms[who];
        return block.timestamp < t.matures ? t.amount * 99 / 100 : t.amount;
    }
    function close() external { Native.sendValue(msg.sender, _due(msg.sender)); delete terms[msg.sender]; }
}

// pass: reentrancy
contract SavingsBonds is Guarded {
    // The entry points look unguarded, but each runs wholly inside a locked internal function.
    mapping(address => uint256) face;
    function buy() external payable { _book(msg.sender); }
    function redeem() external { _redeem(msg.sender, msg.sender); }
    function redeemTo(address to) external { _redeem(msg.sender, to); }
    function _book(address who) private nonReentrant { face[who] += msg.value; }
    function _redeem(address who, address to) private nonReentrant {
        Native.sendValue(to, face[who]);
        delete face[who];
    }
}

// flag: reentrancy
contract FreelanceEscrow {
    // The library pays the payee before it clears the entry.
    using Escrows for Escrows.Entry;
    struct Deal { address client; bool accepted; Escrows.Entry entry; }
    Deal[] deals;
    function hire(address payee) external payable { deals.push(Deal(msg.sender, false, Escrows.Entry(payee, uint96(msg.value)))); }
    function accept(uint256 id) external { require(deals[id].client == msg.sender); deals[id].accepted = true; }
    function collect(uint256 id) external {
        require(deals[id].accepted, "pending");
        deals[id].entry.release();
    }
}

// pass: reentrancy
contract ShippingEscrow {
    // The library clears the entry and returns its amount before any payment is made.
    using Escrows for Escrows.Entry;
    struct Parcel { address buyer; Escrows.Entry entry; }
    Parcel[] parcels;
    function order(address seller) external payable { parcels.push(Parcel(msg.sender, Escrows.Entry(seller, uint96(msg.value)))); }
    function received(uint256 id, uint256 rebate) external {
        require(parcels[id].buyer == msg.sender);
        (address seller, uint256 amount) = parcels[id].entry.take();
        require(rebate <= amount / 100);
        Native.sendValue(seller, amount - rebate);
        Native.sendValue(msg.sender, rebate);
    }
}

// flag: reentrancy
contract SponsoredDeployer is Owned {
    // The caller's init code runs during create and can spend the same grant through a second call.
    mapping(address => uint256) grants;
    event Deployed(address at);
    function sponsor(address project) external payable onlyOwner { grants[project] += msg.value; }
    function deploy(bytes memory initCode) external returns (address at) {
        uint256 endowment = grants[msg.sender];
        require(endowment > 0);
        assembly { at := create(endowment, add(initCode, 32), mload(initCode)) }
        require(at != address(0));
        grants[msg.sender] = 0;
        emit Deployed(at);
    }
}

// pass: reentrancy
contract QuotedSale {
    // The caller's quoter is reached by a static call and the mint goes to a contract fixed at deployment.
    IMintable immutable points;
    mapping(address => uint256) bought;
    constructor(IMintable p) { points = p; }
    function buy(IQuote limitSource) external payable {
        uint256 amount = msg.value * 500;
        require(amount >= limitSource.quote(msg.value), "slippage");
        require(bought[msg.sender] + amount <= 10_000 ether);
        bought[msg.sender] += amount;
        points.mint(msg.sender, amount);
    }
}

// flag: reentrancy
contract InterestBearingEther is Guarded {
    // Read-only: cash has left but total borrows are not yet raised, so the exchange rate reads too low.
    uint256 totalBorrows;
    uint256 totalShares;
    mapping(address => uint256) shares;
    mapping(address => uint256) debt;
    function mint() external payable nonReentrant {
        uint256 n = totalShares == 0 ? msg.value : msg.value * totalShares / (address(this).balance - msg.value + totalBorrows);
        shares[msg.sender] += n; totalShares += n;
    }
    function borrow(uint256 amount) external nonReentrant {
        require((debt[msg.sender] + amount) * 2 <= shares[msg.sender] * exchangeRate() / 1e18);
        Native.sendValue(msg.sender, amount);
        debt[msg.sender] += amount;
        totalBorrows += amount;
    }
    function exchangeRate() public view returns (uint256) { return (address(this).balance + totalBorrows) * 1e18 / totalShares; }
}

// pass: reentrancy
contract RescueModule is Owned {
    // Only the owner can make the arbitrary call or reach the budget that is written after it.
    uint256 budget = 50 ether;
    event Rescued(address target, bytes result);
    receive() external payable {}
    function setBudget(uint256 amount) external onlyOwner { budget = amount; }
    function rescue(address target, uint256 value, bytes calldata data) external onlyOwner {
        uint256 left = budget - value;
        (bool ok, bytes memory result) = target.call{value: value}(data);
        require(ok);
        budget = left;
        emit Rescued(target, result);
    }
}
