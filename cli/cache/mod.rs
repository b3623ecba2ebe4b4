//! Remembers what the built-in detectors found in each contract, under a hash of all that bears on it.

mod key;
mod shelf;

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, PoisonError};

use evmgate_project::{Contract, Found, SourceFile};
use serde_json::value::RawValue;

use self::key::{Key, Keys};
pub use self::shelf::keep_newest;
use crate::analysis::Outcome;
use crate::finding::Finding;
use crate::host::{Brief, Plugin};
use crate::paths::Paths;

/// Of the contracts that a run did not meet, this many are kept for other branches and settings.
const MOST_UNUSED: usize = 1000;
/// Bytes of findings that one run adds. What it finds after that is not remembered.
const MOST_ADDED: usize = 16 << 20;

pub struct Outcomes {
    file: PathBuf,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    /// Each with how many saves have passed since it was used.
    entries: HashMap<Key, (u32, Box<RawValue>)>,
    added: usize,
    is_changed: bool,
}

/// The cache, for one set of detectors and source files.
pub struct Keyed<'a> {
    outcomes: &'a Outcomes,
    keys: Keys<'a>,
}

impl Outcomes {
    /// `None` if there is no safe place for it.
    pub fn open(found: &Found, paths: &Paths) -> Option<Self> {
        let file = shelf::folder(found, paths)?.join(key::of_program(&paths.start)?);
        let stored: Option<HashMap<Key, (u32, Box<RawValue>)>> =
            shelf::read(&file).and_then(|bytes| serde_json::from_slice(&bytes).ok());
        let mut entries = stored.unwrap_or_default();
        entries.values_mut().for_each(|(age, _)| *age = age.saturating_add(1));
        Some(Self { file, state: Mutex::new(State { entries, ..State::default() }) })
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn keyed<'a>(&'a self, plugins: &[&Plugin], brief: &Brief, files: &'a [SourceFile]) -> Keyed<'a> {
        Keyed { outcomes: self, keys: Keys::new(plugins, brief, files) }
    }

    /// A cache that cannot be written costs only time.
    pub fn save(&self) {
        let mut state = self.state();
        if !std::mem::take(&mut state.is_changed) {
            return;
        }
        let mut entries: Vec<_> = state.entries.iter().collect();
        entries.sort_by_key(|(_, (age, _))| *age);
        entries.truncate(entries.partition_point(|(_, (age, _))| *age == 0) + MOST_UNUSED);
        _ = serde_json::to_vec(&HashMap::<_, _>::from_iter(entries)).map(|bytes| shelf::write(&self.file, &bytes));
    }
}

impl Keyed<'_> {
    pub fn get(&self, contract: &Contract, analyse: impl FnOnce() -> Outcome) -> Outcome {
        // Findings are stored with the places of their files in this list.
        let (key, files) = self.keys.of(contract);
        let stored = self.outcomes.state().entries.get_mut(&key).and_then(|(age, findings)| {
            *age = 0;
            serde_json::from_str::<Vec<Finding>>(findings.get()).ok()
        });
        if let Some(mut findings) = stored {
            findings.iter_mut().flat_map(Finding::files).for_each(|file| *file = files[*file]);
            return Outcome { findings, problems: Vec::new() };
        }
        let outcome = analyse();
        let mut findings = outcome.findings.clone();
        let mut places = findings.iter_mut().flat_map(Finding::files);
        let is_whole = outcome.problems.is_empty()
            && places.all(|file| files.iter().position(|own| own == file).map(|place| *file = place).is_some());
        drop(places);
        if let (true, Ok(findings)) = (is_whole, serde_json::value::to_raw_value(&findings)) {
            let mut state = self.outcomes.state();
            state.added += key.len() + findings.get().len();
            if state.added <= MOST_ADDED {
                state.entries.insert(key, (0, findings));
                state.is_changed = true;
            }
        }
        outcome
    }
}
