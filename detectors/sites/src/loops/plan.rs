//! What a trial of one loop has to compute. Checks that have nothing to do with the loop are taken to pass.

use evmgate_plugin_api::{Access, Block, Function, Id, U256, Value, abi, op};
use rustc_hash::{FxHashMap, FxHashSet};

use super::shape::{Shape, closure};

/// What to compute for one loop.
pub struct Plan<'a, 's> {
    pub shape: &'s Shape<'a>,
    pub function: &'a Function<'a>,
    pub computed: Vec<bool>,
    /// The blocks that have a computed value or a call.
    pub has_work: Vec<bool>,
    /// The blocks whose branch is followed as computed.
    pub obeyed: Vec<bool>,
    pub leads_to_loop: Vec<bool>,
    /// The blocks of other loops that have no bearing on this one, and are left at once.
    pub skipped: Vec<bool>,
    /// Set for a trial of the loop alone: the values from before it, which may then be anything.
    pub free: Option<Vec<Value<'a>>>,
    /// Variables that something sets to zero or lets the caller set so.
    pub may_be_zero: &'s dyn Fn(Access<'a>) -> bool,
    pub is_data_driven: bool,
    /// Whether the loop only moves words about in memory, so that its stores can be followed.
    pub tracks_memory: bool,
    pub links: Vec<Value<'a>>,
    /// For each variable, the fields that the function reads.
    pub fields: FxHashMap<Id, Vec<Field<'a>>>,
    /// Whether the exits depend on other contracts or on balances.
    pub looks_outside: bool,
    /// The large constants that inputs are compared with on the way to the loop.
    pub limits: Vec<U256>,
    /// The loads of calldata from which the loop takes one byte, and the bytes that it tests for.
    pub byte_loads: Vec<Value<'a>>,
    pub alphabet: Vec<U256>,
}

/// A read, and those of its bytes that hold one number.
pub type Field<'a> = (Access<'a>, u32);

fn is_input(value: &Value) -> bool {
    matches!(
        value.op(),
        op::CALLDATALOAD
            | op::SLOAD
            | op::TLOAD
            | op::MLOAD
            | op::RESULT
            | op::CALLVALUE
            | op::IMMUTABLE
            | op::TIMESTAMP
    )
}

/// The load of calldata whose first byte this takes.
fn first_byte_of<'a>(value: Value<'a>) -> Option<Value<'a>> {
    let (word, constant) = value
        .with_constant()
        .filter(|(word, _)| matches!(word.op(), op::CALLDATALOAD | op::MLOAD) && word.comes_from(abi::FROM_CALLDATA))?;
    let picks = match value.op() {
        op::BYTE => U256::ZERO,
        op::SHR => U256::from(248),
        op::AND => U256::from(0xff) << 248,
        _ => return None,
    };
    (constant == picks).then_some(word)
}

/// The loop's stores, if it reads memory to decide and does nothing but move words about, as a sort does.
fn memory_stores<'a>(shape: &Shape<'a>) -> Vec<Value<'a>> {
    let values = || shape.header.loop_blocks().filter(|block| !block.reverts()).flat_map(Block::values);
    let stores: Vec<Value> = values().filter(|value| value.op() == op::MSTORE).collect();
    let only_moves = stores.iter().all(|store| store.operand(1).uncast().op() == op::MLOAD)
        && !values().any(|value| matches!(value.op(), op::MSTORE8 | op::MCOPY) || op::is_call(value.op()));
    if only_moves { stores } else { Vec::new() }
}

fn input_identity(value: Value) -> (u16, Id, u32) {
    value.as_access().map_or((value.op(), value.class(), 0), |read| (value.op(), read.variable_id(), read.bytes()))
}

/// The values that the obeyed branches need, and the blocks of the other loops that supply none of them and check
/// nothing. Those are obeyed no longer: an inner loop of a thousand passes would use up a trial.
fn work<'a>(
    shape: &Shape<'a>,
    way: &[Block<'a>],
    obeyed: &mut [bool],
    stores: &[Value<'a>],
    writes: &[Access<'a>],
) -> (Vec<bool>, Vec<bool>) {
    let function = shape.header.function();
    let mut skipped = vec![false; function.blocks.len()];
    let is_other = |it: &Block| it.is_loop_header() && !it.loop_range().contains(&shape.header.id());
    let mut others: Vec<Block> = way.iter().copied().filter(is_other).collect();
    others.retain(|other| {
        let checks = |it: Block| obeyed[it.index()] && it.is(abi::BLOCK_GUARD) && !it.is(abi::BLOCK_BOILERPLATE);
        !other.loop_blocks().any(|it| checks(it) || shape.exits.contains(&it))
    });
    loop {
        skipped.fill(false);
        others.iter().flat_map(|it| it.loop_blocks()).for_each(|block| skipped[block.index()] = true);
        let branches = way.iter().filter(|block| obeyed[block.index()] && !skipped[block.index()]);
        let roots = branches.filter_map(|it| it.condition()).chain(stores.iter().flat_map(|store| store.operands()));
        let mut computed = vec![false; function.values.len()];
        closure(roots, writes).iter().chain(stores).for_each(|value| computed[value.index()] = true);
        let count = others.len();
        others.retain(|other| !other.loop_blocks().flat_map(Block::values).any(|it| it.is_in(&computed)));
        if others.len() == count {
            obeyed.iter_mut().zip(&skipped).for_each(|(obeyed, skipped)| *obeyed &= !skipped);
            return (computed, skipped);
        }
    }
}

impl<'a, 's> Plan<'a, 's> {
    pub fn new(shape: &'s Shape<'a>, is_alone: bool, may_be_zero: &'s dyn Fn(Access<'a>) -> bool) -> Self {
        let header = shape.header;
        let function = header.function();
        let mut leads_to_loop = header.earlier_blocks(|from, _| !is_alone || header.loop_range().contains(&from.id()));
        leads_to_loop[header.index()] = true;
        let way: Vec<Block> = function.all_blocks().filter(|block| leads_to_loop[block.index()]).collect();
        let on_the_way = || way.iter().copied();
        let writes: Vec<Access> =
            function.writes().filter(|write| leads_to_loop[write.value().block().index()]).collect();
        // Inside the loop every fork counts. Elsewhere, and for guards, only those that share an input with these.
        let is_fork = |block: &Block| header.loop_range().contains(&block.id()) && !block.is(abi::BLOCK_GUARD);
        let core = closure(on_the_way().filter(is_fork).filter_map(Block::condition), &writes);
        let is_shared = |value: &&Value| is_input(value) || value.op() == op::PHI;
        let inputs: FxHashSet<_> = core.iter().filter(is_shared).map(|&value| input_identity(value)).collect();
        let related = function.flow_from(
            |value| inputs.contains(&input_identity(value)),
            |user, _| op::is_pure(user.op()) || user.op() == op::PHI,
        );
        let mut obeyed = vec![false; function.blocks.len()];
        for block in on_the_way() {
            let is_decoding = |condition: Value| {
                block.is(abi::BLOCK_BOILERPLATE)
                    && (condition.comes_from(abi::FROM_SIZE) || !block.is(abi::BLOCK_GUARD))
            };
            obeyed[block.index()] =
                is_fork(&block) || block.condition().is_some_and(|it| it.is_in(&related) && !is_decoding(it));
        }
        let stores = memory_stores(shape);
        let (mut computed, skipped) = work(shape, &way, &mut obeyed, &stores, &writes);
        let free = is_alone.then(|| {
            let inside = function.all_values().filter(|&it| it.is_in(&computed) && shape.holds(it));
            let conditions = on_the_way().filter_map(Block::condition);
            inside
                .flat_map(Value::operands)
                .chain(conditions)
                .filter(|&it| !it.is_constant() && !shape.holds(it))
                .collect::<Vec<_>>()
        });
        computed
            .iter_mut()
            .take(if is_alone { header.record().values.start as usize } else { 0 })
            .for_each(|it| *it = false);
        let is_work = |value: Value| value.is_in(&computed) || op::is_call(value.op());
        let has_work = function.all_blocks().map(|it| leads_to_loop[it.index()] && it.values().any(is_work)).collect();
        let is_data_driven = shape.drivers.iter().any(|&value| {
            let looks_up = matches!(value.op(), op::SLOAD | op::MLOAD | op::RESULT | op::KECCAK256);
            looks_up
                && shape.holds(value)
                && value
                    .operands()
                    .take(if value.op() == op::KECCAK256 { usize::MAX } else { 1 })
                    .any(|it| shape.varies(it))
        });
        let mut fields: FxHashMap<Id, Vec<Field>> = FxHashMap::default();
        for value in function.all_values().filter(|value| value.is_in(&computed)) {
            let Some(read) = value.uncast().as_access().filter(|read| !read.is_write()) else { continue };
            // The optimizer reads a slot once for all of its fields, and only the shifts tell them apart.
            let bytes = read.bytes() & u32::MAX.unbounded_shl(value.cast_shift().max(0) as u32 / 8);
            let known = fields.entry(read.variable_id()).or_default();
            if bytes != 0 && known.iter().all(|field| field.1 != bytes) {
                known.push((read, bytes));
            }
        }
        let looks_outside =
            shape.drivers.iter().any(|&it| it.comes_from(abi::FROM_CALL | abi::FROM_BALANCE) && shape.holds(it));
        let checks = on_the_way().filter(|block| obeyed[block.index()] && !block.is(abi::BLOCK_BOILERPLATE));
        let limits =
            (checks.filter(|block| block.id() < header.id()).filter_map(Block::condition).flat_map(Value::tests))
                .filter(|test| matches!(test.op(), op::LT | op::GT))
                .filter_map(|test| Some(test.with_constant()?.1).filter(|limit| limit.bit_len() > 8))
                .collect();
        let byte_loads = core.iter().filter_map(|&value| first_byte_of(value)).filter(|&it| shape.holds(it)).collect();
        let alphabet = (header.loop_blocks().filter(|block| !block.is(abi::BLOCK_BOILERPLATE)))
            .filter_map(Block::condition)
            .flat_map(Value::tests)
            .filter_map(|test| test.with_constant())
            .map(|(_, word)| if word.trailing_zeros() >= 248 { word >> 248 } else { word })
            .filter(|byte| byte.bit_len() <= 8)
            .collect();
        Self {
            shape,
            byte_loads,
            alphabet,
            limits,
            function,
            fields,
            looks_outside,
            computed,
            has_work,
            obeyed,
            leads_to_loop,
            skipped,
            free,
            may_be_zero,
            is_data_driven,
            tracks_memory: !stores.is_empty(),
            links: shape.links(),
        }
    }
}
