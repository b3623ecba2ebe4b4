//! Nodes that are up, and withhold traces or logs.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use serde_json::json;

use super::anvil::{Anvil, ETHER, POOL, WHALE, account};
use super::servers::{Answer, Server, error};
use super::watcher::Watcher;
use super::{CREATION, FUNDED, INCOMPLETE, flagged, scan};
use crate::project::Project;

/// Answers requests for traces with `fault` while the switch is on.
fn withholding(anvil: &Anvil, fault: Answer) -> (Server, Arc<AtomicBool>) {
    let switch = Arc::new(AtomicBool::new(true));
    let is_on = Arc::clone(&switch);
    (
        Server::proxy(anvil, move |method, _| (method.contains("trace") && is_on.load(Relaxed)).then(|| fault.clone())),
        switch,
    )
}

#[test]
fn without_traces_only_what_cannot_have_made_a_contract_passes() {
    let anvil = Anvil::start(31337);
    let plain = [anvil.deploy("Token"), anvil.deploy("Factory"), anvil.pay(WHALE, &account(1), ETHER)];
    let (made, _) = anvil.make("Suspect", 0, false);
    // A constructor that makes an empty contract.
    let parent = anvil.send(WHALE, None, 0, "5f5f5ff000");
    let node = Server::without(&anvil, &["trace_", "debug_"]);
    let scan = |args: &[&str]| scan(&node.url, &[args, &["--patience", "0"]].concat());
    scan(&plain.each_ref().map(|it| it.transaction.as_str())).exits(0);
    scan(&["--from-block", "0", "--to-block", "4"]).exits(0);
    for target in [&[made.transaction.as_str()][..], &[&parent.transaction], &["--from-block", "0"]] {
        scan(target).exits(2).says("may have made some");
        scan(&[target, &["--no-traces"]].concat()).exits(0);
    }
}

#[test]
fn watch_moves_past_a_block_without_traces_says_so_and_comes_back_for_it() {
    let faults = [error(-32000, "execution timeout"), error(-32601, "no"), (403, String::new()), (504, String::new())];
    let case = |fault: Answer| {
        let (anvil, folder) = (Anvil::start(31337), Project::empty());
        let (node, switch) = withholding(&anvil, fault);
        let watcher = Watcher::start(&folder.root, &node.url, &["--patience", "0"]);
        let (made, factory) = anvil.make("Suspect", 0, false);
        assert_eq!(watcher.expect("new", INCOMPLETE, &factory)["transaction"], made.transaction);
        watcher.expect("new", CREATION, &anvil.deploy("Suspect").address);
        drop(watcher);
        switch.store(false, Relaxed);
        let watcher = Watcher::start(&folder.root, &node.url, &[]);
        // The kill may repeat the last alert.
        std::iter::repeat_with(|| watcher.next()).find(|alert| alert["address"] == made.address);
    };
    std::thread::scope(|scope| faults.map(|fault| drop(scope.spawn(move || case(fault)))));
}

#[test]
fn a_refusal_that_passes_does_not_turn_traces_off() {
    let (anvil, folder, refusals) = (Anvil::start(31337), Project::empty(), AtomicUsize::new(0));
    let node = Server::proxy(&anvil, move |method, _| match method {
        "trace_block" => Some(error(-32601, "Method not found")),
        "debug_traceBlockByNumber" if refusals.fetch_add(1, Relaxed) == 0 => Some((403, String::new())),
        _ => None,
    });
    let watcher = Watcher::start(&folder.root, &node.url, &[]);
    watcher.expect("new", CREATION, &anvil.make("Suspect", 0, false).0.address);

    let (node, switch) = withholding(&anvil, (403, String::new()));
    drop(watcher);
    let watcher = Watcher::start(&folder.root, &node.url, &["--patience", "0"]);
    anvil.deploy("Token");
    watcher.hears("no traces");
    switch.store(false, Relaxed);
    let made = anvil.make("Suspect", 0, false).0.address;
    std::iter::repeat_with(|| watcher.next()).find(|alert| alert["address"] == made);
}

#[test]
fn one_costly_transaction_does_not_hide_the_rest_of_its_block() {
    let anvil = Anvil::start(31337);
    let (made, _) = anvil.make("Suspect", 0, false);
    let lone = |is_costly: bool| {
        Server::proxy(&anvil, move |method, params| {
            let is_lone = method == "debug_traceTransaction" && params[1]["timeout"] != json!(null);
            (method.contains("trace") && (is_costly || !is_lone)).then(|| error(-32000, "execution timeout"))
        })
    };
    let args = ["--from-block", "1", "--patience", "0"];
    assert_eq!(flagged(&scan(&lone(false).url, &args).exits(1), CREATION), [made.address]);
    let later = anvil.deploy("Suspect").address;
    assert_eq!(flagged(&scan(&lone(true).url, &args).exits(2).says("no traces of block 2"), CREATION), [later]);
}

#[test]
fn logs_or_receipts_that_are_always_over_the_limit_stop_nothing() {
    let anvil = Anvil::with_mixers();
    let refusing = |methods: &'static [&str]| {
        Server::proxy(&anvil, |method, _| methods.contains(&method).then(|| error(-32005, "limit exceeded")))
    };
    let (node, folder) = (refusing(&["eth_getLogs"]), Project::empty());
    let watcher = Watcher::start(&folder.root, &node.url, &["--patience", "600"]);
    anvil.withdraw(POOL, &account(1), &account(2));
    let [relayers, funded] = [2, 1].map(|number| anvil.deploy_from(&account(number), "Suspect").address);
    watcher.expect("new", CREATION, &relayers);
    watcher.expect("new", CREATION, &funded);
    watcher.expect("new", FUNDED, &funded);
    assert_eq!(
        flagged(&scan(&node.url, &["--from-block", "2", "--patience", "0"]).exits(1), FUNDED),
        [funded.as_str()]
    );

    let node = refusing(&["eth_getLogs", "eth_getBlockReceipts", "eth_getTransactionReceipt"]);
    let folder = Project::empty();
    anvil.mine(1);
    let watcher = Watcher::start(&folder.root, &node.url, &["--patience", "0", "--no-traces"]);
    watcher.expect("new", CREATION, &anvil.deploy("Suspect").address);
}

#[test]
fn an_alert_whose_block_comes_back_has_a_new_id() {
    let (first, second, folder) = (Anvil::start(31337), Anvil::start(31337), Project::empty());
    let made = first.deploy("Suspect").address;
    second.deploy("Token");
    // One node that is on either branch. It has lost its genesis, so the branches count as one chain.
    let (switch, other) = (Arc::new(AtomicBool::new(false)), evmgate_chain::Endpoint::new(&second.url).unwrap());
    let is_on_second = Arc::clone(&switch);
    let node = Server::proxy(&first, move |method, params| {
        if method == "eth_getBlockByNumber" && params[0] == "0x0" {
            return Some(error(4444, "pruned history unavailable"));
        }
        let request = json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}).to_string();
        let ask = || other.post_json(request.as_bytes(), super::watcher::DEADLINE).ok();
        is_on_second.load(Relaxed).then(ask)?.map(|reply| (200, String::from_utf8(reply.body).unwrap()))
    });
    let mut seen = std::collections::BTreeSet::new();
    let mut watcher = Watcher::start(&folder.root, &node.url, &[]);
    for round in 0..3 {
        // A kill may repeat the last alert.
        let mut next = |status: &str| {
            let is_unseen = |it: &serde_json::Value| seen.insert(json!([it["id"], it["status"]]).to_string());
            let alert = std::iter::repeat_with(|| watcher.next()).find(is_unseen).unwrap();
            assert_eq!([&alert["status"], &alert["address"]], [status, &made]);
            alert["id"].clone()
        };
        let id = next("new");
        switch.store(true, Relaxed);
        assert_eq!(next("withdrawn"), id);
        if round == 1 {
            drop(watcher);
            watcher = Watcher::start(&folder.root, &node.url, &[]);
        }
        switch.store(false, Relaxed);
    }
}
