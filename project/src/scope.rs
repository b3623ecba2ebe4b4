//! Which files are the project's own code. They are told by folder, never by a contract's name.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use globset::{Glob, GlobBuilder, GlobSet, GlobSetBuilder};

use crate::files::has_extension;

const TEST_FOLDERS: [&str; 4] = ["test", "tests", "mock", "mocks"];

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

/// What decides which files are checked, beside the project's present build settings.
#[derive(Clone, Default)]
pub struct Selection {
    /// A copy of a folder, and the folder that it stands for.
    copy: Option<(PathBuf, PathBuf)>,
    targets: Patterns,
    exclude: Patterns,
    /// The project's folders in each commit that the change under check starts from.
    earlier: Vec<Layout>,
}

impl Selection {
    pub fn new(targets: Patterns, exclude: Patterns) -> Self {
        Self { targets, exclude, ..Self::default() }
    }

    /// The same selection, for a copy of a folder.
    pub fn in_copy(&self, copy: &Path, original: &Path) -> Self {
        Self { copy: Some((copy.to_owned(), original.to_owned())), ..self.clone() }
    }

    /// Keeps in the check what these layouts had in it, so that a change cannot take code out by its build settings.
    pub fn since(&self, earlier: Vec<Layout>) -> Self {
        Self { earlier, ..self.clone() }
    }

    fn original<'a>(&self, path: &'a Path) -> Cow<'a, Path> {
        let inside = |(copy, original): &(PathBuf, PathBuf)| Some(original.join(path.strip_prefix(copy).ok()?));
        self.copy.as_ref().and_then(inside).map_or(Cow::Borrowed(path), Cow::Owned)
    }

    pub fn excludes(&self, path: &Path) -> bool {
        self.exclude.matches(&self.original(path))
    }

    pub(crate) fn has_targets(&self) -> bool {
        !self.targets.set.is_empty()
    }

    pub(crate) fn targets(&self, path: &Path) -> bool {
        self.targets.matches(&self.original(path))
    }

    /// Whether this held before the change. In a merge it must have held on both sides.
    pub(crate) fn earlier(&self, path: &Path, holds: impl Fn(&Layout, &Path) -> bool) -> bool {
        !self.earlier.is_empty() && self.earlier.iter().all(|layout| holds(layout, &self.original(path)))
    }
}

/// A project's folders, all absolute.
#[derive(Clone, Default, PartialEq)]
pub struct Layout {
    pub(crate) root: PathBuf,
    pub(crate) sources: Vec<PathBuf>,
    pub(crate) tests: Vec<PathBuf>,
    pub(crate) scripts: Vec<PathBuf>,
    pub(crate) dependencies: Vec<PathBuf>,
    pub(crate) artifacts: Vec<PathBuf>,
    /// forge's `skip` setting.
    pub(crate) skip: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Owned,
    Support,
    Dependency,
    Excluded,
}

pub fn is_in(path: &Path, folders: &[PathBuf]) -> bool {
    folders.iter().any(|folder| path.starts_with(folder))
}

/// As in `Vault.t.sol`.
fn has_second_extension(path: &Path, extensions: &[&str]) -> bool {
    has_extension(&path.with_extension(""), extensions)
}

impl Layout {
    /// The folders of a project that two tools build.
    pub(crate) fn join(mut self, other: Self) -> Self {
        self.sources.extend(other.sources);
        self.tests.extend(other.tests);
        self.scripts.extend(other.scripts);
        self.dependencies.extend(other.dependencies);
        self.artifacts.extend(other.artifacts);
        self.skip.extend(other.skip);
        self
    }

    pub(crate) fn role(&self, path: &Path, selection: &Selection) -> Role {
        if selection.excludes(path) {
            Role::Excluded
        } else if selection.targets(path) || selection.earlier(path, |it, path| it.usual_role(path) == Role::Owned) {
            Role::Owned
        } else {
            self.usual_role(path)
        }
    }

    /// The role that the build settings give: the innermost of the configured folders decides.
    fn usual_role(&self, path: &Path) -> Role {
        let folders = [
            (&self.dependencies, Role::Dependency),
            (&self.tests, Role::Support),
            (&self.scripts, Role::Support),
            (&self.sources, Role::Owned),
        ];
        let holders = folders.into_iter().flat_map(|(folders, role)| folders.iter().map(move |folder| (folder, role)));
        let holder =
            holders.filter(|(folder, _)| path.starts_with(folder)).max_by_key(|(folder, _)| folder.as_os_str().len());
        let (folder, role) = holder.unwrap_or((&self.root, Role::Owned));
        let Ok(inside) = path.strip_prefix(folder) else { return Role::Dependency };
        let is_under =
            |names: &[&str]| inside.iter().any(|part| names.iter().any(|name| part.eq_ignore_ascii_case(name)));
        match role {
            _ if is_under(&["node_modules"]) => Role::Dependency,
            Role::Owned if is_under(&TEST_FOLDERS) || has_second_extension(path, &["t", "s"]) => Role::Support,
            role => role,
        }
    }

    /// Whether the build takes the file for one of the project's own sources.
    pub fn builds(&self, path: &Path) -> bool {
        is_in(path, &self.sources) && self.usual_role(path) == Role::Owned && !self.skips(path)
    }

    pub(crate) fn is_script(&self, path: &Path) -> bool {
        has_second_extension(path, &["s"]) || is_in(path, &self.scripts) && !has_second_extension(path, &["t"])
    }

    /// Whether `skip` names the file, by a glob or by part of its name.
    pub(crate) fn skips(&self, source: &Path) -> bool {
        let relative = source.strip_prefix(&self.root).unwrap_or(source);
        self.skip.iter().any(|pattern| {
            let glob = Glob::new(pattern.trim_start_matches("./")).map(|glob| glob.compile_matcher());
            glob.is_ok_and(|glob| glob.is_match(relative) || glob.is_match(source))
                || source.file_name().is_some_and(|name| name.to_string_lossy().contains(pattern))
        })
    }
}
