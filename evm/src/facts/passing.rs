//! Flags that are set only for the length of a call, such as "initializing", and that some function demands.

use evmgate_plugin_api::{Access, Block, Contract, Function, Id, Value};

/// Each as a variable and its bytes. No transaction starts with one of them set.
pub fn flags(contract: &Contract) -> Vec<(Id, u32)> {
    let tests = contract.entry_points().flat_map(Function::all_blocks).filter_map(Block::required_test);
    let mut demanded: Vec<Access> = Vec::new();
    for read in tests.filter(|&(_, holds)| holds).filter_map(|(test, _)| test.uncast().as_access()) {
        if read.variable().is_scalar() && !demanded.iter().any(|known| known.overlaps_field(read)) {
            demanded.push(read);
        }
    }
    demanded.into_iter().filter(|&flag| is_passing(flag, contract)).map(|it| (it.variable_id(), it.bytes())).collect()
}

fn is_passing<'a>(flag: Access<'a>, contract: &Contract<'a>) -> bool {
    let clears = |it: &Access| it.overlaps_field(flag) && it.stored().is_some_and(Value::is_zero);
    let is_undone =
        |set: Access| set.value().function().writes().any(|it| clears(&it) && it.value().id() > set.value().id());
    let mut sets = contract.writes_to(flag).filter(|it| !clears(it)).peekable();
    sets.peek().is_some() && sets.all(is_undone)
}
