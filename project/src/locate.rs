//! Works out what each path on the command line is.

use std::io;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use walkdir::WalkDir;

use crate::files::{Contents, Disk, has_extension, normalize};
use crate::inventory::{Inventory, is_generated_folder};
use crate::scope::{Role, is_in};
use crate::toolchain::{is_project, layout_of};
use crate::{Problem, Selection, Skipped, is_source_file, loose, project_files};

/// Where forge and Soldeer install.
const LIBRARY_FOLDERS: [&str; 2] = ["lib", "dependencies"];

fn is_library_folder(folder: &Path) -> bool {
    LIBRARY_FOLDERS.iter().any(|name| folder.ends_with(name))
}

/// Whether a project below `top` was installed there. `installs` says of a folder whether its `lib` holds dependencies,
/// as it does in a project and at the top of a repository. `packages/lib` is a folder like any other.
pub fn is_in_library_folder(project: &Path, top: &Path, installs: impl Fn(&Path) -> bool) -> bool {
    let mut folders = project.ancestors().skip(1).take_while(|folder| *folder != top && folder.starts_with(top));
    folders.any(|folder| {
        is_generated_folder(folder) || is_library_folder(folder) && folder.parent().is_some_and(&installs)
    })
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
    /// Those of the projects that no path named, each with the folder under which it was found.
    pub searched: Vec<(PathBuf, PathBuf)>,
    pub skipped: Vec<Skipped>,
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
    // A project that is named is checked, wherever else it was found.
    let named: Vec<PathBuf> = paths.iter().map(|path| normalize(&current_folder.join(path))).collect();
    found.searched.retain(|(root, _)| !named.contains(root));
    found.skipped.retain(|skipped| !named.contains(&skipped.path));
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

/// The projects below a folder, except those among another project's usual dependencies.
fn projects_below(folder: &Path) -> Vec<PathBuf> {
    let is_passed_over = |entry: &walkdir::DirEntry| {
        let (path, parent) = (entry.path(), entry.path().parent().unwrap_or(folder));
        !entry.file_type().is_dir()
            || is_generated_folder(path)
            || is_project(parent) && (is_library_folder(path) || path.join("build-info").is_dir())
            // A link that leads up would find the projects around this one.
            || entry.path_is_symlink() && path.canonicalize().is_ok_and(|real| folder.starts_with(real))
    };
    walk(folder, is_passed_over).flatten().map(walkdir::DirEntry::into_path).filter(|it| is_project(it)).collect()
}

fn has_sources(root: &Path) -> bool {
    !Inventory::of(&layout_of(root, &Disk), &Selection::default()).files.is_empty()
}

impl Found {
    fn request(&mut self, root: &Path, part: &Path) {
        match self.projects.iter_mut().find(|request| request.root == root) {
            Some(request) => request.parts.push(part.to_owned()),
            None => self.projects.push(Request { root: root.to_owned(), parts: vec![part.to_owned()] }),
        }
    }

    /// Asks for the projects below a folder, and says whether there are any.
    fn search(&mut self, folder: &Path) -> bool {
        let (count, projects) = (self.searched.len(), projects_below(folder));
        for root in &projects {
            let is_nested = root.ancestors().skip(1).take_while(|it| it.starts_with(folder)).any(is_project);
            let holds_others = projects.iter().any(|other| other != root && other.starts_with(root));
            let is_clone = root.join(".git").exists();
            if is_in_library_folder(root, folder, |it| is_project(it) || it.join(".git").exists())
                || is_clone && (is_nested || root.parent().is_some_and(is_library_folder))
            {
                self.skipped.push(Skipped::new(root, "", "dependency project"));
            // Settings without sources are a monorepo's root, or a copy that a TypeScript build has made.
            } else if !is_nested && !holds_others || has_sources(root) {
                let is_under_skipped = self.skipped.iter().any(|it| root.starts_with(&it.path));
                if !is_under_skipped {
                    self.request(root, root);
                    self.searched.push((root.clone(), folder.to_owned()));
                }
            }
        }
        self.searched.len() > count
    }

    /// Drops the projects that a search found and that are not the team's own code: those that `exclude` names, and
    /// those among the dependencies, tests or sources of a project around them. `selection` is asked for a project's.
    pub fn narrow(&mut self, contents: &dyn Contents, selection: impl Fn(&Path) -> Selection) {
        for (root, top) in std::mem::take(&mut self.searched) {
            let around = root.ancestors().skip(1).take_while(|folder| folder.starts_with(&top));
            let mut around = around.filter(|folder| project_files(folder).any(|file| contents.has(&file)));
            let reason = around.find_map(|outer| {
                let layout = layout_of(outer, contents);
                match layout.role(&root, &selection(outer)) {
                    Role::Excluded => Some(Some("excluded project")),
                    Role::Dependency => Some(Some("dependency project")),
                    Role::Support => Some(Some("test project")),
                    // The project around it compiles its files.
                    Role::Owned => layout.sources.iter().any(|it| root.starts_with(it)).then_some(None),
                }
            });
            if let Some(reason) = reason.or(selection(&root).excludes(&root).then_some(Some("excluded project"))) {
                self.projects.retain(|request| request.root != root);
                self.skipped.extend(reason.map(|reason| Skipped::new(&root, "", reason)));
            }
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
        let is_source = |path: &Path| is_source_file(path) && path.is_file();
        let is_output = holder.is_some_and(|root| root != path && is_in(path, &layout_of(root, &Disk).artifacts))
            && !has_extension(path, &loose::HEX_EXTENSIONS);
        match holder {
            Some(root) if is_output || is_source(path) => self.request(root, path),
            None if is_source(path) => {
                let help = "evmgate reads compiled code: put the file in a project, or name its artifact or a file of its bytecode";
                self.problems.push(Problem::new(path, "it is in no Foundry or Hardhat project", help));
            }
            _ if !metadata.is_dir() => self.loose.push((path.to_owned(), true)),
            Some(root) if root == path => {
                let place = self.projects.len();
                // The root of a monorepo may have settings and no sources of its own.
                if !self.search(root) || has_sources(root) {
                    self.request(root, root);
                    self.projects[place..].sort_by(|one, other| one.root.cmp(&other.root));
                }
            }
            _ => {
                let has_projects = self.search(path);
                let mut own = walk(path, |entry| is_project(entry.path())).flatten();
                if let Some(root) = holder.filter(|_| own.any(|entry| is_source(entry.path()))) {
                    self.request(root, path);
                } else if !has_projects {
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
