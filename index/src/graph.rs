//! Builds a usearch graph of vectors, by their ids.

use std::fs::File;
use std::path::Path;

use anyhow::{Context, Result};
use evmgate_clones::embedding::{DIMENSIONS, Vector};
use rayon::prelude::*;
use usearch::{Index, IndexOptions, MetricKind, ScalarKind};

/// The HNSW settings of both stores.
pub const CONNECTIVITY: usize = 16;
pub const WIDTH_TO_ADD: usize = 100;
pub const WIDTH_TO_SEARCH: usize = 500;

pub struct Graph(Index);

fn text(path: &Path) -> Result<&str> {
    path.to_str().context("its path is not Unicode")
}

impl Graph {
    pub fn new() -> Result<Self> {
        Ok(Self(Index::new(&IndexOptions {
            dimensions: DIMENSIONS,
            metric: MetricKind::Cos,
            quantization: ScalarKind::I8,
            connectivity: CONNECTIVITY,
            expansion_add: WIDTH_TO_ADD,
            expansion_search: WIDTH_TO_SEARCH,
            multi: false,
        })?))
    }

    /// Reads the file, to add to it.
    pub fn load(file: &Path) -> Result<Self> {
        let graph = Self::new()?;
        graph.0.load(text(file)?)?;
        Ok(graph)
    }

    fn len(&self) -> usize {
        self.0.size()
    }

    /// `expected` is how many vectors the graph will hold in the end.
    pub fn add(&self, vectors: &[(i64, Vector)], expected: usize) -> Result<()> {
        let capacity = expected.max(self.len() + vectors.len());
        self.0.reserve_capacity_and_threads(capacity, rayon::current_num_threads())?;
        let new = vectors.par_iter().filter(|(id, _)| !self.0.contains(id.cast_unsigned()));
        Ok(new.try_for_each(|(id, vector)| self.0.add(id.cast_unsigned(), vector))?)
    }

    /// Replaces the file in one step. The caller keeps other writers out.
    pub fn save(&self, file: &Path) -> Result<()> {
        let draft = file.with_extension("draft");
        self.0.save(text(&draft)?)?;
        File::options().write(true).open(&draft)?.sync_all()?;
        Ok(std::fs::rename(draft, file)?)
    }
}
