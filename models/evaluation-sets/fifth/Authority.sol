// SPDX-License-Identifier: MIT
// These cases are model-labelled: a language model wrote them and chose each verdict. A label speaks only for the rule it names.
pragma solidity ^0.8.24;

interface IPolicy { function permits(address who, address target, bytes4 selector) external view returns (bool); }
interface ICodeBeacon { function implementation() external view returns (address); }
interface IGoverned { function governor() external view returns (address); }
interface IModuleIndex { function moduleOf(bytes32 id) external view returns (address); }
interface IProxiable { function proxiableUUID() external view returns (bytes32); }

library Slots {
    struct AddressCell { address value; }
    bytes32 internal constant CODE = bytes32(uint256(keccak256("eip1967.proxy.implementation")) - 1);
    bytes32 internal constant ADMIN = bytes32(uint256(keccak256("eip1967.proxy.admin")) - 1);
    bytes32 internal constant BEACON = bytes32(uint256(keccak256("eip1967.proxy.beacon")) - 1);
    function cell(bytes32 slot) internal pure returns (AddressCell storage c) { assembly { c.slot := slot } }
}

library Borrowed {
    function run(address code, bytes memory data) internal returns (bytes memory ret) {
        bool ok;
        (ok, ret) = code.delegatecall(data);
        if (!ok) assembly ("memory-safe") { revert(add(ret, 32), mload(ret)) }
    }
    function forward(address code) internal {
        assembly {
            calldatacopy(0, 0, calldatasize())
            let ok := delegatecall(gas(), code, 0, calldatasize(), 0, 0)
            returndatacopy(0, 0, returndatasize())
            switch ok
            case 0 { revert(0, returndatasize()) }
            default { return(0, returndatasize()) }
        }
    }
}

library Facets {
    struct Layout { mapping(bytes4 => address) facetOf; address curator; }
    error NotCurator();
    bytes32 internal constant SLOT = keccak256("gem.diamond.storage");
    function layout() internal pure returns (Layout storage l) { bytes32 s = SLOT; assembly { l.slot := s } }
    function enforceCurator() internal view { if (msg.sender != layout().curator) revert NotCurator(); }
    function bind(address facet, bytes4[] calldata selectors) internal {
        for (uint256 i; i < selectors.length; ++i) layout().facetOf[selectors[i]] = facet;
    }
}

abstract contract NamespacedOwner {
    /// @custom:storage-location erc7201:suite.storage.Owner
    struct OwnerData { address owner; }
    error NotOwner(address caller);
    event OwnerChanged(address indexed next);
    bytes32 private constant SLOT = keccak256(abi.encode(uint256(keccak256("suite.storage.Owner")) - 1)) & ~bytes32(uint256(0xff));
    function _ownerData() private pure returns (OwnerData storage $) { bytes32 s = SLOT; assembly { $.slot := s } }
    modifier onlyOwner() { _checkOwner(); _; }
    function owner() public view returns (address) { return _ownerData().owner; }
    function _checkOwner() internal view virtual { if (msg.sender != owner()) revert NotOwner(msg.sender); }
    function _setOwner(address next) internal { _ownerData().owner = next; emit OwnerChanged(next); }
}

abstract contract Versioned {
    /// @custom:storage-location erc7201:suite.storage.Versioned
    struct VersionData { uint64 version; bool busy; }
    error AlreadySetUp();
    bytes32 private constant SLOT = keccak256(abi.encode(uint256(keccak256("suite.storage.Versioned")) - 1)) & ~bytes32(uint256(0xff));
    function _versionData() internal pure returns (VersionData storage $) { bytes32 s = SLOT; assembly { $.slot := s } }
    modifier setsUp(uint64 version) {
        VersionData storage $ = _versionData();
        if ($.busy || $.version >= version) revert AlreadySetUp();
        $.version = version;
        $.busy = true;
        _;
        $.busy = false;
    }
    function _seal() internal { _versionData().version = type(uint64).max; }
}

abstract contract SelfUpgrading {
    function proxiableUUID() external pure returns (bytes32) { return Slots.CODE; }
    function upgradeToAndCall(address next, bytes calldata data) external payable {
        _authorizeUpgrade(next);
        require(IProxiable(next).proxiableUUID() == Slots.CODE, "not proxiable");
        Slots.cell(Slots.CODE).value = next;
        if (data.length != 0) Borrowed.run(next, data);
    }
    function _authorizeUpgrade(address next) internal virtual;
}

abstract contract RoleBook {
    struct Role { mapping(address => bool) members; bytes32 admin; }
    error MissingRole(bytes32 role);
    bytes32 public constant ROOT = 0;
    mapping(bytes32 => Role) internal roles;
    modifier holding(bytes32 role) { if (!hasRole(role, msg.sender)) revert MissingRole(role); _; }
    function hasRole(bytes32 role, address who) public view returns (bool) { return roles[role].members[who]; }
    function grantRole(bytes32 role, address who) external holding(roles[role].admin) { _grant(role, who); }
    function _grant(bytes32 role, address who) internal { roles[role].members[who] = true; }
}

abstract contract Attested {
    uint256 public nonce;
    function _signer(bytes32 action, uint8 v, bytes32 r, bytes32 s) internal returns (address who) {
        bytes32 domain = keccak256(abi.encode(keccak256("EIP712Domain(uint256 chainId,address verifyingContract)"), block.chainid, address(this)));
        bytes32 body = keccak256(abi.encode(keccak256("Action(bytes32 action,uint256 nonce)"), action, nonce++));
        who = ecrecover(keccak256(abi.encodePacked(hex"1901", domain, body)), v, r, s);
        require(who != address(0), "signature");
    }
}

// ---- unprotected-privilege ----

// flag: unprotected-privilege
contract EmissionSchedule is NamespacedOwner {
    error ZeroAddress();
    uint256 public ratePerSecond;
    constructor() { _setOwner(msg.sender); }
    function setRate(uint256 rate) external onlyOwner { ratePerSecond = rate; }
    function transferOwnership(address next) external {
        if (next == address(0)) revert ZeroAddress();
        _setOwner(next);
    }
}

// The upgrade hook is empty.
// flag: unprotected-privilege
contract YieldModuleV1 is Versioned, NamespacedOwner, SelfUpgrading {
    uint16 public feeBps;
    constructor() { _seal(); }
    function initialize(address admin) external setsUp(1) {
        _setOwner(admin);
        feeBps = 30;
    }
    function setFee(uint16 bps) external onlyOwner { feeBps = bps; }
    function _authorizeUpgrade(address) internal override {}
}

// The constructor leaves the UUPS implementation open.
// flag: unprotected-privilege
contract UnsealedGaugeLogic is Versioned, NamespacedOwner, SelfUpgrading {
    address public immutable rewardToken;
    mapping(address => uint256) public weight;
    constructor(address token) { rewardToken = token; }
    function initialize() external setsUp(1) {
        _setOwner(msg.sender);
    }
    function setWeight(address pool, uint256 w) external onlyOwner { weight[pool] = w; }
    function _authorizeUpgrade(address) internal override onlyOwner {}
}

// The flag is tested and never set.
// flag: unprotected-privilege
contract CloneableSplitter {
    struct Config { address manager; uint16 cutBps; bool ready; }
    Config public config;
    receive() external payable {}
    function init(address manager, uint16 cutBps) external {
        require(!config.ready, "initialized");
        config.manager = manager;
        config.cutBps = cutBps;
    }
    function drain(address payable to) external { require(msg.sender == config.manager, "manager"); to.transfer(address(this).balance); }
}

// The caller picks the version, so setup can be run again and again.
// flag: unprotected-privilege
contract RollingSetupOracle is Versioned, NamespacedOwner {
    uint256 public answer;
    event Answered(uint256 answer);
    function initialize(address admin) external setsUp(1) { _setOwner(admin); }
    function reinitialize(uint64 version, address admin) external setsUp(version) { _setOwner(admin); }
    function post(uint256 value) external onlyOwner {
        answer = value;
        emit Answered(value);
    }
}

// Acceptance checks that a handover is open, not who accepts it.
// flag: unprotected-privilege
contract LooseHandoverRegistry is NamespacedOwner {
    address public nominee;
    mapping(bytes32 => address) public entry;
    constructor() { _setOwner(msg.sender); }
    function set(bytes32 key, address value) external onlyOwner { entry[key] = value; }
    function nominate(address next) external onlyOwner { nominee = next; }
    function accept() external {
        require(nominee != address(0), "no handover");
        delete nominee;
        _setOwner(msg.sender);
    }
}

// Anyone can repoint a role's admin to one whose membership is open.
// flag: unprotected-privilege
contract CommunityMinter is RoleBook {
    bytes32 public constant MINTER = keccak256("MINTER");
    bytes32 public constant MEMBER = keccak256("MEMBER");
    mapping(address => uint256) public balanceOf;
    constructor() { _grant(ROOT, msg.sender); }
    function join() external { _grant(MEMBER, msg.sender); }
    function setRoleAdmin(bytes32 role, bytes32 admin) external { roles[role].admin = admin; }
    function mint(address to, uint256 n) external holding(MINTER) {
        balanceOf[to] += n;
    }
}

// Renouncing toggles the bits, which grants any that the caller lacks.
// flag: unprotected-privilege
contract ToggledRoleMarket {
    error Unauthorized();
    uint256 constant ADMIN = 1;
    uint256 constant RISK = 2;
    mapping(address => uint256) public rolesOf;
    uint256 public loanToValue;
    constructor() { rolesOf[msg.sender] = ADMIN; }
    modifier anyOf(uint256 mask) { if (rolesOf[msg.sender] & mask == 0) revert Unauthorized(); _; }
    function grantRoles(address who, uint256 mask) external anyOf(ADMIN) { rolesOf[who] |= mask; }
    function renounceRoles(uint256 mask) external { rolesOf[msg.sender] ^= mask; }
    function setLoanToValue(uint256 v) external anyOf(ADMIN | RISK) { loanToValue = v; }
}

// The new authority is asked whether it may be installed.
// flag: unprotected-privilege
contract SelfVouchingTeller {
    IPolicy public policy;
    constructor(IPolicy p) { policy = p; }
    receive() external payable {}
    modifier requiresAuth() { require(policy.permits(msg.sender, address(this), msg.sig), "denied"); _; }
    function setPolicy(IPolicy next) external {
        require(next.permits(msg.sender, address(this), msg.sig), "denied");
        policy = next;
    }
    function payOut(address payable to, uint256 n) external requiresAuth { to.transfer(n); }
}

// flag: unprotected-privilege
contract OpenCutDiamond {
    event Cut(address facet, bytes4[] selectors);
    constructor() { Facets.layout().curator = msg.sender; }
    function setCurator(address next) external { Facets.enforceCurator(); Facets.layout().curator = next; }
    function cut(address facet, bytes4[] calldata selectors) external {
        require(facet.code.length != 0, "no code");
        Facets.bind(facet, selectors);
        emit Cut(facet, selectors);
    }
    fallback() external payable {
        address facet = Facets.layout().facetOf[msg.sig];
        require(facet != address(0), "no facet");
        Borrowed.forward(facet);
    }
}

// The signature is checked against the incoming owner.
// flag: unprotected-privilege
contract RotatingKeyAccount is NamespacedOwner, Attested {
    constructor(address first) { _setOwner(first); }
    receive() external payable {}
    function rotate(address next, uint8 v, bytes32 r, bytes32 s) external {
        require(_signer(keccak256(abi.encode("rotate", next)), v, r, s) == next, "signer");
        _setOwner(next);
    }
    function send(address payable to, uint256 n) external onlyOwner {
        to.transfer(n);
    }
}

// The only modifier validates the argument; nothing checks the caller.
// flag: unprotected-privilege
contract KeeperSetBridge {
    mapping(address => uint256) private position;
    address[] public keepers;
    mapping(bytes32 => bool) public acceptedRoot;
    constructor() { _add(msg.sender); }
    modifier keeperOnly() { require(position[msg.sender] != 0, "keeper"); _; }
    modifier notKeeper(address who) { require(position[who] == 0, "present"); _; }
    function addKeeper(address who) external notKeeper(who) { _add(who); }
    function submitRoot(bytes32 root) external keeperOnly { acceptedRoot[root] = true; }
    function _add(address who) private { keepers.push(who); position[who] = keepers.length; }
}

// pass: unprotected-privilege
contract TimedHandoverRegistry is NamespacedOwner {
    struct Offer { address to; uint48 after_; }
    Offer public offer;
    constructor() { _setOwner(msg.sender); }
    function nominate(address next) external onlyOwner { offer = Offer(next, uint48(block.timestamp + 1 days)); }
    function accept() external {
        Offer memory o = offer;
        require(msg.sender == o.to && block.timestamp >= o.after_, "not yet yours");
        delete offer;
        _setOwner(msg.sender);
    }
}

// Anyone may ask for ownership, but only the owner completes the handover.
// pass: unprotected-privilege
contract RequestedHandover is NamespacedOwner {
    mapping(address => uint256) public requestExpires;
    constructor() { _setOwner(msg.sender); }
    function requestOwnership() external { requestExpires[msg.sender] = block.timestamp + 48 hours; }
    function cancelRequest() external { delete requestExpires[msg.sender]; }
    function completeHandover(address next) external onlyOwner {
        require(block.timestamp <= requestExpires[next], "no request");
        delete requestExpires[next];
        _setOwner(next);
    }
}

// pass: unprotected-privilege
contract SealedGaugeLogic is Versioned, NamespacedOwner, SelfUpgrading {
    address public guardian;
    bool public paused;
    constructor() { _seal(); }
    function initialize(address admin) external setsUp(1) { _setOwner(admin); }
    function initializeV2(address g) external onlyOwner setsUp(2) { guardian = g; }
    function pause() external {
        require(msg.sender == guardian, "guardian");
        paused = true;
    }
    function _authorizeUpgrade(address) internal override onlyOwner {}
}

// The manager field is its own lock.
// pass: unprotected-privilege
contract OneShotClone {
    error Initialized();
    struct Config { address manager; uint96 cap; }
    Config public config;
    receive() external payable {}
    function init(address manager, uint96 cap) external {
        if (config.manager != address(0) || manager == address(0)) revert Initialized();
        config = Config(manager, cap);
    }
    function drain(address payable to) external { require(msg.sender == config.manager, "manager"); to.transfer(config.cap); }
}

// The caller can only clear their own bits.
// pass: unprotected-privilege
contract SeededRoleMarket {
    uint256 private constant SEED = 0x71c0de55;
    uint256 public loanToValue;
    constructor() { _update(msg.sender, 1, true); }
    modifier anyOf(uint256 mask) {
        assembly ("memory-safe") {
            mstore(0, or(shl(96, caller()), SEED))
            if iszero(and(sload(keccak256(0, 32)), mask)) { revert(0, 0) }
        }
        _;
    }
    function grantRoles(address who, uint256 mask) external anyOf(1) { _update(who, mask, true); }
    function renounceRoles(uint256 mask) external { _update(msg.sender, mask, false); }
    function setLoanToValue(uint256 v) external anyOf(3) { loanToValue = v; }
    function _update(address who, uint256 mask, bool on) private {
        assembly ("memory-safe") {
            mstore(0, or(shl(96, who), SEED))
            let slot := keccak256(0, 32)
            switch on
            case 0 { sstore(slot, and(sload(slot), not(mask))) }
            default { sstore(slot, or(sload(slot), mask)) }
        }
    }
}

// Anyone becomes the admin of a new pool, and of no other.
// pass: unprotected-privilege
contract PermissionlessPools {
    struct Pool { address admin; uint16 feeBps; bool frozen; }
    uint256 public count;
    mapping(uint256 => Pool) public pools;
    modifier poolAdmin(uint256 id) { require(msg.sender == pools[id].admin, "admin"); _; }
    function create(uint16 feeBps) external returns (uint256 id) {
        id = ++count;
        pools[id] = Pool(msg.sender, feeBps, false);
    }
    function setAdmin(uint256 id, address next) external poolAdmin(id) { pools[id].admin = next; }
    function freeze(uint256 id) external poolAdmin(id) { pools[id].frozen = true; }
}

// pass: unprotected-privilege
contract PolicyBoundTeller is NamespacedOwner {
    IPolicy public policy;
    constructor(IPolicy p) { policy = p; _setOwner(msg.sender); }
    modifier requiresAuth() { require(_authorized(msg.sender, msg.sig), "denied"); _; }
    function _authorized(address who, bytes4 selector) internal view returns (bool) {
        IPolicy p = policy;
        return (address(p) != address(0) && p.permits(who, address(this), selector)) || who == owner();
    }
    function setPolicy(IPolicy next) external requiresAuth { policy = next; }
    function transferOwnership(address next) external requiresAuth { _setOwner(next); }
}

// pass: unprotected-privilege
contract RelayedRotationAccount is NamespacedOwner, Attested {
    constructor(address first) { _setOwner(first); }
    receive() external payable {}
    function rotate(address next, uint256 deadline, uint8 v, bytes32 r, bytes32 s) external {
        require(block.timestamp <= deadline, "expired");
        require(_signer(keccak256(abi.encode("rotate", next, deadline)), v, r, s) == owner(), "signer");
        _setOwner(next);
    }
    function send(address payable to, uint256 n) external onlyOwner { to.transfer(n); }
}

// Anyone may refresh the cached owner, but only from a fixed source.
// pass: unprotected-privilege
contract MirroredGovernance is NamespacedOwner {
    IGoverned public immutable hub;
    uint256 public debtCeiling;
    constructor(IGoverned h) { hub = h; _setOwner(h.governor()); }
    function syncOwner() external {
        address current = hub.governor();
        if (current != owner()) _setOwner(current);
    }
    function setCeiling(uint256 n) external onlyOwner { debtCeiling = n; }
}

// Anyone applies the upgrade that the admin queued.
// pass: unprotected-privilege
contract DelayedUpgradeProxy {
    struct Pending { address code; uint64 eta; }
    bytes32 constant PENDING = bytes32(uint256(keccak256("proxy.pending")) - 1);
    constructor(address code) { Slots.cell(Slots.CODE).value = code; Slots.cell(Slots.ADMIN).value = msg.sender; }
    function _pending() private pure returns (Pending storage p) { bytes32 s = PENDING; assembly { p.slot := s } }
    function queueUpgrade(address code) external {
        require(msg.sender == Slots.cell(Slots.ADMIN).value, "admin");
        (_pending().code, _pending().eta) = (code, uint64(block.timestamp + 3 days));
    }
    function applyUpgrade() external {
        Pending storage p = _pending();
        require(p.eta != 0 && block.timestamp >= p.eta, "early");
        Slots.cell(Slots.CODE).value = p.code;
        p.eta = 0;
    }
    fallback() external payable { Borrowed.forward(Slots.cell(Slots.CODE).value); }
}

// The open setter writes a counter that shares the owner's slot.
// pass: unprotected-privilege
contract PackedHeartbeat {
    uint256 private word = uint160(msg.sender);
    uint256 public interval = 1 hours;
    modifier chief() { require(msg.sender == address(uint160(word)), "chief"); _; }
    function beat(uint32 tag) external {
        word = (word & type(uint160).max) | (uint256(uint64(block.timestamp)) << 160) | (uint256(tag) << 224);
    }
    function setChief(address next) external chief { word = (word >> 160 << 160) | uint160(next); }
    function setInterval(uint256 n) external chief { interval = n; }
}

// pass: unprotected-privilege
contract GuardianRecoveredAccount is NamespacedOwner {
    mapping(address => bool) public guardian;
    mapping(bytes32 => uint256) public backers;
    mapping(bytes32 => mapping(address => bool)) public backed;
    uint256 public round;
    constructor(address[3] memory gs) { _setOwner(msg.sender); for (uint256 i; i < 3; ++i) guardian[gs[i]] = true; }
    function setGuardian(address who, bool on) external onlyOwner { guardian[who] = on; ++round; }
    function back(address next) external {
        bytes32 id = keccak256(abi.encode(round, next));
        require(guardian[msg.sender] && !backed[id][msg.sender], "guardian");
        backed[id][msg.sender] = true;
        ++backers[id];
    }
    function recover(address next) external {
        require(backers[keccak256(abi.encode(round++, next))] >= 2, "quorum");
        _setOwner(next);
    }
}

// ---- controlled-delegatecall ----

// flag: controlled-delegatecall
contract AdapterSwapHub {
    struct Hop { address adapter; uint256 amount; bytes extra; }
    event Routed(address indexed user, uint256 out);
    function route(Hop[] calldata hops, uint256 minOut) external payable returns (uint256 out) {
        for (uint256 i; i < hops.length; ++i) {
            bytes memory data = abi.encodeWithSignature("swap(uint256,bytes)", hops[i].amount, hops[i].extra);
            out += abi.decode(Borrowed.run(hops[i].adapter, data), (uint256));
        }
        require(out >= minOut, "slippage");
        emit Routed(msg.sender, out);
    }
}

// The selector binding is guarded; the init call beside it is not.
// flag: controlled-delegatecall
contract OpenInitDiamond {
    constructor() { Facets.layout().curator = msg.sender; }
    function cut(address facet, bytes4[] calldata selectors, address init, bytes calldata data) external {
        if (selectors.length != 0) {
            Facets.enforceCurator();
            Facets.bind(facet, selectors);
        }
        if (init != address(0)) Borrowed.run(init, data);
    }
    fallback() external payable {
        address facet = Facets.layout().facetOf[msg.sig];
        require(facet != address(0), "no facet");
        Borrowed.forward(facet);
    }
}

// The module comes from an index that the caller names.
// flag: controlled-delegatecall
contract IndexedRecipeRunner {
    error UnknownModule(bytes32 id);
    event Cooked(bytes32 id);
    receive() external payable {}
    function cook(IModuleIndex index, bytes32 id, bytes calldata args) external {
        address module = index.moduleOf(id);
        if (module.code.length == 0) revert UnknownModule(id);
        Borrowed.run(module, args);
        emit Cooked(id);
    }
}

// flag: controlled-delegatecall
contract RepointableBeaconProxy {
    event BeaconChanged(address beacon);
    constructor(address beacon) { Slots.cell(Slots.BEACON).value = beacon; }
    function setBeacon(address beacon) external {
        require(ICodeBeacon(beacon).implementation().code.length != 0, "bad beacon");
        Slots.cell(Slots.BEACON).value = beacon;
        emit BeaconChanged(beacon);
    }
    fallback() external payable { Borrowed.forward(ICodeBeacon(Slots.cell(Slots.BEACON).value).implementation()); }
}

// Each user picks their own strategy, but it runs on everyone's funds.
// flag: controlled-delegatecall
contract PersonalStrategyPool {
    struct Account { address strategy; uint96 balance; }
    mapping(address => Account) public accounts;
    function deposit() external payable { accounts[msg.sender].balance += uint96(msg.value); }
    function choose(address strategy) external { accounts[msg.sender].strategy = strategy; }
    function compound() external {
        Account memory a = accounts[msg.sender];
        require(a.balance != 0 && a.strategy != address(0), "idle");
        Borrowed.run(a.strategy, abi.encodeWithSignature("compound(address)", msg.sender));
    }
}

// The plugin vouches for itself.
// flag: controlled-delegatecall
contract SelfDeclaredPluginHost is NamespacedOwner {
    error ForeignPlugin();
    constructor() { _setOwner(msg.sender); }
    receive() external payable {}
    modifier ours(address plugin) { if (IGoverned(plugin).governor() != owner()) revert ForeignPlugin(); _; }
    function poke(address plugin) external ours(plugin) {
        Borrowed.run(plugin, abi.encodeWithSignature("poke()"));
    }
    function withdraw(uint256 n) external onlyOwner { payable(msg.sender).transfer(n); }
}

// The logic reads its module from the calldata tail, which a direct caller forges.
// flag: controlled-delegatecall
contract TrailingArgsLogic {
    event Settled(uint256 epoch);
    function _module() internal pure returns (address m) {
        assembly { m := shr(96, calldataload(sub(calldatasize(), 22))) }
    }
    function settle(uint256 epoch) external {
        Borrowed.run(_module(), abi.encodeWithSignature("onSettle(uint256)", epoch));
        emit Settled(epoch);
    }
}

// The simulation reverts only when the call fails.
// flag: controlled-delegatecall
contract LeakyDryRunSafe is NamespacedOwner {
    constructor() { _setOwner(msg.sender); }
    receive() external payable {}
    function withdraw(uint256 n) external onlyOwner { payable(msg.sender).transfer(n); }
    function dryRun(address reader, bytes memory data) external {
        assembly {
            let ok := delegatecall(gas(), reader, add(data, 32), mload(data), 0, 0)
            returndatacopy(0, 0, returndatasize())
            if iszero(ok) { revert(0, returndatasize()) }
            return(0, returndatasize())
        }
    }
}

// pass: controlled-delegatecall
contract SelfBatchingLedger {
    mapping(address => mapping(bytes32 => bytes32)) public records;
    event Recorded(address indexed who, bytes32 key);
    function record(bytes32 key, bytes32 value) external {
        records[msg.sender][key] = value;
        emit Recorded(msg.sender, key);
    }
    function multicall(bytes[] calldata calls) external returns (bytes[] memory out) {
        out = new bytes[](calls.length);
        for (uint256 i; i < calls.length; ++i) out[i] = Borrowed.run(address(this), calls[i]);
    }
}

// pass: controlled-delegatecall
contract CuratedDiamond {
    error NoFacet(bytes4 selector);
    constructor() { Facets.layout().curator = msg.sender; }
    function cut(address facet, bytes4[] calldata selectors, address init, bytes calldata data) external {
        Facets.enforceCurator();
        Facets.bind(facet, selectors);
        if (init != address(0)) Borrowed.run(init, data);
    }
    fallback() external payable {
        address facet = Facets.layout().facetOf[msg.sig];
        if (facet == address(0)) revert NoFacet(msg.sig);
        Borrowed.forward(facet);
    }
}

// pass: controlled-delegatecall
contract ListedAdapterHub is RoleBook {
    struct Hop { address adapter; uint256 amount; }
    bytes32 public constant ADAPTER = keccak256("ADAPTER");
    constructor() { _grant(ROOT, msg.sender); }
    function route(Hop[] calldata hops) external {
        for (uint256 i; i < hops.length; ++i) {
            if (!hasRole(ADAPTER, hops[i].adapter)) revert MissingRole(ADAPTER);
            Borrowed.run(hops[i].adapter, abi.encodeWithSignature("swap(uint256)", hops[i].amount));
        }
    }
}

// The simulation reverts whatever happens.
// pass: controlled-delegatecall
contract RevertingDryRunSafe is NamespacedOwner {
    constructor() { _setOwner(msg.sender); }
    receive() external payable {}
    function withdraw(uint256 n) external onlyOwner { payable(msg.sender).transfer(n); }
    function dryRun(address reader, bytes memory data) external {
        assembly {
            let ok := delegatecall(gas(), reader, add(data, 32), mload(data), 0, 0)
            mstore(0, ok)
            returndatacopy(32, 0, returndatasize())
            revert(0, add(returndatasize(), 32))
        }
    }
}

// The caller picks an id; the fixed, governed index picks the code.
// pass: controlled-delegatecall
contract GovernedRecipeRunner {
    error UnknownModule(bytes32 id);
    IModuleIndex public immutable index;
    constructor(IModuleIndex i) { index = i; }
    function cook(bytes32[] calldata ids, bytes[] calldata args) external {
        for (uint256 i; i < ids.length; ++i) {
            address module = index.moduleOf(ids[i]);
            if (module == address(0)) revert UnknownModule(ids[i]);
            Borrowed.run(module, abi.encodeWithSignature("act(bytes)", args[i]));
        }
    }
}

// pass: controlled-delegatecall
contract AdminDispatchProxy {
    address private immutable admin;
    constructor(address code, address a) { admin = a; Slots.cell(Slots.CODE).value = code; }
    fallback() external payable {
        if (msg.sender != admin) Borrowed.forward(Slots.cell(Slots.CODE).value);
        require(msg.sig == SelfUpgrading.upgradeToAndCall.selector, "admin cannot fall through");
        (address next, bytes memory data) = abi.decode(msg.data[4:], (address, bytes));
        Slots.cell(Slots.CODE).value = next;
        if (data.length != 0) Borrowed.run(next, data);
    }
}

// pass: controlled-delegatecall
contract SignedScriptWallet is NamespacedOwner, Attested {
    struct Script { address code; uint48 deadline; bytes data; }
    constructor(address holder) { _setOwner(holder); }
    receive() external payable {}
    function play(Script calldata script, uint8 v, bytes32 r, bytes32 s) external returns (bytes memory) {
        require(block.timestamp <= script.deadline, "expired");
        address who = _signer(keccak256(abi.encode(script)), v, r, s);
        if (who != owner()) revert NotOwner(who);
        return Borrowed.run(script.code, script.data);
    }
}

// The caller's command selects among immutable modules.
// pass: controlled-delegatecall
contract SplitModuleMarket {
    address private immutable lending;
    address private immutable liquidation;
    address private immutable views;
    constructor(address a, address b, address c) { lending = a; liquidation = b; views = c; }
    function dispatch(bytes calldata commands, bytes[] calldata inputs) external {
        for (uint256 i; i < commands.length; ++i) Borrowed.run(_module(uint8(commands[i]) & 0x3f), inputs[i]);
    }
    function _module(uint8 kind) private view returns (address) { return kind < 8 ? lending : kind < 16 ? liquidation : views; }
}

// ---- unprotected-selfdestruct ----

// flag: unprotected-selfdestruct
contract RetiringSale is NamespacedOwner {
    uint256 public immutable endsAt = block.timestamp + 7 days;
    mapping(address => uint256) public bought;
    constructor() { _setOwner(msg.sender); }
    function buy() external payable { require(block.timestamp < endsAt, "over"); bought[msg.sender] += msg.value; }
    function retire(address payable to) external {
        require(block.timestamp >= endsAt, "running");
        selfdestruct(to);
    }
}

// The comparison is inverted.
// flag: unprotected-selfdestruct
contract InvertedKillSwitch {
    error Unauthorized();
    address public immutable guardian = msg.sender;
    event Shutdown(address by);
    receive() external payable {}
    modifier guarded() { if (msg.sender == guardian) revert Unauthorized(); _; }
    function shutdown() external guarded {
        emit Shutdown(msg.sender);
        selfdestruct(payable(msg.sender));
    }
}

// Setup can be repeated, which hands anyone the owner's kill function.
// flag: unprotected-selfdestruct
contract ResettableWalletLogic is NamespacedOwner {
    uint256 public dailyLimit;
    receive() external payable {}
    function setup(address holder, uint256 limit) external {
        _setOwner(holder);
        dailyLimit = limit;
    }
    function close(address payable to) external onlyOwner {
        selfdestruct(to);
    }
}

// The answer of the role lookup is dropped.
// flag: unprotected-selfdestruct
contract DecommissionedRelay is RoleBook {
    bytes32 public constant JANITOR = keccak256("JANITOR");
    constructor() { _grant(ROOT, msg.sender); }
    receive() external payable {}
    modifier janitor() { hasRole(JANITOR, msg.sender); _; }
    function decommission(address to) external janitor { _wipe(to); }
    function _wipe(address to) private {
        assembly { selfdestruct(to) }
    }
}

// The close command is handled before the sender check.
// flag: unprotected-selfdestruct
contract OpcodeSearcherBot {
    address private immutable operator = msg.sender;
    receive() external payable {}
    fallback() external payable {
        address op = operator;
        assembly {
            let word := calldataload(0)
            if eq(byte(0, word), 0xff) { selfdestruct(shr(96, shl(8, word))) }
            if iszero(eq(caller(), op)) { revert(0, 0) }
            calldatacopy(0, 21, sub(calldatasize(), 21))
            if iszero(call(gas(), shr(96, shl(8, word)), callvalue(), 0, sub(calldatasize(), 21), 0, 0)) { revert(0, 0) }
        }
    }
}

// The signer is compared with an argument.
// flag: unprotected-selfdestruct
contract LooseChannel is Attested {
    address public immutable funder = msg.sender;
    event Closed(address party);
    constructor() payable {}
    function close(address party, uint8 v, bytes32 r, bytes32 s) external {
        require(_signer(keccak256("close"), v, r, s) == party, "signer");
        emit Closed(party);
        selfdestruct(payable(party));
    }
}

// An override relaxes the inherited check while paused, and anyone may pause.
// flag: unprotected-selfdestruct
contract PanicModeEscrow is NamespacedOwner {
    bool public panicked;
    constructor() payable { _setOwner(msg.sender); }
    function panic() external { panicked = true; }
    function _checkOwner() internal view override {
        if (!panicked) super._checkOwner();
    }
    function evacuate(address payable to) external onlyOwner {
        selfdestruct(to);
    }
}

// The caller supplies the policy that is consulted.
// flag: unprotected-selfdestruct
contract MigratingDepositBox {
    error Denied();
    event Migrated(address successor);
    receive() external payable {}
    modifier approvedBy(IPolicy policy) { if (!policy.permits(msg.sender, address(this), msg.sig)) revert Denied(); _; }
    function migrate(IPolicy policy, address payable successor) external approvedBy(policy) {
        require(successor.code.length != 0, "not a contract");
        emit Migrated(successor);
        selfdestruct(successor);
    }
}

// pass: unprotected-selfdestruct
contract SunsetSale is Versioned, NamespacedOwner {
    mapping(address => uint256) public bought;
    constructor() { _setOwner(msg.sender); _seal(); }
    function initialize(address admin) external setsUp(1) { _setOwner(admin); }
    function buy() external payable { bought[msg.sender] += msg.value; }
    function sunset(address payable to) external onlyOwner { _end(to); }
    function _end(address payable to) internal {
        selfdestruct(to);
    }
}

// pass: unprotected-selfdestruct
contract FactoryDepositAddress {
    address private immutable factory = msg.sender;
    receive() external payable {}
    fallback() external {
        address f = factory;
        assembly {
            if xor(caller(), f) { revert(0, 0) }
            selfdestruct(calldataload(0))
        }
    }
}

// pass: unprotected-selfdestruct
contract JanitorRelay is RoleBook {
    bytes32 public constant JANITOR = keccak256("JANITOR");
    constructor() { _grant(ROOT, msg.sender); }
    receive() external payable {}
    function renounceRole(bytes32 role) external { roles[role].members[msg.sender] = false; }
    function decommission(address to) external holding(JANITOR) { _wipe(to); }
    function _wipe(address to) private {
        assembly { selfdestruct(to) }
    }
}

// The payee closes with the funder's signature.
// pass: unprotected-selfdestruct
contract OneWayChannel is Attested {
    address payable public immutable funder = payable(msg.sender);
    address payable public immutable payee;
    uint256 public immutable expiry = block.timestamp + 30 days;
    constructor(address payable p) payable { payee = p; }
    function close(uint256 n, uint8 v, bytes32 r, bytes32 s) external {
        require(msg.sender == payee && _signer(bytes32(n), v, r, s) == funder, "denied");
        payee.transfer(n);
        selfdestruct(funder);
    }
    function expire() external { require(msg.sender == funder && block.timestamp > expiry, "denied"); selfdestruct(funder); }
}

// Only the owner can make the contract call itself.
// pass: unprotected-selfdestruct
contract SelfCallWallet is NamespacedOwner {
    constructor() { _setOwner(msg.sender); }
    receive() external payable {}
    modifier viaExecute() { require(msg.sender == address(this), "self"); _; }
    function execute(address to, uint256 value, bytes calldata data) external onlyOwner {
        (bool ok,) = to.call{value: value}(data);
        require(ok, "failed");
    }
    function dissolve(address payable heir) external viaExecute { selfdestruct(heir); }
}

// pass: unprotected-selfdestruct
contract HubGovernedBox {
    error Denied();
    IGoverned public immutable hub;
    constructor(IGoverned h) { hub = h; }
    receive() external payable {}
    modifier byGovernance() { if (hub.governor() != msg.sender) revert Denied(); _; }
    function migrate(address payable successor) external byGovernance {
        require(successor.code.length != 0, "not a contract");
        selfdestruct(successor);
    }
}

// The shared action handler is public for one action only.
// pass: unprotected-selfdestruct
contract ActionGatedEscrow is NamespacedOwner {
    enum Action { Ping, Release, Destroy }
    uint256 public lastPing;
    constructor() payable { _setOwner(msg.sender); }
    function act(Action a, address payable to) external {
        if (a != Action.Ping) _checkOwner();
        if (a == Action.Destroy) selfdestruct(to);
        else if (a == Action.Release) to.transfer(address(this).balance);
        else lastPing = block.timestamp;
    }
}

// pass: unprotected-selfdestruct
contract MutualConsentEscrow {
    address payable public immutable buyer = payable(msg.sender);
    address public immutable seller;
    uint8 private consent;
    constructor(address s) payable { seller = s; }
    function agreeToCancel() external {
        uint8 bit = msg.sender == buyer ? 1 : msg.sender == seller ? 2 : 0;
        require(bit != 0, "not a party");
        consent |= bit;
        if (consent == 3) selfdestruct(buyer);
    }
}

// ---- tx-origin ----

// flag: tx-origin
contract OriginKeeperVault {
    error NotKeeper();
    mapping(address => bool) public keeper;
    constructor() { keeper[msg.sender] = true; }
    receive() external payable {}
    modifier keepers() { if (!keeper[tx.origin]) revert NotKeeper(); _; }
    function deploy(address strategy, uint256 n) external keepers {
        (bool ok,) = strategy.call{value: n}("");
        require(ok, "failed");
    }
}

// flag: tx-origin
contract EitherSenderConfig is NamespacedOwner {
    address public priceFeed;
    constructor() { _setOwner(msg.sender); }
    function _checkOwner() internal view override {
        address o = owner();
        if (msg.sender != o && tx.origin != o) revert NotOwner(msg.sender);
    }
    function setFeed(address feed) external onlyOwner { priceFeed = feed; }
    function transferOwnership(address next) external onlyOwner { _setOwner(next); }
}

// The origin's balance is spent toward an address that the caller picks.
// flag: tx-origin
contract RouterFriendlyCredits {
    mapping(address => uint256) public credits;
    function topUp(address who) external payable { credits[who] += msg.value; }
    function _user() internal view returns (address) { return msg.sender.code.length != 0 ? tx.origin : msg.sender; }
    function spend(address to, uint256 n) external {
        credits[_user()] -= n;
        (bool ok,) = to.call{value: n}("");
        require(ok, "failed");
    }
}

// flag: tx-origin
contract OriginCheckedExecutor {
    address private immutable searcher = msg.sender;
    receive() external payable {}
    function onCallback(address to, uint256 value, bytes memory data) external {
        address s = searcher;
        assembly ("memory-safe") {
            if iszero(eq(origin(), s)) { revert(0, 0) }
            if iszero(call(gas(), to, value, add(data, 32), mload(data), 0, 0)) { revert(0, 0) }
        }
    }
}

// flag: tx-origin
contract OriginNameService {
    struct Record { address holder; uint64 expires; address resolver; }
    mapping(bytes32 => Record) public records;
    function register(bytes32 name) external {
        require(records[name].expires < block.timestamp, "taken");
        records[name] = Record(msg.sender, uint64(block.timestamp + 365 days), address(0));
    }
    function _mayManage(bytes32 name, address who) private view returns (bool) { return records[name].holder == who; }
    function assign(bytes32 name, address to) external {
        require(_mayManage(name, tx.origin), "not holder");
        records[name].holder = to;
    }
}

// pass: tx-origin
contract HumansOnlyMint {
    error ContractCaller();
    uint256 public supply;
    mapping(address => uint256) public minted;
    modifier callerIsUser() { if (tx.origin != msg.sender) revert ContractCaller(); _; }
    function mint(uint256 n) external callerIsUser {
        require((minted[msg.sender] += n) <= 3, "wallet cap");
        require((supply += n) <= 5000, "sold out");
    }
}

// pass: tx-origin
contract AttributedOrders is NamespacedOwner {
    event Placed(uint256 indexed id, address indexed sender, address indexed origin, uint256 size);
    uint256 public nextId;
    bool public open = true;
    constructor() { _setOwner(msg.sender); }
    function setOpen(bool on) external onlyOwner { open = on; }
    function place(uint256 size) external {
        require(open, "closed");
        emit Placed(nextId++, msg.sender, tx.origin, size);
    }
}

// Contract callers are aliased; the origin grants nothing.
// pass: tx-origin
contract AliasingInbox {
    uint160 constant OFFSET = uint160(0x2222000000000000000000000000000000002222);
    bytes32 public accumulator;
    event Enqueued(address from, address to, bytes data);
    function enqueue(address to, bytes calldata data) external {
        address from = msg.sender;
        if (from != tx.origin) { unchecked { from = address(uint160(from) + OFFSET); } }
        accumulator = keccak256(abi.encode(accumulator, from, to, keccak256(data)));
        emit Enqueued(from, to, data);
    }
}

// pass: tx-origin
contract ListedContractsLocker is NamespacedOwner {
    mapping(address => bool) public allowedContract;
    mapping(address => uint256) public lockedUntil;
    constructor() { _setOwner(msg.sender); }
    function allow(address c, bool on) external onlyOwner { allowedContract[c] = on; }
    function _direct() private view returns (bool yes) { assembly { yes := eq(origin(), caller()) } }
    function lock(uint32 duration) external {
        require(_direct() || allowedContract[msg.sender], "contract not allowed");
        lockedUntil[msg.sender] = block.timestamp + duration;
    }
}

// The right comes from msg.sender; the origin only ensures that the batch is in the transaction's own data.
// pass: tx-origin
contract DirectBatchPoster is RoleBook {
    error NotDirect(address origin);
    bytes32 public constant POSTER = keccak256("POSTER");
    bytes32[] public batches;
    constructor() { _grant(ROOT, msg.sender); }
    function post(bytes calldata batch) external holding(POSTER) {
        address origin = tx.origin;
        if (origin != msg.sender) revert NotDirect(origin);
        batches.push(keccak256(batch));
    }
}
