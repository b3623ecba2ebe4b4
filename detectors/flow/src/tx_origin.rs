use evmgate_plugin_api::payment::token_transfer;
use evmgate_plugin_api::{Contract, Host, Nobody, Rule, Run, StorageState, Value, abi, op};

use crate::consent::is_debit;

pub const RULE: Rule = rule!("tx-origin", "`tx.origin` grants a right", "use `msg.sender`");

fn is_origin(value: Value) -> bool {
    value.comes_from(abi::FROM_ORIGIN) && value.copies().any(|it| it.op() == op::ORIGIN)
}

pub fn check(contract: &Contract, host: &Host) {
    for function in contract.entry_points().filter(|function| !function.is(abi::FUNCTION_VIEW)) {
        let Some(first) = function.all_values().find(|value| value.op() == op::ORIGIN) else { continue };
        let is_direct = |test: Value| test.operands().any(is_origin) && test.operands().any(Value::is_caller);
        let run = |is_subject: fn(Value) -> bool| {
            Run::new(function, &StorageState::default(), &Nobody(is_subject)).succeeding()
        };
        let (without_origin, without_caller) = (run(is_origin), run(|it| it.uncast().op() == op::CALLER));
        let spends = |effect: Value| match (effect.as_access(), effect.as_call().and_then(token_transfer)) {
            (Some(write), _) => write.keys().any(is_origin) && write.stored().is_some_and(is_debit),
            (_, transfer) => transfer.and_then(|it| it.from).is_some_and(is_origin),
        };
        let searches_list = function.all_values().any(|test| {
            test.op() == op::EQ
                && test.block().loop_header().is_some()
                && test.operands().any(is_origin)
                && test.comes_from(abi::FROM_STORAGE)
        });
        // `a == msg.sender || a == tx.origin` lets either in; with `&&` the origin adds nothing.
        let without_either = run(|it| is_origin(it) || it.is_caller());
        let mut needs_direct_call = vec![false; function.blocks.len()];
        for block in function.all_blocks() {
            needs_direct_call[block.index()] = block.dominators().next().is_some_and(|above| {
                needs_direct_call[above.index()]
                    || above
                        .requirement()
                        .is_some_and(|(it, _)| it.comes_from(abi::FROM_ORIGIN) && it.tests().into_iter().any(is_direct))
            });
        }
        let is_granted = |effect: Value| {
            let block = effect.block().index();
            without_caller[block]
                && (!without_origin[block] || !without_either[block] || searches_list || spends(effect))
                && !needs_direct_call[block]
        };
        let effects =
            function.all_values().filter(|it| op::changes_state(it.op()) && !matches!(it.op(), op::LOG0..=op::LOG4));
        if let Some(effect) = effects.filter(|it| !it.block().reverts()).find(|&it| is_granted(it)) {
            let finding = RULE.at(first, "any contract that this account calls can act in its name");
            host.report(&finding.because(effect, "the origin's right is used here"));
        }
    }
}
