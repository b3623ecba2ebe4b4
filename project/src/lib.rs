//! Finds compiled contracts: in Foundry and Hardhat projects, in single artifacts, in hex files and on standard
//! input. What is particular to a build tool stops here.

mod artifact;
mod assemble;
mod build;
mod declarations;
mod files;
mod foundry;
mod hardhat;
mod load;
mod locate;
mod loose;
mod model;
mod scope;
mod source_map;
mod survey;
mod toolchain;

use std::path::{Path, PathBuf};

use crate::files::Files;
pub use crate::files::normalize;
use crate::locate::Found;
pub use crate::model::{Code, Contract, Discovery, Problem, Skipped, SourceFile};
pub use crate::scope::Selection;
pub use crate::source_map::{SourceRange, parse_source_map};
pub use crate::toolchain::is_project;

pub struct Options<'a> {
    /// Whether stale or missing artifacts may be rebuilt, which runs the project's own code.
    pub build: bool,
    pub selection: &'a Selection,
    /// Told of each build before it starts: the command and its folder.
    pub on_build: &'a (dyn Fn(&str, &Path) + Sync),
}

/// Loads what the paths name; with none, the project that holds `current_folder`. What cannot be loaded becomes a
/// [`Problem`] and does not stop the rest.
pub fn discover(paths: &[PathBuf], current_folder: &Path, options: &Options) -> Discovery {
    let (files, mut discovery) = (Files::default(), Discovery::default());
    let Found { projects, loose, problems } = locate::find(paths, current_folder);
    discovery.problems = problems;
    for request in &projects {
        load::load_project(request, options, &files, &mut discovery);
    }
    loose::load(&loose, &files, &mut discovery);
    discovery.files = files.into_list();
    discovery.problems.sort();
    discovery.problems.dedup();
    discovery
}
