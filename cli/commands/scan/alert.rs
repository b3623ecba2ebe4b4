//! An alert, as it is printed, posted and kept.

use std::fmt::Write;

use alloy_primitives::{hex, keccak256};
use evmgate_chain::{Address, B256, Funding, HopKind, networks};
use serde::{Deserialize, Serialize};

use crate::analysis::INCOMPLETE;
use crate::finding::Level;
use crate::output::one_line;

pub const CREATION: &str = "SUSPICIOUS-CONTRACT-CREATION";
pub const FUNDED_CREATION: &str = "SUSPICIOUS-CONTRACT-CREATION-SUSPICIOUS-FUNDING";
/// Changes only when a key is removed or changes its meaning.
pub const FORMAT_VERSION: u32 = 1;
const MOST_NAMES_SHOWN: usize = 20;

#[derive(Clone, Serialize, Deserialize)]
pub struct Alert {
    pub version: u32,
    /// The same each time that this alert is sent, updated or withdrawn.
    pub id: String,
    pub status: State,
    pub alert: String,
    pub severity: Severity,
    #[serde(flatten)]
    pub subject: Subject,
    pub score: Option<f64>,
    pub threshold: Option<f64>,
    pub message: String,
    /// For another detector's finding, the entry points that reach it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub functions: Vec<String>,
    /// How many more findings of its rule in this contract it stands for.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub omitted: usize,
    /// Further contracts of its transaction that it stands for.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub others: Vec<Address>,
    #[serde(flatten)]
    pub dossier: Option<Dossier>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum State {
    New,
    Updated,
    Withdrawn,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Low,
    Medium,
    High,
    Critical,
}

/// The contract that an alert is about. Its origin is unknown for an address whose creation the node cannot show.
#[derive(Clone, Serialize, Deserialize)]
pub struct Subject {
    pub chain: u64,
    pub address: Address,
    pub deployer: Option<Address>,
    pub factory: Option<Address>,
    pub block: Option<u64>,
    pub block_hash: Option<B256>,
    /// How often that block has come back after its alerts were withdrawn.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub block_returns: usize,
    pub transaction: Option<B256>,
    pub transaction_index: Option<u64>,
    /// Where the judged code is, if the address is a proxy for it.
    pub implementation: Option<Address>,
    pub proxies: Vec<HopKind>,
    pub explorer: Option<String>,
}

/// What a responder needs to know of a suspicious contract.
#[derive(Clone, Serialize, Deserialize)]
pub struct Dossier {
    #[serde(rename = "type")]
    pub kind: String,
    pub stage: String,
    pub in_constructor: bool,
    pub features: Vec<Feature>,
    pub selectors: Vec<Selector>,
    pub addresses: Vec<Mention>,
    pub deployer_tags: Vec<String>,
    pub trusted_deployer: bool,
    /// `None` if no service was asked, or it did not answer.
    pub verified: Option<bool>,
    pub funding: Option<Funding>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Feature {
    pub feature: String,
    pub weight: f64,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Selector {
    pub selector: String,
    pub name: Option<String>,
    /// Whether the contract has this function, rather than calls it.
    pub own: bool,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Mention {
    pub address: Address,
    /// `code`, `storage` or both.
    pub found_in: Vec<String>,
    pub tags: Vec<String>,
}

fn is_zero(count: &usize) -> bool {
    *count == 0
}

/// To three places, as all scores are shown.
pub fn rounded(number: f32) -> f64 {
    (f64::from(number) * 1e3).round() / 1e3
}

impl Severity {
    pub fn level(self) -> Level {
        match self {
            Self::Low => Level::Note,
            Self::Medium => Level::Warning,
            Self::High | Self::Critical => Level::Error,
        }
    }
}

impl Alert {
    /// `detail` tells apart several alerts of one name on one contract.
    pub fn new(name: &str, severity: Severity, subject: &Subject, message: String, detail: &str) -> Self {
        let Subject { chain, address, block_hash, block_returns, implementation, .. } = subject;
        let mut identity = serde_json::json!([chain, address, block_hash, implementation, name, detail]).to_string();
        // Receivers drop an `id` and `status` that they have seen, so a withdrawn alert comes back as another one.
        if *block_returns > 0 {
            identity += &block_returns.to_string();
        }
        Self {
            version: FORMAT_VERSION,
            id: hex::encode(&keccak256(identity)[..16]),
            status: State::New,
            alert: name.to_owned(),
            severity,
            subject: subject.clone(),
            score: None,
            threshold: None,
            message,
            functions: Vec::new(),
            omitted: 0,
            others: Vec::new(),
            dossier: None,
        }
    }

    /// For code that was not checked. Anyone can deploy such code, so it is no cause to wake a responder.
    pub fn incomplete(subject: &Subject, message: String, detail: &str) -> Self {
        Self::new(INCOMPLETE, Severity::Medium, subject, message, detail)
    }

    /// The alert for a suspicious contract, or for its funding if the dossier has any.
    pub fn suspicious(subject: &Subject, score: Option<f64>, threshold: Option<f64>, dossier: Dossier) -> Self {
        let severity = match (dossier.funding.is_some(), dossier.verified == Some(true)) {
            _ if dossier.trusted_deployer => Severity::Low,
            (true, false) => Severity::Critical,
            (true, true) | (false, false) => Severity::High,
            (false, true) => Severity::Medium,
        };
        let mut message = format!(
            "this {} looks like an exploit",
            if dossier.in_constructor { "contract's constructor" } else { "contract" }
        );
        if let Some(Funding { mixer, via, chain, .. }) = &dossier.funding {
            let via = via.map_or_else(String::new, |via| format!(" through {via:#x}"));
            message +=
                &format!(", and its deployer was funded from a mixer ({mixer}){via} on {}", networks::name(*chain));
        }
        if dossier.verified == Some(true) {
            message += "; its source is verified";
        }
        let name = if dossier.funding.is_some() { FUNDED_CREATION } else { CREATION };
        Self { score, threshold, dossier: Some(dossier), ..Self::new(name, severity, subject, message, "") }
    }

    /// A suspicious contract's alert once more is known of it.
    pub fn amended(&self, amend: impl FnOnce(&mut Dossier)) -> Self {
        let Some(mut dossier) = self.dossier.clone() else { return self.clone() };
        amend(&mut dossier);
        let amended = Self::suspicious(&self.subject, self.score, self.threshold, dossier);
        let status = if amended.id == self.id { State::Updated } else { State::New };
        Self { status, others: self.others.clone(), ..amended }
    }

    /// What to send if its block leaves the chain.
    pub fn withdrawal(&self) -> Self {
        let message = "its block has left the chain".to_owned();
        Self { status: State::Withdrawn, message, functions: Vec::new(), omitted: 0, dossier: None, ..self.clone() }
    }

    pub fn text(&self) -> String {
        let Subject { chain, address, deployer, block, transaction, implementation, explorer, .. } = &self.subject;
        let label = match self.status {
            State::New => format!("{:?}", self.severity).to_lowercase(),
            State::Updated => format!("now {:?}", self.severity).to_lowercase(),
            State::Withdrawn => "withdrawn".to_owned(),
        };
        let mut text = format!(
            "{label}[{}]: {address:#x} on {}: {}\n",
            self.alert,
            networks::name(*chain),
            one_line(&self.message)
        );
        let mut line = |name: &str, value: Option<String>| {
            if let Some(value) = value.filter(|value| !value.is_empty()) {
                let _ = writeln!(text, "  {name:<9} {}", one_line(&value));
            }
        };
        let tagged = |address: Address, tags: &[String]| match tags {
            [] => format!("{address:#x}"),
            tags => format!("{address:#x} ({})", tags.join(", ")),
        };
        let dossier = self.dossier.as_ref();
        line(
            "score",
            self.score.zip(self.threshold).map(|(score, threshold)| format!("{score:.3}, threshold {threshold:.3}")),
        );
        line("in", Some(self.functions.join(", ")));
        line("also", Some(self.others.iter().map(|it| format!("{it:#x}")).collect::<Vec<_>>().join(" ")));
        line("code at", implementation.map(|it| format!("{it:#x}")));
        line("deployer", deployer.map(|it| tagged(it, dossier.map_or(&[], |it| &it.deployer_tags))));
        line(
            "created",
            block.zip(*transaction).map(|(block, transaction)| format!("in block {block} by {transaction}")),
        );
        if let Some(dossier) = dossier {
            line("funded", dossier.funding.as_ref().map(|it| format!("in block {} by {}", it.block, it.transaction)));
            dossier
                .features
                .iter()
                .take(5)
                .for_each(|it| line("because", Some(format!("{} (+{:.2})", it.feature, it.weight))));
            for (name, own) in [("offers", true), ("calls", false)] {
                let selectors = dossier.selectors.iter().filter(|it| it.own == own);
                line(
                    name,
                    Some(selectors.map(|it| it.name.as_deref().unwrap_or(&it.selector)).collect::<Vec<_>>().join(" ")),
                );
            }
            let (shown, rest) = dossier.addresses.split_at(dossier.addresses.len().min(MOST_NAMES_SHOWN));
            shown.iter().for_each(|it| line("names", Some(tagged(it.address, &it.tags))));
            line("names", (!rest.is_empty()).then(|| format!("{} more", rest.len())));
        }
        line("explorer", explorer.clone());
        text + "\n"
    }
}
