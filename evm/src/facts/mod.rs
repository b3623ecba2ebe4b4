//! What the lifter works out once, so that no detector has to.

mod boilerplate;
mod control;
mod locks;
mod packing;
mod passing;
mod privilege;
mod slots;
mod sources;
mod storage;

pub use control::add_control_facts;

use crate::Lifted;

/// Adds the facts that need the whole contract.
pub fn complete(lifted: &mut Lifted) {
    for function in &mut lifted.functions {
        sources::add_sources(function, &lifted.words);
    }
    storage::add_accesses(lifted);
    for function in &mut lifted.functions {
        boilerplate::mark(function, &lifted.words);
    }
    privilege::add_privileges(lifted);
    locks::mark(lifted);
}
