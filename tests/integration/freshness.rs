//! Artifacts count only if the present settings would give them.

use crate::gate::{GUARDED, guard};
use crate::hardhat::hardhat;
use crate::project::{Project, foundry_toml, vault};
use crate::tools::{Mode, Outcome, SOLC, evmgate, tool};

/// Sound while `guard/` means `lib/held/`. forge overlooks a new remapping once it has compiled both guards.
fn guarded(settings: &str) -> Project {
    let project = Project::foundry(Mode::Plain, settings);
    project.write("lib/held/Guard.sol", guard(true)).write("lib/guard/src/Guard.sol", guard(false));
    project.write(
        "src/Both.sol",
        "import {Guard as A} from '../lib/held/Guard.sol'; import {Guard as B} from '../lib/guard/src/Guard.sol';",
    );
    project.write("src/Guarded.sol", GUARDED.replace("IMPORT", "guard/Guard.sol"));
    project
}

#[track_caller]
fn is_noticed(project: &Project) {
    project.forge("build").check(&["--no-build"]).exits(2).says("built under other remappings");
    project.check(&[]).exits(1);
    assert_eq!(project.check(&[]).exits(1).builds(), 0);
}

#[test]
fn a_remapping_may_change_in_any_of_its_places() {
    let project = guarded("");
    project.write("remappings.txt", "guard/=lib/held/\r\n").check(&[]).exits(0);
    project.remove("remappings.txt");
    is_noticed(&project);

    let project = guarded("extends = 'base.toml'");
    project.write("base.toml", "[profile.default]\nremappings = ['guard/=lib/held/']").check(&[]).exits(0);
    is_noticed(project.edit("base.toml", "held", "guard/src"));

    let project = guarded("remappings = ['guard/=lib/held/']\n[profile.ci]\nremappings = []");
    project.check(&[]).exits(0);
    is_noticed(project.write(".env", "FOUNDRY_PROFILE=ci"));

    let project = guarded("");
    project.write("lib/held/foundry.toml", "").write("lib/held/remappings.txt", "lock/=./");
    project.write("lib/held/v2/Guard.sol", guard(false)).edit("src/Both.sol", "guard/src", "held/v2");
    project.edit("src/Guarded.sol", "guard/", "lock/").check(&[]).exits(0);
    is_noticed(project.write("lib/held/remappings.txt", "lock/=v2/"));
}

#[test]
fn another_profiles_compiler_is_not_taken_for_this_ones() {
    let older = format!("[profile.old]\nsolc = '{}'\nevm_version = 'istanbul'", tool("bin/solc-0.7.6").display());
    let project = Project::foundry(Mode::Plain, &format!("{older}\n[profile.fast]\noptimizer = true"));
    project.write("src/Vault.sol", vault("Vault", false)).check(&[]).exits(0);
    let under = |profile: &str, args: &[&str]| {
        Outcome::of(evmgate(&project.root).env("FOUNDRY_PROFILE", profile).args(args), "")
    };
    under("fast", &["--no-build"]).exits(2).says("another `optimizer`");
    under("old", &["--no-build"]).exits(2).says("another `solc`");
    assert_eq!(under("old", &[]).builds(), 1);
    assert!(!project.read("out/Vault.sol/Vault.json").contains(SOLC));
}

#[test]
fn an_edit_that_changes_no_setting_costs_one_build_at_most() {
    let project = Project::foundry(Mode::Plain, "");
    project.write("src/Vault.sol", vault("Vault", false)).check(&[]).exits(0);
    project.write("foundry.toml", foundry_toml(Mode::Plain, "# a remark")).check(&["--no-build"]).exits(0);
    assert_eq!([(); 2].map(|()| project.check(&[]).exits(0).builds()), [1, 0]);
}

#[test]
fn hardhat_settings_are_watched_through_their_imports_and_with_a_moved_cache() {
    for (version, import, export) in [
        (2, "const { code } = require('./folders');", "exports.code"),
        (3, "import { code } from './folders.js';", "export const code"),
    ] {
        let project = hardhat(version, Mode::Plain, "sources: code, cache: ['tmp', 'hh'].join('/')");
        project.write("hardhat.config.js", format!("{import}\n{}", project.read("hardhat.config.js")));
        project.write("app/core/Safe.sol", vault("Safe", false)).write("app/Vault.sol", vault("Vault", true));
        project.write("folders.js", format!("{export} = 'app/core';")).check(&[]).exits(0);
        assert_eq!(project.check(&[]).exits(0).builds(), 0);
        std::thread::sleep(std::time::Duration::from_secs(1));
        project.write("folders.js", format!("{export} = 'app';"));
        project.check(&["--no-build"]).exits(2).says("folders.js: it has changed");
        assert_eq!([(); 2].map(|()| project.check(&[]).exits(1).builds()), [1, 0]);
    }
}
