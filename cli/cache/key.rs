//! Hashes of all that bears on a contract's findings. The hash resists collisions, so code cannot be made to pass
//! for other code.

use std::hash::{Hash, Hasher};
use std::path::Path;
use std::sync::OnceLock;

use evmgate_project::{Contract, SourceFile};

use crate::host::{Brief, Plugin, RUNTIME_VARIABLE};

pub type Key = String;

/// Lets `Hash` feed BLAKE3. Only this very program reads the keys, so `Hash` need not be portable.
#[derive(Default)]
struct Digest(blake3::Hasher);

impl Hasher for Digest {
    fn write(&mut self, bytes: &[u8]) {
        self.0.update(bytes);
    }

    fn finish(&self) -> u64 {
        unreachable!("the whole digest is used")
    }
}

fn key(parts: impl Hash) -> Key {
    let mut digest = Digest::default();
    parts.hash(&mut digest);
    digest.0.finalize().to_hex()[..40].to_owned()
}

/// Tells one build of a program or library from another, without reading it.
fn identity(path: &Path) -> Option<impl Hash + use<>> {
    let metadata = path.metadata().ok()?;
    Some((path.to_owned(), metadata.len(), metadata.modified().ok()?))
}

/// For this build of evmgate, which holds the built-in models, run on this path.
pub fn of_program(start: &Path) -> Option<Key> {
    Some(key((env!("CARGO_PKG_VERSION"), identity(&std::env::current_exe().ok()?)?, start)))
}

pub struct Keys<'a> {
    detectors: Key,
    files: &'a [SourceFile],
    texts: Vec<OnceLock<Key>>,
}

impl<'a> Keys<'a> {
    pub fn new(plugins: &[&Plugin], brief: &Brief, files: &'a [SourceFile]) -> Self {
        let names: Vec<&String> = plugins.iter().map(|plugin| &plugin.description.name).collect();
        let malicious = std::env::var_os(evmgate_tfidf::MODEL_VARIABLE);
        let models = plugins.iter().flat_map(|plugin| plugin.replacements()).chain(malicious.iter().map(Path::new));
        let models: Vec<_> = models.map(|path| (path, std::fs::read(path).ok())).collect();
        let runtime = std::env::var_os(RUNTIME_VARIABLE).and_then(|path| identity(path.as_ref()));
        let detectors = key((names, models, runtime, &brief.data, brief.hides_notes));
        Self { detectors, files, texts: vec![OnceLock::new(); files.len()] }
    }

    /// Also lists the files that the contract refers to, in an order that the key fixes.
    pub fn of(&self, contract: &Contract) -> (Key, Vec<usize>) {
        let Contract { name, file, name_range, runtime, may_be_creation, creation, libraries, signatures, imports: _ } =
            contract;
        let mut files = vec![*file];
        let mut codes = Vec::new();
        for code in [Some(runtime), creation.as_ref()].into_iter().chain(libraries.iter().map(Option::as_ref)) {
            codes.push(code.map(|evmgate_project::Code { bytes, immutables, links, source_map, sources }| {
                files.extend(sources.iter().map(|&(_, file)| file));
                (bytes, immutables, links, source_map, sources.iter().map(|&(id, _)| id).collect::<Vec<_>>())
            }));
        }
        let describe = |&index: &usize| {
            let SourceFile { path, text, is_owned, is_in_scope } = &self.files[index];
            let first_mention = files.iter().position(|&other| other == index);
            let text = self.texts[index].get_or_init(|| key(text));
            (text, first_mention, *path == self.files[*file].path, is_owned, is_in_scope)
        };
        let sources: Vec<_> = files.iter().map(describe).collect();
        (key((&self.detectors, name, name_range, may_be_creation, signatures, codes, sources)), files)
    }
}
