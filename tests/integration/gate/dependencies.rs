//! Bugs that arrive with a dependency.

use super::{GUARDED, guard};
use crate::hardhat::hardhat;
use crate::project::{Project, vault};
use crate::tools::Mode;

const BASE: [&str; 2] = ["--base", "main"];

#[test]
fn a_submodule_is_built_at_the_commit_that_each_side_pins() {
    let library = Project::empty();
    library.write("Guard.sol", guard(true)).start().write("Guard.sol", guard(false)).commit();
    let project = Project::repository();
    let url = format!("file://{}", library.root.display()).replace(' ', "%20");
    project.git(&format!("submodule add {url} lib/guard")).git("-C lib/guard checkout main~1");
    project.write("src/Guarded.sol", GUARDED.replace("IMPORT", "../lib/guard/Guard.sol")).commit();
    project.git("switch --create topic").git("-C lib/guard checkout main");
    project.run(&["hook", "run"]).exits(0);
    project.git("add --all").run(&["hook", "run"]).exits(1).prints("Guarded.withdraw()");
    assert_eq!(project.commit().check(&BASE).exits(1).new_entries(), ["Guarded.withdraw()"]);

    // As CI checks it out, with only the submodule's present commit.
    let clone = Project::empty();
    let url = format!("file://{}", project.root.display()).replace(' ', "%20");
    clone.git(&format!("clone --recurse-submodules --shallow-submodules {url} ."));
    let outcome = clone.check(&BASE).exits(1);
    assert_eq!(
        (outcome.new_entries(), outcome.listed("notices", "kind")),
        (vec!["Guarded.withdraw()".to_owned()], vec!["updated-dependency".to_owned()])
    );
}

#[test]
fn an_updated_package_does_not_vouch_for_itself() {
    let install = |project: &Project, version: &str, holds: bool| {
        project.write(
            "node_modules/@acme/guard/package.json",
            format!(r#"{{"name": "@acme/guard", "version": "{version}"}}"#),
        );
        project.write("node_modules/@acme/guard/Guard.sol", guard(holds));
        project.write(
            "package-lock.json",
            format!("{{\"packages\": {{\n\"node_modules/@acme/guard\": {{\n\"version\": \"{version}\"\n}}}}}}"),
        );
    };
    let foundry = Project::foundry(Mode::Plain, "src = 'contracts'\nremappings = ['@acme/=node_modules/@acme/']");
    for project in [foundry, hardhat(2, Mode::Plain, ""), hardhat(3, Mode::Plain, "")] {
        install(&project, "1.0.0", true);
        project.write("contracts/Old.sol", vault("Old", true));
        project.write("contracts/Guarded.sol", GUARDED.replace("IMPORT", "@acme/guard/Guard.sol")).start();
        install(&project, "2.0.0", false);
        assert_eq!(project.check(&BASE).exits(1).new_entries(), ["Guarded.withdraw()"]);
        assert!(!project.root.join("cache").exists());
    }
}

#[test]
fn a_workspaces_own_package_is_taken_from_the_commit() {
    let project = Project::empty();
    let settings =
        "libs = ['../../node_modules']\nremappings = ['guard/=../../node_modules/guard/']\nallow_paths = ['../..']";
    project.write("packages/app/foundry.toml", crate::project::foundry_toml(Mode::Plain, settings));
    project.write("packages/app/src/Guarded.sol", GUARDED.replace("IMPORT", "guard/Guard.sol"));
    project.write("packages/app/src/Old.sol", vault("Old", true)).write("node_modules/other/index.js", "");
    project.write("packages/guard/Guard.sol", guard(true)).start();
    std::os::unix::fs::symlink("../packages/guard", project.root.join("node_modules/guard")).unwrap();
    project.write("packages/guard/Guard.sol", guard(false));
    assert_eq!(project.check(&BASE).exits(1).new_entries(), ["Guarded.withdraw()"]);
}

#[test]
fn what_lies_beside_the_repository_or_is_ignored_is_lent() {
    let project = Project::foundry(Mode::Plain, "remappings = ['beside/=../beside/']\nallow_paths = ['../beside']");
    project.write("../beside/Guard.sol", guard(true)).write("generated/Made.sol", "library Made {}");
    project.write("src/Guarded.sol", GUARDED.replace("IMPORT", "beside/Guard.sol'; import '../generated/Made.sol"));
    project.write("generated/.gitignore", "*").start().write("src/Vault.sol", vault("Vault", true));
    assert_eq!(
        project.git("add src").run(&["hook", "run", "--format=json"]).exits(1).new_entries(),
        ["Vault.withdraw()"]
    );
}

#[test]
fn a_copy_with_lent_libraries_compiles_only_what_changed() {
    let project = Project::foundry(Mode::Plain, "libs = ['node_modules']\nremappings = ['guard/=node_modules/guard/']");
    project.write("node_modules/guard/Guard.sol", guard(true)).write("src/Vault.sol", vault("Vault", false));
    project.write("src/Guarded.sol", GUARDED.replace("IMPORT", "guard/Guard.sol")).start().run(&[]).exits(0);
    project.edit("src/Vault.sol", "contract", "// edited\ncontract").git("add src").run(&["hook", "run"]).exits(0);
    let copy = walkdir::WalkDir::new(project.root.join(".git/evmgate/copy")).into_iter().flatten();
    let builds = copy.filter(|entry| entry.path().parent().unwrap().ends_with("build-info"));
    // A full build would leave no record of the edited file alone.
    let records: Vec<String> = builds.map(|entry| project.read(entry.path())).collect();
    assert!(records.iter().any(|record| !record.contains("Guarded.sol")), "{records:?}");
}
