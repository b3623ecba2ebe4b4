//! What has changed since the last build, for the inputs of which Hardhat keeps no copy.

use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use super::Hardhat;
use crate::files::{changed, modified};
use crate::toolchain::Toolchain;

/// Files that are written within this time of each other came with one checkout or copy.
const ONE_CHECKOUT: Duration = Duration::from_secs(1);

impl Hardhat {
    fn last_build(&self) -> Option<SystemTime> {
        self.caches.iter().chain([&self.build_mark()]).filter_map(|file| modified(file)).max()
    }

    pub(super) fn is_older_than_build(&self, path: &Path) -> bool {
        changed(path).zip(self.last_build()).is_some_and(|(file, build)| file <= build)
    }

    /// Where the source folders are computed, any file that has come since the last build may lie in one. A team that
    /// builds only with forge need not install Hardhat to rule that out, unless Hardhat's settings name the folder.
    pub(super) fn may_be_new_source(&self, path: &Path) -> bool {
        let folder = path.strip_prefix(&self.layout.root).ok().and_then(|inside| inside.iter().next()?.to_str());
        let is_named = || folder.is_some_and(|folder| folder == "contracts" || self.settings.names_folder(folder));
        self.has_computed_sources
            && !self.is_just_built
            && !self.is_older_than_build(path)
            && (!self.is_beside_forge || self.is_built() || is_named())
    }

    pub(super) fn newer_settings(&self) -> impl Iterator<Item = (&PathBuf, SystemTime)> {
        let build = self.last_build().filter(|_| !self.is_just_built);
        let times = self.settings.files.iter().filter_map(|file| Some((file, modified(file)?)));
        times.filter(move |(_, time)| build.is_some_and(|build| *time > build))
    }

    /// Only times can tell, and they say nothing where a checkout or a copy has made every source as new.
    pub(super) fn settings_edited_after(&self, own_files: &[PathBuf]) -> Option<PathBuf> {
        let mut newer = self.newer_settings().filter(|(file, _)| !file.ends_with(".env")).peekable();
        newer.peek()?;
        let oldest = own_files.iter().filter_map(|file| modified(file)).min()?;
        newer.find(|(_, time)| *time > oldest + ONE_CHECKOUT).map(|(file, _)| file.clone())
    }
}
