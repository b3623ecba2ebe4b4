//! `evmgate scan` on a sound node.

use serde_json::json;

use super::anvil::{Anvil, WHALE, account};
use super::servers::Server;
use super::{CREATION, alerts, flagged, runtime, scan};
use crate::project::Project;

#[test]
fn an_address_a_transaction_and_a_range_give_the_same_whole_alert() {
    let anvil = Anvil::start(56);
    anvil.deploy("Token");
    let made = anvil.deploy("Suspect");
    anvil.mine(3);
    let found = alerts(&scan(&anvil.url, &["--from-block", "0"]).exits(1).says("Scanned 2 contracts on bsc: 1 alert"));
    let [alert] = &found[..] else { panic!("{found:?}") };
    let expected = json!({
        "alert": CREATION, "severity": "high", "status": "new", "type": "suspicious", "stage": "preparation", "chain": 56,
        "address": made.address, "deployer": WHALE, "block": made.block, "transaction": made.transaction,
        "explorer": format!("https://bscscan.com/address/{}", made.address),
    });
    expected.as_object().unwrap().iter().for_each(|(key, value)| assert_eq!(&alert[key], value, "{key}"));
    assert!(
        alert["score"].as_f64() > alert["threshold"].as_f64() && alert["features"][0]["weight"].as_f64() > Some(0.0)
    );
    let holds =
        |key: &str, item| assert!(alert[key].as_array().unwrap().contains(&item), "no {item} in {}", alert[key]);
    holds(
        "selectors",
        json!({"selector": "84800812", "name": "pancakeCall(address,uint256,uint256,bytes)", "own": true}),
    );
    holds("selectors", json!({"selector": "bc25cf77", "name": "skim(address)", "own": false}));
    holds(
        "addresses",
        json!({"address": "0xa1b2c3d4e5f60718293a4b5c6d7e8f9012345678", "found_in": ["code"], "tags": ["account"]}),
    );
    holds(
        "addresses",
        json!({"address": "0xe1b2c3d4e5f60718293a4b5c6d7e8f9012345678", "found_in": ["code", "storage"], "tags": ["account"]}),
    );
    holds("addresses", json!({"address": WHALE, "found_in": ["storage"], "tags": ["deployer", "account"]}));
    for target in [made.address.to_uppercase(), made.transaction] {
        assert_eq!(alerts(&scan(&anvil.url, &[&target]).exits(1)), found);
    }
}

#[test]
fn disguises_hide_nothing_and_ordinary_code_is_quiet() {
    let anvil = Anvil::start(31337);
    for name in ["Token", "Empty", "Counter", "Shop", "HonestBorrower", "Factory", "Mixer"] {
        anvil.deploy_for("Upgradeable", &anvil.deploy(name).address);
    }
    anvil.send(WHALE, None, 1, &super::creation("Suspect"));
    scan(&anvil.url, &["--from-block", "0"]).exits(0).says("Scanned 14 contracts on chain 31337: 0 alerts");
    let everything = scan(&anvil.url, &["--from-block", "0", "--to-block", "6", "--threshold", "0"]).exits(1);
    assert_eq!(alerts(&everything).iter().map(|it| it["block"].clone()).collect::<Vec<_>>(), [3, 5, 6]);
    let names =
        ["WithTokenSelectors", "WithWholeToken", "WithForwarder", "InConstructor", "TokenFromConstructor", "Reenterer"];
    let suspects = names.map(|name| anvil.deploy(name).address);
    assert_eq!(flagged(&scan(&anvil.url, &["--from-block", "0"]).exits(1), CREATION), suspects);
}

#[test]
fn proxies_and_delegated_accounts_are_followed() {
    let anvil = Anvil::start(31337);
    let suspect = anvil.deploy("Suspect").address;
    let upgradeable = anvil.deploy_for("Upgradeable", &suspect);
    let beaconed = anvil.deploy_for("Beaconed", &anvil.deploy_for("Beacon", &suspect));
    let minimal = |target: &str| format!("363d3d373d3d3d363d73{}5af43d82803e903d91602b57fd5bf3", &target[2..]);
    let [clone, delegated, twice, circle] = [1, 2, 3, 4].map(account);
    anvil.set_code(&clone, &minimal(&suspect));
    anvil.set_code(&delegated, &format!("ef0100{}", &clone[2..]));
    anvil.set_code(&twice, &format!("ef0100{}", &delegated[2..]));
    anvil.set_code(&circle, &minimal(&circle));
    let cases = [
        (upgradeable, json!(["upgradeable-proxy"])),
        (beaconed, json!(["beacon-proxy"])),
        (anvil.deploy_for("SlotZero", &suspect), json!(["other-proxy"])),
        (delegated, json!(["delegated-account", "minimal-proxy"])),
    ];
    for (address, proxies) in cases {
        let alert = &alerts(&scan(&anvil.url, &[&address]).exits(1))[0];
        assert_eq!(
            [&alert["address"], &alert["implementation"], &alert["proxies"]],
            [&json!(address), &json!(suspect), &proxies]
        );
    }
    scan(&anvil.url, &[&twice, &circle]).exits(0);
}

#[test]
fn factories_are_seen_through_either_kind_of_trace_and_their_absence_fails() {
    let anvil = Anvil::start(31337);
    let direct = anvil.deploy("Suspect").address;
    anvil.make("Suspect", 1, true);
    // Deeper than a JSON parser's usual limit.
    let (made, factory) = anvil.make("Suspect", 80, false);
    for missing in [&["trace_"], &["debug_"]] {
        let outcome = scan(&Server::without(&anvil, missing).url, &["--from-block", "0"]).exits(1);
        assert_eq!(flagged(&outcome, CREATION), [direct.as_str(), &made.address]);
        assert_eq!([&alerts(&outcome)[1]["deployer"], &alerts(&outcome)[1]["factory"]], [WHALE, &factory]);
        assert!(!outcome.stderr.contains("traces"));
    }
    for missing in [&["trace_", "debug_"][..], &["trace_", "debug_", "eth_getBlockReceipts"]] {
        let outcome = scan(&Server::without(&anvil, missing).url, &["--from-block", "0"]).exits(2);
        assert_eq!(
            flagged(&outcome.says("no traces, so contracts made by factories are not seen"), CREATION),
            [direct.as_str()]
        );
    }
}

#[test]
fn the_other_detectors_run_too() {
    let anvil = Anvil::start(31337);
    let bank = anvil.deploy("Bank").address;
    let found = alerts(&scan(&anvil.url, &[&bank, "--detector", "graph"]).exits(1));
    assert_eq!(
        [&found[0]["alert"], &found[0]["severity"], &found[0]["functions"][0]],
        ["reentrancy", "high", "withdraw()"]
    );
    scan(&anvil.url, &[&bank, "--detector", "graph", "--fail-on", "never"]).exits(0);
    scan(&anvil.url, &[&bank, "--detector", "grape"]).exits(2).says("no detector `grape`");
}

#[test]
fn shards_add_up_to_the_whole_range() {
    let anvil = Anvil::start(31337);
    let made: Vec<_> = (0..7).map(|_| anvil.deploy("Suspect").address).collect();
    let shard = |part| flagged(&scan(&anvil.url, &["--from-block", "1", "--to-block", "7", "--shard", part]), CREATION);
    assert_eq!(["1/3", "2/3", "3/3"].map(shard).concat(), made);
}

#[test]
fn what_cannot_be_scanned_is_exit_2_and_stops_nothing_else() {
    let anvil = Anvil::start(31337);
    let suspect = anvil.deploy("Suspect").address;
    assert_eq!(flagged(&scan(&anvil.url, &[WHALE, &suspect]).exits(2).says("has no code"), CREATION), [suspect]);
    scan(&anvil.url, &["0x1234"]).exits(2).says("neither an address");
    scan(&anvil.url, &["--from-block", "0", "--to-block", "9"]).exits(2).says("past the node's latest");
    scan(&anvil.url, &["--from-block", "1", "--to-block", "0"]).exits(2).says("is after");
    scan(&anvil.url, &["--from-block", "1", "--threshold", "1=2"]).exits(2).says("no number from 0 to 1");
}

#[test]
fn thresholds_labels_known_code_and_verified_source_quieten_alerts() {
    let (anvil, folder) = (Anvil::start(137), Project::empty());
    let (suspect, shop) = (anvil.deploy("Suspect").address, anvil.deploy("Shop").address);
    let path = |name: &str| folder.root.join(name).display().to_string();
    scan(&anvil.url, &[&shop, "--threshold", "1=0"]).exits(0);
    scan(&anvil.url, &[&shop, "--threshold", "1", "--threshold", "Polygon=0"]).exits(1);

    folder.write(
        "labels.csv",
        format!("\u{feff}Address,Tag,Role\r\n{},\"Ours, née Theirs\",Trusted\r\n", WHALE.to_uppercase()),
    );
    let labelled = [suspect.as_str(), "--labels", &path("labels.csv")];
    assert_eq!(scan(&anvil.url, &labelled).exits(0).stdout, "");
    let alert = &alerts(&scan(&anvil.url, &[&labelled[..], &["--min-level", "note"]].concat()).exits(0))[0];
    assert_eq!([&alert["severity"], &alert["deployer_tags"][0]], ["low", "Ours, née Theirs"]);
    folder.write("labels.csv", format!("{WHALE},ours,trustd"));
    scan(&anvil.url, &labelled).exits(2).says("labels.csv: line 1");

    let wanted = format!("/server/v2/contract/137/{suspect}");
    let sourcify = Server::start(move |path, _| match path.to_lowercase() == wanted {
        true => (200, json!({"match": "exact_match"}).to_string()),
        false => (404, json!({"match": null}).to_string()),
    });
    let severity = |url: &str| alerts(&scan(&anvil.url, &[&suspect, "--sourcify", url]))[0]["severity"].clone();
    assert_eq!([severity(&format!("{}/server/", sourcify.url)), severity(&sourcify.url)], ["medium", "high"]);
    assert_eq!(severity(&Server::start(|_, _| (500, String::new())).url), "high");

    folder.write("ours.hex", runtime("Suspect"));
    folder.run(&["malicious", "known", "add", "ours.hex", "--list", "list.txt"]).exits(0);
    scan(&anvil.url, &[&suspect, "--known", &path("list.txt")]).exits(0);
}
