//! The detector in `evmgate check`, and `evmgate malicious`.

use std::collections::BTreeMap;

use evmgate_tfidf::{Fingerprint, KnownCode, Model};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::{creation, runtime, text};
use crate::project::Project;
use crate::tools::{Mode, Outcome, evmgate, fixture};

const CHECK: [&str; 6] = ["check", "code", "--detector", "tfidf", "--format", "json"];

fn folder_of(names: &[&str], code: fn(&str) -> String) -> Project {
    let folder = Project::empty();
    for name in names {
        folder.write(&format!("code/{name}.hex"), code(name));
    }
    folder
}

/// Each reported file's name and score.
fn scores(outcome: &Outcome) -> BTreeMap<String, f64> {
    let report = outcome.json();
    let entry = |finding: &serde_json::Value| {
        let name = text(&finding["location"]["path"]).replace("code/", "").replace(".hex", "");
        (name, finding["scores"]["tfidf"].as_f64().unwrap())
    };
    report["findings"].as_array().unwrap().iter().map(entry).collect()
}

fn reported(outcome: &Outcome) -> Vec<String> {
    scores(outcome).into_keys().collect()
}

#[test]
fn bare_code_is_judged_the_same_linked_in_and_loaded() {
    let names = ["Counter", "InConstructor", "Shop", "Suspect", "Token", "Upgradeable", "WithWholeToken"];
    let library = crate::plugins::built_library("evmgate-tfidf-plugin");
    for code in [runtime, creation] {
        let folder = folder_of(&names, code);
        let linked = folder.run(&CHECK).exits(0);
        assert_eq!(reported(&linked), ["InConstructor", "Suspect", "WithWholeToken"]);
        assert!(linked.stdout.contains("`swap`"));
        let with_notes = |more: &[&str]| folder.run(&[&CHECK[..], &["--min-level", "note"], more].concat()).stdout;
        assert_eq!(with_notes(&["--plugin", &library]), with_notes(&[]));
    }
}

#[test]
fn a_project_is_quiet_but_for_its_suspects_and_then_for_those_too_once_known() {
    let project = Project::foundry(Mode::Plain, "");
    project.write("src/Contracts.sol", fixture("chain/Contracts.sol"));
    let contracts = || {
        let report = project.check(&["--detector", "tfidf"]).exits(0).json();
        report["findings"]
            .as_array()
            .unwrap()
            .iter()
            .map(|it| text(&it["entry_points"][0]["contract"]))
            .collect::<Vec<_>>()
    };
    let mut found = contracts();
    found.retain(|name| name != "Reenterer");
    assert_eq!(
        found,
        ["Suspect", "InConstructor", "WithTokenSelectors", "WithWholeToken", "TokenFromConstructor", "WithForwarder"]
    );
    project.run(&["malicious", "known", "add"]).exits(0);
    assert_eq!(contracts(), [""; 0]);
    project.run(&["malicious", "known", "remove", "InConstructor"]).exits(0).says("Removed");
    assert_eq!(contracts(), ["InConstructor"]);
    assert!(project.run(&["malicious", "known", "list"]).stdout.contains(" Suspect\n"));
    project.write(".evmgate/tfidf/known.txt", "Suspect\n");
    project.check(&["--detector", "tfidf"]).exits(2).says("known.txt: line 1");
}

#[test]
fn a_model_trained_on_a_users_labels_follows_them_and_keeps_the_rest() {
    let folder = folder_of(&["Shop", "Reenterer", "Suspect", "Counter"], runtime);
    let train =
        ["malicious", "train", "--malicious", "code/Shop.hex", "--benign", "code/Reenterer.hex", "-o", "own.bin"];
    folder.run(&train).exits(0).says("Wrote own.bin");
    let with_model = || Outcome::of(evmgate(&folder.root).args(CHECK).env("EVMGATE_MALICIOUS_MODEL", "own.bin"), "");
    assert_eq!(reported(&folder.run(&CHECK)), ["Reenterer", "Suspect"]);
    assert_eq!(reported(&with_model()), ["Shop", "Suspect"]);

    let model = std::fs::read(folder.root.join("own.bin")).unwrap();
    folder.run(&train).exits(0);
    assert!(model == std::fs::read(folder.root.join("own.bin")).unwrap());
    folder.write("own.bin", &model[..model.len() - 20]);
    with_model().exits(2).says("own.bin: the model is damaged");
}

#[test]
fn a_fingerprint_ignores_what_deployment_fills_in_and_nothing_else() {
    let of = |hex: &str| Fingerprint::of(&alloy_primitives::hex::decode(hex).unwrap()).to_string();
    let suspect = runtime("Suspect");
    let hash = suspect.rfind("697066735822").unwrap() + 20;
    assert_eq!(of(&suspect), of(&format!("{}00000000{}", &suspect[..hash], &suspect[hash + 8..])));
    assert_ne!(of(&suspect), of(&suspect.replace("a1b2c3d4", "a1b2c3d5")));
    let immutable = format!("7f{}", "0".repeat(64));
    assert_eq!(of(&runtime("Shop")), of(&runtime("Shop").replace(&immutable, &format!("7f{}", "1".repeat(64)))));
    assert!(runtime("Shop").contains(&immutable));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 200, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn damaged_code_gets_a_probability(cut: prop::sample::Index, noise in prop::collection::vec(any::<(prop::sample::Index, u8)>(), 0..30)) {
        let mut code = alloy_primitives::hex::decode(creation("WithWholeToken")).unwrap();
        noise.iter().for_each(|(at, byte)| *at.get_mut(&mut code) = *byte);
        let bytes = |bytes| evmgate_evm::Bytecode { bytes, ..Default::default() };
        let runtime = evmgate_evm::deployed_code(&code).unwrap_or(&code);
        let input = evmgate_evm::Input { runtime: bytes(&runtime[..cut.index(runtime.len() + 1)]), creation: Some(bytes(&code)), ..Default::default() };
        let verdict = evmgate_evm::lift(&input).view(|view| Model::built_in().judge(view, &KnownCode::default()));
        prop_assert!(verdict.is_none_or(|it| (0.0..=1.0).contains(&it.score) && it.describe().contains("scores")));
    }
}
