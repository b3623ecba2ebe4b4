// SPDX-License-Identifier: MIT
// These cases are model-labelled: a language model wrote them and chose each verdict. A label speaks only for the rule it names.
pragma solidity ^0.8.24;

interface IToken {
    function transfer(address to, uint256 amount) external returns (bool);
    function transferFrom(address from, address to, uint256 amount) external returns (bool);
    function approve(address spender, uint256 amount) external returns (bool);
    function balanceOf(address who) external view returns (uint256);
    function permit(address holder, address spender, uint256 amount, uint256 deadline, uint8 v, bytes32 r, bytes32 s) external;
}
interface INft {
    function ownerOf(uint256 id) external view returns (address);
    function transferFrom(address from, address to, uint256 id) external;
    function safeTransferFrom(address from, address to, uint256 id) external;
}
interface IMultiToken { function safeTransferFrom(address from, address to, uint256 id, uint256 amount, bytes calldata data) external; }
interface ISigner { function isValidSignature(bytes32 digest, bytes calldata signature) external view returns (bytes4); }
interface IFarm { function controller() external view returns (address); }
interface IInbox { function post(uint256 chain, bytes calldata message) external payable; }

struct Sig { uint8 v; bytes32 r; bytes32 s; }

library Move {
    function pull(IToken token, address from, address to, uint256 amount) internal {
        settle(token, abi.encodeCall(IToken.transferFrom, (from, to, amount)));
    }
    function push(IToken token, address to, uint256 amount) internal {
        settle(token, abi.encodeCall(IToken.transfer, (to, amount)));
    }
    function settle(IToken token, bytes memory data) private {
        (bool ok, bytes memory answer) = address(token).call(data);
        require(ok && (answer.length == 0 ? address(token).code.length > 0 : abi.decode(answer, (bool))));
    }
    function pullLean(address token, address from, address to, uint256 amount) internal {
        assembly {
            let p := mload(0x40)
            mstore(p, shl(224, 0x23b872dd))
            mstore(add(p, 4), from)
            mstore(add(p, 36), to)
            mstore(add(p, 68), amount)
            let ok := call(gas(), token, 0, p, 100, 0, 32)
            if iszero(and(ok, or(iszero(returndatasize()), eq(mload(0), 1)))) { revert(0, 0) }
        }
    }
    function coins(address to, uint256 amount) internal {
        assembly { if iszero(call(gas(), to, amount, 0, 0, 0, 0)) { revert(0, 0) } }
    }
    function invoke(address target, uint256 value, bytes memory data) internal returns (bytes memory) {
        (bool ok, bytes memory answer) = target.call{value: value}(data);
        if (!ok) assembly { revert(add(answer, 32), mload(answer)) }
        return answer;
    }
}

library Seal {
    function signer(bytes32 body, Sig calldata sig) internal view returns (address who) {
        who = ecrecover(keccak256(abi.encodePacked("\x19\x01", block.chainid, address(this), body)), sig.v, sig.r, sig.s);
        require(who != address(0));
    }
}

abstract contract Stewarded {
    address public steward = msg.sender;
    modifier stewardOnly() { _checkSteward(); _; }
    function _checkSteward() internal view { require(msg.sender == steward); }
}

abstract contract Batching {
    function batch(bytes[] calldata steps) external payable {
        for (uint256 i; i < steps.length; ++i) {
            (bool ok,) = address(this).delegatecall(steps[i]);
            require(ok);
        }
    }
}

// flag: arbitrary-transfer-from
contract LoanRepayDesk {
    // The caller names any payer and so clears a debt with a stranger's allowance.
    IToken immutable asset;
    mapping(address => uint256) public debt;
    constructor(IToken a, address borrower, uint256 principal) { asset = a; debt[borrower] = principal; }
    function repay(address payer, address borrower, uint256 amount) external {
        debt[borrower] -= amount;
        Move.pull(asset, payer, address(this), amount);
    }
}

// pass: arbitrary-transfer-from
contract LoanRepayOnBehalf {
    // The named account only benefits; the tokens come from the caller.
    IToken immutable asset;
    mapping(address => uint256) public debt;
    constructor(IToken a, address borrower, uint256 principal) { asset = a; debt[borrower] = principal; }
    function repay(address borrower, uint256 amount) external { _repay(borrower, msg.sender, amount); }
    function _repay(address borrower, address payer, uint256 amount) private {
        debt[borrower] -= amount;
        Move.pull(asset, payer, address(this), amount);
    }
}

// flag: arbitrary-transfer-from
contract OpenCallbackRouter {
    // Nothing checks that the callback comes from a pool, and the payer is decoded from its data.
    struct Context { address token; address payer; }
    function swapCallback(int256 delta0, int256 delta1, bytes calldata data) external {
        require(delta0 > 0 || delta1 > 0);
        Context memory c = abi.decode(data, (Context));
        Move.pullLean(c.token, c.payer, msg.sender, uint256(delta0 > 0 ? delta0 : delta1));
    }
}

// pass: arbitrary-transfer-from
contract PinnedCallbackRouter {
    // Only the fixed pool may call back, and the payer is the account that began the swap.
    address immutable pool;
    address immutable token;
    address payer;
    constructor(address p, address t) { pool = p; token = t; }
    function swap(int256 amount) external {
        payer = msg.sender;
        Move.invoke(pool, 0, abi.encodeWithSignature("swap(address,int256)", msg.sender, amount));
        delete payer;
    }
    function swapCallback(int256 owed) external {
        require(msg.sender == pool && owed > 0);
        Move.pullLean(token, payer, pool, uint256(owed));
    }
}

// flag: arbitrary-transfer-from
contract PermitBridgeEntry {
    // A failed permit is swallowed, so any standing allowance can be bridged to the caller's recipient.
    IToken immutable token;
    event Outbound(bytes32 recipient, uint256 amount);
    constructor(IToken t) { token = t; }
    function bridge(address from, bytes32 recipient, uint256 amount, Sig calldata sig) external {
        _permit(from, amount, sig);
        Move.pull(token, from, address(this), amount);
        emit Outbound(recipient, amount);
    }
    function _permit(address from, uint256 amount, Sig calldata sig) private {
        try token.permit(from, address(this), amount, type(uint256).max, sig.v, sig.r, sig.s) {} catch {}
    }
}

// pass: arbitrary-transfer-from
contract SignedBridgeEntry {
    // The source account signed the recipient, the amount and a nonce.
    IToken immutable token;
    mapping(address => uint256) public nonces;
    event Outbound(bytes32 recipient, uint256 amount);
    constructor(IToken t) { token = t; }
    function bridge(address from, bytes32 recipient, uint256 amount, Sig calldata sig) external {
        bytes32 body = keccak256(abi.encode(from, recipient, amount, nonces[from]++));
        require(Seal.signer(body, sig) == from);
        Move.pull(token, from, address(this), amount);
        emit Outbound(recipient, amount);
    }
}

// flag: arbitrary-transfer-from
contract PawnCounter {
    // The NFT is taken from whoever holds it, while the right to redeem it goes to the caller.
    INft immutable art;
    mapping(uint256 => address) public pledgor;
    constructor(INft a) { art = a; }
    function pledge(uint256 id) external {
        pledgor[id] = msg.sender;
        art.transferFrom(art.ownerOf(id), address(this), id);
    }
    function redeem(uint256 id) external {
        require(pledgor[id] == msg.sender);
        delete pledgor[id];
        art.transferFrom(address(this), msg.sender, id);
    }
}

// pass: arbitrary-transfer-from
contract FixedPriceGallery {
    // The seller listed this very item at this price.
    struct Listing { address seller; uint96 price; }
    INft immutable art;
    mapping(uint256 => Listing) public listings;
    constructor(INft a) { art = a; }
    function list(uint256 id, uint96 price) external {
        require(art.ownerOf(id) == msg.sender && price > 0);
        listings[id] = Listing(msg.sender, price);
    }
    function buy(uint256 id) external payable {
        Listing memory l = listings[id];
        require(l.price > 0 && msg.value == l.price);
        delete listings[id];
        art.safeTransferFrom(l.seller, msg.sender, id);
        Move.coins(l.seller, msg.value);
    }
}

// flag: arbitrary-transfer-from
contract WageSchedule {
    // Anyone files a plan that names an employer, then collects on it.
    struct Plan { address employer; uint40 due; address worker; uint96 wage; }
    IToken immutable token;
    Plan[] plans;
    constructor(IToken t) { token = t; }
    function file(address employer, address worker, uint96 wage) external {
        plans.push(Plan(employer, uint40(block.timestamp), worker, wage));
    }
    function collect(uint256 id) external {
        Plan storage p = plans[id];
        require(block.timestamp >= p.due);
        p.due += 30 days;
        require(token.transferFrom(p.employer, p.worker, p.wage));
    }
}

// pass: arbitrary-transfer-from
contract CountersignedWages {
    // Anyone may propose a plan, but it pays only after the named employer accepts it.
    struct Plan { address employer; uint40 due; bool accepted; address worker; uint96 wage; }
    IToken immutable token;
    Plan[] plans;
    constructor(IToken t) { token = t; }
    function file(address employer, uint96 wage) external {
        plans.push(Plan(employer, uint40(block.timestamp), false, msg.sender, wage));
    }
    function accept(uint256 id) external {
        require(plans[id].employer == msg.sender);
        plans[id].accepted = true;
    }
    function collect(uint256 id) external {
        Plan storage p = plans[id];
        require(p.accepted && block.timestamp >= p.due);
        p.due += 30 days;
        require(token.transferFrom(p.employer, p.worker, p.wage));
    }
}

// flag: arbitrary-transfer-from
contract ReversedOperatorHub {
    // The operator lookup is reversed: the caller appoints the victim and then passes the check.
    IToken immutable token;
    mapping(address => mapping(address => bool)) operators;
    constructor(IToken t) { token = t; }
    function appoint(address operator, bool on) external { operators[msg.sender][operator] = on; }
    modifier actsFor(address who) { require(who == msg.sender || operators[msg.sender][who]); _; }
    function route(address from, address to, uint256 amount) external actsFor(from) {
        Move.pull(token, from, to, amount);
    }
}

// pass: arbitrary-transfer-from
contract BudgetedOperatorHub {
    // The source account gave this caller a budget, and each pull is taken out of it.
    IToken immutable token;
    mapping(bytes32 => uint256) budgets;
    constructor(IToken t) { token = t; }
    function appoint(address operator, uint256 budget) external { budgets[_key(msg.sender, operator)] = budget; }
    function route(address from, address to, uint256 amount) external {
        if (from != msg.sender) budgets[_key(from, msg.sender)] -= amount;
        Move.pull(token, from, to, amount);
    }
    function _key(address holder, address operator) private pure returns (bytes32) { return keccak256(abi.encode(holder, operator)); }
}

// flag: arbitrary-transfer-from
contract TakerSignedExchange {
    // The signature is compared with the taker, so the maker never agreed to anything.
    struct Order { address maker; address taker; IToken sell; IToken buy; uint256 give; uint256 get; uint256 salt; }
    mapping(bytes32 => bool) filled;
    function fill(Order calldata o, Sig calldata sig) external {
        bytes32 id = keccak256(abi.encode(o));
        require(!filled[id] && Seal.signer(id, sig) == o.taker);
        filled[id] = true;
        Move.pull(o.sell, o.maker, o.taker, o.give);
        Move.pull(o.buy, o.taker, o.maker, o.get);
    }
}

// pass: arbitrary-transfer-from
contract WalletSignedExchange {
    // The maker's own wallet validates the order through ERC-1271; the other leg comes from the caller.
    struct Order { address maker; IToken sell; IToken buy; uint256 give; uint256 get; uint256 salt; }
    mapping(bytes32 => bool) filled;
    function fill(Order calldata o, bytes calldata signature) external {
        bytes32 id = keccak256(abi.encode(block.chainid, address(this), o));
        require(!filled[id]);
        filled[id] = true;
        require(ISigner(o.maker).isValidSignature(id, signature) == 0x1626ba7e);
        Move.pull(o.sell, o.maker, msg.sender, o.give);
        Move.pull(o.buy, msg.sender, o.maker, o.get);
    }
}

// flag: arbitrary-transfer-from
contract FirstLegSettler {
    // Only the first leg's source is compared with the caller.
    struct Leg { IToken token; address from; address to; uint256 amount; }
    function settle(Leg[] calldata legs) external {
        require(legs[0].from == msg.sender);
        for (uint256 i; i < legs.length; ++i) {
            Leg calldata leg = legs[i];
            require(leg.token.transferFrom(leg.from, leg.to, leg.amount));
        }
    }
}

// pass: arbitrary-transfer-from
contract EveryLegSettler {
    // Each leg's source must be the caller.
    struct Leg { IToken token; address from; address to; uint256 amount; }
    error ForeignSource(uint256 index);
    function settle(Leg[] calldata legs) external {
        for (uint256 i; i < legs.length; ++i) {
            Leg memory leg = legs[i];
            if (leg.from != msg.sender) revert ForeignSource(i);
            require(leg.token.transferFrom(leg.from, leg.to, leg.amount));
        }
    }
}

// flag: arbitrary-transfer-from
contract ItemCourier {
    // The caller may be either party, so a receiver takes items from anyone who approved the courier.
    IMultiToken immutable items;
    constructor(IMultiToken i) { items = i; }
    function deliver(address from, address to, uint256 id, uint256 count) external {
        require(msg.sender == from || msg.sender == to);
        items.safeTransferFrom(from, to, id, count, "");
    }
}

// pass: arbitrary-transfer-from
contract SelfOrCallerPayer {
    // A flag chooses between the contract and the caller; no third account can be named.
    IToken immutable token;
    mapping(address => uint256) public parked;
    constructor(IToken t) { token = t; }
    function park(uint256 amount) external { Move.pull(token, msg.sender, address(this), amount); parked[msg.sender] += amount; }
    function pay(address to, uint256 amount, bool fromParked) external {
        if (fromParked) parked[msg.sender] -= amount;
        Move.pull(token, fromParked ? address(this) : msg.sender, to, amount);
    }
}

// flag: arbitrary-transfer-from
contract TrailingSenderTipJar {
    // The sender is read from the end of calldata without checking that the forwarder made the call.
    address immutable token;
    address public immutable forwarder;
    constructor(address t, address f) { token = t; forwarder = f; }
    function tip(address artist, uint256 amount) external { Move.pullLean(token, _sender(), artist, amount); }
    function _sender() private view returns (address who) {
        if (msg.data.length < 88) return msg.sender;
        assembly { who := shr(96, calldataload(sub(calldatasize(), 20))) }
    }
}

// pass: arbitrary-transfer-from
contract ForwardedTipJar {
    // The trailing sender is believed only when the fixed forwarder calls.
    address immutable token;
    address public immutable forwarder;
    constructor(address t, address f) { token = t; forwarder = f; }
    function tip(address artist, uint256 amount) external { Move.pullLean(token, _sender(), artist, amount); }
    function _sender() private view returns (address who) {
        if (msg.sender != forwarder || msg.data.length < 20) return msg.sender;
        assembly { who := shr(96, calldataload(sub(calldatasize(), 20))) }
    }
}

// flag: arbitrary-send
contract TreasurySweep is Stewarded {
    // The token sweep lacks the modifier that the ether sweep has.
    receive() external payable {}
    function sweepCoins(address to) external stewardOnly { Move.coins(to, address(this).balance); }
    function sweepTokens(IToken token, address to) external {
        require(to != address(0));
        Move.push(token, to, token.balanceOf(address(this)));
    }
}

// pass: arbitrary-send
contract FeeFlusher is Stewarded {
    // Anyone may trigger the flush, but only the steward chooses where it goes.
    address public sink = msg.sender;
    receive() external payable {}
    function point(address next) external stewardOnly { sink = next; }
    function flush(IToken token) external {
        if (address(token) == address(0)) Move.coins(sink, address(this).balance);
        else Move.push(token, sink, token.balanceOf(address(this)));
    }
}

// flag: arbitrary-send
contract RedirectableRoyalties {
    // Anyone can change the payee and then release the royalties.
    struct Terms { address payee; uint64 changedAt; }
    Terms terms = Terms(msg.sender, 0);
    receive() external payable {}
    function updateTerms(address payee) external { terms = Terms(payee, uint64(block.timestamp)); }
    function release() external { payable(terms.payee).transfer(address(this).balance); }
}

// pass: arbitrary-send
contract ShareSplitter {
    // The payment is the caller's share of all receipts, less what they already took.
    mapping(address => uint256) shares;
    mapping(address => uint256) taken;
    uint256 totalTaken;
    constructor(address a, address b) { shares[a] += 70; shares[b] += 30; }
    receive() external payable {}
    function release(address to) external {
        uint256 due = (address(this).balance + totalTaken) * shares[msg.sender] / 100 - taken[msg.sender];
        taken[msg.sender] += due;
        totalTaken += due;
        Move.coins(to, due);
    }
}

// flag: arbitrary-send
contract CallerRootAirdrop {
    // The proof is checked against a root that the caller passes in.
    IToken immutable token;
    mapping(bytes32 => bool) used;
    constructor(IToken t) { token = t; }
    function claim(bytes32 root, uint256 amount, bytes32[] calldata proof) external {
        bytes32 node = keccak256(abi.encodePacked(msg.sender, amount));
        require(!used[node]);
        used[node] = true;
        for (uint256 i; i < proof.length; ++i) node = keccak256(abi.encodePacked(node, proof[i]));
        require(node == root);
        Move.push(token, msg.sender, amount);
    }
}

// pass: arbitrary-send
contract BitmapAirdrop {
    // The account and amount are proved against the deployer's root, and each index pays once.
    IToken immutable token;
    bytes32 immutable root;
    mapping(uint256 => uint256) words;
    constructor(IToken t, bytes32 r) { token = t; root = r; }
    function claim(uint256 index, address account, uint256 amount, bytes32[] calldata proof) external {
        require(words[index >> 8] & (1 << (index & 255)) == 0);
        bytes32 node = keccak256(abi.encodePacked(index, account, amount));
        for (uint256 i; i < proof.length; ++i) node = _pair(node, proof[i]);
        require(node == root);
        words[index >> 8] |= 1 << (index & 255);
        Move.push(token, account, amount);
    }
    function _pair(bytes32 a, bytes32 b) private pure returns (bytes32) {
        return a < b ? keccak256(abi.encode(a, b)) : keccak256(abi.encode(b, a));
    }
}

// flag: arbitrary-send
contract NamedValidatorBridge {
    // The release need only be signed by whichever validator the caller names.
    mapping(uint256 => bool) done;
    event Locked(address from, uint256 amount);
    function lock() external payable { emit Locked(msg.sender, msg.value); }
    function release(address to, uint256 amount, uint256 id, address validator, Sig calldata sig) external {
        require(!done[id] && Seal.signer(keccak256(abi.encode(to, amount, id)), sig) == validator);
        done[id] = true;
        Move.coins(to, amount);
    }
}

// pass: arbitrary-send
contract NotaryBridge {
    // A notary from the deployer's set signed the receiver, the amount and a one-time id.
    mapping(uint256 => bool) done;
    mapping(address => bool) notaries;
    event Locked(address from, uint256 amount);
    constructor(address[] memory set) { for (uint256 i; i < set.length; ++i) notaries[set[i]] = true; }
    function lock() external payable { emit Locked(msg.sender, msg.value); }
    function release(address to, uint256 amount, uint256 id, Sig calldata sig) external {
        require(!done[id] && notaries[Seal.signer(keccak256(abi.encode(to, amount, id)), sig)]);
        done[id] = true;
        Move.coins(to, amount);
    }
}

// flag: arbitrary-send
contract ForeignPositionVault {
    // The debit is taken from any named account while the tokens go to the caller's receiver.
    IToken immutable asset;
    mapping(address => uint256) public held;
    constructor(IToken a) { asset = a; }
    function deposit(uint256 amount) external { Move.pull(asset, msg.sender, address(this), amount); held[msg.sender] += amount; }
    function withdraw(uint256 amount, address receiver, address holder) external {
        held[holder] -= amount;
        Move.push(asset, receiver, amount);
    }
}

// pass: arbitrary-send
contract AllowancePositionVault {
    // The caller spends their own position or an allowance that its holder gave them.
    IToken immutable asset;
    mapping(address => uint256) public held;
    mapping(address => mapping(address => uint256)) public allowance;
    constructor(IToken a) { asset = a; }
    function deposit(uint256 amount) external { Move.pull(asset, msg.sender, address(this), amount); held[msg.sender] += amount; }
    function approve(address spender, uint256 amount) external { allowance[msg.sender][spender] = amount; }
    function withdraw(uint256 amount, address receiver, address holder) external {
        if (msg.sender != holder) {
            uint256 allowed = allowance[holder][msg.sender];
            if (allowed != type(uint256).max) allowance[holder][msg.sender] = allowed - amount;
        }
        held[holder] -= amount;
        Move.push(asset, receiver, amount);
    }
}

// flag: arbitrary-send
contract QuotedRefundBooth {
    // The refund is worked out from a figure that the caller states, not from what was sent.
    uint256 constant PRICE = 0.02 ether;
    mapping(address => uint256) public tickets;
    function buy(uint256 count, uint256 tendered) external payable {
        uint256 cost = count * PRICE;
        require(msg.value >= cost);
        tickets[msg.sender] += count;
        if (tendered > cost) Move.coins(msg.sender, tendered - cost);
    }
}

// pass: arbitrary-send
contract ChangeGivingBooth {
    // The referral fee and the change both come out of the value sent with this call.
    uint256 constant PRICE = 0.02 ether;
    mapping(address => uint256) public tickets;
    function buy(uint256 count, address referrer, address changeTo) external payable {
        uint256 cost = count * PRICE;
        uint256 change = msg.value - cost;
        tickets[msg.sender] += count;
        if (change != 0) Move.coins(changeTo, change);
        if (referrer != address(0)) Move.coins(referrer, cost / 20);
    }
}

// flag: arbitrary-send
contract FarmRewardPot {
    // Authority is asked of a farm contract that the caller supplies.
    IToken immutable reward;
    constructor(IToken r) { reward = r; }
    modifier controls(IFarm farm) { require(farm.controller() == msg.sender); _; }
    function topUp(IFarm farm, uint256 amount) external controls(farm) {
        require(reward.transfer(address(farm), amount));
    }
}

// pass: arbitrary-send
contract DeedVesting {
    // Only the holder of the deed in the fixed collection can take its grant, and only once.
    IToken immutable reward;
    INft immutable deeds;
    mapping(uint256 => bool) paid;
    constructor(IToken r, INft d) { reward = r; deeds = d; }
    modifier holds(uint256 id) { require(deeds.ownerOf(id) == msg.sender); _; }
    function take(uint256 id, address to) external holds(id) {
        require(!paid[id]);
        paid[id] = true;
        require(reward.transfer(to, 500e18));
    }
}

// flag: arbitrary-send
contract BonusRun {
    // The clerk test returns a boolean that is thrown away.
    mapping(address => bool) clerks;
    constructor() payable { clerks[msg.sender] = true; }
    receive() external payable {}
    function isClerk(address who) public view returns (bool) { return clerks[who]; }
    modifier clerkOnly() { isClerk(msg.sender); _; }
    function pay(address[] calldata staff, uint256[] calldata sums) external clerkOnly {
        for (uint256 i; i < staff.length; ++i) Move.coins(staff[i], sums[i]);
    }
}

// pass: arbitrary-send
contract PassThroughPayroll {
    // The caller funds exactly the total that is then handed out.
    function pay(IToken token, address[] calldata staff, uint256[] calldata sums) external {
        uint256 total;
        for (uint256 i; i < staff.length; ++i) total += sums[i];
        Move.pull(token, msg.sender, address(this), total);
        for (uint256 i; i < staff.length; ++i) Move.push(token, staff[i], sums[i]);
    }
}

// flag: arbitrary-send
contract CancelAnyOffer {
    // Anyone can cancel any offer, and the escrow goes to the caller and not to the bidder.
    struct Offer { address bidder; uint96 amount; }
    Offer[] offers;
    function offer() external payable { require(msg.value <= type(uint96).max); offers.push(Offer(msg.sender, uint96(msg.value))); }
    function cancel(uint256 id) external {
        Offer memory o = offers[id];
        require(o.bidder != address(0));
        delete offers[id];
        Move.coins(msg.sender, o.amount);
    }
}

// pass: arbitrary-send
contract ExpireAnyOffer {
    // Anyone can clear a lapsed offer, but the escrow returns to the bidder who paid it.
    struct Offer { address bidder; uint40 until; uint256 amount; }
    Offer[] offers;
    function offer() external payable { offers.push(Offer(msg.sender, uint40(block.timestamp + 7 days), msg.value)); }
    function expire(uint256 id) external {
        Offer memory o = offers[id];
        require(o.bidder != address(0) && block.timestamp > o.until);
        delete offers[id];
        Move.coins(o.bidder, o.amount);
    }
}

// flag: arbitrary-send
contract GasRebateTank {
    // The caller states the gas used and its price, and the tank pays the product.
    struct Receipt { uint128 gasUsed; uint128 gasPrice; address payable refundTo; }
    uint256 public rebated;
    receive() external payable {}
    function rebate(Receipt calldata r) external {
        uint256 amount = uint256(r.gasUsed) * r.gasPrice;
        if (amount > address(this).balance) amount = address(this).balance;
        rebated += amount;
        require(r.refundTo.send(amount));
    }
}

// pass: arbitrary-send
contract CapabilityTank {
    // Spending needs a capability bit that only the deployer holds.
    mapping(address => uint256) capabilities;
    uint256 constant SPEND = 1 << 3;
    constructor() { capabilities[msg.sender] = SPEND | 1; }
    receive() external payable {}
    function rebate(address payable to, uint256 amount) external {
        if (capabilities[msg.sender] & SPEND == 0) revert();
        require(to.send(amount));
    }
}

// flag: arbitrary-call
contract SwapThenBridge {
    // Users approve this contract, and the swap step calls any target with any data.
    struct Step { address callTo; bytes callData; }
    event Bridged(IToken token, uint256 amount);
    function start(IToken token, uint256 amount, Step[] calldata steps) external {
        Move.pull(token, msg.sender, address(this), amount);
        for (uint256 i; i < steps.length; ++i) Move.invoke(steps[i].callTo, 0, steps[i].callData);
        emit Bridged(token, amount);
    }
}

// pass: arbitrary-call
contract ListedSwapThenBridge is Stewarded {
    // Each step's target and selector must be on the steward's list.
    struct Step { address callTo; bytes callData; }
    mapping(address => mapping(bytes4 => bool)) listed;
    function list(address venue, bytes4 selector, bool on) external stewardOnly { listed[venue][selector] = on; }
    function start(IToken token, uint256 amount, Step[] calldata steps) external {
        Move.pull(token, msg.sender, address(this), amount);
        for (uint256 i; i < steps.length; ++i) {
            require(listed[steps[i].callTo][bytes4(steps[i].callData[:4])]);
            Move.invoke(steps[i].callTo, 0, steps[i].callData);
        }
    }
}

// flag: arbitrary-call
contract TargetedFlashLender {
    // The borrower picks the callback's target and data, so the pool can be made to approve them.
    IToken immutable asset;
    constructor(IToken a) { asset = a; }
    function lend(uint256 amount, address target, bytes calldata data) external {
        uint256 before = asset.balanceOf(address(this));
        Move.push(asset, msg.sender, amount);
        Move.invoke(target, 0, data);
        require(asset.balanceOf(address(this)) >= before);
    }
}

// pass: arbitrary-call
contract HookedFlashLender {
    // The selector is fixed; the caller's bytes are only an argument of the hook.
    IToken immutable asset;
    constructor(IToken a) { asset = a; }
    function lend(uint256 amount, address receiver, bytes calldata data) external {
        uint256 before = asset.balanceOf(address(this));
        Move.push(asset, receiver, amount);
        Move.invoke(receiver, 0, abi.encodeWithSignature("onLoan(address,uint256,bytes)", msg.sender, amount, data));
        require(asset.balanceOf(address(this)) >= before);
    }
}

// flag: arbitrary-call
contract HalfGuardedAccount {
    // The single call is guarded, but the batch of this funded account is not.
    address immutable entryPoint;
    constructor(address e) { entryPoint = e; }
    receive() external payable {}
    function execute(address to, uint256 value, bytes calldata data) external {
        require(msg.sender == entryPoint);
        Move.invoke(to, value, data);
    }
    function executeBatch(address[] calldata to, uint256[] calldata values, bytes[] calldata data) external {
        require(to.length == data.length);
        for (uint256 i; i < to.length; ++i) Move.invoke(to[i], values[i], data[i]);
    }
}

// pass: arbitrary-call
contract GuardedAccount {
    // Only the entry point, the keyholder or the account itself can run a batch.
    struct Call { address to; uint256 value; bytes data; }
    address immutable entryPoint;
    address keyholder = msg.sender;
    constructor(address e) { entryPoint = e; }
    receive() external payable {}
    function _trusted() private view returns (bool) {
        return msg.sender == entryPoint || msg.sender == keyholder || msg.sender == address(this);
    }
    function executeBatch(Call[] calldata calls) external {
        require(_trusted());
        for (uint256 i; i < calls.length; ++i) Move.invoke(calls[i].to, calls[i].value, calls[i].data);
    }
}

// flag: arbitrary-call
contract UnqueuedCallTreasury is Stewarded {
    // A call that was never queued has a ready time of zero and so runs at once.
    mapping(bytes32 => uint256) readyAt;
    receive() external payable {}
    function queue(bytes32 id) external stewardOnly { readyAt[id] = block.timestamp + 2 days; }
    function run(address to, uint256 value, bytes calldata data) external {
        bytes32 id = keccak256(abi.encode(to, value, data));
        require(readyAt[id] <= block.timestamp);
        delete readyAt[id];
        Move.invoke(to, value, data);
    }
}

// pass: arbitrary-call
contract StewardQueueTreasury is Stewarded {
    // Anyone can run a call, but only one whose hash the steward queued.
    mapping(bytes32 => uint256) readyAt;
    receive() external payable {}
    function queue(bytes32 id) external stewardOnly { readyAt[id] = block.timestamp + 2 days; }
    function run(address to, uint256 value, bytes calldata data) external {
        bytes32 id = keccak256(abi.encode(to, value, data));
        require(readyAt[id] > 1 && readyAt[id] <= block.timestamp);
        readyAt[id] = 1;
        Move.invoke(to, value, data);
    }
}

// flag: arbitrary-call
contract EmptyQuorumWallet {
    // Every signature given is checked, but an empty list is accepted.
    mapping(address => bool) members;
    uint256 nonce;
    constructor(address a, address b) { members[a] = true; members[b] = true; }
    receive() external payable {}
    function submit(address to, uint256 value, bytes calldata data, Sig[] calldata sigs) external {
        bytes32 body = keccak256(abi.encode(to, value, data, nonce++));
        for (uint256 i; i < sigs.length; ++i) require(members[Seal.signer(body, sigs[i])]);
        Move.invoke(to, value, data);
    }
}

// pass: arbitrary-call
contract PairQuorumWallet {
    // Two distinct members must have signed the call and its nonce.
    mapping(address => bool) members;
    uint256 nonce;
    constructor(address a, address b, address c) { members[a] = true; members[b] = true; members[c] = true; }
    receive() external payable {}
    function submit(address to, uint256 value, bytes calldata data, Sig[] calldata sigs) external {
        _quorum(keccak256(abi.encode(to, value, data, nonce++)), sigs);
        Move.invoke(to, value, data);
    }
    function _quorum(bytes32 body, Sig[] calldata sigs) private view {
        require(sigs.length >= 2);
        address last;
        for (uint256 i; i < sigs.length; ++i) {
            address who = Seal.signer(body, sigs[i]);
            require(who > last && members[who]);
            last = who;
        }
    }
}

// flag: arbitrary-call
contract MarginCookbook {
    // The call action bars only the contract itself, so the deposited collateral token can be called.
    IToken immutable collateral;
    mapping(address => uint256) public posted;
    constructor(IToken c) { collateral = c; }
    function cook(uint8 action, bytes calldata input) external {
        if (action == 1) {
            uint256 amount = abi.decode(input, (uint256));
            Move.pull(collateral, msg.sender, address(this), amount);
            posted[msg.sender] += amount;
        } else if (action == 30) {
            (address callee, bytes memory data) = abi.decode(input, (address, bytes));
            require(callee != address(this));
            Move.invoke(callee, 0, data);
        }
    }
}

// pass: arbitrary-call
contract BareAggregator {
    // A forwarder with no funds, approvals or rights of its own.
    struct Call { address target; bool optional; bytes data; }
    function aggregate(Call[] calldata calls) external returns (bytes[] memory answers) {
        answers = new bytes[](calls.length);
        for (uint256 i; i < calls.length; ++i) {
            bool ok;
            (ok, answers[i]) = calls[i].target.call(calls[i].data);
            require(ok || calls[i].optional);
        }
    }
}

// flag: arbitrary-call
contract NotifyingLocker {
    // The contract holds NFTs, and the notification goes to any target with any data.
    INft immutable art;
    mapping(uint256 => address) lockedBy;
    constructor(INft a) { art = a; }
    function lockAndCall(uint256 id, address hook, bytes calldata note) external {
        art.transferFrom(msg.sender, address(this), id);
        lockedBy[id] = msg.sender;
        if (hook.code.length != 0) Move.invoke(hook, 0, note);
    }
    function unlock(uint256 id) external {
        require(lockedBy[id] == msg.sender);
        delete lockedBy[id];
        art.transferFrom(address(this), msg.sender, id);
    }
}

// pass: arbitrary-call
contract TokenBoundPurse {
    // Only the holder of the bound NFT can make the purse call out.
    INft immutable collection;
    uint256 immutable id;
    uint256 public state;
    constructor(INft c, uint256 i) { collection = c; id = i; }
    receive() external payable {}
    function execute(address to, uint256 value, bytes calldata data) external returns (bytes memory) {
        require(collection.ownerOf(id) == msg.sender);
        ++state;
        return Move.invoke(to, value, data);
    }
}

// flag: arbitrary-call
contract PackedCallBot {
    // The fallback reads a target and payload from calldata, in a bot that keeps its own tokens.
    address immutable boss = msg.sender;
    function collect(IToken token) external { Move.push(token, boss, token.balanceOf(address(this))); }
    receive() external payable {}
    fallback() external {
        assembly {
            if lt(calldatasize(), 20) { revert(0, 0) }
            let size := sub(calldatasize(), 20)
            calldatacopy(0, 20, size)
            if iszero(call(gas(), shr(96, calldataload(0)), 0, 0, size, 0, 0)) { revert(0, 0) }
        }
    }
}

// pass: arbitrary-call
contract GatedCallBot {
    // The assembly fallback reverts unless the caller is the stored boss.
    address boss = msg.sender;
    function collect(IToken token) external { Move.push(token, boss, token.balanceOf(address(this))); }
    receive() external payable {}
    fallback() external {
        assembly {
            if or(xor(caller(), sload(boss.slot)), lt(calldatasize(), 20)) { revert(0, 0) }
            let size := sub(calldatasize(), 20)
            calldatacopy(0, 20, size)
            if iszero(call(gas(), shr(96, calldataload(0)), 0, 0, size, 0, 0)) { revert(0, 0) }
        }
    }
}

// flag: arbitrary-call
contract SelfListedZap {
    // Users approve the zap, and its venue list is one that anyone can add to.
    mapping(address => bool) public venues;
    function addVenue(address venue) external { require(venue.code.length > 0); venues[venue] = true; }
    function zap(IToken token, uint256 amount, address venue, bytes4 selector, bytes calldata args) external {
        require(venues[venue]);
        Move.pull(token, msg.sender, address(this), amount);
        Move.invoke(venue, 0, abi.encodePacked(selector, args));
    }
}

// pass: arbitrary-call
contract SingleVenueZap {
    // The caller chooses the data but the target is fixed at deployment.
    address immutable venue;
    IToken immutable token;
    constructor(address v, IToken t) { venue = v; token = t; }
    function zap(uint256 amount, bytes calldata data) external {
        Move.pull(token, msg.sender, address(this), amount);
        require(token.approve(venue, amount));
        Move.invoke(venue, 0, data);
        require(token.approve(venue, 0));
    }
}

// flag: arbitrary-call
contract StoredJobKeeper {
    // Anyone stores a job's target and data, and the contract that holds the deposits runs it.
    struct Job { address target; bytes data; }
    IToken immutable token;
    Job[] jobs;
    mapping(address => uint256) public credit;
    constructor(IToken t) { token = t; }
    function fund(uint256 amount) external { Move.pull(token, msg.sender, address(this), amount); credit[msg.sender] += amount; }
    function add(address target, bytes calldata data) external { jobs.push(Job(target, data)); }
    function work(uint256 id) external {
        Job storage job = jobs[id];
        (bool ok,) = job.target.call(job.data);
        require(ok);
    }
}

// pass: arbitrary-call
contract VaultWithLens {
    // The free choice of target and data reaches only a static call.
    IToken immutable token;
    mapping(address => uint256) public credit;
    constructor(IToken t) { token = t; }
    function fund(uint256 amount) external { Move.pull(token, msg.sender, address(this), amount); credit[msg.sender] += amount; }
    function leave(uint256 amount) external { credit[msg.sender] -= amount; Move.push(token, msg.sender, amount); }
    function probe(address target, bytes calldata data) external view returns (bool, bytes memory) {
        return target.staticcall(data);
    }
}

// flag: msg-value-loop
contract GiftCardPrinter {
    // Every card is loaded with the whole payment.
    struct Card { address holder; uint256 value; }
    Card[] cards;
    function print(address[] calldata holders) external payable {
        for (uint256 i; i < holders.length; ++i) cards.push(Card(holders[i], msg.value));
    }
    function redeem(uint256 id) external {
        Card memory c = cards[id];
        delete cards[id];
        Move.coins(c.holder, c.value);
    }
}

// pass: msg-value-loop
contract GiftCardSharer {
    // The payment is divided among the cards.
    struct Card { address holder; uint256 value; }
    Card[] public cards;
    function print(address[] calldata holders) external payable {
        for (uint256 i; i < holders.length; ++i) {
            cards.push(Card(holders[i], msg.value / holders.length + (i == 0 ? msg.value % holders.length : 0)));
        }
    }
}

// flag: msg-value-loop
contract BatchedAuction is Batching {
    // The inherited payable batch lets one payment be committed many times.
    mapping(address => uint256) public committed;
    uint256 public total;
    function commit(address beneficiary) external payable {
        committed[beneficiary] += msg.value;
        total += msg.value;
    }
}

// pass: msg-value-loop
contract ValuelessBatchAuction {
    // The batch is not payable, so every delegated step sees a value of zero.
    mapping(address => uint256) public committed;
    function commit(address beneficiary) external payable { committed[beneficiary] += msg.value; }
    function batch(bytes[] calldata steps) external {
        for (uint256 i; i < steps.length; ++i) {
            (bool ok,) = address(this).delegatecall(steps[i]);
            require(ok);
        }
    }
}

// flag: msg-value-loop
contract OptionExerciser {
    // One payment satisfies the strike check of every option in the list.
    IToken immutable underlying;
    mapping(uint256 => address) holder;
    constructor(IToken u, address h) { underlying = u; holder[1] = h; holder[2] = h; }
    function exercise(uint256[] calldata ids) external payable {
        for (uint256 i; i < ids.length; ++i) _exercise(ids[i]);
    }
    function _exercise(uint256 id) private {
        require(holder[id] == msg.sender && msg.value == 1 ether);
        delete holder[id];
        Move.push(underlying, msg.sender, 2000e6);
    }
}

// pass: msg-value-loop
contract TalliedExerciser {
    // A running total of strikes is checked against the payment in each pass.
    IToken immutable underlying;
    mapping(uint256 => address) holder;
    constructor(IToken u, address h) { underlying = u; holder[1] = h; holder[2] = h; }
    function exercise(uint256[] calldata ids) external payable {
        uint256 owed;
        for (uint256 i; i < ids.length; ++i) {
            owed += 1 ether;
            require(holder[ids[i]] == msg.sender && msg.value >= owed);
            delete holder[ids[i]];
            Move.push(underlying, msg.sender, 2000e6);
        }
    }
}

// flag: msg-value-loop
contract ChainBroadcaster {
    // The whole payment is forwarded for each chain, out of the contract's reserve.
    IInbox immutable inbox;
    constructor(IInbox i) { inbox = i; }
    receive() external payable {}
    function broadcast(uint256[] calldata chains, bytes calldata message) external payable {
        uint256 left = chains.length;
        while (left != 0) inbox.post{value: msg.value}(chains[--left], message);
    }
}

// pass: msg-value-loop
contract BudgetBroadcaster {
    // Each fee is subtracted from what remains of the payment, and the rest is returned.
    IInbox immutable inbox;
    constructor(IInbox i) { inbox = i; }
    function broadcast(uint256[] calldata chains, uint256[] calldata fees) external payable {
        uint256 left = msg.value;
        for (uint256 i; i < chains.length; ++i) {
            left -= fees[i];
            inbox.post{value: fees[i]}(chains[i], "");
        }
        Move.coins(msg.sender, left);
    }
}

// flag: msg-value-loop
contract BasketDepositor {
    // Each native entry in the basket is credited with the whole payment.
    mapping(address => mapping(IToken => uint256)) public held;
    function deposit(IToken[] calldata assets, uint256[] calldata amounts) external payable {
        for (uint256 i; i < assets.length; ++i) held[msg.sender][assets[i]] += _take(assets[i], amounts[i]);
    }
    function _take(IToken asset, uint256 amount) private returns (uint256) {
        if (address(asset) == address(0)) return msg.value;
        Move.pull(asset, msg.sender, address(this), amount);
        return amount;
    }
}

// pass: msg-value-loop
contract FirstVacantLocker {
    // The payment is credited inside the loop, but the function returns straight afterwards.
    struct Locker { address renter; uint256 deposit; }
    Locker[16] public lockers;
    function rent() external payable returns (uint256) {
        for (uint256 i; i < 16; ++i) {
            if (lockers[i].renter != address(0)) continue;
            lockers[i] = Locker(msg.sender, msg.value);
            return i;
        }
        revert();
    }
}

// flag: msg-value-loop
contract SeasonBacker {
    // The payment is cached in a local and then added to every round.
    mapping(uint256 => mapping(address => uint256)) public backing;
    function back(uint256 round, uint256 last) external payable {
        uint256 stake = msg.value;
        require(stake != 0);
        do { backing[round][msg.sender] += stake; } while (++round <= last);
    }
}

// pass: msg-value-loop
contract TieredBacker {
    // The loop only compares the payment with thresholds; it is credited once, afterwards.
    uint256[4] thresholds = [0.1 ether, 1 ether, 10 ether, 100 ether];
    mapping(uint256 => mapping(address => uint256)) public backing;
    function back() external payable {
        uint256 tier;
        while (tier < 4 && msg.value >= thresholds[tier]) ++tier;
        backing[tier][msg.sender] += msg.value;
    }
}
