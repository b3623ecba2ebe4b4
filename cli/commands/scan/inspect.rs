//! From a deployed contract to its alerts.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use evmgate_chain::{
    Address, At, Block, Bytes, Creation, Endpoint, Error, Labels, Node, Sourcify, Tracer, foreign_format, networks,
};
use evmgate_tfidf::{Fingerprint, Model, Verdict, signatures};

use super::alert::{Alert, Dossier, Feature, Selector, Severity, Subject, rounded};
use super::detectors::{Analysis, Detectors};
use super::options::{self, Options, PerChain};
use super::{flood, mentions, say_once};
use crate::analysis::INCOMPLETE;
use crate::finding::{Finding, Level};

const MOST_SELECTORS: usize = 200;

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
    /// Whether the detectors left some of it out, whatever the alerts that are shown.
    pub is_partial: bool,
}

/// A contract's creation.
#[derive(Clone, Copy)]
pub struct Origin<'a> {
    pub block: &'a Block,
    pub creation: &'a Creation,
    /// See [`Subject::block_returns`].
    pub block_returns: usize,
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

    pub fn subject(&self, chain: u64, address: Address, block: Option<&Block>, block_returns: usize) -> Subject {
        let explorer = self.explorers.get(chain).map(String::as_str).or(networks::explorer(chain));
        Subject {
            chain,
            address,
            deployer: None,
            factory: None,
            block: block.map(Block::number),
            block_hash: block.map(|block| block.hash),
            block_returns,
            transaction: None,
            transaction_index: None,
            implementation: None,
            proxies: Vec::new(),
            explorer: explorer.map(|explorer| format!("{explorer}/address/{address:#x}")),
        }
    }

    /// Judges the code at an address, and all code behind it, as they are at `at`.
    pub fn inspect(
        &self,
        node: &Node,
        address: Address,
        code: &Bytes,
        origin: Option<Origin>,
        at: At,
    ) -> Result<Inspection, Error> {
        let (chain, creation) = (node.chain(), origin.map(|it| it.creation));
        let model = self.models.get(chain).unwrap_or(self.default_model);
        let threshold = rounded(*self.thresholds.get(chain).unwrap_or(&model.threshold));
        let mut subject = Subject {
            deployer: creation.map(|it| it.deployer),
            factory: creation.and_then(|it| it.factory),
            transaction: creation.map(|it| it.transaction),
            transaction_index: creation.map(|it| it.index),
            ..self.subject(chain, address, origin.map(|it| it.block), origin.map_or(0, |it| it.block_returns))
        };
        let deployed = node.follow(address, code.clone(), at)?;
        let creation_code = creation.map_or(&[][..], |it| &it.creation_code);
        let mut judged = vec![(subject.clone(), self.detectors.analyse(chain, model, code, creation_code))];
        // A stub tells of its own constructor, which a proxy does not run.
        for hop in
            deployed.hops.iter().filter(|hop| foreign_format(&hop.code).is_some() || !evmgate_tfidf::is_stub(&hop.code))
        {
            subject.implementation = Some(hop.address);
            subject.proxies.push(hop.kind);
            judged.push((subject.clone(), self.detectors.analyse(chain, model, &hop.code, &[])));
        }

        let (mut inspection, mut alerts) = (Inspection::default(), Vec::new());
        let mut fail = |subject: &Subject, what: &str, cause: &str| {
            let message = format!("its code was not checked in full: {what}");
            inspection.problems.push(format!("{address:#x}: {message}{cause}"));
            alerts.push(Alert::incomplete(subject, message, what));
        };
        for (subject, analysis) in &judged {
            analysis.problems.iter().for_each(|problem| fail(subject, problem, ""));
        }
        // The cause may name the node, which no alert does.
        deployed.unfollowed.iter().for_each(|cause| fail(&subject, "a proxy was not followed", &format!(": {cause}")));
        for (subject, analysis) in &judged {
            alerts.extend(analysis.findings.iter().map(|finding| alert_for(finding, subject)));
        }
        inspection.is_partial = alerts.iter().any(|alert| alert.alert == INCOMPLETE);
        alerts.retain(|alert| alert.severity.level() >= self.min_level);
        inspection.alerts = flood::fold(alerts);
        let verdicts =
            judged.iter().filter_map(|(subject, analysis)| Some((subject, analysis, analysis.verdict.as_ref()?)));
        let suspects = verdicts.filter(|(.., verdict)| rounded(verdict.score) >= threshold);
        if let Some((subject, analysis, verdict)) = suspects.max_by(|a, b| a.2.score.total_cmp(&b.2.score)) {
            let codes = [&code[..], creation_code].into_iter().chain(deployed.hops.iter().map(|hop| &hop.code[..]));
            let named: Vec<_> = codes.flat_map(evmgate_tfidf::code::addresses).map(Address::from).collect();
            let addresses =
                node.optional_state(at, |node, at| mentions::find(node, &self.labels, subject, &named, at))?;
            let addresses = addresses.inspect_err(|error| say_once(&format!("{error}; alerts lack their `addresses`")));
            let addresses = addresses.unwrap_or_default();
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
            selectors: flood::shorten(analysis.selectors.iter().map(selector).collect(), MOST_SELECTORS, |it| {
                it.name.is_none()
            }),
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
