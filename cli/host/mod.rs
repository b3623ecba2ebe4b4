//! The plugin host. Built-in detectors and loaded libraries go through the same C table.

mod inference;
pub mod installed;
mod onnx_runtime;
mod plugin;
mod roster;
mod services;
pub mod unloaded;
pub mod worker;

pub use onnx_runtime::LIBRARY_VARIABLE as RUNTIME_VARIABLE;
pub use plugin::{Answer, Brief, Data, Description, Plugin};
pub use roster::{Roster, catalogue};
pub use services::{At, Reported, Surroundings};
