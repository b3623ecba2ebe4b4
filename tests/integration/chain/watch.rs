//! `evmgate watch` on a sound node.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use serde_json::json;

use super::anvil::{Anvil, ETHER, POOL, WHALE, account};
use super::servers::Server;
use super::watcher::Watcher;
use super::{CREATION, FUNDED, text};
use crate::project::Project;
use crate::tools::fixture;

#[test]
fn kills_at_any_moment_lose_no_alert() {
    let (anvil, folder) = (Anvil::start(31337), Project::empty());
    drop(Watcher::start(&folder.root, &anvil.url, &[]));
    let mut missing = Vec::new();
    for round in 0..4 {
        missing.extend((0..3).map(|_| anvil.deploy("Suspect").address));
        anvil.mine(20 * round);
        let watcher = Watcher::start(&folder.root, &anvil.url, &[]);
        missing.push(anvil.deploy("Suspect").address);
        let printed = watcher.kill();
        missing.retain(|address| printed.iter().all(|alert| alert["address"] != *address));
    }
    let watcher = Watcher::start(&folder.root, &anvil.url, &[]);
    while !missing.is_empty() {
        let address = text(&watcher.next()["address"]);
        missing.retain(|it| *it != address);
    }
}

#[test]
fn a_reorganisation_withdraws_and_rescans() {
    let (anvil, folder) = (Anvil::with_mixers(), Project::empty());
    let watcher = Watcher::start(&folder.root, &anvil.url, &[]);
    watcher.expect("new", CREATION, &anvil.deploy("Suspect").address);
    let fork = anvil.call("evm_snapshot", json!([]));
    anvil.withdraw(POOL, &account(1), &account(2));
    let gone = anvil.deploy_from(&account(1), "Suspect").address;
    let raised = [CREATION, FUNDED].map(|name| watcher.expect("new", name, &gone)["id"].clone());

    // The same contract at the same height, from an account that no mixer funded after all.
    anvil.call("evm_revert", json!([fork]));
    anvil.pay(WHALE, &account(1), ETHER);
    let fork = anvil.call("evm_snapshot", json!([]));
    anvil.deploy_from(&account(1), "Suspect");
    assert_eq!([CREATION, FUNDED].map(|name| watcher.expect("withdrawn", name, &gone)["id"].clone()), raised);
    assert_ne!(watcher.expect("new", CREATION, &gone)["id"], raised[0]);
    watcher.expect("new", CREATION, &anvil.deploy("Suspect").address);

    // Once more, while nothing is watching.
    drop(watcher);
    anvil.call("evm_revert", json!([fork]));
    anvil.mine(5);
    let watcher = Watcher::start(&folder.root, &anvil.url, &[]);
    let withdrawn = std::iter::repeat_with(|| watcher.next()).find(|alert| alert["status"] == "withdrawn");
    assert_eq!(withdrawn.unwrap()["address"], gone);
}

#[test]
fn a_reorganisation_that_begins_before_the_watch_did_is_scanned_whole() {
    let (anvil, folder) = (Anvil::start(31337), Project::empty());
    let fork = anvil.call("evm_snapshot", json!([]));
    anvil.mine(4);
    let watcher = Watcher::start(&folder.root, &anvil.url, &[]);
    anvil.call("evm_revert", json!([fork]));
    watcher.expect("new", CREATION, &anvil.deploy("Suspect").address);
}

#[test]
fn code_that_many_accounts_deploy_becomes_known_unless_a_mixer_funds_them() {
    let (anvil, folder) = (Anvil::with_mixers(), Project::empty());
    (1..=3).for_each(|number| drop(anvil.pay(WHALE, &account(number), ETHER)));
    anvil.withdraw(POOL, &account(4), &account(5));
    let watcher = Watcher::start(&folder.root, &anvil.url, &["--learn-after", "2"]);
    for deployer in [1, 1, 1, 2] {
        watcher.expect("new", CREATION, &anvil.deploy_from(&account(deployer), "Suspect").address);
    }
    watcher.hears("now counts as known");
    anvil.deploy_from(&account(3), "Suspect");
    watcher.expect("new", CREATION, &anvil.deploy_from(&account(4), "Suspect").address);
}

#[test]
fn source_that_is_published_later_lowers_the_alert() {
    let (anvil, folder, is_published) = (Anvil::start(10), Project::empty(), Arc::new(AtomicBool::new(false)));
    let published = Arc::clone(&is_published);
    let sourcify = Server::start(move |_, _| {
        (if published.load(Relaxed) { 200 } else { 404 }, json!({"match": "match"}).to_string())
    });
    let watcher = Watcher::start(&folder.root, &anvil.url, &["--sourcify", &sourcify.url]);
    let made = anvil.deploy("Suspect").address;
    let first = watcher.expect("new", CREATION, &made);
    is_published.store(true, Relaxed);
    let second = watcher.expect("updated", CREATION, &made);
    assert_eq!(json!([first["severity"], second["severity"], second["id"]]), json!(["high", "medium", first["id"]]));
}

#[test]
fn one_chain_that_is_down_does_not_stop_another() {
    let (anvil, folder) = (Anvil::start(31337), Project::empty());
    let refusing = Server::start(|_, _| (401, String::new()));
    folder.run(&["watch", "--rpc-url", &refusing.url]).exits(2).says("HTTP status 401");
    let watcher = Watcher::start(&folder.root, &refusing.url, &["--rpc-url", &anvil.url]);
    watcher.expect("new", CREATION, &anvil.deploy("Suspect").address);
}

#[test]
fn a_checkpoint_is_never_shared_or_silently_replaced() {
    let (anvil, folder) = (Anvil::start(31337), Project::empty());
    let watch = || folder.run(&["watch", "--rpc-url", &anvil.url]).exits(2);
    let watcher = Watcher::start(&folder.root, &anvil.url, &[]);
    watch().says("another evmgate is using it");
    drop(watcher);
    folder.write(".evmgate-watch/31337.json", r#"{"version": 1, "next_bl"#);
    watch().says("31337.json: it is damaged");
    folder.write(".evmgate-watch/31337.json", r#"{"version": 99}"#);
    watch().says("needs a newer evmgate");
}

#[test]
fn a_checkpoint_of_version_1_opens_whole() {
    let (anvil, folder) = (Anvil::start(31337), Project::empty());
    let saved = fixture("chain/checkpoint-1.json");
    folder.write(".evmgate-watch/31337.json", &saved);
    let saved: serde_json::Value = serde_json::from_str(&saved).unwrap();
    anvil.mine(3);
    let watcher = Watcher::start(&folder.root, &anvil.url, &[]);
    assert_eq!(watcher.next(), saved["unsent"][0]);
    assert_eq!(watcher.next(), saved["recent"][0]["withdrawals"][0]);
}
