//! How the lifted code of two functions differs.

use anyhow::Result;
use evmgate_plugin_api::abi;
use evmgate_project::{Contract, SourceFile};
use similar::{Algorithm, ChangeTag, capture_diff_slices, group_diff_ops};

use crate::inputs;
use crate::listing::{Context, FunctionListing};
use crate::places::Locator;

const CONTEXT_LINES: usize = 2;

/// The statements of a function, as `evmgate graph` prints them.
pub fn lines(contract: &Contract, selector: u32) -> Result<Vec<String>> {
    let files = [SourceFile::bare("".into())];
    let context = Context { locator: &Locator::new(contract, &files), files: &files, boilerplate: false };
    let listing = inputs::lift(contract).view(|view| {
        let function = view.functions.iter().find(|it| it.kind == abi::FUNCTION_SELECTED && it.selector == selector);
        serde_json::to_value(function.map(|function| FunctionListing::new(function, true, Vec::new(), &context)))
    })?;
    let blocks = listing["blocks"].as_array().into_iter().flatten();
    let statements = blocks.filter_map(|block| block["statements"].as_array()).flatten();
    Ok(statements.filter_map(|statement| statement["text"].as_str().map(str::to_owned)).collect())
}

/// One added statement renumbers all later values, so their numbers take no part in the comparison.
fn without_numbers(line: &str) -> String {
    let is_part = |c: char| c.is_ascii_alphanumeric();
    let unnumbered = |word: &str| match word.strip_prefix('v') {
        Some(rest) if rest.starts_with(|c: char| c.is_ascii_digit()) => {
            format!("v{}", rest.trim_start_matches(is_part))
        }
        _ => word.to_owned(),
    };
    line.split_inclusive(|c| !is_part(c)).map(unnumbered).collect()
}

/// `-` marks the query's lines and `+` the match's. Empty if they are the same.
pub fn unified(query: &[String], found: &[String]) -> String {
    let [old, new] = [query, found].map(|lines| lines.iter().map(|it| without_numbers(it)).collect::<Vec<_>>());
    let groups = group_diff_ops(capture_diff_slices(Algorithm::Patience, &old, &new), CONTEXT_LINES);
    let hunks = groups.iter().map(|group| {
        let changes = group.iter().flat_map(|operation| operation.iter_changes(query, found));
        let line = |tag: ChangeTag, text: String| format!("{tag} {text}\n");
        changes.map(|change| line(change.tag(), change.value())).collect::<String>()
    });
    hunks.collect::<Vec<_>>().join("  ...\n")
}
