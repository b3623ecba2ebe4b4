//! Listings as plain text.

use evmgate_graph::ContractGraph;

use super::{BlockListing, ContractListing, SiteListing};

pub fn text(contracts: &[ContractListing]) -> String {
    let mut lines = Vec::new();
    for contract in contracts {
        for function in &contract.functions {
            let selector = function.selector.iter().filter(|&selector| *selector != function.name).map(String::as_str);
            lines.push(format!(
                "function {}{}",
                function.title(contract),
                bracketed(selector.chain(function.attributes.iter().copied()))
            ));
            function.blocks.iter().for_each(|block| add_block(block, &mut lines));
            function.sites.iter().for_each(|site| add_site(site, &mut lines));
            lines.push(String::new());
        }
    }
    lines.join("\n")
}

fn bracketed<'a>(items: impl Iterator<Item = &'a str>) -> String {
    let items: Vec<_> = items.collect();
    if items.is_empty() { String::new() } else { format!(" [{}]", items.join(", ")) }
}

fn add_block(block: &BlockListing, lines: &mut Vec<String>) {
    lines.push(format!("  b{}:{}", block.id, bracketed(block.attributes.iter().copied())));
    for statement in &block.statements {
        let place = statement.line.map_or_else(|| format!("{:#06x}", statement.pc), |line| format!("line {line}"));
        lines.push(format!("    {place:<10} {}{}", statement.text, bracketed(statement.tag.into_iter())));
    }
    if !block.successors.is_empty() {
        let targets: Vec<String> = block.successors.iter().map(|id| format!("b{id}")).collect();
        lines.push(format!("    {:<10} goto {}", "", targets.join(" else ")));
    }
}

fn add_site(site: &SiteListing, lines: &mut Vec<String>) {
    lines.push(format!("  {}: {}", site.title(), site.reason));
    let scores = site.scores.map_or_else(String::new, |scores| {
        format!(
            "; DR-GCN {:.3}, TMP {:.3}; reported: {}",
            scores.dr_gcn.flaw,
            scores.tmp.flaw,
            site.level.unwrap_or("nothing")
        )
    });
    lines.push(format!("    facts: {}{scores}", site.facts.unwrap_or("nothing")));
    for (title, graph) in [("contract graph", &site.graph), ("normalized", &site.normalized)] {
        graph.iter().for_each(|graph| add_graph(title, graph, lines));
    }
}

fn add_graph(title: &str, graph: &ContractGraph, lines: &mut Vec<String>) {
    lines.push(format!("    {title}:"));
    lines.extend(
        graph
            .nodes
            .iter()
            .enumerate()
            .map(|(id, node)| format!("      n{id} {}{}", node.label, bracketed(node.own.names()))),
    );
    let edges: Vec<String> =
        graph.edges.iter().map(|edge| format!("n{} -{}-> n{}", edge.from, edge.kind.name(), edge.to)).collect();
    lines.extend(edges.chunks(4).map(|row| format!("      {}", row.join(", "))));
}
