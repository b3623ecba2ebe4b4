//! Decides which findings are new: against a baseline, against earlier commits, and after the comments that set some
//! aside.

mod accept;
mod baseline;
mod cache;
mod change;
mod comments;
mod compiled;
mod departures;
mod earlier;
mod examination;
mod ignores;
mod judge;
mod matching;
mod outline;
mod record;
mod staged;
mod updates;
mod verdict;
mod workshop;

use std::path::Path;

use anyhow::Result;
use evmgate_project::{Found, Problem, locate};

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
        Ok(Self { args, paths, found, policies, baselines, detectors })
    }

    /// Spares the detectors the search for notes, if none would be shown.
    fn for_check(mut self, args: &CheckArgs) -> Self {
        self.detectors.hides_notes = self.policies.iter().all(|policy| args.lowest(&policy.settings) > Level::Note);
        self
    }

    fn on_disk(args: &'a ScopeArgs, paths: &'a Paths) -> Result<Self> {
        let named = [&args.input.config, &args.baseline].map(|path| named_on_disk(path.as_deref(), paths));
        Self::new(args, paths, locate(&args.paths, &paths.current), Tree::Disk, named)
    }

    /// Whether the path is, or is in, one that the command line names, or with none, the current folder.
    fn is_named(&self, path: &Path) -> bool {
        path.starts_with(&self.paths.start)
            || self.args.paths.iter().any(|it| path.starts_with(self.paths.absolute(it)))
    }

    fn examine_disk(&self) -> Result<Examination> {
        let from_disk = inputs::from_disk(&self.policies, !self.args.input.no_build, self.paths);
        Examination::with_loose(inputs::load_projects(&self.found, from_disk), self)
    }
}

/// Checks the work tree against the baseline.
pub fn check(args: &CheckArgs, paths: &Paths) -> Result<Verdict> {
    let scope = Scope::on_disk(&args.scope, paths)?.for_check(args);
    if let Some(absent) = scope.baselines.iter().find(|it| !it.exists && args.scope.baseline.is_some()) {
        let help = "check the path, or create it with `evmgate baseline --baseline FILE`";
        return Err(Problem::new(&absent.path, "there is no such baseline", help).into());
    }
    let examination = scope.examine_disk()?;
    let verdict = judge::judge(args, &scope, &examination, &Today::new(Tree::Disk), None);
    Ok(examination.finish(verdict))
}
