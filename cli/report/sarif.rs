//! SARIF 2.1.0, as GitHub code scanning requires it.

use std::path::Path;

use anyhow::Result;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde::Serialize;
use serde_json::json;
use serde_sarif::sarif::{
    self, Address, ArtifactLocation, CodeFlow, Invocation, Location, LogicalLocation, Message,
    MultiformatMessageString, Notification, PhysicalLocation, PropertyBag, Region, ReportingConfiguration,
    ReportingDescriptor, ResultLevel, Run, ThreadFlow, ThreadFlowLocation, ToolComponent,
};

use super::Report;
use crate::finding::{Finding, Level, Place, Rule};
use crate::output::{self, Lazy};

const SCHEMA: &str = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";
const ESCAPED_IN_URI: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'~').remove(b'@');
/// GitHub's limits.
const LONGEST_DESCRIPTION: usize = 1000;
const MOST_STEPS: usize = 100;

#[derive(Serialize)]
struct Log<Results> {
    #[serde(rename = "$schema")]
    schema: &'static str,
    version: &'static str,
    runs: [WithResults<Results>; 1],
}

#[derive(Serialize)]
struct WithResults<Results> {
    #[serde(flatten)]
    run: Run,
    results: Results,
}

pub fn sarif(report: &Report) -> Result<String> {
    let problems = &report.discovery.problems;
    let notification = |level: &str, path: &Path, text: String| {
        let file = PhysicalLocation::builder().artifact_location(artifact(report, path)).build();
        Notification::builder()
            .level(level)
            .message(message(&text))
            .locations([Location::builder().physical_location(file).build()])
            .build()
    };
    let name = |path: &Path| report.paths.for_report(path);
    let errors = problems
        .iter()
        .map(|it| notification("error", &it.path, format!("{}: {}\nhelp: {}", name(&it.path), it.cause, it.help)));
    let notices = report.notices().into_iter().map(|it| {
        let level = if it.is_error() { "error" } else { "warning" };
        notification(level, &it.path, format!("{}: {}", it.position(name(&it.path)), it.message))
    });
    let notifications = errors.chain(notices);
    let invocation = Invocation::builder()
        .execution_successful(problems.is_empty())
        .tool_execution_notifications(notifications.collect::<Vec<_>>());
    let driver = ToolComponent::builder()
        .name(env!("CARGO_PKG_NAME"))
        .version(env!("CARGO_PKG_VERSION"))
        .semantic_version(env!("CARGO_PKG_VERSION"))
        .rules(report.rules.iter().map(descriptor).collect::<Vec<_>>());
    let run = Run::builder().tool(driver.build()).column_kind("unicodeCodePoints").invocations([invocation.build()]);
    let results = Lazy(report.findings.iter().map(|finding| result(report, finding)));
    output::json(&Log { schema: SCHEMA, version: "2.1.0", runs: [WithResults { run: run.build(), results }] }, true)
}

fn descriptor(rule: &Rule) -> ReportingDescriptor {
    let plain = |text: &str| MultiformatMessageString::builder().text(text).build();
    let explanation = if rule.explanation.trim().is_empty() { &rule.summary } else { &rule.explanation };
    let paragraph = explanation.lines().take_while(|line| !line.is_empty()).collect::<Vec<_>>().join(" ");
    let severity = match rule.level {
        Level::Error => "8.0",
        Level::Warning => "5.0",
        Level::Note => "2.0",
    };
    let properties = [("security-severity".to_owned(), json!(severity))];
    ReportingDescriptor::builder()
        .id(&rule.id)
        .name(&rule.id)
        .short_description(plain(&rule.summary))
        .full_description(plain(&paragraph.chars().take(LONGEST_DESCRIPTION).collect::<String>()))
        .help(MultiformatMessageString::builder().text(explanation).markdown(explanation).build())
        .default_configuration(ReportingConfiguration::builder().level(rule.level.name()).build())
        .properties(PropertyBag::builder().tags(["security".to_owned()]).additional_properties(properties).build())
        .build()
}

/// In SARIF text, square brackets make links and braces make placeholders.
fn escaped(text: &str) -> String {
    text.replace('\\', "\\\\").replace('[', "\\[").replace(']', "\\]").replace('{', "{{").replace('}', "}}")
}

fn message(text: &str) -> Message {
    Message::builder().text(escaped(text)).build()
}

fn artifact(report: &Report, path: &Path) -> ArtifactLocation {
    ArtifactLocation::builder()
        .uri(utf8_percent_encode(&report.paths.for_report(path), ESCAPED_IN_URI).to_string())
        .build()
}

fn location(report: &Report, place: Place) -> Location {
    let region = report.region(place);
    let region = Region::builder()
        .start_line(region.line as i64)
        .start_column(region.column as i64)
        .end_line(region.end_line as i64)
        .end_column(region.end_column as i64);
    let physical = PhysicalLocation::builder()
        .artifact_location(artifact(report, report.path(place)))
        .region(region.build())
        .build();
    let address = place.pc.map(|pc| Address::builder().absolute_address(pc).kind("instruction").build());
    Location::builder().physical_location(PhysicalLocation { address, ..physical }).build()
}

fn result(report: &Report, finding: &Finding) -> sarif::Result {
    let logical = finding.entry_points.iter().filter(|entry| !entry.name().is_empty()).map(|entry| {
        let kind = if entry.function.is_empty() { "type" } else { "function" };
        LogicalLocation::builder().fully_qualified_name(entry.name()).kind(kind).build()
    });
    let site = Location { logical_locations: Some(logical.collect()), ..location(report, finding.site) };
    let evidence = || finding.evidence.iter().take(MOST_STEPS);
    let steps =
        || evidence().map(|step| Location { message: Some(message(&step.message)), ..location(report, step.place) });
    // GitHub shows a related location only where the message links to it.
    let links: Vec<String> =
        (1..).zip(evidence()).map(|(id, step)| format!("[{}]({id})", escaped(&step.message))).collect();
    let story = if links.is_empty() { String::new() } else { format!(" Evidence: {}.", links.join("; ")) };
    let flow = ThreadFlow::builder()
        .locations(steps().map(|step| ThreadFlowLocation::builder().location(step).build()).collect::<Vec<_>>());
    let level = match finding.level {
        Level::Error => ResultLevel::Error,
        Level::Warning => ResultLevel::Warning,
        Level::Note => ResultLevel::Note,
    };
    let result = sarif::Result::builder()
        .rule_id(&finding.rule)
        .level(level)
        .message(Message::builder().text(format!("{}.{story}", escaped(&finding.message))).build())
        .locations([site])
        .related_locations((1..).zip(steps()).map(|(id, step)| Location { id: Some(id), ..step }).collect::<Vec<_>>())
        .properties(
            PropertyBag::builder().additional_properties([("scores".to_owned(), json!(finding.scores))]).build(),
        );
    sarif::Result {
        rule_index: report.rule(finding).map(|(index, _)| index as i64),
        code_flows: (!links.is_empty()).then(|| vec![CodeFlow::builder().thread_flows([flow.build()]).build()]),
        ..result.build()
    }
}
