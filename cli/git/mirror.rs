//! A copy of a snapshot, in which projects are built. It lasts between runs, so that builds are incremental.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Context, Result, ensure};
use evmgate_project::{Setup, adapt_cache, modified, normalize};
use tempfile::TempDir;
use walkdir::WalkDir;

use super::lent::surroundings;
use super::snapshot::read_blobs;
use super::{Entry, Repository, Snapshot};
use crate::output;

pub struct Mirror {
    /// The copy of `original`, which is a few folders above the repository, so that there is room for its neighbours.
    pub root: PathBuf,
    pub original: PathBuf,
    held: BTreeMap<PathBuf, Entry>,
    /// Lists `held`. It exists only while no run uses the copy, so an interrupted run's copy is never reused.
    manifest: PathBuf,
    _lock: File,
    _temporary: Option<TempDir>,
}

fn remove(path: &Path) -> std::io::Result<()> {
    match path.symlink_metadata() {
        Ok(metadata) if metadata.is_file() => fs::remove_file(path),
        // Removes a link, never what it leads to.
        Ok(_) => fs::remove_dir_all(path),
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => Ok(()),
        Err(error) => Err(error),
    }
}

#[cfg(unix)]
use std::os::unix::fs::symlink;

#[cfg(windows)]
fn symlink(target: &Path, link: &Path) -> std::io::Result<()> {
    if target.is_file() { std::os::windows::fs::symlink_file(target, link) } else { junction::create(target, link) }
}

/// The copy holds the user's sources and `.env`, and the system's temporary folder is shared.
fn private_folder() -> std::io::Result<TempDir> {
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
    builder.tempdir()
}

impl Mirror {
    pub fn open(repository: &Repository, is_kept: bool) -> Result<Self> {
        let temporary = (!is_kept).then(private_folder).transpose()?;
        let folder = temporary.as_ref().map_or(&*repository.own_state, TempDir::path);
        let lock = fs::create_dir_all(folder).and_then(|()| File::create(folder.join("lock")));
        let lock = lock.with_context(|| format!("{}: cannot write here; `--no-cache` avoids it", folder.display()))?;
        if lock.try_lock().is_err() {
            output::say("Waiting for another evmgate in this repository");
            lock.lock()?;
        }
        let folder = dunce::canonicalize(folder)?;
        let (root, manifest) = (folder.join("copy"), folder.join("copy.json"));
        let held: Option<BTreeMap<PathBuf, Entry>> =
            fs::read(&manifest).ok().and_then(|it| serde_json::from_slice(&it).ok());
        let original = surroundings(&repository.root).to_owned();
        // The repository may have been moved.
        let is_own = |held: &BTreeMap<PathBuf, Entry>| {
            held.keys().all(|path| path.starts_with(&original))
                && held.keys().any(|path| path.starts_with(&repository.root))
        };
        let held = held.filter(|held| root.is_dir() && is_own(held));
        remove(&manifest)?;
        if held.is_none() {
            remove(&root)?;
            fs::create_dir(&root)?;
            // Keeps a build's own git commands from finding the repository around the copy.
            fs::write(root.join(".git"), "gitdir: none\n")?;
        }
        Ok(Self { root, original, held: held.unwrap_or_default(), manifest, _lock: lock, _temporary: temporary })
    }

    /// Leaves the copy ready for the next run.
    pub fn close(self) -> Result<()> {
        // JSON cannot hold a name that is not UTF-8. Without its manifest the copy is made anew.
        serde_json::to_vec(&self.held).map_or(Ok(()), |manifest| Ok(fs::write(&self.manifest, manifest)?))
    }

    /// Where a path of the work tree is in the copy.
    pub fn path(&self, path: &Path) -> PathBuf {
        path.strip_prefix(&self.original).map_or_else(|_| path.to_owned(), |inside| normalize(&self.root.join(inside)))
    }

    /// The path without links, if it is still inside the copy.
    fn confined(&self, path: &Path) -> Option<PathBuf> {
        let existing = path.ancestors().find(|part| part.symlink_metadata().is_ok())?;
        let real = dunce::canonicalize(existing).ok()?.join(path.strip_prefix(existing).ok()?);
        real.starts_with(&self.root).then(|| normalize(&real))
    }

    fn make_room(&self, path: &Path) -> Result<()> {
        let folder = path.parent().and_then(|folder| self.confined(folder)).context("it lies behind a link")?;
        fs::create_dir_all(folder)?;
        Ok(remove(path)?)
    }

    /// A file that already has these contents keeps its time, by which some builds judge.
    fn write(&self, path: &Path, bytes: &[u8], is_executable: bool) -> Result<()> {
        if !is_executable && !path.is_symlink() && fs::read(path).is_ok_and(|old| old == bytes) {
            return Ok(());
        }
        self.make_room(path)?;
        let mut options = File::options();
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, if is_executable { 0o700 } else { 0o600 });
        Ok(std::io::Write::write_all(&mut options.write(true).create_new(true).open(path)?, bytes)?)
    }

    fn copy(&self, from: &Path, to: &Path) -> Result<()> {
        #[cfg(unix)]
        let is_executable = std::os::unix::fs::MetadataExt::mode(&from.metadata()?) & 0o100 != 0;
        #[cfg(not(unix))]
        let is_executable = false;
        self.write(to, &fs::read(from)?, is_executable)
    }

    pub fn hold(&mut self, snapshot: &Snapshot) -> Result<()> {
        let held = std::mem::take(&mut self.held);
        let is_file = |entry: &Entry| matches!(entry, Entry::Blob { .. } | Entry::File { .. });
        for (path, old) in &held {
            if snapshot.entries.get(path).is_none_or(|new| new != old && !(is_file(old) && is_file(new))) {
                let copy = self.path(path);
                remove(&copy)?;
                // A build tool takes an empty folder for a setting.
                _ = copy.ancestors().skip(1).try_for_each(fs::remove_dir);
            }
        }
        let cannot_copy = |path: &Path| format!("{}: cannot copy it for the build", path.display());
        let mut blobs: BTreeMap<&Path, Vec<(&str, &Path, bool)>> = BTreeMap::new();
        for (path, entry) in snapshot.entries.iter().filter(|(path, entry)| held.get(*path) != Some(entry)) {
            let copy = self.path(path);
            let link = |target: &Path| self.make_room(&copy).and_then(|()| Ok(symlink(target, &copy)?));
            match entry {
                Entry::Blob { id, is_executable, store } => {
                    blobs.entry(store).or_default().push((id, path, *is_executable));
                    Ok(())
                }
                Entry::File { .. } => self.copy(path, &copy),
                Entry::Link(target) if target.starts_with(&snapshot.root) => link(&self.path(target)),
                Entry::Link(target) => link(target),
                Entry::Lent => link(path),
            }
            .with_context(|| cannot_copy(path))?;
        }
        for (store, blobs) in blobs {
            read_blobs(&snapshot.root, store, &blobs.iter().map(|blob| blob.0).collect::<Vec<_>>(), |index, bytes| {
                let (_, path, is_executable) = blobs[index];
                self.write(&self.path(path), &bytes, is_executable).with_context(|| cannot_copy(path))
            })?;
        }
        self.held = snapshot.entries.clone();
        Ok(())
    }

    /// Runs `build` on the project's copy, starting from the work tree's artifacts if those are trusted and newer.
    pub fn build<R>(&mut self, project: &Path, may_seed: bool, build: impl FnOnce(&Self) -> R) -> Result<R> {
        let (real, own) = (Setup::of(project), Setup::of(&self.path(project)));
        self.drop_committed(&own)?;
        if real.hardhat_mark.as_deref().is_some_and(Path::is_dir) {
            own.hardhat_mark.as_ref().map(fs::create_dir_all).transpose()?;
        }
        let Some(cache) = &own.portable_cache else { return Ok(build(self)) };
        let is_alike = real.outputs.iter().map(|output| self.path(output)).eq(own.outputs.iter().cloned());
        if may_seed && is_alike && real.portable_cache.as_deref().and_then(modified) > modified(cache) {
            let files = real.outputs.iter().flat_map(WalkDir::new).flatten().filter(|it| it.file_type().is_file());
            files.into_iter().try_for_each(|file| self.copy(file.path(), &self.path(file.path())))?;
            adapt_cache(cache, &self.path(project), |path| self.path(path));
            // They may have been built under other settings. This makes forge look.
            _ = File::options().write(true).open(cache).and_then(|file| file.set_modified(SystemTime::UNIX_EPOCH));
        }
        Ok(build(self))
    }

    /// Artifacts that came with the snapshot could hold any code.
    fn drop_committed(&mut self, setup: &Setup) -> Result<()> {
        let outputs = &setup.outputs;
        let is_written_over = |path: PathBuf| setup.is_source(&path) && outputs.iter().any(|it| path.starts_with(it));
        let is_shared = self.held.keys().any(|path| is_written_over(self.path(path)));
        ensure!(!is_shared, "its build writes into a folder that holds sources, so a copy of it cannot be built");
        let mut places = Vec::new();
        for output in outputs {
            let place = self.confined(output).filter(|place| *place != self.root);
            ensure!(
                place.is_some(),
                "its build writes to a fixed place or through a link, so a copy of it cannot be built"
            );
            places.extend(place);
        }
        let originals: Vec<PathBuf> =
            places.iter().flat_map(|place| place.strip_prefix(&self.root)).map(|it| self.original.join(it)).collect();
        let count = self.held.len();
        self.held.retain(|path, _| !originals.iter().any(|output| path.starts_with(output)));
        if self.held.len() < count {
            places.iter().try_for_each(|place| remove(place))?;
        }
        Ok(())
    }
}
