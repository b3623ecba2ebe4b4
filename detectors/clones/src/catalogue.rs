//! Known bugs, as they are stored.

use std::sync::LazyLock;

use evmgate_plugin_api::{Error, Level};
use serde::{Deserialize, Serialize};

use crate::embedding;
use crate::pattern::Pattern;

/// The file, among the user's data for this detector, that holds a team's own bugs.
pub const TEAM_FILE: &str = "catalogue.json";
/// Changes with the meaning of a fact.
const FORMAT: u32 = 1;
/// Changes when the lifter gives some code another sketch. The first was 0.
pub const LIFTER: u32 = 1;

static BUILT_IN: LazyLock<Catalogue> = LazyLock::new(|| {
    Catalogue::parse(include_bytes!("../../../models/clones/catalogue.json")).expect("the built-in catalogue is valid")
});

#[derive(Serialize, Deserialize)]
pub struct Catalogue {
    format: u32,
    pub bugs: Vec<Bug>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Bug {
    pub id: String,
    #[serde(default)]
    pub aliases: Vec<String>,
    /// The code that has it.
    pub name: String,
    pub severity: Option<Severity>,
    /// What can happen, as a clause.
    pub harm: String,
    /// What the fix adds, as a noun phrase.
    pub missing: String,
    /// The first versions without it.
    pub fixed_in: Option<String>,
    pub link: Option<String>,
    /// The model that made its patterns' vectors.
    #[serde(default)]
    pub model: String,
    /// The lifter whose output its patterns were learned from.
    #[serde(default)]
    pub lifter: u32,
    #[serde(default)]
    pub patterns: Vec<Pattern>,
}

#[derive(Clone, Copy, PartialEq, PartialOrd, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Low,
    Moderate,
    High,
    Critical,
}

impl Default for Catalogue {
    fn default() -> Self {
        Self { format: FORMAT, bugs: Vec::new() }
    }
}

impl Catalogue {
    pub fn built_in() -> &'static Self {
        &BUILT_IN
    }

    pub fn parse(bytes: &[u8]) -> Result<Self, Error> {
        #[derive(Deserialize)]
        struct Header {
            format: u32,
        }
        let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
        let parsed = serde_json::from_slice::<Self>(bytes);
        let format = parsed
            .as_ref()
            .map(|it| it.format)
            .or_else(|_| serde_json::from_slice(bytes).map(|it: Header| it.format))?;
        if format != FORMAT {
            return Err(format!("it has format {format}, and this evmgate reads format {FORMAT}").into());
        }
        let catalogue = parsed?;
        let is_sound = |pattern: &Pattern| !pattern.marks.is_empty() && (0.5..=1.0).contains(&pattern.coverage);
        match catalogue.bugs.iter().find(|bug| bug.patterns.is_empty() || !bug.patterns.iter().all(is_sound)) {
            Some(bug) => Err(format!("the patterns of `{}` are damaged", bug.id).into()),
            None => Ok(catalogue),
        }
    }

    /// JSON with a line for each bug, so that changes to different bugs merge.
    pub fn to_json(&self) -> Result<String, Error> {
        let bugs = self.bugs.iter().map(serde_json::to_string).collect::<Result<Vec<_>, _>>()?;
        Ok(format!("{{\"format\":{},\"bugs\":[\n{}\n]}}\n", self.format, bugs.join(",\n")))
    }
}

impl Bug {
    pub fn level(&self) -> Level {
        if self.severity >= Some(Severity::High) { Level::Error } else { Level::Warning }
    }

    /// Whether its vectors can be compared with those of this release. If not, its facts decide alone.
    pub fn has_current_vectors(&self) -> bool {
        self.model == embedding::MODEL_ID
    }

    pub fn message(&self) -> String {
        let aliases = self.aliases.iter().filter(|alias| alias.starts_with("CVE-"));
        let ids = std::iter::once(&self.id).chain(aliases).map(String::as_str).collect::<Vec<_>>().join(", ");
        let fixed = self.fixed_in.as_ref().map_or_else(String::new, |versions| format!("; fixed in {versions}"));
        format!("this is a copy of {} ({ids}) and lacks {}{fixed}", self.name, self.missing)
    }
}
