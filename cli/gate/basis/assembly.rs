//! Parses inline assembly into the same statements and expressions as Solidity.

use evmgate_project::TokenKind;

use super::declarations::Function;
use super::syntax::{Expression, Form, Parser, Statement, Variable, nothing};

impl Parser<'_> {
    fn assembly_expression(&mut self) -> Expression {
        self.nested(|parser| {
            let mut value = parser.primary();
            if parser.eat(".") {
                value = Expression::Member(value.into(), parser.take().into());
            }
            if !parser.eat("(") {
                return value;
            }
            Expression::Call(value.into(), parser.list(")", |it| (String::new(), it.assembly_expression())))
        })
    }

    fn assembly_variables(&mut self) -> Vec<Variable> {
        let mut variables = Vec::new();
        while self.sees(TokenKind::Word) {
            self.declared.push(self.peek(0).into());
            variables.push(Variable { name: self.take().into(), ..Variable::default() });
            if !self.eat(",") {
                break;
            }
        }
        variables
    }

    fn assembly_assignment(&mut self, mut targets: Vec<Expression>) -> Form {
        let target = if targets.len() == 1 { targets.remove(0) } else { Expression::Tuple(targets) };
        if !self.eat(":=") {
            return Form::Expression(target);
        }
        Form::Expression(Expression::Assignment(String::new(), [target, self.assembly_expression()].into()))
    }

    /// The remaining cases of a `switch`, as a chain of `if` and `else`.
    fn cases(&mut self, subject: &Expression) -> Form {
        if !self.eat("case") {
            return if self.eat("default") { self.assembly().form } else { nothing().form };
        }
        let test = Expression::Binary("==".into(), [subject.clone(), self.primary()].into());
        Form::If(test, [self.assembly(), self.spanned(|it| it.cases(subject))].into())
    }

    pub fn assembly(&mut self) -> Statement {
        self.spanned(|parser| {
            let start = parser.position;
            match parser.take() {
                "{" => parser.block(Self::assembly),
                "if" => Form::If(parser.assembly_expression(), [parser.assembly(), nothing()].into()),
                "switch" => {
                    let subject = parser.assembly_expression();
                    parser.cases(&subject)
                }
                "for" => {
                    let (first, condition) = (parser.assembly(), parser.assembly_expression());
                    let step = parser.assembly();
                    Form::Loop(condition, [first, parser.assembly(), step].into())
                }
                "function" => {
                    let name = parser.take().to_owned();
                    parser.eat("(");
                    let parameters = parser.assembly_variables();
                    parser.eat(")");
                    let results = if parser.eat("-") && parser.eat(">") { parser.assembly_variables() } else { vec![] };
                    let body = parser.assembly().into();
                    Form::Function(Function { name, parameters, results, body, ..Function::default() }.into())
                }
                "break" => Form::Break,
                "continue" => Form::Continue,
                "leave" => Form::Return(Expression::Omitted),
                "let" => {
                    let variables = parser.assembly_variables();
                    parser.assembly_assignment(variables.into_iter().map(Expression::Declaration).collect())
                }
                _ => {
                    parser.position = start;
                    let mut targets = vec![parser.assembly_expression()];
                    while parser.eat(",") {
                        targets.push(parser.assembly_expression());
                    }
                    parser.assembly_assignment(targets)
                }
            }
        })
    }
}
