//! Gets a snapshot's compiled contracts without writing to the work tree.

use std::path::{Path, PathBuf};

use anyhow::Result;
use evmgate_project::{Build, Discovery, Problem, Request, Selection, Setup, load_loose};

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

    /// Today's contracts: from the work tree's own artifacts if they will do, and else from a build of the snapshot.
    pub fn current(&mut self, request: &Request, is_on_disk: bool, snapshot: &Snapshot, name: &str) -> Discovery {
        let (selection, may_build) = (self.scope.selection(&request.root), !self.scope.args.input.no_build);
        let is_trusted = self.repository.trusts(&Setup::of(&request.root));
        if is_trusted && is_on_disk {
            let found = inputs::load_one(request, &selection, Build::Never, "");
            if found.problems.is_empty() && !found.wants_build || !may_build {
                return found;
            }
        }
        if may_build {
            return self.build(request, snapshot, name, &selection, Build::IfStale);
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

    /// `name` is what to call the snapshot.
    pub fn build(
        &mut self,
        request: &Request,
        snapshot: &Snapshot,
        name: &str,
        selection: &Selection,
        build: Build,
    ) -> Discovery {
        let (scope, may_seed) = (self.scope, self.repository.trusts(&Setup::of(&request.root)));
        let place = match scope.paths.for_report(&request.root).as_str() {
            "." => format!("a copy of {name}"),
            project => format!("a copy of {name} ({project})"),
        };
        let load = |mirror: &Mirror| {
            let parts = request.parts.iter().map(|part| mirror.path(part)).collect();
            let selection = selection.in_copy(&mirror.root, &mirror.original);
            let mut found =
                inputs::load_one(&Request { root: mirror.path(&request.root), parts }, &selection, build, &place);
            found.relocate(&mirror.root, &mirror.original);
            found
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
