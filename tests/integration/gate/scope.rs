//! A change cannot take code out of the check.

use crate::hardhat::hardhat;
use crate::project::{Project, foundry_toml, vault};
use crate::tools::Mode;

const BASE: [&str; 2] = ["--base", "main"];
const HOOK: [&str; 3] = ["hook", "run", "--format=json"];
const WITHHELD: &str = "build settings leave it out of the build";

fn sound() -> Project {
    let project = Project::foundry(Mode::Plain, "");
    project.write("src/Safe.sol", vault("Safe", false)).start();
    project
}

impl Project {
    /// Stages all, and expects the same status from `--base` and from the hook.
    #[track_caller]
    fn is_judged(&self, status: i32, text: &str) -> &Self {
        self.git("add --all").check(&BASE).exits(status).prints(text);
        self.run(&HOOK).exits(status).prints(text);
        self
    }
}

#[test]
fn the_roles_of_folders_come_from_the_base() {
    let project = sound();
    project.write("src/pay/Vault.sol", vault("Vault", true));
    for settings in ["libs = ['lib', 'src/pay']", "test = 'src/pay'", "script = 'src/pay'"] {
        project.write("foundry.toml", foundry_toml(Mode::Plain, settings)).is_judged(1, "src/pay/Vault.sol");
    }
    project
        .write("foundry.toml", foundry_toml(Mode::Plain, "out = 'src/pay'"))
        .is_judged(2, "folder that holds sources");
    project.write("foundry.toml", foundry_toml(Mode::Plain, "skip = ['src/pay/*']")).is_judged(2, WITHHELD);
    project.write("foundry.toml", foundry_toml(Mode::Plain, "")).write(".env", "FOUNDRY_LIBS='[\"src/pay\"]'\n");
    assert_eq!(project.check(&[]).exits(0).listed("skipped", "path"), ["src/pay"]);
    assert_eq!(project.check(&BASE).exits(1).new_entries(), ["Vault.withdraw()"]);
    project.is_judged(1, "src/pay/Vault.sol").remove(".env");

    // Neither do settings of its own make the folder someone else's.
    project.write("src/pay/foundry.toml", "").is_judged(1, "src/pay/Vault.sol").remove("src/pay/foundry.toml");

    project.write("foundry.toml", foundry_toml(Mode::Plain, "src = 'other'")).write("other/A.sol", vault("A", false));
    project.is_judged(2, WITHHELD).write("evmgate.toml", "exclude = ['src']").check(&BASE).exits(2);
    project.git("add evmgate.toml").git("commit -m exclude evmgate.toml").is_judged(0, "other/A.sol");
}

#[test]
fn hardhats_paths_take_nothing_out() {
    for (version, before, after, status) in [
        (2, "", "tests: 'contracts/pay'", 1),
        (3, "", "sources: 'contracts/core'", 2),
        (2, "sources: 'con' + 'tracts'", "sources: 'con' + 'tracts/core'", 1),
    ] {
        let project = hardhat(version, Mode::Plain, before);
        project.write("contracts/core/Safe.sol", vault("Safe", false)).start();
        project.edit("hardhat.config.js", &format!("paths: {{ {before} }}"), &format!("paths: {{ {after} }}"));
        project.write("contracts/pay/Vault.sol", vault("Vault", true)).is_judged(status, "contracts/pay/Vault.sol");
    }
}

#[test]
fn a_contract_that_leaves_fails_and_a_refactoring_does_not() {
    let project = Project::repository();
    project.write("src/mocks/Old.sol", vault("Old", true)).remove("src/Old.sol");
    project
        .forge("build")
        .check(&["--base=main", "--no-build"])
        .exits(1)
        .prints("base-not-built")
        .prints("out-of-scope");
    project.is_judged(1, "out-of-scope").git("reset --hard");
    project.git("mv foundry.toml forge.txt").write("next/foundry.toml", foundry_toml(Mode::Plain, ""));
    project.write("next/src/Next.sol", vault("Next", false)).is_judged(1, "out-of-scope").git("reset --hard");

    let heir = "contract Heir is Vault {}";
    project.write("src/Vault.sol", vault("Vault", false).replace("contract", "abstract contract") + heir);
    project.is_judged(0, "Heir").git("reset --hard").git("mv src contracts");
    project.write("foundry.toml", foundry_toml(Mode::Plain, "src = 'contracts'")).is_judged(0, "contracts/Old.sol");
}

#[test]
fn a_file_that_a_commit_newly_imports_or_deploys_is_checked() {
    let project = sound();
    project.write("periphery/Vault.sol", vault("Vault", true)).write("lib/dep/Pool.sol", vault("Pool", true)).commit();
    project.write("script/Deploy.s.sol", "import '../periphery/Vault.sol';\ncontract Deploy {}");
    project.is_judged(1, "periphery/Vault.sol").commit().remove("script");
    project.is_judged(1, "out-of-scope").git("reset --hard");

    let factory = "import '../lib/dep/Pool.sol';\ncontract Factory { function make() external { new Pool(); } }";
    project.write("src/Factory.sol", factory).is_judged(1, "lib/dep/Pool.sol").commit();
    project.edit("src/Factory.sol", "new Pool();", "").is_judged(0, "Factory");
}

#[test]
fn a_monorepo_that_gains_a_root_contract_keeps_its_packages() {
    let project = Project::foundry(Mode::Plain, "");
    for package in ["packages/a", "packages/lib/vault"] {
        project.write(&format!("{package}/foundry.toml"), foundry_toml(Mode::Plain, ""));
        project.write(&format!("{package}/src/Vault.sol"), vault("Vault", false));
    }
    project.start().write("src/Root.sol", vault("Root", false));
    project.write("foundry.toml", foundry_toml(Mode::Plain, "libs = ['packages']"));
    project.write("packages/lib/vault/src/Vault.sol", vault("Vault", true));
    project.is_judged(1, "packages/lib/vault/src/Vault.sol").git("checkout main -- foundry.toml").commit();

    // The packages that a commit does not touch have not left.
    project.write("src/New.sol", vault("New", true)).git("add src");
    assert_eq!(project.run(&HOOK).exits(1).listed("notices", "kind"), [""; 0]);
}

#[test]
fn a_source_that_cannot_be_built_blocks_the_change() {
    use std::os::unix::ffi::OsStrExt;
    let project = sound();
    project.write("src/Types.sol", "struct S { uint256 a; }").commit().check(&[]).exits(0);
    project.write("src/Types.sol", "contract {").check(&["--no-build"]).exits(2).says("src/Types.sol");
    project.is_judged(2, "src/Types.sol").git("reset --hard");

    let name = std::ffi::OsStr::from_bytes(b"src/Gr\xf6\xdfe.sol");
    std::fs::write(project.root.join(name), vault("Vault", true)).unwrap();
    project.check(&["--no-build"]).exits(2).says("not UTF-8");
    project.is_judged(2, "not UTF-8");
}
