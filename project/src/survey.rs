//! Pairs what a project's sources declare with its artifacts.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use crate::artifact::{CodeJson, LibraryName};
use crate::declarations::{Declaration, Kind, outline};
use crate::files::read_text;
use crate::locate::Request;
use crate::scope::Role;
use crate::toolchain::{Artifact, Toolchain, Unavailable};
use crate::{Problem, Selection, Skipped};

/// A deployable contract with all that it needs.
pub struct Built {
    pub source: PathBuf,
    /// Of its text on disk.
    pub length: usize,
    pub declaration: Declaration,
    pub artifact: Artifact,
    pub libraries: Vec<(LibraryName, Option<Artifact>)>,
}

#[derive(Default)]
pub struct Survey {
    pub built: Vec<Built>,
    pub skipped: Vec<Skipped>,
    /// The project's own files that hold executable code.
    pub with_code: Vec<PathBuf>,
    /// Artifacts of interfaces, abstract contracts and libraries.
    pub other_artifacts: Vec<(PathBuf, PathBuf)>,
    pub imported: BTreeSet<PathBuf>,
    pub has_sources: bool,
    /// Whether a file that declares no contract is new to the build, which it may break.
    pub has_uncompiled: bool,
    pub stale: Vec<Problem>,
    pub problems: Vec<Problem>,
}

impl Survey {
    fn absorb(mut self, mut other: Self) -> Self {
        self.built.append(&mut other.built);
        self.skipped.append(&mut other.skipped);
        self.with_code.append(&mut other.with_code);
        self.other_artifacts.append(&mut other.other_artifacts);
        self.imported.append(&mut other.imported);
        self.has_uncompiled |= other.has_uncompiled;
        self.stale.append(&mut other.stale);
        self.problems.append(&mut other.problems);
        self
    }
}

pub struct Surveyor<'a> {
    pub toolchain: &'a dyn Toolchain,
    pub request: &'a Request,
    pub selection: &'a Selection,
}

impl Surveyor<'_> {
    pub fn role(&self, path: &Path) -> Role {
        self.toolchain.layout().role(path, self.selection)
    }

    pub fn is_asked(&self, path: &Path) -> bool {
        self.request.parts.iter().any(|part| path.starts_with(part))
    }

    pub fn survey(&self) -> Survey {
        let (mut pending, problems) = self.toolchain.layout().source_files(self.selection);
        let mut survey = Survey { has_sources: !pending.is_empty(), problems, ..Survey::default() };
        let mut seen: HashSet<PathBuf> = pending.iter().cloned().collect();
        // The project's own files outside its source folder count once something imports them.
        while !pending.is_empty() {
            survey = survey
                .absorb(pending.par_iter().map(|path| self.survey_file(path)).reduce(Survey::default, Survey::absorb));
            let imported = std::mem::take(&mut survey.imported).into_iter();
            pending = imported.filter(|path| seen.insert(path.clone()) && self.role(path) == Role::Owned).collect();
        }
        survey
    }

    fn survey_file(&self, path: &Path) -> Survey {
        let mut survey = Survey::default();
        match self.role(path) {
            Role::Owned => {}
            Role::Dependency => return survey,
            Role::Support => {
                return Survey { skipped: vec![Skipped::new(path, "", "test/script/mock file")], ..survey };
            }
            Role::Excluded => return Survey { skipped: vec![Skipped::new(path, "", "excluded file")], ..survey },
        }
        let (outline, length) = match read_text(path) {
            Ok(text) => (outline(path, &text), text.len()),
            Err(problem) => return Survey { problems: vec![problem], ..survey },
        };
        survey.with_code.extend(outline.has_code.then(|| path.to_owned()));
        survey.has_uncompiled = outline.declarations.is_empty() && !self.toolchain.has_compiled(path);
        for declaration in &outline.declarations {
            match self.survey_contract((path, length), declaration, &mut survey) {
                Ok(()) => {}
                Err(Unavailable::Stale(problem)) => survey.stale.push(problem),
                Err(Unavailable::Damaged(problem)) => survey.problems.push(problem),
                Err(Unavailable::NotBuilt) => {
                    survey.skipped.push(Skipped::new(path, &declaration.name, "unbuilt contract"));
                    survey.with_code.clear();
                }
            }
        }
        survey
    }

    fn survey_contract(
        &self,
        (source, length): (&Path, usize),
        declaration: &Declaration,
        survey: &mut Survey,
    ) -> Result<(), Unavailable> {
        let artifacts = self.toolchain.artifacts(source, &declaration.name)?;
        survey.imported.extend(artifacts[0].sources.iter().map(|(_, path, _)| path.clone()));
        let reason = match declaration.kind {
            Kind::Interface => Some("interface"),
            Kind::Library => Some("library"),
            Kind::Abstract => Some("abstract contract"),
            // Before 0.6, a contract is abstract without saying so.
            Kind::Contract => artifacts[0]
                .evm
                .deployed_bytecode
                .object
                .trim_start_matches("0x")
                .is_empty()
                .then_some("abstract contract"),
        };
        if let Some(reason) = reason {
            survey.skipped.push(Skipped::new(source, &declaration.name, reason));
            survey.other_artifacts.extend(artifacts.into_iter().map(|artifact| (artifact.path, source.to_owned())));
            return Ok(());
        }
        for artifact in artifacts {
            let libraries = self.libraries(&artifact)?;
            survey.built.push(Built {
                source: source.to_owned(),
                length,
                declaration: declaration.clone(),
                artifact,
                libraries,
            });
        }
        Ok(())
    }

    /// The libraries that the contract links to, and those that they link to.
    fn libraries(&self, user: &Artifact) -> Result<Vec<(LibraryName, Option<Artifact>)>, Unavailable> {
        let names = |code: &CodeJson| -> Vec<LibraryName> {
            let by_source = code.link_references.iter();
            by_source.flat_map(|(source, names)| names.keys().map(|name| (source.clone(), name.clone()))).collect()
        };
        let mut pending = [names(&user.evm.deployed_bytecode), names(&user.evm.bytecode)].concat();
        let mut libraries: Vec<(LibraryName, Option<Artifact>)> = Vec::new();
        while let Some(name) = pending.pop() {
            if libraries.iter().all(|(known, _)| *known != name) {
                let artifact = match self.toolchain.library(&name, user) {
                    Err(Unavailable::NotBuilt) => None,
                    loaded => Some(loaded?),
                };
                pending.extend(artifact.iter().flat_map(|library| names(&library.evm.deployed_bytecode)));
                libraries.push((name, artifact));
            }
        }
        Ok(libraries)
    }
}
