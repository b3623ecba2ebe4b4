//! A running `evmgate watch`.

use std::io::{BufRead, BufReader, Read};
use std::path::Path;
use std::process::{Child, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use serde_json::Value;

use crate::tools::evmgate;

/// Only a failing test waits this long.
pub const DEADLINE: Duration = Duration::from_secs(60);

/// Dropping it kills it with no warning, as `kill -9` does.
pub struct Watcher {
    process: Child,
    alerts: Receiver<String>,
    messages: Receiver<String>,
}

fn lines(pipe: impl Read + Send + 'static) -> Receiver<String> {
    let (sender, receiver) = channel();
    std::thread::spawn(move || {
        BufReader::new(pipe).lines().map_while(Result::ok).try_for_each(|line| sender.send(line))
    });
    receiver
}

impl Watcher {
    /// Returns once a chain is being watched.
    pub fn start(folder: &Path, url: &str, args: &[&str]) -> Self {
        let mut watch = evmgate(folder);
        watch
            .args(["watch", "--rpc-url", url, "--format", "json", "--detector", "tfidf", "--poll-interval", "20"])
            .args(args);
        let mut process = watch.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let (alerts, messages) = (lines(process.stdout.take().unwrap()), lines(process.stderr.take().unwrap()));
        let watcher = Self { process, alerts, messages };
        watcher.hears("Watching");
        watcher
    }

    /// The messages up to the first that holds `text`.
    #[track_caller]
    pub fn hears(&self, text: &str) -> String {
        let mut heard = String::new();
        while !heard.contains(text) {
            let Ok(line) = self.messages.recv_timeout(DEADLINE) else { panic!("no `{text}` in:\n{heard}") };
            heard += &(line + "\n");
        }
        heard
    }

    #[track_caller]
    pub fn next(&self) -> Value {
        let Ok(line) = self.alerts.recv_timeout(DEADLINE) else {
            panic!("no alert came:\n{}", self.messages.try_iter().collect::<Vec<_>>().join("\n"))
        };
        serde_json::from_str(&line).unwrap()
    }

    /// The whole alerts that it had printed and that were not read yet.
    pub fn kill(mut self) -> Vec<Value> {
        self.process.kill().unwrap();
        self.alerts.iter().filter_map(|line| serde_json::from_str(&line).ok()).collect()
    }

    /// The next alert, which must be this one.
    #[track_caller]
    pub fn expect(&self, status: &str, name: &str, address: &str) -> Value {
        let alert = self.next();
        assert_eq!([&alert["status"], &alert["alert"], &alert["address"]], [status, name, address], "{alert}");
        alert
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}
