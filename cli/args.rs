//! The command line.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, ValueEnum};
use serde::Deserialize;

use crate::commands::{baseline, hook, index, init, malicious, plugin, scan, similar, slices, watch};
use crate::finding::Level;

const EXIT_STATUS: &str = "Exit status: 0 passed; 1 a new finding at or above --fail-on; 2 the check is not complete.";

/// A security gate for Solidity projects. With no command, it checks.
#[derive(Parser)]
#[command(version, args_conflicts_with_subcommands = true, after_help = EXIT_STATUS)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub check: CheckArgs,
}

#[derive(Subcommand)]
pub enum Command {
    /// Check compiled contracts and report findings
    #[command(after_help = EXIT_STATUS)]
    Check(CheckArgs),
    /// Accept today's findings, so that only new ones fail
    Baseline(baseline::BaselineArgs),
    /// Set up settings, baseline, git hook and GitHub workflow, overwriting nothing
    Init(init::InitArgs),
    /// Check each commit before it is made
    #[command(subcommand)]
    Hook(hook::HookCommand),
    /// Show lifted code and contract graphs
    Graph(GraphArgs),
    /// List the rules
    Rules(PluginArgs),
    /// Say what a rule finds and how to fix it
    Explain {
        /// A rule id, as `evmgate rules` lists them
        rule: String,
        #[command(flatten)]
        plugins: PluginArgs,
    },
    /// Check deployed contracts
    Scan(scan::ScanArgs),
    /// Follow chains and alert on new contracts
    Watch(watch::WatchArgs),
    /// Keep an index of functions to search
    Index(index::IndexArgs),
    /// Find functions like the given ones
    Similar(similar::SimilarArgs),
    /// Keep the malicious-contract detector's known code and models
    Malicious(malicious::MaliciousArgs),
    /// Write, test and install plugins
    #[command(subcommand)]
    Plugin(plugin::PluginCommand),
    /// Print a shell's completion script
    Completions { shell: clap_complete::Shell },
    #[command(hide = true)]
    Slices(slices::SlicesArgs),
    #[command(hide = true)]
    PluginWorker { results: PathBuf },
}

#[derive(Args)]
pub struct CheckArgs {
    #[command(flatten)]
    pub scope: ScopeArgs,
    /// Report only what is new since the merge base with this branch or commit, under that commit's settings and
    /// baseline
    #[arg(long, value_name = "REF")]
    pub base: Option<String>,
    /// The report's format
    #[arg(long, value_enum, default_value_t = Format::Text)]
    pub format: Format,
    /// Write the report to this file. Standard output then gets text, unless that is the report's format
    #[arg(long, short, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// Also write a report of this format to this file (repeatable)
    #[arg(long = "report", value_name = "FORMAT=FILE", value_parser = format_and_file)]
    pub reports: Vec<(Format, PathBuf)>,
    /// Exit with 1 on a new finding of this level or a higher one [default: error]
    #[arg(long, value_enum, value_name = "LEVEL")]
    pub fail_on: Option<FailOn>,
    /// Leave out findings below this level, unless they fail the check [default: warning]
    #[arg(long, value_enum, value_name = "LEVEL")]
    pub min_level: Option<Level>,
    /// List what was accepted, checked and skipped, and the source files that reach no checked bytecode
    #[arg(long, short)]
    pub verbose: bool,
}

fn format_and_file(text: &str) -> Result<(Format, PathBuf), String> {
    let (format, file) =
        text.split_once('=').filter(|it| !it.1.is_empty()).ok_or("write it as in `sarif=gate.sarif`")?;
    Ok((Format::from_str(format, true)?, file.into()))
}

#[derive(Args)]
pub struct ScopeArgs {
    /// A Foundry or Hardhat project, a folder of them, a source file or folder in one, an artifact, a file of hex
    /// bytecode, a folder of such files, or `-` for standard input [default: the project around the current folder]
    #[arg(value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    /// The file of accepted findings [default: the nearest .evmgate-baseline.json]
    #[arg(long, value_name = "FILE")]
    pub baseline: Option<PathBuf>,
    /// Run only this detector (repeatable)
    #[arg(long = "detector", value_name = "NAME")]
    pub detectors: Vec<String>,
    /// Report only this rule (repeatable)
    #[arg(long = "rule", value_name = "ID")]
    pub rules: Vec<String>,
    /// Neither use nor keep earlier results, nor the builds that `--base` and the hook store
    #[arg(long)]
    pub no_cache: bool,
    #[command(flatten)]
    pub input: InputArgs,
    #[command(flatten)]
    pub plugins: PluginArgs,
}

#[derive(Args)]
pub struct InputArgs {
    /// Never run forge or Hardhat; stale or missing artifacts are then an error
    #[arg(long)]
    pub no_build: bool,
    /// The settings file [default: the nearest evmgate.toml]
    #[arg(long, value_name = "FILE")]
    pub config: Option<PathBuf>,
    /// How many threads to use [default: one for each core]
    #[arg(long, short, value_name = "N")]
    pub jobs: Option<NonZeroUsize>,
}

#[derive(Args)]
pub struct PluginArgs {
    /// Load a detector from this shared library (repeatable); it replaces a built-in one of the same name
    #[arg(long = "plugin", value_name = "FILE")]
    pub libraries: Vec<PathBuf>,
    /// Stop a loaded plugin that finishes no contract for this long
    #[arg(long, value_name = "SECONDS", default_value_t = 60)]
    pub plugin_timeout: u64,
}

#[derive(Args)]
pub struct GraphArgs {
    /// A PATH as for `check`; `Contract` or `Contract.function` in the current project; or either after `PATH:`.
    /// A function may be named by its signature or selector, as in `code.hex:3ccfd60b`
    pub target: String,
    /// The node to read code from, where TARGET is an address
    #[arg(long, value_name = "URL")]
    pub rpc_url: Option<String>,
    #[arg(long, value_enum, default_value_t = GraphFormat::Text)]
    pub format: GraphFormat,
    /// Show only these parts (repeatable) [default: all]
    #[arg(long, value_enum, value_name = "PART")]
    pub show: Vec<Part>,
    /// Also show the compiler's boilerplate
    #[arg(long)]
    pub boilerplate: bool,
    /// Write to this file instead of standard output
    #[arg(long, short, value_name = "FILE")]
    pub output: Option<PathBuf>,
    #[command(flatten)]
    pub input: InputArgs,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Format {
    Text,
    Json,
    Sarif,
    /// Annotations, as GitHub Actions commands
    Github,
    Markdown,
    /// GitLab Code Quality
    Gitlab,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum GraphFormat {
    Text,
    Dot,
    Mermaid,
    Json,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Part {
    /// The lifted code
    Code,
    /// The contract graph of each site that a rule considers
    Graphs,
    /// The models' scores for those sites
    Scores,
}

#[derive(Clone, Copy, Deserialize, ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum FailOn {
    Error,
    Warning,
    Note,
    Never,
}

impl FailOn {
    pub fn level(self) -> Option<Level> {
        match self {
            Self::Error => Some(Level::Error),
            Self::Warning => Some(Level::Warning),
            Self::Note => Some(Level::Note),
            Self::Never => None,
        }
    }
}
