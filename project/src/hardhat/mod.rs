//! Hardhat 2 and 3 projects.

mod build_info;
mod cache;
mod layout;
mod names;
mod settings;
mod times;
mod vyper;

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Arc, OnceLock};

use serde::Deserialize;

use self::build_info::BuildInfo;
pub use self::layout::{cache_folder, layout};
use self::names::{Names, in_node_modules};
pub use self::settings::{Settings, config_files, may_be_settings};
use crate::artifact::LibraryName;
use crate::files::{PerPath, has_extension, normalize, parse_json, read_text, without_bom};
use crate::foundry::Resolver;
use crate::remappings::Remapping;
use crate::scope::{Layout, is_in};
use crate::source::Source;
use crate::toolchain::{Artifact, Compiled, Toolchain, Unavailable};
use crate::{Problem, foundry};

pub const COMMAND: &str = "hardhat compile";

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
    settings: Settings,
    layout: Layout,
    names: Names,
    is_just_built: bool,
    has_computed_sources: bool,
    is_beside_forge: bool,
    /// Whether a plugin rewrites sources on their way to the compiler.
    preprocesses: bool,
    caches: Vec<PathBuf>,
    compiled_files: OnceLock<HashMap<PathBuf, cache::Entry>>,
    builds: PerPath<Result<Arc<BuildInfo>, Problem>>,
    on_disk: PerPath<Result<Arc<Source>, Problem>>,
}

impl Hardhat {
    pub fn open(mut settings: Settings, forge: Option<&foundry::Config>, is_just_built: bool) -> Self {
        let root = settings.root.clone();
        let written = || Remapping::parse_lines(&read_text(&root.join("remappings.txt")).unwrap_or_default()).collect();
        let has_foundry_plugin = settings.mentions("hardhat-foundry");
        let resolver = match forge.filter(|_| has_foundry_plugin) {
            Some(forge) => {
                settings.files.extend(forge.files.iter().cloned());
                Resolver::new(forge)
            }
            None => Resolver::with_only(&root, written()),
        };
        let folder = cache_folder(&settings);
        Self {
            layout: layout(&settings, forge),
            names: Names { root, resolver, has_foundry_plugin },
            is_just_built,
            has_computed_sources: layout::has_computed_sources(&settings),
            is_beside_forge: forge.is_some(),
            preprocesses: ["preprocess", "READ_FILE", "read-file"].iter().any(|hook| settings.mentions(hook)),
            caches: layout::CACHE_FILES
                .iter()
                .map(|name| folder.join(name))
                .filter(|it| cache::is_hardhats(it))
                .collect(),
            compiled_files: OnceLock::new(),
            builds: PerPath::default(),
            on_disk: PerPath::default(),
            settings,
        }
    }

    pub fn is_built(&self) -> bool {
        self.build_mark().is_dir()
    }

    fn compiled_files(&self) -> &HashMap<PathBuf, cache::Entry> {
        self.compiled_files.get_or_init(|| cache::compiled_files(&self.caches, &self.layout.root))
    }

    fn build_info(&self, path: &Path) -> Result<Arc<BuildInfo>, Problem> {
        self.builds.get(path, || BuildInfo::read(path).map(Arc::new))
    }

    /// The text that was compiled, if it stands for the file as it is now.
    fn as_compiled(&self, path: &Path, compiled: &str) -> Option<Arc<Source>> {
        let on_disk = self.source(path).ok()?;
        if on_disk.text == compiled {
            return Some(on_disk);
        }
        // What a preprocessor made cannot be compared, so there the file's time must do.
        let is_same = without_bom(&on_disk.text).lines().eq(without_bom(compiled).lines())
            || self.preprocesses && self.is_older_than_build(path);
        is_same.then(|| Arc::new(Source::new(path, compiled.to_owned())))
    }

    /// A build-info also holds outdated copies of other files, so only the contract's own imports are compared.
    fn load_built(
        &self,
        build_path: &Path,
        (source, name): (&str, &str),
        file: &Path,
    ) -> Result<Artifact, Unavailable> {
        if !build_path.exists() {
            return Err(Unavailable::stale(build_path, "the build-info file is missing"));
        }
        let build = self.build_info(build_path)?;
        let lacks = |what: &str| Unavailable::stale(build_path, format!("it does not hold `{what}`"));
        let evm = build.contract(source, name).ok_or_else(|| lacks(name))?;
        let flavour = build_path.to_string_lossy().into_owned();
        let mut artifact = Artifact { path: build_path.to_owned(), evm: evm.clone(), sources: Vec::new(), flavour };
        let (mut pending, mut seen) = (vec![(source, vec![file.to_owned()], file.to_owned())], HashSet::from([source]));
        while let Some((name, mut files, importer)) = pending.pop() {
            let text = build.text(name).ok_or_else(|| lacks(name))?;
            if files.is_empty() {
                files.extend(self.names.files(name, &importer));
            }
            // The settings may remap imports in a way of their own.
            if files.is_empty() {
                let named =
                    self.compiled_files().iter().filter(|(_, entry)| entry.source_name.as_deref() == Some(name));
                files.extend(named.map(|(path, _)| path.clone()).filter(|path| path.is_file()));
            }
            let Some(source) = files.iter().find_map(|path| self.as_compiled(path, text)) else {
                let gone = || Unavailable::stale(&importer, format!("the last build used `{name}`, which is gone"));
                return Err(files.first().map_or_else(gone, |path| Unavailable::changed(path)));
            };
            for (import, name) in build.imports(name).filter(|&(_, name)| seen.insert(name)) {
                pending.push((name, self.names.compiled(&source.path, import, name), source.path.clone()));
            }
            artifact.sources.push(Compiled { name: name.to_owned(), id: build.id(name), source });
        }
        Ok(artifact)
    }

    fn load(&self, path: &Path, name: &str, source: &Path) -> Result<Artifact, Unavailable> {
        let json: ArtifactJson = parse_json(path, &read_text(path)?)?;
        let debug_path = path.with_extension("dbg.json");
        let build_path = match &json.build_info_id {
            Some(id) => self.build_mark().join(format!("{id}.json")),
            None if !debug_path.exists() => return Err(Unavailable::stale(&debug_path, "the file is missing")),
            None => normalize(
                &path.with_file_name(parse_json::<DebugJson>(&debug_path, &read_text(&debug_path)?)?.build_info),
            ),
        };
        let source_name = json.input_source_name.as_ref().unwrap_or(&json.source_name);
        let artifact = self.load_built(&build_path, (source_name, name), source)?;
        if artifact.evm.deployed_bytecode.object != json.deployed_bytecode.trim_start_matches("0x") {
            let help = "delete it and build the project again";
            return Err(Problem::new(path, "its bytecode is not what the compiler wrote", help).into());
        }
        Ok(Artifact { path: path.to_owned(), ..artifact })
    }

    fn artifact_path(&self, source_name: &Path, name: &str) -> PathBuf {
        self.layout.artifacts[0].join(source_name).join(format!("{name}.json"))
    }

    fn builds(&self) -> impl Iterator<Item = (PathBuf, Arc<BuildInfo>)> {
        let files = self.build_mark().read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
        let files = files.filter(|path| !has_extension(&path.with_extension(""), &["output"]));
        files.filter_map(|path| Some((path.clone(), self.build_info(&path).ok()?)))
    }

    /// A file that is built only as an import: version 3 writes no artifact for it, and version 2 one under the name
    /// by which it was imported.
    fn load_imported(&self, source: &Path, name: &str) -> Option<Artifact> {
        self.builds().find_map(|(path, build)| {
            let mut names = build.namesakes(source);
            names.find_map(|source_name| self.load_built(&path, (source_name, name), source).ok())
        })
    }
}

impl Toolchain for Hardhat {
    fn name(&self) -> &'static str {
        COMMAND
    }

    fn layout(&self) -> &Layout {
        &self.layout
    }

    fn source(&self, path: &Path) -> Result<Arc<Source>, Problem> {
        self.on_disk.get(path, || Ok(Arc::new(Source::new(path, read_text(path)?))))
    }

    fn resolve(&self, importer: &Path, import: &str) -> Option<PathBuf> {
        self.names.imported(importer, import).into_iter().chain(self.names.files(import, importer)).next()
    }

    fn compiles(&self, path: &Path) -> bool {
        is_in(path, &self.layout.sources)
            || self.compiled_files().contains_key(path)
            || self.layout.artifacts[0].join(path.strip_prefix(&self.layout.root).unwrap_or(path)).is_dir()
            || self.may_be_new_source(path)
    }

    fn artifacts(&self, source: &Path, name: &str) -> Result<Vec<Artifact>, Unavailable> {
        let relative = source.strip_prefix(&self.layout.root).unwrap_or(source);
        let path = self.artifact_path(relative.strip_prefix("node_modules").unwrap_or(relative), name);
        let missing = || Unavailable::missing(source, name);
        Ok(vec![match path.is_file() {
            true if has_extension(source, &["vy"]) => self.load_vyper(&path, source)?,
            true => self.load(&path, name, source)?,
            false if is_in(source, &self.layout.sources) => return Err(missing()),
            false => self.load_imported(source, name).ok_or_else(missing)?,
        }])
    }

    fn imported(&self, (source, name): &LibraryName, user: &Artifact) -> Result<Artifact, Unavailable> {
        let file = user.sources.iter().find(|it| it.name == *source).ok_or(Unavailable::NotBuilt)?;
        // Version 3 writes no artifact for a dependency, and only its user's build-info holds it.
        let path = self.artifact_path(Path::new(source.strip_prefix("project/").unwrap_or(source)), name);
        if path.is_file() {
            return self.load(&path, name, &file.source.path);
        }
        self.load_built(Path::new(&user.flavour), (source, name), &file.source.path)
    }

    fn has_compiled(&self, source: &Source) -> bool {
        let holds = |build: &BuildInfo| {
            let mut names = build.namesakes(&source.path);
            names.any(|name| build.text(name).and_then(|text| self.as_compiled(&source.path, text)).is_some())
        };
        // Hardhat deletes a build-info to which no artifact refers.
        self.builds().any(|(_, build)| holds(&build))
            || !source.outline().is_malformed && (self.is_just_built || self.is_older_than_build(&source.path))
    }

    fn wants_build(&self) -> bool {
        self.newer_settings().next().is_some()
    }

    fn edited_settings(&self, own_files: &[PathBuf]) -> Option<PathBuf> {
        self.settings_edited_after(own_files)
    }

    fn caches(&self) -> Vec<PathBuf> {
        self.caches.clone()
    }

    fn build_mark(&self) -> PathBuf {
        self.layout.artifacts[0].join("build-info")
    }

    fn build_command(&self, _sources: &[&Path]) -> Result<Command, Problem> {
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
