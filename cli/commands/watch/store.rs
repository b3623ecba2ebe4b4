//! One chain's checkpoint on disk. Each file is replaced in one step, so a kill at any moment leaves a whole one.

use std::collections::VecDeque;
use std::fs::{File, TryLockError};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use evmgate_chain::{B256, Ledger};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::follow_up::FollowUp;
use super::repeats::Repeats;
use super::untraced::Retrace;
use crate::commands::scan::alert::{Alert, Severity};
use crate::output;

const VERSION: u32 = 1;

#[derive(Default, Serialize, Deserialize)]
pub struct Checkpoint {
    /// The first block that is not done.
    pub next_block: u64,
    /// The blocks before it, oldest first.
    pub recent: VecDeque<Done>,
    /// Saved before they are sent, so that none is sent that a restart could not withdraw.
    pub unsent: Vec<Alert>,
    pub follow_ups: VecDeque<FollowUp>,
    pub repeats: Repeats,
    pub tally: Tally,
    #[serde(default)]
    pub retraces: VecDeque<Retrace>,
    /// The number and hash of a block for each time that its alerts were withdrawn, as long as it can come back.
    #[serde(default)]
    pub withdrawn: Vec<(u64, B256)>,
    /// How many this process has seen.
    #[serde(skip)]
    pub reorganisations: u64,
}

#[derive(Serialize, Deserialize)]
pub struct Done {
    pub number: u64,
    pub hash: B256,
    /// What to send if the block leaves the chain.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub withdrawals: Vec<Alert>,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Tally {
    pub contracts: usize,
    pub alerts: usize,
    pub worst: Option<Severity>,
    /// Whether something could not be checked.
    pub has_gaps: bool,
    /// How many contracts the detectors left parts of out.
    #[serde(default)]
    pub partial: usize,
}

#[derive(Serialize, Deserialize)]
struct Versioned<T> {
    version: u32,
    #[serde(flatten)]
    content: T,
}

pub struct Store {
    /// The files' path without their endings.
    stem: PathBuf,
    is_kept: bool,
    _lock: File,
}

impl Store {
    /// Unless `is_kept`, only the webhook's queue is written.
    pub fn open(folder: &Path, name: &str, is_kept: bool) -> Result<Self> {
        let stem = folder.join(name);
        let path = stem.with_extension("lock");
        let lock = std::fs::create_dir_all(folder).and_then(|()| File::create(&path));
        let lock = lock.with_context(|| format!("{}: cannot keep a checkpoint in this folder", folder.display()))?;
        match lock.try_lock() {
            Err(TryLockError::WouldBlock) => {
                bail!(
                    "{}: another evmgate is using it; give this one its own --checkpoint",
                    stem.with_extension("json").display()
                )
            }
            locked => locked.with_context(|| format!("{}: cannot lock it", path.display()))?,
        }
        Ok(Self { stem, is_kept, _lock: lock })
    }

    /// Test chains and forks share ids, so the first chain seen has the plain name and any other its genesis in it.
    pub fn name(folder: &Path, chain: u64, genesis: Option<B256>) -> Result<String> {
        let Some(genesis) = genesis.map(|hash| format!("{hash:x}")) else { return Ok(chain.to_string()) };
        let path = folder.join(format!("{chain}.genesis"));
        match std::fs::read_to_string(&path) {
            Ok(first) if first.trim() != genesis => return Ok(format!("{chain}-{}", &genesis[..8])),
            Ok(_) => {}
            Err(_) => output::write(&(genesis + "\n"), Some(&path))?,
        }
        Ok(chain.to_string())
    }

    pub fn outbox(&self) -> PathBuf {
        self.stem.with_extension("outbox")
    }

    pub fn load(&self) -> Result<Option<Checkpoint>> {
        read(&self.stem.with_extension("json"))
    }

    pub fn save(&self, checkpoint: &Checkpoint) -> Result<()> {
        self.write("json", checkpoint)
    }

    pub fn load_ledger(&self) -> Result<Option<Ledger>> {
        read(&self.stem.with_extension("funding.json"))
    }

    /// It is large and seldom changes, so it has a file of its own.
    pub fn save_ledger(&self, ledger: &mut Ledger) -> Result<()> {
        if ledger.is_changed {
            self.write("funding.json", &*ledger)?;
            ledger.is_changed = false;
        }
        Ok(())
    }

    fn write(&self, ending: &str, content: impl Serialize) -> Result<()> {
        if !self.is_kept {
            return Ok(());
        }
        let (path, bytes) =
            (self.stem.with_extension(ending), serde_json::to_vec(&Versioned { version: VERSION, content })?);
        output::replace_file(&path, &bytes).with_context(|| format!("{}: cannot write it", path.display()))
    }

    /// After a finished scan, so that the same command scans again rather than pass.
    pub fn remove(&self) -> Result<()> {
        for path in
            ["funding.json", "json"].map(|ending| self.stem.with_extension(ending)).iter().filter(|it| it.exists())
        {
            std::fs::remove_file(path).with_context(|| format!("{}: cannot remove it", path.display()))?;
        }
        Ok(())
    }
}

fn read<T: DeserializeOwned>(path: &Path) -> Result<Option<T>> {
    let bytes = match std::fs::read(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
        bytes => bytes.with_context(|| format!("{}: cannot read it", path.display()))?,
    };
    let damaged = || format!("{}: it is damaged; restore it, or remove it and give --from-block", path.display());
    let Versioned::<serde::de::IgnoredAny> { version, .. } = serde_json::from_slice(&bytes).with_context(damaged)?;
    ensure!(version <= VERSION, "{}: it has version {version}, which needs a newer evmgate", path.display());
    serde_json::from_slice(&bytes).with_context(damaged)
}
