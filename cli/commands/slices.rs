//! `evmgate slices`: what the `bilstm` detector reads, as JSON. Training and evaluation use it.

use std::path::PathBuf;

use anyhow::{Result, anyhow};
use clap::Args;
use evmgate_bilstm::{Reading, Site, Slice};
use evmgate_plugin_api::Contract;
use serde_json::{Value, json};

use crate::args::InputArgs;
use crate::finding::Level;
use crate::host::Plugin;
use crate::paths::Paths;
use crate::places::{Locator, Region};
use crate::{Status, inputs, output, threads};

#[derive(Args)]
pub struct SlicesArgs {
    paths: Vec<PathBuf>,
    /// Also give the model's scores
    #[arg(long)]
    scores: bool,
    /// Give each contract's whole code instead
    #[arg(long)]
    whole: bool,
    #[command(flatten)]
    input: InputArgs,
}

pub fn run(args: &SlicesArgs) -> Result<Status> {
    let paths = Paths::new(&args.paths)?;
    threads::configure(args.input.jobs)?;
    let discovery = inputs::discover(&args.paths, &args.input, &paths)?;
    inputs::report_problems(&discovery.problems, &paths);
    let detector = Plugin::bilstm()?;
    let listings = threads::map(discovery.contracts.len(), |index| -> Result<Value> {
        let contract = &discovery.contracts[index];
        let path = paths.for_report(&discovery.files[contract.file].path);
        if args.whole {
            return Ok(json!({"path": path, "tokens": evmgate_bilstm::whole_code(&contract.runtime.bytes)}));
        }
        let locator = Locator::new(contract, &discovery.files);
        let describe = |site: &Site, view: &Contract| -> Result<Value> {
            let slice = Slice::of(site, view);
            let reading = args.scores.then(|| detector.with_host(|host| Reading::of(site.rule, &slice, host)));
            Ok(json!({
                "rule": site.rule.id(),
                "function": site.value.function().name.read(),
                "line": Region::of(locator.site(site.value).0, &discovery.files).line,
                "facts": site.facts.and_then(|level| Level::from_abi(level as u32)),
                "doubtful": site.is_doubtful,
                "reason": site.message,
                "tokens": slice.tokens,
                "score": reading.transpose().map_err(|error| anyhow!(error))?.map(|it| it.score),
            }))
        };
        let sites: Result<Vec<_>> = inputs::lift(contract).view(|view| {
            detector.with_host(|host| evmgate_bilstm::sites(view, host)).iter().map(|it| describe(it, view)).collect()
        });
        Ok(json!({"path": path, "contract": contract.name, "sites": sites?}))
    });
    output::write(&output::json(&listings.into_iter().collect::<Result<Vec<_>>>()?, false)?, None)?;
    Ok(if discovery.problems.is_empty() { Status::Passed } else { Status::Incomplete })
}
