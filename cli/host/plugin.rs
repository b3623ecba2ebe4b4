//! A plugin's table: getting it, checking it, calling it.

#![allow(unsafe_code)]

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, bail, ensure};
use evmgate_plugin_api::abi::{self, PluginEntry, PluginTable};
use evmgate_plugin_api::{Contract, Host, plugin_table};
use serde::{Deserialize, Serialize};

use super::inference::Models;
use super::services::{Reported, Services, Surroundings};
use crate::analysis::INCOMPLETE;
use crate::finding::{Level, Rule};

const ENTRY_SYMBOL: &str = "evmgate_plugin_v1";

/// The files that the user keeps for detectors, by `DETECTOR/NAME`.
pub type Data = Arc<BTreeMap<String, Vec<u8>>>;

/// What a plugin is told beside the contract.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Brief {
    pub data: Data,
    pub hides_notes: bool,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Description {
    pub name: String,
    pub version: String,
    pub rules: Vec<Rule>,
}

pub struct Plugin {
    pub description: Description,
    check: unsafe extern "C" fn(&abi::HostTable, &Contract) -> i32,
    pub(super) models: Models,
    pub brief: Brief,
}

/// What came of one `check`.
pub struct Answer {
    pub reported: Vec<Reported>,
    pub gave_up: bool,
    pub failure: Option<String>,
}

fn is_identifier(name: &str) -> bool {
    name.starts_with(|first: char| first.is_ascii_lowercase())
        && name.chars().all(|c| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '-')
}

impl Description {
    /// Why it cannot run beside these. Only the built-in detectors, and libraries that replace them, share rules.
    pub fn clash(&self, built_in: &[Description], loaded: &[Description]) -> Option<String> {
        let is_replacement = built_in.iter().any(|it| it.name == self.name);
        let others = built_in.iter().chain(loaded).filter(|it| it.name != self.name && !is_replacement);
        let mut taken = others
            .flat_map(|other| other.rules.iter().map(|rule| (&*rule.id, &*other.name)))
            .chain([(INCOMPLETE, "evmgate")]);
        let (id, owner) = taken.find(|(id, _)| self.rules.iter().any(|own| own.id == *id))?;
        Some(format!("the plugin `{}` has the rule `{id}`, which is already `{owner}`'s", self.name))
    }

    /// Whether it has anything to do in a run limited to these detectors and rules.
    pub fn is_selected(&self, detectors: &[String], rules: &[String]) -> bool {
        (detectors.is_empty() || detectors.contains(&self.name))
            && (rules.is_empty() || self.rules.iter().any(|rule| rules.contains(&rule.id)))
    }
}

impl Plugin {
    pub fn graph() -> Result<Self> {
        Self::from_table(&plugin_table::<evmgate_graph::Graph>())
    }

    pub fn bilstm() -> Result<Self> {
        Self::from_table(&plugin_table::<evmgate_bilstm::Bilstm>())
    }

    pub fn tfidf() -> Result<Self> {
        Self::from_table(&plugin_table::<evmgate_tfidf::Tfidf>())
    }

    pub fn clones() -> Result<Self> {
        Self::from_table(&plugin_table::<evmgate_clones::Clones>())
    }

    pub fn built_in(brief: &Brief) -> Result<Vec<Self>> {
        let plugins = [
            Self::graph()?,
            Self::bilstm()?,
            Self::tfidf()?,
            Self::clones()?,
            Self::from_table(&plugin_table::<evmgate_flow::Flow>())?,
        ];
        Ok(plugins.map(|plugin| Self { brief: brief.clone(), ..plugin }).into())
    }

    /// Runs the library's code in this process, so only a worker calls it.
    pub fn load(path: &Path) -> Result<Self> {
        // SAFETY: the user named this library as one to run.
        let library = unsafe { libloading::Library::new(path) }.context("it cannot be loaded as a shared library")?;
        let library = Box::leak(Box::new(library));
        // SAFETY: the ABI fixes the type of this symbol.
        let entry = unsafe { library.get::<PluginEntry>(ENTRY_SYMBOL) };
        let entry = entry.map_err(|_| anyhow!("it is no evmgate plugin: it does not export `{ENTRY_SYMBOL}`"))?;
        // SAFETY: the entry returns null or a lasting table, whose size and versions come first in every ABI.
        let (table, size, version, revision) = unsafe {
            let table = entry();
            ensure!(!table.is_null(), "`{ENTRY_SYMBOL}` returned null");
            (table, (*table).size, (*table).abi_version, (*table).abi_revision)
        };
        if version != abi::ABI_VERSION || revision > abi::ABI_REVISION {
            bail!(
                "it is built for plugin ABI {version}.{revision}, and this evmgate has {}.{}",
                abi::ABI_VERSION,
                abi::ABI_REVISION
            );
        }
        ensure!(size >= size_of::<PluginTable>(), "its table is too short");
        // SAFETY: the table is of this ABI and long enough.
        Self::from_table(unsafe { &*table })
    }

    fn from_table(table: &PluginTable) -> Result<Self> {
        let name = table.name.read().into_owned();
        ensure!(is_identifier(&name), "its name `{name}` is not made of lower-case letters, digits and hyphens");
        let mut rules = Vec::new();
        for rule in table.rules.iter() {
            let id = rule.id.read().into_owned();
            ensure!(is_identifier(&id), "its rule id `{id}` is not made of lower-case letters, digits and hyphens");
            let level = Level::from_abi(rule.level).with_context(|| format!("its rule `{id}` has no valid level"))?;
            let [summary, fix, explanation] =
                [rule.summary, rule.fix, rule.explanation].map(|text| text.read().into_owned());
            ensure!(!summary.is_empty(), "its rule `{id}` has no summary");
            ensure!(rules.iter().all(|known: &Rule| known.id != id), "it has the rule `{id}` twice");
            rules.push(Rule { id, summary, fix, explanation, level });
        }
        let models = Models::of(&name)?;
        let description = Description { name, version: table.version.read().into_owned(), rules };
        Ok(Self {
            description,
            check: table.check.context("it has no `check` function")?,
            models,
            brief: Brief::default(),
        })
    }

    /// The files of the models that replace its own.
    pub fn replacements(&self) -> impl Iterator<Item = &Path> {
        self.models.replacements()
    }

    pub fn check(&self, contract: &Contract, surroundings: &dyn Surroundings) -> Answer {
        let mut services = Services::new(self);
        (services.surroundings, services.occasion.serial) = (Some(surroundings), surroundings.serial());
        // SAFETY: the table's context is `services`, which outlives the call.
        let status = unsafe { (self.check)(&services.table(), contract) };
        let gave_up = status == abi::STATUS_GAVE_UP;
        let silent = || (status != abi::STATUS_OK && !gave_up).then(|| format!("it returned status {status}"));
        Answer { reported: services.reported, gave_up, failure: services.failure.or_else(silent) }
    }

    /// Lends the host's services to code that is linked in.
    pub fn with_host<R>(&self, work: impl FnOnce(&Host) -> R) -> R {
        let mut services = Services::new(self);
        let table = services.table();
        // SAFETY: the table's context is `services`, which outlives the call.
        work(&unsafe { Host::new(&table) })
    }
}
