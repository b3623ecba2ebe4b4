//! The values of expressions, and what assignments change.

use super::declarations::Field;
use super::syntax::Expression;
use super::term::{FROM_BLOCK, FROM_CALLER, FROM_INPUT, FROM_STATE, TRUE, Term, Terms, ZERO};
use super::trace::Kind;
use super::walk::{Cell, Walker};

/// The members that the language itself defines, and so no one can rename.
const BUILT_IN_MEMBERS: [&str; 11] =
    ["balance", "code", "codehash", "length", "max", "min", "selector", "slot", "offset", "address", "interfaceId"];

/// The variable that holds a location: `balances` for `balances[a].owed`, and `config.fee` for itself. `None` if it is
/// not in storage.
pub fn variable_of(terms: &Terms, location: Term) -> Option<Term> {
    let (mut inner, mut variable) = (location, location);
    while ["[]", ".", "?:"].contains(&&*terms[inner].label) {
        let whole = terms[inner].parts[usize::from(terms[inner].label == "?:")];
        if terms[inner].label != "." {
            variable = whole;
        }
        inner = whole;
    }
    (terms[inner].label.starts_with("state ") || terms[inner].label == "storage").then_some(variable)
}

impl<'a> Walker<'a, '_> {
    pub fn arguments(&mut self, arguments: &'a [(String, Expression)]) -> Vec<Term> {
        arguments.iter().map(|(_, argument)| self.evaluate(argument)).collect()
    }

    pub fn evaluate(&mut self, expression: &'a Expression) -> Term {
        let place = self.place(expression);
        self.read(place)
    }

    /// What the entry point has stored at a location so far; any other term as it is.
    pub fn read(&mut self, location: Term) -> Term {
        let Some(cell) = self.storage.get(&location) else { return location };
        let (value, work) = (cell.get(self.path, self.terms), cell.later.len());
        self.charge(work);
        value
    }

    /// As `evaluate`, but what is in storage stays a location.
    pub fn place(&mut self, expression: &'a Expression) -> Term {
        self.bounded(|walker| walker.term(expression))
    }

    fn term(&mut self, expression: &'a Expression) -> Term {
        match expression {
            Expression::Omitted => ZERO,
            Expression::Name(name) => self.name(name),
            Expression::Literal(text, unit) => self.terms.literal(text, unit),
            Expression::Declaration(variable) => {
                self.declare(variable, ZERO);
                ZERO
            }
            Expression::Tuple(items) => {
                let items: Vec<Term> = items.iter().map(|item| self.evaluate(item)).collect();
                self.terms.of("tuple", &items)
            }
            Expression::Member(whole, name) => self.member(whole, name),
            Expression::Index(whole, keys) => {
                let mut parts = vec![self.place(whole)];
                parts.extend(keys.iter().map(|key| self.evaluate(key)));
                self.terms.of("[]", &parts)
            }
            Expression::Call(callee, arguments) => self.invoke(callee, arguments),
            Expression::Options(callee, _) => self.evaluate(callee),
            Expression::Prefix(operator, operand) | Expression::Postfix(operator, operand) => match &**operator {
                "++" | "--" => {
                    let (before, after) = self.update(operand, &operator[..1], TRUE);
                    if matches!(expression, Expression::Prefix(..)) { after } else { before }
                }
                "delete" => self.assign(operand, ZERO),
                _ => {
                    let operand = self.evaluate(operand);
                    if operator == "!" { self.terms.not(operand) } else { self.terms.of(operator, &[operand]) }
                }
            },
            Expression::Binary(operator, sides) if operator == "&&" || operator == "||" => {
                // `a || b` is `!(!a && !b)`.
                let flip = |terms: &mut Terms, term: Term| if operator == "||" { terms.not(term) } else { term };
                let left = self.evaluate(&sides[0]);
                let left = flip(self.terms, left);
                let right = self.when(left, |walker| walker.evaluate(&sides[1]));
                let both = [left, flip(self.terms, right)];
                let both = self.terms.all(&both);
                flip(self.terms, both)
            }
            Expression::Binary(operator, sides) => {
                let (left, right) = (self.evaluate(&sides[0]), self.evaluate(&sides[1]));
                self.operate(operator, left, right)
            }
            Expression::Assignment(operator, sides) => {
                let is_pointer = matches!(&sides[0], Expression::Declaration(variable) if variable.is_storage);
                let value = if is_pointer { self.place(&sides[1]) } else { self.evaluate(&sides[1]) };
                if operator.is_empty() {
                    self.assign(&sides[0], value)
                } else {
                    self.update(&sides[0], operator, value).1
                }
            }
            Expression::Conditional(parts) => {
                let holds = self.evaluate(&parts[0]);
                let fails = self.terms.not(holds);
                let then = self.when(holds, |walker| walker.evaluate(&parts[1]));
                let otherwise = self.when(fails, |walker| walker.evaluate(&parts[2]));
                self.terms.select(holds, then, otherwise)
            }
        }
    }

    fn operate(&mut self, operator: &str, left: Term, right: Term) -> Term {
        let term = self.terms.binary(operator, left, right);
        self.record(Kind::Operation, term)
    }

    pub fn local(&mut self, name: &str) -> Option<usize> {
        self.frame().locals.iter().rposition(|local| local.variable.name == name)
    }

    pub fn state_variable(&mut self, field: &Field) -> Term {
        self.terms.named(&format!("state {}", field.kind), &field.name, FROM_STATE)
    }

    fn name(&mut self, name: &str) -> Term {
        if let Some(index) = self.local(name) {
            let cell = std::mem::take(&mut self.frame().locals[index].cell);
            let value = cell.get(self.path, self.terms);
            self.charge(cell.later.len());
            self.frame().locals[index].cell = cell;
            return value;
        }
        let (contract, file) = (self.frame().contract, self.frame().file);
        self.declared(name, contract, file).unwrap_or_else(|| match name {
            "true" => TRUE,
            "false" => ZERO,
            "now" => self.global("block.timestamp"),
            "uint" | "int" => self.terms.atom(&format!("{name}256"), 0),
            _ if self.program.contract(name, file).is_some() => self.terms.named("contract", name, 0),
            _ => self.terms.atom(name, 0),
        })
    }

    /// A state variable, a constant's value, or a function that is used as a value.
    fn declared(&mut self, name: &str, contract: &str, file: usize) -> Option<Term> {
        if let Some((field, scope)) = self.program.field(name, contract, file) {
            let Some(value) = field.value.as_ref().filter(|_| field.is_constant) else {
                return Some(self.state_variable(field));
            };
            return Some(self.within(&scope.name, scope.file, |walker| walker.evaluate(value)));
        }
        let function = *self.program.functions(name, contract, file).first()?;
        let (events, storage) = (self.trace.events.len(), std::mem::take(&mut self.storage));
        let is_assembly = std::mem::take(&mut self.frame().is_assembly);
        let mut parts = vec![self.call_with_inputs(function)];
        (self.storage, self.frame().is_assembly) = (storage, is_assembly);
        parts.extend(
            self.trace.events[events..].iter().filter(|it| it.kind != Kind::Start).flat_map(|it| [it.path, it.term]),
        );
        Some(self.terms.of("function", &parts))
    }

    /// Such as `msg.sender`.
    pub fn global(&mut self, name: &str) -> Term {
        let sources = match name {
            "msg.sender" | "tx.origin" => FROM_CALLER,
            _ if name.starts_with("block.") => FROM_BLOCK,
            _ => FROM_INPUT,
        };
        let term = self.terms.atom(if name == "block.difficulty" { "block.prevrandao" } else { name }, sources);
        if name == "tx.origin" { self.record(Kind::Operation, term) } else { term }
    }

    fn member(&mut self, whole: &'a Expression, name: &str) -> Term {
        if let Expression::Name(prefix) = whole {
            if ["msg", "tx", "block"].contains(&&**prefix) {
                return self.global(&format!("{prefix}.{name}"));
            }
            let file = self.frame().file;
            // `IERC20.transfer` names a selector, and not this contract's own `transfer`.
            if let Some(contract) = self.program.contract(prefix, file)
                && (contract.is_library || self.program.field(name, &contract.name, contract.file).is_some())
                && let Some(term) = self.declared(name, &contract.name, contract.file)
            {
                return term;
            }
        }
        let whole = self.place(whole);
        let name = self.member_name(name);
        self.field(whole, name)
    }

    pub fn member_name(&mut self, name: &str) -> Term {
        match BUILT_IN_MEMBERS.contains(&name) {
            true => self.terms.atom(name, 0),
            false => self.terms.named("member", &format!(".{name}"), 0),
        }
    }

    /// One field of a struct, whatever was written to the others.
    fn field(&mut self, mut whole: Term, name: Term) -> Term {
        while self.terms[whole].label == "with ." {
            let parts = &self.terms[whole].parts;
            if parts[1] == name {
                return parts[2];
            }
            whole = parts[0];
        }
        self.terms.of(".", &[whole, name])
    }

    /// One of several values that are returned or assigned together.
    pub fn component(&mut self, tuple: Term, index: usize) -> Term {
        match self.terms[tuple].parts.get(index) {
            Some(&part) if self.terms[tuple].label == "tuple" => part,
            _ => self.terms.of(&format!("component {index}"), &[tuple]),
        }
    }

    pub fn write(&mut self, location: Term, value: Term) {
        // `a -= b` reverts if `a < b`, which guards as a `require` would.
        if let (&[minuend, subtrahend], "-") = (&self.terms[value].parts[..], &*self.terms[value].label)
            && !self.frame().is_unchecked
            && minuend == self.read(location)
        {
            let suffices = self.terms.binary(">=", minuend, subtrahend);
            self.require(suffices);
        }
        let write = self.terms.of("write", &[location, value]);
        self.record(Kind::Write, write);
        self.storage.entry(location).or_insert_with(|| Cell::new(location)).set(self.path, value);
    }

    /// The values before and after `target += operand` or its like.
    fn update(&mut self, target: &'a Expression, operator: &str, operand: Term) -> (Term, Term) {
        let before = self.evaluate(target);
        let after = self.operate(operator, before, operand);
        (before, self.assign(target, after))
    }

    /// Whether writing to a part of this changes storage, and not a copy in memory.
    pub fn is_in_storage(&mut self, mut target: &Expression) -> bool {
        while let Expression::Member(whole, _) | Expression::Index(whole, _) = target {
            target = whole;
        }
        let Expression::Name(name) = target else { return true };
        self.local(name).is_none_or(|index| self.frame().locals[index].variable.is_storage)
    }

    pub fn assign(&mut self, target: &'a Expression, value: Term) -> Term {
        match target {
            Expression::Omitted => {}
            Expression::Declaration(variable) => self.declare(variable, value),
            Expression::Tuple(targets) => {
                for (index, target) in targets.iter().enumerate() {
                    let part = self.component(value, index);
                    self.assign(target, part);
                }
            }
            Expression::Name(name) if self.local(name).is_some() => self.set_local(name, value, false),
            // In assembly, `pointer.slot := position`.
            Expression::Member(whole, _) if self.frame().is_assembly => {
                let pointer = self.terms.from("storage", &[value], FROM_STATE);
                self.assign(whole, pointer);
            }
            Expression::Member(whole, _) | Expression::Index(whole, _) if !self.is_in_storage(whole) => {
                let (before, key) = match target {
                    Expression::Member(_, name) => (self.place(whole), self.member_name(name)),
                    _ => (self.place(whole), self.place(target)),
                };
                let label = if matches!(target, Expression::Member(..)) { "with ." } else { "with []" };
                let after = self.terms.of(label, &[before, key, value]);
                self.change_in_place(whole, after);
            }
            _ => {
                let location = self.place(target);
                self.write(location, value);
            }
        }
        value
    }

    /// As `assign`, for something in memory of which a part was written.
    pub fn change_in_place(&mut self, target: &'a Expression, value: Term) {
        match target {
            Expression::Name(name) => self.set_local(name, value, true),
            Expression::Member(..) | Expression::Index(..) if !self.is_in_storage(target) => {
                _ = self.assign(target, value)
            }
            _ => {}
        }
    }

    fn set_local(&mut self, name: &str, value: Term, is_in_place: bool) {
        let (Some(index), path) = (self.local(name), self.path) else { return };
        let local = &mut self.frame().locals[index];
        local.is_changed_in_place |= is_in_place;
        local.cell.set(path, value);
    }
}
