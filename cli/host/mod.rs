//! The plugin host. Built-in detectors and loaded libraries go through the same C table.

mod inference;
mod onnx_runtime;
mod plugin;
mod services;
pub mod worker;

pub use plugin::{Data, Description, Plugin};
pub use services::Reported;
