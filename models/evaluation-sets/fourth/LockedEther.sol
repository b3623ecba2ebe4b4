// SPDX-License-Identifier: MIT
// These cases are model-labelled: a language model wrote them and chose each verdict. A label speaks only for the rule it names.
pragma solidity ^0.8.24;

interface ICoin {
    function transfer(address to, uint256 amount) external returns (bool);
    function transferFrom(address from, address to, uint256 amount) external returns (bool);
    function balanceOf(address who) external view returns (uint256);
}
interface IWrapped is ICoin { function deposit() external payable; function withdraw(uint256 amount) external; }
interface IEndpoint { function post(uint32 chain, bytes calldata message) external payable; }

library Native {
    function push(address to, uint256 amount) internal {
        assembly { if iszero(call(gas(), to, amount, 0, 0, 0, 0)) { revert(0, 0) } }
    }
}

abstract contract Stewarded {
    error NotSteward();
    address public steward = msg.sender;
    modifier onlySteward() { if (msg.sender != steward) revert NotSteward(); _; }
}

abstract contract Drainable is Stewarded {
    function _drain() internal { Native.push(steward, address(this).balance); }
}

// flag: locked-ether
contract AvatarMint is Drainable {
    // The inherited drain is internal and nothing calls it, so the proceeds stay.
    address[] public owners;
    function mint() external payable {
        require(msg.value == 0.05 ether && owners.length < 5000);
        owners.push(msg.sender);
    }
}

// pass: locked-ether
contract AvatarMintWithDrain is Drainable {
    // The steward reaches the inherited drain, which pays through assembly.
    address[] public owners;
    function mint() external payable {
        require(msg.value == 0.05 ether && owners.length < 5000);
        owners.push(msg.sender);
    }
    function proceeds() external onlySteward { _drain(); }
}

// flag: locked-ether
contract FeeCollector is Stewarded {
    // Ether arrives, but the sweep moves only tokens.
    receive() external payable {}
    function sweep(ICoin[] calldata coins) external onlySteward {
        for (uint256 i; i < coins.length; ++i) require(coins[i].transfer(steward, coins[i].balanceOf(address(this))));
    }
}

// pass: locked-ether
contract WrappingCollector is Stewarded {
    // The balance leaves as a deposit into the wrapper before the sweep.
    IWrapped immutable wrapped;
    constructor(IWrapped w) { wrapped = w; }
    receive() external payable {}
    function sweep() external onlySteward {
        wrapped.deposit{value: address(this).balance}();
        require(wrapped.transfer(steward, wrapped.balanceOf(address(this))));
    }
}

// flag: locked-ether
contract MessageAdapter {
    // The messaging fee is taken but never attached to the endpoint call.
    IEndpoint immutable endpoint;
    constructor(IEndpoint e) { endpoint = e; }
    function relay(uint32 chain, bytes calldata body) external payable {
        require(msg.value >= 0.001 ether, "fee");
        endpoint.post(chain, abi.encode(msg.sender, body));
    }
}

// pass: locked-ether
contract ForwardingAdapter {
    // The whole fee goes on to the endpoint.
    IEndpoint immutable endpoint;
    constructor(IEndpoint e) { endpoint = e; }
    function relay(uint32 chain, bytes calldata body) external payable {
        require(msg.value >= 0.001 ether, "fee");
        endpoint.post{value: msg.value}(chain, abi.encode(msg.sender, body));
    }
}

// flag: locked-ether
contract CouncilExecutor is Stewarded {
    // The action's value field is logged but the call carries none.
    struct Action { address target; uint256 value; bytes data; }
    event Executed(address target, uint256 value);
    receive() external payable {}
    function execute(Action calldata a) external onlySteward {
        (bool ok,) = a.target.call(a.data);
        require(ok);
        emit Executed(a.target, a.value);
    }
}

// pass: locked-ether
contract FundedExecutor is Stewarded {
    // Each action may carry value.
    struct Action { address target; uint256 value; bytes data; }
    receive() external payable {}
    function execute(Action[] memory actions) external onlySteward {
        for (uint256 i; i < actions.length; ++i) {
            (bool ok,) = actions[i].target.call{value: actions[i].value}(actions[i].data);
            require(ok);
        }
    }
}

// flag: locked-ether
contract TokenOnlyDeposit {
    // The deposit is payable, ignores the value, and the exit pays only tokens.
    ICoin immutable coin;
    mapping(address => uint256) public held;
    constructor(ICoin c) { coin = c; }
    function deposit(uint256 amount) external payable {
        require(coin.transferFrom(msg.sender, address(this), amount));
        held[msg.sender] += amount;
    }
    function withdraw(uint256 amount) external {
        held[msg.sender] -= amount;
        require(coin.transfer(msg.sender, amount));
    }
}

// pass: locked-ether
contract ZeroValueDeposit {
    // Payable for an interface's sake, but a modifier refuses any value.
    error UnexpectedValue(uint256 sent);
    ICoin immutable coin;
    mapping(address => uint256) public held;
    constructor(ICoin c) { coin = c; }
    modifier noValue() { if (msg.value > 0) revert UnexpectedValue(msg.value); _; }
    function deposit(uint256 amount) external payable noValue {
        require(coin.transferFrom(msg.sender, address(this), amount));
        held[msg.sender] += amount;
    }
}

// flag: locked-ether
contract UnwrappingKeeper is Stewarded {
    // Unwrapped ether comes in from the wrapper and has no way on.
    IWrapped immutable wrapped;
    constructor(IWrapped w) { wrapped = w; }
    receive() external payable { require(msg.sender == address(wrapped), "wrapper only"); }
    function harvest() external onlySteward { wrapped.withdraw(wrapped.balanceOf(address(this))); }
}

// pass: locked-ether
contract RefusingRegistry {
    // Both payable entries always revert.
    error NoEther();
    error Unknown(bytes4 selector);
    mapping(address => bytes32) public profile;
    function set(bytes32 p) external { profile[msg.sender] = p; }
    receive() external payable { revert NoEther(); }
    fallback() external payable { revert Unknown(msg.sig); }
}

contract Locker {
    address immutable holder;
    constructor(address h) payable { holder = h; }
    function open() external { require(msg.sender == holder); Native.push(holder, address(this).balance); }
}

// flag: locked-ether
contract LockerFactory {
    // The child can send ether, but it is created with none and the fee stays in the factory.
    mapping(address => Locker) public lockerOf;
    function create() external payable {
        require(msg.value >= 0.1 ether, "fee");
        lockerOf[msg.sender] = new Locker(msg.sender);
    }
}

// pass: locked-ether
contract EndowingFactory {
    // The value goes to the child at creation.
    mapping(address => Locker) public lockerOf;
    function create(bytes32 salt) external payable {
        lockerOf[msg.sender] = new Locker{value: msg.value, salt: salt}(msg.sender);
    }
}

// flag: locked-ether
contract CallingRouter {
    // The fallback looks like a proxy but makes a plain call with zero value.
    address immutable logic;
    constructor(address l) { logic = l; }
    fallback() external payable {
        address to = logic;
        assembly {
            calldatacopy(0, 0, calldatasize())
            let ok := call(gas(), to, 0, 0, calldatasize(), 0, 0)
            returndatacopy(0, 0, returndatasize())
            if iszero(ok) { revert(0, returndatasize()) }
            return(0, returndatasize())
        }
    }
}

// pass: locked-ether
contract FacetRouter is Stewarded {
    // Facets run by delegation and can send the balance.
    mapping(bytes4 => address) public facets;
    function cut(bytes4 selector, address facet) external onlySteward { facets[selector] = facet; }
    receive() external payable {}
    fallback(bytes calldata input) external payable returns (bytes memory) {
        address facet = facets[msg.sig];
        require(facet != address(0));
        (bool ok, bytes memory output) = facet.delegatecall(input);
        require(ok);
        return output;
    }
}

// flag: locked-ether
contract BookkeepingAuction {
    // Refunds are booked and announced, but no ether is ever sent.
    struct Bid { address bidder; uint96 amount; }
    event Refunded(address to, uint256 amount);
    Bid public best;
    mapping(address => uint256) public refunds;
    function bid() external payable {
        require(msg.value > best.amount);
        refunds[best.bidder] += best.amount;
        best = Bid(msg.sender, uint96(msg.value));
    }
    function withdraw() external {
        emit Refunded(msg.sender, refunds[msg.sender]);
        delete refunds[msg.sender];
    }
}

// pass: locked-ether
contract StipendAuction {
    // Bidders and the seller collect with send.
    struct Bid { address bidder; uint96 amount; }
    Bid public best;
    address immutable seller = msg.sender;
    mapping(address => uint256) public refunds;
    function bid() external payable {
        require(msg.value > best.amount);
        refunds[best.bidder] += best.amount;
        best = Bid(msg.sender, uint96(msg.value));
    }
    function close() external { require(msg.sender == seller); refunds[seller] += best.amount; delete best; }
    function withdraw() external {
        uint256 due = refunds[msg.sender];
        delete refunds[msg.sender];
        require(payable(msg.sender).send(due));
    }
}

abstract contract SaleBase is Stewarded {
    mapping(address => uint256) public bought;
    function buy() external payable { bought[msg.sender] += msg.value * 400; _afterPurchase(); }
    function _afterPurchase() internal virtual { Native.push(steward, msg.value); }
}

// flag: locked-ether
contract CountingSale is SaleBase {
    // The override drops the base's forwarding of funds.
    uint256 public raised;
    function _afterPurchase() internal override { raised += msg.value; }
}

// pass: locked-ether
contract ChainedSale is SaleBase {
    // The override still calls the base, which forwards the funds.
    uint256 public raised;
    function _afterPurchase() internal override { raised += msg.value; super._afterPurchase(); }
}

// flag: locked-ether
contract BatchRegistrar {
    // Registration fees pile up and the contract makes no call at all.
    mapping(bytes32 => address) public ownerOf;
    function register(string[] calldata names) external payable {
        uint256 due;
        for (uint256 i; i < names.length; ++i) {
            bytes32 node = keccak256(bytes(names[i]));
            require(ownerOf[node] == address(0), "taken");
            ownerOf[node] = msg.sender;
            due += bytes(names[i]).length < 5 ? 0.1 ether : 0.01 ether;
        }
        require(msg.value == due, "fee");
    }
}

// pass: locked-ether
contract FreeRegistrar {
    // The value must equal a fee that is the constant zero.
    uint256 public constant FEE = 0;
    mapping(bytes32 => address) public ownerOf;
    function register(string calldata name) external payable {
        require(msg.value == FEE, "fee");
        bytes32 node = keccak256(bytes(name));
        require(ownerOf[node] == address(0), "taken");
        ownerOf[node] = msg.sender;
    }
}

// flag: locked-ether
contract HalfGuardedGateway {
    // Zero value is demanded on the token path only; the native path keeps it for good.
    event Locked(address coin, address from, uint256 amount);
    function lock(address coin, uint256 amount) external payable {
        if (coin == address(0)) {
            require(msg.value == amount, "value");
        } else {
            require(msg.value == 0, "no value");
            require(ICoin(coin).transferFrom(msg.sender, address(this), amount));
        }
        emit Locked(coin, msg.sender, amount);
    }
}

// pass: locked-ether
contract TwoWayGateway is Stewarded {
    // One branch of the release sends native currency.
    function lock(address coin, uint256 amount) external payable {
        if (coin == address(0)) require(msg.value == amount, "value");
        else require(msg.value == 0 && ICoin(coin).transferFrom(msg.sender, address(this), amount));
    }
    function release(address coin, address to, uint256 amount) external onlySteward {
        if (coin == address(0)) Native.push(to, amount);
        else require(ICoin(coin).transfer(to, amount));
    }
}

// flag: locked-ether
contract SignedPledges {
    // Its only calls are static ones to precompiles.
    mapping(address => uint256) public pledged;
    function pledge(bytes calldata note, uint8 v, bytes32 r, bytes32 s) external payable {
        address signer = ecrecover(sha256(note), v, r, s);
        require(signer != address(0));
        pledged[signer] += msg.value;
    }
}

// pass: locked-ether
contract ClosingPledges is Stewarded {
    // Self-destruction hands the balance to the steward.
    mapping(address => uint256) public pledged;
    uint256 immutable end = block.timestamp + 30 days;
    receive() external payable { pledged[msg.sender] += msg.value; }
    function close() external onlySteward {
        require(block.timestamp > end);
        selfdestruct(payable(steward));
    }
}

// flag: locked-ether
contract CloneShop {
    // The clone is created with a literal zero value, and the price stays behind.
    address[] public clones;
    function deploy(bytes memory code, bytes32 salt) external payable {
        require(msg.value >= 0.02 ether, "price");
        address made;
        assembly { made := create2(0, add(code, 32), mload(code), salt) }
        require(made != address(0));
        clones.push(made);
    }
}

// pass: locked-ether
contract FundedCloneShop {
    // The whole balance goes to the new contract.
    address[] public clones;
    function deploy(bytes memory code) external payable {
        address made;
        assembly { made := create(selfbalance(), add(code, 32), mload(code)) }
        require(made != address(0));
        clones.push(made);
    }
}

// flag: locked-ether
contract CheapSetters is Stewarded {
    // The setters are payable to save gas, accept value, and nothing sends it out.
    struct Market { uint16 loanToValue; uint16 bonus; bool paused; }
    mapping(address => Market) public markets;
    function list(address coin, Market calldata m) external payable onlySteward { markets[coin] = m; }
    function heartbeat(address coin) external payable { require(!markets[coin].paused); }
}

// pass: locked-ether
contract RawSetter {
    // The hand-written dispatcher rejects any value first.
    fallback() external payable {
        assembly {
            if callvalue() { revert(0, 0) }
            mstore(0, caller())
            mstore(32, calldataload(0))
            sstore(keccak256(0, 64), calldataload(32))
        }
    }
}

// flag: locked-ether
contract RetiredPrizePool is Stewarded {
    // The only payout lies behind a constant that is false.
    bool constant PAYOUTS = false;
    address[] public players;
    function enter() external payable { require(msg.value == 0.01 ether); players.push(msg.sender); }
    function award(uint256 index) external onlySteward {
        if (PAYOUTS) payable(players[index]).transfer(address(this).balance);
        delete players;
    }
}

// pass: locked-ether
contract PointerPrizePool is Stewarded {
    // The payout is reached through an internal function pointer.
    address[] public players;
    mapping(address => uint256) public rolled;
    function enter() external payable { require(msg.value == 0.01 ether); players.push(msg.sender); }
    function _cash(address to) private { Native.push(to, address(this).balance); }
    function _roll(address to) private { rolled[to] += 1; }
    function award(uint256 index, bool cash) external onlySteward {
        function(address) internal settle = cash ? _cash : _roll;
        address winner = players[index];
        delete players;
        settle(winner);
    }
}
