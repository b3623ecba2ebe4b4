//! Which contracts are checked: all that the project owns or deploys.

use crate::hardhat::hardhat;
use crate::project::{Project, foundry_toml, vault};
use crate::tools::Mode;

#[test]
fn what_a_factory_or_a_script_deploys_is_checked_wherever_it_lies() {
    let project = Project::foundry(Mode::Optimized, "");
    for path in [
        "lib/dep/Pool",
        "lib/dep/Proxy",
        "lib/dep/Unused",
        "src/mocks/Escrow",
        "src/mocks/Mock",
        "periphery/Router",
        "drafts/Draft",
    ] {
        project.write(&format!("{path}.sol"), vault(path.rsplit('/').next().unwrap(), true));
    }
    project.write(
        "lib/dep/Maker.sol",
        "import './Pool.sol'; import './Unused.sol';
        library Maker { function pool() internal { new Pool(); } function unused() internal { new Unused(); } }",
    );
    project.write("src/Factory.sol", "import {Maker} from 'dep/Maker.sol'; import {Escrow as E} from './mocks/Escrow.sol';
        contract Factory { function make() external returns (bytes memory) { Maker.pool(); return type(E).creationCode; } }");
    project.write("lib/forge-std/src/Script.sol", "abstract contract Script {}");
    project.write("script/Deploy.s.sol", "import 'forge-std/Script.sol'; import 'periphery/Router.sol'; import 'dep/Proxy.sol';
        contract Config is Script {} contract Deploy is Script { function run() external { new Config(); new Proxy(); } }");
    project.write(
        "test/T.t.sol",
        "import '../src/mocks/Mock.sol'; contract T { function run() external { new Mock(); } }",
    );
    let outcome = project.check(&[]).exits(1);
    let flawed = ["lib/dep/Pool", "lib/dep/Proxy", "periphery/Router", "src/mocks/Escrow"];
    assert_eq!(outcome.places(), flawed.map(|path| format!("{path}.sol:9:23")));
    assert_eq!(outcome.checked(), ["Pool", "Proxy", "Router", "Factory", "Escrow"]);
    assert_eq!(
        outcome.listed("skipped", "path"),
        ["drafts/Draft.sol", "script/Deploy.s.sol", "src/mocks/Mock.sol", "test/T.t.sol"]
    );
    assert_eq!(project.check(&["src/Factory.sol"]).checked(), ["Pool", "Factory", "Escrow"]);

    project.write("evmgate.toml", "exclude = ['lib', 'src/mocks', 'periphery']\ntargets = ['drafts']");
    assert_eq!(project.check(&[]).exits(1).places(), ["drafts/Draft.sol:9:23"]);
}

#[test]
fn hardhat_checks_what_a_factory_creates_from_a_package() {
    for version in [2, 3] {
        let project = hardhat(version, Mode::Plain, "");
        project.write("node_modules/dep/package.json", r#"{"name": "dep", "version": "1.0.0"}"#);
        project.write("node_modules/dep/Pool.sol", vault("Pool", true));
        let factory = "pragma solidity ^0.8.0; import 'dep/Pool.sol'; contract Factory { function make() external { new Pool(); } }";
        assert_eq!(
            project.write("contracts/Factory.sol", factory).check(&[]).exits(1).places(),
            ["node_modules/dep/Pool.sol:9:23"]
        );
    }
}

#[test]
fn each_tool_builds_its_own_source_folder() {
    for version in [2, 3] {
        let project = hardhat(version, Mode::Plain, "");
        project
            .write("foundry.toml", foundry_toml(Mode::Plain, ""))
            .write("src/A.sol", vault("A", true))
            .forge("build");
        project.write("contracts/B.sol", vault("B", true)).check(&["--no-build"]).exits(2).says("`B` has no artifact");
        for builds in [1, 0] {
            let outcome = project.check(&[]).exits(1);
            assert_eq!(
                (outcome.places(), outcome.builds()),
                (vec!["contracts/B.sol:9:23".into(), "src/A.sol:9:23".into()], builds)
            );
        }
    }
}

#[test]
fn hardhat_is_needed_beside_forge_only_for_a_folder_that_it_may_compile() {
    let project = Project::foundry(Mode::Plain, "");
    project.write("hardhat.config.js", "module.exports = { paths: { sources: process.env.CODE ?? 'app' } };");
    project.write("src/A.sol", vault("A", false)).write("proofs/Harness.sol", vault("Harness", true));
    assert_eq!(project.check(&[]).exits(0).listed("skipped", "path"), ["proofs/Harness.sol"]);
    project.write("app/B.sol", vault("B", true)).check(&[]).exits(2).says("Hardhat is not installed");
}

#[test]
fn hardhats_source_folders_may_be_imported_and_several() {
    let project = hardhat(3, Mode::Plain, "...folders");
    project.edit("hardhat.config.js", "export", "import {\n  folders,\n} from './folders.js';\nexport");
    project.write("folders.js", "export const folders = { sources: ['app/a', 'app/b', 'later'] };");
    project.write("app/a/A.sol", vault("A", false)).write("app/b/B.sol", vault("B", true));
    project.write("contracts/Unbuilt.sol", vault("Unbuilt", true));
    let outcome = project.check(&[]).exits(1);
    assert_eq!(
        (outcome.checked(), outcome.listed("skipped", "path")),
        (vec!["A".into(), "B".into()], vec!["contracts/Unbuilt.sol".into()])
    );
    project.write("later/C.sol", vault("C", true)).check(&["--no-build"]).exits(2).says("`C` has no artifact");
    assert_eq!(project.check(&[]).exits(1).checked(), ["A", "B", "C"]);
    project.check(&["--no-build"]).exits(1);
}

#[test]
fn nested_projects_are_checked_or_listed() {
    let project = Project::foundry(Mode::Plain, "libs = ['lib', 'vendor']");
    for folder in ["packages/lib/vault", "lib/dep", "vendor/dep", "test/sample", "old"] {
        project.write(&format!("{folder}/foundry.toml"), foundry_toml(Mode::Plain, ""));
        project.write(&format!("{folder}/src/Vault.sol"), vault("Vault", true));
    }
    project.write("src/Root.sol", vault("Root", false)).write("dist/hardhat.config.js", "");
    let outcome = project.write("evmgate.toml", "exclude = ['old']").check(&[]).exits(1);
    assert_eq!(outcome.places(), ["packages/lib/vault/src/Vault.sol:9:23"]);
    assert_eq!(outcome.listed("skipped", "path"), ["old", "test/sample", "test/sample/src/Vault.sol", "vendor/dep"]);
    assert_eq!(project.check(&["test/sample"]).exits(1).checked(), ["Vault"]);

    project.remove("foundry.toml");
    assert_eq!(project.write(".git/HEAD", "").check(&["packages"]).exits(1).checked(), ["Vault"]);
}

#[test]
fn a_yul_contract_is_checked() {
    let yul = |body: &str| {
        format!(
            r#"object "Door" {{ code {{ datacopy(0, dataoffset("runtime"), datasize("runtime")) return(0, datasize("runtime")) }}
                object "runtime" {{ code {{ {body} }} }} }}"#
        )
    };
    let project = Project::foundry(Mode::Plain, "");
    project
        .write("src/Safe.sol", vault("Safe", false))
        .write("src/Door.yul", yul("if callvalue() { revert(0, 0) } sstore(caller(), 1)"));
    assert_eq!(project.check(&[]).exits(0).checked(), ["Door", "Safe"]);
    project.write("src/Door.yul", yul("if callvalue() { revert(0, 0) } if iszero(delegatecall(gas(), calldataload(0), 0, 0, 0, 0)) { revert(0, 0) }"));
    project.check(&["--no-build"]).exits(2).says("Door.yul: it has changed");
    assert_eq!(project.check(&[]).exits(1).listed("findings", "rule"), ["controlled-delegatecall"]);
}

#[test]
fn a_source_folder_may_be_a_link_or_lie_outside() {
    let project = Project::foundry(Mode::Plain, "");
    project.write("code/Vault.sol", vault("Vault", true));
    std::os::unix::fs::symlink("code", project.root.join("src")).unwrap();
    assert_eq!(project.check(&[]).exits(1).checked(), ["Vault"]);

    let project = Project::foundry(Mode::Plain, "src = '../shared'\nallow_paths = ['..']");
    assert_eq!(project.write("../shared/Vault.sol", vault("Vault", true)).check(&[]).exits(1).checked(), ["Vault"]);
}
