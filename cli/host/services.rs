//! The functions that a plugin calls back.

#![allow(unsafe_code)]

use std::ffi::c_void;
use std::panic::{AssertUnwindSafe, catch_unwind};

use anyhow::{Context, Result, anyhow, ensure};
use evmgate_plugin_api::Id;
use evmgate_plugin_api::abi::{self, FindingRecord, HostTable, Inference, Table, Text};

use super::inference::Models;
use super::{Data, Description, Plugin};
use crate::finding::Level;

/// A function and a value in it.
type At = (Id, Id);

/// A finding as a plugin gave it.
pub struct Reported {
    pub rule: String,
    pub level: Level,
    pub subject: String,
    pub facts: Level,
    pub certainty: f32,
    pub is_dismissed: bool,
    pub score: Option<f32>,
    pub site: At,
    pub message: String,
    /// Place, message, and whether it identifies the flaw.
    pub evidence: Vec<(At, String, bool)>,
}

/// The host's side of one `check`.
pub struct Services<'a> {
    plugin: &'a Description,
    models: &'a Models,
    data: &'a Data,
    pub reported: Vec<Reported>,
    /// The first thing that went wrong.
    pub failure: Option<String>,
}

impl<'a> Services<'a> {
    pub fn new(Plugin { description, models, data, .. }: &'a Plugin) -> Self {
        Self { plugin: description, models, data, reported: Vec::new(), failure: None }
    }

    pub fn table(&mut self) -> HostTable {
        HostTable {
            size: size_of::<HostTable>(),
            context: std::ptr::from_mut(self).cast(),
            report,
            fail,
            infer,
            data,
            extension,
        }
    }

    fn accept(&mut self, finding: &FindingRecord) -> Result<()> {
        ensure!(finding.size >= size_of::<FindingRecord>(), "it reported a finding whose `size` is too small");
        let rule = finding.rule.read().into_owned();
        ensure!(
            self.plugin.rules.iter().any(|own| own.id == rule),
            "it reported `{rule}`, which is not one of its rules"
        );
        ensure!(finding.score <= 1.0, "it reported the score {}, which is no probability", finding.score);
        ensure!(!finding.message.read().trim().is_empty(), "it reported a finding with no message");
        let step = |step: &abi::EvidenceRecord| {
            ((step.function, step.value), step.message.read().into_owned(), step.identifies != 0)
        };
        ensure!(finding.certainty >= 0.0, "it reported the certainty {}, which is below 0", finding.certainty);
        let is_dismissed = finding.level == abi::LEVEL_DISMISSED;
        let level = Level::from_abi(finding.level).or(is_dismissed.then_some(Level::Note));
        let level = level.context("it reported a finding with no valid level")?;
        self.reported.push(Reported {
            rule,
            level,
            facts: Level::from_abi(finding.facts).unwrap_or(level),
            certainty: finding.certainty.min(f32::MAX),
            is_dismissed,
            subject: finding.subject.read().into_owned(),
            score: (finding.score >= 0.0).then_some(finding.score),
            site: (finding.function, finding.value),
            message: finding.message.read().into_owned(),
            evidence: finding.evidence.iter().map(step).collect(),
        });
        Ok(())
    }
}

/// Records a failure or a panic instead of letting it cross the boundary.
///
/// # Safety
/// `context` must be that of a table from [`Services::table`], on the thread that runs `check`.
unsafe fn serve(context: *mut c_void, work: impl FnOnce(&mut Services) -> Result<()>) -> i32 {
    // SAFETY: by this function's contract, nothing else uses the services now.
    let services = unsafe { &mut *context.cast::<Services>() };
    match catch_unwind(AssertUnwindSafe(|| work(services)))
        .unwrap_or_else(|_| Err(anyhow!("it gave the host malformed data")))
    {
        Ok(()) => abi::STATUS_OK,
        Err(error) => {
            services.failure.get_or_insert(format!("{error:#}"));
            abi::STATUS_FAILED
        }
    }
}

unsafe extern "C" fn report(context: *mut c_void, finding: &FindingRecord) {
    // SAFETY: the ABI has the plugin pass back the context that it was given.
    unsafe { serve(context, |services| services.accept(finding)) };
}

unsafe extern "C" fn fail(context: *mut c_void, reason: Text) {
    // SAFETY: as in `report`.
    unsafe { serve(context, |_| Err(anyhow!("{}", reason.read()))) };
}

unsafe extern "C" fn infer(context: *mut c_void, request: &Inference) -> i32 {
    let run = |services: &mut Services| {
        ensure!(
            request.size >= size_of::<Inference>() && !request.output.is_null(),
            "it made a malformed request for inference"
        );
        let name = services.models.label(&request.name.read());
        let output = services.models.run(request).with_context(|| format!("its model {name} did not run"))?;
        ensure!(
            output.len() == request.output_len,
            "its model {name} gave {} numbers, not {}",
            output.len(),
            request.output_len
        );
        // SAFETY: the ABI has `output` point to `output_len` floats.
        unsafe { std::ptr::copy_nonoverlapping(output.as_ptr(), request.output, output.len()) };
        Ok(())
    };
    // SAFETY: as in `report`.
    unsafe { serve(context, run) }
}

unsafe extern "C" fn data(context: *mut c_void, name: Text) -> Table<'static, u8> {
    // SAFETY: as in `report`. The ABI has the plugin use the bytes only during `check`, while they are borrowed.
    let services = unsafe { &*context.cast::<Services<'static>>() };
    Table::new(services.data.get(&format!("{}/{}", services.plugin.name, name.read())).map_or(&[], Vec::as_slice))
}

/// This revision defines no extension.
unsafe extern "C" fn extension(_context: *mut c_void, _name: Text) -> *const c_void {
    std::ptr::null()
}
