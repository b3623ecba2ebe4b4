//! What was checked and what was not, for standard error.

use std::collections::BTreeMap;
use std::path::Path;

use super::Report;
use crate::finding::Level;
use crate::gate::{Accepted, Notice, short};
use crate::output::{counted, one_line};

pub fn summary(report: &Report, verbose: bool) -> String {
    let (discovery, changes, checked) = (report.discovery, report.changes, report.checked());
    let mut lines = Vec::new();
    if verbose {
        let named = |path: &Path, name: &str| one_line(format!("{} {name}", report.paths.for_reader(path)).trim_end());
        lines.extend(changes.accepted.iter().map(|Accepted { finding, by, reason }| {
            let place =
                format!("{}:{}", report.paths.for_reader(report.path(finding.site)), report.region(finding.site).line);
            let separator = if reason.is_empty() { "" } else { ": " };
            one_line(&format!("accepted   {place} {} ({}{separator}{reason})", finding.rule, by.phrase()))
        }));
        lines.extend(checked.iter().map(|(path, name)| format!("checked    {}", named(path, name))));
        lines.extend(
            discovery.skipped.iter().map(|it| format!("skipped    {} ({})", named(&it.path, &it.name), it.reason)),
        );
        lines.extend(discovery.unreached.iter().map(|path| format!("unreached  {}", named(path, ""))));
    }
    let new = if changes.base.is_some() || !changes.accepted.is_empty() { "new " } else { "" };
    let count = |level: Level| report.findings.iter().filter(|finding| finding.level == level).count();
    let levels = [Level::Error, Level::Warning, Level::Note].into_iter().filter(|&level| count(level) > 0);
    let found =
        levels.map(|level| counted(count(level), &format!("{new}{}", level.name()))).collect::<Vec<_>>().join(", ");
    let found = if found.is_empty() { format!("no {new}findings") } else { found };
    let base = changes.base.as_ref().map(|base| format!(" against {}", short(base))).unwrap_or_default();
    lines.push(format!("Checked {}{base}: {found}.", counted(checked.len(), "contract")));
    if changes.notices.iter().any(Notice::is_error) {
        lines.push("This change takes code out of the check.".to_owned());
    }
    let mut accepted = BTreeMap::new();
    changes.accepted.iter().for_each(|it| *accepted.entry(it.by).or_insert(0) += 1);
    if !accepted.is_empty() {
        let counts: Vec<_> = accepted.iter().map(|(by, count)| format!("{count} {}", by.phrase())).collect();
        lines.push(format!("Accepted: {}.", counts.join(", ")));
    }
    if !changes.fixed.is_empty() {
        let hint = if changes.can_prune { "; `evmgate baseline --prune` drops them from the baseline" } else { "" };
        lines.push(format!("Fixed: {}{hint}.", counted(changes.fixed.len(), "finding")));
    }

    let mut reasons: BTreeMap<&str, usize> = BTreeMap::new();
    discovery.skipped.iter().for_each(|skipped| *reasons.entry(&skipped.reason).or_default() += 1);
    if !reasons.is_empty() {
        lines.push(format!(
            "Skipped {}.",
            reasons.iter().map(|(reason, &count)| counted(count, reason)).collect::<Vec<_>>().join(", ")
        ));
    }
    if !discovery.unreached.is_empty() {
        let hint = if verbose { "" } else { "; `--verbose` lists them" };
        lines.push(format!(
            "The code of {} is in no checked bytecode{hint}.",
            counted(discovery.unreached.len(), "source file")
        ));
    }
    if !discovery.problems.is_empty() {
        lines.push(format!("The check is not complete: {}.", counted(discovery.problems.len(), "problem")));
    }
    lines.join("\n")
}
