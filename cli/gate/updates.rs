//! Installed packages that a change updates, and generated sources that git ignores. Their earlier versions are not
//! at hand, so the earlier commit is built with today's, and shows today's bugs. What rests on their code therefore
//! counts as not seen before.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use evmgate_project::{Contract, Discovery, SourceFile, is_package_list};

use super::Notice;
use super::examination::Examination;
use super::outline::words;
use super::record::Sources;
use crate::finding::{EntryPoint, Finding};
use crate::git::{Entry, Snapshot};

pub struct Updates<'a> {
    before: &'a Snapshot,
    now: &'a Snapshot,
    /// Of each package list that differs: whether its lines say nothing alone, and its two texts.
    lists: Vec<(bool, [String; 2])>,
}

/// What a package list says of one package.
fn mentions<'a>(list: &'a str, package: &str) -> BTreeSet<&'a str> {
    let is_in_name = |c: char| c.is_ascii_alphanumeric() || "-_.".contains(c);
    let names = |line: &str| {
        let is_whole =
            |at: usize| !line[..at].ends_with(is_in_name) && !line[at + package.len()..].starts_with(is_in_name);
        line.match_indices(package).any(|(at, _)| is_whole(at))
    };
    let lines: Vec<&str> = list.lines().map(|line| line.trim().trim_end_matches(',')).collect();
    let mut said = BTreeSet::new();
    for (index, line) in lines.iter().enumerate().filter(|(_, line)| names(line)) {
        let is_pin = |line: &&&str| {
            ["version", "specifier", "resol", "integrity", "checksum", "rev", "url"]
                .iter()
                .any(|key| line.trim_start_matches('"').starts_with(key))
        };
        said.extend(std::iter::once(line).chain(lines[index + 1..].iter().take_while(is_pin)));
    }
    said
}

/// The name of the installed package that holds a file.
fn package(path: &Path) -> Option<String> {
    let parts: Vec<&str> = path.iter().filter_map(|part| part.to_str()).collect();
    let holder =
        ["node_modules", "dependencies", "lib"].iter().find_map(|name| parts.iter().rposition(|it| it == name));
    match parts.get(holder? + 1..)? {
        [scope, name, _, ..] if scope.starts_with('@') => Some(format!("{scope}/{name}")),
        [name, _, ..] => Some((*name).to_owned()),
        _ => None,
    }
}

impl<'a> Updates<'a> {
    pub fn between(before: &'a Snapshot, now: &'a Snapshot) -> Self {
        let is_own = |path: &Path| {
            !path.ancestors().any(|part| now.submodules.contains_key(part) || part.ends_with("node_modules"))
        };
        let paths =
            before.entries.keys().chain(now.entries.keys()).filter(|path| is_package_list(path) && is_own(path));
        let differing = paths
            .collect::<BTreeSet<_>>()
            .into_iter()
            .filter(|path| before.entries.get(*path) != now.entries.get(*path));
        let read = |path: &PathBuf| {
            (
                path.extension().is_some_and(|it| it == "patch" || it == "lockb"),
                [before, now].map(|it| it.text(path).replace('\r', "")),
            )
        };
        Self { before, now, lists: differing.map(read).filter(|(_, [old, new])| old != new).collect() }
    }

    /// The updated package or submodule that lent this file to the earlier build.
    pub fn package_of(&self, path: &Path) -> Option<String> {
        // A build may know a file by the real path of a link.
        let lent = self.before.lender(path).or_else(|| path.ancestors().find(|it| it.ends_with("node_modules")))?;
        if let Some(pinned) = self.before.submodules.get(lent) {
            let name = lent.file_name()?.to_string_lossy().into_owned();
            return (self.now.submodules.get(lent) != Some(pinned)).then_some(name);
        }
        if matches!(self.before.entries.get(path), Some(Entry::Blob { .. })) {
            return None;
        }
        let name = package(path)?;
        let differs = |(is_opaque, [old, new]): &(bool, [String; 2])| {
            if *is_opaque {
                old.contains(&name) || new.contains(&name)
            } else {
                mentions(old, &name) != mentions(new, &name)
            }
        };
        self.lists.iter().any(differs).then_some(name)
    }

    /// Whether the project's own file is in no commit, and was lent to the earlier build.
    fn is_generated(&self, file: &SourceFile, today: &Discovery) -> bool {
        let is_installed = package(&file.path).is_some() && today.deployed.iter().any(|(path, _)| *path == file.path);
        let is_lent = |path: PathBuf| match self.before.lender(&path) {
            Some(lent) => !self.before.submodules.contains_key(lent),
            None => matches!(self.before.entries.get(&path), Some(Entry::File { .. })),
        };
        file.is_owned && !is_installed && self.before.resolve(&file.path).is_ok_and(is_lent)
    }

    /// Says why the earlier version of a file is not at hand, if it is not.
    fn notice(&self, file: &SourceFile, today: &Discovery) -> Option<Notice> {
        let (path, kind, cause) = match self.package_of(&file.path) {
            Some(package) => (&self.now.root, "updated-dependency", format!("`{package}` is updated")),
            None if self.is_generated(file, today) => (&file.path, "generated-source", "git ignores this file".into()),
            None => return None,
        };
        let message = format!(
            "{cause} and its earlier version is not here, so findings that rest on its code are new unless the baseline has them"
        );
        Some(Notice { path: path.clone(), line: 0, kind, message })
    }

    /// Today's records and entry points that rest on such code, and a notice for each package or file concerned.
    pub fn affected(&self, examination: &Examination) -> (BTreeSet<(usize, String)>, BTreeSet<Notice>) {
        let sources = Sources::new(&examination.discovery.files);
        let packages: Vec<_> = sources.files.iter().map(|file| self.notice(file, &examination.discovery)).collect();
        let (mut affected, mut concerned) = (BTreeSet::new(), BTreeSet::new());
        for contract in &examination.discovery.contracts {
            let files = files_of(contract);
            let updated: Vec<&Notice> = files.iter().filter_map(|&file| packages[file].as_ref()).collect();
            if updated.is_empty() {
                continue;
            }
            let names = names_that_lead_to(&files, |file| packages[file].is_some(), &sources);
            let rests = |finding: &Finding, entry: &EntryPoint| {
                let mut places = finding
                    .evidence
                    .iter()
                    .map(|step| step.place)
                    .chain(finding.call_chain.iter().copied())
                    .chain([finding.site]);
                let leads = |function: &str| function.is_empty() || names.contains(function);
                leads(entry.function.split('(').next().unwrap_or_default())
                    || places.any(|it| {
                        packages[it.file].is_some() || sources.statement(it).is_none_or(|it| leads(&it.function))
                    })
            };
            for (finding, record) in &examination.findings {
                for entry in finding.entry_points.iter().filter(|it| it.contract == contract.name && rests(finding, it))
                {
                    affected.insert((*record, entry.name()));
                    concerned.extend(updated.iter().copied().cloned());
                }
            }
        }
        (affected, concerned)
    }
}

fn files_of(contract: &Contract) -> BTreeSet<usize> {
    let codes = std::iter::once(&contract.runtime).chain(&contract.creation).chain(contract.libraries.iter().flatten());
    codes.flat_map(|code| &code.sources).map(|&(_, file)| file).chain([contract.file]).collect()
}

/// The functions, modifiers and constants of the updated files, and the functions that use them, however indirectly.
fn names_that_lead_to<'a>(
    files: &BTreeSet<usize>,
    is_updated: impl Fn(usize) -> bool,
    sources: &'a Sources,
) -> HashSet<&'a str> {
    let (mut pending, mut users) = (Vec::new(), BTreeMap::<&str, Vec<&str>>::new());
    for &file in files {
        for statement in &sources.outline(file).statements {
            let constant = statement
                .code
                .split_once(" = ")
                .filter(|it| it.0.contains(" constant "))
                .and_then(|it| it.0.rsplit(' ').next());
            let Some(name) = constant.or(Some(&*statement.function)).filter(|name| !name.is_empty()) else { continue };
            if is_updated(file) {
                pending.push(name);
            } else {
                words(&statement.code).into_iter().for_each(|word| users.entry(word).or_default().push(name));
            }
        }
    }
    let mut names = HashSet::new();
    while let Some(name) = pending.pop() {
        if names.insert(name) {
            pending.extend(users.get(name).into_iter().flatten());
        }
    }
    names
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_neighbours_update_is_not_a_packages_own() {
        let lock = |own: u8, other: u8| {
            format!(
                "\"node_modules/pay\": {{\n  \"version\": \"{own}.0.0\"\n}},\n\"node_modules/pay-ui\": {{\n  \"version\": \"{other}.0.0\"\n}}"
            )
        };
        assert_eq!(mentions(&lock(1, 1), "pay"), mentions(&lock(1, 2), "pay"));
        assert_ne!(mentions(&lock(1, 1), "pay"), mentions(&lock(2, 1), "pay"));
    }
}
