//! Where alerts go: standard output, and the webhook.

use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result};
use evmgate_chain::Endpoint;

use super::alert::Alert;
use super::options::{Format, Options};
use super::webhook::Webhook;
use crate::output;

pub struct Outlet {
    format: Format,
    pub webhook: Option<Webhook>,
}

impl Outlet {
    /// `folder` is for the webhook's queue.
    pub fn open(options: &Options, webhook: Option<Endpoint>, folder: &Path) -> Self {
        Self { format: options.format, webhook: webhook.map(|it| Webhook::open(it, folder, options.patience())) }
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
        self.webhook.as_ref().map_or(Ok(()), |webhook| webhook.push(alert, &json))
    }
}
