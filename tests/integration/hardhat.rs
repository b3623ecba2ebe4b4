//! Hardhat 2 and 3 projects, built by the real tools.

use crate::project::{Project, awkward_vault, vault};
use crate::tools::{MODES, Mode, SOLC, tool};

const HEADER: &str = "// SPDX-License-Identifier: MIT\npragma solidity ^0.8.0;\n";
const VERSIONS: [u8; 2] = [2, 3];

/// A package in a monorepo, with Hardhat hoisted to the folder above it.
pub fn hardhat(version: u8, mode: Mode, paths: &str) -> Project {
    let project = Project::empty();
    let hoisted = project.root.with_file_name("node_modules");
    std::fs::create_dir(&hoisted).unwrap();
    for name in ["hardhat", ".bin"] {
        std::os::unix::fs::symlink(tool(&format!("hardhat{version}/node_modules/{name}")), hoisted.join(name)).unwrap();
    }
    let compiler = serde_json::to_string(&tool(&format!("solc-{SOLC}/soljson.js"))).unwrap();
    let solidity = format!(
        "version: '{SOLC}', settings: {{ viaIR: {}, optimizer: {{ enabled: {} }} }}",
        mode == Mode::ViaIr,
        mode != Mode::Plain
    );
    let config = match version {
        2 => format!(
            "require('hardhat/config').subtask('compile:solidity:solc:get-build', async () =>
                ({{ compilerPath: {compiler}, isSolcJs: true, version: '{SOLC}', longVersion: '{SOLC}' }}));
            module.exports = {{ solidity: {{ {solidity} }}, paths: {{ {paths} }} }};"
        ),
        _ => format!("export default {{ solidity: {{ {solidity}, path: {compiler} }}, paths: {{ {paths} }} }};"),
    };
    let kind = if version == 2 { "commonjs" } else { "module" };
    project
        .write("hardhat.config.js", config)
        .write("package.json", format!(r#"{{"name": "sample", "version": "1.0.0", "type": "{kind}"}}"#));
    project
}

/// A Hardhat 2 project that can load the plugins. `settings` come first in its settings.
pub fn with_plugins(imports: &str, settings: &str) -> Project {
    let project = hardhat(2, Mode::Plain, "");
    project.remove("../node_modules");
    std::os::unix::fs::symlink(tool("hardhat-plugins/node_modules"), project.root.with_file_name("node_modules"))
        .unwrap();
    project.edit("hardhat.config.js", "module.exports = {", &format!("{imports}\nmodule.exports = {{ {settings}"));
    project
}

#[test]
fn places_are_right_under_each_setting_with_crlf_and_non_ascii_text() {
    for version in VERSIONS {
        for mode in MODES {
            let outcome = hardhat(version, mode, "").write("contracts/Vault.sol", awkward_vault()).check(&[]);
            assert_eq!(
                outcome.exits(1).says("hardhat compile").places(),
                ["contracts/Vault.sol:10:33"],
                "{version} {mode:?}"
            );
        }
    }
}

#[test]
fn edits_deletions_and_damage() {
    for version in VERSIONS {
        let project = hardhat(version, Mode::Plain, "");
        project
            .write("contracts/A.sol", vault("A", false))
            .write("contracts/Z.sol", vault("Z", true))
            .write("contracts/test/T.sol", vault("T", true));
        assert_eq!(project.check(&[]).exits(1).places(), ["contracts/Z.sol:9:23"]);

        project.write("contracts/A.sol", format!("\n{}", vault("A", true)));
        project.check(&["--no-build"]).exits(2).says("contracts/A.sol: it has changed");
        assert_eq!(project.check(&[]).exits(1).places(), ["contracts/A.sol:10:23", "contracts/Z.sol:9:23"]);
        project.check(&["--no-build"]).exits(1);

        let artifact = project.read("artifacts/contracts/Z.sol/Z.json");
        let cut = project.write("artifacts/contracts/Z.sol/Z.json", &artifact[..200]).check(&[]).exits(2);
        assert_eq!(cut.says("Z.json: the file is cut off").places(), ["contracts/A.sol:10:23"]);

        project.remove("contracts/Z.sol");
        assert_eq!(project.write("contracts/A.sol", vault("A", false)).check(&[]).exits(0).checked(), ["A"]);
        project.write("contracts/A.sol", "contract A { oops }").check(&[]).exits(2).says("`hardhat compile` failed");
    }
}

#[test]
fn custom_folders_whether_written_out_or_computed() {
    for version in VERSIONS {
        for paths in
            ["sources: './code', artifacts: 'build/hh'", "sources: ['co', 'de'].join(''), artifacts: 'bu' + 'ild'"]
        {
            let project = hardhat(version, Mode::Plain, paths);
            assert_eq!(
                project.write("code/Vault.sol", vault("Vault", true)).check(&[]).exits(1).places(),
                ["code/Vault.sol:9:23"]
            );
            project
                .write("code/New.sol", vault("New", false))
                .check(&["--no-build"])
                .exits(2)
                .says("`New` has no artifact");
        }
    }
}

#[test]
fn a_hoisted_dependency_and_its_linked_library() {
    let library = "library Pay { function out(uint256 amount) public { (bool ok, ) = msg.sender.call{value: amount}(''); require(ok); } }";
    let user = "import '@acme/pay/Pay.sol';
contract User {
    mapping(address => uint256) owed;
    function take() external {
        Pay.out(owed[msg.sender]);
        owed[msg.sender] = 0;
    }
}";
    for version in VERSIONS {
        let project = hardhat(version, Mode::Plain, "");
        project.write("../node_modules/@acme/pay/package.json", r#"{"name": "@acme/pay", "version": "1.2.3"}"#);
        project
            .write("../node_modules/@acme/pay/Pay.sol", format!("{HEADER}{library}"))
            .write("contracts/User.sol", format!("{HEADER}{user}"));
        assert_eq!(project.check(&[]).exits(1).places(), ["contracts/User.sol:7:9"], "{version}");
        project.write("../node_modules/@acme/pay/Pay.sol", format!("{HEADER}{library}\n// edited"));
        project.check(&["--no-build"]).exits(2).says("Pay.sol: it has changed");
    }
}
