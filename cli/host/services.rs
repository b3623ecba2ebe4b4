//! The functions that a plugin calls back.

#![allow(unsafe_code)]

use std::ffi::c_void;
use std::panic::{AssertUnwindSafe, catch_unwind};

use anyhow::{Context, Result, anyhow, ensure};
use evmgate_plugin_api::Id;
use evmgate_plugin_api::abi::{self, FindingRecord, HostTable, Inference, SourceRecord, Table, Text};

use evmgate_project::Discovery;

use super::inference::Models;
use super::{Data, Description, Plugin, unloaded};
use crate::finding::Level;

/// A function and a value in it.
pub type At = (Id, Id);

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

/// What lies around the contract under check.
pub trait Surroundings {
    /// The text of a value's file, and the statement's bytes in it.
    fn source(&self, at: At) -> Option<(&str, u32, u32)>;
    fn discovery(&self) -> &Discovery;
    fn serial(&self) -> u64;
}

/// The host's side of one `check`.
pub struct Services<'a> {
    plugin: &'a Description,
    models: &'a Models,
    data: &'a Data,
    pub occasion: abi::Occasion,
    pub surroundings: Option<&'a dyn Surroundings>,
    pub reported: Vec<Reported>,
    /// The first thing that went wrong.
    pub failure: Option<String>,
}

impl<'a> Services<'a> {
    pub fn new(Plugin { description, models, brief, .. }: &'a Plugin) -> Self {
        // Settings can raise a rule that has nothing but notes.
        let wants_notes = !brief.hides_notes || description.rules.iter().any(|rule| rule.level == Level::Note);
        let lowest_level = if wants_notes { abi::LEVEL_NOTE } else { abi::LEVEL_WARNING };
        Self {
            plugin: description,
            models,
            data: &brief.data,
            occasion: abi::Occasion { size: size_of::<abi::Occasion>(), lowest_level, serial: 0 },
            surroundings: None,
            reported: Vec::new(),
            failure: None,
        }
    }

    pub fn table(&mut self) -> HostTable {
        HostTable {
            size: size_of::<HostTable>(),
            context: std::ptr::from_mut(self).cast(),
            report,
            fail,
            infer,
            data,
            source,
            contract_name,
            visit,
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
        let is_vote = finding.certainty > 0.0 || is_dismissed;
        if finding.level < self.occasion.lowest_level && !is_vote {
            return Ok(());
        }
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

/// # Safety
/// As for `serve`. The ABI has the plugin use what it is lent only during `check`, while that is borrowed.
unsafe fn lender(context: *mut c_void) -> &'static Services<'static> {
    // SAFETY: by this function's contract.
    unsafe { &*context.cast() }
}

unsafe extern "C" fn data(context: *mut c_void, name: Text) -> Table<'static, u8> {
    // SAFETY: as in `report`.
    let services = unsafe { lender(context) };
    Table::new(services.data.get(&format!("{}/{}", services.plugin.name, name.read())).map_or(&[], Vec::as_slice))
}

unsafe extern "C" fn source(context: *mut c_void, function: Id, value: Id) -> SourceRecord<'static> {
    // SAFETY: as in `report`.
    let found = unsafe { lender(context) }.surroundings.and_then(|it| it.source((function, value)));
    let (text, start, end) = found.unwrap_or_default();
    SourceRecord { text: Text::new(text), start, end }
}

unsafe extern "C" fn contract_name(context: *mut c_void, index: usize, name: &mut Text<'static>) -> i32 {
    // SAFETY: as in `report`.
    let contract = unsafe { lender(context) }.surroundings.and_then(|it| it.discovery().contracts.get(index));
    contract.map_or(abi::STATUS_FAILED, |contract| {
        *name = Text::new(&contract.name);
        abi::STATUS_OK
    })
}

unsafe extern "C" fn visit(
    context: *mut c_void,
    index: usize,
    visitor: unsafe extern "C" fn(*mut c_void, &abi::Contract),
    state: *mut c_void,
) -> i32 {
    // SAFETY: as in `report`.
    let discovery = unsafe { lender(context) }.surroundings.map(Surroundings::discovery);
    let Some(discovery) = discovery.filter(|it| index < it.contracts.len()) else { return abi::STATUS_FAILED };
    let lifted = catch_unwind(AssertUnwindSafe(|| unloaded::with_code(discovery, index, crate::inputs::lift)));
    let Ok(Ok(lifted)) = lifted else {
        // Whatever the plugin makes of having no answer, the run is not whole.
        let path = discovery.files[discovery.contracts[index].file].path.display();
        // SAFETY: as in `report`.
        return unsafe { serve(context, |_| Err(anyhow!("the contract in {path} could not be lifted for it"))) };
    };
    // SAFETY: the plugin gave the visitor and its state together.
    lifted.view(|view| unsafe { visitor(state, view) });
    abi::STATUS_OK
}

unsafe extern "C" fn extension(context: *mut c_void, name: Text) -> *const c_void {
    // SAFETY: as in `report`.
    let occasion = &unsafe { lender(context) }.occasion;
    if name.read() == abi::OCCASION { std::ptr::from_ref(occasion).cast() } else { std::ptr::null() }
}
