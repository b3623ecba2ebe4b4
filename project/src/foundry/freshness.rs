//! Whether an artifact was built from the sources as they are now, with each import meaning what it means now.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering;

use super::metadata::Metadata;
use super::{Foundry, Resolver};
use crate::files::{is_newer, normalize};
use crate::remappings::Remapping;
use crate::source::Source;
use crate::toolchain::{Compiled, Toolchain, Unavailable};

impl Foundry {
    /// Whether forge's cache has the file as it is now.
    pub(super) fn is_cached(&self, source: &Source) -> bool {
        self.index().sources.get(&source.path).is_some_and(|seen| source.has_content_hash(&seen.content_hash))
    }

    /// forge is asked only once it has been allowed to build, since it may start a compiler that the project names.
    fn exact_resolver(&self) -> Option<&Resolver> {
        let ask = || {
            let output = self.forge("remappings").output().ok().filter(|output| output.status.success())?;
            let remappings = Remapping::parse_lines(&String::from_utf8_lossy(&output.stdout)).collect();
            Some(Resolver::with_only(&self.config.layout.root, remappings))
        };
        self.exact_resolver.get_or_init(|| self.is_just_built.then(ask).flatten()).as_ref()
    }

    pub(super) fn check_imports(&self, sources: &[Compiled], remappings: &[String]) -> Result<(), Unavailable> {
        let recorded: Vec<_> = remappings.iter().filter_map(|line| Remapping::parse(line)).collect();
        let list = PathBuf::from(BuildHasherDefault::<DefaultHasher>::new().hash_one(remappings).to_string());
        for Compiled { name, source, .. } in sources {
            let moved = self.moved_imports.get(&list.join(name.trim_start_matches('/')), || {
                let agrees = |resolver: &Resolver, import: &str| resolver.agrees(&recorded, name, import);
                let mut imports = source.outline().imports.iter().map(|import| &import.path);
                let has_moved = |import: &&String| {
                    !agrees(&self.resolver, import) && !self.exact_resolver().is_some_and(|exact| agrees(exact, import))
                };
                imports.find(has_moved).cloned()
            });
            if let Some(import) = moved {
                let cause = format!("its import of `{import}` was built under other remappings");
                return Err(Unavailable::stale(&source.path, cause));
            }
        }
        Ok(())
    }

    /// Vyper's and Yul's artifacts do not say what they were built from.
    pub(super) fn check_by_cache(&self, source: &Path, artifact: &Path) -> Result<(), Unavailable> {
        let imports = self.index().sources.get(source).into_iter().flat_map(|seen| &seen.imports);
        let mut files = imports.map(|it| normalize(&self.config.layout.root.join(it))).chain([source.to_owned()]);
        let has_changed = |path: &PathBuf| match self.index().sources.contains_key(path) {
            true => !self.source(path).is_ok_and(|source| self.is_cached(&source)),
            false => is_newer(path, artifact),
        };
        files.find(has_changed).map_or(Ok(()), |path| Err(Unavailable::changed(&path)))
    }

    pub(super) fn compiled_sources(
        &self,
        own: &Path,
        metadata: &Metadata,
        ids: &[Option<i32>],
    ) -> Result<Vec<Compiled>, Unavailable> {
        let path = |name: &str| normalize(&self.config.layout.root.join(name));
        let may_be_rewritten = self.index().is_preprocessed && self.is_test_or_script(own);
        let mut compiled = Vec::new();
        for ((name, hash), &id) in metadata.sources.iter().zip(ids) {
            let elsewhere = || {
                let others: Vec<PathBuf> = metadata.sources.keys().map(|name| path(name)).collect();
                self.source(&self.resolver.file(name, others.iter().map(|it| &**it))?).ok()
            };
            let id = match self.source(&path(name)).ok().or_else(elsewhere) {
                Some(source) if source.keccak() == hash.keccak256 => Some((id, source)),
                // Its source map speaks of a text that forge has not kept.
                Some(source) if may_be_rewritten && self.is_cached(&source) => {
                    self.needs_static_linking.store(true, Ordering::Relaxed);
                    Some((None, source))
                }
                Some(source) => return Err(Unavailable::changed(&source.path)),
                None if may_be_rewritten && name.starts_with("foundry-pp/") => None,
                None => {
                    return Err(Unavailable::stale(
                        &path(name),
                        "the last build used it, and it is gone or unreadable",
                    ));
                }
            };
            compiled.extend(id.map(|(id, source)| Compiled { name: name.clone(), id, source }));
        }
        Ok(compiled)
    }
}
