//! Builds the tables of storage accesses and variables.

use evmgate_plugin_api::abi::{self, AccessRecord, Use};
use evmgate_plugin_api::{Function, Id, NONE, U256, op};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::packing;
use super::slots::{Key, Place, Resolver};
use crate::Lifted;
use crate::lifted::LiftedVariable;

struct Found {
    value: Id,
    place: Place,
    transient: bool,
    bytes: u32,
    stored: Id,
}

pub fn add_accesses(lifted: &mut Lifted) {
    let Lifted { functions, words, variables, .. } = lifted;
    let is_solidity = functions.iter().any(|function| function.is_solidity);
    let mut ids = FxHashMap::default();
    for (function_id, function) in (0..).zip(functions) {
        for found in find(&function.view(function_id, words, &[]), &Resolver { is_solidity }) {
            let root = found.place.root.map_or(NONE, |root| words.intern(root));
            let variable = *ids.entry((root, found.transient, found.place.path.clone())).or_insert_with(|| {
                let path = found.place.path.to_vec();
                variables.push(LiftedVariable { root, transient: found.transient, path, ..LiftedVariable::default() });
                variables.len() - 1
            });
            let key_id = |key: &Key| match *key {
                Key::Value(id) => id,
                Key::Index(index) => words.intern(U256::from(index)),
            };
            let keys = function.list(&found.place.keys.iter().map(key_id).collect::<SmallVec<[Id; 4]>>());
            let (access, record) = (function.accesses.len() as Id, &mut function.values[found.value as usize]);
            record.detail = access;
            if found.bytes != 0 && function.blocks[record.block as usize].flags & abi::BLOCK_REVERTS == 0 {
                let LiftedVariable { reads, writes, .. } = &mut variables[variable];
                (if found.stored == NONE { reads } else { writes }).push(Use { function: function_id, access });
            }
            let Found { value, bytes, stored, .. } = found;
            function.accesses.push(AccessRecord { value, variable: variable as Id, bytes, keys, stored });
        }
    }
}

fn find(function: &Function, resolver: &Resolver) -> Vec<Found> {
    let accesses =
        function.all_values().filter(|value| matches!(value.op(), op::SLOAD | op::SSTORE | op::TLOAD | op::TSTORE));
    let calls: Vec<Id> = function.calls().filter(|call| !call.is_static()).map(|call| call.value().id()).collect();
    let last_call = |write: Id| calls[..calls.partition_point(|&call| call < write)].last().copied().unwrap_or(0);
    let mut found: Vec<Found> = accesses
        .map(|value| {
            let (bytes, stored) =
                if op::changes_state(value.op()) { packing::written(value, last_call(value.id())) } else { (0, NONE) };
            let transient = matches!(value.op(), op::TLOAD | op::TSTORE);
            Found { value: value.id(), place: resolver.resolve(value.operand(0)), transient, bytes, stored }
        })
        .collect();
    if !found.is_empty() {
        let used =
            packing::used_bytes(function, |write| found[found.partition_point(|it| it.value < write.id())].bytes);
        found.iter_mut().filter(|it| it.stored == NONE).for_each(|read| read.bytes = used[read.value as usize]);
    }
    found
}
