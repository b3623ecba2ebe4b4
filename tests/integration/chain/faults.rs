//! Nodes and webhooks that fail.

use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::channel;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use serde_json::{Value, json};

use super::anvil::{Anvil, POOL, account};
use super::servers::{Server, error, result};
use super::watcher::{DEADLINE, Watcher};
use super::{CREATION, FUNDED, alerts, flagged, scan};
use crate::project::Project;

const KEY: &str = "k3y-0f-the-n0de";

#[test]
fn every_request_may_fail_at_first_and_the_alerts_are_the_same() {
    let anvil = Anvil::with_mixers();
    anvil.withdraw(POOL, &account(1), &account(2));
    anvil.deploy_from(&account(1), "Suspect");
    anvil.make("Suspect", 0, false);
    let sound = scan(&anvil.url, &["--from-block", "2"]).exits(1);
    assert_eq!((flagged(&sound, CREATION).len(), flagged(&sound, FUNDED).len()), (2, 1));
    let faults = [
        (429, "slow down".to_owned()),
        (200, r#"{"jsonrpc":"2.0","id":1,"resu"#.to_owned()),
        error(-32005, "limit exceeded"),
        error(-32603, "internal error"),
        result(Value::Null),
    ];
    std::thread::scope(|scope| {
        for fault in faults {
            let seen = Mutex::new(HashMap::new());
            let proxy = Server::proxy(&anvil, move |method, params| {
                seen.lock().unwrap().insert(format!("{method}{params}"), ()).is_none().then(|| fault.clone())
            });
            scope.spawn(|| assert_eq!(alerts(&scan(&{ proxy }.url, &["--from-block", "2"]).exits(1)), alerts(&sound)));
        }
    });
}

#[test]
fn a_time_out_and_empty_traces_are_asked_again() {
    let anvil = Anvil::start(31337);
    let (made, _) = anvil.make("Suspect", 0, false);
    let faults = Mutex::new(vec!["eth_getBlockByNumber", "debug_traceBlockByNumber", "trace_block"]);
    let proxy = Server::proxy(&anvil, move |method, _| {
        faults.lock().unwrap().extract_if(.., |it| *it == method).next()?;
        std::thread::sleep(Duration::from_secs(if method == "eth_getBlockByNumber" { 6 } else { 0 }));
        Some(result(json!([])))
    });
    assert_eq!(flagged(&scan(&proxy.url, &["--from-block", "2"]).exits(1), CREATION), [made.address]);
}

#[test]
fn a_scan_that_is_cut_short_says_where_and_goes_on_from_its_checkpoint() {
    let (anvil, folder) = (Anvil::start(31337), Project::empty());
    let made: Vec<_> = (0..3).map(|_| anvil.deploy("Suspect").address).collect();
    let stuck = Server::proxy(&anvil, |method, params| {
        (method.contains("trace") && params[0] == "0x2").then(|| (503, String::new()))
    });
    let args = ["--from-block", "1", "--patience", "0", "--checkpoint", folder.root.to_str().unwrap()];
    assert_eq!(flagged(&scan(&stuck.url, &args).exits(2).says("complete only before block 2"), CREATION), made[..1]);
    assert_eq!(flagged(&scan(&anvil.url, &args).exits(1), CREATION), made[1..]);
    assert_eq!(flagged(&scan(&anvil.url, &args).exits(1), CREATION), made);
}

#[test]
fn watch_waits_out_an_outage_and_never_shows_the_key() {
    let (anvil, folder, is_down) = (Anvil::start(31337), Project::empty(), Arc::new(AtomicBool::new(false)));
    let down = Arc::clone(&is_down);
    let proxy = Server::proxy(&anvil, move |method, _| {
        (down.load(Relaxed) && method != "eth_blockNumber").then(|| error(-32005, &format!("rate limit of /v3/{KEY}")))
    });
    let url = format!("{}/v3/{KEY}?key={KEY}", proxy.url.replace("://", &format!("://user:{KEY}@")));
    let watcher = Watcher::start(&folder.root, &url, &["--patience", "0"]);
    is_down.store(true, Relaxed);
    let made = anvil.deploy("Suspect").address;
    let mut shown = watcher.hears("is waiting at block") + &scan(&url, &[&made, "--patience", "0"]).exits(2).stderr;
    is_down.store(false, Relaxed);
    shown += &watcher.expect("new", CREATION, &made).to_string();
    drop(watcher);
    for file in
        walkdir::WalkDir::new(&folder.root).into_iter().map(Result::unwrap).filter(|it| it.file_type().is_file())
    {
        shown += &std::fs::read_to_string(file.path()).unwrap();
    }
    shown += &scan(&url.replace("http", "ws"), &[&made]).exits(2).stderr;
    assert!(shown.contains("rate limit of /v3/***") && shown.contains("next_block") && !shown.contains(KEY), "{shown}");
}

#[test]
fn a_webhook_gets_each_alert_despite_refusals_and_a_kill() {
    let (anvil, folder, is_up) = (Anvil::start(31337), Project::empty(), Arc::new(AtomicBool::new(false)));
    let (up, (sender, taken)) = (Arc::clone(&is_up), channel());
    let webhook = Server::start(move |_, body| match up.load(Relaxed) {
        true => (sender.send(serde_json::from_str::<Value>(body).unwrap()).map_or(500, |()| 204), String::new()),
        false => (500, String::new()),
    });
    let url = format!("{}/{KEY}", webhook.url);
    let watcher = Watcher::start(&folder.root, &anvil.url, &["--webhook", &url]);
    let printed = [(); 2].map(|()| watcher.expect("new", CREATION, &anvil.deploy("Suspect").address));
    assert!(!watcher.hears("did not take an alert").contains(KEY));
    drop(watcher);
    scan(&anvil.url, &["--from-block", "0", "--webhook", &url, "--patience", "0"])
        .exits(2)
        .says("did not take an alert");
    is_up.store(true, Relaxed);
    let _watcher = Watcher::start(&folder.root, &anvil.url, &["--webhook", &url]);
    for printed in printed {
        let posted = taken.recv_timeout(DEADLINE).unwrap();
        printed.as_object().unwrap().iter().for_each(|(key, value)| assert_eq!(&posted[key], value, "{key}"));
    }
}
