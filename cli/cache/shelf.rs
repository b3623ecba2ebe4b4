//! The cache's files: where they lie, and how they stay whole and few.

use std::io::Write;
use std::path::{Path, PathBuf};

use evmgate_project::Found;

use crate::paths::{Paths, user_folder};

const FOLDER_VARIABLE: &str = "EVMGATE_CACHE";
/// Holds the format's version. The folder that the user names may hold other things.
const SUBFOLDER: &str = "findings-1";
const MOST_FILES: usize = 256;
const MOST_BYTES: u64 = 64 << 20;

/// With links resolved, as far as the path exists.
fn real(path: &Path) -> Option<PathBuf> {
    path.ancestors().find_map(|known| Some(known.canonicalize().ok()?.join(path.strip_prefix(known).ok()?)))
}

/// `None` if it would lie in what is checked, where a change could bring verdicts of its own.
pub fn folder(found: &Found, paths: &Paths) -> Option<PathBuf> {
    let folder = user_folder(FOLDER_VARIABLE, ("XDG_CACHE_HOME", ".cache"), "")?.join(SUBFOLDER);
    let repository = Some(&paths.root).filter(|root| root.join(".git").exists());
    let checked = found.projects.iter().map(|request| &request.root).chain(repository).chain([&paths.start]);
    let spellings = [real(&folder)?, folder.clone()];
    let mut checked = checked.flat_map(|path| real(path).into_iter().chain([path.clone()]));
    (!checked.any(|path| spellings.iter().any(|it| it.starts_with(&path)))).then_some(folder)
}

/// `None` if the file is missing or damaged.
pub fn read(file: &Path) -> Option<Vec<u8>> {
    let mut bytes = std::fs::read(file).ok()?;
    let checksum = bytes.split_off(bytes.len().checked_sub(blake3::OUT_LEN)?);
    (blake3::hash(&bytes) == checksum[..]).then_some(bytes)
}

/// Does not wait for the disk: the checksum shows a file that a crash has cut short.
pub fn write(file: &Path, bytes: &[u8]) -> std::io::Result<()> {
    let folder = file.parent().unwrap_or(file);
    std::fs::create_dir_all(folder)?;
    let mut draft = tempfile::NamedTempFile::new_in(folder)?;
    draft.write_all(bytes)?;
    draft.write_all(blake3::hash(bytes).as_bytes())?;
    draft.persist(file)?;
    keep_newest(folder, MOST_FILES, MOST_BYTES);
    Ok(())
}

/// Deletes the folder's oldest files until the rest are within both limits. The newest always stays.
pub fn keep_newest(folder: &Path, most_files: usize, most_bytes: u64) {
    let describe = |entry: std::fs::DirEntry| {
        let metadata = entry.metadata().ok()?;
        Some((metadata.modified().ok()?, metadata.len(), entry.path()))
    };
    let mut files: Vec<_> = folder.read_dir().into_iter().flatten().flatten().filter_map(describe).collect();
    files.sort();
    let mut total = 0;
    for (newer, (_, size, path)) in files.into_iter().rev().enumerate() {
        total += size;
        if newer >= most_files || newer > 0 && total > most_bytes {
            _ = std::fs::remove_file(path);
        }
    }
}
