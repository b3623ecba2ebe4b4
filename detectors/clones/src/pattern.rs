//! One way in which a bug looks, and the test for it.

use serde::{Deserialize, Serialize};

use crate::sketch::{Fact, FactSet, Sketch, is_detail};

/// The longest path that a fact follows.
const PATH_LENGTH: u32 = 4;
/// A fix counts as present on little evidence, and a bug only on much, so that doubt makes no finding.
const SHARE_OF_FIX: f32 = 0.3;
const SHARE_OF_BUG: f32 = 0.7;
/// Of so few facts, the code around a fixed copy could supply most.
const FEW_FACTS: usize = 6;

#[derive(Clone, Serialize, Deserialize)]
pub struct Pattern {
    /// The marks that are quickest to look for.
    pub landmarks: Vec<Fact>,
    /// What every vulnerable example states, and little other code does.
    pub marks: Vec<Fact>,
    /// The share of the marks that a copy has.
    pub coverage: f32,
    pub fixes: Vec<Fix>,
    /// The marks of another function that the contract must have for the bug to matter.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub beside: Vec<Fact>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub only: Option<Only>,
    /// The embedding of the code that has the marks.
    pub vector: Vec<i8>,
}

/// For code so plain that other functions have its marks too: which functions count.
#[derive(Clone, Serialize, Deserialize)]
pub struct Only {
    pub selector: u32,
    /// A function of another name counts if it states at most this many facts of its own.
    pub most_facts: usize,
}

/// How one safe version differs from the vulnerable one.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Fix {
    pub adds: Vec<Fact>,
    pub drops: Vec<Fact>,
}

/// The share of `wanted` that is there; all of nothing is.
pub fn share(wanted: &[Fact], has: impl Fn(&Fact) -> bool) -> f32 {
    if wanted.is_empty() { 1.0 } else { wanted.iter().filter(|fact| has(fact)).count() as f32 / wanted.len() as f32 }
}

pub fn all_facts(sketch: &Sketch) -> FactSet {
    let mut facts = FactSet::default();
    sketch.facts(PATH_LENGTH, true, |fact, _| _ = facts.insert(fact));
    facts
}

/// What the program itself states, in short paths and without details.
pub fn own_facts(sketch: &Sketch) -> FactSet {
    let mut facts = FactSet::default();
    sketch.facts(PATH_LENGTH - 1, false, |fact, node| {
        facts.extend((sketch.is_own(node) && !is_detail(fact)).then_some(fact))
    });
    facts
}

impl Only {
    pub fn admits(&self, selector: u32, sketch: &Sketch) -> bool {
        selector == self.selector || own_facts(sketch).len() <= self.most_facts
    }
}

impl Fix {
    pub fn is_in(&self, facts: &FactSet) -> bool {
        let [added, kept] = [&self.adds, &self.drops].map(|wanted| share(wanted, |fact| facts.contains(fact)));
        if self.adds.len().min(self.drops.len()) > FEW_FACTS {
            // Versions that differ this much also differ in what a copy may change, so ask which one is nearer.
            return added + SHARE_OF_FIX > kept;
        }
        let needed = if self.drops.len() <= FEW_FACTS { 1.0 } else { SHARE_OF_BUG };
        !self.adds.is_empty() && added >= SHARE_OF_FIX || kept < needed
    }
}

impl Pattern {
    pub fn covers(&self, marks: &[Fact], facts: &FactSet) -> bool {
        share(marks, |fact| facts.contains(fact)) >= self.coverage
    }

    /// Whether the code is a copy, and has none of the fixes.
    pub fn is_in(&self, facts: &FactSet) -> bool {
        self.covers(&self.marks, facts) && !self.fixes.iter().any(|fix| fix.is_in(facts))
    }

    /// Each node that a mark is about, with that mark.
    pub fn part(&self, sketch: &Sketch) -> Vec<(u32, Fact)> {
        let (marks, mut part): (FactSet, _) = (self.marks.iter().copied().collect(), Vec::new());
        sketch.facts(PATH_LENGTH, true, |fact, node| part.extend(marks.contains(&fact).then_some((node, fact))));
        part.sort_unstable();
        part.dedup();
        part
    }
}
