//! Locked ether. The site is the function that most plainly accepts ether; it is a flaw if nothing can send ether out.

use evmgate_plugin_api::{
    Assumptions, Block, Contract, Evidence, Function, Known, Level, Run, StorageState, Value, abi, op,
};

use crate::{ContractGraph, RuleKind, Site};

/// This many functions that are payable and never look at the ether show a habit of saving gas.
const HABIT: usize = 3;

/// A call with some ether, or any call, on state that nothing ever writes.
struct Circumstances<'a, 'c> {
    contract: &'c Contract<'a>,
    has_ether: bool,
    /// Without the constructor, or behind a proxy, any slot may have been written.
    knows_all_writes: bool,
}

impl Assumptions for Circumstances<'_, '_> {
    fn assume(&self, value: Value) -> Option<Known> {
        match value.op() {
            op::CALLVALUE => self.has_ether.then_some(Known::NON_ZERO),
            op::SLOAD if self.knows_all_writes => {
                let read = value.as_access().filter(|read| read.variable().is_scalar())?;
                self.contract
                    .writes_to(read)
                    .next()
                    .is_none()
                    .then(|| Known::NOTHING.overwritten(read.mask(), Known::ZERO))
            }
            op::CALLER => Some(Known::NON_ZERO),
            op::AND if value.uncast().op() == op::CALLER => Some(Known::NON_ZERO),
            _ => None,
        }
    }
}

pub fn sites<'a>(contract: &Contract<'a>) -> Vec<Site<'a>> {
    let payable = || contract.functions.iter().filter(|function| function.is(abi::FUNCTION_PAYABLE));
    if payable().next().is_none() || is_library(contract) {
        return Vec::new();
    }
    let is_followed = |function: &Function| {
        !function.is(abi::FUNCTION_INCOMPLETE) && function.writes().all(|write| write.variable().root != abi::NONE)
    };
    let knows_all_writes = !contract.creation_code.is_empty() && contract.functions.iter().all(is_followed);
    let succeeding = |function: &'a Function<'a>, has_ether: bool| {
        let circumstances = Circumstances { contract, has_ether, knows_all_writes };
        Run::new(function, &StorageState::default(), &circumstances).succeeding()
    };
    let way_out = contract.entry_points().find_map(|function| {
        let mut exits = function.all_values().filter(|&value| may_send_ether(value)).peekable();
        let is_live = exits.peek().map(|_| succeeding(function, false))?;
        exits.find(|exit| is_live[exit.block().index()])
    });
    let is_locked = way_out.is_none() && !contract.entry_points().any(|it| it.is(abi::FUNCTION_INCOMPLETE));
    let passes_on = |it: &&Function| it.kind == abi::FUNCTION_CONSTRUCTOR && it.all_values().any(may_send_ether);
    let entrances: Vec<Entrance> =
        payable().filter(|it| !passes_on(it)).filter_map(|it| Entrance::of(it, &succeeding(it, true))).collect();
    let is_habit = entrances.iter().filter(|it| it.use_of_value.is_none() && it.does_work).count() >= HABIT;
    let Some(first) = entrances.iter().min_by_key(|it| std::cmp::Reverse(it.level(is_habit))) else {
        return Vec::new();
    };
    let uses = entrances.iter().filter_map(|it| it.use_of_value);
    vec![Site {
        rule: RuleKind::LockedEther,
        value: first.use_of_value.unwrap_or(first.end),
        facts: is_locked.then(|| first.level(is_habit)),
        is_doubtful: false,
        message: format!(
            "`{}` accepts ether, and nothing in this contract can send ether out",
            first.end.function().name.read()
        ),
        evidence: uses.take(3).map(|value| Evidence::new(value, "the ether is taken here")).collect(),
        graph: ContractGraph::default(),
    }]
}

/// A library's functions do not refuse ether, as they run in their caller. It starts by comparing its own address,
/// unless it only answers questions.
fn is_library(contract: &Contract) -> bool {
    let compares_address = |function: &Function| {
        let is_own = |test: Value| test.operands().any(|it| it.op() == op::ADDRESS);
        function.block(0).values().any(|value| matches!(value.op(), op::EQ | op::SUB) && is_own(value))
    };
    let only_answers = |function: &Function| {
        function.kind == abi::FUNCTION_SELECTED
            && function.is(abi::FUNCTION_VIEW)
            && function.all_values().all(|it| it.op() != op::CALLVALUE)
            && function.all_values().any(|it| it.op() == op::RETURN && it.operands().len() > 0)
    };
    let code = contract.runtime_code.as_slice();
    code.first() == Some(&0x73) && code.get(21..23) == Some(&[0x30, 0x14])
        || contract.entry_points().any(compares_address)
        || contract.entry_points().next().is_some() && contract.entry_points().all(only_answers)
}

fn may_send_ether(value: Value) -> bool {
    value.op() == op::SELFDESTRUCT || value.as_call().is_some_and(|call| call.is_delegated() || call.sends_ether())
}

/// A function that can succeed with ether.
struct Entrance<'a> {
    end: Value<'a>,
    /// The first statement that depends on the amount.
    use_of_value: Option<Value<'a>>,
    does_work: bool,
    is_restricted: bool,
}

impl<'a> Entrance<'a> {
    fn of(function: &'a Function<'a>, succeeds: &[bool]) -> Option<Self> {
        let blocks = || function.all_blocks().filter(|block| succeeds[block.index()]);
        let ends = || blocks().filter(|block| block.successors().len() == 0);
        let end = ends().find_map(|block| block.values().next_back())?;
        let is_statement = |value: &Value| {
            op::changes_state(value.op()) || value.op() == op::JUMPI && !value.is(abi::VALUE_BOILERPLATE)
        };
        let mut statements = blocks().flat_map(Block::values).filter(is_statement);
        Some(Self {
            end,
            does_work: statements.clone().any(|it| !matches!(it.op(), op::JUMPI | op::LOG0..=op::LOG4)),
            use_of_value: statements.find(|it| it.operands().any(|operand| operand.comes_from(abi::FROM_CALLVALUE))),
            is_restricted: function.kind == abi::FUNCTION_CONSTRUCTOR
                || function.is(abi::FUNCTION_INITIALIZER)
                || ends().all(|block| block.reach() >= abi::REACH_LISTED),
        })
    }

    fn level(&self, is_habit: bool) -> Level {
        let is_plain_transfer = matches!(self.end.function().kind, abi::FUNCTION_RECEIVE | abi::FUNCTION_FALLBACK);
        let wants_ether = self.use_of_value.is_some() || is_plain_transfer || !self.does_work;
        match (wants_ether, self.is_restricted) {
            (true, false) => Level::Error,
            (true, true) if self.use_of_value.is_some() || is_plain_transfer => Level::Warning,
            (false, false) if !is_habit => Level::Warning,
            _ => Level::Note,
        }
    }
}
