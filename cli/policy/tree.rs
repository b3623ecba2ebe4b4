//! Where the policy's files are read from.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use evmgate_project::Problem;

use crate::git::Snapshot;

const LARGEST_FILE: u64 = 64 << 20;

#[derive(Clone, Copy)]
pub enum Tree<'a> {
    Disk,
    Git(&'a Snapshot),
}

impl Tree<'_> {
    /// Whether there is a file, a folder or a link of that name.
    pub fn has(self, path: &Path) -> bool {
        match self {
            Self::Disk => path.symlink_metadata().is_ok(),
            Self::Git(snapshot) => snapshot.under(path).next().is_some(),
        }
    }

    /// `None` if there is no such file.
    pub fn read(self, path: &Path) -> Result<Option<Vec<u8>>, Problem> {
        let read = || match self {
            Self::Git(snapshot) => snapshot.read(path),
            Self::Disk => match path.metadata() {
                Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
                metadata => {
                    let metadata = metadata?;
                    ensure!(metadata.is_file(), "it is not a file");
                    ensure!(metadata.len() <= LARGEST_FILE, "it is larger than 64 MiB");
                    Ok(Some(std::fs::read(path)?))
                }
            },
        };
        read().map_err(|error| Problem::new(path, format!("cannot read it: {error:#}"), "make it a readable file"))
    }

    /// Without a byte order mark.
    pub fn text(self, path: &Path) -> Result<Option<String>, Problem> {
        let text = self.read(path)?.map(String::from_utf8).transpose();
        let text = text.map_err(|_| Problem::new(path, "it is not UTF-8 text", "save it as UTF-8"))?;
        Ok(text.map(|text| evmgate_project::without_bom(&text).to_owned()))
    }

    /// What a folder holds. On disk, `root` is as far as a link may lead.
    pub fn list(self, folder: &Path, root: &Path) -> Result<Vec<PathBuf>> {
        let mut names: Vec<PathBuf> = match self {
            Self::Disk => {
                ensure!(
                    folder.canonicalize()?.starts_with(root.canonicalize()?),
                    "it is a link that leads out of the project"
                );
                folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path()).collect()
            }
            Self::Git(snapshot) => {
                let real = snapshot.resolve(folder)?;
                let inside = snapshot.under(&real).filter_map(|(path, _)| path.strip_prefix(&real).ok()?.iter().next());
                inside.map(|name| folder.join(name)).collect()
            }
        };
        names.sort();
        names.dedup();
        Ok(names)
    }
}
