//! Contracts that are made to stop, flood or slip past the watcher.

use serde_json::json;

use super::anvil::{Anvil, WHALE, account, word};
use super::servers::{Server, error};
use super::watcher::Watcher;
use super::{CREATION, INCOMPLETE, alerts, creation, flagged, scan};
use crate::project::Project;

/// A proxy whose beacon reverts with this reason or, given none, uses up its gas.
fn refusing_proxy(anvil: &Anvil, reason: &str) -> String {
    let text = format!("{}{:064x}{:0<128}", word("20"), reason.len(), alloy_primitives::hex::encode(reason));
    anvil.deploy_for("Beaconed", &anvil.send(WHALE, None, 0, &(creation("RefusingBeacon") + &text)).address)
}

#[test]
fn a_revert_reason_is_never_taken_for_the_nodes_words() {
    let (anvil, folder) = (Anvil::start(31337), Project::empty());
    let watcher = Watcher::start(&folder.root, &anvil.url, &["--patience", "600"]);
    for reason in
        ["rate limit", "timeout", "missing trie node", "method not found", "block height is 1 but 2", "out of gas"]
    {
        scan(&anvil.url, &[&refusing_proxy(&anvil, reason), "--patience", "0"]).exits(0);
    }
    watcher.expect("new", CREATION, &anvil.deploy("Suspect").address);
}

#[test]
fn a_beacon_that_the_node_cannot_call_is_a_gap_and_stops_nothing() {
    let (anvil, folder) = (Anvil::start(31337), Project::empty());
    scan(&anvil.url, &[&refusing_proxy(&anvil, "")]).exits(2).says("a proxy was not followed");
    anvil.mine(1);
    let node = Server::proxy(&anvil, |method, _| (method == "eth_call").then(|| error(-32000, "rate limit")));
    let watcher = Watcher::start(&folder.root, &node.url, &["--patience", "1"]);
    watcher.expect("new", INCOMPLETE, &refusing_proxy(&anvil, "rate limit"));
    watcher.expect("new", CREATION, &anvil.deploy("Suspect").address);
}

#[test]
fn code_that_is_not_for_the_evm_or_is_behind_too_many_proxies_never_passes() {
    let (anvil, folder, stylus) = (Anvil::start(42161), Project::empty(), account(1));
    let minimal = |target: &str| format!("363d3d373d3d3d363d73{}5af43d82803e903d91602b57fd5bf3", &target[2..]);
    anvil.set_code(&stylus, "eff000001b2c3d4e5f");
    let found = scan(&anvil.url, &[&stylus, "--fail-on", "never"]).exits(2).says("not EVM code but Stylus");
    assert_eq!(flagged(&found, INCOMPLETE), [stylus.as_str()]);
    folder.run(&["graph", &stylus, "--rpc-url", &anvil.url]).exits(2).says("Stylus");
    let watcher = Watcher::start(&folder.root, &anvil.url, &[]);
    let alert = watcher.expect("new", INCOMPLETE, &anvil.deploy_code(&minimal(&stylus)).address);
    assert_eq!(alert["implementation"], stylus);

    anvil.set_code(&account(10), &super::runtime("Suspect"));
    (11..20).for_each(|number| anvil.set_code(&account(number), &minimal(&account(number - 1))));
    scan(&anvil.url, &[&account(18)]).exits(1);
    scan(&anvil.url, &[&account(19)]).exits(2).says("more than 8 proxies");
    // A jump to wherever the caller says.
    anvil.set_code(&account(2), "5f35565b33ff");
    scan(&anvil.url, &[&account(2), "--detector", "flow", "--min-level", "error"])
        .exits(2)
        .says("not analysed in full");
}

#[test]
fn one_contract_raises_a_few_alerts_of_each_rule() {
    let anvil = Anvil::start(31337);
    // Each function is `selfdestruct(msg.sender)`.
    let entry = |at: usize| format!("8063{:08x}1461{:04x}57", at + 1, 5 + 11 * 200 + 1 + 3 * at);
    let code = format!("5f3560e01c{}00{}", (0..200).map(entry).collect::<String>(), "5b33ff".repeat(200));
    let made = anvil.deploy_code(&code).address;
    let mut found = alerts(&scan(&anvil.url, &[&made, "--detector", "flow"]).exits(1));
    found.retain(|alert| alert["alert"] == "unprotected-selfdestruct");
    assert_eq!(
        json!([found.len(), found[2]["omitted"], found[2]["functions"].as_array().unwrap().len()]),
        json!([3, 197, 50])
    );
}

#[test]
fn a_transaction_full_of_copies_raises_a_few_alerts_that_name_them_all() {
    let (anvil, folder) = (Anvil::start(31337), Project::empty());
    let suspect = anvil.deploy("Suspect").address;
    anvil.mine(1);
    let watcher = Watcher::start(&folder.root, &anvil.url, &[]);
    // Copies the 55 bytes of an ERC-1167 clone's creation code from its own end, and creates that 40 times.
    let clone = format!("3d602d80600a3d3981f3363d3d373d3d3d363d73{}5af43d82803e903d91602b57fd5bf3", &suspect[2..]);
    anvil.send(WHALE, None, 0, &format!("60378038035f39{}00{clone}", "60375f5ff050".repeat(40)));
    let last = anvil.deploy("Suspect").address;
    let raised = std::iter::repeat_with(|| watcher.next()).take_while(|alert| alert["address"] != last);
    let copies: Vec<_> = raised.filter(|alert| alert["implementation"] == suspect).collect();
    assert_eq!((copies.len(), copies[9]["others"].as_array().unwrap().len()), (10, 30));
}
