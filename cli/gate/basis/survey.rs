//! The traces of a contract's entry points, and what they say together of its state variables.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::rc::Rc;
use std::sync::Arc;

use super::declarations::Function;
use super::evaluate::variable_of;
use super::program::Program;
use super::term::{FROM_CALLER, Term, Terms, ZERO};
use super::trace::{Event, Kind, Trace};
use super::walk::Walker;

pub struct Survey<'a> {
    pub program: Program<'a>,
    pub terms: Terms,
    pub names: Arc<BTreeSet<String>>,
    pub entries: Vec<&'a Function>,
    traces: Vec<Option<Rc<Trace>>>,
    creation: Option<Rc<Trace>>,
    usage: Option<Rc<Usage>>,
}

/// What one entry point does with state.
pub struct Footprint {
    /// All that its checks are made of, and all that anything in it is made of.
    pub checked: HashSet<Term>,
    pub touched: HashSet<Term>,
    pub changes_state: bool,
}

#[derive(Default)]
pub struct Usage {
    /// For each entry point.
    pub footprints: Vec<Footprint>,
    /// What a check, a call or the value of another variable is made of.
    pub relied_on: HashSet<Term>,
    /// The variables that can be set with no check on the caller.
    pub open: HashSet<Term>,
    /// For each variable without keys, the constants other than zero that it is set to.
    pub settings: HashMap<Term, Vec<Term>>,
}

/// The variable, the location and the value of a write.
pub fn parts_of(terms: &Terms, write: Event) -> (Term, Term, Term) {
    let (location, value) = (terms[write.term].parts[0], terms[write.term].parts[1]);
    (variable_of(terms, location).unwrap_or(location), location, value)
}

impl<'a> Survey<'a> {
    pub fn new(program: Program<'a>) -> Self {
        let (entries, names) = (program.entries(), program.names().into());
        let traces = vec![None; entries.len()];
        Self { program, terms: Terms::new(), names, entries, traces, creation: None, usage: None }
    }

    pub fn trace(&mut self, entry: usize) -> Rc<Trace> {
        let walk = || Walker::entry(&self.program, &mut self.terms, self.entries[entry]).into();
        self.traces[entry].get_or_insert_with(walk).clone()
    }

    pub fn creation(&mut self) -> Rc<Trace> {
        self.creation.get_or_insert_with(|| Walker::creation(&self.program, &mut self.terms).into()).clone()
    }

    /// The entry points', then the constructor's.
    fn all_traces(&mut self) -> Vec<Rc<Trace>> {
        let creation = self.creation();
        (0..self.entries.len()).map(|entry| self.trace(entry)).chain([creation]).collect()
    }

    /// There are several only if overloads differ in no more than their structs, enums or contracts.
    pub fn entries_of(&self, signature: &str) -> Vec<usize> {
        // Before 0.6 the fallback also takes plain ether.
        let has_receive = self.entries.iter().any(|it| it.name == "receive");
        let signature = if signature == "receive()" && !has_receive { "fallback()" } else { signature };
        (0..self.entries.len()).filter(|&entry| self.entries[entry].has_signature(signature)).collect()
    }

    pub fn usage(&mut self) -> Rc<Usage> {
        if let Some(usage) = &self.usage {
            return usage.clone();
        }
        let (traces, mut usage, mut relied_on) = (self.all_traces(), Usage::default(), Vec::new());
        let terms = &self.terms;
        for (index, trace) in traces.iter().enumerate() {
            let checks = || trace.of_kind(Kind::Revert).map(|(_, check)| check.path);
            let checks_caller = |condition: Term| terms[condition].sources & FROM_CALLER != 0;
            let is_open = index < self.entries.len() && !checks().any(checks_caller);
            for (_, write) in trace.of_kind(Kind::Write) {
                let (variable, location, value) = parts_of(terms, write);
                // `total += amount` adds to a variable, and neither sets it nor relies on it.
                let operands = &terms[value].parts;
                if ["+", "-"].contains(&&*terms[value].label) && operands.contains(&location) {
                    relied_on.extend(operands.iter().filter(|&&it| it != location));
                    continue;
                }
                relied_on.push(value);
                if location == variable && value != ZERO && terms[value].sources == 0 {
                    usage.settings.entry(variable).or_default().push(value);
                }
                usage.open.extend((value != ZERO && is_open && !checks_caller(write.path)).then_some(variable));
            }
            let effects = || trace.events.iter().filter(|it| matches!(it.kind, Kind::Call | Kind::Write));
            // A getter shows a variable and no more.
            let results =
                trace.of_kind(Kind::Return).map(|it| it.1.term).filter(|&it| variable_of(terms, it).is_none());
            relied_on.extend(checks().chain(results).chain(trace.of_kind(Kind::Call).map(|it| it.1.term)));
            relied_on.extend(effects().map(|it| it.path));
            usage.footprints.push(Footprint {
                checked: terms.within(checks()),
                touched: terms.within(trace.events.iter().flat_map(|it| [it.term, it.path])),
                changes_state: effects().next().is_some(),
            });
        }
        usage.relied_on = terms.within(relied_on);
        self.usage.insert(usage.into()).clone()
    }
}
