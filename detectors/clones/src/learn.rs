//! Makes a pattern from builds of a vulnerable function and of its fixes.

use std::sync::LazyLock;

use evmgate_plugin_api::{Error, Function, Host};

use crate::embedding::{self, DIMENSIONS};
use crate::pattern::{Fix, Only, Pattern, all_facts, own_facts, share};
use crate::sketch::{Fact, FactSet, Sketch, is_detail, is_relation};

const MOST_MARKS: usize = 128;
const FEWEST_MARKS: usize = 10;
const MOST_LANDMARKS: usize = 24;
const MOST_DIFFERENCES: usize = 32;
const FEWEST_DIFFERENCES: usize = 3;
const COVERAGE: f32 = 0.85;
/// Plain code needs this much more. One build needs this much less, as it cannot show what another setting changes.
const MARGIN: f32 = 0.1;
/// A function that states fewer facts is no more than a setter, and is known by its selector alone.
const FEWEST_FACTS: usize = 20;
/// Safe code with this share of the marks could, in other surroundings, have enough of them.
const NEAR: f32 = 0.5;

/// The facts that many deployed functions state.
static COMMON: LazyLock<FactSet> = LazyLock::new(|| {
    let bytes: &[u8] = include_bytes!("../../../models/clones/common.bin");
    bytes.as_chunks().0.iter().map(|&fact| u32::from_le_bytes(fact)).collect()
});

/// One build of a function.
pub struct Example {
    sketch: Sketch,
    facts: FactSet,
}

impl Example {
    pub fn new(function: &Function) -> Self {
        let sketch = Sketch::new(function);
        Self { facts: all_facts(&sketch), sketch }
    }

    pub fn facts(&self) -> impl Iterator<Item = Fact> {
        self.facts.iter().copied()
    }

    pub fn is_same_code(&self, other: &Self) -> bool {
        self.facts == other.facts
    }
}

fn shared(examples: &[&Example]) -> Vec<Fact> {
    let first = examples.first().into_iter().flat_map(|first| first.facts());
    first.filter(|fact| examples.iter().all(|example| example.facts.contains(fact))).collect()
}

/// At most `most` of the facts: the rare ones alone, if there are `enough`.
fn telling(mut facts: Vec<Fact>, enough: usize, most: usize) -> Vec<Fact> {
    if facts.iter().filter(|fact| !COMMON.contains(fact)).count() >= enough {
        facts.retain(|fact| !COMMON.contains(fact));
    }
    facts.sort_unstable();
    facts.truncate(most);
    facts
}

fn is_plain(marks: &[Fact]) -> bool {
    marks.iter().filter(|mark| !COMMON.contains(mark)).count() < FEWEST_MARKS
}

fn marks(examples: &[&Example]) -> Vec<Fact> {
    let mut marks = shared(examples);
    marks.retain(|&fact| !is_detail(fact));
    // Neither rarity nor a second build weeds out the compiler's own code here.
    if let Some(first) = examples.first().filter(|_| examples.len() == 1 || is_plain(&marks)) {
        let own = own_facts(&first.sketch);
        marks.retain(|fact| own.contains(fact));
    }
    telling(marks, FEWEST_MARKS, MOST_MARKS)
}

/// `None` if the two sides do not differ.
fn fix(vulnerable: &[&Example], safe: &[&Example]) -> Option<Fix> {
    let only_in = |these: &[&Example], those: &[&Example], details: bool| {
        let mut facts = shared(these);
        facts.retain(|fact| is_detail(*fact) == details && !those.iter().any(|other| other.facts.contains(fact)));
        facts
    };
    // One rare fact that many builds add is no accident, and is better evidence than any common one.
    let enough_adds = if safe.len() > FEWEST_DIFFERENCES { 1 } else { FEWEST_DIFFERENCES };
    let fixes = [false, true].map(|details| Fix {
        adds: telling(only_in(safe, vulnerable, details), enough_adds, MOST_DIFFERENCES),
        drops: telling(only_in(vulnerable, safe, details), FEWEST_DIFFERENCES, MOST_DIFFERENCES),
    });
    let mut fix = fixes.into_iter().find(|fix| !fix.adds.is_empty() || !fix.drops.is_empty())?;
    // Beside a clear difference, a stray path or two is chance.
    match (fix.adds.len() >= FEWEST_DIFFERENCES, fix.drops.len() >= FEWEST_DIFFERENCES) {
        (true, false) => fix.drops.clear(),
        (false, true) => fix.adds.retain(|&fact| is_relation(fact)),
        _ => {}
    }
    Some(fix)
}

/// What one build adds that much other code states too. Its rare facts may be quirks of its compiler setting.
fn ordinary_fix(vulnerable: &Example, safe: &Example) -> Option<Fix> {
    let mut adds: Vec<Fact> = own_facts(&safe.sketch).into_iter().collect();
    adds.retain(|fact| COMMON.contains(fact) && !vulnerable.facts.contains(fact));
    adds.sort_unstable();
    (adds.len() >= FEWEST_DIFFERENCES).then_some(Fix { adds, drops: Vec::new() })
}

impl Pattern {
    /// `safe` holds the builds of each safe version. `beside` is as in the pattern, and may be empty.
    pub fn learn(
        vulnerable: &[&Example],
        safe: &[Vec<&Example>],
        beside: &[&Example],
        host: &Host,
    ) -> Result<Self, Error> {
        let mut pattern = Self {
            landmarks: Vec::new(),
            marks: marks(vulnerable),
            coverage: COVERAGE,
            fixes: Vec::new(),
            beside: marks(beside),
            only: None,
            vector: Vec::new(),
        };
        pattern.coverage += MARGIN * f32::from(i8::from(pattern.is_plain()) - i8::from(vulnerable.len() == 1));
        if pattern.marks.is_empty() {
            return Err("the vulnerable builds have no code in common".into());
        }
        // The nearest version differs by the fix alone. A later one also differs in ways that do not matter.
        let mut versions: Vec<_> = safe.iter().filter(|builds| !builds.is_empty()).collect();
        versions.sort_by_cached_key(|builds| builds[0].facts.symmetric_difference(&vulnerable[0].facts).count());
        for builds in versions {
            let may_pass = |build: &&Example| {
                share(&pattern.marks, |fact| build.facts.contains(fact)) >= NEAR
                    && !pattern.fixes.iter().any(|fix| fix.is_in(&build.facts))
            };
            if builds.iter().any(may_pass) {
                pattern.fixes.extend(fix(vulnerable, builds));
                if let ([old], [new]) = (vulnerable, &builds[..]) {
                    pattern.fixes.extend(ordinary_fix(old, new));
                }
            }
        }
        for &build in safe.iter().flatten() {
            if pattern.matches(build) {
                pattern.fixes.push(fix(vulnerable, &[build]).ok_or("the vulnerable and the fixed code do the same")?);
            }
        }
        let quick: FactSet = vulnerable[0].sketch.landmarks().collect();
        pattern.landmarks =
            pattern.marks.iter().copied().filter(|it| quick.contains(it)).take(MOST_LANDMARKS).collect();
        let mut sum = [0.0; DIMENSIONS];
        for Example { sketch, .. } in vulnerable {
            embedding::accumulate(&mut sum, &embedding::embed_part(sketch, &pattern.part(sketch), host)?, 1.0);
        }
        pattern.vector = embedding::quantize(&sum).into();
        Ok(pattern)
    }

    /// Whether much other code has its marks.
    pub fn is_plain(&self) -> bool {
        is_plain(&self.marks)
    }

    /// Limits it to functions with this selector and, unless it `has_twin`, to others that do little more than this
    /// one. Returns whether only the selector is left.
    pub fn narrow(&mut self, selector: u32, example: &Example, has_twin: bool) -> bool {
        let facts = own_facts(&example.sketch).len();
        let most_facts = if has_twin || facts < FEWEST_FACTS { 0 } else { facts + facts / 5 };
        self.only = Some(Only { selector, most_facts });
        most_facts == 0
    }

    pub fn matches(&self, example: &Example) -> bool {
        self.is_in(&example.facts)
    }

    pub fn is_beside(&self, example: &Example) -> bool {
        self.covers(&self.beside, &example.facts)
    }
}
