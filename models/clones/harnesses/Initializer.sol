import "proxy/Initializable.sol"; //@ <4
import "proxy/utils/Initializable.sol"; //@ >=4

interface Hook {
    function started() external;
}

contract First is Initializable {
    mapping(address => uint256) credit;

    function start(Hook hook) external initializer {
        hook.started();
        credit[msg.sender] = 1;
    }
}

contract Ahead {
    address internal admin;
}

contract Second is Ahead, Initializable {
    uint256 fee;

    function start(uint256 amount) external payable initializer {
        fee = amount;
    }
}

contract Trial is Initializable {
    address public owner;
    string public name;

    function start(string memory title, Hook hook) public initializer {
        inner(title);
        hook.started();
    }

    function inner(string memory title)
        internal
        initializer //@ <4.4.1
        onlyInitializing //@ >=4.4.1
    {
        owner = msg.sender;
        name = title;
    }
}
