//! The basis of code that was not analysed, in which any edit may be a bug: the tokens of all that it names.

use std::collections::HashSet;
use std::ops::Range;

use evmgate_project::{TokenKind, tokens};

use super::super::outline::spelling;
use super::declarations::Function;
use super::survey::Survey;
use super::syntax::Parser;
use super::term::Term;

impl<'a> Survey<'a> {
    /// Some code, with its local variables numbered. The functions and state variables that it names join `named`.
    fn text(&mut self, file: usize, span: Range<usize>, locals: &[String], named: &mut Vec<&'a str>) -> Term {
        let (mut label, mut parts, mut previous) = (String::new(), Vec::new(), "");
        for token in tokens(&self.program.text(file)[span]).filter(|it| it.kind != TokenKind::Comment) {
            let local = locals.iter().position(|name| name == token.text).filter(|_| previous != ".");
            let name = self.program.original(token.text, file).0;
            let is_declared = self.program.declares(name);
            named.extend(is_declared.then_some(name));
            match local {
                Some(number) => label += &format!("#{number} "),
                // A name after a dot may be another contract's, which renaming ours does not change.
                None if is_declared && previous != "." => {
                    label += "@ ";
                    parts.push(self.terms.named("name", name, 0));
                }
                None => label += &format!("{} ", spelling(&token)),
            }
            previous = token.text;
        }
        self.terms.of(&label, &parts)
    }

    fn locals(&self, function: &Function) -> Vec<String> {
        let mut parser = Parser::new(self.program.text(function.file), function.braces.clone());
        parser.statement();
        let own = function.parameters.iter().chain(&function.results).map(|it| it.name.clone());
        own.chain(parser.declared).collect()
    }

    /// The functions that are used as values anywhere in the contract, to which a computed jump can lead; and those
    /// that stand for operators.
    pub fn jump_targets(&self) -> Vec<&'a str> {
        let mut targets: Vec<&str> = self.program.operators().collect();
        for function in self.program.lineage.iter().flat_map(|it| &it.functions) {
            let code = Vec::from_iter(tokens(&self.program.text(function.file)[function.braces.clone()]));
            let uncalled =
                code.windows(2).filter(|pair| !["(", ".", "{"].contains(&pair[1].text)).map(|pair| pair[0].text);
            let mut named = uncalled.filter(|name| self.program.all_functions(name).next().is_some()).peekable();
            let locals = named.peek().map(|_| self.locals(function)).unwrap_or_default();
            targets.extend(named.filter(|name| !locals.iter().any(|local| local == name)));
        }
        targets
    }

    /// One term for a function, and one for each function and variable that it or `named` leads to by name.
    pub fn texts(&mut self, root: &'a Function, mut named: Vec<&'a str>) -> Vec<Term> {
        let (mut texts, mut functions, mut seen) = (Vec::new(), vec![root], HashSet::new());
        loop {
            while let Some(function) = functions.pop() {
                let (span, locals) = (function.header.start..function.braces.end, self.locals(function));
                texts.push(self.text(function.file, span, &locals, &mut named));
            }
            let Some(name) = named.pop() else { return texts };
            if seen.insert(name) {
                // An overridden function may be called through `super`, so all of a name count.
                functions.extend(self.program.all_functions(name).filter(|&it| !std::ptr::eq(it, root)));
                for (field, file) in self.program.all_fields(name).collect::<Vec<_>>() {
                    texts.push(self.text(file, field.span.clone(), &[], &mut named));
                }
            }
        }
    }
}
