//! Reading a git repository, and building copies of what it holds. Nothing here writes to the work tree, the index
//! or the object store.

mod contents;
mod lent;
mod mirror;
mod revision;
mod snapshot;
mod tracked;

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use evmgate_project::{Problem, normalize};

pub use self::contents::layouts;
pub use self::mirror::Mirror;
pub use self::snapshot::{Entry, Snapshot};
pub use self::tracked::is_plainly_untracked;

pub struct Repository {
    pub root: PathBuf,
    /// Where evmgate keeps what belongs to this work tree, and what all work trees share. No commit can put a file there.
    pub own_state: PathBuf,
    pub shared_state: PathBuf,
}

/// git in a folder, whatever repository the environment names.
fn git(folder: &Path) -> Command {
    let mut command = Command::new("git");
    command.current_dir(folder).env("GIT_OPTIONAL_LOCKS", "0").stdin(Stdio::null());
    for name in ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_LITERAL_PATHSPECS"] {
        command.env_remove(name);
    }
    command
}

fn bytes(command: &mut Command) -> Result<Vec<u8>> {
    let output = command.output().context("cannot run git")?;
    let name = command.get_args().next().unwrap_or_default().display();
    ensure!(output.status.success(), "`git {name}` failed: {}", String::from_utf8_lossy(&output.stderr).trim());
    Ok(output.stdout)
}

fn output(command: &mut Command) -> Result<String> {
    Ok(String::from_utf8_lossy(&bytes(command)?).into_owned())
}

/// A source file keeps a name that is not UTF-8, or it would drop out of the check unseen.
fn file_name(bytes: &[u8]) -> PathBuf {
    let readable = PathBuf::from(&*String::from_utf8_lossy(bytes));
    #[cfg(unix)]
    if evmgate_project::is_source_file(&readable) {
        return <OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(bytes).into();
    }
    readable
}

/// The records of a command that was given `-z`.
fn records(command: &mut Command) -> Result<Vec<String>> {
    Ok(output(command)?.split_terminator('\0').map(str::to_owned).collect())
}

impl Repository {
    pub fn open(root: &Path) -> Result<Self> {
        if !root.join(".git").exists() {
            return Err(Problem::new(root, "it is in no git repository", "run this in a clone, or `git init`").into());
        }
        let folders = output(git(root).args(["rev-parse", "--git-dir", "--git-common-dir"]))?;
        let mut states = folders.lines().map(|folder| normalize(&root.join(folder).join("evmgate")));
        let (own_state, shared_state) = states.next().zip(states.next()).context("git names no folder of its own")?;
        Ok(Self { root: root.to_owned(), own_state, shared_state })
    }

    /// `git commit --all` and `git commit FILE` give their hooks an index of their own.
    fn git(&self) -> Command {
        let mut command = git(&self.root);
        command.envs(std::env::var_os("GIT_INDEX_FILE").map(|index| ("GIT_INDEX_FILE", index)));
        command
    }

    /// What git prints, without the last line break.
    pub fn ask<Arg: AsRef<OsStr>>(&self, args: impl IntoIterator<Item = Arg>) -> Result<String> {
        Ok(output(self.git().args(args))?.trim_end_matches('\n').to_owned())
    }

    /// What differs between the index and a commit, or all that is staged if there is none. With each path, whether
    /// it is a submodule or a link.
    pub fn staged_changes(&self, since: Option<&str>) -> Result<Vec<(PathBuf, bool)>> {
        let flags = ["diff", "--cached", "--raw", "-z", "--no-renames", "--no-color", "--ignore-submodules=none"];
        let records = records(self.git().args(flags).args(since).arg("--"))?;
        let is_special = |modes: &str| modes.split([':', ' ']).take(3).any(|mode| ["120000", "160000"].contains(&mode));
        Ok(records.chunks_exact(2).map(|pair| (self.root.join(&pair[1]), is_special(&pair[0]))).collect())
    }

    /// What may differ between the work tree and the index, untracked files included.
    pub fn unstaged_changes(&self) -> Result<Vec<PathBuf>> {
        let flags =
            ["status", "--porcelain", "-z", "--no-renames", "--untracked-files=all", "--ignore-submodules=none"];
        let changed = records(self.git().args(flags))?.into_iter().filter(|record| !record[1..].starts_with(' '));
        // `git status` does not look at files that are marked as unchanged, or are outside a sparse checkout.
        let hidden = records(self.git().args(["ls-files", "-z", "-v"]))?.into_iter().filter(|it| !it.starts_with('H'));
        Ok(changed.map(|it| self.root.join(&it[3..])).chain(hidden.map(|it| self.root.join(&it[2..]))).collect())
    }

    /// The staged sources and settings that hold any of these words.
    pub fn staged_mentions(&self, words: &[String]) -> Vec<PathBuf> {
        let mut command = self.git();
        command.args(["grep", "--cached", "-l", "-z", "-F", "--no-color"]);
        command.args(words.iter().flat_map(|word| ["-e", word]));
        command.args(["--", "*.sol", "*.vy", "*.toml", "*remappings.txt", "*package.json", "*hardhat.config.*"]);
        // git fails when nothing matches.
        records(&mut command).unwrap_or_default().iter().map(|path| self.root.join(path)).collect()
    }
}
