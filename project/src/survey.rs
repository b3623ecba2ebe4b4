//! Pairs what a project's sources declare with its artifacts. Each of the project's own files ends up checked, listed
//! as skipped, or named in a problem.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use crate::built::Built;
use crate::declarations::{Declaration, Kind};
use crate::files::has_extension;
use crate::inventory::Inventory;
use crate::locate::Request;
use crate::scope::{Layout, Role, is_in};
use crate::toolchain::{Toolchain, Unavailable};
use crate::{Problem, Selection, Skipped};

/// What a build should mend.
pub struct Stale {
    pub tool: &'static str,
    /// The file whose artifacts are wanted.
    pub source: PathBuf,
    pub problem: Problem,
    /// Whether there is an artifact, which the tool's cache may take for a good one.
    pub has_artifact: bool,
}

#[derive(Default)]
pub struct Survey {
    pub built: Vec<Built>,
    pub skipped: Vec<Skipped>,
    /// The project's own files that hold executable code.
    pub with_code: Vec<PathBuf>,
    /// Artifacts of interfaces, abstract contracts and libraries.
    pub other_artifacts: Vec<(PathBuf, PathBuf)>,
    /// Each with the tool that builds its importer.
    pub imported: BTreeMap<PathBuf, &'static str>,
    /// The tools whose artifacts are needed.
    pub tools: BTreeSet<&'static str>,
    pub has_sources: bool,
    /// Whether some file counts as a source only because the last build took it up.
    pub rests_on_last_build: bool,
    pub stale: Vec<Stale>,
    pub problems: Vec<Problem>,
}

impl Survey {
    pub fn absorb(mut self, mut other: Self) -> Self {
        self.built.append(&mut other.built);
        self.skipped.append(&mut other.skipped);
        self.with_code.append(&mut other.with_code);
        self.other_artifacts.append(&mut other.other_artifacts);
        self.imported.extend(other.imported);
        self.tools.extend(other.tools);
        self.stale.append(&mut other.stale);
        self.problems.append(&mut other.problems);
        self
    }
}

pub struct Surveyor<'a> {
    pub toolchains: &'a [Box<dyn Toolchain>],
    pub layout: Layout,
    pub request: &'a Request,
    pub selection: &'a Selection,
}

/// A source file, and the tool that compiles it.
pub type Assigned<'a> = (PathBuf, &'a dyn Toolchain);

fn withheld(path: &Path) -> Problem {
    let help = "build it again, or first name it under `exclude` in `evmgate.toml` on the base branch";
    Problem::new(path, "this change's build settings leave it out of the build, so it cannot be checked", help)
}

impl<'a> Surveyor<'a> {
    pub fn new(toolchains: &'a [Box<dyn Toolchain>], request: &'a Request, selection: &'a Selection) -> Self {
        let layout = toolchains.iter().map(|it| it.layout().clone()).reduce(Layout::join).unwrap_or_default();
        Self { toolchains, layout, request, selection }
    }

    pub fn role(&self, path: &Path) -> Role {
        self.layout.role(path, self.selection)
    }

    /// A source folder may lie outside the project's own.
    pub fn is_asked(&self, path: &Path) -> bool {
        self.request.parts.iter().any(|part| *part == self.request.root || path.starts_with(part))
    }

    pub fn toolchain(&self, name: &str) -> &'a dyn Toolchain {
        &**self.toolchains.iter().find(|it| it.name() == name).unwrap_or(&self.toolchains[0])
    }

    fn compiler_of(&self, path: &Path) -> Option<&'a dyn Toolchain> {
        // Hardhat compiles no Yul, so where forge is there too, it must.
        let mut toolchains: Vec<_> = self.toolchains.iter().map(|it| &**it).collect();
        toolchains.sort_by_key(|it| has_extension(path, &["yul"]) && it.name() != crate::foundry::COMMAND);
        toolchains.into_iter().find(|toolchain| toolchain.compiles(path))
    }

    pub fn survey(&self) -> Survey {
        let Inventory { files, skipped, problems } = Inventory::of(&self.layout, self.selection);
        let mut survey = Survey { skipped, problems, ..Survey::default() };
        let (mut own, mut others, mut unbuilt): (Vec<Assigned>, Vec<Assigned>, _) = (vec![], vec![], BTreeSet::new());
        for path in files {
            let role = self.role(&path);
            let reason = match role {
                Role::Dependency => continue,
                Role::Support => "test/script/mock file",
                Role::Excluded => "excluded file",
                Role::Owned => {
                    match self.compiler_of(&path).or(self.selection.targets(&path).then_some(&*self.toolchains[0])) {
                        Some(toolchain) => own.push((path, toolchain)),
                        None => _ = unbuilt.insert(path),
                    }
                    continue;
                }
            };
            survey.skipped.push(Skipped::new(&path, "", reason));
            let toolchain = self.compiler_of(&path).filter(|it| !it.layout().skips(&path));
            others.extend(toolchain.map(|toolchain| (path, toolchain)));
        }
        survey.rests_on_last_build =
            own.iter().any(|(path, _)| !is_in(path, &self.layout.sources) && !self.selection.targets(path));
        survey.has_sources = !own.is_empty() || !others.is_empty();

        // The project's own files outside its source folders count once something imports them.
        let is_script = |(path, _): &Assigned| self.layout.is_script(path) && self.role(path) == Role::Support;
        let (scripts, tests): (Vec<_>, Vec<_>) = others.into_iter().partition(is_script);
        let run_by_scripts = self.import_closure(scripts);
        let run_by_tests = if unbuilt.is_empty() { Vec::new() } else { self.import_closure(tests) };
        survey.imported.extend(run_by_scripts.iter().chain(&run_by_tests).map(|(path, it)| (path.clone(), it.name())));
        let mut seen: HashSet<PathBuf> = own.iter().map(|(path, _)| path.clone()).collect();
        let own_files: Vec<PathBuf> = seen.iter().cloned().collect();
        while !own.is_empty() || !survey.imported.is_empty() {
            let surveyed = own.par_iter().map(|(path, toolchain)| self.survey_file(path, *toolchain));
            survey = survey.absorb(surveyed.reduce(Survey::default, Survey::absorb));
            let imported = std::mem::take(&mut survey.imported).into_iter();
            let is_new = |(path, _): &(PathBuf, _)| seen.insert(path.clone()) && self.role(path) == Role::Owned;
            own = imported.filter(is_new).map(|(path, tool)| (path, self.toolchain(tool))).collect();
        }
        for path in unbuilt.iter().filter(|path| !seen.contains(*path)) {
            match self.selection.earlier(path, Layout::builds) {
                true => survey.problems.push(withheld(path)),
                false => survey.skipped.push(Skipped::new(path, "", Skipped::UNBUILT_FILE)),
            }
        }
        survey = self.add_deployed(survey, &run_by_scripts);

        for toolchain in self.toolchains.iter().filter(|it| survey.tools.contains(it.name())) {
            survey.stale.extend(toolchain.edited_settings(&own_files).map(|source| Stale {
                tool: toolchain.name(),
                problem: Problem::new(&source, "it has changed since the last build", ""),
                source,
                has_artifact: false,
            }));
        }
        survey
    }

    /// The files, and all that they import short of dependencies.
    fn import_closure(&self, mut files: Vec<Assigned<'a>>) -> Vec<Assigned<'a>> {
        let (mut seen, mut done): (HashSet<PathBuf>, _) = (files.iter().map(|it| it.0.clone()).collect(), 0);
        while done < files.len() {
            let imports = |(path, toolchain): &Assigned<'a>| {
                let toolchain = *toolchain;
                imports_of(path, toolchain).into_iter().map(move |import| (import, toolchain))
            };
            let imported: Vec<Assigned> = files[done..].par_iter().flat_map_iter(imports).collect();
            done = files.len();
            files.extend(
                imported.into_iter().filter(|it| seen.insert(it.0.clone()) && self.role(&it.0) != Role::Dependency),
            );
        }
        files
    }

    fn survey_file(&self, path: &Path, toolchain: &dyn Toolchain) -> Survey {
        let mut survey = Survey { tools: [toolchain.name()].into(), ..Survey::default() };
        if path.strip_prefix(&self.layout.root).is_ok_and(|name| name.to_str().is_none()) {
            survey.problems.push(Problem::new(path, "its name is not UTF-8, so no build can take it", "rename it"));
            return survey;
        }
        let source = match toolchain.source(path) {
            Ok(source) => source,
            Err(problem) => return Survey { problems: vec![problem], ..survey },
        };
        let outline = source.outline();
        survey.with_code.extend(outline.has_code.then(|| path.to_owned()));
        // No artifact vouches for such a file, nor lists its imports.
        if outline.declarations.is_empty() {
            survey.imported.extend(imports_of(path, toolchain).into_iter().map(|import| (import, toolchain.name())));
            if !toolchain.has_compiled(&source) {
                let problem = Problem::new(path, "no build has compiled it as it is now", "");
                self.record(Unavailable::Missing(problem), (path, ""), toolchain, &mut survey);
            }
        }
        for declaration in &outline.declarations {
            if let Err(cause) = self.survey_contract(path, declaration, toolchain, &mut survey) {
                if matches!(cause, Unavailable::NotBuilt) {
                    survey.with_code.clear();
                }
                self.record(cause, (path, &declaration.name), toolchain, &mut survey);
            }
        }
        survey
    }

    /// Accounts for a contract that cannot be loaded.
    pub fn record(
        &self,
        cause: Unavailable,
        (path, name): (&Path, &str),
        toolchain: &dyn Toolchain,
        survey: &mut Survey,
    ) {
        let has_artifact = matches!(cause, Unavailable::Stale(_));
        match cause {
            Unavailable::Missing(problem) | Unavailable::Stale(problem) => {
                survey.stale.push(Stale { tool: toolchain.name(), source: path.to_owned(), problem, has_artifact });
            }
            Unavailable::Damaged(problem) => survey.problems.push(problem),
            Unavailable::NotBuilt if self.selection.earlier(path, |layout, path| !layout.skips(path)) => {
                survey.problems.push(withheld(path));
            }
            Unavailable::NotBuilt => survey.skipped.push(Skipped::new(path, name, Skipped::UNBUILT_CONTRACT)),
        }
    }

    fn survey_contract(
        &self,
        source: &Path,
        declaration: &Declaration,
        toolchain: &dyn Toolchain,
        survey: &mut Survey,
    ) -> Result<(), Unavailable> {
        let artifacts = toolchain.artifacts(source, &declaration.name)?;
        survey.imported.extend(artifacts[0].sources.iter().map(|it| (it.source.path.clone(), toolchain.name())));
        let reason = match declaration.kind {
            Kind::Interface => Some("interface"),
            Kind::Library => Some("library"),
            Kind::Abstract => Some("abstract contract"),
            // Before 0.6, a contract is abstract without saying so.
            Kind::Contract => {
                let evm = &artifacts[0].evm;
                (evm.deployed_bytecode.digits().is_empty() && evm.bytecode.digits().is_empty())
                    .then_some("abstract contract")
            }
        };
        if let Some(reason) = reason {
            survey.skipped.push(Skipped::new(source, &declaration.name, reason));
            survey.other_artifacts.extend(artifacts.into_iter().map(|artifact| (artifact.path, source.to_owned())));
            return Ok(());
        }
        for artifact in artifacts {
            survey.built.push(Built::new(source, &declaration.name, artifact, toolchain)?);
        }
        Ok(())
    }
}

fn imports_of(path: &Path, toolchain: &dyn Toolchain) -> Vec<PathBuf> {
    let Ok(source) = toolchain.source(path) else { return Vec::new() };
    let imports = source.outline().imports.iter().filter_map(|import| toolchain.resolve(path, &import.path));
    imports.filter(|path| path.is_file()).collect()
}
