//! Foundry projects, built by the real forge.

use crate::project::{Project, awkward_vault, foundry_toml, vault};
use crate::tools::{self, MODES, Mode, Outcome, evmgate, tool};

const HEADER: &str = "// SPDX-License-Identifier: MIT\npragma solidity ^0.8.0;\n";
const NONE: [&str; 0] = [];

fn flawed() -> Project {
    let project = Project::foundry(Mode::Plain, "");
    project.write("src/Vault.sol", vault("Vault", true));
    project
}

#[test]
fn a_bug_fails_the_check_and_its_fix_passes() {
    let project = flawed();
    project.check(&["--no-build"]).exits(2).says("`Vault` has no artifact");
    assert_eq!(project.check(&[]).exits(1).says("forge build").places(), ["src/Vault.sol:9:23"]);
    assert!(!project.check(&[]).exits(1).stderr.contains("forge build"));
    project.check(&["--fail-on", "never"]).exits(0);
    assert!(tools::run(&project.root.join("src"), &[]).exits(1).stdout.contains("--> Vault.sol:9:23"));

    project.write("src/Vault.sol", vault("Vault", false));
    project
        .check(&["--no-build", "--fail-on", "never"])
        .exits(2)
        .says("src/Vault.sol: it has changed since the last build");
    assert_eq!(project.check(&[]).exits(0).checked(), ["Vault"]);
}

#[test]
fn places_are_right_under_each_setting_with_crlf_and_non_ascii_text() {
    for mode in MODES {
        let project = Project::foundry(mode, "");
        let outcome = project.write("src/Vault.sol", awkward_vault()).check(&[]).exits(1);
        assert_eq!(outcome.places(), ["src/Vault.sol:10:33"], "{mode:?}");
        let lines: Vec<_> = outcome.json()["findings"][0]["evidence"]
            .as_array()
            .unwrap()
            .iter()
            .map(|it| it["location"]["line"].clone())
            .collect();
        assert_eq!(lines, [9, 10, 11], "{mode:?}");
    }
}

#[test]
fn source_ids_are_those_of_each_artifacts_own_build() {
    let project = Project::foundry(Mode::Optimized, "");
    project
        .write("src/A.sol", vault("A", false))
        .write("src/base/Z.sol", vault("Z", true).replace("contract Z", "abstract contract Z"));
    project.write("src/M.sol", format!("{HEADER}import './base/Z.sol';\ncontract M is Z {{}}\ncontract N is Z {{}}"));
    project.check(&[]).exits(1);
    project.write("src/B.sol", format!("\n\n{}", vault("B", true))).write("src/A.sol", vault("A2", false));
    let expected = ["src/B.sol:11:23", "src/base/Z.sol:9:23"];
    let outcome = project.check(&[]).exits(1);
    assert!(project.root.join("out/build-info").read_dir().unwrap().count() > 1);
    assert_eq!(
        (outcome.places(), outcome.checked()),
        (expected.map(String::from).into(), ["A2", "B", "M", "N"].map(String::from).into())
    );
    assert_eq!(outcome.json()["findings"][1]["entry_points"].as_array().unwrap().len(), 2);

    project.remove("cache");
    assert_eq!(project.check(&["--no-build"]).exits(1).places(), expected);
    assert_eq!(project.check(&["--no-build", "src/base"]).exits(1).places(), expected[1..]);
    assert_eq!(project.check(&["--no-build", "out/B.sol/B.json"]).exits(1).places(), expected[..1]);
    assert_eq!(project.check(&["--no-build", "src/A.sol"]).exits(0).checked(), ["A2"]);
}

#[test]
fn a_deleted_contracts_artifact_gives_no_finding() {
    let project = flawed();
    project.write("src/Safe.sol", vault("Safe", false)).check(&[]).exits(1);
    project.remove("src/Vault.sol");
    assert!(project.root.join("out/Vault.sol/Vault.json").exists());
    assert_eq!(project.check(&["--no-build"]).exits(0).checked(), ["Safe"]);
    project.check(&["out/Vault.sol/Vault.json"]).exits(2).says("left over");
}

#[test]
fn same_named_files_and_contracts_stay_apart() {
    let project = Project::foundry(Mode::Plain, "");
    project.write("src/a/Same.sol", vault("Same", false)).write("src/b/Same.sol", vault("Same", true));
    assert_eq!(project.check(&[]).exits(1).places(), ["src/b/Same.sol:9:23"]);
}

#[test]
fn profiles_and_custom_folders() {
    let project = Project::foundry(
        Mode::Plain,
        "src = 'code'\nout = 'build/a'\ncache_path = 'build/c'\n[profile.ci]\nsrc = 'other'\nout = 'build/b'",
    );
    project.write("code/Safe.sol", vault("Safe", false)).write("other/Vault.sol", vault("Vault", true));
    assert_eq!(project.check(&[]).exits(0).checked(), ["Safe"]);
    let with_profile = Outcome::of(evmgate(&project.root).args(["--format", "json"]).env("FOUNDRY_PROFILE", "ci"), "");
    assert_eq!(with_profile.exits(1).places(), ["other/Vault.sol:9:23"]);
    // The one cache now describes the other profile's folder.
    assert_eq!(project.check(&["--no-build"]).exits(0).checked(), ["Safe"]);
    assert_eq!(project.write(".env", "FOUNDRY_PROFILE=ci\n").check(&["--no-build"]).exits(1).checked(), ["Vault"]);
}

#[test]
fn several_compilers_give_one_finding() {
    let project = Project::empty();
    for version in ["0.7.6", tools::SOLC] {
        let launcher = project.root.join(format!("home/.svm/{version}/solc-{version}"));
        std::fs::create_dir_all(launcher.parent().unwrap()).unwrap();
        std::fs::copy(tool(&format!("bin/solc-{version}")), launcher).unwrap();
        let user = format!("pragma solidity {version};\nimport './Vault.sol';\ncontract User is Vault {{}}");
        project.write(&format!("src/User{version}.sol"), user);
    }
    project.write("foundry.toml", "[lint]\nlint_on_build = false\n").write("src/Vault.sol", vault("Vault", true));
    let outcome =
        Outcome::of(evmgate(&project.root).args(["--format", "json"]).env("HOME", project.root.join("home")), "")
            .exits(1);
    assert!(project.root.join("out/Vault.sol/Vault.0.7.6.json").exists());
    assert_eq!(outcome.places(), ["src/Vault.sol:9:23"]);
    assert_eq!(outcome.checked(), ["User", "User", "Vault"]);
}

#[test]
fn tests_mocks_and_dependencies_are_told_by_folder() {
    let project = Project::foundry(Mode::Plain, "skip = ['Draft']");
    for (path, name) in [
        ("test/T.sol", "T"),
        ("script/S.sol", "S"),
        ("src/mocks/M.sol", "M"),
        ("src/Draft.sol", "D"),
        ("lib/dep/L.sol", "L"),
    ] {
        project.write(path, vault(name, true));
    }
    project.write("src/MockTest.sol", vault("MockTest", false));
    assert_eq!(project.check(&[]).exits(0).checked(), ["MockTest"]);
    assert_eq!(project.check(&["test/T.sol"]).exits(0).checked(), NONE);

    project.write("src/Heir.sol", format!("{HEADER}import '../lib/dep/L.sol';\ncontract Heir is L {{}}"));
    let inherited = project.check(&[]).exits(1);
    assert_eq!(inherited.places(), ["src/Heir.sol:4:10"]);
    assert_eq!(inherited.json()["findings"][0]["evidence"][1]["location"]["path"], "lib/dep/L.sol");

    project.write("evmgate.toml", "\u{feff}targets = ['test/T.sol']\r\nexclude = ['src/Heir.sol']\r\n");
    assert_eq!(project.check(&[]).exits(1).places(), ["test/T.sol:9:23"]);
    project.write("evmgate.toml", "target = []").check(&[]).exits(2).says("unknown field `target`");
}

#[test]
fn code_without_bytecode_never_passes_unless_it_is_only_interfaces() {
    let project = Project::foundry(Mode::Plain, "");
    project.check(&[]).exits(2).says("holds no contracts");
    project.write("src/I.sol", format!("{HEADER}interface I {{ function f() external; }}")).check(&[]).exits(0);
    project.write("src/Base.sol", vault("Base", true).replace("contract Base", "abstract contract Base"));
    project.check(&[]).exits(2).says("none of this code has bytecode");
    project.write("src/Safe.sol", vault("Safe", false)).check(&["--verbose"]).exits(0).says("unreached  src/Base.sol");
}

#[test]
fn a_linked_library_is_judged_in_its_callers_context() {
    let library = "library Pay {
    function out(mapping(address => uint256) storage owed) public {
        (bool ok, ) = msg.sender.call{value: owed[msg.sender]}('');
        require(ok);
        owed[msg.sender] = 0;
    }
}";
    let user = |name: &str, lock: &str| {
        format!(
            "contract {name} {{ mapping(address => uint256) owed; bool busy; function take() external {{ {lock} Pay.out(owed); busy = false; }} }}\n"
        )
    };
    for settings in ["", "libraries = ['src/Pay.sol:Pay:0x1234567890123456789012345678901234567890']"] {
        let project = Project::foundry(Mode::Optimized, settings);
        let users = user("Open", "") + &user("Shut", "require(!busy); busy = true;");
        project
            .write("src/Pay.sol", format!("{HEADER}{library}"))
            .write("src/Users.sol", format!("{HEADER}import './Pay.sol';\n{users}"));
        let outcome = project.check(&[]).exits(1);
        assert_eq!(outcome.places(), ["src/Pay.sol:5:23"]);
        assert_eq!(
            outcome.json()["findings"][0]["entry_points"],
            serde_json::json!([{"contract": "Open", "function": "take()"}])
        );
    }
}

#[test]
fn one_bad_file_does_not_stop_the_rest() {
    let project = flawed();
    project.write("src/Safe.sol", vault("Safe", false)).check(&[]).exits(1);
    let artifact = project.read("out/Safe.sol/Safe.json");
    let cut = project.write("out/Safe.sol/Safe.json", &artifact[..artifact.len() / 2]).check(&[]).exits(2);
    assert_eq!(cut.json()["problems"][0]["path"], "out/Safe.sol/Safe.json");
    assert_eq!(cut.says("cut off").places(), ["src/Vault.sol:9:23"]);

    project.remove("out/Safe.sol/Safe.json");
    project.check(&[]).exits(1);
    let broken = project.write("src/Safe.sol", format!("{HEADER}contract Safe {{ oops }}")).check(&[]).exits(2);
    assert_eq!(broken.says("`forge build` failed").says("src/Safe.sol:3").places(), ["src/Vault.sol:9:23"]);
    Outcome::of(evmgate(&project.root).env("PATH", ""), "").exits(2).says("install forge");
}

#[test]
fn a_monorepo_is_checked_whole_with_paths_from_its_root() {
    let repository = Project::empty();
    repository.write(".git/HEAD", "").write("node_modules/shared/Base.sol", vault("Base", false));
    let settings =
        foundry_toml(Mode::Plain, "libs = ['../../node_modules']\nremappings = ['shared/=../../node_modules/shared/']");
    repository
        .write("packages/a/foundry.toml", &settings)
        .write("packages/a/src/A.sol", format!("{HEADER}import 'shared/Base.sol';\ncontract A is Base {{}}"));
    repository.write("packages/b/foundry.toml", &settings).write("packages/b/src/B.sol", vault("B", true));
    assert_eq!(repository.check(&[]).exits(1).checked(), ["A", "B"]);
    assert_eq!(
        tools::run(&repository.root.join("packages/b"), &["--format", "json"]).places(),
        ["packages/b/src/B.sol:9:23"]
    );
    repository.write("node_modules/shared/Base.sol", vault("Base", true));
    repository.check(&["--no-build"]).exits(2).says("node_modules/shared/Base.sol: it has changed");
}

#[test]
fn a_vyper_contract_is_checked_and_its_functions_are_named() {
    let project = Project::foundry(Mode::Plain, &format!("[vyper]\npath = '{}'", tool("bin/vyper-0.4.3").display()));
    let source = "owed: HashMap[address, uint256]
@external
@payable
def fund():
    self.owed[msg.sender] += msg.value
@external
def collect():
    raw_call(msg.sender, b'', value=self.owed[msg.sender])
    self.owed[msg.sender] = 0
";
    let report = project.write("src/Bank.vy", source).check(&[]).exits(1).json();
    assert_eq!(report["findings"][0]["entry_points"][0]["function"], "collect()");
    project.write("src/Bank.vy", source.replace("@external", "@external\n@nonreentrant")).check(&[]).exits(0);
}
