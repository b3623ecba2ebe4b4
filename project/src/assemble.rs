//! Turns a survey into the contracts that the user asked about, and says what went unchecked.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use crate::artifact::{CodeJson, LibraryName};
use crate::built::Built;
use crate::files::{Files, read_text};
use crate::scope::{Role, is_in};
use crate::source_map::used_sources;
use crate::survey::{Survey, Surveyor};
use crate::toolchain::{Artifact, Compiled};
use crate::{Code, Contract, Discovery, Problem};

impl Surveyor<'_> {
    pub fn conclude(&self, survey: Survey, files: &Files) -> Discovery {
        let mut found = Discovery { problems: survey.problems, ..Discovery::default() };
        let assembled: Vec<_> = survey.built.par_iter().map(|built| self.assemble(built, files)).collect();
        let mut reached = HashSet::new();
        for (built, assembled) in survey.built.iter().zip(assembled) {
            match assembled {
                Ok((contract, sources))
                    if built.is_deployed_only
                        || self.is_asked(&built.artifact.path)
                        || sources.iter().any(|it| self.is_asked(it)) =>
                {
                    let paths = built.artifact.sources.iter().map(|it| &it.source.path).chain([&built.source]);
                    let stands_alone = !built.is_deployed_only && is_in(&built.source, &self.layout.sources);
                    let inputs = stands_alone.then(|| paths.filter_map(|it| Some(it.file_name()?.into())).collect());
                    found.inputs.push((contract.name.clone(), inputs));
                    found.deployed.extend(built.is_deployed_only.then(|| (built.source.clone(), built.name.clone())));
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
        if found.contracts.is_empty() {
            found.problems.extend(self.why_empty(&found, survey.has_sources));
        }
        found
    }

    /// A scope with nothing executable passes. Any other that yields no contract does not.
    fn why_empty(&self, found: &Discovery, has_sources: bool) -> Option<Problem> {
        let (layout, part) = (&self.layout, &self.request.parts[0]);
        let has_own_sources =
            layout.sources.iter().any(|folder| folder.is_dir()) || found.skipped.iter().any(|it| !it.name.is_empty());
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
        } else if !has_sources || *part == layout.root && !has_own_sources {
            Some(Problem::new(
                part,
                "the project's source folder holds no contracts",
                "check the source folder in the project's settings",
            ))
        } else if found.skipped.is_empty() && is_in(part, &layout.artifacts) {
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
        let Built { source, name, artifact, libraries, is_deployed_only, .. } = built;
        let is_named = self.is_asked(&artifact.path);
        let add = |path: &Path, text: &str| {
            let is_deployed = *is_deployed_only && path == source;
            let is_asked = is_deployed || self.is_asked(path) || is_named && path == source;
            files.add(path, text, is_deployed || self.role(path) == Role::Owned, is_asked)
        };
        let mut names: Vec<LibraryName> = libraries.iter().map(|(name, _)| name.clone()).collect();
        let mut reached = vec![source.as_path()];
        let mut decode = |artifact: &'b Artifact, json: &CodeJson| {
            let mut code: Code = json.decode(&artifact.path, &mut names)?;
            let used = used_sources(&code.source_map);
            for Compiled { id, source: file, .. } in &artifact.sources {
                if let Some(id) = id.filter(|id| used.contains(id)) {
                    code.sources.push((id, add(&file.path, &file.text)));
                    reached.push(&file.path);
                }
            }
            Ok::<_, Problem>(code)
        };
        let mut runtime = decode(artifact, &artifact.evm.deployed_bytecode)?;
        let mut creation = Some(decode(artifact, &artifact.evm.bytecode)?).filter(|code| !code.bytes.is_empty());
        // solc cannot always tell which part of a Yul object is deployed.
        let may_be_creation = runtime.bytes.is_empty();
        if may_be_creation {
            runtime = creation.take().unwrap_or_default();
        }
        let linked = libraries
            .iter()
            .map(|(_, library)| library.as_ref().map(|it| decode(it, &it.evm.deployed_bytecode)).transpose());
        let libraries = linked.collect::<Result<_, _>>()?;
        let own = artifact.sources.iter().map(|it| &it.source).find(|file| file.path == *source);
        let text = own.map_or("", |file| &file.text);
        let offset = own.and_then(|file| file.outline().declaration(name)).map_or(0, |it| it.offset);
        let mut imports: Vec<usize> = artifact.sources.iter().map(|it| add(&it.source.path, &it.source.text)).collect();
        if own.is_none() {
            imports.push(add(source, &read_text(source)?));
        }
        let contract = Contract {
            name: name.clone(),
            file: add(source, text),
            name_range: (offset as u32, (offset + name.len()).min(text.len()) as u32),
            runtime,
            may_be_creation,
            creation,
            libraries,
            signatures: artifact.evm.signatures(),
            imports,
        };
        Ok((contract, reached))
    }
}
