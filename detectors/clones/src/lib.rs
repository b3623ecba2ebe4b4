//! The `clones` detector: finds copies of known-vulnerable code that lack the fix. Also the embeddings of functions.

mod catalogue;
pub mod embedding;
mod learn;
mod pattern;
mod search;
mod sketch;

pub use catalogue::{Bug, Catalogue, LIFTER, Severity, TEAM_FILE};
use evmgate_plugin_api::{Contract, Details, Detector, Error, Evidence, Finding, Host, Level, Rule};
pub use learn::Example;
pub use pattern::Pattern;
use search::Match;
pub use sketch::Sketch;

const RULE: &str = "vulnerable-clone";

pub struct Clones;

impl Detector for Clones {
    const NAME: &'static str = "clones";
    const VERSION: &'static str = env!("CARGO_PKG_VERSION");
    const RULES: &'static [Rule] = &[Rule {
        id: RULE,
        summary: "A copy of known-vulnerable code lacks the fix",
        fix: "Upgrade the library to the fixed version that the finding names, or make the same change in your copy.",
        explanation: include_str!("../../../docs/rules/vulnerable-clone.md"),
        level: Level::Error,
    }];

    fn check(contract: &Contract, host: &Host) -> Result<(), Error> {
        let team = match host.data(TEAM_FILE) {
            [] => Catalogue::default(),
            bytes => Catalogue::parse(bytes).map_err(|error| format!(".evmgate/clones/{TEAM_FILE}: {error}"))?,
        };
        let bugs: Vec<&Bug> = Catalogue::built_in().bugs.iter().chain(&team.bugs).collect();
        for Match { bug, site, nearness } in search::search(contract, &bugs, host)? {
            let link = bug.link.as_ref().map_or_else(String::new, |link| format!(": see {link}"));
            let finding = Finding {
                rule: RULE,
                level: bug.level(),
                score: nearness.map(|nearness| nearness.min(1.0)),
                site: Some(site),
                message: bug.message(),
                evidence: vec![Evidence::new(site, format!("{}{link}", bug.harm))],
            };
            host.report_with(&finding, Details { subject: &bug.id, ..Details::default() });
        }
        Ok(())
    }
}
