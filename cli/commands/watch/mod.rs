//! `evmgate watch`. Each chain has a thread for its blocks, one for follow-ups, one for missing traces and one for
//! the webhook.

mod blocks;
mod follow_up;
mod follower;
mod repeats;
mod store;
mod untraced;

use std::collections::BTreeSet;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::sync::Mutex;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow, ensure};
use clap::Args;
use evmgate_chain::{Backoff, Endpoint, Node, networks};

pub use self::follower::Follower;
use self::follower::Watching;
pub use self::store::Store;
use super::scan::inspect::Inspector;
use super::scan::options::{self, Options, PerChain};
use super::scan::outlet::Outlet;
use super::scan::{lock, say, say_once};
use crate::{Status, output};

/// Short, as the alert waits for it. The service is asked again later.
const SOURCE_TIMEOUT: Duration = Duration::from_millis(500);
const LONGEST_JOIN: Duration = Duration::from_secs(30);
/// How often the queues in memory are looked at.
const IDLE: Duration = Duration::from_millis(25);

#[derive(Args)]
pub struct WatchArgs {
    /// A node to follow, one for each chain (repeatable) [env: EVMGATE_RPC_URL, separated by spaces]
    #[arg(long, value_name = "URL", num_args = 1..)]
    rpc_url: Vec<String>,
    /// The folder that keeps each chain's progress, funding and unsent alerts
    #[arg(long, value_name = "DIR", default_value = ".evmgate-watch")]
    checkpoint: PathBuf,
    /// Where to start if there is no checkpoint, for all chains or one (repeatable) [default: the latest block]
    #[arg(long, value_name = "[CHAIN=]BLOCK")]
    from_block: Vec<String>,
    /// Stay this many blocks behind the latest
    #[arg(long, value_name = "N", default_value_t = 0)]
    confirmations: u64,
    /// How often to ask for a new block
    #[arg(long, value_name = "MILLISECONDS", default_value_t = 250)]
    poll_interval: u32,
    /// Count code as known once this many accounts have deployed it; 0 for never
    #[arg(long, value_name = "N", default_value_t = 5)]
    learn_after: usize,
    #[command(flatten)]
    options: Options,
}

struct Watch<'a> {
    args: &'a WatchArgs,
    inspector: Inspector,
    webhook: Option<Endpoint>,
    first_blocks: PerChain<u64>,
    chains: Mutex<BTreeSet<u64>>,
    /// How many nodes have not failed their first connection.
    hopeful: Mutex<usize>,
    /// How many chains have loaded the funding that their checkpoints hold.
    joined: Mutex<usize>,
}

pub fn run(args: &WatchArgs) -> Result<Status> {
    let endpoints = options::nodes(&args.rpc_url)?;
    let watch = Watch {
        args,
        inspector: Inspector::new(&args.options, SOURCE_TIMEOUT)?,
        webhook: args.options.webhook()?,
        first_blocks: PerChain::parse("--from-block", &args.from_block, options::block_number)?,
        chains: Mutex::default(),
        hopeful: Mutex::new(endpoints.len()),
        joined: Mutex::new(0),
    };
    thread::scope(|scope| {
        for endpoint in &endpoints {
            scope.spawn(|| or_exit(|| watch.chain(endpoint)));
        }
    });
    Ok(Status::Passed)
}

/// A watcher that goes on without one of its threads would miss alerts unnoticed. Stopping is safe at any moment.
fn or_exit(work: impl FnOnce() -> Result<()>) {
    if let Err(error) = catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| Err(anyhow!("evmgate crashed"))) {
        output::complain(&format!("{error:#}"), "");
        std::process::exit(Status::Incomplete as i32);
    }
}

impl Watch<'_> {
    fn chain(&self, endpoint: &Endpoint) -> Result<()> {
        let (args, (node, head, genesis)) = (self.args, self.connect(endpoint)?);
        let (chain, name) = (node.chain(), networks::name(node.chain()));
        ensure!(lock(&self.chains).insert(chain), "two of the nodes are of {name}; give one for each chain");
        let store = Store::open(&args.checkpoint, &Store::name(&args.checkpoint, chain, genesis)?, true)?;
        let outlet = Outlet::open(&args.options, self.webhook.clone(), &store.outbox());
        let first = self.first_blocks.get(chain).copied().unwrap_or(head.saturating_sub(args.confirmations));
        let watching = Watching { learn_after: args.learn_after };
        let follower = Follower::new(&self.inspector, &node, &store, &outlet, first, Some(watching))?;
        *lock(&self.joined) += 1;
        if !follower.is_resumed {
            follower.anchor().unwrap_or_else(|error| say(&format!("{name}: {error}")));
        }
        let next = follower.next_block();
        say(&format!(
            "Watching {name} from block {next}{}",
            if follower.is_resumed { ", where the checkpoint ends" } else { "" }
        ));
        if next > head + 1 {
            say(&format!("{name}: the node is only at block {head}; waiting for it"));
        }
        let idle = |work: &dyn Fn() -> Result<bool>| loop {
            if !work()? {
                thread::sleep(IDLE);
            }
        };
        thread::scope(|scope| {
            scope.spawn(|| {
                self.await_other_chains();
                or_exit(|| idle(&|| follower.settle_one()))
            });
            scope.spawn(|| or_exit(|| idle(&|| follower.retrace_one())));
            if let Some(webhook) = &outlet.webhook {
                scope.spawn(|| or_exit(|| idle(&|| webhook.post().map(|()| false))));
            }
            // What this fails to read is read when an alert needs it.
            scope.spawn(|| follower.recall_funding().unwrap_or_else(|error| say(&format!("{name}: {error}"))));
            or_exit(|| follower.follow(args.confirmations, Duration::from_millis(args.poll_interval.into())));
        });
        Ok(())
    }

    /// A search for funding that began before another chain had joined would find none there, and not be tried again.
    fn await_other_chains(&self) {
        let started = Instant::now();
        while *lock(&self.joined) < *lock(&self.hopeful) && started.elapsed() < LONGEST_JOIN {
            thread::sleep(IDLE);
        }
    }

    /// The node, its latest block and its genesis. One that is down is waited for, unless all are.
    fn connect(&self, endpoint: &Endpoint) -> Result<(Node, u64, Option<evmgate_chain::B256>)> {
        let open = || {
            let node = Node::open(endpoint.clone(), self.args.options.patience(), say)?;
            let node = node.hurried(true).with_traces(!self.args.options.no_traces);
            Ok::<_, evmgate_chain::Error>((node.clone(), node.head()?, node.genesis()?))
        };
        let (mut backoff, mut is_counted) = (Backoff::default(), true);
        loop {
            let error = match open() {
                Ok(connected) => {
                    *lock(&self.hopeful) += usize::from(!is_counted);
                    return Ok(connected);
                }
                Err(error) => error,
            };
            if error.fault != evmgate_chain::Fault::Busy && std::mem::take(&mut is_counted) {
                let mut hopeful = lock(&self.hopeful);
                *hopeful -= 1;
                ensure!(*hopeful > 0, error);
            }
            say_once(&format!("{error}; trying again"));
            backoff.pause(&error);
        }
    }
}
