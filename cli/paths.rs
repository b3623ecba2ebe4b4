//! How paths are shown.

use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result};
use evmgate_project::{is_project, normalize};

pub struct Paths {
    pub current: PathBuf,
    /// The first input, or the current folder.
    pub start: PathBuf,
    /// What machine-readable reports are relative to: the git repository around the first input. Outside one, the
    /// project or else the current folder, if that holds the input.
    pub root: PathBuf,
}

impl Paths {
    pub fn new(inputs: &[PathBuf]) -> Result<Self> {
        let current = std::env::current_dir().context("cannot tell the current folder")?;
        let start = inputs.first().map_or_else(|| current.clone(), |first| normalize(&current.join(first)));
        let repository = start.ancestors().find(|folder| folder.join(".git").exists());
        let project = start.ancestors().find(|folder| is_project(folder));
        let holder = Some(current.as_path()).filter(|current| start.starts_with(current));
        let outermost = project.into_iter().chain(holder).min_by_key(|folder| folder.as_os_str().len());
        let root = repository
            .or(outermost)
            .or(start.ancestors().find(|folder| folder.is_dir()))
            .unwrap_or(&current)
            .to_owned();
        Ok(Self { current, start, root })
    }

    pub fn absolute(&self, path: &Path) -> PathBuf {
        normalize(&self.current.join(path))
    }

    /// For a person: from the current folder, where that is near.
    pub fn for_reader(&self, path: &Path) -> String {
        if self.current.starts_with(&self.root) || path.starts_with(&self.current) {
            relative(path, &self.current)
        } else {
            path.display().to_string()
        }
    }

    /// For a program: from the root, with forward slashes.
    pub fn for_report(&self, path: &Path) -> String {
        relative(path, &self.root)
    }
}

/// With forward slashes.
pub fn relative(path: &Path, base: &Path) -> String {
    let Some((up, rest)) =
        base.ancestors().enumerate().find_map(|(up, folder)| Some((up, path.strip_prefix(folder).ok()?)))
    else {
        return path.display().to_string();
    };
    let parts = std::iter::repeat_n(Component::ParentDir, up).chain(rest.components());
    let joined = parts.map(|part| part.as_os_str().to_string_lossy()).collect::<Vec<_>>().join("/");
    if joined.is_empty() { ".".to_owned() } else { joined }
}

/// Where a write to `file` lands, even if nothing is there yet. A pull request can add a link, so one in a repository
/// may not lead out of it.
pub fn link_target(file: &Path) -> std::io::Result<PathBuf> {
    const MOST_LINKS: usize = 40;
    // Follows the links among the folders that exist.
    let in_real_folder = |path: &Path| {
        let real = |folder: &Path| Some(dunce::canonicalize(folder).ok()?.join(path.strip_prefix(folder).ok()?));
        normalize(&path.ancestors().skip(1).find_map(real).unwrap_or_else(|| path.to_owned()))
    };
    let mut file = std::path::absolute(file)?;
    for _ in 0..MOST_LINKS {
        let Ok(target) = file.read_link() else { return Ok(file) };
        let link = in_real_folder(&file);
        file = in_real_folder(&link.with_file_name(target));
        if link.ancestors().find(|it| it.join(".git").exists()).is_some_and(|root| !file.starts_with(root)) {
            let cause = format!("it is a link that leads out of the repository, to {}", file.display());
            return Err(std::io::Error::other(cause));
        }
    }
    Err(std::io::Error::other("its links go round in a circle"))
}

/// One of the user's own folders: the one in `variable`, or else `evmgate/INSIDE` in an XDG folder, given by its
/// variable and its usual place. A relative path would lead into the project under check, so it does not count.
pub fn user_folder(variable: &str, (xdg, usual): (&str, &str), inside: &str) -> Option<PathBuf> {
    let named = |variable: &str| std::env::var_os(variable).map(PathBuf::from).filter(|path| path.is_absolute());
    let base = || named(xdg).or_else(|| Some(std::env::home_dir()?.join(usual)));
    named(variable).or_else(|| Some(base()?.join("evmgate").join(inside))).filter(|path| path.is_absolute())
}
