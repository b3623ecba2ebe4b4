import "proxy/utils/UUPSUpgradeable.sol";

contract First is UUPSUpgradeable {
    address owner;

    function _authorizeUpgrade(address) internal view override {
        require(msg.sender == owner);
    }
}

contract Second is UUPSUpgradeable {
    mapping(address => bool) approved;

    function _authorizeUpgrade(address next) internal view override {
        if (!approved[next]) revert();
    }
}

contract Trial is UUPSUpgradeable {
    mapping(bytes32 => mapping(address => bool)) roles;
    uint256 public upgrades;

    function _authorizeUpgrade(address next) internal override {
        require(roles["upgrader"][msg.sender] && next != address(0), "no role");
        upgrades++;
    }
}
