// Version 1 has the bug. 2 checks the product, 3 leaves that to the compiler, 4 bounds the factors, and 5 adds up.

contract Ledger {
    event Transfer(address indexed from, address indexed to, uint256 amount);

    mapping(address => uint256) balances;

    function product(uint256 a, uint256 b) internal pure returns (uint256 c) {
        require(a <= 1e30 && b <= 1e30); //@ >=4 <5
        c = a * b; //@ solc<0.8 <5
        unchecked { c = a * b; } //@ solc>=0.8 !=3 <5
        c = a * b; //@ solc>=0.8 >=3 <4
        require(a == 0 || c / a == b); //@ >=2 <3
        if (a != 0) assert(c / a == b); //@ solc<0.8 >=3 <4
        for (uint256 i = 0; i < a; i++) c = plus(c, b); //@ >=5
    }

    function plus(uint256 a, uint256 b) internal pure returns (uint256 c) {
        c = a + b;
        require(c >= a); //@ solc<0.8
    }
}

contract First is Ledger {
    function spread(address[] memory to, uint256 each) public returns (bool) {
        uint256 total = product(to.length, each);
        require(to.length > 0 && to.length <= 20);
        require(each > 0 && balances[msg.sender] >= total);
        balances[msg.sender] -= total;
        for (uint256 i = 0; i < to.length; i++) {
            balances[to[i]] = plus(balances[to[i]], each);
            emit Transfer(msg.sender, to[i], each);
        }
        return true;
    }
}

contract Second is Ledger {
    function spread(uint256 each, address[] memory to) public payable {
        uint256 total = product(each, to.length);
        require(total <= balances[msg.sender]);
        balances[msg.sender] -= total;
        for (uint256 i = 0; i < to.length; i++) {
            balances[to[i]] += each;
            emit Transfer(msg.sender, to[i], each);
        }
    }
}

contract Trial is Ledger {
    bool paused;

    function spread(address[] memory to, uint256 each) public returns (bool) {
        require(!paused, "paused");
        uint256 count = to.length;
        uint256 total = product(count, each);
        require(count > 0 && count <= 100, "count");
        require(each > 0 && balances[msg.sender] >= total, "funds");
        balances[msg.sender] = balances[msg.sender] - total;
        for (uint256 i = 0; i < count; i++) {
            balances[to[i]] = plus(balances[to[i]], each);
            emit Transfer(msg.sender, to[i], each);
        }
        return true;
    }
}
