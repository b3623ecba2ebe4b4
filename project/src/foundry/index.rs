//! Which artifact files belong to which contract.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use serde::Deserialize;
use walkdir::WalkDir;

use super::ArtifactJson;
use super::config::Config;
use crate::files::{has_extension, normalize, parse_json, read_text};

pub struct Entry {
    pub path: PathBuf,
    pub build_id: Option<String>,
    pub flavour: String,
}

/// A file as the last build saw it.
pub struct Seen {
    pub content_hash: String,
    /// Direct or not, relative to the root.
    pub imports: Vec<PathBuf>,
}

#[derive(Default)]
pub struct Index {
    /// By source file and contract name.
    pub entries: HashMap<(PathBuf, String), Vec<Entry>>,
    /// Every file that the cache lists, with or without artifacts.
    pub sources: HashMap<PathBuf, Seen>,
    /// Whether `dynamic_test_linking` rewrote the tests and scripts before they were compiled.
    pub is_preprocessed: bool,
    /// Without the cache, an entry may be left over from an earlier build.
    pub is_from_cache: bool,
}

#[derive(Deserialize)]
struct Cache {
    paths: CachePaths,
    files: HashMap<String, CachedFile>,
    #[serde(default)]
    preprocessed: bool,
}

#[derive(Deserialize)]
struct CachePaths {
    artifacts: PathBuf,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct CachedFile {
    content_hash: String,
    imports: Vec<PathBuf>,
    /// Contract, then compiler version, then compiler profile.
    artifacts: HashMap<String, BTreeMap<String, BTreeMap<String, CachedArtifact>>>,
}

#[derive(Deserialize)]
struct CachedArtifact {
    path: PathBuf,
    build_id: String,
}

impl Index {
    pub fn load(config: &Config) -> Self {
        let is_kept = config.value("cache").is_none_or(|it| it != "false");
        is_kept.then(|| Self::from_cache(config)).flatten().unwrap_or_else(|| Self::from_folder(config))
    }

    /// The cache lists the live artifacts, but only those of the profile that was built last.
    fn from_cache(config: &Config) -> Option<Self> {
        let (root, out) = (&config.layout.root, &config.out);
        let cache: Cache = parse_json(&config.cache, &read_text(&config.cache).ok()?).ok()?;
        if normalize(&root.join(cache.paths.artifacts)) != *out {
            return None;
        }
        let mut index = Self { is_from_cache: true, is_preprocessed: cache.preprocessed, ..Self::default() };
        for (source, file) in cache.files {
            index.sources.insert(
                normalize(&root.join(&source)),
                Seen { content_hash: file.content_hash, imports: file.imports },
            );
            for (name, versions) in file.artifacts {
                let entries = index.entries.entry((normalize(&root.join(&source)), name)).or_default();
                for (version, profiles) in versions {
                    entries.extend(profiles.into_iter().map(|(profile, artifact)| Entry {
                        path: normalize(&out.join(artifact.path)),
                        build_id: Some(artifact.build_id),
                        flavour: format!("{version} {profile}"),
                    }));
                }
            }
        }
        Some(index)
    }

    fn from_folder(config: &Config) -> Self {
        let walk = WalkDir::new(&config.out).sort_by_file_name().into_iter();
        let paths =
            walk.filter_entry(|entry| entry.path() != config.build_info).flatten().map(|entry| entry.into_path());
        let paths: Vec<PathBuf> = paths.filter(|path| has_extension(path, &["json"])).collect();
        let owner = |path: &Path| {
            let artifact: ArtifactJson = parse_json(path, &read_text(path).ok()?).ok()?;
            let (source, name) = artifact.metadata?.settings.compilation_target.into_iter().next()?;
            Some((normalize(&config.layout.root.join(source)), name))
        };
        let mut index = Self::default();
        for (owner, path) in paths.into_iter().filter_map(|path| Some((owner(&path)?, path))) {
            index.entries.entry(owner).or_default().push(Entry { path, build_id: None, flavour: String::new() });
        }
        index
    }
}
