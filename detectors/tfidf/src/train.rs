//! Fitting a model to labelled code.

use std::collections::BTreeMap;

use evmgate_plugin_api::Contract;
use rustc_hash::FxHashMap;

use crate::model::{Entry, Model, Stage};
use crate::ngrams;
use crate::parts::{Part, Skip};
use crate::term::Terms;

/// The inverse strength of the L2 penalty.
const COST: f64 = 40.0;
const MALICIOUS_WEIGHT: f64 = 5.0;
const EPOCHS: usize = 40;
/// A term must occur in one of so many parts, by group, and in two at least.
const RAREST: [usize; 4] = [250, 1000, 1000, 1500];
pub const FOLDS: usize = 5;

/// One labelled contract.
pub struct Sample {
    pub is_malicious: bool,
    /// Near-duplicates share one. They weigh less each, and are held out together.
    pub family: String,
    /// Each part's terms by stage, and whether it is the constructor.
    parts: Vec<([Terms; 2], bool)>,
}

impl Sample {
    pub fn new(contract: &Contract, is_malicious: bool, family: String) -> Self {
        let runtime = match Part::runtime(contract) {
            // Such a stub is all that is seen of an attack when its creation code is not at hand.
            Err(Skip::Inert) if is_malicious && !contract.runtime_code.is_empty() => Some(Part::whole(contract)),
            part => part.ok(),
        };
        let stages = |part: Part| {
            let ngrams = ngrams::terms(part.code);
            ([ngrams.clone(), part.terms(ngrams)], part.is_constructor)
        };
        Self {
            is_malicious,
            family,
            parts: runtime.into_iter().chain(Part::constructor(contract)).map(stages).collect(),
        }
    }

    /// Whether the rules for skipping leave nothing of it to learn from.
    pub fn is_skipped(&self) -> bool {
        self.parts.is_empty()
    }

    fn score(&self, model: &Model) -> f32 {
        let score = |([ngrams, all], is_constructor): &([Terms; 2], bool)| {
            model.screen(ngrams).filter(|_| !is_constructor).unwrap_or_else(|| model.score(all, Stage::Full))
        };
        self.parts.iter().map(score).fold(0.0, f32::max)
    }
}

/// Each sample's score from a model that has not seen its family.
pub fn cross_validate(samples: &[Sample], base: &Model) -> Vec<f32> {
    // Families with malicious code are dealt first, so that each fold gets its share of them.
    let mut folds = BTreeMap::new();
    for is_malicious in [true, false] {
        for sample in samples.iter().filter(|sample| sample.is_malicious == is_malicious) {
            let next = folds.len() % FOLDS;
            folds.entry(&sample.family).or_insert(next);
        }
    }
    let mut scores = vec![0.0; samples.len()];
    for fold in 0..FOLDS {
        let model = fit(samples.iter().filter(|sample| folds[&sample.family] != fold), base);
        for (sample, score) in samples.iter().zip(&mut scores).filter(|(sample, _)| folds[&sample.family] == fold) {
            *score = sample.score(&model);
        }
    }
    scores
}

/// The penalty pulls toward `base`, so that a few samples adjust a model rather than replace it.
pub fn fit<'a>(samples: impl Iterator<Item = &'a Sample> + Clone, base: &Model) -> Model {
    let parts: Vec<_> =
        samples.clone().flat_map(|sample| sample.parts.iter().map(move |(terms, _)| (sample, terms))).collect();
    let mut model = base.clone();
    let mut frequencies = FxHashMap::default();
    for term in parts.iter().flat_map(|(_, [_, all])| all.keys()) {
        *frequencies.entry(*term).or_insert(0) += 1;
    }
    for (term, frequency) in frequencies {
        if frequency >= (parts.len() / RAREST[term.group()]).max(2) {
            let idf = 1.0 + ((1 + parts.len()) as f32 / (1 + frequency) as f32).ln();
            model.vocabulary.entry(term.key()).or_insert(Entry { idf, weights: [0.0; 2] });
        }
    }
    let mut relatives = BTreeMap::new();
    samples.for_each(|sample| *relatives.entry((&sample.family, sample.is_malicious)).or_insert(0.0) += 1.0);
    let columns: FxHashMap<u64, usize> = model.vocabulary.keys().copied().zip(0..).collect();
    for stage in 0..2 {
        let row = |&(sample, part): &(&Sample, &[Terms; 2])| {
            let values = model.vector(&part[stage]).into_iter().map(|(term, _, value)| (columns[&term.key()], value));
            let weight = if sample.is_malicious { MALICIOUS_WEIGHT } else { 1.0 };
            Row {
                values: values.chain([(columns.len(), 1.0)]).collect(),
                sign: if sample.is_malicious { 1.0 } else { -1.0 },
                cost: COST * weight / f64::sqrt(relatives[&(&sample.family, sample.is_malicious)]),
            }
        };
        let rows: Vec<Row> = parts.iter().map(row).collect();
        let start = model.vocabulary.values().map(|entry| entry.weights[stage]).chain([model.bias[stage]]);
        let weights = regress(&rows, start.map(f64::from).collect());
        model.vocabulary.values_mut().zip(&weights).for_each(|(entry, &weight)| entry.weights[stage] = weight as f32);
        model.bias[stage] = weights[columns.len()] as f32;
    }
    model
}

struct Row {
    values: Vec<(usize, f32)>,
    sign: f64,
    cost: f64,
}

/// Logistic regression by coordinate descent on the dual, in which each row has a share of its cost.
fn regress(rows: &[Row], mut weights: Vec<f64>) -> Vec<f64> {
    let mut shares = vec![0.0; rows.len()];
    let mut order: Vec<usize> = (0..rows.len()).collect();
    for epoch in 0..EPOCHS {
        // Descent needs a new order in each pass, and a model must come out the same each time.
        order.sort_by_cached_key(|&index| {
            alloy_primitives::keccak256([index, epoch].map(|it| (it as u64).to_le_bytes()).as_flattened())
        });
        for &index in &order {
            let (row, share) = (&rows[index], shares[index]);
            let values = || row.values.iter().map(|&(column, value)| (column, f64::from(value)));
            let margin = row.sign * values().map(|(column, value)| weights[column] * value).sum::<f64>();
            let curvature = row.cost * values().map(|(_, value)| value * value).sum::<f64>();
            // The best share is the loss's slope at the margin that it leads to. Bisect for that margin.
            let slope = |margin: f64| 1.0 / (1.0 + margin.exp());
            let (mut low, mut high) = (margin - curvature * share, margin + curvature * (1.0 - share));
            for _ in 0..40 {
                let middle = low.midpoint(high);
                *(if middle > margin + curvature * (slope(middle) - share) { &mut high } else { &mut low }) = middle;
            }
            shares[index] = slope(low);
            let step = row.sign * row.cost * (shares[index] - share);
            values().for_each(|(column, value)| weights[column] += step * value);
        }
    }
    weights
}

#[cfg(test)]
mod tests {
    use super::{Row, regress};

    #[test]
    fn regression_reaches_the_optimum() {
        let row = |value, sign| Row { values: vec![(0, value), (1, 1.0)], sign, cost: 2.0 };
        let rows = [row(1.0, 1.0), row(0.5, -1.0), row(0.8, 1.0), row(-1.0, -1.0), row(0.9, -1.0)];
        let start = [0.3, -0.2];
        let weights = regress(&rows, start.to_vec());
        for column in 0..2 {
            let pull = |row: &Row| {
                let margin = row.sign * (weights[0] * f64::from(row.values[0].1) + weights[1]);
                row.cost * row.sign * f64::from(row.values[column].1) / (1.0 + margin.exp())
            };
            let gradient = weights[column] - start[column] - rows.iter().map(pull).sum::<f64>();
            assert!(gradient.abs() < 1e-4, "{gradient}");
        }
    }
}
