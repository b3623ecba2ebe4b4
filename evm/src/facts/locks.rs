//! Marks the guards that test a flag which some function holds during a call.

use evmgate_plugin_api::{Access, Contract, Id, abi};

use crate::Lifted;

pub fn mark(lifted: &mut Lifted) {
    for (function, block) in lifted.view(lock_guards) {
        lifted.functions[function].blocks[block].flags |= abi::BLOCK_LOCK;
    }
}

fn lock_guards(contract: &Contract) -> Vec<(usize, usize)> {
    let mut flags: Vec<Access> = Vec::new();
    for function in contract.entry_points() {
        let constant_writes: Vec<Access> =
            function.writes().filter(|it| it.stored().is_some_and(|word| word.is_constant())).collect();
        let calls: Vec<Id> = function.calls().map(|call| call.value().id()).collect();
        for (index, &set) in constant_writes.iter().enumerate() {
            let next_call = calls.get(calls.partition_point(|&call| call < set.value().id()));
            let is_released_by = |clear: &Access| {
                next_call.is_some_and(|&call| call < clear.value().id())
                    && set.stored() != clear.stored()
                    && set.same_place(*clear)
            };
            if !flags.iter().any(|flag| flag.overlaps(set)) && constant_writes[index + 1..].iter().any(is_released_by) {
                flags.push(set);
            }
        }
    }
    let mut guards = Vec::new();
    for function in contract.entry_points().filter(|_| !flags.is_empty()) {
        for block in function.all_blocks().filter(|block| !block.is(abi::BLOCK_BOILERPLATE)) {
            let tested =
                block.requirement().map(|(condition, _)| condition).filter(|it| it.sources() == abi::FROM_STORAGE);
            if tested.is_some_and(|tested| tested.reads().any(|read| flags.iter().any(|flag| flag.overlaps(read)))) {
                guards.push((function.id as usize, block.index()));
            }
        }
    }
    guards
}
