//! `evmgate.toml`.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::{Path, PathBuf};

use evmgate_project::{Patterns, Problem, Selection};
use serde::Deserialize;
use toml::Spanned;

use crate::args::FailOn;
use crate::finding::{Finding, Level, Rule};
use crate::host::Description;
use crate::output::did_you_mean;

pub const FILE_NAME: &str = "evmgate.toml";

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
enum RuleLevel {
    Error,
    Warning,
    Note,
    Off,
}

type ByRule<T> = BTreeMap<Spanned<String>, T>;
type Globs = Vec<Spanned<String>>;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
struct File {
    targets: Globs,
    exclude: Globs,
    fail_on: Option<FailOn>,
    min_level: Option<Level>,
    allow_new_ignores: Option<bool>,
    slither_comments: Option<bool>,
    rules: ByRule<RuleLevel>,
    thresholds: ByRule<Spanned<f64>>,
    overrides: Vec<Override>,
    require_plugins: Vec<Spanned<String>>,
    plugins: BTreeMap<String, toml::Table>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Override {
    paths: Globs,
    #[serde(default)]
    rules: ByRule<RuleLevel>,
    #[serde(default)]
    thresholds: ByRule<Spanned<f64>>,
}

#[derive(Default)]
pub struct Settings {
    pub path: PathBuf,
    text: String,
    file: File,
    pub selection: Selection,
    /// The paths of each override.
    overridden: Vec<Patterns>,
}

/// A plugin's rule may be written `PLUGIN/RULE`, which is no typo where that plugin is not loaded.
fn split(key: &Spanned<String>) -> (Option<&str>, &str) {
    key.get_ref().split_once('/').map_or((None, key.get_ref()), |(plugin, rule)| (Some(plugin), rule))
}

fn of_rule<'a, T>(table: &'a ByRule<T>, rule: &str) -> Option<&'a T> {
    table.iter().find(|(key, _)| split(key).1 == rule).map(|(_, value)| value)
}

impl Settings {
    pub fn parse(path: &Path, text: String) -> Result<Self, Problem> {
        let mut settings = Self { path: path.to_owned(), text, ..Self::default() };
        settings.file = toml::from_str(&settings.text).map_err(|error| {
            // An unknown key or value comes first in backticks, and then the known ones.
            let mut quoted = error.message().split('`').skip(1).step_by(2);
            let unknown = quoted.next().filter(|_| error.message().starts_with("unknown"));
            let help = unknown.and_then(|unknown| did_you_mean(unknown, quoted));
            settings.fault(error.span().unwrap_or_default(), error.message(), help)
        })?;
        let File { targets, exclude, thresholds, overrides, .. } = &settings.file;
        let mut thresholds = thresholds.values().chain(overrides.iter().flat_map(|it| it.thresholds.values()));
        if let Some(wrong) = thresholds.find(|threshold| !(0.0..=1.0).contains(threshold.get_ref())) {
            return Err(settings.fault(wrong.span(), "a threshold is a probability, from 0 to 1", None));
        }
        let selection = Selection::new(settings.patterns(targets)?, settings.patterns(exclude)?);
        let overridden = overrides.iter().map(|it| settings.patterns(&it.paths)).collect::<Result<_, _>>()?;
        Ok(Self { selection, overridden, ..settings })
    }

    fn patterns(&self, globs: &Globs) -> Result<Patterns, Problem> {
        let texts: Vec<&String> = globs.iter().map(Spanned::get_ref).collect();
        Patterns::new(self.path.parent().unwrap_or(&self.path), &texts).map_err(|error| {
            let wrong = globs.iter().find(|glob| error.glob().is_some_and(|text| glob.get_ref().contains(text)));
            self.fault(wrong.map(Spanned::span).unwrap_or_default(), &error.to_string(), None)
        })
    }

    fn fault(&self, span: Range<usize>, message: &str, help: Option<String>) -> Problem {
        let number = self.text.get(..span.start).unwrap_or_default().matches('\n').count() + 1;
        let line = self.text.lines().nth(number - 1).unwrap_or_default();
        let cause = format!("cannot use these settings: line {number}: {}\n{number} | {line}", message.trim_end());
        Problem::new(&self.path, cause, help.as_deref().unwrap_or("correct that line"))
    }

    /// A misspelt rule would silently keep its usual level, and a missing plugin would silently pass.
    pub fn check_rules(&self, detectors: &[Description], rules: &[Rule]) -> Result<(), Problem> {
        let is_absent = |name: &&Spanned<String>| detectors.iter().all(|it| it.name != *name.get_ref());
        if let Some(name) = self.file.require_plugins.iter().find(is_absent) {
            let help = "give its library to `--plugin`, or to `evmgate plugin install`";
            return Err(self.fault(
                name.span(),
                &format!("the required plugin `{name}` is not loaded"),
                Some(help.into()),
            ));
        }
        let overrides = self.file.overrides.iter().flat_map(|it| it.rules.keys().chain(it.thresholds.keys()));
        for key in self.file.rules.keys().chain(self.file.thresholds.keys()).chain(overrides) {
            let (plugin, id) = split(key);
            let is_loaded = plugin.is_none_or(|plugin| detectors.iter().any(|it| it.name == plugin));
            if is_loaded && rules.iter().all(|rule| rule.id != id) {
                let help = did_you_mean(id, rules.iter().map(|rule| &*rule.id));
                let otherwise = "`evmgate rules` lists them; write a plugin's rule as \"PLUGIN/RULE\"";
                return Err(self.fault(
                    key.span(),
                    &format!("there is no rule `{id}`"),
                    help.or(Some(otherwise.into())),
                ));
            }
        }
        Ok(())
    }

    /// The values of the plugins' tables, under the names by which the plugins ask for them.
    pub fn plugin_values(&self) -> impl Iterator<Item = (String, Vec<u8>)> {
        self.file.plugins.iter().flat_map(|(plugin, table)| {
            table.iter().map(move |(key, value)| {
                (
                    format!("{plugin}/settings/{key}"),
                    value.as_str().map_or_else(|| value.to_string(), str::to_owned).into_bytes(),
                )
            })
        })
    }

    /// All that decides which contracts are loaded.
    pub fn selection_key(&self) -> String {
        let texts = |globs: &Globs| globs.iter().map(|glob| glob.get_ref().clone()).collect::<Vec<_>>();
        format!("{:?} {:?}", texts(&self.file.targets), texts(&self.file.exclude))
    }

    pub fn fail_on(&self) -> FailOn {
        self.file.fail_on.unwrap_or(FailOn::Error)
    }

    pub fn min_level(&self) -> Level {
        self.file.min_level.unwrap_or(Level::Warning)
    }

    pub fn allows_new_ignores(&self) -> bool {
        self.file.allow_new_ignores.unwrap_or(true)
    }

    pub fn honours_slither(&self) -> bool {
        self.file.slither_comments.unwrap_or(true)
    }

    /// The level at which a finding in this file is reported; `None` if its rule is off.
    pub fn level(&self, finding: &Finding, rule: Option<&Rule>, path: &Path) -> Option<Level> {
        let overrides = self.file.overrides.iter().zip(&self.overridden).rev().filter(|it| it.1.matches(path));
        let tables =
            overrides.map(|(it, _)| (&it.rules, &it.thresholds)).chain([(&self.file.rules, &self.file.thresholds)]);
        let level = match tables.clone().find_map(|(levels, _)| of_rule(levels, &finding.rule)) {
            None => finding.level,
            Some(RuleLevel::Off) => return None,
            // A rule's notes are its doubtful matches, unless it has nothing else.
            Some(_) if finding.level == Level::Note && rule.is_some_and(|rule| rule.level > Level::Note) => Level::Note,
            Some(RuleLevel::Error) => Level::Error,
            Some(RuleLevel::Warning) => Level::Warning,
            Some(RuleLevel::Note) => Level::Note,
        };
        let threshold = tables.clone().find_map(|(_, thresholds)| of_rule(thresholds, &finding.rule));
        let best = finding.scores.values().copied().reduce(f64::max);
        Some(if threshold.zip(best).is_some_and(|(least, best)| best < *least.get_ref()) { Level::Note } else { level })
    }
}
