//! Builds Solidity that is no part of a project's build, with that project's compiler.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use evmgate_project::{Discovery, SourceFile, Token, TokenKind, is_project, normalize, tokens, without_bom};

use crate::args::InputArgs;
use crate::paths::{Paths, relative};
use crate::{inputs, output};

const SHOWN_LINES: usize = 40;

fn project_around(path: &Path) -> Option<&Path> {
    path.ancestors().find(|folder| is_project(folder))
}

fn has_word(text: &str, word: &str) -> bool {
    tokens(text).any(|token| token.text == word)
}

fn has_contract(text: &str) -> bool {
    has_word(text, "contract")
}

/// The text with some tokens replaced.
fn rewrite(text: &str, mut replacement: impl FnMut(Token) -> Option<String>) -> String {
    let (mut result, mut copied) = (String::new(), 0);
    for token in tokens(text) {
        if let Some(new) = replacement(token) {
            result += &text[copied..token.offset];
            result += &new;
            copied = token.offset + token.text.len();
        }
    }
    result + &text[copied..]
}

/// Bare functions are put in a contract. They and a library's functions are made public, which gives them bytecode.
fn deployable(text: &str) -> String {
    let text = without_bom(text);
    if has_contract(text) {
        return text.to_owned();
    }
    let (mut is_in_header, mut is_public) = (false, false);
    let text = rewrite(text, |token| {
        let was_in_header = is_in_header;
        is_in_header = token.text == "function" || is_in_header && !matches!(token.text, "{" | ";");
        let is_visibility = was_in_header && matches!(token.text, "internal" | "private" | "public" | "external");
        let lacks_visibility = was_in_header && !is_public && matches!(token.text, "returns" | "{");
        is_public = was_in_header && (is_public || is_visibility || lacks_visibility);
        match token.text {
            "internal" | "private" if is_visibility => Some("public".to_owned()),
            _ => lacks_visibility.then(|| format!("public {}", token.text)),
        }
    });
    if has_word(&text, "library") {
        return text;
    }
    // What cannot be in a contract comes first: pragmas, imports and interfaces.
    let (mut start, mut depth, mut outer) = (0, 0, None);
    for token in tokens(&text).filter(|token| token.kind != TokenKind::Comment) {
        let Some(&keyword) = ["pragma", "import", "interface"].iter().find(|&&it| it == outer.unwrap_or(token.text))
        else {
            break;
        };
        depth += i32::from(token.text == "{") - i32::from(token.text == "}");
        let ends = depth == 0 && token.text == if keyword == "interface" { "}" } else { ";" };
        (start, outer) = (token.offset + token.text.len(), Some(keyword).filter(|_| !ends));
    }
    format!("{} contract Snippet {{ {}\n}}", &text[..start], &text[start..])
}

pub fn snippet(text: &str, input: &InputArgs) -> Result<Discovery> {
    build(&deployable(text), &Paths::new(&[])?.current.join("snippet"), input)
}

/// A file that its project builds is taken from that build.
pub fn file(path: &Path, input: &InputArgs) -> Result<Discovery> {
    let inputs = [path.to_owned()];
    let paths = Paths::new(&inputs)?;
    let text = std::fs::read_to_string(path).with_context(|| format!("{}: cannot read it", path.display()))?;
    if project_around(&paths.start).is_some() && (has_contract(&text) || input.no_build) {
        let discovery = inputs::discover(&inputs, input, &paths)?;
        if input.no_build || discovery.contracts.iter().any(|contract| discovery.files[contract.file].is_in_scope) {
            return Ok(discovery);
        }
    }
    build(&deployable(&text), &paths.start, input)
}

/// Points relative imports at the files that they meant in `folder`, from a copy in `copy`.
fn rebase_imports(text: &str, folder: &Path, copy: &Path) -> String {
    let mut is_in_import = false;
    rewrite(text, |token| {
        is_in_import = token.text == "import" || is_in_import && token.text != ";";
        let path = token.text.trim_matches(['"', '\'']);
        (is_in_import && token.kind == TokenKind::String && path.starts_with('.'))
            .then(|| format!("\"{}\"", relative(&normalize(&folder.join(path)), copy)))
    })
}

/// Compiles a copy of the text in a folder of its own inside the project, which is removed afterwards.
fn build(text: &str, origin: &Path, input: &InputArgs) -> Result<Discovery> {
    let paths = Paths::new(&[])?;
    let name = paths.for_reader(origin);
    ensure!(!input.no_build, "{name}: it has to be compiled, which `--no-build` forbids");
    let root = project_around(origin).or(project_around(&paths.current));
    let root = root.with_context(|| format!("{name}: to compile it, run this inside a Foundry or Hardhat project"))?;
    let is_foundry = root.join("foundry.toml").is_file();
    // Hardhat compiles only what is among the project's sources.
    let sources = ["contracts", "src"].map(|it| root.join(it)).into_iter().find(|it| it.is_dir() && !is_foundry);
    let folder = tempfile::Builder::new().prefix("evmgate-query-").tempdir_in(sources.as_deref().unwrap_or(root))?;
    let file = folder.path().join("Query.sol");
    std::fs::write(&file, rebase_imports(text, origin.parent().unwrap_or(root), folder.path()))?;
    let built = if is_foundry { forge(root, &file)? } else { file.clone() };
    let inputs = [built];
    let mut discovery = inputs::discover(&inputs, input, &Paths::new(&inputs)?)?;
    if let Ok(within) = folder.path().strip_prefix(root) {
        let _ = std::fs::remove_dir_all(root.join("artifacts").join(within));
    }
    let (files, shown) = (&discovery.files, discovery.files.len());
    discovery.contracts.retain(|contract| files[contract.file].path.starts_with(folder.path()));
    discovery.contracts.iter_mut().for_each(|contract| contract.file = shown);
    discovery.files.push(SourceFile::bare(normalize(origin)));
    Ok(discovery)
}

/// Returns the folder of the file's artifacts. The project's own artifacts and cache are left alone.
fn forge(root: &Path, file: &Path) -> Result<PathBuf> {
    let (out, cache) = (file.with_file_name("out"), file.with_file_name("cache"));
    output::say("Running `forge build` on the query");
    let mut command = Command::new("forge");
    command.arg("build").arg(file).arg("--root").arg(root).arg("--out").arg(&out).arg("--cache-path").arg(cache);
    let command = command.current_dir(root).env("NO_COLOR", "1").env("FOUNDRY_LINT_LINT_ON_BUILD", "false");
    let result = command.output().context("cannot run `forge build`; install forge and put it on PATH")?;
    let errors = String::from_utf8_lossy(&result.stderr);
    let errors = errors.lines().take(SHOWN_LINES).collect::<Vec<_>>().join("\n");
    ensure!(result.status.success(), "the query does not compile:\n{errors}");
    Ok(out.join("Query.sol"))
}
