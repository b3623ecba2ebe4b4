//! Writing results and messages.

use std::io::{ErrorKind, Write};
use std::path::Path;

use annotate_snippets::{Group, Level, Renderer};
use anyhow::{Context, Result};

fn is_hazard(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Makes outside text safe for one line of a terminal: no escape sequences, line breaks or direction changes.
pub fn one_line(text: &str) -> String {
    text.replace(is_hazard, "\u{fffd}")
}

/// A CI runner obeys `##[command]` anywhere in a line of output, and `::command` at its start.
pub fn defuse(text: &str) -> String {
    let defused =
        |line: &str| if line.trim_start().starts_with("::") { line.replacen("::", "|:", 1) } else { line.to_owned() };
    text.replace("##[", "## [").split_inclusive('\n').map(defused).collect()
}

/// JSON that spells `##[` and hazardous characters with escapes, so that it means the same and nothing obeys it.
pub fn json(value: &impl serde::Serialize, pretty: bool) -> Result<String> {
    let text = if pretty { serde_json::to_string_pretty(value)? } else { serde_json::to_string(value)? } + "\n";
    let needs_escape = |c: char| c != '\n' && is_hazard(c);
    if !text.contains("##[") && !text.contains(needs_escape) {
        return Ok(text);
    }
    let mut safe = String::new();
    for c in text.replace("##[", "#\\u0023[").chars() {
        if needs_escape(c) { safe += &format!("\\u{:04x}", u32::from(c)) } else { safe.push(c) }
    }
    Ok(safe)
}

/// A list whose items are made as they are written, so that a long one is never held whole.
pub struct Lazy<Items>(pub Items);

impl<Items: Iterator<Item: serde::Serialize> + Clone> serde::Serialize for Lazy<Items> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.clone())
    }
}

/// Writes a result to standard output, or replaces a file with it in one step. Colour reaches only a terminal.
pub fn write(text: &str, file: Option<&Path>) -> Result<()> {
    let Some(file) = file.filter(|file| *file != Path::new("-")) else {
        let mut stdout = anstream::stdout().lock();
        return match stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()) {
            Err(error) if error.kind() != ErrorKind::BrokenPipe => {
                Err(error).context("cannot write to standard output")
            }
            _ => Ok(()),
        };
    };
    let plain = text.contains('\u{1b}').then(|| anstream::adapter::strip_str(text).to_string());
    replace_file(file, plain.as_deref().unwrap_or(text).as_bytes())
        .with_context(|| format!("{}: cannot write it", file.display()))
}

/// Replaces a file in one step. It keeps its permissions, and links to it.
pub fn replace_file(file: &Path, bytes: &[u8]) -> std::io::Result<()> {
    let permissions = match file.metadata() {
        Ok(metadata) if !metadata.is_file() => return std::fs::write(file, bytes),
        metadata => metadata.ok().map(|it| it.permissions()),
    };
    let file = crate::paths::link_target(file)?;
    let folder = file.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    std::fs::create_dir_all(folder)?;
    // Made as any new file is, rather than for its owner alone.
    let mut draft = tempfile::Builder::new().make_in(folder, |path| std::fs::File::create_new(path))?;
    permissions.map_or(Ok(()), |permissions| draft.as_file().set_permissions(permissions))?;
    draft.write_all(bytes)?;
    draft.as_file().sync_all()?;
    draft.persist(&file)?;
    Ok(())
}

/// A message on standard error. There is nowhere to report a failure to write it.
pub fn say(text: &str) {
    let _ = writeln!(anstream::stderr(), "{}", defuse(text));
}

/// An error on standard error. Lines after the first are shown as its details.
pub fn complain(message: &str, help: &str) {
    let mut lines = message.lines().map(|line| one_line(&line.replace('\t', "    ")));
    let mut group = Group::with_title(Level::ERROR.primary_title(lines.next().unwrap_or_default()));
    let details: Vec<String> = lines.collect();
    if !details.is_empty() {
        group = group.element(Level::NOTE.no_name().message(details.join("\n")));
    }
    if !help.is_empty() {
        group = group.element(Level::HELP.message(one_line(help)));
    }
    say(&Renderer::styled().render(&[group]));
}

/// A suggestion of the known name that is nearest to a wrong one, if any is near.
pub fn did_you_mean<'a>(wrong: &str, known: impl IntoIterator<Item = &'a str>) -> Option<String> {
    let scored = known.into_iter().map(|name| (strsim::jaro_winkler(&wrong.to_lowercase(), name), name));
    let (_, nearest) = scored.filter(|(score, _)| *score > 0.75).max_by(|a, b| a.0.total_cmp(&b.0))?;
    Some(format!("did you mean `{nearest}`?"))
}

pub fn counted(count: usize, noun: &str) -> String {
    let plural = match noun.strip_suffix('y') {
        _ if count == 1 => noun.to_owned(),
        Some(stem) => format!("{stem}ies"),
        None => format!("{noun}s"),
    };
    format!("{count} {plural}")
}
