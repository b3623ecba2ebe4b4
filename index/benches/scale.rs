//! Fills an index up to a size, and measures its recall: `scale LOCATION VECTORS FROM TO`.
//!
//! `VECTORS` is a file of real vectors. The first of them are the queries, and are never stored. Beyond the real
//! ones, each stored vector is a real one with a random part of another mixed in, and some noise.

use std::time::Instant;

use anyhow::{Context, Result};
use evmgate_clones::embedding::{DIMENSIONS, Vector, accumulate, cosine, quantize};
use evmgate_index::{Entry, Index, Place, Search, Space, Unit};
use rayon::prelude::*;

const QUERIES: usize = 100;
const TOP: usize = 10;
const FUNCTIONS_PER_CONTRACT: usize = 20;

fn vector(real: &[Vector], number: usize) -> Vector {
    if let Some(&vector) = real.get(number) {
        return vector;
    }
    let mut state = number as u64;
    let mut random = || {
        state = state.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (state ^ state >> 31).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        (mixed ^ mixed >> 29).wrapping_mul(0x94d0_49bb_1331_11eb) >> 32
    };
    let mut sum = [0.0; DIMENSIONS];
    accumulate(&mut sum, &real[number % real.len()], 1.0);
    accumulate(&mut sum, &real[random() as usize % real.len()], (random() % 100) as f32 / 100.0);
    accumulate(&mut sum, &std::array::from_fn(|_| random() as i8), 0.25);
    quantize(&sum)
}

fn entry(real: &[Vector], first: usize) -> Entry {
    let unit = |number| Unit {
        space: Space::Functions,
        selector: number as u32,
        name: String::new(),
        vector: vector(real, number),
    };
    Entry {
        place: Place { source: format!("1:{first:#042x}"), contract: String::new(), chain: 1 },
        code_hash: std::array::from_fn(|at| first.to_le_bytes()[at % size_of::<usize>()]),
        code: Vec::new(),
        units: (first..first + FUNCTIONS_PER_CONTRACT).map(unit).collect(),
    }
}

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).filter(|argument| argument != "--bench").collect();
    let [location, file, from, to] = &arguments[..] else { return Ok(()) };
    let (bytes, from, to): (_, usize, usize) = (std::fs::read(file)?, from.parse()?, to.parse()?);
    let real: Vec<Vector> = bytes.as_chunks::<DIMENSIONS>().0.iter().map(|it| it.map(u8::cast_signed)).collect();
    let (queries, real) = real.split_at_checked(QUERIES).context("there are too few vectors")?;

    let (mut index, start) = (Index::open(location, true)?, Instant::now());
    for firsts in (from..to).step_by(FUNCTIONS_PER_CONTRACT).collect::<Vec<_>>().chunks(256) {
        index.add(&firsts.iter().map(|&first| entry(real, first)).collect::<Vec<_>>())?;
    }
    index.settle()?;
    println!("added {} functions in {:.1?}, of which {} are real", to - from, start.elapsed(), real.len());
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    status.lines().filter(|line| line.starts_with("VmHWM")).for_each(|line| println!("{line}"));

    let (stored, mut hits): (Vec<Vector>, _) = ((0..to).into_par_iter().map(|at| vector(real, at)).collect(), 0);
    for query in queries {
        let mut exact: Vec<f32> = stored.par_iter().map(|other| cosine(query, other)).collect();
        let (_, &mut last, _) = exact.select_nth_unstable_by(TOP - 1, |a, b| b.total_cmp(a));
        let search = Search { space: Space::Functions, vector: query, contract: query, chain: None, top: TOP };
        hits += index.search(&search)?.iter().filter(|found| found.score >= last).count();
    }
    println!("recall@{TOP} among {to}: {:.3}", hits as f64 / (QUERIES * TOP) as f64);
    Ok(())
}
