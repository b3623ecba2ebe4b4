//! The webhook, and the queue on disk of what it has not taken.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use evmgate_chain::{Backoff, Endpoint, Error, Fault};

use super::alert::Alert;
use super::{chat, lock, say};
use crate::output;

const POST_TIMEOUT: Duration = Duration::from_secs(5);
/// The statuses that blame the body, rather than the address or the server.
const BAD_BODY: [u16; 4] = [400, 413, 415, 422];
const TOO_MANY_REQUESTS: u16 = 429;
const LONGEST_PAUSE: Duration = Duration::from_secs(3600);
/// How long one alert may hold back the later ones.
const LONGEST_HOLD: Duration = Duration::from_secs(10);
/// How many later alerts `scan` offers to a webhook that takes none, before it gives up.
const LAST_OFFERS: u32 = 8;

pub struct Webhook {
    endpoint: Endpoint,
    /// Holds a file for each queued alert.
    folder: PathBuf,
    patience: Duration,
    queue: Mutex<Queue>,
}

#[derive(Default)]
struct Queue {
    /// By their files' numbers, which is their order.
    waiting: BTreeMap<u64, Queued>,
    /// Refused while the webhook was up. They hold nothing back, and are offered again now and then.
    set_aside: BTreeMap<u64, Queued>,
    next: u64,
    /// The latest alert that was taken.
    taken: u64,
}

struct Queued {
    id: String,
    failures: u32,
    due: Instant,
}

struct Refusal {
    error: Error,
    status: Option<u16>,
}

impl Queued {
    fn new(id: String) -> Self {
        Self { id, failures: 0, due: Instant::now() }
    }
}

impl Webhook {
    pub fn open(endpoint: Endpoint, folder: &Path, patience: Duration) -> Self {
        let mut queue = Queue::default();
        for file in folder.read_dir().into_iter().flatten().flatten() {
            let name = file.file_name().to_string_lossy().into_owned();
            let Some((Ok(number), ending)) = name.split_once('.').map(|it| (it.0.parse::<u64>(), it.1)) else {
                continue;
            };
            let alerts = match ending {
                "json" => &mut queue.waiting,
                "refused.json" => &mut queue.set_aside,
                _ => continue,
            };
            let alert = std::fs::read(file.path()).ok().and_then(|it| serde_json::from_slice::<Alert>(&it).ok());
            alerts.insert(number, Queued::new(alert.map_or(name, |alert| alert.id)));
            queue.next = queue.next.max(number + 1);
        }
        Self { endpoint, folder: folder.to_owned(), patience, queue: Mutex::new(queue) }
    }

    fn file(&self, number: u64, is_set_aside: bool) -> PathBuf {
        self.folder.join(format!("{number}{}.json", if is_set_aside { ".refused" } else { "" }))
    }

    pub fn push(&self, alert: &Alert, json: &str) -> Result<()> {
        let mut queue = lock(&self.queue);
        let number = queue.next;
        output::write(json, Some(&self.file(number, false)))?;
        queue.waiting.insert(number, Queued::new(alert.id.clone()));
        queue.next += 1;
        Ok(())
    }

    fn first(&self) -> Option<u64> {
        lock(&self.queue).waiting.keys().next().copied()
    }

    /// Posts the queue in order, up to the first refusal.
    pub fn post_at_once(&self) -> Result<()> {
        while let Some(number) = self.first()
            && self.offer(number)?.is_ok()
        {}
        Ok(())
    }

    /// Posts the queue, however long the webhook is down.
    pub fn post(&self) -> Result<()> {
        self.post_within(u32::MAX)
    }

    /// Posts the queue, and fails if anything is left in it.
    pub fn finish(&self) -> Result<()> {
        self.post_within(LAST_OFFERS)?;
        let left = lock(&self.queue).set_aside.len();
        ensure!(left == 0, "the webhook at {} did not take {}", self.endpoint.name(), output::counted(left, "alert"));
        Ok(())
    }

    fn post_within(&self, offers: u32) -> Result<()> {
        loop {
            let is_due = |(_, queued): &(&u64, &Queued)| queued.due <= Instant::now();
            if let Some(number) = self.first() {
                self.insist(number, offers)?;
            } else if let Some(number) = { lock(&self.queue).set_aside.iter().find(is_due).map(|it| *it.0) } {
                // It was reported when it was set aside.
                let _ = self.offer(number)?;
            } else {
                return Ok(());
            }
        }
    }

    /// Offers an alert until it is taken or set aside. A status such as 403 or 500 may mean this alert or all of them,
    /// so after a while up to `offers` later ones are tried to tell which.
    fn insist(&self, number: u64, mut offers: u32) -> Result<()> {
        let (mut backoff, is_limited) = (Backoff::default(), offers != u32::MAX);
        while let Err(Refusal { error, status }) = self.offer(number)? {
            let message = format!("the webhook at {} did not take an alert: {error}", self.endpoint.name());
            let may_be_its_fault = error.fault != Fault::Unreachable && status != Some(TOO_MANY_REQUESTS);
            let is_bad = status.is_some_and(|status| BAD_BODY.contains(&status)) && backoff.failures() >= 2;
            if is_bad || may_be_its_fault && number < lock(&self.queue).taken {
                return self.set_aside(number, &message);
            }
            if backoff.elapsed() >= self.patience.min(LONGEST_HOLD) {
                let later = self.least_tried_after(number).filter(|_| may_be_its_fault && offers > 0);
                match later {
                    Some(later) if self.offer(later)?.is_ok() => continue,
                    Some(_) => offers -= u32::from(is_limited),
                    None if is_limited && backoff.elapsed() >= self.patience => bail!(message),
                    None => {}
                }
            }
            if backoff.failures() == 2 {
                say(&format!("{message}; trying again"));
            }
            backoff.pause(&error);
        }
        Ok(())
    }

    /// Never an update or withdrawal that would overtake its own alert.
    fn least_tried_after(&self, first: u64) -> Option<u64> {
        let (queue, mut ids) = (lock(&self.queue), std::collections::HashSet::new());
        let free = queue.waiting.iter().filter(|(number, queued)| ids.insert(&queued.id) && **number > first);
        free.min_by_key(|(_, queued)| queued.failures).map(|(&number, _)| number)
    }

    fn set_aside(&self, number: u64, message: &str) -> Result<()> {
        let (mut queue, file) = (lock(&self.queue), self.file(number, true));
        std::fs::rename(self.file(number, false), &file)
            .with_context(|| format!("{}: cannot write it", file.display()))?;
        let queued = queue.waiting.remove(&number);
        queue.set_aside.extend(queued.map(|queued| (number, queued)));
        output::complain(&format!("{message}; it is kept in {}, and later alerts go first", file.display()), "");
        Ok(())
    }

    /// One request. The outer error is the disk's.
    fn offer(&self, number: u64) -> Result<Result<(), Refusal>> {
        let (is_set_aside, failures) = match &*lock(&self.queue) {
            queue if queue.waiting.contains_key(&number) => (false, queue.waiting[&number].failures),
            queue => (true, queue.set_aside[&number].failures),
        };
        let file = self.file(number, is_set_aside);
        let answer = match std::fs::read(&file) {
            // Removing the file is how a user drops an alert.
            Err(error) if error.kind() == std::io::ErrorKind::NotFound => {
                let mut queue = lock(&self.queue);
                queue.waiting.remove(&number).or_else(|| queue.set_aside.remove(&number));
                return Ok(Ok(()));
            }
            read => self.request(&read.with_context(|| format!("{}: cannot read it", file.display()))?, failures),
        };
        let queue = &mut *lock(&self.queue);
        let alerts = if is_set_aside { &mut queue.set_aside } else { &mut queue.waiting };
        let mut queued = alerts.remove(&number).expect("only this thread removes alerts");
        if answer.is_err() {
            queued.failures += 1;
            queued.due = Instant::now() + LONGEST_PAUSE.min(Duration::from_secs(1 << queued.failures.min(16)));
            alerts.insert(number, queued);
            return Ok(answer);
        }
        queue.taken = queue.taken.max(number);
        // An alert must not arrive after its own update or withdrawal.
        let outdated = queue.set_aside.extract_if(..number, |_, earlier| earlier.id == queued.id);
        for file in outdated.map(|(number, _)| self.file(number, true)).chain([file]).filter(|file| file.exists()) {
            std::fs::remove_file(&file).with_context(|| format!("{}: cannot remove it", file.display()))?;
        }
        Ok(answer)
    }

    fn request(&self, alert: &[u8], failures: u32) -> Result<(), Refusal> {
        let damaged = |_| Refusal { error: Error::new(Fault::Other, "its file is damaged"), status: Some(BAD_BODY[0]) };
        let reply = self
            .endpoint
            .post_json(chat::post(alert).map_err(damaged)?.as_bytes(), POST_TIMEOUT * (1 << failures.min(3)));
        match reply.map_err(|error| Refusal { error, status: None })? {
            reply if reply.is_success() => Ok(()),
            reply => Err(Refusal { error: reply.refusal(), status: Some(reply.status) }),
        }
    }
}
