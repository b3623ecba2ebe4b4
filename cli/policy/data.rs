//! The files that a team keeps for detectors, under `.evmgate/DETECTOR/NAME`.

use std::collections::BTreeMap;
use std::path::Path;

use evmgate_project::Problem;

use super::Tree;
use crate::host::Data;

pub const FOLDER: &str = ".evmgate";
const LARGEST_TOTAL: usize = 64 << 20;

pub fn load(tree: Tree, folder: &Path, root: &Path) -> Result<Data, Problem> {
    let list = |path: &Path| {
        let unusable = |error| Problem::new(path, format!("{error:#}"), "put the file itself here");
        tree.list(path, root).map_err(unusable)
    };
    let name = |path: &Path| path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let (mut data, mut total) = (BTreeMap::new(), 0);
    for detector in list(folder)? {
        for file in list(&detector)? {
            // Listing a file checks where it leads, and gives nothing.
            if !list(&file)?.is_empty() || matches!(tree, Tree::Disk) && file.is_dir() {
                continue;
            }
            let bytes = tree.read(&file)?.unwrap_or_default();
            total += bytes.len();
            if total > LARGEST_TOTAL {
                return Err(Problem::new(folder, "it holds more than 64 MiB", "remove what no detector reads"));
            }
            data.insert(format!("{}/{}", name(&detector), name(&file)), bytes);
        }
    }
    Ok(data.into())
}
