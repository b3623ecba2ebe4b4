//! The model that turns a sketch into a vector, and a vector into a name.

use evmgate_plugin_api::{Error, Host, Tensor};

use crate::sketch::{Fact, Sketch};

pub const DIMENSIONS: usize = 128;
/// A hash of the model's files. Vectors of different models cannot be compared.
pub const MODEL_ID: &str = include_str!("../../../models/clones/id.txt").trim_ascii();

const MODEL: &[u8] = include_bytes!("../../../models/clones/embedding.onnx");
/// The facts that have a row of their own, sorted. Other facts share the rows after those.
const VOCABULARY: &[[u8; 4]] = include_bytes!("../../../models/clones/vocabulary.bin").as_chunks().0;
const SHARED_ROWS: u32 = 4096;
const PATH_LENGTH: u32 = 3;

const NAME_MODEL: &[u8] = include_bytes!("../../../models/clones/names.onnx");
const NAMES: &str = include_str!("../../../models/clones/names.txt");

/// A direction, scaled so that its largest component is 127.
pub type Vector = [i8; DIMENSIONS];

/// The model's input for the nodes that `is_wanted` accepts: each fact, and how often it is stated.
pub fn tokens(sketch: &Sketch, is_wanted: impl Fn(u32) -> bool) -> Vec<(Fact, u32)> {
    let mut facts = Vec::new();
    sketch.facts(PATH_LENGTH, false, |fact, node| facts.extend(is_wanted(node).then_some(fact)));
    facts.sort_unstable();
    facts.chunk_by(|a, b| a == b).map(|run| (run[0], run.len() as u32)).collect()
}

/// The embedding of some of a sketch's nodes, as `Pattern::part` lists them.
pub(crate) fn embed_part(sketch: &Sketch, part: &[(u32, Fact)], host: &Host) -> Result<Vector, Error> {
    embed(&tokens(sketch, |node| part.binary_search_by_key(&node, |&(node, _)| node).is_ok()), host)
}

pub fn embed(tokens: &[(Fact, u32)], host: &Host) -> Result<Vector, Error> {
    let row = |fact: Fact| {
        let own = VOCABULARY.binary_search_by_key(&fact, |&bytes| u32::from_le_bytes(bytes));
        own.unwrap_or(VOCABULARY.len() + (fact % SHARED_ROWS) as usize) as i32
    };
    let tokens = if tokens.is_empty() { &[(0, 1)] } else { tokens };
    let (rows, counts): (Vec<_>, Vec<_>) = tokens.iter().map(|&(fact, count)| (row(fact), count as f32)).unzip();
    let shape = [tokens.len()];
    let inputs = [Tensor::Integers("rows", &shape, &rows), Tensor::Floats("counts", &shape, &counts)];
    Ok(quantize(&host.infer("embedding", MODEL, &inputs, DIMENSIONS)?))
}

/// Adds a vector's direction to a sum.
pub fn accumulate(sum: &mut [f32; DIMENSIONS], vector: &Vector, weight: f32) {
    let scale = weight / dot(vector, vector).sqrt().max(1.0);
    sum.iter_mut().zip(vector).for_each(|(sum, &part)| *sum += f32::from(part) * scale);
}

#[inline]
fn dot(left: &[i8], right: &[i8]) -> f32 {
    left.iter().zip(right).map(|(&a, &b)| i32::from(a) * i32::from(b)).sum::<i32>() as f32
}

pub fn quantize(direction: &[f32]) -> Vector {
    let largest = direction.iter().fold(f32::MIN_POSITIVE, |largest, part| largest.max(part.abs()));
    std::array::from_fn(|at| (direction[at] / largest * 127.0).round() as i8)
}

#[inline]
pub fn cosine(left: &[i8], right: &[i8]) -> f32 {
    dot(left, right) / (dot(left, left) * dot(right, right)).sqrt().max(1.0)
}

/// The likeliest of the common function names, and its probability.
pub fn guess_name(vector: &Vector, host: &Host) -> Result<Option<(&'static str, f32)>, Error> {
    let input = [Tensor::Floats("vector", &[DIMENSIONS], &vector.map(f32::from))];
    // The last class stands for all other names.
    let chances = host.infer("names", NAME_MODEL, &input, NAMES.lines().count() + 1)?;
    Ok(NAMES.lines().zip(chances).max_by(|a, b| a.1.total_cmp(&b.1)))
}
