//! Storage identity: from the expression for a slot to its variable and keys.

use std::sync::LazyLock;

use alloy_primitives::keccak256;
use evmgate_plugin_api::abi::{FROM_HASH, STEP_INDEX, STEP_KEY};
use evmgate_plugin_api::{Id, NONE, U256, Value, give_up, op, spend};
use smallvec::SmallVec;

use crate::words::ZERO;

/// Mappings, arrays and choices between pointers, one within the other. Deeper code is reported as incomplete.
const DEEPEST_NESTING: u32 = 256;
/// Enough to compare the keys of a pointer's other choices. Keys that are not seen count as different.
const GLANCE: u32 = 3;
/// No struct or constant index is larger.
const NEAR: u64 = 1 << 24;

/// The optimizer folds the hash that locates an array's items. Sorted: that hash, and the array's slot.
static ARRAY_STARTS: LazyLock<Vec<(U256, U256)>> = LazyLock::new(|| {
    let start = |slot: U256| (keccak256(slot.to_be_bytes::<32>()).into(), slot);
    let mut starts: Vec<_> = (0..512u64).map(U256::from).map(start).collect();
    starts.sort_unstable();
    starts
});

#[derive(Clone, Copy)]
pub enum Key {
    Value(Id),
    Index(u64),
}

#[derive(Clone, Default)]
pub struct Place {
    /// `None` where the slot is computed in some other way.
    pub root: Option<U256>,
    pub path: SmallVec<[u32; 6]>,
    pub keys: SmallVec<[Key; 4]>,
}

pub struct Resolver {
    /// Solidity hashes the key before the slot, Vyper after.
    pub is_solidity: bool,
}

/// A slot as a sum.
#[derive(Default)]
struct Sum<'a> {
    constant: U256,
    terms: SmallVec<[Value<'a>; 4]>,
}

impl<'a> Sum<'a> {
    fn add(&mut self, value: Value<'a>, depth: u32) {
        match (value.op(), value.constant()) {
            (_, Some(word)) => self.constant = self.constant.wrapping_add(word),
            (op::ADD, _) if depth > 0 => value.operands().for_each(|term| self.add(term, depth - 1)),
            _ => self.terms.push(value),
        }
    }
}

fn is_slot(value: Value, depth: u32) -> bool {
    match value.op() {
        op::KECCAK256 => true,
        op::ADD if depth > 0 => {
            value.operands().any(|term| !term.is_constant() && is_slot(term, depth - 1))
                || value.operands().any(is_hash)
        }
        op::PHI if depth > 0 => value
            .operands()
            .take(1)
            .all(|first| is_hash(first) || first.comes_from(FROM_HASH) && is_slot(first, depth - 1)),
        _ => false,
    }
}

fn is_hash(value: Value) -> bool {
    value.constant().is_some_and(|word| word.bit_len() > 128 && word.leading_ones() < 128)
}

impl Resolver {
    pub fn resolve(&self, slot: Value) -> Place {
        let place = self.place(slot, U256::ZERO, DEEPEST_NESTING);
        if place.root.is_some() { place } else { Place::default() }
    }

    /// The place of `slot + offset`.
    fn place(&self, slot: Value, offset: U256, depth: u32) -> Place {
        let mut sum = Sum { constant: offset, terms: SmallVec::new() };
        sum.add(slot, 4);
        spend(1);
        let Some(depth) = depth.checked_sub(1) else { return Place::default() };
        if depth == GLANCE {
            give_up();
        }
        let is_choice = |term: &Value| {
            term.op() == op::PHI && !term.block().is_loop_header() && term.operands().all(Value::is_constant)
        };
        let base = sum
            .terms
            .iter()
            .rposition(|&term| is_slot(term, 4))
            .or_else(|| sum.terms.iter().position(is_choice).filter(|_| sum.terms.len() == 1));
        let Some(base) = base.map(|position| sum.terms.remove(position)) else { return fixed(&sum) };
        if base.op() == op::PHI {
            // A loop's cursor walks an array. A pointer chosen by a branch is named after its first choice.
            sum.terms.extend(Some(base).filter(|_| base.block().is_loop_header()));
            return self.through_phi(base, sum.constant, &sum.terms, depth);
        }
        let (mut place, is_array) = self.hashed(base, depth);
        if is_array {
            place.index(&sum)
        } else {
            place.member(&sum)
        }
        place
    }

    fn through_phi<'a>(&self, phi: Value<'a>, offset: U256, indices: &[Value<'a>], depth: u32) -> Place {
        let mut place = self.place(phi.operand(0), offset, depth);
        match (indices.first(), place.keys.last_mut()) {
            (Some(index), Some(key)) if place.path.contains(&STEP_INDEX) => *key = Key::Value(index.id()),
            (Some(index), _) => place.step(STEP_INDEX, Key::Value(index.id())),
            (None, _) => place.keys.iter_mut().for_each(|key| {
                let others = phi.operands().skip(1).map(|choice| self.place(choice, offset, depth.min(GLANCE)));
                let same = |other: &Key| match (*key, *other) {
                    (Key::Value(a), Key::Value(b)) => phi.function().value(a).equals(phi.function().value(b)),
                    _ => false,
                };
                if !others.into_iter().all(|other| other.keys.iter().any(same)) {
                    *key = Key::Value(phi.id());
                }
            }),
        }
        place
    }

    /// The place at a hash, and whether it starts an array's items.
    fn hashed(&self, hash: Value, depth: u32) -> (Place, bool) {
        let words: SmallVec<[Value; 4]> = hash.operands().collect();
        let is_base = |value: Value| {
            value.is_constant()
                || is_slot(value, 4)
                || value.op() == op::PHI && value.operands().all(Value::is_constant)
        };
        let keyed = |slot: Value, key: Value| {
            let mut place = self.place(slot, U256::ZERO, depth);
            place.step(STEP_KEY, Key::Value(key.id()));
            (place, false)
        };
        match (hash.detail(), &words[..]) {
            (ZERO, &[slot]) if is_base(slot) => (self.place(slot, U256::ZERO, depth), true),
            (ZERO, &[first, second]) if is_base(second) && (self.is_solidity || !is_base(first)) => {
                keyed(second, first)
            }
            (ZERO, &[first, second]) if is_base(first) => keyed(first, second),
            // A string key is followed by the slot, which is the last thing stored.
            (NONE, &[.., last]) => match last.operands().next_back().filter(|_| last.op() == op::BLEND) {
                Some(slot) if is_base(slot) => keyed(slot, last),
                _ => (Place::default(), false),
            },
            (seed, _) if seed != ZERO && seed != NONE => {
                let mut place = Place { root: hash.function().value(seed).constant(), ..Place::default() };
                place.path.push(STEP_KEY);
                place.keys.extend(words.iter().filter(|word| !word.is_constant()).map(|word| Key::Value(word.id())));
                (place, false)
            }
            _ => (Place::default(), false),
        }
    }
}

/// A slot with no hash left in its expression.
fn fixed(sum: &Sum) -> Place {
    if sum.constant.bit_len() > 128 {
        let after = ARRAY_STARTS.partition_point(|(start, _)| *start <= sum.constant.saturating_add(U256::from(NEAR)));
        if let Some(&(start, slot)) = after.checked_sub(1).map(|index| &ARRAY_STARTS[index])
            && start.abs_diff(sum.constant) < U256::from(NEAR)
        {
            let mut place = Place { root: Some(slot), ..Place::default() };
            place.index(&Sum { constant: sum.constant.wrapping_sub(start), terms: sum.terms.clone() });
            return place;
        }
    }
    let is_raw = sum.constant.is_zero() && sum.terms.len() == 1;
    let mut place = Place { root: (!is_raw).then_some(sum.constant), ..Place::default() };
    place.member(&Sum { constant: U256::ZERO, terms: sum.terms.clone() });
    place
}

impl Place {
    fn step(&mut self, step: u32, key: Key) {
        self.path.push(step);
        self.keys.push(key);
    }

    /// A struct member, and perhaps an index into a fixed array there.
    fn member(&mut self, sum: &Sum) {
        self.path.extend(u32::try_from(sum.constant).ok().filter(|offset| (1..NEAR as u32).contains(offset)));
        if let Some(index) = sum.terms.first() {
            self.step(STEP_INDEX, Key::Value(index.id()));
        }
    }

    /// An item of a dynamic array, and perhaps a member of it.
    fn index(&mut self, sum: &Sum) {
        let offset = i128::from(sum.constant.as_limbs()[0] as i64);
        let Some(&term) = sum.terms.first() else { return self.step(STEP_INDEX, Key::Index(offset as u64)) };
        let (index, stride) = match (term.op(), term.with_constant()) {
            (op::MUL, Some((index, stride))) => (index, stride.saturating_to::<u32>()),
            (op::SHL, Some((index, count))) => (index, 1 << count.saturating_to::<u32>().min(16)),
            _ => (term, 1),
        };
        self.step(STEP_INDEX, Key::Value(index.id()));
        self.path.extend(
            Some(offset.rem_euclid(stride.max(1).into()) as u32).filter(|member| (1..NEAR as u32).contains(member)),
        );
    }
}
