//! `evmgate graph`, and through it what the lifter recovers.

use crate::project::Project;
use crate::tools::{MODES, fixture, repository, run};

#[test]
fn the_same_facts_are_recovered_under_each_setting() {
    let expected = [
        ("places", "storage[1][msg.sender][arg0].bytes[8..9] = 0x10000000000000000"),
        ("places", "= storage[2][arg0].bytes[0..8]"),
        ("places", "storage[1][msg.sender][arg0].1 = v"),
        ("places", "storage[2][arg0].1 = 5"),
        ("throughMemory", "storage[4] = arg0"),
        ("pays", ".call 0xa9059cbb(msg.sender, arg0)"),
        ("pays", "msg.sender.call{value: arg0, gas: stipend}()"),
        ("latched", ") [lock]"),
        ("latched", "transient[3] = 1"),
        ("latched", "msg.sender.call{value: 1, gas: 60000}()"),
        ("enlist", ") [privilege]"),
        ("reprice", "[listed accounts only]"),
        ("constructor", "storage[0].bytes[0..20] = msg.sender"),
    ];
    for mode in MODES {
        let project = Project::foundry(mode, "");
        project.write("src/Lifted.sol", fixture("Lifted.sol"));
        for (function, text) in expected {
            let listing = project.run(&["graph", &format!("Lifted.{function}")]).exits(0).stdout;
            assert!(listing.contains(text), "{mode:?}: no `{text}` in\n{listing}");
        }
    }
}

#[test]
fn a_constructor_with_arguments_keeps_the_selector_of_its_call() {
    let source = "interface Token { function approve(address, uint256) external; }
        contract Spender { constructor(Token token, uint256 amount) { token.approve(address(this), amount); } }";
    for mode in MODES {
        let project = Project::foundry(mode, "");
        let listing = project.write("src/Spender.sol", source).run(&["graph", "Spender.constructor"]).exits(0).stdout;
        assert!(listing.contains(".call 0x095ea7b3(this, "), "{mode:?}: {listing}");
    }
}

#[test]
fn each_format_shows_the_code_and_the_contract_graph() {
    let show = |target: &str, format: &str| {
        run(&repository("examples/vault"), &["graph", target, "--format", format, "--show", "code", "--show", "graphs"])
            .exits(0)
    };
    for format in ["text", "dot", "mermaid"] {
        insta::assert_snapshot!(format, show("Vault.withdraw", format).stdout);
    }
    let function = &show("out/Vault.sol/Vault.json:0x3ccfd60b", "json").json()[0]["functions"][0];
    assert_eq!((&function["name"], &function["sites"][0]["facts"]), (&"withdraw()".into(), &"error".into()));
    run(&repository("examples/vault"), &["graph", "Vault.absent"])
        .exits(2)
        .says("names no contract or public function");
}
