//! A loaded library runs in a worker, which is evmgate started again, so that its crash, hang or output cannot harm
//! the check. The worker lifts for itself and appends its results to a file, one JSON record a line.

use std::fs::File;
use std::io::{Read, Seek, Write};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use evmgate_project::{Discovery, Problem};

use serde::{Deserialize, Serialize};

use super::{Brief, Description, Plugin, unloaded};
use crate::analysis::{self, Outcome};
use crate::{Status, threads};

const SHOWN_LINES: usize = 10;

#[derive(Serialize, Deserialize)]
pub struct Job<Contracts> {
    pub library: PathBuf,
    pub jobs: Option<NonZeroUsize>,
    pub brief: Brief,
    pub discovery: Contracts,
}

impl<'a> Job<&'a Discovery> {
    /// With none of a team's files.
    pub fn plain(library: &Path, discovery: &'a Discovery) -> Result<Self> {
        let library = std::path::absolute(library)?;
        Ok(Self { library, jobs: None, brief: Brief::default(), discovery })
    }
}

#[derive(Serialize, Deserialize)]
enum Record {
    Refused(String),
    Described(Description),
    /// The index of a contract, and its outcome.
    Checked(usize, Outcome),
    /// Without this, a plugin that calls `exit(0)` would pass.
    End,
}

/// The worker's side. The job, and which of its contracts to check, are its standard input.
pub fn serve(results: &Path) -> Result<Status> {
    let (job, indices): (Job<Discovery>, Vec<usize>) =
        serde_json::from_str(&std::io::read_to_string(std::io::stdin())?)?;
    let results = Mutex::new(File::options().append(true).open(results)?);
    let send = |record: Record| -> Result<()> {
        let line = serde_json::to_string(&record)? + "\n";
        Ok(results.lock().unwrap_or_else(PoisonError::into_inner).write_all(line.as_bytes())?)
    };
    threads::configure(job.jobs)?;
    match Plugin::load(&job.library) {
        Err(error) => send(Record::Refused(format!("{error:#}")))?,
        Ok(mut plugin) => {
            plugin.brief = job.brief.clone();
            send(Record::Described(plugin.description.clone()))?;
            let check = |turn: usize| {
                let (discovery, index) = (&job.discovery, indices[turn]);
                let outcome =
                    unloaded::with_code(discovery, index, |it| analysis::check(it, discovery, &[&plugin], false));
                let failed = |problem| Outcome { findings: Vec::new(), problems: vec![problem] };
                send(Record::Checked(index, outcome.unwrap_or_else(failed)))
            };
            threads::map(indices.len(), check).into_iter().collect::<Result<()>>()?;
        }
    }
    send(Record::End)?;
    Ok(Status::Passed)
}

/// Asks a library what it is.
pub fn describe(library: &Path, timeout: Duration) -> Result<Description, Problem> {
    let refusal = |cause: String| Problem::new(library, cause, "");
    let nothing = Discovery::default();
    let (description, outcome) = run(&Job::plain(library, &nothing).map_err(|it| refusal(it.to_string()))?, timeout);
    match outcome.problems.into_iter().next() {
        Some(problem) => Err(problem),
        None => description.ok_or_else(|| refusal("the plugin did not describe itself".to_owned())),
    }
}

/// The host's side: what the plugin is, if it loaded, and all that it found before any failure.
pub fn run(job: &Job<&Discovery>, timeout: Duration) -> (Option<Description>, Outcome) {
    run_on(job, &Vec::from_iter(0..job.discovery.contracts.len()), timeout)
}

/// As `run`, for these contracts. The plugin can still ask about the others.
pub fn run_on(job: &Job<&Discovery>, indices: &[usize], timeout: Duration) -> (Option<Description>, Outcome) {
    let (mut description, mut checked) = (None, Vec::new());
    let ended = collect(job, indices, timeout, &mut description, &mut checked);
    checked.sort_by_key(|(index, _)| *index);
    let mut outcome = Outcome::default();
    outcome.extend(checked.into_iter().map(|(_, outcome)| outcome));
    if let Err(error) = ended {
        let name = description.as_ref().map_or_else(String::new, |it| format!(" `{}`", it.name));
        let help = "give `--plugin` a working plugin built for this evmgate, or leave it out";
        outcome.problems.push(Problem::new(
            &job.library,
            format!("the plugin{name} did not run to its end: {error:#}"),
            help,
        ));
    }
    (description, outcome)
}

fn collect(
    job: &Job<&Discovery>,
    indices: &[usize],
    timeout: Duration,
    description: &mut Option<Description>,
    checked: &mut Vec<(usize, Outcome)>,
) -> Result<()> {
    job.library.metadata().context("cannot read it")?;
    // The job holds the user's sources. A file with no name is seen by nobody else, and outlasts no interruption.
    let mut input = tempfile::tempfile().context("cannot make a temporary file")?;
    input.write_all(&serde_json::to_vec(&(job, indices))?)?;
    input.rewind()?;
    let (results, mut log) = (tempfile::NamedTempFile::new()?, tempfile::tempfile()?);
    let mut command = Command::new(std::env::current_exe()?);
    command.arg("plugin-worker").arg(results.path()).stdin(input).stdout(log.try_clone()?).stderr(log.try_clone()?);
    let status = wait(&mut command.spawn().context("cannot start its worker")?, results.as_file(), timeout)?;
    let records = std::fs::read(results.path())?;
    for record in serde_json::Deserializer::from_slice(&records).into_iter().map_while(Result::ok) {
        match record {
            Record::Refused(reason) => bail!(reason),
            Record::Described(described) => *description = Some(described),
            Record::Checked(index, outcome) => checked.push((index, outcome)),
            Record::End => return Ok(()),
        }
    }
    let mut printed = Vec::new();
    log.rewind()?;
    log.read_to_end(&mut printed)?;
    let log = String::from_utf8_lossy(&printed);
    let lines: Vec<&str> = log.lines().collect();
    let tail: String = lines[lines.len().saturating_sub(SHOWN_LINES)..].iter().flat_map(|line| ["\n", line]).collect();
    match status {
        Some(status) => bail!("it crashed or exited early ({status}){tail}"),
        None => bail!(
            "it finished no contract for {} s and was stopped; `--plugin-timeout` sets that limit{tail}",
            timeout.as_secs()
        ),
    }
}

/// `None` if the worker had to be stopped.
fn wait(child: &mut Child, results: &File, timeout: Duration) -> Result<Option<ExitStatus>> {
    let (mut size, mut grown_at) = (0, Instant::now());
    loop {
        if let Some(status) = child.try_wait()? {
            return Ok(Some(status));
        }
        if std::mem::replace(&mut size, results.metadata()?.len()) != size {
            grown_at = Instant::now();
        } else if grown_at.elapsed() > timeout {
            child.kill()?;
            child.wait()?;
            return Ok(None);
        }
        std::thread::sleep(Duration::from_millis(1));
    }
}
