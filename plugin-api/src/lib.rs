//! The boundary between evmgate and its detectors.
//!
//! [`abi`] is the C interface, from which `include/evmgate.h` is generated. A Rust plugin implements [`Detector`],
//! reads lifted code through [`Contract`], [`Function`], [`Block`] and [`Value`], and ends with [`export_plugin!`].

pub mod abi;
pub mod op;
pub mod payment;
mod query;
mod sdk;
pub mod testing;

pub use abi::{Contract, Function, Id, NONE, Variable};
pub use query::{
    Access, Assumptions, Block, Call, Consequences, Effect, Known, Nobody, Run, StorageState, Stranger, Value, Way,
    bounded, give_up, spend,
};
pub use ruint::aliases::U256;
pub use sdk::{Details, Detector, Error, Evidence, Finding, Host, Level, Rule, Source, Tensor, plugin_table};
