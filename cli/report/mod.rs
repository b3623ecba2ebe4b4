//! The result of a check, in each format. The same input gives the same bytes.

mod github;
mod gitlab;
mod json;
mod markdown;
mod sarif;
mod summary;
mod text;

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::LazyLock;

use anyhow::Result;
use evmgate_project::Discovery;
pub use summary::summary;

use crate::args::Format;
use crate::finding::{Finding, Place, Rule};
use crate::gate::{AcceptedBy, Changes, Notice};
use crate::paths::Paths;
use crate::places::Region;

pub struct Report<'a> {
    pub findings: &'a [Finding],
    /// Holds the rule of every finding.
    pub rules: &'a [Rule],
    pub discovery: &'a Discovery,
    pub paths: &'a Paths,
    pub changes: &'a Changes,
}

impl<'a> Report<'a> {
    pub fn new(findings: &'a [Finding], rules: &'a [Rule], discovery: &'a Discovery, paths: &'a Paths) -> Self {
        static NONE: LazyLock<Changes> = LazyLock::new(Changes::default);
        Self { findings, rules, discovery, paths, changes: &NONE }
    }

    pub fn render(&self, format: Format) -> Result<String> {
        match format {
            Format::Text => Ok(text::text(self)),
            Format::Json => json::json(self),
            Format::Sarif => sarif::sarif(self),
            Format::Github => Ok(github::github(self)),
            Format::Markdown => Ok(markdown::markdown(self)),
            Format::Gitlab => gitlab::gitlab(self),
        }
    }

    fn path(&self, place: Place) -> &Path {
        &self.discovery.files[place.file].path
    }

    fn region(&self, place: Place) -> Region {
        Region::of(place, &self.discovery.files)
    }

    /// `path:line`, from the root.
    fn position(&self, place: Place) -> String {
        format!("{}:{}", self.paths.for_report(self.path(place)), self.region(place).line)
    }

    /// The message with the first entry point, for formats that have no other place for it.
    fn headline(&self, finding: &Finding) -> String {
        match finding.entry_points.first().map(|entry| entry.name()).filter(|name| !name.is_empty()) {
            Some(name) => format!("{} (in `{name}`)", finding.message),
            None => finding.message.clone(),
        }
    }

    /// In order, with one for each finding that the change under check sets aside.
    fn notices(&self) -> BTreeSet<Notice> {
        let ignored = self.changes.accepted.iter().filter(|it| it.by == AcceptedBy::NewComment).map(|it| Notice {
            path: self.path(it.finding.site).to_owned(),
            line: self.region(it.finding.site).line,
            kind: "new-ignore",
            message: format!("this change ignores a `{}` finding: {}", it.finding.rule, it.reason),
        });
        ignored.chain(self.changes.notices.iter().cloned()).collect()
    }

    fn rule(&self, finding: &Finding) -> Option<(usize, &Rule)> {
        self.rules.iter().enumerate().find(|(_, rule)| rule.id == finding.rule)
    }

    /// Each contract once, however many compilers built it.
    fn checked(&self) -> BTreeSet<(&Path, &str)> {
        let Discovery { contracts, files, .. } = self.discovery;
        contracts.iter().map(|contract| (files[contract.file].path.as_path(), contract.name.as_str())).collect()
    }
}
