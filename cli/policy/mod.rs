//! What a team has decided: its settings, its baseline and its detectors' files. Each project has the nearest of each.

mod data;
mod settings;
mod tree;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::Result;
use evmgate_project::{Found, Problem};

pub use self::settings::{FILE_NAME as SETTINGS_FILE, Settings};
pub use self::tree::Tree;
use crate::host::Data;
use crate::paths::Paths;

pub const BASELINE_FILE: &str = ".evmgate-baseline.json";

pub struct Policy {
    /// The project, or for code outside one, the first input.
    folder: PathBuf,
    pub settings: Settings,
    pub data: Data,
    /// Where its baseline is, or would be.
    pub baseline: PathBuf,
}

/// Never empty.
pub struct Policies(Vec<Policy>);

/// A file named on the command line, and where to read it.
pub type Named<'a> = Option<(PathBuf, Tree<'a>)>;

pub fn named_on_disk(path: Option<&Path>, paths: &Paths) -> Named<'static> {
    path.map(|path| (paths.absolute(path), Tree::Disk))
}

pub fn is_policy_file(path: &Path) -> bool {
    path.ends_with(SETTINGS_FILE) || path.ends_with(BASELINE_FILE) || path.iter().any(|part| part == data::FOLDER)
}

impl Policies {
    pub fn load(found: &Found, tree: Tree, config: &Named, baseline: &Named, paths: &Paths) -> Result<Self> {
        let projects = found.projects.iter().map(|request| (&request.root, &request.parts[0]));
        let outside = (found.projects.is_empty() || !found.loose.is_empty()).then_some((&paths.start, &paths.start));
        let (mut policies, mut loaded) = (Vec::new(), BTreeMap::new());
        for (folder, start) in outside.into_iter().chain(projects) {
            let root = if start.starts_with(&paths.root) {
                paths.root.clone()
            } else {
                Paths::new(std::slice::from_ref(start))?.root
            };
            let folders = || start.ancestors().take_while(|folder| folder.starts_with(&root));
            let nearest = |name: &str| folders().map(|folder| folder.join(name)).find(|path| tree.has(path));
            let settings = match config.clone().or_else(|| Some((nearest(SETTINGS_FILE)?, tree))) {
                None => Settings::default(),
                Some((path, tree)) => match (tree.text(&path)?, tree) {
                    (Some(text), _) => Settings::parse(&path, text)?,
                    // The change under check adds the file.
                    (None, Tree::Git(_)) => Settings::default(),
                    (None, Tree::Disk) => {
                        return Err(Problem::new(&path, "there is no such file", "check the path").into());
                    }
                },
            };
            let mut data: Data = match nearest(data::FOLDER) {
                Some(folder) if !loaded.contains_key(&folder) => {
                    let data = data::load(tree, &folder, &root)?;
                    loaded.entry(folder).or_insert(data).clone()
                }
                folder => loaded.entry(folder.unwrap_or_default()).or_default().clone(),
            };
            for (name, value) in settings.plugin_values() {
                std::sync::Arc::make_mut(&mut data).insert(name, value);
            }
            let usual = || {
                let beside_settings = settings.path.parent().filter(|_| config.is_none());
                let holder = [&paths.start, folder, &root].into_iter().find(|it| it.is_dir() && folder.starts_with(it));
                beside_settings.or(holder.map(|it| &**it)).unwrap_or(&root).join(BASELINE_FILE)
            };
            let baseline = baseline.as_ref().map(|(path, _)| path.clone()).or_else(|| nearest(BASELINE_FILE));
            policies.push(Policy { folder: folder.clone(), baseline: baseline.unwrap_or_else(usual), settings, data });
        }
        Ok(Self(policies))
    }

    pub fn iter(&self) -> impl Iterator<Item = &Policy> {
        self.0.iter()
    }

    /// The policy of the innermost project that holds the path.
    pub fn of(&self, path: &Path) -> &Policy {
        let holders = self.0.iter().filter(|policy| path.starts_with(&policy.folder));
        holders.max_by_key(|policy| policy.folder.as_os_str().len()).unwrap_or(&self.0[0])
    }
}
