//! Throwaway projects.

use std::path::{Path, PathBuf};

use tempfile::TempDir;

use crate::tools::{self, Mode, Outcome, SOLC, tool};

const CALL: &str = r#"(bool ok, ) = msg.sender.call{value: amount}("");"#;
const WRITE: &str = "balances[msg.sender] = 0;";

/// A vault whose call is at 9:23, if the write comes late.
pub fn vault(name: &str, is_flawed: bool) -> String {
    let (first, second) = if is_flawed { (CALL, WRITE) } else { (WRITE, CALL) };
    format!(
        "// SPDX-License-Identifier: MIT
pragma solidity >=0.7.0;

contract {name} {{
    mapping(address => uint256) balances;
    function deposit() external payable {{ balances[msg.sender] += msg.value; }}
    function withdraw() external {{
        uint256 amount = balances[msg.sender];
        {first}
        {second}
        require(ok);
    }}
}}
"
    )
}

/// As `vault`, with CRLF line ends and non-ASCII text before the call, which is then at 10:33.
pub fn awkward_vault() -> String {
    vault("Vault", true)
        .replace("\ncontract", "\n// Größe 金庫 🔐\ncontract")
        .replace("(bool ok", "/* é金🔐 */ (bool ok")
        .replace('\n', "\r\n")
}

pub struct Project {
    pub root: PathBuf,
    _folder: TempDir,
}

pub fn foundry_toml(mode: Mode, more: &str) -> String {
    format!(
        "[profile.default]\nsolc = '{}'\nevm_version = 'cancun'\noptimizer = {}\nvia_ir = {}\n{more}\n[lint]\nlint_on_build = false\n",
        tool(&format!("bin/solc-{SOLC}")).display(),
        mode != Mode::Plain,
        mode == Mode::ViaIr,
    )
}

impl Project {
    pub fn empty() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let root = folder.path().canonicalize().unwrap().join("my prøject");
        std::fs::create_dir(&root).unwrap();
        Self { root, _folder: folder }
    }

    pub fn foundry(mode: Mode, more_settings: &str) -> Self {
        let project = Self::empty();
        project.write("foundry.toml", foundry_toml(mode, more_settings));
        project
    }

    /// A copy of the bundled example, which is built already.
    pub fn example() -> Self {
        let (project, example) = (Self::empty(), tools::repository("examples/vault"));
        for entry in walkdir::WalkDir::new(&example).into_iter().flatten().filter(|it| it.file_type().is_file()) {
            let inside = entry.path().strip_prefix(&example).unwrap().to_str().unwrap();
            project.write(inside, std::fs::read(entry.path()).unwrap());
        }
        project
    }

    pub fn write(&self, path: &str, contents: impl AsRef<[u8]>) -> &Self {
        let path = self.root.join(path);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, contents).unwrap();
        self
    }

    pub fn read(&self, path: impl AsRef<Path>) -> String {
        std::fs::read_to_string(self.root.join(path)).unwrap()
    }

    pub fn remove(&self, path: &str) {
        let path = self.root.join(path);
        if path.is_dir() { std::fs::remove_dir_all(path) } else { std::fs::remove_file(path) }.unwrap();
    }

    pub fn run(&self, args: &[&str]) -> Outcome {
        tools::run(&self.root, args)
    }

    #[track_caller]
    pub fn forge(&self, args: &str) -> &Self {
        Outcome::of(tools::command("forge", &self.root).args(args.split(' ')), "").exits(0);
        self
    }

    /// A check with a JSON report.
    pub fn check(&self, args: &[&str]) -> Outcome {
        self.run(&[&["--format", "json"], args].concat())
    }
}
