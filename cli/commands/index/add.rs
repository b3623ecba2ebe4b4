//! `evmgate index add`.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use alloy_primitives::Address;
use anyhow::{Result, ensure};
use clap::Args;
use evmgate_chain::{Fault, Node, foreign_format};
use evmgate_index::{Index, Place};
use evmgate_project::Contract;

use super::{Location, code, pairs};
use crate::args::InputArgs;
use crate::host::Plugin;
use crate::output::{self, counted};
use crate::paths::Paths;
use crate::{Status, deployed, inputs, threads};

/// What is embedded at once, and so the most work that an interruption undoes.
const BATCH: usize = 256;
const BLOCKS_AT_ONCE: u64 = 32;

#[derive(Args)]
pub struct AddArgs {
    /// A PATH as for `check`; with --rpc-url, an address, or blocks as FIRST..LAST (both included; LAST may be left
    /// out) [default: the project around the current folder]
    #[arg(value_name = "SOURCE", conflicts_with = "vulnerable")]
    sources: Vec<String>,
    /// The node to read addresses and blocks from
    #[arg(long, value_name = "URL")]
    rpc_url: Option<String>,
    /// Add the contracts created from this block on
    #[arg(long, value_name = "N", requires = "rpc_url")]
    from_block: Option<u64>,
    /// The last block to read [default: the latest]
    #[arg(long, value_name = "N", requires = "from_block")]
    to_block: Option<u64>,
    #[command(flatten)]
    input: InputArgs,
    #[command(flatten)]
    pair: pairs::PairArgs,
}

/// The first block, and the last if it is given.
type Blocks = (u64, Option<u64>);

fn as_blocks(text: &str) -> Option<Blocks> {
    let (first, last) = text.split_once("..").or(text.split_once('-')).filter(|_| !Path::new(text).exists())?;
    Some((first.parse().ok()?, if matches!(last, "" | "latest") { None } else { Some(last.parse().ok()?) }))
}

struct Adding {
    index: Index,
    model: Plugin,
    places: usize,
    new_codes: usize,
    is_complete: bool,
}

pub fn run(args: &AddArgs, location: &Location) -> Result<Status> {
    threads::configure(args.input.jobs)?;
    if args.pair.is_given() {
        return pairs::add(&args.pair, &args.input).map(|()| Status::Passed);
    }
    let (mut files, mut addresses) = (Vec::new(), Vec::new());
    let mut ranges: Vec<Blocks> = args.from_block.map(|first| (first, args.to_block)).into_iter().collect();
    let mut node = args.from_block.map(|_| deployed::connect(args.rpc_url.as_deref(), "--from-block")).transpose()?;
    for source in &args.sources {
        ensure!(source != "-", "code from standard input has no place to be listed under: save it to a file first");
        match (deployed::as_address(source), as_blocks(source)) {
            (Some(address), _) => addresses.push(address),
            (_, Some(blocks)) => ranges.push(blocks),
            _ => files.push(PathBuf::from(source)),
        }
        if node.is_none() && addresses.len() + ranges.len() > 0 {
            node = Some(deployed::connect(args.rpc_url.as_deref(), source)?);
        }
    }
    let mut index = location.open(true)?;
    index.check_model()?;
    let mut adding = Adding { index, model: Plugin::clones()?, places: 0, new_codes: 0, is_complete: true };
    if !files.is_empty() || node.is_none() {
        adding.files(&files, &args.input)?;
    }
    if let Some(node) = &node {
        addresses.into_iter().try_for_each(|address| adding.address(node, address))?;
        for (first, last) in ranges {
            let head = node.head()?;
            let last = last.unwrap_or(head);
            ensure!(first <= last && last <= head, "cannot read blocks {first} to {last}: the chain has 0 to {head}");
            adding.blocks(node, first..=last)?;
        }
    }
    adding.index.settle()?;
    let (places, new) = (counted(adding.places, "contract"), counted(adding.new_codes, "distinct code"));
    output::say(&format!("Indexed {places}: {new} new to the index"));
    Ok(if adding.is_complete { Status::Passed } else { Status::Incomplete })
}

impl Adding {
    fn store(&mut self, contracts: &[(Place, Contract)]) -> Result<()> {
        for batch in contracts.chunks(BATCH) {
            let model = &self.model;
            let entries = threads::map(batch.len(), |at| code::entry(&batch[at].0, &batch[at].1, model));
            self.new_codes += self.index.add(&entries.into_iter().collect::<Result<Vec<_>>>()?)?;
            self.places += batch.len();
        }
        Ok(())
    }

    fn files(&mut self, files: &[PathBuf], input: &InputArgs) -> Result<()> {
        let paths = Paths::new(files)?;
        let discovery = inputs::discover(files, input, &paths)?;
        inputs::report_problems(&discovery.problems, &paths);
        self.is_complete &= discovery.problems.is_empty();
        let is_named = |contract: &Contract| discovery.files[contract.file].is_in_scope;
        let placed = |contract: Contract| {
            let source = discovery.files[contract.file].path.display().to_string();
            (Place { source, contract: contract.name.clone(), chain: 0 }, contract)
        };
        let contracts: Vec<_> = discovery.contracts.into_iter().filter(is_named).map(placed).collect();
        self.store(&contracts)?;

        // What could not be read keeps its contracts. A file that has none left is known only if nothing failed.
        let mut read = BTreeMap::<String, BTreeSet<&str>>::new();
        for (Place { source, contract, .. }, _) in &contracts {
            read.entry(source.clone()).or_default().insert(contract);
        }
        if discovery.problems.is_empty() {
            let known = discovery.files.iter().filter(|file| file.is_in_scope).map(|file| &file.path);
            let without_code = discovery.skipped.iter().map(|it| &it.path).chain(&discovery.unreached);
            let named: Vec<_> = files.iter().map(|file| paths.absolute(file)).collect();
            let is_asked = |path: &&PathBuf| named.is_empty() || named.iter().any(|it| path.starts_with(it));
            for path in known.chain(without_code.filter(is_asked)).chain(&named) {
                read.entry(path.display().to_string()).or_default();
            }
        }
        discovery.problems.iter().for_each(|problem| drop(read.remove(&problem.path.display().to_string())));
        self.forget_others(&read)
    }

    /// Removes the contracts that these files no longer have.
    fn forget_others(&mut self, read: &BTreeMap<String, BTreeSet<&str>>) -> Result<()> {
        let mut gone = Vec::new();
        for (source, present) in read {
            let others = self.index.contracts_of(source)?.into_iter().filter(|name| !present.contains(name.as_str()));
            gone.extend(others.map(|contract| Place { source: source.clone(), contract, chain: 0 }));
        }
        if !gone.is_empty() {
            self.index.remove(&gone)?;
            output::say(&format!("Removed {} that the files no longer have", counted(gone.len(), "contract")));
        }
        Ok(())
    }

    /// A proxy is stored with all that it leads to, each under its own address.
    fn address(&mut self, node: &Node, address: Address) -> Result<()> {
        match deployed::read(node, address) {
            Ok(deployed) => {
                let hops = deployed.hops.iter().map(|hop| (hop.address, &hop.code));
                let all = std::iter::once((address, &deployed.code)).chain(hops).filter(|(_, code)| !code.is_empty());
                self.store(&all.map(|(address, bytes)| code::on_chain(node, address, bytes)).collect::<Vec<_>>())
            }
            Err(error) => {
                output::complain(&format!("{error:#}"), "");
                self.is_complete = false;
                Ok(())
            }
        }
    }

    fn blocks(&mut self, node: &Node, blocks: RangeInclusive<u64>) -> Result<()> {
        let (last, mut has_warned) = (*blocks.end(), false);
        for first in blocks.step_by(BLOCKS_AT_ONCE as usize) {
            let count = (last - first + 1).min(BLOCKS_AT_ONCE) as usize;
            let mut created = Vec::new();
            for activity in threads::map(count, |at| node.activity(&node.block(first + at as u64)?)) {
                let advice = || format!("blocks before {first} are stored; add `{first}..{last}` to go on");
                let activity = anyhow::Context::with_context(activity, advice)?;
                match activity.untraced.map(|untraced| untraced.error) {
                    Some(error) if !matches!(error.fault, Fault::Unsupported | Fault::Pruned) => {
                        output::complain(&format!("contracts that other contracts created are left out: {error}"), "");
                        self.is_complete = false;
                    }
                    Some(_) if !std::mem::replace(&mut has_warned, true) => {
                        output::say("The node gives no traces, so contracts that other contracts created are left out");
                    }
                    _ => {}
                }
                let is_evm_code = |code: &[u8]| !code.is_empty() && foreign_format(code).is_none();
                let live = activity.creations.iter().filter(|creation| is_evm_code(&creation.runtime_code));
                created.extend(live.map(|creation| code::on_chain(node, creation.address, &creation.runtime_code)));
            }
            self.store(&created)?;
        }
        Ok(())
    }
}
