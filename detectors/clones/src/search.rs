//! Looks for a catalogue's bugs in a contract.

use std::cell::OnceCell;

use evmgate_plugin_api::{Contract, Error, Function, Host, Id, NONE, Value};
use rustc_hash::FxHashMap;

use crate::catalogue::Bug;
use crate::embedding;
use crate::pattern::{Pattern, all_facts, share};
use crate::sketch::{Fact, FactSet, Sketch};

/// The share of its landmarks that puts a pattern on the shortlist.
const SHARE_OF_LANDMARKS: f32 = 0.7;
/// The least cosine between the part of a function that has the marks and the catalogue's vector.
const NEARNESS: f32 = 0.4;
/// The share of the marks that an internal function holds if it is the copy.
const SHARE_IN_FRAME: f32 = 0.8;
const LANDMARK_BITS: usize = 1 << 15;

pub struct Match<'a> {
    pub bug: &'a Bug,
    pub site: Value<'a>,
    pub nearness: Option<f32>,
}

struct Subject<'a> {
    function: &'a Function<'a>,
    sketch: Sketch,
    facts: OnceCell<FactSet>,
}

impl Subject<'_> {
    fn facts(&self) -> &FactSet {
        self.facts.get_or_init(|| all_facts(&self.sketch))
    }
}

pub fn search<'a>(contract: &Contract<'a>, bugs: &[&'a Bug], host: &Host) -> Result<Vec<Match<'a>>, Error> {
    let subject = |function| Subject { function, sketch: Sketch::new(function), facts: OnceCell::new() };
    let subjects: Vec<Subject> = contract.functions.iter().map(subject).collect();
    let mut matches = Vec::new();
    for subject in &subjects {
        let mut bits = [0u64; LANDMARK_BITS / 64];
        let place = |fact: Fact| (fact as usize / 64 % (LANDMARK_BITS / 64), 1 << (fact % 64));
        subject.sketch.landmarks().map(place).for_each(|(word, bit)| bits[word] |= bit);
        let is_copy = |pattern: &&Pattern| {
            share(&pattern.landmarks, |&fact| bits[place(fact).0] & place(fact).1 != 0) >= SHARE_OF_LANDMARKS
                && pattern.is_in(subject.facts())
                && pattern.only.as_ref().is_none_or(|only| only.admits(subject.function.selector, &subject.sketch))
                && (pattern.beside.is_empty() || subjects.iter().any(|it| pattern.covers(&pattern.beside, it.facts())))
        };
        for &bug in bugs {
            for pattern in bug.patterns.iter().filter(is_copy) {
                let part = pattern.part(&subject.sketch);
                let vector = bug.has_current_vectors().then(|| embedding::embed_part(&subject.sketch, &part, host));
                let nearness = vector.transpose()?.map(|vector| embedding::cosine(&vector, &pattern.vector));
                if nearness.is_none_or(|nearness| nearness >= NEARNESS) {
                    matches.extend(site(subject, pattern, &part).map(|site| Match { bug, site, nearness }));
                    break;
                }
            }
        }
    }
    Ok(matches)
}

/// In the innermost internal function that holds the copy, the operation that the fix changes most.
fn site<'a>(subject: &Subject<'a>, pattern: &Pattern, part: &[(u32, Fact)]) -> Option<Value<'a>> {
    let function = subject.function;
    let value = |node: u32| function.value(subject.sketch.value(node));
    let frames = |node: u32| {
        let parent = |&frame: &Id| Some(function.frames.at(frame).parent).filter(|&parent| parent != NONE);
        std::iter::successors(Some(value(node).block().record().frame), parent)
    };
    let mut held = FxHashMap::<Id, FactSet>::default();
    for &(node, mark) in part {
        frames(node).for_each(|frame| _ = held.entry(frame).or_default().insert(mark));
    }
    let enough = held.get(&0)?.len() as f32 * SHARE_IN_FRAME;
    let holders = held.iter().filter(|(_, marks)| marks.len() as f32 >= enough);
    let (&frame, _) = holders.min_by_key(|&(&frame, marks)| (marks.len(), !frame))?;
    let is_dropped = |mark: &Fact| pattern.fixes.first().is_some_and(|fix| fix.drops.contains(mark));
    let weighed = part.chunk_by(|a, b| a.0 == b.0).filter_map(|marks| {
        let node = marks[0].0;
        let depth = frames(node).position(|outer| outer == frame)?;
        let dropped = marks.iter().filter(|(_, mark)| is_dropped(mark)).count();
        Some(((dropped, !depth, marks.len(), !node), node))
    });
    weighed.max().map(|(_, node)| value(node))
}
