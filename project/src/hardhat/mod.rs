//! Hardhat 2 and 3 projects.

mod build_info;
mod layout;

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;

use serde::Deserialize;

use self::build_info::BuildInfo;
use crate::Problem;
use crate::artifact::LibraryName;
use crate::files::{PerPath, normalize, parse_json, read_text, without_bom};
use crate::scope::Layout;
use crate::toolchain::{Artifact, Toolchain, Unavailable, is_newer};

const CONFIG_EXTENSIONS: [&str; 6] = ["ts", "js", "cjs", "mjs", "cts", "mts"];
const CACHES: [&str; 2] = ["cache/solidity-files-cache.json", "cache/compile-cache.json"];

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct ArtifactJson {
    source_name: String,
    deployed_bytecode: String,
    /// These two come with version 3.
    input_source_name: Option<String>,
    build_info_id: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct DebugJson {
    build_info: PathBuf,
}

pub struct Hardhat {
    layout: Layout,
    config: PathBuf,
    builds: PerPath<Result<BuildInfo, Problem>>,
    on_disk: PerPath<Option<String>>,
}

pub fn config_files(folder: &Path) -> impl Iterator<Item = PathBuf> {
    CONFIG_EXTENSIONS.iter().map(|extension| folder.join(format!("hardhat.config.{extension}")))
}

pub fn config_file(folder: &Path) -> Option<PathBuf> {
    config_files(folder).find(|path| path.is_file())
}

/// Node's search, which also finds what a monorepo has hoisted.
fn in_node_modules(from: &Path, name: &str) -> Option<PathBuf> {
    from.ancestors().map(|folder| folder.join("node_modules").join(name)).find(|path| path.is_file())
}

/// Version 3 names a dependency's file `npm/PACKAGE@VERSION/PATH`.
fn without_npm_version(name: &str) -> Option<String> {
    let name = name.strip_prefix("npm/")?;
    let at = name.get(1..)?.find('@')? + 1;
    Some(format!("{}{}", &name[..at], &name[at + name[at..].find('/')?..]))
}

impl Hardhat {
    pub fn open(root: &Path, config: &Path) -> Result<Self, Problem> {
        let layout = layout::layout(root, &read_text(config)?);
        Ok(Self { layout, config: config.to_owned(), builds: PerPath::default(), on_disk: PerPath::default() })
    }

    pub fn is_built(&self) -> bool {
        self.layout.artifacts.join("build-info").is_dir()
    }

    /// The files that a source name can mean, likeliest first.
    fn candidates(&self, name: &str, importer: &Path) -> impl Iterator<Item = PathBuf> {
        let root = &self.layout.root;
        let own = [name.strip_prefix("project/"), Some(name)].map(|name| Some(normalize(&root.join(name?))));
        let package_file = without_npm_version(name).unwrap_or_else(|| name.to_owned());
        // pnpm keeps a package's own dependencies beside its real folder.
        let starts = [Some(root.clone()), Some(importer.to_owned()), importer.canonicalize().ok()];
        let installed = starts.into_iter().flatten().filter_map(move |from| in_node_modules(&from, &package_file));
        own.into_iter().flatten().filter(|path| path.is_file()).chain(installed)
    }

    fn is_unchanged(&self, path: &Path, compiled: &str) -> bool {
        let on_disk = self.on_disk.get(path, || read_text(path).ok());
        on_disk
            .as_deref()
            .is_some_and(|text| text == compiled || without_bom(text).lines().eq(without_bom(compiled).lines()))
    }

    /// A build-info also holds outdated copies of other files, so only the contract's own imports are compared.
    fn load_built(&self, build_path: &Path, source: &str, name: &str) -> Result<Artifact, Unavailable> {
        if !build_path.exists() {
            return Err(Unavailable::stale(build_path, "the build-info file is missing"));
        }
        let build = self.builds.get(build_path, || BuildInfo::read(build_path));
        let build = build.as_ref().as_ref().map_err(Problem::clone)?;
        let evm = build
            .contract(source, name)
            .ok_or_else(|| Unavailable::stale(build_path, format!("it does not hold `{name}`")))?;
        let flavour = build_path.to_string_lossy().into_owned();
        let mut artifact = Artifact { path: build_path.to_owned(), evm: evm.clone(), sources: Vec::new(), flavour };
        let (mut pending, mut seen) = (vec![(source, self.config.clone())], HashSet::from([source]));
        while let Some((source, importer)) = pending.pop() {
            let text = build
                .text(source)
                .ok_or_else(|| Unavailable::stale(build_path, format!("it does not hold `{source}`")))?;
            let Some(path) = self.candidates(source, &importer).find(|path| self.is_unchanged(path, text)) else {
                return Err(match self.candidates(source, &importer).next() {
                    Some(path) => Unavailable::stale(&path, "it has changed since the last build"),
                    None => Unavailable::stale(&importer, format!("the last build used `{source}`, which is gone")),
                });
            };
            pending.extend(
                build.imports(source).filter(|&import| seen.insert(import)).map(|import| (import, path.clone())),
            );
            artifact.sources.push((build.id(source), path, Arc::clone(text)));
        }
        Ok(artifact)
    }

    fn load(&self, path: &Path, name: &str) -> Result<Artifact, Unavailable> {
        let json: ArtifactJson = parse_json(path, &read_text(path)?)?;
        let debug_path = path.with_extension("dbg.json");
        let build_path = match &json.build_info_id {
            Some(id) => self.layout.artifacts.join(format!("build-info/{id}.json")),
            None if !debug_path.exists() => return Err(Unavailable::stale(&debug_path, "the file is missing")),
            None => normalize(
                &path.with_file_name(parse_json::<DebugJson>(&debug_path, &read_text(&debug_path)?)?.build_info),
            ),
        };
        let artifact =
            self.load_built(&build_path, json.input_source_name.as_ref().unwrap_or(&json.source_name), name)?;
        if artifact.evm.deployed_bytecode.object != json.deployed_bytecode.trim_start_matches("0x") {
            return Err(Problem::new(
                path,
                "its bytecode is not what the compiler wrote",
                "delete it and build the project again",
            )
            .into());
        }
        Ok(Artifact { path: path.to_owned(), ..artifact })
    }

    fn artifact_path(&self, source_name: &Path, name: &str) -> PathBuf {
        self.layout.artifacts.join(source_name).join(format!("{name}.json"))
    }
}

impl Toolchain for Hardhat {
    fn layout(&self) -> &Layout {
        &self.layout
    }

    fn artifacts(&self, source: &Path, name: &str) -> Result<Vec<Artifact>, Unavailable> {
        let relative = source.strip_prefix(&self.layout.root).unwrap_or(source);
        let path = self.artifact_path(relative.strip_prefix("node_modules").unwrap_or(relative), name);
        if !path.is_file() {
            return Err(Unavailable::stale(source, format!("`{name}` has no artifact")));
        }
        Ok(vec![self.load(&path, name)?])
    }

    fn library(&self, (source, name): &LibraryName, user: &Artifact) -> Result<Artifact, Unavailable> {
        // Version 3 writes no artifact for a dependency, and only its user's build-info holds it.
        let path = self.artifact_path(Path::new(source.strip_prefix("project/").unwrap_or(source)), name);
        if path.is_file() {
            return self.load(&path, name);
        }
        match self.load_built(Path::new(&user.flavour), source, name) {
            Err(Unavailable::Stale(_)) if source.starts_with("npm/") => Err(Unavailable::NotBuilt),
            loaded => loaded,
        }
    }

    fn settings_are_newer(&self) -> bool {
        !self.has_compiled(&self.config)
    }

    fn has_compiled(&self, source: &Path) -> bool {
        !CACHES.iter().any(|cache| is_newer(source, &self.layout.root.join(cache)))
    }

    fn build_command_name(&self) -> &'static str {
        "hardhat compile"
    }

    fn build_command(&self) -> Result<Command, Problem> {
        let (root, program) = (&self.layout.root, if cfg!(windows) { "hardhat.cmd" } else { "hardhat" });
        // A wrapper script in the project, as `gradlew` is for Gradle, may choose the node version.
        let wrapper = Some(root.join(program)).filter(|path| path.is_file());
        let missing = || {
            Problem::new(
                root,
                "Hardhat is not installed here",
                "install the project's dependencies, as with `npm install`",
            )
        };
        let mut command =
            Command::new(wrapper.or_else(|| in_node_modules(root, &format!(".bin/{program}"))).ok_or_else(missing)?);
        command.arg("compile").env("HARDHAT_DISABLE_TELEMETRY", "true").env("HARDHAT_DISABLE_TELEMETRY_PROMPT", "true");
        Ok(command)
    }
}
