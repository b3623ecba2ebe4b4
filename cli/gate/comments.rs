//! Comments that set a finding aside: evmgate's own, and Slither's.

use std::ops::Range;

use evmgate_project::{Token, TokenKind, tokens};

use super::outline::{Outline, Statement};
use crate::finding::Level;

const IGNORE: &str = "evmgate-ignore";
const SLITHER: &str = "slither-disable-";

/// Slither's detectors, the rule that each answers for, and up to which level. Having accepted a reordered event is
/// not having accepted a theft.
const SLITHER_NAMES: [(&str, &str, Level); 26] = [
    ("reentrancy-eth", "reentrancy", Level::Error),
    ("reentrancy-no-eth", "reentrancy", Level::Error),
    ("reentrancy-balance", "reentrancy", Level::Error),
    ("reentrancy-benign", "reentrancy", Level::Warning),
    ("reentrancy-events", "reentrancy", Level::Note),
    ("reentrancy-unlimited-gas", "reentrancy", Level::Note),
    ("timestamp", "timestamp-dependence", Level::Error),
    ("weak-prng", "timestamp-dependence", Level::Error),
    ("incorrect-equality", "timestamp-dependence", Level::Error),
    ("weak-prng", "weak-randomness", Level::Error),
    ("locked-ether", "locked-ether", Level::Error),
    ("arbitrary-send-erc20", "arbitrary-transfer-from", Level::Error),
    ("arbitrary-send-erc20-permit", "arbitrary-transfer-from", Level::Error),
    ("arbitrary-send-eth", "arbitrary-send", Level::Error),
    ("arbitrary-send", "arbitrary-send", Level::Error),
    ("arbitrary-send-eth", "arbitrary-call", Level::Error),
    ("controlled-delegatecall", "controlled-delegatecall", Level::Error),
    ("unprotected-upgrade", "unprotected-privilege", Level::Error),
    ("protected-vars", "unprotected-privilege", Level::Error),
    ("suicidal", "unprotected-selfdestruct", Level::Error),
    ("unchecked-lowlevel", "unchecked-call", Level::Error),
    ("unchecked-send", "unchecked-call", Level::Error),
    ("unchecked-transfer", "unchecked-transfer", Level::Error),
    ("tx-origin", "tx-origin", Level::Error),
    ("msg-value-loop", "msg-value-loop", Level::Error),
    ("delegatecall-loop", "msg-value-loop", Level::Error),
];

pub struct Comment {
    pub is_slithers: bool,
    /// Its own bytes, and those that it covers.
    pub span: Range<usize>,
    pub covered: Range<usize>,
    pub names: Vec<String>,
    pub reason: String,
    /// What it says, and what it is attached to, whatever the layout.
    pub text: String,
    pub anchor: String,
    /// Whether it starts a region that nothing ends.
    pub is_unclosed: bool,
}

impl Comment {
    pub fn names(&self, rule: &str, level: Level) -> bool {
        let answers = |name: &str| SLITHER_NAMES.iter().any(|it| (it.0, it.1) == (name, rule) && level <= it.2);
        // `all` is all of Slither's, which says nothing of a rule that Slither lacks.
        let is_in_all = || SLITHER_NAMES.iter().any(|it| it.1 == rule);
        self.names
            .iter()
            .any(|name| if self.is_slithers { answers(name) || name == "all" && is_in_all() } else { name == rule })
    }

    pub fn covers(&self, statement: &Statement) -> bool {
        self.covered.start < statement.span.end && statement.span.start < self.covered.end
    }
}

pub fn may_be_in(text: &str) -> bool {
    text.contains(IGNORE) || text.contains(SLITHER)
}

fn line_at(text: &str, offset: usize) -> Range<usize> {
    let start = text[..offset].rfind('\n').map_or(0, |end| end + 1);
    start..text[offset..].find('\n').map_or(text.len(), |end| offset + end)
}

/// The line of the code that comes next, past other comments but not past an empty line.
fn next_line(text: &str, tokens: &[Token]) -> Range<usize> {
    let is_close =
        |pair: &&[Token]| text[pair[0].offset + pair[0].text.len()..pair[1].offset].matches('\n').count() < 2;
    let code = tokens.windows(2).take_while(is_close).find(|pair| pair[1].kind != TokenKind::Comment);
    code.map(|pair| line_at(text, pair[1].offset)).unwrap_or_default()
}

/// After code, a comment covers that line. After a brace there is no statement for it to mean but the next.
fn own_or_next_line(text: &str, tokens: &[Token], index: usize) -> Range<usize> {
    let own = line_at(text, tokens[index].offset);
    let mut before = tokens[..index].iter().rev().take_while(|token| token.offset >= own.start);
    match before.find(|token| token.kind != TokenKind::Comment) {
        None => next_line(text, &tokens[index..]),
        Some(last) if last.text == "{" => own.start..own.end.max(next_line(text, &tokens[index..]).end),
        Some(_) => own,
    }
}

fn names(list: &str) -> Vec<String> {
    list.split([',', ' ', '\t']).filter(|name| !name.is_empty()).map(str::to_ascii_lowercase).collect()
}

/// Slither reads names up to the first character that cannot be in a list.
fn slither_names(rest: &str) -> Vec<String> {
    let list = rest.trim_start().replace(", ", ",");
    names(list.split(|c: char| !c.is_ascii_alphanumeric() && !",-_".contains(c)).next().unwrap_or_default())
}

pub fn parse(text: &str, outline: &Outline) -> Vec<Comment> {
    let tokens: Vec<Token> = tokens(text).collect();
    let mut comments: Vec<Comment> = Vec::new();
    let mut open_regions: Vec<usize> = Vec::new();
    let anchor = |statement: Option<&Statement>| {
        statement.map(|it| format!("{}.{}: {}", it.contract, it.function, it.code)).unwrap_or_default()
    };
    for (index, token) in tokens.iter().enumerate().filter(|(_, token)| token.kind == TokenKind::Comment) {
        let span = token.offset..token.offset + token.text.len();
        let body = token.text.trim_end_matches("*/").trim_start_matches(['/', '*']).trim();
        let mut add = |names: Vec<String>, reason: &str, covered: Range<usize>, attached: Option<&Statement>| {
            let (is_slithers, reason) = (body.starts_with(SLITHER), reason.trim().to_owned());
            let keyword = body.split([' ', '\t', ':']).next().unwrap_or_default();
            let words = reason.split_whitespace().filter(|&word| word != "*").collect::<Vec<_>>().join(" ");
            let text = format!("{keyword} {}{}{words}", names.join(", "), if is_slithers { "" } else { ": " });
            let (span, anchor) = (span.clone(), anchor(attached));
            comments.push(Comment { is_slithers, span, covered, names, reason, text, anchor, is_unclosed: false });
        };
        let slither = |suffix: &str| body.strip_prefix(SLITHER)?.strip_prefix(suffix).map(slither_names);
        if let Some(rest) = body.strip_prefix(IGNORE) {
            let (rules, reason) = rest.split_once(':').unwrap_or((rest, ""));
            let covered = own_or_next_line(text, &tokens, index);
            add(names(rules), reason, covered.clone(), outline.at(covered.start));
        } else if let Some(names) = slither("next-line") {
            let covered = next_line(text, &tokens[index..]);
            add(names, "", covered.clone(), outline.at(covered.start));
        } else if let Some(names) = slither("start") {
            // A region is known by the statements just outside it.
            let before = outline.statements.iter().take_while(|it| it.span.start < span.start).last();
            for name in names {
                add(vec![name], "", span.end..text.len(), before);
            }
            open_regions.extend((0..comments.len()).rev().take_while(|&region| comments[region].span == span));
        } else if let Some(names) = slither("end") {
            let is_ended = |region: &mut usize| names.iter().any(|it| it == "all" || *it == comments[*region].names[0]);
            for region in open_regions.extract_if(.., is_ended).collect::<Vec<_>>() {
                comments[region].covered.end = span.start;
                comments[region].anchor += &format!(" to {}", anchor(outline.at(span.end)));
            }
        }
    }
    open_regions.into_iter().for_each(|region| comments[region].is_unclosed = true);
    comments
}
