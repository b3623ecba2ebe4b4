//! From a contract to a score and its reasons.

use evmgate_plugin_api::Contract;

use crate::known::{Fingerprint, KnownCode};
use crate::model::{Model, Stage};
use crate::parts::{Part, Skip};
use crate::term::{Term, Terms};
use crate::{code, ngrams, signatures};

/// Code that the n-gram stage scores lower is not looked at again.
pub const SHORTLIST: f32 = 0.01;
/// How many reasons a verdict gives of each group of terms, at most.
const REASONS: [usize; 4] = [2, 2, 3, 3];

pub struct Verdict {
    pub score: f32,
    /// Whether the score is the constructor's.
    pub in_constructor: bool,
    /// The terms that raised the score most, with what each added to the log-odds.
    pub reasons: Vec<(Term, f32)>,
    /// Of the part that has the score.
    pub fingerprint: Fingerprint,
}

impl Model {
    /// The n-gram stage. If this is false, a verdict on runtime code alone is below [`SHORTLIST`].
    pub fn shortlists(&self, code: &[u8]) -> bool {
        !code::has_dispatcher(code) || self.screen(&ngrams::terms(code)).is_none()
    }

    /// The final score, unless the code is shortlisted.
    pub(crate) fn screen(&self, ngrams: &Terms) -> Option<f32> {
        // Harmless code can dilute n-grams, but it cannot take the place of a lender's callback.
        let is_called_back =
            || ngrams.keys().any(|term| matches!(*term, Term::Offers(it) if signatures::is_callback(it)));
        Some(self.score(ngrams, Stage::Ngrams)).filter(|&score| score < SHORTLIST && !is_called_back())
    }

    /// The verdict on the more suspicious of the deployed code and the constructor. `None` if neither is judged.
    pub fn judge(&self, contract: &Contract, known: &KnownCode) -> Option<Verdict> {
        let unknown = |part: &Part| {
            Some(part.fingerprint()).filter(|&it| !known.contains(it) && !KnownCode::built_in().contains(it))
        };
        let judge = |part: Part| Some(self.judge_part(&part, unknown(&part)?));
        let runtime = match Part::runtime(contract) {
            Ok(part) => judge(part),
            Err(Skip::Inert) => unknown(&Part::whole(contract)).map(|fingerprint| Verdict {
                score: 0.0,
                in_constructor: false,
                reasons: Vec::new(),
                fingerprint,
            }),
            Err(Skip::Token | Skip::Proxy) => None,
        };
        Part::constructor(contract)
            .and_then(judge)
            .into_iter()
            .chain(runtime)
            .max_by(|a, b| a.score.total_cmp(&b.score))
    }

    fn judge_part(&self, part: &Part, fingerprint: Fingerprint) -> Verdict {
        let (ngrams, in_constructor) = (ngrams::terms(part.code), part.is_constructor);
        // A constructor is lifted in any case.
        let (terms, stage) = match self.screen(&ngrams) {
            Some(_) if !in_constructor => (ngrams, Stage::Ngrams),
            _ => (part.terms(ngrams), Stage::Full),
        };
        let mut reasons: Vec<_> = self.contributions(&terms, stage).filter(|&(_, weight)| weight > 0.0).collect();
        reasons.sort_unstable_by(|a, b| b.1.total_cmp(&a.1).then(a.0.key().cmp(&b.0.key())));
        let mut room = REASONS;
        reasons.retain(|(term, _)| room[term.group()].checked_sub(1).map(|left| room[term.group()] = left).is_some());
        Verdict { score: self.score(&terms, stage), in_constructor, reasons, fingerprint }
    }
}

impl Verdict {
    /// One sentence.
    pub fn describe(&self) -> String {
        let subject = if self.in_constructor { "its constructor" } else { "its code" };
        let reasons: Vec<_> = self.reasons.iter().take(4).map(|(term, _)| term.to_string()).collect();
        let because = if reasons.is_empty() { String::new() } else { format!(", for: {}", reasons.join("; ")) };
        format!("{subject} scores {:.3} as an exploit{because}", self.score)
    }
}
