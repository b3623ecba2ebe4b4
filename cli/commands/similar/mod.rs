//! `evmgate similar`.

mod diff;
pub mod query;
mod solidity;

use std::fmt::Write;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::{Context, Result, anyhow, ensure};
use clap::Args;
use evmgate_clones::embedding::{self, Vector};
use evmgate_index::{Index, Match, Search, Space, Unit};
use evmgate_project::Contract;
use serde::Serialize;

use self::query::Query;
use super::index::code::{self, StoredCode};
use super::index::{ListFormat, Location, shown_source};
use crate::args::InputArgs;
use crate::host::Plugin;
use crate::paths::Paths;
use crate::{Status, inputs, output, threads};

/// A named match lends its name from this score on, and the model's own guess counts from this probability on.
const SCORE_TO_LEND_NAME: f32 = 0.85;
const CHANCE_TO_GUESS_NAME: f32 = 0.5;

#[derive(Args)]
pub struct SimilarArgs {
    /// A PATH as for `check`, `Contract`, `Contract.function`, `FILE:FUNCTION`, `FILE.hex:SELECTOR`, an address,
    /// `ADDRESS:SELECTOR`, any Solidity file, or Solidity text
    target: String,
    /// How many matches to show for each function
    #[arg(long, value_name = "N", default_value = "5")]
    top: NonZeroUsize,
    /// Search only the code deployed on this chain
    #[arg(long, value_name = "ID")]
    chain: Option<u64>,
    /// Rank whole contracts instead of functions
    #[arg(long)]
    contracts: bool,
    /// Show how each match's lifted code differs from the query's
    #[arg(long, conflicts_with = "contracts")]
    diff: bool,
    /// The node to read an address from
    #[arg(long, value_name = "URL")]
    rpc_url: Option<String>,
    #[arg(long, value_enum, default_value_t = ListFormat::Text)]
    format: ListFormat,
    /// Write the result to this file instead of standard output
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    location: Location,
    #[command(flatten)]
    input: InputArgs,
}

#[derive(Serialize)]
struct Answer {
    query: Described,
    matches: Vec<Described>,
}

/// A function; or a whole contract, which has no selector and goes by the contract's name.
#[derive(Default, Serialize)]
struct Described {
    source: String,
    selector: Option<String>,
    name: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    contract: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    suggested_name: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    score: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    diff: Option<String>,
}

struct Searching<'a> {
    args: &'a SimilarArgs,
    index: Index,
    model: &'a Plugin,
    paths: Paths,
}

pub fn run(args: &SimilarArgs) -> Result<Status> {
    threads::configure(args.input.jobs)?;
    let mut index = args.location.open(false)?;
    index.check_model()?;
    let (query, model) = (Query::load(&args.target, args.rpc_url.as_deref(), &args.input)?, Plugin::clones()?);
    let contracts = &query.discovery.contracts;
    let wanted = threads::map(contracts.len(), |at| wanted_units(&contracts[at], &query, args.contracts, &model));
    let (mut searching, mut answers) = (Searching { args, index, model: &model, paths: Paths::new(&[])? }, Vec::new());
    for (contract, units) in contracts.iter().zip(wanted) {
        let source = query.discovery.files[contract.file].path.display().to_string();
        let (units, whole) = units?;
        for unit in units {
            answers.push(searching.answer(&source, contract, &unit, &whole)?);
        }
    }
    ensure!(
        !answers.is_empty() || !query.is_complete,
        "`{}` names no contract or public function that has bytecode",
        args.target
    );
    let text = match args.format {
        ListFormat::Text => output::defuse(&answers.iter().map(text).collect::<Vec<_>>().join("\n")),
        ListFormat::Json => output::json(&answers, true)?,
    };
    output::write(&text, args.output.as_deref())?;
    Ok(if query.is_complete { Status::Passed } else { Status::Incomplete })
}

/// What the target names in a contract, and the vector of all of it.
fn wanted_units(contract: &Contract, query: &Query, whole: bool, model: &Plugin) -> Result<(Vec<Unit>, Vector)> {
    inputs::lift(&code::as_stored(contract)).view(|view| {
        let named: Vec<_> = view.entry_points().filter(|function| query.names(contract, function)).collect();
        let mut units = code::embed(view.entry_points().filter(|_| !named.is_empty()), contract, model)?;
        let all = units.last().context("a contract has no vector")?.vector;
        units.retain(|unit| match unit.space {
            Space::Contracts => whole && !named.is_empty(),
            Space::Functions => !whole && named.iter().any(|function| function.selector == unit.selector),
        });
        Ok((units, all))
    })
}

impl Searching<'_> {
    fn describe(&self, source: &str, contract: &str, selector: u32, name: &str) -> Described {
        let known = |text: &str| (!text.is_empty()).then(|| text.to_owned());
        let source = shown_source(source, &self.paths);
        if self.args.contracts {
            return Described { source, name: known(contract), ..Described::default() };
        }
        let selector = Some(format!("{selector:08x}"));
        Described { source, selector, name: known(name), contract: known(contract), ..Described::default() }
    }

    fn answer(&mut self, source: &str, contract: &Contract, unit: &Unit, whole: &Vector) -> Result<Answer> {
        let (chain, top) = (self.args.chain, self.args.top.get());
        let found =
            self.index.search(&Search { space: unit.space, vector: &unit.vector, contract: whole, chain, top })?;
        let mut query = self.describe(source, &contract.name, unit.selector, &unit.name);
        if unit.space == Space::Functions && unit.name.is_empty() {
            query.suggested_name = self.suggest_name(unit, &found)?;
        }
        let own_lines = self.args.diff.then(|| diff::lines(&code::as_stored(contract), unit.selector)).transpose()?;
        let mut matches = Vec::new();
        for Match { place, code, selector, name, score } in found {
            let mut described = self.describe(&place.source, &place.contract, selector, &name);
            described.score = Some((f64::from(score) * 1e4).round() / 1e4);
            if let Some(own) = &own_lines {
                let other = StoredCode::parse(&self.index.code(code)?)?.contract();
                described.diff = Some(diff::unified(own, &diff::lines(&other, selector)?));
            }
            matches.push(described);
        }
        Ok(Answer { query, matches })
    }

    fn suggest_name(&self, unit: &Unit, found: &[Match]) -> Result<Option<String>> {
        let named = found.iter().filter(|it| !it.name.is_empty());
        let same = named.clone().find(|it| it.selector == unit.selector);
        if let Some(near) = same.or(named.clone().find(|it| it.score >= SCORE_TO_LEND_NAME)) {
            return Ok(Some(near.name.clone()));
        }
        let guess = self.model.with_host(|host| embedding::guess_name(&unit.vector, host)).map_err(|it| anyhow!(it))?;
        Ok(guess.filter(|&(_, chance)| chance >= CHANCE_TO_GUESS_NAME).map(|(name, _)| name.to_owned()))
    }
}

fn title(it: &Described) -> String {
    let owner = it.contract.as_ref().map_or_else(String::new, |contract| format!("{contract}."));
    let name = it.name.as_ref().or(it.selector.as_ref()).map_or_else(String::new, |name| format!("{owner}{name}  "));
    let guess = it.suggested_name.as_ref().map_or_else(String::new, |name| format!("  (perhaps {name})"));
    output::one_line(&format!("{name}{}{guess}", it.source))
}

fn text(answer: &Answer) -> String {
    let mut text = title(&answer.query) + if answer.matches.is_empty() { "\n  no match\n" } else { "\n" };
    for found in &answer.matches {
        let _ = writeln!(text, "  {:.3}  {}", found.score.unwrap_or_default(), title(found));
        let diff = found.diff.as_deref().map(|diff| if diff.is_empty() { "the same lifted code" } else { diff });
        diff.into_iter().flat_map(str::lines).for_each(|line| _ = writeln!(text, "         {line}"));
    }
    text
}
