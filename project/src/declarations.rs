//! What a source file declares. Every declared contract must have a fresh artifact, which is how missing ones are
//! noticed and leftover ones ignored.

use std::path::Path;

use crate::files::has_extension;
use crate::tokens::{Token, TokenKind, tokens};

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

pub fn outline(path: &Path, text: &str) -> Outline {
    if has_extension(path, &["vy"]) {
        let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        return Outline { declarations: vec![Declaration { kind: Kind::Contract, name, offset: 0 }], has_code: true };
    }
    let mut outline = Outline::default();
    let (mut depth, mut in_signature) = (0usize, false);
    let mut previous: [&str; 2] = ["", ""];
    for Token { offset, text: token, .. } in tokens(text).filter(|token| token.kind != TokenKind::Comment) {
        let kind = match previous {
            _ if depth > 0 => None,
            ["abstract", "contract"] => Some(Kind::Abstract),
            [_, "contract"] => Some(Kind::Contract),
            [_, "interface"] => Some(Kind::Interface),
            [_, "library"] => Some(Kind::Library),
            _ => None,
        };
        match (token, kind) {
            ("{", _) => {
                outline.has_code |= std::mem::take(&mut in_signature);
                depth += 1;
            }
            ("}", _) => depth = depth.saturating_sub(1),
            (";", _) => in_signature = false,
            ("function" | "modifier" | "constructor" | "fallback" | "receive", _) => in_signature = true,
            (name, Some(kind)) => {
                outline.declarations.push(Declaration { kind, name: name.to_owned(), offset });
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
