use evmgate_plugin_api::payment::is_self;
use evmgate_plugin_api::{Block, Contract, Function, Host, Rule, Value, abi, op};

pub const RULE: Rule = rule!(
    "msg-value-loop",
    "The whole `msg.value` is credited or spent in each pass of a loop",
    "add up what the passes use, and check that total against `msg.value` once"
);

pub fn check<'a>(contract: &Contract<'a>, host: &Host) {
    let payable = || contract.entry_points().filter(|function| function.is(abi::FUNCTION_PAYABLE));
    for function in payable() {
        let in_loops = function.all_values().filter(|it| it.block().loop_header().is_some() && !it.block().reverts());
        for site in in_loops {
            if site.as_call().is_some_and(|call| call.is_delegated() && is_self(call.target())) {
                let spent =
                    payable().flat_map(Function::all_values).find(|&it| !it.block().reverts() && spends_all(it));
                let finding = RULE.at(site, "each of these calls sees the whole `msg.value` again");
                spent.into_iter().for_each(|it| host.report(&finding.clone().because(it, "it is counted here")));
            } else if spends_all(site) && !(only_mentions(site) && is_also_totalled(function, site)) || sums_all(site) {
                host.report(&RULE.at(site, "each pass of this loop counts the whole `msg.value`"));
                break;
            }
        }
    }
}

/// Whether it is the whole amount, perhaps with a fee taken or at some rate, and not a share of it.
fn is_whole(value: Value) -> bool {
    let is_fixed = |it: Value| {
        it.is_constant() || it.uncast().as_access().is_some_and(|it| it.keys().len() == 0) || it.op() == op::IMMUTABLE
    };
    value.comes_from(abi::FROM_CALLVALUE)
        && match value.op() {
            op::CALLVALUE => true,
            _ if value.uncast() != value => is_whole(value.uncast()),
            op::PHI if value.block().is_loop_header() => false,
            op::ADD | op::OR | op::PHI => value.operands().any(is_whole),
            op::SUB => is_whole(value.operand(0)) && !varies(value.operand(1)),
            op::MUL => value.operands().any(is_fixed) && value.operands().any(is_whole),
            op::DIV => value.operand(0).op() == op::MUL && is_fixed(value.operand(1)) && is_whole(value.operand(0)),
            _ => false,
        }
}

/// Whether it builds up from pass to pass.
fn varies(value: Value) -> bool {
    value.slice(|it| op::is_pure(it.op())).iter().any(|it| it.op() == op::PHI && it.block().is_loop_header())
}

fn spends_all(value: Value) -> bool {
    let pays_price = |test: Value| {
        let is_price = |side: Value| !side.is_zero() && !varies(side) && !side.comes_from(abi::FROM_CALLVALUE);
        matches!(test.op(), op::LT | op::GT | op::EQ | op::SUB)
            && test.operands().any(is_whole)
            && test.operands().any(is_price)
    };
    match (value.op(), value.as_call(), value.as_access()) {
        (_, Some(call), _) => is_whole(call.ether()) || !call.is_static() && call.arguments().any(is_whole),
        (_, _, Some(write)) => write.stored().is_some_and(is_whole),
        (op::JUMPI, ..) if value.block().is(abi::BLOCK_GUARD) && !value.block().is(abi::BLOCK_BOILERPLATE) => {
            value.operand(0).comes_from(abi::FROM_CALLVALUE) && value.operand(0).tests().into_iter().any(pays_price)
        }
        _ => false,
    }
}

/// A check of the amount, or a call that is told of it and not sent it.
fn only_mentions(site: Value) -> bool {
    site.op() == op::JUMPI || site.as_call().is_some_and(|call| !call.sends_ether())
}

fn sums_all(value: Value) -> bool {
    let is_total =
        |part: Value| part.op() == op::PHI && part.block().is_loop_header() && part.operands().any(|it| it == value);
    value.op() == op::ADD && value.operands().any(is_total) && value.operands().any(is_whole)
}

/// Whether a check of the amount in each pass is backed by one for all passes.
fn is_also_totalled<'a>(function: &'a Function<'a>, guard: Value<'a>) -> bool {
    let is_total =
        |side: Value| varies(side) || side.slice(|it| op::is_pure(it.op())).iter().any(|it| it.op() == op::MUL);
    let others = function.all_blocks().filter(|&block| block != guard.block()).filter_map(Block::requirement);
    others.flat_map(|it| it.0.tests()).any(|test| test.comes_from(abi::FROM_CALLVALUE) && test.operands().any(is_total))
}
