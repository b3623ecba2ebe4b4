//! Annotations, as the workflow commands of GitHub Actions.

use std::path::Path;

use super::Report;
use crate::finding::Level;
use crate::output::one_line;

/// A step keeps this many characters of a message.
const LONGEST_MESSAGE: usize = 4000;

fn escaped(text: &str) -> String {
    let lines: Vec<String> = text.lines().map(|line| one_line(line).replace('%', "%25")).collect();
    lines.join("%0A").replace("##[", "## [")
}

fn property(text: &str) -> String {
    escaped(text).replace(':', "%3A").replace(',', "%2C")
}

fn command(kind: &str, file: Option<(String, String)>, title: &str, message: &str) -> String {
    let place = file.map(|(file, position)| format!("file={},{position},", property(&file))).unwrap_or_default();
    let message: String = message.chars().take(LONGEST_MESSAGE).collect();
    format!("::{kind} {place}title={}::{}\n", property(&format!("evmgate: {title}")), escaped(&message))
}

/// A step shows ten of each kind, so what matters most comes first.
pub fn github(report: &Report) -> String {
    let name = |path: &Path| report.paths.for_report(path);
    let mut text = String::new();
    for problem in &report.discovery.problems {
        let message = format!("{}: {}\nhelp: {}", name(&problem.path), problem.cause, problem.help);
        text += &command("error", None, "not checked", &message);
    }
    let notices = report.notices().into_iter().map(|notice| {
        let file = (notice.line > 0).then(|| (name(&notice.path), format!("line={}", notice.line)));
        command(if notice.is_error() { "error" } else { "warning" }, file, notice.kind, &notice.message)
    });
    let findings = report.findings.iter().map(|finding| {
        let region = report.region(finding.site);
        let mut position = format!("line={},endLine={}", region.line, region.end_line);
        if region.line == region.end_line {
            position += &format!(",col={},endColumn={}", region.column, region.end_column);
        }
        let mut lines = vec![report.headline(finding)];
        lines.extend(finding.evidence.iter().map(|step| format!("{}: {}", report.position(step.place), step.message)));
        lines.extend(report.rule(finding).map(|(_, rule)| format!("help: {}", rule.fix)));
        let kind = if finding.level == Level::Note { "notice" } else { finding.level.name() };
        command(kind, Some((name(report.path(finding.site)), position)), &finding.rule, &lines.join("\n"))
    });
    text.extend(findings.chain(notices));
    text
}
