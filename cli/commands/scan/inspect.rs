//! From a deployed contract to its alerts.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use evmgate_chain::{Address, At, Block, Bytes, Creation, Endpoint, Error, Labels, Node, Sourcify, Tracer, networks};
use evmgate_tfidf::{Fingerprint, Model, Verdict, signatures};

use super::alert::{Alert, Dossier, Feature, Selector, Severity, Subject, rounded};
use super::detectors::{Analysis, Detectors};
use super::options::{self, Options, PerChain};
use super::{mentions, say_once};
use crate::analysis::INCOMPLETE;
use crate::finding::{Finding, Level};

pub struct Inspector {
    detectors: Detectors,
    models: PerChain<Model>,
    default_model: &'static Model,
    thresholds: PerChain<f32>,
    explorers: PerChain<String>,
    labels: Arc<Labels>,
    sourcify: Option<Sourcify>,
    /// How long an alert may wait for the source service.
    source_timeout: Duration,
    pub tracer: Tracer,
    pub min_level: Level,
}

#[derive(Default)]
pub struct Inspection {
    /// With the fingerprint of the code that scored.
    pub suspicion: Option<(Alert, Fingerprint)>,
    /// The other detectors' alerts.
    pub alerts: Vec<Alert>,
    pub problems: Vec<String>,
}

impl Inspector {
    pub fn new(options: &Options, source_timeout: Duration) -> Result<Self> {
        crate::threads::configure(Some(options.jobs))?;
        let mut labels = Labels::default();
        for path in &options.labels {
            let bytes = std::fs::read(path).with_context(|| format!("{}: cannot read it", path.display()))?;
            labels.add(&String::from_utf8_lossy(&bytes)).with_context(|| path.display().to_string())?;
        }
        let labels = Arc::new(labels);
        let sourcify = options.sourcify.as_deref().map(Endpoint::new).transpose().context("cannot use --sourcify")?;
        Ok(Self {
            detectors: Detectors::new(options)?,
            models: PerChain::parse("--model", &options.models, |path| Model::read(path.as_ref()))?,
            default_model: evmgate_tfidf::chosen_model().map_err(anyhow::Error::msg)?,
            thresholds: PerChain::parse("--threshold", &options.thresholds, options::probability)?,
            explorers: PerChain::parse("--explorer", &options.explorers, |url| {
                Ok(url.trim_end_matches('/').to_owned())
            })?,
            tracer: Tracer::new(
                Arc::clone(&labels),
                Duration::from_hours(24 * u64::from(options.funding_days)),
                say_once,
            ),
            labels,
            sourcify: sourcify.map(Sourcify),
            source_timeout,
            min_level: options.min_level,
        })
    }

    /// Judges the code at an address, and all code behind it, as they are at `at`.
    pub fn inspect(
        &self,
        node: &Node,
        address: Address,
        code: &Bytes,
        origin: Option<(&Block, &Creation)>,
        at: At,
    ) -> Result<Inspection, Error> {
        let (chain, creation) = (node.chain(), origin.map(|(_, creation)| creation));
        let model = self.models.get(chain).unwrap_or(self.default_model);
        let threshold = rounded(*self.thresholds.get(chain).unwrap_or(&model.threshold));
        let explorer = self.explorers.get(chain).map(String::as_str).or(networks::explorer(chain));
        let mut subject = Subject {
            chain,
            address,
            deployer: creation.map(|it| it.deployer),
            factory: creation.and_then(|it| it.factory),
            block: origin.map(|(block, _)| block.number()),
            block_hash: origin.map(|(block, _)| block.hash),
            transaction: creation.map(|it| it.transaction),
            transaction_index: creation.map(|it| it.index),
            implementation: None,
            proxies: Vec::new(),
            explorer: explorer.map(|explorer| format!("{explorer}/address/{address:#x}")),
        };
        let deployed = node.or_latest(at, |at| node.follow(address, code.clone(), at))?;
        let creation_code = creation.map_or(&[][..], |it| &it.creation_code);
        let mut judged = vec![(subject.clone(), self.detectors.analyse(chain, model, code, creation_code))];
        // A stub tells of its own constructor, which a proxy does not run.
        for hop in deployed.hops.iter().filter(|hop| !evmgate_tfidf::is_stub(&hop.code)) {
            subject.implementation = Some(hop.address);
            subject.proxies.push(hop.kind);
            judged.push((subject.clone(), self.detectors.analyse(chain, model, &hop.code, &[])));
        }

        let mut inspection = Inspection::default();
        for (subject, analysis) in &judged {
            inspection.alerts.extend(analysis.findings.iter().map(|finding| alert_for(finding, subject)));
            inspection.problems.extend(analysis.problems.iter().map(|cause| format!("{address:#x}: {cause}")));
        }
        let verdicts =
            judged.iter().filter_map(|(subject, analysis)| Some((subject, analysis, analysis.verdict.as_ref()?)));
        let suspects = verdicts.filter(|(.., verdict)| rounded(verdict.score) >= threshold);
        if let Some((subject, analysis, verdict)) = suspects.max_by(|a, b| a.2.score.total_cmp(&b.2.score)) {
            let codes = [&code[..], creation_code].into_iter().chain(deployed.hops.iter().map(|hop| &hop.code[..]));
            let named: Vec<_> = codes.flat_map(evmgate_tfidf::code::addresses).map(Address::from).collect();
            let addresses = node.or_latest(at, |at| mentions::find(node, &self.labels, subject, &named, at))?;
            let dossier = Dossier { addresses, ..self.dossier(subject, analysis, verdict) };
            let alert = Alert::suspicious(subject, Some(rounded(verdict.score)), Some(threshold), dossier);
            inspection.suspicion = Some((alert, verdict.fingerprint));
        }
        Ok(inspection)
    }

    fn dossier(&self, subject: &Subject, analysis: &Analysis, verdict: &Verdict) -> Dossier {
        let selector = |&(own, selector): &(bool, u32)| Selector {
            selector: format!("{selector:08x}"),
            name: signatures::of(selector).map(str::to_owned),
            own,
        };
        Dossier {
            kind: "suspicious".to_owned(),
            stage: "preparation".to_owned(),
            in_constructor: verdict.in_constructor,
            features: verdict
                .reasons
                .iter()
                .map(|(term, weight)| Feature { feature: term.to_string(), weight: rounded(*weight) })
                .collect(),
            selectors: analysis.selectors.iter().map(selector).collect(),
            addresses: Vec::new(),
            deployer_tags: subject.deployer.map(|it| self.labels.tags(subject.chain, it)).unwrap_or_default(),
            trusted_deployer: subject.deployer.is_some_and(|it| self.labels.is_trusted(it)),
            verified: self.is_verified(subject, self.source_timeout),
            funding: None,
        }
    }

    pub fn has_source_service(&self) -> bool {
        self.sourcify.is_some()
    }

    /// Asks about the code that scored: a verified proxy says nothing of what is behind it.
    pub fn is_verified(&self, subject: &Subject, timeout: Duration) -> Option<bool> {
        let address = subject.implementation.unwrap_or(subject.address);
        let answer = self.sourcify.as_ref()?.is_verified(subject.chain, address, timeout);
        answer.inspect_err(|error| say_once(&format!("{error}; alerts keep their severity"))).ok()
    }
}

fn alert_for(finding: &Finding, subject: &Subject) -> Alert {
    let severity = match finding.level {
        Level::Note => Severity::Low,
        // Anyone can deploy code that cannot be followed, and that is no cause to wake a responder.
        Level::Error if finding.rule != INCOMPLETE => Severity::High,
        Level::Warning | Level::Error => Severity::Medium,
    };
    let name = |function: &String| {
        let known = u32::from_str_radix(function, 16).ok().and_then(signatures::of);
        known.map_or_else(|| function.clone(), str::to_owned)
    };
    let detail = format!("{:?} {}", finding.site.pc, finding.subject);
    Alert {
        score: finding.scores.values().copied().reduce(f64::max),
        functions: finding.entry_points.iter().map(|it| name(&it.function)).filter(|it| !it.is_empty()).collect(),
        ..Alert::new(&finding.rule, severity, subject, finding.message.clone(), &detail)
    }
}
