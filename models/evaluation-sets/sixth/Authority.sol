// SPDX-License-Identifier: MIT
// These cases are model-labelled: a language model wrote them and chose each verdict. A label speaks only for the rule it names.
pragma solidity ^0.8.24;

interface IAuthority {
    function canCall(address caller, address target, bytes4 selector) external view returns (bool);
}

interface IBeacon {
    function implementation() external view returns (address);
}

interface IModuleRegistry {
    function isApproved(address module) external view returns (bool);
}

interface IOwned {
    function owner() external view returns (address);
}

library Slots {
    struct AddressBox { address value; }
    bytes32 internal constant IMPLEMENTATION = bytes32(uint256(keccak256("eip1967.proxy.implementation")) - 1);
    bytes32 internal constant ADMIN = bytes32(uint256(keccak256("eip1967.proxy.admin")) - 1);

    function box(bytes32 slot) internal pure returns (AddressBox storage b) {
        assembly { b.slot := slot }
    }
}

library Delegation {
    function run(address code, bytes memory data) internal returns (bytes memory) {
        (bool ok, bytes memory answer) = code.delegatecall(data);
        if (!ok) {
            assembly ("memory-safe") { revert(add(answer, 32), mload(answer)) }
        }
        return answer;
    }

    function forward(address code) internal {
        assembly {
            calldatacopy(0, 0, calldatasize())
            let ok := delegatecall(gas(), code, 0, calldatasize(), 0, 0)
            returndatacopy(0, 0, returndatasize())
            if ok { return(0, returndatasize()) }
            revert(0, returndatasize())
        }
    }
}

library LibGem {
    struct Layout { mapping(bytes4 => address) facetOf; address curator; }

    function layout() internal pure returns (Layout storage l) {
        bytes32 position = keccak256("gem.diamond.storage");
        assembly { l.slot := position }
    }

    function enforceCurator() internal view { require(msg.sender == layout().curator, "LibGem: not curator"); }
}

abstract contract Owned {
    address private _owner;
    error UnauthorizedAccount(address account);
    event OwnershipTransferred(address indexed from, address indexed to);

    modifier onlyOwner() {
        if (msg.sender != _owner) revert UnauthorizedAccount(msg.sender);
        _;
    }

    function owner() public view returns (address) { return _owner; }
    function transferOwnership(address next) public virtual onlyOwner { _transferOwnership(next); }

    function _transferOwnership(address next) internal virtual {
        emit OwnershipTransferred(_owner, next);
        _owner = next;
    }
}

abstract contract AccessControl {
    struct RoleData { mapping(address => bool) has; bytes32 admin; }
    bytes32 public constant DEFAULT_ADMIN_ROLE = 0;
    mapping(bytes32 => RoleData) private _roles;
    error MissingRole(address account, bytes32 role);

    modifier onlyRole(bytes32 role) {
        if (!hasRole(role, msg.sender)) revert MissingRole(msg.sender, role);
        _;
    }

    function hasRole(bytes32 role, address who) public view returns (bool) { return _roles[role].has[who]; }
    function grantRole(bytes32 role, address who) public virtual onlyRole(_roles[role].admin) { _grantRole(role, who); }
    function _grantRole(bytes32 role, address who) internal { _roles[role].has[who] = true; }
    function _revokeRole(bytes32 role, address who) internal { _roles[role].has[who] = false; }
}

abstract contract Initializable {
    struct InitState { uint64 version; bool running; }
    error InvalidInitialization();

    modifier initializer() {
        InitState storage s = _initState();
        if (s.version != 0) revert InvalidInitialization();
        (s.version, s.running) = (1, true);
        _;
        s.running = false;
    }

    modifier reinitializer(uint64 version) {
        InitState storage s = _initState();
        if (s.running || s.version >= version) revert InvalidInitialization();
        (s.version, s.running) = (version, true);
        _;
        s.running = false;
    }

    function _disableInitializers() internal { _initState().version = type(uint64).max; }

    function _initState() private pure returns (InitState storage s) {
        bytes32 position = keccak256("sixth.storage.Initializable");
        assembly { s.slot := position }
    }
}

abstract contract UUPSUpgradeable {
    event Upgraded(address indexed implementation);

    function proxiableUUID() external pure returns (bytes32) { return Slots.IMPLEMENTATION; }

    function upgradeToAndCall(address next, bytes memory data) public payable {
        _authorizeUpgrade(next);
        require(UUPSUpgradeable(next).proxiableUUID() == Slots.IMPLEMENTATION, "not UUPS");
        Slots.box(Slots.IMPLEMENTATION).value = next;
        emit Upgraded(next);
        if (data.length > 0) Delegation.run(next, data);
    }

    function _authorizeUpgrade(address next) internal virtual;
}

// ---------------------------------------------------------------- owners, roles and implementations

// The setter checks only its argument.
// flag: unprotected-privilege
contract CharityBox {
    address public owner;

    constructor() { owner = msg.sender; }

    function donate() public payable {}

    function changeOwner(address newOwner) public {
        require(newOwner != address(0), "Invalid address");
        owner = newOwner;
    }

    function withdraw() public {
        require(msg.sender == owner, "Only owner");
        payable(owner).transfer(address(this).balance);
    }
}

// Two-step handover.
// pass: unprotected-privilege
contract HandoverFund is Owned {
    address public pendingOwner;

    constructor() { _transferOwnership(msg.sender); }

    receive() external payable {}

    function transferOwnership(address next) public override onlyOwner { pendingOwner = next; }

    function acceptOwnership() external {
        if (pendingOwner != msg.sender) revert UnauthorizedAccount(msg.sender);
        delete pendingOwner;
        _transferOwnership(msg.sender);
    }

    function spend(address payable to, uint256 amount) external onlyOwner { to.transfer(amount); }
}

// The override drops the base's modifier, and the second step then works for anyone.
// flag: unprotected-privilege
contract SuccessionTrust is Owned {
    address public heir;

    constructor() { _transferOwnership(msg.sender); }

    receive() external payable {}

    function transferOwnership(address next) public override { heir = next; }

    function acceptOwnership() external {
        require(msg.sender == heir, "not the heir");
        heir = address(0);
        _transferOwnership(msg.sender);
    }

    function payOut(address payable to) external onlyOwner { to.transfer(address(this).balance); }
}

// The constructor closes the implementation and upgrades need the owner.
// pass: unprotected-privilege
contract PointsLedgerV1 is Initializable, Owned, UUPSUpgradeable {
    mapping(address => uint256) public points;

    constructor() { _disableInitializers(); }

    function initialize(address admin) external initializer { _transferOwnership(admin); }

    function award(address who, uint256 n) external onlyOwner { points[who] += n; }

    function _authorizeUpgrade(address) internal override onlyOwner {}
}

// The upgrade hook is empty.
// flag: unprotected-privilege
contract RateBoardV1 is Initializable, Owned, UUPSUpgradeable {
    uint256 public rate;

    constructor() { _disableInitializers(); }

    function initialize(address admin) external initializer { _transferOwnership(admin); }

    function setRate(uint256 r) external onlyOwner { rate = r; }

    function _authorizeUpgrade(address) internal override {}
}

// A UUPS implementation that its constructor leaves open.
// flag: unprotected-privilege
contract MemberRollV1 is Initializable, AccessControl, UUPSUpgradeable {
    bytes32 public constant UPGRADER = keccak256("UPGRADER");
    mapping(address => bool) public enrolled;

    function initialize() external initializer {
        _grantRole(DEFAULT_ADMIN_ROLE, msg.sender);
        _grantRole(UPGRADER, msg.sender);
    }

    function enrol(address who) external onlyRole(DEFAULT_ADMIN_ROLE) { enrolled[who] = true; }
    function _authorizeUpgrade(address) internal override onlyRole(UPGRADER) {}
}

// A clone's initializer that locks itself through the owner field.
// pass: unprotected-privilege
contract CloneEscrow {
    address public arbiter;
    address payable public payee;

    function setUp(address arbiter_, address payable payee_) external payable {
        require(arbiter == address(0), "already set up");
        require(arbiter_ != address(0), "no arbiter");
        (arbiter, payee) = (arbiter_, payee_);
    }

    function release() external {
        require(msg.sender == arbiter, "arbiter only");
        payee.transfer(address(this).balance);
    }
}

// The flag is tested but never set.
// flag: unprotected-privilege
contract YieldStrategyClone {
    bool private initialized;
    address public strategist;
    uint256 public feeBps;

    function init(address strategist_, uint256 fee) external {
        require(!initialized, "already initialized");
        strategist = strategist_;
        feeBps = fee;
    }

    receive() external payable {}

    function pull(uint256 amount) external {
        require(msg.sender == strategist, "!strategist");
        payable(msg.sender).transfer(amount);
    }
}

// A caller can only give up their own role.
// pass: unprotected-privilege
contract PausePanel is AccessControl {
    bytes32 public constant PAUSER = keccak256("PAUSER");
    bool public paused;

    constructor() { _grantRole(DEFAULT_ADMIN_ROLE, msg.sender); }

    function renounceRole(bytes32 role, address confirmation) external {
        require(confirmation == msg.sender, "only for self");
        _revokeRole(role, confirmation);
    }

    function setPaused(bool on) external onlyRole(PAUSER) { paused = on; }
}

// A convenience wrapper goes round the guarded grant.
// flag: unprotected-privilege
contract ArcadeCoin is AccessControl {
    bytes32 public constant MINTER_ROLE = keccak256("MINTER_ROLE");
    mapping(address => uint256) public balanceOf;
    uint256 public totalSupply;

    constructor() { _grantRole(DEFAULT_ADMIN_ROLE, msg.sender); }

    function addMinters(address[] calldata games) external {
        for (uint256 i; i < games.length; ++i) _grantRole(MINTER_ROLE, games[i]);
    }

    function mint(address to, uint256 amount) external onlyRole(MINTER_ROLE) {
        totalSupply += amount;
        balanceOf[to] += amount;
    }
}

// An external authority decides, and only it can replace itself.
// pass: unprotected-privilege
contract ManagedOracleFeed {
    address public authority;
    address public reporter;
    int256 public answer;
    error AccessManagedUnauthorized(address caller);

    constructor(address a) { authority = a; }

    modifier restricted() {
        if (!IAuthority(authority).canCall(msg.sender, address(this), bytes4(msg.data[:4]))) revert AccessManagedUnauthorized(msg.sender);
        _;
    }

    function setAuthority(address next) external {
        if (msg.sender != authority) revert AccessManagedUnauthorized(msg.sender);
        authority = next;
    }

    function setReporter(address who) external restricted { reporter = who; }

    function report(int256 value) external {
        require(msg.sender == reporter);
        answer = value;
    }
}

// The authority that every guard asks can be replaced by anyone.
// flag: unprotected-privilege
contract ManagedReserve {
    IAuthority public authority;

    constructor(IAuthority a) { authority = a; }

    modifier requiresAuth() {
        require(authority.canCall(msg.sender, address(this), msg.sig), "UNAUTHORIZED");
        _;
    }

    receive() external payable {}

    function setAuthority(IAuthority next) external {
        require(next.canCall(msg.sender, address(this), msg.sig), "UNAUTHORIZED");
        authority = next;
    }

    function draw(address payable to, uint256 amount) external requiresAuth { to.transfer(amount); }
}

// Anyone creates a pool and administers only that new pool.
// pass: unprotected-privilege
contract RafflePools {
    struct Pool { address admin; uint96 price; bool open; }
    mapping(uint256 => Pool) public pools;
    uint256 public nextId;

    modifier poolAdmin(uint256 id) {
        require(pools[id].admin == msg.sender, "not the pool's admin");
        _;
    }

    function create(uint96 price) external returns (uint256 id) {
        id = nextId++;
        pools[id] = Pool(msg.sender, price, true);
    }

    function close(uint256 id) external poolAdmin(id) { pools[id].open = false; }
    function handOver(uint256 id, address to) external poolAdmin(id) { pools[id].admin = to; }
}

// The ownership facet omits the library's check.
// flag: unprotected-privilege
contract GemOwnershipFacet {
    event CuratorChanged(address indexed next);

    function curator() external view returns (address) { return LibGem.layout().curator; }

    function setCurator(address next) external {
        LibGem.layout().curator = next;
        emit CuratorChanged(next);
    }

    function setFacet(bytes4 selector, address facet) external {
        LibGem.enforceCurator();
        LibGem.layout().facetOf[selector] = facet;
    }
}

// Anyone may ask; only the owner completes the handover.
// pass: unprotected-privilege
contract LeanHandover {
    uint256 private constant CHIEF = 0xffffffffffffffffffffffffffffffffffffffffffffffffffffffff1234abcd;

    constructor() { assembly { sstore(CHIEF, caller()) } }

    function requestHandover() external payable {
        assembly {
            mstore(0x0c, 0x51ed270b)
            mstore(0x00, caller())
            sstore(keccak256(0x0c, 0x20), add(timestamp(), 172800))
        }
    }

    function completeHandover(address next) external payable {
        assembly {
            if iszero(eq(caller(), sload(CHIEF))) { revert(0, 0) }
            mstore(0x0c, 0x51ed270b)
            mstore(0x00, next)
            let request := keccak256(0x0c, 0x20)
            if gt(timestamp(), sload(request)) { revert(0, 0) }
            sstore(request, 0)
            sstore(CHIEF, next)
        }
    }
}

// The guard tests the account being changed instead of the caller.
// flag: unprotected-privilege
contract WardedJoin {
    mapping(address => uint256) public wards;
    mapping(address => uint256) public credit;

    constructor() { wards[msg.sender] = 1; }

    modifier auth() {
        require(wards[msg.sender] == 1, "Join/not-authorized");
        _;
    }

    function rotate(address from, address to) external {
        require(wards[from] == 1, "Join/not-a-ward");
        wards[from] = 0;
        wards[to] = 1;
    }

    function issue(address usr, uint256 wad) external auth { credit[usr] += wad; }
}

// The present key signed the rotation.
// pass: unprotected-privilege
contract RotatingKeyAccount {
    address public key;
    uint256 public nonce;

    constructor(address k) { require(k != address(0)); key = k; }

    receive() external payable {}

    function rotate(address next, uint8 v, bytes32 r, bytes32 s) external {
        bytes32 digest = keccak256(abi.encode(block.chainid, address(this), next, nonce++));
        require(next != address(0) && ecrecover(digest, v, r, s) == key, "bad rotation");
        key = next;
    }

    function pay(address payable to, uint256 amount) external {
        require(msg.sender == key, "not the key");
        to.transfer(amount);
    }
}

// The caller picks the version, so the initializer runs again and again.
// flag: unprotected-privilege
contract LendingConfigV2 is Initializable, Owned {
    uint256 public collateralFactor;

    constructor() { _disableInitializers(); }

    function migrate(uint64 version, address admin, uint256 factor) external reinitializer(version) {
        _transferOwnership(admin);
        collateralFactor = factor;
    }

    function setCollateralFactor(uint256 factor) external onlyOwner { collateralFactor = factor; }
}

// Anyone finishes a change that the governor scheduled.
// pass: unprotected-privilege
contract DelayedGovernor {
    address public governor = msg.sender;
    address public nominee;
    uint256 public effectiveAt;
    uint256 public cap;

    modifier gov() {
        require(msg.sender == governor, "!gov");
        _;
    }

    function nominate(address who) external gov { (nominee, effectiveAt) = (who, block.timestamp + 7 days); }
    function setCap(uint256 c) external gov { cap = c; }

    function applyNomination() external {
        require(effectiveAt != 0 && block.timestamp >= effectiveAt, "!ready");
        governor = nominee;
        effectiveAt = 0;
    }
}

// Callers appoint operators over their own items only.
// pass: unprotected-privilege
contract PlotRegistry {
    mapping(uint256 => address) public ownerOf;
    mapping(address => mapping(address => bool)) public isApprovedForAll;

    function claim(uint256 plot) external {
        require(ownerOf[plot] == address(0), "taken");
        ownerOf[plot] = msg.sender;
    }

    function setApprovalForAll(address operator, bool on) external { isApprovedForAll[msg.sender][operator] = on; }

    function transferFrom(address from, address to, uint256 plot) external {
        require(from == ownerOf[plot] && to != address(0), "WRONG_FROM");
        require(msg.sender == from || isApprovedForAll[from][msg.sender], "NOT_AUTHORIZED");
        ownerOf[plot] = to;
    }
}

// The proxy's upgrade function has no admin check.
// flag: unprotected-privilege
contract HomemadeProxy {
    constructor(address logic) {
        Slots.box(Slots.ADMIN).value = msg.sender;
        Slots.box(Slots.IMPLEMENTATION).value = logic;
    }

    function changeAdmin(address next) external {
        require(msg.sender == Slots.box(Slots.ADMIN).value, "admin only");
        Slots.box(Slots.ADMIN).value = next;
    }

    function upgradeTo(address logic) external {
        require(logic.code.length > 0, "not a contract");
        Slots.box(Slots.IMPLEMENTATION).value = logic;
    }

    fallback() external payable { Delegation.forward(Slots.box(Slots.IMPLEMENTATION).value); }
}

// Recovery needs votes from two distinct guardians named at deployment.
// pass: unprotected-privilege
contract GuardedRecovery is Owned {
    mapping(address => bool) public guardian;
    mapping(bytes32 => mapping(address => bool)) public backed;
    mapping(bytes32 => uint256) public backers;
    uint256 public round;

    constructor(address[3] memory guardians) {
        _transferOwnership(msg.sender);
        for (uint256 i; i < 3; ++i) guardian[guardians[i]] = true;
    }

    function back(address candidate) external {
        bytes32 id = keccak256(abi.encode(round, candidate));
        require(guardian[msg.sender] && !backed[id][msg.sender], "cannot back");
        backed[id][msg.sender] = true;
        ++backers[id];
    }

    function recover(address candidate) external {
        require(backers[keccak256(abi.encode(round++, candidate))] >= 2, "too few guardians");
        _transferOwnership(candidate);
    }
}

// An open settings call replaces the whole struct, manager included.
// flag: unprotected-privilege
contract MintDropSettings {
    struct Settings { address manager; uint64 opensAt; uint128 price; }
    Settings public settings;
    mapping(address => uint256) public minted;

    constructor() { settings.manager = msg.sender; }

    function configure(Settings calldata next) external {
        require(next.manager == msg.sender, "not the manager");
        settings = next;
    }

    function mint() external payable {
        require(block.timestamp >= settings.opensAt && msg.value == settings.price, "cannot mint");
        minted[msg.sender]++;
    }

    function sweep() external {
        require(msg.sender == settings.manager, "not the manager");
        payable(msg.sender).transfer(address(this).balance);
    }
}

// Anyone may copy the owner from the factory fixed at deployment.
// pass: unprotected-privilege
contract FactoryChildMarket {
    IOwned public immutable factory = IOwned(msg.sender);
    address public admin;
    uint16 public feeBps;

    function syncAdmin() external { admin = factory.owner(); }

    function setFee(uint16 bps) external {
        require(msg.sender == admin && bps <= 1000, "refused");
        feeBps = bps;
    }
}

// ---------------------------------------------------------------- delegation

// The adapter is an argument.
// flag: controlled-delegatecall
contract AdapterBridgeRouter {
    event Bridged(address indexed user, address adapter, uint256 chainId);

    function bridge(address adapter, uint256 chainId, bytes calldata params) external payable {
        require(adapter.code.length != 0, "adapter has no code");
        (bool ok,) = adapter.delegatecall(abi.encodeWithSignature("send(uint256,bytes)", chainId, params));
        require(ok, "adapter failed");
        emit Bridged(msg.sender, adapter, chainId);
    }
}

// Delegation to itself.
// pass: controlled-delegatecall
contract BatchedProfile {
    mapping(address => string) public nickname;
    mapping(address => bytes32) public avatar;

    function setNickname(string calldata n) external { nickname[msg.sender] = n; }
    function setAvatar(bytes32 a) external { avatar[msg.sender] = a; }

    function multicall(bytes[] calldata calls) external returns (bytes[] memory results) {
        results = new bytes[](calls.length);
        for (uint256 i; i < calls.length; i++) results[i] = Delegation.run(address(this), calls[i]);
    }
}

// The cut function has no guard.
// flag: controlled-delegatecall
contract OpalDiamond {
    constructor() { LibGem.layout().curator = msg.sender; }

    function cut(address facet, bytes4[] calldata selectors) external {
        for (uint256 i; i < selectors.length; i++) {
            require(LibGem.layout().facetOf[selectors[i]] == address(0), "selector exists");
            LibGem.layout().facetOf[selectors[i]] = facet;
        }
    }

    fallback() external payable {
        address facet = LibGem.layout().facetOf[msg.sig];
        require(facet != address(0), "no such function");
        Delegation.forward(facet);
    }
}

// The caller picks a selector; only the curator maps selectors to code.
// pass: controlled-delegatecall
contract TopazDiamond {
    constructor() { LibGem.layout().curator = msg.sender; }

    function cut(address facet, bytes4[] calldata selectors, address init, bytes calldata initData) external {
        LibGem.enforceCurator();
        for (uint256 i; i < selectors.length; i++) LibGem.layout().facetOf[selectors[i]] = facet;
        if (init != address(0)) Delegation.run(init, initData);
    }

    fallback() external payable {
        address facet = LibGem.layout().facetOf[msg.sig];
        require(facet != address(0), "no such function");
        Delegation.forward(facet);
    }
}

// The registry that approves the module is also an argument.
// flag: controlled-delegatecall
contract PluggableVault {
    mapping(address => uint256) public deposits;
    error ModuleNotApproved(address module);

    function deposit() external payable { deposits[msg.sender] += msg.value; }

    function runModule(IModuleRegistry registry, address module, bytes calldata data) external returns (bytes memory) {
        if (!registry.isApproved(module)) revert ModuleNotApproved(module);
        return Delegation.run(module, data);
    }
}

// The module must be approved by a registry fixed at deployment.
// pass: controlled-delegatecall
contract SpellCaster {
    IModuleRegistry public immutable registry;

    constructor(IModuleRegistry r) { registry = r; }

    function cast(address[] calldata connectors, bytes[] calldata data) external {
        for (uint256 i; i < connectors.length; ++i) {
            require(registry.isApproved(connectors[i]), "unknown connector");
            Delegation.run(connectors[i], data[i]);
        }
    }
}

// Each user sets their own hook, but it runs in the shared pool's storage.
// flag: controlled-delegatecall
contract AutoCompounder {
    mapping(address => uint256) public balance;
    mapping(address => address) public strategyOf;

    function deposit() external payable { balance[msg.sender] += msg.value; }
    function chooseStrategy(address strategy) external { strategyOf[msg.sender] = strategy; }

    function compound() external {
        require(balance[msg.sender] > 0, "Nothing deposited");
        (bool success,) = strategyOf[msg.sender].delegatecall(abi.encodeWithSignature("compound(address)", msg.sender));
        require(success, "Strategy failed");
    }
}

// The code comes from a beacon fixed at deployment.
// pass: controlled-delegatecall
contract LighthouseProxy {
    IBeacon private immutable beacon;

    constructor(IBeacon b, bytes memory setup) {
        beacon = b;
        if (setup.length != 0) Delegation.run(b.implementation(), setup);
    }

    fallback() external payable { Delegation.forward(beacon.implementation()); }
}

// The owner check covers only the plain-call branch.
// flag: controlled-delegatecall
contract ModeAccount {
    enum Mode { Call, Delegate }
    address public immutable holder = msg.sender;

    receive() external payable {}

    function execute(Mode mode, address to, bytes calldata data) external returns (bool ok) {
        if (mode == Mode.Delegate) {
            (ok,) = to.delegatecall(data);
        } else {
            require(msg.sender == holder, "not the holder");
            (ok,) = to.call(data);
        }
    }
}

// Any code may run, but the call always reverts.
// pass: controlled-delegatecall
contract StoragePeek {
    uint256 private threshold = 2;

    function simulateAndRevert(address reader, bytes memory payload) external {
        assembly {
            let ok := delegatecall(gas(), reader, add(payload, 32), mload(payload), 0, 0)
            mstore(0, ok)
            returndatacopy(32, 0, returndatasize())
            revert(0, add(32, returndatasize()))
        }
    }
}

// The implementation is read from the tail of the calldata.
// flag: controlled-delegatecall
contract TailDispatch {
    address public immutable treasury = msg.sender;

    receive() external payable {}

    fallback() external payable {
        assembly {
            let n := sub(calldatasize(), 20)
            calldatacopy(0, 0, n)
            let ok := delegatecall(gas(), shr(96, calldataload(n)), 0, n, 0, 0)
            returndatacopy(0, 0, returndatasize())
            if iszero(ok) { revert(0, returndatasize()) }
            return(0, returndatasize())
        }
    }
}

// The caller picks an index into a list that only the owner extends.
// pass: controlled-delegatecall
contract RouteGateway is Owned {
    address[] public routes;

    constructor() { _transferOwnership(msg.sender); }

    function addRoute(address route) external onlyOwner { routes.push(route); }

    function executeRoute(uint32 id, bytes calldata data) external payable returns (bytes memory) {
        return Delegation.run(routes[id], data);
    }
}

// A failed lookup falls back to the caller's address for the code.
// flag: controlled-delegatecall
contract SwapModuleHub is Owned {
    struct Request { bytes32 venue; address customModule; bytes data; }
    mapping(bytes32 => address) public modules;

    constructor() { _transferOwnership(msg.sender); }

    function setModule(bytes32 venue, address module) external onlyOwner { modules[venue] = module; }

    function swap(Request calldata r) external payable returns (uint256) {
        address module = modules[r.venue];
        if (module == address(0)) module = r.customModule;
        return abi.decode(Delegation.run(module, r.data), (uint256));
    }
}

// Anyone triggers the script, but its address and data must match the chair's plan.
// pass: controlled-delegatecall
contract PlannedScripts {
    address public immutable chair = msg.sender;
    mapping(bytes32 => bool) public planned;

    function plot(address script, bytes calldata data, uint256 eta) external {
        require(msg.sender == chair, "not the chair");
        planned[keccak256(abi.encode(script, data, eta))] = true;
    }

    function exec(address script, bytes calldata data, uint256 eta) external {
        bytes32 id = keccak256(abi.encode(script, data, eta));
        require(planned[id] && block.timestamp >= eta, "not planned");
        planned[id] = false;
        Delegation.run(script, data);
    }
}

// ---------------------------------------------------------------- self-destruction

// No check at all.
// flag: unprotected-selfdestruct
contract StudentFaucet {
    address payable public owner = payable(msg.sender);

    receive() external payable {}

    function drip() public { payable(msg.sender).transfer(0.001 ether); }

    function destroy() public {
        selfdestruct(owner);
    }
}

// Only the deployer.
// pass: unprotected-selfdestruct
contract DepositSweeper {
    address private immutable hub = msg.sender;

    receive() external payable {}

    function flush(address to) external {
        address h = hub;
        assembly {
            if eq(caller(), h) { selfdestruct(to) }
            revert(0, 0)
        }
    }
}

// The modifier compares and drops the answer.
// flag: unprotected-selfdestruct
contract WeekendCrowdsale {
    address public organiser = msg.sender;
    mapping(address => uint256) public paid;

    modifier organiserOnly() {
        msg.sender == organiser;
        _;
    }

    function contribute() external payable { paid[msg.sender] += msg.value; }
    function finish(address payable wallet) external organiserOnly { selfdestruct(wallet); }
}

// Either named party must have agreed before the other closes.
// pass: unprotected-selfdestruct
contract TwoPartyDeal {
    address payable public immutable buyer = payable(msg.sender);
    address payable public immutable seller;
    bool public buyerAgreed;

    constructor(address payable s) payable { seller = s; }

    function agree() external {
        require(msg.sender == buyer, "buyer only");
        buyerAgreed = true;
    }

    function close() external {
        require(buyerAgreed && msg.sender == seller, "cannot close");
        selfdestruct(seller);
    }
}

// Anyone can re-run the setup, become an owner and kill it.
// flag: unprotected-selfdestruct
contract SharedWalletLogic {
    mapping(address => bool) public isOwner;

    function initWallet(address[] calldata owners) external {
        for (uint256 i; i < owners.length; i++) isOwner[owners[i]] = true;
    }

    receive() external payable {}

    function kill(address payable to) external {
        require(isOwner[msg.sender], "not an owner");
        selfdestruct(to);
    }
}

// A role guards it, two calls deep.
// pass: unprotected-selfdestruct
contract SunsetPool is AccessControl {
    bytes32 public constant UNDERTAKER = keccak256("UNDERTAKER");
    event Retired(address heir);

    constructor() { _grantRole(DEFAULT_ADMIN_ROLE, msg.sender); }

    receive() external payable {}

    function retire(address payable heir) external onlyRole(UNDERTAKER) { _windDown(heir); }

    function _windDown(address payable heir) internal {
        emit Retired(heir);
        selfdestruct(heir);
    }
}

// The comparison is inverted.
// flag: unprotected-selfdestruct
contract PrepaidMeter {
    address public utility = msg.sender;
    mapping(address => uint256) public units;
    error NotUtility();

    function topUp() external payable { units[msg.sender] += msg.value / 1 gwei; }

    function decommission() external {
        if (msg.sender == utility) revert NotUtility();
        selfdestruct(payable(msg.sender));
    }
}

// The recipient closes with the payer's signature.
// pass: unprotected-selfdestruct
contract OneWayChannel {
    address payable public immutable payer = payable(msg.sender);
    address payable public immutable recipient;

    constructor(address payable r) payable { recipient = r; }

    function close(uint256 amount, uint8 v, bytes32 r, bytes32 s) external {
        require(msg.sender == recipient, "recipient only");
        require(ecrecover(keccak256(abi.encode(address(this), amount)), v, r, s) == payer, "bad signature");
        recipient.transfer(amount);
        selfdestruct(payer);
    }
}

// The argument, not the caller, is compared with the owner.
// flag: unprotected-selfdestruct
contract RentalBond is Owned {
    mapping(address => uint256) public bonds;

    constructor() { _transferOwnership(msg.sender); }

    function post() external payable { bonds[msg.sender] += msg.value; }

    function terminate(address requester, address payable refundTo) external {
        require(requester == owner(), "Not the landlord");
        selfdestruct(refundTo);
    }
}

// It self-destructs only in its constructor; the runtime has no such path.
// pass: unprotected-selfdestruct
contract ForcedGift {
    uint256 public immutable createdAt;

    constructor(address payable to) payable {
        createdAt = block.timestamp;
        if (msg.value != 0) selfdestruct(to);
    }

    function age() external view returns (uint256) { return block.timestamp - createdAt; }
}

// The guard's flag can be raised by anyone.
// flag: unprotected-selfdestruct
contract PanicVault {
    address public guardian = msg.sender;
    bool public emergency;
    mapping(address => uint256) public saved;

    function save() external payable { saved[msg.sender] += msg.value; }
    function reportEmergency() external { emergency = true; }

    function evacuate(address payable safeHouse) external {
        require(msg.sender == guardian || emergency, "no emergency");
        selfdestruct(safeHouse);
    }
}

// Only a call from the wallet itself, which only its holder can cause.
// pass: unprotected-selfdestruct
contract SelfGovernedPurse {
    address public immutable holder = msg.sender;

    receive() external payable {}

    function execute(address to, bytes calldata data) external {
        require(msg.sender == holder, "holder only");
        (bool ok,) = to.call(data);
        require(ok);
    }

    function dissolve(address payable to) external {
        require(msg.sender == address(this), "through execute only");
        selfdestruct(to);
    }
}

// One command of the packed dispatcher misses the operator test.
// flag: unprotected-selfdestruct
contract OpcodeBot {
    address private operator = msg.sender;

    fallback() external payable {
        assembly {
            switch byte(0, calldataload(0))
            case 0x01 {
                if iszero(eq(caller(), sload(operator.slot))) { revert(0, 0) }
                if iszero(call(gas(), caller(), selfbalance(), 0, 0, 0, 0)) { revert(0, 0) }
            }
            case 0xff { selfdestruct(caller()) }
        }
    }
}

// The deployer's signature over this contract and the heir authorises it.
// pass: unprotected-selfdestruct
contract SignedShutdown {
    address public immutable founder = msg.sender;

    receive() external payable {}

    function shutDown(address payable heir, uint8 v, bytes32 r, bytes32 s) external {
        bytes32 digest = keccak256(abi.encode("shut down", block.chainid, address(this), heir));
        if (ecrecover(digest, v, r, s) != founder) revert("not the founder");
        selfdestruct(heir);
    }
}

// ---------------------------------------------------------------- the transaction's origin

// The origin is the owner check.
// flag: tx-origin
contract MyFirstWallet {
    address public owner;

    constructor() { owner = msg.sender; }

    receive() external payable {}

    function sendTo(address payable to, uint256 amount) public {
        require(tx.origin == owner, "Not owner");
        to.transfer(amount);
    }
}

// Compared with the sender, to keep contracts out.
// pass: tx-origin
contract HumansOnlyMint {
    mapping(address => uint256) public minted;

    modifier callerIsUser() {
        require(tx.origin == msg.sender, "No contracts");
        _;
    }

    function mint(uint256 n) external callerIsUser {
        require(minted[msg.sender] + n <= 3, "Limit reached");
        minted[msg.sender] += n;
    }
}

// A role held by the origin is accepted too.
// flag: tx-origin
contract KeeperPriceFeed is AccessControl {
    bytes32 public constant KEEPER = keccak256("KEEPER");
    mapping(address => uint256) public price;

    constructor() { _grantRole(DEFAULT_ADMIN_ROLE, msg.sender); }

    function push(address asset, uint256 value) external {
        require(hasRole(KEEPER, msg.sender) || hasRole(KEEPER, tx.origin), "not a keeper");
        price[asset] = value;
    }
}

// Only logged.
// pass: tx-origin
contract ReferralLog {
    mapping(address => address) public referrerOf;
    event Referred(address indexed account, address indexed referrer, address origin);

    function register(address referrer) external {
        require(referrerOf[msg.sender] == address(0) && referrer != msg.sender, "cannot register");
        referrerOf[msg.sender] = referrer;
        emit Referred(msg.sender, referrer, tx.origin);
    }
}

// The origin's balance is spent on the caller's word.
// flag: tx-origin
contract GameGold {
    mapping(address => uint256) public balanceOf;

    constructor() { balanceOf[msg.sender] = 1e24; }

    function _player() internal view returns (address) { return tx.origin; }

    function transfer(address to, uint256 amount) external returns (bool) {
        balanceOf[_player()] -= amount;
        balanceOf[to] += amount;
        return true;
    }
}

// Compared with the sender to decide on address aliasing.
// pass: tx-origin
contract RollupInbox {
    uint160 private constant OFFSET = uint160(0x2222000000000000000000000000000000002222);
    event Enqueued(address indexed from, address indexed to, bytes data);

    function enqueue(address to, bytes calldata data) external {
        address from = msg.sender;
        if (msg.sender != tx.origin) {
            unchecked { from = address(uint160(msg.sender) + OFFSET); }
        }
        emit Enqueued(from, to, data);
    }
}

// An assembly origin check guards the callback that pays.
// flag: tx-origin
contract BackrunCallback {
    address private immutable searcher = msg.sender;

    receive() external payable {}

    function onSwap(uint256 owed) external {
        address s = searcher;
        assembly {
            if iszero(eq(origin(), s)) { revert(0, 0) }
            if iszero(call(gas(), caller(), owed, 0, 0, 0, 0)) { revert(0, 0) }
        }
    }
}

// Plain accounts or listed contracts; the list is keyed by the sender.
// pass: tx-origin
contract DefendedHarvester is Owned {
    mapping(address => bool) public greyList;
    uint256 public lastHarvest;

    constructor() { _transferOwnership(msg.sender); }

    function allowContract(address who, bool on) external onlyOwner { greyList[who] = on; }

    function harvest() external {
        require(msg.sender == tx.origin || greyList[msg.sender], "contract not allowed");
        lastHarvest = block.timestamp;
    }
}

// The origin stands in for the lock's owner.
// flag: tx-origin
contract RouterFriendlyLocks {
    struct Lock { address holder; uint64 until; uint256 amount; }
    Lock[] public locks;
    error NotHolder();

    function lock(uint64 until) external payable { locks.push(Lock(msg.sender, until, msg.value)); }

    function unlock(uint256 id, address payable to) external {
        Lock memory l = locks[id];
        if (l.holder != msg.sender && l.holder != tx.origin) revert NotHolder();
        require(block.timestamp >= l.until, "locked");
        delete locks[id];
        to.transfer(l.amount);
    }
}

// The origin only adds a ban; the right itself comes from the sender.
// pass: tx-origin
contract ScreenedSavings is Owned {
    mapping(address => bool) public banned;
    mapping(address => uint256) public savings;

    constructor() { _transferOwnership(msg.sender); }

    function ban(address who) external onlyOwner { banned[who] = true; }
    function save() external payable { savings[msg.sender] += msg.value; }

    function take(uint256 amount) external {
        require(!banned[msg.sender] && !banned[tx.origin], "banned");
        savings[msg.sender] -= amount;
        payable(msg.sender).transfer(amount);
    }
}
