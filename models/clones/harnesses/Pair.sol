// Version 1 has the bug. 2 scales both sides by ten thousand, and 3 by a thousand.

interface Token {
    function balanceOf(address account) external view returns (uint256);
    function transfer(address to, uint256 amount) external returns (bool);
}

contract Pool {
    uint256 constant LEFT = 10000; //@ <3
    uint256 constant LEFT = 1000; //@ >=3
    uint256 constant RIGHT = 1000 ** 2; //@ <2
    uint256 constant RIGHT = 10000 ** 2; //@ >=2 <3
    uint256 constant RIGHT = 1000 ** 2; //@ >=3

    Token token0;
    Token token1;
    uint112 reserve0;
    uint112 reserve1;

    function trade(uint256 out0, uint256 out1, address to, uint256 fee) internal {
        require(out0 < reserve0 && out1 < reserve1);
        if (out0 > 0) require(token0.transfer(to, out0));
        if (out1 > 0) require(token1.transfer(to, out1));
        uint256 held0 = token0.balanceOf(address(this));
        uint256 held1 = token1.balanceOf(address(this));
        uint256 in0 = held0 > reserve0 - out0 ? held0 - (reserve0 - out0) : 0;
        uint256 in1 = held1 > reserve1 - out1 ? held1 - (reserve1 - out1) : 0;
        require(in0 > 0 || in1 > 0);
        uint256 product = (held0 * LEFT - in0 * fee) * (held1 * LEFT - in1 * fee);
        require(product >= uint256(reserve0) * reserve1 * RIGHT);
        (reserve0, reserve1) = (uint112(held0), uint112(held1));
    }
}

contract First is Pool {
    function swap(uint256 out0, uint256 out1, address to) external {
        trade(out0, out1, to, 16);
    }
}

contract Second is Pool {
    uint256 fee;

    function swap(uint256 out0, uint256 out1) external payable {
        trade(out0, out1, msg.sender, fee);
    }
}

contract Trial is Pool {
    bool locked;

    function swap(uint256 out0, uint256 out1, address to) external {
        require(!locked && (out0 > 0 || out1 > 0), "closed");
        locked = true;
        trade(out0, out1, to, 25);
        locked = false;
    }
}
