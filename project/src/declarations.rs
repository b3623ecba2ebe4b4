//! What a source file declares, imports and creates. Every declared contract must have a fresh artifact, which is how
//! missing ones are noticed and leftover ones ignored.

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
    /// The names after `is`.
    pub bases: Vec<String>,
}

#[derive(Default)]
pub struct Import {
    pub path: String,
    /// From `import {A, B as C}`: each name there, and here. Empty if the whole file is imported.
    pub symbols: Vec<(String, String)>,
}

#[derive(Default)]
pub struct Outline {
    pub declarations: Vec<Declaration>,
    pub imports: Vec<Import>,
    /// Each `X` of `new X(...)`, `type(X).creationCode` and `type(X).runtimeCode`.
    pub created: Vec<String>,
    /// Whether some function or modifier has a body.
    pub has_code: bool,
    /// Whether it plainly cannot compile: its braces do not match, or a contract has no name.
    pub is_malformed: bool,
}

impl Import {
    /// What the imported file calls a name that the import lists.
    pub fn original_of(&self, name: &str) -> Option<&str> {
        self.symbols.iter().find(|(_, here)| here == name).map(|(there, _)| &**there)
    }

    /// Reads what follows `import`.
    fn read<'a>(tokens: impl Iterator<Item = Token<'a>>) -> Self {
        let (mut import, mut is_in_list, mut previous) = (Self::default(), false, "");
        for Token { kind, text, .. } in tokens.take_while(|token| token.text != ";") {
            match (kind, text, import.symbols.last_mut()) {
                (TokenKind::String, ..) => import.path = unquoted(text).to_owned(),
                (_, "{" | "}", _) => is_in_list = text == "{",
                (TokenKind::Word, _, Some((_, here))) if is_in_list && previous == "as" => *here = text.to_owned(),
                (TokenKind::Word, ..) if is_in_list && text != "as" => import.symbols.push((text.into(), text.into())),
                _ => {}
            }
            previous = text;
        }
        import
    }
}

impl Outline {
    pub fn declaration(&self, name: &str) -> Option<&Declaration> {
        self.declarations.iter().find(|declaration| declaration.name == name)
    }

    fn of_one_contract(name: &str) -> Self {
        let declaration = Declaration { kind: Kind::Contract, name: name.to_owned(), offset: 0, bases: Vec::new() };
        Self { declarations: vec![declaration], has_code: true, ..Self::default() }
    }
}

fn unquoted(string: &str) -> &str {
    string.trim_matches(['"', '\''])
}

pub fn outline(path: &Path, text: &str) -> Outline {
    let mut tokens = tokens(text).filter(|token| token.kind != TokenKind::Comment);
    if has_extension(path, &["vy"]) {
        Outline::of_one_contract(&path.file_stem().unwrap_or_default().to_string_lossy())
    } else if has_extension(path, &["yul"]) {
        // solc calls a bare block `object`.
        let name = tokens.next().filter(|first| first.text == "object").and_then(|_| tokens.next());
        Outline::of_one_contract(name.map_or("object", |name| unquoted(name.text)))
    } else {
        of_solidity(tokens)
    }
}

/// The name and line of each contract that a file declares, unless it is plainly abstract.
pub fn declared_contracts(path: &Path, text: &str) -> Vec<(String, usize)> {
    let contracts = outline(path, text).declarations.into_iter().filter(|it| it.kind == Kind::Contract);
    contracts.map(|it| (it.name, text[..it.offset].matches('\n').count() + 1)).filter(|_| !text.is_empty()).collect()
}

fn of_solidity<'a>(mut tokens: impl Iterator<Item = Token<'a>>) -> Outline {
    let mut outline = Outline::default();
    let (mut depth, mut in_signature, mut is_creating) = (0usize, false, false);
    // In a contract's header: how many parentheses are open.
    let mut in_header: Option<usize> = None;
    let (mut previous, mut last_in_parentheses) = ([""; 2], None);
    while let Some(Token { offset, text: token, kind: token_kind }) = tokens.next() {
        let kind = match previous {
            _ if depth > 0 => None,
            ["abstract", "contract"] => Some(Kind::Abstract),
            [_, "contract"] => Some(Kind::Contract),
            [_, "interface"] => Some(Kind::Interface),
            [_, "library"] => Some(Kind::Library),
            _ => None,
        };
        let is_word = token_kind == TokenKind::Word;
        if is_creating && !is_word && token != "." {
            is_creating = false;
            let is_contract = token != "[" && !["bytes", "string"].contains(&previous[1]);
            outline.created.extend(is_contract.then(|| previous[1].to_owned()));
        }
        outline.is_malformed |= kind.is_some() && !is_word || token == "}" && depth == 0;
        match (token, kind) {
            ("{", _) => {
                outline.has_code |= std::mem::take(&mut in_signature);
                (depth, in_header) = (depth + 1, None);
            }
            ("}", _) => depth = depth.saturating_sub(1),
            ("(", _) => in_header = in_header.map(|open| open + 1),
            (")", _) if in_header.is_none() => {
                last_in_parentheses = Some(previous[1]).filter(|it| *it != ")").or(last_in_parentheses)
            }
            (")", _) => in_header = in_header.map(|open| open.saturating_sub(1)),
            (";", _) => in_signature = false,
            (name, Some(kind)) => {
                outline.declarations.push(Declaration { kind, name: name.to_owned(), offset, bases: Vec::new() });
                in_header = Some(0);
            }
            ("function" | "modifier" | "constructor" | "fallback" | "receive", _) => in_signature = true,
            ("import", _) if depth == 0 => outline.imports.push(Import::read(&mut tokens)),
            ("new", _) => is_creating = true,
            ("creationCode" | "runtimeCode", _) => outline.created.extend(last_in_parentheses.map(str::to_owned)),
            (base, _) if is_word && in_header == Some(0) && base != "is" => {
                outline.declarations.last_mut().into_iter().for_each(|it| it.bases.push(base.to_owned()));
            }
            _ => {}
        }
        previous = [previous[1], token];
    }
    outline.is_malformed |= depth > 0;
    outline.created.sort();
    outline.created.dedup();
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

    #[test]
    fn imports_bases_and_creations() {
        let text = r#"import {A, B as C} from "x/A.sol"; import * as M from './M.sol';
            contract F is A(1, G), M.H { function f() external {
                new C{salt: 0}(); new M.D(); new A[](2); new bytes(3); type(I).interfaceId; (type(M.E)).creationCode; } }"#;
        let outline = outline(Path::new("F.sol"), text);
        let imports: Vec<_> = outline.imports.iter().map(|it| (&*it.path, it.original_of("C"))).collect();
        assert_eq!(imports, [("x/A.sol", Some("B")), ("./M.sol", None)]);
        assert_eq!(outline.declarations[0].bases, ["A", "M", "H"]);
        assert_eq!(outline.created, ["C", "D", "E"]);
        assert!(!outline.is_malformed);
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
