// SPDX-License-Identifier: MIT
// These cases are model-labelled: a language model wrote them and chose each verdict. A label speaks only for the rule it names.
pragma solidity ^0.8.24;

interface IToken { function transfer(address to, uint256 amount) external returns (bool); }
interface IBeacon { function implementation() external view returns (address); }
interface IModule { function moduleType() external view returns (bytes4); }
interface IProxiable { function proxiableUUID() external view returns (bytes32); }
interface IWarden { function permits(address who, bytes4 what) external view returns (bool); }
interface IOwned { function owner() external view returns (address); }
interface IMessenger { function remoteSender() external view returns (address); }

struct Sig { uint8 v; bytes32 r; bytes32 s; }

library Slots {
    struct Cell { address value; }
    bytes32 internal constant LOGIC = 0x360894a13ba1a3210667c828492db98dca3e2076cc3735a920a3ca505d382bbc;
    bytes32 internal constant ADMIN = 0xb53127684a568b3173ae13b9f8a6016e243e63b6e8ee1178d6a717850b5d6103;
    function at(bytes32 slot) internal pure returns (Cell storage cell) { assembly { cell.slot := slot } }
}

library Borrow {
    function run(address code, bytes memory data) internal returns (bytes memory answer) {
        bool ok;
        (ok, answer) = code.delegatecall(data);
        if (!ok) assembly { revert(add(answer, 32), mload(answer)) }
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
    struct Set { address[] list; mapping(address => uint256) place; }
    function add(Set storage s, address who) internal { if (s.place[who] == 0) { s.list.push(who); s.place[who] = s.list.length; } }
    function has(Set storage s, address who) internal view returns (bool) { return s.place[who] != 0; }
}

abstract contract Chaired {
    address public chair = msg.sender;
    modifier chairOnly() { _demandChair(); _; }
    function _demandChair() internal view virtual { require(msg.sender == chair, "chair"); }
}

abstract contract Staged {
    struct Stage { uint64 reached; bool running; }
    function _stage() private pure returns (Stage storage s) {
        bytes32 slot = keccak256("staged.progress");
        assembly { s.slot := slot }
    }
    modifier stage(uint64 number) {
        Stage storage s = _stage();
        require(!s.running && s.reached < number, "staged");
        s.reached = number;
        s.running = true;
        _;
        s.running = false;
    }
    function _seal() internal { _stage().reached = type(uint64).max; }
}

abstract contract SelfUpgrading {
    function proxiableUUID() external pure returns (bytes32) { return Slots.LOGIC; }
    function upgradeToAndCall(address next, bytes calldata data) external payable {
        _mayUpgrade();
        require(IProxiable(next).proxiableUUID() == Slots.LOGIC, "uuid");
        Slots.at(Slots.LOGIC).value = next;
        if (data.length != 0) Borrow.run(next, data);
    }
    function _mayUpgrade() internal view virtual;
}

// flag: controlled-delegatecall
contract SelfDescribingModules {
    // The only test of a module is an answer that the module itself gives.
    event Ran(address module);
    receive() external payable {}
    function runModule(address module, bytes calldata args) external returns (bytes memory) {
        require(module.code.length != 0 && IModule(module).moduleType() == 0x6d6f6431, "module");
        emit Ran(module);
        return Borrow.run(module, abi.encodeWithSignature("run(bytes)", args));
    }
}

// pass: controlled-delegatecall
contract VettedCodeModules is Chaired {
    // The module's code hash must be one that the chair vetted.
    mapping(bytes32 => bool) public vetted;
    receive() external payable {}
    function vet(bytes32 codeHash, bool on) external chairOnly { vetted[codeHash] = on; }
    function runModule(address module, bytes calldata args) external returns (bytes memory) {
        require(vetted[module.codehash], "module");
        return Borrow.run(module, abi.encodeWithSignature("run(bytes)", args));
    }
}

// flag: controlled-delegatecall
contract FirstComeFacets {
    // Anyone can bind an unused selector to their own facet.
    struct Table { mapping(bytes4 => address) facet; }
    function _table() private pure returns (Table storage t) { bytes32 slot = keccak256("facets.table"); assembly { t.slot := slot } }
    function extend(address facet, bytes4[] calldata selectors) external {
        for (uint256 i; i < selectors.length; ++i) {
            require(_table().facet[selectors[i]] == address(0), "taken");
            _table().facet[selectors[i]] = facet;
        }
    }
    fallback() external { Borrow.forward(_table().facet[msg.sig]); }
}

// pass: controlled-delegatecall
contract CuratedFacets is Chaired {
    // The caller picks a selector, but only the chair binds facets.
    struct Table { mapping(bytes4 => address) facet; }
    function _table() private pure returns (Table storage t) { bytes32 slot = keccak256("facets.table"); assembly { t.slot := slot } }
    function extend(address facet, bytes4[] calldata selectors) external chairOnly {
        for (uint256 i; i < selectors.length; ++i) _table().facet[selectors[i]] = facet;
    }
    fallback() external {
        address facet = _table().facet[msg.sig];
        require(facet != address(0), "selector");
        Borrow.forward(facet);
    }
}

// flag: controlled-delegatecall
contract NamedBeaconMigrator {
    // The code comes from a beacon that the caller names.
    mapping(address => uint256) public balances;
    function deposit() external payable { balances[msg.sender] += msg.value; }
    function migrate(IBeacon beacon) external {
        address logic = beacon.implementation();
        require(logic != address(0) && logic != address(this), "logic");
        Borrow.run(logic, abi.encodeWithSignature("migrate(address)", msg.sender));
    }
}

// pass: controlled-delegatecall
contract PinnedBeaconShell {
    // The code comes from the beacon fixed at deployment.
    IBeacon immutable beacon;
    constructor(IBeacon b, bytes memory setup) {
        beacon = b;
        if (setup.length != 0) Borrow.run(b.implementation(), setup);
    }
    fallback() external payable { Borrow.forward(beacon.implementation()); }
}

// flag: controlled-delegatecall
contract PackedBatchWallet {
    // Plain calls need the holder, but the delegate branch of the batch does not.
    struct Op { uint8 kind; address to; bytes data; }
    address immutable holder = msg.sender;
    receive() external payable {}
    function process(Op[] calldata ops) external {
        for (uint256 i; i < ops.length; ++i) {
            if (ops[i].kind == 1) { Borrow.run(ops[i].to, ops[i].data); continue; }
            require(msg.sender == holder, "holder");
            (bool ok,) = ops[i].to.call(ops[i].data);
            require(ok, "call");
        }
    }
}

// pass: controlled-delegatecall
contract SelfBatchingLedger {
    // The named target must be the contract itself.
    mapping(address => bytes32) public notes;
    function note(bytes32 text) external { notes[msg.sender] = text; }
    function process(address[] calldata targets, bytes[] calldata calls) external {
        for (uint256 i; i < calls.length; ++i) {
            require(targets[i] == address(this), "foreign");
            Borrow.run(targets[i], calls[i]);
        }
    }
}

// flag: controlled-delegatecall
contract PersonalStrategyVault {
    // Each user picks their own strategy, which then runs on the shared vault's storage.
    struct Account { address strategy; uint96 balance; }
    mapping(address => Account) public accounts;
    function deposit() external payable { accounts[msg.sender].balance += uint96(msg.value); }
    function choose(address strategy) external { accounts[msg.sender].strategy = strategy; }
    function rebalance() external {
        Account memory a = accounts[msg.sender];
        Borrow.run(a.strategy, abi.encodeWithSignature("rebalance(uint256)", a.balance));
    }
}

// pass: controlled-delegatecall
contract MenuStrategyVault is Chaired {
    // Users pick only an index into a menu that the chair writes.
    struct Account { uint16 choice; uint96 balance; }
    address[] public menu;
    mapping(address => Account) public accounts;
    function offer(address strategy) external chairOnly { menu.push(strategy); }
    function deposit() external payable { accounts[msg.sender].balance += uint96(msg.value); }
    function choose(uint16 choice) external { accounts[msg.sender].choice = choice; }
    function rebalance() external {
        Account memory a = accounts[msg.sender];
        Borrow.run(menu[a.choice], abi.encodeWithSignature("rebalance(uint256)", a.balance));
    }
}

// flag: controlled-delegatecall
contract ScriptRunner {
    // It deploys the caller's bytecode and delegates to the result.
    event Script(address at);
    receive() external payable {}
    function runScript(bytes memory creation, bytes calldata input) external returns (bytes memory) {
        address script;
        assembly { script := create(0, add(creation, 32), mload(creation)) }
        require(script != address(0), "deploy");
        emit Script(script);
        return Borrow.run(script, input);
    }
}

// pass: controlled-delegatecall
contract CountersignedScripts {
    // The holder signs the script address and its input.
    address immutable holder = msg.sender;
    uint256 public nonce;
    receive() external payable {}
    function runScript(address script, bytes calldata input, Sig calldata sig) external {
        bytes32 digest = keccak256(abi.encode(block.chainid, address(this), script, keccak256(input), nonce++));
        require(ecrecover(digest, sig.v, sig.r, sig.s) == holder, "holder");
        Borrow.run(script, input);
    }
}

// flag: controlled-delegatecall
contract OverridableAdapter {
    // A route of twenty bytes or more replaces the default adapter.
    address immutable standard;
    constructor(address a) { standard = a; }
    function swap(uint256 amount, bytes calldata route) external payable {
        address adapter = standard;
        if (route.length >= 20) assembly { adapter := shr(96, calldataload(route.offset)) }
        Borrow.run(adapter, abi.encodeWithSignature("swap(uint256)", amount));
    }
}

// pass: controlled-delegatecall
contract TwoAdapterSwitch {
    // The route only selects between two adapters fixed at deployment.
    address immutable stable;
    address immutable volatilePair;
    constructor(address a, address b) { stable = a; volatilePair = b; }
    function swap(uint256 amount, bytes calldata route) external payable {
        address adapter = route.length != 0 && route[0] == 0x01 ? stable : volatilePair;
        Borrow.run(adapter, abi.encodeWithSignature("swap(uint256,bytes)", amount, route));
    }
}

// flag: unprotected-privilege
contract UnlatchedSetup {
    // The setup tests a flag that nothing ever sets.
    struct Config { address governor; uint16 feeBps; bool live; }
    Config public config;
    receive() external payable {}
    function bootstrap(address governor, uint16 feeBps) external {
        require(!config.live, "live");
        config.governor = governor;
        config.feeBps = feeBps;
    }
    function skim(address payable to) external { require(msg.sender == config.governor, "governor"); to.transfer(address(this).balance); }
}

// pass: unprotected-privilege
contract LatchedSetup {
    // The setup writes the packed flag that it tests.
    struct Config { address governor; uint16 feeBps; bool live; }
    Config public config;
    receive() external payable {}
    function bootstrap(address governor, uint16 feeBps) external {
        require(!config.live, "live");
        config = Config(governor, feeBps, true);
    }
    function skim(address payable to) external { require(msg.sender == config.governor, "governor"); to.transfer(address(this).balance); }
}

// flag: unprotected-privilege
contract OpenNomination {
    // The second step is checked, but anyone can nominate themselves in the first.
    address public custodian = msg.sender;
    address public heir;
    function nominate(address next) external { require(next != address(0) && next != custodian, "heir"); heir = next; }
    function succeed() external {
        require(msg.sender == heir, "heir");
        custodian = heir;
        delete heir;
    }
    function release(IToken token, uint256 amount) external { require(msg.sender == custodian, "custodian"); require(token.transfer(msg.sender, amount)); }
}

// pass: unprotected-privilege
contract DelayedSuccession {
    // Anyone completes the handover, but only to the heir that the custodian named.
    struct Pending { address heir; uint48 from; }
    address public custodian = msg.sender;
    Pending public pending;
    modifier custodianOnly() { require(msg.sender == custodian, "custodian"); _; }
    function nominate(address next) external custodianOnly { pending = Pending(next, uint48(block.timestamp + 3 days)); }
    function complete() external {
        Pending memory p = pending;
        require(p.from != 0 && block.timestamp >= p.from, "early");
        custodian = p.heir;
        delete pending;
    }
    function release(IToken token, uint256 amount) external custodianOnly { require(token.transfer(msg.sender, amount)); }
}

// flag: unprotected-privilege
contract ToggledRoleBits {
    // Renouncing flips the bits, so it grants any role that the caller lacks.
    mapping(address => uint256) public roles;
    mapping(address => uint256) public balanceOf;
    constructor() { roles[msg.sender] = 3; }
    modifier needs(uint256 mask) { require(roles[msg.sender] & mask != 0, "role"); _; }
    function grant(address who, uint256 mask) external needs(1) { roles[who] |= mask; }
    function renounce(uint256 mask) external { roles[msg.sender] ^= mask; }
    function mint(address to, uint256 amount) external needs(2) { balanceOf[to] += amount; }
}

// pass: unprotected-privilege
contract ClearedRoleBits {
    // The open function can only clear the caller's own bits.
    mapping(address => uint256) public roles;
    mapping(address => uint256) public balanceOf;
    constructor() { roles[msg.sender] = 3; }
    modifier needs(uint256 mask) { require(roles[msg.sender] & mask != 0, "role"); _; }
    function grant(address who, uint256 mask) external needs(1) { roles[who] |= mask; }
    function renounce(uint256 mask) external { roles[msg.sender] &= ~mask; }
    function mint(address to, uint256 amount) external needs(2) { balanceOf[to] += amount; }
}

// flag: unprotected-privilege
contract EmptyUpgradeHook is SelfUpgrading, Staged {
    // The upgrade hook is empty, so anyone writes the implementation slot.
    address public pilot;
    uint256 public rate;
    constructor() { _seal(); }
    function launch(address p) external stage(1) { pilot = p; }
    function setRate(uint256 r) external { require(msg.sender == pilot, "pilot"); rate = r; }
    function _mayUpgrade() internal view override {}
}

// pass: unprotected-privilege
contract SealedUpgradeable is SelfUpgrading, Staged {
    // The constructor seals the implementation, the initializer locks itself and upgrades need the pilot.
    address public pilot;
    uint256 public rate;
    constructor() { _seal(); }
    function launch(address p) external stage(1) { pilot = p; }
    function setRate(uint256 r) external { _mayUpgrade(); rate = r; }
    function _mayUpgrade() internal view override { require(msg.sender == pilot, "pilot"); }
}

// flag: unprotected-privilege
contract UnsealedUpgradeable is SelfUpgrading, Staged {
    // A UUPS implementation whose constructor leaves the initializer open.
    IToken immutable asset;
    address public pilot;
    constructor(IToken a) { asset = a; }
    function launch(address p) external stage(1) { pilot = p; }
    function pay(address to, uint256 amount) external { _mayUpgrade(); require(asset.transfer(to, amount)); }
    function _mayUpgrade() internal view override { require(msg.sender == pilot, "pilot"); }
}

// pass: unprotected-privilege
contract ThresholdAsLatch {
    // A clone's setup runs once, because it demands a zero threshold and leaves a positive one.
    mapping(address => bool) public signers;
    uint256 public threshold;
    bool public frozen;
    function assemble(address[] calldata who, uint256 needed) external {
        require(threshold == 0, "assembled");
        require(needed > 0 && needed <= who.length, "threshold");
        for (uint256 i; i < who.length; ++i) signers[who[i]] = true;
        threshold = needed;
    }
    function freeze(bool on) external { require(signers[msg.sender], "signer"); frozen = on; }
}

// flag: unprotected-privilege
contract CallerVersionedSetup is Staged {
    // The caller supplies the stage number, so the initializer runs again with a higher one.
    address public curator;
    uint256 public cap;
    function configure(uint64 version, address c, uint256 limit) external stage(version) {
        curator = c;
        cap = limit;
    }
    function sweep(IToken token, uint256 amount) external { require(msg.sender == curator, "curator"); require(token.transfer(curator, amount)); }
}

// pass: unprotected-privilege
contract PerPoolManagers {
    // A caller becomes manager only of the new pool that they open.
    struct Pool { address manager; uint16 feeBps; bool paused; }
    mapping(uint256 => Pool) public pools;
    uint256 public count;
    modifier managerOf(uint256 id) { require(pools[id].manager == msg.sender, "manager"); _; }
    function open(uint16 feeBps) external returns (uint256 id) { id = ++count; pools[id] = Pool(msg.sender, feeBps, false); }
    function pause(uint256 id, bool on) external managerOf(id) { pools[id].paused = on; }
    function handOver(uint256 id, address next) external managerOf(id) { pools[id].manager = next; }
}

// flag: unprotected-privilege
contract CandidateVouches {
    // The new authority, not the present one, is asked whether the caller may replace it.
    IWarden public warden;
    constructor(IWarden w) { warden = w; }
    receive() external payable {}
    function replaceWarden(IWarden next) external {
        require(next.permits(msg.sender, msg.sig), "denied");
        warden = next;
    }
    function drain(address payable to) external { require(warden.permits(msg.sender, msg.sig), "denied"); to.transfer(address(this).balance); }
}

// pass: unprotected-privilege
contract IncumbentVouches {
    // The present authority must permit its own replacement.
    IWarden public warden;
    constructor(IWarden w) { warden = w; }
    receive() external payable {}
    modifier cleared() { require(warden.permits(msg.sender, msg.sig), "denied"); _; }
    function replaceWarden(IWarden next) external cleared {
        require(next.permits(msg.sender, msg.sig), "would lock out");
        warden = next;
    }
    function drain(address payable to) external cleared { to.transfer(address(this).balance); }
}

// flag: unprotected-privilege
contract KeeperEnrolment {
    // The check is on the named sponsor, who need not be the caller.
    using Roster for Roster.Set;
    Roster.Set keepers;
    uint256 public price;
    constructor() { keepers.add(msg.sender); }
    function enrol(address sponsor, address recruit) external {
        require(keepers.has(sponsor), "sponsor");
        keepers.add(recruit);
    }
    function post(uint256 p) external { require(keepers.has(msg.sender), "keeper"); price = p; }
}

// pass: unprotected-privilege
contract ProvenKeepers {
    // A caller joins only with a proof against the root fixed at deployment.
    using Roster for Roster.Set;
    Roster.Set keepers;
    bytes32 immutable root;
    uint256 public price;
    constructor(bytes32 r) { root = r; }
    function enrol(bytes32[] calldata path) external {
        bytes32 node = keccak256(abi.encodePacked(msg.sender));
        for (uint256 i; i < path.length; ++i) node = node < path[i] ? keccak256(abi.encode(node, path[i])) : keccak256(abi.encode(path[i], node));
        require(node == root, "proof");
        keepers.add(msg.sender);
    }
    function post(uint256 p) external { require(keepers.has(msg.sender), "keeper"); price = p; }
}

// flag: unprotected-privilege
contract HalfAdminProxy {
    // Upgrades need the admin, but the admin slot itself is open.
    constructor(address logic) { Slots.at(Slots.LOGIC).value = logic; Slots.at(Slots.ADMIN).value = msg.sender; }
    function repoint(address logic) external {
        require(msg.sender == Slots.at(Slots.ADMIN).value, "admin");
        Slots.at(Slots.LOGIC).value = logic;
    }
    function reassign(address admin) external { require(admin != address(0), "zero"); Slots.at(Slots.ADMIN).value = admin; }
    fallback() external payable { Borrow.forward(Slots.at(Slots.LOGIC).value); }
}

// pass: unprotected-privilege
contract FallThroughProxy {
    // A caller who is not the admin is forwarded and never reaches the writes.
    constructor(address logic) { Slots.at(Slots.LOGIC).value = logic; Slots.at(Slots.ADMIN).value = msg.sender; }
    modifier adminOrForward() {
        if (msg.sender == Slots.at(Slots.ADMIN).value) _;
        else Borrow.forward(Slots.at(Slots.LOGIC).value);
    }
    function repoint(address logic) external adminOrForward { Slots.at(Slots.LOGIC).value = logic; }
    function reassign(address admin) external adminOrForward { Slots.at(Slots.ADMIN).value = admin; }
    fallback() external payable { Borrow.forward(Slots.at(Slots.LOGIC).value); }
}

// flag: unprotected-privilege
contract NewKeySignsRotation {
    // The rotation is signed by the incoming key instead of the present one.
    address public key = msg.sender;
    uint256 public epoch;
    receive() external payable {}
    function rotate(address next, Sig calldata sig) external {
        bytes32 digest = keccak256(abi.encode(address(this), next, epoch++));
        require(next != address(0) && ecrecover(digest, sig.v, sig.r, sig.s) == next, "signature");
        key = next;
    }
    function spend(address payable to, uint256 amount) external { require(msg.sender == key, "key"); to.transfer(amount); }
}

// pass: unprotected-privilege
contract OldKeySignsRotation {
    // The present key signs the incoming one.
    address public key = msg.sender;
    uint256 public epoch;
    receive() external payable {}
    function rotate(address next, Sig calldata sig) external {
        bytes32 digest = keccak256(abi.encode(block.chainid, address(this), next, epoch++));
        require(next != address(0) && ecrecover(digest, sig.v, sig.r, sig.s) == key, "signature");
        key = next;
    }
    function spend(address payable to, uint256 amount) external { require(msg.sender == key, "key"); to.transfer(amount); }
}

// flag: unprotected-privilege
contract WeakenedChair is Chaired {
    // The override joins its conditions with "or", so any caller passes while the contract is not halted.
    bool public halted;
    receive() external payable {}
    function _demandChair() internal view override { require(msg.sender == chair || !halted, "chair"); }
    function passGavel(address next) external chairOnly { chair = next; }
    function halt(bool on) external chairOnly { halted = on; }
    function collect() external { require(msg.sender == chair, "chair"); payable(chair).transfer(address(this).balance); }
}

// pass: unprotected-privilege
contract RemoteGoverned {
    // The caller must be the fixed messenger, relaying for the fixed remote governor.
    IMessenger immutable messenger;
    address immutable remote;
    address public operator;
    uint256 public limit;
    constructor(IMessenger m, address r) { messenger = m; remote = r; }
    function appoint(address next) external {
        require(msg.sender == address(messenger) && messenger.remoteSender() == remote, "governor");
        operator = next;
    }
    function setLimit(uint256 l) external { require(msg.sender == operator, "operator"); limit = l; }
}

// flag: unprotected-privilege
contract RoleAdminRewrite {
    // Anyone can make a role that every member holds the admin of any other role, then grant it.
    struct Role { mapping(address => bool) holders; bytes32 admin; }
    bytes32 constant MEMBER = keccak256("member");
    bytes32 constant MINTER = keccak256("minter");
    mapping(bytes32 => Role) roles;
    mapping(address => uint256) public balanceOf;
    constructor() { roles[0].holders[msg.sender] = true; }
    modifier holding(bytes32 role) { require(roles[role].holders[msg.sender], "role"); _; }
    function join() external { roles[MEMBER].holders[msg.sender] = true; }
    function setRoleAdmin(bytes32 role, bytes32 admin) external { roles[role].admin = admin; }
    function grant(bytes32 role, address who) external holding(roles[role].admin) { roles[role].holders[who] = true; }
    function mint(address to, uint256 amount) external holding(MINTER) { balanceOf[to] += amount; }
}

// pass: unprotected-privilege
contract RequestedHandover {
    // Anyone may ask to take over, but only the owner completes a request.
    address public owner = msg.sender;
    mapping(address => uint256) public askedUntil;
    receive() external payable {}
    modifier onlyOwner() { assembly { if iszero(eq(caller(), sload(owner.slot))) { revert(0, 0) } } _; }
    function ask() external { askedUntil[msg.sender] = block.timestamp + 2 days; }
    function accept(address next) external onlyOwner {
        require(askedUntil[next] >= block.timestamp, "no request");
        delete askedUntil[next];
        owner = next;
    }
    function collect() external onlyOwner { payable(owner).transfer(address(this).balance); }
}

// flag: unprotected-selfdestruct
contract ExpiringChannel {
    // After the expiry anyone destroys the channel and names the heir.
    address public immutable payer = msg.sender;
    uint256 public immutable expiry;
    constructor(uint256 life) payable { expiry = block.timestamp + life; }
    function timeOut(address payable refundTo) external {
        require(block.timestamp >= expiry, "open");
        selfdestruct(refundTo);
    }
}

// pass: unprotected-selfdestruct
contract PayeeClosedChannel {
    // Only the payee closes, with the payer's signature.
    address payable immutable payer = payable(msg.sender);
    address payable immutable payee;
    constructor(address payable p) payable { payee = p; }
    function close(uint256 amount, Sig calldata sig) external {
        require(msg.sender == payee, "payee");
        require(ecrecover(keccak256(abi.encode(address(this), amount)), sig.v, sig.r, sig.s) == payer, "payer");
        payee.transfer(amount);
        selfdestruct(payer);
    }
}

// flag: unprotected-selfdestruct
contract ArmedShutdown is Chaired {
    // The final step trusts a state that anyone can arm.
    enum Mode { Running, Paused, Winding }
    Mode public mode;
    receive() external payable {}
    function pause() external chairOnly { mode = Mode.Paused; }
    function windDown() external { require(mode == Mode.Running, "mode"); mode = Mode.Winding; }
    function finish() external { require(mode == Mode.Winding, "mode"); selfdestruct(payable(msg.sender)); }
}

// pass: unprotected-selfdestruct
contract TwoKeyShutdown is Chaired {
    // Anyone may request a shutdown, but only the chair carries it out.
    uint64 public requestedAt;
    receive() external payable {}
    function request() external { if (requestedAt == 0) requestedAt = uint64(block.timestamp); }
    function finish(address payable to) external chairOnly {
        require(requestedAt != 0 && block.timestamp > requestedAt + 1 days, "early");
        _end(to);
    }
    function _end(address payable to) private { selfdestruct(to); }
}

// flag: unprotected-selfdestruct
contract OpcodeDeposit {
    // The sweep command checks the factory; the retire command does not.
    address immutable factory = msg.sender;
    receive() external payable {}
    function command(uint8 op, address payable to) external {
        if (op == 1) {
            require(msg.sender == factory, "factory");
            to.transfer(address(this).balance);
        } else if (op == 2) {
            assembly { selfdestruct(to) }
        }
    }
}

// pass: unprotected-selfdestruct
contract FactoryDeposit {
    // The fallback stops early for everyone except the factory.
    address immutable factory = msg.sender;
    fallback() external payable {
        address boss = factory;
        assembly {
            if sub(caller(), boss) { stop() }
            selfdestruct(calldataload(0))
        }
    }
}

// flag: unprotected-selfdestruct
contract SuccessorApproves {
    // The caller need only own the successor that they name.
    uint256 public version = 1;
    event Superseded(address successor);
    receive() external payable {}
    function supersede(address successor) external {
        require(IOwned(successor).owner() == msg.sender, "owner");
        emit Superseded(successor);
        selfdestruct(payable(successor));
    }
}

// pass: unprotected-selfdestruct
contract RegistryApproves {
    // The caller must own the registry fixed at deployment.
    IOwned immutable registry;
    event Superseded(address successor);
    constructor(IOwned r) { registry = r; }
    receive() external payable {}
    function supersede(address successor) external {
        require(registry.owner() == msg.sender, "owner");
        emit Superseded(successor);
        selfdestruct(payable(successor));
    }
}

// flag: unprotected-selfdestruct
contract LoggingGuard {
    // The modifier logs a stranger and then runs the body anyway.
    address public operator = msg.sender;
    event Intruder(address who);
    receive() external payable {}
    modifier operatorOnly() { if (msg.sender != operator) emit Intruder(msg.sender); _; }
    function decommission() external operatorOnly { _teardown(); }
    function _teardown() private { selfdestruct(payable(operator)); }
}

// pass: unprotected-selfdestruct
contract SkippingGuard {
    // The modifier logs a stranger and skips the body.
    address public operator = msg.sender;
    event Intruder(address who);
    receive() external payable {}
    modifier operatorOnly() { if (msg.sender != operator) { emit Intruder(msg.sender); return; } _; }
    function decommission() external operatorOnly { _teardown(); }
    function _teardown() private { selfdestruct(payable(operator)); }
}

// flag: unprotected-selfdestruct
contract UnsetGuardianSignature {
    // The guardian is never set, so a malformed signature recovers to it.
    address public guardian;
    receive() external payable {}
    function abandon(address payable to, Sig calldata sig) external {
        bytes32 digest = keccak256(abi.encode(address(this), to));
        require(ecrecover(digest, sig.v, sig.r, sig.s) == guardian, "guardian");
        selfdestruct(to);
    }
}

// pass: unprotected-selfdestruct
contract UnanimousDissolution {
    // Only partners vote, and the last of three votes dissolves the contract.
    mapping(address => uint8) public seat;
    uint8 public votes;
    address payable immutable estate;
    constructor(address a, address b, address payable e) { seat[msg.sender] = 1; seat[a] = 2; seat[b] = 4; estate = e; }
    receive() external payable {}
    function vote() external {
        require(seat[msg.sender] != 0, "partner");
        votes |= seat[msg.sender];
        if (votes == 7) selfdestruct(estate);
    }
}

// flag: unprotected-selfdestruct
contract SelfListedJanitors {
    // The janitor role is checked, but anyone can take it.
    using Roster for Roster.Set;
    Roster.Set janitors;
    receive() external payable {}
    function volunteer() external { janitors.add(msg.sender); }
    function tidy() external {
        require(janitors.has(msg.sender), "janitor");
        selfdestruct(payable(msg.sender));
    }
}

// pass: unprotected-selfdestruct
contract GovernedRetirement is Chaired {
    // Retirement accepts only a self-call, which only the chair can make.
    receive() external payable {}
    function govern(bytes calldata action) external chairOnly {
        (bool ok,) = address(this).call(action);
        require(ok, "action");
    }
    function retire(address payable to) external {
        require(msg.sender == address(this), "self");
        selfdestruct(to);
    }
}

// flag: tx-origin
contract OriginRoleTreasury {
    // The role lookup uses a helper that returns the origin.
    mapping(bytes32 => mapping(address => bool)) roles;
    bytes32 constant PAYER = keccak256("payer");
    constructor() { roles[PAYER][msg.sender] = true; }
    function _operator() internal view returns (address) { return tx.origin; }
    modifier holding(bytes32 role) { require(roles[role][_operator()], "role"); _; }
    function pay(IToken token, address to, uint256 amount) external holding(PAYER) { require(token.transfer(to, amount)); }
}

// pass: tx-origin
contract AuditedRoleTreasury {
    // The role is the caller's; the origin is only logged.
    mapping(address => bool) payers;
    event Paid(address indexed origin, address indexed caller, address to, uint256 amount);
    constructor() { payers[msg.sender] = true; }
    function pay(IToken token, address to, uint256 amount) external {
        require(payers[msg.sender], "role");
        emit Paid(tx.origin, msg.sender, to, amount);
        require(token.transfer(to, amount));
    }
}

// flag: tx-origin
contract EitherSenderWallet {
    // The origin is accepted as an alternative to the caller.
    struct Setup { address holder; uint96 spent; }
    Setup public setup = Setup(msg.sender, 0);
    error Stranger();
    receive() external payable {}
    function spend(address payable to, uint96 amount) external {
        if (msg.sender != setup.holder && tx.origin != setup.holder) revert Stranger();
        setup.spent += amount;
        to.transfer(amount);
    }
}

// pass: tx-origin
contract PlainAccountMint is Chaired {
    // The origin is only compared with the caller, to keep unlisted contracts out.
    mapping(address => bool) public partners;
    mapping(address => uint256) public minted;
    function setPartner(address who, bool on) external chairOnly { partners[who] = on; }
    modifier noBots() { require(tx.origin == msg.sender || partners[msg.sender], "contract"); _; }
    function mint() external noBots { require(++minted[msg.sender] <= 3, "limit"); }
}

// flag: tx-origin
contract OriginLedger {
    // Any contract that a depositor calls can spend that depositor's balance.
    mapping(address => uint256) public balances;
    function deposit() external payable { balances[msg.sender] += msg.value; }
    function payOut(address payable to, uint256 amount) external { _debit(tx.origin, amount); to.transfer(amount); }
    function _debit(address who, uint256 amount) private {
        require(balances[who] >= amount, "balance");
        balances[who] -= amount;
    }
}

// pass: tx-origin
contract DirectOnlyLedger {
    // The origin indexes the balance only after it is required to equal the caller.
    mapping(address => uint256) public balances;
    function deposit() external payable { balances[msg.sender] += msg.value; }
    function payOut(address payable to, uint256 amount) external {
        require(msg.sender == tx.origin, "direct only");
        balances[tx.origin] -= amount;
        to.transfer(amount);
    }
}

// flag: tx-origin
contract OriginUpgrader {
    // Assembly compares the origin with the admin slot before an upgrade.
    constructor(address logic) { Slots.at(Slots.LOGIC).value = logic; Slots.at(Slots.ADMIN).value = msg.sender; }
    function repoint(address logic) external {
        bytes32 slot = Slots.ADMIN;
        assembly { if iszero(eq(origin(), sload(slot))) { revert(0, 0) } }
        Slots.at(Slots.LOGIC).value = logic;
    }
    fallback() external payable { Borrow.forward(Slots.at(Slots.LOGIC).value); }
}

// pass: tx-origin
contract AliasingPortal {
    // The origin is compared with the caller only to decide whether to alias the logged sender.
    uint160 constant OFFSET = uint160(0x1111000000000000000000000000000000001111);
    event Enqueued(address from, address to, bytes data);
    function enqueue(address to, bytes calldata data) external {
        address from = msg.sender;
        if (from != tx.origin) { unchecked { from = address(uint160(from) + OFFSET); } }
        emit Enqueued(from, to, data);
    }
}

// flag: tx-origin
contract OriginAskedWarden {
    // The authority contract is asked about the origin.
    IWarden immutable warden;
    mapping(address => uint256) public prices;
    constructor(IWarden w) { warden = w; }
    modifier cleared() { require(warden.permits(tx.origin, msg.sig), "denied"); _; }
    function post(address[] calldata assets, uint256[] calldata quotes) external cleared {
        for (uint256 i; i < assets.length; ++i) prices[assets[i]] = quotes[i];
    }
}

// pass: tx-origin
contract CallerAskedWarden {
    // The authority is asked about the caller; the origin appears only in the error.
    IWarden immutable warden;
    mapping(address => uint256) public prices;
    error Denied(address caller, address origin);
    constructor(IWarden w) { warden = w; }
    modifier cleared() { if (!warden.permits(msg.sender, msg.sig)) revert Denied(msg.sender, tx.origin); _; }
    function post(address asset, uint256 quote) external cleared { prices[asset] = quote; }
}

// flag: tx-origin
contract OriginHeroes {
    // A hero moves if its owner merely started the transaction.
    struct Hero { address owner; uint32 level; }
    Hero[] public heroes;
    function summon() external { heroes.push(Hero(msg.sender, 1)); }
    function _controls(uint256 id) private view returns (bool) { return heroes[id].owner == tx.origin; }
    function give(uint256 id, address to) external {
        require(_controls(id), "hero");
        heroes[id].owner = to;
    }
}

// pass: tx-origin
contract HumanHeroes {
    // Assembly compares origin and caller; ownership is checked against the caller.
    struct Hero { address owner; uint32 level; }
    Hero[] public heroes;
    modifier human() { assembly { if xor(origin(), caller()) { revert(0, 0) } } _; }
    function summon() external human { heroes.push(Hero(msg.sender, 1)); }
    function give(uint256 id, address to) external human {
        require(heroes[id].owner == msg.sender, "hero");
        heroes[id].owner = to;
    }
}

// flag: tx-origin
contract OriginCommittee {
    // A loop looks for the origin among the members before the treasurer is replaced.
    address[] public members;
    address public treasurer;
    constructor(address[] memory m) { members = m; }
    receive() external payable {}
    function appoint(address next) external {
        bool found;
        for (uint256 i; i < members.length && !found; ++i) found = members[i] == tx.origin;
        require(found, "member");
        treasurer = next;
    }
    function collect() external { require(msg.sender == treasurer, "treasurer"); payable(treasurer).transfer(address(this).balance); }
}

// pass: tx-origin
contract OriginNamedField is Chaired {
    // The origin that grants the right is a message field from the fixed mailbox; the transaction's is only logged.
    struct Envelope { address origin; uint256 limit; }
    address immutable mailbox;
    uint256 public limit;
    event Delivered(address relayer);
    constructor(address m) { mailbox = m; }
    function handle(Envelope calldata e) external {
        require(msg.sender == mailbox && e.origin == chair, "origin");
        limit = e.limit;
        emit Delivered(tx.origin);
    }
}
