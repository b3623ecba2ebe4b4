//! The JSON report.

use anyhow::Result;
use serde::Serialize;
use serde_json::{Value, json};

use super::Report;
use crate::finding::{Finding, Place};
use crate::gate::Accepted;
use crate::output::{self, Lazy};

/// Changes only when a key is removed or changes its meaning.
const FORMAT_VERSION: u32 = 1;

#[derive(Serialize)]
struct Document<Findings, Accepted> {
    findings: Findings,
    accepted: Accepted,
    #[serde(flatten)]
    rest: Value,
}

pub fn json(report: &Report) -> Result<String> {
    let (discovery, path) = (report.discovery, |path| report.paths.for_report(path));
    let changes = report.changes;
    let accepted =
        |it: &Accepted| json!({"by": it.by.name(), "reason": it.reason, "finding": finding(report, &it.finding)});
    let rest = json!({
        "version": FORMAT_VERSION,
        "complete": discovery.problems.is_empty(),
        "base": changes.base,
        "fixed": changes.fixed.iter().map(|it| json!({"rule": it.rule, "path": path(&it.path), "contract": it.contract, "function": it.function})).collect::<Value>(),
        "notices": report.notices().iter().map(|it| json!({"kind": it.kind, "path": report.paths.for_report(&it.path), "line": (it.line > 0).then_some(it.line), "message": it.message})).collect::<Value>(),
        "problems": discovery.problems.iter().map(|it| json!({"path": path(&it.path), "cause": it.cause, "help": it.help})).collect::<Value>(),
        "checked": report.checked().iter().map(|(file, name)| json!({"path": path(file), "contract": name})).collect::<Value>(),
        "skipped": discovery.skipped.iter().map(|it| json!({"path": path(&it.path), "contract": it.name, "reason": it.reason})).collect::<Value>(),
        "unreached": discovery.unreached.iter().map(|file| path(file)).collect::<Value>(),
    });
    let findings = Lazy(report.findings.iter().map(|it| finding(report, it)));
    output::json(&Document { findings, accepted: Lazy(changes.accepted.iter().map(accepted)), rest }, true)
}

fn finding(report: &Report, finding: &Finding) -> Value {
    let entry_points = finding.entry_points.iter().map(|it| json!({"contract": it.contract, "function": it.function}));
    let evidence =
        finding.evidence.iter().map(|it| json!({"message": it.message, "location": location(report, it.place)}));
    json!({
        "rule": finding.rule,
        "level": finding.level,
        "message": finding.message,
        "location": location(report, finding.site),
        "entry_points": entry_points.collect::<Value>(),
        "call_chain": finding.call_chain.iter().map(|&place| location(report, place)).collect::<Value>(),
        "evidence": evidence.collect::<Value>(),
        "scores": finding.scores,
    })
}

fn location(report: &Report, place: Place) -> Value {
    let region = report.region(place);
    json!({
        "path": report.paths.for_report(report.path(place)),
        "line": region.line,
        "column": region.column,
        "end_line": region.end_line,
        "end_column": region.end_column,
        "pc": place.pc,
    })
}
