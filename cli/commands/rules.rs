//! `evmgate rules` and `evmgate explain`.

use anyhow::{Context, Result};

use crate::args::PluginArgs;
use crate::host::{Roster, catalogue};
use crate::{Status, output};

pub fn list(args: &PluginArgs) -> Result<Status> {
    let detectors = Roster::whole(args)?.detectors;
    let mut rows = vec![["RULE", "UP TO", "DETECTOR", "FINDS"].map(str::to_owned)];
    for rule in catalogue(&detectors) {
        let owners = detectors.iter().filter(|detector| detector.rules.iter().any(|own| own.id == rule.id));
        let owners = owners.map(|detector| detector.name.as_str()).collect::<Vec<_>>().join(",");
        let owners = if owners.is_empty() { "-".to_owned() } else { owners };
        rows.push([rule.id, rule.level.name().to_owned(), owners, output::one_line(&rule.summary)]);
    }
    let [id, level, owners] = [0, 1, 2].map(|column| rows.iter().map(|row| row[column].len()).max().unwrap_or(0));
    let lines = rows.iter().map(|row| format!("{:id$}  {:level$}  {:owners$}  {}\n", row[0], row[1], row[2], row[3]));
    output::write(&output::defuse(&lines.collect::<String>()), None)?;
    Ok(Status::Passed)
}

pub fn explain(id: &str, args: &PluginArgs) -> Result<Status> {
    let rules = catalogue(&Roster::whole(args)?.detectors);
    let known = || rules.iter().map(|rule| rule.id.as_str()).collect::<Vec<_>>().join(", ");
    let rule = rules
        .iter()
        .find(|rule| rule.id.eq_ignore_ascii_case(id))
        .with_context(|| format!("there is no rule `{id}`; there are: {}", known()))?;
    let text = format!("{}: {}\n\n{}", rule.id, rule.summary, rule.explanation);
    output::write(&output::defuse(&text.lines().map(|line| output::one_line(line) + "\n").collect::<String>()), None)?;
    Ok(Status::Passed)
}
