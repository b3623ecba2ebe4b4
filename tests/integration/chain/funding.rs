//! Deployers that mixers funded.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use serde_json::{Value, json};

use super::anvil::{Anvil, ETHER, POOL, RELAY, WHALE, account};
use super::servers::{Server, error};
use super::watcher::Watcher;
use super::{CREATION, FUNDED, alerts, flagged, scan, text};
use crate::project::Project;

fn number(value: &Value) -> u64 {
    u64::from_str_radix(&text(value)[2..], 16).unwrap()
}

#[test]
fn funding_is_traced_through_one_account_and_no_further() {
    let anvil = Anvil::with_mixers();
    let [direct, relayer, second, third, early, late, faked, relayed, after_relay] =
        [1, 2, 3, 4, 5, 6, 7, 8, 9].map(account);
    anvil.pay(WHALE, &direct, 2 * ETHER);
    anvil.pay(&direct, &early, ETHER);
    let withdrawal = anvil.withdraw(POOL, &direct, &relayer);
    anvil.pay(&direct, &second, 2 * ETHER);
    anvil.pay(&second, &third, ETHER);
    anvil.pay(&direct, &late, 0);
    anvil.pay(WHALE, &late, ETHER);
    anvil.withdraw(&anvil.deploy("Mixer").address, &faked, &relayer);
    anvil.relay(&relayed);
    anvil.pay(&relayed, &after_relay, ETHER);
    anvil.mine(20);
    let deploy = |deployer: &String| anvil.deploy_from(deployer, "Suspect");
    let funded = [&direct, &second, &relayed, &after_relay].map(deploy);
    let unfunded = [&relayer, &third, &early, &late, &faked].map(deploy);
    anvil.withdraw(POOL, &late, &relayer);

    let addresses: Vec<&str> = funded.iter().chain(&unfunded).map(|made| made.address.as_str()).collect();
    // Seen as it happens, before the range, and with no range.
    for args in [&["--from-block", "0"][..], &["--from-block", &funded[0].block.to_string()], &addresses] {
        let outcome = scan(&anvil.url, args).exits(1);
        assert_eq!(flagged(&outcome, CREATION), addresses);
        let mut found = alerts(&outcome);
        found.retain(|alert| alert["alert"] == FUNDED && alert["severity"] == "critical");
        found.sort_by_key(|alert| alert["block"].as_u64());
        let sources: Vec<_> = found
            .iter()
            .map(|it| json!([it["address"], it["funding"]["mixer_address"], it["funding"]["via"]]))
            .collect();
        let [a, b, c, d] = &funded.each_ref().map(|made| &made.address);
        assert_eq!(json!(sources), json!([[a, POOL, null], [b, POOL, direct], [c, RELAY, null], [d, RELAY, relayed]]));
        assert_eq!(found[0]["funding"]["transaction"], withdrawal.transaction);
    }
}

#[test]
fn a_capped_log_range_is_narrowed_and_nothing_is_skipped() {
    let anvil = Anvil::with_mixers();
    anvil.withdraw(POOL, &account(1), &account(2));
    anvil.mine(40);
    let made = anvil.deploy_from(&account(1), "Suspect");
    for refusal in [error(-32005, "query returned more than 10000 results"), error(-32602, "no"), (413, String::new())]
    {
        let refused = Arc::new(AtomicUsize::new(0));
        let count = Arc::clone(&refused);
        let proxy = Server::proxy(&anvil, move |method, params| match method {
            "eth_getLogs" if number(&params[0]["toBlock"]) - number(&params[0]["fromBlock"]) >= 5 => {
                count.fetch_add(1, Relaxed);
                Some(refusal.clone())
            }
            // So that only the logs can show it.
            "eth_getBalance" => Some(error(-32000, "missing trie node")),
            _ => None,
        });
        assert_eq!(flagged(&scan(&proxy.url, &[&made.transaction]).exits(1), FUNDED), [made.address.as_str()]);
        assert!(refused.load(Relaxed) > 0);
    }
}

#[test]
fn funding_on_one_chain_counts_on_the_others_and_outlasts_a_restart() {
    let (ethereum, other, folder) = (Anvil::with_mixers(), Anvil::start(8453), Project::empty());
    let [first, second] = [1, 2].map(account);
    // With no old state, the payment can be known only from having been seen.
    let pruned =
        Server::proxy(&ethereum, |method, _| (method == "eth_getBalance").then(|| error(-32000, "missing trie node")));
    let start = || {
        let watcher = Watcher::start(&folder.root, &pruned.url, &["--rpc-url", &other.url]);
        watcher.hears("Watching");
        watcher
    };
    let watcher = start();
    other.pay(WHALE, &first, ETHER);
    other.pay(WHALE, &second, ETHER);
    ethereum.withdraw(POOL, &first, &account(3));
    let made = other.deploy_from(&first, "Suspect").address;
    watcher.expect("new", CREATION, &made);
    let alert = watcher.expect("new", FUNDED, &made);
    assert_eq!([&alert["chain"], &alert["funding"]["chain"]], [8453, 1]);
    ethereum.pay(&first, &second, ETHER);
    watcher.expect("new", CREATION, &ethereum.deploy("Suspect").address);
    drop(watcher);

    let later = other.deploy_from(&second, "Suspect").address;
    let watcher = start();
    let alert = std::iter::repeat_with(|| watcher.next()).find(|it| it["alert"] == FUNDED && it["address"] == later);
    assert_eq!(alert.unwrap()["funding"]["via"], first);
    assert_eq!(flagged(&scan(&other.url, &[&made, &later, "--funding-rpc-url", &ethereum.url]), FUNDED), [made, later]);
}
