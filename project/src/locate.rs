//! Works out what each path on the command line is.

use std::io;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use walkdir::WalkDir;

use crate::files::{has_extension, normalize};
use crate::scope::TEST_FOLDERS;
use crate::toolchain::{self, is_project};
use crate::{Problem, is_source_file, loose};

/// Folders that hold other people's projects, or none.
const FOREIGN: [&str; 4] = ["node_modules", "lib", "dependencies", "target"];

/// Whether a project at this relative path is someone else's, or a test's.
pub fn is_foreign_project(relative: &Path) -> bool {
    let is_foreign = |name: &std::ffi::OsStr| {
        FOREIGN.iter().chain(&TEST_FOLDERS).any(|it| name == *it) || name.as_encoded_bytes().starts_with(b".")
    };
    relative.parent().is_some_and(|parent| parent.iter().any(is_foreign))
}

/// A project, and the parts of it that were asked about.
#[derive(Clone)]
pub struct Request {
    pub root: PathBuf,
    /// Source files and folders, or artifacts and folders of them.
    pub parts: Vec<PathBuf>,
}

/// A file outside any project's build, and whether it was named rather than found in a folder.
pub type LooseFile = (PathBuf, bool);

impl Request {
    pub fn whole(root: &Path) -> Self {
        Self { root: root.to_owned(), parts: vec![root.to_owned()] }
    }
}

#[derive(Default)]
pub struct Found {
    pub projects: Vec<Request>,
    pub loose: Vec<LooseFile>,
    pub problems: Vec<Problem>,
}

/// With no paths, the project that holds `current_folder`.
pub fn locate(paths: &[PathBuf], current_folder: &Path) -> Found {
    let mut found = Found::default();
    if paths.is_empty() {
        found.add(current_folder.ancestors().find(|folder| is_project(folder)).unwrap_or(current_folder));
    }
    for path in paths {
        if path == Path::new(loose::STDIN) {
            found.loose.push((path.clone(), true));
        } else {
            found.add(&normalize(&current_folder.join(path)));
        }
    }
    found.loose.sort();
    found.loose.dedup_by(|later, earlier| later.0 == earlier.0);
    found
}

fn walk(
    folder: &Path,
    skip: impl Fn(&walkdir::DirEntry) -> bool,
) -> impl Iterator<Item = walkdir::Result<walkdir::DirEntry>> {
    let is_hidden = |entry: &walkdir::DirEntry| entry.file_name().as_encoded_bytes().starts_with(b".");
    let walk = WalkDir::new(folder).follow_links(true).min_depth(1).sort_by_file_name().into_iter();
    walk.filter_entry(move |entry| !is_hidden(entry) && entry.file_name() != "node_modules" && !skip(entry))
}

/// The outermost projects below a folder.
pub fn projects_below(folder: &Path, is_left_out: impl Fn(&Path) -> bool) -> Vec<PathBuf> {
    let is_passed_over = |entry: &walkdir::DirEntry| {
        let parent = entry.path().parent().unwrap_or(folder);
        let holds_dependencies = FOREIGN.iter().any(|name| entry.file_name() == *name) && !is_project(entry.path());
        !entry.file_type().is_dir()
            || is_left_out(entry.path())
            || holds_dependencies
            || parent != folder && is_project(parent)
    };
    walk(folder, is_passed_over)
        .flatten()
        .map(walkdir::DirEntry::into_path)
        .filter(|folder| is_project(folder))
        .collect()
}

impl Found {
    fn request(&mut self, root: &Path, part: &Path) {
        match self.projects.iter_mut().find(|request| request.root == root) {
            Some(request) => request.parts.push(part.to_owned()),
            None => self.projects.push(Request { root: root.to_owned(), parts: vec![part.to_owned()] }),
        }
    }

    fn add(&mut self, path: &Path) {
        let metadata = match path.metadata() {
            Ok(metadata) => metadata,
            Err(error) => {
                return self.problems.push(Problem::new(path, format!("cannot read it: {error}"), "check the path"));
            }
        };
        let holder = path.ancestors().find(|folder| is_project(folder));
        let layout = holder.and_then(|root| Some(toolchain::open(root).ok()?.layout().clone()));
        let is_source = |path: &Path| is_source_file(path) && path.is_file();
        let is_output = layout.as_ref().is_some_and(|layout| path.starts_with(&layout.artifacts))
            && !has_extension(path, &loose::HEX_EXTENSIONS);
        match holder {
            Some(root) if is_output || is_source(path) => self.request(root, path),
            None if is_source(path) => {
                let help = "evmgate reads compiled code: put the file in a project, or name its artifact or a file of its bytecode";
                self.problems.push(Problem::new(path, "it is in no Foundry or Hardhat project", help));
            }
            _ if !metadata.is_dir() => self.loose.push((path.to_owned(), true)),
            // The root of a monorepo may have settings and no sources of its own.
            Some(root) if root == path => {
                let has_sources = layout.is_none_or(|layout| layout.sources.iter().any(|folder| folder.is_dir()));
                let members = if has_sources { Vec::new() } else { projects_below(root, |_| false) };
                members
                    .iter()
                    .chain(members.is_empty().then_some(&path.to_owned()))
                    .for_each(|root| self.request(root, root));
            }
            _ => {
                let projects = projects_below(path, |_| false);
                projects.iter().for_each(|root| self.request(root, root));
                let mut own = walk(path, |entry| is_project(entry.path())).flatten();
                if let Some(root) = holder.filter(|_| own.any(|entry| is_source(entry.path()))) {
                    self.request(root, path);
                } else if projects.is_empty() {
                    self.add_loose_folder(path);
                }
            }
        }
    }

    fn add_loose_folder(&mut self, folder: &Path) {
        let mut files = Vec::new();
        for entry in walk(folder, |entry| entry.file_name() == "build-info") {
            match entry {
                Ok(entry) => files.extend(entry.file_type().is_file().then(|| entry.into_path())),
                Err(error) => {
                    // A link that leads in a circle hides no code, nor does a dead one that is not named as code.
                    let (path, cause) = (error.path().unwrap_or(folder), error.io_error());
                    let may_hide_code =
                        |cause: &&io::Error| cause.kind() != io::ErrorKind::NotFound || loose::may_hold_code(path);
                    let problem = |cause| Problem::new(path, format!("cannot read it: {cause}"), "mend or remove it");
                    self.problems.extend(cause.filter(may_hide_code).map(problem));
                }
            }
        }
        let files: Vec<_> = files.into_par_iter().filter(|path| loose::may_hold_code(path)).collect();
        if files.is_empty() {
            let help = "run evmgate in a folder with `foundry.toml` or `hardhat.config.*`, or name an artifact or a file of hex bytecode";
            self.problems.push(Problem::new(
                folder,
                "no Foundry or Hardhat project, artifact or bytecode was found here",
                help,
            ));
        }
        self.loose.extend(files.into_iter().map(|path| (path, false)));
    }
}
