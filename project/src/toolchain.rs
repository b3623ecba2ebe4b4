//! What Foundry and Hardhat have in common.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;

use crate::Problem;
use crate::artifact::{EvmJson, LibraryName};
use crate::files::{Contents, Disk};
use crate::foundry::{self, Foundry};
use crate::hardhat::{self, Hardhat};
use crate::scope::Layout;
use crate::source::Source;

/// One build of one contract, made from the sources as they are now.
pub struct Artifact {
    pub path: PathBuf,
    pub evm: EvmJson,
    /// Its own file and all that it imports. Empty for Vyper and Yul.
    pub sources: Vec<Compiled>,
    /// The compiler version and settings, where a contract is built with several.
    pub flavour: String,
}

/// A source as the compiler saw it.
pub struct Compiled {
    pub name: String,
    /// Its id in source maps, where that is known.
    pub id: Option<i32>,
    pub source: Arc<Source>,
}

pub enum Unavailable {
    /// No build has made it.
    Missing(Problem),
    /// It was built from other sources or under other settings.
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
    pub fn missing(source: &Path, name: &str) -> Self {
        Self::Missing(Problem::new(source, format!("`{name}` has no artifact"), ""))
    }

    pub fn stale(path: &Path, cause: impl std::fmt::Display) -> Self {
        Self::Stale(Problem::new(path, cause, ""))
    }

    pub fn changed(path: &Path) -> Self {
        Self::stale(path, "it has changed since the last build")
    }
}

/// A project's artifacts at one moment.
pub trait Toolchain: Sync {
    /// The build command as the user would type it.
    fn name(&self) -> &'static str;

    fn layout(&self) -> &Layout;

    /// The file as it is on disk.
    fn source(&self, path: &Path) -> Result<Arc<Source>, Problem>;

    /// The file that an import means under the present settings.
    fn resolve(&self, importer: &Path, import: &str) -> Option<PathBuf>;

    /// Whether a build takes up the file though nothing imports it.
    fn compiles(&self, path: &Path) -> bool;

    /// Every build of a contract; never empty.
    fn artifacts(&self, source: &Path, name: &str) -> Result<Vec<Artifact>, Unavailable>;

    /// A library that `user` links to or a contract that it creates, from the same build where that is possible.
    fn imported(&self, contract: &LibraryName, user: &Artifact) -> Result<Artifact, Unavailable>;

    /// Whether a build has compiled this text. It is asked of files that leave no artifact.
    fn has_compiled(&self, source: &Source) -> bool;

    /// Whether a build might give other artifacts, though nothing shows those that were loaded to be stale.
    fn wants_build(&self) -> bool;

    /// A settings file whose edit makes all artifacts stale.
    fn edited_settings(&self, _own_files: &[PathBuf]) -> Option<PathBuf> {
        None
    }

    /// The files without which the next build starts afresh.
    fn caches(&self) -> Vec<PathBuf>;

    /// What bears the time of the last build.
    fn build_mark(&self) -> PathBuf;

    /// A command that also builds `sources`, if it can.
    fn build_command(&self, sources: &[&Path]) -> Result<Command, Problem>;
}

pub fn is_project(folder: &Path) -> bool {
    crate::project_files(folder).any(|file| file.is_file())
}

/// The settings of each tool that has some which can be read.
pub fn readable_settings(root: &Path, contents: &dyn Contents) -> (Option<foundry::Config>, Option<hardhat::Settings>) {
    let forge = foundry::is_project(root, contents).then(|| foundry::Config::load(root, contents).ok()).flatten();
    (forge, hardhat::Settings::load(root, contents).and_then(Result::ok))
}

/// The folders that the settings give, for both tools together. Where there are no settings, or they cannot be read,
/// each folder has the role that its name suggests.
pub fn layout_of(root: &Path, contents: &dyn Contents) -> Layout {
    let (forge, hardhat) = readable_settings(root, contents);
    let hardhat = hardhat.map(|settings| hardhat::layout(&settings, forge.as_ref()));
    let layouts = forge.map(|config| config.layout).into_iter().chain(hardhat);
    layouts.reduce(Layout::join).unwrap_or_else(|| foundry::Config::usual(root, contents).layout)
}

/// The project's tools. Where both compile a file, the first counts: forge, unless only Hardhat has built.
/// `just_built` names those that have run under the present settings.
pub fn open(root: &Path, just_built: &[&str]) -> Result<Vec<Box<dyn Toolchain>>, Problem> {
    let config = foundry::is_project(root, &Disk).then(|| foundry::Config::load(root, &Disk)).transpose()?;
    let hardhat = hardhat::Settings::load(root, &Disk).transpose()?;
    let hardhat = hardhat.map(|it| Hardhat::open(it, config.as_ref(), just_built.contains(&hardhat::COMMAND)));
    let forge = config.map(|config| Foundry::open(config, just_built.contains(&foundry::COMMAND)));
    Ok(match (forge, hardhat) {
        (Some(forge), Some(hardhat)) if hardhat.is_built() && !forge.is_built() => {
            vec![Box::new(hardhat), Box::new(forge)]
        }
        (Some(forge), Some(hardhat)) => vec![Box::new(forge), Box::new(hardhat)],
        (Some(forge), None) => vec![Box::new(forge)],
        (None, Some(hardhat)) => vec![Box::new(hardhat)],
        (None, None) => return Err(Problem::new(root, "the project's settings file is gone", "restore it")),
    })
}
