//! The host's services, in safe Rust.

use std::borrow::Cow;
use std::ffi::c_void;
use std::fmt::Display;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::str::FromStr;

use super::{Details, Error, Finding};
use crate::abi::{self, Table, Text};
use crate::{Contract, NONE, Value, bounded, give_up};

pub struct Source<'a> {
    pub statement: &'a str,
    pub before: &'a str,
}

/// A model input: name, shape and row-major data.
pub enum Tensor<'a> {
    Floats(&'a str, &'a [usize], &'a [f32]),
    Integers(&'a str, &'a [usize], &'a [i32]),
}

/// The host's services during one `check`.
pub struct Host<'a>(pub(super) &'a abi::HostTable);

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

    fn occasion(&self) -> Option<&abi::Occasion> {
        // SAFETY: the table and its context belong together, and this extension is null or an `Occasion`.
        unsafe { (self.0.extension)(self.0.context, Text::new(abi::OCCASION)).cast::<abi::Occasion>().as_ref() }
    }

    /// False if notes will be hidden, so that looking for them is wasted.
    pub fn wants_notes(&self) -> bool {
        self.occasion().is_none_or(|it| it.lowest_level <= abi::LEVEL_NOTE)
    }

    /// A number for the contract under check, by which detectors that share code can share results.
    pub fn serial(&self) -> Option<u64> {
        self.occasion().map(|it| it.serial).filter(|&serial| serial != 0)
    }

    /// One of the files that the user keeps for this plugin; empty if there is none of this name.
    pub fn data(&self, name: &str) -> &'a [u8] {
        // SAFETY: the table and its context belong together, and the bytes last as long as they do.
        unsafe { (self.0.data)(self.0.context, Text::new(name)) }.as_slice()
    }

    /// A value of the plugin's table in `evmgate.toml`: a string's contents, or any other value as TOML.
    pub fn setting<T: FromStr<Err: Display>>(&self, key: &str) -> Result<Option<T>, Error> {
        let text = std::str::from_utf8(self.data(&format!("settings/{key}")))?;
        let parse = || text.parse().map_err(|error| format!("its setting `{key}` cannot be `{text}`: {error}").into());
        (!text.is_empty()).then(parse).transpose()
    }

    /// The statement that a value comes from, and the text of its file before it. `None` for bare bytecode.
    pub fn source(&self, value: Value) -> Option<Source<'a>> {
        // SAFETY: the table and its context belong together, and the text lasts as long as they do.
        let record = unsafe { (self.0.source)(self.0.context, value.function().id, value.id()) };
        let Cow::Borrowed(text) = record.text.read() else { return None };
        let statement = text.get(record.start as usize..record.end as usize).filter(|it| !it.is_empty())?;
        Some(Source { statement, before: &text[..record.start as usize] })
    }

    /// The names of all contracts under check.
    pub fn contracts(&self) -> impl Iterator<Item = Cow<'a, str>> {
        (0..).map_while(|index| {
            let mut name = Text::new("");
            // SAFETY: as in `source`.
            let status = unsafe { (self.0.contract_name)(self.0.context, index, &mut name) };
            (status == abi::STATUS_OK).then(|| name.read())
        })
    }

    /// Lifts the contract at this place in `contracts`, and asks it something. `None` if there is none. An answer that
    /// takes more than the limit of work ends the check, as any other query would.
    pub fn with_contract<R>(&self, index: usize, ask: impl FnOnce(&Contract) -> R) -> Option<R> {
        type Visitor<'v> = &'v mut dyn FnMut(&Contract);
        unsafe extern "C" fn visit(state: *mut c_void, contract: &Contract) {
            // SAFETY: `state` is the visitor below, which outlives the call.
            unsafe { (*state.cast::<Visitor>())(contract) }
        }
        let (mut ask, mut answer) = (Some(ask), None);
        let mut run = |contract: &Contract| {
            answer = ask.take().map(|ask| catch_unwind(AssertUnwindSafe(|| bounded(|| ask(contract)))))
        };
        let mut visitor: Visitor = &mut run;
        // SAFETY: the table and its context belong together.
        unsafe { (self.0.visit)(self.0.context, index, visit, (&raw mut visitor).cast()) };
        answer.map(|answer| answer.unwrap_or_else(|panic| resume_unwind(panic)).unwrap_or_else(|| give_up()))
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
