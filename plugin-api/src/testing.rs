//! Tests a plugin on Solidity fixtures.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::process::Command;

/// Builds the package's library and runs `evmgate plugin test` on the project in `fixtures`, in which
/// `//~ LEVEL [RULE]` marks each line that must be reported. Panics with the differences.
///
/// The program is the one that `EVMGATE` names, or else `evmgate` on the `PATH`.
#[track_caller]
pub fn check_fixtures(package: &str, fixtures: &str) {
    let program =
        |variable: &str, usual: &str| Command::new(std::env::var_os(variable).unwrap_or_else(|| usual.into()));
    let test = std::env::current_exe().expect("a test has a path");
    let profile = test.ancestors().nth(2).expect("a test lies in a profile's `deps` folder");
    let mut build = program("CARGO", "cargo");
    build.args(["build", "--lib"]).args(profile.ends_with("release").then_some("--release"));
    let mut check = program("EVMGATE", "evmgate");
    check
        .args(["plugin", "test"])
        .arg(profile.join(format!("{DLL_PREFIX}{}{DLL_SUFFIX}", package.replace('-', "_"))))
        .arg(fixtures);
    for mut command in [build, check] {
        let output = command.output().unwrap_or_else(|error| panic!("cannot run {:?}: {error}", command.get_program()));
        let [stdout, stderr] = [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes));
        assert!(output.status.success(), "{stdout}{stderr}");
    }
}
