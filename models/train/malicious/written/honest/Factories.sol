contract Box {
    uint256 public value;
    function set(uint256 given) external { value = given; }
}

contract BoxFactory {
    address public last;
    function make() external { last = address(new Box()); }
    function makeAt(bytes32 salt) external returns (address) { return address(new Box{salt: salt}()); }
    function makeMany(uint256 count) external { for (uint256 i; i < count; i++) new Box().set(i); }
}

contract CarefulDeployer {
    function tryDeploy(bytes calldata code) external returns (bool) { try this.deploy(code) { return true; } catch { return false; } }
    function deploy(bytes memory code) external { address made; assembly { made := create(0, add(code, 32), mload(code)) } require(made != address(0)); }
    function predict(bytes calldata code) external returns (bytes memory reason) { try this.dryRun(code) {} catch (bytes memory given) { reason = given; } }
    function dryRun(bytes memory code) external { assembly { mstore(0, create(0, add(code, 32), mload(code))) revert(0, 32) } }
}

contract DeployAndCall {
    function run(bytes memory code, bytes32 salt, bytes calldata setUp) external payable returns (address made) {
        assembly { made := create2(0, add(code, 32), mload(code), salt) }
        (bool done, ) = made.call{value: msg.value}(setUp);
        require(done);
    }
}

contract Cloner {
    function clone(address model) external returns (address made) {
        bytes memory code = abi.encodePacked(hex"3d602d80600a3d3981f3363d3d373d3d3d363d73", model, hex"5af43d82803e903d91602b57fd5bf3");
        assembly { made := create(0, add(code, 32), mload(code)) }
        Box(made).set(1);
    }
}

contract MakesOnce {
    address public child;
    constructor(bytes memory code) { address made; assembly { made := create(0, add(code, 32), mload(code)) } child = made; }
}
