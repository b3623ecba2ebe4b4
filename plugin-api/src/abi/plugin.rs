//! The two tables of functions: the plugin's and the host's.

use std::ffi::c_void;

use super::{Contract, Id, Table, Text};

/// Changes only when old plugins can no longer load.
pub const ABI_VERSION: u32 = 1;
/// Grows when fields are appended. A host loads plugins of its own revision and of earlier ones.
pub const ABI_REVISION: u32 = 0;

/// No finding: a vote against what another detector may report at the same site.
pub const LEVEL_DISMISSED: u32 = 4;
/// Hidden by default: matches a wider textbook definition.
pub const LEVEL_NOTE: u32 = 1;
/// A reviewer would want to look.
pub const LEVEL_WARNING: u32 = 2;
/// A reviewer would block the merge.
pub const LEVEL_ERROR: u32 = 3;

pub const STATUS_OK: i32 = 0;
pub const STATUS_FAILED: i32 = 1;
/// From `check`: the contract takes too much work. The host reports it as `analysis-incomplete`.
pub const STATUS_GAVE_UP: i32 = 2;

/// cbindgen:ignore
pub const OCCASION: &str = "evmgate.occasion";

/// A rule and its documentation.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct RuleRecord<'a> {
    /// Lower-case letters, digits and hyphens.
    pub id: Text<'a>,
    /// One line.
    pub summary: Text<'a>,
    /// One or two sentences on how to fix a finding.
    pub fix: Text<'a>,
    /// Markdown. Its first paragraph stands alone as a description.
    pub explanation: Text<'a>,
    /// The highest level that the rule reports.
    pub level: u32,
}

/// A step in the story of a finding.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct EvidenceRecord<'a> {
    pub function: Id,
    pub value: Id,
    /// 1 if this step, with the site, tells the flaw from others. Findings that agree on those places are merged.
    pub identifies: u32,
    pub message: Text<'a>,
}

/// A finding. The host copies it during `report`.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct FindingRecord<'a> {
    /// The size of this struct in the plugin's revision.
    pub size: usize,
    /// The id of one of the plugin's rules.
    pub rule: Text<'a>,
    pub level: u32,
    /// A probability, or negative for none.
    pub score: f32,
    /// The site: a value that is not a constant. With `NONE` as the value, the finding is about the whole contract,
    /// and is shown at the head of the function, or, if that is `NONE` too, at the contract's name.
    pub function: Id,
    pub value: Id,
    pub message: Text<'a>,
    /// In the order in which things happen.
    pub evidence: Table<'a, EvidenceRecord<'a>>,
    /// The level before any model moved it, or 0 if none did. Only a rise of this one revives an accepted finding.
    pub facts: u32,
    /// How far the score is from the threshold that gave `level`, in log-odds. Where detectors differ on one site
    /// and rule, the level with the greatest sum wins, unless `level` or `facts` of one of them is an error. A report
    /// with 0 takes no part in that vote, and stands.
    pub certainty: f32,
    /// Tells apart several findings of one rule at one site, such as two advisories. Usually empty.
    pub subject: Text<'a>,
}

/// A named model input in row-major order. One of `floats` and `integers` holds its data.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct TensorRecord<'a> {
    pub name: Text<'a>,
    pub shape: Table<'a, usize>,
    pub floats: Table<'a, f32>,
    pub integers: Table<'a, i32>,
}

/// A request to run an ONNX model.
#[repr(C)]
pub struct Inference<'a> {
    /// The size of this struct in the plugin's revision.
    pub size: usize,
    /// The host loads `model` once for each name that a plugin uses.
    pub name: Text<'a>,
    pub model: Table<'a, u8>,
    pub inputs: Table<'a, TensorRecord<'a>>,
    /// The plugin's buffer for the model's first output, which must be exactly this long.
    pub output: *mut f32,
    pub output_len: usize,
}

/// A statement in its file. The texts are valid during `check`.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct SourceRecord<'a> {
    /// The whole file.
    pub text: Text<'a>,
    /// The statement's bytes in it.
    pub start: u32,
    pub end: u32,
}

/// The host's services. Use them only during `check`, from the thread that runs it, passing `context` first.
/// The host keeps no pointer that it is given.
#[repr(C)]
pub struct HostTable {
    /// The size of this struct in the host's revision.
    pub size: usize,
    pub context: *mut c_void,
    pub report: unsafe extern "C" fn(context: *mut c_void, finding: &FindingRecord),
    /// Says why `check` is about to fail.
    pub fail: unsafe extern "C" fn(context: *mut c_void, reason: Text),
    /// Returns a status. On failure the host has recorded the reason.
    pub infer: unsafe extern "C" fn(context: *mut c_void, request: &Inference) -> i32,
    /// One of the files that the user keeps for this plugin, by name; or, as `settings/KEY`, a value of its table in
    /// `evmgate.toml`. Empty if there is none. Valid during `check`.
    pub data: unsafe extern "C" fn(context: *mut c_void, name: Text) -> Table<'static, u8>,
    /// Where a value of the contract under check is written. All is empty where there is no source.
    pub source: unsafe extern "C" fn(context: *mut c_void, function: Id, value: Id) -> SourceRecord<'static>,
    /// The name of one of the contracts under check, this one included; empty for bare bytecode. Writes it and
    /// returns `STATUS_OK`, or returns `STATUS_FAILED` past the last.
    pub contract_name: unsafe extern "C" fn(context: *mut c_void, index: usize, name: &mut Text<'static>) -> i32,
    /// Lifts that contract and lends it to `visitor`, with `state`. Its values cannot be reported.
    pub visit: unsafe extern "C" fn(
        context: *mut c_void,
        index: usize,
        visitor: unsafe extern "C" fn(state: *mut c_void, contract: &Contract),
        state: *mut c_void,
    ) -> i32,
    /// An optional service by name, or null if the host lacks it.
    pub extension: unsafe extern "C" fn(context: *mut c_void, name: Text) -> *const c_void,
}

/// The extension `evmgate.occasion`. Valid during `check`.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Occasion {
    /// The size of this struct in the host's revision.
    pub size: usize,
    /// Nothing below this level will be shown, so a plugin need not look for it.
    pub lowest_level: u32,
    /// The same for each detector that judges this contract, and in one process for no other contract. 0 if unknown.
    pub serial: u64,
}

/// What `evmgate_plugin_v1` returns. It and all that it points to last as long as the process: a library is never
/// unloaded.
#[repr(C)]
pub struct PluginTable {
    /// The size of this struct in the plugin's revision.
    pub size: usize,
    pub abi_version: u32,
    pub abi_revision: u32,
    pub name: Text<'static>,
    pub version: Text<'static>,
    pub rules: Table<'static, RuleRecord<'static>>,
    /// Judges one contract and returns a status; any but `STATUS_OK` and `STATUS_GAVE_UP` makes the run
    /// incomplete. It is called from several threads at once and must not unwind.
    pub check: Option<unsafe extern "C" fn(host: &HostTable, contract: &Contract) -> i32>,
}

/// The type of the one exported symbol, `evmgate_plugin_v1`.
pub type PluginEntry = unsafe extern "C" fn() -> *const PluginTable;
