//! Names for findings, for a service that compares one commit's report with another's.

use std::collections::BTreeMap;

use super::matching::Key;
use super::record::Record;
use crate::finding::{Finding, Place};
use crate::paths::Paths;

#[derive(Default)]
pub struct Names(BTreeMap<(Place, String, String), Name>);

pub struct Name {
    /// Edits elsewhere leave it alone. Equal statements in one function share it.
    pub text: String,
    /// Whether the base or the baseline has a finding at this site.
    pub was_known: bool,
}

/// Today's entry points, each with the earlier one that it is.
type Pairs<'a> = &'a BTreeMap<Key<'a>, Key<'a>>;

fn key(finding: &Finding) -> (Place, String, String) {
    (finding.site, finding.rule.clone(), finding.subject.clone())
}

impl Names {
    /// A finding that the base has goes by its name there, whatever has been renamed since.
    pub(super) fn new<'a>(
        findings: &[(Finding, usize)],
        records: &'a [Record],
        base: Option<(&[Record], Pairs<'a>)>,
        baseline: Pairs<'a>,
        paths: &Paths,
    ) -> Self {
        let name = |(finding, index): &(Finding, usize)| {
            let today = &records[*index];
            let earlier =
                |pairs: Pairs<'a>| today.reached.keys().find_map(|entry| pairs.get(&(*index, entry.as_str())));
            let in_base = base.and_then(|(records, pairs)| Some(&records[earlier(pairs)?.0]));
            let Record { path, contract, function, rule, subject, code, .. } = in_base.unwrap_or(today);
            let text = [&paths.for_report(path), contract, function, rule, subject, code].map(|it| &**it).join("\n");
            (key(finding), Name { text, was_known: in_base.is_some() || earlier(baseline).is_some() })
        };
        Self(findings.iter().map(name).collect())
    }

    pub fn of(&self, finding: &Finding) -> Option<&Name> {
        self.0.get(&key(finding))
    }
}
