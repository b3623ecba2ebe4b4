//! Foundry projects.

mod config;
mod freshness;
mod imports;
mod index;
mod metadata;
mod source_ids;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

use serde::Deserialize;

pub use self::config::Config;
pub use self::imports::Resolver;
use self::index::{Entry, Index};
use self::metadata::Metadata;
use self::source_ids::SourceIds;
use crate::Problem;
use crate::artifact::{AbiItem, CodeJson, EvmJson, LibraryName};
use crate::files::{Contents, PerPath, is_newer, normalize, parse_json, read_text};
use crate::scope::{Layout, is_in};
use crate::source::Source;
use crate::toolchain::{Artifact, Toolchain, Unavailable};

pub const CONFIG_FILE: &str = "foundry.toml";
pub const COMMAND: &str = "forge build";

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct ArtifactJson {
    bytecode: CodeJson,
    /// Absent for a Yul object that deploys none of its own.
    #[serde(default)]
    deployed_bytecode: CodeJson,
    #[serde(default)]
    method_identifiers: BTreeMap<String, String>,
    /// Absent for Vyper and Yul.
    metadata: Option<Metadata>,
    /// The source id of its own file.
    id: Option<i32>,
}

/// Read only for Vyper, whose artifacts list no selectors.
#[derive(Deserialize)]
struct AbiJson {
    abi: Option<Vec<AbiItem>>,
}

pub struct Foundry {
    config: Config,
    is_just_built: bool,
    index: OnceLock<Index>,
    resolver: Resolver,
    /// With the remappings that forge itself lists.
    exact_resolver: OnceLock<Option<Resolver>>,
    sources: PerPath<Result<Arc<Source>, Problem>>,
    /// For a list of remappings and a file: an import that has come to mean another file.
    moved_imports: PerPath<Option<String>>,
    ids: SourceIds,
    /// Whether a contract was asked for whose `new` dynamic test linking would replace with a cheatcode.
    needs_static_linking: AtomicBool,
}

pub fn is_project(folder: &Path, contents: &dyn Contents) -> bool {
    contents.has(&folder.join(CONFIG_FILE))
}

impl Foundry {
    pub fn open(mut config: Config, is_just_built: bool) -> Self {
        // forge names files by the real path of its folders.
        let Layout { root, sources, tests, scripts, .. } = &mut config.layout;
        for folder in [sources, tests, scripts].into_iter().flatten().filter(|folder| folder.is_symlink()) {
            if let (Ok(real), Ok(real_root)) = (folder.canonicalize(), root.canonicalize()) {
                *folder = real.strip_prefix(real_root).map_or_else(|_| real.clone(), |inside| root.join(inside));
            }
        }
        Self {
            is_just_built,
            index: OnceLock::new(),
            resolver: Resolver::new(&config),
            exact_resolver: OnceLock::new(),
            sources: PerPath::default(),
            moved_imports: PerPath::default(),
            ids: SourceIds::new(&config.build_info),
            needs_static_linking: AtomicBool::new(false),
            config,
        }
    }

    fn index(&self) -> &Index {
        self.index.get_or_init(|| Index::load(&self.config))
    }

    pub fn is_built(&self) -> bool {
        !self.index().entries.is_empty()
    }

    fn forge(&self, subcommand: &str) -> Command {
        let mut command = Command::new("forge");
        command.current_dir(&self.config.layout.root).arg(subcommand).arg("--root").arg(&self.config.layout.root);
        command
    }

    fn is_test_or_script(&self, path: &Path) -> bool {
        is_in(path, &self.config.layout.tests) || is_in(path, &self.config.layout.scripts)
    }

    fn load(&self, source: &Path, entry: &Entry) -> Result<Artifact, Unavailable> {
        if !entry.path.exists() {
            return Err(Unavailable::stale(&entry.path, "the artifact is missing"));
        }
        let text = read_text(&entry.path)?;
        let ArtifactJson { bytecode, deployed_bytecode, mut method_identifiers, metadata, id } =
            parse_json(&entry.path, &text)?;
        if metadata.is_none() && method_identifiers.is_empty() {
            let abi = parse_json::<AbiJson>(&entry.path, &text)?.abi;
            method_identifiers.extend(abi.iter().flatten().filter_map(AbiItem::method));
        }
        let mut artifact = Artifact {
            path: entry.path.clone(),
            evm: EvmJson { bytecode, deployed_bytecode, method_identifiers },
            sources: Vec::new(),
            flavour: entry.flavour.clone(),
        };
        let Some(metadata) = metadata.filter(|metadata| !metadata.sources.is_empty()) else {
            return self.check_by_cache(source, &entry.path).map(|()| artifact);
        };
        let own = metadata.settings.compilation_target.keys().next().map_or("", String::as_str);
        let names: Vec<&str> = metadata.sources.keys().map(String::as_str).collect();
        let ids = self.ids.of(entry.build_id.as_deref(), (own, id), &names)?;
        artifact.sources = self.compiled_sources(source, &metadata, &ids)?;
        if !artifact.sources.iter().any(|it| it.name == own && it.source.path == source) {
            return Err(Unavailable::stale(&entry.path, format!("it has been overwritten by a contract of `{own}`")));
        }
        self.check_imports(&artifact.sources, &metadata.settings.remappings)?;
        // A build notices these by itself.
        if let Some(key) = metadata.differing_setting(&self.config).filter(|_| !self.is_just_built) {
            let cause = format!("the last build used another `{key}` than the present settings and profile give");
            return Err(Unavailable::stale(&self.config.layout.root, cause));
        }
        for (library, address) in &metadata.settings.libraries {
            if let Some((source, name)) = library.rsplit_once(':') {
                artifact.evm.deployed_bytecode.add_linked(&(source.to_owned(), name.to_owned()), address);
            }
        }
        Ok(artifact)
    }
}

impl Toolchain for Foundry {
    fn name(&self) -> &'static str {
        COMMAND
    }

    fn layout(&self) -> &Layout {
        &self.config.layout
    }

    /// With LF line ends, as forge gives it to the compiler.
    fn source(&self, path: &Path) -> Result<Arc<Source>, Problem> {
        self.sources.get(path, || {
            let text = read_text(path)?;
            Ok(Arc::new(Source::new(path, if text.contains('\r') { text.replace("\r\n", "\n") } else { text })))
        })
    }

    fn resolve(&self, importer: &Path, import: &str) -> Option<PathBuf> {
        self.resolver.resolve(importer, import)
    }

    fn compiles(&self, path: &Path) -> bool {
        is_in(path, &self.config.layout.sources) || self.is_test_or_script(path)
    }

    fn artifacts(&self, source: &Path, name: &str) -> Result<Vec<Artifact>, Unavailable> {
        if self.is_test_or_script(source) && !self.source(source)?.outline().created.is_empty() {
            self.needs_static_linking.store(true, Ordering::Relaxed);
        }
        let Some(entries) = self.index().entries.get(&(source.to_owned(), name.to_owned())).filter(|it| !it.is_empty())
        else {
            // With no cache, a damaged file cannot say whose it is; its name can.
            let usual = self.config.out.join(source.file_name().unwrap_or_default()).join(format!("{name}.json"));
            if !self.index().is_from_cache && usual.exists() {
                return Ok(vec![self.load(source, &Entry { path: usual, build_id: None, flavour: String::new() })?]);
            }
            return Err(if self.layout().skips(source) {
                Unavailable::NotBuilt
            } else {
                Unavailable::missing(source, name)
            });
        };
        let mut loaded: Vec<_> = entries.iter().map(|entry| self.load(source, entry)).collect();
        if !self.index().is_from_cache && loaded.iter().any(Result::is_ok) {
            loaded.retain(Result::is_ok);
        }
        // forge may keep the last artifact of a file that it no longer builds.
        loaded.into_iter().collect::<Result<_, _>>().map_err(|error| match error {
            Unavailable::Stale(_) if self.layout().skips(source) => Unavailable::NotBuilt,
            error => error,
        })
    }

    fn imported(&self, (source, name): &LibraryName, user: &Artifact) -> Result<Artifact, Unavailable> {
        let known = user.sources.iter().find(|it| it.name == *source).map(|it| it.source.path.clone());
        let mut builds = self.artifacts(&known.unwrap_or_else(|| normalize(&self.layout().root.join(source))), name)?;
        Ok(builds.swap_remove(builds.iter().position(|build| build.flavour == user.flavour).unwrap_or(0)))
    }

    fn has_compiled(&self, source: &Source) -> bool {
        self.layout().skips(&source.path)
            || if self.index().is_from_cache { self.is_cached(source) } else { !source.outline().is_malformed }
    }

    fn wants_build(&self) -> bool {
        !self.is_just_built && self.config.files.iter().any(|settings| is_newer(settings, &self.config.cache))
            || self.needs_static_linking.load(Ordering::Relaxed) && self.index().is_preprocessed
    }

    fn caches(&self) -> Vec<PathBuf> {
        vec![self.config.cache.clone()]
    }

    fn build_mark(&self) -> PathBuf {
        self.config.cache.clone()
    }

    fn build_command(&self, sources: &[&Path]) -> Result<Command, Problem> {
        let mut command = self.forge("build");
        // Its linter fails builds that have compiled: under `deny = "warnings"`, and on imports that it cannot follow.
        command.env("FOUNDRY_LINT_LINT_ON_BUILD", "false");
        if self.needs_static_linking.load(Ordering::Relaxed) {
            command.env("FOUNDRY_DYNAMIC_TEST_LINKING", "false");
        }
        // A plain build makes nothing for a file that only `targets` names, or that is found on an include path.
        if self.is_just_built && sources.iter().any(|source| !self.compiles(source)) {
            command.args(sources);
        }
        Ok(command)
    }
}
