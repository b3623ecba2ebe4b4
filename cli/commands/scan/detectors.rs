//! Running the detectors on code from a chain.

use std::collections::{BTreeSet, HashMap};
use std::num::NonZeroUsize;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use alloy_primitives::{B256, keccak256};
use anyhow::{Result, ensure};
use evmgate_chain::{foreign_format, is_delegation};
use evmgate_plugin_api::{Detector, abi, op};
use evmgate_project::{Discovery, Found};
use evmgate_tfidf::{KnownCode, Model, Tfidf, Verdict};

use super::lock;
use super::options::Options;
use crate::analysis::{self, INCOMPLETE, Outcome};
use crate::commands::malicious;
use crate::finding::{self, Finding};
use crate::host::worker::{self, Job};
use crate::host::{Brief, Plugin, Roster};
use crate::inputs;
use crate::paths::Paths;
use crate::policy::{Policies, Tree};

/// Factories deploy the same code again and again, so this many analyses are remembered.
const REMEMBERED: usize = 1024;

pub struct Detectors {
    /// All but `tfidf`, which runs with each chain's own model.
    built_in: Vec<Plugin>,
    libraries: Vec<PathBuf>,
    plugin_timeout: Duration,
    scores_malice: bool,
    rules: Vec<String>,
    brief: Brief,
    known: KnownCode,
    remembered: Mutex<HashMap<(u64, B256, B256), Arc<Analysis>>>,
}

#[derive(Default)]
pub struct Analysis {
    pub verdict: Option<Verdict>,
    /// Each with whether it is the contract's own function rather than one that it calls.
    pub selectors: BTreeSet<(bool, u32)>,
    pub findings: Vec<Finding>,
    pub problems: Vec<String>,
}

impl Detectors {
    pub fn new(options: &Options) -> Result<Self> {
        let paths = Paths::new(&[])?;
        let data = Policies::load(&Found::default(), Tree::Disk, &None, &None, &paths)?.of(&paths.current).data.clone();
        let brief = Brief { data, hides_notes: false };
        let mut known = malicious::read_list(&malicious::default_list()?)?;
        for path in &options.known {
            ensure!(path.exists(), "{}: there is no such file", path.display());
            known.0.extend(malicious::read_list(path)?.0);
        }
        let roster = Roster::whole(&options.plugins)?;
        roster.check_names(&options.detectors, &options.rules)?;
        let mut built_in = roster.built_in(&options.detectors, &options.rules, &brief)?;
        let libraries = roster.loaded(&options.detectors, &options.rules);
        Ok(Self {
            scores_malice: built_in.extract_if(.., |plugin| plugin.description.name == Tfidf::NAME).count() > 0,
            built_in,
            libraries: libraries.into_iter().map(|(library, _)| library.to_owned()).collect(),
            plugin_timeout: roster.timeout,
            rules: options.rules.clone(),
            brief,
            known,
            remembered: Mutex::default(),
        })
    }

    fn job<'a>(&self, library: &std::path::Path, discovery: &'a Discovery) -> Job<&'a Discovery> {
        Job { library: library.to_owned(), jobs: Some(NonZeroUsize::MIN), brief: self.brief.clone(), discovery }
    }

    /// `model` is the same for each call with the same `chain`. `creation` may be empty.
    pub fn analyse(&self, chain: u64, model: &Model, runtime: &[u8], creation: &[u8]) -> Arc<Analysis> {
        let key = (chain, keccak256(runtime), keccak256(creation));
        if let Some(known) = lock(&self.remembered).get(&key) {
            return Arc::clone(known);
        }
        // A crash that ended `watch` would end it again at the same block after each restart.
        let crashed = |_| Analysis { problems: vec!["evmgate crashed on it".to_owned()], ..Analysis::default() };
        let analysis = catch_unwind(AssertUnwindSafe(|| self.run_on_evm_code(model, runtime, creation)));
        let analysis = Arc::new(analysis.unwrap_or_else(crashed));
        let mut remembered = lock(&self.remembered);
        if remembered.len() == REMEMBERED {
            remembered.clear();
        }
        remembered.insert(key, Arc::clone(&analysis));
        analysis
    }

    fn run_on_evm_code(&self, model: &Model, runtime: &[u8], creation: &[u8]) -> Analysis {
        // Without traces, a contract that has destroyed itself is known only by its creation code.
        let runtime =
            if runtime.is_empty() { evmgate_evm::deployed_code(creation).unwrap_or_default() } else { runtime };
        let run = || self.run(model, &Discovery::of_code(PathBuf::new(), runtime, creation));
        match foreign_format(runtime) {
            Some(format) => Analysis {
                // Its constructor is EVM code all the same.
                verdict: (!creation.is_empty()).then(run).and_then(|it| it.verdict).filter(|it| it.in_constructor),
                problems: vec![format!("it is not EVM code but {format}")],
                ..Analysis::default()
            },
            None if is_delegation(runtime) => Analysis::default(),
            None => run(),
        }
    }

    fn run(&self, model: &Model, discovery: &Discovery) -> Analysis {
        let (contract, mut outcome) = (&discovery.contracts[0], Outcome::default());
        let judge = || {
            inputs::lift(contract).view(|view| {
                let own =
                    view.functions.iter().filter(|it| it.kind == abi::FUNCTION_SELECTED).map(|it| (true, it.selector));
                let called =
                    view.functions.iter().flat_map(|it| it.calls()).filter_map(|call| Some((false, call.selector()?)));
                Analysis {
                    verdict: model.judge(view, &self.known),
                    selectors: own.chain(called).collect(),
                    ..Analysis::default()
                }
            })
        };
        let crashed =
            |_| Analysis { problems: vec!["evmgate crashed while scoring it".to_owned()], ..Analysis::default() };
        let mut analysis = if self.scores_malice {
            catch_unwind(AssertUnwindSafe(judge)).unwrap_or_else(crashed)
        } else {
            Analysis::default()
        };
        if !self.built_in.is_empty() {
            outcome = analysis::check(contract, discovery, &self.built_in.iter().collect::<Vec<_>>(), true);
        }
        outcome.extend(
            self.libraries.iter().map(|library| worker::run(&self.job(library, discovery), self.plugin_timeout).1),
        );
        outcome.findings.retain(|it| self.rules.is_empty() || it.rule == INCOMPLETE || self.rules.contains(&it.rule));
        analysis.findings = finding::merge(outcome.findings, &discovery.files);
        analysis.problems.extend(outcome.problems.into_iter().map(|problem| problem.cause));
        analysis
    }
}

/// False only if running this code surely makes no contract, itself or through a call.
pub fn may_create(code: &[u8]) -> bool {
    let can = |function: &evmgate_plugin_api::Function| {
        function.all_blocks().any(|block| block.is(abi::BLOCK_UNRESOLVED))
            || function.all_values().any(|value| op::is_call(value.op()) && value.op() != op::STATICCALL)
    };
    let lifted = || inputs::lift(&Discovery::of_code(PathBuf::new(), code, &[]).contracts[0]);
    let judge = || lifted().view(|view| view.entry_points().any(can));
    foreign_format(code).is_some() || is_delegation(code) || catch_unwind(judge).unwrap_or(true)
}
