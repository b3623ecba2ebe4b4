//! Entries of baseline format 1, which have no basis. They hold a statement, its cause and a hash of its function, so
//! they accept a finding if today's function gives that hash once the edits that are known to be harmless are undone.

use std::collections::HashMap;

use evmgate_project::{TokenKind, tokens};

use super::matching::Today;
use super::outline::{Outline, Statement, digest_of, words};
use super::record::{Reach, Record};
use crate::analysis::INCOMPLETE;

/// Of a function's checks and events, every two are tried as additions if there are at most this many.
const MOST_PAIRED: usize = 40;

/// From today's names to the earlier ones, where two texts differ in nothing else.
fn renamings<'a>(before: &'a str, now: &'a str) -> Vec<(&'a str, &'a str)> {
    let pairs: Vec<_> = tokens(now).zip(tokens(before)).filter(|(new, old)| new.text != old.text).collect();
    let is_alike = tokens(now).count() == tokens(before).count()
        && pairs.iter().all(|(new, old)| new.kind == TokenKind::Word && old.kind == TokenKind::Word);
    pairs.into_iter().filter(|_| is_alike).map(|(new, old)| (new.text, old.text)).collect()
}

/// Whether the statement declares a variable of this name, as `uint256 name` and `uint256[] name` do.
fn declares(statement: &Statement, name: &str) -> bool {
    let all: Vec<_> = tokens(&statement.code).collect();
    all.windows(2).any(|pair| {
        let is_type =
            pair[0].kind == TokenKind::Word && !["return", "emit", "delete", "new", "revert"].contains(&pair[0].text);
        pair[1].text == name && (is_type || [")", "]"].contains(&pair[0].text))
    })
}

fn with_names(code: &str, names: &HashMap<&str, &str>) -> String {
    let (mut renamed, mut end) = (String::new(), 0);
    for token in tokens(code).filter(|token| !code[..token.offset].ends_with('.')) {
        if let Some(name) = names.get(token.text) {
            renamed += &code[end..token.offset];
            renamed += name;
            end = token.offset + token.text.len();
        }
    }
    renamed + &code[end..]
}

/// Whether some function of this name had the digest, before variables were renamed and checks or events added.
fn had_digest(file: &Outline, name: &str, digest: &str, renamed: &[(&str, &str)], may_add: bool) -> bool {
    let is_header = |(index, it): &(usize, &Statement)| it.function == name && it.header == *index;
    file.statements.iter().enumerate().filter(is_header).any(|(_, header)| {
        let body = file.function_around(header);
        // `transfer(SMALL)` becoming `transfer(LARGE)` is no renaming.
        let is_renaming = |&&(new, old): &&(&str, &str)| {
            let is_state =
                |it: &Statement| it.function.is_empty() && !it.code.contains(" constant ") && declares(it, new);
            body.iter().any(|it| declares(it, new))
                || file.statements.iter().any(is_state)
                    && !file.statements.iter().any(|it| words(&it.code).contains(&old))
        };
        let names = renamed.iter().filter(is_renaming).copied().collect();
        let codes: Vec<String> = body.iter().map(|it| with_names(&it.code, &names)).collect();
        let mut additions = Vec::from([const { 0..0 }]);
        for (index, code) in codes.iter().enumerate().filter(|_| may_add) {
            if ["require(", "assert(", "emit "].iter().any(|start| code.starts_with(start)) {
                additions.push(index..index + 1);
            } else if code.starts_with("revert") && codes[index - 1].starts_with("if ") {
                additions.push(index - 1..index + 1);
            }
        }
        let seconds = &additions[..if additions.len() > MOST_PAIRED { 1 } else { additions.len() }];
        additions.iter().flat_map(|first| seconds.iter().map(move |second| [first, second])).any(|added| {
            let kept = codes.iter().enumerate().filter(|(index, _)| !added.iter().any(|it| it.contains(index)));
            digest_of(name, kept.map(|it| &**it.1)) == digest
        })
    })
}

/// Whether the functions that an entry speaks of are as they were, as far as matters.
pub fn is_unchanged(
    (before, old): (&Record, &Reach),
    (now, new): (&Record, &Reach),
    entry: &str,
    today: &Today,
) -> bool {
    let renamed = [renamings(&before.code, &now.code), renamings(&old.cause, &new.cause)].concat();
    let entry = entry.split_once('.').map_or(entry, |it| it.1).split('(').next().unwrap_or_default();
    let is_unchanged = |digest: &String, names: &[&str]| {
        let is_in = |path| {
            let file = today.outline(path);
            names.iter().any(|name| had_digest(&file, name, digest, &renamed, before.rule != INCOMPLETE))
        };
        digest.is_empty() || [&now.digest, &new.digest].contains(&digest) || is_in(&now.path) || is_in(&before.path)
    };
    is_unchanged(&before.digest, &[&before.function, &now.function]) && is_unchanged(&old.digest, &[entry])
}
