//! Decides which findings are new: against a baseline, against earlier commits, and after the comments that set some
//! aside.

mod accept;
mod baseline;
mod basis;
mod cache;
mod change;
mod comments;
mod committed;
mod comparison;
mod compiled;
mod cover;
mod departures;
mod earlier;
mod examination;
mod ignores;
mod judge;
mod legacy;
mod matching;
mod names;
mod outline;
mod record;
mod staged;
mod touched;
mod updates;
mod verdict;
mod workshop;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::Result;
use evmgate_project::{Contents, Disk, Found, Layout, Problem, Request, Selection, locate};

pub use self::accept::accept;
use self::baseline::Baseline;
pub use self::change::check_since;
pub use self::earlier::short;
use self::examination::Examination;
use self::matching::Today;
pub use self::staged::check_staged;
pub use self::verdict::{Accepted, AcceptedBy, Changes, Notice, Verdict};
use crate::args::{CheckArgs, ScopeArgs};
use crate::cache::Outcomes;
use crate::detect::Detectors;
use crate::finding::Level;
use crate::git::{self, Snapshot};
use crate::host::{Roster, catalogue};
use crate::inputs;
use crate::paths::Paths;
use crate::policy::{Named, Policies, Tree, named_on_disk};

/// What is to be checked, and under which policy.
struct Scope<'a> {
    args: &'a ScopeArgs,
    paths: &'a Paths,
    found: Found,
    policies: Policies,
    baselines: Vec<Baseline>,
    detectors: Detectors<'a>,
    /// Each project's folders in the commits that the change starts from.
    layouts: BTreeMap<PathBuf, Vec<Layout>>,
    /// The projects that the hook leaves out, though they may lie inside one that it checks.
    unaffected: Vec<PathBuf>,
    /// Whether findings are compared with earlier ones or stored, and so need their bases.
    compares: bool,
}

impl<'a> Scope<'a> {
    /// Bad settings, names and baselines are refused here, before anything is built.
    fn new(
        args: &'a ScopeArgs,
        paths: &'a Paths,
        found: Found,
        tree: Tree,
        [config, baseline]: [Named; 2],
    ) -> Result<Self> {
        let policies = Policies::load(&found, tree, &config, &baseline, paths)?;
        let baselines = Baseline::load_all(&policies, tree, &baseline, paths)?;
        let roster = Roster::new(&args.plugins)?;
        // A plugin that cannot be loaded is reported with the other results, and the names may be its own.
        if roster.problems.is_empty() {
            roster.check_names(&args.detectors, &args.rules)?;
            let rules = catalogue(&roster.detectors);
            policies.iter().try_for_each(|policy| policy.settings.check_rules(&roster.detectors, &rules))?;
        }
        let cache = (!args.no_cache).then(|| Outcomes::open(&found, paths)).flatten();
        let detectors = Detectors { args, roster, hides_notes: false, cache };
        Ok(Self {
            args,
            paths,
            found,
            policies,
            baselines,
            detectors,
            layouts: BTreeMap::new(),
            unaffected: Vec::new(),
            compares: true,
        })
    }

    /// Takes the roles of folders from `earlier` as well as from `now`, and drops the projects that are not the team's.
    fn since(mut self, earlier: &[&Snapshot], now: &dyn Contents) -> Self {
        let selection = |root: &Path| self.policies.of(root).settings.selection.since(git::layouts(root, earlier));
        self.found.narrow(now, selection);
        self.layouts =
            self.found.projects.iter().map(|it| (it.root.clone(), git::layouts(&it.root, earlier))).collect();
        self
    }

    /// Which of a project's files are checked today.
    fn selection(&self, root: &Path) -> Selection {
        self.policies.of(root).settings.selection.since(self.layouts.get(root).cloned().unwrap_or_default())
    }

    /// Spares the detectors the search for notes, if none would be shown.
    fn for_check(mut self, args: &CheckArgs) -> Self {
        self.detectors.hides_notes = self.policies.iter().all(|policy| args.lowest(&policy.settings) > Level::Note);
        self
    }

    fn on_disk(args: &'a ScopeArgs, paths: &'a Paths) -> Result<Self> {
        let named = [&args.input.config, &args.baseline].map(|path| named_on_disk(path.as_deref(), paths));
        Ok(Self::new(args, paths, locate(&args.paths, &paths.current), Tree::Disk, named)?.since(&[], &Disk))
    }

    /// Whether the path is, or is in, one that the command line names, or with none, the current folder.
    fn is_named(&self, path: &Path) -> bool {
        let named = self.args.paths.iter().map(|it| self.paths.absolute(it));
        let named = named.chain(self.args.paths.is_empty().then(|| self.paths.start.clone()));
        let innermost = named.filter(|it| path.starts_with(it)).max();
        innermost.is_some_and(|named| !self.unaffected.iter().any(|it| path.starts_with(it) && *it > named))
    }

    fn examine_disk(&self) -> Result<Examination> {
        let load = |request: &Request| {
            let in_place = || inputs::in_place(request, &self.selection(&request.root), &self.args.input, self.paths);
            committed::load(request, self).unwrap_or_else(in_place)
        };
        Examination::with_loose(inputs::load_projects(&self.found, load), self)
    }
}

/// Checks the work tree against the baseline.
pub fn check(args: &CheckArgs, paths: &Paths) -> Result<Verdict> {
    let mut scope = Scope::on_disk(&args.scope, paths)?.for_check(args);
    scope.compares = scope.baselines.iter().any(|it| !it.records.is_empty() || !it.ignored.is_empty());
    if let Some(absent) = scope.baselines.iter().find(|it| !it.exists && args.scope.baseline.is_some()) {
        let help = "check the path, or create it with `evmgate baseline --baseline FILE`";
        return Err(Problem::new(&absent.path, "there is no such baseline", help).into());
    }
    let examination = scope.examine_disk()?;
    let verdict = judge::judge(args, &scope, &examination, &Today::new(Tree::Disk), None);
    let mut verdict = examination.finish(verdict);
    committed::let_errors_stand(&mut verdict, &scope);
    Ok(verdict)
}
