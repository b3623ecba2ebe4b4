//! Searches a saved usearch graph where it lies. usearch's own viewer first builds a table of all keys, which for a
//! million vectors takes fifty times as long as the search.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::fs::File;
use std::path::Path;

use evmgate_clones::embedding::{DIMENSIONS, Vector, cosine};
use memmap2::Mmap;
use rustc_hash::FxHashSet;

use crate::graph::{CONNECTIVITY, WIDTH_TO_SEARCH};

/// The file is: the counts of rows and columns, the vectors, a head, a header, each node's level, and the nodes.
const VECTORS: usize = 8;
const MAGIC: &[u8] = b"usearch\x02\0";
const HEAD: usize = 64;
const HEADER: usize = 40;
/// A node is its key and level, then for each level a count of neighbours and room for them.
const NODE_HEAD: usize = 10;
const LOWEST_LIST: usize = 4 + 8 * CONNECTIVITY;
const HIGHER_LIST: usize = 4 + 4 * CONNECTIVITY;

pub struct View {
    bytes: Mmap,
    /// Where each node starts.
    nodes: Vec<usize>,
    top_level: usize,
    entry: usize,
}

/// A similarity, and a node.
type Scored = (i32, usize);

fn number<const SIZE: usize>(bytes: &[u8], at: usize) -> Option<usize> {
    let mut word = [0; 8];
    word[..SIZE].copy_from_slice(bytes.get(at..)?.get(..SIZE)?);
    usize::try_from(u64::from_le_bytes(word)).ok()
}

impl View {
    /// `None` if the file is missing, damaged or of another layout.
    pub fn open(file: &Path) -> Option<Self> {
        #[allow(unsafe_code)]
        // SAFETY: a graph's file is only ever replaced, never changed in place.
        let bytes = unsafe { Mmap::map(&File::open(file).ok()?) }.ok()?;
        let count = number::<4>(&bytes, 0)?;
        let (head, header) = (VECTORS + count * DIMENSIONS, VECTORS + count * DIMENSIONS + HEAD);
        let field = |index: usize| number::<8>(&bytes, header + 8 * index);
        let mut end = header + HEADER + 2 * count;
        let levels =
            bytes.get(header + HEADER..end)?.as_chunks().0.iter().map(|&it| usize::from(u16::from_le_bytes(it)));
        let start_of = |level: usize| {
            let next = end + NODE_HEAD + LOWEST_LIST + level * HIGHER_LIST;
            std::mem::replace(&mut end, next)
        };
        let nodes: Vec<usize> = levels.map(start_of).collect();
        let is_known = bytes[head..].starts_with(MAGIC)
            && [field(0)?, field(1)?, field(2)?, end] == [count, CONNECTIVITY, 2 * CONNECTIVITY, bytes.len()];
        let (top_level, entry) = (field(3)?.min(usize::from(u8::MAX)), field(4)?);
        is_known.then_some(Self { bytes, nodes, top_level, entry })
    }

    pub fn checksum(&self) -> u32 {
        crc32fast::hash(&self.bytes)
    }

    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    fn neighbours(&self, node: usize, level: usize) -> impl Iterator<Item = usize> {
        let list = self.nodes[node] + NODE_HEAD + level.checked_sub(1).map_or(0, |it| LOWEST_LIST + it * HIGHER_LIST);
        let count = number::<4>(&self.bytes, list).unwrap_or(0).min(2 * CONNECTIVITY);
        (1..=count).filter_map(move |at| number::<4>(&self.bytes, list + 4 * at)).filter(|&it| it < self.len())
    }

    /// The `width` best nodes that a walk on one level finds, best first.
    fn walk(&self, vector: &Vector, start: usize, level: usize, width: usize) -> Vec<Reverse<Scored>> {
        let score = |node: usize| -> Scored {
            let own: Vector = self.bytes[VECTORS..].as_chunks().0[node].map(u8::cast_signed);
            ((cosine(vector, &own) * 1e7) as i32, node)
        };
        let (mut open, mut best) = (BinaryHeap::from([score(start)]), BinaryHeap::from([Reverse(score(start))]));
        let mut seen = FxHashSet::from_iter([start]);
        let is_good = |best: &BinaryHeap<Reverse<Scored>>, it| best.len() < width || best.peek() >= Some(&Reverse(it));
        while let Some((_, node)) = open.pop().filter(|&it| is_good(&best, it)) {
            for scored in self.neighbours(node, level).filter(|&it| seen.insert(it)).map(score) {
                if is_good(&best, scored) {
                    open.push(scored);
                    best.push(Reverse(scored));
                    if best.len() > width {
                        best.pop();
                    }
                }
            }
        }
        best.into_sorted_vec()
    }

    /// The ids of about the nearest vectors, best first.
    pub fn search(&self, vector: &Vector, count: usize) -> Vec<i64> {
        if self.entry >= self.len() {
            return Vec::new();
        }
        let start = (1..=self.top_level).rev().fold(self.entry, |node, level| self.walk(vector, node, level, 1)[0].0.1);
        let best = self.walk(vector, start, 0, count.max(WIDTH_TO_SEARCH)).into_iter().take(count);
        best.filter_map(|Reverse((_, node))| number::<8>(&self.bytes, self.nodes[node])?.try_into().ok()).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::graph::Graph;

    fn vector(id: i64) -> Vector {
        std::array::from_fn(|at| ((id as u64 * 128 + at as u64).pow(2).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 56) as i8)
    }

    #[test]
    fn it_reads_what_usearch_saves_and_survives_damage() {
        let (folder, graph) = (tempfile::tempdir().unwrap(), Graph::new().unwrap());
        let (file, all) = (folder.path().join("graph"), Vec::from_iter((1..=1500).map(|id| (id, vector(id)))));
        graph.add(&all, all.len()).unwrap();
        graph.save(&file).unwrap();
        let view = View::open(&file).unwrap();
        assert!(view.len() == all.len() && view.top_level > 0);
        for query in (2000..2020).map(vector) {
            let nearest = all.iter().max_by(|a, b| cosine(&query, &a.1).total_cmp(&cosine(&query, &b.1)));
            assert_eq!(view.search(&query, 1), [nearest.unwrap().0]);
        }

        let (whole, copy) = (std::fs::read(&file).unwrap(), folder.path().join("copy"));
        std::fs::write(&copy, &whole[..whole.len() - 1]).unwrap();
        assert!(View::open(&copy).is_none());
        let mut noisy = whole;
        noisy[view.nodes[0]..].iter_mut().step_by(7).for_each(|byte| *byte = 0xff);
        std::fs::write(&copy, noisy).unwrap();
        assert!(View::open(&copy).unwrap().search(&vector(1), 10).len() <= 10);
    }
}
