//! The compiled contracts of earlier snapshots, so that none is compiled twice.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use alloy_primitives::{Keccak256, hex};
use evmgate_project::{Contents, Discovery, Problem, is_build_input, settings_files};

use crate::cache::keep_newest;
use crate::git::{Entry, Repository, Snapshot};
use crate::output;
use crate::paths::relative;

/// To be raised when `Discovery` changes its meaning.
const FORMAT_VERSION: u32 = 2;
const MOST_KEPT: usize = 64;
const BUILD_VARIABLES: [&str; 3] = ["FOUNDRY_", "DAPP_", "HARDHAT_"];
/// Stands for the work tree's root, since work trees share the cache.
const ROOT: &str = "<root>";

pub struct Slot<'a> {
    path: PathBuf,
    root: &'a Path,
}

/// A build that lacks a compiler or a package may pass later.
fn is_lasting(problem: &Problem) -> bool {
    let is_transient = ["not found", "Unable to resolve", "download"].iter().any(|it| problem.cause.contains(it));
    !is_transient
        && ["Error (", "ParserError", "TypeError", "DeclarationError", "none of this code"]
            .iter()
            .any(|it| problem.cause.contains(it))
}

impl<'a> Slot<'a> {
    /// Commits that differ only in other files than a build's inputs share a slot.
    pub fn new(repository: &'a Repository, snapshot: &Snapshot, project: &Path, selection: &str) -> Self {
        let mut hash = Keccak256::new();
        let mut add = |part: &str| hash.update(format!("{part}\0"));
        let name = |path: &Path| relative(path, &repository.root);
        add(&format!("{FORMAT_VERSION} {} {selection} {}", env!("CARGO_PKG_VERSION"), name(project)));
        let variables = std::env::vars_os().map(|(name, value)| format!("{}={}", name.display(), value.display()));
        let mut variables: Vec<_> =
            variables.filter(|it| BUILD_VARIABLES.iter().any(|start| it.starts_with(start))).collect();
        variables.sort();
        variables.iter().for_each(|variable| add(variable));
        for (path, entry) in &snapshot.entries {
            match entry {
                Entry::Link(target) => add(&format!("{} {}", name(path), name(target))),
                _ if !is_build_input(path) => {}
                Entry::Blob { id, .. } => add(&format!("{} {id}", name(path))),
                Entry::File { .. } | Entry::Lent => add(&format!("{} {:?}", name(path), fs::read_to_string(path).ok())),
            }
        }
        for path in settings_files(project, snapshot)
            .iter()
            .filter(|it| !is_build_input(it) || !snapshot.entries.contains_key(*it))
        {
            add(&format!("{} {:?}", name(path), Contents::text(snapshot, path).ok()));
        }
        let file = format!("{}.json", hex::encode(&hash.finalize()[..16]));
        Self { path: repository.shared_state.join("builds").join(file), root: &repository.root }
    }

    pub fn load(&self) -> Option<Discovery> {
        let mut discovery: Discovery = serde_json::from_slice(&fs::read(&self.path).ok()?).ok()?;
        discovery.relocate(Path::new(ROOT), self.root);
        _ = File::options().write(true).open(&self.path).and_then(|file| file.set_modified(SystemTime::now()));
        Some(discovery)
    }

    /// A cache that cannot be written costs only time.
    pub fn store(&self, discovery: &mut Discovery) {
        if !discovery.problems.is_empty() && !discovery.problems.iter().any(is_lasting) {
            return;
        }
        discovery.relocate(self.root, Path::new(ROOT));
        _ = serde_json::to_vec(discovery).map(|bytes| output::replace_file(&self.path, &bytes));
        discovery.relocate(Path::new(ROOT), self.root);
        self.path.parent().into_iter().for_each(|folder| keep_newest(folder, MOST_KEPT, u64::MAX));
    }
}
