//! What it takes to build a copy of a project elsewhere.

use std::path::{Path, PathBuf};

use crate::files::{Contents, Disk, has_extension};
use crate::scope::is_in;
use crate::toolchain::readable_settings;
use crate::{foundry, hardhat};

/// All paths are absolute, and need not exist.
#[derive(Default)]
pub struct Setup {
    /// The files and folders that a build writes.
    pub outputs: Vec<PathBuf>,
    pub sources: Vec<PathBuf>,
    pub dependencies: Vec<PathBuf>,
    /// forge's cache file. With the outputs, it is as good in a copy of the project.
    pub portable_cache: Option<PathBuf>,
    /// A folder whose presence says that Hardhat builds this project.
    pub hardhat_mark: Option<PathBuf>,
}

impl Setup {
    /// Covers both tools where a project is set up for both. Settings that cannot be read add nothing.
    pub fn of(root: &Path) -> Self {
        let mut setup = Self::default();
        let (forge, hardhat) = readable_settings(root, &Disk);
        if let Some(config) = &forge {
            setup.outputs.extend([&config.out, &config.build_info, &config.cache].map(PathBuf::clone));
            setup.dependencies.extend(config.layout.dependencies.iter().cloned());
            setup.sources.extend(config.layout.sources.iter().cloned());
            setup.portable_cache = Some(config.cache.clone());
        }
        if let Some(settings) = hardhat {
            let layout = hardhat::layout(&settings, forge.as_ref());
            setup.hardhat_mark = Some(layout.artifacts[0].join("build-info"));
            setup.outputs.extend(layout.artifacts.into_iter().chain([hardhat::cache_folder(&settings)]));
            setup.sources.extend(layout.sources);
            setup.dependencies.extend(layout.dependencies);
        }
        setup
    }

    /// Whether the build compiles the file, though it may lie in an output folder too.
    pub fn is_source(&self, path: &Path) -> bool {
        is_source_file(path) && is_in(path, &self.sources)
    }
}

/// The files that a project's build settings are read from, among them the scripts that Hardhat's settings import.
pub fn settings_files(root: &Path, contents: &dyn Contents) -> Vec<PathBuf> {
    let (forge, hardhat) = readable_settings(root, contents);
    forge.into_iter().flat_map(|config| config.files).chain(hardhat.into_iter().flat_map(|it| it.files)).collect()
}

/// Adapts a portable cache to the copy of its project at `root`. `in_copy` gives the copy of an absolute path.
///
/// forge discards a cache that names other library folders than it finds, and it names them by their real paths.
pub fn adapt_cache(cache: &Path, root: &Path, in_copy: impl Fn(&Path) -> PathBuf) -> Option<()> {
    let mut json: serde_json::Value = serde_json::from_slice(&std::fs::read(cache).ok()?).ok()?;
    for library in json.pointer_mut("/paths/libraries")?.as_array_mut()? {
        if let Ok(real) = root.join(in_copy(Path::new(library.as_str()?))).canonicalize() {
            *library = real.strip_prefix(root).unwrap_or(&real).to_str()?.into();
        }
    }
    std::fs::write(cache, json.to_string()).ok()
}

fn name_of(path: &Path) -> &str {
    path.file_name().and_then(|name| name.to_str()).unwrap_or_default()
}

/// The files that would make a folder a project.
pub fn project_files(folder: &Path) -> impl Iterator<Item = PathBuf> {
    hardhat::config_files(folder).chain([folder.join(foundry::CONFIG_FILE)])
}

pub fn is_source_file(path: &Path) -> bool {
    has_extension(path, &["sol", "vy", "yul"])
}

/// Whether the file says which versions of packages are installed.
pub fn is_package_list(path: &Path) -> bool {
    const NAMES: [&str; 10] = [
        "package.json",
        "package-lock.json",
        "npm-shrinkwrap.json",
        "yarn.lock",
        "pnpm-lock.yaml",
        "pnpm-workspace.yaml",
        "bun.lock",
        "bun.lockb",
        "soldeer.lock",
        "foundry.lock",
    ];
    NAMES.contains(&name_of(path)) || has_extension(path, &["patch"])
}

/// Whether, by its name, a change to the file can change what a build makes. [`settings_files`] knows of others.
pub fn is_build_input(path: &Path) -> bool {
    let name = name_of(path);
    // `foundry.toml` may extend a TOML file of any name.
    let is_settings = name.ends_with(".toml") && !["Cargo.toml", "pyproject.toml", "evmgate.toml"].contains(&name);
    is_source_file(path)
        || is_package_list(path)
        || is_settings
        || name.starts_with("hardhat.")
        || ["remappings.txt", ".env"].contains(&name)
        || has_extension(path, &["vyi"])
}
