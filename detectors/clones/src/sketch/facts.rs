//! The facts that a sketch states: paths through operands, what comes before each effect, and what is repeated.

use evmgate_plugin_api::{NONE, op, spend};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::label::{self, Label, mix};
use super::{DETAIL_ROLE, Node, Sketch};

/// A hash whose two lowest bits are one of the kinds below.
pub type Fact = u32;
pub type FactSet = FxHashSet<Fact>;

const PATH: u32 = 0;
const SPECIFIC_PATH: u32 = 1;
const DETAIL: u32 = 2;
const RELATION: u32 = 3;

/// Limits that keep the work for one node bounded.
const MOST_PATHS: u32 = 256;
const MOST_REPEATS: u64 = 4;
/// The embedding was trained on so many of a function's events. The rule sees them all, as a copy may come last.
const MOST_EVENTS: usize = 256;

/// Whether a copy may differ in this fact without behaving differently.
pub fn is_detail(fact: Fact) -> bool {
    fact & 3 == DETAIL
}

pub fn is_relation(fact: Fact) -> bool {
    fact & 3 == RELATION
}

fn fact(hash: u64, kind: u32) -> Fact {
    (hash >> 32) as u32 & !3 | kind
}

/// The kind of a path once it has gone on to this node. What one caller passes as an argument, another computes.
fn kind_through(node: &Node, kind: u32) -> u32 {
    match node.label.kind {
        label::DETAIL | label::ARGUMENT | op::CALLDATACOPY | op::IMMUTABLE => DETAIL,
        _ if kind == PATH && node.label.is_specific() => SPECIFIC_PATH,
        _ => kind,
    }
}

fn is_effect(label: Label) -> bool {
    matches!(label.kind, op::SSTORE | op::TSTORE | op::SELFDESTRUCT) || op::is_call(label.kind)
}

fn is_comparison(label: Label) -> bool {
    matches!(label.kind, op::EQ | op::LT | op::SLT | label::BELOW | label::IF)
}

impl Sketch {
    /// Calls `found` with each fact and the node that it is about. Paths have up to `length` nodes.
    pub fn facts(&self, length: u32, with_boilerplate: bool, mut found: impl FnMut(Fact, u32)) {
        for (node, id) in self.nodes.iter().zip(0..).filter(|(node, _)| node.value != NONE) {
            let is_guard = matches!(node.label.kind, label::REQUIRE | label::FORBID);
            if with_boilerplate || !node.is_boilerplate || is_guard {
                self.paths(node, (0, PATH), length, &mut { MOST_PATHS }, &mut |fact| found(fact, id));
            }
        }
        self.relations(if with_boilerplate { usize::MAX } else { MOST_EVENTS }, &mut found);
        self.repeats(&mut found);
    }

    /// Each operation with each of its operands: few facts, which are quick to list.
    pub fn landmarks(&self) -> impl Iterator<Item = Fact> {
        let pairs = self.nodes.iter().flat_map(|node| self.edges(node).map(move |edge| (node, edge)));
        pairs.filter(|(_, (role, _))| *role != DETAIL_ROLE).map(|(node, (role, operand))| {
            fact(
                mix(mix(mix(0, node.hash), role.into()), operand.hash),
                kind_through(operand, kind_through(node, PATH)),
            )
        })
    }

    fn paths(&self, node: &Node, (hash, kind): (u64, u32), length: u32, left: &mut u32, found: &mut impl FnMut(Fact)) {
        let hash = mix(hash, node.hash);
        let kind = kind_through(node, kind);
        found(fact(hash, kind));
        *left = left.saturating_sub(1);
        for (role, operand) in self.edges(node).filter(|_| length > 1) {
            let kind = if role == DETAIL_ROLE { DETAIL } else { kind };
            // Once the budget is spent, a path is followed no further than this node's own operands.
            self.paths(operand, (mix(hash, role.into()), kind), if *left == 0 { 1 } else { length - 1 }, left, found);
        }
    }

    /// For each effect, the tests and effects that can run before it.
    fn relations(&self, most_events: usize, found: &mut impl FnMut(Fact, u32)) {
        type Events = SmallVec<[u64; MOST_EVENTS / 64]>;
        let (mut events, mut numbers) = (Vec::new(), FxHashMap::default());
        let mut past = vec![Events::default(); self.flow.last().map_or(0, |&(block, _)| block as usize) + 1];
        let mut flow = self.flow.iter().peekable();
        let is_event = |node: &Node| !node.is_boilerplate && (is_effect(node.label) || is_comparison(node.label));
        for (node, id) in self.nodes.iter().zip(0..).filter(|(node, _)| is_event(node)) {
            while let Some(&(to, from)) = flow.next_if(|&&(to, _)| to <= node.block) {
                let (earlier, own) = (past[from as usize].clone(), &mut past[to as usize]);
                own.resize(own.len().max(earlier.len()), 0);
                own.iter_mut().zip(earlier).for_each(|(own, earlier)| *own |= earlier);
            }
            let Some(past) = past.get_mut(node.block as usize) else { continue };
            let mut happen = |event: u64, past: &mut Events| {
                let number = *numbers.entry(event).or_insert_with(|| {
                    events.push(event);
                    events.len() - 1
                });
                if number < most_events {
                    past.resize(past.len().max(number / 64 + 1), 0);
                    past[number / 64] |= 1 << (number % 64);
                }
            };
            if !is_effect(node.label) {
                let operands = self.edges(node).filter(|(_, operand)| !is_comparison(operand.label));
                operands.for_each(|(role, operand)| happen(mix(mix(node.hash, role.into()), operand.hash), past));
                continue;
            }
            let before = past.clone();
            spend(64 * before.len());
            happen(node.hash, past);
            for number in (0..64 * before.len()).filter(|number| before[number / 64] >> (number % 64) & 1 == 1) {
                found(fact(mix(mix(label::BEFORE.into(), events[number]), node.hash), RELATION), id);
            }
        }
    }

    /// The second, third and fourth of equal effects or guards.
    fn repeats(&self, found: &mut impl FnMut(Fact, u32)) {
        let mut counts = FxHashMap::<u64, u64>::default();
        for (node, id) in self.nodes.iter().zip(0..).filter(|(node, _)| !node.is_boilerplate) {
            let subject = match node.label.kind {
                label::REQUIRE | label::FORBID => {
                    self.edges(node).next().map_or(0, |(_, test)| mix(node.hash, test.hash))
                }
                _ if is_effect(node.label) => node.hash,
                _ => continue,
            };
            let count = counts.entry(subject).or_default();
            *count += 1;
            if (2..=MOST_REPEATS).contains(count) {
                found(fact(mix(mix(label::REPEATED.into(), subject), *count), RELATION), id);
            }
        }
    }
}
