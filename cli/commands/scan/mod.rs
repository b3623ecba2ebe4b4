//! `evmgate scan`, and what `watch` shares with it.

pub mod alert;
mod chat;
mod detectors;
pub mod flood;
pub mod inspect;
mod mentions;
pub mod options;
pub mod outlet;
pub mod webhook;

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::str::FromStr;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};
use clap::Args;
use evmgate_chain::{Address, At, B256, Node, is_delegation, networks};

pub use self::detectors::may_create;
use self::inspect::{Inspector, Origin};
use self::options::{Options, block_number};
use self::webhook::Webhook;
use super::watch::{Follower, Store};
use crate::args::FailOn;
use crate::{Status, output, secrets, threads};

const SOURCE_TIMEOUT: Duration = Duration::from_secs(10);

#[derive(Args)]
#[command(after_help = "Exit status: 0 passed; 1 an alert at or above --fail-on; 2 the scan is not complete.")]
pub struct ScanArgs {
    /// An address, or a transaction's hash for the contracts that it made
    #[arg(value_name = "TARGET", conflicts_with_all = ["from_block", "to_block", "shard", "checkpoint"])]
    targets: Vec<String>,
    /// The node to read [env: EVMGATE_RPC_URL]
    #[arg(long, value_name = "URL")]
    rpc_url: Option<String>,
    /// A node of another chain on which to look for a deployer's funding too (repeatable)
    #[arg(long, value_name = "URL")]
    funding_rpc_url: Vec<String>,
    /// Scan the contracts made from this block on
    #[arg(long, value_name = "BLOCK", value_parser = block_number)]
    from_block: Option<u64>,
    /// The last block to scan [default: latest]
    #[arg(long, value_name = "BLOCK")]
    to_block: Option<String>,
    /// Scan only the I-th of N equal parts of the range, counting from 1
    #[arg(long, value_name = "I/N", requires = "to_block")]
    shard: Option<Shard>,
    /// Keep progress in this folder, so that the same command goes on where it was stopped
    #[arg(long, value_name = "DIR")]
    checkpoint: Option<PathBuf>,
    /// Exit with 1 on an alert of this level or above: `error` is high or critical, `warning` medium
    #[arg(long, value_enum, value_name = "LEVEL", default_value_t = FailOn::Error)]
    fail_on: FailOn,
    #[command(flatten)]
    options: Options,
}

#[derive(Clone, Copy)]
struct Shard(u64, u64);

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let shard =
            text.split_once('/').and_then(|(index, count)| Some(Self(index.parse().ok()?, count.parse().ok()?)));
        shard.filter(|Self(index, count)| (1..=*count).contains(index)).ok_or("it must be I/N, with I from 1 to N")
    }
}

enum Target {
    Address(Address),
    Transaction(B256),
}

impl Target {
    fn parse(text: &str) -> Result<Self> {
        let digits = text.trim().to_lowercase();
        let target = digits.parse().map(Self::Address).or_else(|_| digits.parse().map(Self::Transaction));
        target.map_err(|_| {
            anyhow!("`{}` is neither an address (40 hex digits) nor a transaction's hash (64)", secrets::masked(text))
        })
    }
}

pub fn run(args: &ScanArgs) -> Result<Status> {
    ensure!(!args.targets.is_empty() || args.from_block.is_some(), "name an address, a transaction or --from-block");
    let targets: Vec<Target> = args.targets.iter().map(|text| Target::parse(text)).collect::<Result<_>>()?;
    let (endpoints, webhook) = (options::nodes(args.rpc_url.as_slice())?, args.options.webhook()?);
    ensure!(endpoints.len() == 1, "`scan` reads one node: name it with --rpc-url");
    let mut inspector = Inspector::new(&args.options, SOURCE_TIMEOUT)?;
    inspector.min_level = args.fail_on.level().map_or(inspector.min_level, |level| level.min(inspector.min_level));
    let patience = args.options.patience();
    let node = Node::open(endpoints[0].clone(), patience, say)?.with_traces(!args.options.no_traces);
    for url in &args.funding_rpc_url {
        let endpoint = evmgate_chain::Endpoint::new(url).context("cannot use --funding-rpc-url")?;
        inspector.tracer.add_node(&Node::open(endpoint, patience, say)?);
    }
    let blocks = args.from_block.map(|first| range(args, &node, first)).transpose()?;

    let scratch = tempfile::tempdir()?;
    let shard = args.shard.map_or_else(String::new, |Shard(index, count)| format!("-{index}of{count}"));
    let name = format!(
        "{}-scan-{}-{}{shard}",
        node.chain(),
        args.from_block.unwrap_or(0),
        args.to_block.as_deref().unwrap_or("latest")
    );
    let store = Store::open(args.checkpoint.as_deref().unwrap_or(scratch.path()), &name, args.checkpoint.is_some())?;
    let outlet = outlet::Outlet::open(&args.options, webhook, &store.outbox());
    let follower = Follower::new(&inspector, &node, &store, &outlet, blocks.as_ref().map_or(0, |it| it.start), None)?;
    let scanned = match blocks {
        Some(blocks) => scan_blocks(&follower, blocks),
        None => scan_targets(&follower, &targets, args.options.no_traces),
    };
    let ended = [scanned, outlet.webhook.as_ref().map_or(Ok(()), Webhook::finish)]
        .map(|it| it.map_err(|error| output::complain(&format!("{error:#}"), "")));
    let tally = follower.tally();
    let (contracts, alerts) = (output::counted(tally.contracts, "contract"), output::counted(tally.alerts, "alert"));
    output::say(&format!("Scanned {contracts} on {}: {alerts}", networks::name(node.chain())));
    if ended.contains(&Err(())) {
        return Ok(Status::Incomplete);
    }
    store.remove()?;
    Ok(match tally.worst.zip(args.fail_on.level()) {
        _ if tally.has_gaps => Status::Incomplete,
        Some((worst, failing)) if worst.level() >= failing => Status::Failed,
        _ if tally.partial > 0 && args.fail_on.level().is_some() => {
            output::complain(&format!("{} not analysed in full", output::counted(tally.partial, "contract")), "");
            Status::Incomplete
        }
        _ => Status::Passed,
    })
}

fn range(args: &ScanArgs, node: &Node, first: u64) -> Result<std::ops::Range<u64>> {
    let named = args.to_block.as_deref().filter(|&text| text != "latest");
    let last = named.map(block_number).transpose().map_err(|cause| anyhow!("--to-block: {cause}"))?;
    ensure!(last.is_some() || args.shard.is_none(), "--shard needs a number for --to-block, so that all parts agree");
    let head = node.head()?;
    let last = last.unwrap_or(head);
    ensure!(first.max(last) <= head, "block {} is past the node's latest, {head}", first.max(last));
    ensure!(first <= last, "--from-block {first} is after --to-block {last}");
    let Shard(index, count) = args.shard.unwrap_or(Shard(1, 1));
    let bound = |part: u64| first + (u128::from(last - first + 1) * u128::from(part) / u128::from(count)) as u64;
    Ok(bound(index - 1)..bound(index))
}

fn scan_blocks(follower: &Follower, blocks: std::ops::Range<u64>) -> Result<()> {
    let scan = || -> Result<()> {
        follower.recall_funding()?;
        follower.catch_up(blocks.end, &|| {
            follower.settle_all()?;
            // A webhook that is down is waited for at the end.
            follower.outlet.webhook.as_ref().map_or(Ok(()), Webhook::post_at_once)
        })?;
        follower.settle_all()
    };
    scan().with_context(|| format!("the scan is complete only before block {}", follower.first_unsettled()))
}

/// One bad target does not stop the rest.
fn scan_targets(follower: &Follower, targets: &[Target], no_traces: bool) -> Result<()> {
    let (inspector, node) = (follower.inspector, follower.node);
    let head = node.head()?;
    let inspect = |index: usize| match targets[index] {
        Target::Address(address) => {
            let code = node.code(address, At::Latest)?;
            ensure!(!code.is_empty(), "{address:#x} has no code on {}", networks::name(node.chain()));
            let origin = node.origin(address, head)?;
            if origin.is_none() && !is_delegation(&code) {
                say(&format!(
                    "{address:#x}: the node cannot show its creation, so its constructor and deployer were not checked"
                ));
            }
            let origin = origin.as_ref().map(|(block, creation)| Origin { block, creation, block_returns: 0 });
            Ok(vec![inspector.inspect(node, address, &code, origin, At::Latest)?])
        }
        Target::Transaction(hash) => {
            let Some(number) = node.block_of(hash)? else { bail!("the node knows of no mined transaction {hash}") };
            let block = node.block(number)?;
            let activity = node.activity(&block)?;
            let is_gap = activity.untraced.is_some_and(|mut untraced| {
                untraced.indices.retain(|&index| block.transaction(index).0 == hash);
                follower.note_untraced(&block, &untraced)
            });
            let made = activity.creations.iter().filter(|creation| creation.transaction == hash);
            let inspections = made.map(|creation| follower.inspect(&block, creation)).collect::<Result<Vec<_>, _>>()?;
            if inspections.is_empty() && !is_gap {
                say(&format!("{hash} made no contract{}", if no_traces { " itself" } else { "" }));
            }
            Ok(inspections)
        }
    };
    for inspected in threads::map(targets.len(), inspect) {
        match inspected {
            Ok(inspections) => follower.publish(inspections)?,
            Err::<_, anyhow::Error>(error) => follower.note_gap(&format!("{error:#}"), ""),
        }
    }
    follower.settle_all()
}

/// What is locked here stays consistent even if a thread panics.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A message that may quote a server.
pub fn say(text: &str) {
    output::say(&output::one_line(text));
}

/// For what would else be said of each block.
pub fn say_once(text: &str) {
    static SAID: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());
    let mut said = lock(&SAID);
    if said.len() == 100 {
        said.clear();
    }
    if said.insert(text.to_owned()) {
        say(text);
    }
}
