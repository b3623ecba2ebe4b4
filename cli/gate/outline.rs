//! A source file as a list of statements, spelled in one way whatever its layout and comments.

use std::borrow::Cow;
use std::ops::Range;

use alloy_primitives::{Keccak256, hex};
use evmgate_project::{Token, TokenKind, tokens};

const CONTRACT_KEYWORDS: [&str; 3] = ["contract", "library", "interface"];
const FUNCTION_KEYWORDS: [&str; 5] = ["function", "modifier", "constructor", "receive", "fallback"];
const BRANCH_KEYWORDS: [&str; 3] = ["if", "for", "while"];
/// In assembly, which has no semicolons, the words that a statement cannot end with.
const OPEN_KEYWORDS: [&str; 5] = ["let", "if", "case", "switch", "function"];

/// A simple statement or declaration, or the header of a contract, function, branch or loop.
pub struct Statement {
    pub span: Range<usize>,
    pub code: String,
    /// Empty outside one.
    pub contract: String,
    pub function: String,
    /// The index of its function's header; outside a function, its own.
    pub header: usize,
}

#[derive(Default)]
pub struct Outline {
    pub statements: Vec<Statement>,
}

/// Formatters change quotes, digit groups and the short names of types.
pub fn spelling<'a>(token: &Token<'a>) -> Cow<'a, str> {
    match token.text {
        "uint" | "int" => format!("{}256", token.text).into(),
        text if text.starts_with('\'') => text.replace('\'', "\"").into(),
        text if text.starts_with(|first: char| first.is_ascii_digit()) => text.replace('_', "").to_lowercase().into(),
        text => text.into(),
    }
}

fn spell(tokens: &[Token]) -> String {
    let mut code = String::new();
    for (index, token) in tokens.iter().enumerate() {
        let is_tight = index.checked_sub(1).map(|before| &tokens[before]).is_none_or(|before| {
            let is_operand = before.kind == TokenKind::Word || [")", "]", "}"].contains(&before.text);
            let is_suffix = ["(", "[", "{", "++", "--"].contains(&token.text) && is_operand;
            ["(", "[", "{", ".", "!", "~"].contains(&before.text)
                || [")", "]", "}", ".", ",", ";", ":"].contains(&token.text)
                || is_suffix && !BRANCH_KEYWORDS.contains(&before.text)
        });
        code += if is_tight { "" } else { " " };
        code += &spelling(token);
    }
    code
}

/// The names, keywords and literals of some code.
pub fn words(code: &str) -> Vec<&str> {
    tokens(code).filter(|token| token.kind != TokenKind::Punctuation).map(|token| token.text).collect()
}

#[derive(Default)]
struct Parser<'a> {
    statements: Vec<Statement>,
    pending: Vec<Token<'a>>,
    /// Open brackets within the pending statement, and open blocks around it.
    nesting: usize,
    depth: usize,
    contract: &'a str,
    /// Its name, its header, and the depth at which it was declared.
    function: Option<(&'a str, usize, usize)>,
    assembly_depth: Option<usize>,
}

impl<'a> Parser<'a> {
    fn first(&self) -> &'a str {
        self.pending.first().map_or("", |token| token.text)
    }

    fn finish(&mut self) {
        if let Some((first, last)) = self.pending.first().zip(self.pending.last()).filter(|it| it.0.text != ";") {
            let (function, header, _) = self.function.unwrap_or(("", self.statements.len(), 0));
            self.statements.push(Statement {
                span: first.offset..last.offset + last.text.len(),
                code: spell(&self.pending),
                contract: self.contract.to_owned(),
                function: function.to_owned(),
                header,
            });
        }
        self.pending.clear();
    }

    fn open_block(&mut self) {
        let declared = self.pending.windows(2).take(2).find(|pair| CONTRACT_KEYWORDS.contains(&pair[0].text));
        if let Some(pair) = declared.filter(|_| self.depth == 0) {
            self.contract = pair[1].text;
        } else if self.function.is_none() && FUNCTION_KEYWORDS.contains(&self.first()) {
            let is_named = ["function", "modifier"].contains(&self.first());
            let name = self.pending.get(usize::from(is_named)).filter(|name| name.kind == TokenKind::Word);
            self.function = Some((name.map_or("fallback", |name| name.text), self.statements.len(), self.depth));
        } else if self.first() == "assembly" {
            self.assembly_depth.get_or_insert(self.depth);
        }
        self.finish();
        self.depth += 1;
    }

    fn close_block(&mut self) {
        self.finish();
        self.depth = self.depth.saturating_sub(1);
        self.function.take_if(|function| function.2 == self.depth);
        self.assembly_depth.take_if(|depth| *depth == self.depth);
        if self.depth == 0 {
            self.contract = "";
        }
    }

    fn take(&mut self, token: Token<'a>, rest: &[Token]) {
        let is_outermost = self.nesting == 0;
        let has_named_values = rest.get(1).is_some_and(|colon| colon.text == ":");
        match token.text {
            "{" if is_outermost && !has_named_values && !["import", "using"].contains(&self.first()) => {
                return self.open_block();
            }
            "}" if is_outermost => return self.close_block(),
            "(" | "[" | "{" => self.nesting += 1,
            ")" | "]" | "}" => self.nesting = self.nesting.saturating_sub(1),
            _ => {}
        }
        let is_assembly = self.assembly_depth.is_some();
        let can_end = |last: &Token| {
            last.text == ")" || last.kind != TokenKind::Punctuation && !OPEN_KEYWORDS.contains(&last.text)
        };
        if is_assembly && is_outermost && token.kind == TokenKind::Word && self.pending.last().is_some_and(can_end) {
            self.finish();
        }
        self.pending.push(token);
        // Braces around a branch's one statement make no difference.
        let ends_header = !is_assembly && token.text == ")" && BRANCH_KEYWORDS.contains(&self.first());
        if self.nesting == 0 && (ends_header || [";", "else", "do"].contains(&token.text)) {
            self.finish();
        }
    }
}

impl Outline {
    pub fn of(text: &str) -> Self {
        let code: Vec<Token> = tokens(text).filter(|token| token.kind != TokenKind::Comment).collect();
        let mut parser = Parser::default();
        code.iter().enumerate().for_each(|(index, &token)| parser.take(token, &code[index + 1..]));
        parser.finish();
        Self { statements: parser.statements }
    }

    /// The statement at an offset, or the next one.
    pub fn at(&self, offset: usize) -> Option<&Statement> {
        self.statements.get(self.statements.partition_point(|statement| statement.span.end <= offset))
    }

    /// The statements of a function and its overloads; with no name, the contract's own.
    pub fn of_function<'a>(&'a self, contract: &'a str, function: &'a str) -> impl Iterator<Item = &'a Statement> {
        self.statements.iter().filter(move |it| it.contract == contract && it.function == function)
    }

    pub fn declares(&self, contract: &str, function: &str) -> bool {
        self.of_function(contract, function).next().is_some()
    }

    /// The header and the body of the function around a statement.
    pub fn function_around(&self, statement: &Statement) -> &[Statement] {
        let rest = &self.statements[statement.header..];
        &rest[..rest.iter().take_while(|it| it.header == statement.header).count()]
    }

    /// A short hash of the function around a statement. Empty outside a function.
    pub fn digest(&self, statement: &Statement) -> String {
        if statement.function.is_empty() {
            return String::new();
        }
        digest_of(&statement.function, self.function_around(statement).iter().map(|it| &*it.code))
    }
}

/// Of a function's header and statements, without its name.
pub fn digest_of<'a>(name: &str, mut codes: impl Iterator<Item = &'a str>) -> String {
    let mut hash = Keccak256::new();
    hash.update(codes.next().unwrap_or_default().replacen(&format!(" {name}"), "", 1));
    codes.for_each(|code| hash.update(code));
    hex::encode(&hash.finalize()[..4])
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn listed(text: &str) -> Vec<String> {
        Outline::of(text).statements.iter().map(|it| format!("{}.{}: {}", it.contract, it.function, it.code)).collect()
    }

    #[test]
    fn layout_makes_no_difference() {
        let tight = "import {A} from 'a';contract C is A{uint n=1_000;function f(uint x)external{if(x>=1)\
                     (bool ok,)=to.call{value:x}('');else n++;assembly{let y:=add(x,1)sstore(0,y)}}}";
        let loose =
            "import { A } from \"a\";\r\ncontract C is A {\n uint256 n = 1000; // {\n function f(\nuint256 x\n) \
                     external { if (x >= 1) { (bool ok, ) = to.call{ value: x }(/* none */ \"\"); } else { n++; }
                     assembly {\n let y := add(x, 1)\n sstore(0, y)\n } } }";
        let expected = [
            ".: import{A} from \"a\";",
            "C.: contract C is A",
            "C.: uint256 n = 1000;",
            "C.f: function f(uint256 x) external",
            "C.f: if (x >= 1)",
            "C.f: (bool ok,) = to.call{value: x}(\"\");",
            "C.f: else",
            "C.f: n++;",
            "C.f: assembly",
            "C.f: let y := add(x, 1)",
            "C.f: sstore(0, y)",
        ];
        assert_eq!(listed(tight), expected);
        assert_eq!(listed(loose), expected);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(5), ..ProptestConfig::default() })]
        #[test]
        fn any_text_gives_statements_in_order(text in r#"(contract |function |assembly |if |[a-c é{}();:'"/*\n])*"#) {
            let outline = Outline::of(&text);
            prop_assert!(outline.statements.windows(2).all(|pair| pair[0].span.end <= pair[1].span.start));
            for statement in &outline.statements {
                prop_assert_eq!(outline.digest(statement).is_empty(), statement.function.is_empty());
            }
        }
    }
}
