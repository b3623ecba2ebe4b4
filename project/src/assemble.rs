//! Turns a project's sources and artifacts into contracts to check, building first if it must.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use crate::artifact::{CodeJson, LibraryName};
use crate::build::{self, Failure};
use crate::declarations::{Declaration, Kind, outline};
use crate::files::{Files, read_text};
use crate::locate::{Request, projects_below};
use crate::scope::Role;
use crate::source_map::used_sources;
use crate::toolchain::{self, Artifact, Toolchain, Unavailable};
use crate::{Code, Contract, Discovery, Options, Problem, Selection, Skipped};

pub fn load_project(request: &Request, options: &Options, files: &Files, discovery: &mut Discovery) {
    match load_fresh(request, options, files) {
        Ok(mut found) => {
            discovery.contracts.append(&mut found.contracts);
            discovery.skipped.append(&mut found.skipped);
            discovery.unreached.append(&mut found.unreached);
            discovery.problems.append(&mut found.problems);
        }
        Err(problem) => discovery.problems.push(problem),
    }
}

fn load_fresh(request: &Request, options: &Options, files: &Files) -> Result<Discovery, Problem> {
    let mut toolchain = toolchain::open(&request.root)?;
    let survey = |toolchain: &dyn Toolchain| Surveyor { toolchain, request, selection: options.selection }.survey();
    let mut surveyed = survey(&*toolchain);
    let command = toolchain.build_command_name();
    let mut help = format!("run `{command}`, or leave out `--no-build`");
    let is_needed = !surveyed.stale.is_empty() || !surveyed.has_sources;
    if options.build && (is_needed || toolchain.settings_are_newer()) {
        match build::run(&*toolchain, options) {
            Ok(()) => {
                toolchain = toolchain::open(&request.root)?;
                surveyed = survey(&*toolchain);
                help = format!(
                    "`{command}` did not mend this: delete the build output and build again, or list the file under `exclude` in `evmgate.toml`"
                );
            }
            Err(Failure::ToolMissing(_)) if !is_needed => {}
            Err(Failure::ToolMissing(problem) | Failure::Failed(problem)) => {
                surveyed.problems.push(problem);
                help = format!("its contracts are checked once `{command}` passes");
            }
        }
    }
    let stale = std::mem::take(&mut surveyed.stale);
    surveyed.problems.extend(stale.into_iter().map(|problem| Problem { help: help.clone(), ..problem }));
    Ok(Surveyor { toolchain: &*toolchain, request, selection: options.selection }.conclude(surveyed, files))
}

/// A deployable contract with all that it needs.
struct Built {
    source: PathBuf,
    declaration: Declaration,
    artifact: Artifact,
    libraries: Vec<(LibraryName, Option<Artifact>)>,
}

#[derive(Default)]
struct Survey {
    built: Vec<Built>,
    skipped: Vec<Skipped>,
    /// The project's own files that hold executable code.
    with_code: Vec<PathBuf>,
    /// Artifacts of interfaces, abstract contracts and libraries.
    other_artifacts: Vec<(PathBuf, PathBuf)>,
    imported: BTreeSet<PathBuf>,
    has_sources: bool,
    stale: Vec<Problem>,
    problems: Vec<Problem>,
}

impl Survey {
    fn absorb(mut self, mut other: Self) -> Self {
        self.built.append(&mut other.built);
        self.skipped.append(&mut other.skipped);
        self.with_code.append(&mut other.with_code);
        self.other_artifacts.append(&mut other.other_artifacts);
        self.imported.append(&mut other.imported);
        self.stale.append(&mut other.stale);
        self.problems.append(&mut other.problems);
        self
    }
}

struct Surveyor<'a> {
    toolchain: &'a dyn Toolchain,
    request: &'a Request,
    selection: &'a Selection,
}

impl Surveyor<'_> {
    fn role(&self, path: &Path) -> Role {
        self.toolchain.layout().role(path, self.selection)
    }

    fn is_asked(&self, path: &Path) -> bool {
        self.request.parts.iter().any(|part| path.starts_with(part))
    }

    fn survey(&self) -> Survey {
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
        let outline = match read_text(path) {
            Ok(text) => outline(path, &text),
            Err(problem) => return Survey { problems: vec![problem], ..survey },
        };
        survey.with_code.extend(outline.has_code.then(|| path.to_owned()));
        for declaration in &outline.declarations {
            match self.survey_contract(path, declaration, &mut survey) {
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
        source: &Path,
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

    /// Keeps what the user asked about, and says what of that went unchecked.
    fn conclude(&self, survey: Survey, files: &Files) -> Discovery {
        let mut found = Discovery { problems: survey.problems, ..Discovery::default() };
        let assembled: Vec<_> = survey.built.par_iter().map(|built| self.assemble(built, files)).collect();
        let mut reached = HashSet::new();
        for (built, assembled) in survey.built.iter().zip(assembled) {
            match assembled {
                Ok((contract, sources))
                    if self.is_asked(&built.artifact.path) || sources.iter().any(|it| self.is_asked(it)) =>
                {
                    found.contracts.push(contract);
                    reached.extend(sources);
                }
                Ok(_) => {}
                Err(problem) => found.problems.push(problem),
            }
        }
        let asked_artifacts = survey.other_artifacts.iter().filter(|(artifact, _)| self.is_asked(artifact));
        let asked_sources: HashSet<&PathBuf> = asked_artifacts.map(|(_, source)| source).collect();
        let is_asked = |path: &PathBuf| self.is_asked(path) || asked_sources.contains(path);
        found.skipped = survey.skipped.into_iter().filter(|skipped| is_asked(&skipped.path)).collect();
        if !found.problems.is_empty() {
            return found;
        }
        found.unreached =
            survey.with_code.into_iter().filter(|path| is_asked(path) && !reached.contains(path.as_path())).collect();
        let root = &self.request.root;
        if self.is_asked(root) {
            let is_own = |nested: &PathBuf| {
                self.role(nested) == Role::Owned
                    && !self.toolchain.layout().sources.iter().any(|it| nested.starts_with(it))
            };
            found.skipped.extend(
                projects_below(root).into_iter().filter(is_own).map(|it| Skipped::new(&it, "", "nested project")),
            );
        }
        if found.contracts.is_empty() {
            found.problems.extend(self.why_empty(&found, survey.has_sources));
        }
        found
    }

    /// A scope with nothing executable passes. Any other that yields no contract does not.
    fn why_empty(&self, found: &Discovery, has_sources: bool) -> Option<Problem> {
        let (layout, part) = (self.toolchain.layout(), &self.request.parts[0]);
        let targets = "under `targets` in `evmgate.toml`";
        if !found.unreached.is_empty() {
            let help = format!(
                "write a contract that inherits or uses the code; if it lies in a test folder, list it {targets}"
            );
            Some(Problem::new(
                part,
                "none of this code has bytecode: it is all in abstract contracts, libraries or free functions",
                help,
            ))
        } else if !has_sources || *part == layout.root && !layout.sources.iter().any(|folder| folder.is_dir()) {
            Some(Problem::new(
                part,
                "the project's source folder holds no contracts",
                "check the source folder in the project's settings",
            ))
        } else if found.skipped.is_empty() && part.starts_with(&layout.artifacts) {
            let cause = "it is no current artifact of the project's own contracts: it is left over, or belongs to a test or a dependency";
            Some(Problem::new(part, cause, format!("to check a test or a dependency, list its source file {targets}")))
        } else if found.skipped.is_empty()
            && !layout.sources.iter().any(|folder| part.starts_with(folder) || folder.starts_with(part))
        {
            Some(Problem::new(
                part,
                "it is not among the project's own sources",
                format!("to check a dependency, list it {targets}"),
            ))
        } else {
            None
        }
    }

    /// The contract, and the source files that its code comes from.
    fn assemble<'b>(&self, built: &'b Built, files: &Files) -> Result<(Contract, Vec<&'b Path>), Problem> {
        let Built { source, declaration, artifact, libraries } = built;
        let is_named = self.is_asked(&artifact.path);
        let add = |path: &Path, text: &str| {
            files.add(path, text, self.role(path) == Role::Owned, self.is_asked(path) || is_named && path == source)
        };
        let mut names: Vec<LibraryName> = libraries.iter().map(|(name, _)| name.clone()).collect();
        let mut reached = vec![source.as_path()];
        let mut decode = |artifact: &'b Artifact, json: &CodeJson| {
            let mut code: Code = json.decode(&artifact.path, &mut names)?;
            let used = used_sources(&code.source_map);
            for (id, path, text) in &artifact.sources {
                if let Some(id) = id.filter(|id| used.contains(id)) {
                    code.sources.push((id, add(path, text)));
                    reached.push(path);
                }
            }
            Ok::<_, Problem>(code)
        };
        let runtime = decode(artifact, &artifact.evm.deployed_bytecode)?;
        let creation = Some(decode(artifact, &artifact.evm.bytecode)?).filter(|code| !code.bytes.is_empty());
        let linked = libraries
            .iter()
            .map(|(_, library)| library.as_ref().map(|it| decode(it, &it.evm.deployed_bytecode)).transpose());
        let libraries = linked.collect::<Result<_, _>>()?;
        // The compiler's copy may have other line ends than the file on disk.
        let text = artifact.sources.iter().find(|(_, path, _)| path == source).map_or("", |(_, _, text)| text);
        let offset =
            outline(source, text).declarations.iter().find(|it| it.name == declaration.name).map_or(0, |it| it.offset);
        let contract = Contract {
            name: declaration.name.clone(),
            file: add(source, text),
            name_range: (offset as u32, (offset + declaration.name.len()).min(text.len()) as u32),
            runtime,
            may_be_creation: false,
            creation,
            libraries,
            signatures: artifact.evm.signatures(),
        };
        Ok((contract, reached))
    }
}
