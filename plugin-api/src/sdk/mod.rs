//! Writing a plugin in safe Rust.

#![allow(unsafe_code)]

mod host;

use std::panic::{AssertUnwindSafe, catch_unwind};

pub use self::host::{Host, Source, Tensor};
use crate::abi::{self, Table, Text};
use crate::{Contract, Value, bounded};

pub type Error = Box<dyn std::error::Error + Send + Sync>;

/// A set of rules and the code that applies them.
pub trait Detector {
    const NAME: &'static str;
    const VERSION: &'static str;
    const RULES: &'static [Rule];

    /// Judges one contract. Runs on several threads at once. An error or a panic makes the run incomplete.
    fn check(contract: &Contract, host: &Host) -> Result<(), Error>;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[repr(u32)]
pub enum Level {
    Note = abi::LEVEL_NOTE,
    Warning = abi::LEVEL_WARNING,
    Error = abi::LEVEL_ERROR,
}

/// See [`abi::RuleRecord`] for the fields.
pub struct Rule {
    pub id: &'static str,
    pub summary: &'static str,
    pub fix: &'static str,
    pub explanation: &'static str,
    pub level: Level,
}

impl Rule {
    /// A finding of this rule, at its level.
    pub fn at<'a>(&self, site: Value<'a>, message: impl Into<String>) -> Finding<'a> {
        Finding {
            rule: self.id,
            level: self.level,
            score: None,
            site: Some(site),
            message: message.into(),
            evidence: Vec::new(),
        }
    }
}

/// See [`abi::EvidenceRecord`] for the fields.
#[derive(Clone)]
pub struct Evidence<'a> {
    pub at: Value<'a>,
    pub message: String,
    pub identifies: bool,
}

impl<'a> Evidence<'a> {
    pub fn new(at: Value<'a>, message: impl Into<String>) -> Self {
        Self { at, message: message.into(), identifies: false }
    }

    #[must_use]
    pub fn identifying(self) -> Self {
        Self { identifies: true, ..self }
    }
}

#[derive(Clone)]
pub struct Finding<'a> {
    pub rule: &'a str,
    pub level: Level,
    pub score: Option<f32>,
    /// `None` for the whole contract.
    pub site: Option<Value<'a>>,
    pub message: String,
    pub evidence: Vec<Evidence<'a>>,
}

impl<'a> Finding<'a> {
    #[must_use]
    pub fn level(self, level: Level) -> Self {
        Self { level, ..self }
    }

    /// With one more line of evidence.
    #[must_use]
    pub fn because(mut self, at: Value<'a>, message: impl Into<String>) -> Self {
        self.evidence.push(Evidence::new(at, message));
        self
    }
}

/// What few findings need. See [`abi::FindingRecord`] for the fields.
#[derive(Clone, Copy, Default)]
pub struct Details<'a> {
    pub facts: Option<Level>,
    pub certainty: f32,
    /// Whether the site is no finding at all, whatever its level.
    pub is_dismissed: bool,
    pub subject: &'a str,
    /// Whether the finding is about the whole contract, and its site only names the function to show it at.
    pub is_whole_contract: bool,
}

/// The C table of a detector. Call it once: the rule list is never freed.
pub fn plugin_table<D: Detector>() -> abi::PluginTable {
    let rules = D::RULES.iter().map(|rule| abi::RuleRecord {
        id: Text::new(rule.id),
        summary: Text::new(rule.summary),
        fix: Text::new(rule.fix),
        explanation: Text::new(rule.explanation),
        level: rule.level as u32,
    });
    abi::PluginTable {
        size: size_of::<abi::PluginTable>(),
        abi_version: abi::ABI_VERSION,
        abi_revision: abi::ABI_REVISION,
        name: Text::new(D::NAME),
        version: Text::new(D::VERSION),
        rules: Table::new(rules.collect::<Vec<_>>().leak()),
        check: Some(check::<D>),
    }
}

unsafe extern "C" fn check<D: Detector>(host: &abi::HostTable, contract: &Contract) -> i32 {
    let reason = match catch_unwind(AssertUnwindSafe(|| bounded(|| D::check(contract, &Host(host))))) {
        Ok(Some(Ok(()))) => return abi::STATUS_OK,
        Ok(None) => return abi::STATUS_GAVE_UP,
        Ok(Some(Err(error))) => error.to_string(),
        Err(panic) => {
            let text = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
            format!("it panicked: {}", text.unwrap_or("no message"))
        }
    };
    // SAFETY: the host passed this table for the duration of the call.
    unsafe { (host.fail)(host.context, Text::new(&reason)) };
    abi::STATUS_FAILED
}

/// Exports a [`Detector`] from a `cdylib`.
#[macro_export]
macro_rules! export_plugin {
    ($detector:ty) => {
        #[allow(unsafe_code)]
        #[unsafe(no_mangle)]
        pub extern "C" fn evmgate_plugin_v1() -> *const $crate::abi::PluginTable {
            static TABLE: ::std::sync::OnceLock<$crate::abi::PluginTable> = ::std::sync::OnceLock::new();
            TABLE.get_or_init($crate::plugin_table::<$detector>)
        }
    };
}
