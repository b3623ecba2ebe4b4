//! The numbers by which source maps name files. They hold only within one build.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Deserialize;

use crate::Problem;
use crate::files::{PerPath, parse_json, read_text};

type Ids = BTreeMap<String, i32>;

#[derive(Deserialize)]
struct BuildInfo {
    source_id_to_path: BTreeMap<i32, String>,
}

pub struct SourceIds {
    folder: PathBuf,
    builds: PerPath<Result<Arc<Ids>, Problem>>,
}

/// forge's table lacks the files that solc found by itself, on an include path. solc numbers all files in the order of
/// their names, so one has a known id if it and its fellows fill the gap between their neighbours.
fn id_in(ids: &Ids, name: &str, names: &[&str]) -> Option<i32> {
    if let Some(&id) = ids.get(name) {
        return Some(id);
    }
    let below = ids.iter().rfind(|(known, _)| known.as_str() < name);
    let (above, &end) = ids.iter().find(|(known, _)| known.as_str() > name)?;
    let start = below.map_or(0, |(_, id)| id + 1);
    let is_in_gap = |it: &&&str| **it < above.as_str() && below.is_none_or(|(below, _)| **it > below.as_str());
    let gap: Vec<&&str> = names.iter().filter(is_in_gap).collect();
    let position = gap.iter().position(|it| **it == name)?;
    (gap.len() as i32 == end - start).then_some(start + position as i32)
}

impl SourceIds {
    pub fn new(folder: &Path) -> Self {
        Self { folder: folder.to_owned(), builds: PerPath::default() }
    }

    fn read(&self, path: &Path) -> Result<Arc<Ids>, Problem> {
        self.builds.get(path, || {
            let build: BuildInfo = parse_json(path, &read_text(path)?)?;
            Ok(Arc::new(build.source_id_to_path.into_iter().map(|(id, name)| (name, id)).collect()))
        })
    }

    /// The id of each of the sorted `names`. Without a cache to name the build, every build that fits must agree on it.
    pub fn of(
        &self,
        build: Option<&str>,
        own: (&str, Option<i32>),
        names: &[&str],
    ) -> Result<Vec<Option<i32>>, Problem> {
        let builds: Vec<Arc<Ids>> = match build
            .map(|id| self.folder.join(format!("{id}.json")))
            .filter(|it| it.exists())
        {
            Some(path) => vec![self.read(&path)?],
            None => {
                self.folder.read_dir().into_iter().flatten().flatten().flat_map(|it| self.read(&it.path())).collect()
            }
        };
        let fits = |ids: &&Arc<Ids>| {
            ids.get(own.0).copied() == own.1 && (builds.len() == 1 || names.iter().all(|name| ids.contains_key(*name)))
        };
        let fitting: Vec<_> = builds.iter().filter(fits).collect();
        let agreed = |name: &str| {
            id_in(fitting.first()?, name, names)
                .filter(|&id| fitting.iter().all(|ids| id_in(ids, name, names) == Some(id)))
        };
        Ok(names.iter().map(|&name| if name == own.0 { own.1 } else { agreed(name) }).collect())
    }
}
