// Version 1 rounds the burned shares down. 2 and 3 round them up, 4 keeps a least supply, and 5 pays only
// what the burned shares are worth.

interface Comptroller {
    function redeemAllowed(address market, address holder, uint256 shares) external returns (uint256);
    function redeemVerify(address market, address holder, uint256 amount, uint256 shares) external;
}

contract Shares {
    event Transfer(address indexed from, address indexed to, uint256 shares);

    Comptroller comptroller;
    uint256 firstRate;
    uint256 cash;
    uint256 lent;
    uint256 reserves;
    uint256 supply;
    mapping(address => uint256) shares;

    function leave(uint256 amount) internal {
        uint256 rate = supply == 0 ? firstRate : (cash + lent - reserves) * 1e18 / supply;
        uint256 burned = amount * 1e18 / rate; //@ !=3
        uint256 burned = (amount * 1e18 + rate - 1) / rate; //@ >=3 <4
        if (burned * rate / 1e18 != amount) burned++; //@ >=2 <3
        require(comptroller.redeemAllowed(address(this), msg.sender, burned) == 0);
        require(supply - burned >= 1000); //@ >=4 <5
        amount = burned * rate / 1e18; //@ >=5
        supply -= burned;
        shares[msg.sender] -= burned;
        payable(msg.sender).transfer(amount);
        emit Transfer(msg.sender, address(this), burned);
        comptroller.redeemVerify(address(this), msg.sender, amount, burned);
    }
}

contract First is Shares {
    function take(uint256 amount) external {
        leave(amount);
    }
}

contract Second is Shares {
    function take(uint256 amount) external payable {
        cash = address(this).balance;
        leave(amount);
    }
}

contract Trial is Shares {
    bool entered;

    function take(uint256 amount) external returns (uint256) {
        require(!entered, "entered");
        entered = true;
        leave(amount);
        entered = false;
        return 0;
    }
}
