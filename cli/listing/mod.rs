//! Lifted code and contract graphs, for people and programs. These types are also the JSON format.

mod diagram;
mod expression;
mod outline;
mod text;

pub use diagram::{dot, mermaid};
use evmgate_graph::{ContractGraph, Scores, Site};
use evmgate_plugin_api::{Function, Value, abi};
use evmgate_project::SourceFile;
use serde::Serialize;
pub use text::text;

use crate::places::{Locator, Region};

#[derive(Serialize)]
pub struct ContractListing {
    pub contract: String,
    pub path: String,
    pub functions: Vec<FunctionListing>,
}

#[derive(Serialize)]
pub struct FunctionListing {
    name: String,
    selector: Option<String>,
    attributes: Vec<&'static str>,
    blocks: Vec<BlockListing>,
    sites: Vec<SiteListing>,
}

#[derive(Serialize)]
struct BlockListing {
    id: u32,
    pc: u32,
    attributes: Vec<&'static str>,
    statements: Vec<Statement>,
    /// After a condition: where it holds, then where it does not.
    successors: Vec<u32>,
}

#[derive(Serialize)]
struct Statement {
    id: u32,
    op: &'static str,
    pc: u32,
    line: Option<usize>,
    text: String,
    /// What a guard is: `lock`, `privilege` or `boilerplate`.
    #[serde(skip_serializing_if = "Option::is_none")]
    tag: Option<&'static str>,
}

#[derive(Serialize)]
pub struct SiteListing {
    rule: &'static str,
    pc: u32,
    line: Option<usize>,
    /// The level by data flow alone, and why.
    facts: Option<&'static str>,
    reason: String,
    /// Whether the facts leave it to the models.
    doubtful: bool,
    /// The level that is reported, once the models have been asked.
    level: Option<&'static str>,
    scores: Option<Scores>,
    graph: Option<ContractGraph>,
    normalized: Option<ContractGraph>,
}

pub struct Context<'a> {
    pub locator: &'a Locator<'a>,
    pub files: &'a [SourceFile],
    pub boilerplate: bool,
}

impl Context<'_> {
    fn line(&self, value: Value) -> Option<usize> {
        let place = self.locator.site(value).0;
        (place != self.locator.whole_contract() && place.pc.is_none()).then(|| Region::of(place, self.files).line)
    }

    pub fn site(&self, site: &Site, scores: Option<Scores>, with_graphs: bool) -> SiteListing {
        let name = |level| crate::finding::Level::from_abi(level as u32).map(crate::finding::Level::name);
        SiteListing {
            rule: site.rule.id(),
            pc: site.value.pc(),
            line: self.line(site.value),
            facts: site.facts.and_then(name),
            reason: site.message.clone(),
            doubtful: site.is_doubtful,
            level: scores.and_then(|scores| scores.judge(site).level).and_then(name),
            scores,
            graph: with_graphs.then(|| site.graph.clone()),
            normalized: with_graphs.then(|| site.graph.normalized()),
        }
    }
}

impl FunctionListing {
    pub fn new(function: &Function, with_code: bool, sites: Vec<SiteListing>, context: &Context) -> Self {
        let attributes = [
            (abi::FUNCTION_PAYABLE, "payable"),
            (abi::FUNCTION_VIEW, "view"),
            (abi::FUNCTION_INITIALIZER, "initializer"),
            (abi::FUNCTION_WIDENED, "widened"),
            (abi::FUNCTION_INCOMPLETE, "incomplete"),
        ];
        Self {
            name: function.name.read().into_owned(),
            selector: (function.kind == abi::FUNCTION_SELECTED).then(|| format!("{:08x}", function.selector)),
            attributes: attributes.into_iter().filter(|&(flag, _)| function.is(flag)).map(|(_, name)| name).collect(),
            blocks: if with_code { outline::blocks(function, context) } else { Vec::new() },
            sites,
        }
    }

    fn title(&self, contract: &ContractListing) -> String {
        let owner = if contract.contract.is_empty() {
            format!("{}:", contract.path)
        } else {
            format!("{}.", contract.contract)
        };
        crate::output::one_line(&format!("{owner}{}", self.name))
    }
}

impl SiteListing {
    fn title(&self) -> String {
        let place = self.line.map_or_else(|| format!("{:#06x}", self.pc), |line| format!("line {line}"));
        format!("{} at {place}", self.rule)
    }
}
