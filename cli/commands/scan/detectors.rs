//! Running the detectors on code from a chain.

use std::collections::{BTreeSet, HashMap};
use std::num::NonZeroUsize;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use alloy_primitives::{B256, keccak256};
use anyhow::{Result, bail, ensure};
use evmgate_plugin_api::{Detector, abi};
use evmgate_project::{Code, Contract, Discovery, Found, SourceFile};
use evmgate_tfidf::{KnownCode, Model, Tfidf, Verdict};

use super::lock;
use super::options::Options;
use crate::analysis::{self, INCOMPLETE, Outcome};
use crate::commands::malicious;
use crate::finding::{self, Finding};
use crate::host::worker::{self, Job};
use crate::host::{Data, Plugin};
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
    data: Data,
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
        let mut known = malicious::read_list(&malicious::default_list()?)?;
        for path in &options.known {
            ensure!(path.exists(), "{}: there is no such file", path.display());
            known.0.extend(malicious::read_list(path)?.0);
        }
        let mut detectors = Self {
            built_in: Plugin::built_in(&data)?,
            libraries: Vec::new(),
            plugin_timeout: Duration::from_secs(options.plugins.plugin_timeout),
            scores_malice: false,
            rules: options.rules.clone(),
            data,
            known,
            remembered: Mutex::default(),
        };
        let mut descriptions = Vec::new();
        for library in &options.plugins.all()? {
            let library = std::path::absolute(library)?;
            let (description, outcome) =
                worker::run(&detectors.job(&library, &Discovery::default()), detectors.plugin_timeout);
            let Some(description) = description.filter(|_| outcome.problems.is_empty()) else {
                bail!("{}: {}", library.display(), outcome.problems.first().map_or("it did not load", |it| &it.cause));
            };
            detectors.built_in.retain(|plugin| plugin.description.name != description.name);
            detectors.libraries.extend(description.is_selected(&options.detectors, &options.rules).then_some(library));
            descriptions.push(description);
        }
        descriptions.extend(detectors.built_in.iter().map(|plugin| plugin.description.clone()));
        for name in &options.detectors {
            ensure!(descriptions.iter().any(|it| it.name == *name), "there is no detector `{name}`");
        }
        for id in &options.rules {
            let is_applied = descriptions.iter().any(|it| it.is_selected(&options.detectors, std::slice::from_ref(id)));
            ensure!(is_applied, "none of the chosen detectors has a rule `{id}`; `evmgate rules` lists them");
        }
        detectors.built_in.retain(|plugin| plugin.description.is_selected(&options.detectors, &options.rules));
        detectors.scores_malice =
            detectors.built_in.extract_if(.., |plugin| plugin.description.name == Tfidf::NAME).count() > 0;
        Ok(detectors)
    }

    fn job<'a>(&self, library: &std::path::Path, discovery: &'a Discovery) -> Job<&'a Discovery> {
        let (library, jobs, data) = (library.to_owned(), Some(NonZeroUsize::MIN), self.data.clone());
        Job { library, detectors: Vec::new(), rules: Vec::new(), jobs, data, discovery }
    }

    /// `model` is the same for each call with the same `chain`. `creation` may be empty.
    pub fn analyse(&self, chain: u64, model: &Model, runtime: &[u8], creation: &[u8]) -> Arc<Analysis> {
        let key = (chain, keccak256(runtime), keccak256(creation));
        if let Some(known) = lock(&self.remembered).get(&key) {
            return Arc::clone(known);
        }
        let analysis = Arc::new(self.run(model, &discovery(runtime, creation)));
        let mut remembered = lock(&self.remembered);
        if remembered.len() == REMEMBERED {
            remembered.clear();
        }
        remembered.insert(key, Arc::clone(&analysis));
        analysis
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

fn discovery(runtime: &[u8], creation: &[u8]) -> Discovery {
    let code = |bytes: &[u8]| Code { bytes: bytes.to_vec(), ..Code::default() };
    // Without traces, a contract that has destroyed itself is known only by its creation code.
    let runtime = if runtime.is_empty() { evmgate_evm::deployed_code(creation).unwrap_or_default() } else { runtime };
    let contract = Contract {
        name: String::new(),
        file: 0,
        name_range: (0, 0),
        runtime: code(runtime),
        may_be_creation: false,
        creation: (!creation.is_empty()).then(|| code(creation)),
        libraries: Vec::new(),
        signatures: Vec::new(),
    };
    let file = SourceFile { path: PathBuf::new(), text: String::new(), is_owned: true, is_in_scope: true };
    Discovery { contracts: vec![contract], files: vec![file], ..Discovery::default() }
}
