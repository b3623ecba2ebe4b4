//! The projects of a snapshot, and their build settings.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use evmgate_project::{
    Contents, Disk, Found, Layout, Problem, Request, Selection, is_in_library_folder, is_source_file, layout_of,
    project_files,
};

use super::{Entry, Snapshot};

/// Settings by blob id. They are asked for several times, and each read starts git.
static TEXTS: Mutex<BTreeMap<String, String>> = Mutex::new(BTreeMap::new());

impl Snapshot {
    fn leaves_to_disk(&self, path: &Path) -> bool {
        !path.starts_with(&self.root) || self.lender(path).is_some()
    }

    pub fn is_project(&self, folder: &Path) -> bool {
        project_files(folder).any(|file| self.entries.contains_key(&file))
    }

    /// The repository's own projects that hold a source file. `earlier` are the commits that a change starts from.
    pub fn projects(&self, is_project: impl Fn(&Path) -> bool, earlier: &[&Self]) -> BTreeSet<PathBuf> {
        let is_own = |folder: &Path| {
            folder.starts_with(&self.root)
                && !is_in_library_folder(folder, &self.root, |it| it == self.root || is_project(it))
                && !folder.ancestors().any(|part| self.submodules.contains_key(part))
        };
        let folders: BTreeSet<&Path> =
            self.entries.keys().filter(|it| is_source_file(it)).filter_map(|it| it.parent()).collect();
        let around: BTreeSet<&Path> = folders.iter().flat_map(|folder| folder.ancestors()).collect();
        let mut found =
            self.found(around.into_iter().filter(|it| it.starts_with(&self.root) && is_project(it) && is_own(it)));
        found.narrow(self, |root| Selection::default().since(layouts(root, earlier)));
        let roots: BTreeSet<&Path> = found.projects.iter().map(|request| &*request.root).collect();
        folders
            .iter()
            .filter_map(|folder| folder.ancestors().find(|it| roots.contains(it)))
            .map(Path::to_owned)
            .collect()
    }

    /// These projects, as a search of the repository would give them.
    pub fn found<'a>(&self, roots: impl Iterator<Item = &'a Path>) -> Found {
        let (projects, searched) = roots.map(|it| (Request::whole(it), (it.to_owned(), self.root.clone()))).unzip();
        Found { projects, searched, ..Found::default() }
    }
}

impl Contents for Snapshot {
    fn has(&self, path: &Path) -> bool {
        match self.resolve(path) {
            Ok(path) if !self.leaves_to_disk(&path) => self.under(&path).next().is_some(),
            _ => Disk.has(path),
        }
    }

    fn text(&self, path: &Path) -> Result<String, Problem> {
        let Some(real) = self.resolve(path).ok().filter(|real| !self.leaves_to_disk(real)) else {
            return Disk.text(path);
        };
        match self.entries.get(&real) {
            Some(Entry::Blob { id, .. }) => {
                let mut texts = TEXTS.lock().unwrap_or_else(PoisonError::into_inner);
                Ok(texts.entry(id.clone()).or_insert_with(|| Self::text(self, &real)).clone())
            }
            Some(_) => Disk.text(&real),
            None => Err(Problem::new(path, "git does not hold it", "add it")),
        }
    }
}

/// A commit, under the profile that the user's own `.env` selects. Nothing else is taken from that file, which the
/// change may have added.
struct WithProfile<'a>(&'a Snapshot);

impl Contents for WithProfile<'_> {
    fn has(&self, path: &Path) -> bool {
        self.0.has(path)
    }

    fn text(&self, path: &Path) -> Result<String, Problem> {
        Contents::text(self.0, path).or_else(|problem| {
            let dotenv = Disk.text(path).ok().filter(|_| path.ends_with(".env")).ok_or(problem)?;
            Ok(dotenv.lines().filter(|line| line.contains("FOUNDRY_PROFILE")).collect::<Vec<_>>().join("\n"))
        })
    }
}

/// A project's folders in each of the commits.
pub fn layouts(root: &Path, commits: &[&Snapshot]) -> Vec<Layout> {
    commits.iter().map(|commit| layout_of(root, &WithProfile(commit))).collect()
}
