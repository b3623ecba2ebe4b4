//! Sound projects that are set up in less usual ways.

use crate::gate::{GUARDED, guard};
use crate::hardhat::{hardhat, with_plugins};
use crate::project::{Project, foundry_toml, vault};
use crate::tools::{Mode, Outcome, command, tool};

/// Passes, also with no second build; and fails once the file holds a guard that does not lock.
#[track_caller]
fn follows(project: &Project, file: &str) {
    project.write(file, guard(true)).check(&[]).exits(0);
    assert_eq!(project.check(&["--no-build"]).exits(0).checked(), ["Guarded"]);
    project.write(file, guard(false)).check(&["--no-build"]).exits(2).says("Guard.sol: it has changed");
    assert_eq!(project.check(&[]).exits(1).listed("findings", "rule"), ["reentrancy"]);
}

#[test]
fn forge_finds_imports_on_include_paths_and_from_a_dependencys_own_root() {
    let project = Project::foundry(Mode::Plain, "include_paths = ['vendor']");
    follows(project.write("src/Guarded.sol", GUARDED.replace("IMPORT", "inc/Guard.sol")), "vendor/inc/Guard.sol");

    let project = Project::foundry(Mode::Plain, "");
    project.write("lib/dep/contracts/all/All.sol", "import 'contracts/Guard.sol';");
    follows(
        project.write("src/Guarded.sol", GUARDED.replace("IMPORT", "dep/all/All.sol")),
        "lib/dep/contracts/Guard.sol",
    );
}

#[test]
fn forges_linter_does_not_fail_the_build() {
    let project = Project::empty();
    let settings = foundry_toml(Mode::Plain, "deny = 'warnings'").replace("lint_on_build = false", "");
    let linted = vault("Vault", false).replace("uint256 amount =", "uint256 amount = (msg.sender.balance / 3) * 2 +");
    project.write("foundry.toml", settings).write("src/Vault.sol", linted).check(&[]).exits(0);
    Outcome::of(command("forge", &project.root).args(["build", "--force"]), "").exits(1).says("Lint failed");
}

#[test]
fn a_harness_may_use_new_under_dynamic_test_linking() {
    let project = Project::foundry(Mode::Plain, "dynamic_test_linking = true");
    project
        .write("src/Part.sol", "contract Part { constructor(uint256) {} }")
        .write("evmgate.toml", "targets = ['test']");
    let harness = vault("Harness", true).replace("\n\n", "\nimport '../src/Part.sol';\n");
    project.write(
        "test/Harness.sol",
        harness.replace("balances;", "balances; Part part; constructor() { part = new Part(1); }"),
    );
    assert_eq!(project.forge("build").check(&["--no-build"]).exits(1).checked(), ["Part", "Harness"]);
    assert_eq!(project.check(&[]).exits(1).places(), ["test/Harness.sol:9:23"]);
    assert_eq!(project.check(&[]).exits(1).builds(), 0);
}

#[test]
fn arrays_and_profiles_under_extends_are_read_as_forge_reads_them() {
    let base = "[profile.default]\nskip = ['Draft']\n[profile.ci]\nsrc = 'code'\n";
    let replacing = "extends = { path = 'base.toml', strategy = 'replace-arrays' }\nskip = ['Old']";
    for (settings, profile, expected) in [
        ("extends = 'base.toml'\nskip = ['Old']", "default", &["Safe"][..]),
        (replacing, "default", &["Draft", "Safe"]),
        ("src = 'src'\n[profile.ci]\nextends = 'base.toml'", "ci", &["Code"]),
        ("extends = 'base.toml'\n[profile.ci]", "ci", &["Draft", "Old", "Safe"]),
    ] {
        let project = Project::foundry(Mode::Plain, settings);
        project.write("base.toml", base).write(".env", format!("FOUNDRY_PROFILE={profile}"));
        for path in ["src/Safe", "src/Old", "src/Draft", "code/Code"] {
            project.write(&format!("{path}.sol"), vault(path.rsplit('/').next().unwrap(), false));
        }
        assert_eq!(project.forge("build").check(&["--no-build"]).exits(0).checked(), expected, "{settings}");
    }
}

#[test]
fn hardhat_foundry_applies_forges_remappings() {
    let project = with_plugins("require('@nomicfoundation/hardhat-foundry');", "");
    project.write("foundry.toml", foundry_toml(Mode::Plain, "out = 'out'\nremappings = ['lock/=lib/guard/v1/']"));
    project
        .write("src/Guarded.sol", GUARDED.replace("IMPORT", "lock/Guard.sol"))
        .write("lib/guard/v1/Guard.sol", guard(true));
    Outcome::of(command(project.root.with_file_name("node_modules/.bin/hardhat"), &project.root).arg("compile"), "")
        .exits(0);
    follows(&project, "lib/guard/v1/Guard.sol");
    project.write("lib/guard/v2/Guard.sol", guard(true)).edit("foundry.toml", "v1", "v2").check(&[]).exits(0);
    project.edit("foundry.toml", "v2", "v1").check(&[]).exits(1);
    assert!(!project.root.join("out").exists());
}

#[test]
fn hardhat_2_follows_its_own_remappings_and_not_forges() {
    let subtask = "require('hardhat/config').subtask('compile:solidity:get-remappings', async () => ({ 'lock/': 'lib/guard/' }));";
    let project = with_plugins(subtask, "");
    project.write("remappings.txt", "lock/=lib/other/").write("lib/other/Guard.sol", guard(false));
    follows(project.write("contracts/Guarded.sol", GUARDED.replace("IMPORT", "lock/Guard.sol")), "lib/guard/Guard.sol");
}

#[test]
fn hardhat_3_takes_a_package_under_an_alias() {
    let project = hardhat(3, Mode::Plain, "");
    project.edit("package.json", "{", r#"{"dependencies": {"old": "npm:@acme/guard@1.0.0"}, "#);
    project.write("node_modules/old/package.json", r#"{"name": "@acme/guard", "version": "1.0.0"}"#);
    follows(
        project.write("contracts/Guarded.sol", GUARDED.replace("IMPORT", "old/Guard.sol")),
        "node_modules/old/Guard.sol",
    );
}

#[test]
fn a_preprocessor_may_rewrite_the_sources() {
    let settings =
        "preprocess: { eachLine: () => ({ transform: (line) => line.replace('short/', '../lib/guard/') }) },";
    let project = with_plugins("require('hardhat-preprocessor');", settings);
    follows(
        project.write("contracts/Guarded.sol", GUARDED.replace("IMPORT", "short/Guard.sol")),
        "lib/guard/Guard.sol",
    );
}

#[test]
fn a_plugins_own_paths_are_not_hardhats() {
    let project =
        with_plugins("require('hardhat-dependency-compiler');", "dependencyCompiler: { paths: ['dep/Pool.sol'] },");
    project.edit("hardhat.config.js", "paths: {  }", "paths: { sources: 'code', artifacts: 'build' }");
    project.write("node_modules/dep/package.json", r#"{"name": "dep", "version": "1.0.0"}"#);
    project.write("node_modules/dep/Pool.sol", vault("Pool", true)).write("code/Safe.sol", vault("Safe", false));
    assert_eq!(project.check(&[]).exits(0).checked(), ["Safe"]);
    project.check(&["--no-build"]).exits(0);
}

#[test]
fn vyper_under_hardhat() {
    let compiler = serde_json::to_string(&tool("bin/vyper-0.3.10")).unwrap();
    let plugin = format!(
        "require('@nomiclabs/hardhat-vyper');
        require('hardhat/config').subtask('compile:vyper:binary:get-build', async () => ({{ compilerPath: {compiler}, version: '0.3.10' }}));"
    );
    let mut project = with_plugins(&plugin, "vyper: '0.3.10',");
    // The plugin gives paths to a shell unquoted.
    let plain = project.root.with_file_name("plain");
    std::fs::rename(std::mem::replace(&mut project.root, plain.clone()), plain).unwrap();
    let source = "# @version 0.3.10\nowed: HashMap[address, uint256]\n@external\n@payable\ndef fund():\n    self.owed[msg.sender] += msg.value
@external\ndef collect():\n    raw_call(msg.sender, b'', value=self.owed[msg.sender])\n    self.owed[msg.sender] = 0\n";
    assert_eq!(project.write("contracts/Bank.vy", source).check(&[]).exits(1).new_entries(), ["Bank.collect()"]);
    project.write("contracts/Bank.vy", source.replace("@external", "@external\n@nonreentrant('lock')"));
    project.check(&["--no-build"]).exits(2).says("Bank.vy: it has changed");
    assert_eq!([(); 2].map(|()| project.check(&[]).exits(0).builds()), [1, 0]);
}
