//! Whether git holds a project's build output. Such artifacts came with a commit, and could hold any code.

use std::path::{Path, PathBuf};

use anyhow::Result;
use evmgate_project::Setup;

use super::{Repository, output};

impl Repository {
    /// Whether the index holds any of these files or anything in these folders, by any spelling or link.
    pub fn tracks(&self, paths: &[PathBuf]) -> Result<bool> {
        let real_root = self.root.canonicalize()?;
        let real =
            paths.iter().filter_map(|path| Some(path.canonicalize().ok()?.strip_prefix(&real_root).ok()?.into()));
        let spelled = paths.iter().filter_map(|path| Some(path.strip_prefix(&self.root).ok()?.to_owned()));
        let patterns: Vec<String> = spelled.chain(real).map(|it| format!(":(icase,literal){}", it.display())).collect();
        Ok(!patterns.is_empty()
            && !output(self.git().args(["ls-files", "--recurse-submodules", "--"]).args(patterns))?.is_empty())
    }

    /// Whether a build on this machine made the project's artifacts, rather than a commit or a package bringing them.
    pub fn trusts(&self, setup: &Setup) -> bool {
        let is_in_package = |output: &PathBuf| setup.dependencies.iter().any(|it| output.starts_with(it));
        !setup.outputs.iter().any(is_in_package) && matches!(self.tracks(&setup.outputs), Ok(false))
    }
}

/// Whether git's index plainly holds none of the paths. This spares most checks from starting git, and lets them run
/// where git is missing or refuses the folder. Versions 2 and 3 of the index spell out each path, and end it with a
/// zero; a split index keeps them in another file.
pub fn is_plainly_untracked(repository: &Path, paths: &[PathBuf]) -> bool {
    let index = match std::fs::read(repository.join(".git/index")) {
        Ok(index) => index.to_ascii_lowercase(),
        Err(error) => return error.kind() == std::io::ErrorKind::NotFound,
    };
    let holds = |text: String| memchr::memmem::find(&index, text.to_ascii_lowercase().as_bytes()).is_some();
    let is_untracked = |path: &PathBuf| {
        let name = |path: &Path| crate::paths::relative(path, repository);
        let mut parts = path.ancestors().take_while(|part| *part != repository && part.starts_with(repository));
        // A part of the path may be a file, a link or a submodule.
        !holds(name(path) + "/") && !parts.any(|part| part.is_symlink() || holds(name(part) + "\0"))
    };
    let files = repository.join(".git").read_dir().into_iter().flatten().flatten();
    let is_split = files.into_iter().any(|file| file.file_name().to_string_lossy().starts_with("sharedindex."));
    matches!(index.get(4..8), Some([0, 0, 0, 2 | 3])) && !is_split && paths.iter().all(is_untracked)
}
