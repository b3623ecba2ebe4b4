//! Hardhat's folders. Its settings are a program, which is not run here: plain strings under `paths` are read from
//! the text, and anything else is inferred from where a build has put its output.

use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::files::{has_extension, normalize};
use crate::scope::Layout;

/// The code without its comments. A `//` after a colon belongs to a URL.
fn without_comments(text: &str) -> String {
    let is_code = |line: &&str| !line.trim_start().starts_with(['*']) && !line.trim_start().starts_with("/*");
    let before_comment =
        |line| -> &str { str::split(line, " //").next().filter(|code| !code.starts_with("//")).unwrap_or_default() };
    text.lines().filter(is_code).map(before_comment).collect::<Vec<_>>().join("\n")
}

/// What follows `key:`, to the end of that value.
fn value_of<'a>(text: &'a str, key: &str) -> Option<&'a str> {
    let after_colon = |(at, _): (usize, &str)| {
        let is_whole_word = !text[..at].ends_with(|last: char| last.is_alphanumeric());
        text[at + key.len()..].trim_start_matches(['"', '\'', ' ']).strip_prefix(':').filter(|_| is_whole_word)
    };
    let value = text.match_indices(key).find_map(after_colon)?;
    let mut depth = 0;
    let ends = |character: char| {
        depth += i32::from("{[(".contains(character)) - i32::from("}])".contains(character));
        depth < 0 || depth == 0 && character == ','
    };
    value.split(ends).next()
}

fn configured(config: &str, key: &str, root: &Path) -> Vec<PathBuf> {
    let value = value_of(config, "paths")
        .and_then(|paths| value_of(paths, key))
        .filter(|value| !value.contains(['(', '+', '$']));
    let strings = value.unwrap_or_default().split(['"', '\'', '`']).skip(1).step_by(2);
    strings.filter(|&string| string != "solidity").map(|string| normalize(&root.join(string))).collect()
}

/// The folders within a few levels of the root, outside dependencies.
fn folders(root: &Path, depth: usize) -> impl Iterator<Item = PathBuf> {
    let is_own = |entry: &walkdir::DirEntry| {
        !["node_modules", ".git", "lib", "ignition"].iter().any(|name| entry.file_name() == *name)
    };
    let walk = WalkDir::new(root).min_depth(1).max_depth(depth).sort_by_file_name().into_iter();
    walk.filter_entry(move |entry| entry.file_type().is_dir() && is_own(entry)).flatten().map(|entry| entry.into_path())
}

/// Artifacts mirror their sources' paths: under each top folder, the deepest one that holds all that was built.
fn built_sources(root: &Path, artifacts: &Path) -> Vec<PathBuf> {
    let mut sources: Vec<PathBuf> = Vec::new();
    let built = folders(artifacts, usize::MAX).filter(|folder| has_extension(folder, &["sol"]));
    for source in built
        .filter_map(|folder| Some(folder.strip_prefix(artifacts).ok()?.to_owned()))
        .filter(|it| root.join(it).is_file())
    {
        match sources.iter_mut().find(|known| known.iter().next() == source.iter().next()) {
            Some(known) => while !source.starts_with(&known) && known.pop() {},
            None => sources.extend(source.parent().map(Path::to_owned)),
        }
    }
    sources.iter().map(|source| normalize(&root.join(source))).collect()
}

pub fn layout(root: &Path, config: &str) -> Layout {
    let config = without_comments(config);
    let usual = |name: &str| Some(root.join(name)).filter(|folder| folder.is_dir());
    let is_output = |folder: &PathBuf| folder.join("build-info").is_dir() && !folder.ends_with("out");
    let artifacts = (configured(&config, "artifacts", root).pop())
        .or_else(|| usual("artifacts").filter(is_output))
        .or_else(|| folders(root, 3).find(is_output))
        .unwrap_or_else(|| root.join("artifacts"));
    let mut sources = configured(&config, "sources", root);
    if sources.is_empty() {
        let is_computed = value_of(&config, "paths").and_then(|paths| value_of(paths, "sources")).is_some();
        sources = usual("contracts")
            .filter(|_| !is_computed)
            .map_or_else(|| built_sources(root, &artifacts), |folder| vec![folder]);
    }
    let mut tests_and_scripts = configured(&config, "tests", root);
    tests_and_scripts.extend(["test", "script", "scripts"].map(|name| root.join(name)));
    sources.retain(|folder| !tests_and_scripts.contains(folder));
    Layout {
        root: root.to_owned(),
        sources,
        tests_and_scripts,
        dependencies: vec![root.join("lib"), root.join("node_modules")],
        artifacts,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn plain_paths_are_read_and_comments_ignored() {
        let config = "export default {\n  // paths: { sources: 'old' },\n  url: 'https://node', paths: {\n    \
                      sources: { solidity: ['./a', \"b c\"] }, // artifacts: 'no'\n    artifacts: `build/out`, tests: join(x, 'y') } }";
        let layout = layout(Path::new("/p"), config);
        assert_eq!(layout.sources, [Path::new("/p/a"), Path::new("/p/b c")]);
        assert_eq!(layout.artifacts, Path::new("/p/build/out"));
        assert!(!layout.tests_and_scripts.contains(&PathBuf::from("/p/y")));
    }
}
