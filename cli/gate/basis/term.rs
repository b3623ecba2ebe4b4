//! Values and conditions in one normal form, so that `if (a != b) revert` and `require(b == a)` come out the same.

use std::collections::{HashMap, HashSet};

use alloy_primitives::U256;

use super::fact::Fact;

/// An index into [`Terms`]. A term's parts come before it.
pub type Term = usize;

/// Also `false`, and the value of a variable that was never set.
pub const ZERO: Term = 0;
pub const TRUE: Term = 1;

/// What a term is computed from.
pub const FROM_INPUT: u8 = 1 << 0;
pub const FROM_CALLER: u8 = 1 << 1;
pub const FROM_STATE: u8 = 1 << 2;
pub const FROM_BLOCK: u8 = 1 << 3;
pub const FROM_CALL: u8 = 1 << 4;
pub const FROM_PAYMENT: u8 = 1 << 5;

const COMMUTATIVE: [&str; 7] = ["+", "*", "&", "|", "^", "==", "all"];

pub struct Node {
    pub label: String,
    pub parts: Vec<Term>,
    pub sources: u8,
    /// Of all but the names, which are numbered instead.
    shape: [u8; 16],
    /// The terms in it that are the code's own names, in order of first use.
    names: Vec<Term>,
    name: String,
}

pub struct Terms {
    nodes: Vec<Node>,
    known: HashMap<(String, String, Vec<Term>), Term>,
}

impl std::ops::Index<Term> for Terms {
    type Output = Node;

    fn index(&self, term: Term) -> &Node {
        &self.nodes[term]
    }
}

/// The value of a literal such as `1.5e3` or `0xff`, times its unit.
fn number(text: &str, unit: &str) -> Option<U256> {
    let factor: u64 = match unit {
        "" | "wei" | "seconds" => 1,
        "gwei" => 1_000_000_000,
        "ether" => 1_000_000_000_000_000_000,
        "minutes" => 60,
        "hours" => 3600,
        "days" => 86_400,
        "weeks" => 604_800,
        _ => return None,
    };
    if !text.starts_with(|first: char| first.is_ascii_digit() || first == '.') {
        return None;
    }
    if text.starts_with("0x") {
        return text.parse::<U256>().ok()?.checked_mul(U256::from(factor));
    }
    let (digits, exponent) = text.split_once('e').unwrap_or((text, "0"));
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let power = |exponent: U256| U256::from(10).checked_pow(exponent);
    let scaled = U256::from_str_radix(&format!("{whole}{fraction}"), 10).ok()?.checked_mul(U256::from(factor))?;
    let (value, rest) = scaled.checked_mul(power(exponent.parse().ok()?)?)?.div_rem(power(U256::from(fraction.len()))?);
    rest.is_zero().then_some(value)
}

impl Terms {
    pub fn new() -> Self {
        let mut terms = Self { nodes: Vec::new(), known: HashMap::new() };
        terms.atom("0", 0);
        terms.atom("1", 0);
        terms
    }

    fn add(&mut self, label: &str, name: &str, mut parts: Vec<Term>, mut sources: u8) -> Term {
        if COMMUTATIVE.contains(&label) {
            parts.sort_by_key(|&part| self[part].shape);
        }
        let key = (label.to_owned(), name.to_owned(), parts);
        if let Some(&term) = self.known.get(&key) {
            return term;
        }
        let (term, mut bytes) = (self.nodes.len(), format!("{} {label}", label.len()).into_bytes());
        let mut names = Vec::from_iter((!name.is_empty()).then_some(term));
        for part in key.2.iter().map(|&part| &self[part]) {
            sources |= part.sources;
            bytes.extend(part.shape);
            for name in &part.names {
                let number = names.iter().position(|known| known == name).unwrap_or(names.len());
                names.extend((number == names.len()).then_some(name));
                bytes.extend((number as u32).to_le_bytes());
            }
        }
        let mut shape = [0; 16];
        shape.copy_from_slice(&blake3::hash(&bytes).as_bytes()[..16]);
        self.nodes.push(Node {
            label: key.0.clone(),
            parts: key.2.clone(),
            sources,
            shape,
            names,
            name: key.1.clone(),
        });
        self.known.insert(key, term);
        term
    }

    pub fn atom(&mut self, label: &str, sources: u8) -> Term {
        self.add(label, "", Vec::new(), sources)
    }

    /// Something that the code has named, and may rename.
    pub fn named(&mut self, label: &str, name: &str, sources: u8) -> Term {
        self.add(label, name, Vec::new(), sources)
    }

    pub fn of(&mut self, label: &str, parts: &[Term]) -> Term {
        self.from(label, parts, 0)
    }

    pub fn from(&mut self, label: &str, parts: &[Term], sources: u8) -> Term {
        self.add(label, "", parts.to_vec(), sources)
    }

    pub fn literal(&mut self, text: &str, unit: &str) -> Term {
        self.atom(&number(text, unit).map_or_else(|| format!("{text} {unit}"), |it| it.to_string()), 0)
    }

    pub fn binary(&mut self, operator: &str, left: Term, right: Term) -> Term {
        let fold = |operation: fn(U256, U256) -> Option<U256>| {
            operation(number(&self[left].label, "")?, number(&self[right].label, "")?)
        };
        let folded = match operator {
            "+" => fold(U256::checked_add),
            "-" => fold(U256::checked_sub),
            "*" => fold(U256::checked_mul),
            "**" => fold(U256::checked_pow),
            _ => None,
        };
        let (label, parts, is_negated) = match operator {
            ">" => ("<", [right, left], false),
            ">=" => ("<", [left, right], true),
            "<=" => ("<", [right, left], true),
            "!=" => ("==", [left, right], true),
            _ => (operator, [left, right], false),
        };
        let term = match folded {
            Some(value) => self.atom(&value.to_string(), 0),
            None => self.of(label, &parts),
        };
        if is_negated { self.not(term) } else { term }
    }

    pub fn not(&mut self, term: Term) -> Term {
        match term {
            ZERO => TRUE,
            TRUE => ZERO,
            _ if self[term].label == "!" && self[term].parts.len() == 1 => self[term].parts[0],
            _ => self.of("!", &[term]),
        }
    }

    /// The conditions that all hold if this one does.
    pub fn conjuncts(&self, term: Term) -> Vec<Term> {
        match term {
            TRUE => Vec::new(),
            _ if self[term].label == "all" => self[term].parts.clone(),
            _ => vec![term],
        }
    }

    pub fn all(&mut self, conditions: &[Term]) -> Term {
        let mut parts = Vec::new();
        for part in conditions.iter().flat_map(|&it| self.conjuncts(it)) {
            parts.extend((!parts.contains(&part)).then_some(part));
        }
        match parts[..] {
            [] => TRUE,
            _ if parts.contains(&ZERO) => ZERO,
            [only] => only,
            _ => self.of("all", &parts),
        }
    }

    /// What is left of a condition where `known` holds.
    pub fn given(&mut self, condition: Term, known: Term) -> Term {
        if condition == known || condition == TRUE {
            return TRUE;
        }
        let (mut open, known) = (self.conjuncts(condition), self.conjuncts(known));
        open.retain(|it| !known.contains(it));
        let open = self.all(&open);
        let denies = |one: Term, other: Term| self[one].label == "!" && self[one].parts == [other];
        let mut parts = self.conjuncts(open).into_iter().chain([open]);
        if parts.any(|part| known.iter().any(|&it| denies(it, part) || denies(part, it))) { ZERO } else { open }
    }

    /// `condition ? then : otherwise`.
    pub fn select(&mut self, condition: Term, then: Term, otherwise: Term) -> Term {
        let branch = |term: Term, side: usize| match &self[term] {
            inner if inner.label == "?:" && inner.parts[0] == condition => inner.parts[side],
            _ => term,
        };
        match (condition, &self[condition].parts[..], branch(then, 1), branch(otherwise, 2)) {
            (TRUE, ..) => then,
            (ZERO, ..) => otherwise,
            (_, &[opposite], ..) if self[condition].label == "!" => self.select(opposite, otherwise, then),
            (_, _, then, otherwise) if then == otherwise => then,
            (_, _, then, otherwise) => self.of("?:", &[condition, then, otherwise]),
        }
    }

    /// The terms, and all that they are made of.
    pub fn within(&self, terms: impl IntoIterator<Item = Term>) -> HashSet<Term> {
        let (mut found, mut pending) = (HashSet::new(), Vec::from_iter(terms));
        while let Some(term) = pending.pop() {
            if found.insert(term) {
                pending.extend(&self[term].parts);
            }
        }
        found
    }

    /// For each term, whether it is made of one of these.
    pub fn made_of(&self, seeds: &[Term]) -> Vec<bool> {
        let mut marks = Vec::with_capacity(self.nodes.len());
        for (term, node) in self.nodes.iter().enumerate() {
            marks.push(seeds.contains(&term) || node.parts.iter().any(|&part| marks[part]));
        }
        marks
    }

    pub fn fact(&self, term: Term) -> Fact {
        Fact::new(self[term].shape, self[term].names.iter().map(|&it| self[it].name.clone()).collect())
    }
}
