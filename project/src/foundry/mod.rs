//! Foundry projects.

mod config;
mod index;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Arc, OnceLock};

use alloy_primitives::keccak256;
use serde::Deserialize;

pub use self::config::Config;
use self::index::{Entry, Index};
use crate::Problem;
use crate::artifact::{AbiItem, CodeJson, EvmJson, LibraryName};
use crate::files::{PerPath, normalize, parse_json, read_text};
use crate::scope::Layout;
use crate::toolchain::{Artifact, Toolchain, Unavailable, is_newer};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct ArtifactJson {
    bytecode: CodeJson,
    deployed_bytecode: CodeJson,
    #[serde(default)]
    method_identifiers: BTreeMap<String, String>,
    /// Absent for Vyper.
    metadata: Option<Metadata>,
    /// The source id of its own file.
    id: Option<i32>,
}

/// Read only for Vyper, whose artifacts list no selectors.
#[derive(Deserialize)]
struct AbiJson {
    #[serde(default)]
    abi: Vec<AbiItem>,
}

#[derive(Deserialize)]
struct Metadata {
    settings: MetadataSettings,
    sources: BTreeMap<String, SourceHash>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct MetadataSettings {
    compilation_target: BTreeMap<String, String>,
    /// `path:Name` to address.
    #[serde(default)]
    libraries: BTreeMap<String, String>,
}

#[derive(Deserialize)]
struct SourceHash {
    keccak256: String,
}

/// Source ids hold only within one build.
#[derive(Deserialize)]
struct BuildInfo {
    source_id_to_path: BTreeMap<i32, String>,
}

/// A source as forge gives it to the compiler, with LF line ends.
struct Source {
    text: Arc<str>,
    hash: String,
}

pub struct Foundry {
    config: Config,
    index: OnceLock<Index>,
    sources: PerPath<Option<Source>>,
    builds: PerPath<Result<BTreeMap<String, i32>, Problem>>,
}

pub const CONFIG_FILE: &str = "foundry.toml";

pub fn is_project(folder: &Path) -> bool {
    folder.join(CONFIG_FILE).is_file()
}

impl Foundry {
    pub fn open(root: &Path) -> Result<Self, Problem> {
        let config = Config::load(root)?;
        Ok(Self { index: OnceLock::new(), config, sources: PerPath::default(), builds: PerPath::default() })
    }

    fn index(&self) -> &Index {
        self.index.get_or_init(|| Index::load(&self.config))
    }

    pub fn is_built(&self) -> bool {
        !self.index().entries.is_empty()
    }

    fn source(&self, path: &Path) -> Arc<Option<Source>> {
        self.sources.get(path, || {
            let text = read_text(path).ok()?;
            let text = if text.contains('\r') { text.replace("\r\n", "\n") } else { text };
            Some(Source { hash: keccak256(&text).to_string(), text: text.into() })
        })
    }

    fn source_ids(&self, build_info: &Path) -> Arc<Result<BTreeMap<String, i32>, Problem>> {
        self.builds.get(build_info, || {
            let build: BuildInfo = parse_json(build_info, &read_text(build_info)?)?;
            Ok(build.source_id_to_path.into_iter().map(|(id, name)| (name, id)).collect())
        })
    }

    /// The source id of each of `names`. Without a cache to name the build, every build that fits must agree on it.
    fn ids(&self, entry: &Entry, own: (&str, Option<i32>), names: &[&str]) -> Result<Vec<Option<i32>>, Unavailable> {
        let named = entry
            .build_id
            .as_ref()
            .map(|id| self.config.build_info.join(format!("{id}.json")))
            .filter(|it| it.exists());
        let builds = match named {
            Some(path) => vec![self.source_ids(&path)],
            None => self
                .config
                .build_info
                .read_dir()
                .into_iter()
                .flatten()
                .flatten()
                .map(|it| self.source_ids(&it.path()))
                .collect(),
        };
        if let ([only], Some(_)) = (&builds[..], &entry.build_id) {
            only.as_ref().as_ref().map_err(Problem::clone)?;
        }
        let fits = |ids: &&BTreeMap<String, i32>| {
            ids.get(own.0).copied() == own.1 && names.iter().all(|name| ids.contains_key(*name))
        };
        let fitting: Vec<_> = builds.iter().filter_map(|build| build.as_ref().as_ref().ok()).filter(fits).collect();
        let agreed =
            |name: &str| fitting.first().map(|ids| ids[name]).filter(|id| fitting.iter().all(|ids| ids[name] == *id));
        Ok(names.iter().map(|&name| if name == own.0 { own.1 } else { agreed(name) }).collect())
    }

    fn load(&self, source: &Path, entry: &Entry) -> Result<Artifact, Unavailable> {
        if !entry.path.exists() {
            return Err(Unavailable::stale(&entry.path, "the artifact is missing"));
        }
        let text = read_text(&entry.path)?;
        let ArtifactJson { bytecode, deployed_bytecode, mut method_identifiers, metadata, id } =
            parse_json(&entry.path, &text)?;
        if metadata.is_none() && method_identifiers.is_empty() {
            method_identifiers
                .extend(parse_json::<AbiJson>(&entry.path, &text)?.abi.iter().filter_map(AbiItem::method));
        }
        let mut artifact = Artifact {
            path: entry.path.clone(),
            evm: EvmJson { bytecode, deployed_bytecode, method_identifiers },
            sources: Vec::new(),
            flavour: entry.flavour.clone(),
        };
        let changed = |path: &Path| Unavailable::stale(path, "it has changed since the last build");
        let Some(Metadata { settings, sources }) = metadata.filter(|metadata| !metadata.sources.is_empty()) else {
            return if is_newer(source, &entry.path) { Err(changed(source)) } else { Ok(artifact) };
        };
        let own = settings.compilation_target.keys().next().map_or("", String::as_str);
        let ids = self.ids(entry, (own, id), &sources.keys().map(String::as_str).collect::<Vec<_>>())?;
        for ((name, hash), id) in sources.iter().zip(ids) {
            let path = self.path(name);
            match &*self.source(&path) {
                Some(source) if source.hash == hash.keccak256 => {
                    artifact.sources.push((id, path, Arc::clone(&source.text)))
                }
                Some(_) => return Err(changed(&path)),
                None => return Err(Unavailable::stale(&path, "the last build used it, and it is gone or unreadable")),
            }
        }
        if self.path(own) != source {
            return Err(Unavailable::stale(&entry.path, format!("it has been overwritten by a contract of `{own}`")));
        }
        for (library, address) in &settings.libraries {
            if let Some((source, name)) = library.rsplit_once(':') {
                artifact.evm.deployed_bytecode.add_linked(&(source.to_owned(), name.to_owned()), address);
            }
        }
        Ok(artifact)
    }

    fn path(&self, source_name: &str) -> PathBuf {
        normalize(&self.config.layout.root.join(source_name))
    }
}

impl Toolchain for Foundry {
    fn layout(&self) -> &Layout {
        &self.config.layout
    }

    fn artifacts(&self, source: &Path, name: &str) -> Result<Vec<Artifact>, Unavailable> {
        let Some(entries) = self.index().entries.get(&(source.to_owned(), name.to_owned())).filter(|it| !it.is_empty())
        else {
            // With no cache, a damaged file cannot say whose it is; its name can.
            let usual =
                self.config.layout.artifacts.join(source.file_name().unwrap_or_default()).join(format!("{name}.json"));
            if !self.index().is_from_cache && usual.exists() {
                return Ok(vec![self.load(source, &Entry { path: usual, build_id: None, flavour: String::new() })?]);
            }
            let missing = Unavailable::stale(source, format!("`{name}` has no artifact"));
            return Err(if self.config.skips(source) { Unavailable::NotBuilt } else { missing });
        };
        let mut loaded: Vec<_> = entries.iter().map(|entry| self.load(source, entry)).collect();
        if !self.index().is_from_cache && loaded.iter().any(Result::is_ok) {
            loaded.retain(Result::is_ok);
        }
        loaded.into_iter().collect()
    }

    fn library(&self, (source, name): &LibraryName, user: &Artifact) -> Result<Artifact, Unavailable> {
        let mut builds = self.artifacts(&self.path(source), name)?;
        Ok(builds.swap_remove(builds.iter().position(|build| build.flavour == user.flavour).unwrap_or(0)))
    }

    fn settings_are_newer(&self) -> bool {
        self.config.is_newer_than_build()
    }

    fn has_compiled(&self, source: &Path) -> bool {
        !self.index().is_from_cache || self.index().sources.contains(source) || self.config.skips(source)
    }

    fn build_command_name(&self) -> &'static str {
        "forge build"
    }

    fn build_command(&self) -> Result<Command, Problem> {
        let mut command = Command::new("forge");
        command.arg("build").arg("--root").arg(&self.config.layout.root);
        Ok(command)
    }
}
