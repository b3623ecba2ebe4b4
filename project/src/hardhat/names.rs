//! From Hardhat's names for sources to the files on disk.

use std::path::{Path, PathBuf};

use crate::files::{normalize, read_text};
use crate::foundry::Resolver;
use crate::remappings::{is_relative, source_name};

pub struct Names {
    pub root: PathBuf,
    /// hardhat-foundry applies forge's remappings. Version 3 reads `remappings.txt` itself.
    pub resolver: Resolver,
    pub has_foundry_plugin: bool,
}

/// Node's search, which also finds what a monorepo has hoisted.
pub fn in_node_modules(from: &Path, name: &str) -> Option<PathBuf> {
    from.ancestors().map(|folder| folder.join("node_modules").join(name)).find(|path| path.is_file())
}

/// Version 3 names a dependency's file `npm/PACKAGE@VERSION/PATH`.
fn package_and_path(name: &str) -> Option<(&str, &str)> {
    let name = name.strip_prefix("npm/")?;
    let at = name.get(1..)?.find('@')? + 1;
    Some((&name[..at], name[at..].split_once('/')?.1))
}

/// The names under which the packages around a file have installed one, as in `"old": "npm:pay@1"`.
fn aliases(package: &str, from: &Path) -> Vec<String> {
    let lists = from.ancestors().filter_map(|folder| read_text(&folder.join("package.json")).ok());
    let lists: Vec<serde_json::Value> = lists.filter_map(|text| serde_json::from_str(&text).ok()).collect();
    let tables = lists.iter().flat_map(|list| ["dependencies", "devDependencies"].map(|key| list[key].as_object()));
    let is_alias = |wanted: &str| wanted.strip_prefix("npm:").is_some_and(|it| it.starts_with(&format!("{package}@")));
    tables
        .flatten()
        .flatten()
        .filter(|(_, wanted)| wanted.as_str().is_some_and(is_alias))
        .map(|it| it.0.clone())
        .collect()
}

impl Names {
    fn installed(&self, name: &str, importer: &Path) -> Option<PathBuf> {
        // pnpm keeps a package's own dependencies beside its real folder.
        let starts = [importer.to_owned(), self.root.clone()].into_iter();
        starts
            .chain(std::iter::once_with(|| importer.canonicalize().ok()).flatten())
            .find_map(|it| in_node_modules(&it, name))
    }

    /// The files that an import can mean by its own text or by a remapping.
    pub fn imported(&self, importer: &Path, import: &str) -> Vec<PathBuf> {
        let mut files = match is_relative(import) {
            true => vec![normalize(&importer.with_file_name(import))],
            false => self.resolver.remapped(&source_name(&self.root, importer), import),
        };
        files.retain(|file| file.is_file());
        files
    }

    /// As `imported`, where that says more than the source's name does. Version 2 names a remapped file as it was
    /// imported, and version 3 by where it lies.
    pub fn compiled(&self, importer: &Path, import: &str, name: &str) -> Vec<PathBuf> {
        let is_remapped = self.has_foundry_plugin && !name.starts_with("project/") && !name.starts_with("npm/");
        if is_relative(import) || is_remapped { self.imported(importer, import) } else { Vec::new() }
    }

    /// The files that a source name can mean, likeliest first.
    pub fn files<'a>(&'a self, name: &'a str, importer: &'a Path) -> impl Iterator<Item = PathBuf> + 'a {
        let own = [name.strip_prefix("project/"), Some(name)].map(|name| Some(normalize(&self.root.join(name?))));
        let installed = move || -> Vec<PathBuf> {
            match package_and_path(name) {
                Some((package, path)) => {
                    let names = [package.to_owned()].into_iter().chain(aliases(package, importer));
                    names.filter_map(|package| self.installed(&format!("{package}/{path}"), importer)).collect()
                }
                None => {
                    [in_node_modules(&self.root, name), self.installed(name, importer)].into_iter().flatten().collect()
                }
            }
        };
        own.into_iter().flatten().filter(|path| path.is_file()).chain(std::iter::once_with(installed).flatten())
    }
}
