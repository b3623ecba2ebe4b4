//! What Foundry and Hardhat have in common.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;

use crate::Problem;
use crate::artifact::{EvmJson, LibraryName};
use crate::foundry::{self, Foundry};
use crate::hardhat::{self, Hardhat};
use crate::scope::Layout;

/// One build of one contract, made from the sources as they are now.
pub struct Artifact {
    pub path: PathBuf,
    pub evm: EvmJson,
    /// Its own file and all that it imports: the source id where known, the path, and the text that was compiled.
    pub sources: Vec<(Option<i32>, PathBuf, Arc<str>)>,
    /// The compiler version and settings, where a contract is built with several.
    pub flavour: String,
}

pub enum Unavailable {
    /// A build would supply it.
    Stale(Problem),
    Damaged(Problem),
    /// The project's settings leave it out.
    NotBuilt,
}

impl From<Problem> for Unavailable {
    fn from(problem: Problem) -> Self {
        Self::Damaged(problem)
    }
}

impl Unavailable {
    pub fn stale(path: &Path, cause: impl std::fmt::Display) -> Self {
        Self::Stale(Problem::new(path, cause, ""))
    }
}

/// A project's artifacts at one moment.
pub trait Toolchain: Sync {
    fn layout(&self) -> &Layout;

    /// Every build of a contract; never empty.
    fn artifacts(&self, source: &Path, name: &str) -> Result<Vec<Artifact>, Unavailable>;

    fn library(&self, library: &LibraryName, user: &Artifact) -> Result<Artifact, Unavailable>;

    /// Whether the build settings have changed since the last build, as far as the files' times tell.
    fn settings_are_newer(&self) -> bool;

    /// Whether a build has compiled this file, as far as can be told without an artifact.
    fn has_compiled(&self, source: &Path) -> bool;

    /// The command as the user would type it.
    fn build_command_name(&self) -> &'static str;

    fn build_command(&self) -> Result<Command, Problem>;
}

pub fn is_project(folder: &Path) -> bool {
    foundry::is_project(folder) || hardhat::config_file(folder).is_some()
}

/// A project set up for both tools belongs to the one that has built it, or else to forge.
pub fn open(root: &Path) -> Result<Box<dyn Toolchain>, Problem> {
    let hardhat = hardhat::config_file(root).map(|config| Hardhat::open(root, &config));
    let foundry = foundry::is_project(root).then(|| Foundry::open(root));
    Ok(match (foundry, hardhat) {
        (Some(Ok(foundry)), Some(Ok(hardhat))) if !foundry.is_built() && hardhat.is_built() => Box::new(hardhat),
        (Some(foundry), _) => Box::new(foundry?),
        (None, Some(hardhat)) => Box::new(hardhat?),
        (None, None) => return Err(Problem::new(root, "the project's settings file is gone", "restore it")),
    })
}

pub fn is_newer(path: &Path, than: &Path) -> bool {
    let modified = |path: &Path| path.metadata().and_then(|metadata| metadata.modified()).ok();
    modified(path).zip(modified(than)).is_some_and(|(path, than)| path > than)
}
