//! Walks a function's statements and makes its trace. A local variable stands for what it was computed from and a
//! parameter for its position, so neither one's name shows. Both sides of a branch are walked, one after the other.

use std::collections::HashMap;
use std::ops::Range;

use super::declarations::Function;
use super::program::Program;
use super::syntax::{Expression, Form, Statement, Variable};
use super::term::{FROM_CALL, FROM_INPUT, TRUE, Term, Terms, ZERO};
use super::trace::{Event, Kind, Spot, Trace};

const MOST_STEPS: usize = 500_000;
const MOST_DEPTH: usize = 300;

/// What a variable or a place in storage holds: its first value, then each later one with its path.
#[derive(Default)]
pub struct Cell {
    pub first: Term,
    pub later: Vec<(Term, Term)>,
}

pub struct Local<'a> {
    pub variable: &'a Variable,
    pub cell: Cell,
    /// Whether a part of it was written, which its caller sees if it is in memory.
    pub is_changed_in_place: bool,
}

/// A function or modifier that is being walked.
#[derive(Default)]
pub struct Frame<'a> {
    pub contract: &'a str,
    pub file: usize,
    pub function: Option<&'a Function>,
    pub locals: Vec<Local<'a>>,
    /// The functions of the assembly blocks around the statement.
    pub helpers: Vec<&'a Function>,
    /// What assembly has stored in memory.
    pub memory: Cell,
    pub is_assembly: bool,
    pub is_unchecked: bool,
    caller: Option<usize>,
    /// The conditions under which it has not returned, and not left the innermost loop's body.
    remaining: Vec<Term>,
    looping: Vec<Term>,
    /// For a modifier: its function's frame, and how many of that function's modifiers have begun.
    modifies: Option<(usize, usize)>,
}

pub struct Walker<'a, 'w> {
    pub program: &'w Program<'a>,
    pub terms: &'w mut Terms,
    pub trace: Trace,
    pub frames: Vec<Frame<'a>>,
    /// The frame whose code is being walked.
    current: usize,
    pub storage: HashMap<Term, Cell>,
    pub path: Term,
    pub spot: usize,
    steps: usize,
    depth: usize,
    /// What was given to the constructors of bases.
    base_arguments: HashMap<&'a str, Vec<Term>>,
}

impl Cell {
    pub fn new(first: Term) -> Self {
        Self { first, later: Vec::new() }
    }

    pub fn set(&mut self, path: Term, value: Term) {
        self.later.pop_if(|last| last.0 == path);
        self.later.push((path, value));
    }

    pub fn get(&self, path: Term, terms: &mut Terms) -> Term {
        self.later.iter().fold(self.first, |earlier, &(written, value)| {
            let condition = terms.given(written, path);
            terms.select(condition, value, earlier)
        })
    }
}

impl<'a, 'w> Walker<'a, 'w> {
    fn new(program: &'w Program<'a>, terms: &'w mut Terms) -> Self {
        Self {
            program,
            terms,
            trace: Trace { spots: vec![Spot { file: usize::MAX, span: 0..0, caller: None }], ..Trace::default() },
            frames: vec![Frame::default()],
            current: 0,
            storage: HashMap::new(),
            path: TRUE,
            spot: 0,
            steps: 0,
            depth: 0,
            base_arguments: HashMap::new(),
        }
    }

    pub fn entry(program: &'w Program<'a>, terms: &'w mut Terms, function: &'a Function) -> Trace {
        let mut walker = Self::new(program, terms);
        let result = walker.call_with_inputs(function);
        if !function.results.is_empty() {
            walker.record(Kind::Return, result);
        }
        walker.trace
    }

    /// The constructors and the state variables' first values. A contract goes before its bases, as it gives them
    /// their arguments.
    pub fn creation(program: &'w Program<'a>, terms: &'w mut Terms) -> Trace {
        let mut walker = Self::new(program, terms);
        for &contract in &program.lineage {
            (walker.frames[0].contract, walker.frames[0].file) = (&contract.name, contract.file);
            for base in contract.bases.iter().filter(|base| !base.arguments.is_empty()) {
                let arguments = walker.arguments(&base.arguments);
                walker.base_arguments.insert(&base.name, arguments);
            }
            for field in contract.fields.iter().filter(|field| !field.is_constant) {
                let Some(value) = &field.value else { continue };
                walker.begin(field.span.clone());
                let (location, value) = (walker.state_variable(field), walker.evaluate(value));
                walker.write(location, value);
            }
            for constructor in contract.functions.iter().filter(|it| it.name == "constructor") {
                match walker.base_arguments.remove(&*contract.name) {
                    Some(arguments) => walker.call(constructor, arguments).0,
                    None => walker.call_with_inputs(constructor),
                };
            }
        }
        walker.trace
    }

    pub fn frame(&mut self) -> &mut Frame<'a> {
        &mut self.frames[self.current]
    }

    /// Does some work, unless a limit is reached.
    pub fn bounded(&mut self, work: impl FnOnce(&mut Self) -> Term) -> Term {
        self.charge(1);
        if self.trace.is_cut_short {
            return ZERO;
        }
        self.depth += 1;
        let term = work(self);
        self.depth -= 1;
        term
    }

    pub fn charge(&mut self, steps: usize) {
        self.steps += steps;
        self.trace.is_cut_short |= self.steps > MOST_STEPS || self.depth > MOST_DEPTH;
    }

    pub fn record(&mut self, kind: Kind, term: Term) -> Term {
        self.trace.events.push(Event { kind, term, path: self.path, spot: self.spot });
        term
    }

    fn begin(&mut self, span: Range<usize>) {
        let (file, caller) = (self.frame().file, self.frame().caller);
        self.spot = self.trace.spots.len();
        self.trace.spots.push(Spot { file, span, caller });
        self.record(Kind::Start, ZERO);
    }

    /// Walks what happens only under a condition.
    pub fn when<T>(&mut self, condition: Term, walk: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.path;
        self.path = self.terms.all(&[outer, condition]);
        self.charge(self.terms[self.path].parts.len());
        let result = walk(self);
        self.resume(outer);
        result
    }

    /// Goes on under `path`, as far as nothing has returned or left the loop.
    fn resume(&mut self, path: Term) {
        let frame = &self.frames[self.current];
        self.path = self.terms.all(&[&[path], &frame.remaining[..], &frame.looping[..]].concat());
    }

    /// The condition for not having got here, given that nothing has left earlier.
    fn elsewhere(&mut self, start: Term) -> Term {
        let frame = &self.frames[self.current];
        let known = self.terms.all(&[&[start], &frame.remaining[..]].concat());
        let here = self.terms.given(self.path, known);
        self.terms.not(here)
    }

    pub fn require(&mut self, condition: Term) {
        for part in self.terms.conjuncts(condition) {
            let fails = self.terms.not(part);
            self.when(fails, |walker| walker.record(Kind::Revert, ZERO));
        }
    }

    pub fn declare(&mut self, variable: &'a Variable, value: Term) {
        self.frame().locals.push(Local { variable, cell: Cell::new(value), is_changed_in_place: false });
    }

    /// Walks code of another contract or file, such as the value of a constant.
    pub fn within<T>(&mut self, contract: &'a str, file: usize, walk: impl FnOnce(&mut Self) -> T) -> T {
        let (current, path, spot) = (self.current, self.path, self.spot);
        self.current = self.frames.len();
        self.frames.push(Frame { contract, file, caller: Some(spot), ..Frame::default() });
        let result = walk(self);
        self.frames.pop();
        (self.current, self.path, self.spot) = (current, path, spot);
        result
    }

    pub fn is_running(&self, function: &Function) -> bool {
        self.frames.iter().any(|frame| frame.function.is_some_and(|it| std::ptr::eq(it, function)))
    }

    pub fn call_with_inputs(&mut self, function: &'a Function) -> Term {
        let input = |index: usize| self.terms.atom(&format!("parameter {index}"), FROM_INPUT);
        let arguments = (0..function.parameters.len()).map(input).collect();
        self.call(function, arguments).0
    }

    /// The result, and the new value of each parameter that the function has changed in memory.
    pub fn call(&mut self, function: &'a Function, arguments: Vec<Term>) -> (Term, Vec<(usize, Term)>) {
        if self.is_running(function) {
            let again = self.terms.of("recursion", &arguments);
            return (self.record(Kind::Loop, again), Vec::new());
        }
        let (path, outer) = (self.path, self.frame());
        let (is_assembly, helpers) = (outer.is_assembly, outer.helpers.clone());
        let (contract, file) =
            if is_assembly { (outer.contract, outer.file) } else { (&*function.contract, function.file) };
        self.within(contract, file, |walker| {
            (walker.frame().is_assembly, walker.frame().helpers) = (is_assembly, helpers);
            walker.enter(function, arguments);
            function.results.iter().for_each(|result| walker.declare(result, ZERO));
            walker.modifiers(0);
            let (terms, locals) = (&mut *walker.terms, &walker.frames[walker.current].locals);
            let (parameters, results) = locals.split_at(function.parameters.len());
            let results: Vec<Term> = results.iter().map(|it| it.cell.get(path, terms)).collect();
            let changed =
                parameters.iter().enumerate().filter(|(_, it)| it.is_changed_in_place && it.variable.is_memory);
            let changed = changed.map(|(index, it)| (index, it.cell.get(path, terms))).collect();
            (if let [only] = results[..] { only } else { terms.of("tuple", &results) }, changed)
        })
    }

    fn enter(&mut self, function: &'a Function, arguments: Vec<Term>) {
        self.frame().function = Some(function);
        self.begin(function.header.clone());
        let values = arguments.into_iter().chain(std::iter::repeat(ZERO));
        function.parameters.iter().zip(values).for_each(|(parameter, value)| self.declare(parameter, value));
    }

    /// Walks the current function from its modifier at `index` on.
    fn modifiers(&mut self, index: usize) {
        let Some(function) = self.frame().function else { return };
        let Some(invocation) = function.modifiers.get(index) else {
            let path = self.path;
            self.statement(self.program.body(function), path);
            self.frame().remaining.clear();
            self.path = path;
            return;
        };
        self.begin(invocation.span.clone());
        let arguments = self.arguments(&invocation.arguments);
        let Some(&modifier) = self.program.functions(&invocation.name, &function.contract, function.file).first()
        else {
            self.base_arguments.insert(&invocation.name, arguments);
            return self.modifiers(index + 1);
        };
        let modifies = Some((self.current, index + 1));
        self.within(&modifier.contract, modifier.file, |walker| {
            walker.enter(modifier, arguments);
            // The function's body may call another that has this modifier, which is no recursion.
            (walker.frame().function, walker.frame().modifies) = (None, modifies);
            walker.statement(walker.program.body(modifier), walker.path);
        });
    }

    /// `start` is the path on which the function's body began.
    fn statement(&mut self, statement: &'a Statement, start: Term) {
        self.bounded(|walker| {
            if walker.path != ZERO {
                walker.walk(statement, start);
            }
            ZERO
        });
    }

    fn walk(&mut self, Statement { span, form }: &'a Statement, start: Term) {
        let head = |body: &Statement| span.start..body.span.start;
        match form {
            Form::Block(statements) => {
                let (locals, helpers) = (self.frame().locals.len(), self.frame().helpers.len());
                for statement in statements {
                    if let Form::Function(helper) = &statement.form {
                        self.frame().helpers.push(helper);
                    }
                }
                statements.iter().for_each(|statement| self.statement(statement, start));
                self.frame().locals.truncate(locals);
                self.frame().helpers.truncate(helpers);
            }
            Form::Unchecked(block) => {
                self.frame().is_unchecked = true;
                self.statement(block, start);
                self.frame().is_unchecked = false;
            }
            Form::Assembly(block) => {
                self.frame().is_assembly = true;
                self.statement(block, start);
                self.frame().is_assembly = false;
            }
            Form::Function(_) => {}
            Form::Expression(Expression::Name(name)) if name == "_" => {
                let Some((frame, next)) = self.frame().modifies else { return };
                let modifier = std::mem::replace(&mut self.current, frame);
                self.modifiers(next);
                self.current = modifier;
            }
            Form::Expression(expression) => {
                self.begin(span.clone());
                self.evaluate(expression);
            }
            Form::Return(expression) => {
                self.begin(span.clone());
                self.give_back(expression);
                let elsewhere = self.elsewhere(start);
                self.frame().remaining.push(elsewhere);
                self.path = ZERO;
            }
            Form::Revert(expression) => {
                self.begin(span.clone());
                self.evaluate(expression);
                self.record(Kind::Revert, ZERO);
            }
            Form::Break | Form::Continue => {
                self.begin(span.clone());
                if matches!(form, Form::Break) {
                    self.record(Kind::Break, ZERO);
                }
                let elsewhere = self.elsewhere(start);
                self.frame().looping.push(elsewhere);
                self.path = ZERO;
            }
            Form::If(condition, branches) => {
                self.begin(head(&branches[0]));
                let holds = self.evaluate(condition);
                for (branch, condition) in branches.iter().zip([holds, self.terms.not(holds)]) {
                    self.when(condition, |walker| walker.statement(branch, start));
                }
            }
            Form::Loop(condition, parts) => self.repeat(span, condition, parts, start),
            Form::Try(call, clauses) => {
                self.begin(clauses.first().map_or(span.clone(), |clause| head(&clause.1)));
                let (result, locals) = (self.evaluate(call), self.frame().locals.len());
                for (index, (variables, block)) in clauses.iter().enumerate() {
                    let outcome = self.terms.from(&format!("clause {index}"), &[result], FROM_CALL);
                    for (position, variable) in variables.iter().enumerate() {
                        let value = self.component(outcome, position);
                        self.declare(variable, value);
                    }
                    self.when(outcome, |walker| walker.statement(block, start));
                    self.frame().locals.truncate(locals);
                }
            }
            Form::TooDeep => self.trace.is_cut_short = true,
        }
    }

    /// Sets the function's results, as `return` does.
    fn give_back(&mut self, expression: &'a Expression) {
        let Some(function) = self.frame().function.filter(|_| !matches!(expression, Expression::Omitted)) else {
            return;
        };
        let (value, path) = (self.evaluate(expression), self.path);
        for index in 0..function.results.len() {
            let value = if function.results.len() == 1 { value } else { self.component(value, index) };
            self.frame().locals[function.parameters.len() + index].cell.set(path, value);
        }
    }

    /// Walks a loop twice and keeps the events of the second pass, whose values show what a pass changes.
    fn repeat(&mut self, span: &Range<usize>, condition: &'a Expression, parts: &'a [Statement; 3], start: Term) {
        let ([first, body, step], locals) = (parts, self.frame().locals.len());
        match &first.form {
            Form::Block(statements) => statements.iter().for_each(|statement| self.statement(statement, start)),
            _ => self.statement(first, start),
        }
        let (events, remaining, outer) = (self.trace.events.len(), self.frame().remaining.len(), self.path);
        let outer_exits = std::mem::take(&mut self.frame().looping);
        let mut holds = TRUE;
        for _ in 0..2 {
            self.trace.events.truncate(events);
            self.frame().remaining.truncate(remaining);
            self.path = outer;
            self.begin(if body.span.is_empty() { span.clone() } else { span.start..body.span.start });
            holds = if matches!(condition, Expression::Omitted) { TRUE } else { self.evaluate(condition) };
            self.when(holds, |walker| {
                let inside = walker.path;
                walker.statement(body, start);
                walker.frame().looping.clear();
                walker.resume(inside);
                walker.statement(step, start);
            });
        }
        let exits = self.trace.events[events..].iter().filter(|it| it.kind == Kind::Break);
        let mut exits: Vec<Term> = exits.map(|it| it.path).collect();
        exits.iter_mut().for_each(|exit| *exit = self.terms.given(*exit, outer));
        let goes_on = self.terms.given(self.path, outer);
        let term = self.terms.of("loop", &[&[holds, goes_on], &exits[..]].concat());
        self.path = outer;
        self.begin(span.clone());
        self.record(Kind::Loop, term);
        self.frame().looping = outer_exits;
        self.frame().locals.truncate(locals);
        self.resume(outer);
    }
}
