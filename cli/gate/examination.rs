//! The findings of one version of the code, with their identities.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use anyhow::Result;
use evmgate_project::{Discovery, Request, is_source_file, load_loose};

use super::record::{Record, Sources};
use super::{Scope, Verdict};
use crate::analysis::INCOMPLETE;
use crate::cache::Outcomes;
use crate::detect::Sighting;
use crate::finding::{self, Finding, Level, Rule};
use crate::host::{catalogue, unloaded};

const BATCH: usize = 4096;

pub struct Examination {
    pub discovery: Discovery,
    pub rules: Vec<Rule>,
    pub records: Vec<Record>,
    /// For each record, what the detectors reported.
    pub sightings: Vec<Vec<Sighting>>,
    /// Each with the index of its record.
    pub findings: Vec<(Finding, usize)>,
}

impl Examination {
    pub fn of(mut discovery: Discovery, scope: &Scope) -> Result<Self> {
        let mut sightings = scope.detectors.detect_built_in(&mut discovery, &scope.policies)?;
        sightings.extend(scope.detectors.detect_loaded(&mut discovery, &scope.policies));
        Ok(Self::identify(discovery, sightings, scope))
    }

    /// Also examines the scope's files outside projects. There can be gigabytes of those, so their code is loaded,
    /// checked and dropped in batches.
    pub fn with_loose(mut discovery: Discovery, scope: &Scope) -> Result<Self> {
        let mut sightings = scope.detectors.detect_built_in(&mut discovery, &scope.policies)?;
        let mut follows_code = false;
        let mut batches = scope.found.loose.chunks(BATCH);
        while let Some(files) = batches.next() {
            let mut batch = load_loose(files, follows_code);
            follows_code |= !batch.contracts.is_empty();
            let mut is_needed = vec![false; batch.files.len()];
            for mut sighting in scope.detectors.detect_built_in(&mut batch, &scope.policies)? {
                is_needed[sighting.finding.site.file] = scope.compares;
                sighting
                    .finding
                    .files()
                    .chain(&mut sighting.contract_file)
                    .for_each(|file| *file += discovery.files.len());
                sightings.push(sighting);
            }
            if batches.len() > 0 {
                unloaded::drop_code(&mut batch, |file| !is_needed[file]);
            }
            discovery.append(batch);
        }
        let loaded = scope.detectors.detect_loaded(&mut discovery, &scope.policies);
        let needed: BTreeSet<usize> = loaded.iter().filter(|_| scope.compares).map(|it| it.finding.site.file).collect();
        unloaded::restore_code(&mut discovery, |file| needed.contains(&file));
        sightings.extend(loaded);
        Ok(Self::identify(discovery, sightings, scope))
    }

    fn identify(discovery: Discovery, sightings: Vec<Sighting>, scope: &Scope) -> Self {
        scope.detectors.cache.iter().for_each(Outcomes::save);
        let files = &discovery.files;
        let merged = finding::merge(sightings.iter().map(|it| it.finding.clone()).collect(), files);

        let site = |Finding { site, rule, subject, .. }: &Finding| {
            (&files[site.file].path, site.start, site.end, site.pc, rule.clone(), subject.clone())
        };
        let mut sites: BTreeMap<_, (Vec<&Finding>, Vec<Sighting>)> = BTreeMap::new();
        merged.iter().for_each(|finding| sites.entry(site(finding)).or_default().0.push(finding));
        for sighting in sightings {
            sites.entry(site(&sighting.finding)).and_modify(|(_, sightings)| sightings.push(sighting));
        }
        let (sources, mut records, mut sightings, mut findings) = (Sources::new(files), vec![], vec![], vec![]);
        for (merged, seen) in sites.into_values() {
            findings.extend(merged.iter().map(|&finding| (finding.clone(), records.len())));
            records.push(sources.record(&merged, &seen));
            sightings.push(seen);
        }
        if scope.compares {
            super::basis::describe(&mut records, &sightings, &discovery, scope.detectors.hides_notes);
        }
        let rules = catalogue(&scope.detectors.roster.detectors)
            .into_iter()
            .filter(|rule| scope.args.chooses(&rule.id))
            .collect();
        Self { discovery, rules, records, sightings, findings }
    }

    pub fn finish(self, verdict: Verdict) -> Verdict {
        Verdict { discovery: self.discovery, rules: self.rules, ..verdict }
    }

    pub fn is_complete(&self) -> bool {
        self.discovery.problems.is_empty()
    }

    /// The level under the settings; `None` if the rule is off there.
    pub fn level(&self, finding: &Finding, scope: &Scope) -> Option<Level> {
        let path = &self.discovery.files[finding.site.file].path;
        scope.policies.of(path).settings.level(finding, self.rules.iter().find(|it| it.id == finding.rule), path)
    }

    /// Whether every detector of the rule ran, and ran to its end.
    pub fn applied(&self, rule: &str, scope: &Scope) -> bool {
        let mut owners =
            scope.detectors.roster.detectors.iter().filter(|it| it.rules.iter().any(|own| own.id == rule)).peekable();
        self.is_complete()
            && scope.args.chooses(rule)
            && (rule == INCOMPLETE || owners.peek().is_some())
            && owners.all(|detector| detector.is_selected(&scope.args.detectors, &[]))
    }

    /// Whether a finding in this file, or where this file was, would have been seen.
    pub fn looked_in(&self, path: &Path, exists: bool, scope: &Scope) -> bool {
        let Discovery { files, skipped, .. } = &self.discovery;
        let is_in_project = |request: &Request| request.parts.iter().any(|part| path.starts_with(part));
        let is_whole = |request: &Request| request.parts.contains(&request.root) && path.starts_with(&request.root);
        let projects = || scope.found.projects.iter();
        let is_skipped = || skipped.iter().any(|it| it.name.is_empty() && path.starts_with(&it.path));
        match (is_source_file(path), exists) {
            (true, true) => projects().any(is_in_project) && !is_skipped(),
            // It may have moved to a part of its project that was not asked about.
            (true, false) => {
                !is_skipped()
                    && (projects().any(is_whole)
                        || scope.is_named(path) && !projects().any(|it| path.starts_with(&it.root)))
            }
            (false, true) => files.iter().any(|file| file.path == path),
            (false, false) => !scope.found.loose.is_empty() && scope.is_named(path),
        }
    }

    /// Whether this run would have seen an earlier finding, were it still there.
    pub fn looked_for(&self, record: &Record, exists: bool, scope: &Scope) -> bool {
        self.applied(&record.rule, scope)
            && record.plugins.iter().all(|plugin| scope.detectors.roster.has(plugin))
            && self.looked_in(&record.path, exists, scope)
    }
}
