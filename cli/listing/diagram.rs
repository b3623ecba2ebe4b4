//! Listings as Graphviz and Mermaid diagrams.

use evmgate_graph::ContractGraph;

use super::{ContractListing, FunctionListing};

/// One framed graph. Nodes are a number and lines of text; edges are two such numbers and a label.
struct Cluster {
    title: String,
    nodes: Vec<(usize, Vec<String>)>,
    edges: Vec<(usize, usize, String)>,
}

fn clusters(contracts: &[ContractListing]) -> Vec<Cluster> {
    let mut clusters = Vec::new();
    for contract in contracts {
        for function in &contract.functions {
            let title = function.title(contract);
            clusters.extend((!function.blocks.is_empty()).then(|| code(title.clone(), function)));
            for site in &function.sites {
                for (kind, graph) in [("", &site.graph), (", normalized", &site.normalized)] {
                    clusters.extend(
                        graph.as_ref().map(|graph| contract_graph(format!("{title}: {}{kind}", site.title()), graph)),
                    );
                }
            }
        }
    }
    clusters
}

fn code(title: String, function: &FunctionListing) -> Cluster {
    let mut cluster = Cluster { title, nodes: Vec::new(), edges: Vec::new() };
    for block in &function.blocks {
        let lines = std::iter::once(format!("b{}:", block.id)).chain(block.statements.iter().map(|it| it.text.clone()));
        cluster.nodes.push((block.id as usize, lines.collect()));
        let labels: &[&str] = if block.successors.len() == 2 { &["yes", "no"] } else { &[] };
        let label = |index: usize| labels.get(index).copied().unwrap_or_default().to_owned();
        cluster.edges.extend(
            block.successors.iter().enumerate().map(|(index, &to)| (block.id as usize, to as usize, label(index))),
        );
    }
    cluster
}

fn contract_graph(title: String, graph: &ContractGraph) -> Cluster {
    let nodes =
        graph.nodes.iter().map(|node| std::iter::once(node.label).chain(node.own.names()).map(str::to_owned).collect());
    let edges =
        (1..).zip(&graph.edges).map(|(time, edge)| (edge.from, edge.to, format!("{time}: {}", edge.kind.name())));
    Cluster { title, nodes: nodes.enumerate().collect(), edges: edges.collect() }
}

pub fn dot(contracts: &[ContractListing]) -> String {
    let quoted = |text: &str| text.replace('\\', "\\\\").replace('"', "\\\"");
    let mut lines = vec!["digraph evmgate {".to_owned(), "  node [shape=box, fontname=monospace];".to_owned()];
    for (index, cluster) in clusters(contracts).iter().enumerate() {
        lines.push(format!("  subgraph cluster_{index} {{\n    label=\"{}\";", quoted(&cluster.title)));
        for (id, text) in &cluster.nodes {
            lines.push(format!(
                "    g{index}n{id} [label=\"{}\"];",
                text.iter().map(|line| quoted(line) + "\\l").collect::<String>()
            ));
        }
        lines.extend(
            cluster
                .edges
                .iter()
                .map(|(from, to, label)| format!("    g{index}n{from} -> g{index}n{to} [label=\"{label}\"];")),
        );
        lines.push("  }".to_owned());
    }
    lines.join("\n") + "\n}\n"
}

pub fn mermaid(contracts: &[ContractListing]) -> String {
    let entity = |c: char| {
        if c.is_alphanumeric() || " _.,:()=/!{}".contains(c) { c.to_string() } else { format!("#{};", c as u32) }
    };
    let quoted = |text: &str| text.chars().map(entity).collect::<String>();
    let mut lines = vec!["flowchart TD".to_owned()];
    for (index, cluster) in clusters(contracts).iter().enumerate() {
        lines.push(format!("  subgraph g{index} [\"{}\"]", quoted(&cluster.title)));
        for (id, text) in &cluster.nodes {
            lines.push(format!(
                "    g{index}n{id}[\"{}\"]",
                text.iter().map(|line| quoted(line)).collect::<Vec<_>>().join("<br/>")
            ));
        }
        for (from, to, label) in &cluster.edges {
            let label = if label.is_empty() { String::new() } else { format!("|\"{label}\"|") };
            lines.push(format!("    g{index}n{from} -->{label} g{index}n{to}"));
        }
        lines.push("  end".to_owned());
    }
    lines.join("\n") + "\n"
}
