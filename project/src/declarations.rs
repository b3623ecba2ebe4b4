//! What a source file declares. Every declared contract must have a fresh artifact, which is how missing ones are
//! noticed and leftover ones ignored.

use std::path::Path;

use crate::files::has_extension;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Contract,
    Abstract,
    Interface,
    Library,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Declaration {
    pub kind: Kind,
    pub name: String,
    /// Where the name starts.
    pub offset: usize,
}

#[derive(Default)]
pub struct Outline {
    pub declarations: Vec<Declaration>,
    /// Whether some function or modifier has a body.
    pub has_code: bool,
}

/// Words and single punctuation bytes with their offsets, without comments and strings.
fn tokens(text: &str) -> impl Iterator<Item = (usize, &[u8])> {
    let (bytes, mut position) = (text.as_bytes(), 0);
    let is_word = |byte: &u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$');
    std::iter::from_fn(move || {
        loop {
            let (start, rest) = (position, bytes.get(position..).filter(|rest| !rest.is_empty())?);
            let (length, is_token) = match rest {
                [b'/', b'/', ..] => (rest.iter().position(|byte| matches!(byte, b'\n' | b'\r')), false),
                [b'/', b'*', inside @ ..] => {
                    (inside.windows(2).position(|pair| pair == b"*/").map(|end| end + 4), false)
                }
                [quote @ (b'"' | b'\''), inside @ ..] => {
                    let mut escaped = false;
                    let closes = |byte: &u8| {
                        let closes = byte == quote && !escaped;
                        escaped = *byte == b'\\' && !escaped;
                        closes
                    };
                    (inside.iter().position(closes).map(|end| end + 2), false)
                }
                [first, ..] if is_word(first) => (rest.iter().position(|byte| !is_word(byte)), true),
                _ => (Some(1), matches!(rest[0], b'{' | b'}' | b';')),
            };
            position += length.unwrap_or(rest.len());
            if is_token {
                return Some((start, &bytes[start..position]));
            }
        }
    })
}

pub fn outline(path: &Path, text: &str) -> Outline {
    if has_extension(path, &["vy"]) {
        let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        return Outline { declarations: vec![Declaration { kind: Kind::Contract, name, offset: 0 }], has_code: true };
    }
    let mut outline = Outline::default();
    let (mut depth, mut in_signature) = (0usize, false);
    let mut previous: [&[u8]; 2] = [b"", b""];
    for (offset, token) in tokens(text) {
        let kind = match previous {
            [b"abstract", b"contract"] => Some(Kind::Abstract),
            [_, b"contract"] => Some(Kind::Contract),
            [_, b"interface"] => Some(Kind::Interface),
            [_, b"library"] => Some(Kind::Library),
            _ => None,
        };
        match (token, kind) {
            (b"{", _) => {
                outline.has_code |= std::mem::take(&mut in_signature);
                depth += 1;
            }
            (b"}", _) => depth = depth.saturating_sub(1),
            (b";", _) => in_signature = false,
            (b"function" | b"modifier" | b"constructor" | b"fallback" | b"receive", _) => in_signature = true,
            (name, Some(kind)) if depth == 0 => {
                outline.declarations.push(Declaration {
                    kind,
                    name: String::from_utf8_lossy(name).into_owned(),
                    offset,
                });
            }
            _ => {}
        }
        previous = [previous[1], token];
    }
    outline
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn declared(text: &str) -> Vec<(Kind, String)> {
        outline(Path::new("A.sol"), text).declarations.into_iter().map(|it| (it.kind, it.name)).collect()
    }

    #[test]
    fn comments_and_strings_declare_nothing() {
        let text = r#"// contract A {
            /* library B */ import "contract C.sol"; string constant S = 'a\'} contract D';
            abstract contract E { function f() external virtual; } interface F {} contract G is E {} library H {}"#;
        let expected = [(Kind::Abstract, "E"), (Kind::Interface, "F"), (Kind::Contract, "G"), (Kind::Library, "H")];
        assert_eq!(declared(text), expected.map(|(kind, name)| (kind, name.to_owned())));
        assert!(!outline(Path::new("A.sol"), text).has_code);
        assert!(outline(Path::new("A.sol"), "function free() pure {}").has_code);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(2), ..ProptestConfig::default() })]
        #[test]
        fn a_comment_hides_any_text(comment in "[^\r\n]*", tail in ".*") {
            let found = declared(&format!("//{comment}\ncontract A {{}} {tail}"));
            prop_assert_eq!(found.first(), Some(&(Kind::Contract, "A".to_owned())));
        }
    }
}
