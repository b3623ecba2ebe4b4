//! How solc turns an import into the name of a source.

use std::path::Path;

/// `context:prefix=target`.
#[derive(Clone, Debug, PartialEq)]
pub struct Remapping {
    context: String,
    prefix: String,
    pub target: String,
}

impl Remapping {
    /// As forge reads it: a prefix or target that names no file is a folder.
    pub fn parse(line: &str) -> Option<Self> {
        let (left, target) = line.trim().split_once('=')?;
        let (context, prefix) = left.split_once(':').unwrap_or(("", left));
        let ended = |part: &str| match part.trim() {
            part if part.ends_with('/') || part.ends_with(".sol") => part.to_owned(),
            part => format!("{part}/"),
        };
        Some(Self { context: context.to_owned(), prefix: ended(prefix), target: ended(target) })
    }

    pub fn parse_lines(text: &str) -> impl Iterator<Item = Self> {
        crate::without_bom(text).lines().filter_map(Self::parse)
    }
}

/// The remapped name, if one applies. The longest context wins, then the longest prefix, then the first in the list.
pub fn remap(remappings: &[Remapping], importer: &str, name: &str) -> Option<String> {
    let fitting = remappings.iter().filter(|it| importer.starts_with(&it.context) && name.starts_with(&it.prefix));
    let best = fitting.rev().max_by_key(|it| (it.context.len(), it.prefix.len()))?;
    Some(format!("{}{}", best.target, &name[best.prefix.len()..]))
}

pub fn is_relative(import: &str) -> bool {
    import.starts_with("./") || import.starts_with("../")
}

/// The name before remapping: `./B.sol` in `src/A.sol` is `src/B.sol`.
pub fn imported_name(importer: &str, import: &str) -> String {
    if !is_relative(import) {
        return import.to_owned();
    }
    let mut parts: Vec<&str> = importer.split('/').collect();
    parts.pop();
    for part in import.split('/').filter(|part| !["", "."].contains(part)) {
        if part != ".." || parts.pop_if(|last| *last != "..").is_none() {
            parts.push(part);
        }
    }
    parts.join("/")
}

/// What a build in `root` calls a file.
pub fn source_name(root: &Path, path: &Path) -> String {
    path.strip_prefix(root).unwrap_or(path).to_string_lossy().replace('\\', "/")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_most_specific_remapping_wins() {
        let list: Vec<_> = Remapping::parse_lines("\u{feff}a=x\r\na/b/=y/\na/=late/\n\nlib/c/:a/=z/").collect();
        let remapped = |importer, import| remap(&list, importer, &imported_name(importer, import));
        assert_eq!(remapped("src/S.sol", "a/F.sol").as_deref(), Some("x/F.sol"));
        assert_eq!(remapped("src/S.sol", "../a/b/F.sol").as_deref(), Some("y/F.sol"));
        assert_eq!(remapped("lib/c/S.sol", "a/b/F.sol").as_deref(), Some("z/b/F.sol"));
        assert_eq!(remapped("src/S.sol", "ab/F.sol"), None);
    }
}
