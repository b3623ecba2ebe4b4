//! The statements and expressions of Solidity. The parser takes any text and any version of
//! the language: a token that it does not expect becomes a literal.

use std::ops::Range;

use evmgate_project::{Token, TokenKind, tokens};

use super::declarations::Function;

/// Deeper nesting than this is not parsed, to spare the stack.
const MOST_DEPTH: usize = 200;
const UNITS: [&str; 11] =
    ["wei", "gwei", "szabo", "finney", "ether", "seconds", "minutes", "hours", "days", "weeks", "years"];
/// From the loosest to the tightest.
const BINARY: [&[&str]; 12] = [
    &["=>"],
    &["||"],
    &["&&"],
    &["==", "!="],
    &["<", ">", "<=", ">="],
    &["|"],
    &["^"],
    &["&"],
    &["<<", ">>", ">>>"],
    &["+", "-"],
    &["*", "/", "%"],
    &["**"],
];
const ASSIGNMENTS: [&str; 12] = ["=", "+=", "-=", "*=", "/=", "%=", "|=", "&=", "^=", "<<=", ">>=", ">>>="];

#[derive(Clone, Default)]
pub struct Variable {
    pub name: String,
    /// The words of its type.
    pub kind: Vec<String>,
    pub is_storage: bool,
    pub is_memory: bool,
}

#[derive(Clone)]
pub enum Expression {
    /// As in `(bool ok, )`.
    Omitted,
    Name(String),
    /// With its unit, if it has one.
    Literal(String, String),
    Declaration(Variable),
    Tuple(Vec<Expression>),
    Member(Box<Expression>, String),
    /// `list[i]` or `list[i:j]`.
    Index(Box<Expression>, Vec<Expression>),
    /// An argument's name is empty unless it is written, as in `f({to: a})`.
    Call(Box<Expression>, Vec<(String, Expression)>),
    /// `to.call{value: amount}`.
    Options(Box<Expression>, Vec<(String, Expression)>),
    Prefix(String, Box<Expression>),
    Postfix(String, Box<Expression>),
    Binary(String, Box<[Expression; 2]>),
    /// The operator is `+` for `+=`, and empty for `=`.
    Assignment(String, Box<[Expression; 2]>),
    Conditional(Box<[Expression; 3]>),
}

pub struct Statement {
    pub span: Range<usize>,
    pub form: Form,
}

pub enum Form {
    Block(Vec<Statement>),
    Unchecked(Box<Statement>),
    Assembly(Box<Statement>),
    /// A function of an assembly block.
    Function(Box<Function>),
    Expression(Expression),
    Return(Expression),
    Revert(Expression),
    Break,
    Continue,
    If(Expression, Box<[Statement; 2]>),
    /// The first statement, the body and the step. `do` is read as `while`.
    Loop(Expression, Box<[Statement; 3]>),
    /// Each clause has the variables that it declares.
    Try(Expression, Vec<(Vec<Variable>, Statement)>),
    TooDeep,
}

pub struct Parser<'a> {
    tokens: Vec<Token<'a>>,
    pub position: usize,
    /// The names of the variables that were declared so far.
    pub declared: Vec<String>,
    depth: usize,
    is_too_deep: bool,
}

impl<'a> Parser<'a> {
    pub fn new(text: &'a str, span: Range<usize>) -> Self {
        let code = tokens(&text[span.clone()]).filter(|token| token.kind != TokenKind::Comment);
        let tokens = code.map(|token| Token { offset: span.start + token.offset, ..token }).collect();
        Self { tokens, position: 0, declared: Vec::new(), depth: 0, is_too_deep: false }
    }

    /// Empty at the end.
    pub fn peek(&self, ahead: usize) -> &'a str {
        self.tokens.get(self.position + ahead).map_or("", |token| token.text)
    }

    pub fn sees(&self, kind: TokenKind) -> bool {
        self.tokens.get(self.position).is_some_and(|token| token.kind == kind)
    }

    pub fn take(&mut self) -> &'a str {
        let text = self.peek(0);
        self.position += usize::from(!text.is_empty());
        text
    }

    pub fn eat(&mut self, text: &str) -> bool {
        self.peek(0) == text && !self.take().is_empty()
    }

    /// Whether a list goes on before `closer`, which is taken if it comes.
    pub fn has_more(&mut self, closer: &str) -> bool {
        !self.eat(closer) && !self.peek(0).is_empty()
    }

    /// The bytes from the token at `start` to the last one taken.
    pub fn span_from(&self, start: usize) -> Range<usize> {
        let taken = &self.tokens[start..self.position];
        taken.first().zip(taken.last()).map_or(0..0, |(first, last)| first.offset..last.offset + last.text.len())
    }

    /// Takes one token, or all up to the bracket that closes it.
    pub fn skip(&mut self) {
        let mut open = 0usize;
        loop {
            match self.take() {
                "" => return,
                "(" | "[" | "{" => open += 1,
                ")" | "]" | "}" => open = open.saturating_sub(1),
                _ => {}
            }
            if open == 0 {
                return;
            }
        }
    }

    /// Goes one level down. Past the limit, the rest of the text is given up.
    fn descend(&mut self) {
        self.depth += 1;
        if self.depth > MOST_DEPTH {
            (self.is_too_deep, self.position) = (true, self.tokens.len());
        }
    }

    pub fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> T) -> T {
        let depth = self.depth;
        self.descend();
        let parsed = parse(self);
        self.depth = depth;
        parsed
    }

    pub fn list<T>(&mut self, closer: &str, mut item: impl FnMut(&mut Self) -> T) -> Vec<T> {
        let mut items = Vec::new();
        while self.has_more(closer) {
            let start = self.position;
            items.push(item(self));
            if self.eat(",") || self.eat(":") {
                items.extend((self.peek(0) == closer).then(|| item(self)));
            } else if self.position == start {
                self.take();
            }
        }
        items
    }

    fn named_value(&mut self) -> (String, Expression) {
        let name = self.take().to_owned();
        self.eat(":");
        (name, self.expression())
    }

    /// After the opening bracket.
    pub fn arguments(&mut self) -> Vec<(String, Expression)> {
        if !self.eat("{") {
            return self.list(")", |it| (String::new(), it.item()));
        }
        let named = self.list("}", Self::named_value);
        self.eat(")");
        named
    }

    pub fn primary(&mut self) -> Expression {
        let (is_word, is_string) = (self.sees(TokenKind::Word), self.sees(TokenKind::String));
        if ["", ",", ":", ";", ")", "]", "}"].contains(&self.peek(0)) {
            return Expression::Omitted;
        }
        match self.take() {
            "(" => match <[_; 1]>::try_from(self.list(")", Self::item)) {
                Ok([only]) => only,
                Err(items) => Expression::Tuple(items),
            },
            "[" => Expression::Tuple(self.list("]", Self::expression)),
            "new" => Expression::Prefix("new".into(), Expression::Name(self.take().into()).into()),
            prefix @ ("hex" | "unicode") if self.sees(TokenKind::String) => {
                Expression::Literal(self.take().replace('\'', "\""), prefix.into())
            }
            text if is_string => {
                let mut text = text.to_owned();
                while self.sees(TokenKind::String) {
                    text += self.take();
                }
                Expression::Literal(text.replace('\'', "\""), String::new())
            }
            text if text == "." || text.starts_with(|first: char| first.is_ascii_digit()) => {
                let mut number = text.to_owned();
                let is_digits = |text: &str| text.starts_with(|first: char| first.is_ascii_digit());
                if self.peek(0) == "." && is_digits(self.peek(1)) {
                    number += self.take();
                }
                if number.ends_with('.') {
                    number += self.take();
                }
                let unit = if UNITS.contains(&self.peek(0)) { self.take() } else { "" };
                Expression::Literal(number.replace('_', "").to_lowercase(), unit.into())
            }
            text if is_word => Expression::Name(text.into()),
            text => Expression::Literal(text.into(), String::new()),
        }
    }

    fn operand(&mut self) -> Expression {
        if ["!", "~", "-", "+", "++", "--", "delete"].contains(&self.peek(0)) {
            return Expression::Prefix(self.take().into(), self.nested(Self::operand).into());
        }
        let mut operand = self.primary();
        while [".", "[", "(", "++", "--"].contains(&self.peek(0)) || self.peek(0) == "{" && self.peek(2) == ":" {
            let inner = Box::new(operand);
            operand = match self.take() {
                "." => Expression::Member(inner, self.take().into()),
                "[" => Expression::Index(inner, self.list("]", Self::expression)),
                "(" => Expression::Call(inner, self.arguments()),
                "{" => Expression::Options(inner, self.list("}", Self::named_value)),
                step => Expression::Postfix(step.into(), inner),
            };
            self.descend();
        }
        operand
    }

    fn binary(&mut self, loosest: usize) -> Expression {
        let mut left = self.nested(Self::operand);
        while let Some(level) = BINARY.iter().position(|it| it.contains(&self.peek(0))).filter(|&it| it >= loosest) {
            let operator = self.take().to_owned();
            self.descend();
            left = Expression::Binary(operator, [left, self.nested(|it| it.binary(level + 1))].into());
        }
        left
    }

    fn assignment(&mut self, target: Expression) -> Expression {
        if !ASSIGNMENTS.contains(&self.peek(0)) {
            return target;
        }
        Expression::Assignment(self.take().trim_end_matches('=').into(), [target, self.expression()].into())
    }

    pub fn expression(&mut self) -> Expression {
        self.nested(|parser| {
            let first = parser.binary(0);
            if !parser.eat("?") {
                return parser.assignment(first);
            }
            let second = parser.expression();
            parser.eat(":");
            Expression::Conditional([first, second, parser.expression()].into())
        })
    }

    /// An expression, or a declaration such as `uint256[] memory list = f()`, whose type reads like one.
    fn item(&mut self) -> Expression {
        let start = self.position;
        let first = self.expression();
        if !self.sees(TokenKind::Word) {
            return first;
        }
        let variable = self.variable(start);
        self.assignment(Expression::Declaration(variable))
    }

    /// The words after the type that began at `start`, of which the last is the name.
    fn variable(&mut self, start: usize) -> Variable {
        let words = self.tokens[start..self.position].iter().filter(|it| it.kind == TokenKind::Word || it.text == "[");
        let kind = words.map(|it| super::super::outline::spelling(it).into_owned()).collect();
        let mut variable = Variable { kind, ..Variable::default() };
        while self.sees(TokenKind::Word) {
            match self.take() {
                "storage" => variable.is_storage = true,
                "memory" => variable.is_memory = true,
                "returns" => self.skip(),
                "calldata" | "payable" => {}
                name => variable.name = name.into(),
            }
        }
        self.declared.push(variable.name.clone());
        variable
    }

    /// A list of parameters, if one comes.
    pub fn parameters(&mut self) -> Vec<Variable> {
        let parameter = |parser: &mut Self| {
            let start = parser.position;
            parser.expression();
            parser.variable(start)
        };
        if self.eat("(") { self.list(")", parameter) } else { Vec::new() }
    }

    pub fn spanned(&mut self, parse: impl FnOnce(&mut Self) -> Form) -> Statement {
        let start = self.position;
        let form = self.nested(parse);
        Statement { span: self.span_from(start), form: if self.is_too_deep { Form::TooDeep } else { form } }
    }

    /// After the opening brace.
    pub fn block(&mut self, statement: fn(&mut Self) -> Statement) -> Form {
        let mut statements = Vec::new();
        while self.has_more("}") {
            let start = self.position;
            statements.push(statement(self));
            if self.position == start {
                self.take();
            }
        }
        Form::Block(statements)
    }

    fn condition(&mut self) -> Expression {
        self.eat("(");
        let condition = self.expression();
        self.eat(")");
        condition
    }

    pub fn statement(&mut self) -> Statement {
        self.spanned(|parser| {
            let (start, is_call) = (parser.position, parser.peek(1) == "(");
            let form = match parser.take() {
                "{" => return parser.block(Self::statement),
                "unchecked" if parser.peek(0) == "{" => return Form::Unchecked(parser.statement().into()),
                "assembly" => {
                    while !["{", ""].contains(&parser.peek(0)) {
                        parser.skip();
                    }
                    return Form::Assembly(parser.assembly().into());
                }
                "if" => {
                    let (condition, then) = (parser.condition(), parser.statement());
                    let otherwise = if parser.eat("else") { parser.statement() } else { nothing() };
                    return Form::If(condition, [then, otherwise].into());
                }
                "while" => return Form::Loop(parser.condition(), [nothing(), parser.statement(), nothing()].into()),
                "for" => {
                    parser.eat("(");
                    let (first, condition) = (parser.statement(), parser.expression());
                    parser.eat(";");
                    let step = parser.statement();
                    parser.eat(")");
                    return Form::Loop(condition, [first, parser.statement(), step].into());
                }
                "try" => return parser.attempt(),
                "do" => {
                    let body = parser.statement();
                    parser.eat("while");
                    Form::Loop(parser.condition(), [nothing(), body, nothing()].into())
                }
                "return" => Form::Return(parser.expression()),
                "emit" if !is_call => Form::Expression(parser.expression()),
                "revert" | "throw" => Form::Revert(parser.expression()),
                "break" => Form::Break,
                "continue" => Form::Continue,
                _ => {
                    parser.position = start;
                    Form::Expression(parser.item())
                }
            };
            parser.eat(";");
            form
        })
    }

    fn attempt(&mut self) -> Form {
        let (call, mut clauses) = (self.expression(), Vec::new());
        while clauses.is_empty() || self.eat("catch") {
            if self.sees(TokenKind::Word) {
                self.take();
            }
            clauses.push((self.parameters(), self.statement()));
        }
        Form::Try(call, clauses)
    }
}

pub fn nothing() -> Statement {
    Statement { span: 0..0, form: Form::Block(Vec::new()) }
}
