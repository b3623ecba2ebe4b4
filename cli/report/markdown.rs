//! A summary for a pull request: what is new, fixed and accepted.

use std::cmp::Reverse;

use super::Report;
use crate::finding::Finding;
use crate::gate::{Accepted, AcceptedBy, short};
use crate::output::{counted, one_line};

/// GitHub drops a step's summary that is over 1 MiB. Five tables of this size stay under that.
const LARGEST_TABLE: usize = 150_000;
const LONGEST_CELL: usize = 500;

fn escaped(text: &str) -> String {
    let escape = |c: char| match c {
        '<' => "&lt;".to_owned(),
        '>' => "&gt;".to_owned(),
        '&' => "&amp;".to_owned(),
        '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '!' | '$' | '#' => format!("\\{c}"),
        c => c.to_string(),
    };
    // A space of no width keeps an address from becoming a link, and a name a mention.
    let text: String = one_line(text).chars().map(escape).collect();
    text.replace("://", ":\u{200b}//").replace("www.", "www\u{200b}.").replace('@', "@\u{200b}")
}

fn code(text: &str) -> String {
    let is_plain = !text.trim().is_empty() && text.chars().all(|c| c.is_alphanumeric() || " _-.,:/()=".contains(c));
    if is_plain { format!("`{text}`") } else { escaped(text) }
}

/// Keeps only the code spans of a message.
fn prose(text: &str) -> String {
    let text: String = text.chars().take(LONGEST_CELL).collect::<String>().replace('\n', " ");
    text.split('`').enumerate().map(|(index, part)| if index % 2 == 1 { code(part) } else { escaped(part) }).collect()
}

fn table<const WIDTH: usize>(
    title: &str,
    columns: [&str; WIDTH],
    rows: impl Iterator<Item = [String; WIDTH]>,
) -> String {
    let rows: Vec<String> = rows.map(|cells| format!("| {} |\n", cells.join(" | "))).collect();
    if rows.is_empty() {
        return String::new();
    }
    let mut text = format!("\n### {title}\n\n| {} |\n|{}\n", columns.join(" | "), " --- |".repeat(WIDTH));
    for (index, row) in rows.iter().enumerate() {
        if text.len() > LARGEST_TABLE {
            return text + &format!("\n{} more are not shown.\n", rows.len() - index);
        }
        text += row;
    }
    text
}

pub fn markdown(report: &Report) -> String {
    let (changes, problems) = (report.changes, &report.discovery.problems);
    let path = |path| report.paths.for_report(path);
    let mut text = format!(
        "## evmgate\n\n{}**{} new, {} fixed, {} accepted** in {}{}.\n",
        if problems.is_empty() { "" } else { "**The check is not complete.** " },
        report.findings.len(),
        changes.fixed.len(),
        changes.accepted.len(),
        counted(report.checked().len(), "contract"),
        changes.base.as_ref().map(|base| format!(", compared with `{}`", short(base))).unwrap_or_default(),
    );
    let problems = problems.iter().map(|it| [code(&path(&it.path)), prose(&it.cause), prose(&it.help)]);
    text += &table("Not checked", ["Path", "Cause", "What to do"], problems);

    let mut new: Vec<&Finding> = report.findings.iter().collect();
    new.sort_by_key(|finding| Reverse(finding.level));
    let new = new.into_iter().map(|it| {
        [it.level.name().to_owned(), code(&it.rule), code(&report.position(it.site)), prose(&report.headline(it))]
    });
    text += &table("New", ["Level", "Rule", "Where", "Finding"], new);

    let notices = report
        .notices()
        .into_iter()
        .map(|it| [code(&it.position(report.paths.for_report(&it.path))), prose(&it.message)]);
    text += &table("For the reviewer", ["Where", "What"], notices);
    let fixed = changes.fixed.iter().map(|it| [code(&it.rule), code(&path(&it.path)), code(&it.name())]);
    text += &table("Fixed", ["Rule", "File", "In"], fixed);
    if changes.can_prune {
        text += "\n`evmgate baseline --prune` drops fixed entries from the baseline.\n";
    }
    let mut accepted: Vec<&Accepted> = changes.accepted.iter().collect();
    accepted.sort_by_key(|it| it.by != AcceptedBy::NewComment);
    let accepted = accepted.into_iter().map(|Accepted { finding, by, reason }| {
        let entry = finding.entry_points.first().map(|entry| entry.name()).unwrap_or_default();
        [code(&finding.rule), code(&report.position(finding.site)), code(&entry), by.phrase().to_owned(), prose(reason)]
    });
    text + &table("Accepted", ["Rule", "Where", "In", "How", "Reason"], accepted)
}
