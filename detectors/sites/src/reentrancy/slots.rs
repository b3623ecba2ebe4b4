//! A function's accesses, sorted by slot, so that asking about one place does not go through them all.

use evmgate_plugin_api::{Access, Block, Id, NONE};
use rustc_hash::FxHashMap;

/// What one function does with one slot. Each list is in order.
#[derive(Default)]
pub struct Slot<'a> {
    pub reads: Vec<Access<'a>>,
    pub writes: Vec<Access<'a>>,
    /// The program's own guards, each with a read that it tests.
    pub guarded_reads: Vec<(Block<'a>, Access<'a>)>,
}

#[derive(Default)]
pub struct Slots<'a> {
    slots: Vec<Slot<'a>>,
    /// By an access's value.
    numbers: FxHashMap<Id, usize>,
    /// For each variable, the first access to each of its slots.
    firsts: FxHashMap<Id, Vec<Access<'a>>>,
}

impl<'a> Slots<'a> {
    pub fn new(
        accesses: impl Iterator<Item = Access<'a>>,
        guarded_reads: impl Iterator<Item = (Block<'a>, Access<'a>)>,
    ) -> Self {
        let mut all = Self::default();
        for access in accesses {
            let slot = all.enter(access);
            if access.is_write() { &mut slot.writes } else { &mut slot.reads }.push(access);
        }
        guarded_reads.for_each(|(guard, read)| all.enter(read).guarded_reads.push((guard, read)));
        all
    }

    fn enter(&mut self, access: Access<'a>) -> &mut Slot<'a> {
        let number = self.numbers.get(&access.value().id()).copied().unwrap_or_else(|| {
            let firsts = self.firsts.entry(access.variable_id()).or_default();
            let first = firsts.iter().rfind(|&&first| is_same_slot(first, access));
            first.map(|first| self.numbers[&first.value().id()]).unwrap_or_else(|| {
                firsts.push(access);
                self.slots.push(Slot::default());
                self.slots.len() - 1
            })
        });
        self.numbers.insert(access.value().id(), number);
        &mut self.slots[number]
    }

    /// Shared by the accesses to one slot.
    pub fn number(&self, access: Access) -> usize {
        self.numbers[&access.value().id()]
    }

    pub fn of(&self, access: Access) -> &Slot<'a> {
        &self.slots[self.number(access)]
    }
}

/// For two accesses to one variable.
fn is_same_slot(a: Access, b: Access) -> bool {
    if a.variable().root == NONE { a.slot().equals(b.slot()) } else { a.keys().zip(b.keys()).all(|(a, b)| a.equals(b)) }
}
