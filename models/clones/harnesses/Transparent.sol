import "proxy/TransparentUpgradeableProxy.sol"; //@ <4
import "proxy/transparent/TransparentUpgradeableProxy.sol"; //@ >=4

contract First is TransparentUpgradeableProxy {
    constructor(address logic)
        public //@ <4
        TransparentUpgradeableProxy(logic, msg.sender, "")
    {}
}

contract Second is TransparentUpgradeableProxy {
    constructor(address logic, bytes memory data)
        public //@ <4
        TransparentUpgradeableProxy(logic, msg.sender, data)
    {}
}

contract Trial is TransparentUpgradeableProxy {
    constructor(address logic, address keeper, bytes memory data)
        public //@ <4
        payable
        TransparentUpgradeableProxy(logic, keeper, data)
    {}
}
