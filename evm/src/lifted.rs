//! The lifter's result, which owns the tables that the plugin API lends out.

use std::ops::Range;

use evmgate_plugin_api::abi::{self, AccessRecord, BlockRecord, Frame, Immutable, Span, Table, Text, Use, ValueRecord};
use evmgate_plugin_api::{Contract, Function, Id, Variable};

use crate::words::Words;

/// A lifted contract. Read it through [`Lifted::view`].
pub struct Lifted {
    pub(crate) name: String,
    pub(crate) runtime_code: Vec<u8>,
    pub(crate) creation_code: Vec<u8>,
    pub(crate) functions: Vec<LiftedFunction>,
    pub(crate) words: Words,
    pub(crate) variables: Vec<LiftedVariable>,
    pub(crate) immutables: Vec<Immutable>,
}

#[derive(Default)]
pub struct LiftedFunction {
    pub kind: u16,
    pub flags: u16,
    pub selector: u32,
    pub name: String,
    pub values: Vec<ValueRecord>,
    pub operands: Vec<Id>,
    pub blocks: Vec<BlockRecord>,
    pub edges: Vec<Id>,
    pub frames: Vec<Frame>,
    pub accesses: Vec<AccessRecord>,
    /// Whether the code manages memory as solc does. Vyper also hashes a mapping's slot before its key.
    pub is_solidity: bool,
    pub deployed: Option<Deployed>,
}

/// What a constructor returns.
pub struct Deployed {
    /// The part of the creation code that it copies.
    pub code: Range<usize>,
    /// The words that it writes over that copy, by offset.
    pub patches: Vec<(u32, Id)>,
}

#[derive(Default)]
pub struct LiftedVariable {
    pub root: Id,
    pub transient: bool,
    pub open_bytes: u32,
    pub planted_bytes: u32,
    pub path: Vec<u32>,
    pub reads: Vec<Use>,
    pub writes: Vec<Use>,
}

impl Lifted {
    pub fn view<R>(&self, read: impl FnOnce(&Contract) -> R) -> R {
        let variables = self.variable_table();
        let functions: Vec<_> =
            (0..).zip(&self.functions).map(|(id, it)| it.view(id, &self.words, &variables)).collect();
        read(&Contract {
            size: size_of::<Contract>(),
            name: Text::new(&self.name),
            runtime_code: Table::new(&self.runtime_code),
            creation_code: Table::new(&self.creation_code),
            functions: Table::new(&functions),
            variables: Table::new(&variables),
            immutables: Table::new(&self.immutables),
        })
    }

    fn variable_table(&self) -> Vec<Variable<'_>> {
        self.variables.iter().map(LiftedVariable::view).collect()
    }
}

impl LiftedVariable {
    pub fn view(&self) -> Variable<'_> {
        Variable {
            root: self.root,
            transient: self.transient.into(),
            open_bytes: self.open_bytes,
            planted_bytes: self.planted_bytes,
            path: Table::new(&self.path),
            reads: Table::new(&self.reads),
            writes: Table::new(&self.writes),
        }
    }
}

impl LiftedFunction {
    pub fn view<'a>(&'a self, id: Id, words: &'a Words, variables: &'a [Variable<'a>]) -> Function<'a> {
        Function {
            id,
            kind: self.kind,
            flags: self.flags,
            selector: self.selector,
            name: Text::new(&self.name),
            values: Table::new(&self.values),
            operands: Table::new(&self.operands),
            blocks: Table::new(&self.blocks),
            edges: Table::new(&self.edges),
            frames: Table::new(&self.frames),
            accesses: Table::new(&self.accesses),
            constants: Table::new(words.list()),
            variables: Table::new(variables),
        }
    }

    pub fn list(&mut self, ids: &[Id]) -> Span {
        let start = self.operands.len() as u32;
        self.operands.extend_from_slice(ids);
        Span { start, len: ids.len() as u32 }
    }

    pub fn always_reverts(&self) -> bool {
        self.flags & abi::FUNCTION_INCOMPLETE == 0 && self.blocks[0].flags & abi::BLOCK_REVERTS != 0
    }

    /// For a constructor, its value for each of the runtime code's immutables.
    pub fn immutables(&self, uses: &[(u32, u32)]) -> Vec<Immutable> {
        let patches = self.deployed.iter().flat_map(|deployed| &deployed.patches);
        let patched = |&(offset, value): &(u32, Id)| {
            uses.iter().find(|(at, _)| *at == offset).map(|&(_, detail)| Immutable { detail, value })
        };
        let mut immutables: Vec<_> = patches.filter_map(patched).collect();
        immutables.sort_by_key(|immutable| immutable.detail);
        immutables.dedup_by_key(|immutable| immutable.detail);
        immutables
    }
}
