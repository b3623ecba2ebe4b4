//! Webhooks that are particular about what they take.

use std::sync::mpsc::{Receiver, channel};
use std::sync::{Arc, Mutex};

use serde_json::{Value, json};

use super::anvil::{Anvil, WHALE};
use super::servers::Server;
use super::watcher::{DEADLINE, Watcher};
use super::{CREATION, scan, text};
use crate::project::Project;

/// Takes what `refusal` gives no status for.
fn webhook(refusal: impl Fn(&Value) -> Option<u16> + Send + Sync + 'static) -> (Server, Receiver<Value>) {
    let (sender, taken) = channel();
    let server = Server::start(move |_, body| {
        let post: Value = serde_json::from_str(body).unwrap();
        (refusal(&post).unwrap_or_else(|| sender.send(post).map_or(500, |()| 204)), String::new())
    });
    (server, taken)
}

#[test]
fn slack_and_discord_get_a_message_that_fits_and_stays_text() {
    let (anvil, folder) = (Anvil::start(1), Project::empty());
    let made = anvil.deploy("Suspect").address;
    let tag = format!("``` @everyone <!channel> <@1> [a](b) {}", "&😀".repeat(2000));
    folder.write("labels.csv", format!("{WHALE},{tag}\n0xa1b2c3d4e5f60718293a4b5c6d7e8f9012345678,{tag}"));
    let (server, taken) = webhook(|_| None);
    let labels = folder.root.join("labels.csv");
    scan(&anvil.url, &[&made, "--webhook", &server.url, "--labels", labels.to_str().unwrap()]).exits(1);
    let post = taken.recv_timeout(DEADLINE).unwrap();
    for message in ["text", "content"].map(|key| text(&post[key])) {
        assert!(message.starts_with(&format!("```\nhigh[{CREATION}]: {made} on ethereum")), "{message}");
        assert!(message.ends_with(&format!("```\n<https://etherscan.io/address/{made}>")), "{message}");
        assert!(
            message.contains("everyone") && !message.contains("@everyone") && !message.contains("<@1"),
            "{message}"
        );
        assert!(message.matches("```").count() == 2 && message.encode_utf16().count() <= 2000, "{message}");
    }
    assert!(text(&post["text"]).contains("&lt;!channel&gt;"));
    assert_eq!(post["allowed_mentions"], json!({"parse": []}));
}

#[test]
fn an_alert_that_is_always_refused_holds_back_no_other_and_is_kept() {
    for status in [400, 403, 500] {
        let (anvil, folder) = (Anvil::start(31337), Project::empty());
        let made = [(); 3].map(|()| anvil.deploy("Suspect").address);
        let refused = Arc::new(Mutex::new(made[..2].to_vec()));
        let listed = Arc::clone(&refused);
        let (server, taken) =
            webhook(move |post| listed.lock().unwrap().contains(&text(&post["address"])).then_some(status));
        let args =
            ["--from-block", "1", "--webhook", &server.url, "--patience", if status == 400 { "600" } else { "0" }];
        let next = || text(&taken.recv_timeout(DEADLINE).unwrap()["address"]);
        scan(&anvil.url, &args).exits(2).says("did not take 2 alerts");
        assert_eq!(next(), made[2]);

        let watcher = Watcher::start(&folder.root, &anvil.url, &args);
        assert_eq!(next(), made[2]);
        watcher.hears("1.refused.json");
        drop(watcher);
        refused.lock().unwrap().clear();
        let _watcher = Watcher::start(&folder.root, &anvil.url, &args);
        let again = std::iter::repeat_with(next).filter(|address| *address != made[2]);
        assert_eq!(again.take(2).collect::<Vec<_>>(), made[..2]);
    }
}

#[test]
fn a_refused_alert_never_follows_its_withdrawal() {
    let (anvil, folder) = (Anvil::start(31337), Project::empty());
    let (server, taken) = webhook(|post| (post["status"] == "new").then_some(413));
    let watcher = Watcher::start(&folder.root, &anvil.url, &["--webhook", &server.url]);
    let fork = anvil.call("evm_snapshot", json!([]));
    anvil.deploy("Suspect");
    watcher.hears("0.refused.json");
    anvil.call("evm_revert", json!([fork]));
    anvil.mine(2);
    assert_eq!(taken.recv_timeout(DEADLINE).unwrap()["status"], "withdrawn");
    // The queue is posted in order, so by this message the withdrawal has been dealt with.
    anvil.deploy("Suspect");
    watcher.hears("2.refused.json");
    assert!(!folder.root.join(".evmgate-watch/31337.outbox/0.refused.json").exists());
}
