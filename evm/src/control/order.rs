//! Orders a graph so that edges run forward, except to the header of a loop, and each loop is contiguous.

use evmgate_plugin_api::NONE;

use super::Graph;

const DEEPEST_LOOP: usize = 48;

#[derive(Default)]
pub struct Order {
    pub nodes: Vec<u32>,
    /// For each position in `nodes`: if a loop starts there, the position after it; else 0.
    pub loop_end: Vec<u32>,
}

/// `None` if loops nest too deeply.
pub fn order(graph: &Graph) -> Option<Order> {
    let count = graph.nodes.len();
    let mut sorter = Sorter { graph, number: vec![0; count], low: vec![0; count], order: Order::default() };
    sorter.sort(&[0], 0)?;
    Some(sorter.order)
}

struct Sorter<'a> {
    graph: &'a Graph,
    /// Tarjan's visit numbers: 0 for a node still to be sorted, `NONE` for one that is placed or out of bounds.
    number: Vec<u32>,
    low: Vec<u32>,
    order: Order,
}

impl Sorter<'_> {
    /// Places the strongly connected components in topological order, and sorts each again without its header.
    fn sort(&mut self, roots: &[u32], depth: usize) -> Option<()> {
        let (members, starts) = self.components(roots);
        let mut end = members.len();
        for &start in starts.iter().rev() {
            let (header, body) = (members[start], &members[start + 1..end]);
            let (position, successors) = (self.order.nodes.len(), &self.graph.nodes[header as usize].successors);
            self.order.nodes.push(header);
            self.order.loop_end.push(0);
            if !body.is_empty() || successors.contains(&header) {
                body.iter().for_each(|&node| self.number[node as usize] = 0);
                self.sort(successors, Some(depth + 1).filter(|&depth| depth <= DEEPEST_LOOP)?)?;
                self.order.loop_end[position] = self.order.nodes.len() as u32;
            }
            end = start;
        }
        Some(())
    }

    /// Components in reverse topological order: their members, each header first, and where each starts.
    fn components(&mut self, roots: &[u32]) -> (Vec<u32>, Vec<usize>) {
        let (mut members, mut starts, mut open) = (Vec::new(), Vec::new(), Vec::new());
        let mut path: Vec<(u32, usize)> = Vec::new();
        let (mut visits, mut roots) = (0, roots.iter());
        loop {
            let next = match path.last_mut() {
                Some((node, tried)) => {
                    *tried += 1;
                    self.graph.nodes[*node as usize].successors.get(*tried - 1)
                }
                None => roots.next(),
            };
            let reached = match next {
                Some(&NONE) => continue,
                Some(&next) if self.number[next as usize] == 0 => {
                    visits += 1;
                    (self.number[next as usize], self.low[next as usize]) = (visits, visits);
                    open.push(next);
                    path.push((next, 0));
                    continue;
                }
                Some(&next) => self.number[next as usize],
                None => {
                    let Some((node, _)) = path.pop() else { return (members, starts) };
                    let low = self.low[node as usize];
                    if low == self.number[node as usize] {
                        let first = open.iter().rposition(|&other| other == node).unwrap_or(0);
                        starts.push(members.len());
                        members.extend(open.drain(first..).inspect(|&done| self.number[done as usize] = NONE));
                    }
                    low
                }
            };
            if let Some(&(parent, _)) = path.last() {
                self.low[parent as usize] = self.low[parent as usize].min(reached);
            }
        }
    }
}
