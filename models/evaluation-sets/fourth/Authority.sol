// SPDX-License-Identifier: MIT
// These cases are model-labelled: a language model wrote them and chose each verdict. A label speaks only for the rule it names.
pragma solidity ^0.8.24;

interface IToken { function transfer(address to, uint256 amount) external returns (bool); }
interface IBeacon { function implementation() external view returns (address); }
interface ICharter { function allows(address who, bytes4 what) external view returns (bool); }
interface IMessenger { function remoteSender() external view returns (address); }

struct Sig { uint8 v; bytes32 r; bytes32 s; }

library Code {
    bytes32 constant LOGIC = 0x360894a13ba1a3210667c828492db98dca3e2076cc3735a920a3ca505d382bbc;
    struct Cell { address value; }
    function cell(bytes32 at) internal pure returns (Cell storage c) { assembly { c.slot := at } }
    function borrow(address code, bytes memory data) internal returns (bytes memory) {
        (bool ok, bytes memory answer) = code.delegatecall(data);
        if (!ok) assembly { revert(add(answer, 32), mload(answer)) }
        return answer;
    }
    function forward(address code) internal {
        assembly {
            calldatacopy(0, 0, calldatasize())
            let ok := delegatecall(gas(), code, 0, calldatasize(), 0, 0)
            returndatacopy(0, 0, returndatasize())
            if iszero(ok) { revert(0, returndatasize()) }
            return(0, returndatasize())
        }
    }
}

library Roster {
    struct Set { address[] members; mapping(address => uint256) position; }
    function has(Set storage s, address who) internal view returns (bool) { return s.position[who] != 0; }
    function add(Set storage s, address who) internal {
        if (has(s, who)) return;
        s.members.push(who);
        s.position[who] = s.members.length;
    }
}

abstract contract Chaired {
    address public chair = msg.sender;
    modifier chairOnly() { require(msg.sender == chair); _; }
    function _seat(address next) internal { chair = next; }
}

abstract contract Versioned {
    uint64 private version;
    bool private starting;
    modifier startsAt(uint64 next) {
        require(!starting && version < next);
        version = next;
        starting = true;
        _;
        starting = false;
    }
    modifier whileStarting() { require(starting); _; }
    function _neverStart() internal { version = type(uint64).max; }
}

abstract contract SelfUpgrading {
    address private immutable home = address(this);
    function proxiableUUID() external view returns (bytes32) { require(address(this) == home); return Code.LOGIC; }
    function upgradeToAndCall(address next, bytes calldata data) external payable {
        _mayUpgrade();
        Code.cell(Code.LOGIC).value = next;
        if (data.length != 0) Code.borrow(next, data);
    }
    function _mayUpgrade() internal view virtual;
}

// flag: controlled-delegatecall
contract AdapterRouter {
    // The adapter comes from the route, and having code is its only test.
    struct Hop { address adapter; address pool; uint256 amount; }
    function trade(Hop[] calldata route) external payable {
        for (uint256 i; i < route.length; ++i) {
            require(route[i].adapter.code.length != 0);
            Code.borrow(route[i].adapter, abi.encodeWithSignature("swap(address,uint256)", route[i].pool, route[i].amount));
        }
    }
}

// pass: controlled-delegatecall
contract IndexedAdapterRouter is Chaired {
    // The caller picks only an index into a list that the chair keeps.
    struct Hop { uint8 adapter; address pool; uint256 amount; }
    address[] adapters;
    function enlist(address adapter) external chairOnly { adapters.push(adapter); }
    function trade(Hop[] calldata route) external {
        for (uint256 i; i < route.length; ++i) {
            Code.borrow(adapters[route[i].adapter], abi.encodeWithSignature("swap(address,uint256)", route[i].pool, route[i].amount));
        }
    }
}

// flag: controlled-delegatecall
contract FirstComeFacets {
    // Anyone can bind an unused selector to their own facet.
    struct Facet { address code; uint96 since; }
    mapping(bytes4 => Facet) facets;
    function bind(bytes4 selector, address code) external {
        require(facets[selector].code == address(0));
        facets[selector] = Facet(code, uint96(block.number));
    }
    fallback() external payable { Code.forward(facets[msg.sig].code); }
}

// pass: controlled-delegatecall
contract CharteredFacets {
    // Binding a facet needs the consent of the charter fixed at deployment.
    struct Facet { address code; uint96 since; }
    ICharter immutable charter;
    mapping(bytes4 => Facet) facets;
    constructor(ICharter c) { charter = c; }
    function bind(bytes4 selector, address code) external {
        require(charter.allows(msg.sender, msg.sig));
        facets[selector] = Facet(code, uint96(block.number));
    }
    fallback() external payable { Code.forward(facets[msg.sig].code); }
}

// flag: controlled-delegatecall
contract BeaconShopper {
    // The code is read from a beacon that the caller supplies.
    uint256 public harvests;
    function harvest(IBeacon strategy) external {
        ++harvests;
        Code.borrow(strategy.implementation(), abi.encodeWithSignature("harvest()"));
    }
}

// pass: controlled-delegatecall
contract BeaconFollower {
    // The code is read from the beacon that the deployer fixed.
    IBeacon immutable beacon;
    constructor(IBeacon b) { beacon = b; }
    fallback() external payable {
        address code = beacon.implementation();
        require(code.code.length != 0);
        Code.forward(code);
    }
}

// flag: controlled-delegatecall
contract ModeCheckedAccount is Chaired {
    // The chair check sits in the plain-call branch and misses the delegate branch.
    receive() external payable {}
    function execute(bytes32 mode, bytes calldata packed) external {
        address target = address(bytes20(packed[:20]));
        if (bytes1(mode) == 0xff) {
            Code.borrow(target, packed[20:]);
        } else {
            require(msg.sender == chair);
            (bool ok,) = target.call(packed[20:]);
            require(ok);
        }
    }
}

// pass: controlled-delegatecall
contract VettedSpellCaster is Chaired {
    // The caller names the spell, but it must be one that the chair has vetted.
    using Roster for Roster.Set;
    Roster.Set spells;
    function vet(address spell) external chairOnly { spells.add(spell); }
    function cast(bytes calldata packed) external {
        address spell = address(bytes20(packed[:20]));
        require(spells.has(spell));
        Code.borrow(spell, packed[20:]);
    }
}

// flag: controlled-delegatecall
contract InlineScriptRunner {
    // The caller's bytes are deployed and then delegated to.
    receive() external payable {}
    function runScript(bytes memory creation, bytes calldata data) external returns (bytes memory) {
        address script;
        assembly { script := create(0, add(creation, 32), mload(creation)) }
        require(script != address(0));
        return Code.borrow(script, data);
    }
}

// pass: controlled-delegatecall
contract SelfBatchRegistry {
    // The batch delegates only to the contract itself.
    mapping(address => mapping(bytes32 => string)) public records;
    function setRecord(bytes32 key, string calldata text) external { records[msg.sender][key] = text; }
    function multicall(bytes[] calldata calls) external returns (bytes[] memory answers) {
        answers = new bytes[](calls.length);
        for (uint256 i; i < calls.length; ++i) answers[i] = Code.borrow(address(this), calls[i]);
    }
}

// flag: controlled-delegatecall
contract OverridableLiquidator {
    // A non-zero argument replaces the trusted liquidation module.
    address immutable standard;
    constructor(address module) { standard = module; }
    function liquidate(address borrower, address custom) external {
        address module = custom == address(0) ? standard : custom;
        Code.borrow(module, abi.encodeWithSignature("liquidate(address)", borrower));
    }
}

// pass: controlled-delegatecall
contract TwoModuleLiquidator {
    // The caller's choice must equal one of two modules fixed at deployment.
    address immutable auction;
    address immutable direct;
    constructor(address a, address d) { auction = a; direct = d; }
    function liquidate(address borrower, address module) external {
        if (module != auction && module != direct) revert();
        Code.borrow(module, abi.encodeWithSignature("liquidate(address)", borrower));
    }
}

// flag: unprotected-privilege
contract RateBoard is Chaired {
    // The wrapper around the inherited internal setter has no guard.
    uint256 public rate;
    event Seated(address next);
    function setRate(uint256 r) external chairOnly { rate = r; }
    function passGavel(address next) external {
        require(next != address(0) && next != chair);
        _seat(next);
        emit Seated(next);
    }
}

// pass: unprotected-privilege
contract HandoverRequests is Chaired {
    // Anyone may ask for the chair, but only the sitting chair can complete the handover.
    mapping(address => uint256) public askedUntil;
    uint256 public rate;
    function setRate(uint256 r) external chairOnly { rate = r; }
    function ask() external { askedUntil[msg.sender] = block.timestamp + 2 days; }
    function complete(address next) external chairOnly {
        require(askedUntil[next] >= block.timestamp);
        delete askedUntil[next];
        _seat(next);
    }
}

// flag: unprotected-privilege
contract OpenNomination {
    // Acceptance is guarded, but anyone can nominate themselves first.
    address public regent = msg.sender;
    address public heir;
    receive() external payable {}
    function nominate(address next) external { heir = next; }
    function accede() external { require(msg.sender == heir); regent = heir; delete heir; }
    function spend(address payable to, uint256 amount) external { require(msg.sender == regent); to.transfer(amount); }
}

// pass: unprotected-privilege
contract DelayedSuccession {
    // Anyone can finish the handover, but only to the heir that the regent named.
    struct Plan { address heir; uint48 at; }
    address public regent = msg.sender;
    Plan plan;
    receive() external payable {}
    function nominate(address next) external { require(msg.sender == regent); plan = Plan(next, uint48(block.timestamp + 3 days)); }
    function finish() external {
        require(plan.at != 0 && block.timestamp >= plan.at);
        regent = plan.heir;
        delete plan;
    }
    function spend(address payable to, uint256 amount) external { require(msg.sender == regent); to.transfer(amount); }
}

// flag: unprotected-privilege
contract UnlatchedMarket {
    // The set-up tests a latch that nothing ever sets.
    struct Settings { address curator; uint16 feeBps; bool live; bool paused; }
    Settings settings;
    function bootstrap(address curator, uint16 feeBps) external {
        require(!settings.live);
        settings.curator = curator;
        settings.feeBps = feeBps;
    }
    function pause(bool on) external { require(msg.sender == settings.curator); settings.paused = on; }
    function quote(uint256 amount) external view returns (uint256) { require(!settings.paused); return amount * settings.feeBps / 1e4; }
}

// pass: unprotected-privilege
contract BitLatchedMarket {
    // The set-up sets the top bit of the packed word and refuses to run once it is set.
    uint256 word;
    uint256 public feeBps;
    function bootstrap(address curator) external {
        require(word >> 255 == 0);
        word = (1 << 255) | uint160(curator);
    }
    function setFee(uint256 bps) external { require(msg.sender == address(uint160(word))); feeBps = bps; }
}

// flag: unprotected-privilege
contract CallerVersionedPool is Versioned {
    // The caller supplies the version, so the initializer runs again with each higher number.
    address public manager;
    uint256 public cap;
    function start(uint64 release, address m) external startsAt(release) { manager = m; }
    function setCap(uint256 c) external { require(msg.sender == manager); cap = c; }
}

// pass: unprotected-privilege
contract StagedPool is Versioned {
    // The initializer runs once, and the public helper works only while it is running.
    address public manager;
    uint256 public cap;
    function start(address m) external startsAt(1) { installManager(m); cap = 1e24; }
    function installManager(address m) public whileStarting { manager = m; }
    function setCap(uint256 c) external { require(msg.sender == manager); cap = c; }
}

// flag: unprotected-privilege
contract OpenVaultLogic is Versioned, SelfUpgrading {
    // No constructor locks this UUPS implementation, so anyone can initialize and upgrade it.
    address public keeper;
    uint256 public limit;
    function initialize(address k) external startsAt(1) { keeper = k; }
    function setLimit(uint256 l) external { _mayUpgrade(); limit = l; }
    function _mayUpgrade() internal view override { require(msg.sender == keeper); }
}

// pass: unprotected-privilege
contract SealedVaultLogic is Versioned, SelfUpgrading {
    // The constructor locks the implementation, and upgrades need the keeper.
    address public keeper;
    uint256 public limit;
    constructor() { _neverStart(); }
    function initialize(address k) external startsAt(1) { keeper = k; }
    function setLimit(uint256 l) external { _mayUpgrade(); limit = l; }
    function _mayUpgrade() internal view override { require(msg.sender == keeper); }
}

// flag: unprotected-privilege
contract EmptyHookLogic is Versioned, SelfUpgrading {
    // The upgrade hook is empty, so anyone writes the implementation slot.
    address public keeper;
    uint256 public limit;
    constructor() { _neverStart(); }
    function initialize(address k) external startsAt(1) { keeper = k; }
    function setLimit(uint256 l) external { require(msg.sender == keeper); limit = l; }
    function _mayUpgrade() internal view override {}
}

// pass: unprotected-privilege
contract RemoteGovernedProxy {
    // The implementation changes only on a message from the remote governor through the fixed messenger.
    IMessenger immutable messenger;
    address immutable governor;
    constructor(IMessenger m, address g, address logic) { messenger = m; governor = g; Code.cell(Code.LOGIC).value = logic; }
    function repoint(address logic) external {
        require(msg.sender == address(messenger) && messenger.remoteSender() == governor);
        Code.cell(Code.LOGIC).value = logic;
    }
    fallback() external payable { Code.forward(Code.cell(Code.LOGIC).value); }
}

// flag: unprotected-privilege
contract SelfServiceRoles {
    // The grant copies the renounce check, so callers can give any role to themselves.
    mapping(bytes32 => mapping(address => bool)) roles;
    mapping(address => uint256) public balanceOf;
    bytes32 constant ISSUER = keccak256("ISSUER");
    constructor() { roles[ISSUER][msg.sender] = true; }
    function confer(bytes32 role, address who) external { require(roles[0][msg.sender] || who == msg.sender); roles[role][who] = true; }
    function issue(address to, uint256 amount) external { require(roles[ISSUER][msg.sender]); balanceOf[to] += amount; }
}

// pass: unprotected-privilege
contract RenounceableRoles {
    // Granting needs the role's admin; the open path can only drop the caller's own role.
    struct Role { mapping(address => bool) holds; bytes32 admin; }
    mapping(bytes32 => Role) roles;
    mapping(address => uint256) public balanceOf;
    constructor() { roles[0].holds[msg.sender] = true; }
    function confer(bytes32 role, address who) external { require(roles[roles[role].admin].holds[msg.sender]); _set(role, who, true); }
    function renounce(bytes32 role) external { _set(role, msg.sender, false); }
    function _set(bytes32 role, address who, bool on) private { roles[role].holds[who] = on; }
    function issue(address to, uint256 amount) external { require(roles[keccak256("ISSUER")].holds[msg.sender]); balanceOf[to] += amount; }
}

// flag: unprotected-privilege
contract RelayerRoll {
    // The batch enrolment lacks the check that the single one has, and relayers release funds.
    using Roster for Roster.Set;
    Roster.Set relayers;
    constructor() { relayers.add(msg.sender); }
    function enrol(address who) external { require(relayers.has(msg.sender)); relayers.add(who); }
    function enrolMany(address[] calldata list) external { for (uint256 i; i < list.length; ++i) relayers.add(list[i]); }
    function release(IToken token, address to, uint256 amount) external {
        require(relayers.has(msg.sender));
        require(token.transfer(to, amount));
    }
}

// pass: unprotected-privilege
contract HandleRegistry {
    // Anyone can take a free handle, which gives control of that record and nothing else.
    struct Entry { address owner; address resolver; }
    mapping(bytes32 => Entry) public entries;
    modifier owns(bytes32 handle) { require(entries[handle].owner == msg.sender); _; }
    function register(bytes32 handle) external { require(entries[handle].owner == address(0)); entries[handle].owner = msg.sender; }
    function setOwner(bytes32 handle, address next) external owns(handle) { entries[handle].owner = next; }
    function setResolver(bytes32 handle, address r) external owns(handle) { entries[handle].resolver = r; }
}

// flag: unprotected-privilege
contract SwappableCharter {
    // The permission to replace the charter is asked of the new charter.
    ICharter public charter;
    mapping(address => uint256) public price;
    constructor(ICharter c) { charter = c; }
    function adopt(ICharter next) external { require(next.allows(msg.sender, msg.sig)); charter = next; }
    function post(address asset, uint256 p) external { require(charter.allows(msg.sender, msg.sig)); price[asset] = p; }
}

// pass: unprotected-privilege
contract AmendableCharter {
    // Only a caller that the current charter allows can replace it.
    ICharter public charter;
    mapping(address => uint256) public price;
    constructor(ICharter c) { charter = c; }
    modifier allowed() { require(charter.allows(msg.sender, msg.sig)); _; }
    function adopt(ICharter next) external allowed { charter = next; }
    function post(address asset, uint256 p) external allowed { price[asset] = p; }
}

// flag: unprotected-privilege
contract NewKeyRotation {
    // The rotation is signed by the incoming key and not by the current one.
    bytes32 constant KEY = keccak256("account.key");
    uint256 nonce;
    constructor() { Code.cell(KEY).value = msg.sender; }
    receive() external payable {}
    function rotate(address next, Sig calldata sig) external {
        bytes32 digest = keccak256(abi.encode(block.chainid, address(this), next, nonce++));
        require(next != address(0) && ecrecover(digest, sig.v, sig.r, sig.s) == next);
        Code.cell(KEY).value = next;
    }
    function pay(address payable to, uint256 amount) external { require(msg.sender == Code.cell(KEY).value); to.transfer(amount); }
}

// pass: unprotected-privilege
contract OldKeyRotation {
    // Anyone may relay the rotation, but the current key signed the new one and a nonce.
    bytes32 constant KEY = keccak256("account.key");
    uint256 nonce;
    constructor() { Code.cell(KEY).value = msg.sender; }
    receive() external payable {}
    function rotate(address next, Sig calldata sig) external {
        bytes32 digest = keccak256(abi.encode(block.chainid, address(this), next, nonce++));
        require(next != address(0) && ecrecover(digest, sig.v, sig.r, sig.s) == Code.cell(KEY).value);
        Code.cell(KEY).value = next;
    }
    function pay(address payable to, uint256 amount) external { require(msg.sender == Code.cell(KEY).value); to.transfer(amount); }
}

// flag: unprotected-selfdestruct
contract DepositForwarder {
    // The flush destroys the forwarder and anyone may call it.
    address payable immutable exchange;
    constructor(address payable e) { exchange = e; }
    receive() external payable {}
    function flush(IToken token, uint256 amount) external {
        if (amount != 0) require(token.transfer(exchange, amount));
        selfdestruct(exchange);
    }
}

// pass: unprotected-selfdestruct
contract FactoryForwarder {
    // Only the factory that created the forwarder reaches the destruction.
    address immutable factory = msg.sender;
    receive() external payable {}
    fallback() external {
        if (msg.sender != factory) return;
        assembly { selfdestruct(calldataload(0)) }
    }
}

// flag: unprotected-selfdestruct
contract InvertedRetirement {
    // The guard is inverted: it stops the founder and lets everyone else through.
    address founder = msg.sender;
    error NotFounder();
    modifier founderOnly() { if (msg.sender == founder) revert NotFounder(); _; }
    receive() external payable {}
    function retire(address payable to) external founderOnly { selfdestruct(to); }
}

// pass: unprotected-selfdestruct
contract CharteredRetirement {
    // The fixed charter must allow the caller.
    ICharter immutable charter;
    error Refused();
    constructor(ICharter c) { charter = c; }
    modifier allowed() { if (!charter.allows(msg.sender, msg.sig)) revert Refused(); _; }
    receive() external payable {}
    function retire(address payable to) external allowed { selfdestruct(to); }
}

// flag: unprotected-selfdestruct
contract SharedWalletCode {
    // Anyone can rerun the signer set-up and then pass the signer check.
    mapping(address => uint256) seat;
    receive() external payable {}
    function setUp(address[] calldata signers) external {
        for (uint256 i; i < signers.length; ++i) seat[signers[i]] = i + 1;
    }
    function dissolve(address payable to) external { require(seat[msg.sender] != 0); selfdestruct(to); }
}

// pass: unprotected-selfdestruct
contract SelfCallWallet {
    // Only the wallet can call its own destruction, and only a signer can make it do so.
    mapping(address => uint256) seat;
    constructor(address[] memory signers) { for (uint256 i; i < signers.length; ++i) seat[signers[i]] = i + 1; }
    receive() external payable {}
    function act(address to, bytes calldata data) external {
        require(seat[msg.sender] != 0);
        (bool ok,) = to.call(data);
        require(ok);
    }
    function dissolve(address payable to) external { require(msg.sender == address(this)); selfdestruct(to); }
}

// flag: unprotected-selfdestruct
contract CommandEscrow is Chaired {
    // The last command of the dispatcher destroys the escrow with no check.
    bool public frozen;
    receive() external payable {}
    function command(uint8 op, address to) external {
        if (op < 2) { require(msg.sender == chair); frozen = op == 1; }
        else if (op == 9) { assembly { selfdestruct(to) } }
    }
}

// pass: unprotected-selfdestruct
contract GuardedCommandEscrow is Chaired {
    // Commands above one, the destruction among them, need the chair.
    uint256 public pings;
    receive() external payable {}
    function command(uint8 op, address to) external {
        if (op > 1) require(msg.sender == chair);
        if (op == 1) ++pings;
        else if (op == 9) { assembly { selfdestruct(to) } }
    }
}

// flag: unprotected-selfdestruct
contract NamedPartyChannel {
    // The check compares an argument, not the caller, with the payee.
    struct Parties { address payable payer; address payable payee; }
    Parties parties;
    constructor(address payable payee) payable { parties = Parties(payable(msg.sender), payee); }
    function close(address who, uint256 amount) external {
        require(who == parties.payee);
        parties.payee.transfer(amount);
        selfdestruct(parties.payer);
    }
}

// pass: unprotected-selfdestruct
contract PayeeClosedChannel {
    // Only the payee can close, and only with the payer's signature.
    struct Parties { address payable payer; address payable payee; }
    Parties parties;
    constructor(address payable payee) payable { parties = Parties(payable(msg.sender), payee); }
    function close(uint256 amount, Sig calldata sig) external {
        require(msg.sender == parties.payee);
        require(ecrecover(keccak256(abi.encode(address(this), amount)), sig.v, sig.r, sig.s) == parties.payer);
        parties.payee.transfer(amount);
        selfdestruct(parties.payer);
    }
}

// flag: unprotected-selfdestruct
contract SunsetSale is Chaired {
    // Anyone can set the flag that stands in for the chair's consent.
    bool ended;
    receive() external payable {}
    function markEnded() external { ended = true; }
    function windUp() external {
        require(msg.sender == chair || ended);
        selfdestruct(payable(msg.sender));
    }
}

// pass: unprotected-selfdestruct
contract ConfirmedSunsetSale is Chaired {
    // Anyone can set the flag, but the destruction needs the chair as well.
    bool ended;
    receive() external payable {}
    function markEnded() external { ended = true; }
    function windUp() external {
        bool permitted = ended && msg.sender == chair;
        if (permitted) selfdestruct(payable(msg.sender));
    }
}

// flag: tx-origin
contract OriginFallbackTreasury {
    // The origin is accepted as an alternative to the caller.
    address immutable treasurer = msg.sender;
    function _isTreasurer() private view returns (bool) { return msg.sender == treasurer || tx.origin == treasurer; }
    function disburse(IToken token, address to, uint256 amount) external {
        require(_isTreasurer());
        require(token.transfer(to, amount));
    }
}

// pass: tx-origin
contract NoBotsMint {
    // The origin is only compared with the caller.
    mapping(uint256 => address) public ownerOf;
    uint256 minted;
    modifier direct() { if (tx.origin != msg.sender) revert(); _; }
    function mint() external direct { require(minted < 5000); ownerOf[++minted] = msg.sender; }
}

// flag: tx-origin
contract OriginReporterFeed {
    // The reporter role is looked up by origin.
    using Roster for Roster.Set;
    Roster.Set reporters;
    mapping(address => uint256) public price;
    constructor() { reporters.add(msg.sender); }
    modifier reporting() { require(reporters.has(tx.origin)); _; }
    function report(address asset, uint256 p) external reporting { price[asset] = p; }
}

// pass: tx-origin
contract AuditTrailFeed {
    // The role is looked up by caller; the origin is only logged.
    using Roster for Roster.Set;
    Roster.Set reporters;
    mapping(address => uint256) public price;
    event Reported(address indexed origin, address asset, uint256 price);
    constructor() { reporters.add(msg.sender); }
    function report(address asset, uint256 p) external {
        require(reporters.has(msg.sender));
        price[asset] = p;
        emit Reported(tx.origin, asset, p);
    }
}

// flag: tx-origin
contract OriginDebitToken {
    // Any contract that a holder calls can spend that holder's balance.
    mapping(address => uint256) public balanceOf;
    constructor() { balanceOf[msg.sender] = 1e27; }
    function transferTo(address to, uint256 amount) external returns (bool) { _move(tx.origin, to, amount); return true; }
    function _move(address from, address to, uint256 amount) private {
        balanceOf[from] -= amount;
        balanceOf[to] += amount;
    }
}

// pass: tx-origin
contract ListedContractsFarm is Chaired {
    // The origin is compared with the caller; contracts need their own listing.
    mapping(address => bool) listed;
    mapping(address => uint256) public joinedAt;
    function list(address c) external chairOnly { listed[c] = true; }
    function join() external {
        require(msg.sender == tx.origin || listed[msg.sender]);
        joinedAt[msg.sender] = block.number;
    }
}

// flag: tx-origin
contract OriginDeedBook {
    // A deed moves when its holder is merely the origin of the transaction.
    struct Deed { address holder; uint64 movedAt; }
    mapping(uint256 => Deed) public deeds;
    function record(uint256 id) external { require(deeds[id].holder == address(0)); deeds[id].holder = msg.sender; }
    function convey(uint256 id, address to) external {
        if (deeds[id].holder != tx.origin) revert();
        deeds[id] = Deed(to, uint64(block.timestamp));
    }
}

// pass: tx-origin
contract AliasingOutbox {
    // The origin is compared with the caller only to decide whether the logged sender is aliased.
    uint256 public sequence;
    event Queued(uint256 sequence, address from, bytes message);
    function send(bytes calldata message) external {
        address from = msg.sender;
        if (from != tx.origin) { unchecked { from = address(uint160(from) + uint160(0x1111 << 144)); } }
        emit Queued(sequence++, from, message);
    }
}

// flag: tx-origin
contract OriginGatedBot {
    // The assembly guard of the paying callback tests the origin against the stored operator.
    address operator = msg.sender;
    function onSwap(IToken token, uint256 owed) external {
        assembly { if iszero(eq(origin(), sload(operator.slot))) { revert(0, 0) } }
        require(token.transfer(msg.sender, owed));
    }
}

// pass: tx-origin
contract DirectOperatorBot {
    // The right comes from the caller; the origin must merely equal that caller.
    address operator = msg.sender;
    function pay(IToken token, address to, uint256 amount) external {
        assembly { if or(xor(caller(), sload(operator.slot)), xor(origin(), caller())) { revert(0, 0) } }
        require(token.transfer(to, amount));
    }
}

// flag: tx-origin
contract OriginCharterProxy {
    // The charter is asked about the origin before the implementation changes.
    ICharter immutable charter;
    constructor(ICharter c, address logic) { charter = c; Code.cell(Code.LOGIC).value = logic; }
    function repoint(address logic) external {
        require(charter.allows(tx.origin, msg.sig));
        Code.cell(Code.LOGIC).value = logic;
    }
    fallback() external payable { Code.forward(Code.cell(Code.LOGIC).value); }
}

// pass: tx-origin
contract WalletKindSurvey {
    // The origin yields only a logged flag and a logged address.
    mapping(address => uint8) public answers;
    event Answered(address voter, address sponsor, bool viaContract);
    function answer(uint8 choice) external {
        answers[msg.sender] = choice;
        bool viaContract = tx.origin != msg.sender;
        emit Answered(msg.sender, viaContract ? tx.origin : address(0), viaContract);
    }
}
