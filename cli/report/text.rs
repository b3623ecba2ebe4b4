//! Findings in the style of rustc.

use annotate_snippets::{AnnotationKind, Group, Origin, Renderer, Snippet};

use super::Report;
use crate::finding::{EntryPoint, Finding, Level, Place};
use crate::output::{defuse, one_line};

const SHOWN_ENTRY_POINTS: usize = 6;

pub fn text(report: &Report) -> String {
    let rendered =
        report.findings.iter().map(|finding| Renderer::styled().render(&[diagnostic(report, finding)]) + "\n\n");
    let mut text: String = rendered.collect();
    for notice in report.notices() {
        let position = notice.position(report.paths.for_reader(&notice.path));
        let level = if notice.is_error() { annotate_snippets::Level::ERROR } else { annotate_snippets::Level::WARNING };
        let title = level.primary_title(one_line(&notice.message)).id(notice.kind);
        text += &Renderer::styled().render(&[Group::with_title(title).element(Origin::path(one_line(&position)))]);
        text += "\n\n";
    }
    for record in &report.changes.fixed {
        let file = report.paths.for_reader(&record.path);
        text += &one_line(&format!("fixed: {} in {} ({file})", record.rule, record.name()));
        text.push('\n');
    }
    for problem in &report.discovery.problems {
        let cause = problem.cause.lines().next().unwrap_or_default().trim_end_matches(':');
        text += &one_line(&format!("not checked: {}: {cause}", report.paths.for_reader(&problem.path)));
        text.push('\n');
    }
    defuse(&text)
}

/// Each place once, the site first, with all that is said of it.
fn labels(finding: &Finding) -> Vec<(Place, Vec<String>)> {
    let mut labels = vec![(finding.site, Vec::new())];
    let steps = finding.evidence.iter().map(|step| (step.place, Some(one_line(&step.message))));
    for (place, message) in steps.chain(finding.call_chain.iter().map(|&call| (call, None))) {
        match labels.iter_mut().find(|(known, _)| *known == place) {
            Some((_, messages)) => messages.extend(message),
            None => labels.push((place, vec![message.unwrap_or_else(|| "reached through here".to_owned())])),
        }
    }
    labels
}

fn diagnostic<'a>(report: &'a Report, finding: &'a Finding) -> Group<'a> {
    use annotate_snippets::Level as Style;
    let style = match finding.level {
        Level::Error => Style::ERROR,
        Level::Warning => Style::WARNING,
        Level::Note => Style::NOTE,
    };
    let mut group = Group::with_title(style.primary_title(one_line(&finding.message)).id(&finding.rule));
    let (mut labels, mut notes) = (labels(finding), Vec::new());
    while let Some(file) = labels.first().map(|(place, _)| place.file) {
        let in_file: Vec<_> = labels.extract_if(.., |(place, _)| place.file == file).collect();
        let source = &report.discovery.files[file];
        let path = one_line(&report.paths.for_reader(&source.path));
        if source.text.is_empty() {
            group = group.element(Origin::path(path));
            let at = |place: Place| place.pc.map_or_else(String::new, |pc| format!("at {pc:#06x}: "));
            notes.extend(
                finding
                    .evidence
                    .iter()
                    .filter(|step| step.place.file == file)
                    .map(|step| at(step.place) + &one_line(&step.message)),
            );
            continue;
        }
        let annotations = in_file.into_iter().map(|(place, messages)| {
            let kind = if place == finding.site { AnnotationKind::Primary } else { AnnotationKind::Context };
            // Of a statement that runs over many lines, the first says enough.
            let first_line = source.text[place.start as usize..place.end as usize].lines().next().unwrap_or_default();
            let span = place.start as usize..place.start as usize + first_line.len();
            kind.span(span).label(Some(messages.join("; ")).filter(|label| !label.is_empty()))
        });
        group = group.element(Snippet::source(&source.text).path(path).annotations(annotations));
    }
    let names: Vec<String> =
        finding.entry_points.iter().map(EntryPoint::name).filter(|name| !name.is_empty()).collect();
    if !names.is_empty() {
        let more = names
            .len()
            .checked_sub(SHOWN_ENTRY_POINTS + 1)
            .map_or_else(String::new, |more| format!(" and {} more", more + 1));
        notes.push(one_line(&format!("in {}{more}", names[..names.len().min(SHOWN_ENTRY_POINTS)].join(", "))));
    }
    let fix = report.rule(finding).map(|(_, rule)| one_line(&rule.fix)).filter(|fix| !fix.is_empty());
    group
        .elements(notes.into_iter().map(|note| Style::NOTE.message(note)))
        .elements(fix.map(|fix| Style::HELP.message(fix)))
}
