//! Who can reach each block, and who can write each variable. The two depend on each other: all state starts out
//! trusted, and loses that as unprivileged writes are found.

use evmgate_plugin_api::abi::{self, FROM_PLANTED, REACH_ANYONE, REACH_LISTED, REACH_OWNER, REACH_SIGNED};
use evmgate_plugin_api::{
    Access, Assumptions, Block, Contract, Function, Id, Known, Run, StorageState, Stranger, U256, Value, op,
};

use super::{passing, sources};
use crate::Lifted;

const ADDRESS_BYTES: u32 = 20;

/// One function under the present trust in variables.
#[derive(Default)]
struct Standing {
    /// For each block; empty if anyone reaches all.
    reach: Vec<u16>,
    privilege_branches: Vec<usize>,
    /// Variable, open bytes, planted bytes.
    exposed: Vec<(Id, u32, u32)>,
}

pub fn add_privileges(lifted: &mut Lifted) {
    let initializers: Vec<bool> =
        lifted.view(|contract| contract.functions.iter().map(|it| is_initializer(contract, it)).collect());
    for (function, _) in lifted.functions.iter_mut().zip(initializers).filter(|(_, is_one)| *is_one) {
        function.flags |= abi::FUNCTION_INITIALIZER;
    }
    let mut standings: Vec<Option<Standing>> = lifted.functions.iter().map(|_| None).collect();
    let passing = lifted.view(passing::flags);
    loop {
        lifted.view(|contract| {
            let is_closed = |&&(variable, bytes): &&(Id, u32)| contract.variables.at(variable).open_bytes & bytes == 0;
            let unset: Vec<(Id, u32)> = passing.iter().filter(is_closed).copied().collect();
            for (function, standing) in contract.functions.iter().zip(&mut standings) {
                // Trust only shrinks, so a function that is open to all stays so.
                let is_open = standing.as_ref().is_some_and(|known| known.reach.is_empty());
                *standing = Some(assess(function, is_open, &unset));
            }
        });
        let mut changed = false;
        for &(variable, open, planted) in standings.iter().flatten().flat_map(|standing| &standing.exposed) {
            let variable = &mut lifted.variables[variable as usize];
            changed |= open & !variable.open_bytes != 0 || planted & !variable.planted_bytes != 0;
            variable.open_bytes |= open;
            variable.planted_bytes |= planted;
        }
        if !changed {
            break;
        }
        let updates: Vec<_> = lifted.view(|contract| contract.functions.iter().map(sources::with_planted).collect());
        for (function, sources) in lifted.functions.iter_mut().zip(updates) {
            function
                .values
                .iter_mut()
                .zip(sources.into_iter().flatten())
                .for_each(|(value, sources)| value.sources = sources);
        }
    }
    for (function, standing) in lifted.functions.iter_mut().zip(standings.into_iter().flatten()) {
        function.blocks.iter_mut().zip(standing.reach).for_each(|(block, reach)| block.reach = reach);
        standing.privilege_branches.into_iter().for_each(|block| function.blocks[block].flags |= abi::BLOCK_PRIVILEGE);
    }
}

/// `unset` are the flags that only the privileged can have set, and only during a call.
fn assess(function: &Function, is_open: bool, unset: &[(Id, u32)]) -> Standing {
    if function.kind == abi::FUNCTION_CONSTRUCTOR {
        return Standing::default();
    }
    let mut standing = Standing::default();
    let stranger = Stranger::caller(REACH_ANYONE);
    let is_unset = |read: &Access| {
        unset.iter().any(|&(variable, bytes)| read.variable_id() == variable && read.bytes() & !bytes == 0)
    };
    let mut flags: Vec<Access> = function.reads().filter(is_unset).collect();
    flags.dedup_by_key(|read| read.variable_id());
    let start =
        StorageState::of(flags.iter().map(|it| (it.variable_id(), Known::NOTHING.overwritten(it.mask(), Known::ZERO))));
    let is_tested =
        !is_open && (!flags.is_empty() || function.all_values().any(|value| stranger.verdict(value).is_some()));
    let run = is_tested.then(|| Run::new(function, &start, &stranger));
    if let Some(run) = &run {
        standing.privilege_branches =
            function.all_blocks().filter(|&block| run.outcome(block).is_some()).map(|it| it.index()).collect();
        standing.reach = function
            .all_blocks()
            .map(|it| if run.reaches(it) || it.reverts() { REACH_ANYONE } else { REACH_OWNER })
            .collect();
        for level in [REACH_SIGNED, REACH_LISTED] {
            if standing.reach.contains(&REACH_OWNER) {
                let run = Run::new(function, &start, &Stranger::caller(level));
                let reached = function.all_blocks().zip(&mut standing.reach).filter(|(block, _)| run.reaches(*block));
                reached.for_each(|(_, reach)| *reach = level.min(*reach));
            }
        }
    }
    let succeeding = run.as_ref().map(Run::succeeding);
    let ends = function.all_blocks().filter(|block| !block.reverts() && block.successors().len() == 0);
    let late_check = ends.filter_map(|end| standing.reach.get(end.index()).copied()).min().unwrap_or(REACH_ANYONE);
    for write in function.writes().filter(|_| !function.is(abi::FUNCTION_INITIALIZER)) {
        let block = write.value().block().index();
        // A write before the check of the caller is undone when that check fails.
        let least = if succeeding.as_ref().is_none_or(|it| it[block]) { REACH_ANYONE } else { late_check };
        let reach = standing.reach.get(block).map_or(REACH_ANYONE, |&reach| reach.max(least));
        let Some(stored) = write.stored() else { continue };
        let clears = stored.is_zero()
            || run
                .as_ref()
                .is_some_and(|run| run.known(write.value().operand(1)).field(write.mask()) == Some(U256::ZERO));
        let open = if reach == REACH_ANYONE && !clears { write.bytes() } else { 0 };
        let is_new = write.variable().planted_bytes & write.bytes() != write.bytes();
        standing.exposed.push((
            write.variable_id(),
            open,
            if is_new && plants(write, stored, reach) { write.bytes() } else { 0 },
        ));
    }
    standing
}

fn plants(write: Access, stored: Value, reach: u16) -> bool {
    let chosen = match reach {
        REACH_ANYONE | REACH_SIGNED => abi::FROM_CHOICE,
        REACH_LISTED => abi::FROM_CALLER | FROM_PLANTED,
        _ => FROM_PLANTED,
    };
    let may_be_vetted = write.bytes().count_ones() == ADDRESS_BYTES && stored.uncast().op() != op::CALLER;
    stored.comes_from(chosen) && !(may_be_vetted && Stranger::is_vetted(stored, write.value()))
}

/// A contract whose writes store something other than zero, where they do not say what.
struct Deployed<'a> {
    /// The fields that the function tests before it writes.
    latches: &'a [Access<'a>],
    /// Its size, which is zero while a proxy's constructor runs the function.
    code: Known,
}

impl Assumptions for Deployed<'_> {
    fn assume(&self, value: Value) -> Option<Known> {
        (value.op() == op::EXTCODESIZE && value.operand(0).uncast().op() == op::ADDRESS).then_some(self.code)
    }

    fn stored(&self, write: Access, known: Known) -> Known {
        let latch = self.latches.iter().find(|latch| latch.overlaps(write));
        let field = latch.map_or(U256::MAX, |latch| latch.mask()) & write.mask();
        if known.field(field).is_some() { known } else { known.with_non_zero(field) }
    }
}

/// Whether the function succeeds on fresh storage, never again after that, and nothing can rearm it.
fn is_initializer(contract: &Contract, function: &Function) -> bool {
    let takes_payment = || {
        let guards = function.all_blocks().filter_map(Block::requirement).map(|(condition, _)| condition);
        let mut uses = guards.chain(function.writes().filter_map(Access::stored));
        function.is(abi::FUNCTION_PAYABLE) && uses.any(|it| it.comes_from(abi::FROM_CALLVALUE))
    };
    if function.kind == abi::FUNCTION_CONSTRUCTOR || function.is(abi::FUNCTION_VIEW) {
        return false;
    }
    let first_write = function.writes().next().map_or(0, |write| write.value().id());
    let early_reads = function.reads().take_while(|read| read.value().id() < first_write);
    let latches: Vec<Access> = early_reads
        .filter(|&read| {
            read.variable().is_scalar()
                && read.variable().transient == 0
                && function.writes().any(|it| it.overlaps(read))
        })
        .collect();
    if latches.is_empty() || takes_payment() {
        return false;
    }
    let fresh = StorageState::of(latches.iter().map(|latch| (latch.variable_id(), Known::ZERO)));
    let deployed = Deployed { latches: &latches, code: Known::NON_ZERO };
    let first_run = |code| Run::new(function, &fresh, &Deployed { code, ..deployed }).storage_after();
    let is_sized = || function.all_values().any(|value| deployed.assume(value).is_some());
    let Some(after) = first_run(Known::NON_ZERO).or_else(|| is_sized().then(|| first_run(Known::ZERO))?) else {
        return false;
    };
    let is_rearmed = |write: Access| {
        write.variable().writes.iter().map(|place| contract.access(place)).any(|other| {
            let elsewhere = other.value().function();
            let clears = other.overlaps(write) && other.stored().is_some_and(Value::is_zero);
            clears
                && elsewhere.kind != abi::FUNCTION_CONSTRUCTOR
                && !elsewhere.writes().any(|it| it.overlaps(write) && !it.stored().is_some_and(Value::is_zero))
        })
    };
    let lasting = after.writes(function).filter(|&(write, _)| write.variable().is_scalar() && !is_rearmed(write));
    let again =
        Run::new(function, &StorageState::of(lasting.map(|(write, known)| (write.variable_id(), known))), &deployed);
    let succeeding = again.succeeding();
    !function.writes().any(|write| succeeding[write.value().block().index()])
}
