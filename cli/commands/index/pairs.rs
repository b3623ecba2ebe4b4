//! A team's own bugs, each learned from a vulnerable and a fixed version.

use std::fs::File;
use std::path::PathBuf;

use anyhow::{Context, Result, anyhow, bail, ensure};
use clap::Args;
use evmgate_clones::embedding::MODEL_ID;
use evmgate_clones::{Bug, Catalogue, Example, Pattern, Severity, TEAM_FILE};
use evmgate_plugin_api::{Host, abi};
use evmgate_project::is_project;
use serde_json::json;

use super::ListFormat;
use crate::args::InputArgs;
use crate::commands::similar::query::Query;
use crate::host::Plugin;
use crate::paths::Paths;
use crate::{inputs, output};

#[derive(Args)]
#[command(next_help_heading = "A bug of your own")]
pub struct PairArgs {
    /// Code that has the bug: a TARGET as for `similar`
    #[arg(long, value_name = "TARGET", requires_all = ["fixed", "id"])]
    vulnerable: Option<String>,
    /// The same code with the fix
    #[arg(long, value_name = "TARGET", requires = "vulnerable")]
    fixed: Option<String>,
    /// What findings call the bug, such as a ticket's number
    #[arg(long, visible_alias = "name", requires = "vulnerable")]
    id: Option<String>,
    /// What the fix adds, to follow the word "lacks"
    #[arg(long, value_name = "TEXT", default_value = "its fix")]
    missing: String,
    /// High and critical bugs are errors, and the others warnings
    #[arg(long, default_value = "high", value_parser = ["low", "moderate", "high", "critical"])]
    severity: String,
    /// Where to read more
    #[arg(long, value_name = "URL")]
    link: Option<String>,
}

impl PairArgs {
    pub fn is_given(&self) -> bool {
        self.vulnerable.is_some()
    }
}

pub struct TeamFile {
    path: PathBuf,
    catalogue: Catalogue,
    /// Keeps another process from changing the file meanwhile, where folders can be locked.
    _lock: Option<File>,
}

impl TeamFile {
    pub fn load() -> Result<Self> {
        let paths = Paths::new(&[])?;
        let mut folders = paths.current.ancestors().take_while(|folder| folder.starts_with(&paths.root));
        let has_settings = folders.clone().find(|it| it.join(".evmgate").is_dir() || it.join("evmgate.toml").is_file());
        let home = has_settings.or_else(|| folders.find(|folder| is_project(folder))).unwrap_or(&paths.root);
        let path = home.join(".evmgate/clones").join(TEAM_FILE);
        let _lock = File::open(home).ok().filter(|folder| folder.lock().is_ok());
        let read = || Catalogue::parse(&std::fs::read(&path)?).map_err(|error| anyhow!(error));
        let catalogue = if path.exists() { read() } else { Ok(Catalogue::default()) };
        Ok(Self { catalogue: catalogue.with_context(|| format!("{}: cannot read it", path.display()))?, path, _lock })
    }

    pub fn has(&self, id: &str) -> bool {
        self.catalogue.bugs.iter().any(|bug| bug.id == id)
    }

    pub fn remove(&mut self, ids: &[&String]) -> Result<()> {
        self.catalogue.bugs.retain(|bug| !ids.contains(&&bug.id));
        self.save()
    }

    fn save(&self) -> Result<()> {
        output::write(&self.catalogue.to_json().map_err(|error| anyhow!(error))?, Some(&self.path))
    }
}

/// One function of one side of a pair.
struct Side {
    name: String,
    selector: u32,
    is_named: bool,
    example: Example,
}

fn functions(target: &str, input: &InputArgs) -> Result<Vec<Side>> {
    let query = Query::load(target, None, input)?;
    ensure!(query.is_complete, "`{target}` could not be loaded whole, so no bug was added");
    let mut sides = Vec::new();
    for contract in &query.discovery.contracts {
        inputs::lift(contract).view(|view| {
            sides.extend(view.entry_points().map(|function| Side {
                name: function.name.read().into_owned(),
                selector: if function.kind == abi::FUNCTION_SELECTED { function.selector } else { 0 },
                is_named: query.names(contract, function),
                example: Example::new(function),
            }));
        });
    }
    ensure!(sides.iter().any(|side| side.is_named), "`{target}` names no public function that has bytecode");
    Ok(sides)
}

/// A pattern for each named function that the fix changed or removed, with that function's name.
fn learn<'a>(vulnerable: &'a [Side], fixed: &[Side], host: &Host) -> Result<Vec<(&'a str, Pattern)>> {
    let named = |side: &&Side| side.is_named;
    let is_single = fixed.iter().filter(named).count() == 1;
    let mut learned: Vec<(&str, Pattern)> = Vec::new();
    for old in vulnerable.iter().filter(named) {
        let is_twin =
            |new: &&Side| new.is_named && (is_single || (new.selector, &new.name) == (old.selector, &old.name));
        let is_same_selector = |new: &&Side| new.is_named && old.selector != 0 && new.selector == old.selector;
        let Some(new) = fixed.iter().find(is_same_selector).or(fixed.iter().find(is_twin)) else { continue };
        if old.example.is_same_code(&new.example) || learned.iter().any(|(_, known)| known.matches(&old.example)) {
            continue;
        }
        // The fixed version's other functions are safe too, however much they resemble this one.
        let others = fixed.iter().filter(|other| !other.example.is_same_code(&old.example));
        let safe: Vec<_> = others.map(|other| vec![&other.example]).collect();
        let pattern = Pattern::learn(&[&old.example], &safe, &[], host);
        let mut pattern = pattern.map_err(|error| anyhow!("cannot learn from `{}`: {error}", old.name))?;
        let has_twin = safe.len() < fixed.len();
        if (has_twin || pattern.is_plain()) && pattern.narrow(old.selector, &old.example, has_twin) {
            output::say(&output::one_line(&format!(
                "`{}` is so plain that it is known only under that name",
                old.name
            )));
        }
        learned.push((&old.name, pattern));
    }
    Ok(learned)
}

pub fn add(args: &PairArgs, input: &InputArgs) -> Result<()> {
    let (Some(vulnerable), Some(fixed), Some(id)) = (&args.vulnerable, &args.fixed, &args.id) else {
        bail!("a bug needs --vulnerable, --fixed and --id")
    };
    let (old, new) = (functions(vulnerable, input)?, functions(fixed, input)?);
    let learned = Plugin::clones()?.with_host(|host| learn(&old, &new, host))?;
    ensure!(
        !learned.is_empty(),
        "no function of `{vulnerable}` differs from its namesake in `{fixed}`; if the fix renames it, name both, as in \
         `Vault.sol:withdraw`"
    );
    let mut team = TeamFile::load()?;
    let is_taken = team.has(id) || Catalogue::built_in().bugs.iter().any(|bug| bug.id == *id);
    ensure!(!is_taken, "there is already a bug `{id}`: choose another id, or run `evmgate index remove {id}`");
    let name = learned.iter().map(|(name, _)| format!("`{name}`")).collect::<Vec<_>>().join(" or ");
    team.catalogue.bugs.push(Bug {
        lifter: evmgate_clones::LIFTER,
        id: id.clone(),
        aliases: Vec::new(),
        name: format!("the vulnerable {name}"),
        severity: Some(serde_json::from_value::<Severity>(json!(args.severity))?),
        harm: "this bug has been fixed before".to_owned(),
        missing: args.missing.clone(),
        fixed_in: None,
        link: args.link.clone(),
        model: MODEL_ID.to_owned(),
        patterns: learned.into_iter().map(|(_, pattern)| pattern).collect(),
    });
    team.catalogue.bugs.sort_by(|a, b| a.id.cmp(&b.id));
    team.save()?;
    let file = Paths::new(&[])?.for_reader(&team.path);
    output::say(&output::one_line(&format!("Learned `{id}` from {name}. Commit {file}, and checks will find it")));
    Ok(())
}

fn line(bug: &Bug) -> String {
    output::one_line(&format!("{:<38}{}: lacks {}", format!("{}  ", bug.id), bug.name, bug.missing)) + "\n"
}

pub fn team_lines() -> Result<String> {
    Ok(TeamFile::load()?.catalogue.bugs.iter().map(line).collect())
}

pub fn list(format: ListFormat) -> Result<()> {
    let team = TeamFile::load()?.catalogue;
    let bugs = Catalogue::built_in().bugs.iter().chain(&team.bugs);
    let record = |bug: &Bug| {
        json!({
            "id": bug.id, "aliases": bug.aliases, "name": bug.name, "severity": bug.severity,
            "missing": bug.missing, "fixed_in": bug.fixed_in, "link": bug.link,
        })
    };
    let text = match format {
        ListFormat::Text => output::defuse(&bugs.map(line).collect::<String>()),
        ListFormat::Json => output::json(&bugs.map(record).collect::<Vec<_>>(), true)?,
    };
    output::write(&text, None)
}
