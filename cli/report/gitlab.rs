//! GitLab Code Quality.

use std::path::Path;

use alloy_primitives::{hex, keccak256};
use anyhow::Result;
use serde_json::{Value, json};

use super::Report;
use crate::finding::Level;
use crate::output;

pub fn gitlab(report: &Report) -> Result<String> {
    // Items with equal fingerprints are shown as one.
    let item = |name: &str, severity: &str, (path, line): (&Path, usize), description: &str, known: Option<&String>| {
        let path = report.paths.for_report(path);
        let fingerprint = || hex::encode(&keccak256(format!("{name} {path} {line} {description}"))[..16]);
        json!({
            "check_name": name,
            "description": description,
            "fingerprint": known.cloned().unwrap_or_else(fingerprint),
            "severity": severity,
            "location": {"path": path, "lines": {"begin": line.max(1)}},
        })
    };
    let findings = report.findings.iter().enumerate().map(|(index, finding)| {
        let severity = match finding.level {
            Level::Error => "critical",
            Level::Warning => "major",
            Level::Note => "info",
        };
        let place = (report.path(finding.site), report.region(finding.site).line);
        item(&finding.rule, severity, place, &report.headline(finding), report.changes.fingerprints.get(index))
    });
    let problems =
        report.discovery.problems.iter().map(|it| item("not-checked", "blocker", (&it.path, 1), &it.cause, None));
    let notices = report.notices().into_iter().map(|it| item(it.kind, "info", (&it.path, it.line), &it.message, None));
    output::json(&findings.chain(problems).chain(notices).collect::<Value>(), true)
}
