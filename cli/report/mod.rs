//! The result of a check, in each format. The same input gives the same bytes.

mod json;
mod sarif;
mod summary;
mod text;

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::Result;
use evmgate_project::Discovery;
pub use summary::summary;

use crate::args::Format;
use crate::finding::{Finding, Place, Rule};
use crate::paths::Paths;
use crate::places::Region;

pub struct Report<'a> {
    pub findings: &'a [Finding],
    /// How many findings are below the level shown.
    pub hidden: usize,
    /// Holds the rule of every finding.
    pub rules: &'a [Rule],
    pub discovery: &'a Discovery,
    pub paths: &'a Paths,
}

impl<'a> Report<'a> {
    pub fn new(
        findings: &'a [Finding],
        hidden: usize,
        rules: &'a [Rule],
        discovery: &'a Discovery,
        paths: &'a Paths,
    ) -> Self {
        Self { findings, hidden, rules, discovery, paths }
    }

    pub fn render(&self, format: Format) -> Result<String> {
        match format {
            Format::Text => Ok(text::text(self)),
            Format::Json => json::json(self),
            Format::Sarif => sarif::sarif(self),
        }
    }

    fn path(&self, place: Place) -> &Path {
        &self.discovery.files[place.file].path
    }

    fn region(&self, place: Place) -> Region {
        Region::of(place, &self.discovery.files)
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
