//! Which file an import means to forge. Its cache ignores remappings, so an artifact that `forge build` has just left
//! alone can hold the code that an import used to mean.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use super::Config;
use crate::files::{Disk, is_same_file, normalize};
use crate::remappings::{Remapping, imported_name, is_relative, remap, source_name};
use crate::scope::is_in;

/// The folders of a package to which forge may remap the package's name.
const SOURCE_FOLDERS: [&str; 3] = ["", "src", "contracts"];
/// forge detects no remapping for these.
const OWN_NAMES: [&str; 3] = ["lib", "src", "contracts"];
const DEEPEST_PACKAGE: usize = 6;

#[derive(Default)]
pub struct Resolver {
    root: PathBuf,
    written: Vec<Remapping>,
    /// Where remappings are detected: nowhere if `auto_detect_remappings` is off.
    libs: Vec<PathBuf>,
    /// Where a name that is not remapped is looked for.
    search_path: Vec<PathBuf>,
    packages: OnceLock<Vec<Package>>,
}

/// A dependency that is itself a project, or may hold further dependencies.
struct Package {
    folder: PathBuf,
    config: Option<Config>,
}

/// A file that a detected remapping may lead to.
struct Candidate {
    package: PathBuf,
    /// forge prefers the remapping with the shortest target.
    depth: usize,
    file: PathBuf,
}

fn add_packages(lib: &Path, depth: usize, packages: &mut Vec<Package>) {
    for folder in lib.read_dir().into_iter().flatten().flatten().map(|entry| entry.path()) {
        let config = super::is_project(&folder, &Disk).then(|| Config::load(&folder, &Disk).ok()).flatten();
        // An npm package's `lib` holds its scripts.
        if config.is_some() || !lib.ends_with("node_modules") {
            if depth < DEEPEST_PACKAGE {
                add_packages(&folder.join("lib"), depth + 1, packages);
            }
            packages.push(Package { folder, config });
        }
    }
}

impl Resolver {
    pub fn new(config: &Config) -> Self {
        let (root, detects) =
            (&config.layout.root, config.value("auto_detect_remappings").is_none_or(|it| it != "false"));
        Self {
            libs: if detects { config.libs.clone() } else { Vec::new() },
            search_path: [root].into_iter().chain(&config.include_paths).chain(&config.libs).cloned().collect(),
            ..Self::with_only(root, config.remappings.clone())
        }
    }

    pub fn with_only(root: &Path, remappings: Vec<Remapping>) -> Self {
        Self { root: root.to_owned(), written: remappings, search_path: vec![root.to_owned()], ..Self::default() }
    }

    /// Of the files that detection may lead to, those that forge prefers.
    fn detected(&self, name: &str) -> Vec<Candidate> {
        let Some((first, rest)) = name.split_once('/').filter(|(first, _)| !OWN_NAMES.contains(first)) else {
            return Vec::new();
        };
        let packages = self.packages.get_or_init(|| {
            let mut packages = Vec::new();
            self.libs.iter().for_each(|lib| add_packages(lib, 0, &mut packages));
            packages
        });
        let mut files: Vec<(PathBuf, PathBuf)> = Vec::new();
        let nested = packages.iter().map(|it| it.folder.clone()).filter(|folder| folder.ends_with(first));
        for package in self.libs.iter().map(|lib| lib.join(first)).chain(nested) {
            files.extend(SOURCE_FOLDERS.map(|folder| (package.clone(), package.join(folder).join(rest))));
        }
        for (package, config) in packages.iter().filter_map(|it| Some((&it.folder, it.config.as_ref()?))) {
            let own = package.ends_with(first).then(|| config.layout.sources[0].join(rest));
            let declared = remap(&config.remappings, "", name).map(|target| package.join(target));
            files.extend(own.into_iter().chain(declared).map(|file| (package.clone(), normalize(&file))));
        }
        let depth = |file: &Path| file.iter().filter(|part| SOURCE_FOLDERS.iter().all(|it| part != it)).count();
        let existing = files.into_iter().filter(|(_, file)| file.is_file());
        let mut found: Vec<_> =
            existing.map(|(package, file)| Candidate { package, depth: depth(&file), file }).collect();
        let least = found.iter().map(|it| it.depth).min();
        found.retain(|it| Some(it.depth) == least);
        found
    }

    /// The files that a name may be remapped to.
    pub fn remapped(&self, importer: &str, name: &str) -> Vec<PathBuf> {
        match remap(&self.written, importer, name) {
            Some(target) => vec![normalize(&self.root.join(target))],
            None => self.detected(name).into_iter().map(|it| it.file).collect(),
        }
    }

    /// The file that solc reads for a source name. A dependency among `importers` may name files from its own root.
    pub fn file<'a>(&self, name: &str, importers: impl Iterator<Item = &'a Path>) -> Option<PathBuf> {
        let inside = importers.filter(|it| is_in(it, &self.search_path[1..])).flat_map(|it| it.ancestors().skip(1));
        let folders = self.search_path.iter().map(|it| &**it).map(Path::to_owned);
        let mut files = folders.chain(inside.filter(|it| is_in(it, &self.search_path[1..])).map(Path::to_owned));
        files.find_map(|folder| Some(normalize(&folder.join(name))).filter(|file| file.is_file()))
    }

    pub fn resolve(&self, importer: &Path, import: &str) -> Option<PathBuf> {
        let importer_name = source_name(&self.root, importer);
        let name = imported_name(&importer_name, import);
        let remapped = match remap(&self.written, &importer_name, &name) {
            Some(target) => Some(normalize(&self.root.join(target))),
            None if is_relative(import) => None,
            None => self.detected(&name).pop().map(|it| it.file),
        };
        remapped.or_else(|| self.file(&name, [importer].into_iter()))
    }

    /// Whether the import surely means today what it meant under the remappings that a build recorded.
    pub fn agrees(&self, recorded: &[Remapping], importer: &str, import: &str) -> bool {
        let name = imported_name(importer, import);
        let path = |name: &str| normalize(&self.root.join(name));
        let then = path(remap(recorded, importer, &name).as_ref().unwrap_or(&name));
        if let Some(target) = remap(&self.written, importer, &name) {
            return is_same_file(&path(&target), &then);
        }
        let is_unmapped = then == path(&name);
        if is_unmapped && is_relative(import) {
            return true;
        }
        let detected = self.detected(&name);
        match detected.iter().find(|it| is_same_file(&it.file, &then)) {
            // With both `lib/x/A.sol` and `lib/x/src/A.sol`, only forge can say.
            Some(same) => detected.iter().all(|it| it.package != same.package || it.file == same.file),
            None if !detected.is_empty() => false,
            // forge also finds packages that lie deeper, and always names one after a folder.
            None => {
                let first = name.split('/').next().unwrap_or_default();
                is_unmapped || !path(&name).exists() && is_in(&then, &self.libs) && then.iter().any(|it| it == first)
            }
        }
    }
}
