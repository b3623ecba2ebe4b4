//! Which files are the project's own code. They are told by folder, never by a contract's name.

use std::path::{Path, PathBuf};

use globset::{GlobBuilder, GlobSet, GlobSetBuilder};
use walkdir::WalkDir;

use crate::files::has_extension;
use crate::{Problem, is_source_file};

pub const TEST_FOLDERS: [&str; 4] = ["test", "tests", "mock", "mocks"];

/// Globs relative to a folder. One that matches a folder covers all in it.
#[derive(Clone, Default)]
pub struct Patterns {
    base: PathBuf,
    set: GlobSet,
}

impl Patterns {
    pub fn new(base: &Path, patterns: &[impl AsRef<str>]) -> Result<Self, globset::Error> {
        let mut set = GlobSetBuilder::new();
        for pattern in patterns {
            let pattern = pattern.as_ref().trim_start_matches("./").trim_matches('/');
            set.add(GlobBuilder::new(pattern).literal_separator(true).build()?);
        }
        Ok(Self { base: base.to_owned(), set: set.build()? })
    }

    pub fn matches(&self, path: &Path) -> bool {
        !self.set.is_empty()
            && path.strip_prefix(&self.base).is_ok_and(|path| path.ancestors().any(|part| self.set.is_match(part)))
    }
}

/// The user's additions to and removals from the files that are checked.
#[derive(Clone, Default)]
pub struct Selection {
    /// A copy of a folder, and the folder that it stands for.
    copy: Option<(PathBuf, PathBuf)>,
    targets: Patterns,
    exclude: Patterns,
}

impl Selection {
    pub fn new(targets: Patterns, exclude: Patterns) -> Self {
        Self { copy: None, targets, exclude }
    }

    /// The same selection, for a copy of a folder.
    pub fn in_copy(&self, copy: &Path, original: &Path) -> Self {
        Self { copy: Some((copy.to_owned(), original.to_owned())), ..self.clone() }
    }

    fn matches(&self, patterns: &Patterns, path: &Path) -> bool {
        let original =
            self.copy.as_ref().and_then(|(copy, original)| Some(original.join(path.strip_prefix(copy).ok()?)));
        patterns.matches(original.as_deref().unwrap_or(path))
    }
}

/// A project's folders, all absolute.
#[derive(Clone, Default)]
pub struct Layout {
    pub root: PathBuf,
    pub sources: Vec<PathBuf>,
    pub tests_and_scripts: Vec<PathBuf>,
    pub dependencies: Vec<PathBuf>,
    pub artifacts: PathBuf,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Owned,
    Support,
    Dependency,
    Excluded,
}

impl Layout {
    pub fn role(&self, path: &Path, selection: &Selection) -> Role {
        if selection.matches(&selection.exclude, path) {
            return Role::Excluded;
        }
        if selection.matches(&selection.targets, path) {
            return Role::Owned;
        }
        // The innermost of the configured folders decides.
        let folders = [
            (&self.dependencies, Role::Dependency),
            (&self.tests_and_scripts, Role::Support),
            (&self.sources, Role::Owned),
        ];
        let holders = folders.into_iter().flat_map(|(folders, role)| folders.iter().map(move |folder| (folder, role)));
        let holder =
            holders.filter(|(folder, _)| path.starts_with(folder)).max_by_key(|(folder, _)| folder.as_os_str().len());
        let (folder, role) = holder.unwrap_or((&self.root, Role::Owned));
        let Ok(inside) = path.strip_prefix(folder) else { return Role::Dependency };
        let is_under =
            |names: &[&str]| inside.iter().any(|part| names.iter().any(|name| part.eq_ignore_ascii_case(name)));
        let is_forge_support = has_extension(&path.with_extension(""), &["t", "s"]);
        match role {
            _ if is_under(&["node_modules"]) => Role::Dependency,
            Role::Owned if is_under(&TEST_FOLDERS) || is_forge_support => Role::Support,
            role => role,
        }
    }

    /// The source files that the project's tool compiles of its own accord, and the chosen targets. Sorted.
    pub fn source_files(&self, selection: &Selection) -> (Vec<PathBuf>, Vec<Problem>) {
        let (mut files, mut problems) = (Vec::new(), Vec::new());
        let has_targets = !selection.targets.set.is_empty();
        let folders =
            self.sources.iter().chain(&self.tests_and_scripts).chain(self.dependencies.iter().filter(|_| has_targets));
        for folder in folders.filter(|folder| folder.exists()) {
            let is_foreign = |path: &Path| {
                path == self.artifacts
                    || self.dependencies.iter().any(|dependencies| dependencies == path)
                    || path.file_name().is_some_and(|name| name == "node_modules" || name == ".git")
            };
            let walk = WalkDir::new(folder).follow_links(true).into_iter();
            for entry in walk.filter_entry(|entry| entry.depth() == 0 || !is_foreign(entry.path())) {
                match entry {
                    Ok(entry) if entry.file_type().is_file() && is_source_file(entry.path()) => {
                        files.push(entry.into_path())
                    }
                    Ok(_) => {}
                    // A link that leads in a circle or nowhere hides no source.
                    Err(error) if error.io_error().is_none_or(|error| error.kind() == std::io::ErrorKind::NotFound) => {
                    }
                    Err(error) if self.role(error.path().unwrap_or(folder), selection) != Role::Owned => {}
                    Err(error) => {
                        problems.push(Problem::new(error.path().unwrap_or(folder), &error, "make it readable"))
                    }
                }
            }
        }
        files.sort();
        files.dedup();
        (files, problems)
    }
}
