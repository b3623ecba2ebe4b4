//! A plain check of a project whose artifacts are committed. They could hold any code, so the project is built in a
//! copy. Where that cannot be done they can still fail the check, but never pass it.

use std::path::Path;

use anyhow::{Result, bail};
use evmgate_project::{Build, Discovery, Problem, Request, Setup};

use super::workshop::Workshop;
use super::{Scope, Verdict};
use crate::finding::Level;
use crate::git::{Repository, Snapshot, is_plainly_untracked};
use crate::{inputs, output};

const UNVERIFIED: &str = "its artifacts are tracked in git, so they cannot be trusted to hold the code under check";

fn build_copy(repository: &Path, request: &Request, scope: &Scope) -> Result<Discovery> {
    if scope.args.input.no_build {
        bail!("`--no-build` forbids a build of its own");
    }
    let repository = Repository::open(repository)?;
    let snapshot =
        Snapshot::of_work_tree(&repository)?.for_building(&repository, std::slice::from_ref(&request.root))?;
    let mut workshop = Workshop::new(&repository, scope);
    let found = workshop.build(request, &snapshot, "the work tree", &scope.selection(&request.root), Build::IfStale);
    workshop.close()?;
    match found.problems.iter().find(|problem| problem.path == request.root) {
        Some(problem) if found.contracts.is_empty() => bail!("{}", problem.cause),
        _ => Ok(found),
    }
}

/// `None` if the project's artifacts are not committed.
pub fn load(request: &Request, scope: &Scope) -> Option<Discovery> {
    let repository = request.root.ancestors().find(|folder| folder.join(".git").exists())?;
    let setup = Setup::of(&request.root);
    if is_plainly_untracked(repository, &setup.outputs)
        || Repository::open(repository).is_ok_and(|it| it.trusts(&setup))
    {
        return None;
    }
    Some(build_copy(repository, request, scope).unwrap_or_else(|error| {
        let mut found = inputs::load_one(request, &scope.selection(&request.root), Build::Never, "");
        let help = "let evmgate build the project, or take its artifacts out of git";
        found.problems.push(Problem::new(&request.root, format!("{UNVERIFIED}, and {error:#}"), help));
        found
    }))
}

/// An error in the committed artifacts is a result, whatever a build would add to it.
pub fn let_errors_stand(verdict: &mut Verdict, scope: &Scope) {
    if verdict.fails || verdict.findings.iter().any(|finding| finding.level == Level::Error) {
        for problem in verdict.discovery.problems.extract_if(.., |problem| problem.cause.starts_with(UNVERIFIED)) {
            let project = output::one_line(&scope.paths.for_reader(&problem.path));
            output::say(&format!(
                "Read the committed artifacts of {project}. They can fail a check, but not pass one."
            ));
        }
    }
}
