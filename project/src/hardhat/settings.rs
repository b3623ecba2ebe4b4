//! Hardhat's settings. They are a program, which is not run here: only what its text says plainly is read.

use std::path::{Path, PathBuf};

use crate::Problem;
use crate::files::{Contents, normalize};

const CONFIG_EXTENSIONS: [&str; 6] = ["ts", "js", "cjs", "mjs", "cts", "mts"];
/// What Hardhat and its plugins read without being told to.
const IMPLIED_FILES: [&str; 2] = [".env", "remappings.txt"];
const DATA_EXTENSIONS: [&str; 6] = ["json", "json5", "yaml", "yml", "toml", "txt"];
/// A build writes these, and tasks import them.
const OUTPUT_FOLDERS: [&str; 5] = ["artifacts", "cache", "typechain", "typechain-types", "node_modules"];

pub struct Settings {
    pub root: PathBuf,
    /// The settings file, then the project's files that it imports or names, however indirectly.
    pub files: Vec<PathBuf>,
    /// Of each script among them, without comments.
    texts: Vec<String>,
}

pub fn config_files(folder: &Path) -> impl Iterator<Item = PathBuf> {
    CONFIG_EXTENSIONS.iter().map(|extension| folder.join(format!("hardhat.config.{extension}")))
}

/// Whether Hardhat's settings could import or read a file of this kind.
pub fn may_be_settings(path: &Path) -> bool {
    is_script(path) || crate::files::has_extension(path, &DATA_EXTENSIONS)
}

fn is_script(path: &Path) -> bool {
    crate::files::has_extension(path, &CONFIG_EXTENSIONS)
}

/// A `//` after a colon belongs to a URL.
fn without_comments(text: &str) -> String {
    let is_code = |line: &&str| !line.trim_start().starts_with(['*']) && !line.trim_start().starts_with("/*");
    let before_comment =
        |line| -> &str { str::split(line, " //").next().filter(|code| !code.starts_with("//")).unwrap_or_default() };
    text.lines().filter(is_code).map(before_comment).collect::<Vec<_>>().join("\n")
}

fn strings(code: &str) -> impl Iterator<Item = &str> {
    code.lines().flat_map(|line| line.split(['"', '\'', '`']).skip(1).step_by(2))
}

/// What follows each `key:`, to the end of that value.
fn values_of<'a>(text: &'a str, key: &'a str) -> impl Iterator<Item = &'a str> {
    text.match_indices(key).filter_map(move |(at, _)| {
        let is_whole_word = !text[..at].ends_with(|last: char| last.is_alphanumeric());
        let value =
            text[at + key.len()..].trim_start_matches(['"', '\'', ' ']).strip_prefix(':').filter(|_| is_whole_word)?;
        let mut depth = 0;
        let ends = |character: char| {
            depth += i32::from("{[(".contains(character)) - i32::from("}])".contains(character));
            depth < 0 || depth == 0 && character == ','
        };
        Some(value.split(ends).next()?.trim())
    })
}

/// Whether a value is made of strings alone, as `['a', 'b']` and `{ solidity: 'a' }` are.
fn is_plain(value: &str) -> bool {
    let mut between = value.split(['"', '\'', '`']).step_by(2);
    let is_key = |part: &str| part.split(':').next_back().is_some_and(|last| !last.contains(char::is_alphanumeric));
    !value.contains(['(', '+', '$']) && !value.contains("...") && between.all(is_key)
}

/// The files that Node could load for a name.
fn spellings(name: &Path) -> impl Iterator<Item = PathBuf> {
    let extended = |name: PathBuf| {
        let extensions = CONFIG_EXTENSIONS.into_iter().chain(["json"]);
        extensions.map(move |extension| name.with_added_extension(extension))
    };
    // TypeScript imports `a.ts` as `a.js`.
    let typed = is_script(name).then(|| extended(name.with_extension(""))).into_iter().flatten();
    let inside = ["index", "src/index"].map(|index| name.join(index)).into_iter().flat_map(extended);
    [name.to_owned()].into_iter().chain(extended(name.to_owned())).chain(typed).chain(inside)
}

impl Settings {
    /// `None` if the folder has no Hardhat settings.
    pub fn load(root: &Path, contents: &dyn Contents) -> Option<Result<Self, Problem>> {
        let config = config_files(root).find(|path| contents.has(path))?;
        let mut settings = Self { root: root.to_owned(), files: vec![config], texts: Vec::new() };
        let mut next = 0;
        while let Some(file) = settings.files.get(next).cloned() {
            match is_script(&file).then(|| contents.text(&file)) {
                Some(Ok(text)) => settings.add_script(&file, without_comments(&text), contents),
                Some(Err(problem)) if next == 0 => return Some(Err(problem)),
                _ => {}
            }
            next += 1;
        }
        settings.files.extend(IMPLIED_FILES.map(|name| root.join(name)));
        Some(Ok(settings))
    }

    /// Takes each string that names a script or a data file for a use of that file.
    fn add_script(&mut self, script: &Path, text: String, contents: &dyn Contents) {
        let is_import = |line: &&str| ["import", "require", "from"].iter().any(|word| line.contains(word));
        let imports = text.lines().filter(is_import).flat_map(strings).flat_map(|name| match name.starts_with('.') {
            true => Some(script.with_file_name(name)),
            // A workspace links to its own packages from `node_modules`.
            false => script.ancestors().find_map(|folder| {
                let link = folder.join("node_modules").join(name);
                let package =
                    link.ancestors().find(|it| it.is_symlink() && it.starts_with(folder.join("node_modules")))?;
                Some(package.with_file_name(package.read_link().ok()?).join(link.strip_prefix(package).ok()?))
            }),
        });
        let named = strings(&text).filter(|name| may_be_settings(name.as_ref()));
        let named = named.flat_map(|name| [script.with_file_name(name), self.root.join(name)]);
        let is_output = |path: &Path| {
            let inside = path.strip_prefix(&self.root).unwrap_or(path);
            inside.iter().any(|part| OUTPUT_FOLDERS.iter().any(|name| part == *name))
        };
        let names: Vec<PathBuf> = imports.chain(named).map(|it| normalize(&it)).filter(|it| !is_output(it)).collect();
        for name in names {
            let file = spellings(&name).find(|path| may_be_settings(path) && contents.has(path));
            self.files.extend(file.filter(|file| !self.files.contains(file)));
        }
        self.texts.push(text);
    }

    pub fn mentions(&self, word: &str) -> bool {
        self.texts.iter().any(|text| text.contains(word))
    }

    /// Whether some string is the folder's name, or a path that starts with it.
    pub fn names_folder(&self, folder: &str) -> bool {
        let mut paths = self.texts.iter().flat_map(|text| strings(text));
        paths.any(|path| path.trim_start_matches("./").split('/').next() == Some(folder))
    }

    /// The folders under `paths`, if they are written as plain strings in the settings file. A plugin's own `paths`,
    /// such as `dependencyCompiler`'s, is a list.
    pub fn folders(&self, key: &str) -> Vec<PathBuf> {
        let mut objects = values_of(&self.texts[0], "paths").filter(|value| value.starts_with('{'));
        let value = objects.find_map(|paths| values_of(paths, key).next()).filter(|value| is_plain(value));
        let names = strings(value.unwrap_or_default()).filter(|&string| string != "solidity");
        names.map(|name| normalize(&self.root.join(name))).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn folders(config: &str, key: &str) -> Vec<PathBuf> {
        Settings { root: "/p".into(), files: Vec::new(), texts: vec![without_comments(config)] }.folders(key)
    }

    #[test]
    fn plain_paths_are_read_and_all_else_is_left_alone() {
        let config = "export default {\n  // paths: { sources: 'old' },\n  plugin: { paths: ['x/sources.sol'] },\n  \
                      url: 'https://node', paths: {\n    sources: { solidity: ['./a', \"b c\"] }, // artifacts: 'no'\n    \
                      artifacts: `build/out`, tests: join(x, 'y'), cache: fast ? 'a' : 'b', root: ['a', more] } }";
        assert_eq!(folders(config, "sources"), [Path::new("/p/a"), Path::new("/p/b c")]);
        assert_eq!(folders(config, "artifacts"), [Path::new("/p/build/out")]);
        for computed in ["tests", "cache", "root"] {
            assert_eq!(folders(config, computed), [] as [PathBuf; 0], "{computed}");
        }
    }
}
