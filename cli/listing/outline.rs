//! A function's blocks as a reader wants them: guards become `require`, and straight runs become one block.

use evmgate_plugin_api::{Block, Function, Value, abi, op};

use super::expression::Printer;
use super::{BlockListing, Context, Statement};

pub fn blocks(function: &Function, context: &Context) -> Vec<BlockListing> {
    let printer = Printer::new(function, context.boilerplate);
    let is_shown = |block: &Block| context.boilerplate || !block.reverts() || function.block(0).reverts();
    let mut listings: Vec<BlockListing> = Vec::new();
    // For each block, the listing that holds it.
    let mut holders = vec![0; function.blocks.len()];
    for block in function.all_blocks().filter(is_shown) {
        let continued = block.predecessors().next().filter(|from| {
            !context.boilerplate && block.predecessors().len() == 1 && from.successors().filter(is_shown).count() == 1
        });
        holders[block.index()] = continued.map_or(listings.len(), |from| holders[from.index()]);
        if continued.is_none() {
            let attributes = attributes(block);
            listings.push(BlockListing {
                id: block.id(),
                pc: block.record().pc,
                attributes,
                statements: Vec::new(),
                successors: Vec::new(),
            });
        }
        let listing = &mut listings[holders[block.index()]];
        listing.successors = block.successors().filter(is_shown).map(Block::id).collect();
        let forks = listing.successors.len() > 1;
        for value in block.values().filter(|&value| printer.is_shown(value) || value.op() == op::JUMPI && forks) {
            listing.statements.push(statement(value, forks, &printer, context));
        }
    }
    listings
}

fn attributes(block: Block) -> Vec<&'static str> {
    let reach = match block.reach() {
        abi::REACH_ANYONE => None,
        abi::REACH_SIGNED => Some("needs a signature"),
        abi::REACH_LISTED => Some("listed accounts only"),
        _ => Some("owner only"),
    };
    [block.is_loop_header().then_some("loop"), block.reverts().then_some("reverts"), reach]
        .into_iter()
        .flatten()
        .collect()
}

fn statement(value: Value, forks: bool, printer: &Printer, context: &Context) -> Statement {
    let block = value.block();
    let text = match block.requirement().filter(|_| !forks) {
        _ if value.op() != op::JUMPI => printer.statement(value),
        Some((condition, holds)) => format!("require({})", printer.condition(condition, holds)),
        None => format!("if {}", printer.condition(value.operand(0), true)),
    };
    let tags = [(abi::BLOCK_LOCK, "lock"), (abi::BLOCK_PRIVILEGE, "privilege")];
    let guard = tags.into_iter().find(|&(flag, _)| value.op() == op::JUMPI && block.is(flag)).map(|(_, tag)| tag);
    let tag = guard.or(value.is(abi::VALUE_BOILERPLATE).then_some("boilerplate"));
    Statement { id: value.id(), op: op::name(value.op()), pc: value.pc(), line: context.line(value), text, tag }
}
