//! Each side of a change is judged on its own build.

use super::{GUARDED, guard};
use crate::hardhat::hardhat;
use crate::project::{Project, vault};
use crate::tools::{Mode, Outcome, evmgate};

const BASE: [&str; 2] = ["--base", "main"];

#[test]
fn a_remapping_that_forge_overlooks_gives_neither_side_the_others_code() {
    let project = Project::foundry(Mode::Plain, "");
    project.write("lib/held/Guard.sol", guard(true)).write("lib/guard/Guard.sol", guard(false));
    project.write(
        "src/Both.sol",
        "import {Guard as A} from '../lib/held/Guard.sol'; import {Guard as B} from '../lib/guard/Guard.sol';",
    );
    project.write("src/Guarded.sol", GUARDED.replace("IMPORT", "guard/Guard.sol"));
    project.write("remappings.txt", "guard/=lib/held/\n").start().forge("build");
    project.write("remappings.txt", "guard/=lib/guard/\n").forge("build");
    assert_eq!(project.check(&BASE).exits(1).new_entries(), ["Guarded.withdraw()"]);

    // Now the work tree's artifacts, from which the copy starts, hold the change.
    project.forge("build --force").remove(".git/evmgate");
    assert_eq!(project.check(&BASE).exits(1).new_entries(), ["Guarded.withdraw()"]);
    project.git("add --all").run(&["hook", "run"]).exits(1);
}

#[test]
fn settings_that_are_not_added_yet_belong_to_the_change() {
    let project = Project::foundry(Mode::Plain, "");
    project.write("lib/guard/Guard.sol", guard(true)).write("lib/open/Guard.sol", guard(false));
    project.write("src/Guarded.sol", GUARDED.replace("IMPORT", "guard/Guard.sol")).start();
    assert_eq!(
        project.write("remappings.txt", "guard/=lib/open/").check(&BASE).exits(1).new_entries(),
        ["Guarded.withdraw()"]
    );
}

#[test]
fn a_script_that_hardhats_settings_import_is_a_setting() {
    let project = hardhat(2, Mode::Plain, "sources: require('./config/folders').code");
    project.write("config/folders.js", "exports.code = 'app/core';").write("docs/site.js", "");
    project.write("app/core/Safe.sol", vault("Safe", false)).write("app/Vault.sol", vault("Vault", true));
    project.start().check(&[]).exits(0);
    assert_eq!(project.write("docs/site.js", "// edited").git("add docs").run(&["hook", "run"]).exits(0).stderr, "");
    project.write("config/folders.js", "exports.code = 'app';").git("add config");
    project.run(&["hook", "run"]).exits(1).prints("Vault.withdraw()");
    assert_eq!(project.check(&BASE).exits(1).new_entries(), ["Vault.withdraw()"]);
}

#[test]
fn a_generated_source_was_not_there_before() {
    let project = Project::repository();
    project.write("src/.gitignore", "Made.sol\nmade/").commit();
    project.write("src/Made.sol", vault("Made", true)).write("src/made/Other.sol", vault("Other", true));
    let outcome = project.check(&BASE).exits(1);
    assert_eq!(outcome.new_entries(), ["Made.withdraw()", "Other.withdraw()"]);
    assert_eq!(outcome.listed("notices", "kind"), ["generated-source"; 2]);
}

#[test]
fn committed_artifacts_never_pass_a_check() {
    let project = Project::foundry(Mode::Plain, "");
    project.write("src/Vault.sol", vault("Vault", false)).start().check(&[]).exits(0);
    let artifact = "out/Vault.sol/Vault.json";
    let read = || serde_json::from_str::<serde_json::Value>(&project.read(artifact)).unwrap();
    let sound = read();
    project.write("src/Vault.sol", vault("Vault", true)).check(&[]).exits(1);
    let mut forged = read();
    forged["deployedBytecode"] = sound["deployedBytecode"].clone();
    project.write(artifact, forged.to_string()).git("add --force out cache").commit();
    for version in [2, 4] {
        let state = project.git(&format!("update-index --index-version {version}")).state();
        assert_eq!(project.check(&[]).exits(1).new_entries(), ["Vault.withdraw()"]);
        project.check(&["--no-build"]).exits(2).says("tracked in git");
        Outcome::of(evmgate(&project.root).env("PATH", ""), "").exits(2).says("tracked in git");
        assert!(project.state() == state);
    }
}
