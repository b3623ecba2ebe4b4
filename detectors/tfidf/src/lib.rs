//! The `tfidf` detector: scores how much a contract looks like an exploit.
//!
//! `ngrams` reads terms from the bytes and `behaviour` from lifted code; `parts` says what is judged; `model` weighs
//! the terms, and `train` fits it.

mod behaviour;
pub mod code;
mod known;
mod model;
mod ngrams;
mod parts;
pub mod signatures;
mod term;
pub mod train;
mod verdict;

use std::sync::LazyLock;

use evmgate_plugin_api::{Contract, Detector, Error, Finding, Host, Level, Rule};

pub use crate::known::{Fingerprint, KnownCode};
pub use crate::model::Model;
pub use crate::ngrams::is_stub;
pub use crate::parts::Part;
use crate::verdict::SHORTLIST;
pub use crate::verdict::Verdict;

pub const RULE: &str = "malicious-contract";
/// Names a model to use instead of the built-in one. The checked project cannot set it.
pub const MODEL_VARIABLE: &str = "EVMGATE_MALICIOUS_MODEL";
/// A team's own code is seldom an exploit, so it takes this many times the odds to report it.
const OWN_CODE_ODDS: f32 = 100.0;

pub struct Tfidf;

/// The model that the environment names, or else the built-in one.
pub fn chosen_model() -> Result<&'static Model, String> {
    static NAMED: LazyLock<Option<Result<Model, String>>> = LazyLock::new(|| {
        let path = std::env::var_os(MODEL_VARIABLE).filter(|path| !path.is_empty())?;
        Some(Model::read(path.as_ref()))
    });
    NAMED.as_ref().map_or_else(|| Ok(Model::built_in()), |model| model.as_ref().map_err(String::clone))
}

/// False if the detector has nothing to say of this bare code, which then need not be lifted for it.
pub fn needs_lifting(code: &[u8]) -> bool {
    !chosen_model().is_ok_and(|model| !model.shortlists(code))
}

impl Detector for Tfidf {
    const NAME: &'static str = "tfidf";
    const VERSION: &'static str = env!("CARGO_PKG_VERSION");
    const RULES: &'static [Rule] = &[Rule {
        id: RULE,
        summary: "The code looks like an exploit contract",
        fix: "Find out who wrote it and what it calls. If it is harmless, add it with `evmgate malicious known add`.",
        explanation: include_str!("../../../docs/rules/malicious-contract.md"),
        level: Level::Warning,
    }];

    fn check(contract: &Contract, host: &Host) -> Result<(), Error> {
        let known = KnownCode::parse(host.data(KnownCode::FILE));
        let known = known.map_err(|cause| format!(".evmgate/{}/{}: {cause}", Self::NAME, KnownCode::FILE))?;
        let model = chosen_model()?;
        let Some(verdict) = model.judge(contract, &known) else { return Ok(()) };
        let (note_from, warning_from) = if contract.name.read().is_empty() {
            (SHORTLIST.min(model.threshold), model.threshold)
        } else {
            let raised = OWN_CODE_ODDS * model.threshold;
            (model.threshold, raised / (raised + 1.0 - model.threshold))
        };
        if verdict.score >= note_from {
            let (level, judgement) = match verdict.score >= warning_from {
                true => (Level::Warning, "this looks like an exploit contract".to_owned()),
                false => (Level::Note, format!("this is below the threshold of {warning_from:.3}")),
            };
            let message = format!("{judgement}: {}", verdict.describe());
            host.report(&Finding {
                rule: RULE,
                level,
                score: Some(verdict.score),
                site: None,
                message,
                evidence: Vec::new(),
            });
        }
        Ok(())
    }
}
