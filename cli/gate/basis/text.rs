//! Bases for code that is not Solidity. Any change to what they cover makes a finding new.

use std::collections::BTreeSet;

use evmgate_project::Contract;

use super::super::outline::words;
use super::fact::Fact;

/// Without the compiler's metadata, which changes with every comment.
pub fn of_bytecode(contract: &Contract) -> Fact {
    let instructions = contract.deployed().flat_map(|code| evmgate_tfidf::code::instructions(&code.bytes));
    Fact::of_text(instructions.map(|it| [&[it.opcode], it.operand].concat()))
}

/// A declaration at the top of a Vyper file: its name, and its lines without comments, blanks or depth of indentation.
fn vyper_declarations(text: &str) -> Vec<(&str, String)> {
    let (mut declarations, mut levels, mut is_decorated) = (Vec::<(&str, String)>::new(), vec![0], false);
    for line in text.lines() {
        let mut is_quoted = false;
        let starts_comment = |c: char| {
            is_quoted ^= c == '"' || c == '\'';
            c == '#' && !is_quoted
        };
        let code = line.split(starts_comment).next().unwrap_or_default();
        let indentation = code.len() - code.trim_start().len();
        if code.trim().is_empty() {
            continue;
        }
        levels.retain(|&level| level < indentation);
        levels.push(indentation);
        if indentation == 0 && !code.starts_with(')') {
            declarations.extend((!is_decorated).then(|| ("", String::new())));
            is_decorated = code.starts_with('@');
        }
        let Some((name, lines)) = declarations.last_mut() else { continue };
        if name.is_empty() && !is_decorated {
            *name = words(code).into_iter().find(|&word| word != "def").unwrap_or_default();
        }
        *lines += &format!("{} {}\n", levels.len(), code.split_whitespace().collect::<String>());
    }
    declarations
}

/// A Vyper function, and the functions, constants and variables that it names, however indirectly. Without one of that
/// name, the whole file. `None` if it may use a module, whose text is not at hand.
pub fn of_vyper(text: &str, function: &str) -> Option<Fact> {
    let is_import = |line: &&str| line.starts_with("import ") || line.starts_with("from ");
    if text.lines().filter(is_import).any(|line| !matches!(words(line).get(1), Some(&("ethereum" | "vyper")))) {
        return None;
    }
    let declarations = vyper_declarations(text);
    let mut pending = vec![if ["fallback", "receive"].contains(&function) { "__default__" } else { function }];
    let mut used = BTreeSet::new();
    while let Some(name) = pending.pop() {
        for (_, lines) in declarations.iter().filter(|it| it.0 == name) {
            if used.insert(lines) {
                pending.extend(declarations.iter().map(|it| it.0).filter(|it| !it.is_empty() && lines.contains(it)));
            }
        }
    }
    if used.is_empty() {
        used.extend(declarations.iter().map(|it| &it.1));
    }
    Some(Fact::of_text(used))
}
