//! Reading files, and the table of source texts.

use std::collections::HashMap;
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::SystemTime;

use serde::Deserialize;

use crate::{Problem, SourceFile};

/// Resolves `.` and `..` without following links, so that paths stay as the project spells them.
pub fn normalize(path: &Path) -> PathBuf {
    let mut normal = PathBuf::new();
    for component in path.components().filter(|&component| component != Component::CurDir) {
        if component != Component::ParentDir || !normal.pop() {
            normal.push(component);
        }
    }
    normal
}

/// The files from which build settings are read: those on disk, or those of a commit.
pub trait Contents {
    /// Whether there is a file or a folder of that name.
    fn has(&self, path: &Path) -> bool;

    fn text(&self, path: &Path) -> Result<String, Problem>;
}

pub struct Disk;

impl Contents for Disk {
    fn has(&self, path: &Path) -> bool {
        path.exists()
    }

    fn text(&self, path: &Path) -> Result<String, Problem> {
        read_text(path)
    }
}

pub fn modified(path: &Path) -> Option<SystemTime> {
    path.metadata().and_then(|metadata| metadata.modified()).ok()
}

/// When the file was last written or, on Unix, moved here.
pub fn changed(path: &Path) -> Option<SystemTime> {
    #[cfg(unix)]
    {
        use std::os::unix::fs::MetadataExt;
        let metadata = path.metadata().ok()?;
        let since = std::time::Duration::new(metadata.ctime().try_into().ok()?, metadata.ctime_nsec() as u32);
        Some(SystemTime::UNIX_EPOCH + since)
    }
    #[cfg(not(unix))]
    modified(path)
}

pub fn is_newer(path: &Path, than: &Path) -> bool {
    modified(path).zip(modified(than)).is_some_and(|(path, than)| path > than)
}

pub fn is_same_file(one: &Path, other: &Path) -> bool {
    one == other || one.canonicalize().is_ok_and(|one| other.canonicalize().is_ok_and(|other| one == other))
}

pub fn without_bom(text: &str) -> &str {
    text.strip_prefix('\u{feff}').unwrap_or(text)
}

pub fn read_text(path: &Path) -> Result<String, Problem> {
    let help = "check that the file exists, is readable and is UTF-8 text";
    std::fs::read_to_string(path).map_err(|error| Problem::new(path, format!("cannot read it: {error}"), help))
}

/// Parses a file that a build tool wrote.
pub fn parse_json<'a, T: Deserialize<'a>>(path: &Path, text: &'a str) -> Result<T, Problem> {
    serde_json::from_str(without_bom(text)).map_err(|error| {
        let cause = if error.is_eof() { "the file is cut off" } else { "the file is damaged, or is no build artifact" };
        Problem::new(path, format!("{cause}: {error}"), "delete it and build the project again")
    })
}

pub fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|own| extensions.iter().any(|extension| own.eq_ignore_ascii_case(extension)))
}

/// solc ends a line at a lone carriage return too. A line feed in its place keeps every offset.
fn without_lone_returns(text: &str) -> String {
    let mut text = text.to_owned();
    let lone = memchr::memchr_iter(b'\r', text.as_bytes()).filter(|&at| text.as_bytes().get(at + 1) != Some(&b'\n'));
    lone.collect::<Vec<_>>().into_iter().for_each(|at| text.replace_range(at..=at, "\n"));
    text
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Computes one value for each path, however many threads ask.
pub struct PerPath<T>(Mutex<HashMap<PathBuf, Arc<OnceLock<T>>>>);

impl<T> Default for PerPath<T> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<T: Clone> PerPath<T> {
    pub fn get(&self, path: &Path, compute: impl FnOnce() -> T) -> T {
        let cell = Arc::clone(lock(&self.0).entry(path.to_owned()).or_default());
        cell.get_or_init(compute).clone()
    }
}

/// The source files that contracts refer to. One path can have two texts, which differ in their line ends.
#[derive(Default)]
pub struct Files(Mutex<Table>);

#[derive(Default)]
struct Table {
    list: Vec<SourceFile>,
    by_path: HashMap<PathBuf, Vec<usize>>,
}

impl Files {
    pub fn add(&self, path: &Path, text: &str, is_owned: bool, is_in_scope: bool) -> usize {
        let Table { list, by_path } = &mut *lock(&self.0);
        let versions = by_path.entry(path.to_owned()).or_default();
        let is_same = |file: &SourceFile| {
            (file.text.len(), file.is_owned, file.is_in_scope) == (text.len(), is_owned, is_in_scope)
        };
        versions.iter().copied().find(|&index| is_same(&list[index])).unwrap_or_else(|| {
            versions.push(list.len());
            list.push(SourceFile { path: path.to_owned(), text: without_lone_returns(text), is_owned, is_in_scope });
            list.len() - 1
        })
    }

    pub fn into_list(self) -> Vec<SourceFile> {
        self.0.into_inner().unwrap_or_else(PoisonError::into_inner).list
    }
}
