//! Writing a plugin in safe Rust.

#![allow(unsafe_code)]

use std::panic::{AssertUnwindSafe, catch_unwind};

use crate::abi::{self, Table, Text};
use crate::{Contract, NONE, Value};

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

pub struct Finding<'a> {
    pub rule: &'a str,
    pub level: Level,
    pub score: Option<f32>,
    /// `None` for the whole contract.
    pub site: Option<Value<'a>>,
    pub message: String,
    pub evidence: Vec<Evidence<'a>>,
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

/// A model input: name, shape and row-major data.
pub enum Tensor<'a> {
    Floats(&'a str, &'a [usize], &'a [f32]),
    Integers(&'a str, &'a [usize], &'a [i32]),
}

/// The host's services during one `check`.
pub struct Host<'a>(&'a abi::HostTable);

impl<'a> Host<'a> {
    /// # Safety
    /// The table's functions must accept its context for `'a`.
    pub unsafe fn new(table: &'a abi::HostTable) -> Self {
        Self(table)
    }

    pub fn report(&self, finding: &Finding) {
        self.report_with(finding, Details::default());
    }

    pub fn report_with(&self, finding: &Finding, details: Details) {
        let evidence: Vec<_> = (finding.evidence.iter())
            .map(|step| abi::EvidenceRecord {
                function: step.at.function().id,
                value: step.at.id(),
                identifies: step.identifies.into(),
                message: Text::new(&step.message),
            })
            .collect();
        let record = abi::FindingRecord {
            size: size_of::<abi::FindingRecord>(),
            rule: Text::new(finding.rule),
            level: if details.is_dismissed { abi::LEVEL_DISMISSED } else { finding.level as u32 },
            score: finding.score.unwrap_or(-1.0),
            function: finding.site.map_or(NONE, |site| site.function().id),
            value: finding.site.filter(|_| !details.is_whole_contract).map_or(NONE, Value::id),
            message: Text::new(&finding.message),
            evidence: Table::new(&evidence),
            facts: details.facts.map_or(0, |level| level as u32),
            certainty: details.certainty,
            subject: Text::new(details.subject),
        };
        // SAFETY: the table and its context belong together (see `new`).
        unsafe { (self.0.report)(self.0.context, &record) }
    }

    /// One of the files that the user keeps for this plugin; empty if there is none of this name.
    pub fn data(&self, name: &str) -> &'a [u8] {
        // SAFETY: the table and its context belong together, and the bytes last as long as they do.
        unsafe { (self.0.data)(self.0.context, Text::new(name)) }.as_slice()
    }

    /// Runs an ONNX model on the host's runtime, and returns its first output, which has `len` numbers.
    pub fn infer(&self, name: &str, model: &[u8], inputs: &[Tensor], len: usize) -> Result<Vec<f32>, Error> {
        let inputs: Vec<_> = (inputs.iter())
            .map(|tensor| {
                let (name, shape, floats, integers) = match *tensor {
                    Tensor::Floats(name, shape, data) => (name, shape, data, &[][..]),
                    Tensor::Integers(name, shape, data) => (name, shape, &[][..], data),
                };
                abi::TensorRecord {
                    name: Text::new(name),
                    shape: Table::new(shape),
                    floats: Table::new(floats),
                    integers: Table::new(integers),
                }
            })
            .collect();
        let mut output = vec![0.0; len];
        let request = abi::Inference {
            size: size_of::<abi::Inference>(),
            name: Text::new(name),
            model: Table::new(model),
            inputs: Table::new(&inputs),
            output: output.as_mut_ptr(),
            output_len: len,
        };
        // SAFETY: the table and its context belong together, and `output` holds `output_len` floats.
        match unsafe { (self.0.infer)(self.0.context, &request) } {
            abi::STATUS_OK => Ok(output),
            _ => Err(format!("the model `{name}` did not run").into()),
        }
    }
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
    let reason = match catch_unwind(AssertUnwindSafe(|| D::check(contract, &Host(host)))) {
        Ok(Ok(())) => return abi::STATUS_OK,
        Ok(Err(error)) => error.to_string(),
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
