//! Safe queries over lifted code, shared by the lifter and by detectors.

mod block;
mod choice;
mod consequence;
mod derived;
mod effect;
mod function;
mod known;
mod run;
mod stranger;
mod value;
mod work;

pub use block::Block;
pub use choice::Nobody;
pub use consequence::{Consequences, Effect, Way};
pub use effect::{Access, Call};
pub use known::Known;
pub use run::{Assumptions, Run, StorageState};
pub use stranger::Stranger;
pub use value::Value;
pub use work::{bounded, give_up, spend};
