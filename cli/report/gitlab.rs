//! GitLab Code Quality.
//!
//! GitLab compares fingerprints with those of the target branch's report, and calls each one that is missing fixed. So
//! accepted findings are listed too.

use std::collections::BTreeMap;
use std::path::Path;

use alloy_primitives::{hex, keccak256};
use anyhow::Result;
use serde_json::{Value, json};

use super::Report;
use crate::finding::{Finding, Level};
use crate::output;

pub fn gitlab(report: &Report) -> Result<String> {
    let mut seen = BTreeMap::new();
    let mut item =
        |check: &str, severity: &str, (path, line): (&Path, usize), description: &str, name: Option<&str>| {
            let path = report.paths.for_report(path);
            let name = name.map_or_else(|| format!("{check} {path} {description}"), str::to_owned);
            // Items with equal fingerprints are shown as one.
            let count = seen.entry(name.clone()).and_modify(|count| *count += 1).or_insert(1);
            json!({
                "check_name": check,
                "description": description,
                "fingerprint": hex::encode(&keccak256(format!("{name}\n{count}"))[..16]),
                "severity": severity,
                "location": {"path": path, "lines": {"begin": line.max(1)}},
            })
        };
    let name = |finding: &Finding| report.changes.names.of(finding);
    let mut listed = |finding: &Finding, severity: &str, remark: &str| {
        let (place, description) =
            ((report.path(finding.site), report.region(finding.site).line), report.headline(finding));
        item(&finding.rule, severity, place, &(description + remark), name(finding).map(|it| it.text.as_str()))
    };
    // These take their numbers first, so that of two equal statements GitLab shows the new one as new.
    let mut known: Vec<Value> = report
        .changes
        .accepted
        .iter()
        .map(|it| listed(&it.finding, "info", &format!(" ({})", it.by.phrase())))
        .collect();
    // A known finding that has changed is new to the gate, and yet was not fixed.
    let changed = report.findings.iter().filter(|finding| name(finding).is_some_and(|it| it.was_known));
    known.extend(changed.map(|finding| listed(finding, "info", " (as it was known before)")));
    let severity = |finding: &Finding| match finding.level {
        Level::Error => "critical",
        Level::Warning => "major",
        Level::Note => "info",
    };
    let mut items: Vec<Value> = report.findings.iter().map(|finding| listed(finding, severity(finding), "")).collect();
    items.extend(
        report.discovery.problems.iter().map(|it| item("not-checked", "blocker", (&it.path, 1), &it.cause, None)),
    );
    items.extend(report.notices().into_iter().map(|it| {
        item(it.kind, if it.is_error() { "critical" } else { "info" }, (&it.path, it.line), &it.message, None)
    }));
    items.append(&mut known);
    output::json(&items, true)
}
