//! A function as a graph of operations, without what differs from one compiler setting to the next: casts, packing,
//! negations, the order of sums, the way in which a comparison is spelled, and the joins between branches.

mod draw;
mod effect;
mod expression;
mod facts;
mod label;

use std::ops::Range;

use evmgate_plugin_api::{Function, Id};
pub use facts::{Fact, FactSet, is_detail, is_relation};
use label::Label;

/// An edge's role is its operand's position, or this for what a copy may change freely: slots, names and messages.
const DETAIL_ROLE: u8 = 15;

struct Node {
    label: Label,
    hash: u64,
    /// The lifted value that it stands for; `NONE` for a constant.
    value: Id,
    block: Id,
    is_boilerplate: bool,
    edges: Range<u32>,
}

#[derive(Default)]
pub struct Sketch {
    nodes: Vec<Node>,
    /// Role and target.
    edges: Vec<(u8, u32)>,
    /// Each edge between blocks that does not close a loop, as its target and its source, in order.
    flow: Vec<(Id, Id)>,
}

impl Sketch {
    pub fn new(function: &Function) -> Self {
        draw::draw(function)
    }

    /// The lifted value that a node stands for.
    pub(crate) fn value(&self, node: u32) -> Id {
        self.nodes[node as usize].value
    }

    /// Whether the program asked for it, rather than the compiler.
    pub(crate) fn is_own(&self, node: u32) -> bool {
        !self.nodes[node as usize].is_boilerplate
    }

    fn edges(&self, node: &Node) -> impl Iterator<Item = (u8, &Node)> {
        let edges = &self.edges[node.edges.start as usize..node.edges.end as usize];
        edges.iter().map(|&(role, target)| (role, &self.nodes[target as usize]))
    }
}
