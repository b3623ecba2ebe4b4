//! What a source file declares. A function's body is parsed when it is first walked.

use std::ops::Range;
use std::sync::OnceLock;

use evmgate_project::TokenKind;

use super::syntax::{Expression, Parser, Statement, Variable};

const ATTRIBUTES: [&str; 10] =
    ["public", "external", "internal", "private", "payable", "view", "pure", "constant", "virtual", "override"];

/// A modifier in a function's header, or a base contract in a contract's.
pub struct Invocation {
    pub name: String,
    pub arguments: Vec<(String, Expression)>,
    pub span: Range<usize>,
}

/// A function, modifier or constructor that has a body.
#[derive(Default)]
pub struct Function {
    pub name: String,
    pub file: usize,
    /// Empty for a free function.
    pub contract: String,
    /// Whether it can be called from outside.
    pub is_entry: bool,
    pub is_payable: bool,
    pub parameters: Vec<Variable>,
    pub results: Vec<Variable>,
    pub modifiers: Vec<Invocation>,
    pub header: Range<usize>,
    pub braces: Range<usize>,
    pub body: OnceLock<Statement>,
}

/// A state variable or a constant.
pub struct Field {
    pub name: String,
    /// The words of its type that no one can rename.
    pub kind: String,
    pub is_constant: bool,
    pub value: Option<Expression>,
    pub span: Range<usize>,
}

/// A contract, library or interface; or, with no name, what a file declares outside those.
#[derive(Default)]
pub struct Namespace {
    pub name: String,
    pub file: usize,
    pub is_library: bool,
    pub bases: Vec<Invocation>,
    pub functions: Vec<Function>,
    pub fields: Vec<Field>,
    /// The names in its `using` directives, and those of the functions that stand for operators.
    pub attached: Vec<String>,
    pub operators: Vec<String>,
    /// Of structs and enums.
    pub members: Vec<String>,
    /// From `import {Original as Alias}`: the alias, then the original.
    pub aliases: Vec<(String, String)>,
}

/// Whether the word is a type of the language, such as `uint128`.
pub fn is_elementary(word: &str) -> bool {
    let stem = word.trim_end_matches(|c: char| c.is_ascii_digit());
    ["address", "bool", "bytes", "int", "mapping", "string", "uint", "["].contains(&stem)
}

/// The file's own namespace comes first.
pub fn parse(text: &str, file: usize) -> Vec<Namespace> {
    let mut parser = Parser::new(text, 0..text.len());
    let mut all = vec![Namespace { file, ..Namespace::default() }];
    while !parser.peek(0).is_empty() {
        parser.eat("abstract");
        let is_library = parser.peek(0) == "library";
        if !["contract", "library", "interface"].iter().any(|keyword| parser.eat(keyword)) {
            all[0].member(&mut parser);
            continue;
        }
        let mut contract = Namespace { name: parser.take().into(), file, is_library, ..Namespace::default() };
        while parser.has_more("{") {
            match parser.take() {
                "is" | "," => contract.bases.push(invocation(&mut parser)),
                _ => {}
            }
        }
        while parser.has_more("}") {
            contract.member(&mut parser);
        }
        all.push(contract);
    }
    all
}

fn invocation(parser: &mut Parser) -> Invocation {
    let (start, mut name) = (parser.position, parser.take());
    while parser.eat(".") {
        name = parser.take();
    }
    let arguments = if parser.eat("(") { parser.arguments() } else { Vec::new() };
    Invocation { name: name.into(), arguments, span: parser.span_from(start) }
}

fn tokens_until<'a>(parser: &mut Parser<'a>, closers: &[&str]) -> Vec<&'a str> {
    std::iter::from_fn(|| Some(parser.take()).filter(|it| !it.is_empty() && !closers.contains(it))).collect()
}

impl Namespace {
    fn member(&mut self, parser: &mut Parser) {
        let start = parser.position;
        match parser.peek(0) {
            "function" | "modifier" | "constructor" | "receive" | "fallback" => {
                // `function(uint256) internal handler;` is a variable.
                let may_be_field = parser.peek(1) == "(" && parser.peek(0) == "function";
                if !self.function(parser) && may_be_field {
                    parser.position = start;
                    self.field(parser);
                }
            }
            "struct" | "enum" => {
                let words = tokens_until(parser, &["}"]);
                let is_last = |index: &usize| words.get(index + 1).is_none_or(|next| [";", ","].contains(next));
                self.members.extend((0..words.len()).filter(is_last).map(|index| words[index].to_owned()));
            }
            keyword @ ("using" | "import") => {
                let words = tokens_until(parser, &[";"]);
                let renamed = words.windows(3).filter(|it| it[1] == "as");
                if keyword == "import" {
                    self.aliases.extend(renamed.map(|it| (it[2].to_owned(), it[0].to_owned())));
                } else {
                    self.operators.extend(renamed.map(|it| it[0].to_owned()));
                    self.attached.extend(words.iter().take_while(|it| **it != "for").map(|it| (*it).to_owned()));
                }
            }
            "pragma" | "event" | "error" | "type" => drop(tokens_until(parser, &[";"])),
            _ => self.field(parser),
        }
    }

    /// Whether it has a body.
    fn function(&mut self, parser: &mut Parser) -> bool {
        let (start, keyword) = (parser.position, parser.take());
        let name = match keyword {
            "function" | "modifier" if parser.sees(TokenKind::Word) => parser.take(),
            "function" => "fallback",
            _ => keyword,
        };
        // Before 0.4.22 a constructor had its contract's name.
        let name = if name == self.name { "constructor" } else { name };
        let mut function = Function {
            name: name.into(),
            file: self.file,
            contract: self.name.clone(),
            is_entry: keyword != "modifier",
            parameters: parser.parameters(),
            ..Function::default()
        };
        while !["{", ";", "=", ""].contains(&parser.peek(0)) {
            if parser.eat("returns") {
                function.results = parser.parameters();
                continue;
            }
            let word = invocation(parser);
            function.is_entry &= !["internal", "private"].contains(&&*word.name);
            function.is_payable |= word.name == "payable";
            function.modifiers.extend((!ATTRIBUTES.contains(&&*word.name)).then_some(word));
        }
        function.header = parser.span_from(start);
        let (start, has_body) = (parser.position, parser.peek(0) == "{");
        parser.skip();
        self.functions.extend(has_body.then(|| Function { braces: parser.span_from(start), ..function }));
        has_body
    }

    fn field(&mut self, parser: &mut Parser) {
        let (start, words) = (parser.position, tokens_until(parser, &[";", "="]));
        let has_value = parser.position > start && {
            parser.position -= 1;
            parser.take() == "="
        };
        let value = has_value.then(|| parser.expression());
        if let Some((name, kind)) = words.split_last() {
            let types = kind.iter().filter(|it| is_elementary(it)).map(|it| it.trim_end_matches("256"));
            self.fields.push(Field {
                name: (*name).into(),
                kind: types.collect::<Vec<_>>().join(" "),
                is_constant: kind.contains(&"constant"),
                value,
                span: parser.span_from(start),
            });
        }
    }
}
