//! Where alerts go: standard output, and a queue on disk for the webhook.

use std::io::Write;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use evmgate_chain::{Backoff, Endpoint};

use super::alert::Alert;
use super::lock;
use super::options::Format;
use crate::output;

const POST_TIMEOUT: Duration = Duration::from_secs(5);

pub struct Outlet {
    format: Format,
    webhook: Option<Endpoint>,
    /// Holds a file for each alert that the webhook has not taken.
    folder: PathBuf,
    /// Those files' numbers.
    queued: Mutex<Range<u64>>,
}

impl Outlet {
    pub fn open(format: Format, webhook: Option<Endpoint>, folder: &Path) -> Self {
        let files = folder.read_dir().into_iter().flatten().flatten();
        let numbers = files.filter_map(|file| file.file_name().to_str()?.strip_suffix(".json")?.parse().ok());
        let queued =
            numbers.map(|number: u64| number..number + 1).reduce(|a, b| a.start.min(b.start)..a.end.max(b.end));
        Self { format, webhook, folder: folder.to_owned(), queued: Mutex::new(queued.unwrap_or_default()) }
    }

    fn file(&self, number: u64) -> PathBuf {
        self.folder.join(format!("{number}.json"))
    }

    /// Once this returns, the alert cannot be lost.
    pub fn send(&self, alert: &Alert) -> Result<()> {
        let json = output::json(alert, false)?;
        let text = match self.format {
            Format::Text => &output::defuse(&alert.text()),
            Format::Json => &json,
        };
        // Unlike a report's, a closed pipe is a fault here: the checkpoint would move past alerts that nobody read.
        let mut stdout = std::io::stdout().lock();
        stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()).context("cannot write to standard output")?;
        drop(stdout);
        if self.webhook.is_some() {
            let mut queued = lock(&self.queued);
            output::write(&json, Some(&self.file(queued.end)))?;
            queued.end += 1;
        }
        Ok(())
    }

    /// Posts the queue in order. It fails if one alert is refused for `patience`.
    pub fn post(&self, patience: Duration) -> Result<()> {
        let Some(webhook) = &self.webhook else { return Ok(()) };
        loop {
            let Some(number) = lock(&self.queued).clone().next() else { return Ok(()) };
            let (file, mut backoff) = (self.file(number), Backoff::default());
            if file.exists() {
                let body = std::fs::read(&file).with_context(|| format!("{}: cannot read it", file.display()))?;
                let post = |timeout| {
                    webhook
                        .post_json(&body, timeout)
                        .and_then(|it| if it.is_success() { Ok(()) } else { Err(it.refusal()) })
                };
                while let Err(error) = post(backoff.timeout(POST_TIMEOUT)) {
                    let message = format!("the webhook at {} did not take an alert: {error}", webhook.name());
                    if backoff.elapsed() >= patience {
                        bail!(message);
                    } else if backoff.failures() == 2 {
                        super::say(&format!("{message}; trying again"));
                    }
                    backoff.pause(&error);
                }
                std::fs::remove_file(&file).with_context(|| format!("{}: cannot remove it", file.display()))?;
            }
            lock(&self.queued).start += 1;
        }
    }
}
