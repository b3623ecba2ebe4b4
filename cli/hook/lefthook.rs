//! Adds a command to lefthook's settings as lines of text, so that their comments and layout stay.

use std::path::{Path, PathBuf};

use evmgate_project::Problem;

use super::{COMMAND, MARK};

pub fn settings_file(root: &Path) -> Option<PathBuf> {
    let names = ["lefthook", ".lefthook", ".config/lefthook"];
    let files = names.into_iter().flat_map(|name| ["yml", "yaml", "toml", "json"].map(|it| format!("{name}.{it}")));
    files.map(|file| root.join(file)).find(|path| path.is_file())
}

fn indent(line: &str) -> usize {
    line.len() - line.trim_start().len()
}

/// Whether the line has this key, and if so, whether its value is left to the lines below.
fn opens(line: &str, key: &str) -> Option<bool> {
    let value = line
        .trim_start_matches([' ', '"', '\'', '\u{feff}'])
        .strip_prefix(key)?
        .trim_start_matches(['"', '\''])
        .strip_prefix(':')?;
    Some(value.trim().is_empty() || value.trim().starts_with('#'))
}

/// The number of the line to insert before, and the lines. `None` if the YAML is not in block style.
fn yaml_insertion(lines: &[&str]) -> Option<(usize, Vec<String>)> {
    let command = |margin: usize| vec![format!("{:margin$}evmgate:", ""), format!("{:margin$}  run: '{COMMAND}'", "")];
    let commands = |margin: usize| [vec![format!("{:margin$}commands:", "")], command(margin + 2)].concat();
    let content = || {
        lines.iter().copied().enumerate().filter(|(_, line)| !line.trim().is_empty() && !line.trim().starts_with('#'))
    };
    let Some((hook, line)) = content().find(|(_, line)| indent(line) == 0 && opens(line, "pre-commit").is_some())
    else {
        let is_block = !content().any(|(_, line)| line.starts_with('{'));
        let first = content().find(|(_, line)| line.trim() != "---").map_or(0, |(number, _)| number);
        return is_block.then(|| (first, [vec!["pre-commit:".to_owned()], commands(2)].concat()));
    };
    let inside: Vec<_> = content().skip_while(|it| it.0 <= hook).take_while(|(_, line)| indent(line) > 0).collect();
    let margin = inside.first().map_or(2, |(_, line)| indent(line));
    let Some(at) = inside.iter().position(|(_, line)| indent(line) == margin && opens(line, "commands").is_some())
    else {
        return opens(line, "pre-commit")?.then(|| (hook + 1, commands(margin)));
    };
    let inner = inside.get(at + 1).map(|(_, line)| indent(line)).filter(|&inner| inner > margin);
    opens(inside[at].1, "commands")?.then(|| (inside[at].0 + 1, command(inner.unwrap_or(margin + 2))))
}

pub fn with_command(path: &Path, text: &str) -> Result<String, Problem> {
    let mut lines: Vec<&str> = text.split_inclusive('\n').collect();
    let insertion = match path.extension().and_then(|extension| extension.to_str()) {
        Some("toml") => {
            let first_table = lines.iter().position(|line| line.starts_with('[')).unwrap_or(lines.len());
            Some((first_table, vec!["[pre-commit.commands.evmgate]".to_owned(), format!("run = '{COMMAND}'")]))
        }
        Some("json") => None,
        _ => yaml_insertion(&lines),
    };
    let help = "add a command under `pre-commit` that runs `evmgate hook run`";
    let (at, added) = insertion.ok_or_else(|| Problem::new(path, "evmgate cannot edit settings in this form", help))?;
    let line_end = if text.contains("\r\n") { "\r\n" } else { "\n" };
    let added: String = added.iter().map(|line| format!("{line}{MARK}{line_end}")).collect();
    lines.insert(at, &added);
    if at > 0 && !lines[at - 1].ends_with('\n') {
        lines.insert(at, line_end);
    }
    Ok(lines.concat())
}
