//! The contract graph of a site, and its normalization.

use evmgate_plugin_api::Id;
use serde::Serialize;

use crate::features::{EdgeKind, Feature, Features};

/// A graph keeps the edges that come first; the rules add what matters most before the rest.
const MOST_EDGES: usize = 64;

#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    /// An operation that the rule is about.
    Major,
    /// A variable or condition.
    Secondary,
    /// The attacker's code.
    Fallback,
}

#[derive(Clone, PartialEq, Eq, Hash, Serialize)]
pub struct Node {
    pub label: &'static str,
    pub role: Role,
    pub own: Features,
    /// After normalization: the features of removed nodes that lead to this one, and that it leads to.
    pub inflow: Features,
    pub outflow: Features,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize)]
pub struct Edge {
    pub from: usize,
    pub to: usize,
    pub kind: EdgeKind,
}

/// Node 0 is the site. Edges are in the order of time.
#[derive(Clone, Default, PartialEq, Eq, Hash, Serialize)]
pub struct ContractGraph {
    pub nodes: Vec<Node>,
    pub edges: Vec<Edge>,
}

/// Takes edges in any order, each with the id of the value at which it happens.
pub struct GraphBuilder {
    nodes: Vec<Node>,
    edges: Vec<(Id, Edge)>,
}

pub const SITE: usize = 0;

impl GraphBuilder {
    pub fn new(label: &'static str, features: Features) -> Self {
        let mut builder = Self { nodes: Vec::new(), edges: Vec::new() };
        builder.node(Role::Major, label, features | Feature::Site);
        builder
    }

    pub fn node(&mut self, role: Role, label: &'static str, own: Features) -> usize {
        self.nodes.push(Node { label, role, own, inflow: Features::NONE, outflow: Features::NONE });
        self.nodes.len() - 1
    }

    pub fn edge(&mut self, time: Id, from: usize, kind: EdgeKind, to: usize) {
        let edge = Edge { from, to, kind };
        if self.edges.len() < MOST_EDGES && !self.edges.contains(&(time, edge)) {
            self.edges.push((time, edge));
        }
    }

    pub fn finish(mut self) -> ContractGraph {
        self.edges.sort_by_key(|&(time, _)| time);
        ContractGraph { nodes: self.nodes, edges: self.edges.into_iter().map(|(_, edge)| edge).collect() }
    }
}

impl ContractGraph {
    /// Removes secondary and fallback nodes. Each gives its features to its nearest major nodes, and its edges move to
    /// the first of those.
    pub fn normalized(&self) -> Self {
        let majors: Vec<usize> = (0..self.nodes.len()).filter(|&node| self.nodes[node].role == Role::Major).collect();
        let position = |node: usize| majors.binary_search(&node).ok();
        let mut nodes: Vec<Node> = majors.iter().map(|&major| self.nodes[major].clone()).collect();
        let mut homes = Vec::with_capacity(self.nodes.len());
        for (id, node) in self.nodes.iter().enumerate() {
            let nearest = if node.role == Role::Major { Vec::new() } else { self.nearest_majors(id) };
            for &(major, flows_in) in &nearest {
                let heir = &mut nodes[position(major).unwrap_or(SITE)];
                *(if flows_in { &mut heir.inflow } else { &mut heir.outflow }) |= node.own;
            }
            homes.push(position(nearest.first().map_or(id, |&(major, _)| major)).unwrap_or(SITE));
        }
        let edges = self.edges.iter().map(|edge| Edge { from: homes[edge.from], to: homes[edge.to], kind: edge.kind });
        Self { nodes, edges: edges.collect() }
    }

    /// The major nodes fewest edges away, each with whether the last edge leads into it.
    fn nearest_majors(&self, start: usize) -> Vec<(usize, bool)> {
        let mut seen = vec![start];
        loop {
            let ends = self.edges.iter().flat_map(|edge| [(edge.from, edge.to, true), (edge.to, edge.from, false)]);
            let next: Vec<(usize, bool)> = ends
                .filter(|(near, far, _)| seen.contains(near) && !seen.contains(far))
                .map(|(_, far, inward)| (far, inward))
                .collect();
            let majors: Vec<_> =
                next.iter().copied().filter(|&(node, _)| self.nodes[node].role == Role::Major).collect();
            if !majors.is_empty() || next.is_empty() {
                return majors;
            }
            seen.extend(next.iter().map(|&(node, _)| node));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn normalization_hands_features_and_edges_to_the_nearest_major_nodes() {
        let mut builder = GraphBuilder::new("call", Features::NONE);
        let write = builder.node(Role::Major, "write", Feature::Write.into());
        let balance = builder.node(Role::Secondary, "variable", Feature::Keyed.into());
        let fallback = builder.node(Role::Fallback, "fallback", Feature::Reenters.into());
        let behind = builder.node(Role::Secondary, "variable", Feature::Transient.into());
        builder.edge(9, write, EdgeKind::Assign, balance);
        builder.edge(1, balance, EdgeKind::Access, SITE);
        builder.edge(5, SITE, EdgeKind::Fallback, fallback);
        builder.edge(6, fallback, EdgeKind::Access, behind);

        let graph = builder.finish().normalized();

        assert_eq!(graph.nodes.len(), 2);
        assert_eq!(graph.nodes[SITE].inflow.names().collect::<Vec<_>>(), ["Keyed"]);
        assert!(graph.nodes[SITE].outflow == Features::from(Feature::Reenters) | Feature::Transient);
        assert_eq!(graph.nodes[write].outflow.names().collect::<Vec<_>>(), ["Keyed"]);
        let edges: Vec<_> = graph.edges.iter().map(|edge| (edge.from, edge.kind.name(), edge.to)).collect();
        assert_eq!(edges, [(0, "Access", 0), (0, "Fallback", 0), (0, "Access", 0), (1, "Assign", 0)]);
    }
}
