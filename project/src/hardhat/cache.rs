//! What Hardhat's caches say of its last build.

use std::collections::HashMap;
use std::io::Read;
use std::path::{Path, PathBuf};

use serde::Deserialize;

use crate::files::read_text;

/// Version 2 has the files under `files`, and version 3 at the top. Both name them by their real paths.
#[derive(Deserialize)]
struct Nested {
    files: HashMap<PathBuf, Entry>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Entry {
    pub content_hash: Option<String>,
    pub source_name: Option<String>,
}

/// forge's cache has the same name as Hardhat 2's, and by default the same folder.
pub fn is_hardhats(file: &Path) -> bool {
    let mut start = Vec::new();
    let is_read = std::fs::File::open(file).and_then(|file| file.take(64).read_to_end(&mut start)).is_ok();
    is_read && (file.ends_with("compile-cache.json") || memchr::memmem::find(&start, b"\"hh-").is_some())
}

/// The files that a build took up.
pub fn compiled_files(caches: &[PathBuf], root: &Path) -> HashMap<PathBuf, Entry> {
    let real_root = root.canonicalize().unwrap_or_else(|_| root.to_owned());
    let read = |text: String| {
        let nested = serde_json::from_str::<Nested>(&text).map(|it| it.files);
        nested.or_else(|_| serde_json::from_str::<HashMap<PathBuf, Entry>>(&text)).ok()
    };
    let entries = caches.iter().filter_map(|file| read(read_text(file).ok()?)).flatten();
    // A build that was moved here names its earlier place.
    let inside = |path: &Path, entry: &Entry| {
        path.strip_prefix(&real_root).ok().map(Path::to_owned).or_else(|| Some(entry.source_name.as_ref()?.into()))
    };
    entries.filter_map(|(path, entry)| Some((root.join(inside(&path, &entry)?), entry))).collect()
}
