//! What `models/train/clones` needs of the program.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use clap::Subcommand;
use evmgate_clones::embedding::{self, MODEL_ID};
use evmgate_clones::{Bug, Catalogue, Example, Pattern, Sketch};
use evmgate_plugin_api::{Function, Host, Value, abi, op};
use evmgate_project::{Discovery, load_loose, locate};
use serde::Deserialize;
use serde_json::json;

use super::code;
use crate::host::Plugin;
use crate::{inputs, output, threads};

#[derive(Subcommand)]
pub enum TrainingCommand {
    /// Prints a line of JSON for each file of code in a folder
    #[command(hide = true)]
    Features {
        folder: PathBuf,
        #[arg(value_parser = ["tokens", "facts", "vector"])]
        wanted: String,
    },
    /// Prints the catalogue that a plan describes
    #[command(hide = true)]
    Learn { plan: PathBuf },
}

#[derive(Deserialize)]
struct Planned {
    #[serde(flatten)]
    bug: Bug,
    forms: Vec<Form>,
}

/// A file of code, and a function in it.
type Build = (PathBuf, String);

#[derive(Deserialize)]
struct Form {
    vulnerable: Vec<Build>,
    safe: Vec<Vec<Build>>,
    beside: Vec<Build>,
    /// A library's fixed version is safe throughout, whereas a fork may have fixed one function only.
    is_library: bool,
}

fn load(path: &Path) -> Result<Discovery> {
    let discovery = load_loose(&locate(&[path.to_owned()], &std::env::current_dir()?).loose, false);
    ensure!(!discovery.contracts.is_empty(), "{}: it holds no code", path.display());
    Ok(discovery)
}

pub fn run(command: &TrainingCommand) -> Result<()> {
    let model = Plugin::clones()?;
    let text = match command {
        TrainingCommand::Features { folder, wanted } => features(folder, wanted, &model)?,
        TrainingCommand::Learn { plan } => {
            let plan: Vec<Planned> = serde_json::from_slice(&std::fs::read(plan)?)?;
            let mut catalogue = Catalogue::default();
            for Planned { bug, forms } in plan {
                let patterns = model.with_host(|host| learn(&forms, host)).with_context(|| bug.id.clone())?;
                catalogue.bugs.push(Bug {
                    patterns,
                    model: MODEL_ID.to_owned(),
                    lifter: evmgate_clones::LIFTER,
                    ..bug
                });
            }
            catalogue.to_json().map_err(|error| anyhow!(error))?
        }
    };
    output::write(&text, None)
}

/// Whether it only returns what is stored, or a constant.
fn is_getter(function: &Function) -> bool {
    let mut variables = function.reads().map(|read| read.variable().root);
    let first = variables.next();
    let reads_the_world = |value: Value| matches!(value.op(), op::ADDRESS..=op::CALLER | op::BLOCKHASH..=op::BASEFEE);
    function.is(abi::FUNCTION_VIEW)
        && function.calls().next().is_none()
        && variables.all(|root| Some(root) == first)
        && !function.all_values().any(reads_the_world)
        && (first.is_some()
            || function.all_values().all(|it| it.is(abi::VALUE_BOILERPLATE) || !it.comes_from(abi::FROM_CALLDATA)))
}

fn features(folder: &Path, wanted: &str, model: &Plugin) -> Result<String> {
    let discovery = load(folder)?;
    let lines = threads::map(discovery.contracts.len(), |at| {
        let (file, contract) = (discovery.contracts[at].file, code::as_stored(&discovery.contracts[at]));
        let record = |function: &Function| {
            let tokens = || embedding::tokens(&Sketch::new(function), |_| true);
            let data = match wanted {
                "tokens" => json!(tokens().into_iter().unzip::<_, _, Vec<_>, Vec<_>>()),
                "facts" => json!(Example::new(function).facts().collect::<Vec<_>>()),
                _ => json!(model.with_host(|host| embedding::embed(&tokens(), host)).map_err(|it| anyhow!(it))?[..]),
            };
            Ok(json!({"selector": function.selector, "getter": is_getter(function), "data": data}))
        };
        let functions = inputs::lift(&contract).view(|view| {
            view.functions.iter().filter(|it| it.kind == abi::FUNCTION_SELECTED).map(record).collect::<Result<Vec<_>>>()
        });
        output::json(&json!({"path": discovery.files[file].path, "functions": functions?}), false)
    });
    lines.into_iter().collect()
}

/// Calls to a function that a build lacks go to its fallback.
fn examples(builds: &[Build]) -> Result<Vec<Example>> {
    let mut examples = Vec::new();
    for (path, name) in builds {
        let is_wanted = |function: &&Function| {
            let own = function.name.read();
            own == *name || own.split('(').next() == Some(name)
        };
        let lifted = inputs::lift(&load(path)?.contracts[0]);
        examples.extend(lifted.view(|view| {
            let fallback = view.functions.iter().find(|function| function.kind == abi::FUNCTION_FALLBACK);
            view.functions.iter().find(is_wanted).or(fallback).map(Example::new)
        }));
    }
    Ok(examples)
}

/// The builds of each function of a safe version. One that resembles the vulnerable function is safe too.
fn neighbours(builds: &[Build]) -> Result<Vec<Vec<Example>>> {
    let mut by_selector = BTreeMap::<u32, Vec<Example>>::new();
    for (path, _) in builds {
        inputs::lift(&load(path)?.contracts[0]).view(|view| {
            view.entry_points().for_each(|it| by_selector.entry(it.selector).or_default().push(Example::new(it)));
        });
    }
    Ok(by_selector.into_values().collect())
}

fn learn(forms: &[Form], host: &Host) -> Result<Vec<Pattern>> {
    let mut patterns: Vec<Pattern> = Vec::new();
    for form in forms {
        let (vulnerable, beside) = (examples(&form.vulnerable)?, examples(&form.beside)?);
        ensure!(vulnerable.len() == form.vulnerable.len(), "a vulnerable build lacks its function");
        let finds_all = |known: &Pattern| {
            vulnerable.iter().all(|it| known.matches(it)) && beside.iter().all(|it| known.is_beside(it))
        };
        if !patterns.iter().any(finds_all) {
            let mut safe = form.safe.iter().map(|builds| examples(builds)).collect::<Result<Vec<_>>>()?;
            for builds in form.safe.iter().filter(|_| form.is_library) {
                safe.extend(neighbours(builds)?);
            }
            let safe: Vec<Vec<_>> = safe.iter().map(|builds| builds.iter().collect()).collect();
            let [vulnerable, beside] = [&vulnerable, &beside].map(|all| all.iter().collect::<Vec<_>>());
            patterns.push(Pattern::learn(&vulnerable, &safe, &beside, host).map_err(|error| anyhow!(error))?);
        }
    }
    Ok(patterns)
}
