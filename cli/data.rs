//! The files that a team keeps for detectors, under `.evmgate/DETECTOR/NAME`.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use crate::host::Data;
use crate::paths::Paths;

const LARGEST_TOTAL: u64 = 64 << 20;

/// From the nearest `.evmgate` folder between the first input and the root.
pub fn load(paths: &Paths) -> Result<Data> {
    let folders = paths.start.ancestors().take_while(|folder| folder.starts_with(&paths.root));
    let Some(folder) = folders.map(|it| it.join(".evmgate")).find(|it| it.is_dir()) else { return Ok(Data::default()) };
    let (mut data, mut total) = (BTreeMap::new(), 0);
    let name = |path: &Path| path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    for detector in folder.read_dir()?.flatten().map(|it| it.path()).filter(|it| it.is_dir()) {
        for file in detector.read_dir()?.flatten().map(|it| it.path()).filter(|it| it.is_file()) {
            ensure!(
                file.canonicalize()?.starts_with(paths.root.canonicalize()?),
                "{}: it is a link that leads out of the project",
                file.display()
            );
            total += file.metadata()?.len();
            ensure!(total <= LARGEST_TOTAL, "{}: it holds more than 64 MiB", folder.display());
            let bytes = std::fs::read(&file).with_context(|| format!("{}: cannot read it", file.display()))?;
            data.insert(format!("{}/{}", name(&detector), name(&file)), bytes);
        }
    }
    Ok(data.into())
}
