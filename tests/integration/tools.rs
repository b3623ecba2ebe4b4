//! The binary under test, and the compilers.

use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::{Value, json};

pub const SOLC: &str = "0.8.24";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mode {
    Plain,
    Optimized,
    ViaIr,
}

pub const MODES: [Mode; 3] = [Mode::Plain, Mode::Optimized, Mode::ViaIr];

pub fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

pub fn fixture(path: &str) -> String {
    std::fs::read_to_string(repository("tests/fixtures").join(path)).unwrap()
}

pub fn tool(path: &str) -> PathBuf {
    let path = std::env::var_os("EVMGATE_TOOLS").map_or_else(|| repository(".tools"), PathBuf::from).join(path);
    assert!(path.exists(), "{} is missing: run scripts/test, which installs it", path.display());
    path
}

/// A command that finds the installed tools first, and inherits no Foundry or git settings.
pub fn command(program: impl AsRef<std::ffi::OsStr>, folder: &Path) -> Command {
    let inherited = std::env::var_os("PATH").unwrap_or_default();
    let path =
        std::env::join_paths([tool("bin"), tool("node22/bin")].into_iter().chain(std::env::split_paths(&inherited)));
    let mut command = Command::new(program);
    command.current_dir(folder).env("PATH", path.unwrap()).env("CI", "true").env("HARDHAT_DISABLE_TELEMETRY", "true");
    command.env("GIT_CONFIG_GLOBAL", repository("tests/fixtures/gitconfig")).env("GIT_CONFIG_NOSYSTEM", "1");
    command.env("EVMGATE_CACHE", env!("CARGO_TARGET_TMPDIR"));
    for name in ["FOUNDRY_PROFILE", "CLICOLOR_FORCE", "GIT_DIR", "GIT_INDEX_FILE", "GIT_WORK_TREE", "GITHUB_BASE_REF"] {
        command.env_remove(name);
    }
    command
}

pub fn evmgate(folder: &Path) -> Command {
    command(env!("CARGO_BIN_EXE_evmgate"), folder)
}

pub struct Outcome {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Outcome {
    pub fn of(command: &mut Command, stdin: &str) -> Self {
        let mut copy = assert_cmd::Command::from_std(std::mem::replace(command, Command::new("")));
        let output = copy.write_stdin(stdin).output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self { status: output.status.code().unwrap(), stdout: text(output.stdout), stderr: text(output.stderr) }
    }

    #[track_caller]
    pub fn exits(self, status: i32) -> Self {
        assert_eq!(self.status, status, "stdout:\n{}\nstderr:\n{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(self.stderr.contains(text), "no `{text}` in:\n{}", self.stderr);
        self
    }

    #[track_caller]
    pub fn prints(self, text: &str) -> Self {
        assert!(self.stdout.contains(text), "no `{text}` in:\n{}", self.stdout);
        self
    }

    /// How many builds it started.
    pub fn builds(&self) -> usize {
        self.stderr.matches("Running `").count()
    }

    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error}:\n{}\n{}", self.stdout, self.stderr))
    }

    /// From a JSON report: each finding's `path:line:column`.
    pub fn places(&self) -> Vec<String> {
        let place = |at: &Value| format!("{}:{}:{}", at["path"].as_str().unwrap(), at["line"], at["column"]);
        self.json()["findings"].as_array().unwrap().iter().map(|finding| place(&finding["location"])).collect()
    }

    /// From a JSON report: the contracts' names.
    pub fn checked(&self) -> Vec<String> {
        self.json()["checked"]
            .as_array()
            .unwrap()
            .iter()
            .map(|it| it["contract"].as_str().unwrap().to_owned())
            .collect()
    }
}

pub fn run(folder: &Path, args: &[&str]) -> Outcome {
    Outcome::of(evmgate(folder).args(args), "")
}

/// solc's output for each contract of one source.
pub fn compile(source: &str, version: &str, mode: Mode) -> Value {
    let mut settings = json!({
        "optimizer": {"enabled": mode != Mode::Plain},
        "outputSelection": {"*": {"*": ["abi", "evm.bytecode", "evm.deployedBytecode", "evm.methodIdentifiers"]}},
    });
    if version == SOLC {
        (settings["viaIR"], settings["evmVersion"]) = (json!(mode == Mode::ViaIr), json!("cancun"));
    }
    let input = json!({"language": "Solidity", "sources": {"S.sol": {"content": source}}, "settings": settings});
    let mut solc = command(tool(&format!("bin/solc-{version}")), &repository(""));
    let output = Outcome::of(solc.arg("--standard-json"), &input.to_string()).json();
    assert!(output["contracts"]["S.sol"].is_object(), "{}", output["errors"]);
    output["contracts"]["S.sol"].clone()
}
