//! The plugin host. Built-in detectors and loaded libraries go through the same C table.

mod inference;
pub mod installed;
mod onnx_runtime;
mod plugin;
mod services;
pub mod worker;

pub use plugin::{Data, Description, Plugin};
pub use services::{At, Reported, Surroundings};
