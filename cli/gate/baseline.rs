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

const FORMAT_VERSION: u64 = 1;

#[derive(Deserialize)]
struct Versioned {
    version: u64,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    version: u64,
    findings: Vec<Record>,
}

pub struct Baseline {
    pub path: PathBuf,
    /// What the paths in the file are relative to.
    folder: PathBuf,
    pub exists: bool,
    /// With absolute paths.
    pub records: Vec<Record>,
}

pub fn parse(path: &Path, text: &str) -> Result<Vec<Record>, Problem> {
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
        ..=FORMAT_VERSION => Ok(serde_json::from_str::<File>(text).map_err(damaged)?.findings),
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
            let mut records = text.as_ref().map(|text| parse(path, text)).transpose()?.unwrap_or_default();
            records.iter_mut().for_each(|record| record.path = normalize(&folder.join(&record.path)));
            baselines.insert(path, Self { path: path.clone(), folder, exists: text.is_some(), records });
        }
        Ok(baselines.into_values().collect())
    }

    /// A file that would say the same is left as it is.
    pub fn save(&self, mut records: Vec<Record>) -> Result<()> {
        let sort = |records: &mut Vec<Record>| {
            let place = |it: &Record| (it.path.clone(), it.contract.clone(), it.function.clone(), it.rule.clone());
            records.sort_by_cached_key(|it| (place(it), it.subject.clone(), it.code.clone()));
        };
        sort(&mut records);
        if self.exists && records == self.records {
            return Ok(());
        }
        records.iter_mut().for_each(|record| record.path = relative(&record.path, &self.folder).into());
        let text = serde_json::to_string_pretty(&File { version: FORMAT_VERSION, findings: records })? + "\n";
        output::write(&text, Some(&self.path))
    }
}
