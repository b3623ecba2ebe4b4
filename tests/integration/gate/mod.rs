//! The gate, driven through the real git, forge, Hardhat and hook managers.

mod action;
mod base;
mod baseline;
mod builds;
mod changed;
mod comments;
mod dependencies;
mod edits;
mod gitlab;
mod hook;
mod install;
mod policy;
mod scope;

use std::collections::BTreeMap;
use std::path::PathBuf;

use crate::project::{Project, vault};
use crate::tools::{Mode, Outcome, command};

const BASELINE: &str = ".evmgate-baseline.json";
const IGNORED: &str = "out/\ncache/\nartifacts/\nnode_modules\n";

impl Project {
    /// A repository whose `main` has one flawed contract, `Old`, and one sound one, `Vault`.
    pub fn repository() -> Self {
        let project = Self::foundry(Mode::Plain, "");
        project.write("src/Old.sol", vault("Old", true)).write("src/Vault.sol", vault("Vault", false)).start();
        project
    }

    fn start(&self) -> &Self {
        self.write(".gitignore", IGNORED).git("init").commit()
    }

    fn try_git(&self, args: &str) -> Outcome {
        Outcome::of(command("git", &self.root).args(args.split(' ')), "")
    }

    #[track_caller]
    fn git(&self, args: &str) -> &Self {
        self.try_git(args).exits(0);
        self
    }

    #[track_caller]
    fn commit(&self) -> &Self {
        self.git("add --all").git("commit --no-verify --allow-empty -m change")
    }

    #[track_caller]
    pub fn edit(&self, path: &str, from: &str, to: &str) -> &Self {
        let text = self.read(path);
        assert!(text.contains(from), "no `{from}` in:\n{text}");
        self.write(path, text.replacen(from, to, 1))
    }

    /// The work tree and the index, with their times.
    fn state(&self) -> BTreeMap<PathBuf, (Vec<u8>, std::time::SystemTime)> {
        let walk = walkdir::WalkDir::new(&self.root).into_iter().filter_entry(|entry| entry.file_name() != ".git");
        let files = walk.flatten().filter(|it| it.file_type().is_file()).map(|it| it.into_path());
        let read = |path: PathBuf| {
            (path.clone(), (std::fs::read(&path).unwrap(), path.metadata().unwrap().modified().unwrap()))
        };
        files.chain([self.root.join(".git/index")]).map(read).collect()
    }
}

impl Outcome {
    /// From a JSON report: the first entry point of each new finding.
    pub fn new_entries(&self) -> Vec<String> {
        let name = |it: &serde_json::Value| {
            format!("{}.{}", it["contract"].as_str().unwrap(), it["function"].as_str().unwrap())
        };
        self.json()["findings"].as_array().unwrap().iter().map(|it| name(&it["entry_points"][0])).collect()
    }

    /// From a JSON report: one field of each item of a list.
    pub fn listed(&self, list: &str, field: &str) -> Vec<String> {
        self.json()[list].as_array().unwrap().iter().map(|it| it[field].as_str().unwrap().to_owned()).collect()
    }
}

/// A contract whose `withdraw` is safe only through the modifier that `Guard` gives it.
pub const GUARDED: &str = "pragma solidity ^0.8.0;
import 'IMPORT';
contract Guarded is Guard {
    mapping(address => uint256) balances;
    function deposit() external payable locked { balances[msg.sender] += msg.value; }
    function withdraw() external locked {
        (bool ok, ) = msg.sender.call{value: balances[msg.sender]}('');
        require(ok);
        balances[msg.sender] = 0;
    }
}
";

pub fn guard(holds: bool) -> String {
    let body = if holds { "require(!busy); busy = true; _; busy = false;" } else { "busy = true; _; busy = false;" };
    format!("pragma solidity ^0.8.0;\nabstract contract Guard {{ bool busy; modifier locked() {{ {body} }} }}\n")
}
