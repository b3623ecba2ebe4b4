//! Gets a snapshot's compiled contracts without writing to the work tree.

use std::path::{Path, PathBuf};

use anyhow::Result;
use evmgate_project::{Discovery, Problem, Request, Setup, load_loose};

use super::Scope;
use super::cache::Slot;
use crate::git::{Mirror, Repository, Snapshot};
use crate::inputs;

pub struct Workshop<'a> {
    pub repository: &'a Repository,
    pub scope: &'a Scope<'a>,
    mirror: Option<Mirror>,
}

impl<'a> Workshop<'a> {
    pub fn new(repository: &'a Repository, scope: &'a Scope) -> Self {
        Self { repository, scope, mirror: None }
    }

    pub fn close(self) -> Result<()> {
        self.mirror.map_or(Ok(()), Mirror::close)
    }

    pub fn roots(&self) -> Vec<PathBuf> {
        self.scope.found.projects.iter().map(|request| request.root.clone()).collect()
    }

    pub fn slot(&self, snapshot: &Snapshot, project: &Path) -> Option<Slot<'a>> {
        let selection = self.scope.policies.of(project).settings.selection_key();
        (!self.scope.args.no_cache).then(|| Slot::new(self.repository, snapshot, project, &selection))
    }

    /// Artifacts that are committed, or come with a package, could hold any code.
    fn trusts(&self, setup: &Setup) -> bool {
        let is_in_package = |output: &PathBuf| setup.dependencies.iter().any(|it| output.starts_with(it));
        !setup.outputs.iter().any(is_in_package) && matches!(self.repository.tracks(&setup.outputs), Ok(false))
    }

    /// Today's contracts: from the work tree's own artifacts if they will do, and else from a build of the snapshot.
    pub fn current(&mut self, request: &Request, is_on_disk: bool, snapshot: &Snapshot, name: &str) -> Discovery {
        let (setup, may_build) = (Setup::of(&request.root), !self.scope.args.input.no_build);
        let is_trusted = self.trusts(&setup);
        if is_trusted && is_on_disk && !(may_build && setup.settings_are_newer) {
            let found = inputs::load_one(request, &self.scope.policies.of(&request.root).settings.selection, None);
            if found.problems.is_empty() || !may_build {
                return found;
            }
        }
        if may_build {
            return self.build(request, snapshot, name, false);
        }
        let cause =
            if is_trusted { "what is staged differs from the work tree" } else { "its artifacts are tracked in git" };
        let cause = format!("{cause}, so the artifacts cannot be trusted to hold the code under check");
        Problem::new(&request.root, cause, "leave out `--no-build`").into()
    }

    fn holding(&mut self, snapshot: &Snapshot) -> Result<&mut Mirror> {
        // If this fails, the copy is dropped unclosed, and so made anew.
        let mut mirror =
            self.mirror.take().map_or_else(|| Mirror::open(self.repository, !self.scope.args.no_cache), Ok)?;
        mirror.hold(snapshot)?;
        Ok(self.mirror.insert(mirror))
    }

    /// `name` is what to call the snapshot. With `always`, it is built even if its own contracts' artifacts are fresh.
    pub fn build(&mut self, request: &Request, snapshot: &Snapshot, name: &str, always: bool) -> Discovery {
        let (scope, may_seed) = (self.scope, self.trusts(&Setup::of(&request.root)));
        let place = match scope.paths.for_report(&request.root).as_str() {
            "." => format!("a copy of {name}"),
            project => format!("a copy of {name} ({project})"),
        };
        let load = |mirror: &Mirror| {
            if always {
                mirror.outdate(&request.root);
            }
            let parts = request.parts.iter().map(|part| mirror.path(part)).collect();
            let selection = scope.policies.of(&request.root).settings.selection.in_copy(&mirror.root, &mirror.original);
            let mut found =
                inputs::load_one(&Request { root: mirror.path(&request.root), parts }, &selection, Some(&place));
            found.relocate(&mirror.root, &mirror.original);
            let is_built = found.problems.is_empty();
            (found, is_built)
        };
        let built = self.holding(snapshot).and_then(|mirror| mirror.build(&request.root, may_seed, load));
        let help = "bring the project's own artifacts up to date";
        built.unwrap_or_else(|error| Problem::new(&request.root, format!("{error:#}"), help).into())
    }

    /// Artifacts and hex files that belong to no project.
    pub fn loose(&mut self, files: &[PathBuf], snapshot: &Snapshot) -> Result<Discovery> {
        let mirror = self.holding(snapshot)?;
        let mut found = load_loose(&files.iter().map(|file| (mirror.path(file), false)).collect::<Vec<_>>(), false);
        found.relocate(&mirror.root, &mirror.original);
        Ok(Discovery { problems: Vec::new(), ..found })
    }
}
