//! The baseline file: sorted JSON with no lines, counts or times, so that it changes only where findings do.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::Result;
use evmgate_project::{Problem, normalize};
use serde::{Deserialize, Serialize};

use super::record::Record;
use crate::output;
use crate::paths::{Paths, relative};
use crate::policy::{Named, Policies, Tree};

const FORMAT_VERSION: u64 = 2;

#[derive(Deserialize)]
struct Versioned {
    version: u64,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    version: u64,
    findings: Vec<Record>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    ignored: Vec<Record>,
}

pub struct Baseline {
    pub path: PathBuf,
    /// What the paths in the file are relative to.
    folder: PathBuf,
    pub exists: bool,
    /// Whether its format lists what comments set aside.
    pub lists_ignored: bool,
    /// With absolute paths.
    pub records: Vec<Record>,
    /// What comments set aside. These accept nothing themselves: they say which bug each comment is for.
    pub ignored: Vec<Record>,
}

fn parse(path: &Path, text: &str) -> Result<File, Problem> {
    if let Some(line) =
        text.lines().position(|line| ["<<<<<<<", "=======", ">>>>>>>"].iter().any(|it| line.starts_with(it)))
    {
        let help = "resolve the conflict; where both sides added entries, keep them all";
        return Err(Problem::new(path, format!("line {}: the baseline has merge-conflict markers", line + 1), help));
    }
    let damaged = |error| {
        let help = "restore it from git, or delete it and run `evmgate baseline`";
        Problem::new(path, format!("the baseline is damaged: {error}"), help)
    };
    match serde_json::from_str::<Versioned>(text).map_err(damaged)?.version {
        ..=FORMAT_VERSION => serde_json::from_str(text).map_err(damaged),
        version => {
            let cause =
                format!("the baseline has the newer format {version}, and this evmgate reads up to {FORMAT_VERSION}");
            Err(Problem::new(path, cause, "upgrade evmgate"))
        }
    }
}

impl Baseline {
    /// The baseline of each policy, once.
    pub fn load_all(policies: &Policies, tree: Tree, named: &Named, paths: &Paths) -> Result<Vec<Self>, Problem> {
        let mut baselines = BTreeMap::new();
        for path in policies.iter().map(|policy| &policy.baseline) {
            if baselines.contains_key(path) {
                continue;
            }
            let text = named.as_ref().map_or(tree, |named| named.1).text(path)?;
            // A file named by a flag may lie anywhere, and be moved.
            let is_above =
                |folder: &&Path| named.is_none() || folder.starts_with(&paths.root) && paths.start.starts_with(folder);
            let folder = path.parent().filter(is_above).unwrap_or(&paths.root).to_owned();
            let File { findings: mut records, mut ignored, version } =
                text.as_ref().map(|text| parse(path, text)).transpose()?.unwrap_or_default();
            records.iter_mut().chain(&mut ignored).for_each(|it| it.path = normalize(&folder.join(&it.path)));
            let (exists, lists_ignored) = (text.is_some(), version >= 2);
            baselines.insert(path, Self { path: path.clone(), folder, exists, lists_ignored, records, ignored });
        }
        Ok(baselines.into_values().collect())
    }

    /// The accepted records of all, and the ignored ones, each list with the files that its records are from.
    pub fn lists(all: &[Self]) -> [(Vec<&PathBuf>, Vec<Record>); 2] {
        let list = |of: fn(&Self) -> &Vec<Record>| {
            all.iter().flat_map(|it| of(it).iter().map(|record| (&it.path, record.clone()))).unzip()
        };
        [list(|it| &it.records), list(|it| &it.ignored)]
    }

    fn text(&self, mut findings: Vec<Record>, mut ignored: Vec<Record>) -> Result<String> {
        findings.iter_mut().chain(&mut ignored).for_each(|it| it.path = relative(&it.path, &self.folder).into());
        Ok(serde_json::to_string_pretty(&File { version: FORMAT_VERSION, findings, ignored })? + "\n")
    }

    /// A file that would say the same is left as it is.
    pub fn save(&self, mut records: Vec<Record>, mut ignored: Vec<Record>) -> Result<()> {
        for records in [&mut records, &mut ignored] {
            let place = |it: &Record| (it.path.clone(), it.contract.clone(), it.function.clone(), it.rule.clone());
            records.sort_by_cached_key(|it| (place(it), it.subject.clone(), it.code.clone()));
        }
        let text = self.text(records, ignored)?;
        if self.exists && text == self.text(self.records.clone(), self.ignored.clone())? {
            return Ok(());
        }
        // Wherever a link leads, a file that was read as a baseline is one.
        output::write(&text, Some(&dunce::canonicalize(&self.path).unwrap_or_else(|_| self.path.clone())))
    }
}
