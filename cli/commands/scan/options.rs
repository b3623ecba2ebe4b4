//! The flags that `scan` and `watch` share.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use clap::{Args, ValueEnum};
use evmgate_chain::{Endpoint, networks};

use crate::args::PluginArgs;
use crate::finding::Level;

const RPC_VARIABLE: &str = "EVMGATE_RPC_URL";
const WEBHOOK_VARIABLE: &str = "EVMGATE_WEBHOOK";

#[derive(Args)]
pub struct Options {
    /// How to print alerts; `json` prints one a line
    #[arg(long, value_enum, default_value_t = Format::Text)]
    pub format: Format,
    /// Also post each alert here as JSON, at least once; Slack and Discord can show it [env: EVMGATE_WEBHOOK]
    #[arg(long, value_name = "URL")]
    webhook: Option<String>,
    /// The lowest level to report: `note` shows low alerts, `error` only high and critical ones
    #[arg(long, value_enum, value_name = "LEVEL", default_value_t = Level::Warning)]
    pub min_level: Level,
    /// Run only this detector (repeatable)
    #[arg(long = "detector", value_name = "NAME")]
    pub detectors: Vec<String>,
    /// Apply only this rule (repeatable)
    #[arg(long = "rule", value_name = "ID")]
    pub rules: Vec<String>,
    /// The score from which code is suspicious, for all chains or one (repeatable) [default: the model's]
    #[arg(long = "threshold", value_name = "[CHAIN=]SCORE")]
    pub thresholds: Vec<String>,
    /// A model from `evmgate malicious train`, for all chains or one (repeatable)
    #[arg(long = "model", value_name = "[CHAIN=]FILE")]
    pub models: Vec<String>,
    /// The block explorer to link to, for all chains or one (repeatable)
    #[arg(long = "explorer", value_name = "[CHAIN=]URL")]
    pub explorers: Vec<String>,
    /// A list from `evmgate malicious known add` (repeatable) [default: .evmgate/tfidf/known.txt]
    #[arg(long, value_name = "FILE")]
    pub known: Vec<PathBuf>,
    /// CSV rows of `address,tag`, with `trusted` or `mixer` as an optional third column (repeatable)
    #[arg(long, value_name = "FILE")]
    pub labels: Vec<PathBuf>,
    /// Lower the severity where this Sourcify-compatible server has the source
    #[arg(long, value_name = "URL")]
    pub sourcify: Option<String>,
    /// Ask for no traces, and so check only the contracts that transactions create directly
    #[arg(long)]
    pub no_traces: bool,
    /// How far back to search for a deployer's funding
    #[arg(long, value_name = "DAYS", default_value_t = 180)]
    pub funding_days: u32,
    /// How long one request may keep failing before `scan` gives up, or `watch` puts it off
    #[arg(long, value_name = "SECONDS", default_value_t = 30)]
    patience: u32,
    /// How many blocks or contracts to work on at once
    #[arg(long, short, value_name = "N", default_value = "8")]
    pub jobs: NonZeroUsize,
    #[command(flatten)]
    pub plugins: PluginArgs,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Format {
    Text,
    Json,
}

impl Options {
    pub fn patience(&self) -> Duration {
        Duration::from_secs(self.patience.into())
    }

    pub fn webhook(&self) -> Result<Option<Endpoint>> {
        let url = self.webhook.clone().or_else(|| std::env::var(WEBHOOK_VARIABLE).ok().filter(|url| !url.is_empty()));
        url.map(|url| Endpoint::new(&url).context("cannot use --webhook")).transpose()
    }
}

/// The given URLs, or else those of the environment, where a key is not shown to other users of the machine.
pub fn nodes(urls: &[String]) -> Result<Vec<Endpoint>> {
    let variable = std::env::var(RPC_VARIABLE).unwrap_or_default();
    let urls: Vec<&str> =
        if urls.is_empty() { variable.split_whitespace().collect() } else { urls.iter().map(String::as_str).collect() };
    ensure!(!urls.is_empty(), "no node is named: give --rpc-url URL, or set {RPC_VARIABLE}");
    urls.into_iter().map(|url| Endpoint::new(url).context("cannot use --rpc-url")).collect()
}

/// A setting for all chains, with exceptions.
pub struct PerChain<T>(BTreeMap<Option<u64>, T>);

impl<T> PerChain<T> {
    pub fn parse(flag: &str, given: &[String], read: impl Fn(&str) -> Result<T, String>) -> Result<Self> {
        let entry = |text: &String| {
            let is_name = |name: &str| name.chars().all(|it| it.is_ascii_alphanumeric());
            let (chain, value) = match text.split_once('=').filter(|(chain, _)| is_name(chain)) {
                Some((chain, value)) => {
                    let id = networks::id(chain)
                        .with_context(|| format!("{flag}: `{chain}` is no chain's name; give its id"))?;
                    (Some(id), value)
                }
                None => (None, text.as_str()),
            };
            Ok((chain, read(value).map_err(|cause| anyhow!("{flag}: {cause}"))?))
        };
        given.iter().map(entry).collect::<Result<_>>().map(Self)
    }

    pub fn get(&self, chain: u64) -> Option<&T> {
        self.0.get(&Some(chain)).or_else(|| self.0.get(&None))
    }
}

pub fn probability(text: &str) -> Result<f32, String> {
    text.parse().ok().filter(|it| (0.0..=1.0).contains(it)).ok_or_else(|| format!("`{text}` is no number from 0 to 1"))
}

pub fn block_number(text: &str) -> Result<u64, String> {
    let number = text.strip_prefix("0x").map_or_else(|| text.parse(), |digits| u64::from_str_radix(digits, 16));
    number.ok().filter(|&number| number < 1 << 62).ok_or_else(|| format!("`{text}` is no block number"))
}
