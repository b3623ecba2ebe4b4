//! `evmgate index`.

mod add;
pub mod code;
mod pairs;
mod training;

use std::path::Path;

use alloy_primitives::hex;
use anyhow::{Result, ensure};
use clap::{Args, Subcommand, ValueEnum};
use evmgate_index::{Index, Listed, Place};
use evmgate_project::normalize;
use serde_json::json;

use self::code::StoredCode;
use crate::host::Plugin;
use crate::output::{self, counted};
use crate::paths::Paths;
use crate::{Status, threads};

const DEFAULT_FOLDER: &str = ".evmgate-index";

#[derive(Args)]
pub struct IndexArgs {
    #[command(subcommand)]
    command: IndexCommand,
    #[command(flatten)]
    location: Location,
}

#[derive(Args)]
pub struct Location {
    /// A folder, or a PostgreSQL URL or connection string [default: $EVMGATE_INDEX, or .evmgate-index at the repository's root]
    #[arg(long, global = true, value_name = "DIR|URL")]
    index: Option<String>,
}

#[derive(Subcommand)]
enum IndexCommand {
    /// Add code to the index, or teach the gate a bug from its vulnerable and fixed versions
    Add(Box<add::AddArgs>),
    /// List the indexed code, and the team's own bugs
    List {
        /// Only code on this chain
        #[arg(long, value_name = "ID")]
        chain: Option<u64>,
        /// List the known bugs instead: the built-in ones and the team's
        #[arg(long, conflicts_with = "chain")]
        bugs: bool,
        #[arg(long, value_enum, default_value_t = ListFormat::Text)]
        format: ListFormat,
    },
    /// Remove code from the index, or a bug of the team's
    Remove {
        /// A file, a folder, an address, CHAIN:ADDRESS, or a bug's id
        #[arg(required = true, value_name = "SOURCE")]
        sources: Vec<String>,
    },
    /// Embed all stored code again, with this release's model
    ReEmbed,
    #[command(flatten)]
    Training(training::TrainingCommand),
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum ListFormat {
    Text,
    Json,
}

impl Location {
    fn given(&self) -> Option<String> {
        self.index.clone().or_else(|| std::env::var("EVMGATE_INDEX").ok().filter(|it| !it.is_empty()))
    }

    pub fn open(&self, create: bool) -> Result<Index> {
        let default = Paths::new(&[])?.root.join(DEFAULT_FOLDER);
        Index::open(&self.given().unwrap_or_else(|| default.display().to_string()), create)
    }

    /// `None` where no index is named and the default one has not been made.
    fn open_if_any(&self) -> Result<Option<Index>> {
        let is_there = self.given().is_some() || Paths::new(&[])?.root.join(DEFAULT_FOLDER).exists();
        is_there.then(|| self.open(false)).transpose()
    }
}

/// A file is stored by its full path, and shown from the current folder if it is in there.
pub fn shown_source(source: &str, paths: &Paths) -> String {
    Path::new(source).strip_prefix(&paths.current).map_or_else(|_| source.to_owned(), |it| it.display().to_string())
}

pub fn run(args: &IndexArgs) -> Result<Status> {
    match &args.command {
        IndexCommand::Add(add) => return add::run(add, &args.location),
        IndexCommand::List { bugs: true, format, .. } => pairs::list(*format)?,
        IndexCommand::List { chain, format, .. } => list(&args.location, *chain, *format)?,
        IndexCommand::Remove { sources } => remove(&args.location, sources)?,
        IndexCommand::ReEmbed => re_embed(&args.location)?,
        IndexCommand::Training(command) => training::run(command)?,
    }
    Ok(Status::Passed)
}

fn list(location: &Location, chain: Option<u64>, format: ListFormat) -> Result<()> {
    let paths = Paths::new(&[])?;
    let mut all = location.open_if_any()?.map(|mut index| index.list()).transpose()?.unwrap_or_default();
    all.retain(|listed| chain.is_none_or(|chain| chain == listed.place.chain));
    let record = |Listed { place, code_hash, functions }: &Listed| {
        json!({
            "source": shown_source(&place.source, &paths),
            "contract": Some(&place.contract).filter(|name| !name.is_empty()),
            "code": hex::encode(code_hash),
            "functions": functions,
        })
    };
    let line = |Listed { place, code_hash, functions }: &Listed| {
        let (code, source) = (hex::encode(&code_hash[..4]), shown_source(&place.source, &paths));
        let line = format!("{code}  {:>13}  {source}  {}", counted(*functions as usize, "function"), place.contract);
        output::one_line(line.trim_end()) + "\n"
    };
    let text = match format {
        ListFormat::Json => output::json(&all.iter().map(record).collect::<Vec<_>>(), true)?,
        ListFormat::Text => output::defuse(&(all.iter().map(line).collect::<String>() + &pairs::team_lines()?)),
    };
    output::write(&text, None)?;
    let codes: std::collections::HashSet<_> = all.iter().map(|listed| &listed.code_hash).collect();
    output::say(&format!("{} at {}", counted(codes.len(), "distinct code"), counted(all.len(), "place")));
    Ok(())
}

fn remove(location: &Location, sources: &[String]) -> Result<()> {
    let (paths, mut team) = (Paths::new(&[])?, pairs::TeamFile::load()?);
    let (bugs, sources): (Vec<&String>, Vec<&String>) = sources.iter().partition(|id| team.has(id));
    if !sources.is_empty() {
        let mut index = location.open(false)?;
        let (all, mut places) = (index.list()?, Vec::<Place>::new());
        for source in sources {
            let (path, address) = (normalize(&paths.current.join(source)), source.to_lowercase());
            let is_named = |place: &&Place| match place.chain {
                0 => Path::new(&place.source).starts_with(&path),
                _ => place.source == address || place.source.split_once(':').is_some_and(|it| it.1 == address),
            };
            let named: Vec<&Place> = all.iter().map(|listed| &listed.place).filter(is_named).collect();
            ensure!(!source.is_empty() && !named.is_empty(), "`{source}` is not in the index, so nothing was removed");
            places.extend(named.into_iter().cloned());
        }
        index.remove(&places)?;
        output::say(&format!("Removed {}", counted(places.len(), "place")));
    }
    if !bugs.is_empty() {
        team.remove(&bugs)?;
        output::say(&format!("Removed {}", counted(bugs.len(), "bug")));
    }
    Ok(())
}

fn re_embed(location: &Location) -> Result<()> {
    let model = Plugin::clones()?;
    let count = location.open(false)?.re_embed(|codes| {
        threads::map(codes.len(), |at| code::units(&StoredCode::parse(codes[at])?.contract(), &model))
            .into_iter()
            .collect()
    })?;
    output::say(&format!("Embedded {}", counted(count, "distinct code")));
    Ok(())
}
