//! What a function's values are used by, and which of its loads read the same thing.

use std::cell::RefCell;
use std::hash::{BuildHasher, Hash};

use evmgate_plugin_api::{Block, Function, Id, Value, op, spend};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::inputs::Input;

/// Stands for a word of calldata, storage or the environment. Loads of one word have one cell.
pub type Cell = u64;

pub struct Uses<'a> {
    function: &'a Function<'a>,
    /// The users of value `i` are `users[starts[i]..starts[i + 1]]`.
    starts: Vec<u32>,
    users: Vec<Id>,
    cells: Vec<Cell>,
    /// The inputs and the stores of each cell.
    by_cell: FxHashMap<Cell, Vec<Id>>,
    /// For each value, whether the walk under way has met it.
    seen: RefCell<Vec<bool>>,
    /// By variable, bytes, and whether a caller's number counts.
    pub stored_inputs: RefCell<FxHashMap<(Id, u32, bool), Input>>,
    /// By an argument's class.
    unvouched: RefCell<FxHashMap<Id, Option<Vec<bool>>>>,
}

pub fn hash(key: impl Hash) -> u64 {
    let hash = FxBuildHasher.hash_one(key).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    hash ^ hash >> 29
}

pub fn is_store(value: Value) -> bool {
    matches!(value.op(), op::SSTORE | op::TSTORE)
}

/// Whether the value is worked out from its operands, and so no input.
pub fn is_computed(value: Value) -> bool {
    op::is_pure(value.op()) || value.op() == op::PHI
}

impl<'a> Uses<'a> {
    pub fn of(function: &'a Function<'a>) -> Self {
        let edges = || {
            let operands = |user: Value<'a>| user.operands().filter(|it| !it.is_constant()).map(move |it| (it, user));
            function.all_values().flat_map(operands)
        };
        let mut starts = vec![0u32; function.values.len() + 1];
        edges().for_each(|(operand, _)| starts[operand.index()] += 1);
        (1..starts.len()).for_each(|index| starts[index] += starts[index - 1]);
        let mut users = vec![0; starts[function.values.len()] as usize];
        for (operand, user) in edges().rev() {
            starts[operand.index()] -= 1;
            users[starts[operand.index()] as usize] = user.id();
        }
        let seen = RefCell::new(vec![false; function.values.len()]);
        let mut uses = Self {
            function,
            seen,
            unvouched: RefCell::default(),
            stored_inputs: RefCell::default(),
            starts,
            users,
            cells: Vec::new(),
            by_cell: FxHashMap::default(),
        };
        for value in function.all_values() {
            let cell = uses.number(value);
            uses.cells.push(cell);
            if !is_computed(value) && value.op() != op::JUMPI {
                uses.by_cell.entry(cell).or_default().push(value.id());
            }
        }
        uses
    }

    /// Evaluates the value with a hash for each input and with loops at their first pass, so that an address has
    /// one number however the compiler has arranged it.
    fn number(&self, value: Value) -> Cell {
        let operand = |index: usize| self.cell(value.operand(index));
        match value.op() {
            op::ADD => operand(0).wrapping_add(operand(1)),
            op::SUB => operand(0).wrapping_sub(operand(1)),
            op::MUL => operand(0).wrapping_mul(operand(1)),
            op::SHL if value.operand(0).small().is_some_and(|count| count < 8) => operand(1) << operand(0),
            op::AND if value.uncast() != value && value.operand(0).cast_shift() == 0 => operand(0),
            op::PHI if value.block().is_loop_header() => {
                value.operands().find(|it| it.is_constant() || it.id() < value.id()).map_or(0, |it| self.cell(it))
            }
            op::SLOAD | op::SSTORE => hash((op::SLOAD, operand(0), rewriting_loop(value))),
            op::TLOAD | op::TSTORE => hash((op::TLOAD, operand(0))),
            op::MLOAD | op::CALLDATALOAD => hash((value.op(), operand(0))),
            operation if op::is_pure(operation) || operation == op::KECCAK256 => {
                value.operands().fold(hash(operation), |all, it| hash((all, self.cell(it))))
            }
            _ => hash(value.class()),
        }
    }

    pub fn cell(&self, value: Value) -> Cell {
        match value.constant() {
            Some(word) => word.as_limbs()[1..]
                .iter()
                .filter(|&&limb| limb != u64::MAX)
                .fold(word.as_limbs()[0], |all, limb| all.wrapping_add(limb.wrapping_mul(0x9e37_79b9_7f4a_7c15))),
            None => self.cells.get(value.index()).copied().unwrap_or_else(|| hash(value.id())),
        }
    }

    /// As `Value::is_vouched_at`, which many operations ask of one argument.
    pub fn is_vouched_at(&self, argument: Value<'a>, site: Value<'a>) -> bool {
        let mut known = self.unvouched.borrow_mut();
        let open = known.entry(argument.class()).or_insert_with(|| argument.unvouched_blocks());
        open.as_ref().is_some_and(|open| site.needs_vouching(open))
    }

    /// The inputs and stores with the same cell as this one, itself included.
    pub fn alike(&self, value: Value) -> impl Iterator<Item = Value<'a>> + use<'a, '_> {
        self.by_cell
            .get(&self.cell(value))
            .into_iter()
            .inspect(|all| spend(all.len()))
            .flatten()
            .map(|&id| self.function.value(id))
    }

    pub fn users(&self, value: Value) -> impl Iterator<Item = Value<'a>> + Clone + use<'a, '_> {
        let range = self.starts.get(value.index()..).map_or(0..0, |it| it[0] as usize..it[1] as usize);
        spend(range.len());
        self.users[range].iter().map(|&id| self.function.value(id))
    }

    /// The seeds and all that they are computed from, also through what the function itself has stored.
    pub fn cone(&self, seeds: impl IntoIterator<Item = Value<'a>>) -> Vec<Value<'a>> {
        self.closure(seeds, |value, found| match value.op() {
            op::SLOAD | op::TLOAD => found.extend(self.alike(value).filter(|&it| is_store(it) && it.id() < value.id())),
            op::SSTORE | op::TSTORE => found.push(value.operand(1)),
            _ if is_computed(value) => found.extend(value.operands()),
            _ => {}
        })
    }

    /// The seeds and the values that they flow into, going on only from those that `carries` accepts.
    pub fn flow(
        &self,
        seeds: impl IntoIterator<Item = Value<'a>>,
        carries: impl Fn(Value<'a>) -> bool,
    ) -> Vec<Value<'a>> {
        self.closure(seeds, |value, found| {
            if is_store(value) {
                found.extend(self.alike(value).filter(|&it| !is_store(it) && it.id() > value.id()));
            } else if carries(value) {
                let is_operand = |user: &Value| match user.op() {
                    op::SSTORE | op::TSTORE => user.operand(1) == value,
                    op::SLOAD | op::TLOAD | op::MLOAD | op::CALLDATALOAD | op::RESULT => false,
                    _ => true,
                };
                found.extend(self.users(value).filter(is_operand));
            }
        })
    }

    fn closure(
        &self,
        seeds: impl IntoIterator<Item = Value<'a>>,
        expand: impl Fn(Value<'a>, &mut Vec<Value<'a>>),
    ) -> Vec<Value<'a>> {
        let (mut pending, mut all) = (Vec::from_iter(seeds), Vec::new());
        let mut seen = self.seen.borrow_mut();
        while let Some(value) = pending.pop() {
            spend(1);
            if !value.is_constant() && !std::mem::replace(&mut seen[value.index()], true) {
                all.push(value);
                expand(value, &mut pending);
            }
        }
        all.iter().for_each(|value| seen[value.index()] = false);
        all
    }
}

/// The loop that changes this variable under the keys in a list. A key may come twice, so what was read of the
/// entry outside that loop no longer holds.
fn rewriting_loop(value: Value) -> Option<Id> {
    let (header, access) = (value.block().loop_header()?, value.as_access()?);
    let is_item =
        |key: Value| matches!(key.op(), op::CALLDATALOAD | op::MLOAD) && key.block().loop_header() == Some(header);
    let mut accesses = header.loop_blocks().flat_map(Block::values).filter_map(Value::as_access);
    (access.keys().any(|key| is_item(key.uncast())) && accesses.any(|it| it.is_write() && it.overlaps_field(access)))
        .then(|| header.id())
}
