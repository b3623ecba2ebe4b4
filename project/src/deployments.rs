//! Contracts that the project deploys though it does not own them: a dependency or a mock after `new`, in a checked
//! contract or in a script.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;

use crate::built::Built;
use crate::scope::{Role, is_in};
use crate::source::Source;
use crate::survey::{Assigned, Survey, Surveyor};
use crate::toolchain::{Artifact, Compiled, Toolchain, Unavailable};

/// Gives the file that an import means.
type Resolve<'a> = &'a dyn Fn(&Source, &str) -> Option<Arc<Source>>;
/// A contract's file, and its name there.
type Declared = (Arc<Source>, String);

/// Follows a name through a file's imports to its declaration.
fn declaration_of(name: &str, file: &Arc<Source>, resolve: Resolve) -> Option<Declared> {
    let (mut pending, mut seen) = (vec![(Arc::clone(file), name.to_owned())], HashSet::new());
    while let Some((file, name)) = pending.pop() {
        if file.outline().declaration(&name).is_some() {
            return Some((file, name));
        }
        if seen.insert((file.path.clone(), name.clone())) {
            let imports = &file.outline().imports;
            let listed = imports.iter().find_map(|import| Some((import, import.original_of(&name)?)));
            let whole = imports.iter().filter(|it| listed.is_none() && it.symbols.is_empty()).map(|it| (it, &*name));
            pending.extend(
                listed.into_iter().chain(whole).filter_map(|(it, name)| Some((resolve(&file, &it.path)?, name.into()))),
            );
        }
    }
    None
}

/// Whether it inherits from forge-std, as in `contract Config is Script`. Such a contract runs only inside forge.
fn is_script((file, name): &Declared, resolve: Resolve, seen: &mut HashSet<(PathBuf, String)>) -> bool {
    let bases = file.outline().declaration(name).into_iter().flat_map(|declaration| &declaration.bases);
    file.path.iter().any(|part| part.to_string_lossy().starts_with("forge-std"))
        || seen.insert((file.path.clone(), name.clone()))
            && bases.filter_map(|base| declaration_of(base, file, resolve)).any(|base| is_script(&base, resolve, seen))
}

impl Built {
    fn holds_code_of(&self, created: &Artifact) -> bool {
        let mut codes = self.libraries.iter().flat_map(|(_, library)| library).chain([&self.artifact]);
        codes.any(|it| it.evm.bytecode.digits().contains(created.evm.deployed_bytecode.digits()))
    }
}

/// A contract that something creates, and its artifact.
type Creation<'a> = (Declared, Result<Artifact, Unavailable>, &'a dyn Toolchain);

impl<'a> Surveyor<'a> {
    fn is_unowned(&self, (file, _): &Declared) -> bool {
        matches!(self.role(&file.path), Role::Dependency | Role::Support)
    }

    fn created_by_script(&self, (path, toolchain): &Assigned<'a>) -> Vec<Creation<'a>> {
        let resolve = |file: &Source, import: &str| toolchain.source(&toolchain.resolve(&file.path, import)?).ok();
        let Ok(file) = toolchain.source(path) else { return Vec::new() };
        let created = file.outline().created.iter().filter_map(|name| declaration_of(name, &file, &resolve));
        let deployed = created.filter(|it| self.is_unowned(it) && !is_script(it, &resolve, &mut HashSet::new()));
        let load = |(file, name): &Declared| toolchain.artifacts(&file.path, name).map(|mut builds| builds.remove(0));
        deployed.map(|contract| (contract.clone(), load(&contract), *toolchain)).collect()
    }

    fn created_by(&self, creator: &Built) -> Vec<Creation<'a>> {
        let (toolchain, sources) = (self.toolchain(creator.tool), &creator.artifact.sources);
        let compiled = |path: &Path| sources.iter().find(|it| it.source.path == path);
        let resolve = |file: &Source, import: &str| {
            let shared_end =
                |it: &&Compiled| it.name.rsplit('/').zip(import.rsplit('/')).take_while(|(a, b)| a == b).count();
            let likeliest = || sources.iter().max_by_key(shared_end).filter(|it| shared_end(it) > 0);
            let resolved = toolchain.resolve(&file.path, import).and_then(|path| compiled(&path));
            resolved.or_else(likeliest).map(|it| Arc::clone(&it.source))
        };
        let mut creations = Vec::new();
        for Compiled { source: file, .. } in sources {
            // An import that cannot be followed must not hide the contract, so then any of that name counts.
            let namesakes = |name: &String| {
                let files = sources.iter().filter(|it| it.source.outline().declaration(name).is_some());
                files.map(|it| (Arc::clone(&it.source), name.clone())).collect()
            };
            let declared =
                |name: &String| declaration_of(name, file, &resolve).map_or_else(|| namesakes(name), |it| vec![it]);
            let created = file.outline().created.iter().flat_map(declared);
            for contract in created.filter(|it| self.is_unowned(it)) {
                let source_name = compiled(&contract.0.path).map(|it| it.name.clone()).unwrap_or_default();
                let artifact = toolchain.imported(&(source_name, contract.1.clone()), &creator.artifact);
                // A dependency often has a `new` in a function that the project never calls.
                let is_used = self.role(&file.path) == Role::Owned
                    || artifact.as_ref().map_or(true, |it| creator.holds_code_of(it));
                creations.extend(is_used.then_some((contract, artifact, toolchain)));
            }
        }
        creations
    }

    /// `scripts` are the project's scripts with all that they import.
    pub fn add_deployed(&self, mut survey: Survey, scripts: &[Assigned<'a>]) -> Survey {
        let is_run = |(path, _): &&Assigned| {
            self.is_asked(path) && !is_in(path, &self.layout.tests) && self.role(path) != Role::Excluded
        };
        let is_asked = |built: &&Built| {
            built.is_deployed_only
                || self.is_asked(&built.artifact.path)
                || built.artifact.sources.iter().any(|it| self.is_asked(&it.source.path))
        };
        let mut creations: Vec<_> =
            scripts.par_iter().filter(is_run).flat_map_iter(|it| self.created_by_script(it)).collect();
        let (mut seen, mut done) = (HashSet::new(), 0);
        while done < survey.built.len() || !creations.is_empty() {
            creations
                .par_extend(survey.built[done..].par_iter().filter(is_asked).flat_map_iter(|it| self.created_by(it)));
            done = survey.built.len();
            for ((file, name), artifact, toolchain) in creations.drain(..) {
                if seen.insert((file.path.clone(), name.clone())) {
                    survey.tools.insert(toolchain.name());
                    match artifact.and_then(|artifact| Built::new(&file.path, &name, artifact, toolchain)) {
                        Ok(built) => survey.built.push(Built { is_deployed_only: true, ..built }),
                        Err(cause) => self.record(cause, (&file.path, &name), toolchain, &mut survey),
                    }
                }
            }
        }
        let checked: HashSet<&PathBuf> = survey.built.iter().map(|built| &built.source).collect();
        survey.skipped.retain(|skipped| !skipped.name.is_empty() || !checked.contains(&skipped.path));
        survey
    }
}
