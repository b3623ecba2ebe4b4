//! TF-IDF weights, two logistic regressions over them, and their file.

use std::path::Path;
use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use crate::term::{GROUP_LENGTHS, Term, Terms};

const MAGIC: &[u8] = b"evmgate tfidf model\n";
const VERSION: u32 = 1;
const ENTRY_SIZE: usize = 20;

#[derive(Clone, Copy, PartialEq)]
pub enum Stage {
    /// N-grams and selectors: decides what is worth lifting.
    Ngrams,
    /// Those and behaviour: gives the verdict.
    Full,
}

#[derive(Clone, Default)]
pub struct Model {
    /// The score from which code counts as malicious.
    pub threshold: f32,
    /// By stage.
    pub(crate) bias: [f32; 2],
    pub(crate) vocabulary: FxHashMap<u64, Entry>,
}

#[derive(Clone, Copy)]
pub(crate) struct Entry {
    pub idf: f32,
    /// By stage.
    pub weights: [f32; 2],
}

pub fn probability(log_odds: f32) -> f32 {
    1.0 / (1.0 + (-log_odds).exp())
}

impl Model {
    pub fn built_in() -> &'static Self {
        static MODEL: LazyLock<Model> = LazyLock::new(|| {
            Model::parse(include_bytes!("../../../models/tfidf/model.bin")).expect("the built-in model is valid")
        });
        &MODEL
    }

    /// The known terms with their TF-IDF values, each group scaled to its length.
    pub(crate) fn vector(&self, terms: &Terms) -> Vec<(Term, &Entry, f32)> {
        let (mut vector, mut squares) = (Vec::with_capacity(terms.len()), [0.0; GROUP_LENGTHS.len()]);
        for (&term, &count) in terms {
            if let Some(entry) = self.vocabulary.get(&term.key()) {
                let value = if count == 1 { entry.idf } else { entry.idf * (1.0 + (count as f32).ln()) };
                squares[term.group()] += value * value;
                vector.push((term, entry, value));
            }
        }
        let scales: [f32; GROUP_LENGTHS.len()] = std::array::from_fn(|it| GROUP_LENGTHS[it] / squares[it].sqrt());
        vector.iter_mut().for_each(|(term, _, value)| *value *= scales[term.group()]);
        vector
    }

    /// What each term adds to the log-odds.
    pub fn contributions(&self, terms: &Terms, stage: Stage) -> impl Iterator<Item = (Term, f32)> {
        self.vector(terms).into_iter().map(move |(term, entry, value)| (term, value * entry.weights[stage as usize]))
    }

    pub fn score(&self, terms: &Terms, stage: Stage) -> f32 {
        probability(self.bias[stage as usize] + self.contributions(terms, stage).map(|(_, it)| it).sum::<f32>())
    }

    pub fn read(path: &Path) -> Result<Self, String> {
        let model =
            std::fs::read(path).map_err(|error| format!("cannot read it: {error}")).and_then(|it| Self::parse(&it));
        model.map_err(|cause| format!("{}: {cause}", path.display()))
    }

    fn parse(bytes: &[u8]) -> Result<Self, String> {
        const DAMAGED: &str = "the model is damaged or cut short";
        let bytes = bytes.strip_prefix(MAGIC).ok_or("it is no model that `evmgate malicious train` wrote")?;
        let (head, entries) = bytes.split_first_chunk::<20>().ok_or(DAMAGED)?;
        let word = |bytes: &[u8], index: usize| u32::from_le_bytes(bytes.as_chunks().0[index]);
        let number =
            |bytes: &[u8], index| Some(f32::from_bits(word(bytes, index))).filter(|it| it.is_finite()).ok_or(DAMAGED);
        if word(head, 0) != VERSION {
            return Err(format!("the model has version {}, which needs a newer evmgate", word(head, 0)));
        }
        if entries.len() as u64 != u64::from(word(head, 1)) * ENTRY_SIZE as u64 {
            return Err(DAMAGED.to_owned());
        }
        let mut model =
            Self { threshold: number(head, 2)?, bias: [number(head, 3)?, number(head, 4)?], ..Self::default() };
        model.vocabulary.reserve(entries.len() / ENTRY_SIZE);
        for entry in entries.as_chunks::<ENTRY_SIZE>().0 {
            let key = u64::from(word(entry, 1)) << 32 | u64::from(word(entry, 0));
            let idf = Some(number(entry, 2)?).filter(|&idf| idf > 0.0).ok_or(DAMAGED)?;
            model.vocabulary.insert(key, Entry { idf, weights: [number(entry, 3)?, number(entry, 4)?] });
        }
        Ok(model)
    }

    /// Little-endian: version, number of terms, threshold, biases; then each term's key, IDF and weights.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut entries: Vec<_> = self.vocabulary.iter().collect();
        entries.sort_unstable_by_key(|&(key, _)| key);
        let mut bytes = MAGIC.to_vec();
        bytes.extend([VERSION, entries.len() as u32].map(u32::to_le_bytes).as_flattened());
        bytes.extend([self.threshold, self.bias[0], self.bias[1]].map(f32::to_le_bytes).as_flattened());
        for (key, entry) in entries {
            bytes.extend(key.to_le_bytes());
            bytes.extend([entry.idf, entry.weights[0], entry.weights[1]].map(f32::to_le_bytes).as_flattened());
        }
        bytes
    }
}
