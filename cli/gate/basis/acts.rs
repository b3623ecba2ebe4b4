//! What a finding of each rule is about.

use std::collections::{BTreeSet, HashSet};

use super::Act;
use super::declarations::Function;
use super::evaluate::variable_of;
use super::fact::Facts;
use super::survey::{Survey, parts_of};
use super::term::{FROM_BLOCK, FROM_CALL, FROM_INPUT, FROM_PAYMENT, FROM_STATE, TRUE, Term, Terms, ZERO};
use super::trace::{Event, Kind, Trace};
use crate::finding::{Finding, Level};

const ARITHMETIC: [&str; 8] = ["+", "-", "*", "**", "<<", "add", "sub", "mul"];

/// Whether an event can be the site of a rule's finding.
fn can_be_site(rule: &str, event: &Event, terms: &Terms) -> bool {
    let (term, is_operation) = (&terms[event.term], event.kind == Kind::Operation);
    match rule {
        "reentrancy"
        | "arbitrary-call"
        | "arbitrary-send"
        | "arbitrary-transfer-from"
        | "controlled-delegatecall"
        | "unchecked-call"
        | "unchecked-transfer"
        | "unprotected-selfdestruct" => event.kind == Kind::Call,
        "unprotected-privilege" => event.kind == Kind::Write,
        "infinite-loop" => event.kind == Kind::Loop,
        "integer-overflow" => is_operation && ARITHMETIC.contains(&&*term.label),
        "timestamp-dependence" | "weak-randomness" => {
            is_operation && (term.sources & FROM_BLOCK != 0 || term.label == "%")
        }
        "tx-origin" => is_operation && term.label == "tx.origin",
        _ => matches!(event.kind, Kind::Call | Kind::Write | Kind::Operation),
    }
}

/// Whether the site is a value, whose harm lies in what it decides.
fn is_about_value(rule: &str) -> bool {
    ["integer-overflow", "timestamp-dependence", "weak-randomness", "tx-origin"].contains(&rule)
}

/// Whether a condition only tests that a payment went through, as `require(ok)` does. That protects nothing, and has
/// rules of its own.
fn is_receipt(terms: &Terms, condition: Term) -> bool {
    terms[condition].sources & FROM_PAYMENT != 0
        && !terms.within([condition]).into_iter().any(|part| is_named_call(terms, part))
}

/// Whether it is a call of another contract's function, other than a payment.
fn is_named_call(terms: &Terms, term: Term) -> bool {
    terms[term].label.starts_with("call ") && terms[term].label != "call transfer"
}

impl<'a> Survey<'a> {
    fn facts(&self, terms: impl IntoIterator<Item = Term>) -> Facts {
        Facts(terms.into_iter().map(|term| self.terms.fact(term)).collect())
    }

    fn act(&self, does: Term) -> Act {
        Act { does: self.facts([does]), ..Act::default() }
    }

    /// Empty if the source has nothing that the finding can be about.
    pub fn acts(&mut self, finding: &Finding, trace: &Trace) -> Vec<Act> {
        let locate =
            |rule: &str| trace.locate(finding.site, &finding.call_chain, |it| can_be_site(rule, it, &self.terms));
        let sites = Some(locate(&finding.rule)).filter(|sites| !sites.is_empty()).unwrap_or_else(|| locate(""));
        let is_note = finding.facts == Level::Note;
        if is_about_value(&finding.rule) && !sites.is_empty() {
            return vec![if is_note { Act::default() } else { self.decision(trace, &sites) }];
        }
        // In `token.transfer(to, token.balanceOf(this))`, the inner call is a part of the outer.
        let inner = self.terms.within(sites.iter().flat_map(|&site| self.terms[trace.events[site].term].parts.clone()));
        let outermost = sites.into_iter().filter(|&site| !inner.contains(&trace.events[site].term));
        let act = |site: usize| match is_note {
            true => self.act(trace.events[site].term),
            false => self.effect(trace, site, finding.rule == "reentrancy"),
        };
        outermost.map(act).collect()
    }

    /// The conditions that hold whenever a call gets through `path` and succeeds.
    fn conditions(&mut self, trace: &Trace, path: Term) -> BTreeSet<Term> {
        let mut conditions = BTreeSet::from_iter(self.terms.conjuncts(path));
        for (_, check) in trace.of_kind(Kind::Revert) {
            let fails = self.terms.given(check.path, path);
            let holds = self.terms.not(fails);
            conditions.extend(self.terms.conjuncts(holds));
        }
        conditions.retain(|&it| it != ZERO && !is_receipt(&self.terms, it));
        conditions
    }

    /// The events of a kind that can happen along with `path`.
    fn beside(&mut self, trace: &Trace, kind: Kind, path: Term) -> Vec<(usize, Event)> {
        trace.of_kind(kind).filter(|(_, event)| self.terms.given(event.path, path) != ZERO).collect()
    }

    /// All that stands between a caller and the site: the conditions, the writes that those and the site depend on,
    /// such as `claimed[msg.sender] = true`, the calls before it, and how the variables that they read are set.
    fn guards(&mut self, trace: &Trace, site: usize, mut guards: BTreeSet<Term>, stale: &[usize]) -> BTreeSet<Term> {
        let Event { term, path, .. } = trace.events[site];
        let read = self.terms.within(guards.iter().copied().chain([term]));
        let mut steps = self.beside(trace, Kind::Write, path);
        steps.retain(|&(index, write)| !stale.contains(&index) && read.contains(&parts_of(&self.terms, write).0));
        let calls = self.beside(trace, Kind::Call, path).into_iter();
        steps.extend(calls.filter(|(index, call)| *index < site && self.terms[call.term].sources & FROM_PAYMENT == 0));
        for (_, step) in steps.into_iter().filter(|(index, _)| *index != site) {
            let condition = self.terms.given(step.path, path);
            guards.insert(self.terms.of("when", &[condition, step.term]));
        }
        let variables = read.into_iter().filter(|&term| variable_of(&self.terms, term) == Some(term));
        for variable in variables.collect::<Vec<_>>() {
            let usage = self.usage();
            guards.extend((!usage.open.contains(&variable)).then(|| self.terms.of("closed", &[variable])));
            let settings = usage.settings.get(&variable).into_iter().flatten();
            guards.extend(settings.map(|&value| self.terms.of("set to", &[variable, value])));
        }
        guards
    }

    /// Whether a write only keeps a count or a time that nothing relies on, as `withdrawals++` does.
    fn is_bookkeeping(&mut self, write: Event) -> bool {
        let (variable, _, value) = parts_of(&self.terms, write);
        ["+", "block.timestamp", "block.number"].contains(&&*self.terms[value].label)
            && !self.usage().relied_on.contains(&variable)
    }

    /// For a site that itself does the harm: a call, a write or a loop.
    fn effect(&mut self, trace: &Trace, site: usize, is_reentered: bool) -> Act {
        let Event { term, path, .. } = trace.events[site];
        let (conditions, mut act) = (self.conditions(trace, path), self.act(term));
        let stale = if is_reentered { self.reentry(trace, site, &mut act) } else { Vec::new() };
        let guards = self.guards(trace, site, conditions, &stale);
        Act { guards: Some(self.facts(guards)), ..act }
    }

    /// Adds what is stale during a call, and what can be entered despite its lock. Returns the late writes.
    fn reentry(&mut self, trace: &Trace, site: usize, act: &mut Act) -> Vec<usize> {
        let path = trace.events[site].path;
        let (early, mut late): (Vec<_>, Vec<_>) =
            self.beside(trace, Kind::Write, path).into_iter().partition(|it| it.0 < site);
        // A lock is tested and set before the call, and opened after it.
        let tested = self.terms.within(trace.of_kind(Kind::Revert).filter(|it| it.0 < site).map(|it| it.1.path));
        let held = early.iter().map(|it| parts_of(&self.terms, it.1)).filter(|&(variable, _, value)| {
            tested.contains(&variable)
                && late.iter().any(|it| parts_of(&self.terms, it.1).0 == variable)
                && self.terms[value].sources & (FROM_STATE | FROM_INPUT | FROM_CALL) == 0
        });
        let locks: HashSet<Term> = held.map(|it| it.0).collect();
        late.retain(|&(_, write)| !locks.contains(&parts_of(&self.terms, write).0) && !self.is_bookkeeping(write));
        let stale: Vec<_> = late.iter().map(|it| parts_of(&self.terms, it.1)).collect();

        // Another contract's record is stale too, if it is read before the call and updated after it.
        let mut calls = self.beside(trace, Kind::Call, path);
        calls.retain(|it| is_named_call(&self.terms, it.1.term));
        let target = |call: &(usize, Event)| self.terms[call.1.term].parts[0];
        let is_record =
            |late: &&(usize, Event)| late.0 > site && calls.iter().any(|it| it.0 < site && target(it) == target(late));
        let records: Vec<_> =
            calls.iter().filter(is_record).map(|it| (self.terms[it.1.term].label.clone(), target(it))).collect();
        let records: Vec<Term> = records.into_iter().map(|(label, target)| self.terms.of(&label, &[target])).collect();
        act.stakes = self.facts(stale.iter().map(|it| it.1).chain(records));

        if !locks.is_empty() {
            let (usage, mut unlocked) = (self.usage(), Vec::new());
            for (function, footprint) in self.entries.iter().zip(&usage.footprints) {
                if footprint.changes_state
                    && footprint.checked.is_disjoint(&locks)
                    && stale.iter().any(|it| footprint.touched.contains(&it.0))
                {
                    unlocked.push(self.terms.named("entry", &format!("{}:", function.name), 0));
                }
            }
            act.unlocked = Some(self.facts(unlocked));
        }
        late.into_iter().map(|it| it.0).collect()
    }

    /// For a site that is a value. What depends on it is at stake, and the conditions of that guard it.
    fn decision(&mut self, trace: &Trace, sites: &[usize]) -> Act {
        let seeds: Vec<Term> = sites.iter().map(|&site| trace.events[site].term).collect();
        let (depends, path) = (self.terms.made_of(&seeds), trace.events[sites[0]].path);
        let (mut conditions, mut stakes, mut is_decided) = (self.conditions(trace, path), Vec::new(), false);
        for &event in &trace.events[sites[0]..] {
            is_decided |= event.kind == Kind::Revert && depends[event.path];
            let is_effect = match event.kind {
                Kind::Write => depends[event.term] || !self.is_bookkeeping(event),
                kind => matches!(kind, Kind::Call | Kind::Return),
            };
            if is_effect && (is_decided || depends[event.term] || depends[event.path]) {
                stakes.push(event);
                conditions.extend(self.conditions(trace, event.path));
            }
        }
        // Adding a lock adds its writes, and puts nothing at stake.
        let tested = self.terms.within(conditions.iter().copied());
        let writes: Vec<_> = trace.of_kind(Kind::Write).map(|it| parts_of(&self.terms, it.1)).collect();
        stakes.retain(|&event| {
            let Some((variable, ..)) = (event.kind == Kind::Write).then(|| parts_of(&self.terms, event)) else {
                return true;
            };
            let values: HashSet<Term> = writes.iter().filter(|it| it.0 == variable).map(|it| it.2).collect();
            !(tested.contains(&variable) && values.len() == 2 && values.iter().all(|&it| self.terms[it].sources == 0))
        });
        let guards = self.guards(trace, sites[0], conditions, &[]);
        let stakes = if stakes.is_empty() { seeds } else { stakes.iter().map(|it| it.term).collect() };
        Act { guards: Some(self.facts(guards)), stakes: self.facts(stakes), ..Act::default() }
    }

    /// For `locked-ether`: each function that takes ether, with the checks on who may send it.
    pub fn entrances(&mut self) -> Vec<Act> {
        let payable: Vec<usize> = (0..self.entries.len()).filter(|&entry| self.entries[entry].is_payable).collect();
        let act = |entry: usize| {
            let (trace, name) = (self.trace(entry), format!("{}:", self.entries[entry].name));
            let (entrance, guards) = (self.terms.named("entry", &name, 0), self.conditions(&trace, TRUE));
            Act { guards: Some(self.facts(guards)), ..self.act(entrance) }
        };
        payable.into_iter().map(act).collect()
    }

    /// For functions that could not be analysed or walked.
    pub fn unread(&mut self, functions: Vec<&'a Function>) -> Vec<Act> {
        let targets = self.jump_targets();
        let act = |function| {
            let texts = self.texts(function, targets.clone());
            Act { does: self.facts(texts), ..Act::default() }
        };
        functions.into_iter().map(act).collect()
    }
}
