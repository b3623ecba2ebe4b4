//! The built-in catalogue, on releases of a real library.

use proptest::prelude::*;
use serde_json::Value;

use super::{function_of, runtime};
use crate::plugins::built_library;
use crate::project::Project;
use crate::tools::{MODES, Mode, Outcome, fixture, tool};

fn using(release: &str, mode: Mode) -> Project {
    let project = Project::foundry(mode, "remappings = ['library/=lib/library/']");
    let library = tool(&format!("openzeppelin/{release}"));
    for file in walkdir::WalkDir::new(library.join("utils")).into_iter().flatten().filter(|it| it.path().is_file()) {
        let path = format!("lib/library/{}", file.path().strip_prefix(&library).unwrap().display());
        project.write(&path, std::fs::read(file.path()).unwrap());
    }
    project.write("src/Drop.sol", fixture("clones/Drop.sol"));
    project
}

fn check(project: &Project, more: &[&str]) -> Outcome {
    project.check(&[&["--rule", "vulnerable-clone"], more].concat())
}

#[test]
fn each_bug_is_found_where_it_is_used_and_no_fix_is() {
    let source = fixture("clones/Drop.sol");
    let (mut function, mut expected) = ("", Vec::new());
    for (text, line) in source.lines().zip(1u64..) {
        function = text.trim().strip_prefix("function ").and_then(|it| it.split('(').next()).unwrap_or(function);
        let ids = text.split_once("//~ ").into_iter().flat_map(|(_, ids)| ids.split(' '));
        expected.extend(ids.map(|id| (id, function, line)));
    }
    for mode in MODES {
        let report = check(&using("4.7.0", mode), &[]).exits(1).json();
        let findings = report["findings"].as_array().unwrap();
        assert_eq!(findings.len(), expected.len(), "{mode:?} {report}");
        for &(id, function, line) in &expected {
            let finding = findings.iter().find(|it| it["message"].as_str().unwrap().contains(id)).unwrap();
            let message = finding["message"].as_str().unwrap();
            assert!(message.contains(" and lacks ") && message.contains("; fixed in @openzeppelin/contracts 4."));
            assert_eq!(function_of(finding), function);
            // Via-IR maps no instruction to a call that it inlines.
            assert!(mode == Mode::ViaIr || finding["location"]["line"] == line, "{mode:?} {finding}");
        }
        assert_eq!(check(&using("4.9.6", mode), &[]).exits(0).places(), [""; 0], "{mode:?}");
    }
}

#[test]
fn it_finds_the_same_linked_in_and_loaded() {
    let project = using("4.7.0", Mode::Optimized);
    let linked = check(&project, &[]).exits(1);
    assert_eq!(check(&project, &["--plugin", &built_library("evmgate-clones-plugin")]).exits(1).stdout, linked.stdout);
}

#[test]
fn the_catalogue_has_twenty_advisories_and_the_shipped_models_vectors() {
    let bugs = Project::empty().run(&["index", "list", "--bugs", "--format", "json"]).exits(0).json();
    let is_advisory = |bug: &&Value| bug["fixed_in"].is_string() && bug["link"].is_string();
    assert!(bugs.as_array().unwrap().iter().filter(is_advisory).count() >= 20);
    assert!(evmgate_clones::Catalogue::built_in().bugs.iter().all(evmgate_clones::Bug::has_current_vectors));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 200, rng_seed: prop::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn damaged_code_is_sketched(noise in prop::collection::vec(any::<(prop::sample::Index, u8)>(), 0..12), mode in 0..3usize) {
        let mut bytes = alloy_primitives::hex::decode(runtime("Bank", MODES[mode])).unwrap();
        noise.into_iter().for_each(|(at, byte)| *at.get_mut(&mut bytes) = byte);
        let runtime = evmgate_evm::Bytecode { bytes: &bytes, ..Default::default() };
        let input = evmgate_evm::Input { name: "", runtime, creation: None, libraries: Vec::new(), signatures: &[] };
        evmgate_evm::lift(&input).view(|view| {
            for function in view.functions.iter() {
                let [first, second] = [(); 2].map(|()| evmgate_clones::Example::new(function));
                assert!(first.is_same_code(&second));
            }
        });
    }
}
