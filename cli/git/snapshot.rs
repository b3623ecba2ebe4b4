//! The files of a commit, of the index or of the work tree, with those of the submodules.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::path::{Component, Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Arc;
use std::time::SystemTime;

use anyhow::{Context, Result, bail, ensure};
use evmgate_project::normalize;
use serde::{Deserialize, Serialize};

use super::{Repository, bytes, file_name, git};

const MOST_LINKS: usize = 16;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub enum Entry {
    /// `store` is the git folder that holds it.
    Blob { id: String, is_executable: bool, store: Arc<Path> },
    /// The file as it is on disk.
    File { size: u64, modified: Option<SystemTime> },
    /// A symbolic link, with its absolute target.
    Link(PathBuf),
    /// What is on disk, such as installed packages, standing in for what git does not hold.
    Lent,
}

/// All paths are absolute, and those of the work tree.
#[derive(Clone)]
pub struct Snapshot {
    pub root: PathBuf,
    pub entries: BTreeMap<PathBuf, Entry>,
    /// The commit that each submodule is pinned to.
    pub submodules: BTreeMap<PathBuf, String>,
}

impl Entry {
    pub(super) fn on_disk(path: &Path) -> Option<Self> {
        let metadata = path.symlink_metadata().ok()?;
        if metadata.is_symlink() {
            return Some(Self::Link(normalize(&path.with_file_name(path.read_link().ok()?))));
        }
        metadata.is_file().then(|| Self::File { size: metadata.len(), modified: metadata.modified().ok() })
    }
}

fn in_store(root: &Path, store: &Path) -> Command {
    let mut command = git(root);
    // The work tree that a removed submodule's settings name is gone.
    command.env("GIT_DIR", store).env("GIT_WORK_TREE", root);
    command
}

/// Hands over each blob's contents, in order.
pub(super) fn read_blobs(
    root: &Path,
    store: &Path,
    ids: &[&str],
    mut take: impl FnMut(usize, Vec<u8>) -> Result<()>,
) -> Result<()> {
    let mut command = in_store(root, store);
    command.args(["cat-file", "--batch"]).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
    let mut child = command.spawn().context("cannot run git")?;
    let (mut input, output) = child.stdin.take().zip(child.stdout.take()).context("cannot talk to git")?;
    let result = std::thread::scope(|scope| {
        scope.spawn(move || input.write_all((ids.join("\n") + "\n").as_bytes()));
        let mut output = BufReader::new(output);
        ids.iter().enumerate().try_for_each(|(index, id)| {
            let mut header = String::new();
            output.read_line(&mut header)?;
            let size: Option<usize> = header.split_whitespace().nth(2).and_then(|size| size.parse().ok());
            let mut bytes = vec![0; size.with_context(|| format!("this clone lacks the git object {id}"))? + 1];
            output.read_exact(&mut bytes)?;
            bytes.pop();
            take(index, bytes)
        })
    });
    child.wait()?;
    result
}

impl Snapshot {
    fn empty(repository: &Repository) -> Self {
        Self { root: repository.root.clone(), entries: BTreeMap::new(), submodules: BTreeMap::new() }
    }

    pub fn of_commit(repository: &Repository, commit: &str) -> Result<Self> {
        Self::of_listing(repository, repository.git().args(["ls-tree", "-r", "-z", commit]))
    }

    pub fn of_index(repository: &Repository) -> Result<Self> {
        Self::of_listing(repository, repository.git().args(["ls-files", "--stage", "-z"]))
    }

    fn of_listing(repository: &Repository, command: &mut Command) -> Result<Self> {
        let mut snapshot = Self::empty(repository);
        snapshot.add_listing(repository, &repository.root, repository.root.join(".git").into(), &bytes(command)?)?;
        Ok(snapshot)
    }

    fn add_listing(&mut self, repository: &Repository, folder: &Path, store: Arc<Path>, listing: &[u8]) -> Result<()> {
        let mut links = Vec::new();
        for record in listing.split(|&byte| byte == 0) {
            let Some(tab) = memchr::memchr(b'\t', record) else { continue };
            let (fields, name) = (str::from_utf8(&record[..tab])?, file_name(&record[tab + 1..]));
            let is_plain = |part| matches!(part, Component::Normal(name) if !name.eq_ignore_ascii_case(".git"));
            ensure!(name.components().all(is_plain), "git holds a file with the unsafe name `{}`", name.display());
            let (path, id) = (folder.join(name), fields.split(' ').max_by_key(|field| field.len()).unwrap_or_default());
            match &fields[..6] {
                "160000" => self.add_submodule(repository, path, id)?,
                "120000" => links.push((path, id)),
                mode => {
                    let blob = Entry::Blob { id: id.to_owned(), is_executable: mode == "100755", store: store.clone() };
                    self.entries.insert(path, blob);
                }
            }
        }
        if links.is_empty() {
            return Ok(());
        }
        read_blobs(&repository.root, &store, &links.iter().map(|link| link.1).collect::<Vec<_>>(), |index, target| {
            let path = &links[index].0;
            let target = normalize(&path.with_file_name(&*String::from_utf8_lossy(&target)));
            self.entries.insert(path.clone(), Entry::Link(target));
            Ok(())
        })
    }

    fn add_submodule(&mut self, repository: &Repository, path: PathBuf, commit: &str) -> Result<()> {
        self.submodules.insert(path.clone(), commit.to_owned());
        // git keeps a removed submodule's history under its name, which is by default its path.
        let kept = repository.own_state.with_file_name("modules").join(path.strip_prefix(&self.root)?);
        for store in [path.join(".git"), kept].into_iter().filter(|store| store.exists()) {
            if let Ok(listing) = bytes(in_store(&self.root, &store).args(["ls-tree", "-r", "-z", commit])) {
                return self.add_listing(repository, &path, store.into(), &listing);
            }
        }
        // A shallow submodule has only the commit that is checked out.
        if path.read_dir().is_ok_and(|mut inside| inside.next().is_some()) {
            self.entries.insert(path, Entry::Lent);
        }
        Ok(())
    }

    /// What `git add --all` would stage, as it is on disk.
    pub fn of_work_tree(repository: &Repository) -> Result<Self> {
        let mut snapshot = Self::empty(repository);
        let mut pending = vec![repository.root.clone()];
        while let Some(folder) = pending.pop() {
            let flags = ["ls-files", "-z", "--cached", "--others", "--exclude-standard", "--exclude=node_modules"];
            let listing = bytes(git(&folder).args(flags))?;
            let names = listing.split(|&byte| byte == 0).filter(|name| !name.is_empty());
            for path in names.map(|name| normalize(&folder.join(file_name(name)))) {
                if let Some(entry) = Entry::on_disk(&path) {
                    snapshot.entries.insert(path, entry);
                } else if path.join(".git").exists() {
                    let commit = super::output(git(&path).args(["rev-parse", "HEAD"])).unwrap_or_default();
                    snapshot.submodules.insert(path.clone(), commit.trim().to_owned());
                    pending.push(path);
                }
            }
        }
        Ok(snapshot)
    }

    /// The entries at and below a path.
    pub fn under<'a>(&'a self, path: &'a Path) -> impl Iterator<Item = (&'a PathBuf, &'a Entry)> {
        self.entries.range(path.to_owned()..).take_while(move |(inside, _)| inside.starts_with(path))
    }

    /// Follows the snapshot's own links.
    pub fn resolve(&self, path: &Path) -> Result<PathBuf> {
        let mut resolved = path.to_owned();
        for _ in 0..MOST_LINKS {
            ensure!(resolved.starts_with(&self.root), "it is a link that leads out of the repository");
            let followed = resolved.ancestors().find_map(|part| match self.entries.get(part) {
                Some(Entry::Link(target)) => Some(normalize(&target.join(resolved.strip_prefix(part).ok()?))),
                _ => None,
            });
            let Some(followed) = followed else { return Ok(resolved) };
            resolved = followed;
        }
        bail!("its links lead in a circle")
    }

    pub fn read(&self, path: &Path) -> Result<Option<Vec<u8>>> {
        let (path, mut contents) = (self.resolve(path)?, None);
        match self.entries.get(&path) {
            Some(Entry::Blob { id, store, .. }) => read_blobs(&self.root, store, &[id], |_, bytes| {
                contents = Some(bytes);
                Ok(())
            })?,
            Some(Entry::File { .. }) => contents = Some(std::fs::read(path)?),
            _ => {}
        }
        Ok(contents)
    }

    /// Empty if the file is missing or cannot be read.
    pub fn text(&self, path: &Path) -> String {
        String::from_utf8_lossy(&self.read(path).ok().flatten().unwrap_or_default()).into_owned()
    }
}
