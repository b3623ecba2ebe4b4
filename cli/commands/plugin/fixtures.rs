//! `evmgate plugin test`: a fixture carries its expected findings on their lines.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::TIMEOUT;
use crate::args::InputArgs;
use crate::host::worker::{self, Job};
use crate::paths::Paths;
use crate::places::Region;
use crate::{Status, finding, inputs, output};

const MARK: &str = "//~ ";

pub fn compare(library: &Path, project: PathBuf, input: &InputArgs) -> Result<Status> {
    let inputs = [project];
    let paths = Paths::new(&inputs)?;
    let mut discovery = inputs::discover(&inputs, input, &paths)?;
    let (_, mut outcome) = worker::run(&Job::plain(library, &discovery)?, TIMEOUT);
    discovery.problems.append(&mut outcome.problems);
    if !discovery.problems.is_empty() {
        inputs::report_problems(&discovery.problems, &paths);
        return Ok(Status::Incomplete);
    }
    let files = &discovery.files;
    let mut findings = finding::merge(outcome.findings, files);
    let (mut differences, mut marks) = (Vec::new(), 0);
    let place = |path: &Path, line: usize| format!("{}:{line}", paths.for_reader(path));
    for file in files.iter().filter(|file| file.is_owned) {
        for (text, line) in file.text.lines().zip(1..) {
            for mark in text.split(MARK).skip(1).map(str::trim) {
                let (level, rule) =
                    mark.split_once(' ').map_or((mark, None), |(level, rule)| (level, Some(rule.trim())));
                let found = findings.iter().position(|it| {
                    (&files[it.site.file].path, Region::of(it.site, files).line) == (&file.path, line)
                        && it.level.name() == level
                        && rule.is_none_or(|rule| rule == it.rule)
                });
                marks += 1;
                match found {
                    Some(index) => drop(findings.remove(index)),
                    None => differences.push(format!("{}: not reported: {mark}", place(&file.path, line))),
                }
            }
        }
    }
    // Notes are hidden in a check, so they need no mark.
    for it in findings.iter().filter(|it| it.level > finding::Level::Note) {
        let at = place(&files[it.site.file].path, Region::of(it.site, files).line);
        differences.push(format!("{at}: not marked: {} {}: {}", it.level.name(), it.rule, it.message));
    }
    ensure!(marks > 0 || !differences.is_empty(), "{}: no line has a `{MARK}LEVEL` mark", inputs[0].display());
    output::write(
        &output::defuse(&differences.iter().map(|it| output::one_line(it) + "\n").collect::<String>()),
        None,
    )?;
    output::say(&format!("Marks: {marks}. Differences: {}.", differences.len()));
    Ok(if differences.is_empty() { Status::Passed } else { Status::Failed })
}
