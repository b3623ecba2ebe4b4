//! What a build needs and git does not hold: installed packages, generated sources, local settings.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::Result;
use evmgate_project::{Setup, is_source_file, normalize, project_files};
use walkdir::WalkDir;

use super::{Entry, Repository, Snapshot, records};

const LARGEST_COPY: u64 = 1 << 20;
/// How far an ignored folder is searched for sources. It may be another build's output, of any size.
const MOST_SEARCHED: usize = 2000;

const LEVELS_ABOVE: usize = 3;

/// The folder within which a build's relative paths may leave the repository.
pub fn surroundings(root: &Path) -> &Path {
    root.ancestors().take(LEVELS_ABOVE + 1).last().unwrap_or(root)
}

/// What a project's settings name outside the repository, such as a compiler or a sibling's sources.
fn neighbours(project: &Path, root: &Path) -> Vec<PathBuf> {
    let settings = project_files(project).chain([project.join("remappings.txt")]).flat_map(std::fs::read_to_string);
    let text = settings.collect::<Vec<_>>().join("\n");
    let named = text
        .split(['"', '\'', '`', '=', '\r', '\n'])
        .filter(|it| it.starts_with("../"))
        .map(|it| normalize(&project.join(it)));
    let needed = named.filter(|path| !root.starts_with(path) && (path.is_file() || holds_source(path)));
    let hoisted = root.ancestors().skip(1).map(|folder| folder.join("node_modules")).filter(|it| it.is_dir());
    needed.chain(hoisted).filter(|it| !it.starts_with(root) && it.starts_with(surroundings(root))).collect()
}

fn holds_source(folder: &Path) -> bool {
    let mut inside = WalkDir::new(folder).into_iter().flatten().take(MOST_SEARCHED);
    inside.any(|entry| entry.file_type().is_file() && is_source_file(entry.path()))
}

fn children(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path())
}

/// A package manager links to the repository's own packages. Those must come from the snapshot, not from the disk.
fn installed_packages(root: &Path, folder: &Path) -> Vec<(PathBuf, Entry)> {
    let is_scope = |path: &Path| path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"@"));
    let packages = children(folder).flat_map(|it| if is_scope(&it) { children(&it).collect() } else { vec![it] });
    let own = |package: &Path| {
        let target = normalize(&package.with_file_name(package.read_link().ok()?));
        let is_own = target.strip_prefix(root).ok()?.iter().all(|part| part != "node_modules");
        is_own.then_some(Entry::Link(target))
    };
    let entries: Vec<_> = packages.map(|package| (own(&package).unwrap_or(Entry::Lent), package)).collect();
    if entries.iter().all(|(entry, _)| *entry == Entry::Lent) {
        return vec![(folder.to_owned(), Entry::Lent)];
    }
    entries.into_iter().map(|(entry, package)| (package, entry)).collect()
}

impl Snapshot {
    /// The snapshot as these projects are built from it: without build output, and with what the disk must lend.
    /// A folder is lent by a link, so only if a build has no reason to write to it. Small files are copied.
    pub fn for_building(&self, repository: &Repository, projects: &[PathBuf]) -> Result<Self> {
        let setups: Vec<Setup> = projects.iter().map(|root| Setup::of(root)).collect();
        let outputs: Vec<&PathBuf> = setups.iter().flat_map(|setup| &setup.outputs).collect();
        let is_output = |path: &Path| outputs.iter().any(|output| path.starts_with(output));
        let is_dependency = |path: &Path| setups.iter().flat_map(|it| &it.dependencies).any(|it| path.starts_with(it));
        let list = |more: &[&str]| {
            let flags = ["ls-files", "-z", "--others", "--exclude-standard", "--directory"];
            let names = records(repository.git().args(flags).args(more))?;
            anyhow::Ok(names.iter().map(|name| normalize(&self.root.join(name))).collect::<Vec<_>>())
        };
        let (untracked, ignored) = (list(&[])?, list(&["--ignored"])?);
        // Inside a folder that is not tracked at all, git does not name the packages.
        let holders = projects.iter().flat_map(|root| root.ancestors()).chain(self.submodules.keys().map(|it| &**it));
        let packages = holders.filter(|it| it.starts_with(&self.root)).map(|it| it.join("node_modules"));
        let candidates = (ignored.into_iter().map(|path| (path, true)))
            .chain(untracked.into_iter().chain(packages.filter(|it| it.is_dir())).map(|path| (path, false)));

        let mut snapshot = self.clone();
        snapshot.entries.retain(|path, _| !is_output(path) || setups.iter().any(|setup| setup.is_source(path)));
        for path in projects.iter().flat_map(|project| neighbours(project, &self.root)).collect::<BTreeSet<_>>() {
            if snapshot.lender(&path).is_none() && !is_output(&path) {
                snapshot.entries.insert(path, Entry::Lent);
            }
        }
        for (path, is_ignored) in candidates {
            let is_held = path.ancestors().any(|it| snapshot.entries.contains_key(it));
            if is_held || is_output(&path) || snapshot.under(&path).next().is_some() {
                continue;
            }
            // A source that is merely not added yet is part of the change.
            let may_be_source = is_ignored || is_dependency(&path);
            if path.ends_with("node_modules") {
                snapshot.entries.extend(installed_packages(&self.root, &path));
            } else if path.is_dir() {
                let is_needed = may_be_source && !outputs.iter().any(|it| it.starts_with(&path)) && holds_source(&path);
                snapshot.entries.extend(is_needed.then_some((path, Entry::Lent)));
            } else if path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b".env")) {
                // Secrets are not copied.
                snapshot.entries.insert(path, Entry::Lent);
            } else if may_be_source || !is_source_file(&path) {
                let is_small = |entry: &Entry| !matches!(entry, Entry::File { size, .. } if *size > LARGEST_COPY);
                snapshot.entries.extend(Entry::on_disk(&path).filter(is_small).map(|entry| (path, entry)));
            }
        }
        Ok(snapshot)
    }

    /// The lent file or folder that holds the path.
    pub fn lender<'a>(&self, path: &'a Path) -> Option<&'a Path> {
        path.ancestors().find(|part| self.entries.get(*part) == Some(&Entry::Lent))
    }
}
