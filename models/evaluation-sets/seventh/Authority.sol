// SPDX-License-Identifier: MIT
// These cases are model-labelled: a language model wrote them and chose each verdict. A label speaks only for the rule it names.
pragma solidity ^0.8.24;

interface IAccessManager {
    function canCall(address caller, address target, bytes4 selector) external view returns (bool);
}

interface IBeacon {
    function implementation() external view returns (address);
}

interface IRegistry {
    function owner() external view returns (address);
    function isApproved(address module) external view returns (bool);
}

library Slots {
    struct AddressSlot { address value; }
    bytes32 internal constant IMPLEMENTATION = bytes32(uint256(keccak256("eip1967.proxy.implementation")) - 1);
    bytes32 internal constant ADMIN = bytes32(uint256(keccak256("eip1967.proxy.admin")) - 1);

    function get(bytes32 slot) internal pure returns (AddressSlot storage r) {
        assembly { r.slot := slot }
    }
}

library Delegation {
    function run(address code, bytes memory data) internal returns (bytes memory ret) {
        bool ok;
        (ok, ret) = code.delegatecall(data);
        if (!ok) {
            assembly { revert(add(ret, 32), mload(ret)) }
        }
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

library DiamondStore {
    struct Layout { mapping(bytes4 => address) facets; address owner; }

    function layout() internal pure returns (Layout storage l) {
        bytes32 slot = keccak256("diamond.standard.storage");
        assembly { l.slot := slot }
    }

    function enforceOwner() internal view { require(msg.sender == layout().owner, "diamond owner"); }
}

abstract contract Ownable {
    address public owner;
    event OwnershipTransferred(address indexed previous, address indexed next);
    error NotOwner();

    modifier onlyOwner() {
        if (msg.sender != owner) revert NotOwner();
        _;
    }

    function transferOwnership(address next) public virtual onlyOwner { _setOwner(next); }

    function _setOwner(address next) internal {
        emit OwnershipTransferred(owner, next);
        owner = next;
    }
}

abstract contract AccessRoles {
    struct RoleData { mapping(address => bool) members; bytes32 adminRole; }
    mapping(bytes32 => RoleData) private roles;
    bytes32 public constant ADMIN_ROLE = 0;
    error MissingRole(bytes32 role);

    modifier onlyRole(bytes32 role) {
        if (!hasRole(role, msg.sender)) revert MissingRole(role);
        _;
    }

    function hasRole(bytes32 role, address account) public view returns (bool) { return roles[role].members[account]; }
    function grantRole(bytes32 role, address account) external onlyRole(roles[role].adminRole) { _grant(role, account); }
    function _grant(bytes32 role, address account) internal { roles[role].members[account] = true; }
    function _revoke(bytes32 role, address account) internal { roles[role].members[account] = false; }
}

abstract contract Initializable {
    struct InitState { uint64 version; }
    error AlreadyInitialized();

    modifier reinitializer(uint64 version) {
        InitState storage s = _initState();
        if (s.version >= version) revert AlreadyInitialized();
        s.version = version;
        _;
    }

    function _disableInitializers() internal { _initState().version = type(uint64).max; }

    function _initState() private pure returns (InitState storage s) {
        bytes32 slot = keccak256("storage.Initializable");
        assembly { s.slot := slot }
    }
}

abstract contract Upgradeable {
    address private immutable self = address(this);
    event Upgraded(address indexed implementation);

    function proxiableUUID() external pure returns (bytes32) { return Slots.IMPLEMENTATION; }

    function upgradeTo(address next) external {
        require(address(this) != self, "proxy only");
        _authorizeUpgrade(next);
        Slots.get(Slots.IMPLEMENTATION).value = next;
        emit Upgraded(next);
    }

    function _authorizeUpgrade(address next) internal virtual;
}

abstract contract Retirable {
    function retire(address payable heir) external {
        _beforeRetire();
        selfdestruct(heir);
    }

    function _beforeRetire() internal virtual {}
}

// flag: unprotected-privilege
contract AmazonOracle is Ownable {
    mapping(address => uint256) public prices;

    constructor() { _setOwner(msg.sender); }

    function setPrice(address asset, uint256 price) external onlyOwner { prices[asset] = price; }

    function transferOwnership(address next) public override {
        require(next != address(0), "zero owner");
        _setOwner(next);
    }
}

// pass: unprotected-privilege
contract BrazosController {
    address public governor = msg.sender;
    address public pendingGovernor;
    uint256 public reserveFactor;

    function nominate(address next) external {
        require(msg.sender == governor, "governor");
        pendingGovernor = next;
    }

    function accept() external {
        require(msg.sender == pendingGovernor, "nominee");
        governor = msg.sender;
        delete pendingGovernor;
    }

    function setReserveFactor(uint256 next) external {
        require(msg.sender == governor, "governor");
        reserveFactor = next;
    }
}

// flag: unprotected-privilege
contract CongoStrategy {
    address public strategist;
    address public vault;
    bool private initialized;

    function initialize(address strategist_, address vault_) external {
        require(!initialized, "initialized");
        strategist = strategist_;
        vault = vault_;
    }

    receive() external payable {}

    function exit(address payable to) external {
        require(msg.sender == strategist, "strategist");
        to.transfer(address(this).balance);
    }
}

// flag: unprotected-privilege
contract DanubeLending is Initializable, Ownable, Upgradeable {
    uint256 public borrowCap;

    constructor() { _disableInitializers(); }

    function initialize(address admin) external reinitializer(1) { _setOwner(admin); }
    function setBorrowCap(uint256 cap) external onlyOwner { borrowCap = cap; }

    function _authorizeUpgrade(address next) internal view override {
        require(next.code.length > 0, "not a contract");
    }
}

// pass: unprotected-privilege
contract EbroMarket is Initializable, AccessRoles, Upgradeable {
    bytes32 public constant UPGRADER = keccak256("UPGRADER");
    uint256 public fee;

    constructor() { _disableInitializers(); }

    function initialize(address admin, address upgrader) external reinitializer(1) {
        _grant(ADMIN_ROLE, admin);
        _grant(UPGRADER, upgrader);
    }

    function setFee(uint256 next) external onlyRole(ADMIN_ROLE) { fee = next; }
    function _authorizeUpgrade(address) internal override onlyRole(UPGRADER) {}
}

// pass: unprotected-privilege
contract FraserClone {
    address public owner;
    string public baseURI;
    error AlreadySetUp();

    function setUp(address owner_, string calldata uri) external {
        if (owner != address(0)) revert AlreadySetUp();
        require(owner_ != address(0), "zero owner");
        owner = owner_;
        baseURI = uri;
    }

    function setBaseURI(string calldata uri) external {
        require(msg.sender == owner, "owner");
        baseURI = uri;
    }
}

// flag: unprotected-privilege
contract GangesCoin is AccessRoles {
    bytes32 public constant MINTER = keccak256("MINTER");
    mapping(address => uint256) public balanceOf;

    constructor() { _grant(ADMIN_ROLE, msg.sender); }

    function addMinters(address[] calldata accounts) external {
        for (uint256 i; i < accounts.length; ++i) _grant(MINTER, accounts[i]);
    }

    function removeMinter(address account) external onlyRole(ADMIN_ROLE) { _revoke(MINTER, account); }
    function mint(address to, uint256 amount) external onlyRole(MINTER) { balanceOf[to] += amount; }
}

// pass: unprotected-privilege
contract HudsonProfiles {
    struct Profile { address owner; string uri; }
    mapping(bytes32 => Profile) public profiles;

    modifier onlyProfileOwner(bytes32 handle) {
        require(profiles[handle].owner == msg.sender, "profile owner");
        _;
    }

    function register(bytes32 handle) external {
        require(profiles[handle].owner == address(0), "taken");
        profiles[handle].owner = msg.sender;
    }

    function setOwner(bytes32 handle, address next) external onlyProfileOwner(handle) { profiles[handle].owner = next; }
    function setURI(bytes32 handle, string calldata uri) external onlyProfileOwner(handle) { profiles[handle].uri = uri; }
}

// flag: unprotected-privilege
contract IndusComptroller {
    address public admin = msg.sender;
    address public pendingAdmin;
    mapping(address => bool) public listed;

    function setPendingAdmin(address next) external {
        require(msg.sender == admin, "admin");
        pendingAdmin = next;
    }

    function acceptAdmin() external {
        require(pendingAdmin != address(0), "no handover");
        admin = msg.sender;
        pendingAdmin = address(0);
    }

    function list(address market) external {
        require(msg.sender == admin, "admin");
        listed[market] = true;
    }
}

// pass: unprotected-privilege
contract JordanSigners {
    mapping(address => bool) public isOwner;
    uint256 public nonce;

    constructor(address first) { isOwner[first] = true; }

    modifier onlySelf() {
        require(msg.sender == address(this), "self");
        _;
    }

    function addOwner(address account) external onlySelf { isOwner[account] = true; }

    function execute(address to, bytes calldata data) external {
        require(isOwner[msg.sender], "owner");
        ++nonce;
        (bool ok,) = to.call(data);
        require(ok, "call");
    }
}

// flag: unprotected-privilege
contract KamaFacet {
    uint256 public swapFee;
    event OwnershipTransferred(address indexed previous, address indexed next);

    function init(address owner_, uint256 fee) external {
        DiamondStore.Layout storage l = DiamondStore.layout();
        emit OwnershipTransferred(l.owner, owner_);
        l.owner = owner_;
        swapFee = fee;
    }

    function setSwapFee(uint256 fee) external {
        DiamondStore.enforceOwner();
        swapFee = fee;
    }
}

// pass: unprotected-privilege
contract LoireRecovery {
    address public owner;
    address public immutable guardian;
    uint256 public nonce;

    constructor(address owner_, address guardian_) { owner = owner_; guardian = guardian_; }

    receive() external payable {}

    function recover(address next, uint8 v, bytes32 r, bytes32 s) external {
        address signer = ecrecover(keccak256(abi.encode(block.chainid, address(this), next, nonce++)), v, r, s);
        require(signer != address(0) && signer == guardian, "guardian");
        owner = next;
    }

    function withdraw(uint256 amount) external {
        require(msg.sender == owner, "owner");
        payable(msg.sender).transfer(amount);
    }
}

// flag: unprotected-privilege
contract MekongManaged {
    IAccessManager public authority;
    uint256 public debtCeiling;

    constructor(IAccessManager authority_) { authority = authority_; }

    modifier restricted() {
        require(authority.canCall(msg.sender, address(this), msg.sig), "restricted");
        _;
    }

    function setAuthority(IAccessManager next) external {
        require(next.canCall(msg.sender, address(this), msg.sig), "restricted");
        authority = next;
    }

    function setDebtCeiling(uint256 next) external restricted { debtCeiling = next; }
}

// pass: unprotected-privilege
contract NigerWards {
    mapping(address => uint256) public wards;
    uint256 public line;

    constructor() { wards[msg.sender] = 1; }

    modifier auth() {
        require(wards[msg.sender] == 1, "not-authorized");
        _;
    }

    function rely(address usr) external auth { wards[usr] = 1; }
    function deny(address usr) external auth { wards[usr] = 0; }
    function renounce() external { wards[msg.sender] = 0; }
    function file(uint256 data) external auth { line = data; }
}

// flag: unprotected-privilege
contract OderProxy {
    constructor(address logic) {
        Slots.get(Slots.IMPLEMENTATION).value = logic;
        Slots.get(Slots.ADMIN).value = msg.sender;
    }

    function changeAdmin(address next) external {
        bytes32 slot = Slots.ADMIN;
        assembly { sstore(slot, next) }
    }

    function upgradeTo(address logic) external {
        require(msg.sender == Slots.get(Slots.ADMIN).value, "admin");
        Slots.get(Slots.IMPLEMENTATION).value = logic;
    }

    fallback() external payable { Delegation.forward(Slots.get(Slots.IMPLEMENTATION).value); }
}

// pass: unprotected-privilege
contract PecosBeacon is Ownable {
    address public implementation;
    address public scheduled;
    uint256 public eta;

    constructor(address first) { _setOwner(msg.sender); implementation = first; }

    function schedule(address next) external onlyOwner {
        scheduled = next;
        eta = block.timestamp + 7 days;
    }

    function applyUpgrade() external {
        require(eta != 0 && block.timestamp >= eta, "not due");
        implementation = scheduled;
        eta = 0;
    }
}

// flag: unprotected-privilege
contract RhineGauge is Initializable, Ownable {
    uint256 public rate;

    constructor() { _disableInitializers(); }

    function initialize(address admin) external reinitializer(1) { _setOwner(admin); }

    function migrate(uint64 version, address admin, uint256 rate_) external reinitializer(version) {
        _setOwner(admin);
        rate = rate_;
    }

    function setRate(uint256 next) external onlyOwner { rate = next; }
}

// pass: unprotected-privilege
contract SeineBitRoles {
    uint256 private constant OWNER_SLOT = 0x8b78c6d8;
    mapping(address => uint256) public rolesOf;
    bool public paused;

    constructor() {
        assembly { sstore(not(OWNER_SLOT), caller()) }
    }

    modifier onlyOwner() {
        assembly {
            if iszero(eq(caller(), sload(not(OWNER_SLOT)))) { mstore(0, 0x82b42900) revert(0x1c, 4) }
        }
        _;
    }

    function grantRoles(address user, uint256 bits) external onlyOwner { rolesOf[user] |= bits; }
    function renounceRoles(uint256 bits) external { rolesOf[msg.sender] &= ~bits; }

    function pause() external {
        require(rolesOf[msg.sender] & 1 != 0, "pauser");
        paused = true;
    }
}

// flag: unprotected-privilege
contract TiberSettings {
    struct Config { address admin; uint16 feeBps; uint64 delay; }
    Config public config;

    constructor() { config = Config(msg.sender, 30, 1 days); }

    receive() external payable {}

    function configure(Config calldata next) external {
        require(next.admin == msg.sender, "admin");
        require(next.feeBps <= 1000, "fee");
        config = next;
    }

    function collect() external {
        require(msg.sender == config.admin, "admin");
        payable(msg.sender).transfer(address(this).balance);
    }
}

// pass: unprotected-privilege
contract UralPair {
    address public immutable factory = msg.sender;
    address public owner;
    uint24 public fee;

    function syncOwner() external { owner = IRegistry(factory).owner(); }

    function setFee(uint24 next) external {
        require(msg.sender == owner, "owner");
        fee = next;
    }
}

// flag: unprotected-privilege
contract VolgaValidators {
    address[] public validators;
    mapping(bytes32 => bool) public roots;

    constructor(address[] memory initial) { validators = initial; }

    function isValidator(address account) public view returns (bool) {
        for (uint256 i; i < validators.length; ++i) if (validators[i] == account) return true;
        return false;
    }

    function addValidator(address account) external {
        require(!isValidator(account), "duplicate");
        validators.push(account);
    }

    function submitRoot(bytes32 root) external {
        require(isValidator(msg.sender), "validator");
        roots[root] = true;
    }
}

// pass: unprotected-privilege
contract WeserVotes {
    mapping(address => uint256) public balanceOf;
    mapping(address => mapping(address => bool)) public isOperator;

    constructor() { balanceOf[msg.sender] = 1e24; }

    function setOperator(address operator, bool approved) external { isOperator[msg.sender][operator] = approved; }

    function move(address from, address to, uint256 amount) external {
        require(from == msg.sender || isOperator[from][msg.sender], "operator");
        balanceOf[from] -= amount;
        balanceOf[to] += amount;
    }
}

// flag: unprotected-privilege
contract YukonEmissions {
    address public governance = msg.sender;
    address public guardian = msg.sender;
    uint256 public perSecond;

    function setGovernance(address next) external {
        require(msg.sender == governance || guardian != address(0), "not allowed");
        governance = next;
    }

    function setEmissions(uint256 next) external {
        require(msg.sender == governance, "governance");
        perSecond = next;
    }
}

// pass: unprotected-privilege
contract ZambeziOutpost {
    address public immutable l1Alias;
    address public admin;
    bool public depositsOpen;

    constructor(address l1Timelock) {
        unchecked { l1Alias = address(uint160(l1Timelock) + uint160(0x1111000000000000000000000000000000001111)); }
    }

    function setAdmin(address next) external {
        if (msg.sender == l1Alias) admin = next;
        else revert("not the timelock");
    }

    function setDeposits(bool open) external {
        require(msg.sender == admin, "admin");
        depositsOpen = open;
    }
}

// flag: controlled-delegatecall
contract AltairRecipes {
    struct Step { address action; bytes args; }
    event RecipeRun(address indexed caller, uint256 steps);

    receive() external payable {}

    function runRecipe(Step[] calldata steps) external payable {
        for (uint256 i; i < steps.length; ++i) {
            Delegation.run(steps[i].action, abi.encodeWithSignature("executeAction(bytes)", steps[i].args));
        }
        emit RecipeRun(msg.sender, steps.length);
    }
}

// pass: controlled-delegatecall
contract BellatrixPositions {
    mapping(address => uint256) public limits;

    function setLimit(uint256 limit) external { limits[msg.sender] = limit; }

    function multicall(bytes[] calldata data) external returns (bytes[] memory results) {
        results = new bytes[](data.length);
        for (uint256 i; i < data.length; ++i) results[i] = Delegation.run(address(this), data[i]);
    }
}

// flag: controlled-delegatecall
contract CapellaDiamond {
    constructor() { DiamondStore.layout().owner = msg.sender; }

    function cut(address facet, bytes4[] calldata selectors) external {
        require(facet.code.length != 0, "no code");
        for (uint256 i; i < selectors.length; ++i) DiamondStore.layout().facets[selectors[i]] = facet;
    }

    fallback() external payable {
        address facet = DiamondStore.layout().facets[msg.sig];
        require(facet != address(0), "unknown selector");
        Delegation.forward(facet);
    }
}

// pass: controlled-delegatecall
contract DenebAdapters is Ownable {
    mapping(uint8 => address) public adapters;

    constructor() { _setOwner(msg.sender); }

    function setAdapter(uint8 id, address adapter) external onlyOwner { adapters[id] = adapter; }

    function bridge(uint8 id, bytes calldata params) external payable {
        address adapter = adapters[id];
        require(adapter != address(0), "adapter");
        Delegation.run(adapter, abi.encodeWithSignature("bridge(bytes)", params));
    }
}

// pass: controlled-delegatecall
contract ElectraShell {
    IBeacon private immutable beacon;

    constructor(IBeacon beacon_, bytes memory setup) {
        beacon = beacon_;
        if (setup.length != 0) Delegation.run(beacon_.implementation(), setup);
    }

    fallback() external payable {
        Delegation.forward(beacon.implementation());
    }
}

// flag: controlled-delegatecall
contract FomalhautSwap is Ownable {
    mapping(address => bool) public knownAdapter;
    event UnknownAdapter(address adapter);

    constructor() { _setOwner(msg.sender); }

    function register(address adapter) external onlyOwner { knownAdapter[adapter] = true; }

    function swap(bytes calldata route) external payable returns (uint256) {
        address adapter = address(bytes20(route[:20]));
        if (!knownAdapter[adapter]) emit UnknownAdapter(adapter);
        return abi.decode(Delegation.run(adapter, route[20:]), (uint256));
    }
}

// flag: controlled-delegatecall
contract GemmaPlugins {
    mapping(address => uint256) public deposits;

    function deposit() external payable { deposits[msg.sender] += msg.value; }

    function usePlugin(IRegistry registry, address plugin, bytes calldata data) external {
        require(registry.isApproved(plugin), "not approved");
        (bool ok,) = plugin.delegatecall(data);
        require(ok, "plugin failed");
    }
}

// pass: controlled-delegatecall
contract HadarExtensions {
    IRegistry public immutable registry;
    error NotListed(address extension);

    constructor(IRegistry registry_) { registry = registry_; }

    modifier listed(address extension) {
        if (!registry.isApproved(extension)) revert NotListed(extension);
        _;
    }

    function use(address extension, bytes calldata data) external listed(extension) returns (bytes memory) {
        return Delegation.run(extension, data);
    }
}

// flag: controlled-delegatecall
contract IzarAccount {
    enum Operation { Call, Delegate }
    address public immutable holder = msg.sender;

    receive() external payable {}

    function execute(address to, uint256 value, bytes calldata data, Operation op) external returns (bool ok) {
        if (op == Operation.Delegate) {
            (ok,) = to.delegatecall(data);
        } else {
            require(msg.sender == holder, "holder");
            (ok,) = to.call{value: value}(data);
        }
    }
}

// pass: controlled-delegatecall
contract KochabProxy {
    address public immutable holder = msg.sender;
    IAccessManager public immutable guard;

    constructor(IAccessManager guard_) { guard = guard_; }

    receive() external payable {}

    function execute(address script, bytes calldata data) external payable returns (bytes memory) {
        require(msg.sender == holder || guard.canCall(msg.sender, address(this), msg.sig), "unauthorized");
        return Delegation.run(script, data);
    }
}

// flag: controlled-delegatecall
contract LesathHooks {
    mapping(address => address) public hookOf;
    mapping(address => uint256) public balances;

    function setHook(address hook) external { hookOf[msg.sender] = hook; }

    function deposit() external payable {
        balances[msg.sender] += msg.value;
        address hook = hookOf[msg.sender];
        if (hook != address(0)) Delegation.run(hook, abi.encodeWithSignature("afterDeposit(uint256)", msg.value));
    }
}

// pass: controlled-delegatecall
contract MiraDispatcher {
    address private immutable lending;
    address private immutable liquidation;

    constructor(address lending_, address liquidation_) { lending = lending_; liquidation = liquidation_; }

    function dispatch(uint8 module, bytes calldata data) external returns (bytes memory) {
        require(module < 2, "module");
        return Delegation.run(module == 0 ? lending : liquidation, data);
    }
}

// flag: controlled-delegatecall
contract NashiraScripts {
    event Ran(address script);

    receive() external payable {}

    function run(bytes memory code, bytes calldata data) external returns (bytes memory) {
        address script;
        assembly { script := create(0, add(code, 32), mload(code)) }
        require(script != address(0), "deploy");
        emit Ran(script);
        return Delegation.run(script, data);
    }
}

// pass: controlled-delegatecall
contract PolluxPause is Ownable {
    mapping(bytes32 => uint256) public plans;

    constructor() { _setOwner(msg.sender); }

    function plot(address spell, bytes calldata data) external onlyOwner {
        plans[keccak256(abi.encode(spell, data))] = block.timestamp + 2 days;
    }

    function cast(address spell, bytes calldata data) external {
        bytes32 id = keccak256(abi.encode(spell, data));
        require(plans[id] != 0 && block.timestamp >= plans[id], "unplotted");
        delete plans[id];
        Delegation.run(spell, data);
    }
}

// flag: controlled-delegatecall
contract RigelVersions {
    address public immutable latest;

    constructor(address latest_) { latest = latest_; }

    function callVersion(address beacon, bytes calldata data) external payable returns (bytes memory) {
        address logic = beacon == address(0) ? latest : IBeacon(beacon).implementation();
        require(logic.code.length > 0, "no code");
        return Delegation.run(logic, data);
    }
}

// pass: controlled-delegatecall
contract SpicaTransparent {
    address private immutable admin = msg.sender;

    constructor(address logic) { Slots.get(Slots.IMPLEMENTATION).value = logic; }

    fallback() external payable {
        if (msg.sender == admin) {
            (address logic, bytes memory data) = abi.decode(msg.data[4:], (address, bytes));
            Slots.get(Slots.IMPLEMENTATION).value = logic;
            if (data.length > 0) Delegation.run(logic, data);
        } else {
            Delegation.forward(Slots.get(Slots.IMPLEMENTATION).value);
        }
    }
}

// flag: unprotected-selfdestruct
contract AspenSale is Ownable {
    uint256 public immutable ends = block.timestamp + 14 days;
    mapping(address => uint256) public bought;

    constructor() { _setOwner(msg.sender); }

    function buy() external payable { bought[msg.sender] += msg.value; }

    function finalize(address payable wallet) external {
        require(block.timestamp > ends, "running");
        selfdestruct(wallet);
    }
}

// pass: unprotected-selfdestruct
contract BergenChannel {
    address payable public immutable sender = payable(msg.sender);
    address payable public immutable recipient;

    constructor(address payable recipient_) payable { recipient = recipient_; }

    function close(uint256 amount, uint8 v, bytes32 r, bytes32 s) external {
        require(msg.sender == recipient, "recipient");
        require(ecrecover(keccak256(abi.encode(address(this), amount)), v, r, s) == sender, "signature");
        recipient.transfer(amount);
        selfdestruct(sender);
    }
}

// flag: unprotected-selfdestruct
contract CuscoPool is Ownable, Retirable {
    mapping(address => uint256) public deposits;
    event Retiring(uint256 balance);

    constructor() { _setOwner(msg.sender); }

    function deposit() external payable { deposits[msg.sender] += msg.value; }

    function _beforeRetire() internal override {
        emit Retiring(address(this).balance);
    }
}

// pass: unprotected-selfdestruct
contract DakarReserve is AccessRoles, Retirable {
    bytes32 public constant GUARDIAN = keccak256("GUARDIAN");
    bool public frozen;

    constructor() { _grant(ADMIN_ROLE, msg.sender); }

    receive() external payable {}

    function freeze() external onlyRole(GUARDIAN) { frozen = true; }
    function _beforeRetire() internal view override onlyRole(ADMIN_ROLE) { require(frozen, "live"); }
}

// flag: unprotected-selfdestruct
contract EssenWalletLogic {
    address public holder;

    function init(address holder_) external { holder = holder_; }

    receive() external payable {}

    function kill(address payable to) external {
        require(msg.sender == holder, "holder");
        selfdestruct(to);
    }
}

// pass: unprotected-selfdestruct
contract FezDepositBox {
    address private immutable factory = msg.sender;

    receive() external payable {}

    function flush(address to) external {
        address expected = factory;
        assembly {
            if xor(caller(), expected) { revert(0, 0) }
            selfdestruct(to)
        }
    }
}

// flag: unprotected-selfdestruct
contract GenoaBot {
    address private immutable operator = msg.sender;

    receive() external payable {}

    fallback() external payable {
        uint8 op = uint8(msg.data[0]);
        if (op == 0xff) {
            assembly { selfdestruct(shr(96, calldataload(1))) }
        }
        require(msg.sender == operator, "operator");
        payable(operator).transfer(address(this).balance);
    }
}

// pass: unprotected-selfdestruct
contract HanoiCommittee {
    mapping(address => bool) public member;
    mapping(address => bool) public agreed;
    uint256 public agreements;
    address payable public immutable successor;

    constructor(address a, address b, address payable successor_) payable {
        member[a] = true;
        member[b] = true;
        successor = successor_;
    }

    function dissolve() external {
        require(member[msg.sender] && !agreed[msg.sender], "member");
        agreed[msg.sender] = true;
        if (++agreements == 2) selfdestruct(successor);
    }
}

// flag: unprotected-selfdestruct
contract IzmirLockbox {
    address public immutable admin = msg.sender;
    error Unauthorized();

    receive() external payable {}

    modifier onlyAdmin() {
        _isAdmin(msg.sender);
        _;
    }

    function _isAdmin(address account) internal view returns (bool) { return account == admin; }
    function shutdown() external onlyAdmin { selfdestruct(payable(admin)); }
}

// pass: unprotected-selfdestruct
contract JaipurSatellite {
    IRegistry public immutable hub;

    constructor(IRegistry hub_) { hub = hub_; }

    receive() external payable {}

    function decommission() external {
        address governor = hub.owner();
        require(msg.sender == governor, "governor");
        selfdestruct(payable(governor));
    }
}

// flag: unprotected-selfdestruct
contract KyotoCampaign {
    enum Phase { Open, Cancelled }
    Phase public phase;
    mapping(address => uint256) public pledged;

    function pledge() external payable {
        require(phase == Phase.Open, "closed");
        pledged[msg.sender] += msg.value;
    }

    function cancel() external { phase = Phase.Cancelled; }

    function cleanUp() external {
        require(phase == Phase.Cancelled, "open");
        selfdestruct(payable(msg.sender));
    }
}

// pass: unprotected-selfdestruct
contract LimaSignedExit {
    address public immutable custodian;

    constructor(address custodian_) payable {
        require(custodian_ != address(0), "zero");
        custodian = custodian_;
    }

    function exit(address payable to, uint256 deadline, uint8 v, bytes32 r, bytes32 s) external {
        require(block.timestamp <= deadline, "expired");
        bytes32 digest = keccak256(abi.encode("exit", block.chainid, address(this), to, deadline));
        require(ecrecover(digest, v, r, s) == custodian, "custodian");
        selfdestruct(to);
    }
}

// flag: unprotected-selfdestruct
contract MalmoVaultV1 {
    mapping(address => uint256) public balances;
    event Migrated(address successor);

    function deposit() external payable { balances[msg.sender] += msg.value; }

    function migrate(address successor) external {
        require(IRegistry(successor).owner() == msg.sender, "owner");
        emit Migrated(successor);
        selfdestruct(payable(successor));
    }
}

// pass: unprotected-selfdestruct
contract NantesTimelocked {
    address public immutable admin = msg.sender;

    receive() external payable {}

    function execute(address target, bytes calldata data) external {
        require(msg.sender == admin, "admin");
        (bool ok,) = target.call(data);
        require(ok, "call");
    }

    function destroy(address payable heir) external {
        require(msg.sender == address(this), "self");
        selfdestruct(heir);
    }
}

// flag: unprotected-selfdestruct
contract OsakaOption {
    address public immutable writer = msg.sender;
    address public immutable buyer;

    constructor(address buyer_) payable { buyer = buyer_; }

    function terminate() external {
        require(msg.sender != writer || msg.sender != buyer, "party");
        _close(payable(msg.sender));
    }

    function _close(address payable to) private { selfdestruct(to); }
}

// pass: unprotected-selfdestruct
contract PortoInheritance {
    address public immutable holder = msg.sender;
    address public heir;
    uint256 public lastSeen = block.timestamp;

    receive() external payable {}

    function checkIn(address heir_) external {
        require(msg.sender == holder, "holder");
        heir = heir_;
        lastSeen = block.timestamp;
    }

    function close() external {
        bool inherits = msg.sender == heir && block.timestamp > lastSeen + 365 days;
        require(msg.sender == holder || inherits, "not entitled");
        selfdestruct(payable(msg.sender));
    }
}
